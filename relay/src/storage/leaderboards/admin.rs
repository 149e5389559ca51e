//! What a host does with the stored rankings. A relay that runs on the same folder follows within a second.

use crate::{
    Arcade,
    storage::database::{Database, unix_time},
    storage::leaderboards::Leaderboard,
};
use anyhow::{Context, Result, ensure};
use std::path::Path;
use unicode_normalization::UnicodeNormalization;

/// A line of a top 30.
#[derive(serde::Serialize)]
pub struct Ranked {
    /// Empty in a game without levels.
    pub level: String,
    pub rank: usize,
    pub name: String,
    pub score: f64,
    #[serde(skip)]
    at: i64,
}

/// One game's rankings in one data folder.
pub struct LeaderboardAdmin {
    database: Database,
    game: Leaderboard,
}

impl LeaderboardAdmin {
    /// Fails if the game is not ranked, or the folder has no data.
    pub fn open(arcade: &Arcade, game: &str, folder: &Path) -> Result<Self> {
        let ranked = || arcade.games.iter().filter_map(Leaderboard::of);
        let game = ranked().find(|board| board.game == game).with_context(|| {
            let names: Vec<_> = ranked().map(|board| board.game).collect();
            format!("there is no ranked game called {game:?}; the ranked games are: {}", names.join(", "))
        })?;
        Database::expect_in(folder)?;
        Ok(Self { database: Database::open(folder, &mut Vec::new())?, game })
    }

    /// Of one level, or of all.
    pub fn list(&self, level: Option<&str>) -> Result<Vec<Ranked>> {
        let mut lines = Vec::new();
        for board in self.database.boards(std::slice::from_ref(&self.game))? {
            let entries =
                board.entries.into_iter().zip(1..).filter(|_| level.is_none_or(|level| level == board.level));
            lines.extend(entries.map(|(entry, rank)| Ranked {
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
    pub fn remove(&self, name: &str, level: Option<&str>) -> Result<Vec<Ranked>> {
        let mut found = self.list(level)?;
        found.retain(|line| line.name.nfc().eq(name.trim().nfc()));
        ensure!(
            !found.is_empty(),
            "{name:?} has no entry there; `rankings list {}` shows the names",
            self.game.game
        );
        for line in &found {
            let mut board = self.game.on(line.level.clone());
            board.remove(&line.name, line.at.max(unix_time()));
            self.database.save(&board)?;
        }
        Ok(found)
    }
}
