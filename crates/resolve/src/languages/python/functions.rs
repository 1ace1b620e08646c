//! Python's own functions.

use super::{patterns, text};
use crate::builtins::Builtin;
use crate::builtins::files::{base_name, extension, folder_of};
use crate::{Arguments, Name, Resolver, Value};

pub(super) const ENVIRONMENTS: &[&str] = &["os.environ.*!{get,setdefault,pop,items,keys,values,copy,update}"];

pub(super) const FUNCTIONS: &[Builtin] = &[
    (&["os.getenv", "os.environ.{get,setdefault,pop}"], |it, given| {
        Some(it.env(given.get(0, "key")?, given.get(1, "default")))
    }),
    (&["os.getcwd", "pathlib.Path.cwd"], |it, _| Some(it.working_folder())),
    (
        &[
            "os.path.{abspath,realpath,normpath}",
            "os.fspath",
            "textwrap.dedent",
            "inspect.cleandoc",
            "copy.{copy,deepcopy}",
            "contextlib.{closing,aclosing,nullcontext}",
            "urllib.parse.{quote,quote_plus}",
            "types.MappingProxyType",
        ],
        |_, given| given.at(0).cloned(),
    ),
    (&["global.str"], |it, given| Some(it.concat([(given.at(0)?.clone(), "value")]))),
    (&["global.int"], |_, given| given.at(0).filter(|value| value.as_str().is_none()).cloned()),
    (&["typing.NewType"], |_, given| given.get(1, "tp").cloned()),
    (&["typing.cast"], |it, given| {
        given.at(1).filter(|value| !value.is_vague()).cloned().or_else(|| {
            // A type may be named in quotes.
            given.at(0).map(|kind| if kind.as_text().is_some() { Value::Unknown } else { it.instance_of(kind) })
        })
    }),
    (&["global.{list,tuple,set,frozenset,sorted,reversed,iter}"], |it, given| match given.at(0) {
        Some(query @ Value::Term(_)) => Some(query.clone()),
        Some(items) => Some(it.listed(items)),
        None => Some(it.list([])),
    }),
    (&["global.{next,anext}"], |it, given| it.items(given.at(0)?).into_iter().next().filter(|_| given.at(1).is_none())),
    (&["global.dict", "collections.OrderedDict"], |it, given| {
        let first = given
            .at(0)
            .map(|first| if first.is_list() { it.dictionary_of_pairs(&it.items(first)) } else { first.clone() });
        let unknown = given.more_named.then_some(Value::Unknown);
        Some(
            it.merged(
                &first.into_iter().chain(unknown).chain([it.dictionary(given.named.clone())]).collect::<Vec<_>>(),
            ),
        )
    }),
    (&["dataclasses.field", "attrs.field", "attr.ib"], |it, given| {
        given
            .keyword("default")
            .cloned()
            .or_else(|| Some(it.call(given.keyword("default_factory")?, Default::default())))
    }),
    (&["global.enumerate"], |it, given| {
        Some(it.pairs(&it.listed(given.at(0).filter(|it| it.is_list() || it.as_str().is_some())?)))
    }),
    (&["global.zip"], |it, given| {
        let lists: Option<Vec<_>> =
            given.positional.iter().map(|list| list.is_list().then(|| it.items(list))).collect();
        let lists = lists?;
        let length = lists.iter().map(Vec::len).min()?;
        Some(it.list((0..length).map(|at| it.list(lists.iter().map(|list| list[at].clone())))))
    }),
    (&["global.range"], |it, given| {
        let (start, end) = match given.positional[..] {
            [Value::Number(end)] => (0.0, end),
            [Value::Number(start), Value::Number(end)] => (start, end),
            _ => return None,
        };
        (end - start <= 16.0).then(|| it.list((start as i64..end as i64).map(|number| Value::Number(number as f64))))
    }),
    (&["global.map"], |it, given| Some(it.map_items(given.at(1)?, given.at(0)?))),
    (&["global.filter"], |it, given| Some(it.filter_items(given.at(1)?, given.positional.first()?))),
    (&["itertools.chain"], |it, given| Some(it.concatenated(&given.positional))),
    (&["global.getattr"], |it, given| {
        let found = given
            .at(1)?
            .map(|name| name.to_key().zip(given.at(0)).map(|(key, of)| it.member(of, key)).unwrap_or_default());
        Some(it.or_default(&found, given.at(1)?.as_str().unwrap_or("value"), false, &mut || {
            given.at(2).cloned().unwrap_or(found.clone())
        }))
    }),
    (&["global.setattr"], |it, given| {
        let (target, names) = (given.at(0)?, given.at(1)?);
        if let Some(name) = names.to_key() {
            it.set_member(target, name, given.at(2)?.clone());
        } else if !it.is_probing() {
            // No member is known to hold the value, but a library may store whichever does.
            for (target, name) in target
                .alternatives()
                .iter()
                .flat_map(|target| names.alternatives().iter().map(move |name| (target, name)))
            {
                it.intercept(target, name.to_key().unwrap_or_default(), true);
            }
        }
        None
    }),
    (&["global.type"], |_, given| given.at(0)?.class().cloned().map(Value::Class)),
    (&["global.__import__", "importlib.import_module"], |it, given| {
        let package = given.get(1, "package").and_then(Value::as_text).map(|package| package.by_default().literal());
        Some(given.at(0)?.map(|name| {
            let name = name.as_text().map(|name| name.by_default());
            let Some(name) = name.as_ref().and_then(|name| name.as_str()) else { return Value::Unknown };
            let prefix =
                package.as_deref().filter(|_| name.starts_with('.') && !name.starts_with("..")).unwrap_or_default();
            it.import_module(it.site().file, &format!("{prefix}{name}"))
        }))
    }),
    (&["pkgutil.iter_modules"], |it, given| {
        let entries = it.items(&it.folder_entries(given.at(0)?.flatten().first()?)?);
        let names = entries.iter().filter_map(Value::as_str).filter(|name| !name.starts_with("__"));
        let modules = names.filter_map(|name| name.strip_suffix(".py").or((!name.contains('.')).then_some(name)));
        Some(it.list(modules.map(|name| {
            let info = it.list([Value::Unknown, Value::text(name), Value::Unknown]);
            it.set_member(&info, Name::from("name"), Value::text(name));
            it.set_member(&info, Name::from("1"), Value::text(name));
            info
        })))
    }),
    (&["os.path.join", "posixpath.join", "pathlib.{Path,PurePath}"], |it, given| {
        Some(it.join_paths(&given.positional))
    }),
    (&["os.path.dirname"], |_, given| folder_of(given.at(0)?)),
    (&["os.path.basename"], |_, given| base_name(given.at(0)?, None)),
    (&["os.path.splitext"], |it, given| {
        let suffix = extension(given.at(0)?)?;
        Some(it.list([Value::text(given.at(0)?.as_str()?.strip_suffix(suffix.as_str()?)?), suffix]))
    }),
    (&["os.path.exists"], |it, given| it.exists(given.at(0)?)),
    (&["os.path.isdir"], |it, given| it.is_folder(given.at(0)?)),
    (&["os.listdir"], |it, given| it.folder_entries(given.at(0)?)),
    (&["glob.glob"], |it, given| it.glob_paths(given.at(0)?)),
    (&["urllib.parse.urljoin"], |it, given| Some(it.resolve_url(given.at(0)?, given.at(1)?))),
    (&["urllib.parse.{urlparse,urlsplit}"], |it, given| text::parse_url(it, given.at(0)?.as_text()?)),
    (&["re.compile"], |it, given| Some(it.regex(given.at(0).filter(|_| given.values().count() == 1)?.clone()))),
    (&["re.sub"], |it, given| patterns::call(it, "sub", given)),
    (&["re.split"], |it, given| patterns::call(it, "split", given)),
    (&["re.findall"], |it, given| patterns::call(it, "findall", given)),
];

impl Resolver<'_> {
    /// A method of a string or a compiled pattern that only Python has.
    pub(super) fn python_method(&self, receiver: &Value, name: &str, given: &Arguments) -> Option<Value> {
        match receiver {
            Value::Text(known) => text::method(self, known, name, given),
            _ => patterns::apply(self, name, self.regex_source(receiver)?.as_str()?, &given.positional),
        }
    }

    /// What iterating over the value gives, as a list.
    fn listed(&self, iterable: &Value) -> Value {
        let list = self.new_object(crate::Shape::List);
        self.extend(&list, iterable);
        Value::Object(list)
    }
}
