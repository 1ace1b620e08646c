//! JavaScript and TypeScript.

mod functions;
pub(crate) mod modules;
pub(crate) mod stars;

use std::rc::Rc;

use cr_project::paths;

use super::{Collections, Decorators, Definitions, Receiver, Semantics, Statics};
use crate::names::name;
use crate::{Arguments, Module, Name, Resolver, Value};

pub(super) static SEMANTICS: Semantics = Semantics {
    block_scopes: true,
    definitions: Definitions::Hoisted,
    closures_copy_variables: false,
    declares_outer_names: false,
    class_body_is_scope: false,
    receiver: Receiver::CallSite,
    null_takes_default: true,
    enforces_annotations: false,
    names_are_callables: false,
    has_untyped_methods: false,
    constructors: &[],
    call_method: "__call__",
    index_method: None,
    missing_field_method: None,
    yields_one_value: &[],
    decorators: Decorators::Composed,
    methods_are_apart: false,
    null_has_members: true,
    statics: Statics::Apart,
    fields_hold_methods: true,
    switches_keep_defaults: false,
    generated_constructors: false,
    abstract_bases: None,
    own_name: Some("name"),
    own_class: &["constructor"],
    prototype: Some("prototype"),
    ambient_prefix: Some('$'),
    collections: Collections::Objects,
    null_is_empty_text: false,
    replaces_every_match: false,
    type_wrappers: &["Awaited", "NonNullable", "Omit", "Partial", "Pick", "Promise", "Readonly", "Required"],
    type_collections: &[
        "Array",
        "AsyncIterable",
        "AsyncIterator",
        "Collection",
        "Iterable",
        "Iterator",
        "List",
        "ReadonlyArray",
        "Set",
    ],
    entry_points: &["main", "server", "www", "app", "index"],
    front_controller: None,
    entry_guards: &["require.main", "import.meta.main"],
    package_file: None,
    imports_are_hoisted: true,
    variables_are_exported: false,
    run_top_level: modules::run_top_level,
    import_module: |resolver, from, specifier| resolver.import_script(from, specifier),
    imported: modules::imported,
    module_member: |resolver, module, name| resolver.exported(module, name),
    stars_with: |resolver, module, name| resolver.stars_with(module, name),
    functions: functions::FUNCTIONS,
    environments: functions::ENVIRONMENTS,
    predefined,
    method,
    typed: None,
};

fn predefined(resolver: &Resolver, module: &Rc<Module>, name: Name) -> Option<Value> {
    let path = resolver.project.path(module.file);
    Some(match name.as_str() {
        "__dirname" => resolver.absolute(paths::parent(path)),
        "__filename" => resolver.absolute(path),
        "import.meta" | "module" | "exports" => resolver.script_variable(module, name),
        "global" | "globalThis" | "window" | "self" => Value::Term(resolver.import(name!("global"))),
        _ => return None,
    })
}

fn method(resolver: &Resolver, receiver: &Value, name: Name, arguments: &Arguments) -> Option<Value> {
    resolver.script_method(receiver, name, arguments).or_else(|| resolver.common_method(receiver, name, arguments))
}
