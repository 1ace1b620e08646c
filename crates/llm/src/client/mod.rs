//! One model, asked within a budget, with its answers cached by content.

mod budget;
mod cache;
mod protocol;
mod question;
mod transport;

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;
use std::time::{Duration, Instant, SystemTime};

use cr_grounding::LlmCall;
use serde::de::DeserializeOwned;

use self::budget::Budget;
pub use self::budget::Spending;
use self::cache::Cache;
pub use self::protocol::Protocol;
pub use self::question::Question;
use self::transport::Transport;

/// It has no `Debug`, so that the key cannot reach a log.
#[derive(Clone)]
pub struct Model {
    pub protocol: Protocol,
    /// The server's base address. There is no default: code goes only where the user has said.
    pub url: String,
    pub name: String,
    pub api_key: Option<String>,
}

#[derive(Clone, Debug)]
pub struct Limits {
    /// Tokens in and out, for the whole run.
    pub budget: u64,
    pub max_output_tokens: u64,
    pub concurrency: NonZeroUsize,
    /// For each attempt.
    pub timeout: Duration,
    pub retries: u32,
}

pub struct Client {
    transport: Transport,
    budget: Arc<Budget>,
    cache: Arc<Cache>,
}

#[derive(Debug)]
pub struct Answer<T> {
    pub value: T,
    /// For a cached answer, the call that first gave it.
    pub call: LlmCall,
    pub is_cached: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Failure {
    #[error("the budget is spent; raise --llm-budget")]
    OverBudget,
    #[error("the model's server cannot be reached ({0})")]
    Unreachable(String),
    #[error("the model did not answer in time; raise --llm-timeout")]
    TimedOut,
    #[error("the model's server answered {status}{}{message}", if message.is_empty() { "" } else { ": " })]
    Refused { status: u16, message: String },
    #[error("the answer was cut off; raise --llm-max-output")]
    Truncated,
    #[error("the answer does not fit its schema")]
    Nonsense,
}

impl Client {
    pub fn new(model: Model, limits: Limits, cache_folder: PathBuf) -> Self {
        let (budget, cache) = (Arc::new(Budget::new(limits.budget)), Arc::new(Cache::new(cache_folder)));
        Self { transport: Transport::new(model, limits), budget, cache }
    }

    /// Another model on the same budget and cache.
    pub fn with_model(&self, model: Model) -> Self {
        let transport = Transport::new(model, self.transport.limits.clone());
        Self { transport, budget: self.budget.clone(), cache: self.cache.clone() }
    }

    pub fn model_name(&self) -> &str {
        &self.transport.model.name
    }

    pub fn spending(&self) -> Spending {
        self.budget.spending()
    }

    /// Why an answer could not be cached, if one could not. It is told once.
    pub fn take_cache_warning(&self) -> Option<String> {
        self.cache.take_warning()
    }

    /// Only an answer that reads as a `T` is cached.
    pub fn ask<T: DeserializeOwned>(&self, question: &Question) -> Result<Answer<T>, Failure> {
        let model = self.model_name();
        if let Some((text, call)) = self.cache.get(model, question)
            && let Some(value) = parse(&text)
        {
            return Ok(Answer { value, call, is_cached: true });
        }
        self.transport.check()?;
        let reservation = self.budget.reserve(question.estimated_tokens() + self.transport.limits.max_output_tokens)?;
        let started = Instant::now();
        let reply = self.transport.send(question)?;
        let input_tokens = reply.input_tokens.unwrap_or_else(|| question.estimated_tokens());
        let output_tokens = reply.output_tokens.unwrap_or_else(|| question::estimate(&reply.text));
        reservation.settle(input_tokens, output_tokens);
        if reply.is_truncated {
            return Err(Failure::Truncated);
        }
        let value = parse(&reply.text).ok_or(Failure::Nonsense)?;
        let call = LlmCall {
            model: model.to_owned(),
            prompt_hash: question.hash(),
            input_tokens,
            output_tokens,
            duration_ms: started.elapsed().as_millis() as u64,
            at: Some(humantime::format_rfc3339_seconds(SystemTime::now()).to_string()),
            second_reading: None,
        };
        self.cache.put(question, &reply.text, &call);
        Ok(Answer { value, call, is_cached: false })
    }

    /// Asks up to the concurrency limit at a time. The results are in the order of the questions.
    pub fn ask_all<T: DeserializeOwned + Send>(&self, questions: &[&Question]) -> Vec<Result<Answer<T>, Failure>> {
        // Equal questions go to one worker, so that the first answer serves the rest from the cache.
        let mut order: Vec<usize> = (0..questions.len()).collect();
        order.sort_by_cached_key(|&at| questions.iter().position(|other| *other == questions[at]));
        let groups: Vec<_> = order.chunk_by(|a, b| questions[*a] == questions[*b]).collect();
        let next = AtomicUsize::new(0);
        let work = || {
            let taken = std::iter::from_fn(|| groups.get(next.fetch_add(1, Ordering::Relaxed)));
            taken.flat_map(|group| group.iter()).map(|&at| (at, self.ask(questions[at]))).collect::<Vec<_>>()
        };
        let mut results: Vec<_> = thread::scope(|scope| {
            let count = self.transport.limits.concurrency.get().min(groups.len());
            let workers: Vec<_> = (0..count).map(|_| scope.spawn(work)).collect();
            workers
                .into_iter()
                .flat_map(|it| it.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
                .collect()
        });
        results.sort_by_key(|(at, _)| *at);
        results.into_iter().map(|(_, result)| result).collect()
    }
}

/// A server that ignores the schema lets the model think aloud first, and fence its answer.
fn parse<T: DeserializeOwned>(text: &str) -> Option<T> {
    let text = text.rsplit("</think>").next()?;
    serde_json::from_str(text.get(text.find('{')?..=text.rfind('}')?)?).ok()
}
