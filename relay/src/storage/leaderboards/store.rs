//! The leaderboards of a running relay. Rooms and requests touch only memory, and a thread of its own writes the file.

use super::{
    board::{Leaderboard, SHOWN},
    entry::Entry,
    exchange::SharedHalf,
    table,
};
use crate::{games::GameEntry, storage::database::Database, system::lock};
use rusqlite::Connection;
use serde_json::{Value, json};
use std::{
    sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError},
    thread::JoinHandle,
    time::Duration,
};
use warpback_core::driver::{LevelSpec, RunResult};

/// Past this many boards, a level that a visitor brings gets none, so that strangers cannot fill the disk.
const MAX_BOARDS: usize = 2000;
/// How long the writer waits after the disk has refused. Scores wait in memory meanwhile.
const RETRY: Duration = Duration::from_secs(5);
/// How often the file is checked for changes by another process, such as a host who removes an entry.
const FILE_POLL: Duration = Duration::from_secs(1);

#[derive(Clone)]
pub struct Leaderboards(Arc<Shared>);

struct Shared {
    state: Mutex<State>,
    /// Wakes the writer's thread.
    changed: Condvar,
}

#[derive(Default)]
struct State {
    boards: Vec<Leaderboard>,
    is_closing: bool,
    is_stuck: bool,
}

/// The thread that writes the leaderboards. Dropping it waits until what is left has been written.
pub struct LeaderboardWriter {
    leaderboards: Leaderboards,
    thread: Option<JoinHandle<()>>,
}

/// Reads every board that the file holds for these games.
pub fn read_stored(file: &Connection, games: &[GameEntry]) -> rusqlite::Result<Vec<Leaderboard>> {
    table::read_all(file, &empty_boards(games))
}

fn empty_boards(games: &[GameEntry]) -> Vec<Leaderboard> {
    games.iter().filter_map(Leaderboard::of).collect()
}

impl State {
    fn has_room_for(&self, wanted: &Leaderboard) -> bool {
        self.boards.len() < MAX_BOARDS || self.boards.iter().any(|board| board.has_key_of(wanted))
    }

    /// Returns the board for the game and level of `wanted`, and adds an empty one if there is none.
    fn find_or_add(&mut self, wanted: &Leaderboard) -> &mut Leaderboard {
        let index = self.boards.iter().position(|board| board.has_key_of(wanted)).unwrap_or_else(|| {
            self.boards.push(wanted.for_level(wanted.level.clone()));
            self.boards.len() - 1
        });
        &mut self.boards[index]
    }
}

impl Leaderboards {
    /// Starts from the `boards` that [`read_stored`] gave.
    pub fn start(
        games: &[GameEntry],
        boards: Vec<Leaderboard>,
        database: Database,
    ) -> (Self, LeaderboardWriter) {
        let state = Mutex::new(State { boards, ..State::default() });
        let leaderboards = Self(Arc::new(Shared { state, changed: Condvar::new() }));
        let (shared, games) = (leaderboards.clone(), empty_boards(games));
        let thread = std::thread::spawn(move || shared.keep_saving(&database, &games));
        (leaderboards.clone(), LeaderboardWriter { leaderboards, thread: Some(thread) })
    }

    /// Enters a run that has just ended, if the game is ranked and the run has a score.
    pub fn enter(&self, game: &GameEntry, level: Option<&LevelSpec>, run: RunResult) {
        let Some(empty) = Leaderboard::of(game) else { return };
        let score = if game.ranks_times { run.standing.time } else { Some(run.standing.score) };
        let Some(score) = score.filter(|score| *score > 0.0 && score.is_finite()) else { return };
        let is_custom_level =
            level.zip(game.levels.as_ref()).is_some_and(|(spec, levels)| levels.find_listed(spec).is_none());
        let wanted = empty.for_level(level.map(LevelSpec::id).unwrap_or_default());
        let mut state = self.state();
        if is_custom_level && !state.has_room_for(&wanted) {
            return;
        }
        let board = state.find_or_add(&wanted);
        board.enter_run(run, score);
        if !board.unsaved.is_empty() {
            self.0.changed.notify_one();
        }
    }

    /// Merges a record from the registry, if it is of a game that this relay has at the same scoring version.
    pub fn merge_record(&self, games: &[GameEntry], key: &str, value: &[u8]) {
        let Some(shared) = SharedHalf::decode(key, value) else { return };
        if let Some(empty) = empty_boards(games).iter().find_map(|game| shared.board_of(game)) {
            self.state().find_or_add(&empty).merge(shared);
            self.0.changed.notify_one();
        }
    }

