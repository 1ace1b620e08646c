//! The violations that a team lives with.

use cr_config::policies::{DetailedException, Exception};

use crate::Violation;
use crate::pattern::Pattern;

/// Takes out and returns what an exception covers `today`. `notes` is told of those that expired or cover nothing.
pub fn take_excepted(
    found: &mut Vec<Violation>,
    exceptions: &[Exception],
    today: &str,
    notes: &mut Vec<String>,
) -> Vec<Violation> {
    let mut is_excepted = vec![false; found.len()];
    for exception in exceptions {
        let DetailedException { name, service, expires, .. } = match exception.clone() {
            Exception::Named(name) => DetailedException { name: Some(name), ..DetailedException::default() },
            Exception::Detailed(detailed) => detailed,
        };
        let [name, service] = [name, service].map(|it| it.as_deref().map(Pattern::new));
        let covers = |it: &Violation| {
            let is_named = |name: &Pattern| {
                it.other_names.iter().chain([&it.name]).any(|it| name.fits(it))
                    || it.urns.iter().chain(&it.urn).chain([&it.id]).any(|it| *it == name.written)
            };
            name.as_ref().is_none_or(is_named)
                && service.as_ref().is_none_or(|wanted| it.service_names.iter().any(|it| wanted.fits(it)))
        };
        let covered: Vec<_> = (0..found.len()).filter(|at| covers(&found[*at])).collect();
        let shown = name.iter().chain(&service).map(|it| format!("`{}`", it.written)).collect::<Vec<_>>().join(" in ");
        match expires {
            _ if covered.is_empty() => notes.push(format!("The exception for {shown} matches no violation.")),
            Some(last_day) if *last_day < *today => {
                notes.push(format!("The exception for {shown} expired on {last_day}."))
            }
            _ => covered.into_iter().for_each(|at| is_excepted[at] = true),
        }
    }
    let mut is_excepted = is_excepted.into_iter();
    found.extract_if(.., |_| is_excepted.next().unwrap_or_default()).collect()
}
