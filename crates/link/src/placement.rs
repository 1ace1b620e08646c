//! Where a service runs: which workloads are its own, and what its variables are in each.

use std::collections::BTreeSet;
use std::rc::Rc;

use cr_graph::Urn;
use cr_graph::claim::{About, Proxy, Variables, Workload};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::notes::{NoteReader, NoteWriter};
use crate::output::Stated;
use crate::services::{ServiceNote, Services, named_anywhere, plain_name};
use crate::technology;

/// One way in which a service is run.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Placement {
    pub env: Option<String>,
    /// The manifests within which its bare hosts hold.
    pub network: Option<String>,
    pub variables: Variables,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct WorkloadNote {
    pub repo: String,
    pub env: Option<String>,
    pub workload: Workload,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct ProxyNote {
    pub holder: Urn,
    pub env: Option<String>,
    pub proxy: Proxy,
}

pub fn take_notes(Stated { claim, at }: Stated, notes: &mut NoteWriter) {
    let repo = &at.repo;
    match &claim.about {
        About::Service { folder, names } if claim.holder.as_str().starts_with("cr:service:") => {
            let note = ServiceNote { urn: claim.holder.clone(), folder: folder.clone(), names: names.clone() };
            notes.add(format!("services {repo}"), &note);
            note.plain_names().for_each(|name| notes.add(format!("service {name}"), &note));
        }
        About::Workload(workload) => {
            let note = WorkloadNote { repo: repo.clone(), env: at.env.clone(), workload: workload.clone() };
            notes.add(format!("workloads {repo}"), &note);
            note.outside_names().iter().for_each(|name| notes.add(format!("runs {name}"), &note));
            for host in workload.hosts.iter().map(|host| host.to_lowercase()) {
                notes.add(format!("host-in {} {host}", workload.network), &note);
                if !note.is_stock() {
                    notes.add(format!("host {host}"), &note);
                }
            }
        }
        About::Proxy(proxy) => {
            let note = ProxyNote { holder: claim.holder.clone(), env: at.env.clone(), proxy: proxy.clone() };
            if proxy.is_gateway {
                return notes.add(format!("gateway {}", claim.holder), &note);
            }
            notes.add(format!("proxies {}", proxy.network.as_ref().unwrap_or(repo)), &note);
            proxy.host.iter().for_each(|host| notes.add(format!("proxies-at {}", host.to_lowercase()), &note));
        }
        _ => {}
    }
}

/// The placements of the holder of `claims`. `shared` are the variables of its whole repository.
pub fn of(claims: &[Stated], shared: &[Stated], reader: &NoteReader) -> Vec<Placement> {
    let service = claims.iter().find_map(|it| match &it.claim.about {
        About::Service { folder, names } => {
            Some(ServiceNote { urn: it.claim.holder.clone(), folder: folder.clone(), names: names.clone() })
        }
        _ => None,
    });
    let workloads = service.map(|service| workloads_of(&service, reader)).unwrap_or_default();
    let files = || {
        shared.iter().chain(claims).filter_map(|it| match &it.claim.about {
            About::Variables(variables) => Some((&it.at.env, variables)),
            _ => None,
        })
    };
    let of_workloads = workloads.iter().map(|it| &it.env);
    let envs: BTreeSet<&Option<String>> = of_workloads.chain(files().map(|(env, _)| env)).chain([&None]).collect();

    let mut placements = BTreeSet::new();
    for env in envs {
        let mut variables = Variables::new();
        for wanted in BTreeSet::from([&None, env]) {
            files().filter(|(own, _)| *own == wanted).for_each(|(_, file)| lay_over(&mut variables, file));
        }
        let running = in_environment(&workloads, env.as_deref());
        if running.is_empty() && (workloads.is_empty() || env.is_some()) {
            placements.insert(Placement { env: env.clone(), network: None, variables: variables.clone() });
        }
        for WorkloadNote { workload, .. } in running {
            let mut variables = variables.clone();
            lay_over(&mut variables, &workload.variables);
            placements.insert(Placement { env: env.clone(), network: Some(workload.network.clone()), variables });
        }
    }
    placements.into_iter().collect()
}

/// The workloads of an environment, and the general ones that none of those overrides.
pub fn in_environment<'a>(workloads: &'a [WorkloadNote], env: Option<&str>) -> Vec<&'a WorkloadNote> {
    let is_overridden = |general: &Workload| {
        let mut own = workloads.iter().filter(|it| env.is_some() && it.env.as_deref() == env);
        own.any(|it| it.workload.network == general.network && it.workload.name == general.name)
    };
    let applies = |it: &&WorkloadNote| it.env.as_deref() == env || it.env.is_none() && !is_overridden(&it.workload);
    workloads.iter().filter(applies).collect()
}

