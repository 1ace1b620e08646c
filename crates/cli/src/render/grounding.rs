//! The GROUNDING table.

use cr_grounding::Quality;
use cr_insight::GroundingRow;

use super::text::{BOLD, CYAN, DIM, YELLOW, paint};

const RULE_WIDTH: usize = 74;
const ENTITY_WIDTH: usize = 15;

pub fn table(rows: &[GroundingRow]) -> Vec<String> {
    let mut entities = vec![format!("{:ENTITY_WIDTH$}", "Entity")];
    entities.extend(rows.iter().map(|row| format!("{:ENTITY_WIDTH$}", row.label)));

    let tier_column = |tier: Quality| {
        let counts = rows.iter().map(|row| row.tiers.get(&tier).copied().unwrap_or(0));
        (tier.as_str(), CYAN, counts.collect::<Vec<_>>())
    };
    let review_column = ("review", YELLOW, rows.iter().map(|row| row.review).collect());

    let mut lines = entities;
    for (title, style, counts) in Quality::ALL.map(tier_column).into_iter().chain([review_column]) {
        let width = counts.iter().map(|count| count.to_string().len()).fold(title.len(), usize::max);
        let cells = counts.iter().map(|&count| paint(if count > 0 { style } else { DIM }, &format!("{count:>width$}")));
        for (line, cell) in lines.iter_mut().zip([format!("{title:>width$}")].into_iter().chain(cells)) {
            line.extend([" │ ", &cell]);
        }
    }
    [paint(BOLD, "GROUNDING"), paint(DIM, &"─".repeat(RULE_WIDTH))].into_iter().chain(lines).collect()
}
