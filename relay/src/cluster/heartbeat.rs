//! Once a second a relay renews its leases, posts its bulletin and reads the others'.

use super::{BEAT, Fleet, LEASE, Referral, lease_name, url_of};
use crate::{
    cluster::registry::{Registry, Wish, is_refusal},
    rooms::table::Directory,
};
use anyhow::{Result, bail};
use std::sync::atomic::Ordering;
use tokio::time::{Instant, sleep};

const CLASHES: [&str; 2] = [
    "another relay has the same public_url; give each its own, which no load balancer shares out",
    "another relay runs on a copy of this data folder; start a new relay on an empty one",
];

impl Fleet {
    /// Leases that keep two relays from passing for one, in the order of [`CLASHES`].
    fn identity(&self) -> [String; 2] {
        [format!("url {}", url_of(&self.me)), format!("data {}", self.data)]
    }

    async fn find_clash(&self) -> Result<Option<&'static str>> {
        for (name, clash) in self.identity().into_iter().zip(CLASHES) {
            let wish = [Wish { name, relay: Some(self.me.clone()), places: None }];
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
    let (fleet, patient_until) = (directory.fleet(), Instant::now() + LEASE + BEAT);
    loop {
        match fleet.find_clash().await {
            Ok(None) => break,
            Ok(Some(clash)) if Instant::now() > patient_until => bail!(clash),
            Ok(Some(_)) => sleep(BEAT / 4).await,
            Err(error) if is_refusal(&error) => {
                bail!("cannot use Redis at {}: {error}", fleet.redis.as_deref().unwrap_or_default())
            }
            Err(error) => {
                fleet.fail(&error);
                return Ok(());
            }
        }
    }
    beat(directory).await;
    Ok(())
}

/// Never returns.
pub async fn keep_beating(directory: &Directory) {
    loop {
        sleep(BEAT).await;
        beat(directory).await;
    }
}

/// Call it when the rooms have closed.
pub async fn leave(directory: &Directory) {
    let fleet = directory.fleet();
    if !fleet.is_cut_off() {
        beat(directory).await;
        fleet.registry.release(&fleet.me, &fleet.identity()).await.ok();
    }
}

async fn beat(directory: &Directory) {
    let fleet = directory.fleet();
    // A beat also sweeps away what has expired.
    fleet.stand_in.beat(&fleet.me, &[], &[]).await.ok();
    if let Err(error) = try_beat(directory).await {
        fleet.fail(&error);
    }
    if fleet.is_shared() {
        let others = fleet.directions_to_others(&Referral::None).unwrap_or_default();
        let fallbacks = Referral::None.to(url_of(&fleet.me)) + &others;
        fleet.fallbacks.send_if_modified(|told| std::mem::replace(told, fallbacks) != *told);
    }
}

async fn try_beat(directory: &Directory) -> Result<()> {
    let fleet = directory.fleet();
    let was_cut_off = fleet.is_cut_off();
    if was_cut_off && let Some(clash) = fleet.find_clash().await? {
        bail!(clash);
    }
    let (asked_at, bulletin) = (Instant::now(), directory.bulletin());
    let rooms =
        bulletin.games.iter().flat_map(|(game, offer)| offer.rooms.keys().map(move |room| (game, room)));
    let rooms: Vec<_> = rooms.collect();
    let names: Vec<_> =
        rooms.iter().map(|(game, room)| lease_name(game, room)).chain(fleet.identity()).collect();
    let roll = fleet.registry.beat(&fleet.me, &serde_json::to_vec(&bulletin)?, &names).await?;
    let lost = roll.lost.clone();
    fleet.has_lost_records.fetch_or(!roll.was_known, Ordering::Relaxed);
    // First, so that a room which is evicted knows where to send its pages.
    fleet.view().hear(roll, asked_at);
    for index in lost {
        match rooms.get(index) {
            // A world's room is where its data is, whoever has the lease.
            Some((game, _)) if directory.games().iter().any(|it| it.name == *game && it.lasts) => {}
            Some((game, room)) => directory.evict(game, room),
            None => bail!(CLASHES[(index - rooms.len()).min(1)]),
        }
    }
    if was_cut_off {
        tracing::info!(redis = fleet.redis, "Redis is in use again");
    }
    Ok(())
}
