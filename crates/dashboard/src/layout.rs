//! Places the services of the map in ranks, with room for the label of every line.

use dagre::{
    EdgeLabel, LayoutOptions, NodeLabel, RankDir,
    graph::{Graph, GraphOptions},
    layout::types::LabelPos,
};
use serde::Serialize;

/// As in `web/css/drawings.css`.
const CARD: Point = Point { x: 172.0, y: 54.0 };
const LABEL: Point = Point { x: 80.0, y: 24.0 };
/// A wider map would be hard to read when it is fitted to a laptop's screen.
const MAX_WIDTH: f64 = 1500.0;

#[derive(Clone, Copy, Debug, Default, Serialize)]
pub struct Point {
    x: f64,
    y: f64,
}

/// Joins two of the cards, and has a label of `rows` rows.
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
    let across = left_to_right(cards, lines, |size| size);
    if across.width <= MAX_WIDTH {
        return across;
    }
    // A page can scroll down, while a wide map has to shrink.
    let Layout { width, height, cards, lines, .. } = left_to_right(cards, lines, Point::turned);
    if height >= across.width {
        return across;
    }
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
            LayoutOptions { rankdir: RankDir::LR, nodesep: 26.0, edgesep: 12.0, ranksep: 60.0, ..Default::default() };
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
