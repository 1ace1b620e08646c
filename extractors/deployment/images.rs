//! Dockerfiles, and the other files that say how a service is started.

use cr_formats::dotenv;
use cr_graph::claim::{SetBy, Variables};
use cr_grounding::ExtractorId;
use cr_project::{FileId, Project, UnitKind, paths};
use cr_resolve::Site;

use super::{Deployment, Placed, TEST, environment_of, set};

const ID: ExtractorId = ExtractorId::new("dockerfile@v3");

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
        let (mut variables, content) = (Variables::new(), project.read(*file).unwrap_or_default());
        for (line, text) in logical_lines(&content) {
            let (instruction, rest) = text.split_once(' ').unwrap_or_default();
            if is_dockerfile && instruction.eq_ignore_ascii_case("ENV") {
                assign(rest.trim(), &mut variables);
            } else if starts_programs || ["CMD", "ENTRYPOINT"].contains(&instruction) {
                let command = text.replace(['[', ']', '"', ','], " ").split_whitespace().collect::<Vec<_>>().join(" ");
                deployment.commands.push((Vec::new(), command, Site { file: *file, line }));
            }
        }
        if let Some(unit) = project.unit_of(*file).filter(|_| !variables.is_empty()) {
            let own = &project.units()[unit].path;
            let built = <[String; 1]>::try_from(go_programs(project, own, &content, &Variables::new()));
            let item = (built.map_or(own.clone(), |[only]| only), variables);
            deployment.variables.push(Placed {
                item,
                site: Site { file: *file, line: 1 },
                environment: environment_of(name),
                extractor: ID,
            });
        }
    }
}

/// The folders of the services that a Dockerfile, or a command, builds with `go`. A module may have several.
pub fn go_programs(project: &Project, context: &str, text: &str, arguments: &Variables) -> Vec<String> {
    let (mut variables, mut folder, mut found) = (arguments.clone(), String::new(), Vec::new());
    let is_service = |it: &String| project.unit_at(it).is_some_and(|it| project.units()[it].kind == UnitKind::Service);
    for (_, line) in logical_lines(text) {
        let line =
            dotenv::interpolate(&line, &|name| arguments.get(name).or(variables.get(name)).map(|it| it.value.clone()));
        if let Some(assignment) = line.strip_prefix("ARG ").or(line.strip_prefix("ENV ")) {
            assign(assignment.trim(), &mut variables);
        }
        for command in line.split(['&', ';']) {
            let words: Vec<_> =
                command.split_whitespace().map(|it| it.trim_matches(['"', '\'', '[', ']', ','])).collect();
            if let ["WORKDIR" | "cd", path] | ["RUN", "cd", path] = words[..] {
                folder = paths::join(if path.starts_with('/') { "" } else { &folder }, path);
            }
            let Some(start) = words.windows(2).position(|it| matches!(it, ["go", "build" | "install" | "run"])) else {
                continue;
            };
            let packages = words[start + 1..].windows(2).filter(|it| it[0] != "-o").map(|it| it[1]);
            // Where the context is copied to is not known, so any end of the path may be the folder.
            let program = packages.chain(["."]).filter(|it| !it.starts_with('-')).find_map(|package| {
                let path =
                    paths::join(&folder, if package.ends_with(".go") { paths::parent(package) } else { package });
                let ends = [&path[..]].into_iter().chain(path.match_indices('/').map(|(at, _)| &path[at + 1..]));
                ends.map(|end| paths::join(context, end)).find(|it| it != context && is_service(it))
            });
            found.extend(program.filter(|it| !found.contains(it)));
        }
    }
    found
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
