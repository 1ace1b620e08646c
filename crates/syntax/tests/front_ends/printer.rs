//! A summary as one line of pseudocode. A line number other than 1 follows its node as `@N`.

use cr_syntax::*;

pub fn summary(summary: &Summary) -> String {
    join(&summary.body, "; ", statement) + &when(!summary.broken.is_empty(), &format!(" broken{:?}", summary.broken))
}

fn statement(it: &Stmt) -> String {
    match it {
        Stmt::Expr(it) => expr(it),
        Stmt::Declare(it) => {
            let keyword = if it.block_scoped { "let" } else { "var" };
            format!("{keyword} {}{}{}", pattern(&it.pattern), after(": ", &it.annotation), after(" = ", &it.value))
        }
        Stmt::Function(it) => function(it),
        Stmt::Class(it) => class(it),
        Stmt::TypeAlias { name, value } => format!("type {name} = {}", expr(value)),
        Stmt::Constant { name, value } => format!("const {name} = {}", expr(value)),
        Stmt::Import(it) => match it.binding {
            ImportBinding::None => format!("import {}", it.module),
            ImportBinding::Module { local } => format!("import {} as {local}", it.module),
            ImportBinding::Member { name, local } => format!("import {}:{name} as {local}", it.module),
            ImportBinding::Star => format!("import {}:*", it.module),
        },
        Stmt::Export(it) => match &**it {
            Export::Local { local, exported, .. } => format!("export {local} as {exported}"),
            Export::Default { value, .. } => format!("export default {}", expr(value)),
            Export::From { module, name, exported, .. } => {
                format!("export {module}:{} as {exported}", name.unwrap_or("*".into()))
            }
            Export::Star { module } => format!("export {module}:*"),
        },
        Stmt::Return(it) => format!("return {}", join(it, "", |it| expr(it))),
        Stmt::Throw(it) => format!("throw {}", join(it, "", |it| expr(it))),
        Stmt::Break => "break".into(),
        Stmt::Package(name) => format!("package {name}"),
        Stmt::Continue => "continue".into(),
        Stmt::If(it) => {
            let otherwise = when(!it.otherwise.is_empty(), &format!(" else {}", block(&it.otherwise)));
            format!("if {} {}{otherwise}", expr(&it.condition.test), block(&it.then))
        }
        Stmt::ForEach(it) => {
            let key = join(&it.key, "", |key| pattern(key) + " => ");
            format!("for {key}{} in {} {}", pattern(&it.item), expr(&it.iterable), block(&it.body))
        }
        Stmt::Loop(body) => format!("loop {}", block(body)),
        Stmt::Try(it) => {
            format!(
                "try {} catch {} finally {}",
                block(&it.body),
                join(&it.handlers, " ", |it| block(it)),
                block(&it.finally)
            )
        }
        Stmt::Block(body) => block(body),
    }
}

fn expr(it: &Expr) -> String {
    match it {
        Expr::Unknown => "?".into(),
        Expr::Null => "null".into(),
        Expr::Bool(it) => it.to_string(),
        Expr::Number(it) => it.to_string(),
        Expr::Text(it) => format!("'{}'", it.replace('\n', "⏎")),
        Expr::Regex(it) => format!("/{it}/"),
        Expr::Concat(parts) => format!("concat({})", exprs(parts)),
        Expr::Name(name) => name.to_string(),
        Expr::Global(it) => format!("\\{}{}", it.name, join(it.fallback(), "", |it| format!("|{it}"))),
        Expr::This | Expr::Super | Expr::OwnClass | Expr::CalledClass => format!("{it:?}"),
        Expr::Member { object, name, .. } => format!("{}.{name}", expr(object)),
        Expr::Index { object, index, .. } => format!("{}[{}]", expr(object), expr(index)),
        Expr::Slice(parts) => format!("slice({})", exprs(&**parts)),
        Expr::Call(it) => call(it),
        Expr::List(items) => format!("[{}]", join(items, ", ", item)),
        Expr::Object(entries) => format!("{{{}}}", join(entries, ", ", entry)),
        Expr::Comprehension { body, keyed } => format!("{}{}", if *keyed { "dict" } else { "list" }, block(body)),
        Expr::Function(it) => function(it),
        Expr::Class(it) => class(it),
        Expr::Assign(it) => format!("{} = {}", pattern(&it.0), expr(&it.1)),
        Expr::Not(it) => format!("not({})", expr(it)),
        Expr::Binary(operator, operands) => format!("{operator:?}({})", exprs(&**operands)),
        Expr::Choice(it) => format!("({} ? {} : {})", expr(&it.condition.test), expr(&it.then), expr(&it.otherwise)),
        Expr::Cast { value, annotation } => format!("({} as {})", expr(value), expr(annotation)),
        Expr::TypeOf(it) => format!("typeof {}", expr(it)),
        Expr::Yield { value, spread } => format!("yield{} {}", when(*spread, "*"), expr(value)),
        Expr::Include { path, once, .. } => format!("include{} {}", when(*once, "_once"), expr(path)),
        Expr::Sequence(all) => format!("({})", exprs(all)),
        Expr::Opaque(all) => format!("?({})", exprs(all)),
    }
}

