//! The services of a `.proto` file. Their grammar is four keywords, so the rest of the file is passed over unread.

use crate::tokens::{Token, tokens};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Service {
    /// With its package.
    pub name: String,
    pub line: u32,
    pub methods: Vec<(String, u32)>,
}

pub fn services(text: &str) -> Vec<Service> {
    let tokens = tokens(text, "//", "{}();=");
    let (mut services, mut package, mut depth, mut is_in_service) =
        (Vec::<Service>::new(), String::new(), 0_u32, false);
    for window in tokens.windows(2) {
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
                services.push(Service { name: format!("{package}{name}"), line: *line, methods: Vec::new() });
            }
            ("rpc", 1) if is_in_service => {
                services.last_mut().into_iter().for_each(|it| it.methods.push(((*name).to_owned(), *line)))
            }
            _ => {}
        }
    }
    services
}
