//! The leaderboards of a running relay. Rooms and requests touch only memory, and the writer stores the changes.

use super::{
    board::{Leaderboard, SHOWN},
    entry::Entry,
    exchange::SharedHalf,
    table,
};
use crate::{
    games::GameEntry,
    storage::database::Database,
    system::{lock, unix_seconds},
};
use rusqlite::Connection;
use serde_json::{Value, json};
use std::sync::{Arc, Mutex, MutexGuard};
use warpback_core::driver::{LevelSpec, RunResult};

/// Past this many boards, a level that a visitor brings gets none, so that strangers cannot fill the disk.
const MAX_BOARDS: usize = 2000;

#[derive(Clone)]
pub struct Leaderboards(Arc<Mutex<State>>);

#[derive(Default)]
struct State {
    boards: Vec<Leaderboard>,
    /// An empty board for each ranked game.
    games: Vec<Leaderboard>,
    /// The file's `data_version` when it was last read.
    read_version: Option<i64>,
}

/// Copies of the boards that have unsaved changes, so that the lock is not held while the disk works.
pub struct ChangedBoards(Vec<Leaderboard>);

impl ChangedBoards {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn write(&self, file: &Connection) -> rusqlite::Result<()> {
        self.0.iter().try_for_each(|board| table::save(file, board))
    }
}

/// Reads every board that the file holds for these games.
pub fn read_stored(file: &Connection, games: &[GameEntry]) -> rusqlite::Result<Vec<Leaderboard>> {
    table::read_all(file, &empty_boards(games))
}

fn empty_boards(games: &[GameEntry]) -> Vec<Leaderboard> {
    games.iter().filter_map(Leaderboard::of).collect()
}

