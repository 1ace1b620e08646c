//! The lines of `coderadius.yaml` that answer a review item. What only the team knows stands in `<angle brackets>`.

use std::cell::{Cell, RefCell};

use cr_checkout::paths;
use cr_formats::yaml::Draft;
use cr_graph::{EdgeType, Fact, Label, ReviewItem, Value};
use cr_grounding::{FactKind, GapContext, ReviewCode as Code};

use crate::causes::{Raised, around_hole, explained_by, variable_in};

pub struct Cure {
    pub lines: Draft,
    /// What the team has to say, in order.
    pub blanks: Vec<String>,
    /// It only takes the item out of the queue.
    pub is_acceptance: bool,
    /// It may be given again with other values, as for each table of a statement.
    pub is_repeatable: bool,
    /// Its value is a whole name, which two facts cannot share.
    pub is_for_one_fact: bool,
}

impl Cure {
    /// For places with one cause; nothing where the cure lies in the code. `values` fill the blanks, and make it a declaration
    /// where it would otherwise set the item aside. `folder` holds the `coderadius.yaml`.
    pub fn of(places: &[Raised], values: &[String], folder: &str) -> Option<Self> {
        let (first, _) = places.first()?;
        let is_shared = places.iter().any(|(fact, _)| fact.key() != first.key());
        let writer = Writer { values, folder, is_shared, blanks: RefCell::default(), form: Cell::new(Form::Other) };
        let mut lines = writer.lines(places[0].0, places[0].1)?;
        let form = writer.form.get();
        let others =
            places[1..].iter().filter(|(fact, item)| form != Form::Acceptance && explained_by(fact, item).is_none());
        others.filter_map(|(fact, item)| writer.lines(fact, item)).for_each(|it| lines.add(it));
        Some(Self {
            lines,
            blanks: writer.blanks.take(),
            is_acceptance: form == Form::Acceptance,
            is_repeatable: form == Form::Use,
            is_for_one_fact: form == Form::WholeName,
        })
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Form {
    Acceptance,
    Use,
    WholeName,
    Other,
}

struct Writer<'a> {
    values: &'a [String],
    folder: &'a str,
    /// The item is about several facts.
    is_shared: bool,
    blanks: RefCell<Vec<String>>,
    form: Cell<Form>,
}

impl Writer<'_> {
    fn lines(&self, fact: &Fact, item: &ReviewItem) -> Option<Draft> {
        let (node, code, detail) = (fact.node()?, &item.flag.code, item.flag.detail.as_str());
        let (is, has_values) = (|codes: &[Code]| codes.contains(code), !self.values.is_empty());
        let entity = |name: Draft, rest: &[(&str, Draft)]| {
            let service = ("service", self.path(&node.urn.service_path()));
            let start = [("label", Draft::word(node.label)), ("name", name), service];
            listed("entities", start.into_iter().chain(rest.iter().cloned()))
        };
        let (name, completed) =
            (Draft::text(&node.name), |name| entity(name, &[("completes", Draft::text(&node.name))]));
        let renamed = |blank: &str| {
            self.form.set(Form::WholeName);
            completed(self.blank_for(blank, &node.name))
        };
        let is_bucket = node.properties.get("kind").and_then(Value::as_str) == Some("bucket");

        Some(match node.label {
            _ if is(&[Code::LIBRARY_WITHOUT_RULE]) => match self.of_use(fact, item, has_values) {
                Some(declared) => declared,
                None => Draft::map([("packages", Draft::map([("ignore", Draft::List(vec![Draft::text(detail)]))]))]),
            },
            Label::DataContainer if is(&[Code::UNKNOWN_OPTION]) && has_values => renamed("table"),
            Label::ApiEndpoint if is(&[Code::UNKNOWN_OPTION]) && has_values => renamed("method and path"),
            _ if is(&[Code::UNKNOWN_OPTION]) => self.accepted(item, "why the name is right"),
            _ if is(&[Code::SERVICE_WITHOUT_FACTS]) => self.accepted(item, "why it has none"),
            _ if is(&[Code::UNCONFIRMED_BROKER]) => self.broker(fact),
            _ if let Some(variable) = variable_in(detail) => {
                Draft::map([("variables", Draft::map([(variable, self.blank_for("value", variable))]))])
            }
            _ if is(&[Code::UNMOUNTED_ROUTER]) => {
                listed("mounts", [("file", self.path(item.file.as_deref()?)), ("prefix", self.blank("prefix, or /"))])
            }
            Label::SourceFile => self.of_use(fact, item, has_values || !is(&[Code::ANALYSIS_LIMIT]))?,
            _ if is(&[Code::UNRESOLVED_PATH]) => match around_hole(fact).filter(|_| self.is_shared) {
                Some((before, after)) => {
                    let part = self.filling("part of the path").unwrap_or("<part of the path>");
                    completed(Draft::text([before, part, after].concat().replace("///", "/").replace("//", "/")))
                }
                None => renamed("method and path"),
            },
            _ if is(&[Code::UNRESOLVED_TABLE]) && is_bucket => self.accepted(item, "why it varies"),
            _ if is(&[Code::UNRESOLVED_TABLE]) => renamed("table"),
            _ if is(&[Code::UNRESOLVED_CHANNEL]) => {
                let alias = [("from", Draft::text(detail)), ("name", self.blank_for("channel", detail))];
                Draft::map([("message_channels", listed("aliases", alias))])
            }
            _ if is(&[Code::SEEN_WITHOUT_CODE]) => entity(name, &[]),
            _ if is(&[Code::CONTRACT_WITHOUT_CODE]) => {
                entity(name, &[("reject", self.blank("false if it is served, else true"))])
            }
            Label::MessageChannel if is(&[Code::SEVERAL_BROKERS, Code::COMPETING_WELDS]) => {
                let mut lines = self.broker(fact);
                let physical = Draft::map([("broker", self.blank("name of the broker")), ("channel", name.clone())]);
                let mirror = [("logical", name), ("physical", Draft::List(vec![physical]))];
                lines.add(Draft::map([("message_channels", listed("mirrors", mirror))]));
                lines
            }
            Label::DataContainer if is(&[Code::COMPETING_WELDS]) => {
                let (id, technology) = (self.blank("name of the database"), self.blank("technology"));
                listed("databases", [("id", id), ("technology", technology), ("tables", Draft::List(vec![name]))])
            }
            Label::ApiInterface if is(&[Code::UNRESOLVED_HOST]) => completed(self.blank_for("base URL", detail)),
            _ if is(&[Code::UNRESOLVED_CALL]) => self.accepted(item, "why it varies"),
            _ => return None,
        })
    }

