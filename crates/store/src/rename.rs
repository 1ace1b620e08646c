//! Gives a repository another name, without its code at hand.

use cr_graph::{Label, Observation, Origin, Scope, Subject, Urn, claim::About};
use serde::{Serialize, de::DeserializeOwned};
use serde_json::Value;

use crate::{
    Batch, Error, Repository, ShelvedLibrary,
    batch::check_name,
    library, sync,
    tables::{Lookup, Transaction, last_part},
};

pub(crate) fn rename(store: &dyn Transaction, old: &str, new: &str) -> Result<(), Error> {
    check_name(new)?;
    let repository = store.repository(old)?.ok_or_else(|| Error::UnknownRepository(old.to_owned()))?;
    if store.repository(new)?.is_some() {
        return Err(Error::RepositoryExists(new.to_owned()));
    }
    let renaming = Renaming { old, new };
    let stated = store.observations(Lookup::StatedBy(old))?;
    let observations = stated.iter().map(|row| renaming.observation(&row.observation)).collect();
    let libraries = library::left_by(store, &repository)?.into_iter();
    let libraries: Vec<_> = libraries.map(|shelved| ShelvedLibrary { repo: new.to_owned(), ..shelved }).collect();

    // No fact ends here, so the history gains nothing.
    sync::remove(store, old)?;
    let origin = Origin { repo: new.to_owned(), commit: repository.commit.clone() };
    store.save_repository(&Repository { name: new.to_owned(), digest: None, ..repository })?;
    store.replace_libraries(new, &libraries)?;
    sync::replace_observations(store, &Batch::new(origin, observations))?;

    let history = store.history()?;
    let renamed: Vec<_> = history.iter().map(|row| renaming.everywhere(row)).collect();
    if renamed != history {
        store.clear_history()?;
        store.append_history(&renamed)?;
    }
    Ok(())
}

struct Renaming<'a> {
    old: &'a str,
    new: &'a str,
}

impl Renaming<'_> {
    /// Also renames what was named after the repository.
    fn observation(&self, observation: &Observation) -> Observation {
        let mut observation = self.everywhere(observation);
        let follow = |name: &mut String| {
            if name == self.old {
                self.new.clone_into(name);
            } else if name == last_part(self.old) {
                last_part(self.new).clone_into(name);
            }
        };
        match &mut observation.subject {
            Subject::Node(node) if node.label == Label::Repository => self.new.clone_into(&mut node.name),
            Subject::Claim(claim) => {
                if let About::Service { names, .. } = &mut claim.about {
                    // Its first name may be the one in its manifest, which stays.
                    names.iter_mut().skip(1).for_each(follow);
                }
            }
            _ => {}
        }
        observation
    }

    /// URNs lie at many depths of a claim, so this goes through the stored form.
    fn everywhere<T: Clone + Serialize + DeserializeOwned>(&self, item: &T) -> T {
        let renamed = serde_json::to_value(item).and_then(|mut value| {
            self.rewrite("", &mut value);
            serde_json::from_value(value)
        });
        renamed.unwrap_or_else(|_| item.clone())
    }

    fn rewrite(&self, key: &str, value: &mut Value) {
        match value {
            Value::Object(entries) => entries.iter_mut().for_each(|(key, value)| self.rewrite(key, value)),
            Value::Array(items) => items.iter_mut().for_each(|item| self.rewrite(key, item)),
            Value::String(text) if key == "repo" && text == self.old => self.new.clone_into(text),
            Value::String(text) if text.starts_with("cr:") => *text = self.urn(text),
            Value::String(text) if key == "network" => {
                // `kubernetes:<repository>`, or `compose:<repository>:<folder>`.
                if let Some((kind, rest)) = text.split_once(':')
                    && let Some(rest) = rest.strip_prefix(self.old).filter(|it| it.is_empty() || it.starts_with(':'))
                {
                    *text = format!("{kind}:{}{rest}", self.new);
                }
            }
            _ => {}
        }
    }

    fn urn(&self, text: &str) -> String {
        if text == Urn::repository(self.old).as_str() {
            return Urn::repository(self.new).to_string();
        }
        let renamed = Urn::service(Scope { repo: self.new, service: "" });
        let mut parts: Vec<_> = text.splitn(6, ':').collect();
        if Urn::verbatim(text).repo() == self.old {
            parts[2] = renamed.as_str().split(':').nth(2).unwrap_or_default();
        }
        parts.join(":")
    }
}
