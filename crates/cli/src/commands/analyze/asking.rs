//! `cr analyze code --llm`: puts the model between static analysis and the store.

use anyhow::Result;
use cr_engine::{Options, Plan, Witness};
use cr_graph::Observation;
use cr_llm::Analyzer;
use cr_project::Project;
use cr_store::Overlay;
use serde_json::json;

use super::model::ModelArgs;
use crate::{args::Format, render};

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Language model")]
pub struct Asking {
    /// Ask a language model about what static analysis could not resolve. This sends it parts of the code
    #[arg(long)]
    llm: bool,
    /// Print what would be sent to the model; send nothing and store nothing
    #[arg(long, requires = "llm")]
    pub dry_run: bool,
    #[command(flatten)]
    model: ModelArgs,
}

pub struct ModelWitness(pub Analyzer);

struct Questions(Vec<cr_llm::Asking>);

impl Asking {
    /// Nothing without `--llm`, whatever the environment says.
    pub fn witness(&self) -> Result<Option<ModelWitness>> {
        if !self.llm {
            return Ok(None);
        }
        let reader = self.model.client()?;
        let second_reader = self.model.second_client(&reader)?;
        Ok(Some(ModelWitness(Analyzer::new(reader, second_reader))))
    }
}

pub fn dry_run(plan: &Plan, format: Format) -> Result<()> {
    let mut questions = Questions(Vec::new());
    cr_engine::analyze(plan, &Options::default(), &mut Overlay::empty(), Some(&mut questions), &|_, _| {})?;
    render::print(format, &json!({ "questions": questions.0 }), || render::sources::model::questions(&questions.0))
}

impl Witness for ModelWitness {
    fn testify(
        &mut self,
        project: &Project,
        earlier: &[Observation],
        observations: &mut Vec<Observation>,
    ) -> Vec<String> {
        self.0.testify(project, earlier, observations)
    }
}

impl Witness for Questions {
    fn testify(&mut self, project: &Project, _: &[Observation], observations: &mut Vec<Observation>) -> Vec<String> {
        self.0.extend(cr_llm::questions(project, observations));
        Vec::new()
    }
}
