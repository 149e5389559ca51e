//! Matchmaking decides which room a visitor goes to, and on which relay.
//!
//! - `search` finds a room that the visitor has named, or chooses the relay that is to open it.
//! - `quick_match` chooses a public room for a visitor who has named none.
//! - `lookups` answers questions that may be about a game which this relay lacks.

mod lookups;
mod quick_match;
mod search;

pub use lookups::{claim_new_name, find_code, is_world_elsewhere, redirect_for_other_game};
pub use search::Request;

use crate::{
    cluster::{Referral, url_of},
    identity::EXPIRED,
    limits::guesses::Guesses,
    room_names::{is_private, is_public},
    rooms::{local_relay::LocalRelay, visitor::Kept},
};
use quick_match::quick_match;
use search::Search;
use warpback_core::driver::Fault;

pub enum Destination {
    Here {
        room: String,
        kept: Kept,
    },
    Elsewhere {
        /// The addresses that the page is to try.
        redirect: String,
    },
}

/// Decides where one visitor goes. If that is a public room, a seat in it may have been reserved for them.
pub async fn find_room(
    relay: &LocalRelay,
    code_guesses: &Guesses,
    request: Request<'_>,
) -> Result<Destination, Fault> {
    let cluster = &relay.cluster;
    let search = Search::new(relay, request).await?;
    if let Some(unreachable) = search.unreachable_relay(&cluster.state()) {
        cluster.warn_of_unreachable(unreachable);
    }

    let found = match (request.referral, &request.join.room) {
        (Referral::Matched(room), _) | (_, Some(room)) if is_public(room) => {
            search.find_public(room).await.map(|holder| (holder, room.clone()))
        }
        (_, Some(room)) => Some((search.find_named(room, code_guesses).await?, room.clone())),
        (_, None) => None,
    };
    let is_asked_for = found.as_ref().is_some_and(|(_, room)| request.join.room.as_ref() == Some(room));
    let (holder, room) = match found {
        Some(found) => found,
        None if request.only_returns => return Err(EXPIRED),
        None => quick_match(&search).await?,
    };

    if holder != cluster.me {
        let referral = if is_asked_for { Referral::Assigned } else { Referral::Matched(room) };
        return Ok(Destination::Elsewhere { redirect: cluster.redirect_to(&holder, &referral) });
    }
    let is_stored_world = search.world_folders.contains_key(&room);
    let is_new_world = search.game.has_worlds && !is_stored_world;
    if is_new_world && cluster.uses_redis() && !search.may_create_world(&room).await? {
        // The page is sent back here to search again, by when this relay knows where the world is.
        return Ok(Destination::Elsewhere { redirect: Referral::None.address_at(url_of(&cluster.me)) });
    }
    // A private room that is open now may have been parked by the time that the visitor is sent to it.
    let may_be_parked_soon =
        is_private(&room) && !search.game.has_worlds && relay.table.is_open(request.game, &room);
    let kept = if is_stored_world {
        Kept::World
    } else if may_be_parked_soon || relay.is_put_away(request.game, &room).await {
        Kept::Room
    } else {
        Kept::Nothing
    };
    Ok(Destination::Here { room, kept })
}
