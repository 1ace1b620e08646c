//! PHP.

mod files;
mod functions;
mod symbols;

use std::rc::Rc;

use cr_project::paths;

use super::{Collections, Decorators, Definitions, Receiver, Semantics, Statics};
use crate::names::name;
use crate::{Module, Name, Resolver, Value};

pub(super) static SEMANTICS: Semantics = Semantics {
    block_scopes: false,
    definitions: Definitions::Global,
    closures_copy_variables: true,
    declares_outer_names: false,
    class_body_is_scope: false,
    receiver: Receiver::Bindable,
    null_takes_default: false,
    enforces_annotations: true,
    names_are_callables: true,
    has_untyped_methods: false,
    constructors: &["__construct"],
    call_method: "__invoke",
    index_method: None,
    missing_field_method: Some("__get"),
    yields_one_value: &[],
    decorators: Decorators::Metadata,
    methods_are_apart: true,
    null_has_members: false,
    statics: Statics::Lazy,
    fields_hold_methods: false,
    switches_keep_defaults: false,
    generated_constructors: false,
    abstract_bases: None,
    own_name: None,
    own_class: &["class"],
    prototype: None,
    ambient_prefix: None,
    collections: Collections::OrderedMaps,
    null_is_empty_text: true,
    replaces_every_match: false,
    type_wrappers: &[],
    type_collections: &["Iterator", "array", "iterable", "list"],
    entry_points: &["main", "server", "www", "app"],
    front_controller: Some("index"),
    entry_guards: &[],
    package_file: None,
    imports_are_hoisted: false,
    variables_are_exported: false,
    run_top_level: |resolver, body, env| resolver.declare_php(body, env),
    import_module: |_, _, _| Value::Unknown,
    imported: |_, module, _| module,
    module_member: |_, _, _| None,
    stars_with: |_, _, _| Vec::new(),
    functions: functions::FUNCTIONS,
    environments: &["_ENV.*"],
    predefined,
    method: |resolver, receiver, name, given| resolver.file_info_method(receiver, &name, given),
    typed: None,
};

fn predefined(resolver: &Resolver, module: &Rc<Module>, name: Name) -> Option<Value> {
    let path = resolver.project.path(module.file);
    Some(match name.as_str() {
        "__dirname" => resolver.absolute(paths::parent(path)),
        "__filename" => resolver.absolute(path),
        "_ENV" | "_SERVER" => Value::Term(resolver.import(name!("_ENV"))),
        "GLOBALS" => resolver.merged(&[resolver.global_variables().unwrap_or_default(), Value::Unknown]),
        _ => resolver.global_variables().and_then(|all| all.get(&name)).unwrap_or_default(),
    })
}
