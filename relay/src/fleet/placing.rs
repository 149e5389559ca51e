//! Which room a visitor goes to, and on which relay.

use super::{Fleet, Referral, lease_name, share, url_of, weight};
use crate::{
    codes::{NO_SUCH_CODE, is_private},
    directory::{ALL_ROOMS, Directory, NOBODY_THERE, RESTARTING, is_public, public_name, public_number},
    hosted::Hosted,
    registry::{Holder, Registry, Wish},
    worlds::UNUSABLE,
};
use std::{collections::BTreeMap, net::IpAddr};
use warpback_core::driver::{Fault, Greeting, Refusal, Request};

/// How many rooms a quick match offers the registry in each try. A crowd fills many before the next bulletins.
const TRIES: [usize; 5] = [8, 32, 128, 512, 2048];

const AWAY: Fault = Fault(Refusal::Away, "this world is away: the relay that keeps it is down");
const NO_NEW_WORLD: Fault = Fault(Refusal::Away, "this world may be on another relay, and Redis is away");
const OTHER_RULES: Fault =
    Fault(Refusal::Versions, "that room is on a relay that was built from other rules");

pub enum Place {
    /// `is_stored` says that it is a world whose data is here.
    Here { room: String, is_stored: bool },
    /// With the text message that says where.
    There(String),
}

/// One visitor's search.
pub struct Seeker<'a> {
    directory: &'a Directory,
    fleet: &'a Fleet,
    index: usize,
    game: &'a Hosted,
    request: &'a Request,
    referral: &'a Referral,
    /// The data folder of each public world, and of the one that is asked for.
    homes: BTreeMap<String, String>,
}

impl<'a> Seeker<'a> {
    pub async fn new(
        directory: &'a Directory,
        index: usize,
        request: &'a Request,
        referral: &'a Referral,
    ) -> Result<Self, Fault> {
        let (fleet, game) = (directory.fleet(), &directory.games()[index]);
        let homes = homes(directory, game, request.room.as_deref().unwrap_or_default()).await?;
        Ok(Self { directory, fleet, index, game, request, referral, homes })
    }

    pub async fn place(&self, address: IpAddr) -> Result<Place, Fault> {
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
        if holder != self.fleet.me {
            return Ok(self
                .fleet
                .send_to(&holder, if is_asked_for { Referral::Sent } else { Referral::Matched(room) }));
        }
        let is_stored = self.homes.contains_key(&room);
        if self.game.lasts && !is_stored && self.fleet.is_shared() && !self.may_make(&room).await? {
            return Ok(Place::There(Referral::None.to(url_of(&self.fleet.me))));
        }
        Ok(Place::Here { room, is_stored })
    }

    /// An invitation to a public room that has closed leads to another, or any number could be opened.
    async fn find_public(&self, room: &str) -> Option<Holder> {
        let holder = self.find(room).await.ok()??;
        let is_there = holder != self.fleet.me
            || self.directory.is_open(self.index, room)
            || self.homes.contains_key(room)
            || matches!(self.referral, Referral::Matched(_));
        (is_there && self.has_my_rules(&holder)).then_some(holder)
    }

    async fn find_named(&self, room: &str, address: IpAddr) -> Result<Holder, Fault> {
        let found = self.find(room).await;
        if is_private(room) {
            let is_hit = self.homes.contains_key(room) || self.directory.is_open(self.index, room);
            let is_elsewhere = matches!(&found, Ok(Some(holder)) if *holder != self.fleet.me);
            self.directory.guesses().count(address, is_hit || is_elsewhere)?;
        }
        let holder = match found? {
            Some(holder) => holder,
            None if is_private(room) && !self.request.opens_private => return Err(NO_SUCH_CODE),
            None if self.request.spectate => return Err(NOBODY_THERE),
            None => {
                let relay = self.choose_relay()?;
                self.fleet.view().count_sent(&relay, self.weight());
                let wish =
                    [Wish { name: lease_name(self.game.name, room), relay: Some(relay), places: None }];
                self.fleet.claim(&wish).await.flatten().map_or(self.fleet.me.clone(), |(_, holder)| holder)
            }
        };
        self.has_my_rules(&holder).then_some(holder).ok_or(OTHER_RULES)
    }

