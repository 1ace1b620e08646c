//! The package that a library value comes from, as a manifest names it.

use std::cell::OnceCell;
use std::rc::Rc;

use cr_project::{Project, Unit};
use cr_resolve::{Language, Name, Resolver, Term};

use crate::packs::is_covered;

const PYTHON_MODULES: &str = "abc aifc annotationlib antigravity argparse array ast asynchat asyncio asyncore atexit audioop \
    base64 bdb binascii bisect builtins bz2 cProfile calendar cgi cgitb chunk cmath cmd code codecs \
    codeop collections colorsys compileall compression concurrent configparser contextlib contextvars \
    copy copyreg crypt csv ctypes curses dataclasses datetime dbm decimal difflib dis distutils doctest \
    email encodings ensurepip enum errno faulthandler fcntl filecmp fileinput fnmatch fractions ftplib \
    functools gc genericpath getopt getpass gettext glob graphlib grp gzip hashlib heapq hmac html http \
    idlelib imaplib imghdr imp importlib inspect io ipaddress itertools json keyword lib2to3 linecache \
    locale logging lzma mailbox mailcap marshal math mimetypes mmap modulefinder msilib msvcrt \
    multiprocessing netrc nis nntplib nt ntpath nturl2path numbers opcode operator optparse os \
    ossaudiodev pathlib pdb pickle pickletools pipes pkgutil platform plistlib poplib posix posixpath \
    pprint profile pstats pty pwd py_compile pyclbr pydoc pydoc_data pyexpat queue quopri random re \
    readline reprlib resource rlcompleter runpy sched secrets select selectors shelve shlex shutil \
    signal site smtpd smtplib sndhdr socket socketserver spwd sqlite3 sre_compile sre_constants \
    sre_parse ssl stat statistics string stringprep struct subprocess sunau symtable sys sysconfig \
    syslog tabnanny tarfile telnetlib tempfile termios textwrap this threading time timeit tkinter token \
    tokenize tomllib trace traceback tracemalloc tty turtle turtledemo types typing unicodedata unittest \
    urllib uu uuid venv warnings wave weakref webbrowser winreg winsound wsgiref xdrlib xml xmlrpc \
    zipapp zipfile zipimport zlib zoneinfo";
const NODE_MODULES: &str = "assert async_hooks buffer child_process cluster console crypto dgram dns events fs http http2 https \
    module net os path perf_hooks process querystring readline stream test timers tls url util v8 vm \
    worker_threads zlib";
/// These give back what the program put into them, and so do hooks such as `useClient`.
const CARRIERS: [&str; 9] =
    ["inject", "getContext", "defineProps", "withDefaults", "ref", "shallowRef", "computed", "Depends", "Provide"];

/// These are handed paths and statements only to document or record them.
const DESCRIBERS: [&str; 5] = ["openapi\\", "swagger\\", "nestjs/swagger", "opentelemetry", "sentry"];

pub enum Provider {
    /// One without a rule.
    Package(String),
    /// The value could be anything.
    Unknown,
    /// The language itself, or a package that the team ignores.
    Harmless,
}

/// The unit's dependencies as Composer names them, read when a PHP class is first asked about.
#[derive(Default)]
pub struct Vendors(OnceCell<Vec<Required>>);

struct Required {
    package: String,
    /// Both in lower case, and without dashes and underscores.
    vendor: String,
    name: String,
}

pub fn provider_of(resolver: &Resolver, vendors: &Vendors, term: &Rc<Term>) -> Provider {
    let is_hook = |name: &str| name.strip_prefix("use").is_some_and(|it| it.starts_with(char::is_uppercase));
    let is_carried =
        term.chain().any(|it| it.is_call() && (CARRIERS.contains(&it.name().as_str()) || is_hook(&it.name())));
    provider_by_import(resolver, vendors, term, is_carried)
}

/// Whether any value that is reached from the term's import could be that of a package without a rule.
pub fn may_lack_rule(resolver: &Resolver, vendors: &Vendors, term: &Rc<Term>, import: Name) -> bool {
    match resolver.language() {
        // The rest of a dotted name tells the package.
        Language::Python => import != "global" && !among(PYTHON_MODULES, &import),
        _ => matches!(provider_by_import(resolver, vendors, term, false), Provider::Package(_)),
    }
}

fn among(modules: &str, name: &str) -> bool {
    modules.split(' ').any(|it| it == name)
}

fn provider_by_import(resolver: &Resolver, vendors: &Vendors, term: &Rc<Term>, is_carried: bool) -> Provider {
    let Some((root, import)) = term.chain().last().and_then(|root| Some((root, root.imported()?))) else {
        return Provider::Harmless;
    };
    let is_on_variable = term.chain().count() > 2 && !term.chain().any(|it| it.is_call());
    let unit = resolver.unit();
    let package = match resolver.language() {
        _ if DESCRIBERS.iter().any(|it| import.to_lowercase().contains(it)) => return Provider::Harmless,
        _ if import == "unread" || import == "abstract" || import == "generated code" || is_carried => {
            return Provider::Unknown;
        }
        _ if import == "global" => return if is_on_variable { Provider::Unknown } else { Provider::Harmless },
        Language::TypeScript => {
            let name =
                import.splitn(3, '/').take(1 + usize::from(import.starts_with('@'))).collect::<Vec<_>>().join("/");
            (!among(NODE_MODULES, &name) && !name.starts_with("Function.")).then_some(name)
        }
        Language::Python => (!among(PYTHON_MODULES, &import)).then(|| distribution(unit, term, &import)),
        Language::Go => go_module(unit, &import),
        Language::Java => java_library(unit, &import),
        // A function outside any namespace is PHP's own.
        Language::Php if !import.contains('\\') && term.parent().is_none() => None,
        Language::Php => composer_package(vendors.of(unit), &import)
            .or_else(|| Some(import.split('\\').take(2).collect::<Vec<_>>().join("\\"))),
    };
    let ignored = &resolver.project().config().sections.packages.ignore;
    match package {
        None => Provider::Harmless,
        Some(name) if ignored.iter().any(|it| *it == name || import.starts_with(it.trim_start_matches('\\'))) => {
            Provider::Harmless
        }
        Some(name) if is_covered(&name) || has_own_pack(resolver.project(), &name) => Provider::Unknown,
        // `google` and `azure` hold many packages, so a rule for one says nothing of the others.
        Some(name)
            if root.is_modelled() && (resolver.language() != Language::Python || name == import.replace('_', "-")) =>
        {
            Provider::Unknown
        }
        Some(name) => Provider::Package(name),
    }
}

