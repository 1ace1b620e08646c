//! Consumers that decode what they receive into a declared type, as those in Go and Java do. Such a consumer can read no
//! field that its type lacks, and the evaluation has seen where the type's own are used.

use std::cell::{OnceCell, RefCell};
use std::collections::BTreeSet;
use std::rc::Rc;

use cr_resolve::{Actor, Class, Invocation, Name, Site, Term, Value};
use rustc_hash::{FxHashMap, FxHashSet};

use super::shapes::{Direction, Shapes};
use crate::kit::Cx;

/// The library values that are looked at on the way from decoded bytes back to their call.
const ORIGINS: usize = 64;
/// Those of a type and of its fields.
const CLASSES: usize = 200;

/// For the place of a library's call or of a handler: whom it has last received something for.
#[derive(Default)]
struct Receivers(FxHashMap<Site, Actor>);

impl Cx<'_, '_> {
    pub(super) fn receives_at(&self, site: Site, actor: &Actor) {
        self.state::<RefCell<Receivers>>().borrow_mut().0.insert(site, actor.clone());
    }

    /// Says that `data`, if it is a response or a message, is decoded into a class, an instance or a list of those.
    pub fn decodes(&self, data: &Value, target: &Value) {
        let receivers = self.state::<RefCell<Receivers>>();
        let mut origins: Vec<&Rc<Term>> = data.alternatives().iter().filter_map(Value::as_term).collect();
        for next in 0..ORIGINS {
            let Some(term) = origins.get(next).copied() else { return };
            if let Some(actor) = receivers.borrow().0.get(&term.site()) {
                self.note_fact();
                return self.note_decoded(actor, target);
            }
            origins.extend(term.parent());
            origins.extend(term.arguments().values().flat_map(Value::alternatives).filter_map(Value::as_term));
        }
    }
}

#[derive(Default)]
pub(super) struct Readers {
    invocations: OnceCell<Vec<Invocation>>,
}

impl Readers {
    /// Each innermost field is also lost where it is received: it may be written out again, or be a map.
    pub fn reads(&self, cx: &Cx, target: &Value, received: Site, shapes: &mut Shapes) -> BTreeSet<(String, Site)> {
        let fields = shapes.describe(target, Direction::Response).fields;
        let paths = Vec::from_iter(fields.iter().map(|it| it.replace("[]", "").trim_start_matches('.').to_owned()));
        let (uses, mut reads) = (self.uses(cx, target), BTreeSet::new());
        for path in &paths {
            let is_leaf = !paths.iter().any(|it| it.strip_prefix(path).is_some_and(|rest| rest.starts_with('.')));
            let sites = uses.get(&plain(path.rsplit('.').next().unwrap_or_default()));
            reads.extend(sites.into_iter().flatten().map(|site| (path.clone(), *site)));
            let holder = path.split_once('*').map_or_else(|| format!("{path}."), |(holder, _)| holder.to_owned());
            reads.extend(is_leaf.then(|| (format!("{holder}*"), received)));
        }
        reads.extend(paths.is_empty().then(|| ("*".to_owned(), received)));
        reads
    }

    /// By each name that a field of the type, or of one inside it, may have on the wire.
    fn uses(&self, cx: &Cx, target: &Value) -> FxHashMap<String, BTreeSet<Site>> {
        let (mut uses, mut seen) = (FxHashMap::<_, BTreeSet<_>>::default(), FxHashSet::default());
        let mut pending = classes_in(cx, target);
        while let Some(class) = pending.pop().filter(|_| seen.len() < CLASSES) {
            if !seen.insert(class.id()) {
                continue;
            }
            for owner in cx.ancestry(&class) {
                for field in owner.syntax().fields.iter().filter(|it| !it.is_static) {
                    pending.extend(field.annotation.iter().flat_map(|it| classes_in(cx, &cx.evaluate_in(&owner, it))));
                    let sites =
                        Vec::from_iter([&class, &owner].into_iter().flat_map(|it| self.sites(cx, it, field.name)));
                    for name in written_names(field).filter(|_| !sites.is_empty()) {
                        uses.entry(plain(name)).or_default().extend(&sites);
                    }
                }
            }
        }
        uses
    }

    /// A getter's use counts where the getter is called.
    fn sites(&self, cx: &Cx, class: &Class, field: Name) -> Vec<Site> {
        let mut sites = Vec::new();
        for (_, site, by) in cx.member_uses(class).into_iter().filter(|(name, ..)| *name == field) {
            let own = by
                .filter(|it| it.site.file == class.site().file && it.class.is_some_and(|it| it == class.short_name()));
            let Some(method) = own else {
                sites.push(site);
                continue;
            };
            let is_writer = method.function.is_some_and(|it| it.starts_with("set") || Some(it) == method.class);
            let calls =
                self.invocations.get_or_init(|| cx.invocations()).iter().filter(|it| !is_writer && it.to == method);
            sites.extend(calls.map(|it| it.site));
        }
        sites
    }
}

fn classes_in(cx: &Cx, value: &Value) -> Vec<Rc<Class>> {
    let inner = |it: &Value| it.as_term().map(|it| Value::flatten_all(it.type_arguments())).unwrap_or_default();
    let all = value.flatten().into_iter().flat_map(|it| [inner(&it), cx.instance_of(&it).flatten(), vec![it]].concat());
    all.filter_map(|it| it.class().cloned()).collect()
}

/// Its own, and those in its tags or annotations.
fn written_names(field: &cr_syntax::Field) -> impl Iterator<Item = &str> {
    use cr_syntax::{Argument, Expr};
    let calls = field.decorators.iter().filter_map(|it| if let Expr::Call(call) = it { Some(call) } else { None });
    let texts = calls.flat_map(|it| &it.arguments).filter_map(|it| match it {
        Argument::Positional(Expr::Text(text)) | Argument::Named(_, Expr::Text(text)) => text.split(',').next(),
        _ => None,
    });
    texts.chain([field.name.as_str()])
}

fn plain(name: &str) -> String {
    name.to_lowercase().replace(['_', '-'], "")
}
