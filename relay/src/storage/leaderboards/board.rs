//! One top 30. Merging two gives the same whatever the order and however often, so relays that swap theirs agree.

use crate::{games::entry::GameEntry, storage::database::unix_time};
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};

pub const TOP: usize = 30;

/// A name's best go.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Entry {
    pub name: String,
    pub score: f64,
    pub tally: u32,
    /// Seconds since 1970.
    pub at: i64,
}

/// By name, when the host took it out. Its goes up to then stay out, whichever relay still has them.
pub type Removals = BTreeMap<String, i64>;

#[derive(Clone)]
pub struct Leaderboard {
    pub game: &'static str,
    pub scoring: u32,
    /// The level's id; empty in a game without levels.
    pub level: String,
    /// -1 where less is better.
    pub sign: f64,
    /// Best first; of equals, the earlier.
    pub entries: Vec<Entry>,
    pub removals: Removals,
    /// The names whose entries or removals the file lacks.
    pub unsaved: BTreeSet<String>,
    /// The other relays have been told all of this.
    pub is_shared: bool,
}

/// A board as relays tell each other of it.
#[derive(Serialize, Deserialize)]
pub struct SharedLeaderboard {
    pub game: String,
    pub scoring: u32,
    pub level: String,
    entries: Vec<Entry>,
    removals: Removals,
}

impl Leaderboard {
    /// Empty, if the game is ranked.
    pub fn of(game: &GameEntry) -> Option<Self> {
        Some(Self::new(game.name, game.scoring?, if game.ranks_times { -1.0 } else { 1.0 }))
    }

    fn new(game: &'static str, scoring: u32, sign: f64) -> Self {
        let (level, entries, removals, unsaved) = Default::default();
        Self { game, scoring, level, sign, entries, removals, unsaved, is_shared: false }
    }

    /// The same game's, on a level.
    pub fn on(&self, level: String) -> Self {
        Self { level, ..Self::new(self.game, self.scoring, self.sign) }
    }

    pub fn unsaved(&self) -> impl Iterator<Item = &Entry> {
        self.entries.iter().filter(|entry| self.unsaved.contains(&entry.name))
    }

    pub fn is(&self, other: &Self) -> bool {
        (self.game, &self.level) == (other.game, &other.level)
    }

    /// Enters a go that has just ended.
    pub fn enter_now(&mut self, name: String, score: f64, tally: u32) {
        let at = self.removals.get(&name).map_or(0, |at| at.saturating_add(1)).max(unix_time());
        self.enter(Entry { name, score, tally, at });
    }

    pub fn enter(&mut self, entry: Entry) {
        let rank = |it: &'_ Entry| (-self.sign * it.score, it.at, it.name.clone(), it.tally);
        let place = self.entries.partition_point(|other| rank(other) <= rank(&entry));
        let is_removed = self.removals.get(&entry.name).is_some_and(|at| entry.at <= *at);
        if place < TOP && !is_removed && self.entries[..place].iter().all(|better| better.name != entry.name)
        {
            self.entries.retain(|worse| worse.name != entry.name);
            self.unsaved.insert(entry.name.clone());
            self.entries.insert(place, entry);
            self.entries.truncate(TOP);
            let is_known = |name: &String| {
                self.removals.contains_key(name) || self.entries.iter().any(|it| it.name == *name)
            };
            self.unsaved.retain(is_known);
            self.is_shared = false;
        }
    }

    pub fn remove(&mut self, name: &str, at: i64) {
        if self.removals.get(name).is_none_or(|before| *before < at) {
            self.removals.insert(name.into(), at);
            self.entries.retain(|entry| entry.name != name || entry.at > at);
            self.unsaved.insert(name.into());
            self.is_shared = false;
        }
    }

    pub fn shared(&self) -> SharedLeaderboard {
        let Self { game, scoring, level, entries, removals, .. } = self.clone();
        SharedLeaderboard { game: game.into(), scoring, level, entries, removals }
    }

    pub fn merge(&mut self, SharedLeaderboard { entries, removals, .. }: SharedLeaderboard) {
        removals.iter().for_each(|(name, at)| self.remove(name, *at));
        entries.iter().for_each(|entry| self.enter(entry.clone()));
        self.is_shared = (&self.entries, &self.removals) == (&entries, &removals);
    }
}

#[cfg(test)]
pub mod tests {
    use super::*;
    use warpback_core::Dice;

    pub fn board(scoring: u32) -> Leaderboard {
        Leaderboard::new("tag", scoring, 1.0)
    }

    pub fn entry(name: impl ToString, score: u32) -> Entry {
        Entry { name: name.to_string(), score: score.into(), tally: 1, at: 5 }
    }

    #[test]
    fn a_board_keeps_the_best_go_of_each_of_its_top_thirty_names() {
        let mut board = board(1);
        (1..=40).for_each(|score| board.enter(entry(score, score)));
        for (name, score) in [("40", 12), ("20", 99), ("0 tie", 39), ("low", 11)] {
            board.enter(Entry { at: 6, ..entry(name, score) });
        }
        let names: Vec<_> = board.entries.iter().map(|entry| entry.name.as_str()).collect();
        assert_eq!((names.len(), &names[..5], names[29]), (30, &["20", "40", "39", "0 tie", "38"][..], "12"));
    }

    #[test]
    fn boards_that_are_merged_in_any_order_become_the_one_that_saw_every_go() {
        for seed in 0..50 {
            let (mut dice, mut whole, mut parts) = (Dice::new(seed), board(1), [(); 3].map(|()| board(1)));
            for _ in 0..200 {
                let go = Entry {
                    tally: dice.below(2),
                    at: dice.below(2).into(),
                    ..entry(dice.below(50), dice.below(9))
                };
                whole.enter(go.clone());
                parts[dice.below(3) as usize].enter(go);
                let told = parts[dice.below(3) as usize].shared();
                parts[dice.below(3) as usize].merge(told);
            }
            for turn in 0..5 {
                let told = parts[turn % 3].shared();
                parts[(turn + 1) % 3].merge(told);
            }
            assert!(
                parts.iter().all(|part| part.entries == whole.entries) && parts[2].is_shared,
                "seed {seed}"
            );
        }
    }

    #[test]
    fn a_removed_name_stays_out_until_its_next_go() {
        let [mut here, mut there] = [(); 2].map(|()| board(1));
        there.enter_now("Rude".into(), 9.0, 0);
        here.remove("Rude", unix_time());
        here.merge(there.shared());
        assert!(here.entries.is_empty() && !here.is_shared);
        here.enter_now("Rude".into(), 2.0, 0);
        there.merge(here.shared());
        assert_eq!((there.entries.len(), there.entries[0].score, there.is_shared), (1, 2.0, true));
    }
}
