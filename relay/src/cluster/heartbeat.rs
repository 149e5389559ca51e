//! The heartbeat: once a second, a relay renews its leases, posts its status and reads those of the others.

use super::{
    membership::{Cluster, lease_name},
    referral::Referral,
    registry::{LeaseRequest, Registry, is_refusal},
    relay_id::url_of,
    state::{HEARTBEAT_INTERVAL, LEASE},
    status::RelayStatus,
};
use crate::storage::rooms::Label;
use anyhow::{Result, bail};
use tokio::time::{Instant, sleep};

/// What it means if another relay holds each of the [`Cluster::identity_leases`].
const CLASHES: [&str; 2] = [
    "another relay has the same public_url; give each its own, which no load balancer shares out",
    "another relay runs on a copy of this data folder; start a new relay on an empty one",
];

/// What the heartbeat needs from this relay's rooms, which are in a later layer.
pub trait LocalRooms {
    /// Describes this relay and its open rooms.
    fn status(&self) -> RelayStatus;

    /// Is called for an open room whose name another relay has taken.
    fn lose_lease(&self, game: &str, room: &str);

    /// Lists the open rooms of which another relay may have a newer copy.
    fn doubtful_rooms(&self) -> Vec<Label>;

    /// Is called with the answer for each of those.
    fn settle_doubt(&self, room: &Label, is_newest: bool);
}

impl Cluster {
    /// Enters the cluster. It fails only for a fault in the settings: a relay starts even if Redis is down.
    pub async fn join(&self, rooms: &impl LocalRooms) -> Result<()> {
        // The leases of a relay that was killed a moment ago, on another folder or URL, look like a clash until they expire.
        let deadline = Instant::now() + LEASE + HEARTBEAT_INTERVAL;
        loop {
            match self.find_clash().await {
                Ok(None) => break,
                Ok(Some(clash)) if Instant::now() > deadline => bail!(clash),
                Ok(Some(_)) => sleep(HEARTBEAT_INTERVAL / 4).await,
                Err(error) if is_refusal(&error) => {
                    bail!("cannot use Redis at {}: {error}", self.redis.as_deref().unwrap_or_default())
                }
                Err(error) => {
                    self.note_failure(&error);
                    return Ok(());
                }
            }
        }
        self.heartbeat(rooms).await;
        Ok(())
    }

    /// Sends heartbeats for ever.
    pub async fn send_heartbeats(&self, rooms: &impl LocalRooms) {
        loop {
            sleep(HEARTBEAT_INTERVAL).await;
            self.heartbeat(rooms).await;
        }
    }

    /// Posts a last status, and frees this relay's identity for its next start. Call it when the rooms have closed.
    pub async fn leave(&self, rooms: &impl LocalRooms) {
        if !self.is_registry_away() {
            self.heartbeat(rooms).await;
            self.registry.release(&self.me, &self.identity_leases()).await.ok();
        }
    }

    async fn heartbeat(&self, rooms: &impl LocalRooms) {
        // A heartbeat is also what sweeps expired entries out of a registry in memory.
        self.offline_registry.heartbeat(&self.me, &[], &[]).await.ok();
        if let Err(error) = self.try_heartbeat(rooms).await {
            self.note_failure(&error);
        }
        if self.uses_redis() {
            let others = self.redirect_to_others(&Referral::None).unwrap_or_default();
            let fallbacks = Referral::None.address_at(url_of(&self.me)) + &others;
            self.fallbacks.send_if_modified(|current| std::mem::replace(current, fallbacks) != *current);
        }
    }

    async fn try_heartbeat(&self, local: &impl LocalRooms) -> Result<()> {
        let was_away = self.is_registry_away();
        if was_away && let Some(clash) = self.find_clash().await? {
            bail!(clash);
        }
        // An old copy must close before it can take the lease that the new one needs.
        for room in local.doubtful_rooms() {
            local.settle_doubt(&room, self.reclaim_on_return(&room).await?);
        }
        let sent_at = Instant::now();
        let status = local.status();
        let rooms: Vec<_> = status
            .games
            .iter()
            .flat_map(|(name, game)| game.rooms.keys().map(move |room| (name, room)))
            .collect();
        let leases: Vec<_> =
            rooms.iter().map(|(game, room)| lease_name(game, room)).chain(self.identity_leases()).collect();
        let reply = self.registry.heartbeat(&self.me, &serde_json::to_vec(&status)?, &leases).await?;
        let lost = reply.lost.clone();
        if !reply.was_known {
            self.note_loss();
        }
        // The reply is applied first, so that a room which has lost its lease knows where to send its pages.
        self.state().apply_heartbeat(reply, sent_at);
        for index in lost {
            match rooms.get(index) {
                Some((game, room)) => local.lose_lease(game, room),
                None => bail!(CLASHES[(index - rooms.len()).min(1)]),
            }
        }
        if was_away {
            tracing::info!(redis = self.redis, "Redis is in use again");
        }
        Ok(())
    }

    /// Returns the leases that keep two relays from passing for one, in the order of [`CLASHES`].
    fn identity_leases(&self) -> [String; 2] {
        [format!("url {}", url_of(&self.me)), format!("data {}", self.folder_id)]
    }

    /// Takes the identity leases. If another relay holds one, this keeps neither, and returns the error to show.
    async fn find_clash(&self) -> Result<Option<&'static str>> {
        for (name, clash) in self.identity_leases().into_iter().zip(CLASHES) {
            let request = LeaseRequest { name, relay: Some(self.me.clone()), slots: None };
            let granted = self.registry.claim(&self.me, &[request], &[]).await?;
            if granted.is_some_and(|(_, holder)| holder != self.me) {
                self.registry.release(&self.me, &self.identity_leases()).await?;
                return Ok(Some(clash));
            }
        }
        Ok(None)
    }
}