    /// The relay that has a room, or is about to.
    async fn find(&self, room: &str) -> Result<Option<Holder>, Fault> {
        let (Fleet { me, .. }, game) = (self.fleet, self.game.name);
        let (is_open, is_draining) = (self.directory.is_open(self.index, room), self.directory.is_draining());
        let has_tried = matches!(self.referral, Referral::Sent | Referral::Back | Referral::Matched(_));
        if let Some(home) = self.homes.get(room) {
            if *home == self.fleet.data && (is_open || !is_draining) {
                return Ok(Some(me.clone()));
            }
            let view = self.fleet.view();
            let keeper = view.presumed().find(|(holder, it)| {
                *holder != me && it.data == *home && (!it.is_draining || it.lists(game, room))
            });
            let keeper = keeper.filter(|_| !(has_tried && view.trouble.is_some()));
            return keeper.map(|(holder, _)| Some(holder.clone())).ok_or(AWAY);
        }
        if is_open && self.fleet.view().are_leases_sure() {
            return Ok(Some(me.clone()));
        }
        let wish = [Wish { name: lease_name(game, room), relay: is_open.then(|| me.clone()), places: None }];
        Ok(match self.fleet.claim(&wish).await {
            Some(Some((_, holder))) if holder == *me && is_draining && !is_open => {
                self.fleet.release(game, room).await;
                None
            }
            Some(Some((_, holder))) => Some(holder),
            _ if is_open => Some(me.clone()),
            None if has_tried => None,
            // The registry is away, or has lost the lease and its holder has yet to notice.
            answer => {
                let view = self.fleet.view();
                let mut others = view.presumed().filter(|(holder, it)| *holder != me && it.lists(game, room));
                others.find(|(_, it)| answer.is_none() || !it.is_draining).map(|(holder, _)| holder.clone())
            }
        })
    }

    /// The liveliest public room that has a place, or else the first unused name.
    async fn quick_match(&self) -> Result<(Holder, String), Fault> {
        let mut shunned = Vec::new();
        for count in TRIES {
            let (rooms, wishes): (Vec<_>, Vec<_>) = self.candidates(count, &shunned).into_iter().unzip();
            if self.request.spectate {
                let first = wishes.into_iter().find_map(|wish| wish.relay);
                return first.zip(rooms.into_iter().next()).ok_or(NOBODY_THERE);
            }
            let granted = match self.fleet.claim(&wishes).await {
                Some(granted) => granted,
                None if wishes.iter().any(|wish| wish.relay.as_ref() != Some(&self.fleet.me)) => continue,
                None => self.fleet.stand_in.claim(&self.fleet.me, &wishes).await.ok().flatten(),
            };
            let Some((index, holder)) = granted else { continue };
            let room = rooms[index].clone();
            let holder =
                wishes[index].relay.clone().filter(|_| self.homes.contains_key(&room)).unwrap_or(holder);
            let (is_usable, is_new) = self.fleet.view().bulletin(&holder).map_or((true, true), |it| {
                (
                    it.takes_clients && it.offers(self.game.name, self.game.rules),
                    !it.lists(self.game.name, &room),
                )
            });
            if is_usable {
                self.fleet.view().count_sent(&holder, if is_new { self.weight() } else { 0 });
                return Ok((holder, room));
            }
            shunned.push(room);
        }
        Err(self.no_relay())
    }

    fn candidates(&self, count: usize, shunned: &[String]) -> Vec<(String, Wish)> {
        let (Hosted { name: game, rules, seats, .. }, spectate) = (self.game, self.request.spectate);
        let view = self.directory.view();
        let open =
            view.public_rooms(game, *rules).into_iter().filter(|(_, _, room)| spectate || room.free > 0);
        let open = open.map(|(holder, name, room)| (name.clone(), holder.clone(), room.places()));

        let chosen = view.least_loaded(game, *rules).filter(|_| !spectate);
        let (first, stored) = match view.trouble {
            Some(_) => (
                self.fleet.first_stand_in,
                self.homes.keys().filter(|name| is_public(name)).cloned().collect(),
            ),
            None => (1, Vec::new()),
        };
        let names = stored.into_iter().chain((first..).map(public_name)).take_while(|_| chosen.is_some());
        let unopened =
            names.filter(|name| !view.presumed().any(|(_, it)| it.lists(game, name))).filter_map(|name| {
                let keeper = |home: &String| {
                    let mut able = view.fresh().filter(|(_, it)| it.takes_rooms && it.offers(game, *rules));
                    able.find(|(_, it)| it.data == *home).map(|(holder, _)| holder.clone())
                };
                let relay = self.homes.get(&name).map_or(chosen.clone(), keeper)?;
                Some((name, relay, 0..seats.grant(None).into()))
            });
        let wish = |(room, relay, places): (String, _, _)| {
            let name = lease_name(game, &room);
            (room, Wish { name, relay: Some(relay), places: Some(places) })
        };
        open.chain(unopened).filter(|(name, ..)| !shunned.contains(name)).take(count).map(wish).collect()
    }

