//! Each ranked game's top 30, or each of its levels'. Rooms and requests touch memory alone; a thread of its own writes the file.

pub mod admin;
mod board;

pub use board::{Entry, Leaderboard, TOP};

use crate::{games::entry::GameEntry, lock, storage::database::Database};
use board::SharedLeaderboard;
use serde_json::{Value, json};
use std::{
    sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError},
    thread::JoinHandle,
    time::Duration,
};
use warpback_core::driver::{LevelSpec, RunResult};

/// Past this, levels that visitors bring get no list, so that strangers cannot fill the disk.
const MAX_BOARDS: usize = 2000;
/// Scores wait in memory while the disk refuses them.
const RETRY: Duration = Duration::from_secs(5);
/// How soon an entry that the host has removed from the file is gone from memory too.
const LOOK_AGAIN: Duration = Duration::from_secs(1);

struct State {
    boards: Vec<Leaderboard>,
    is_closing: bool,
    is_stuck: bool,
}

impl State {
    fn has_room_for(&self, wanted: &Leaderboard) -> bool {
        self.boards.len() < MAX_BOARDS || self.boards.iter().any(|board| board.is(wanted))
    }

    fn find(&mut self, wanted: &Leaderboard) -> &mut Leaderboard {
        let place = self.boards.iter().position(|board| board.is(wanted)).unwrap_or_else(|| {
            self.boards.push(wanted.on(wanted.level.clone()));
            self.boards.len() - 1
        });
        &mut self.boards[place]
    }
}

#[derive(Clone)]
pub struct Rankings(Arc<(Mutex<State>, Condvar)>);

/// Writes what is left when it is dropped.
pub struct Writer(Rankings, Option<JoinHandle<()>>);

impl Rankings {
    /// `games` has an empty board for each ranked game, and `boards` what the file holds of them.
    pub fn start(games: Vec<Leaderboard>, boards: Vec<Leaderboard>, database: Database) -> (Self, Writer) {
        let rankings = Self(Arc::new((
            Mutex::new(State { boards, is_closing: false, is_stuck: false }),
            Condvar::new(),
        )));
        let shared = rankings.clone();
        let thread = std::thread::spawn(move || shared.keep_saving(&database, &games));
        (rankings.clone(), Writer(rankings, Some(thread)))
    }

    pub fn enter(
        &self,
        game: &GameEntry,
        level: Option<&LevelSpec>,
        RunResult { name, standing }: RunResult,
    ) {
        let score = if game.ranks_times { standing.time } else { Some(standing.score) };
        let (Some(score), Some(board)) =
            (score.filter(|it| *it > 0.0 && it.is_finite()), Leaderboard::of(game))
        else {
            return;
        };
        let is_brought =
            level.zip(game.levels.as_ref()).is_some_and(|(spec, levels)| levels.listing(spec).is_none());
        let wanted = board.on(level.map(LevelSpec::id).unwrap_or_default());
        let mut state = self.state();
        if !is_brought || state.has_room_for(&wanted) {
            let board = state.find(&wanted);
            board.enter_now(name, score, standing.tally);
            if !board.unsaved.is_empty() {
                self.0.1.notify_one();
            }
        }
    }

    /// Takes in another relay's board, if this one scores that game in the same way.
    pub fn merge(&self, games: &[GameEntry], shared: SharedLeaderboard) {
        let game = games
            .iter()
            .filter_map(Leaderboard::of)
            .find(|it| it.game == shared.game && it.scoring == shared.scoring);
        if let Some(game) = game {
            self.state().find(&game.on(shared.level.clone())).merge(shared);
            self.0.1.notify_one();
        }
    }

    /// Boards that hold something that the other relays may lack.
    pub fn unshared(&self, most: usize) -> Vec<SharedLeaderboard> {
        self.state()
            .boards
            .iter()
            .filter(|board| !board.is_shared)
            .take(most)
            .map(Leaderboard::shared)
            .collect()
    }

    pub fn forget_shared(&self) {
        self.state().boards.iter_mut().for_each(|board| board.is_shared = false);
    }

    /// The answer to `/api/rankings/GAME`. With no `level`, it is the usual one's.
    pub fn json(&self, game: &GameEntry, level: Option<String>) -> Option<Value> {
        let level = game.levels.as_ref().map(|levels| level.unwrap_or_else(|| levels.listed[0].id()));
        let wanted = Leaderboard::of(game)?.on(level.clone().unwrap_or_default());
        let board = self.state().boards.iter().find(|board| board.is(&wanted)).cloned().unwrap_or(wanted);
        let entries = board.entries.into_iter().zip(1..).map(|(Entry { name, score, tally, at }, rank)| {
            json!({ "rank": rank, "name": name, "score": score, "tally": tally, "at": at })
        });
        Some(
            json!({ "game": game.name, "scoring": board.scoring, "level": level, "entries": entries.collect::<Vec<_>>() }),
        )
    }

