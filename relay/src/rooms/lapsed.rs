//! Remembers how the runs ended whose seats ran out, for players who come back later. Their rooms may have closed by then.

use crate::system::lock;
use std::{collections::VecDeque, sync::Mutex};
use warpback_core::driver::{LapsedRun, TokenHash};

/// Past this many, the oldest is forgotten.
const MAX_RUNS: usize = 4096;

#[derive(Default)]
pub struct LapsedRuns(Mutex<VecDeque<LapsedRun>>);

impl LapsedRuns {
    pub fn add(&self, run: LapsedRun) {
        let mut runs = lock(&self.0);
        if runs.len() == MAX_RUNS {
            runs.pop_front();
        }
        runs.push_back(run);
    }

    /// Takes out the run of the seat that had this token.
    pub fn take(&self, token: &str) -> Option<LapsedRun> {
        let (token, mut runs) = (TokenHash::of(token), lock(&self.0));
        let index = runs.iter().rposition(|run| run.belongs_to(token))?;
        runs.remove(index)
    }
}
