//! What the stored graph says of the fields that a caller or a listener reads and sends.

use cr_graph::{Fact, Properties, Value};
use cr_grounding::Quality;
use heck::ToSnakeCase;

use crate::{Effect, Link, Place, graph::urn, steps::Step};

/// What an interceptor or a generated client may put around a body, or take off it.
pub const ENVELOPES: [&str; 8] = ["data", "body", "result", "results", "response", "payload", "value", "attributes"];

/// The fields of a body, as they are stored: `a[].b`, and `a.*` where `a` may have more.
#[derive(Default, PartialEq)]
pub struct Body {
    stored: Vec<String>,
    /// The same, without the marks of lists.
    paths: Vec<String>,
}

/// What one call or listener does.
pub struct Consumption<'f> {
    properties: &'f Properties,
    place: Place,
}

impl Body {
    pub fn new<'t>(stored: impl IntoIterator<Item = &'t str>) -> Self {
        let stored: Vec<String> = stored.into_iter().map(str::to_owned).collect();
        Self { paths: stored.iter().map(|it| plain(it)).collect(), stored }
    }

    pub fn of(fact: &Fact, key: &str) -> Self {
        Self::new(texts(fact.properties().get(key)))
    }

    pub fn is_unknown(&self) -> bool {
        self.fields().next().is_none()
    }

    pub fn fields(&self) -> impl Iterator<Item = &str> {
        self.paths.iter().map(String::as_str).filter(|it| !it.contains('*'))
    }

    pub fn has(&self, path: &str) -> bool {
        self.paths.iter().any(|it| it == path)
    }

    /// What follows the `*` of a level that may have more fields: nothing, or the digest of those that were cut.
    pub fn rest_of(&self, level: &str) -> Option<&str> {
        self.paths.iter().filter(|it| parent(it) == level).find_map(|it| last(it).strip_prefix('*'))
    }

    pub fn cut_levels(&self) -> impl Iterator<Item = &str> {
        self.paths.iter().filter(|it| last(it).len() > 1 && last(it).starts_with('*')).map(|it| parent(it))
    }

    pub fn knows_inside(&self, level: &str) -> bool {
        self.fields().any(|it| parent(it) == level)
    }

    fn is_list(&self, level: &str) -> bool {
        self.stored
            .iter()
            .zip(&self.paths)
            .any(|(stored, path)| parent(path) == level && parent(stored).ends_with("[]"))
    }

    /// Whether the path is a field, or leads on from one of which no more is known.
    fn admits(&self, path: &str) -> bool {
        self.has(path) || self.fields().any(|it| is_within(path, it) && !self.knows_inside(it))
    }
}

impl<'f> Consumption<'f> {
    /// One for each line of the edge. Nothing stands for a line of which nothing is stored.
    pub fn all_of(link: &'f Link) -> Vec<Option<Self>> {
        let stored = link.other.properties().get("consumes").map_or(&[][..], Value::items);
        let at = |place: Place| {
            let line = Value::Integer(place.line?.into());
            let mut entries =
                stored.iter().filter_map(|it| if let Value::Map(entry) = it { Some(entry) } else { None });
            Some(Self { properties: entries.find(|it| it.get("line") == Some(&line))?, place })
        };
        let repo = urn(&link.other).repo();
        Place::all_of(&link.edge).into_iter().filter(|it| it.repo == repo).map(at).collect()
    }

    pub fn is_followed(&self) -> bool {
        self.properties.contains_key("reads")
    }

    /// All that the lines of a link list under a key. Of `sends`, that is every field of any body.
    pub fn body_of(link: &Link, key: &str) -> Body {
        let all = Consumption::all_of(link);
        let lists = all.iter().flatten().filter_map(|it| it.properties.get(key)).flat_map(Value::items);
        let mut seen = std::collections::HashSet::new();
        Body::new(lists.flat_map(|it| texts(Some(it))).filter(|it| seen.insert(*it)))
    }

    pub fn sends(&self) -> Vec<Body> {
        let bodies = self.properties.get("sends").map_or(&[][..], Value::items);
        let known: Vec<_> = bodies.iter().map(|it| Body::new(texts(Some(it)))).collect();
        if known.is_empty() { vec![Body::default()] } else { known }
    }

    fn reads(&self) -> impl Iterator<Item = (&'f str, Place)> {
        texts(self.properties.get("reads")).filter_map(|text| placed(text, &self.place.repo))
    }
}

/// The use of a field is stored as `path file:line`.
pub fn placed<'t>(stored: &'t str, repo: &str) -> Option<(&'t str, Place)> {
    let (path, place) = stored.split_once(' ')?;
    let (file, line) = place.rsplit_once(':')?;
    Some((path, Place { repo: repo.to_owned(), file: Some(file.to_owned()), line: line.parse().ok() }))
}

