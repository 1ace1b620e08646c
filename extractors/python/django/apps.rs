//! The label of the application that a model belongs to.

use std::cell::OnceCell;

use rustc_hash::FxHashMap;

use super::settings;
use crate::python::objects::{imported, library_bases};
use cr_rules::prelude::*;

#[derive(Default)]
struct Apps(OnceCell<Folders>);

/// Labels by the folder of their package.
#[derive(Default)]
struct Folders {
    installed: FxHashMap<String, String>,
    configured: FxHashMap<String, String>,
}

/// That of the innermost application around the file. Call it once every file is loaded.
pub fn label_of(cx: &Cx, file: FileId) -> String {
    let (apps, path) = (cx.state::<Apps>(), cx.project().path(file));
    let Folders { installed, configured } = apps.0.get_or_init(|| folders(cx));
    let around = paths::ancestors(path).find_map(|folder| installed.get(folder));
    let nearest = paths::ancestors(path).find_map(|folder| configured.get(folder).or(installed.get(folder)));
    // A list of installed applications that is not wholly known may hide the nearer one.
    let is_complete = || {
        settings::setting(cx, "INSTALLED_APPS").is_some_and(|it| it.flatten().iter().all(|it| it.as_str().is_some()))
    };
    let by_layout = || {
        let package = paths::ancestors(path)
            .find(|folder| ["models", "migrations"].contains(&paths::file_name(folder)))
            .unwrap_or(path);
        paths::file_name(paths::parent(package)).to_owned()
    };
    around.filter(|_| is_complete()).or(nearest).cloned().unwrap_or_else(by_layout)
}

fn folders(cx: &Cx) -> Folders {
    let is_config = |class: &&Rc<Class>| library_bases(cx, class).iter().any(|base| base.name() == "AppConfig");
    let configured = cx.classes().iter().filter(is_config).filter_map(|class| of_config(cx, class)).collect();
    let mut folders = Folders { configured, ..Folders::default() };
    let Some((listed, file)) = settings::located(cx, "INSTALLED_APPS") else { return folders };
    for name in listed.flatten().iter().filter_map(Value::as_str) {
        let app = match cx.project().resolve_python(file, name).and_then(|module| module.folder) {
            Some(folder) => {
                let label =
                    folders.configured.get(&folder).map_or(paths::file_name(&folder), String::as_str).to_owned();
                Some((folder, label))
            }
            None => imported(cx, file, name).class().and_then(|class| of_config(cx, class)),
        };
        folders.installed.extend(app);
    }
    folders
}

fn of_config(cx: &Cx, class: &Rc<Class>) -> Option<(String, String)> {
    let (name, file) = (cx.declared_value(class, "name")?.to_text("name").by_default().literal(), class.site().file);
    let folder = cx.project().resolve_python(file, &name).and_then(|module| module.folder);
    let label = cx.declared_value(class, "label");
    let label = label.as_ref().and_then(Value::as_str).or(name.rsplit('.').next())?;
    Some((folder.unwrap_or(paths::parent(cx.project().path(file)).to_owned()), label.to_owned()))
}
