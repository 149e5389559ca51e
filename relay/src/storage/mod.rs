//! The data folder, whose one SQLite file holds the leaderboards, the persistent worlds, and the results that wait
//! for the webhook.
//!
//! A room never waits for the disk once it is open. It changes memory, and the changes are written behind it.

pub mod backup;
mod database;
pub mod leaderboards;
pub mod outbox;
pub mod worlds;

use crate::{config::Config, games::GameEntry};
use anyhow::{Result, bail};
use database::Database;
use leaderboards::{LeaderboardWriter, Leaderboards};
use outbox::Outbox;
use std::{
    fs::{self, File, TryLockError},
    path::Path,
};
use worlds::{WorldLocations, WorldSaver};

const LOCK_FILE: &str = "relay.lock";

/// The stores of a running relay. Its clones share them.
#[derive(Clone)]
pub struct Storage {
    pub leaderboards: Leaderboards,
    pub worlds: WorldSaver,
    pub world_locations: WorldLocations,
    pub outbox: Outbox,
}

/// Keeps the data folder open. Dropping it writes the last scores, and then lets another relay use the folder.
pub struct StorageGuard {
    _writer: LeaderboardWriter,
    _lock: Option<File>,
}

impl Storage {
    pub fn open(config: &Config, games: &[GameEntry]) -> Result<(Self, StorageGuard)> {
        let _lock = lock_folder(&config.data)?;
        let (database, boards) =
            Database::open_and_read(&config.data, |file| leaderboards::read_stored(file, games))?;
        let worlds = WorldSaver::new(database.clone());
        let world_locations = WorldLocations::open(database.clone(), config.redis.is_some())?;
        let outbox = Outbox::new(database.clone());
        let (leaderboards, _writer) = Leaderboards::start(games, boards, database);
        Ok((Self { leaderboards, worlds, world_locations, outbox }, StorageGuard { _writer, _lock }))
    }

    /// Whether the disk refused the last write, so that changes are waiting in memory.
    pub fn has_stopped_saving(&self) -> bool {
        self.worlds.is_stuck() || self.leaderboards.is_stuck() || self.outbox.is_stuck()
    }
}

/// Locks the folder, because two relays on one folder would write over each other's edits. The system releases the
/// lock however the process ends. If the folder cannot be written to, opening the database gives the better error.
fn lock_folder(folder: &Path) -> Result<Option<File>> {
    let file = fs::create_dir_all(folder).and_then(|()| File::create(folder.join(LOCK_FILE))).ok();
    if let Some(Err(TryLockError::WouldBlock)) = file.as_ref().map(File::try_lock) {
        bail!(
            "another relay is using {}; stop it, or give this one its own folder with --data",
            folder.display()
        );
    }
    Ok(file)
}
