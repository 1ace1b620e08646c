//! The files that hold a service's settings, and which of their values prevail.

use std::cell::OnceCell;
use std::collections::{BTreeMap, BTreeSet};

use cr_formats::properties::{self, Property};
use cr_rules::prelude::*;

const EXTENSIONS: [&str; 3] = ["yaml", "yml", "properties"];
const RESOURCES: &str = "src/main/resources";
const ACTIVE_PROFILES: [&str; 3] = ["spring.profiles.active", "quarkus.profile", "micronaut.environments"];
const DOCUMENT_PROFILES: [&str; 2] = ["spring.config.activate.on-profile", "spring.profiles"];
/// Where no active profile sets a key that is needed, these say most about the running system.
const DEPLOYED_PROFILES: [&str; 5] = ["prod", "production", "docker", "kubernetes", "k8s"];
const SERVER_KEYS: [&str; 3] = ["spring.cloud.config", "spring.cloud.nacos.config", "spring.cloud.consul.config"];

pub struct Setting {
    pub key: String,
    pub value: String,
    pub site: Site,
    /// It holds only under this profile, or this expression of profiles.
    profile: Option<String>,
    origin: Origin,
    /// The number of its document, in the order of reading.
    document: usize,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Origin {
    Own,
    /// The resources of a configuration server in the repository.
    Server,
    /// A file that seems to be what a server is given.
    Copy,
}

#[derive(Default)]
pub struct Sources {
    /// By their canonical keys, each from the weakest to the strongest.
    settings: BTreeMap<String, Vec<Setting>>,
    profiles: Vec<String>,
    read: BTreeSet<FileId>,
    documents: usize,
    /// There are further settings, in a file that is malformed or on a server.
    pub is_partial: bool,
}

impl Sources {
    pub fn of(cx: &Cx) -> Rc<Self> {
        cx.state::<OnceCell<Rc<Self>>>().get_or_init(|| Rc::new(Self::load(cx))).clone()
    }

    pub fn get(&self, key: &str) -> Option<&Setting> {
        self.prevailing(self.all(key))
    }

    /// Those that prevail at and below a key.
    pub fn under(&self, key: &str) -> impl Iterator<Item = &Setting> {
        let key = canonical(key);
        let below = self.settings.range(format!("{key}\0")..format!("{key}\u{1}")).map(|(_, all)| all);
        self.settings.get(&key).into_iter().chain(below).filter_map(|all| self.prevailing(all))
    }

    /// Whether it depends on the profile, or on what a server really has.
    pub fn varies(&self, key: &str) -> bool {
        let all = self.all(key);
        all.iter()
            .any(|it| it.origin == Origin::Copy || it.profile.is_some() && all.iter().any(|to| to.value != it.value))
    }

    pub fn may_set(&self, key: &str) -> bool {
        self.is_partial || !self.all(key).is_empty()
    }

    pub fn inactive(&self, key: &str) -> Option<&Setting> {
        self.all(key).iter().max_by_key(|it| it.profile.as_deref().is_some_and(|it| DEPLOYED_PROFILES.contains(&it)))
    }

    fn all(&self, key: &str) -> &[Setting] {
        self.settings.get(&canonical(key)).map_or(&[], Vec::as_slice)
    }

