//! The statements of a MyBatis mapper, whose SQL is put together by XML elements.
//!
//! Every optional part is taken, as each may name a table or a column. Only the branches of a `choose` give several forms.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use regex::{Captures, Regex};
use roxmltree::{Document, Node, ParsingOptions};

use super::HOLE;

const MAX_DEPTH: usize = 48;
/// Fragments that include each other can make a statement of any length.
const MAX_STEPS: usize = 200_000;

pub struct Mapper {
    pub namespace: String,
    pub statements: Vec<Statement>,
    fragments: BTreeMap<String, Vec<Piece>>,
}

pub struct Statement {
    pub id: String,
    pub line: u32,
    pieces: Vec<Piece>,
}

enum Piece {
    Text(String),
    Include {
        id: String,
        properties: Vec<(String, String)>,
    },
    Choice(Vec<Vec<Piece>>),
    /// Between a prefix and a suffix, and without a comma, `AND` or `OR` at its ends.
    Clause(String, Vec<Piece>, String),
}

/// The namespace of a file, without parsing it. Nothing if it is no mapper.
pub fn namespace(text: &str) -> Option<&str> {
    static ROOT: LazyLock<Option<Regex>> =
        LazyLock::new(|| Regex::new(r#"(?s:<!--.*?-->)|<mapper\s[^>]*?namespace\s*=\s*["']\s*([^"'\s]+)"#).ok());
    ROOT.as_ref()?.captures_iter(text).find_map(|it| it.get(1)).map(|it| it.as_str())
}

impl Mapper {
    /// The error is the line at which the file is malformed or nests too deeply.
    pub fn read(text: &str) -> Result<Self, u32> {
        let options = ParsingOptions { allow_dtd: true, ..ParsingOptions::default() };
        let document = Document::parse_with_options(text, options).map_err(|error| error.pos().row)?;
        let line_starts = Vec::from_iter(text.match_indices('\n').map(|(at, _)| at));
        let line = |node: Node| line_starts.partition_point(|start| *start < node.range().start) as u32 + 1;
        if let Some(deep) = document.descendants().find(|it| it.ancestors().nth(MAX_DEPTH).is_some()) {
            return Err(line(deep));
        }
        let root = document.root_element();
        let namespace = attribute(root, "namespace").trim().to_owned();
        let mut mapper = Self { namespace, statements: Vec::new(), fragments: BTreeMap::new() };
        for element in root.children() {
            let id = attribute(element, "id");
            match element.tag_name().name() {
                "sql" => drop(mapper.fragments.insert(id, pieces(element))),
                "select" | "insert" | "update" | "delete" => {
                    let keys = element.children().filter(|it| it.has_tag_name("selectKey"));
                    let statement = |it| Statement { id: id.clone(), line: line(it), pieces: pieces(it) };
                    mapper.statements.extend([element].into_iter().chain(keys).map(statement));
                }
                _ => {}
            }
        }
        Ok(mapper)
    }

    /// The text of an annotation as a mapper with one statement.
    pub fn of_annotation(text: &str) -> Option<Self> {
        if text.trim_start().starts_with("<script>") {
            return Self::read(&format!("<mapper><select>{text}</select></mapper>")).ok();
        }
        let statements = vec![Statement { id: String::new(), line: 1, pieces: vec![Piece::Text(text.to_owned())] }];
        Some(Self { namespace: String::new(), statements, fragments: BTreeMap::new() })
    }

    /// The SQL that a statement can be, with [`HOLE`] for what is pasted in at run time. `others` finds the mapper of a
    /// namespace. Nothing if it grows past all measure.
    pub fn forms<'m>(
        &'m self,
        statement: &Statement,
        others: &dyn Fn(&str) -> Option<&'m Self>,
    ) -> Option<Vec<String>> {
        let mut writer = Writer { others, branch: 0, branches: 1, steps: 0 };
        let mut forms = Vec::new();
        while writer.branch < writer.branches {
            forms.push(filled(&writer.write(self, &statement.pieces, &[], 0)?, &[], Some(HOLE)));
            writer.branch += 1;
        }
        forms.dedup();
        Some(forms)
    }
}

struct Writer<'a, 'm> {
    others: &'a dyn Fn(&str) -> Option<&'m Mapper>,
    /// Which one each choice takes, and how many the widest has.
    branch: usize,
    branches: usize,
    steps: usize,
}

impl<'m> Writer<'_, 'm> {
    fn write(
        &mut self,
        mapper: &'m Mapper,
        pieces: &[Piece],
        set: &[(String, String)],
        depth: usize,
    ) -> Option<String> {
        let mut sql = String::new();
        for piece in pieces {
            let text = match piece {
                _ if depth > MAX_DEPTH || self.steps > MAX_STEPS => return None,
                Piece::Text(text) => filled(text, set, None),
                Piece::Choice(branches) => {
                    self.branches = self.branches.max(branches.len());
                    let taken = branches.get(self.branch).or(branches.last());
                    self.write(mapper, taken.map_or(&[], Vec::as_slice), set, depth + 1)?
                }
                Piece::Clause(prefix, inner, suffix) => {
                    let inner = self.write(mapper, inner, set, depth + 1)?;
                    let inner = inner.trim().trim_matches(',');
                    let joined = inner.split_once(char::is_whitespace);
                    let is_joint = |word: &str| ["and", "or"].iter().any(|it| word.eq_ignore_ascii_case(it));
                    format!("{prefix} {}\n{suffix}", joined.filter(|it| is_joint(it.0)).map_or(inner, |it| it.1))
                }
                Piece::Include { id, properties } => {
                    let id = filled(id, set, None);
                    let elsewhere =
                        id.rsplit_once('.').and_then(|(namespace, id)| Some(((self.others)(namespace)?, id)));
                    let (owner, id) = elsewhere.unwrap_or((mapper, &id));
                    let own = properties.iter().map(|(name, value)| (name.clone(), filled(value, set, None)));
                    let set = Vec::from_iter(own.chain(set.iter().cloned()));
                    match owner.fragments.get(id) {
                        Some(fragment) => self.write(owner, fragment, &set, depth + 1)?,
                        None => HOLE.to_owned(),
                    }
                }
            };
            self.steps += 1 + text.len() / 64;
            sql.extend([&text, " "]);
        }
        Some(sql)
    }
}

