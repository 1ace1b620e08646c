//! Walks a Markdown document, and hands each block on with what the headings and items above it say.

use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag, TagEnd};

use super::context::Context;
use super::document::{Document, Place};
use super::table::Row;
use super::tokens::{self, Mark, Run, Token};
use super::{Passage, hedges, mentions};
use crate::Index;
use crate::names::View;

/// A paragraph that is bold throughout is a heading below all others.
const BOLD_LEVEL: usize = 7;

struct Walk<'a> {
    document: Document<'a>,
    /// Each with its level. The first is the file's own, at 0.
    sections: Vec<(usize, Context)>,
    /// What each open list says of its items.
    lists: Vec<Context>,
    /// What each open item says of the blocks in it, once its first one is read.
    items: Vec<Option<Context>>,
    /// What the paragraph before says of the next block.
    lead: Option<Context>,
    runs: Vec<Run>,
    rows: Vec<Row>,
    bold: usize,
    /// Within an image, or text that is struck out.
    hidden: usize,
    is_off: bool,
}

pub(super) fn passages(text: &str, index: &Index, place: &Place) -> Vec<Passage> {
    let starts: Vec<_> = text.match_indices('\n').map(|it| it.0).collect();
    let line_of = |offset: usize| starts.partition_point(|it| *it < offset) + 1;
    let mut walk = Walk {
        document: Document { view: View { index, home: place.repo.as_deref() }, passages: Vec::new() },
        sections: vec![(0, place.context())],
        lists: Vec::new(),
        items: Vec::new(),
        lead: None,
        runs: Vec::new(),
        rows: Vec::new(),
        bold: 0,
        hidden: 0,
        is_off: false,
    };
    let options = Options::ENABLE_TABLES
        | Options::ENABLE_STRIKETHROUGH
        | Options::ENABLE_TASKLISTS
        | Options::ENABLE_YAML_STYLE_METADATA_BLOCKS;
    let mut events = Parser::new_ext(text, options).into_offset_iter();
    while let Some((event, range)) = events.next() {
        // The text of a block that holds no other, with the line where that begins.
        let mut content = || {
            let mut parts = events.by_ref().map_while(|(event, range)| match event {
                Event::Text(text) | Event::Html(text) => Some((range.start, text)),
                _ => None,
            });
            let (start, first) = parts.next()?;
            Some((line_of(start), parts.fold(first.to_string(), |all, it| all + &it.1)))
        };
        match event {
            Event::Start(Tag::CodeBlock(kind)) => {
                content().into_iter().for_each(|(line, code)| walk.code(&kind, line, &code))
            }
            Event::Start(Tag::HtmlBlock) => content().into_iter().for_each(|(line, html)| walk.html(line, &html)),
            Event::Start(Tag::MetadataBlock(_)) => drop(content()),
            event => walk.step(event, line_of(range.start)),
        }
    }
    walk.document.settle(place)
}