    fn choose_relay(&self) -> Result<Holder, Fault> {
        let view = self.directory.view();
        let takes_it = view.bulletin(&self.fleet.me).is_some_and(|own| own.takes_rooms);
        // Another relay has chosen this one already.
        let mine = (takes_it && *self.referral == Referral::Sent).then(|| self.fleet.me.clone());
        mine.or_else(|| view.least_loaded(self.game.name, self.game.rules)).ok_or(self.no_relay())
    }

    fn no_relay(&self) -> Fault {
        if self.directory.is_draining() { RESTARTING } else { ALL_ROOMS }
    }

    fn weight(&self) -> usize {
        weight(self.game.seats.grant(self.request.seats).into())
    }

    fn has_my_rules(&self, holder: &str) -> bool {
        holder == self.fleet.me
            || self.fleet.view().bulletin(holder).is_none_or(|it| it.offers(self.game.name, self.game.rules))
    }

    /// A world is made only when every relay has had its say, and none has one of that name.
    async fn may_make(&self, room: &str) -> Result<bool, Fault> {
        if public_number(room).is_some_and(|number| number >= self.fleet.first_stand_in) {
            return Ok(true);
        }
        let settled_at = self.fleet.view().settled_at;
        tokio::time::sleep_until(settled_at).await;
        match share(self.directory).await {
            Ok(()) => Ok(homes(self.directory, self.game, room)
                .await?
                .get(room)
                .is_none_or(|id| *id == self.fleet.data)),
            Err(_) if !self.fleet.is_cut_off() => Err(UNUSABLE),
            Err(_) if is_public(room) => Ok(false),
            Err(_) => Err(NO_NEW_WORLD),
        }
    }
}

impl Fleet {
    fn send_to(&self, holder: &str, referral: Referral) -> Place {
        Place::There(referral.to(url_of(holder)) + &Referral::Back.to(url_of(&self.me)))
    }
}

async fn homes(directory: &Directory, game: &Hosted, room: &str) -> Result<BTreeMap<String, String>, Fault> {
    if !game.lasts {
        return Ok(BTreeMap::new());
    }
    let (homes, game, room) = (directory.homes().clone(), game.name, room.to_owned());
    let found = tokio::task::spawn_blocking(move || homes.find(game, &room)).await.map_err(|_| RESTARTING)?;
    found.inspect_err(|error| tracing::error!(game, "cannot look for a world: {error}")).or(Err(UNUSABLE))
}

/// For a page whose game or rules this relay lacks: the text message that sends it to one that has them.
pub fn forward(
    directory: &Directory,
    Greeting { game, rules, .. }: &Greeting,
    room: Option<&str>,
) -> Option<String> {
    let view = directory.view();
    let lister = room
        .filter(|room| !is_public(room))
        .and_then(|room| view.live().find(|(_, it)| it.lists(game, room)));
    let able = |(holder, bulletin): (&Holder, &super::Bulletin)| {
        bulletin.offers(game, *rules).then(|| holder.clone())
    };
    let holder = match lister {
        Some(lister) => able(lister),
        None => view
            .least_loaded(game, *rules)
            .or_else(|| view.presumed().filter(|(_, it)| it.takes_clients).find_map(able)),
    };
    holder.map(|holder| Referral::None.to(url_of(&holder)))
}

/// The game that a private room's code is for and, if this relay lacks it, the address of one that has it.
pub async fn find_code(directory: &Directory, code: &str) -> Option<(String, Option<String>)> {
    let fleet = directory.fleet();
    for (index, game) in directory.games().iter().enumerate() {
        if directory.is_open(index, code)
            || homes(directory, game, code).await.is_ok_and(|it| it.contains_key(code))
        {
            return Some((game.name.into(), None));
        }
    }
    let (games, listed) = {
        let view = fleet.view();
        let others = view.presumed().filter(|(holder, _)| **holder != fleet.me);
        let offers =
            others.flat_map(|(holder, it)| it.games.iter().map(move |(game, offer)| (holder, game, offer)));
        let listed = offers.clone().find(|(.., offer)| offer.rooms.contains_key(code));
        let games: std::collections::BTreeSet<_> = offers.map(|(_, game, _)| game.clone()).collect();
        (Vec::from_iter(games), listed.map(|(holder, game, _)| (game.clone(), holder.clone())))
    };
    let (game, holder) = match listed {
        Some(listed) => listed,
        // It may be newer than the bulletins.
        None => {
            let wish = |game: &String| Wish { name: lease_name(game, code), relay: None, places: None };
            let (index, holder) = fleet.claim(&games.iter().map(wish).collect::<Vec<_>>()).await??;
            (games[index].clone(), Some(holder).filter(|holder| *holder != fleet.me)?)
        }
    };
    let is_lacking = directory.games().iter().all(|own| own.name != game);
    Some((game, is_lacking.then(|| url_of(&holder).into())))
}
