//! Bans, mutes and closed rooms, each for a time.
//!
//! Relays exchange all of them as one record. A sanction never changes but to be lifted, so merging the same records
//! gives the same result in any order.

use super::{collection::Collection, new_id};
use crate::{identity::Scope, limits::AddressRange, system::unix_seconds};
use serde::{Deserialize, Serialize};
use std::{
    net::IpAddr,
    sync::atomic::{AtomicBool, Ordering},
};
use tokio::sync::Notify;

/// The registry's key for the record. The number is the version of its format.
pub const SANCTIONS_KEY: &str = "sanctions 1";
/// What stands in place of a moderator's id when the host has acted.
pub const HOST: &str = "host";
const MAX_SANCTIONS: usize = 2000;
/// The rest of the list is kept for the host.
const MAX_BY_MODERATORS: usize = 1000;
/// A lifted sanction is remembered for this long, so that a relay which was down does not bring it back.
const LIFTED_SECONDS: i64 = 30 * 24 * 3600;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    Ban,
    Mute,
    /// Nobody may enter the room.
    Closure,
    /// The room's world was deleted while people were in it. Their pages reconnect, and must not make it again.
    Deletion,
}

/// Whoever has this id or this address.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Target {
    pub player: Option<String>,
    pub address: Option<AddressRange>,
}

impl Target {
    pub fn includes(&self, player: &str, address: IpAddr) -> bool {
        self.player.as_deref() == Some(player) || self.address.is_some_and(|range| range.contains(address))
    }
}

/// This is a stored format, and part of the admin API.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Sanction {
    pub id: String,
    pub kind: Kind,
    #[serde(flatten)]
    pub target: Target,
    #[serde(flatten)]
    pub scope: Scope,
    /// What the player was called, for whoever reads the list.
    pub name: Option<String>,
    pub reason: Option<String>,
    /// This is [`HOST`], or else a moderator's id.
    pub by: String,
    pub at: i64,
    pub until: i64,
    #[serde(rename = "lifted")]
    pub is_lifted: bool,
    /// For a deletion, the ids of those who were in the world.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub former_players: Vec<String>,
}

impl Sanction {
    /// Makes a sanction that starts now, and is on nobody in particular.
    pub fn new(kind: Kind, scope: Scope, by: &str, seconds: i64) -> Self {
        let (id, by, at) = (new_id(), by.into(), unix_seconds());
        let (target, name, reason, is_lifted, former_players) = Default::default();
        Self { id, kind, target, scope, name, reason, by, at, until: at + seconds, is_lifted, former_players }
    }

    pub fn is_by_host(&self) -> bool {
        self.by == HOST
    }
}

pub struct Sanctions {
    pub(super) entries: Collection<Sanction>,
    /// Whether the registry's record has all that is here.
    is_shared: AtomicBool,
    added: Notify,
}

impl Sanctions {
    pub(super) fn new(entries: Collection<Sanction>) -> Self {
        Self { is_shared: AtomicBool::new(entries.len() == 0), entries, added: Notify::new() }
    }

    /// Lists the sanctions that are in force and `wanted`, the oldest first.
    pub fn in_force(&self, wanted: impl Fn(&Sanction) -> bool) -> Vec<Sanction> {
        let now = unix_seconds();
        self.entries.filter(|sanction| !sanction.is_lifted && sanction.until > now && wanted(sanction))
    }

    /// Lists those of one kind that are in force in a room.
    pub fn in_room(&self, kind: Kind, game: &str, room: &str) -> Vec<Sanction> {
        self.in_force(|sanction| sanction.kind == kind && sanction.scope.includes(game, room))
    }

    /// Returns false if the list is full.
    pub fn add(&self, sanction: Sanction) -> bool {
        if !sanction.is_by_host() && self.in_force(|other| !other.is_by_host()).len() >= MAX_BY_MODERATORS {
            return false;
        }
        if self.entries.len() >= MAX_SANCTIONS {
            if self.in_force(|_| true).len() >= MAX_SANCTIONS {
                return false;
            }
            if let Some(oldest) = self.entries.filter(|sanction| sanction.is_lifted).first() {
                self.entries.remove(&oldest.id);
            }
        }
        self.put(sanction);
        self.mark_unshared();
        true
    }

