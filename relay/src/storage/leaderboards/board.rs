//! One leaderboard. Merging the same entries gives the same result in any order and however often it is repeated, so
//! relays that exchange their boards come to agree.

use super::{
    entry::{Entry, NAME_PREFIX},
    share,
};
use crate::{games::GameEntry, system::unix_seconds};
use std::collections::{BTreeMap, BTreeSet};
use warpback_core::driver::RunResult;

/// How many entries are listed.
pub const SHOWN: usize = 30;
/// How many are kept, so that a removal brings the next one back, and a player further down can see their rank.
pub const KEPT: usize = 500;

/// When the host removed each holder. Their runs up to that time stay out, even if another relay still has them.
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
    /// The holders whose entries or removals have changed since they were last written.
    pub unsaved: BTreeSet<String>,
    /// Whether the cluster's registry has all of this board's entries and removals, first for holders who are only a
    /// name, and then for players. `exchange.rs` says why those travel apart.
    pub is_shared: [bool; 2],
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
            is_shared: [true; 2],
        }
    }

    /// Returns an empty board for the same game, on a level.
    pub fn for_level(&self, level: String) -> Self {
        Self { level, ..Self::new(self.game, self.scoring, self.sign) }
    }

    /// Whether both boards are for the same game and level.
    pub fn has_key_of(&self, other: &Self) -> bool {
        (self.game, &self.level) == (other.game, &other.level)
    }

    pub fn entry(&self, holder: &str) -> Option<&Entry> {
        self.entries.iter().find(|entry| entry.holder == holder)
    }

    /// Lists every entry in order of rank: first those that are shown, and then the rest.
    pub fn ranked(&self) -> Vec<&Entry> {
        let mut ranked: Vec<_> = self.entries.iter().zip(share::choose(&self.entries, SHOWN)).collect();
        ranked.sort_by_key(|(_, is_shown)| !is_shown);
        ranked.into_iter().map(|(entry, _)| entry).collect()
    }

    /// Whether this score would be a player's best.
    pub fn would_raise(&self, holder: &str, score: f64) -> bool {
        self.entry(holder).is_none_or(|entry| self.sign * score > self.sign * entry.score)
    }

    /// Whether it would also beat the last of the entries that are shown.
    pub fn would_show(&self, holder: &str, score: f64) -> bool {
        self.would_raise(holder, score)
            && self.ranked().get(SHOWN - 1).is_none_or(|last| self.sign * score > self.sign * last.score)
    }

    /// Enters a run that has just ended. It is dated after any removal of its player, and after their last name, even
    /// if that was in the same second.
    pub fn enter_run(&mut self, run: RunResult, score: f64) {
        let holder = run.player.text();
        let at = self.removals.get(&holder).map_or(0, |at| at.saturating_add(1)).max(unix_seconds());
        let mut entry = Entry::of_run(run, score, at);
        if let Some(old) = self.entry(&holder) {
            entry.named_at =
                if old.name == entry.name { old.named_at } else { at.max(old.named_at.saturating_add(1)) };
        }
        self.enter(entry);
    }

    /// Keeps the better of this entry and its holder's last, under the later of their names.
    pub fn enter(&mut self, mut entry: Entry) {
        if self.removals.get(&entry.holder).is_some_and(|at| entry.at <= *at) {
            return;
        }
        if let Some(index) = self.entries.iter().position(|old| old.holder == entry.holder) {
            let old = &self.entries[index];
            let (named_at, name) = (old.named_at, old.name.clone()).max((entry.named_at, entry.name.clone()));
            let better = if self.order(old) <= self.order(&entry) { old.clone() } else { entry };
            // An entry that is only a name is never renamed, and its record has no field for when it was.
            entry = if better.player().is_some() { Entry { name, named_at, ..better } } else { better };
            if entry == *old {
                return;
            }
            self.entries.remove(index);
        }
        let holder = entry.holder.clone();
        let index = self.entries.partition_point(|other| self.order(other) <= self.order(&entry));
        self.entries.insert(index, entry);
        if self.entries.len() > KEPT
            && let Some(index) = share::choose(&self.entries, KEPT).iter().position(|is_kept| !is_kept)
        {
            let dropped = self.entries.remove(index);
            if dropped.holder == holder {
                return;
            }
            self.unsaved.insert(dropped.holder);
        }
        self.mark_changed(holder);
    }

    /// Removes a holder's runs up to the time `at`.
    pub fn remove(&mut self, holder: &str, at: i64) {
        if self.removals.get(holder).is_none_or(|before| *before < at) {
            self.removals.insert(holder.into(), at);
            self.entries.retain(|entry| entry.holder != holder || entry.at > at);
            self.mark_changed(holder.into());
        }
    }

    /// Takes note that a copy of this board has been written. A holder that has changed since the copy stays unsaved.
    pub fn mark_saved(&mut self, copy: &Self) {
        let mut unsaved = std::mem::take(&mut self.unsaved);
        unsaved.retain(|holder| {
            self.entry(holder) != copy.entry(holder) || self.removals.get(holder) != copy.removals.get(holder)
        });
        self.unsaved = unsaved;
    }

    fn mark_changed(&mut self, holder: String) {
        self.is_shared[usize::from(!holder.starts_with(NAME_PREFIX))] = false;
        self.unsaved.insert(holder);
    }

    /// Returns a key that is less for a better entry. It has every field of a run, so that no two relays break a tie differently.
    fn order<'a>(&self, entry: &'a Entry) -> (f64, i64, &'a str, u32, Option<u32>, Option<&'a str>) {
        (
            -self.sign * entry.score,
            entry.at,
            &entry.holder,
            entry.tally,
            entry.network,
            entry.replay.as_deref(),
        )
    }
}

