//! One file for each model and question, with the excerpt that was sent. A damaged file is a miss.

use std::fs;
use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::Mutex;

use cr_grounding::LlmCall;
use serde::Deserialize;
use serde_json::json;

use super::Question;

pub struct Cache {
    folder: PathBuf,
    warning: Mutex<Option<String>>,
}

#[derive(Deserialize)]
struct Entry {
    answer: String,
    call: LlmCall,
}

impl Cache {
    pub fn new(folder: PathBuf) -> Self {
        Self { folder, warning: Mutex::default() }
    }

    pub fn get(&self, model: &str, question: &Question) -> Option<(String, LlmCall)> {
        let entry: Entry = serde_json::from_slice(&fs::read(self.path(model, question)).ok()?).ok()?;
        Some((entry.answer, entry.call))
    }

    /// The file appears whole or not at all, and only its owner can read it.
    pub fn put(&self, question: &Question, answer: &str, call: &LlmCall) {
        let write = || -> io::Result<()> {
            fs::create_dir_all(&self.folder)?;
            let mut file = tempfile::NamedTempFile::new_in(&self.folder)?;
            writeln!(file, "{:#}", json!({ "call": call, "question": question, "answer": answer }))?;
            file.persist(self.path(&call.model, question))?;
            Ok(())
        };
        if let (Err(error), Ok(mut warning)) = (write(), self.warning.lock()) {
            let folder = self.folder.display();
            *warning = Some(format!(
                "cannot cache the model's answers in {folder} ({}); name another folder with --llm-cache",
                error.kind()
            ));
        }
    }

    pub fn take_warning(&self) -> Option<String> {
        self.warning.lock().ok()?.take()
    }

    /// It starts with the `promptHash` of the call.
    fn path(&self, model: &str, question: &Question) -> PathBuf {
        self.folder.join(format!("{}-{}.json", question.hash(), &blake3::hash(model.as_bytes()).to_hex()[..16]))
    }
}
