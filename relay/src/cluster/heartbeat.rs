//! Once a second a relay renews its leases, posts its bulletin and reads the others'.

use super::{Cluster, HEARTBEAT_INTERVAL, LEASE, Referral, lease_name, url_of};
use crate::{
    cluster::registry::{LeaseRequest, Registry, is_refusal},
    rooms::table::Directory,
};
use anyhow::{Result, bail};
use std::sync::atomic::Ordering;
use tokio::time::{Instant, sleep};

const CLASHES: [&str; 2] = [
    "another relay has the same public_url; give each its own, which no load balancer shares out",
    "another relay runs on a copy of this data folder; start a new relay on an empty one",
];

impl Cluster {
    /// Leases that keep two relays from passing for one, in the order of [`CLASHES`].
    fn identity(&self) -> [String; 2] {
        [format!("url {}", url_of(&self.me)), format!("data {}", self.data)]
    }

    async fn find_clash(&self) -> Result<Option<&'static str>> {
        for (name, clash) in self.identity().into_iter().zip(CLASHES) {
            let wish = [LeaseRequest { name, relay: Some(self.me.clone()), slots: None }];
            if self.registry.claim(&self.me, &wish, &[]).await?.is_some_and(|(_, holder)| holder != self.me) {
                return self.registry.release(&self.me, &self.identity()).await.map(|()| Some(clash));
            }
        }
        Ok(None)
    }
}

/// Fails for a fault in the settings. A Redis that is merely down does not keep a relay from starting.
pub async fn enter(directory: &Directory) -> Result<()> {
    // A run that was killed holds its leases for a while.
    let (cluster, patient_until) = (directory.cluster(), Instant::now() + LEASE + HEARTBEAT_INTERVAL);
    loop {
        match cluster.find_clash().await {
            Ok(None) => break,
            Ok(Some(clash)) if Instant::now() > patient_until => bail!(clash),
            Ok(Some(_)) => sleep(HEARTBEAT_INTERVAL / 4).await,
            Err(error) if is_refusal(&error) => {
                bail!("cannot use Redis at {}: {error}", cluster.redis.as_deref().unwrap_or_default())
            }
            Err(error) => {
                cluster.fail(&error);
                return Ok(());
            }
        }
    }
    heartbeat(directory).await;
    Ok(())
}

/// Never returns.
pub async fn send_heartbeats(directory: &Directory) {
    loop {
        sleep(HEARTBEAT_INTERVAL).await;
        heartbeat(directory).await;
    }
}

/// Call it when the rooms have closed.
pub async fn leave(directory: &Directory) {
    let cluster = directory.cluster();
    if !cluster.is_cut_off() {
        heartbeat(directory).await;
        cluster.registry.release(&cluster.me, &cluster.identity()).await.ok();
    }
}

async fn heartbeat(directory: &Directory) {
    let cluster = directory.cluster();
    // A beat also sweeps away what has expired.
    cluster.stand_in.heartbeat(&cluster.me, &[], &[]).await.ok();
    if let Err(error) = try_heartbeat(directory).await {
        cluster.fail(&error);
    }
    if cluster.is_shared() {
        let others = cluster.directions_to_others(&Referral::None).unwrap_or_default();
        let fallbacks = Referral::None.to(url_of(&cluster.me)) + &others;
        cluster.fallbacks.send_if_modified(|told| std::mem::replace(told, fallbacks) != *told);
    }
}

async fn try_heartbeat(directory: &Directory) -> Result<()> {
    let cluster = directory.cluster();
    let was_cut_off = cluster.is_cut_off();
    if was_cut_off && let Some(clash) = cluster.find_clash().await? {
        bail!(clash);
    }
    let (asked_at, status) = (Instant::now(), directory.relay_status());
    let rooms =
        status.games.iter().flat_map(|(game, offer)| offer.rooms.keys().map(move |room| (game, room)));
    let rooms: Vec<_> = rooms.collect();
    let names: Vec<_> =
        rooms.iter().map(|(game, room)| lease_name(game, room)).chain(cluster.identity()).collect();
    let roll = cluster.registry.heartbeat(&cluster.me, &serde_json::to_vec(&status)?, &names).await?;
    let lost = roll.lost.clone();
    cluster.has_lost_records.fetch_or(!roll.was_known, Ordering::Relaxed);
    // First, so that a room which is evicted knows where to send its pages.
    cluster.view().apply_heartbeat(roll, asked_at);
    for index in lost {
        match rooms.get(index) {
            // A world's room is where its data is, whoever has the lease.
            Some((game, _)) if directory.games().iter().any(|it| it.name == *game && it.has_worlds) => {}
            Some((game, room)) => directory.evict(game, room),
            None => bail!(CLASHES[(index - rooms.len()).min(1)]),
        }
    }
    if was_cut_off {
        tracing::info!(redis = cluster.redis, "Redis is in use again");
    }
    Ok(())
}
