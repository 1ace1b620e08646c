//! Places the services of the map in ranks, with room for the label of every line.

use std::collections::BTreeSet;

use dagre::{
    EdgeLabel, LayoutOptions, NodeLabel, RankDir,
    graph::{Graph, GraphOptions},
    layout::types::LabelPos,
};
use serde::Serialize;

/// As in `web/css/drawings.css`.
const CARD: Point = Point { x: 172.0, y: 54.0 };
const LABEL: Point = Point { x: 96.0, y: 24.0 };
/// A wider map would be hard to read when it is fitted to a laptop's screen.
const MAX_WIDTH: f64 = 1500.0;
const PART_GAP: f64 = 48.0;

#[derive(Clone, Copy, Debug, Default, Serialize)]
pub struct Point {
    x: f64,
    y: f64,
}

/// Joins two of the cards, and has a label of `rows` rows.
#[derive(Clone, Copy)]
pub struct Line {
    pub from: usize,
    pub to: usize,
    pub rows: usize,
}

#[derive(Default)]
pub struct Layout {
    pub width: f64,
    pub height: f64,
    pub is_downward: bool,
    /// The centre of each card, or `None` for one that no line touches.
    pub cards: Vec<Option<Point>>,
    /// The course of each line, and the centre of its label.
    pub lines: Vec<(Vec<Point>, Point)>,
}

pub fn lay_out(cards: usize, lines: &[Line]) -> Layout {
    let across = stacked(cards, lines, |cards, lines| left_to_right(cards, lines, |size| size));
    if across.width <= MAX_WIDTH {
        return across;
    }
    // A page can scroll down, while a wide map has to shrink.
    let downward = stacked(cards, lines, downward);
    if downward.width < across.width { Layout { is_downward: true, ..downward } } else { across }
}

/// Lays out each connected part alone, one below the other. Together, dagre would mix their cards and cross their lines.
fn stacked(cards: usize, lines: &[Line], lay_out: fn(usize, &[Line]) -> Layout) -> Layout {
    let mut parts: Vec<_> = (0..cards).collect();
    for line in lines {
        let (kept, joined) = (parts[line.from].min(parts[line.to]), parts[line.from].max(parts[line.to]));
        parts.iter_mut().filter(|part| **part == joined).for_each(|part| *part = kept);
    }
    let mut whole =
        Layout { cards: vec![None; cards], lines: vec![Default::default(); lines.len()], ..Layout::default() };
    for part in BTreeSet::from_iter(lines.iter().map(|line| parts[line.from])) {
        let (positions, own): (Vec<usize>, Vec<_>) =
            (0..).zip(lines.iter().copied()).filter(|(_, it)| parts[it.from] == part).unzip();
        let (layout, top) = (lay_out(cards, &own), if whole.height > 0.0 { whole.height + PART_GAP } else { 0.0 });
        let lowered = |point: Point| Point { y: point.y + top, ..point };
        whole.cards.iter_mut().zip(layout.cards).for_each(|(card, at)| *card = card.or(at.map(lowered)));
        for (position, (points, at)) in positions.into_iter().zip(layout.lines) {
            whole.lines[position] = (points.into_iter().map(lowered).collect(), lowered(at));
        }
        (whole.width, whole.height) = (whole.width.max(layout.width), top + layout.height);
    }
    whole
}

fn downward(cards: usize, lines: &[Line]) -> Layout {
    let Layout { width, height, cards, lines, .. } = left_to_right(cards, lines, Point::turned);
    let cards = cards.into_iter().map(|card| card.map(Point::turned)).collect();
    let lines = lines.into_iter().map(|(points, at)| (points.into_iter().map(Point::turned).collect(), at.turned()));
    Layout { width: height, height: width, is_downward: true, cards, lines: lines.collect() }
}

/// `turn` is applied to every size.
fn left_to_right(cards: usize, lines: &[Line], turn: fn(Point) -> Point) -> Layout {
    let (card, label) = (turn(CARD), |line: &Line| turn(Point { y: LABEL.y * line.rows as f64, ..LABEL }));
    let mut graph = Graph::with_options(GraphOptions { directed: true, multigraph: true, compound: true });
    for line in lines {
        for end in [line.from, line.to] {
            graph.set_node(end.to_string(), Some(NodeLabel { width: card.x, height: card.y, ..NodeLabel::default() }));
        }
        let Point { x: width, y: height } = label(line);
        let label = EdgeLabel { width, height, labelpos: LabelPos::Center, ..EdgeLabel::default() };
        graph.set_edge(line.from.to_string(), line.to.to_string(), Some(label), None);
    }
    if !lines.is_empty() {
        let options =
            LayoutOptions { rankdir: RankDir::LR, nodesep: 26.0, edgesep: 12.0, ranksep: 44.0, ..Default::default() };
        dagre::layout(&mut graph, Some(options));
    }

    let centre = |card: usize| graph.node(&card.to_string()).and_then(|it| Some(Point { x: it.x?, y: it.y? }));
    let edge = |line: &Line| graph.edge(&line.from.to_string(), &line.to.to_string(), None);
    let middle = |line: &Line| edge(line).and_then(|it| Some(Point { x: it.x?, y: it.y? }));
    let cards: Vec<_> = (0..cards).map(centre).collect();
    let mut boxes: Vec<_> = cards.iter().flatten().map(|&centre| (centre, card)).collect();
    boxes.extend(lines.iter().filter_map(|line| Some((middle(line)?, label(line)))));

    // A line runs level past a column of cards or labels, and bends only between columns.
    let course = |line: &Line| {
        let (edge, from, to) = (edge(line)?, centre(line.from)?, centre(line.to)?);
        let level = edge.points.get(1..edge.points.len().checked_sub(1)?)?.iter().flat_map(|point| {
            let width = boxes.iter().find(|(at, _)| (at.x - point.x).abs() < 1.0).map_or(0.0, |(_, size)| size.x);
            [-0.4, 0.4].map(|side| Point { x: point.x + side * width.copysign(to.x - from.x), y: point.y })
        });
        let level: Vec<_> = level.collect();
        let (first, last) = (port(from, card, *level.first()?), port(to, card, *level.last()?));
        Some(([vec![first], level, vec![last]].concat(), middle(line)?))
    };
    let lines: Vec<_> = lines.iter().map(|line| course(line).unwrap_or_default()).collect();
    let corners = boxes.iter().map(|(at, size)| (at.x + size.x / 2.0, at.y + size.y / 2.0));
    let corners = corners.chain(lines.iter().flat_map(|(points, _)| points).map(|it| (it.x, it.y)));
    let (width, height) = corners.fold((0.0, 0.0), |(width, height), (x, y)| (x.max(width), y.max(height)));
    Layout { width, height, is_downward: false, cards, lines }
}

/// Dagre aims a line at a card's centre. It reads better where it meets the side that faces it.
fn port(card: Point, size: Point, next: Point) -> Point {
    Point {
        x: card.x + (size.x / 2.0 + 1.0).copysign(next.x - card.x),
        y: card.y + ((next.y - card.y) / 6.0).clamp(-size.y / 2.5, size.y / 2.5),
    }
}

impl Point {
    fn turned(self) -> Self {
        Self { x: self.y, y: self.x }
    }
}
