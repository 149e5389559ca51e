//! This relay's link to its cluster: its identity, its use of the registry, and what it does when that fails.

use super::{
    referral::Referral,
    registry::{LeaseRequest, MemoryRegistry, RedisRegistry, Registry},
    relay_id::{RelayId, instance_of, new_relay_id, url_of},
    state::{ClusterState, LEASE},
};
use crate::{
    config::Config,
    system::{WarningLimiter, lock, random},
};
use anyhow::{Context, Result};
use std::sync::{
    Arc, Mutex, MutexGuard,
    atomic::{AtomicBool, Ordering},
};
use tokio::sync::watch;

/// The most other relays that a page is told of.
const MAX_FALLBACKS: usize = 4;
/// How many times a page tries a relay that has stored its room, before the others. With its backoff, that is about 15 s.
const TRIES_AT_NEXT_START: usize = 9;

pub struct Cluster {
    pub me: RelayId,
    /// The id of this relay's data folder.
    pub folder_id: String,
    /// While Redis is away, public rooms are numbered from here. It is random, so that no other relay opens a room of
    /// the same name.
    pub first_offline_number: u32,
    pub(super) registry: Arc<dyn Registry>,
    /// The same registry, if it is in Redis.
    pub(super) depot: Option<Arc<RedisRegistry>>,
    /// Reserves seats for this relay's own quick matches while Redis is away.
    pub(super) offline_registry: MemoryRegistry,
    /// Redis's host and port, for the log.
    pub(super) redis: Option<String>,
    /// The addresses that this relay's pages should try if they lose it.
    pub(super) fallbacks: watch::Sender<String>,
    /// Whether the registry may have lost records since they were last read.
    pub(super) has_lost_records: AtomicBool,
    /// Whether it may have lost the parked rooms since they were last deposited.
    has_lost_deposits: AtomicBool,
    state: Mutex<ClusterState>,
    warnings: WarningLimiter,
}

/// The request that the registry granted.
pub struct Grant {
    /// Its index among the requests.
    pub index: usize,
    /// The relay that now holds its name.
    pub holder: RelayId,
}

/// The registry cannot be used. Only a heartbeat tries it again, so that no visitor waits for it.
pub struct RegistryAway;

/// Returns the name under which a room is leased.
pub fn lease_name(game: &str, room: &str) -> String {
    format!("room {game} {room}")
}

impl Cluster {
    pub fn new(config: &Config, folder_id: &str, instance: u32) -> Result<Self> {
        let redis =
            config.redis.as_ref().map(|url| RedisRegistry::new(url, LEASE).map(Arc::new)).transpose()?;
        let redis_address = redis.as_ref().map(|redis| redis.address());
        let (registry, public_url): (Arc<dyn Registry>, _) = match redis.clone() {
            Some(redis) => {
                let public_url = config.public_url.as_ref().context(
                    "with redis, give public_url too: the address at which pages reach this one relay",
                )?;
                (redis, public_url.as_str())
            }
            None => (Arc::new(MemoryRegistry::new(LEASE)), ""),
        };
        let me = new_relay_id(instance, public_url);
        Ok(Self {
            state: Mutex::new(ClusterState::new(me.clone())),
            me,
            folder_id: folder_id.into(),
            first_offline_number: 100_000 + (random() % 90_000_000) as u32,
            registry,
            depot: redis,
            offline_registry: MemoryRegistry::new(LEASE),
            redis: redis_address,
            fallbacks: watch::Sender::default(),
            has_lost_records: AtomicBool::default(),
            has_lost_deposits: AtomicBool::new(true),
            warnings: WarningLimiter::default(),
        })
    }

    pub fn uses_redis(&self) -> bool {
        self.redis.is_some()
    }

    pub fn is_registry_away(&self) -> bool {
        self.state().registry_error.is_some()
    }

