//! Which room a visitor goes to, and on which relay.

mod lookups;
mod quick_match;

pub use lookups::{find_code, forward};

use super::{Cluster, ClusterState, Referral, id_of, lease_name, records, share, url_of, weight};
use crate::{
    cluster::registry::{LeaseRequest, RelayId},
    games::entry::GameEntry,
    room_names::{NO_SUCH_CODE, is_private},
    rooms::table::{ALL_ROOMS, Directory, NOBODY_THERE, RESTARTING, is_public, public_number},
    storage::worlds::UNUSABLE,
};
use std::{collections::BTreeMap, net::IpAddr};
use tokio::time::sleep_until;
use warpback_core::driver::{CloseCode, Fault, JoinRequest};

const AWAY: Fault = Fault(CloseCode::Away, "this world is away: the relay that keeps it is down");
const NO_NEW_WORLD: Fault = Fault(CloseCode::Away, "this world may be on another relay, and Redis is away");
const OTHER_RULES: Fault =
    Fault(CloseCode::Versions, "that room is on a relay that was built from other rules");

pub enum Placement {
    /// `is_stored` says that it is a world whose data is here.
    Here { room: String, is_stored: bool },
    /// With the text message that says where.
    There(String),
}

/// One visitor's search.
pub struct Seeker<'a> {
    directory: &'a Directory,
    cluster: &'a Cluster,
    index: usize,
    game: &'a GameEntry,
    request: &'a JoinRequest,
    referral: &'a Referral,
    /// The data folder of each public world, and of the one that is asked for.
    homes: BTreeMap<String, String>,
}

impl<'a> Seeker<'a> {
    pub async fn new(
        directory: &'a Directory,
        index: usize,
        request: &'a JoinRequest,
        referral: &'a Referral,
    ) -> Result<Self, Fault> {
        let (cluster, game) = (directory.cluster(), &directory.games()[index]);
        let homes = homes(directory, game, request.room.as_deref().unwrap_or_default()).await?;
        Ok(Self { directory, cluster, index, game, request, referral, homes })
    }

    pub async fn place(&self, address: IpAddr) -> Result<Placement, Fault> {
        if let Some(holder) = self.unreachable(&self.cluster.view()).filter(|_| self.cluster.may_warn()) {
            tracing::warn!(
                relay = url_of(holder),
                "a page could not reach that relay; if it is up, check its public_url"
            );
        }
        let found = match (self.referral, &self.request.room) {
            (Referral::Matched(room), _) | (_, Some(room)) if is_public(room) => {
                self.find_public(room).await.map(|holder| (holder, room.clone()))
            }
            (_, Some(room)) => Some((self.find_named(room, address).await?, room.clone())),
            (_, None) => None,
        };
        let is_asked_for = found.as_ref().is_some_and(|(_, room)| self.request.room.as_ref() == Some(room));
        let (holder, room) = match found {
            Some(found) => found,
            None => self.quick_match().await?,
        };
        if holder != self.cluster.me {
            return Ok(self
                .cluster
                .send_to(&holder, if is_asked_for { Referral::Sent } else { Referral::Matched(room) }));
        }
        let is_stored = self.homes.contains_key(&room);
        if self.game.has_worlds && !is_stored && self.cluster.is_shared() && !self.may_make(&room).await? {
            return Ok(Placement::There(Referral::None.to(url_of(&self.cluster.me))));
        }
        Ok(Placement::Here { room, is_stored })
    }

    /// An invitation to a public room that has closed leads to another, or any number could be opened.
    async fn find_public(&self, room: &str) -> Option<RelayId> {
        let holder = self.find(room).await.ok()??;
        let is_there = holder != self.cluster.me
            || self.directory.is_open(self.index, room)
            || self.homes.contains_key(room)
            || matches!(self.referral, Referral::Matched(_));
        (is_there && self.has_my_rules(&holder)).then_some(holder)
    }

    async fn find_named(&self, room: &str, address: IpAddr) -> Result<RelayId, Fault> {
        let found = self.find(room).await;
        if is_private(room) {
            let is_hit = self.homes.contains_key(room) || self.directory.is_open(self.index, room);
            let is_elsewhere = matches!(&found, Ok(Some(holder)) if *holder != self.cluster.me);
            self.directory.guesses().count(address, is_hit || is_elsewhere)?;
        }
        let holder = match found? {
            Some(holder) => holder,
            None if is_private(room) && !self.request.opens_private => return Err(NO_SUCH_CODE),
            None if self.request.spectate => return Err(NOBODY_THERE),
            None => {
                let relay = self.choose_relay(&self.directory.view(), *self.referral == Referral::Sent);
                let relay = relay.ok_or(self.no_relay())?;
                self.cluster.view().count_sent(&relay, self.weight());
                let wish = [LeaseRequest {
                    name: lease_name(self.game.name, room),
                    relay: Some(relay),
                    slots: None,
                }];
                self.cluster
                    .claim(&wish, &[])
                    .await
                    .flatten()
                    .map_or(self.cluster.me.clone(), |(_, holder)| holder)
            }
        };
        self.has_my_rules(&holder).then_some(holder).ok_or(OTHER_RULES)
    }