fn pieces(element: Node) -> Vec<Piece> {
    let clause = |node, prefix, suffix| Piece::Clause(prefix, pieces(node), suffix);
    let piece = |node| match Node::tag_name(&node).name() {
        _ if node.is_text() => Some(Piece::Text(node.text()?.to_owned())),
        "include" => {
            let given = node.children().filter(Node::is_element);
            let properties = given.map(|it| (attribute(it, "name"), attribute(it, "value"))).collect();
            Some(Piece::Include { id: attribute(node, "refid"), properties })
        }
        "choose" => Some(Piece::Choice(node.children().filter(Node::is_element).map(pieces).collect())),
        "if" | "script" => Some(Piece::Choice(vec![pieces(node)])),
        keyword @ ("where" | "set") => Some(clause(node, keyword.to_owned(), String::new())),
        "trim" => Some(clause(node, attribute(node, "prefix"), attribute(node, "suffix"))),
        "foreach" => Some(clause(node, attribute(node, "open"), attribute(node, "close"))),
        _ => None,
    };
    element.children().filter_map(piece).collect()
}

fn attribute(element: Node, name: &str) -> String {
    element.attribute(name).unwrap_or_default().to_owned()
}

/// `#{value}` becomes a placeholder, and `${name}` what it is set to, or else `unset`.
fn filled(text: &str, set: &[(String, String)], unset: Option<&str>) -> String {
    static MARK: LazyLock<Option<Regex>> = LazyLock::new(|| Regex::new(r"([#$])\{([^{}]*)\}").ok());
    let fill = |mark: &Captures| match set.iter().find(|(name, _)| name == mark[2].trim()) {
        _ if &mark[1] == "#" => "?".to_owned(),
        Some((_, value)) => value.clone(),
        None => unset.unwrap_or(&mark[0]).to_owned(),
    };
    MARK.as_ref().map_or_else(|| text.to_owned(), |it| it.replace_all(text, fill).into_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_fragment_that_includes_itself_is_refused() {
        let text =
            r#"<mapper><sql id="a"><include refid="a"/></sql><select id="b"><include refid="a"/></select></mapper>"#;
        let mapper = Mapper::read(text).unwrap();
        assert_eq!(mapper.forms(&mapper.statements[0], &|_| None), None);
    }
}
