//! The record of one question put to a language model.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct LlmCall {
    pub model: String,
    /// Covers all that was sent but the model's name, so two readers of one excerpt share it.
    pub prompt_hash: String,
    pub input_tokens: u64,
    pub output_tokens: u64,
    pub duration_ms: u64,
    /// When it was answered, as RFC 3339. A fact's evidence leaves this out, as an export holds no clock time.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub at: Option<String>,
    /// Present if this is the second reader's call.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub second_reading: Option<SecondReading>,
}

/// What a second model made of the first one's excerpt. It never changes a tier: two models are one source.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase", tag = "outcome", content = "reason")]
pub enum SecondReading {
    Confirmed,
    Unconfirmed(String),
}

impl LlmCall {
    pub fn describe(&self) -> String {
        let (model, at) = (&self.model, self.at.as_ref().map(|at| format!(" at {at}")).unwrap_or_default());
        let cost = format!("{} + {} tokens, {} ms", self.input_tokens, self.output_tokens, self.duration_ms);
        match &self.second_reading {
            None => format!("answered by {model}{at} ({cost})"),
            Some(SecondReading::Confirmed) => format!("confirmed by {model}{at} ({cost})"),
            Some(SecondReading::Unconfirmed(reason)) => format!("not confirmed by {model}: {reason}"),
        }
    }
}
