//! HTTP requests as documents show them: a method and an address, or a command that sends one.

use crate::routes::METHODS;

/// The options of curl that take a value, other than those that say where and how to send.
const WITH_VALUE: [&str; 20] = [
    "-H",
    "--header",
    "-u",
    "--user",
    "-o",
    "--output",
    "-w",
    "--write-out",
    "-b",
    "--cookie",
    "-c",
    "--cookie-jar",
    "-e",
    "--referer",
    "-x",
    "--proxy",
    "-A",
    "--user-agent",
    "--cacert",
    "--unix-socket",
];
const MAX_COMMAND_LINES: usize = 200;

#[derive(Clone, Debug)]
pub(super) struct Request {
    /// Empty for any.
    pub methods: Vec<String>,
    /// With its port. It may be a placeholder.
    pub host: Option<String>,
    pub path: String,
    /// It is shown as it is sent, with values for its parameters.
    pub is_example: bool,
}

impl Request {
    /// `address` is a path, a URL, or a host and a path.
    pub fn to(address: &str, methods: Vec<String>) -> Option<Self> {
        let address = address.trim_matches(['"', '\'', '`']).split(['?', '#']).next()?;
        let (has_scheme, rest) = match address.split_once("://") {
            Some((scheme, rest)) => (true, Some(rest).filter(|_| scheme.starts_with("http"))?),
            None => (false, address),
        };
        let (head, path) = rest.split_once('/')?;
        let is_host = has_scheme || head == "localhost" || head.contains([':', '.', '$', '{', '<']);
        let (host, path) =
            if is_host { (Some(head.to_lowercase()), path) } else { (None, rest.trim_start_matches('/')) };
        let is_path = path.chars().all(|it| it.is_alphanumeric() || "/-_.:{}<>[]$@~%+=".contains(it));
        let is_example = host.is_some();
        (is_path && !path.contains("..")).then(|| Self { methods, host, path: format!("/{path}"), is_example })
    }

    /// The request of a curl or HTTPie command, wherever that begins in a line of shell.
    pub fn of_command(command: &str) -> Option<Self> {
        let start = command_start(command)?;
        let command = &command[start..];
        // A body may be cut short or quoted for another shell, and the address is mostly before it.
        let words = shlex::split(command).unwrap_or_else(|| command.split_whitespace().map(str::to_owned).collect());
        let mut words =
            words.iter().map(String::as_str).skip(1).take_while(|it| !matches!(*it, "|" | "&&" | ";" | ">"));
        let (mut method, mut implied, mut address) = (None, "GET", None);
        while let Some(word) = words.next() {
            let short = word.strip_prefix('-').filter(|it| !it.starts_with('-'));
            if let Some(given) =
                short.and_then(|it| it.split_once('X')).map(|it| it.1).or(word.strip_prefix("--request"))
            {
                method = Some(given.trim_start_matches('=')).filter(|it| !it.is_empty()).or_else(|| words.next());
            } else if ["-d", "-F", "--data", "--form", "--json"].iter().any(|it| word.starts_with(it)) {
                implied = "POST";
                if !word.contains(['=', '{', '@']) {
                    words.next();
                }
            } else if matches!(word, "-T" | "--upload-file") {
                implied = "PUT";
                words.next();
            } else if matches!(word, "-G" | "--get" | "-I" | "--head") {
                method = method.or(Some("GET"));
            } else if WITH_VALUE.contains(&word) {
                words.next();
            } else if methods_in(word).is_some() {
                method = Some(word);
            } else if address.is_none() && !word.starts_with('-') && word.contains('/') {
                address = Some(word.trim_end_matches([')', ';']));
            } else if !command.starts_with("curl") && word.contains('=') && !word.contains("==") {
                implied = "POST";
            }
        }
        let methods = methods_in(method.unwrap_or(implied).trim_matches(['"', '\'']).to_uppercase().as_str())?;
        Some(Self { is_example: true, ..Self::to(address?, methods)? })
    }
}

/// The requests of a code block, each with its line and the comment beside it.
pub(super) fn in_block<'a>(lines: &[(usize, &'a str)]) -> Vec<(usize, Request, &'a str)> {
    let mut found = Vec::new();
    for (at, &(line, text)) in lines.iter().enumerate() {
        if command_start(text).is_some() {
            found.extend(Request::of_command(&command(&lines[at..])).map(|it| (line, it, "")));
        } else if let Some((mut request, comment)) = request_line(text) {
            let headers = lines[at + 1..].iter().map(|it| it.1.trim()).take_while(|it| it.contains(": "));
            let host = headers.take(MAX_COMMAND_LINES).find_map(|it| it.strip_prefix("Host: "));
            request.host = request.host.or(host.map(str::to_lowercase));
            found.push((line, request, comment));
        }
    }
    found
}

/// `GET`, or `GET/POST`.
pub(super) fn methods_in(word: &str) -> Option<Vec<String>> {
    let is_method = |it: &str| !it.contains(char::is_lowercase) && METHODS.has(&it.to_lowercase());
    word.split(['/', '|', ',']).map(|it| is_method(it).then(|| it.to_owned())).collect()
}

fn request_line(text: &str) -> Option<(Request, &str)> {
    let text = text.trim_start_matches(|it: char| !it.is_alphabetic() && !"#/".contains(it));
    let (method, rest) = text.split_once([' ', '\t'])?;
    let rest = rest.trim_start();
    let (address, comment) = rest.split_once([' ', '\t']).unwrap_or((rest, ""));
    let request = Request::to(address, methods_in(method.trim_end_matches([':', ']']))?)?;
    Some((Request { is_example: request.is_example || comment.contains("HTTP/"), ..request }, comment))
}

fn command_start(line: &str) -> Option<usize> {
    let is_start = |at: &usize| {
        let before = line[..*at].trim_end();
        !before.starts_with('#') && (before.is_empty() || before.ends_with(['$', '(', '>', '%', '|', '&', ';']))
    };
    ["curl ", "curl.exe ", "http "].iter().filter_map(|it| line.find(it)).find(is_start)
}

/// A command goes on after a backslash, and while a quote is open.
fn command(lines: &[(usize, &str)]) -> String {
    let mut command = String::new();
    for (_, line) in lines.iter().take(MAX_COMMAND_LINES) {
        if !command.is_empty() && command_start(line).is_some() {
            break;
        }
        let continued = line.trim_end().strip_suffix(['\\', '^', '`']);
        command.extend([continued.unwrap_or(line), " "]);
        if continued.is_none() && shlex::split(&command).is_some() {
            break;
        }
    }
    command
}
