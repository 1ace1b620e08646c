//! Prisma schemas. A line that makes no sense is passed over, and costs only itself.

use std::sync::LazyLock;

use regex::Regex;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Schema {
    pub models: Vec<Model>,
    pub views: Vec<Model>,
    pub enums: Vec<String>,
    /// The datasource's, such as `postgresql`.
    pub provider: Option<String>,
    pub url: Option<Url>,
    /// The `output` of each generator, relative to the schema's file.
    pub outputs: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Url {
    Literal(String),
    /// `env("NAME")`.
    Env(String),
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Model {
    pub name: String,
    pub line: u32,
    /// `@@map`.
    pub map: Option<String>,
    /// `@@schema`.
    pub schema: Option<String>,
    /// `@@ignore`: the table exists, and the client has no access to it.
    pub ignored: bool,
    pub fields: Vec<Field>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Field {
    pub name: String,
    pub line: u32,
    /// A scalar type, an enum or a model.
    pub kind: String,
    pub list: bool,
    pub optional: bool,
    /// `@map`.
    pub map: Option<String>,
    /// The name in `@relation`.
    pub relation: Option<String>,
    /// `@relation` has `fields:`, so this side holds the foreign key.
    pub has_fields: bool,
    /// `onDelete` in `@relation`, such as `Cascade`.
    pub on_delete: Option<String>,
}

/// The table behind an implicit many-to-many relation.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct JoinTable {
    pub name: String,
    pub schema: Option<String>,
    /// The models of its columns `A` and `B`.
    pub models: [String; 2],
    /// The relation's field in each of them.
    pub fields: [String; 2],
    /// The line of the first model's field.
    pub line: u32,
}

pub fn read(text: &str) -> Schema {
    let mut schema = Schema::default();
    let mut block = "";
    for (line, words) in statements(text) {
        if let [keyword, name, "{"] = words[..] {
            block = keyword;
            let model = Model { name: name.to_owned(), line, ..Model::default() };
            match keyword {
                "model" => schema.models.push(model),
                "view" => schema.views.push(model),
                "enum" => schema.enums.push(model.name),
                _ => {}
            }
            continue;
        }
        match (block, &words[..]) {
            (_, ["}"]) => block = "",
            ("model", _) => schema.models.last_mut().into_iter().for_each(|model| model.add(line, &words)),
            ("view", _) => schema.views.last_mut().into_iter().for_each(|view| view.add(line, &words)),
            ("datasource", ["provider", "=", value]) => schema.provider = string(value),
            ("datasource", ["url", "=", "env", "(", name, ..]) => schema.url = string(name).map(Url::Env),
            ("datasource", ["url", "=", value]) => schema.url = string(value).map(Url::Literal),
            ("generator", ["output", "=", value]) => schema.outputs.extend(string(value)),
            _ => {}
        }
    }
    schema
}

impl Schema {
    /// Adds another file of the same schema.
    pub fn merge(&mut self, other: Schema) {
        self.models.extend(other.models);
        self.views.extend(other.views);
        self.enums.extend(other.enums);
        self.outputs.extend(other.outputs);
        self.provider = self.provider.take().or(other.provider);
        self.url = self.url.take().or(other.url);
    }

    pub fn model(&self, name: &str) -> Option<&Model> {
        self.models.iter().find(|model| model.name == name)
    }

    /// Each is named `_` and the relation's name, which by default is `AToB`, from the models' names in order.
    pub fn join_tables(&self) -> Vec<JoinTable> {
        if self.provider.as_deref() == Some("mongodb") {
            return Vec::new();
        }
        let join = |model: &Model, field: &Field| {
            let other = self.model(&field.kind)?;
            let back = other.implicit_lists().find(|back| {
                back.kind == model.name && back.relation == field.relation && !std::ptr::eq(*back, field)
            })?;
            let relation = field.relation.clone().unwrap_or_else(|| format!("{}To{}", model.name, other.name));
            ((&model.name, &field.name) < (&other.name, &back.name)).then(|| JoinTable {
                name: format!("_{relation}"),
                schema: model.schema.clone(),
                models: [model.name.clone(), other.name.clone()],
                fields: [field.name.clone(), back.name.clone()],
                line: field.line,
            })
        };
        self.models.iter().flat_map(|model| model.implicit_lists().filter_map(|field| join(model, field))).collect()
    }
}

impl Model {
    /// The name of its table or collection.
    pub fn table(&self) -> &str {
        self.map.as_deref().unwrap_or(&self.name)
    }

    fn implicit_lists(&self) -> impl Iterator<Item = &Field> {
        self.fields.iter().filter(|field| field.list && !field.has_fields)
    }

    fn add(&mut self, line: u32, words: &[&str]) {
        match words {
            ["@@map", ..] => self.map = name_argument(words, "@@map"),
            ["@@schema", ..] => self.schema = name_argument(words, "@@schema"),
            ["@@ignore", ..] => self.ignored = true,
            [name, kind, rest @ ..] if [name, kind].iter().all(|word| word.starts_with(char::is_alphabetic)) => {
                self.fields.push(Field {
                    name: (*name).to_owned(),
                    line,
                    kind: (*kind).to_owned(),
                    list: rest.starts_with(&["[", "]"]),
                    optional: rest.iter().take_while(|word| !word.starts_with('@')).any(|word| *word == "?"),
                    map: name_argument(rest, "@map"),
                    relation: name_argument(rest, "@relation"),
                    has_fields: arguments(rest, "@relation").windows(2).any(|pair| pair == ["fields", ":"]),
                    on_delete: arguments(rest, "@relation")
                        .windows(3)
                        .find(|it| it[0] == "onDelete")
                        .map(|it| it[2].to_owned()),
                });
            }
            _ => {}
        }
    }
}

/// The words of each line, without comments. A brace also ends a line, and an open bracket continues it.
fn statements(text: &str) -> Vec<(u32, Vec<&str>)> {
    static WORD: LazyLock<Option<Regex>> =
        LazyLock::new(|| Regex::new(r#"//.*|/\*(?s:.*?)\*/|"(?:\\.|[^"\\\n])*"|@*[\w.]+|\n|[^\s\u{feff}]"#).ok());
    let mut statements: Vec<(u32, Vec<&str>)> = Vec::new();
    let (mut line, mut depth, mut is_ended) = (1, 0_usize, true);
    for word in WORD.iter().flat_map(|regex| regex.find_iter(text)).map(|found| found.as_str()) {
        if word == "\n" || word.starts_with("//") || word.starts_with("/*") {
            line += word.matches('\n').count() as u32;
            is_ended |= word == "\n" && depth == 0;
            continue;
        }
        match statements.last_mut() {
            Some((_, words)) if !is_ended && word != "}" => words.push(word),
            _ => statements.push((line, vec![word])),
        }
        is_ended = matches!(word, "{" | "}");
        depth = if is_ended { 0 } else { (depth + usize::from(word == "(")).saturating_sub(usize::from(word == ")")) };
    }
    statements
}

fn arguments<'a>(words: &'a [&'a str], attribute: &str) -> &'a [&'a str] {
    let after = words.iter().position(|word| *word == attribute).map_or(&[][..], |at| &words[at + 1..]);
    after.split(|word| word.starts_with('@')).next().unwrap_or_default()
}

/// The attribute's string that has no keyword, or the keyword `name`.
fn name_argument(words: &[&str], attribute: &str) -> Option<String> {
    let arguments = arguments(words, attribute);
    (1..arguments.len()).find_map(|at| match arguments[..at] {
        [.., "(" | ","] | [.., "name", ":"] => string(arguments[at]),
        _ => None,
    })
}

fn string(word: &str) -> Option<String> {
    Some(word.strip_prefix('"')?.strip_suffix('"')?.replace("\\\"", "\""))
}
