//! Mapping files in XML and YAML.

use cr_formats::yaml::{self, Node};
use cr_grounding::ReviewCode;

use super::mapping::{Association, Link, Mapping, StatedTable};
use cr_formats::xml::{self, attribute, children};
use cr_rules::prelude::*;

pub fn read(cx: &Cx) -> Vec<Mapping> {
    let mut mappings = Vec::new();
    for file in cx.unit().files.iter().copied() {
        let path = cx.project().path(file);
        let Some((stem, extension)) = path.rsplit_once('.') else { continue };
        if !(stem.ends_with(".orm") || stem.ends_with(".dcm")) {
            continue;
        }
        let Some(text) = cx.project().read(file) else { continue };
        let read = match extension {
            "xml" => xml::read(&text).map(|root| of_xml(file, &root)),
            "yml" | "yaml" => yaml::documents(&text).map(|roots| of_yaml(file, &roots)).map_err(|error| error.line),
            _ => continue,
        };
        match read {
            Ok(found) => mappings.extend(found),
            Err(line) => cx.blind_spot(Site { file, line }, ReviewCode::SYNTAX_ERROR, ""),
        }
    }
    mappings
}

fn of_xml(file: FileId, root: &Node) -> Vec<Mapping> {
    let mapping = |element: &Node| {
        let class = Name::from(attribute(element, "name")?.trim_start_matches('\\'));
        let association = |field: &Node| {
            let kind = attribute(field, "#name").filter(|kind| kind.contains("-to-"))?;
            let link =
                link(kind == "many-to-many", attribute(field, "mapped-by"), children(field, "join-table").next());
            let target = attribute(field, "target-entity").map(|name| target(class, name));
            Some(Association {
                cascade: Default::default(),
                field: attribute(field, "field")?.into(),
                target,
                link,
                site: Site { file, line: field.line },
            })
        };
        Some(Mapping {
            class,
            site: Site { file, line: element.line },
            is_entity: attribute(element, "#name") == Some("entity"),
            table: table(element, "table"),
            is_single_table: attribute(element, "inheritance-type") == Some("SINGLE_TABLE"),
            repository: attribute(element, "repository-class").map(|name| target(class, name)),
            associations: children(element, "*").filter_map(association).collect(),
        })
    };
    children(root, "*").filter_map(mapping).collect()
}

fn of_yaml(file: FileId, roots: &[Node]) -> Vec<Mapping> {
    let mapping = |(class, node): (&str, &Node)| {
        let class = Name::from(class.trim_start_matches('\\'));
        let of_kind = |kind: &'static str| {
            node.get(kind).into_iter().flat_map(Node::entries).map(move |(name, field)| Association {
                cascade: Default::default(),
                field: name.into(),
                target: attribute(field, "targetEntity").map(|name| target(class, name)),
                link: link(kind == "manyToMany", attribute(field, "mappedBy"), field.get("joinTable")),
                site: Site { file, line: field.key_line },
            })
        };
        Mapping {
            class,
            site: Site { file, line: node.key_line },
            is_entity: attribute(node, "type") == Some("entity"),
            table: table(node, "table"),
            is_single_table: attribute(node, "inheritanceType") == Some("SINGLE_TABLE"),
            repository: attribute(node, "repositoryClass").map(|name| target(class, name)),
            associations: ["manyToMany", "manyToOne", "oneToMany", "oneToOne"].into_iter().flat_map(of_kind).collect(),
        }
    };
    roots.iter().flat_map(Node::entries).map(mapping).collect()
}

fn link(is_many_to_many: bool, mapped_by: Option<&str>, join_table: Option<&Node>) -> Link {
    match mapped_by {
        _ if !is_many_to_many => Link::ForeignKey,
        Some(owner) => Link::InverseOf(owner.into()),
        None => Link::JoinTable(join_table.map(|node| table(node, "name")).unwrap_or_default()),
    }
}

fn table(node: &Node, key: &str) -> StatedTable {
    StatedTable { name: attribute(node, key).map(Value::text), schema: attribute(node, "schema").map(Value::text) }
}

fn target(class: Name, name: &str) -> Name {
    Mapping::neighbour(class, name.trim_start_matches('\\').into())
}
