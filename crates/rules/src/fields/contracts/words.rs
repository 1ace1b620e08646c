//! What the names of calls and options say of a result's fields. Libraries share these words, so one list serves all.

use cr_syntax::{Argument, Call, Entry, Expr};

use super::locals::value_of;

/// Names in lower case and without underscores. One that ends in `*` is the start of some.
pub struct Words(&'static [&'static str]);

/// Methods that add to their receiver, or take from it.
pub const CHANGING: Words = Words(&[
    "push",
    "unshift",
    "append",
    "prepend",
    "add",
    "extend",
    "insert",
    "set",
    "setdefault",
    "put",
    "update",
    "merge",
    "pop",
    "forget",
    "load",
    "loadcount",
    "with",
    "withcount",
    "select",
    "addselect",
    "makehidden",
    "makevisible",
    "sethidden",
    "setvisible",
    "setattribute",
    "unsetrelation",
    "transform",
    "leftjoinandselect",
    "populate",
]);
/// Functions that do so to their first argument.
pub const CHANGING_FIRST: Words = Words(&["assign", "arraypush", "unset", "setattr", "delattr"]);
pub const ITERATING: Words = Words(&["foreach", "each", "map"]);
pub const WRITING: Words = Words(&["create*", "update*"]);
/// Functions of which each argument goes into the result.
pub const MERGING: Words = Words(&["assign", "merge*", "concat", "array*", "zip", "chain", "extend", "defaults"]);
/// Methods that choose rows or set up a response, and leave its fields alone.
pub const NEUTRAL: Words = Words(&[
    "where*",
    "orwhere*",
    "andwhere*",
    "filter",
    "filterby",
    "having*",
    "order*",
    "addorderby",
    "sort",
    "sortby",
    "latest",
    "oldest",
    "limit",
    "take",
    "skip",
    "offset",
    "slice",
    "distinct",
    "setparameter*",
    "status",
    "header",
    "withheaders",
    "catch",
    "finally",
]);
/// Options that do so.
pub const INPUTS: Words = Words(&["where", "orderby", "take", "skip", "queryparams", "statuscode"]);
/// Methods and options whose texts and keys are the fields that a result has.
pub const SELECTING: Words =
    Words(&["select", "addselect", "columns", "attributes", "fields", "only", "pick", "values", "compact", "visible"]);
/// Options that add those of related rows.
pub const INCLUDING: Words = Words(&["include", "with", "relations", "appends"]);
/// Options that take fields away.
pub const OMITTING: Words = Words(&["omit", "exclude", "except", "hidden"]);
/// The methods that turn an instance into data.
pub const SERIALIZING: Words =
    Words(&["toarray", "jsonserialize", "tojson", "todict", "torepresentation", "transform"]);
/// Calls that answer with a page, or with no body.
const WITHOUT_DATA: Words =
    Words(&["view", "render", "rendertemplate", "redirect*", "back", "templateresponse", "httpresponseredirect"]);

impl Words {
    pub fn has(&self, name: &str) -> bool {
        self.0.iter().any(|word| {
            let mut letters = name.bytes().filter(|it| *it != b'_').map(|it| it.to_ascii_lowercase());
            word.bytes().all(|it| it == b'*' || letters.next() == Some(it))
                && (word.ends_with('*') || letters.next().is_none())
        })
    }
}

/// The last name of what is called.
pub fn called(call: &Call) -> &'static str {
    match &call.callee {
        Expr::Member { name, .. } | Expr::Name(name) => name.as_str(),
        Expr::Global(global) => global.name.as_str().rsplit('\\').next().unwrap_or_default(),
        _ => "",
    }
}

/// Whether a chain of library calls makes a page, a redirect or the response to a failure.
pub fn gives_no_data(call: &Call) -> bool {
    let mut chain = std::iter::successors(Some(call), |call| match &call.callee {
        Expr::Member { object, .. } if let Expr::Call(inner) = &**object => Some(&**inner),
        _ => None,
    });
    chain.any(|call| {
        let is_status = |position: usize, it: &Argument| match it {
            Argument::Named(name, _) => name.starts_with("status"),
            _ => position > 0 || ["status", "code", "sendStatus", "setStatusCode"].contains(&called(call)),
        };
        let answers = ["json", "response", "status", "code"].iter().any(|it| called(call).to_lowercase().contains(it));
        let mut arguments = call.arguments.iter().enumerate();
        WITHOUT_DATA.has(called(call)) || answers && arguments.any(|(at, it)| is_status(at, it) && fails(value_of(it)))
    })
}

fn fails(status: &Expr) -> bool {
    match status {
        Expr::Number(code) => (400.0..600.0).contains(code),
        Expr::Member { name, .. } => name.starts_with("HTTP_4") || name.starts_with("HTTP_5"),
        Expr::Object(options) => {
            options.iter().any(|it| matches!(it, Entry::Named(name, value) if name == "status" && fails(value)))
        }
        _ => false,
    }
}

/// The last word of each item after a `SELECT` or `RETURNING`, and whether the text ends among such items.
pub fn selected(sql: &str) -> (Vec<&str>, bool) {
    let is_part = |it: char| it.is_alphanumeric() || it == '_' || it == '*';
    // For each open bracket: the last word of the item, where a list of them is under way.
    let (mut names, mut open, mut current) = (Vec::new(), Vec::new(), None::<&str>);
    for piece in sql.split_inclusive(|it| !is_part(it)) {
        let word = piece.trim_end_matches(|it| !is_part(it));
        match word {
            // A literal may be a secret.
            _ if word.is_empty() || piece.ends_with('\'') => {}
            _ if word.eq_ignore_ascii_case("select") || word.eq_ignore_ascii_case("returning") => current = Some(""),
            _ if word.eq_ignore_ascii_case("from") => names.extend(current.take()),
            _ => current = current.map(|_| word),
        }
        match &piece[word.len()..] {
            "," => names.extend(current.as_mut().map(std::mem::take)),
            "(" => open.push(current.take()),
            ")" => current = open.pop().flatten(),
            _ => {}
        }
    }
    names.extend(current);
    names.retain(|it| !it.is_empty());
    (names, current.is_some())
}