/// The step as it bears on a consumer of one field of `body`, or on none. An empty field is the whole.
pub fn reader(step: Step, body: &Body, field: &str) -> Option<Step> {
    let (mut read, mut alike, mut lost, mut is_unfollowed) = (Vec::new(), Vec::new(), Vec::new(), false);
    let consumptions = Consumption::all_of(&step.link);
    is_unfollowed |= consumptions.is_empty();
    for consumption in consumptions {
        let Some(consumption) = consumption.filter(Consumption::is_followed) else {
            is_unfollowed = true;
            continue;
        };
        for (path, place) in consumption.reads() {
            let is_whole = ["*", "[]"].contains(&last(path));
            let (reached, is_item) = (if is_whole { parent(path) } else { path }, last(path) == "[]");
            let is_aligned = reached.is_empty() || body.admits(reached) || is_within(reached, field);
            let (ours, theirs) = (loosely(reached), loosely(field));
            let found = match is_whole {
                false if is_within(reached, field) => &mut read,
                true if is_within(reached, field) => &mut lost,
                false if !is_aligned && ours == theirs && !ours.is_empty() => &mut alike,
                true if is_item && (parent(field) != reached || body.is_list(reached)) => continue,
                true if is_within(field, reached) || !is_aligned && is_within(&theirs, &ours) => &mut lost,
                _ => continue,
            };
            found.extend([consumption.place.clone(), place]);
        }
    }
    let (mut places, effect, tier, note) = match () {
        () if !read.is_empty() => (read, Effect::Breaks, step.quality, "reads the field"),
        () if !alike.is_empty() => (alike, Effect::Breaks, Quality::Medium, "reads a field of that name"),
        () if !lost.is_empty() => {
            (lost, Effect::MayBreak, step.quality, "hands the value to code that was not followed")
        }
        () if is_unfollowed => {
            (step.places.clone(), Effect::MayBreak, step.quality, "its use of the field is not known")
        }
        () => return None,
    };
    // The call's own file comes first.
    places.sort_by_cached_key(|it| (step.places.iter().all(|own| own.file != it.file), it.clone()));
    places.dedup();
    Some(Step { places, effect: effect.max(step.effect), quality: step.quality.min(tier), note: Some(note), ..step })
}

/// The paths that a step's consumer reads, each with its place.
pub fn reads(step: &Step) -> Vec<(&str, Place)> {
    Consumption::all_of(&step.link).iter().flatten().flat_map(Consumption::reads).collect()
}

/// Whether all that a step's consumer does with what it receives is known.
pub fn is_followed(step: &Step) -> bool {
    let consumptions = Consumption::all_of(&step.link);
    !consumptions.is_empty() && consumptions.iter().all(|it| it.as_ref().is_some_and(Consumption::is_followed))
}

/// What the calls of a step may send. A body of which nothing is known has no fields.
pub fn bodies(step: &Step) -> Vec<Body> {
    let sent = |it: &Option<Consumption>| it.as_ref().map_or(vec![Body::default()], Consumption::sends);
    Consumption::all_of(&step.link).iter().flat_map(sent).collect()
}

pub fn sends(step: &Step, field: &str) -> bool {
    bodies(step).iter().any(|body| is_sent(body, field) == Some(true))
}

/// Whether a body has the field. Nothing if that is not known.
pub fn is_sent(body: &Body, field: &str) -> Option<bool> {
    let level = parent(field);
    if body.fields().any(|it| it.to_snake_case() == field.to_snake_case()) {
        return Some(true);
    }
    (body.knows_inside(level) && body.rest_of(level).is_none()).then_some(false)
}

pub fn parent(path: &str) -> &str {
    path.rsplit_once('.').map_or("", |(parent, _)| parent)
}

pub fn last(path: &str) -> &str {
    path.rsplit('.').next().unwrap_or(path)
}

pub fn plain(stored: &str) -> String {
    stored.replace("[]", "").trim_start_matches('.').to_owned()
}

pub fn is_within(path: &str, outer: &str) -> bool {
    outer.is_empty() || path.strip_prefix(outer).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
}

/// Without envelopes, and in one case, as a generated client may change both.
fn loosely(path: &str) -> String {
    let names = path.split('.').skip_while(|it| ENVELOPES.contains(it)).map(|it| it.to_snake_case());
    names.collect::<Vec<_>>().join(".")
}

fn texts(list: Option<&Value>) -> impl Iterator<Item = &str> {
    list.into_iter().flat_map(Value::items).filter_map(Value::as_str)
}
