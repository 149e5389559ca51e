//! One leaderboard. Merging boards gives the same result in any order and however often it is repeated, so relays that
//! exchange their boards come to agree.

use crate::{games::GameEntry, system::unix_seconds};
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};

pub const TOP: usize = 30;

/// The best run of one player's name.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Entry {
    pub name: String,
    pub score: f64,
    /// The game's second figure, such as kills, which is shown beside the score.
    pub tally: u32,
    /// When the run ended, in seconds since 1970.
    pub at: i64,
}

/// When the host removed each name. Its runs up to that time stay out, even if another relay still has them.
pub type Removals = BTreeMap<String, i64>;

#[derive(Clone)]
pub struct Leaderboard {
    pub game: &'static str,
    /// The game's scoring version. Each version has boards of its own.
    pub scoring: u32,
    /// The level's id, which is empty in a game without levels.
    pub level: String,
    /// This is 1 if a higher score is better, and -1 if a lower one is.
    pub sign: f64,
    /// The best entry is first. Of two equal scores, the earlier ranks higher.
    pub entries: Vec<Entry>,
    pub removals: Removals,
    /// The names whose entries or removals the file lacks.
    pub unsaved: BTreeSet<String>,
    /// Whether the cluster's registry has everything that this board has.
    pub is_shared: bool,
}

/// A board in the form that relays exchange.
#[derive(Serialize, Deserialize)]
pub struct SharedLeaderboard {
    pub game: String,
    pub scoring: u32,
    pub level: String,
    entries: Vec<Entry>,
    removals: Removals,
}

impl Leaderboard {
    /// Returns an empty board for the game, or `None` if the game is not ranked.
    pub fn of(game: &GameEntry) -> Option<Self> {
        Some(Self::new(game.name, game.scoring?, if game.ranks_times { -1.0 } else { 1.0 }))
    }

    fn new(game: &'static str, scoring: u32, sign: f64) -> Self {
        Self {
            game,
            scoring,
            level: String::new(),
            sign,
            entries: Vec::new(),
            removals: Removals::new(),
            unsaved: BTreeSet::new(),
            is_shared: false,
        }
    }

    /// Returns an empty board for the same game, on a level.
    pub fn for_level(&self, level: String) -> Self {
        Self { level, ..Self::new(self.game, self.scoring, self.sign) }
    }

    pub fn unsaved_entries(&self) -> impl Iterator<Item = &Entry> {
        self.entries.iter().filter(|entry| self.unsaved.contains(&entry.name))
    }

    /// Takes note that a copy of this board has been written. A name that has changed since the copy stays unsaved.
    pub fn mark_saved(&mut self, copy: &Self) {
        let mut unsaved = std::mem::take(&mut self.unsaved);
        unsaved.retain(|name| {
            self.entry(name) != copy.entry(name) || self.removals.get(name) != copy.removals.get(name)
        });
        self.unsaved = unsaved;
    }

    fn entry(&self, name: &str) -> Option<&Entry> {
        self.entries.iter().find(|entry| entry.name == name)
    }

    /// Whether both boards are for the same game and level.
    pub fn has_key_of(&self, other: &Self) -> bool {
        (self.game, &self.level) == (other.game, &other.level)
    }

    /// Enters a run that has just ended. It is dated after any removal of its name, even one in the same second.
    pub fn enter_now(&mut self, name: String, score: f64, tally: u32) {
        let at = self.removals.get(&name).map_or(0, |at| at.saturating_add(1)).max(unix_seconds());
        self.enter(Entry { name, score, tally, at });
    }

    /// Adds the entry if it is in the top 30 and is its name's best.
    pub fn enter(&mut self, entry: Entry) {
        let rank = |it: &'_ Entry| (-self.sign * it.score, it.at, it.name.clone(), it.tally);
        let index = self.entries.partition_point(|other| rank(other) <= rank(&entry));
        let is_removed = self.removals.get(&entry.name).is_some_and(|at| entry.at <= *at);
        if index < TOP && !is_removed && self.entries[..index].iter().all(|better| better.name != entry.name)
        {
            self.entries.retain(|worse| worse.name != entry.name);
            self.unsaved.insert(entry.name.clone());
            self.entries.insert(index, entry);
            self.entries.truncate(TOP);
            let is_known = |name: &String| {
                self.removals.contains_key(name) || self.entries.iter().any(|it| it.name == *name)
            };
            self.unsaved.retain(is_known);
            self.is_shared = false;
        }
    }

    /// Removes a name's runs up to the time `at`.
    pub fn remove(&mut self, name: &str, at: i64) {
        if self.removals.get(name).is_none_or(|before| *before < at) {
            self.removals.insert(name.into(), at);
            self.entries.retain(|entry| entry.name != name || entry.at > at);
            self.unsaved.insert(name.into());
            self.is_shared = false;
        }
    }

    pub fn to_shared(&self) -> SharedLeaderboard {
        let Self { game, scoring, level, entries, removals, .. } = self.clone();
        SharedLeaderboard { game: game.into(), scoring, level, entries, removals }
    }

    pub fn merge(&mut self, SharedLeaderboard { entries, removals, .. }: SharedLeaderboard) {
        for (name, at) in &removals {
            self.remove(name, *at);
        }
        for entry in &entries {
            self.enter(entry.clone());
        }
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
    fn a_board_keeps_the_best_run_of_each_of_its_top_thirty_names() {
        let mut board = board(1);
        (1..=40).for_each(|score| board.enter(entry(score, score)));
        for (name, score) in [("40", 12), ("20", 99), ("0 tie", 39), ("low", 11)] {
            board.enter(Entry { at: 6, ..entry(name, score) });
        }
        let names: Vec<_> = board.entries.iter().map(|entry| entry.name.as_str()).collect();
        assert_eq!((names.len(), &names[..5], names[29]), (30, &["20", "40", "39", "0 tie", "38"][..], "12"));
    }

    #[test]
    fn boards_that_are_merged_in_any_order_become_the_one_that_saw_every_run() {
        for seed in 0..50 {
            let (mut dice, mut whole, mut parts) = (Dice::new(seed), board(1), [(); 3].map(|()| board(1)));
            for _ in 0..200 {
                let run = Entry {
                    tally: dice.below(2),
                    at: dice.below(2).into(),
                    ..entry(dice.below(50), dice.below(9))
                };
                whole.enter(run.clone());
                parts[dice.below(3) as usize].enter(run);
                let shared = parts[dice.below(3) as usize].to_shared();
                parts[dice.below(3) as usize].merge(shared);
            }
            for turn in 0..5 {
                let shared = parts[turn % 3].to_shared();
                parts[(turn + 1) % 3].merge(shared);
            }
            assert!(
                parts.iter().all(|part| part.entries == whole.entries) && parts[2].is_shared,
                "seed {seed}"
            );
        }
    }

    #[test]
    fn a_removed_name_stays_out_until_its_next_run() {
        let [mut here, mut there] = [(); 2].map(|()| board(1));
        there.enter_now("Rude".into(), 9.0, 0);
        here.remove("Rude", unix_seconds());
        here.merge(there.to_shared());
        assert!(here.entries.is_empty() && !here.is_shared);
        here.enter_now("Rude".into(), 2.0, 0);
        there.merge(here.to_shared());
        assert_eq!((there.entries.len(), there.entries[0].score, there.is_shared), (1, 2.0, true));
    }
}