    fn prevailing<'s>(&self, all: &'s [Setting]) -> Option<&'s Setting> {
        let ranked = all.iter().filter_map(|it| Some((it, self.rank(it.profile.as_deref())?)));
        ranked.max_by_key(|(it, rank)| (it.origin, *rank)).map(|(it, _)| it)
    }

    /// Nothing unless the profile is active. A later one overrides an earlier one.
    fn rank(&self, profiles: Option<&str>) -> Option<usize> {
        let Some(profiles) = profiles else { return Some(0) };
        let position = |name: &str| self.profiles.iter().position(|it| it == name.trim()).map(|at| at + 1);
        let one = |name: &str| match name.trim().strip_prefix('!') {
            Some(other) => position(other).is_none().then_some(0),
            None => position(name),
        };
        let all = |names: &str| names.split('&').try_fold(0, |rank, name| Some(one(name)?.max(rank)));
        profiles.split([',', '|']).filter_map(all).max()
    }

    fn load(cx: &Cx) -> Self {
        let (mut sources, project) = (Self::default(), cx.project());
        let modules =
            project.java_dependencies(cx.unit().files.first().and_then(|it| project.unit_of(*it)).unwrap_or(0));
        let modules = modules.into_iter().filter_map(|it| Some(project.path(it).split_once("src/main/java/")?.0));
        let mut roots: Vec<_> = BTreeSet::from_iter(modules).into_iter().map(|it| format!("{it}{RESOURCES}")).collect();
        roots.insert(0, paths::join(&cx.unit().base, RESOURCES));
        let on_class_path = |name: &str| {
            let name = name.rsplit(':').next().unwrap_or(name).trim().trim_start_matches('/');
            roots.iter().find_map(|root| project.file(&paths::join(root, name)))
        };
        let named = cx.apply("propertySources", []).iter().flat_map(Value::flatten).collect::<Vec<_>>();
        let first = named
            .iter()
            .filter_map(Value::as_str)
            .filter(|it| !it.contains(":application."))
            .chain(["META-INF/microprofile-config.properties"]);
        first.filter_map(on_class_path).for_each(|file| sources.read(cx, file, None, Origin::Own));
        for stem in ["bootstrap", "config/bootstrap", "application", "config/application"] {
            sources.read_family(cx, &roots, stem, Origin::Own);
        }
        sources.activate(cx);
        let imports = sources.listed("spring.config.import");
        imports.iter().filter_map(|it| on_class_path(it)).for_each(|file| sources.read(cx, file, None, Origin::Own));
        let is_imported =
            imports.iter().any(|it| ["configserver:", "nacos:", "consul:"].iter().any(|at| it.contains(at)));
        let is_on = |key: &&str| {
            sources.under(key).next().is_some()
                && sources.get(&format!("{key}.enabled")).is_none_or(|it| it.value != "false")
        };
        let is_server = sources.under("spring.cloud.config.server").next().is_some();
        if !is_server && (is_imported || SERVER_KEYS.iter().any(is_on)) {
            sources.is_partial |= !sources.read_server(cx);
            sources.activate(cx);
        }
        sources.drop_replaced_lists();
        sources
    }

    /// Whether any of the server's files is in the repository.
    fn read_server(&mut self, cx: &Cx) -> bool {
        let project = cx.project();
        let stated = ["spring.cloud.config.name", "spring.application.name"].iter().find_map(|it| self.get(it));
        let name = stated.map_or(cx.unit().name.clone(), |it| by_default(&it.value).to_owned());
        let served =
            project.units().iter().filter(|it| it.dependencies.iter().any(|it| it.ends_with("-config-server")));
        let mut folders = Vec::new();
        for server in served.filter(|it| !it.is_workspace) {
            let (mut own, root) = (Self::default(), paths::join(&server.base, RESOURCES));
            for stem in ["bootstrap", "application"] {
                own.read_family(cx, std::slice::from_ref(&root), stem, Origin::Own);
            }
            let locations = own.listed("spring.cloud.config.server.native.search-locations");
            let locations = locations.iter().filter_map(|it| it.strip_prefix("classpath:"));
            let locations =
                locations.map(|it| paths::join(&root, it.replace("{application}", &name).trim_matches('/')));
            folders.extend(locations.map(|it| (it, Origin::Server)));
        }
        if folders.is_empty() {
            let is_its = |file: &FileId| {
                let (folder, own) = (paths::parent(project.path(*file)), paths::file_name(project.path(*file)));
                let rest = own.strip_prefix(&name).and_then(|it| it.rsplit_once('.')).map(|(rest, _)| rest);
                rest.is_some_and(|it| matches!(it, "" | "-dev" | "-prod"))
                    && (folder.to_lowercase().contains("config") || folder.contains("nacos"))
                    && !folder.contains("src/test")
            };
            let copy = EXTENSIONS.iter().flat_map(|it| project.files_with_extension(it)).find(is_its);
            folders.extend(copy.map(|it| (paths::parent(project.path(it)).to_owned(), Origin::Copy)));
        }
        let before = self.read.len();
        for stem in ["application", &name] {
            folders
                .iter()
                .for_each(|(folder, origin)| self.read_family(cx, std::slice::from_ref(folder), stem, *origin));
        }
        self.read.len() > before
    }

    fn activate(&mut self, cx: &Cx) {
        let in_command = |key: &str| {
            let value = |line: &str| Some(line.split_once(&format!("{key}="))?.1.split([' ', '"']).next()?.to_owned());
            cx.launch_commands().iter().find_map(|(line, _)| value(line))
        };
        let stated = |key: &&str| {
            let given = in_command(key).or_else(|| cx.setting(&key.to_uppercase().replace('.', "_")));
            let given = given.or_else(|| Some(self.listed(key).join(",")))?;
            let variable = given.strip_prefix("${").and_then(|it| cx.setting(it.split([':', '}']).next()?));
            Some(variable.unwrap_or_else(|| by_default(&given).to_owned()))
                .filter(|it| !it.is_empty() && !it.starts_with('@'))
        };
        let is_quarkus = cx.unit().dependencies.iter().any(|it| it.starts_with("io.quarkus"));
        let usual =
            || self.get("spring.profiles.default").map_or(if is_quarkus { "prod" } else { "default" }, |it| &it.value);
        let active = ACTIVE_PROFILES.iter().find_map(stated).unwrap_or_else(|| usual().to_owned());
        let mut profiles = self.listed("spring.profiles.include");
        for profile in active.split(',').map(str::trim) {
            profiles.push(profile.to_owned());
            profiles.extend(self.listed(&format!("spring.profiles.group.{profile}")));
        }
        self.profiles = profiles;
    }

    fn listed(&self, key: &str) -> Vec<String> {
        self.under(key).flat_map(|it| it.value.split(',')).map(|it| it.trim().to_owned()).collect()
    }

    /// The files of this name, and those of its profiles. A file in one folder hides that of its name in a later one.
    fn read_family(&mut self, cx: &Cx, folders: &[String], stem: &str, origin: Origin) {
        let (project, mut seen) = (cx.project(), BTreeSet::new());
        for (extension, folder) in EXTENSIONS.iter().flat_map(|it| folders.iter().map(move |folder| (it, folder))) {
            let start = paths::join(folder, stem);
            for file in project.files_under(paths::parent(&start)) {
                let rest = project
                    .path(file)
                    .strip_prefix(&start)
                    .filter(|it| !it.contains('/') && seen.insert((*it, extension)));
                match rest
                    .and_then(|it| it.strip_suffix(extension)?.strip_suffix('.'))
                    .map(|it| (it, it.strip_prefix('-')))
                {
                    Some(("", _)) => self.read(cx, file, None, origin),
                    Some((_, Some(profile))) => self.read(cx, file, Some(profile), origin),
                    _ => {}
                }
            }
        }
    }

    /// A list is taken whole from the strongest document that has it.
    fn drop_replaced_lists(&mut self) {
        let list_of = |key: &str| {
            let is_position =
                |(at, _): &(usize, &str)| key[at + 1..].split('\0').next().is_some_and(|it| it.parse::<u32>().is_ok());
            key.match_indices('\0').find(is_position).map(|(at, _)| key[..at].to_owned())
        };
        let mut strongest = BTreeMap::new();
        for (list, all) in self.settings.iter().filter_map(|(key, all)| Some((list_of(key)?, all))) {
            let best =
                all.iter().filter_map(|it| Some((it.origin, self.rank(it.profile.as_deref())?, it.document))).max();
            let known = strongest.entry(list).or_insert(best);
            *known = best.max(*known);
        }
        for (key, all) in &mut self.settings {
            if let Some((_, _, document)) = list_of(key).and_then(|it| strongest[&it])
                && all.iter().all(|it| it.document != document)
            {
                all.clear();
            }
        }
    }

    fn read(&mut self, cx: &Cx, file: FileId, profile: Option<&str>, origin: Origin) {
        let project = cx.project();
        let Some(text) = self.read.insert(file).then(|| project.read(file)).flatten() else { return };
        let documents = properties::documents(project.path(file), &text);
        let documents = documents.inspect_err(|error| project.note_malformed(file, error.line, &error.message));
        self.is_partial |= documents.is_err();
        for document in documents.unwrap_or_default() {
            self.documents += 1;
            let is_condition =
                |it: &&Property| DOCUMENT_PROFILES.contains(&it.key.split('[').next().unwrap_or_default());
            let conditions = Vec::from_iter(document.iter().filter(is_condition).map(|it| it.value.as_str())).join(",");
            let profile = Some(conditions.as_str()).filter(|it| !it.is_empty()).or(profile);
            for Property { key, value, line } in &document {
                // MicroProfile puts the profile before the key.
                let prefixed = key.strip_prefix('%').and_then(|it| it.split_once('.'));
                let (profile, key) = prefixed.map_or((profile, key.as_str()), |(profile, key)| (Some(profile), key));
                if profile != Some("test") {
                    let (profile, site) = (profile.map(str::to_owned), Site { file, line: *line });
                    let setting = Setting {
                        key: key.to_owned(),
                        value: value.clone(),
                        site,
                        profile,
                        origin,
                        document: self.documents,
                    };
                    self.settings.entry(canonical(key)).or_default().push(setting);
                }
            }
        }
    }
}

fn by_default(value: &str) -> &str {
    let inside = value.strip_prefix("${").and_then(|it| it.strip_suffix('}'));
    inside.map_or(value, |it| it.split_once(':').map_or("", |(_, default)| default.trim_start_matches('-')))
}

/// `a.b[0]."c.d"` has four.
pub fn segments(key: &str) -> impl Iterator<Item = &str> {
    let mut rest = key;
    std::iter::from_fn(move || {
        rest = Some(rest.trim_start_matches('.')).filter(|it| !it.is_empty())?;
        let enclosed = |open, close| rest.strip_prefix(open).map(|it| it.split_once(close).unwrap_or((it, "")));
        let plain = || rest.split_at(rest.find(['.', '[']).unwrap_or(rest.len()));
        let (segment, after) = enclosed('[', ']').or_else(|| enclosed('"', '"')).unwrap_or_else(plain);
        rest = after;
        Some(segment)
    })
}

/// `contextPath`, `context-path` and `context_path` are one key.
pub fn canonical(key: &str) -> String {
    Vec::from_iter(segments(key)).join("\0").replace(['-', '_'], "").to_lowercase()
}
