//! The wildcards with which a listener names many channels. Each broker has its own, and most have none.

use cr_graph::claim::ChannelKind;
use serde::{Deserialize, Serialize};

/// How a listener's name is compared with a sender's.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Syntax {
    Literal,
    /// The keys of a topic exchange.
    Amqp,
    Nats,
    Mqtt,
    /// Redis's `PSUBSCRIBE`.
    Glob,
    /// Words between dots, on a broker that is not known.
    Words,
    /// The name only describes this expression.
    Regex(String),
}

impl Syntax {
    pub fn of(technology: &str, kind: ChannelKind) -> Self {
        match (technology, kind) {
            (_, ChannelKind::Queue | ChannelKind::Stream | ChannelKind::Exchange) => Self::Literal,
            (_, ChannelKind::RoutingKey) => Self::Amqp,
            ("nats", _) => Self::Nats,
            ("mqtt", _) => Self::Mqtt,
            ("redis", _) => Self::Glob,
            ("rabbitmq" | "kafka" | "sqs" | "sns" | "pubsub" | "tcp", _) => Self::Literal,
            _ => Self::Words,
        }
    }

    pub fn has_wildcard(&self, name: &str) -> bool {
        match self {
            Self::Literal => false,
            Self::Regex(_) => true,
            Self::Glob => name.contains(['*', '?', '[']),
            _ => name.split(self.separator()).any(|word| self.wildcard(word).is_some()),
        }
    }

    pub fn matches(&self, pattern: &str, name: &str) -> bool {
        match self {
            Self::Regex(source) => fancy_regex::Regex::new(source).is_ok_and(|it| it.is_match(name).unwrap_or(false)),
            _ if pattern == name => true,
            Self::Literal => false,
            Self::Glob => glob_matches(pattern, name),
            // A broker's own topics are heard only by name.
            Self::Mqtt if name.starts_with('$') && !pattern.starts_with('$') => false,
            _ => self.words_match(pattern, name),
        }
    }

    /// The first word of all that a pattern matches. Empty if the pattern leaves it open.
    pub fn first_word<'a>(&self, pattern: &'a str) -> &'a str {
        let word = first_word(pattern);
        if matches!(self, Self::Regex(_)) || word.contains(['*', '#', '>', '+', '?', '[']) { "" } else { word }
    }

    fn separator(&self) -> char {
        if *self == Self::Mqtt { '/' } else { '.' }
    }

    fn wildcard(&self, word: &str) -> Option<Words> {
        match (self, word) {
            (Self::Amqp | Self::Nats | Self::Words, "*") | (Self::Mqtt, "+") => Some(Words::One),
            (Self::Amqp | Self::Mqtt | Self::Words, "#") => Some(Words::Any),
            (Self::Nats | Self::Words, ">") => Some(Words::OneOrMore),
            _ => None,
        }
    }

    fn words_match(&self, pattern: &str, name: &str) -> bool {
        // An empty routing key has no word, not one empty word.
        let name: Vec<_> = name.split(self.separator()).filter(|_| !name.is_empty()).collect();
        // `reached[n]` says whether the pattern so far can consume the first `n` words.
        let mut reached: Vec<bool> = (0..=name.len()).map(|count| count == 0).collect();
        for word in pattern.split(self.separator()) {
            let step = |count: usize| match self.wildcard(word) {
                Some(Words::Any) => reached[..=count].contains(&true),
                Some(Words::OneOrMore) => reached[..count].contains(&true),
                one => count > 0 && reached[count - 1] && (one.is_some() || word == name[count - 1]),
            };
            reached = (0..=name.len()).map(step).collect();
        }
        reached[name.len()]
    }
}

/// How many words a wildcard stands for.
enum Words {
    One,
    OneOrMore,
    Any,
}

pub fn first_word(name: &str) -> &str {
    name.split(['.', '/', ':', '-', '_']).next().unwrap_or_default()
}

/// To Redis, braces are text and two stars are one.
fn glob_matches(pattern: &str, name: &str) -> bool {
    let mut characters: Vec<char> = pattern.replace('{', "[{]").replace('}', "[}]").chars().collect();
    characters.dedup_by(|a, b| *a == '*' && *b == '*');
    globset::Glob::new(&String::from_iter(characters)).is_ok_and(|glob| glob.compile_matcher().is_match(name))
}

#[cfg(test)]
mod tests {
    use super::Syntax::*;

    #[test]
    fn each_broker_has_its_own_rules() {
        assert!(Amqp.matches("order.*", "order.paid") && !Amqp.matches("order.*", "order.paid.late"));
        assert!(Amqp.matches("order.#", "order") && Amqp.matches("#.late", "order.paid.late"));
        assert!(Nats.matches("order.>", "order.paid.late") && !Nats.matches("order.>", "order"));
        assert!(Mqtt.matches("home/+/heat", "home/attic/heat") && !Mqtt.matches("#", "$SYS/load"));
        assert!(Glob.matches("order*", "order.paid.late") && !Glob.matches("{a,b}*", "a"));
    }

    #[test]
    fn the_wildcard_of_one_broker_is_text_to_another() {
        assert!(!Amqp.matches("order.>", "order.paid") && !Amqp.matches("order.+", "order.paid"));
        assert!(!Nats.matches("order.#", "order.paid") && !Mqtt.matches("home/*", "home/attic"));
    }
}
