//! Remembers who has sat in each seat and from when, so that a replay can name people who have left since.

use crate::{api::Seat, protocol::Credit};
use serde::{Deserialize, Serialize};

/// Past this many, the earliest of those whose seat has been taken again is forgotten.
const MAX_CREDITS: usize = 256;

/// The names, in the order in which their holders sat down.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Cast(Vec<Credit>);

impl Cast {
    /// Notes someone whose join will be applied after this tick.
    pub fn add(&mut self, seat: Seat, tick: u32, name: &str) {
        self.0.push(Credit { seat, from: tick, name: name.into() });
        if self.0.len() > MAX_CREDITS
            && let Some(index) = (0..self.0.len()).find(|index| self.is_replaced_by(*index, u32::MAX))
        {
            self.0.remove(index);
        }
    }

    /// Changes the name of whoever has a seat now. A replay shows the last name that they had.
    pub fn rename(&mut self, seat: Seat, name: &str) {
        if let Some(credit) = self.0.iter_mut().rfind(|credit| credit.seat == seat) {
            credit.name = name.into();
        }
    }

    /// Notes that a seat has been freed, as a credit with no name.
    pub fn vacate(&mut self, seat: Seat, tick: u32) {
        self.add(seat, tick, "");
    }

    /// Lists those who have had a seat at this tick or since.
    pub fn since(&self, tick: u32) -> Vec<Credit> {
        let credits = self.0.iter().enumerate();
        let present =
            credits.filter(|(index, credit)| !credit.name.is_empty() && !self.is_replaced_by(*index, tick));
        present.map(|(_, credit)| credit.clone()).collect()
    }

    /// Forgets those who had left by this tick.
    #[cfg(not(target_arch = "wasm32"))]
    pub fn forget_before(&mut self, tick: u32) {
        let is_needed = |(index, credit): &(usize, &Credit)| {
            !self.is_replaced_by(*index, tick) && (credit.from >= tick || !credit.name.is_empty())
        };
        self.0 = self.0.iter().enumerate().filter(is_needed).map(|(_, credit)| credit.clone()).collect();
    }

    fn is_replaced_by(&self, index: usize, tick: u32) -> bool {
        self.0[index + 1..].iter().any(|later| later.seat == self.0[index].seat && later.from < tick)
    }
}
