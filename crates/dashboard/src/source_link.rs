//! The address of a line of code on its repository's host.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');

/// `None` for a repository that is not named `host/path`. An unknown host is taken for a GitHub of its own.
pub fn url(repo: &str, commit: &str, file: &str, line: Option<u32>) -> Option<String> {
    let (host, path) = repo.split_once('/')?;
    if !host.contains('.') || !host.chars().all(|c| c.is_ascii_alphanumeric() || matches!(c, '.' | '-')) {
        return None;
    }
    let [path, commit, file] = [path, commit, file].map(|part| utf8_percent_encode(part, ESCAPED).to_string());
    let (page, mark) = match host {
        "dev.azure.com" => (format!("?version=GC{commit}&path=/{file}"), "&line="),
        "bitbucket.org" => (format!("/src/{commit}/{file}"), "#lines-"),
        _ if host.contains("gitlab") => (format!("/-/blob/{commit}/{file}"), "#L"),
        _ if ["codeberg", "gitea", "forgejo"].iter().any(|name| host.contains(name)) => {
            (format!("/src/commit/{commit}/{file}"), "#L")
        }
        _ => (format!("/blob/{commit}/{file}"), "#L"),
    };
    Some(format!("https://{host}/{path}{page}{}", line.map(|line| format!("{mark}{line}")).unwrap_or_default()))
}

#[cfg(test)]
mod tests {
    use super::url;

    #[test]
    fn each_host_has_its_own_form() {
        let link = |repo| url(repo, "abc", "app/[id].ts", Some(7));
        assert_eq!(link("github.com/a/b").unwrap(), "https://github.com/a/b/blob/abc/app/%5Bid%5D.ts#L7");
        assert_eq!(link("gitlab.acme.test/a/b").unwrap(), "https://gitlab.acme.test/a/b/-/blob/abc/app/%5Bid%5D.ts#L7");
        assert_eq!(link("bitbucket.org/a/b").unwrap(), "https://bitbucket.org/a/b/src/abc/app/%5Bid%5D.ts#lines-7");
        assert_eq!([link("shop"), link("acme/shop"), link("a.b@c/shop")], [None, None, None]);
    }
}
