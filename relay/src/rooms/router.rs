//! Takes a visitor from the handshake to a room on this relay, or redirects them to the relay that has their room.

use super::{
    closer::SocketCloser,
    faults::ENDED,
    local_relay::LocalRelay,
    matchmaking::{self, Destination},
    orders::visitor_sanctioned_until,
    service_desk::ServiceDesk,
    table::{Inbox, Refused, RoomKey},
    task::{Choices, Opening, Origin, RoomContext, RoomRunner},
    visitor::{Kept, Visitor},
};
use crate::{
    cluster::Referral,
    identity::{Join, JoinHook, Refusal},
    limits::{admission::Admission, guesses::Guesses},
    metrics::Metrics,
    net::socket_keys::SocketKeys,
    results::Results,
    room_names::{is_private, is_public},
    storage::{
        moderation::{Kind, Sanction},
        worlds::creators_key,
    },
};
use std::sync::Arc;
use tokio_util::task::TaskTracker;
use warpback_core::{
    Level,
    driver::{CloseCode, Fault, Identity, PlayerId, check_options, surviving_options},
};

const BLOCKED_NAME: Fault = Fault(CloseCode::BlockedName, "the room's name has a word that this site blocks");
const DELETED: Fault = Fault(CloseCode::Ended, "the host has deleted this world");

pub struct Router {
    pub relay: Arc<LocalRelay>,
    pub closer: SocketCloser,
    pub socket_keys: Arc<SocketKeys>,
    pub admission: Admission,
    pub code_guesses: Guesses,
    pub metrics: Arc<Metrics>,
    /// The function that runs a room of each game, in the order of the games.
    pub runners: Vec<RoomRunner>,
    pub join_hook: Option<JoinHook>,
    pub results: Arc<Results>,
    pub service_desk: Arc<ServiceDesk>,
    /// The tasks that the relay waits for when it stops.
    pub tasks: TaskTracker,
    /// The seed of every room, if a test has fixed one.
    pub test_seed: Option<u64>,
    /// Whether this is the relay of the `dev` command.
    pub is_dev: bool,
}

impl Router {
    /// Finds the visitor's room and hands the socket over to it. If that cannot be done, the socket is closed.
    pub async fn route(self: Arc<Self>, mut visitor: Visitor, game: usize, referral: Referral) {
        // A page that was in a public room names it, but these referrals say that it is to have another.
        if matches!(referral, Referral::Matched(_) | Referral::Rematch) {
            visitor.request.room = None;
        }
        if let Some(until) = self.banned_until(&visitor, game) {
            return self.closer.close_banned(visitor.socket, until);
        }
        let search = matchmaking::Request {
            game,
            join: &visitor.request,
            referral: &referral,
            peer: &visitor.socket.peer,
            only_returns: visitor.credentials.has_expired,
        };
        match matchmaking::find_room(&self.relay, &self.code_guesses, search).await {
            Ok(Destination::Here { room, kept }) => {
                visitor.kept = kept;
                let key = RoomKey { game, name: room };
                match self.prepare(&key, &mut visitor).await {
                    Ok(()) => self.send(key, visitor),
                    Err(Refusal::ByRelay(fault)) => self.closer.close(visitor.socket, Some(fault)),
                    Err(Refusal::ByHost(reason)) => self.closer.refuse(visitor.socket, reason),
                }
            }
            Ok(Destination::Elsewhere { redirect }) => self.closer.redirect(visitor.socket, &redirect),
            Err(fault) => self.closer.close(visitor.socket, Some(fault)),
        }
    }

    /// The room checks again, for a ban that holds only in the public room to which matchmaking sends them.
    fn banned_until(
        &self,
        Visitor { socket, request, credentials, .. }: &Visitor,
        game: usize,
    ) -> Option<i64> {
        let (game, room) = (self.relay.games[game].name, request.room.as_deref().unwrap_or_default());
        let bans = self.relay.storage.moderation.sanctions.in_room(Kind::Ban, game, room);
        visitor_sanctioned_until(credentials, socket.peer.address, &bans)
    }

    /// Checks that the host has nothing against the room. One that exists keeps its name, whatever words are blocked since.
    fn check_room(
        &self,
        key: &RoomKey,
        Visitor { request, credentials, kept, .. }: &Visitor,
    ) -> Result<(), Fault> {
        let (game, sanctions) = (self.relay.games[key.game].name, &self.relay.storage.moderation.sanctions);
        let is_new = *kept == Kept::Nothing && !self.relay.table.is_open(key.game, &key.name);
        let is_typed = !is_public(&key.name) && !is_private(&key.name);
        // A client that keeps no secret has a new id on each connection, and only its token shows that it is returning.
        let is_nameless = request.secret.is_none() && request.ticket.is_none() && request.token.is_some();
        let was_in_it = |deletion: &Sanction| {
            is_nameless || deletion.former_players.contains(&credentials.identity.player.text())
        };
        if !sanctions.in_room(Kind::Closure, game, &key.name).is_empty() {
            Err(ENDED)
        } else if *kept != Kept::World
            && sanctions.in_room(Kind::Deletion, game, &key.name).iter().any(was_in_it)
        {
            Err(DELETED)
        } else if is_new && is_typed && self.relay.policy.get().blocked_words.are_in(&key.name) {
            Err(BLOCKED_NAME)
        } else {
            Ok(())
        }
    }

