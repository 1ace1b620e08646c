//! The services of a `.proto` file. Their grammar is a few keywords, so the rest of the file is passed over unread.

use crate::tokens::{Token, tokens};

const PUNCTUATION: &str = "{}[]();=:,";

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Service {
    /// With its package.
    pub name: String,
    pub line: u32,
    pub methods: Vec<(String, u32)>,
    pub routes: Vec<HttpRule>,
}

/// What the option `google.api.http` binds a method to.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct HttpRule {
    pub method: String,
    pub verb: String,
    /// As `/v1/{name=shelves/*}`.
    pub template: String,
}

/// The line of a brace that has no partner. The services after it are misread.
pub fn unbalanced(text: &str) -> Option<u32> {
    let mut open = Vec::new();
    for Token { text, line } in tokens(text, "//", PUNCTUATION) {
        match text {
            "{" => open.push(line),
            "}" if open.pop().is_none() => return Some(line),
            _ => {}
        }
    }
    open.pop()
}

pub fn services(text: &str) -> Vec<Service> {
    let tokens = tokens(text, "//", PUNCTUATION);
    let (mut services, mut package, mut depth, mut is_in_service) =
        (Vec::<Service>::new(), String::new(), 0_u32, false);
    let mut is_in_rule = false;
    for (at, window) in tokens.windows(2).enumerate() {
        let [Token { text: keyword, line }, Token { text: name, .. }] = window else { continue };
        match (*keyword, depth) {
            ("{", _) => depth += 1,
            ("}", _) => {
                depth = depth.saturating_sub(1);
                is_in_service &= depth > 0;
            }
            ("package", 0) => package = format!("{name}."),
            ("service", 0) => {
                is_in_service = true;
                services.push(Service {
                    name: format!("{package}{name}"),
                    line: *line,
                    methods: Vec::new(),
                    routes: Vec::new(),
                });
            }
            ("rpc", 1) if is_in_service => {
                services.last_mut().into_iter().for_each(|it| it.methods.push(((*name).to_owned(), *line)))
            }
            ("option", _) => is_in_rule = tokens.get(at + 2).is_some_and(|it| it.text == "google.api.http"),
            (key, 2..) if is_in_rule && is_in_service && matches!(*name, ":" | "=") => {
                let verb = Some(key.trim_start_matches('.'))
                    .filter(|it| ["get", "put", "post", "delete", "patch"].contains(it));
                let template =
                    tokens.get(at + 2).and_then(|it| it.text.strip_prefix(['"', '\''])?.strip_suffix(['"', '\'']));
                if let (Some(verb), Some(template), Some(service)) = (verb, template, services.last_mut())
                    && let Some((method, _)) = service.methods.last()
                {
                    let (method, verb, template) = (method.clone(), verb.to_uppercase(), template.to_owned());
                    service.routes.push(HttpRule { method, verb, template });
                }
            }
            _ => {}
        }
    }
    services
}
