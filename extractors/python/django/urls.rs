//! URL configurations. Each `path(…)` is a router of its own, which the list that holds it mounts.

use cr_grounding::ReviewCode;

use super::{settings, views};
use crate::python::objects::{imported, known, or_imported};
use cr_rules::prelude::*;

pub fn install(kit: &mut Kit) {
    kit.on("Urls.{path,re_path,url}()", add_entry);
    kit.on("Urls.include()", |cx, call| {
        Some(cx.wrap(or_imported(cx, call.arguments().get(0, "arg")?), cx.type_named("Include")))
    });
    kit.on("django.conf.urls.i18n.i18n_patterns()", |cx, call| {
        let (parent, listed) = (cx.router(&Value::Term(call.clone()))?, cx.list(call.arguments().positional.clone()));
        mount(cx, parent, Some(cx.pattern(Value::text("<language>/"))), &listed, &[]);
        if call.arguments().keyword("prefix_default_language").is_some_and(|it| it.as_bool() != Some(true)) {
            mount(cx, parent, None, &listed, &[]);
        }
        Some(cx.list([Value::Term(call.clone())]))
    });
    kit.on("Site.urls", |cx, member| {
        let own = member.owner().map(|site| cx.call_method(site, "get_urls".into(), Arguments::default()));
        Some(cx.wrap(own.unwrap_or(Value::Null), cx.type_named("Include")))
    });
    kit.at(Phase::Loaded, mount_root);
}

fn mount_root(cx: &Cx) {
    let Some((names, file)) = settings::located(cx, "ROOT_URLCONF") else { return };
    for name in names.alternatives() {
        let root = imported(cx, file, &name.to_text("module").by_default().literal());
        mount(cx, cx.new_application(), None, &root, &[]);
    }
}

fn add_entry(cx: &Cx, call: &Rc<Term>) -> Option<Value> {
    let router = cx.router(&Value::Term(call.clone()))?;
    let (given, syntax) = (call.arguments(), if call.name() == "path" { Syntax::Angle } else { Syntax::Regex });
    let path = Pattern { syntax, ..cx.pattern(given.get(0, "route").or(given.keyword("regex"))?.clone()) };
    for view in given.get(1, "view")?.alternatives() {
        // A consumer of Channels serves WebSockets.
        if view.as_term().is_some_and(|it| matches!(it.name().as_str(), "as_asgi" | "URLRouter")) {
            continue;
        }
        if is_included(cx, view) {
            mount(cx, router, Some(path.clone()), view, &[]);
            continue;
        }
        for (methods, handler) in views::served_by(cx, view) {
            let route = Route { router, methods, path: path.clone(), handler, site: call.site() };
            cx.routes_through(view, || cx.route(route));
        }
    }
    None
}

/// What `include` gives, the tuple that it stands for, or the `urls` of an admin site or an API.
fn is_included(cx: &Cx, view: &Value) -> bool {
    view.is_list() || cx.typed(view, "Include").is_some() || view.as_term().is_some_and(|it| it.name() == "urls")
}

/// `within` holds the ids of what led here, as a list may include itself.
fn mount(cx: &Cx, parent: RouterId, prefix: Option<Pattern>, included: &Value, within: &[u64]) {
    // The module of `include(("shop.urls", "shop"))` is named by the first string.
    let named = Some(included).filter(|it| it.is_list()).map(|it| cx.index(it, &Value::Number(0.0)));
    let named =
        named.filter(|first| first.as_text().is_some() && !within.is_empty()).map(|name| or_imported(cx, &name));
    for entry in
        named.as_ref().unwrap_or(included).flatten().iter().filter(|it| it.id().is_none_or(|id| !within.contains(&id)))
    {
        if let Some(child) = cx.known_router(entry) {
            cx.mount_copy(Mount { parent, child, prefix: prefix.clone(), replaces_prefix: false });
            continue;
        }
        let inner = match entry {
            Value::Module(module) => known(cx.member(entry, "urlpatterns".into())).or_else(|| {
                let site = Site { file: module.file(), line: 1 };
                cx.blind_spot(site, ReviewCode::UNRESOLVED_PATH, "its `urlpatterns`");
                None
            }),
            Value::Term(term) if cx.typed(entry, "Include").is_some() => term.owner().cloned(),
            // A router's `urls`, or an element of them.
            Value::Term(term) => {
                let urls =
                    term.chain().find(|it| matches!(it.name().as_str(), "urls" | "get_urls") && it.is_modelled());
                urls.and_then(|urls| urls.receiver()).cloned().map(Value::Term)
            }
            _ => None,
        };
        inner.inspect(|inner| mount(cx, parent, prefix.clone(), inner, &[within, entry.id().as_slice()].concat()));
    }
}
