//! The values of a template.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;

use super::UNKNOWN;
use crate::yaml::{self, Node};

/// `set` can make a map hold itself, or hold another many times over.
const MAX_WRITTEN: usize = 1 << 20;
const MAX_DEPTH: usize = 64;

#[derive(Clone)]
pub enum Value {
    Unknown,
    Nil,
    Bool(bool),
    Number(f64),
    Text(Rc<str>),
    List(Rc<[Value]>),
    /// In an open one, a missing key is unknown.
    Map {
        entries: Rc<RefCell<BTreeMap<String, Value>>>,
        is_open: bool,
    },
}

impl Value {
    pub fn text(text: &str) -> Self {
        if text == UNKNOWN || text.len() > MAX_WRITTEN { Self::Unknown } else { Self::Text(text.into()) }
    }

    pub fn map(entries: impl IntoIterator<Item = (String, Value)>) -> Self {
        Self::Map { entries: Rc::new(RefCell::new(entries.into_iter().collect())), is_open: false }
    }

    pub fn open_map(entries: impl IntoIterator<Item = (String, Value)>) -> Self {
        Self::Map { entries: Rc::new(RefCell::new(entries.into_iter().collect())), is_open: true }
    }

    pub fn of(node: &Node) -> Self {
        match &node.value {
            yaml::Value::Null => Self::Nil,
            yaml::Value::Literal(text) => {
                node.as_bool().map_or_else(|| text.parse().map_or(Self::Unknown, Self::Number), Self::Bool)
            }
            yaml::Value::Text(text) => node.as_bool_1_1().map_or_else(|| Self::text(text), Self::Bool),
            yaml::Value::List(items) => Self::List(items.iter().map(Self::of).collect()),
            yaml::Value::Map(_) => Self::map(node.entries().map(|(key, it)| (key.to_owned(), Self::of(it)))),
        }
    }

    /// As one file of values is laid over another: maps are merged, and null takes a key away.
    pub fn overlaid(&self, over: &Self) -> Self {
        let mut merged: BTreeMap<_, _> = self.entries().into_iter().collect();
        for (key, value) in over.entries() {
            match (merged.remove(&key), value) {
                (Some(_), Self::Nil) => None,
                (Some(below @ Self::Map { .. }), value @ Self::Map { .. }) => {
                    merged.insert(key, below.overlaid(&value))
                }
                (_, value) => merged.insert(key, value),
            };
        }
        Self::map(merged)
    }

    pub fn get(&self, key: &str) -> Self {
        match self {
            Self::Map { entries, is_open } => {
                entries.borrow().get(key).cloned().unwrap_or(if *is_open { Self::Unknown } else { Self::Nil })
            }
            Self::Nil => Self::Nil,
            _ => Self::Unknown,
        }
    }

    pub fn entries(&self) -> Vec<(String, Value)> {
        if let Self::Map { entries, .. } = self { entries.borrow().clone().into_iter().collect() } else { Vec::new() }
    }

    /// False, zero, nil and what is empty are false.
    pub fn truth(&self) -> Option<bool> {
        Some(match self {
            Self::Unknown => return None,
            Self::Nil => false,
            Self::Bool(value) => *value,
            Self::Number(number) => *number != 0.0,
            Self::Text(text) => !text.is_empty(),
            Self::List(items) => !items.is_empty(),
            Self::Map { entries, is_open } => *is_open || !entries.borrow().is_empty(),
        })
    }

    /// What it prints as, unless a part of that is unknown.
    pub fn known(&self) -> Option<String> {
        Some(self.printed()).filter(|text| !text.contains(UNKNOWN))
    }

    pub fn printed(&self) -> String {
        match self {
            Self::Nil => String::new(),
            Self::Bool(value) => value.to_string(),
            Self::Number(number) => number.to_string(),
            Self::Text(text) => text.to_string(),
            Self::Unknown | Self::List(_) | Self::Map { .. } => UNKNOWN.to_owned(),
        }
    }

    /// A block, so that more of it can follow, whose items are each on one line.
    pub fn to_yaml(&self) -> String {
        let mut out = String::new();
        let mut line = |start: String, item: &Value| {
            out.extend([if out.is_empty() { "" } else { "\n" }, &start]);
            item.write_flow(&mut out, 0);
        };
        match self {
            Self::List(items) if !items.is_empty() => items.iter().for_each(|item| line("- ".to_owned(), item)),
            Self::Map { .. } if self.truth() == Some(true) => {
                self.entries().iter().for_each(|(key, item)| line(format!("{key:?}: "), item))
            }
            _ => line(String::new(), self),
        }
        out
    }

    pub fn write_flow(&self, out: &mut String, depth: usize) {
        if out.len() > MAX_WRITTEN {
            return;
        }
        let (brackets, members) = match self {
            Self::List(items) if depth < MAX_DEPTH => {
                ("[]", items.iter().map(|it| (String::new(), it.clone())).collect())
            }
            Self::Map { .. } if depth < MAX_DEPTH => {
                ("{}", Vec::from_iter(self.entries().into_iter().map(|(key, it)| (format!("{key:?}: "), it))))
            }
            Self::Nil => return out.push_str("null"),
            Self::Bool(_) | Self::Number(_) => return out.push_str(&self.printed()),
            _ => return out.push_str(&format!("{:?}", self.printed())),
        };
        out.push_str(&brackets[..1]);
        for (position, (key, member)) in members.iter().enumerate() {
            out.extend([if position == 0 { "" } else { ", " }, key]);
            member.write_flow(out, depth + 1);
        }
        out.push_str(&brackets[1..]);
    }
}

impl From<Option<bool>> for Value {
    fn from(truth: Option<bool>) -> Self {
        truth.map_or(Self::Unknown, Self::Bool)
    }
}
