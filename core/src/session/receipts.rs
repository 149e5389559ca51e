//! Remembers which of each page's numbered requests the room has carried out, so that one which is sent again after a
//! lost link or a crash counts once.

use serde::{Deserialize, Serialize};
use std::collections::VecDeque;

/// Past this many pages, the one that has been quiet longest is forgotten. A page repeats only its last few seconds.
const MAX_PAGES: usize = 256;

/// Each page's id, with the number of its last request.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Receipts(VecDeque<(u64, u32)>);

impl Receipts {
    /// Returns the number of a page's last request, or 0.
    pub fn last(&self, page: u64) -> u32 {
        self.0.iter().find(|(known, _)| *known == page).map_or(0, |(_, last)| *last)
    }

    /// Notes a request, and returns whether it is new.
    pub fn accept(&mut self, page: u64, number: u32) -> bool {
        if self.last(page) >= number {
            return false;
        }
        self.0.retain(|(known, _)| *known != page);
        if self.0.len() == MAX_PAGES {
            self.0.pop_front();
        }
        self.0.push_back((page, number));
        true
    }
}
