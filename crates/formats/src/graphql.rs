//! GraphQL documents, down to the fields of the three root types.

use graphql_parser::query::{self, OperationDefinition, Selection};
use graphql_parser::schema::{self, TypeDefinition, TypeExtension};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Root {
    Query,
    Mutation,
    Subscription,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Field {
    pub root: Root,
    pub name: String,
    pub line: u32,
}

impl Root {
    pub const fn as_str(self) -> &'static str {
        match self {
            Self::Query => "QUERY",
            Self::Mutation => "MUTATION",
            Self::Subscription => "SUBSCRIPTION",
        }
    }
}

/// The fields that a document's operations select at the top. A text that is no such document has none.
pub fn operations(text: &str) -> Vec<Field> {
    let mut fields = Vec::new();
    for definition in query::parse_query::<&str>(text).map(|it| it.definitions).unwrap_or_default() {
        let (root, selected) = match definition {
            query::Definition::Operation(OperationDefinition::SelectionSet(set)) => (Root::Query, set),
            query::Definition::Operation(OperationDefinition::Query(it)) => (Root::Query, it.selection_set),
            query::Definition::Operation(OperationDefinition::Mutation(it)) => (Root::Mutation, it.selection_set),
            query::Definition::Operation(OperationDefinition::Subscription(it)) => {
                (Root::Subscription, it.selection_set)
            }
            query::Definition::Fragment(_) => continue,
        };
        fields.extend(selected.items.iter().filter_map(|selection| match selection {
            Selection::Field(it) if !it.name.starts_with("__") => Some(field(root, it.name, it.position.line)),
            _ => None,
        }));
    }
    fields
}

/// The fields that a schema gives its root types.
pub fn root_fields(text: &str) -> Result<Vec<Field>, String> {
    let document = schema::parse_schema::<&str>(text).map_err(|error| error.to_string().replace('\n', " "))?;
    let mut roots = [(Root::Query, "Query"), (Root::Mutation, "Mutation"), (Root::Subscription, "Subscription")];
    let mut types = Vec::new();
    for definition in &document.definitions {
        match definition {
            schema::Definition::SchemaDefinition(named) => {
                for (root, name) in roots.iter_mut().zip([named.query, named.mutation, named.subscription]) {
                    root.1 = name.unwrap_or(root.1);
                }
            }
            schema::Definition::TypeDefinition(TypeDefinition::Object(it)) => types.push((it.name, &it.fields)),
            schema::Definition::TypeExtension(TypeExtension::Object(it)) => types.push((it.name, &it.fields)),
            _ => {}
        }
    }
    let rooted = types.into_iter().filter_map(|(name, fields)| Some((roots.iter().find(|it| it.1 == name)?.0, fields)));
    Ok(rooted.flat_map(|(root, fields)| fields.iter().map(move |it| field(root, it.name, it.position.line))).collect())
}

fn field(root: Root, name: &str, line: usize) -> Field {
    Field { root, name: name.to_owned(), line: line as u32 }
}
