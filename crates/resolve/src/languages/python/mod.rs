//! Python.

mod functions;
mod modules;
mod patterns;
mod text;

use std::rc::Rc;

use cr_project::paths;

use super::{Collections, Decorators, Definitions, Receiver, Semantics, Statics};
use crate::{Arguments, Module, Name, Resolver, Text, Value};

pub(super) static SEMANTICS: Semantics = Semantics {
    block_scopes: false,
    definitions: Definitions::InOrder,
    closures_copy_variables: false,
    declares_outer_names: true,
    class_body_is_scope: true,
    receiver: Receiver::FirstArgument,
    null_takes_default: false,
    enforces_annotations: false,
    names_are_callables: false,
    has_untyped_methods: true,
    constructors: &["__init__"],
    call_method: "__call__",
    index_method: Some("__getitem__"),
    missing_field_method: Some("__getattr__"),
    yields_one_value: &["contextmanager", "asynccontextmanager"],
    decorators: Decorators::Applied,
    methods_are_apart: false,
    null_has_members: false,
    statics: Statics::Inherited,
    fields_hold_methods: false,
    switches_keep_defaults: true,
    generated_constructors: true,
    abstract_bases: Some(&["ABC", "Protocol"]),
    own_name: Some("__name__"),
    own_class: &["__class__"],
    prototype: None,
    ambient_prefix: None,
    collections: Collections::Operands,
    null_is_empty_text: false,
    replaces_every_match: true,
    type_wrappers: &[
        "Annotated",
        "Awaitable",
        "ClassVar",
        "Final",
        "Optional",
        "Required",
        "ContextManager",
        "AsyncContextManager",
    ],
    type_collections: &[
        "AsyncIterable",
        "AsyncIterator",
        "Collection",
        "Iterable",
        "Iterator",
        "List",
        "Sequence",
        "Set",
        "list",
        "set",
    ],
    entry_points: &["main", "server", "www", "wsgi", "asgi", "manage", "app", "index"],
    front_controller: None,
    entry_guards: &["__main__"],
    package_file: Some("__init__.py"),
    imports_are_hoisted: false,
    variables_are_exported: true,
    run_top_level: |resolver, body, env| resolver.run_module(body, env),
    import_module: |resolver, from, specifier| resolver.import_python(from, specifier),
    imported: modules::imported,
    module_member: |resolver, module, name| resolver.python_member(module, name),
    stars_with: |_, module, _| module.stars.borrow().clone(),
    functions: functions::FUNCTIONS,
    environments: functions::ENVIRONMENTS,
    predefined,
    method,
    typed: None,
};

fn predefined(resolver: &Resolver, module: &Rc<Module>, name: Name) -> Option<Value> {
    let (path, dotted) = (resolver.project.path(module.file), || resolver.project.python_name(module.file));
    Some(match name.as_str() {
        "__file__" => resolver.absolute(path),
        "__name__" => Text::unknown("__name__").with_default(&Text::from(&*dotted())).into(),
        "__package__" if module.folder.is_some() => Value::text(dotted()),
        "__package__" => Value::text(dotted().rsplit_once('.').map_or("", |it| it.0)),
        "__path__" => resolver.list([resolver.absolute(paths::parent(path))]),
        _ => return resolver.through_library_star(module, name),
    })
}

fn method(resolver: &Resolver, receiver: &Value, name: Name, arguments: &Arguments) -> Option<Value> {
    resolver.python_method(receiver, &name, arguments).or_else(|| resolver.common_method(receiver, name, arguments))
}
