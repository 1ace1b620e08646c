//! Gives endpoints the fields that they take and return, and functions those that they read and send.

use std::collections::BTreeMap;
use std::mem::take;

use cr_graph::{Properties, Subject, Urn, Value};
use cr_rules::fields::Consumption;
use cr_rules::findings::{Kind, UnitFindings};
use rustc_hash::FxHashMap;

use super::Observer;

impl Observer<'_> {
    /// These describe nodes that have been observed, and witness nothing. Their long lists leave the findings.
    pub(super) fn add_bodies(&mut self, units: &mut [UnitFindings]) {
        let mut added: FxHashMap<Urn, Properties> = FxHashMap::default();
        let mut consumed: BTreeMap<Urn, Vec<Value>> = BTreeMap::new();
        for UnitFindings { unit, findings } in units {
            for finding in findings {
                match &mut finding.kind {
                    Kind::Contract(it) => {
                        let lists = [
                            ("takes", &mut it.takes),
                            ("requires", &mut it.requires),
                            ("returns", &mut it.returns),
                            ("requestTypes", &mut it.request_types),
                            ("responseTypes", &mut it.response_types),
                            ("outline", &mut it.outline),
                        ];
                        let urn = Urn::endpoint(self.scope(*unit), &it.method, &it.path);
                        let properties = added.entry(urn).or_default();
                        for (key, fields) in lists.into_iter().filter(|(_, fields)| !fields.is_empty()) {
                            if !properties.contains_key(key) {
                                properties.insert(key.into(), take(fields).into());
                            }
                        }
                    }
                    Kind::Consumption(it) => {
                        let actor = self.actor(*unit, it.by.as_ref(), finding.site);
                        consumed.entry(actor).or_default().push(self.consumption(it, finding.site.line));
                    }
                    _ => {}
                }
            }
        }
        for (actor, mut all) in consumed {
            all.sort();
            added.entry(actor).or_default().insert("consumes".into(), all.into());
        }
        for observation in &mut self.observations {
            if let Subject::Node(node) = &mut observation.subject {
                node.properties.extend(added.remove(&node.urn).into_iter().flatten());
            }
        }
    }

    fn consumption(&self, consumption: &mut Consumption, line: u32) -> Value {
        let mut entry = Properties::from_iter([("line".into(), Value::Integer(line.into()))]);
        if let Some(reads) = &consumption.reads {
            let reads =
                reads.iter().map(|(path, site)| format!("{path} {}:{}", self.project.path(site.file), site.line));
            entry.insert("reads".into(), reads.collect::<Vec<_>>().into());
        }
        if consumption.sends.iter().any(|body| body != &["*"]) {
            entry.insert("sends".into(), take(&mut consumption.sends).into());
        }
        let lists = [("expects", &mut consumption.expects), ("returns", &mut consumption.returns)];
        entry.extend(lists.into_iter().filter(|(_, it)| !it.is_empty()).map(|(key, it)| (key.into(), take(it).into())));
        Value::Map(entry)
    }
}