    /// The relay that has a room, or is about to.
    async fn find(&self, room: &str) -> Result<Option<RelayId>, Fault> {
        let (Cluster { me, .. }, game) = (self.cluster, self.game.name);
        let (is_open, is_draining) = (self.directory.is_open(self.index, room), self.directory.is_draining());
        let has_tried = matches!(self.referral, Referral::Sent | Referral::Back(_) | Referral::Matched(_));
        if let Some(home) = self.homes.get(room) {
            if *home == self.cluster.data && (is_open || !is_draining) {
                return Ok(Some(me.clone()));
            }
            let view = self.cluster.view();
            let keeper = view.presumed().find(|(holder, it)| {
                *holder != me && it.data == *home && (!it.is_draining || it.lists(game, room))
            });
            let keeper = keeper.filter(|_| !(has_tried && view.trouble.is_some()));
            return keeper.map(|(holder, _)| Some(holder.clone())).ok_or(AWAY);
        }
        if is_open && self.cluster.view().are_leases_sure() {
            return Ok(Some(me.clone()));
        }
        let wish =
            [LeaseRequest { name: lease_name(game, room), relay: is_open.then(|| me.clone()), slots: None }];
        Ok(match self.cluster.claim(&wish, &[]).await {
            Some(Some((_, holder))) if holder == *me && !is_open && !self.directory.takes_rooms() => {
                self.cluster.release(game, room).await;
                None
            }
            Some(Some((_, holder))) => Some(holder),
            _ if is_open => Some(me.clone()),
            None if has_tried => None,
            // The registry is away, or has lost the lease and its holder has yet to notice.
            answer => {
                let view = self.cluster.view();
                let mut others = view.presumed().filter(|(holder, it)| *holder != me && it.lists(game, room));
                others.find(|(_, it)| answer.is_none() || !it.is_draining).map(|(holder, _)| holder.clone())
            }
        })
    }

    /// For a new room. This one keeps it if it `was_chosen` by another, or if the page could not reach that choice.
    fn choose_relay(&self, view: &ClusterState, was_chosen: bool) -> Option<RelayId> {
        let takes_it = view.status(&self.cluster.me).is_some_and(|own| own.takes_rooms);
        let mine =
            (takes_it && (was_chosen || self.unreachable(view).is_some())).then(|| self.cluster.me.clone());
        mine.or_else(|| view.least_loaded(self.game.name, self.game.rules))
    }

    /// A relay that is up, as far as the registry knows, but that this page could not reach.
    fn unreachable<'v>(&self, view: &'v ClusterState) -> Option<&'v RelayId> {
        let Referral::Back(id) = self.referral else { return None };
        view.fresh()
            .map(|(holder, _)| holder)
            .find(|holder| id_of(holder) == id && **holder != self.cluster.me)
    }

    fn no_relay(&self) -> Fault {
        if self.directory.is_draining() { RESTARTING } else { ALL_ROOMS }
    }

    fn weight(&self) -> usize {
        weight(self.game.seats.grant(self.request.seats).into())
    }

    fn has_my_rules(&self, holder: &str) -> bool {
        holder == self.cluster.me
            || self.cluster.view().status(holder).is_none_or(|it| it.offers(self.game.name, self.game.rules))
    }

    /// A world is made only when every relay has had its say, and none has one of that name.
    async fn may_make(&self, room: &str) -> Result<bool, Fault> {
        if public_number(room).is_some_and(|number| number >= self.cluster.first_stand_in) {
            return Ok(true);
        }
        let settled_at = self.cluster.view().settled_at;
        sleep_until(settled_at).await;
        match share(self.directory).await {
            Ok(()) => {}
            Err(_) if !self.cluster.is_cut_off() => return Err(UNUSABLE),
            Err(_) if is_public(room) => return Ok(false),
            Err(_) => return Err(NO_NEW_WORLD),
        }
        if let Some(until) = records::may_be_moving_until(self.cluster, self.game.name, room).await {
            sleep_until(until).await;
            return Ok(false);
        }
        Ok(homes(self.directory, self.game, room).await?.get(room).is_none_or(|id| *id == self.cluster.data))
    }
}

impl Cluster {
    fn send_to(&self, holder: &str, referral: Referral) -> Placement {
        Placement::There(
            referral.to(url_of(holder)) + &Referral::Back(id_of(holder).into()).to(url_of(&self.me)),
        )
    }
}

async fn homes(
    directory: &Directory,
    game: &GameEntry,
    room: &str,
) -> Result<BTreeMap<String, String>, Fault> {
    if !game.has_worlds {
        return Ok(BTreeMap::new());
    }
    let (homes, game, room) = (directory.homes().clone(), game.name, room.to_owned());
    let found = tokio::task::spawn_blocking(move || homes.find(game, &room)).await.map_err(|_| RESTARTING)?;
    found.inspect_err(|error| tracing::error!(game, "cannot look for a world: {error}")).or(Err(UNUSABLE))
}
