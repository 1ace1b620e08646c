//! Finds the file that an import names, by each language's own rules, without touching the disk.

mod go;
mod java;
mod memo;
mod node;
mod php;
mod python;
mod script;

pub(crate) use go::GoModules;
pub(crate) use java::JavaClasses;
pub(crate) use php::{PhpModules, Sources};
pub use python::PythonModule;
pub(crate) use python::PythonModules;
pub(crate) use script::ScriptModules;