pub fn is_covered_or_ignored(project: &Project, package: &str) -> bool {
    let ignored = &project.config().sections.packages.ignore;
    is_covered(package) || has_own_pack(project, package) || ignored.iter().any(|it| it == package)
}

fn has_own_pack(project: &Project, package: &str) -> bool {
    project.config().packs.iter().any(|pack| pack.libraries().any(|it| it == package))
}

/// The required module that holds a package, without its major version. The standard library's paths have no host.
fn go_module(unit: &Unit, package: &str) -> Option<String> {
    let required = unit.dependencies.iter().map(|it| cr_resolve::without_version(it));
    let holder = required.filter(|it| cr_project::paths::is_under(package, it)).max_by_key(String::len);
    package.split('/').next()?.contains('.').then(|| holder.unwrap_or_else(|| package.to_owned()))
}

/// Nothing says which artifact holds a package. It is named by the one dependency of its group, or else by its first words.
fn java_library(unit: &Unit, package: &str) -> Option<String> {
    let is_in = |group: &str| package.strip_prefix(group).is_some_and(|it| it.is_empty() || it.starts_with('.'));
    let of_group =
        Vec::from_iter(unit.dependencies.iter().filter(|it| it.split_once(':').is_some_and(|it| is_in(it.0))));
    let mut starts = package.match_indices('.').map(|(at, _)| &package[..at]).chain([package]);
    let third = package.split('.').nth(2).unwrap_or_default();
    match of_group[..] {
        _ if ["java", "environment", "lombok", "org.slf4j", "io.swagger", "cn.dev33.satoken"]
            .into_iter()
            .any(is_in) =>
        {
            None
        }
        _ if let Some(covered) = starts.find(|it| is_covered(it)) => Some(covered.to_owned()),
        // A short group, such as `org.springframework`, may have many libraries that come in through others.
        [only] if only.split(':').next().is_some_and(|it| it.split('.').count() > 2) || only.contains(third) => {
            Some(only.clone())
        }
        _ => Some(package.split('.').take(3).collect::<Vec<_>>().join(".")),
    }
}

/// The dependency whose name is most like the module's dotted name, or else the module's own.
fn distribution(unit: &Unit, term: &Rc<Term>, module: &str) -> String {
    let (dotted, top) =
        (term.to_string().to_lowercase().replace(['_', '.'], "-"), module.to_lowercase().replace('_', "-"));
    let is_start =
        |name: &&String| dotted.strip_prefix(*name).is_some_and(|rest| rest.is_empty() || rest.starts_with(['-', '(']));
    let holds = |name: &&String| {
        name.trim_start_matches("py") == top || name.split('-').any(|word| word == top) && !is_covered(name)
    };
    let all = || unit.dependencies.iter();
    all().filter(is_start).max_by_key(|name| name.len()).or_else(|| all().find(holds)).cloned().unwrap_or(top)
}

/// The dependency whose `vendor/name` has most in common with the namespace.
fn composer_package(required: &[Required], class: &str) -> Option<String> {
    let parts: Vec<String> = class.split('\\').map(plain).collect();
    if parts[0] == "illuminate" {
        return Some("laravel/framework".to_owned());
    }
    let score = |Required { package, vendor, name }: &Required| {
        let (has_vendor, bare) = (*vendor == parts[0], name.trim_start_matches("laravel").trim_end_matches("bundle"));
        let has_name = parts.iter().take(3).any(|part| name == part || bare == part);
        let is_only = || required.iter().filter(|it| it.vendor == *vendor).count() == 1;
        let is_like = |part: &String| {
            name.len().min(part.len()) > 2 && (name.contains(part) || part.contains(name) || vendor.starts_with(part))
        };
        let is_loose = || {
            (has_name || is_like(&parts[0]) || parts.len() == 1 && name.ends_with(&parts[0])) && !is_covered(package)
        };
        let fits = if has_vendor { has_name || is_only() } else { is_loose() };
        fits.then_some((has_vendor, has_name))
    };
    required.iter().filter_map(|it| Some((score(it)?, &it.package))).max().map(|(_, package)| package.clone())
}

impl Vendors {
    fn of(&self, unit: &Unit) -> &[Required] {
        let read = |package: &String| {
            let (vendor, name) = package.split_once('/')?;
            Some(Required { package: package.clone(), vendor: plain(vendor), name: plain(name) })
        };
        self.0.get_or_init(|| unit.dependencies.iter().filter_map(read).collect())
    }
}

fn plain(name: &str) -> String {
    name.to_lowercase().replace(['-', '_'], "")
}