    /// Checks that the visitor may enter the room that matchmaking has chosen, and prepares their level.
    async fn prepare(&self, key: &RoomKey, visitor: &mut Visitor) -> Result<(), Refusal> {
        let game = self.relay.games[key.game].name;
        visitor.credentials.scope.check(game, Some(&key.name))?;
        self.check_room(key, visitor)?;
        if !is_public(&key.name) {
            self.relay.games[key.game].cost.learn().await;
        }
        if let Some(hook) = self.join_hook.as_ref().filter(|_| !visitor.credentials.is_host) {
            let Identity { player, account, .. } = &visitor.credentials.identity;
            let join = Join {
                game,
                room: key.name.clone(),
                player: player.text(),
                subject: account.as_ref().map(|account| account.subject.clone()),
                name: account.as_ref().map_or(&visitor.request.name, |account| &account.name).clone(),
                is_spectator: visitor.request.spectate,
                address: visitor.socket.peer.address,
            };
            hook.check(join).await?;
        }
        visitor.request.options = self.check_options(key, visitor).map_err(Refusal::by_host)?;
        visitor.level = self.prepare_level(key, visitor).await?;
        // Someone who was not given the room that they named arrives as a quick match.
        visitor.request.room.take_if(|named| *named != key.name);
        Ok(())
    }

    /// Returns the options that the room gets if this visitor makes it. Wrong ones are refused only then, since
    /// a page that is coming back may know options which the rules have since dropped.
    fn check_options(
        &self,
        key: &RoomKey,
        Visitor { request, kept, .. }: &Visitor,
    ) -> Result<String, String> {
        let declared = self.relay.games[key.game].options;
        if is_public(&key.name) {
            Ok(String::new())
        } else if *kept == Kept::Nothing && !self.relay.table.is_open(key.game, &key.name) {
            check_options(declared, &request.options)
        } else {
            Ok(surviving_options(declared, &request.options))
        }
    }

    /// Prepares the level that the visitor brought. Someone who only watches may not choose one, and a public room's level is the relay's choice.
    async fn prepare_level(&self, key: &RoomKey, visitor: &mut Visitor) -> Result<Option<Level>, Fault> {
        let Visitor { request, socket, .. } = visitor;
        let may_choose = (!request.spectate || request.opens_private)
            && request.room.as_deref().is_some_and(|room| !is_public(room));
        let is_open = self.relay.table.is_open(key.game, &key.name);
        // A returning page brings its room's level, in case the room has been lost.
        let spec = request.level.take().filter(|_| may_choose && (request.chooses_level || !is_open));
        let Some((levels, mut spec)) = self.relay.games[key.game].levels.as_ref().zip(spec) else {
            return Ok(None);
        };
        if self.relay.policy.get().blocked_words.are_in(&spec.name) {
            spec.name.clear();
        }
        match levels.prepare_brought(spec, &self.admission.work_share(&socket.peer)).await {
            // They keep their place in the room, and their page says that the level has not changed.
            Err(Fault(CloseCode::OverShare, _)) if is_open => Ok(None),
            prepared => prepared.map(Some),
        }
    }

    fn send(self: &Arc<Self>, key: RoomKey, visitor: Visitor) {
        let wish = visitor.request.seats.filter(|_| !is_public(&key.name));
        let seats = self.relay.games[key.game].seats.grant(wish);
        let sent = self
            .relay
            .table
            .send(key, visitor, seats, |key, visitor, inbox| self.open(key, visitor, seats, inbox));
        if let Err(Refused { socket, fault }) = sent {
            self.closer.close(*socket, Some(fault));
        }
    }

    /// Starts a room's task. The first visitor of a new room that is not public chooses its options.
    fn open(
        self: &Arc<Self>,
        key: &RoomKey,
        visitor: &Visitor,
        seats: u16,
        inbox: Inbox,
    ) -> Result<(), Fault> {
        let may_choose = !is_public(&key.name);
        if may_choose && visitor.kept != Kept::Room {
            self.admission.open_room(&visitor.socket.peer)?;
        }
        let work = self.admission.work_share(&visitor.socket.peer);
        // Reopening a room prepares its level again. Quick match is charged for that too, but is never refused.
        if may_choose && visitor.level.is_none() && self.relay.games[key.game].levels.is_some() {
            work.check()?;
        }
        let origin = if visitor.may_make_room(&key.name).is_ok() { Origin::PutOrNew } else { Origin::Put };
        let choices = Choices {
            options: visitor.request.options.clone(),
            turn_seconds: visitor.request.turn_seconds.filter(|_| may_choose),
            level: visitor.level.clone(),
            owner: owner_of_new_room(visitor),
            opener: may_choose.then(|| (visitor.socket.peer.address, visitor.socket.peer.network())),
            work,
            is_made_by_site: false,
            guests: None,
            world_key: creators_key(&visitor.credentials.secret, self.relay.games[key.game].name, &key.name),
        };
        self.spawn_room(Opening::new(key.clone(), seats, origin, choices), inbox);
        Ok(())
    }

    pub(super) fn spawn_room(self: &Arc<Self>, opening: Opening, inbox: Inbox) {
        let game = opening.key.game;
        self.tasks.spawn(self.runners[game](opening, inbox, self.context(game)));
    }

    fn context(self: &Arc<Self>, game: usize) -> RoomContext {
        let router = self.clone();
        RoomContext {
            relay: self.relay.clone(),
            closer: self.closer.clone(),
            socket_keys: self.socket_keys.clone(),
            metrics: self.metrics.games[game].clone(),
            results: self.results.clone(),
            service_desk: self.service_desk.clone(),
            test_seed: self.test_seed,
            is_dev: self.is_dev,
            rematch: Box::new(move |visitor| {
                router.tasks.spawn(router.clone().route(visitor, game, Referral::Rematch));
            }),
        }
    }
}

/// A room that a ticket names is the site's, or the first of two opponents to arrive could send the other out.
fn owner_of_new_room(Visitor { request, credentials, .. }: &Visitor) -> Option<PlayerId> {
    credentials.scope.room.is_none().then(|| request.owner.unwrap_or(credentials.identity.player))
}
