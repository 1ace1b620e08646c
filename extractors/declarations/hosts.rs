//! Fills in a host that the code takes from something other than an environment variable.

use cr_config::Entity;
use cr_graph::claim::About;
use cr_graph::{Label, Piece, Template};
use cr_grounding::{Basis, RegistryKind};
use cr_rules::findings::{Kind, UnitFindings};

/// The host, as `cr list` shows it, for which the entry gives a base URL.
pub fn completed_by(entity: &Entity) -> Option<&str> {
    entity.completes.as_deref().filter(|_| entity.label == Label::ApiInterface && !entity.reject)
}

/// Returns how many calls it has completed.
pub fn fill(host: &str, base: &str, unit: Option<usize>, units: &mut [UnitFindings]) -> usize {
    let (base, mut count) = (cr_graph::secrets::without_credentials(base), 0);
    for finding in units.iter_mut().filter(|it| unit.is_none_or(|unit| unit == it.unit)).flat_map(|it| &mut it.findings)
    {
        if let Kind::Claim { about, .. } = &mut finding.kind
            && let About::Call(call) = &mut **about
            && let Some(url) = with_base(&call.url, host, &base)
        {
            call.url = url;
            if finding.certainty.basis == Basis::Stated {
                finding.certainty.basis = Basis::Registry(RegistryKind::Declaration);
            }
            count += 1;
        }
    }
    count
}

fn with_base(url: &Template, host: &str, base: &str) -> Option<Template> {
    let (mut start, mut pieces) = (String::new(), url.pieces().iter());
    while !start.contains(host) {
        match pieces.next()? {
            Piece::Text(text) => start += text,
            Piece::Unknown(name, _) => start += &format!("{{{name}}}"),
            Piece::Env(name, _) => start += &format!("{{${name}}}"),
        }
    }
    let (scheme, after) = start.split_once(host).filter(|(it, _)| it.is_empty() || it.ends_with("//"))?;
    let rest = Template::new([Piece::Text(after.to_owned())].into_iter().chain(pieces.cloned()));
    let scheme = if base.contains("://") || base.starts_with('/') { "" } else { scheme };
    let slash = if rest.to_string().starts_with(['/', ':', '?']) { "" } else { "/" };
    let start = Piece::Text([scheme, base.trim_end_matches('/'), slash].concat());
    Some(Template::new([start].into_iter().chain(rest.pieces().iter().cloned())))
}
