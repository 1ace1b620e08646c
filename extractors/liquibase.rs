//! Liquibase's changelogs, in XML, YAML or JSON, with the files that they include.

use std::collections::{BTreeMap, BTreeSet};

use cr_formats::sql::{self, Column};
use cr_formats::xml;
use cr_formats::yaml::{self, Node};
use cr_grounding::{ExtractorId, FactKind, Flag, ReviewCode};
use cr_project::{FileId, Project, Unit, paths};
use cr_resolve::Site;
use cr_rules::findings::{Certainty, Finding, TableName};
use cr_rules::replay::{Step, StepKind};

use crate::sql_files;

const ID: ExtractorId = ExtractorId::new("liquibase@v1");
const MAX_INCLUDE_DEPTH: usize = 64;

/// The files of a unit that may be changelogs, by their paths.
pub fn candidates<'a>(project: &'a Project, unit: &'a Unit) -> impl Iterator<Item = FileId> + 'a {
    unit.files.iter().copied().filter(|file| {
        let path = project.path(*file);
        let is_named_so = || ["changelog", "liquibase", "changeset"].iter().any(|it| path.to_lowercase().contains(it));
        match paths::extension(path) {
            "xml" => is_named_so() || path.contains("migrat") || path.contains("src/main/resources/"),
            "yaml" | "yml" | "json" => is_named_so() || path.contains("src/main/resources/db/"),
            _ => false,
        }
    })
}

/// The changes that a unit's changelogs make, each series from the file that no other includes.
pub fn read(project: &Project, unit: &Unit) -> (Vec<Step>, Vec<Finding>) {
    let logs = BTreeMap::from_iter(candidates(project, unit).filter_map(|it| Some((it, changelog(project, it)?))));
    let mut reader =
        Reader { project, history: "", applied: BTreeSet::new(), set: BTreeMap::new(), out: Default::default() };
    let entries =
        logs.iter().flat_map(|(file, log)| inner(log, "databaseChangeLog").into_iter().map(move |it| (*file, it)));
    let included = BTreeSet::from_iter(entries.flat_map(|(file, (kind, entry))| reader.included(file, kind, entry)));
    for (file, log) in logs.iter().filter(|(file, _)| !included.contains(file)) {
        reader.history = paths::parent(project.path(*file));
        reader.log(*file, log, 0);
    }
    reader.out
}

fn changelog(project: &Project, file: FileId) -> Option<Node> {
    let text = project.read(file).filter(|it| it.contains("databaseChangeLog"))?;
    let root = match paths::extension(project.path(file)) {
        "xml" => {
            xml::read(&text).map_err(|line| (line, "its XML is malformed, or nests too deeply".to_owned())).map(Some)
        }
        _ => yaml::documents(&text).map_err(|it| (it.line, it.message)).map(|it| it.into_iter().next()),
    };
    let root = root.inspect_err(|(line, complaint)| project.note_malformed(file, *line, complaint)).ok()??;
    (root.get("databaseChangeLog").is_some() || xml::attribute(&root, "#name") == Some("databaseChangeLog"))
        .then_some(root)
}

/// The elements inside one, each with its name. YAML lists them under `key`, or has only one.
fn inner<'n>(node: &'n Node, key: &str) -> Vec<(&'n str, &'n Node)> {
    match node.get(key) {
        Some(listed) => listed.items().chain([listed]).flat_map(Node::entries).collect(),
        None => xml::children(node, "*").filter_map(|it| Some((xml::attribute(it, "#name")?, it))).collect(),
    }
}

struct Reader<'p> {
    project: &'p Project,
    history: &'p str,
    applied: BTreeSet<FileId>,
    /// The properties. The first value of each counts.
    set: BTreeMap<String, String>,
    out: (Vec<Step>, Vec<Finding>),
}

