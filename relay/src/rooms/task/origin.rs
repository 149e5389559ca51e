//! Where a room that is being opened comes from, and what has been chosen for it if it is new.

use crate::{
    limits::{Network, work::WorkShare},
    storage::rooms::KeptRoom,
    system::secret,
};
use std::net::IpAddr;
use warpback_core::{
    Level,
    driver::{NewMatch, PlayerId},
};

/// Where a room comes from.
pub enum Origin {
    /// It was in play when this relay last stopped.
    Stored(Box<KeptRoom>),
    /// It is parked, or in the cluster's depot. If it turns out not to be, there is no such room.
    Put,
    /// It may be either of those, and is otherwise made.
    PutOrNew,
    /// It has been running here until just now, and goes on with its people in a new match.
    Restarted(Box<KeptRoom>, NewMatch),
}

/// What a site has asked for in a room that it makes.
pub struct SiteRoom {
    pub seats: u16,
    pub options: String,
    pub turn_seconds: Option<u8>,
    pub level: Option<Level>,
    pub guests: Option<Vec<PlayerId>>,
    pub world_key: String,
}

/// What the first visitor of a new room has chosen.
pub struct Choices {
    /// A canonical query.
    pub options: String,
    pub turn_seconds: Option<u8>,
    pub level: Option<Level>,
    /// Who owns the room, if it is private.
    pub owner: Option<PlayerId>,
    /// The owner's key, if the room is a world that has to be created.
    pub world_key: String,
    /// Their address, and the network whose share the room is part of.
    pub opener: Option<(IpAddr, Option<Network>)>,
    /// The share to which the preparing of its level is charged.
    pub work: WorkShare,
    /// Whether a site is making the room, and if so who may come in.
    pub is_made_by_site: bool,
    pub guests: Option<Vec<PlayerId>>,
}

impl Choices {
    pub fn of_site(SiteRoom { options, turn_seconds, level, guests, world_key, .. }: SiteRoom) -> Self {
        Self { options, turn_seconds, level, world_key, is_made_by_site: true, guests, ..Self::nobodys() }
    }

    /// Makes the choices of a room that no visitor has opened.
    pub fn nobodys() -> Self {
        let (options, turn_seconds, level, owner, opener, work, is_made_by_site, guests) = Default::default();
        Self {
            options,
            turn_seconds,
            level,
            owner,
            world_key: secret(),
            opener,
            work,
            is_made_by_site,
            guests,
        }
    }
}
