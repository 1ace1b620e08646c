//! A name in a policy, in which `*` stands for any text.

use cr_graph::canonical_name;
use globset::{GlobBuilder, GlobMatcher};

/// Case does not matter, and nor does how a path's parameters are written. A path alone is that of any method.
pub struct Pattern {
    pub written: String,
    canonical: String,
    glob: Option<GlobMatcher>,
}

impl Pattern {
    pub fn new(written: &str) -> Self {
        let canonical = canonical_name(written);
        let pieces: Vec<_> = canonical.replace("**", "*").split('*').map(globset::escape).collect();
        let glob = GlobBuilder::new(&pieces.join("*")).backslash_escape(false).build();
        Self { written: written.to_owned(), canonical, glob: glob.ok().map(|it| it.compile_matcher()) }
    }

    pub fn all(written: &[String]) -> Vec<Self> {
        written.iter().map(|it| Self::new(it)).collect()
    }

    pub fn fits(&self, name: &str) -> bool {
        let name = canonical_name(name);
        let path = name.find(" /").filter(|_| self.canonical.starts_with('/')).map(|at| &name[at + 1..]);
        self.glob.as_ref().is_some_and(|glob| glob.is_match(path.unwrap_or(&name)))
    }

    /// Whether some name could fit both this and `other`, in which `*` is a part that is not known.
    pub fn could_fit(&self, other: &str) -> bool {
        fn ends(text: &str) -> (&str, &str) {
            (text.split(['*', '[']).next().unwrap_or_default(), text.rsplit(['*', ']']).next().unwrap_or_default())
        }
        let ((start, end), (other_start, other_end)) = (ends(&self.canonical), ends(other));
        (start.starts_with(other_start) || other_start.starts_with(start))
            && (end.ends_with(other_end) || other_end.ends_with(end))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_parameter_is_one_segment_and_a_star_is_any_text() {
        let fits = |pattern, name| Pattern::new(pattern).fits(name);
        assert!(fits("get /users/:id", "GET /users/{userId}") && !fits("GET /users/{id}", "GET /users/{id}/keys"));
        assert!(fits("/health", "POST /health") && !fits("/health", "GET /admin/health"));
        assert!(fits("* /public/**", "GET /public/a/b") && fits("*", "a/b") && fits("order*", "Order_Items"));
        assert!(fits("app/[id]/*", "app/[id]/route.ts") && !fits("order?", "orders"));
    }

    #[test]
    fn a_partly_known_name_could_fit_if_its_ends_do() {
        let could_fit = |pattern, other| Pattern::new(pattern).could_fit(other);
        assert!(could_fit("order*", "*") && could_fit("order*", "or*_2026") && could_fit("orders", "*s"));
        assert!(!could_fit("order*", "audit_*") && !could_fit("*_log", "*_2026"));
    }
}
