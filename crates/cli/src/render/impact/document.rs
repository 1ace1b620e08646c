//! Headings, paragraphs and tables, as terminal text, Markdown or HTML. Analysed names stay text in each.

use anstyle::Style;
use cr_grounding::Quality;
use cr_impact::Verdict;

use crate::{
    args::Format,
    render::text::{BOLD, CYAN, DIM, ERROR, WARNING, escape, page, paint, tier},
};

/// A longer cell does not widen its column.
const MAX_COLUMN: usize = 76;

pub enum Span {
    Plain(String),
    Code(String),
    Place(String),
    Tier(Quality),
    Verdict(Verdict),
}

pub type Cell = Vec<Span>;

pub struct Document {
    is_markdown: bool,
    is_html: bool,
    lines: Vec<String>,
}

impl Document {
    pub fn new(format: Format) -> Self {
        Self { is_markdown: format == Format::Markdown, is_html: format == Format::Html, lines: Vec::new() }
    }

    pub fn heading(&mut self, level: usize, spans: &[Span]) {
        let line = match self.is_markdown {
            _ if self.is_html => format!("<h{level}>{}</h{level}>", self.join(spans)),
            true => format!("{} {}", "#".repeat(level), self.join(spans)),
            false => paint(BOLD, &spans.iter().map(Span::text).collect::<String>()),
        };
        self.block([line]);
    }

    pub fn paragraph(&mut self, spans: &[Span]) {
        self.block([if self.is_html { format!("<p>{}</p>", self.join(spans)) } else { self.join(spans) }]);
    }

    pub fn list(&mut self, items: Vec<Vec<Span>>) {
        if self.is_html && !items.is_empty() {
            let items: String = items.iter().map(|item| format!("<li>{}</li>", self.join(item))).collect();
            return self.block([format!("<ul>{items}</ul>")]);
        }
        let marker = if self.is_markdown { "-" } else { " " };
        let lines: Vec<_> = items.iter().map(|item| format!("{marker} {}", self.join(item))).collect();
        if !lines.is_empty() {
            self.block(lines);
        }
    }

    /// Says that a list was cut, if it was.
    pub fn more(&mut self, left_out: usize) {
        if left_out > 0 {
            self.paragraph(&[Span::Plain(format!("And {left_out} more, which --format json lists."))]);
        }
    }

    /// A column with nothing in it is left out, and so is a table with no rows.
    pub fn table(&mut self, titles: &[&str], rows: Vec<Vec<Cell>>) {
        let width = |cell: &Cell| cell.iter().map(|span| escape(&span.text()).chars().count()).sum::<usize>();
        let columns: Vec<_> = (0..titles.len()).filter(|&at| rows.iter().any(|row| width(&row[at]) > 0)).collect();
        if self.is_html && !rows.is_empty() {
            let head: String = columns.iter().map(|&at| format!("<th scope=\"col\">{}</th>", titles[at])).collect();
            let cell =
                |row: &[Cell], at: usize| format!("<td data-title=\"{}\">{}</td>", titles[at], self.join(&row[at]));
            let row =
                |row: &Vec<Cell>| format!("<tr>{}</tr>", columns.iter().map(|&at| cell(row, at)).collect::<String>());
            let table = format!(
                "<table><thead><tr>{head}</tr></thead><tbody>{}</tbody></table>",
                rows.iter().map(row).collect::<String>()
            );
            return self.block([format!("<div class=\"panel\"><div class=\"table\">{table}</div></div>")]);
        }
        let mut lines = vec![String::new(); rows.len() + 1];
        for &at in &columns {
            let widths = rows.iter().map(|row| width(&row[at])).filter(|&it| it <= MAX_COLUMN);
            let widest = widths.fold(titles[at].len(), usize::max);
            let title = if self.is_markdown { titles[at].to_owned() } else { paint(DIM, titles[at]) };
            let cells = rows.iter().map(|row| (self.join(&row[at]), width(&row[at])));
            for (line, (text, width)) in lines.iter_mut().zip([(title, titles[at].len())].into_iter().chain(cells)) {
                *line += &match self.is_markdown {
                    true => format!("| {} ", text.replace('|', "\\|")),
                    false => format!("  {text}{}", " ".repeat(widest.saturating_sub(width))),
                };
            }
        }
        if self.is_markdown {
            lines.insert(1, "| --- ".repeat(columns.len()));
            lines.iter_mut().for_each(|line| line.push('|'));
        }
        if !rows.is_empty() {
            self.block(lines);
        }
    }