    /// The disk refused the last write, so scores wait in memory.
    pub fn is_stuck(&self) -> bool {
        self.state().is_stuck
    }

    fn state(&self) -> MutexGuard<'_, State> {
        lock(&self.0.0)
    }

    fn keep_saving(&self, database: &Database, games: &[Leaderboard]) {
        let mut seen = None;
        loop {
            let is_idle = |state: &mut State| {
                !state.is_closing && state.boards.iter().all(|board| board.unsaved.is_empty())
            };
            let waited = self.0.1.wait_timeout_while(self.state(), LOOK_AGAIN, is_idle);
            let is_closing = waited.unwrap_or_else(PoisonError::into_inner).0.is_closing;
            let saved = self.save(database).and_then(|()| self.follow_file(database, games, &mut seen));
            self.state().is_stuck = saved.is_err();
            if let Err(error) = saved {
                tracing::error!("cannot save the rankings: {error:#}");
                drop(self.0.1.wait_timeout_while(self.state(), RETRY, |state| !state.is_closing));
            }
            if is_closing {
                return;
            }
        }
    }

    fn save(&self, database: &Database) -> anyhow::Result<()> {
        let changed: Vec<_> =
            self.state().boards.iter().filter(|board| !board.unsaved.is_empty()).cloned().collect();
        for saved in changed {
            database.save(&saved)?;
            let mut state = self.state();
            let board = state.find(&saved);
            let line = |board: &Leaderboard, name: &String| {
                (
                    board.entries.iter().find(|entry| entry.name == *name).cloned(),
                    board.removals.get(name).copied(),
                )
            };
            board.unsaved = board
                .unsaved
                .iter()
                .filter(|name| line(board, name) != line(&saved, name))
                .cloned()
                .collect();
        }
        Ok(())
    }

    /// Reads the file again if another process has written to it.
    fn follow_file(
        &self,
        database: &Database,
        games: &[Leaderboard],
        seen: &mut Option<i64>,
    ) -> anyhow::Result<()> {
        let edition = Some(database.edition()?);
        if edition != *seen {
            let boards = database.boards(games)?;
            let mut state = self.state();
            for old in std::mem::replace(&mut state.boards, boards) {
                old.removals.iter().for_each(|(name, at)| state.find(&old).remove(name, *at));
                old.unsaved().for_each(|entry| state.find(&old).enter(entry.clone()));
            }
            *seen = edition;
        }
        Ok(())
    }
}

impl Drop for Writer {
    fn drop(&mut self) {
        self.0.state().is_closing = true;
        self.0.0.1.notify_one();
        self.1.take().map(JoinHandle::join);
    }
}

#[cfg(test)]
mod tests {
    use super::{
        board::tests::{board, entry},
        *,
    };

    #[test]
    fn at_the_limit_only_levels_with_a_list_have_room() {
        let on = |level: usize| board(1).on(level.to_string());
        let mut state = State { boards: (1..2000).map(on).collect(), is_closing: false, is_stuck: false };
        assert!(state.has_room_for(&on(0)));
        state.find(&on(0));
        assert!(state.has_room_for(&on(0)) && !state.has_room_for(&on(2000)));
    }

    #[test]
    fn the_file_holds_what_the_boards_do_and_keeps_older_scorings() {
        let folder = tempfile::tempdir().unwrap();
        let timed = Leaderboard { sign: -1.0, ..board(3) };
        let mut boards = [board(1), board(2), timed.on("a".into()), timed.on("b".into())];
        let database = Database::open(folder.path(), &mut Vec::new()).unwrap();
        boards[0].enter(entry("'); DROP TABLE rankings; -- 🐍", 7));
        boards[3].enter(entry("1", 99));
        boards[3].enter(entry("2", 98));
        database.save(&boards[3]).unwrap();
        boards[3].remove("2", 5);
        for score in 1..=50 {
            boards[1].enter(entry(score % 45, score));
            boards[2].enter(entry(score % 45, 60 - score));
            boards.iter().for_each(|board| database.save(board).unwrap());
        }
        let mut read = vec![board(1), board(2), timed];
        Database::open(folder.path(), &mut read).unwrap();
        assert!(read.iter().map(|board| &board.entries).eq(boards.iter().map(|board| &board.entries)));
        assert_eq!(read[3].removals, [("2".into(), 5)].into());
        assert_eq!((read[2].entries[0].score, read[2].entries[29].score), (10.0, 39.0));
    }
}
