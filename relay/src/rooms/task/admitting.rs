//! Gives a visitor who has reached an open room their seat, their world's key and their level, or turns them away.

use super::{
    ending::{Ending, Restart},
    register::Visit,
    running::RoomTask,
};
use crate::{
    identity::{Credentials, EXPIRED},
    net::socket::Socket,
    room_names::{is_private, is_public},
    rooms::{
        faults::ENDED,
        orders::{OnlinePlayer, PageNotice, visitor_sanctioned_until},
        visitor::Visitor,
    },
    storage::{moderation::Kind, worlds::creators_key},
    system::{secret, unix_seconds},
};
use std::ops::ControlFlow;
use warpback_core::{
    Game,
    driver::{Arrival, CloseCode, ConnectionId, Fault, JoinRequest, Speech, TextCleaner},
};

impl<G: Game> RoomTask<'_, G> {
    /// Lets a visitor in or turns them away. It breaks if the room is then empty, or must grow to take them.
    pub(super) fn admit(&mut self, visitor: Visitor) -> ControlFlow<Ending> {
        // Someone may have left a moment ago, and so freed a seat.
        self.read();
        if let Some(seats) = self.must_grow_for(&visitor) {
            return ControlFlow::Break(Ending::Restart(Restart::Enlarged {
                seats,
                visitor: Box::new(visitor),
            }));
        }
        let Visitor { socket, mut request, mut credentials, level, .. } = visitor;
        self.last_id += 1;
        let id = self.last_id;
        let has_key = self.world.as_ref().is_some_and(|world| world.is_owned_by(request.key.as_deref()));
        let owed_key = if has_key { None } else { self.owed_key(&credentials.secret) };
        credentials.identity.has_world_key = has_key || owed_key.is_some();
        self.keep_name_if_muted(&mut request, &credentials, &socket);
        let is_name_blocked = self.drop_blocked_name(&mut request, &mut credentials);
        let is_returning = self.room.keeps_seat_for(&request, &credentials.identity);
        let over_limit = socket.is_over_limit().filter(|_| !is_returning);
        self.joining = Some(socket);
        let joined = over_limit.map_or_else(|| self.join(id, &request, &credentials), Err);
        let socket = self.joining.take().expect("it was just put there");
        let flow = self.report_status(1);
        match joined {
            Ok(replaced) => {
                if let Some(replaced) = replaced {
                    self.close(replaced, Some(Fault::REPLACED));
                }
                if !is_returning {
                    self.note_newcomer(id, &request, &socket);
                }
                self.register(id, &socket, credentials);
                self.connections.add(id, socket);
                self.connections.send_fallbacks(id, &self.fallbacks.borrow());
                if let Some(level) = level.filter(|_| request.chooses_level && !self.room.is_made_by_site()) {
                    self.room.choose_level(id, level, self.context.new_seed(), self.clock.now());
                }
                if let Some(run) = request.token.and_then(|token| self.context.relay.lapsed_runs.take(&token))
                {
                    self.room.tell_of_lapsed_run(id, run);
                }
                if is_returning {
                    self.tell_of_replay(id);
                }
                if owed_key.is_some() {
                    self.room.grant_owner(id, owed_key);
                }
                if is_name_blocked && !is_returning {
                    self.room.send_service(
                        id,
                        PageNotice::Blocked { what: "name" }.encode(),
                        self.clock.now(),
                    );
                }
                // The ban may be newer than the router's check, or be on the id to which their token's seat belongs.
                self.send_out_the_banned(&[id]);
            }
            Err(Fault(CloseCode::Full, _)) if is_public(&self.key.name) && !request.spectate => {
                (self.context.rematch)(Visitor::new(socket, request, credentials));
            }
            Err(fault) => self.context.closer.close(socket, Some(fault)),
        }
        flow
    }

    /// Returns the size to which a full named room must grow for this visitor, if it must. A name is anybody's, so whoever
    /// gets there first may not lock the regulars out by opening it small. Their choice stands among those at their own
    /// address, and for everyone once a player at another address has asked for the same size.
    fn must_grow_for(&self, Visitor { socket, request, credentials, .. }: &Visitor) -> Option<u16> {
        let name = &self.key.name;
        let is_size_settled =
            is_public(name) || is_private(name) || self.room.is_made_by_site() || self.room.is_size_agreed();
        let is_newcomer = !request.spectate
            && !credentials.has_expired
            && socket.is_over_limit().is_none()
            && !self.room.keeps_seat_for(request, &credentials.identity)
            && self.room.would_admit(request, &credentials.identity);
        if is_size_settled || !is_newcomer || socket.peer.network() == self.label.opener {
            return None;
        }
        let occupancy = self.room.occupancy();
        let wanted = G::SEATS.grant(request.seats).min(G::SEATS.usual());
        (occupancy.players >= occupancy.seats && usize::from(wanted) > occupancy.seats)
            .then(|| G::SEATS.usual())
    }

    fn note_newcomer(&mut self, id: ConnectionId, request: &JoinRequest, socket: &Socket) {
        let Some(player) = self.room.person(id).filter(|person| person.seat.is_some()) else { return };
        if let Some(world) = &self.world {
            world.note_arrival(player.name);
        }
        let wants_this_size = request.seats.map(usize::from) == Some(self.room.state().inputs.len());
        if wants_this_size && socket.peer.network() != self.label.opener {
            self.room.agree_on_size();
        }
    }

    fn register(
        &mut self,
        id: ConnectionId,
        socket: &Socket,
        Credentials { scope, is_host, .. }: Credentials,
    ) {
        let Some(person) = self.room.person(id) else { return };
        let attendee = OnlinePlayer {
            player: person.identity.player.text(),
            name: person.name.into(),
            game: G::NAME.into(),
            room: self.key.name.clone(),
            address: socket.peer.address,
            seat: person.seat,
            since: unix_seconds(),
            is_muted: false,
            is_moderator: person.identity.is_moderator(),
        };
        self.register.present.insert(
            id,
            Box::new(Visit { attendee, counted_address: socket.peer.counted_address(), scope, is_host }),
        );
    }

    /// A muted player could otherwise speak by coming back under one name after another.
    fn keep_name_if_muted(&self, request: &mut JoinRequest, credentials: &Credentials, socket: &Socket) {
        if visitor_sanctioned_until(credentials, socket.peer.address, &self.sanctions(Kind::Mute)).is_some()
            && let Some(name) = self.room.last_name_of(credentials.identity.player)
        {
            name.clone_into(&mut request.name);
        }
    }

    /// Blanks a name that has a blocked word, so that the room gives its default one. Returns whether it has done so.
    fn drop_blocked_name(&self, request: &mut JoinRequest, credentials: &mut Credentials) -> bool {
        let name =
            credentials.identity.account.as_mut().map_or(&mut request.name, |account| &mut account.name);
        let is_blocked = self
            .context
            .relay
            .policy
            .get()
            .blocked_words
            .are_in(&Speech::Name.clean(name, TextCleaner::NATIVE));
        if is_blocked {
            name.clear();
        }
        is_blocked
    }

    /// Returns the world's key if this visitor has created the world, now or on a connection that ended before the key
    /// reached them.
    fn owed_key(&self, secret: &str) -> Option<String> {
        let world = self.world.as_ref()?;
        let key = creators_key(secret, G::NAME, &self.key.name);
        world.is_owned_by(Some(&key)).then_some(key)
    }

    fn join(
        &mut self,
        id: ConnectionId,
        request: &JoinRequest,
        credentials: &Credentials,
    ) -> Result<Option<ConnectionId>, Fault> {
        // The router has checked this too, but the visitor may have waited for the host's hook or a level since then.
        if !self.sanctions(Kind::Closure).is_empty() {
            return Err(ENDED);
        }
        let identity = credentials.identity.clone();
        if credentials.has_expired && !self.room.accepts_token(request, &identity) {
            return Err(EXPIRED);
        }
        // Matchmaking may have chosen this room before it knew that play had begun, or that the waiting player had gone.
        let is_quick_match = request.room.is_none() && !request.spectate;
        if is_quick_match
            && self.room.occupancy().is_closed_to_newcomers
            && !self.room.keeps_seat_for(request, &identity)
        {
            return Err(Fault(CloseCode::Full, ""));
        }
        self.room.join(Arrival { id, request, identity, fresh_token: secret() }, self.clock.now())
    }
}
