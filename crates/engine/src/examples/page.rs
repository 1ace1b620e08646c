//! Reads the examples of a Markdown page.

use std::path::{Component, Path, PathBuf};
use std::sync::LazyLock;

use regex::Regex;

use crate::Error;

static MARK: LazyLock<Option<Regex>> = LazyLock::new(|| {
    let words = "endpoint|table|reads|writes|review|declares|publishes|listens|requests|replies|calls|serves|binds|connects|runs|row|uses|maps|migrates|retires|auth|through|invokes";
    Regex::new(&format!(r"\s*(?://|#|<!--|--) ((?:{words}) .*?)\s*(?:-->\s*)?$")).ok()
});

pub struct Example {
    pub page: PathBuf,
    pub name: String,
    line: u32,
    pub(super) files: Vec<File>,
    /// Each with the line of the page that it speaks of.
    pub(super) marks: Vec<(u32, String)>,
}

pub(super) struct File {
    pub name: String,
    pub text: String,
    /// For each of its lines, that of the page.
    lines: Vec<u32>,
}

pub fn examples(page: &Path, text: &str) -> Result<Vec<Example>, Error> {
    let (mut examples, mut file_name, mut is_in_fence) = (Vec::<Example>::new(), None, false);
    for (line, number) in text.lines().zip(1..) {
        if let Some(name) = line.strip_prefix("## ").filter(|_| !is_in_fence) {
            let (page, name) = (page.to_owned(), name.trim().to_owned());
            examples.push(Example { page, name, line: number, files: Vec::new(), marks: Vec::new() });
        }
        let is_fence = line.starts_with("```");
        is_in_fence ^= is_fence;
        let Some(example) = examples.last_mut() else { continue };
        if is_fence && is_in_fence {
            let is_inside = |name: &&str| Path::new(name).components().all(|it| matches!(it, Component::Normal(_)));
            let name = file_name.take().filter(is_inside).ok_or_else(|| nameless(page, number))?;
            example.files.push(File { name: name.to_owned(), text: String::new(), lines: Vec::new() });
        } else if is_in_fence {
            example.add_line(line, number);
        } else if let Some(name) = line.trim_end().strip_prefix('`').and_then(|it| it.strip_suffix('`')) {
            file_name = Some(name.trim_start_matches("./")).filter(|it| !it.is_empty() && !it.contains('`'));
        }
    }
    examples.retain(|it| !it.files.is_empty());
    Ok(examples)
}

fn nameless(page: &Path, line: u32) -> Error {
    let (message, path) = ("this fence names no file of the example".to_owned(), page.display().to_string());
    let help = Some("put a relative path, in backticks, on a line of its own above it".to_owned());
    cr_config::Error { message, path, line, column: 1, help }.into()
}

impl Example {
    pub(super) fn line_of(&self, path: &str, line: u32) -> u32 {
        let file = self.files.iter().rfind(|it| it.name == path);
        file.and_then(|it| it.lines.get((line as usize).saturating_sub(1))).copied().unwrap_or(self.line)
    }

    fn add_line(&mut self, line: &str, number: u32) {
        let Some(file) = self.files.last_mut() else { return };
        let mark = MARK.as_ref().and_then(|it| it.captures(line));
        let code = &line[..mark.as_ref().and_then(|mark| mark.get(0)).map_or(line.len(), |it| it.start())];
        // A mark on a line of its own belongs to the line above.
        if mark.is_none() || !code.is_empty() {
            file.text += &format!("{code}\n");
            file.lines.push(number);
        }
        let (at, marks) = (file.lines.last().copied().unwrap_or(number), mark.iter().flat_map(|it| it[1].split("; ")));
        self.marks.extend(marks.map(|mark| (at, mark.to_owned())));
    }
}