pub fn workloads_of(service: &ServiceNote, reader: &NoteReader) -> Vec<WorkloadNote> {
    let keys = service.plain_names().map(|name| format!("runs {name}"));
    let by_service = |workloads: Rc<Vec<WorkloadNote>>| {
        let mut running: FxHashMap<Urn, Vec<WorkloadNote>> = FxHashMap::default();
        for (service, workload) in workloads.iter().filter_map(|it| Some((it.service(reader)?, it))) {
            running.entry(service).or_default().push(workload.clone());
        }
        running
    };
    let keys = keys.chain([format!("workloads {}", service.urn.repo())]);
    let lists: Vec<_> = keys.map(|key| reader.index(key, by_service)).collect();
    let own: BTreeSet<&WorkloadNote> = lists.iter().filter_map(|list| list.get(&service.urn)).flatten().collect();
    own.into_iter().cloned().collect()
}

/// The service of this name: in `repo` if it has one, and otherwise the only one anywhere.
pub fn service_named(name: &str, repo: &str, reader: &NoteReader) -> Option<Urn> {
    let name = plain_name(name);
    Services::of(repo, reader).named(&name).or_else(|| named_anywhere(&name, reader))
}

impl WorkloadNote {
    /// The service that it runs: by the folder that it is built from, or else by name.
    pub fn service(&self, reader: &NoteReader) -> Option<Urn> {
        let (services, folders) = (Services::of(&self.repo, reader), &self.workload.folders);
        let by_folder =
            |folder: &String| services.at(folder).or_else(|| services.above(folder)).or_else(|| services.below(folder));
        let by_own_name = || {
            let names = self.image_name().into_iter().chain([self.workload.name.as_str()]).map(plain_name);
            names.filter(|_| !self.is_stock()).find_map(|name| services.named(&name))
        };
        let by_root = || services.at("").filter(|_| folders.iter().any(String::is_empty));
        let by_outside_name = || self.outside_names().iter().find_map(|name| named_anywhere(name, reader));
        let built = folders.iter().filter(|folder| !folder.is_empty()).find_map(by_folder);
        built.or_else(by_own_name).or_else(by_root).or_else(by_outside_name)
    }

    /// `orders` of `registry.example/acme/orders:1.2`.
    pub fn image_name(&self) -> Option<&str> {
        self.workload.image.as_deref()?.rsplit('/').next()?.split([':', '@']).next()
    }

    pub fn is_stock(&self) -> bool {
        self.image_name().is_some_and(technology::is_stock_image)
    }

    /// The names by which it may run a service of another repository. What is built here runs none, and neither does an
    /// official image, whose name has no slash and differs from the workload's.
    fn outside_names(&self) -> Vec<String> {
        let Workload { folders, image, name, .. } = &self.workload;
        let is_outside = |folder: &&String| folder.starts_with("..");
        if self.is_stock() || !folders.iter().all(|folder| is_outside(&folder)) {
            return Vec::new();
        }
        let is_own_image = image.as_ref().is_none_or(|image| image.contains(['/', '$']));
        let names = folders.iter().map(String::as_str).chain(self.image_name()).chain(is_own_image.then_some(&**name));
        names.map(plain_name).filter(|name| !name.is_empty()).collect()
    }
}

fn lay_over(variables: &mut Variables, others: &Variables) {
    for (name, variable) in others {
        if variables.get(name).is_none_or(|earlier| earlier.set_by <= variable.set_by) {
            variables.insert(name.clone(), variable.clone());
        }
    }
}

impl Placement {
    /// What sets this placement apart from those that it does not compete with.
    pub fn setting(&self) -> String {
        format!("{} {}", self.network.as_deref().unwrap_or_default(), self.env.as_deref().unwrap_or_default())
    }
}