    /// Locks what is known of the relays as of the last heartbeat.
    pub fn state(&self) -> MutexGuard<'_, ClusterState> {
        lock(&self.state)
    }

    /// Subscribes to the addresses that a page should try if it loses this relay. Without Redis there are none.
    pub fn fallbacks(&self) -> watch::Receiver<String> {
        self.fallbacks.subscribe()
    }

    /// Returns the WebSocket address of this one relay. Without Redis it is empty, as every address leads here.
    pub fn own_socket_address(&self) -> String {
        let address = self.uses_redis().then(|| Referral::None.address_at(url_of(&self.me)));
        address.unwrap_or_default().trim_end().into()
    }

    /// Makes a redirect to one relay. Its second address leads back here, in case the page cannot reach that relay.
    pub fn redirect_to(&self, relay: &str, referral: &Referral) -> String {
        let back = Referral::Bounced(instance_of(relay).into());
        referral.address_at(url_of(relay)) + &back.address_at(url_of(&self.me))
    }

    /// Makes a redirect for a page that cannot stay here, if there is another relay to take it.
    pub fn redirect_to_others(&self, referral: &Referral) -> Option<String> {
        let state = self.state();
        let others = state.others().into_iter().take(MAX_FALLBACKS);
        let redirect: String = others.map(|relay| referral.address_at(url_of(relay))).collect();
        (!redirect.is_empty()).then_some(redirect)
    }

    /// Makes a redirect for a page whose room has been moved.
    pub fn redirect_to_heir(&self, heir: &str) -> String {
        Referral::Assigned.address_at(url_of(heir))
            + &self.redirect_to_others(&Referral::None).unwrap_or_default()
    }

    /// Makes a redirect for a page whose room is stored here, if there is another relay that it might turn to. There it
    /// would find a new room, so it waits for this relay's next start first.
    pub fn redirect_to_next_start(&self) -> Option<String> {
        let others = self.redirect_to_others(&Referral::None)?;
        Some(Referral::None.address_at(url_of(&self.me)).repeat(TRIES_AT_NEXT_START) + &others)
    }

    /// Returns true, once, if the registry can be used and may lack this relay's parked rooms.
    pub fn take_lost_deposits(&self) -> bool {
        !self.is_registry_away() && self.has_lost_deposits.swap(false, Ordering::Relaxed)
    }

    /// Notes that the registry may have lost what it held.
    pub(super) fn note_loss(&self) {
        self.has_lost_records.store(true, Ordering::Relaxed);
        self.has_lost_deposits.store(true, Ordering::Relaxed);
    }

    /// Asks the registry for the first of `requests` that it can grant. See [`Registry::claim`].
    pub async fn claim(
        &self,
        requests: &[LeaseRequest],
        excluded: &[RelayId],
    ) -> Result<Option<Grant>, RegistryAway> {
        if self.is_registry_away() {
            return Err(RegistryAway);
        }
        match self.registry.claim(&self.me, requests, excluded).await {
            Ok(Some((index, holder))) if index < requests.len() => Ok(Some(Grant { index, holder })),
            Ok(_) => Ok(None),
            Err(error) => {
                self.note_failure(&error);
                Err(RegistryAway)
            }
        }
    }

    /// Does what [`claim`](Self::claim) does, for this relay's own rooms while the registry is away.
    pub async fn claim_offline(&self, requests: &[LeaseRequest]) -> Option<Grant> {
        let (index, holder) = self.offline_registry.claim(&self.me, requests, &[]).await.ok()??;
        Some(Grant { index, holder })
    }

    /// Frees a room's name at once, without waiting for its lease to expire.
    pub async fn release(&self, game: &str, room: &str) {
        if !self.is_registry_away()
            && let Err(error) = self.registry.release(&self.me, &[lease_name(game, room)]).await
        {
            self.note_failure(&error);
        }
    }

    /// Logs that a page could not reach a relay which the registry says is up.
    pub fn warn_of_unreachable(&self, relay: &str) {
        if self.warnings.spend() {
            tracing::warn!(
                relay = url_of(relay),
                "a page could not reach that relay; if it is up, check its public_url"
            );
        }
    }

    /// Marks the registry as away, until a heartbeat succeeds.
    pub(super) fn note_failure(&self, error: &anyhow::Error) {
        let cause = error.to_string();
        self.note_loss();
        let was_working = self.state().registry_error.replace(cause.clone()).is_none();
        if was_working {
            tracing::error!(
                redis = self.redis,
                cause,
                "cannot use Redis, so this relay goes on alone until it can"
            );
        }
    }
}