#[cfg(test)]
pub mod tests {
    use super::*;
    use warpback_core::{Standing, driver::PlayerId};

    pub fn board(scoring: u32) -> Leaderboard {
        Leaderboard::new("tag", scoring, 1.0)
    }

    /// Makes the entry of a player who has an address to themselves.
    pub fn entry(name: impl ToString, score: u32) -> Entry {
        let name = name.to_string();
        Entry {
            holder: format!("g-{name}"),
            name,
            named_at: 5,
            score: score.into(),
            tally: 1,
            at: 5,
            network: None,
            replay: None,
        }
    }

    fn run(secret: &str, name: &str) -> RunResult {
        RunResult {
            player: PlayerId::of_secret(secret),
            name: name.into(),
            source: 0,
            standing: Standing::new(0),
            replay: None,
        }
    }

    fn names(board: &Leaderboard) -> Vec<&str> {
        board.ranked().iter().map(|entry| entry.name.as_str()).collect()
    }

    #[test]
    fn a_board_keeps_each_players_best_run_up_to_its_limit() {
        let mut board = board(1);
        for score in 1..=600 {
            board.enter(entry(score, score));
        }
        for (name, score) in [("600", 12), ("200", 999), ("0 tie", 599), ("low", 11)] {
            board.enter(Entry { at: 6, ..entry(name, score) });
        }
        let names = names(&board);
        assert_eq!(
            (names.len(), &names[..5], names[KEPT - 1]),
            (KEPT, &["200", "600", "599", "0 tie", "598"][..], "102")
        );
    }

    #[test]
    fn a_players_entry_follows_their_id_and_shows_their_latest_name() {
        let mut board = board(1);
        board.enter_run(run("first", "Anm"), 9.0);
        board.enter_run(run("first", "Ann"), 2.0);
        board.enter_run(run("second", "Ann"), 5.0);
        let lines: Vec<_> = board.entries.iter().map(|entry| (entry.name.as_str(), entry.score)).collect();
        assert_eq!(lines, [("Ann", 9.0), ("Ann", 5.0)]);
    }

    #[test]
    fn guests_at_one_address_fill_a_fifth_of_a_board_and_more_only_while_nobody_else_waits() {
        let mut board = board(1);
        let shown_of_crowd = |board: &Leaderboard| {
            board.ranked()[..SHOWN].iter().filter(|entry| entry.network.is_some()).count()
        };
        for number in 0..2 * KEPT as u32 {
            board.enter(Entry { network: Some(7), ..entry(format!("crowd {number}"), 5000 + number) });
        }
        assert_eq!(shown_of_crowd(&board), SHOWN);
        for number in 0..10 {
            board.enter(entry(number, number));
        }
        assert_eq!((shown_of_crowd(&board), names(&board)[SHOWN - 1]), (20, "0"));
        for number in 10..2 * KEPT as u32 {
            board.enter(entry(number, number));
        }
        let kept_of_crowd = board.entries.iter().filter(|entry| entry.network.is_some()).count();
        assert_eq!((shown_of_crowd(&board), kept_of_crowd), (6, 100));
    }

    #[test]
    fn a_removal_brings_the_next_entry_back_and_lasts_until_that_players_next_run() {
        let mut board = board(1);
        for score in 1..=SHOWN as u32 {
            board.enter(entry(score, score));
        }
        board.enter_run(run("rude", "Rude"), 99.0);
        let removed = board.entries[0].clone();
        board.remove(&removed.holder, unix_seconds());
        board.enter(removed);
        assert_eq!((names(&board)[0], names(&board)[SHOWN - 1]), ("30", "1"));
        board.enter_run(run("rude", "Sorry"), 50.0);
        assert_eq!(names(&board)[0], "Sorry");
    }
}
