//! Serves the page and its answers. It listens on loopback, and has no way to write.

use std::{collections::HashMap, net::Ipv4Addr};

use cr_impact::GraphView;
use cr_store::Store;
use serde_json::json;
use tiny_http::{Header, Method, Request, Response};

use crate::{
    Error,
    answers::{Question, Responder},
    page,
};

const DEFAULT_PORT: u16 = 4747;

pub struct Server(tiny_http::Server);

impl Server {
    /// Without a port it takes the usual one, so that shared addresses work, or else any that is free.
    pub fn bind(port: Option<u16>) -> Result<Self, Error> {
        let listen = |port| {
            let server = tiny_http::Server::http((Ipv4Addr::LOCALHOST, port));
            server.map(Self).map_err(|cause| Error::Listen { port, cause: cause.to_string() })
        };
        port.map_or_else(|| listen(DEFAULT_PORT).or_else(|_| listen(0)), listen)
    }

    pub fn url(&self) -> String {
        format!("http://{}/", self.0.server_addr())
    }

    /// Runs until the process ends. Each answer reads the store afresh.
    pub fn serve(&self, store: &dyn Store) {
        for request in self.0.incoming_requests() {
            let (status, kind, body) = reply(&request, store);
            let headers = [
                ("Content-Type", format!("{kind}; charset=utf-8")),
                ("Allow", "GET, HEAD".into()),
                ("Cache-Control", "no-store".into()),
                ("Cross-Origin-Resource-Policy", "same-origin".into()),
                ("X-Content-Type-Options", "nosniff".into()),
                ("X-Frame-Options", "DENY".into()),
            ];
            let headers = headers.into_iter().filter_map(|(name, value)| Header::from_bytes(name, value).ok());
            let response = headers.fold(Response::from_data(body).with_status_code(status), Response::with_header);
            // A browser that has gone away needs no answer.
            let _ = request.respond(response.with_chunked_threshold(usize::MAX));
        }
    }
}

fn reply(request: &Request, store: &dyn Store) -> (u16, &'static str, String) {
    let refusal = |status, text: &str| (status, "text/plain", format!("{text}\n"));
    let mut hosts = request.headers().iter().filter(|header| header.field.equiv("Host"));
    if !hosts.next().is_some_and(|host| is_loopback(host.value.as_str())) || hosts.next().is_some() {
        return refusal(403, "The dashboard answers only at localhost or 127.0.0.1.");
    }
    if !matches!(request.method(), Method::Get | Method::Head) {
        return refusal(405, "The dashboard is read-only.");
    }
    let (path, query) = request.url().split_once('?').unwrap_or((request.url(), ""));
    if path == "/" {
        return (200, "text/html", page::served_page());
    }
    let parameters: HashMap<_, _> = form_urlencoded::parse(query.as_bytes()).into_owned().collect();
    let Some(question) = path.strip_prefix("/api/").and_then(|name| Question::named(name, &parameters)) else {
        return refusal(404, "There is no such page. The dashboard is at /.");
    };
    let answer = || -> Result<_, Error> {
        let mut responder = Responder::new(GraphView::new(store))?;
        let answer = responder.answer(question)?;
        Ok(responder.part([("asked".to_owned(), answer)]))
    };
    // The page shows why a question has no answer, so that is no failure of the request.
    let body = answer().unwrap_or_else(|error| json!({ "error": error.to_string() }));
    (200, "application/json", body.to_string())
}

/// Another name can be made to resolve to this machine by whoever owns it. The port is free, as a tunnel changes it.
fn is_loopback(host: &str) -> bool {
    let name = host.rsplit_once(':').filter(|(_, port)| port.parse::<u16>().is_ok()).map_or(host, |(name, _)| name);
    ["localhost", "127.0.0.1", "[::1]"].iter().any(|known| name.eq_ignore_ascii_case(known))
}