    /// Lifts the sanction that has this id, if it is in force and `may_lift` agrees.
    pub fn lift(&self, id: &str, may_lift: impl Fn(&Sanction) -> bool) -> Option<Sanction> {
        let sanction = self.in_force(|sanction| sanction.id == id && may_lift(sanction)).pop()?;
        let until = sanction.until.min(unix_seconds() + LIFTED_SECONDS);
        let lifted = Sanction { is_lifted: true, until, ..sanction };
        self.put(lifted.clone());
        self.mark_unshared();
        Some(lifted)
    }

    /// Waits until a sanction has been added, here or on another relay. Only one task may wait.
    pub async fn added(&self) {
        self.added.notified().await;
    }

    /// Merges the registry's record. One that this release cannot read is passed over.
    pub fn merge_record(&self, record: &[u8]) {
        let Ok(mut theirs) = serde_json::from_slice::<Vec<Sanction>>(record) else { return };
        let now = unix_seconds();
        theirs.sort_by(|a, b| a.id.cmp(&b.id));
        for sanction in theirs.iter().filter(|sanction| sanction.until > now) {
            let is_news = match self.entries.get(&sanction.id) {
                Some(own) => sanction.is_lifted && (!own.is_lifted || sanction.until < own.until),
                None => true,
            };
            if is_news {
                self.put(sanction.clone());
            }
        }
        let is_theirs = |own: &Sanction| {
            theirs.binary_search_by(|other| other.id.cmp(&own.id)).is_ok_and(|index| theirs[index] == *own)
        };
        // This comes first, so that it cannot undo the mark of a sanction which is added meanwhile.
        self.is_shared.store(true, Ordering::Relaxed);
        if !self.entries.filter(|own| own.until > now && !is_theirs(own)).is_empty() {
            self.mark_unshared();
        }
    }

    /// Returns the record to post, if the registry may lack something.
    pub fn unshared_record(&self) -> Option<Vec<u8>> {
        let is_unshared = !self.is_shared.load(Ordering::Relaxed);
        is_unshared
            .then(|| serde_json::to_vec(&self.entries.filter(|_| true)).expect("a sanction is plain data"))
    }

    pub fn mark_unshared(&self) {
        self.is_shared.store(false, Ordering::Relaxed);
    }

    fn put(&self, sanction: Sanction) {
        let is_lifted = sanction.is_lifted;
        self.entries.put(&sanction.id.clone(), sanction);
        if !is_lifted {
            self.added.notify_one();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::storage::{database::Database, moderation::Moderation};

    fn empty() -> Sanctions {
        let folder = tempfile::tempdir().unwrap();
        Database::open_and_read(folder.path(), Moderation::read).unwrap().1.sanctions
    }

    fn ban(id: impl ToString, seconds: i64) -> Sanction {
        Sanction { id: id.to_string(), ..Sanction::new(Kind::Ban, Scope::default(), HOST, seconds) }
    }

    fn ids(sanctions: &Sanctions) -> Vec<String> {
        sanctions.in_force(|_| true).into_iter().map(|sanction| sanction.id).collect()
    }

    #[test]
    fn an_old_copy_does_not_bring_a_lifted_ban_back_and_relays_then_stop_posting() {
        let (first, second) = (empty(), empty());
        first.add(ban("a", 600));
        first.add(ban("expired", -1));
        let old = first.unshared_record().unwrap();
        second.merge_record(&old);
        assert_eq!((ids(&second), second.unshared_record()), (vec!["a".to_owned()], None));
        second.add(ban("b", 600));
        second.lift("a", |_| true).unwrap();
        second.merge_record(&old);
        let record = second.unshared_record().unwrap();
        for relay in [&first, &second] {
            relay.merge_record(&record);
            assert_eq!((ids(relay), relay.unshared_record()), (vec!["b".to_owned()], None));
        }
    }

    #[test]
    fn moderators_fill_half_the_list_and_a_full_one_takes_another_only_once_one_is_lifted() {
        let sanctions = empty();
        let by_moderator = |number| Sanction { by: "t-1".into(), ..ban(number, 600) };
        assert_eq!(
            (0..MAX_SANCTIONS).filter(|number| sanctions.add(by_moderator(*number))).count(),
            MAX_BY_MODERATORS
        );
        assert!((MAX_BY_MODERATORS..MAX_SANCTIONS).all(|number| sanctions.add(ban(number, 600))));
        assert!(!sanctions.add(ban("more", 600)));
        sanctions.lift("7", |_| true).unwrap();
        assert!(sanctions.add(ban("more", 600)));
        assert_eq!(sanctions.entries.len(), MAX_SANCTIONS);
    }
}
