//! The two wire formats. Neither request offers the model a tool.

use std::str::FromStr;

use cr_grounding::UnknownChoice;
use serde_json::{Value, json};

use super::{Model, Question};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Protocol {
    /// Chat completions, as llama.cpp, Ollama, vLLM and most hosted services speak it.
    OpenAi,
    Anthropic,
}

pub struct Reply {
    pub text: String,
    pub is_truncated: bool,
    pub input_tokens: Option<u64>,
    pub output_tokens: Option<u64>,
}

impl Model {
    /// The address may be a server's root, its base with the version, or the endpoint itself.
    pub(super) fn endpoint(&self) -> String {
        let (base, query) = self.url.split_at(self.url.find('?').unwrap_or(self.url.len()));
        let last = if self.protocol == Protocol::OpenAi { "/chat/completions" } else { "/messages" };
        let base = base.trim_end_matches('/').trim_end_matches(last);
        let is_root = base.matches('/').count() <= 2;
        let lacks_version = is_root || self.protocol == Protocol::Anthropic && !base.ends_with("/v1");
        format!("{base}{}{last}{query}", if lacks_version { "/v1" } else { "" })
    }

    pub(super) fn headers(&self) -> Vec<(&'static str, String)> {
        let key = self.api_key.clone();
        match self.protocol {
            Protocol::OpenAi => Vec::from_iter(key.map(|key| ("authorization", format!("Bearer {key}")))),
            Protocol::Anthropic => key
                .map(|key| ("x-api-key", key))
                .into_iter()
                .chain([("anthropic-version", "2023-06-01".into())])
                .collect(),
        }
    }

    /// A reasoning model of OpenAI's takes no temperature, and has another name for the limit.
    pub(super) fn request(&self, question: &Question, max_tokens: u64, is_reasoning: bool) -> Value {
        let (system, user) = (question.instructions(), json!({ "role": "user", "content": question.material() }));
        if self.protocol == Protocol::Anthropic {
            let format = json!({ "type": "json_schema", "schema": without_bounds(question.schema().clone()) });
            return json!({
                "model": self.name, "max_tokens": max_tokens, "system": system, "messages": [user],
                "output_config": { "format": format },
            });
        }
        let schema = json!({ "name": "answer", "strict": true, "schema": question.schema() });
        let mut request = json!({
            "model": self.name, "messages": [{ "role": "system", "content": system }, user],
            "response_format": { "type": "json_schema", "json_schema": schema },
        });
        if is_reasoning {
            request["max_completion_tokens"] = max_tokens.into();
        } else {
            (request["max_tokens"], request["temperature"]) = (max_tokens.into(), 0.into());
        }
        request
    }
}

impl Protocol {
    pub(super) fn reply(self, body: &Value) -> Reply {
        let usage = |key: &str| body["usage"][key].as_u64();
        match self {
            Self::OpenAi => Reply {
                text: body["choices"][0]["message"]["content"].as_str().unwrap_or_default().to_owned(),
                is_truncated: body["choices"][0]["finish_reason"] == "length",
                input_tokens: usage("prompt_tokens"),
                output_tokens: usage("completion_tokens"),
            },
            Self::Anthropic => Reply {
                text: body["content"]
                    .as_array()
                    .into_iter()
                    .flatten()
                    .filter_map(|block| block["text"].as_str())
                    .collect(),
                is_truncated: body["stop_reason"] == "max_tokens",
                input_tokens: usage("input_tokens"),
                output_tokens: usage("output_tokens"),
            },
        }
    }
}

impl FromStr for Protocol {
    type Err = UnknownChoice;

    fn from_str(text: &str) -> Result<Self, UnknownChoice> {
        match text.to_lowercase().as_str() {
            "openai" => Ok(Self::OpenAi),
            "anthropic" => Ok(Self::Anthropic),
            _ => Err(UnknownChoice { what: "protocol", given: text.to_owned(), choices: vec!["openai", "anthropic"] }),
        }
    }
}

/// Anthropic refuses a schema that bounds a length. Small local models need the bounds to stop.
fn without_bounds(schema: Value) -> Value {
    let Value::Object(entries) = schema else { return schema };
    let is_bound =
        |(key, value): &(String, Value)| value.is_number() && ["maxItems", "maxLength"].contains(&key.as_str());
    entries.into_iter().filter(|entry| !is_bound(entry)).map(|(key, value)| (key, without_bounds(value))).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_way_to_give_the_address_leads_to_the_endpoint() {
        let endpoint =
            |protocol, url: &str| Model { protocol, url: url.into(), name: String::new(), api_key: None }.endpoint();
        for url in ["http://h:1", "http://h:1/", "http://h:1/v1/", "http://h:1/v1/chat/completions"] {
            assert_eq!(endpoint(Protocol::OpenAi, url), "http://h:1/v1/chat/completions");
        }
        assert_eq!(endpoint(Protocol::OpenAi, "https://h/openai/x?v=1"), "https://h/openai/x/chat/completions?v=1");
        assert_eq!(endpoint(Protocol::Anthropic, "https://h/anthropic"), "https://h/anthropic/v1/messages");
    }
}
