//! Reads a filled address: a URL, `host:port/path`, a list of those, or a DSN of `key=value` settings.

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Address {
    pub scheme: String,
    /// In lower case. It may be a hole, and is empty for a path alone.
    pub host: String,
    pub port: Option<u16>,
    /// Empty, or from its first slash.
    pub path: String,
}

impl Address {
    pub fn parse(text: &str) -> Self {
        let text = text.trim().trim_start_matches("jdbc:");
        // Go's driver for MySQL takes `user:password@tcp(db:3306)/shop`.
        if let Some((host, rest)) = text.rsplit_once("tcp(").and_then(|(_, rest)| rest.split_once(')')) {
            return Self::parse(&format!("mysql://{host}{rest}"));
        }
        if !text.contains("://") && text.contains('=') {
            return Self::of_settings(text);
        }
        let (scheme, rest) = match text.split_once("://") {
            Some((scheme, rest)) if !scheme.contains('/') => (scheme, rest),
            _ => match text.split_once(':') {
                Some((scheme @ ("sqlite" | "file"), path)) => {
                    return Self { scheme: scheme.to_owned(), path: format!("/{path}"), ..Self::default() };
                }
                _ => ("", text.strip_prefix("//").unwrap_or(text)),
            },
        };
        let rest = rest.split(['?', '#']).next().unwrap_or(rest);
        let (authority, path) = rest.split_at(authority_length(rest));
        // The members of a cluster are listed in any order.
        let member = authority.rsplit('@').next().unwrap_or(authority).split(',').map(str::trim).min();
        let member = member.unwrap_or_default();
        let (host, port) = member.rsplit_once(':').filter(|(_, port)| !port.ends_with(']')).unwrap_or((member, ""));
        let host = if host.contains('{') { host.to_owned() } else { host.to_lowercase() };
        let path = if path.is_empty() || path.starts_with('/') { path.to_owned() } else { format!("/{path}") };
        Self { scheme: scheme.to_lowercase(), host, port: port.parse().ok(), path }
    }

    pub fn has_open_host(&self) -> bool {
        self.host.contains('{')
    }

    pub fn is_loopback(&self) -> bool {
        let host = self.host.as_str();
        ["localhost", "0.0.0.0", "[::1]", "[::]", "host.docker.internal"].contains(&host)
            || host.starts_with("127.")
            || host.ends_with(".localhost")
    }

    /// The host as a cluster's manifests name it.
    pub fn short_host(&self) -> &str {
        self.host.trim_end_matches(".cluster.local").trim_end_matches(".svc")
    }

    /// Whether the host means the same wherever it is used.
    pub fn is_global(&self) -> bool {
        let is_private = ["10.", "172.", "192.168."].iter().any(|range| self.host.starts_with(range));
        let is_in_cluster = self.short_host() != self.host;
        self.host.contains('.') && !(self.has_open_host() || self.is_loopback() || is_private || is_in_cluster)
    }

    /// A database's name, or a virtual host.
    pub fn first_segment(&self) -> &str {
        let segment = self.path.trim_start_matches('/').split('/').next().unwrap_or_default();
        if segment.eq_ignore_ascii_case("%2f") { "" } else { segment }
    }

    /// `mysql:host=db;dbname=shop` and `host=db dbname=shop`.
    fn of_settings(text: &str) -> Self {
        let (scheme, settings) = text.split_once(':').filter(|(it, _)| !it.contains('=')).unwrap_or(("", text));
        let get = |keys: &[&str]| {
            let mut pairs = settings.split([';', ' ']).filter_map(|setting| setting.split_once('='));
            pairs.find(|(key, _)| keys.iter().any(|it| key.eq_ignore_ascii_case(it))).map(|(_, value)| value)
        };
        let host = Self::parse(&get(&["host", "server"]).unwrap_or_default().replace('=', ""));
        Self {
            scheme: scheme.to_lowercase(),
            port: get(&["port"]).and_then(|port| port.parse().ok()).or(host.port),
            host: host.host,
            path: get(&["dbname", "database"]).map(|name| format!("/{name}")).unwrap_or_default(),
        }
    }
}

/// The authority ends at the first slash, or where a hole is glued to something that is whole without it, as in
/// `orders:80{path}` and `{$BASE}users`.
fn authority_length(text: &str) -> usize {
    let length = text.find('/').unwrap_or(text.len());
    let authority = &text[..length];
    let joins = |it: char| ".-_:@,".contains(it);
    let ends_before = |(at, character): &(usize, char)| {
        let before = authority[..*at].chars().next_back();
        match character {
            '{' => before.is_some_and(|it| !joins(it)),
            _ => before == Some('}') && !joins(*character),
        }
    };
    authority.char_indices().find(ends_before).map_or(length, |(at, _)| at)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_form_gives_its_parts() {
        let forms = [
            ("amqp://Rabbit:5672/shop", "amqp rabbit 5672 /shop"),
            ("kafka-2:9092,kafka-1:9092", " kafka-1 9092 "),
            ("mysql:host=db;port=3307;dbname=shop", "mysql db 3307 /shop"),
            ("root:pw@tcp(db:3306)/shop?parseTime=true", "mysql db 3306 /shop"),
            ("host=db dbname=shop", " db 0 /shop"),
            ("sqlite:data/shop.db", "sqlite  0 /data/shop.db"),
            ("http://orders:{$PORT}/a?b=c", "http orders 0 /a"),
            ("http://orders{path}", "http orders 0 /{path}"),
            ("{$BASE}users/{id}", " {$BASE} 0 /users/{id}"),
            ("https://{tenant}.example.com/a", "https {tenant}.example.com 0 /a"),
            ("/api/users", "  0 /api/users"),
        ];
        for (text, parts) in forms {
            let Address { scheme, host, port, path } = Address::parse(text);
            assert_eq!(format!("{scheme} {host} {} {path}", port.unwrap_or(0)), parts);
        }
    }
}
