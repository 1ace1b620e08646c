//! The rows of a table, by what the titles of its columns say.

use super::context::{Context, Role};
use super::document::Document;
use super::mentions::{self, Kind, Mention, Piece};
use super::requests::{Request, methods_in};
use super::statement::Statement;
use super::tokens::{Mark, Token};
use super::verbs::Action;
use super::{Footing, hedges, prose};
use crate::words::{SERVICE, Words};

static PATHS: Words = Words::new("path paths endpoint endpoints route routes url uri api");
static ACTORS: Words = Words::new("component application app owner module");

pub(super) type Row = Vec<Vec<Token>>;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Column {
    Path,
    Service,
    /// The service that the row's one sends to.
    Target,
    /// With whether the title has no other meaning.
    Thing(Kind, bool),
    Role(Role),
    Other,
}

impl Document<'_> {
    pub fn read_table(&mut self, rows: &[Row], context: &Context) {
        let Some((head, rows)) = rows.split_first() else { return };
        let plain = Context::new(None, Footing::Literal);
        let columns: Vec<_> = head.iter().map(|title| self.column(title, &plain)).collect();
        let is_queue = |at: usize| head[at].iter().any(|it| it.lower.starts_with("queue"));
        let is_api = context.is_api || columns.contains(&Column::Path);
        let context = Context { is_api, ..context.without_list() };
        for row in rows {
            let has_methods = row.iter().flatten().any(|it| methods_in(&it.text).is_some());
            let cells: Vec<_> =
                row.iter().zip(&columns).map(|(cell, column)| self.cell(cell, *column, has_methods)).collect();
            if let ([label, value], [Column::Other, Column::Other]) = (&row[..], &columns[..]) {
                let colon = label.first().map(|it| Token::new(":", Mark::Punctuation, it.line));
                self.read_block(&[label, colon.as_slice(), value].concat(), &context, true);
            } else {
                self.read_row(&cells, &columns, &is_queue, &context);
            }
        }
    }

    fn column(&self, title: &[Token], plain: &Context) -> Column {
        let words: Vec<_> =
            title.iter().map(|it| Piece { token: Token { mark: Mark::Plain, ..it.clone() }, mention: None }).collect();
        let (said, has) = (plain.under(&words, self.view), |all: &Words| title.iter().any(|it| all.has(&it.lower)));
        match (said.role, said.kind, title.first().map_or("", |it| &it.lower)) {
            (Some(role), ..) => Column::Role(role),
            (_, _, "from" | "source") => Column::Service,
            (_, _, "to" | "target" | "destination" | "callee") if said.kind.is_none() => Column::Target,
            _ if has(&PATHS) => Column::Path,
            (_, Some((kind, is_sure)), _) => Column::Thing(kind, is_sure),
            _ if has(&SERVICE) || has(&ACTORS) => Column::Service,
            _ => Column::Other,
        }
    }

    /// In a column of names, a word alone is one. Beside a method, a path needs no slash before it.
    fn cell(&self, tokens: &[Token], column: Column, has_methods: bool) -> Vec<Piece> {
        let is_names = tokens.iter().skip(1).step_by(2).all(|it| matches!(it.lower.as_str(), "," | "\n"));
        let marked = |it: &Token| match column {
            _ if it.text == "\n" => Token::new(",", Mark::Punctuation, it.line),
            _ if !is_names
                || !it.is_word()
                || matches!(it.lower.as_str(), "none" | "n/a" | "all" | "any" | "yes" | "no") =>
            {
                it.clone()
            }
            Column::Path | Column::Service | Column::Target => Token { mark: Mark::Code, ..it.clone() },
            Column::Thing(..) | Column::Role(_)
                if it.text == it.lower || it.text.chars().skip(1).any(char::is_uppercase) =>
            {
                Token { mark: Mark::Code, ..it.clone() }
            }
            Column::Role(_) => Token { mark: Mark::Bold, ..it.clone() },
            _ => it.clone(),
        };
        let mut pieces = mentions::pieces(&Vec::from_iter(tokens.iter().map(marked)), self.view);
        if let ([only], Column::Path) = (&mut pieces[..], column)
            && only.mention.as_ref().is_none_or(|it| it.request.is_none())
            && has_methods
            && let Some(request) = Request::to(&only.token.text, Vec::new())
        {
            only.mention = Some(Mention::route(request, false));
        }
        pieces
    }

    fn read_row(
        &mut self,
        cells: &[Vec<Piece>],
        columns: &[Column],
        is_queue: &dyn Fn(usize) -> bool,
        outer: &Context,
    ) {
        let (view, all) = (self.view, cells.concat());
        let names = |wanted: &dyn Fn(Column) -> bool| -> Vec<(usize, Mention)> {
            let cells = cells.iter().zip(columns).enumerate().filter(|(_, (_, column))| wanted(**column));
            cells.flat_map(|(at, (cell, _))| prose::entries(cell).into_iter().map(move |it| (at, it))).collect()
        };
        let first_cell =
            names(&|it| it == Column::Other).into_iter().filter(|it| it.0 == 0 && it.1.kind == Some(Kind::Service));
        let service = names(&|it| it == Column::Service)
            .into_iter()
            .chain(first_cell)
            .map(|it| it.1)
            .find(|it| it.is_service(view));
        let context = Context {
            service: service
                .clone()
                .map(|it| Mention { kind: Some(Kind::Service), ..it })
                .or_else(|| outer.service.clone()),
            footing: outer.footing.min(hedges::of_time(&all)),
            ..outer.clone()
        };
        let statement = Statement { view, context: &context, footing: Footing::Literal };
        let mut things = names(&|it| matches!(it, Column::Thing(..)));
        for (at, thing) in &mut things {
            if let (Column::Thing(kind, is_sure), None) = (columns[*at], thing.kind) {
                (thing.kind, thing.is_kind_sure) = (Some(kind), is_sure);
            }
        }
        let methods = cells.iter().find_map(|cell| {
            let words = cell.iter().filter(|it| it.token.text.contains(char::is_alphabetic));
            let methods = words.map(|it| methods_in(&it.token.text.to_uppercase())).collect::<Option<Vec<_>>>()?;
            Some(methods.concat()).filter(|it| !it.is_empty())
        });

        let mut claims = Vec::new();
        for (cell, column) in cells.iter().zip(columns) {
            let entries = prose::entries(cell);
            let requests = entries.iter().filter_map(|it| it.request.clone()).filter(|it| {
                !it.methods.is_empty() || methods.is_some() || *column == Column::Path && it.host.is_none()
            });
            let requests: Vec<_> = requests.filter(|_| !matches!(column, Column::Role(_))).collect();
            for mut request in requests.iter().cloned() {
                request.methods =
                    Some(request.methods).filter(|it| !it.is_empty()).or(methods.clone()).unwrap_or_default();
                let is_listed = !request.methods.is_empty();
                let is_call =
                    columns.iter().any(|it| matches!(it, Column::Target | Column::Role(Role { is_inverse: true, .. })));
                let context = Context { service: context.service.clone().filter(|_| !is_call), ..context.clone() };
                claims.extend(Statement { context: &context, ..statement }.of_request(None, &request, is_listed));
            }
            match *column {
                _ if !requests.is_empty() => {}
                Column::Role(role) if role.is_inverse && !things.is_empty() => {
                    // Of an exchange, a key and a queue, a listener has the queue, and a publisher one of the others.
                    let is_likely = |at: &usize| is_queue(*at) == (role.action == Action::Listen);
                    let best = things
                        .iter()
                        .max_by_key(|(at, it)| (it.is_known(view, Kind::Channel), is_likely(at), it.is_kind_sure));
                    let objects = things.iter().filter(|it| best.is_some_and(|best| best.0 == it.0));
                    for (actor, (_, thing)) in objects.flat_map(|it| entries.iter().map(move |actor| (actor, it))) {
                        claims.extend(
                            actor
                                .is_service(view)
                                .then(|| self.acts(&statement, actor, role.action, thing))
                                .into_iter()
                                .flatten(),
                        );
                    }
                }
                Column::Role(role) => {
                    let targets = names(&|it| it == Column::Target);
                    let thing = targets
                        .first()
                        .map(|it| it.1.clone())
                        .or_else(|| context.thing.clone().filter(|_| service.is_none()));
                    claims.extend(self.entries(cell, &Context { role: Some(role), thing, ..context.clone() }));
                }
                Column::Target => {
                    let pairs = service.iter().flat_map(|from| entries.iter().map(move |to| (from, to)));
                    claims.extend(pairs.flat_map(|(from, to)| statement.of_action(from, Action::Send, "to", to)));
                }
                Column::Other => {
                    claims.extend(prose::claims(cell, view, &context, &mut Vec::from_iter(service.clone())))
                }
                _ => {}
            }
        }
        for (_, thing) in &things {
            let footing = if thing.is_kind_sure { Footing::Stated } else { Footing::Unsettled };
            let user = service.as_ref().filter(|_| thing.is_kind_sure && !columns.contains(&Column::Target));
            match user.filter(|_| thing.is_known(view, thing.kind.unwrap_or(Kind::Channel))) {
                Some(user) => claims.extend(statement.of_action(user, Action::Depend, "on", thing)),
                None => claims.extend(statement.of_thing(&Mention { is_kind_sure: true, ..thing.clone() }, footing)),
            }
        }
        let bar = |cell: &Vec<Piece>| {
            cell.first().map(|it| Piece { token: Token::new("|", Mark::Punctuation, it.token.line), mention: None })
        };
        let shown: Vec<_> = cells.iter().flat_map(|cell| bar(cell).into_iter().chain(cell.iter().cloned())).collect();
        self.add(&shown, claims);
    }
}