    /// What the code at a gap does, if that is wanted and of one kind.
    fn of_use(&self, fact: &Fact, item: &ReviewItem, is_wanted: bool) -> Option<Draft> {
        let (flag, GapContext { function, verb, object_store, .. }) = (&item.flag, &item.flag.context);
        let edge = |choices: &str| verb.as_ref().map_or_else(|| self.blank(choices), Draft::word);
        let (label, name, edge) = match flag.could_hide() {
            _ if !is_wanted || [Code::UNREAD_FILE, Code::SYNTAX_ERROR].contains(&flag.code) => return None,
            _ if flag.code == Code::UNRESOLVED_COMMAND => {
                (Label::SystemProcess, self.blank("program"), Draft::word("RUNS"))
            }
            [FactKind::Tables] => {
                let name = self.blank(if object_store.is_some() { "bucket" } else { "table" });
                let is_definition = verb.as_deref() == Some(EdgeType::Defines.as_str());
                (Label::DataContainer, name, if is_definition { Draft::Absent } else { edge("READS or WRITES") })
            }
            [FactKind::Channels] => (Label::MessageChannel, self.blank("channel"), edge("PUBLISHES_TO or LISTENS_TO")),
            [FactKind::Calls] => {
                let name = match (self.blank("method and URL"), verb) {
                    (Draft::Text(url), Some(method)) if !url.contains(' ') => Draft::text(format!("{method} {url}")),
                    (name, _) => name,
                };
                (Label::ApiEndpoint, name, Draft::word("CALLS"))
            }
            [FactKind::Endpoints] => (Label::ApiEndpoint, self.blank("method and path"), Draft::Absent),
            _ => return None,
        };
        self.form.set(Form::Use);
        // An entry without a function would answer these too.
        let has_others = fact.review.iter().any(|it| it.id != item.id && it.flag.could_hide() == flag.could_hide());
        let function = function.as_ref().filter(|it| has_others || *it != GapContext::TOP_LEVEL);
        let bucket = |store| Draft::map([("kind", Draft::word("bucket")), ("technology", Draft::text(store))]);
        let entry = [
            ("label", Draft::word(label)),
            ("name", name),
            ("edge", edge),
            ("file", self.path(item.file.as_deref()?)),
            ("function", function.map_or(Draft::Absent, Draft::text)),
            ("completes", Draft::word(&flag.code)),
            ("properties", object_store.as_ref().map_or(Draft::Absent, bucket)),
        ];
        Some(listed("entities", entry))
    }

    fn broker(&self, fact: &Fact) -> Draft {
        let id = self.blank("name of the broker");
        let provider = match fact.properties().get("technology").and_then(Value::as_str).filter(|it| *it != "broker") {
            Some(technology) if cr_config::PROVIDERS.contains(&technology) => Draft::word(technology),
            Some(_) => Draft::word("other"),
            None => self.blank("provider"),
        };
        listed("messageBrokers", [("id", id), ("provider", provider)])
    }

    fn accepted(&self, item: &ReviewItem, why: &str) -> Draft {
        self.form.set(Form::Acceptance);
        listed("accepted", [("id", Draft::text(&item.id)), ("reason", self.blank(why))])
    }

    fn blank(&self, name: &str) -> Draft {
        self.filling(name).map_or(Draft::word(format!("<{name}>")), Draft::text)
    }

    /// A blank whose value is of no use for another subject.
    fn blank_for(&self, name: &str, subject: &str) -> Draft {
        self.filling(&format!("{name} for {subject}")).map_or(Draft::word(format!("<{name}>")), Draft::text)
    }

    /// Blanks of one name take one value.
    fn filling(&self, name: &str) -> Option<&str> {
        let mut blanks = self.blanks.borrow_mut();
        if !blanks.iter().any(|it| it == name) {
            blanks.push(name.to_owned());
        }
        self.values.get(blanks.iter().position(|it| it == name)?).map(|it| it.trim())
    }

    /// A path of the repository, as the file gives it.
    fn path(&self, path: &str) -> Draft {
        let (path, mut way) = (paths::join("", path), String::new());
        for folder in [self.folder].into_iter().chain(paths::ancestors(self.folder)) {
            if let Some(rest) = paths::relative_to(&path, folder) {
                way += rest;
                break;
            }
            way += "../";
        }
        Draft::text(if way.is_empty() { "." } else { way.trim_end_matches('/') })
    }
}

fn listed<'k>(section: &str, entry: impl IntoIterator<Item = (&'k str, Draft)>) -> Draft {
    Draft::map([(section, Draft::List(vec![Draft::map(entry)]))])
}
