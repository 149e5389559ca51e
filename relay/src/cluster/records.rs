//! What every relay keeps a copy of: the rankings, and who holds which world. Each merges the registry's records into
//! its own file, and posts whatever it knows that they lack. So any one of them can refill an empty registry.

use super::{Cluster, HEARTBEAT_INTERVAL, SETTLING};
use crate::{
    cluster::registry::{PAGE, Record},
    room_names::for_log,
    rooms::table::Directory,
    storage::worlds::FolderWorlds,
};
use anyhow::{Result, ensure};
use std::{
    collections::{BTreeMap, BTreeSet},
    sync::atomic::Ordering,
};
use tokio::time::Instant;

const BOARD: &str = "top ";
const WORLDS: &str = "worlds ";

/// What has been read from the registry.
#[derive(Default)]
pub struct Read {
    seen: u64,
    /// By the id of a data folder.
    holdings: BTreeMap<String, FolderWorlds>,
    /// The worlds here that have given way to another relay's, by game and name.
    outranked: BTreeSet<(String, String)>,
    /// The worlds that have just left a folder, each with the time by which an import of it would be known.
    vacated: BTreeMap<(String, String), Instant>,
}

pub async fn may_be_moving_until(cluster: &Cluster, game: &str, name: &str) -> Option<Instant> {
    cluster.records.lock().await.vacated.get(&(game.into(), name.into())).copied()
}

/// Never returns.
pub async fn keep_sharing(directory: &Directory) {
    loop {
        // A fault of Redis or of the disk is told of where it is met.
        share(directory).await.ok();
        tokio::time::sleep(HEARTBEAT_INTERVAL).await;
    }
}

/// After it, this relay knows of every world that the registry does, and the registry of this relay's.
pub async fn share(directory: &Directory) -> Result<()> {
    let (cluster, rankings) = (directory.cluster(), directory.rankings());
    let read = &mut *cluster.records.lock().await;
    ensure!(!cluster.is_cut_off());
    if cluster.has_lost_records.swap(false, Ordering::Relaxed) {
        (read.seen, read.holdings) = Default::default();
        rankings.forget_shared();
    }
    read.vacated.retain(|_, until| *until > Instant::now());
    while read.exchange(cluster, directory, &[]).await? == PAGE {}

    let (homes, shared) = (directory.homes().clone(), read.holdings.clone());
    let reconciled = tokio::task::spawn_blocking(move || homes.reconcile(&shared)).await?;
    let mut posts = Vec::new();
    if let Ok((newer, outranked)) = &reconciled {
        for (id, holdings) in newer {
            posts.push((format!("{WORLDS}{id}"), serde_json::to_vec(holdings)?));
        }
        for world @ (game, name) in outranked {
            directory.evict(game, name);
            if !read.outranked.contains(world) {
                tracing::warn!(
                    game,
                    world = for_log(name),
                    "another relay has this world, so the copy here is kept unused"
                );
            }
        }
        read.outranked.clone_from(outranked);
    }
    for board in rankings.unshared(PAGE) {
        let key = format!("{BOARD}{} {} {}", board.game, board.scoring, board.level);
        posts.push((key, serde_json::to_vec(&board)?));
    }
    if !posts.is_empty() {
        read.exchange(cluster, directory, &posts).await?;
    }
    reconciled.map(drop)
}

impl Read {
    /// Returns how many records came. One that this release cannot read is passed over.
    async fn exchange(
        &mut self,
        cluster: &Cluster,
        directory: &Directory,
        posts: &[Record],
    ) -> Result<usize> {
        let (seen, records) =
            cluster.registry.exchange(self.seen, posts).await.inspect_err(|error| cluster.fail(error))?;
        self.seen = seen;
        for (key, value) in &records {
            if let Some(id) = key.strip_prefix(WORLDS)
                && let Ok(holdings) = serde_json::from_slice::<FolderWorlds>(value)
            {
                let gone = self.holdings.get(id).into_iter().flat_map(|before| before.less(&holdings));
                self.vacated.extend(gone.map(|world| (world, Instant::now() + SETTLING)));
                self.holdings.insert(id.into(), holdings);
            } else if key.starts_with(BOARD)
                && let Ok(board) = serde_json::from_slice(value)
            {
                directory.rankings().merge(directory.games(), board);
            }
        }
        Ok(records.len())
    }
}
