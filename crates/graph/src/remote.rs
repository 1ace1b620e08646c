//! One name for a repository whose host spells its HTTPS and SSH remotes differently. It is that of the HTTPS remote.

const AZURE: &str = "dev.azure.com";
/// Other doors of a host, most of them for SSH through port 443.
const HOST_ALIASES: [(&str, &str); 6] = [
    ("ssh.github.com", "github.com"),
    ("www.github.com", "github.com"),
    ("altssh.gitlab.com", "gitlab.com"),
    ("www.gitlab.com", "gitlab.com"),
    ("altssh.bitbucket.org", "bitbucket.org"),
    ("www.bitbucket.org", "bitbucket.org"),
];

/// The name of the repository at a remote's `host/path`. Any other name stays as it is.
pub fn repository_name(remote: &str) -> String {
    if let Some([organisation, project, repo]) = in_azure(remote) {
        return format!("{AZURE}/{organisation}/{project}/_git/{repo}");
    }
    let aliased = remote.split_once('/').and_then(|(host, path)| {
        HOST_ALIASES.iter().find(|(alias, _)| *alias == host).map(|(_, host)| format!("{host}/{path}"))
    });
    aliased.unwrap_or_else(|| remote.to_owned())
}

/// The other names that this repository had while each remote's `host/path` was a name of its own.
pub fn former_names(repo: &str) -> Vec<String> {
    let Some((host, path)) = repo.split_once('/') else { return Vec::new() };
    let aliases = HOST_ALIASES.iter().filter(|(_, own)| *own == host);
    let mut names: Vec<_> = aliases.map(|(alias, _)| format!("{alias}/{path}")).collect();
    // Bitbucket Data Center has `scm/` only in its HTTPS remotes.
    names.extend(path.strip_prefix("scm/").map(|path| format!("{host}/{path}")));
    if let Some([organisation, project, repo]) = in_azure(repo) {
        let own_host = format!("{}.visualstudio.com", organisation.to_lowercase());
        for host in ["ssh.dev.azure.com", "vs-ssh.visualstudio.com"] {
            names.push(format!("{host}/v3/{organisation}/{project}/{repo}"));
        }
        let roots = [
            (format!("{AZURE}/{organisation}"), "_git"),
            (format!("{own_host}/DefaultCollection"), "_git"),
            (own_host, "_git"),
            ("vs-ssh.visualstudio.com/DefaultCollection".to_owned(), "_ssh"),
            ("vs-ssh.visualstudio.com".to_owned(), "_ssh"),
        ];
        for (root, mark) in roots {
            for refs in ["", "_optimized/", "_full/"] {
                names.push(format!("{root}/{project}/{mark}/{refs}{repo}"));
                names.extend((project == repo).then(|| format!("{root}/{mark}/{refs}{repo}")));
            }
        }
    }
    names.retain(|name| name != repo);
    names
}

/// The organisation, project and repository of an Azure DevOps remote.
fn in_azure(remote: &str) -> Option<[&str; 3]> {
    let parts: Vec<_> = remote.split('/').collect();
    let (organisation, path) = match parts[..] {
        ["ssh.dev.azure.com" | "vs-ssh.visualstudio.com", "v3", organisation, project, repo] => {
            return Some([organisation, project, repo]);
        }
        [AZURE, organisation, ref path @ ..] => (organisation, path),
        [host, ref path @ ..] => (host.strip_suffix(".visualstudio.com").filter(|it| *it != "vs-ssh")?, path),
        [] => return None,
    };
    let path = if path.first()?.eq_ignore_ascii_case("DefaultCollection") { &path[1..] } else { path };
    let mark = path.iter().position(|part| ["_git", "_ssh"].contains(part))?;
    let ([repo] | ["_optimized" | "_full", repo]) = path[mark + 1..] else { return None };
    match path[..mark] {
        // A repository that has its project's name may leave the project out.
        [] => Some([organisation, repo, repo]),
        [project] => Some([organisation, project, repo]),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_former_name_leads_to_the_present_one() {
        for name in ["dev.azure.com/acme/Farm/_git/barn", "dev.azure.com/acme/barn/_git/barn", "github.com/acme/barn"] {
            assert_eq!(repository_name(name), name);
            // The oldest SSH remotes have the organisation only as their user.
            for former in former_names(name).iter().filter(|it| !it.contains("/_ssh/")) {
                assert_eq!(repository_name(former), name, "{former}");
            }
        }
        let former = former_names("dev.azure.com/acme/Farm/_git/barn");
        assert!(former.contains(&"ssh.dev.azure.com/v3/acme/Farm/barn".to_owned()));
        assert!(former.contains(&"acme.visualstudio.com/DefaultCollection/Farm/_git/barn".to_owned()));
        assert!(former_names("barn").is_empty() && former_names("git.example/acme/barn").is_empty());
    }
}
