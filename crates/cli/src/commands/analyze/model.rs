//! The options that name a language model, for every command that can ask one.

use std::{env, num::NonZeroUsize, path::PathBuf, time::Duration};

use anyhow::{Context, Result, bail};
use cr_llm::{Client, Limits, Model, Protocol};

/// A key is taken only from the environment, where other users of the machine cannot see it.
const KEY: &str = "CR_LLM_API_KEY";
const SECOND_KEY: &str = "CR_LLM_SECOND_API_KEY";
const MAX_TIMEOUT: Duration = Duration::from_secs(86_400);

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Language model")]
pub struct ModelArgs {
    /// The model's server, such as http://localhost:8080/v1. Its key, if any, is read from CR_LLM_API_KEY
    #[arg(long, env = "CR_LLM_URL", hide_env_values = true, value_name = "URL")]
    llm_url: Option<String>,
    /// The model's name on that server
    #[arg(long, env = "CR_LLM_MODEL", value_name = "NAME")]
    llm_model: Option<String>,
    /// openai, which llama.cpp, Ollama and vLLM speak too, or anthropic
    #[arg(long, env = "CR_LLM_PROTOCOL", default_value = "openai", value_name = "NAME")]
    llm_protocol: Protocol,
    /// Another model, which reads the same code without seeing the first answer
    #[arg(long, env = "CR_LLM_SECOND_MODEL", value_name = "NAME")]
    llm_second_model: Option<String>,
    /// Its server, with its key in CR_LLM_SECOND_API_KEY [default: the first model's]
    #[arg(long, env = "CR_LLM_SECOND_URL", hide_env_values = true, value_name = "URL")]
    llm_second_url: Option<String>,
    /// Its protocol [default: the first model's]
    #[arg(long, env = "CR_LLM_SECOND_PROTOCOL", value_name = "NAME")]
    llm_second_protocol: Option<Protocol>,
    /// The most tokens to spend, in and out; with 0, only cached answers are used
    #[arg(long, env = "CR_LLM_BUDGET", default_value_t = 500_000, value_name = "TOKENS")]
    llm_budget: u64,
    /// The most tokens in one answer
    #[arg(long, env = "CR_LLM_MAX_OUTPUT", default_value_t = 1024, value_name = "TOKENS", value_parser = clap::value_parser!(u32).range(1..))]
    llm_max_output: u32,
    /// How many questions to ask at a time
    #[arg(long, env = "CR_LLM_CONCURRENCY", default_value = "4", value_name = "N")]
    llm_concurrency: NonZeroUsize,
    /// How long to wait for one answer, such as 30s or 2m
    #[arg(long, env = "CR_LLM_TIMEOUT", default_value = "60s", value_name = "TIME", value_parser = timeout)]
    llm_timeout: Duration,
    /// How often to ask again after a time-out, a 429 or a server's error
    #[arg(long, env = "CR_LLM_RETRIES", default_value_t = 2, value_name = "N")]
    llm_retries: u32,
    /// The folder for cached answers [default: cr/llm in the user's cache folder]
    #[arg(long, env = "CR_LLM_CACHE", value_name = "FOLDER")]
    llm_cache: Option<PathBuf>,
}

impl ModelArgs {
    pub fn is_configured(&self) -> bool {
        given(&self.llm_url).or(given(&self.llm_model)).is_some()
    }

    pub fn client(&self) -> Result<Client> {
        let limits = Limits {
            budget: self.llm_budget,
            max_output_tokens: self.llm_max_output.into(),
            concurrency: self.llm_concurrency,
            timeout: self.llm_timeout,
            retries: self.llm_retries,
        };
        let home = || Some(env::home_dir()?.join(".cache"));
        let default = || Some(variable("XDG_CACHE_HOME").map(PathBuf::from).or_else(home)?.join("cr/llm"));
        let cache = self
            .llm_cache
            .clone()
            .or_else(default)
            .context("there is no home folder; name a cache with --llm-cache")?;
        Ok(Client::new(self.first_model()?, limits, cache))
    }

    /// The second reader, on the first one's budget.
    pub fn second_client(&self, first: &Client) -> Result<Option<Client>> {
        let Some(name) = given(&self.llm_second_model) else { return Ok(None) };
        let own = self.first_model()?;
        if name == own.name {
            bail!("the second reader must be another model than `{name}`; change --llm-second-model");
        }
        let url = given(&self.llm_second_url).map_or(Ok(own.url.clone()), |url| address(url, "--llm-second-url"))?;
        // A key never goes to another server than its own.
        let api_key = variable(SECOND_KEY).or(own.api_key.filter(|_| url == own.url));
        Ok(Some(first.with_model(Model {
            protocol: self.llm_second_protocol.unwrap_or(own.protocol),
            url,
            name,
            api_key,
        })))
    }

    fn first_model(&self) -> Result<Model> {
        let Some((url, name)) = given(&self.llm_url).zip(given(&self.llm_model)) else {
            bail!("name the model and its server with --llm-model and --llm-url, or with CR_LLM_MODEL and CR_LLM_URL");
        };
        Ok(Model { protocol: self.llm_protocol, url: address(url, "--llm-url")?, name, api_key: variable(KEY) })
    }
}

fn given(text: &Option<String>) -> Option<String> {
    text.as_deref().map(str::trim).filter(|it| !it.is_empty()).map(str::to_owned)
}

fn variable(name: &str) -> Option<String> {
    given(&env::var(name).ok())
}

/// The address is not repeated in the error, as it may hold a password.
fn address(url: String, flag: &str) -> Result<String> {
    match url.split_once("://") {
        Some(("http" | "https", rest)) if !rest.is_empty() && !rest.contains(char::is_whitespace) => Ok(url),
        _ => bail!("{flag} takes an http:// or https:// address, such as http://localhost:8080/v1"),
    }
}

/// A bare number is seconds.
fn timeout(text: &str) -> Result<Duration, String> {
    let time = text.parse().map(Duration::from_secs).or_else(|_| humantime::parse_duration(text));
    time.ok()
        .filter(|it| !it.is_zero() && *it <= MAX_TIMEOUT)
        .ok_or_else(|| "give a time of up to a day, such as 30s or 2m".to_owned())
}
