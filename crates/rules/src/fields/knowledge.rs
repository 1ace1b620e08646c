//! The packs' `flows`, by what they select.

use cr_resolve::Name;
use cr_syntax::{Argument, Entry, Expr};
use rustc_hash::FxHashMap;

use crate::format::{Flow, Move, Pack, Root};

pub struct Knowledge {
    flows: Vec<&'static Flow>,
    /// By the last name of the call, each with the name before that.
    calls: FxHashMap<&'static str, Vec<(Option<&'static str>, &'static Flow)>>,
    methods: FxHashMap<&'static str, Vec<&'static Flow>>,
}

/// A library's function: its package, and the last two names on the way to it.
#[derive(Clone, Copy)]
pub struct Callable {
    pub package: Name,
    pub before: Name,
    pub name: Name,
}

impl Knowledge {
    pub fn new(packs: &[&'static Pack]) -> Self {
        let flows: Vec<&Flow> = packs.iter().flat_map(|pack| &pack.flows).collect();
        let mut known = Self { flows: flows.clone(), calls: FxHashMap::default(), methods: FxHashMap::default() };
        for flow in flows.into_iter().filter(|it| it.pack.is_empty()) {
            for call in &flow.call {
                let (before, name) =
                    call.rsplit_once('.').map_or((None, &**call), |(before, name)| (Some(before), name));
                known.calls.entry(name).or_default().push((before, flow));
            }
            flow.method.iter().for_each(|name| known.methods.entry(name).or_default().push(flow));
        }
        known
    }

    pub fn of_call(&self, callable: Callable) -> impl Iterator<Item = &'static Move> {
        let fits = move |(before, flow): &&(Option<&str>, &Flow)| {
            before.is_none_or(|it| callable.before == it) && flow.of.iter().any(|it| is_in(&callable.package, it))
        };
        self.calls.get(callable.name.as_str()).into_iter().flatten().filter(fits).flat_map(|(_, flow)| &flow.moves.0)
    }

    /// Whether some call of this name has a move from there.
    pub fn may_start_at(&self, call: Name, root: Root) -> bool {
        let mut moves = self.calls.get(call.as_str()).into_iter().flatten().flat_map(|(_, flow)| &flow.moves.0);
        moves.any(|it| it.from.root == root)
    }

    pub fn of_method(&self, name: Name) -> impl Iterator<Item = &'static Move> {
        self.methods.get(name.as_str()).into_iter().flatten().flat_map(|flow| &flow.moves.0)
    }

    pub fn of_export(&self, extension: &str) -> Vec<&'static Move> {
        let flows = self.flows.iter().filter(|flow| flow.extension.iter().any(|it| it == extension));
        flows.flat_map(|flow| &flow.moves.0).collect()
    }

    /// Where a pack's calls or listeners put what they receive. A flow that names the call prevails.
    pub fn of_source(&self, pack: &str, root: Root, call: Option<Name>) -> Option<&'static Flow> {
        let is_its =
            |flow: &&&Flow| flow.pack.iter().any(|it| it == pack) && flow.moves.0.iter().any(|it| it.from.root == root);
        let mut flows = self.flows.iter().filter(is_its);
        let named = flows.clone().find(|flow| call.is_some_and(|name| flow.call.iter().any(|it| name == **it)));
        named.or_else(|| flows.find(|flow| flow.call.is_empty())).copied()
    }

    /// The options of the decorator that gives a class its template, and the decorator's line.
    pub fn component_options<'c>(&self, class: &'c cr_syntax::Class) -> Option<(&'c [Entry], u32)> {
        class.decorators.iter().find_map(|decorator| {
            let Expr::Call(call) = decorator else { return None };
            let (Expr::Name(name), [Argument::Positional(Expr::Object(options))]) = (&call.callee, &call.arguments[..])
            else {
                return None;
            };
            let mut moves = self.calls.get(name.as_str())?.iter().flat_map(|(_, flow)| &flow.moves.0);
            moves.any(|it| it.to.root == Root::Template).then_some((&options[..], call.line))
        })
    }
}

pub fn text_option<'e>(options: &'e [Entry], key: &str) -> Option<&'e str> {
    options.iter().find_map(|entry| match entry {
        Entry::Named(name, Expr::Text(text)) if name == key => Some(&**text),
        _ => None,
    })
}

fn is_in(module: &str, package: &str) -> bool {
    module.strip_prefix(package).is_some_and(|rest| rest.is_empty() || rest.starts_with(['/', '.', '\\']))
}