impl Reader<'_> {
    fn log(&mut self, file: FileId, log: &Node, depth: usize) {
        for (kind, entry) in inner(log, "databaseChangeLog") {
            let site = Site { file, line: entry.key_line };
            match kind {
                "property" if let Some((name, value)) = self.text(entry, "name").zip(self.text(entry, "value")) => {
                    self.set.entry(name).or_insert(value);
                }
                "changeSet"
                    if !["context", "contextFilter"].iter().any(|it| xml::attribute(entry, it) == Some("test")) =>
                {
                    inner(entry, "changes").into_iter().for_each(|(kind, change)| self.change(file, kind, change));
                }
                "include" | "includeAll" => match self.included(file, kind, entry) {
                    none if none.is_empty() || depth > MAX_INCLUDE_DEPTH => self.unread(site),
                    files => files.into_iter().for_each(|it| self.include(it, site, depth)),
                },
                _ => {}
            }
        }
    }

    fn include(&mut self, file: FileId, from: Site, depth: usize) {
        match paths::extension(self.project.path(file)) {
            _ if !self.applied.insert(file) => {}
            "sql" => self.script(self.project.read(file), Site { file, line: 1 }),
            _ => match changelog(self.project, file) {
                Some(log) => self.log(file, &log, depth + 1),
                None => self.unread(from),
            },
        }
    }

    /// A path starts beside the changelog, or at some folder above it that is on the class path.
    fn included(&self, from: FileId, kind: &str, entry: &Node) -> Vec<FileId> {
        let (project, key) = (self.project, if kind == "include" { "file" } else { "path" });
        let Some(written) = self.text(entry, key).filter(|_| kind != "property") else { return Vec::new() };
        let written = written.rsplit(':').next().unwrap_or_default().trim_matches('/');
        let is_relative = xml::attribute(entry, "relativeToChangelogFile") == Some("true");
        let mut starts = Vec::from_iter(paths::ancestors(paths::parent(project.path(from))).chain([""]));
        starts.insert(if is_relative { 0 } else { starts.len() }, paths::parent(project.path(from)));
        let is_log = |it: &FileId| {
            *it != from && ["xml", "yaml", "yml", "json", "sql"].contains(&paths::extension(project.path(*it)))
        };
        let found = starts.into_iter().map(|start| match paths::join(start, written) {
            folder if kind == "includeAll" => Vec::from_iter(project.files_under(&folder).filter(is_log)),
            path => Vec::from_iter(project.file(&path)),
        });
        found.into_iter().find(|it| !it.is_empty()).unwrap_or_default()
    }

    fn change(&mut self, file: FileId, kind: &str, change: &Node) {
        let site = Site { file, line: change.key_line };
        let text = |key: &str| self.text(change, key);
        let column = |(kind, it): (&str, &Node)| {
            let name = self.text(it, "name").filter(|_| kind == "column")?;
            Some(Column { name, kind: self.text(it, "type").unwrap_or_default().replace(sql::HOLE, "").to_lowercase() })
        };
        let columns = Vec::from_iter(inner(change, "columns").into_iter().filter_map(column));
        let alter = |added, dropped, renamed| StepKind::Alter { added, dropped, renamed };
        let table = |key: &str| {
            Some(TableName::new(text("schemaName").filter(|it| !it.contains(sql::HOLE)).as_deref(), &text(key)?))
        };
        let (key, step) = match kind {
            "createTable" => ("tableName", StepKind::Create(columns)),
            "addLookupTable" => ("newTableName", StepKind::Create(Vec::new())),
            "dropTable" => ("tableName", StepKind::Drop),
            "renameTable" => {
                let to = table("newTableName").filter(|it| !it.name.contains(sql::HOLE));
                ("oldTableName", to.map_or(StepKind::Drop, StepKind::Rename))
            }
            "addColumn" => ("tableName", alter(columns, Vec::new(), Vec::new())),
            "dropColumn" => {
                let dropped = columns.into_iter().map(|it| it.name).chain(text("columnName")).collect();
                ("tableName", alter(Vec::new(), dropped, Vec::new()))
            }
            "renameColumn" => {
                let renamed = Vec::from_iter(text("oldColumnName").zip(text("newColumnName")));
                ("tableName", alter(Vec::new(), Vec::new(), renamed))
            }
            "sql" => return self.script(text("#text").or(text("sql")).or(change.as_str().map(str::to_owned)), site),
            "sqlFile" => {
                let script = self.included(file, kind, change).first().copied();
                let text = script.and_then(|it| self.project.read(it));
                return self.script(text, script.map_or(site, |file| Site { file, line: 1 }));
            }
            _ => return,
        };
        let Some(table) = table(key).filter(|it| !it.name.contains(sql::HOLE)) else {
            let flag = Flag::new(ReviewCode::UNRESOLVED_TABLE, "the table that this migration changes");
            return self.out.1.push(Finding::gap(&ID, site, flag));
        };
        let mut certainty = Certainty::stated();
        if text("schemaName").is_some_and(|it| it.contains(sql::HOLE)) {
            certainty.not_understood(FactKind::Tables, "a placeholder for the schema");
        }
        let (history, position) = (None, String::new());
        self.push(Step {
            history,
            position,
            connection: None,
            table,
            kind: step,
            extractor: ID,
            site,
            certainty,
            defines: true,
        });
    }

    fn script(&mut self, text: Option<String>, start: Site) {
        let Some(text) = text else { return self.unread(start) };
        let (steps, gaps) = sql_files::steps_of(self.project, &self.filled(&text), start, Some(self.history), &ID);
        steps.into_iter().for_each(|step| self.push(step));
        self.out.1.extend(gaps);
    }

    fn unread(&mut self, site: Site) {
        let flag = Flag::new(ReviewCode::UNRESOLVED_TABLE, "what this changelog includes");
        self.out.1.push(Finding::gap(&ID, site, flag));
    }

    fn push(&mut self, step: Step) {
        // Apart from the SQL files of that folder, which another tool applies if no changelog includes them.
        let history = Some(format!("{}/", self.history));
        self.out.0.push(Step { history, position: self.out.0.len().to_string(), ..step });
    }

    fn text(&self, node: &Node, key: &str) -> Option<String> {
        xml::attribute(node, key).map(|it| self.filled(it))
    }

    /// With each `${property}` as it is set, or else as a hole.
    fn filled(&self, text: &str) -> String {
        let mut pieces = text.split("${");
        let start = pieces.next().unwrap_or_default().to_owned();
        pieces.fold(start, |all, piece| {
            let (name, rest) = piece.split_once('}').unwrap_or(("", piece));
            all + self.set.get(name).map_or(sql::HOLE, String::as_str) + rest
        })
    }
}
