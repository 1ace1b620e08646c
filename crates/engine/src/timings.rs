//! How long each phase took.

use std::time::{Duration, Instant};

#[derive(Debug)]
pub struct Timings {
    phases: Vec<(&'static str, Duration)>,
    lap_began: Instant,
}

impl Default for Timings {
    fn default() -> Self {
        Self { phases: Vec::new(), lap_began: Instant::now() }
    }
}

impl Timings {
    /// In the order in which they first ran, summed over the repositories.
    pub fn phases(&self) -> &[(&'static str, Duration)] {
        &self.phases
    }

    /// Counts the time since the last lap towards `phase`.
    pub(crate) fn lap(&mut self, phase: &'static str) {
        let time = std::mem::replace(&mut self.lap_began, Instant::now()).elapsed();
        match self.phases.iter_mut().find(|(known, _)| *known == phase) {
            Some((_, total)) => *total += time,
            None => self.phases.push((phase, time)),
        }
    }
}
