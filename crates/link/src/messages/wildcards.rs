//! The wildcards with which a listener names many channels.

pub fn has_wildcard(technology: &str, name: &str) -> bool {
    match technology {
        "mqtt" => name.contains(['+', '#']),
        _ => name.contains('*') || name.split('.').any(|word| word == "#" || word == ">"),
    }
}

/// AMQP, NATS and MQTT match word by word. Elsewhere `*` is any text.
pub fn matches(technology: &str, pattern: &str, name: &str) -> bool {
    let words = |text, separator| str::split(text, separator).collect::<Vec<_>>();
    match technology {
        _ if pattern == name => true,
        "rabbitmq" | "nats" | "" => words_match(&words(pattern, '.'), &words(name, '.')),
        "mqtt" => words_match(&words(pattern, '/'), &words(name, '/')),
        _ => globset::Glob::new(pattern).is_ok_and(|glob| glob.compile_matcher().is_match(name)),
    }
}

/// The first word of a name, or of all that a pattern matches. Empty if the pattern leaves it open.
pub fn first_word(name: &str) -> &str {
    let word = name.split(['.', '/', ':', '-', '_']).next().unwrap_or_default();
    if word.contains(['*', '#', '>', '+']) { "" } else { word }
}

fn words_match(pattern: &[&str], name: &[&str]) -> bool {
    // `reached[n]` says whether the pattern so far can consume the first `n` words.
    let mut reached: Vec<bool> = (0..=name.len()).map(|count| count == 0).collect();
    for word in pattern {
        let step = |count: usize| match *word {
            "#" => reached[..=count].contains(&true),
            ">" => reached[..count].contains(&true),
            _ => count > 0 && reached[count - 1] && ["*", "+", name[count - 1]].contains(word),
        };
        reached = (0..=name.len()).map(step).collect();
    }
    reached[name.len()]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_broker_has_its_own_rules() {
        assert!(matches("rabbitmq", "order.*", "order.paid") && !matches("rabbitmq", "order.*", "order.paid.late"));
        assert!(matches("rabbitmq", "order.#", "order") && matches("rabbitmq", "#.late", "order.paid.late"));
        assert!(matches("nats", "order.>", "order.paid.late") && !matches("nats", "order.>", "order"));
        assert!(matches("mqtt", "home/+/heat", "home/attic/heat"));
        assert!(matches("redis", "order*", "order.paid.late") && !matches("kafka", "order.*", "refund.paid"));
    }
}
