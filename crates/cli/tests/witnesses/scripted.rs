//! A model's server on this machine that does as a test says.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::process::Command;
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::Instant;

use serde_json::{Value, json};

use crate::workspace::{Output, Workspace};

pub struct Server {
    pub url: String,
    requests: Arc<Mutex<Vec<Request>>>,
}

#[derive(Clone)]
pub struct Request {
    /// The request line and the headers, in lower case.
    pub head: String,
    pub body: Value,
    pub arrived: Instant,
}

pub enum Reply {
    /// The status, further header lines and the body.
    Http(u16, &'static str, Value),
    HangUp,
    /// Keeps the connection open until the client leaves.
    Silence,
}

impl Server {
    /// The script gets each request, and how many came before it.
    pub fn start(script: impl Fn(&Request, usize) -> Reply + Send + Sync + 'static) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let server = Self { url: format!("http://{}", listener.local_addr().unwrap()), requests: Arc::default() };
        let (requests, script) = (server.requests.clone(), Arc::new(script));
        thread::spawn(move || {
            for mut stream in listener.incoming().map(Result::unwrap) {
                let (request, script) = (read(&stream), script.clone());
                let mut requests = requests.lock().unwrap();
                let before = requests.len();
                requests.push(request.clone());
                thread::spawn(move || match script(&request, before) {
                    Reply::Http(status, headers, body) => {
                        let body = body.to_string();
                        let length = body.len();
                        write!(
                            stream,
                            "HTTP/1.1 {status} X\r\n{headers}content-length: {length}\r\nconnection: close\r\n\r\n{body}"
                        )
                    }
                    Reply::HangUp => Ok(()),
                    Reply::Silence => stream.read_to_end(&mut Vec::new()).map(drop),
                });
            }
        });
        server
    }

    /// Gives every question these facts, each as `action name` or `action name detail`.
    pub fn saying(facts: &'static [&str]) -> Self {
        Self::start(|_, _| says(facts))
    }

    pub fn requests(&self) -> Vec<Request> {
        self.requests.lock().unwrap().clone()
    }
}

pub fn answer(facts: &[&str]) -> String {
    let fact = |text: &&str| {
        let mut words = text.split(' ');
        json!({ "action": words.next(), "name": words.next(), "detail": words.next().unwrap_or_default() })
    };
    json!({ "facts": facts.iter().map(fact).collect::<Vec<_>>() }).to_string()
}

pub fn says(facts: &[&str]) -> Reply {
    completion(&answer(facts), "stop")
}

pub fn completion(content: &str, finish_reason: &str) -> Reply {
    let choice = json!({ "message": { "role": "assistant", "content": content }, "finish_reason": finish_reason });
    Reply::Http(200, "", json!({ "choices": [choice], "usage": { "prompt_tokens": 700, "completion_tokens": 30 } }))
}

/// Analyses `path` with the model `first` at `url`, and with none of the user's own settings.
pub fn ask(workspace: &Workspace, path: &str, url: &str, options: &[&str]) -> Output {
    let mut command = Command::new(env!("CARGO_BIN_EXE_cr"));
    command.current_dir(workspace.path("")).env_clear();
    command.envs([("CR_DB", "graph.db"), ("CR_LLM_URL", url), ("CR_LLM_MODEL", "first"), ("CR_LLM_CACHE", "cache")]);
    let output =
        command.env("CR_LLM_API_KEY", "the-key").args(["analyze", "code", path]).args(options).output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Output { code: output.status.code().unwrap(), out: text(output.stdout), err: text(output.stderr) }
}

fn read(stream: &TcpStream) -> Request {
    let (mut reader, mut head) = (BufReader::new(stream), String::new());
    while reader.read_line(&mut head).unwrap() > 2 {}
    let head = head.to_lowercase();
    let length = head.lines().find_map(|line| line.strip_prefix("content-length: ")).unwrap().parse().unwrap();
    let mut body = vec![0; length];
    reader.read_exact(&mut body).unwrap();
    Request { head, body: serde_json::from_slice(&body).unwrap(), arrived: Instant::now() }
}
