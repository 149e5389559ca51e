//! The data folder, whose one SQLite file holds the rooms, the leaderboards, the persistent worlds with their history,
//! the bans and reports, and the results that wait for the webhook. Replays are files beside it.
//!
//! A room never waits for the disk once it is open. It changes memory, and the [`Writer`] writes the changes behind it.

pub mod backup;
mod database;
mod folder_lock;
pub mod group_commit;
pub mod leaderboards;
mod migrations;
pub mod moderation;
pub mod outbox;
pub mod replays;
mod rescue;
pub mod restore;
pub mod rooms;
pub mod worlds;
mod writer;

pub use writer::{Pending, PendingResult, Writer};

use crate::{config::Config, games::GameEntry, limits::Policy, system::Live};
use anyhow::{Result, bail};
use database::Database;
use folder_lock::FolderLock;
use leaderboards::Leaderboards;
use moderation::Moderation;
use outbox::Outbox;
use replays::Replays;
use rooms::KeptRoom;
use std::{
    path::{Path, PathBuf},
    sync::Arc,
    thread::JoinHandle,
};
use worlds::{WorldLocations, WorldSaver};

/// Fails unless a folder is a relay's data folder.
pub fn expect_data_in(folder: &Path) -> Result<()> {
    Database::expect_in(folder)
}

/// The stores of a running relay. Its clones share them.
#[derive(Clone)]
pub struct Storage {
    pub folder: PathBuf,
    pub leaderboards: Leaderboards,
    pub replays: Arc<Replays>,
    pub worlds: WorldSaver,
    pub world_locations: WorldLocations,
    pub moderation: Arc<Moderation>,
    pub outbox: Outbox,
    pub writer: Arc<Writer>,
    /// The relay's instance number. See [`FolderLock::instance`].
    pub instance: u32,
}

/// Keeps the data folder open, and its writer running.
pub struct StorageGuard {
    folder: PathBuf,
    database: Database,
    writer: Arc<Writer>,
    thread: Option<JoinHandle<()>>,
    _lock: FolderLock,
}

impl Storage {
    pub fn open(config: &Config, games: &[GameEntry], policy: Live<Policy>) -> Result<(Self, StorageGuard)> {
        let lock = FolderLock::take(&config.data)?;
        restore::expect_finished(&config.data)?;
        let (database, (boards, moderation)) = Database::open_and_read(&config.data, |file| {
            Ok((leaderboards::read_stored(file, games)?, Arc::new(Moderation::read(file)?)))
        })?;
        let worlds = WorldSaver::new(database.clone(), policy.clone());
        let world_locations = WorldLocations::open(database.clone(), config.redis.is_some())?;
        let outbox = Outbox::new(database.clone());
        let leaderboards = Leaderboards::new(games, boards);
        let is_in_cluster = config.redis.is_some();
        let replays =
            Arc::new(Replays::open(&config.data, games, leaderboards.clone(), policy, is_in_cluster));
        let writer = Writer::new(
            database.clone(),
            leaderboards.clone(),
            replays.clone(),
            worlds.clone(),
            moderation.clone(),
            outbox.clone(),
        );
        let storage = Self {
            folder: config.data.clone(),
            leaderboards,
            replays,
            worlds,
            world_locations,
            moderation,
            outbox,
            writer: writer.clone(),
            instance: lock.instance,
        };
        let thread = Some(std::thread::spawn({
            let writer = writer.clone();
            move || writer.run()
        }));
        Ok((storage, StorageGuard { folder: config.data.clone(), database, writer, thread, _lock: lock }))
    }

    /// Whether the disk refused the last write, so that changes are waiting in memory.
    pub fn has_stopped_saving(&self) -> bool {
        self.writer.is_stuck() || self.outbox.is_stuck()
    }
}

impl StorageGuard {
    /// Loads the parked rooms of these games, and returns those that were in play when the last relay stopped, newest first.
    pub fn take_up_rooms(&self, games: &[GameEntry]) -> Result<Vec<KeptRoom>> {
        let names: Vec<_> = games.iter().map(|game| game.name).collect();
        let mut file = self.database.file();
        let file = file.transaction()?;
        let rooms = rooms::table::take_up(&file, &names)?;
        file.commit()?;
        let (parked, live): (Vec<_>, _) = rooms.into_iter().partition(|room| room.label.is_parked);
        let mut pending = self.writer.pending();
        parked.into_iter().rev().for_each(|room| pending.keep_parked(room));
        Ok(live)
    }

    /// Writes the last changes. If the folder will not take them, the error says whether they are somewhere else.
    pub fn finish(&mut self) -> Result<()> {
        self.stop_writer();
        let Err(error) = self.writer.write(true).and_then(|()| Database::expect_in(&self.folder)) else {
            return Ok(());
        };
        let folder = self.folder.display();
        match rescue::rescue(&self.database, &self.writer) {
            Some(other) => bail!(
                "cannot save to {folder}: {error:#}. Nothing is lost: the rooms, rankings, worlds and bans are now in {0}. \
                 Move that folder's file into {folder}, or start the relay with --data {0}",
                other.display()
            ),
            None => bail!(
                "cannot save to {folder}: {error:#}. No other folder took the data, so the changes since the last save are lost"
            ),
        }
    }

    fn stop_writer(&mut self) {
        self.writer.close();
        if let Some(thread) = self.thread.take() {
            thread.join().ok();
        }
    }
}

impl Drop for StorageGuard {
    fn drop(&mut self) {
        self.stop_writer();
    }
}
