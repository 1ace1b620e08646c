//! Dockerfiles, and the other files that say how a service is started.

use cr_formats::dotenv;
use cr_graph::claim::{SetBy, Variables};
use cr_grounding::ExtractorId;
use cr_project::{FileId, Project, paths};
use cr_resolve::Site;

use super::{Deployment, Placed, TEST, environment_of, set};

const ID: ExtractorId = ExtractorId::new("dockerfile@v2");

pub fn read(project: &Project, files: &[FileId], deployment: &mut Deployment) {
    for file in files {
        let path = project.path(*file);
        let name = paths::file_name(path);
        let is_dockerfile = name.starts_with("Dockerfile") || name.to_ascii_lowercase().ends_with(".dockerfile");
        let starts_programs = name == "Procfile"
            || name.contains("entrypoint")
            || path.contains("supervisor") && project.summary(*file).is_none();
        if !(is_dockerfile || starts_programs) || environment_of(name) == Some(TEST) {
            continue;
        }
        let mut variables = Variables::new();
        for (line, text) in logical_lines(&project.read(*file).unwrap_or_default()) {
            let (instruction, rest) = text.split_once(' ').unwrap_or_default();
            if is_dockerfile && instruction.eq_ignore_ascii_case("ENV") {
                assign(rest.trim(), &mut variables);
            } else if starts_programs || ["CMD", "ENTRYPOINT"].contains(&instruction) {
                let command = text.replace(['[', ']', '"', ','], " ").split_whitespace().collect::<Vec<_>>().join(" ");
                deployment.commands.push((Vec::new(), command, Site { file: *file, line }));
            }
        }
        if let Some(unit) = project.unit_of(*file).filter(|_| !variables.is_empty()) {
            let item = (project.units()[unit].path.clone(), variables);
            deployment.variables.push(Placed {
                item,
                site: Site { file: *file, line: 1 },
                environment: environment_of(name),
                extractor: ID,
            });
        }
    }
}

/// `A=1 B="two words"`, or the older `A one value`.
fn assign(text: &str, variables: &mut Variables) {
    let mut pairs = Vec::new();
    let mut rest = text;
    while let Some((name, after)) = rest.split_once('=').filter(|(name, _)| !name.contains(' ')) {
        let end = after.chars().next().filter(|it| "\"'".contains(*it));
        let (value, after) = after[usize::from(end.is_some())..].split_once(end.unwrap_or(' ')).unwrap_or((after, ""));
        pairs.push((name, value));
        rest = after.trim_start();
    }
    if pairs.is_empty() {
        pairs.extend(text.split_once(' ').map(|(name, value)| (name, value.trim().trim_matches('"'))));
    }
    for (name, value) in pairs {
        let value = dotenv::interpolate(value, &|name| variables.get(name).map(|it| it.value.clone()));
        set(variables, name, &value, SetBy::Image);
    }
}

fn logical_lines(text: &str) -> Vec<(u32, String)> {
    let (mut lines, mut is_continued) = (Vec::<(u32, String)>::new(), false);
    for (number, line) in
        (1..).zip(text.lines().map(str::trim)).filter(|(_, line)| !line.is_empty() && !line.starts_with(['#', ';']))
    {
        let content = line.trim_end_matches('\\').replace('\t', " ");
        match lines.last_mut().filter(|_| is_continued) {
            Some((_, earlier)) => earlier.extend([" ", &content]),
            None => lines.push((number, content)),
        }
        is_continued = line.ends_with('\\');
    }
    lines
}