    pub fn finish(self) -> String {
        if self.is_html { cr_dashboard::report_page(&page(self.lines)) } else { page(self.lines) }
    }

    fn block(&mut self, lines: impl IntoIterator<Item = String>) {
        self.lines.extend((!self.lines.is_empty()).then(String::new));
        self.lines.extend(lines);
    }

    fn join(&self, spans: &[Span]) -> String {
        let draw = match self.is_markdown {
            _ if self.is_html => Span::html,
            true => Span::markdown,
            false => Span::painted,
        };
        spans.iter().map(draw).collect()
    }
}

impl Span {
    pub fn plain(text: &str) -> Self {
        Self::Plain(text.to_owned())
    }

    fn text(&self) -> String {
        match self {
            Self::Plain(text) | Self::Code(text) | Self::Place(text) => text.clone(),
            Self::Tier(quality) => format!("● {}", quality.shown()),
            Self::Verdict(verdict) => verdict.shown()[..1].to_uppercase() + &verdict.shown()[1..],
        }
    }

    fn painted(&self) -> String {
        let style = match self {
            Self::Tier(quality) => return tier(*quality, 0),
            Self::Plain(_) => Style::new(),
            Self::Code(_) => CYAN,
            Self::Place(_) => DIM,
            Self::Verdict(Verdict::Breaks) => ERROR,
            Self::Verdict(Verdict::Unknown) => WARNING,
            Self::Verdict(Verdict::NoneFound) => BOLD,
        };
        paint(style, &self.text())
    }

    fn html(&self) -> String {
        let text = escape(&self.text()).replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
        match self {
            Self::Plain(_) => text,
            Self::Code(_) => format!("<code>{text}</code>"),
            Self::Place(_) => format!("<span class=\"place\">{text}</span>"),
            Self::Tier(tier) => {
                format!("<span class=\"tier\">{} <span class=\"dot\" data-tier=\"{tier}\"></span></span>", tier.shown())
            }
            Self::Verdict(_) => format!("<span data-verdict=\"{text}\"><strong>{text}</strong></span>"),
        }
    }

    fn markdown(&self) -> String {
        match self {
            Self::Plain(text) => escape(text).chars().map(inert).collect(),
            Self::Code(text) | Self::Place(text) => code_span(&escape(text)),
            Self::Tier(quality) => quality.shown().to_owned(),
            Self::Verdict(_) => format!("**{}**", self.text()),
        }
    }
}

/// Keeps a character from becoming markup, a link or a mention. A table escapes its own bars.
fn inert(character: char) -> String {
    match character {
        '\\' | '`' | '*' | '_' | '[' | ']' | '~' | '#' | '$' => format!("\\{character}"),
        '<' => "&lt;".into(),
        '&' => "&amp;".into(),
        '@' => "@&#8203;".into(),
        _ => character.into(),
    }
}

fn code_span(text: &str) -> String {
    let longest_run = text.split(|character| character != '`').map(str::len).max().unwrap_or(0);
    let (fence, space) = ("`".repeat(longest_run + 1), if longest_run > 0 { " " } else { "" });
    // A backslash would cancel the one that a table puts before the bar, and so end the cell.
    format!("{fence}{space}{}{space}{fence}", text.replace("\\|", "\\ |"))
}
