//! The expressions in the markup of a Vue or Svelte component. Only those that call something are of interest.

use std::ops::Range;

pub(super) struct Embedded {
    pub range: Range<usize>,
    /// It is a Vue handler, which may be several statements.
    is_statements: bool,
}

impl Embedded {
    /// A template runs after the scripts, whichever stands first, and so does a function that nothing calls.
    pub fn as_function(&self, source: &str) -> String {
        let code = source[self.range.clone()].replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&");
        let is_value = !self.is_statements || ["{", "function"].iter().any(|it| code.trim_start().starts_with(it));
        if is_value { format!(";($event)=>({code});") } else { format!(";($event)=>{{{code}}};") }
    }

    fn new(source: &str, range: Range<usize>, is_statements: bool) -> Option<Self> {
        let code = &source[range.clone()];
        let ends_callee = |(at, _)| code[..at].ends_with(|it: char| it.is_alphanumeric() || "_$>.])".contains(it));
        code.match_indices('(').any(ends_callee).then_some(Self { range, is_statements })
    }
}

/// `{{ … }}`, and the values of directives.
pub(super) fn of_vue(source: &str, markup: Range<usize>) -> Vec<Embedded> {
    let (mut found, mut at, mut is_in_tag) = (Vec::new(), markup.start, false);
    // Pug has no brackets around its tags.
    let is_pug = source[markup.clone()].contains("lang=\"pug\"");
    while let Some(offset) = source[at..markup.end].find(['<', '>', '{', '=']) {
        let (before, rest) = (&source[markup.start..at + offset], &source[at + offset..markup.end]);
        at += offset + 1;
        match rest.as_bytes() {
            [b'<', next, ..] => is_in_tag |= next.is_ascii_alphabetic(),
            [b'>', ..] => is_in_tag = false,
            [b'{', b'{', ..] if !is_in_tag => {
                let Some(length) = rest[2..].find("}}") else { break };
                found.extend(Embedded::new(source, at + 1..at + 1 + length, false));
                at += length + 3;
            }
            [b'=', quote @ (b'"' | b'\''), ..] if is_in_tag || is_pug => {
                let Some(length) = rest[2..].find(char::from(*quote)) else { break };
                let name =
                    before.rsplit(|it: char| it.is_whitespace() || "(\"'".contains(it)).next().unwrap_or_default();
                found.extend(directive(source, name, at + 1..at + 1 + length));
                at += length + 2;
            }
            _ => {}
        }
    }
    found
}

fn directive(source: &str, name: &str, value: Range<usize>) -> Option<Embedded> {
    if name == "v-for" {
        let text = &source[value.clone()];
        let list = [" in ", " of "].iter().filter_map(|word| text.find(word)).min()? + " in ".len();
        return Embedded::new(source, value.start + list..value.end, false);
    }
    let is_handler = name.starts_with('@') || name.starts_with("v-on:");
    let is_code = is_handler || name.starts_with(':') || name.starts_with("v-") && !name.starts_with("v-slot");
    Embedded::new(source, value, is_handler).filter(|_| is_code)
}

/// Whatever stands in braces.
pub(super) fn of_svelte(source: &str, markup: Range<usize>) -> Vec<Embedded> {
    let (mut found, mut at) = (Vec::new(), markup.start);
    while let Some(offset) = source[at..markup.end].find('{') {
        at += offset + 1;
        let Some(length) = closing_brace(&source[at..markup.end]) else { break };
        let code = svelte_expression(&source[at..at + length]);
        found.extend(code.and_then(|code| Embedded::new(source, at + code.start..at + code.end, false)));
        at += length;
    }
    found
}

/// The expression in a tag such as `#each list as item`.
fn svelte_expression(tag: &str) -> Option<Range<usize>> {
    let start = tag.len() - tag.trim_start().len();
    let word = tag[start..].split(char::is_whitespace).next()?;
    let from = start + word.len();
    let before = |words: &[&str]| {
        words.iter().filter_map(|word| tag[from..].rfind(word)).max().map_or(tag.len(), |it| from + it)
    };
    match word {
        "#if" | "#key" | "@html" | "@render" | "@attach" | "@const" => Some(from..tag.len()),
        ":else" => Some(tag.find("if")? + "if".len()..tag.len()),
        "#each" => Some(from..before(&[" as ", "\nas ", "\tas "])),
        "#await" => Some(from..before(&[" then ", " catch "])),
        _ if word.starts_with("...") => Some(start + "...".len()..tag.len()),
        _ if word.starts_with(['#', ':', '/', '@']) && !word.starts_with("//") && !word.starts_with("/*") => None,
        _ => Some(0..tag.len()),
    }
}

fn closing_brace(text: &str) -> Option<usize> {
    let (mut depth, mut at, bytes) = (0, 0, text.as_bytes());
    while let Some(byte) = bytes.get(at) {
        match byte {
            b'}' if depth == 0 => return Some(at),
            b'}' => depth -= 1,
            b'{' => depth += 1,
            b'"' | b'\'' | b'`' => at += crate::brackets::quoted(&bytes[at..], *byte == b'`') - 1,
            _ => {}
        }
        at += 1;
    }
    None
}
