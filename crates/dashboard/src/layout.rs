//! Places the services of the map from left to right, with room for the label of every line.

use dagre::{
    EdgeLabel, LayoutOptions, NodeLabel, RankDir,
    graph::{Graph, GraphOptions},
    layout::types::LabelPos,
};
use serde::Serialize;

/// As in `web/css/drawings.css`.
const CARD: (f64, f64) = (172.0, 48.0);
const LABEL: (f64, f64) = (84.0, 24.0);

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
    /// The centre of each card, or `None` for one that no line touches.
    pub cards: Vec<Option<Point>>,
    /// The course of each line, and the centre of its label.
    pub lines: Vec<(Vec<Point>, Point)>,
}

pub fn lay_out(cards: usize, lines: &[Line]) -> Layout {
    let mut graph = Graph::with_options(GraphOptions { directed: true, multigraph: true, compound: true });
    for line in lines {
        for end in [line.from, line.to] {
            graph.set_node(end.to_string(), Some(NodeLabel { width: CARD.0, height: CARD.1, ..NodeLabel::default() }));
        }
        let (width, height) = (LABEL.0, LABEL.1 * line.rows as f64);
        let label = EdgeLabel { width, height, labelpos: LabelPos::Center, ..EdgeLabel::default() };
        graph.set_edge(line.from.to_string(), line.to.to_string(), Some(label), None);
    }
    if !lines.is_empty() {
        let options =
            LayoutOptions { rankdir: RankDir::LR, nodesep: 26.0, edgesep: 12.0, ranksep: 64.0, ..Default::default() };
        dagre::layout(&mut graph, Some(options));
    }

    let centre = |card: usize| graph.node(&card.to_string()).and_then(|it| Some(Point { x: it.x?, y: it.y? }));
    let edge = |line: &Line| graph.edge(&line.from.to_string(), &line.to.to_string(), None);
    let cards: Vec<_> = (0..cards).map(centre).collect();
    // A line runs level past a column of cards or labels, and bends only between columns.
    let mut columns: Vec<_> = cards.iter().flatten().map(|card| (card.x, CARD.0)).collect();
    columns.extend(lines.iter().filter_map(|line| Some((edge(line)?.x?, LABEL.0))));
    let course = |line: &Line| {
        let (edge, from, to) = (edge(line)?, centre(line.from)?, centre(line.to)?);
        let level = edge.points.get(1..edge.points.len().checked_sub(1)?)?.iter().flat_map(|point| {
            let width = columns.iter().find(|(x, _)| (x - point.x).abs() < 1.0).map_or(0.0, |(_, width)| *width);
            [-0.4, 0.4].map(|side| Point { x: point.x + side * width.copysign(to.x - from.x), y: point.y })
        });
        let level: Vec<_> = level.collect();
        let (first, last) = (port(from, *level.first()?), port(to, *level.last()?));
        Some(([vec![first], level, vec![last]].concat(), Point { x: edge.x?, y: edge.y? }))
    };
    let lines: Vec<_> = lines.iter().map(|line| course(line).unwrap_or_default()).collect();
    let corners = cards.iter().flatten().map(|it| (it.x + CARD.0 / 2.0, it.y + CARD.1 / 2.0));
    let corners = corners.chain(lines.iter().flat_map(|(points, _)| points).map(|it| (it.x, it.y + LABEL.1 / 2.0)));
    let (width, height) = corners.fold((0.0, 0.0), |(width, height), (x, y)| (x.max(width), y.max(height)));
    Layout { width, height, cards, lines }
}

/// Dagre aims a line at a card's centre. It reads better where it meets the side that faces it.
fn port(card: Point, next: Point) -> Point {
    Point {
        x: card.x + (CARD.0 / 2.0 + 1.0).copysign(next.x - card.x),
        y: card.y + ((next.y - card.y) / 6.0).clamp(-CARD.1 / 2.5, CARD.1 / 2.5),
    }
}
