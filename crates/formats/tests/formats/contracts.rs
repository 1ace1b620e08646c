use cr_formats::graphql::{self, Root};
use cr_formats::protobuf;

#[test]
fn services_are_named_with_their_package_and_comments_hold_none() {
    let services = protobuf::services(
        "package farm.v1;\n// service No { rpc No(A) returns (B); }\nservice Barn {\n  rpc Store(stream A) returns (B) {}\n}",
    );
    let found: Vec<_> = services.iter().map(|it| (it.name.as_str(), it.line, it.methods.clone())).collect();
    assert_eq!(found, [("farm.v1.Barn", 3, vec![("Store".to_owned(), 4)])]);
}

#[test]
fn a_schema_gives_its_root_fields_and_an_operation_those_that_it_selects() {
    let named = |fields: Vec<graphql::Field>| fields.into_iter().map(|it| (it.root, it.name)).collect::<Vec<_>>();
    let schema = "type Seed { id: ID }\ntype Query { seed: Seed }\nextend type Mutation { sow: Seed }";
    assert_eq!(
        named(graphql::root_fields(schema).unwrap()),
        [(Root::Query, "seed".into()), (Root::Mutation, "sow".into())]
    );
    assert_eq!(named(graphql::operations("mutation { first: sow { id } }")), [(Root::Mutation, "sow".into())]);
    assert!(graphql::root_fields("type Query {").is_err());
}

#[test]
fn a_brace_in_a_string_of_a_proto_file_needs_no_partner() {
    assert_eq!(protobuf::unbalanced(r#"message A { option (a) = {example:"{\"a\": \"}}\\"}; }"#), None);
    assert_eq!(protobuf::unbalanced("message A {}\nmessage B {\nservice C {}"), Some(2));
}
