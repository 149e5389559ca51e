//! Each ranked game's top 30. Rooms and requests touch memory alone; a thread of its own writes the file.

use crate::{
    hosted::Hosted,
    lock,
    store::{Store, unix_time},
};
use serde_json::{Value, json};
use std::{
    sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError},
    thread::JoinHandle,
    time::Duration,
};
use warpback_core::driver::Finish;

pub const TOP: usize = 30;
/// Scores wait in memory while the disk refuses them.
const RETRY: Duration = Duration::from_secs(5);

/// A name's best go.
#[derive(Clone, Debug, PartialEq)]
pub struct Entry {
    pub name: String,
    pub score: f64,
    pub tally: u32,
    /// Seconds since 1970.
    pub at: i64,
}

#[derive(Clone)]
pub struct Board {
    pub game: &'static str,
    pub scoring: u32,
    /// Best first; of equals, the earlier.
    pub entries: Vec<Entry>,
    is_unsaved: bool,
}

impl Board {
    /// Empty, if the game is ranked.
    pub fn of(game: &Hosted) -> Option<Self> {
        Some(Self { game: game.name, scoring: game.scoring?, entries: Vec::new(), is_unsaved: false })
    }

    fn enter(&mut self, entry: Entry) {
        let place = self.entries.partition_point(|other| other.score >= entry.score);
        if place < TOP && self.entries[..place].iter().all(|better| better.name != entry.name) {
            self.entries.retain(|worse| worse.name != entry.name);
            self.entries.insert(place, entry);
            self.entries.truncate(TOP);
            self.is_unsaved = true;
        }
    }
}

struct State {
    boards: Vec<Board>,
    is_closing: bool,
}

#[derive(Clone)]
pub struct Rankings(Arc<(Mutex<State>, Condvar)>);

/// Writes what is left when it is dropped.
pub struct Writer(Rankings, Option<JoinHandle<()>>);

impl Rankings {
    pub fn start(boards: Vec<Board>, store: Store) -> (Self, Writer) {
        let rankings = Self(Arc::new((Mutex::new(State { boards, is_closing: false }), Condvar::new())));
        let shared = rankings.clone();
        let thread = std::thread::spawn(move || shared.keep_saving(&store));
        (rankings.clone(), Writer(rankings, Some(thread)))
    }

    pub fn enter(&self, game: &str, Finish { name, standing }: Finish) {
        let at = unix_time();
        if let Some(board) = self.state().boards.iter_mut().find(|board| board.game == game)
            && standing.score > 0.0
            && standing.score.is_finite()
        {
            board.enter(Entry { name, score: standing.score, tally: standing.tally, at });
            if board.is_unsaved {
                self.0.1.notify_one();
            }
        }
    }

    /// The answer to `/api/rankings/GAME`.
    pub fn json(&self, game: &str) -> Option<Value> {
        let board = self.state().boards.iter().find(|board| board.game == game)?.clone();
        let entries = board.entries.into_iter().zip(1..).map(|(Entry { name, score, tally, at }, rank)| {
            json!({ "rank": rank, "name": name, "score": score, "tally": tally, "at": at })
        });
        Some(json!({ "game": game, "scoring": board.scoring, "entries": entries.collect::<Vec<_>>() }))
    }

    fn state(&self) -> MutexGuard<'_, State> {
        lock(&self.0.0)
    }

    fn keep_saving(&self, store: &Store) {
        loop {
            let is_idle =
                |state: &mut State| !state.is_closing && state.boards.iter().all(|board| !board.is_unsaved);
            let mut state =
                self.0.1.wait_while(self.state(), is_idle).unwrap_or_else(PoisonError::into_inner);
            let (boards, is_closing) = (state.boards.clone(), state.is_closing);
            state.boards.iter_mut().for_each(|board| board.is_unsaved = false);
            drop(state);

            let saved =
                boards.iter().filter(|board| board.is_unsaved).try_for_each(|board| store.save(board));
            if let Err(error) = saved {
                tracing::error!("cannot save the rankings: {error:#}");
                let mut state = self.state();
                state.boards.iter_mut().for_each(|board| board.is_unsaved = true);
                drop(self.0.1.wait_timeout_while(state, RETRY, |state| !state.is_closing));
            }
            if is_closing {
                return;
            }
        }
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
    use super::*;

    fn board(scoring: u32) -> Board {
        Board { game: "tag", scoring, entries: Vec::new(), is_unsaved: false }
    }

    fn entry(name: impl ToString, score: u32) -> Entry {
        Entry { name: name.to_string(), score: score.into(), tally: 1, at: 5 }
    }

    #[test]
    fn a_board_keeps_the_best_go_of_each_of_its_top_thirty_names() {
        let mut board = board(1);
        (1..=40).for_each(|score| board.enter(entry(score, score)));
        for (name, score) in [("40", 12), ("20", 99), ("tie", 39), ("low", 11)] {
            board.enter(entry(name, score));
        }
        let names: Vec<_> = board.entries.iter().map(|entry| entry.name.as_str()).collect();
        assert_eq!((names.len(), &names[..5], names[29]), (30, &["20", "40", "39", "tie", "38"][..], "12"));
    }

    #[test]
    fn the_file_holds_what_the_board_does_and_keeps_older_scorings() {
        let folder = tempfile::tempdir().unwrap();
        let mut boards = [board(1), board(2)];
        let store = Store::open(Some(folder.path()), &mut boards).unwrap();
        boards[0].enter(entry("'); DROP TABLE rankings; -- 🐍", 7));
        store.save(&boards[0]).unwrap();
        for score in 1..=50 {
            boards[1].enter(entry(score % 45, score));
            store.save(&boards[1]).unwrap();
        }
        let mut read = [board(1), board(2)];
        Store::open(Some(folder.path()), &mut read).unwrap();
        assert_eq!(read.map(|board| board.entries), boards.map(|board| board.entries));
    }
}