    /// Returns up to `limit` records that hold something which the other relays may lack.
    pub fn unshared_records(&self, limit: usize) -> Vec<(String, Vec<u8>)> {
        self.state().boards.iter().flat_map(Leaderboard::unshared_records).take(limit).collect()
    }

    /// Has every board shared again, because the registry may have lost them.
    pub fn mark_all_unshared(&self) {
        for board in &mut self.state().boards {
            board.mark_unshared();
        }
    }

    /// Returns the answer to `/api/rankings/GAME`. With no `level`, it is the board of the game's default level. With a
    /// `player`, it also has their entry, however far down that is.
    pub fn json(&self, game: &GameEntry, level: Option<String>, player: Option<&str>) -> Option<Value> {
        let level = game.levels.as_ref().map(|levels| level.unwrap_or_else(|| levels.listed[0].id()));
        let wanted = Leaderboard::of(game)?.for_level(level.clone().unwrap_or_default());
        let state = self.state();
        let ranked = state.boards.iter().find(|board| board.has_key_of(&wanted)).unwrap_or(&wanted).ranked();
        let line = |index: usize| {
            let entry @ Entry { name, score, tally, at, .. } = ranked[index];
            json!({ "rank": index + 1, "player": entry.player(), "name": name, "score": score, "tally": tally, "at": at })
        };
        let entries: Vec<_> = (0..ranked.len().min(SHOWN)).map(line).collect();
        let own = player
            .and_then(|player| ranked.iter().position(|entry| entry.player() == Some(player)))
            .map(line);
        Some(
            json!({ "game": game.name, "scoring": wanted.scoring, "level": level, "entries": entries, "own": own }),
        )
    }

    /// Whether the disk refused the last write, so that scores are waiting in memory.
    pub fn is_stuck(&self) -> bool {
        self.state().is_stuck
    }

    fn state(&self) -> MutexGuard<'_, State> {
        lock(&self.0.state)
    }

    /// Runs the writer's thread. `games` has an empty board for each ranked game.
    fn keep_saving(&self, database: &Database, games: &[Leaderboard]) {
        let mut read_version = None;
        loop {
            let is_idle = |state: &mut State| {
                !state.is_closing && state.boards.iter().all(|board| board.unsaved.is_empty())
            };
            let waited = self.0.changed.wait_timeout_while(self.state(), FILE_POLL, is_idle);
            let is_closing = waited.unwrap_or_else(PoisonError::into_inner).0.is_closing;
            let saved =
                self.save(database).and_then(|()| self.reload_if_changed(database, games, &mut read_version));
            self.state().is_stuck = saved.is_err();
            if let Err(error) = saved {
                tracing::error!("cannot save the rankings: {error:#}");
                drop(self.0.changed.wait_timeout_while(self.state(), RETRY, |state| !state.is_closing));
            }
            if is_closing {
                return;
            }
        }
    }

    /// Writes copies of the changed boards, so that the lock is not held while the disk works.
    fn save(&self, database: &Database) -> anyhow::Result<()> {
        let changed: Vec<_> =
            self.state().boards.iter().filter(|board| !board.unsaved.is_empty()).cloned().collect();
        for copy in changed {
            table::save(&mut database.file(), &copy)?;
            self.state().find_or_add(&copy).mark_saved(&copy);
        }
        Ok(())
    }

    /// Reads the file again if another process has written to it, and keeps what this one has yet to write.
    fn reload_if_changed(
        &self,
        database: &Database,
        games: &[Leaderboard],
        read_version: &mut Option<i64>,
    ) -> anyhow::Result<()> {
        let version = Some(database.data_version()?);
        if version == *read_version {
            return Ok(());
        }
        let stored = table::read_all(&database.file(), games)?;
        let mut state = self.state();
        for old in std::mem::replace(&mut state.boards, stored) {
            for (holder, at) in &old.removals {
                state.find_or_add(&old).remove(holder, *at);
            }
            for entry in old.unsaved.iter().filter_map(|holder| old.entry(holder)) {
                state.find_or_add(&old).enter(entry.clone());
            }
        }
        *read_version = version;
        Ok(())
    }
}

impl Drop for LeaderboardWriter {
    fn drop(&mut self) {
        self.leaderboards.state().is_closing = true;
        self.leaderboards.0.changed.notify_one();
        if let Some(thread) = self.thread.take() {
            thread.join().ok();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::{super::board::tests::board, *};

    #[test]
    fn at_the_limit_only_levels_with_a_board_have_room() {
        let on_level = |level: usize| board(1).for_level(level.to_string());
        let mut state = State { boards: (1..2000).map(on_level).collect(), ..State::default() };
        assert!(state.has_room_for(&on_level(0)));
        state.find_or_add(&on_level(0));
        assert!(state.has_room_for(&on_level(0)) && !state.has_room_for(&on_level(2000)));
    }
}