impl Walk<'_> {
    fn step(&mut self, event: Event, line: usize) {
        match event {
            Event::Text(text) => self.push(&text, if self.bold > 0 { Mark::Bold } else { Mark::Plain }, line),
            Event::Code(code) => self.push(&code, Mark::Code, line),
            Event::HardBreak => self.push("\n", Mark::Punctuation, line),
            Event::InlineHtml(tag) if tag.starts_with("<br") => self.push("\n", Mark::Punctuation, line),
            // `/users/<id>` has no tag in it.
            Event::InlineHtml(tag) if self.runs.last().is_some_and(|it| it.text.ends_with('/')) => {
                self.step(Event::Text(tag), line)
            }
            Event::InlineHtml(tag) => self.switch(&tag),
            Event::TaskListMarker(false) => self.push("(todo) ", Mark::Plain, line),
            Event::Start(Tag::Strong) => self.bold += 1,
            Event::End(TagEnd::Strong) => self.bold -= 1,
            Event::Start(Tag::Image { .. } | Tag::Strikethrough) => self.hidden += 1,
            Event::End(TagEnd::Image | TagEnd::Strikethrough) => self.hidden -= 1,
            Event::Start(Tag::List(_)) => {
                self.paragraph();
                let context = self.next_block();
                self.lists.push(context);
            }
            Event::End(TagEnd::List(_)) => {
                self.lists.pop();
                self.lead = None;
            }
            Event::Start(Tag::Item) => self.items.push(None),
            Event::End(TagEnd::Item) => {
                self.paragraph();
                self.items.pop();
                self.lead = None;
            }
            Event::Start(Tag::Paragraph | Tag::Heading { .. } | Tag::Table(_)) | Event::End(TagEnd::Paragraph) => {
                self.paragraph()
            }
            Event::End(TagEnd::Heading(level)) => {
                let tokens = self.tokens();
                self.heading(level as usize, &tokens);
            }
            Event::Start(Tag::TableHead | Tag::TableRow) => self.rows.push(Row::new()),
            Event::End(TagEnd::TableCell) => {
                let cell = self.tokens();
                if let Some(row) = self.rows.last_mut() {
                    row.push(cell);
                }
            }
            Event::End(TagEnd::Table) => {
                let (rows, context) = (std::mem::take(&mut self.rows), self.next_block());
                self.document.read_table(&rows, &context);
            }
            _ => {}
        }
    }

    fn push(&mut self, text: &str, mark: Mark, line: usize) {
        match self.runs.last_mut() {
            _ if self.hidden > 0 || self.is_off => {}
            Some(last) if (last.mark, last.line) == (mark, line) && matches!(mark, Mark::Plain | Mark::Bold) => {
                last.text.push_str(text)
            }
            _ => self.runs.push(Run { text: text.to_owned(), mark, line }),
        }
    }

    fn tokens(&mut self) -> Vec<Token> {
        tokens::of_runs(&std::mem::take(&mut self.runs))
    }

    fn section(&mut self) -> &mut Context {
        &mut self.sections.last_mut().expect("the file's own section is never closed").1
    }

    fn around(&mut self) -> Context {
        match self.items.last() {
            Some(item) => item.as_ref().or(self.lists.last()).cloned().expect("an item is in a list"),
            None => self.section().clone(),
        }
    }

    fn next_block(&mut self) -> Context {
        self.lead.take().unwrap_or_else(|| self.around())
    }

    fn heading(&mut self, level: usize, tokens: &[Token]) {
        self.sections.retain(|it| it.0 < level);
        let outer = self.section().clone();
        self.document.read_block(tokens, &outer, true);
        let mut inner = outer.under(&mentions::pieces(tokens, self.document.view), self.document.view);
        // A project's title lists what it is built with.
        inner.is_foreign &= level > 1 || tokens.len() <= 2;
        self.sections.push((level, inner));
        self.lead = None;
    }

    fn paragraph(&mut self) {
        let tokens = self.tokens();
        let Some(last) = tokens.last() else { return };
        if self.items.is_empty()
            && tokens.iter().all(|it| matches!(it.mark, Mark::Bold | Mark::Punctuation))
            && last.text != "."
        {
            return self.heading(BOLD_LEVEL, &tokens);
        }
        let (around, is_entry) = (self.around(), matches!(self.items.last(), Some(None)));
        let mut inner =
            self.document.read_block(&tokens, &if is_entry { around.clone() } else { around.without_list() }, is_entry);
        if let Some(item) = self.items.last_mut().filter(|_| is_entry) {
            *item = Some(inner);
            return;
        }
        self.section().base.clone_from(&inner.base);
        let pieces = mentions::pieces(&tokens, self.document.view);
        if last.text != ":" {
            // Only the end of the paragraph says what comes next.
            let sentence = pieces[..pieces.len() - 1].rsplit(|it| it.word() == ".").next().unwrap_or_default();
            inner = Context { footing: around.footing.min(hedges::of_time(sentence)), base: inner.base, ..around };
        } else if inner.role.is_none() && inner.kind.is_none() && pieces.len() > 3 {
            (inner.role, inner.kind) = (None, around.kind.map(|(kind, _)| (kind, false)));
        }
        inner.is_foreign |= hedges::of_product(&pieces) == hedges::OTHER_SYSTEM;
        self.lead = Some(inner);
    }

    fn code(&mut self, kind: &CodeBlockKind, first: usize, code: &str) {
        self.paragraph();
        let language = match kind {
            CodeBlockKind::Fenced(info) => info.split([' ', ',', '{']).next().unwrap_or_default().to_lowercase(),
            CodeBlockKind::Indented => String::new(),
        };
        let context = self.next_block();
        if !self.is_off {
            self.document.read_code(&language, &Vec::from_iter((first..).zip(code.lines())), &context);
        }
    }

    /// Only the text is read. A row or an item ends a sentence.
    fn html(&mut self, first: usize, html: &str) {
        self.paragraph();
        self.switch(html);
        let (mut line, mut rest, mut mark) = (first, html, Mark::Plain);
        while let Some((text, after)) = rest.split_once('<') {
            (line..).zip(text.split('\n')).for_each(|(line, text)| self.push(&format!("{text} "), mark, line));
            let closer = [("!--", "-->"), ("script", "</script>"), ("style", "</style>")]
                .into_iter()
                .find(|it| after.starts_with(it.0));
            let (tag, after) = after.split_once(closer.map_or(">", |it| it.1)).unwrap_or((after, ""));
            (line, rest) = (line + text.matches('\n').count() + tag.matches('\n').count(), after);
            match tag.split([' ', '\n']).next().unwrap_or_default() {
                "code" => mark = Mark::Code,
                "/code" => mark = Mark::Plain,
                "/tr" | "/li" | "/p" | "/summary" | "br" | "br/" => self.push("\n", Mark::Punctuation, line),
                _ => {}
            }
        }
        (line..).zip(rest.lines()).for_each(|(line, text)| self.push(text, mark, line));
        let lead = self.lead.take();
        self.paragraph();
        self.lead = lead.or(self.lead.take());
    }

    fn switch(&mut self, html: &str) {
        match html.trim().strip_prefix("<!--").and_then(|it| it.strip_suffix("-->")).map(str::trim) {
            Some("cr-verify off") => self.is_off = true,
            Some("cr-verify on") => self.is_off = false,
            _ => {}
        }
    }
}
