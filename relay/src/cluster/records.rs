//! Keeps the leaderboards, the sanctions, and the lists of which relay holds which world, the same on every relay.
//!
//! Each relay merges the registry's records into its own file, and posts whatever it knows that they lack. Writing a
//! record twice changes nothing, so any one relay can refill an empty registry.

use super::{
    membership::Cluster,
    registry::{RECORDS_PER_PAGE, Record},
    state::{HEARTBEAT_INTERVAL, SETTLING},
};
use crate::{
    games::GameEntry,
    room_names::for_log,
    storage::{
        Storage,
        moderation::SANCTIONS_KEY,
        worlds::{FolderWorlds, WorldId},
    },
};
use anyhow::{Result, ensure};
use std::{
    collections::{BTreeMap, BTreeSet},
    sync::{Arc, atomic::Ordering},
};
use tokio::{sync::Mutex, time::Instant};

const WORLDS_KEY: &str = "worlds ";

pub struct RecordSync {
    cluster: Arc<Cluster>,
    games: Arc<[GameEntry]>,
    storage: Storage,
    /// The lock is held for the whole of a sync, so that only one runs at a time.
    progress: Mutex<Progress>,
}

/// What has been read from the registry so far.
#[derive(Default)]
struct Progress {
    cursor: u64,
    /// The registry's list of the worlds in each data folder, by the folder's id.
    world_lists: BTreeMap<String, FolderWorlds>,
    /// The worlds here that have given way to another relay's. Each is logged once.
    superseded: BTreeSet<WorldId>,
    /// The worlds that have just left a folder, each with the time by which an import of it elsewhere would be known.
    maybe_moving: BTreeMap<WorldId, Instant>,
}

impl RecordSync {
    pub fn new(cluster: Arc<Cluster>, games: Arc<[GameEntry]>, storage: Storage) -> Self {
        Self { cluster, games, storage, progress: Mutex::default() }
    }

    /// If a host may be moving this world between relays, returns the time by which that will be known.
    pub async fn may_be_moving_until(&self, game: &str, world: &str) -> Option<Instant> {
        self.progress.lock().await.maybe_moving.get(&(game.into(), world.into())).copied()
    }

    /// Calls [`sync`](Self::sync) at intervals, for ever.
    pub async fn keep_syncing(&self, evict: impl Fn(&str, &str)) {
        loop {
            // A fault of Redis or of the disk is logged where it is met.
            self.sync(&evict).await.ok();
            tokio::time::sleep(HEARTBEAT_INTERVAL).await;
        }
    }

    /// Reads the registry's new records and posts this relay's. After it, each knows of every world that the other does.
    /// `evict` is called with the game and name of each world here that has given way to another relay's.
    pub async fn sync(&self, evict: impl Fn(&str, &str)) -> Result<()> {
        let progress = &mut *self.progress.lock().await;
        ensure!(!self.cluster.is_registry_away());
        if self.cluster.has_lost_records.swap(false, Ordering::Relaxed) {
            progress.cursor = 0;
            progress.world_lists.clear();
            self.storage.leaderboards.mark_all_unshared();
            self.storage.moderation.sanctions.mark_unshared();
        }
        progress.maybe_moving.retain(|_, until| *until > Instant::now());
        while self.exchange(progress, &[]).await? == RECORDS_PER_PAGE {}

        let locations = self.storage.world_locations.clone();
        let world_lists = progress.world_lists.clone();
        // If the disk fails here, the leaderboards are still posted, and the error is returned after that.
        let reconciled = tokio::task::spawn_blocking(move || locations.reconcile(&world_lists)).await?;
        let mut posts = Vec::new();
        if let Ok(reconciled) = &reconciled {
            for (folder_id, list) in &reconciled.to_post {
                posts.push((format!("{WORLDS_KEY}{folder_id}"), serde_json::to_vec(list)?));
            }
            for world @ (game, name) in &reconciled.superseded {
                evict(game, name);
                if !progress.superseded.contains(world) {
                    tracing::warn!(
                        game,
                        world = for_log(name),
                        "another relay has this world, so the copy here is kept unused"
                    );
                }
            }
            progress.superseded.clone_from(&reconciled.superseded);
        }
        posts.extend(
            self.storage.moderation.sanctions.unshared_record().map(|record| (SANCTIONS_KEY.into(), record)),
        );
        posts.extend(self.storage.leaderboards.unshared_records(RECORDS_PER_PAGE));
        if !posts.is_empty() {
            self.exchange(progress, &posts).await?;
        }
        reconciled.map(drop)
    }

    /// Posts records, merges the next page of the registry's, and returns how many that had. A record that this release
    /// cannot read is passed over.
    async fn exchange(&self, progress: &mut Progress, posts: &[Record]) -> Result<usize> {
        let reply = self.cluster.registry.exchange(progress.cursor, posts).await;
        let (cursor, records) = reply.inspect_err(|error| self.cluster.note_failure(error))?;
        progress.cursor = cursor;
        for (key, value) in &records {
            if let Some(folder_id) = key.strip_prefix(WORLDS_KEY)
                && let Ok(list) = serde_json::from_slice::<FolderWorlds>(value)
            {
                if let Some(before) = progress.world_lists.get(folder_id) {
                    let until = Instant::now() + SETTLING;
                    progress.maybe_moving.extend(before.missing_from(&list).map(|world| (world, until)));
                }
                progress.world_lists.insert(folder_id.into(), list);
            } else if key == SANCTIONS_KEY {
                self.storage.moderation.sanctions.merge_record(value);
            } else {
                self.storage.leaderboards.merge_record(&self.games, key, value);
            }
        }
        Ok(records.len())
    }
}
