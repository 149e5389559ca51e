//! What a host does with the stored leaderboards. A relay that is running on the folder sees a change within a second.

use super::{board::Leaderboard, table};
use crate::{games::GameEntry, storage::database::Database, system::unix_seconds};
use anyhow::{Context, Result, ensure};
use std::path::Path;
use unicode_normalization::UnicodeNormalization;

/// One line of a leaderboard.
#[derive(serde::Serialize)]
pub struct RankedEntry {
    /// The level's id, which is empty in a game without levels.
    pub level: String,
    pub rank: usize,
    pub name: String,
    pub score: f64,
    #[serde(skip)]
    at: i64,
}

/// One game's leaderboards in one data folder.
pub struct LeaderboardAdmin {
    database: Database,
    /// An empty board, which says what game this is.
    game: Leaderboard,
}

impl LeaderboardAdmin {
    /// Fails if the game is not ranked, or the folder has no data.
    pub fn open(games: &[GameEntry], game: &str, folder: &Path) -> Result<Self> {
        let ranked = || games.iter().filter_map(Leaderboard::of);
        let game = ranked().find(|board| board.game == game).with_context(|| {
            let names: Vec<_> = ranked().map(|board| board.game).collect();
            format!("there is no ranked game called {game:?}; the ranked games are: {}", names.join(", "))
        })?;
        Database::expect_in(folder)?;
        Ok(Self { database: Database::open(folder)?, game })
    }

    /// Lists the entries of one level, or of every level.
    pub fn list(&self, level: Option<&str>) -> Result<Vec<RankedEntry>> {
        let mut lines = Vec::new();
        for board in table::read(&self.database.file(), &self.game)? {
            let entries =
                board.entries.into_iter().zip(1..).filter(|_| level.is_none_or(|level| level == board.level));
            lines.extend(entries.map(|(entry, rank)| RankedEntry {
                level: board.level.clone(),
                rank,
                name: entry.name,
                score: entry.score,
                at: entry.at,
            }));
        }
        ensure!(level.is_none() || !lines.is_empty(), "no list of {} has that level's id", self.game.game);
        Ok(lines)
    }

    /// Removes a name's entries, and returns them.
    pub fn remove(&self, name: &str, level: Option<&str>) -> Result<Vec<RankedEntry>> {
        let mut found = self.list(level)?;
        found.retain(|line| line.name.nfc().eq(name.trim().nfc()));
        ensure!(
            !found.is_empty(),
            "{name:?} has no entry there; `rankings list {}` shows the names",
            self.game.game
        );
        for line in &found {
            let mut board = self.game.for_level(line.level.clone());
            board.remove(&line.name, line.at.max(unix_seconds()));
            table::save(&mut self.database.file(), &board)?;
        }
        Ok(found)
    }
}
