//! The arcade's relays as one: who has which room, where a visitor goes, and what all of them keep.
//! A relay without Redis is a fleet of one, and runs the same code.

mod heartbeat;
mod placing;
mod records;
mod referral;
pub mod registry;
mod state;
mod status;

pub use heartbeat::{enter, leave, send_heartbeats};
pub use placing::{Placement, Seeker, find_code, forward};
pub use records::{keep_sharing, share};
pub use referral::Referral;
pub use state::ClusterState;
pub use status::{GameStatus, RelayStatus, RoomSummary, weight};

use crate::{
    Config,
    cluster::registry::{LeaseRequest, MemoryRegistry, RedisRegistry, Registry, RelayId},
    lock, random,
};
use anyhow::{Context, Result};
use std::{
    sync::{
        Mutex, MutexGuard,
        atomic::{AtomicBool, Ordering},
    },
    time::{Duration, Instant},
};
use tokio::sync::watch;

const HEARTBEAT_INTERVAL: Duration = Duration::from_secs(1);
const LEASE: Duration = Duration::from_secs(5);
/// Within this, every relay that is up has had a beat, and the others have read it.
pub const SETTLING: Duration = Duration::from_secs(3);
/// The relays that a page is told of, beside its own.
const MAX_FALLBACKS: usize = 4;

pub struct Cluster {
    /// A random number, a space, and the public URL, which is empty without Redis.
    me: RelayId,
    /// The id of the data folder.
    data: String,
    registry: Box<dyn Registry>,
    /// Its host and port.
    redis: Option<String>,
    /// Matches this relay's own visitors while Redis is away.
    stand_in: MemoryRegistry,
    /// Public rooms are then numbered from here, so that no other relay makes one of the same name.
    first_stand_in: u32,
    view: Mutex<ClusterState>,
    /// Where this relay's pages should try if they lose it.
    fallbacks: watch::Sender<String>,
    /// The registry may have lost records since they were last read.
    has_lost_records: AtomicBool,
    records: tokio::sync::Mutex<records::Read>,
    warned_at: Mutex<Option<Instant>>,
}

fn url_of(holder: &str) -> &str {
    holder.split_once(' ').map_or("", |(_, url)| url)
}

fn id_of(holder: &str) -> &str {
    holder.split_once(' ').map_or("", |(id, _)| id)
}

/// A room's name in the registry.
fn lease_name(game: &str, room: &str) -> String {
    format!("room {game} {room}")
}

impl Cluster {
    pub fn new(config: &Config, data: String) -> Result<Self> {
        let redis = config.redis.as_ref().map(|url| RedisRegistry::new(url, LEASE)).transpose()?;
        let url = match redis {
            Some(_) => config.public_url.as_ref().map(|url| url.as_str()),
            None => Some(""),
        };
        let url =
            url.context("with redis, give public_url too: the address at which pages reach this one relay")?;
        let me = format!("{:08x} {url}", random() as u32);
        Ok(Self {
            view: Mutex::new(ClusterState::new(me.clone())),
            me,
            data,
            redis: redis.as_ref().map(RedisRegistry::address),
            registry: redis.map_or(Box::new(MemoryRegistry::new(LEASE)), |redis| Box::new(redis)),
            stand_in: MemoryRegistry::new(LEASE),
            first_stand_in: 100_000 + (random() % 90_000_000) as u32,
            fallbacks: watch::Sender::default(),
            has_lost_records: AtomicBool::default(),
            records: Default::default(),
            warned_at: Mutex::default(),
        })
    }

    pub fn is_shared(&self) -> bool {
        self.redis.is_some()
    }

    pub fn view(&self) -> MutexGuard<'_, ClusterState> {
        lock(&self.view)
    }

    /// A text message for each page in a room, or nothing without Redis.
    pub fn fallbacks(&self) -> watch::Receiver<String> {
        self.fallbacks.subscribe()
    }

    /// A text message for a page that cannot stay, if there is another relay.
    pub fn directions_to_others(&self, referral: &Referral) -> Option<String> {
        let view = self.view();
        let others = view.others().into_iter().take(MAX_FALLBACKS);
        Some(others.map(|holder| referral.to(url_of(holder))).collect::<String>())
            .filter(|text| !text.is_empty())
    }

    /// Frees a closed room's name at once.
    pub async fn release(&self, game: &str, room: &str) {
        if !self.is_cut_off()
            && let Err(error) = self.registry.release(&self.me, &[lease_name(game, room)]).await
        {
            self.fail(&error);
        }
    }

    /// Once a minute, since strangers decide how often there is cause.
    fn may_warn(&self) -> bool {
        let mut warned_at = lock(&self.warned_at);
        let is_due = warned_at.is_none_or(|at| at.elapsed() > Duration::from_secs(60));
        is_due.then(|| *warned_at = Some(Instant::now())).is_some()
    }

    pub fn is_cut_off(&self) -> bool {
        self.view().trouble.is_some()
    }

    /// The outer `None` says that the registry cannot be used. Only a beat tries it again, so no visitor waits.
    async fn claim(&self, wishes: &[LeaseRequest], shunned: &[RelayId]) -> Option<Option<(usize, RelayId)>> {
        if self.is_cut_off() {
            return None;
        }
        let granted = self
            .registry
            .claim(&self.me, wishes, shunned)
            .await
            .inspect_err(|error| self.fail(error))
            .ok()?;
        Some(granted.filter(|(index, _)| *index < wishes.len()))
    }

    fn fail(&self, error: &anyhow::Error) {
        let cause = error.to_string();
        self.has_lost_records.store(true, Ordering::Relaxed);
        if self.view().trouble.replace(cause.clone()).is_none() {
            tracing::error!(
                redis = self.redis,
                cause,
                "cannot use Redis, so this relay goes on alone until it can"
            );
        }
    }
}
