//! What a host does with the stored leaderboards. A relay that is running on the folder sees a change within a second.

use super::{
    board::{KEPT, Leaderboard, SHOWN},
    table,
};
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
    /// The player's id, which an entry from before there were ids lacks.
    pub player: Option<String>,
    pub name: String,
    pub score: f64,
    /// The id of its replay, if one was made.
    pub replay: Option<String>,
    #[serde(skip)]
    pub holder: String,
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

    /// Lists the entries of one level, or of every level. Unless `all` are wanted, it lists those that pages show.
    pub fn list(&self, level: Option<&str>, all: bool) -> Result<Vec<RankedEntry>> {
        let mut lines = Vec::new();
        let boards = table::read(&self.database.file(), &self.game)?;
        for board in boards.iter().filter(|board| level.is_none_or(|level| level == board.level)) {
            let entries = board.ranked().into_iter().take(if all { KEPT } else { SHOWN });
            lines.extend(entries.zip(1..).map(|(entry, rank)| RankedEntry {
                level: board.level.clone(),
                rank,
                player: entry.player().map(Into::into),
                name: entry.name.clone(),
                score: entry.score,
                replay: entry.replay.clone(),
                holder: entry.holder.clone(),
                at: entry.at,
            }));
        }
        ensure!(level.is_none() || !lines.is_empty(), "no list of {} has that level's id", self.game.game);
        Ok(lines)
    }

    /// Removes entries, and returns them. `who` is one player's id, or else a name, which several players may have.
    pub fn remove(&self, who: &str, level: Option<&str>) -> Result<Vec<RankedEntry>> {
        let mut found = self.list(level, true)?;
        let is_holder = found.iter().any(|line| line.holder == who.trim());
        found.retain(|line| {
            if is_holder { line.holder == who.trim() } else { line.name.nfc().eq(who.trim().nfc()) }
        });
        ensure!(
            !found.is_empty(),
            "{who:?} has no entry there; `rankings list {}` shows the names",
            self.game.game
        );
        for line in &found {
            let mut board = self.game.for_level(line.level.clone());
            board.remove(&line.holder, line.at.max(unix_seconds()));
            self.database.delete_with(|file| Ok(table::save(file, &board)?))?;
        }
        Ok(found)
    }
}
