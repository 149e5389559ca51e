//! Decides whether one more named world fits, and which unused world gives way to it.

use super::{table, world::MAX_WORLDS};
use crate::{
    limits::{Network, shares::may_have_another},
    system::unix_ms,
};
use rusqlite::{Connection, Result};
use std::cmp::Reverse;

/// A world that nobody has built in for this long after it was made may give way to anyone's.
const ABANDONED_MS: i64 = 24 * 3600 * 1000;

/// The network that is making a world, and how many it may have made.
#[derive(Clone, Copy)]
pub struct Creator {
    pub network: Network,
    pub share: usize,
}

#[derive(Debug, PartialEq)]
pub enum Space {
    Found,
    OverShare,
    Full,
}

struct NamedWorld {
    id: i64,
    creator: Option<u32>,
    is_untouched: bool,
    created_at: i64,
}

/// Makes space by deleting a world that was never changed and is not open, if that is needed. It is the creator's own, or
/// is from an address that has more worlds, or has been abandoned. The host has no `creator`, and no share to keep to.
pub fn make_space(
    file: &Connection,
    creator: Option<Creator>,
    is_open: impl Fn(i64) -> bool,
) -> Result<Space> {
    let mut query =
        file.prepare("SELECT id, creator, changed_at IS NULL, abs(claim) FROM worlds WHERE owner NOT NULL")?;
    let worlds = query.query_map([], |row| {
        let (id, creator, is_untouched, created_at) = row.try_into()?;
        Ok(NamedWorld { id, creator, is_untouched, created_at })
    })?;
    let worlds: Vec<_> = worlds.collect::<Result<_>>()?;
    let made_by = |network| worlds.iter().filter(|world| world.creator == network).count();
    let own = creator.map(|creator| creator.network.0);
    let is_within_share =
        creator.is_none_or(|creator| may_have_another(made_by(own), creator.share, worlds.len(), MAX_WORLDS));
    if is_within_share && worlds.len() < MAX_WORLDS {
        return Ok(Space::Found);
    }

    let gives_way = |world: &NamedWorld| {
        let is_surplus =
            made_by(world.creator) > made_by(own) + 1 || unix_ms() - world.created_at > ABANDONED_MS;
        world.creator == own || is_within_share && is_surplus
    };
    let unused = worlds.iter().filter(|world| world.is_untouched && !is_open(world.id) && gives_way(world));
    match unused.min_by_key(|world| (Reverse(made_by(world.creator)), world.id)) {
        Some(world) => table::delete(file, world.id).map(|()| Space::Found),
        None if is_within_share => Ok(Space::Full),
        None => Ok(Space::OverShare),
    }
}
