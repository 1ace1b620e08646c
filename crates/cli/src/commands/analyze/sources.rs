//! `cr analyze infra` and `cr analyze traces`: each file becomes a named source.

use std::path::{self, Path, PathBuf};
use std::time::SystemTime;

use anyhow::{Result, bail};
use cr_graph::Origin;
use cr_graph::claim::{SNAPSHOT_PREFIX, TRACES_PREFIX};
use cr_store::{Batch, Selection};
use cr_witness::{File, Reading, SnapshotKind, SnapshotOptions, Source};
use serde_json::json;

use crate::render::sources::SourceReport;
use crate::{args::Common, db, render};

#[derive(Debug, clap::Args)]
pub struct Sources {
    /// Plain, or compressed with gzip or zstd; `-` is the standard input
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Store all the files as one source of this name, replacing it [default: one source for each, named as the file]
    #[arg(long, value_name = "NAME")]
    name: Option<String>,
    /// The environment that they come from, such as production
    #[arg(long, value_name = "NAME")]
    env: Option<String>,
}

#[derive(Debug, clap::Args)]
pub struct Infra {
    #[command(flatten)]
    sources: Sources,
    /// The broker or database that they describe, as the code knows it [default: told by the names that both have]
    #[arg(long, value_name = "HOST[:PORT][/PART]")]
    server: Option<String>,
    /// rabbitmq, kafka-topics, kubernetes, terraform or sql [default: told by the content]
    #[arg(long)]
    kind: Option<SnapshotKind>,
}

pub fn infra(Infra { sources, server, kind }: Infra, common: &Common) -> Result<()> {
    let options = SnapshotOptions { server, kind };
    sources.sync(SNAPSHOT_PREFIX, common, |source| cr_witness::read_snapshot(source, &options))
}

pub fn traces(sources: &Sources, common: &Common) -> Result<()> {
    sources.sync(TRACES_PREFIX, common, cr_witness::read_traces)
}

impl Sources {
    /// Every file is read before the store is opened, so that a bad one changes nothing.
    fn sync(
        &self,
        prefix: &str,
        common: &Common,
        read: impl Fn(&Source) -> Result<Reading, cr_witness::Error>,
    ) -> Result<()> {
        let (format, analysed_at) = (common.plain_format()?, SystemTime::now());
        let sources = self.sources(prefix)?;
        let readings = sources.iter().map(|(source, _)| read(source)).collect::<Result<Vec<_>, _>>()?;

        let mut store = db::open_or_create(common)?;
        for (Source { name, .. }, folder) in sources.iter().filter(|_| self.name.is_none()) {
            if let Some(stored) = store.repository(name)?.filter(|it| it.folder != *folder && it.folder.exists()) {
                let stored = stored.folder.display();
                bail!(
                    "`{name}` was read from {stored}; replace it with --name {name}, or give this file another --name"
                );
            }
        }
        let mut reports = Vec::new();
        for ((Source { name, env, .. }, folder), Reading { claims, formats, spans, warnings }) in
            sources.into_iter().zip(readings)
        {
            warnings.iter().for_each(|warning| render::warning(warning));
            store.sync(&Batch {
                folder,
                analysed_at,
                ..Batch::new(Origin { repo: name.clone(), commit: None }, claims)
            })?;
            reports.push(SourceReport { name, formats, env, spans, facts: Default::default(), contradicts: 0 });
        }
        for report in &mut reports {
            report.tally(&store.facts(Selection::Repository(&report.name))?.facts);
        }
        render::print(format, &json!({ "sources": reports }), || render::sources::sources(&reports))
    }

    /// Each with the folder that its files are named within.
    fn sources(&self, prefix: &str) -> Result<Vec<(Source, PathBuf)>> {
        if let Some(folder) = self.files.iter().find(|path| path.is_dir()) {
            bail!("{0} is a folder; name its files, as in {0}/*.json", folder.display());
        }
        let env = match self.env.as_deref().map(str::trim) {
            Some("") => bail!("--env needs a name, such as production"),
            env => env.map(|env| cr_config::environment(&env.to_lowercase()).to_owned()),
        };
        let groups: Vec<&[PathBuf]> =
            if self.name.is_some() { vec![&self.files] } else { self.files.chunks(1).collect() };
        let mut sources: Vec<(Source, PathBuf)> = Vec::new();
        for paths in groups {
            let (folder, files) = within_one_folder(paths)?;
            let name = match self.name.as_deref().map(|name| name.trim().trim_start_matches(prefix)) {
                Some("") => bail!("--name needs a name, such as rabbit-production"),
                None if paths[0] == Path::new("-") => bail!("the standard input needs a --name"),
                name => format!("{prefix}{}", name.unwrap_or(&files[0].name)),
            };
            if sources.iter().any(|(other, _)| other.name == name) {
                bail!("two of the files would be `{name}`; read them one at a time, each with its own --name");
            }
            sources.push((Source { name, files, env: env.clone() }, folder));
        }
        Ok(sources)
    }
}

fn within_one_folder(paths: &[PathBuf]) -> Result<(PathBuf, Vec<File>)> {
    let resolve = |path: &PathBuf| {
        let whole = path::absolute(path)?;
        let folder = whole.parent().and_then(|folder| folder.canonicalize().ok());
        Ok(folder.zip(whole.file_name()).map_or(whole.clone(), |(folder, name)| folder.join(name)))
    };
    let whole = paths.iter().map(resolve).collect::<Result<Vec<_>>>()?;
    let holds_all = |folder: &&Path| whole.iter().all(|path| path.starts_with(folder));
    let folder = whole[0].ancestors().skip(1).find(holds_all).unwrap_or(Path::new(""));
    let file = |(path, whole): (&PathBuf, &PathBuf)| File {
        path: path.clone(),
        name: whole.strip_prefix(folder).unwrap_or(whole).to_string_lossy().replace('\\', "/"),
    };
    Ok((folder.to_owned(), paths.iter().zip(&whole).map(file).collect()))
}