/// Returns an empty board with the key of a run's, and the run's score, if the game is ranked and the run has one.
fn board_and_score(
    game: &GameEntry,
    level: Option<&LevelSpec>,
    run: &RunResult,
) -> Option<(Leaderboard, f64)> {
    let score = if game.ranks_times { run.standing.time } else { Some(run.standing.score) };
    let score = score.filter(|score| *score > 0.0 && score.is_finite())?;
    Some((Leaderboard::of(game)?.for_level(level.map(LevelSpec::id).unwrap_or_default()), score))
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
    pub fn new(games: &[GameEntry], boards: Vec<Leaderboard>) -> Self {
        Self(Arc::new(Mutex::new(State { boards, games: empty_boards(games), read_version: None })))
    }

    /// Enters a run that has just ended, if the game is ranked and the run has a score.
    pub fn enter(&self, game: &GameEntry, level: Option<&LevelSpec>, run: RunResult) {
        let Some((wanted, score)) = board_and_score(game, level, &run) else { return };
        let is_custom_level =
            level.zip(game.levels.as_ref()).is_some_and(|(spec, levels)| levels.find_listed(spec).is_none());
        let mut state = self.state();
        if is_custom_level && !state.has_room_for(&wanted) {
            return;
        }
        state.find_or_add(&wanted).enter_run(run, score);
    }

    /// Whether a run would become its player's entry.
    pub fn would_raise(&self, game: &GameEntry, level: Option<&LevelSpec>, run: &RunResult) -> bool {
        self.judge(game, level, run, Leaderboard::would_raise)
    }

    /// Whether it would also be among the entries that are shown.
    pub fn would_show(&self, game: &GameEntry, level: Option<&LevelSpec>, run: &RunResult) -> bool {
        self.judge(game, level, run, Leaderboard::would_show)
    }

    /// Puts a question about a run's holder and score to the board that the run is for.
    fn judge(
        &self,
        game: &GameEntry,
        level: Option<&LevelSpec>,
        run: &RunResult,
        question: fn(&Leaderboard, &str, f64) -> bool,
    ) -> bool {
        let Some((wanted, score)) = board_and_score(game, level, run) else { return false };
        let state = self.state();
        let board = state.boards.iter().find(|board| board.has_key_of(&wanted)).unwrap_or(&wanted);
        question(board, &run.player.text(), score)
    }

    /// Lists the replays of the entries that are shown, in the order in which they give way: first those of the board
    /// that the fewest people are on, and within a board the lowest rank first.
    pub fn listed_replays(&self) -> Vec<String> {
        let state = self.state();
        let mut boards: Vec<_> = state.boards.iter().collect();
        boards.sort_by_cached_key(|board| {
            (board.entries.len(), board.entries.iter().map(|entry| entry.at).max())
        });
        let shown = boards.into_iter().flat_map(|board| board.ranked().into_iter().take(SHOWN).rev());
        shown.filter_map(|entry| entry.replay.clone()).collect()
    }

    /// Removes a player's entries from one game's boards, or from every game's. Returns the name on each.
    pub fn remove_player(&self, player: &str, game: Option<&str>) -> Vec<String> {
        let mut removed = Vec::new();
        for board in self.state().boards.iter_mut().filter(|board| game.is_none_or(|game| game == board.game))
        {
            if let Some(entry) = board.entry(player) {
                removed.push(entry.name.clone());
                board.remove(player, entry.at.max(unix_seconds()));
            }
        }
        removed
    }

    /// Merges a record from the registry, if it is of a game that this relay has at the same scoring version.
    pub fn merge_record(&self, games: &[GameEntry], key: &str, value: &[u8]) {
        let Some(shared) = SharedHalf::decode(key, value) else { return };
        if let Some(empty) = empty_boards(games).iter().find_map(|game| shared.board_of(game)) {
            self.state().find_or_add(&empty).merge(shared);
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
    /// `player`, it also has their entry, however far down that is. An entry names its replay if that `is_kept`.
    pub fn json(
        &self,
        game: &GameEntry,
        level: Option<String>,
        player: Option<&str>,
        is_kept: impl Fn(&str) -> bool,
    ) -> Option<Value> {
        let level = game.levels.as_ref().map(|levels| level.unwrap_or_else(|| levels.listed()[0].id()));
        let wanted = Leaderboard::of(game)?.for_level(level.clone().unwrap_or_default());
        let state = self.state();
        let ranked = state.boards.iter().find(|board| board.has_key_of(&wanted)).unwrap_or(&wanted).ranked();
        let line = |index: usize| {
            let entry @ Entry { name, score, tally, at, .. } = ranked[index];
            let replay = entry.replay.as_deref().filter(|id| is_kept(id));
            json!({
                "rank": index + 1, "player": entry.player(), "name": name, "score": score, "tally": tally, "at": at,
                "replay": replay,
            })
        };
        let entries: Vec<_> = (0..ranked.len().min(SHOWN)).map(line).collect();
        let own = player
            .and_then(|player| ranked.iter().position(|entry| entry.player() == Some(player)))
            .map(line);
        Some(
            json!({ "game": game.name, "scoring": wanted.scoring, "level": level, "entries": entries, "own": own }),
        )
    }

    fn state(&self) -> MutexGuard<'_, State> {
        lock(&self.0)
    }

    pub(in crate::storage) fn changed_boards(&self) -> ChangedBoards {
        ChangedBoards(self.state().boards.iter().filter(|board| !board.unsaved.is_empty()).cloned().collect())
    }

    pub(in crate::storage) fn mark_saved(&self, saved: ChangedBoards) {
        for copy in saved.0 {
            self.state().find_or_add(&copy).mark_saved(&copy);
        }
    }

    /// Reads the file again if another process has written to it, and keeps what this one has yet to write.
    pub(in crate::storage) fn reload_if_changed(&self, database: &Database) -> anyhow::Result<()> {
        let version = Some(database.data_version()?);
        if version == self.state().read_version {
            return Ok(());
        }
        let games = self.state().games.clone();
        let stored = table::read_all(&database.file(), &games)?;
        let mut state = self.state();
        for old in std::mem::replace(&mut state.boards, stored) {
            for (holder, at) in &old.removals {
                state.find_or_add(&old).remove(holder, *at);
            }
            for entry in old.unsaved.iter().filter_map(|holder| old.entry(holder)) {
                state.find_or_add(&old).enter(entry.clone());
            }
        }
        state.read_version = version;
        Ok(())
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
