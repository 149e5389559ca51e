//! Takes a visitor from the handshake to a room on this relay, or redirects them to the relay that has their room.

use super::{
    closer::SocketCloser,
    local_relay::LocalRelay,
    matchmaking::{self, Destination},
    table::{Arrivals, Refused, RoomKey, Visitor},
    task::{Opening, RoomContext, RoomRunner},
};
use crate::{
    cluster::Referral,
    limits::{admission::Admission, code_guesses::CodeGuesses},
    metrics::Metrics,
    net::socket::Socket,
    room_names::is_public,
};
use std::sync::Arc;
use tokio_util::task::TaskTracker;
use warpback_core::{
    Level,
    driver::{Fault, JoinRequest},
};

pub struct Router {
    pub relay: Arc<LocalRelay>,
    pub closer: SocketCloser,
    pub admission: Admission,
    pub code_guesses: CodeGuesses,
    pub metrics: Arc<Metrics>,
    /// The function that runs a room of each game, in the order of the games.
    pub runners: Vec<RoomRunner>,
    /// The tasks that the relay waits for when it stops.
    pub tasks: TaskTracker,
    /// The seed of every room, if a test has fixed one.
    pub test_seed: Option<u64>,
}

impl Router {
    /// Finds the visitor's room and hands the socket over to it. If that cannot be done, the socket is closed.
    pub async fn route(
        self: Arc<Self>,
        socket: Socket,
        game: usize,
        mut request: JoinRequest,
        referral: Referral,
    ) {
        // A page that was in a public room names it, but these referrals say that it is to have another.
        if matches!(referral, Referral::Matched(_) | Referral::Rematch) {
            request.room = None;
        }
        let search =
            matchmaking::Request { game, join: &request, referral: &referral, address: socket.peer.address };
        match matchmaking::find_room(&self.relay, &self.code_guesses, search).await {
            Ok(Destination::Here { room, is_stored_world }) => {
                let level = match self.prepare_level(game, &mut request).await {
                    Ok(level) => level,
                    Err(fault) => return self.closer.close(socket, Some(fault)),
                };
                // Someone who was not given the room that they named arrives as a quick match.
                request.room.take_if(|named| *named != room);
                self.send(RoomKey { game, name: room }, Visitor { socket, request, level, is_stored_world });
            }
            Ok(Destination::Elsewhere { redirect }) => self.closer.redirect(socket, &redirect),
            Err(fault) => self.closer.close(socket, Some(fault)),
        }
    }

    /// Prepares the level that the visitor brought. A spectator may not choose one, and a public room's level is the relay's choice.
    async fn prepare_level(&self, game: usize, request: &mut JoinRequest) -> Result<Option<Level>, Fault> {
        let may_choose = !request.spectate && request.room.as_deref().is_some_and(|room| !is_public(room));
        match (&self.relay.games[game].levels, request.level.take()) {
            (Some(levels), Some(spec)) if may_choose => levels.prepare(spec).await.map(Some),
            _ => Ok(None),
        }
    }

    fn send(self: &Arc<Self>, key: RoomKey, visitor: Visitor) {
        let sent =
            self.relay.table.send(key, visitor, |key, visitor, arrivals| self.open(key, visitor, arrivals));
        if let Err(Refused { socket, fault }) = sent {
            self.closer.close(*socket, Some(fault));
        }
    }

    /// Starts a room's task, and returns its number of seats. The first visitor of a room that is not public chooses its options.
    fn open(self: &Arc<Self>, key: &RoomKey, visitor: &Visitor, arrivals: Arrivals) -> Result<u16, Fault> {
        let may_choose = !is_public(&key.name);
        if may_choose {
            self.admission.open_room(&visitor.socket.peer)?;
        }
        let seats = self.relay.games[key.game].seats.grant(visitor.request.seats.filter(|_| may_choose));
        let opening = Opening {
            key: key.clone(),
            seats,
            turn_seconds: visitor.request.turn_seconds.filter(|_| may_choose),
            level: visitor.level.clone(),
        };
        self.tasks.spawn(self.runners[key.game](opening, arrivals, self.context(key.game)));
        Ok(seats)
    }

    fn context(self: &Arc<Self>, game: usize) -> RoomContext {
        let router = self.clone();
        RoomContext {
            relay: self.relay.clone(),
            closer: self.closer.clone(),
            metrics: self.metrics.games[game].clone(),
            test_seed: self.test_seed,
            rematch: Box::new(move |socket, request| {
                router.tasks.spawn(router.clone().route(socket, game, request, Referral::Rematch));
            }),
        }
    }
}
