//! Which of the tables that an `UPDATE` or `DELETE` lists are written.

use super::TableName;

/// An entry in a statement's own list of tables.
pub(super) struct Relation {
    pub table: TableName,
    pub alias: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Role {
    Source,
    Target,
    /// It only names a later entry, as in `UPDATE a SET … FROM accounts a`.
    Reference,
}

/// `named` holds the names that the statement says it changes; `None` stands for its first table.
pub(super) fn roles(relations: &[Relation], named: &[Option<String>]) -> Vec<Role> {
    let mut roles = vec![Role::Source; relations.len()];
    let Some(head) = relations.first() else { return roles };
    let called = |name: &str| {
        relations.iter().rposition(|it| it.alias.as_ref().unwrap_or(&it.table.name).eq_ignore_ascii_case(name))
    };
    let is_bare = head.alias.is_none() && head.table.schema.is_none();
    let first = called(&head.table.name).filter(|_| is_bare).unwrap_or(0);
    if first > 0 {
        roles[0] = Role::Reference;
    }
    for name in named.iter().chain(named.is_empty().then_some(&None)) {
        roles[name.as_deref().and_then(called).unwrap_or(first)] = Role::Target;
    }
    roles
}