fn call(it: &Call) -> String {
    let arguments = join(&it.arguments, ", ", |argument| match argument {
        Argument::Positional(it) => expr(it),
        Argument::Named(name, it) => format!("{name}: {}", expr(it)),
        Argument::Spread(it) => format!("*{}", expr(it)),
        Argument::SpreadNamed(it) => format!("**{}", expr(it)),
    });
    let kind = when(it.kind != CallKind::Plain, &format!("{:?} ", it.kind));
    let types = when(!it.type_arguments.is_empty(), &format!("<{}>", exprs(&it.type_arguments)));
    format!("{kind}{}{types}({arguments}){}", expr(&it.callee), line(it.line))
}

fn item(it: &Item) -> String {
    match it {
        Item::One(it) => expr(it),
        Item::Spread(it) => format!("*{}", expr(it)),
    }
}

fn entry(it: &Entry) -> String {
    match it {
        Entry::Named(name, it) => format!("{name}: {}", expr(it)),
        Entry::Computed(key, it) => format!("[{}]: {}", expr(key), expr(it)),
        Entry::Positional(it) => expr(it),
        Entry::Spread(it) => format!("*{}", expr(it)),
    }
}

fn pattern(it: &Pattern) -> String {
    match it {
        Pattern::Ignore => "_".into(),
        Pattern::Name(name) => name.to_string(),
        Pattern::Place(it) => expr(it),
        Pattern::Append(it) => format!("{}[]", expr(it)),
        Pattern::List { items, rest } => {
            format!("[{}{}]", join(items, ", ", pattern), join(rest, "", |it| format!(", *{}", pattern(it))))
        }
        Pattern::Object { entries, rest } => {
            let entries = join(entries, ", ", |(key, it)| format!("{key}: {}", pattern(it)));
            format!("{{{entries}{}}}", join(rest, "", |it| format!(", *{it}")))
        }
        Pattern::WithDefault(it) => format!("{} = {}", pattern(&it.0), expr(&it.1)),
    }
}

fn function(it: &Function) -> String {
    let parameters = join(&it.parameters, ", ", |it| {
        let marks = when(it.promoted, "promoted ") + &when(it.kind != ParameterKind::Plain, &format!("{:?} ", it.kind));
        let rest = after(": ", &it.annotation) + &after(" = ", &it.default);
        format!("{}{marks}{}{rest}", decorators(&it.decorators), pattern(&it.pattern))
    });
    let flags = [
        (it.is_hidden, "hidden "),
        (it.is_static, "static "),
        (it.is_abstract, "abstract "),
        (it.is_generator, "gen "),
    ];
    let kind = if it.kind == FunctionKind::Plain { "fn".into() } else { format!("{:?}", it.kind) };
    let head = decorators(&it.decorators) + &join(flags, "", |(on, word)| when(on, word)) + &kind;
    let tail = after(": ", &it.returns) + &join(&it.outer_names, "", |name| format!(" outer {name}"));
    format!("{head} {}{}({parameters}){tail} {}", it.name.unwrap_or_default(), line(it.line), block(&it.body))
}

fn class(it: &Class) -> String {
    let lists = [(" extends ", &it.bases), (" implements ", &it.interfaces), (" uses ", &it.traits)];
    let heritage = join(&it.type_parameters, "", |name| format!(" <{name}>"))
        + &join(lists, "", |(word, all)| when(!all.is_empty(), &(word.to_owned() + &exprs(all))))
        + &join(&it.keywords, "", |(name, value)| format!(" {name}={}", expr(value)));
    let fields = it.fields.iter().map(|it| {
        let rest = after(": ", &it.annotation) + &after(" = ", &it.value);
        format!("{}{}{}{rest}", decorators(&it.decorators), when(it.is_static, "static "), it.name)
    });
    let members = fields.chain(it.methods.iter().map(|it| function(it))).chain(it.setup.iter().map(statement));
    let name = it.name.unwrap_or_default();
    format!("{}{:?} {name}{heritage} {{{}}}", decorators(&it.decorators), it.kind, join(members, "; ", |it| it))
}

fn block(body: &[Stmt]) -> String {
    format!("{{{}}}", join(body, "; ", statement))
}

fn decorators(all: &[Expr]) -> String {
    join(all, "", |it| format!("@{} ", expr(it)))
}

fn exprs(all: &[Expr]) -> String {
    join(all, ", ", expr)
}

fn line(line: Line) -> String {
    when(line != 1, &format!("@{line}"))
}

fn after(prefix: &str, it: &Option<Expr>) -> String {
    join(it, "", |it| prefix.to_owned() + &expr(it))
}

fn when(condition: bool, text: &str) -> String {
    if condition { text.to_owned() } else { String::new() }
}

fn join<T>(all: impl IntoIterator<Item = T>, separator: &str, print: impl Fn(T) -> String) -> String {
    all.into_iter().map(print).collect::<Vec<_>>().join(separator)
}
