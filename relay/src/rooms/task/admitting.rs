//! Gives a visitor who has reached an open room their seat, their world's key and their level, or turns them away.

use super::{ending::Ending, running::RoomTask};
use crate::{
    identity::{Credentials, EXPIRED},
    room_names::is_public,
    rooms::table::Visitor,
    storage::worlds::creators_key,
    system::secret,
};
use std::ops::ControlFlow;
use warpback_core::{
    Game,
    driver::{Arrival, CloseCode, ConnectionId, Fault, JoinRequest},
};

impl<G: Game> RoomTask<'_, G> {
    /// Lets a visitor in or turns them away. It breaks if the room is then empty.
    pub(super) fn admit(
        &mut self,
        Visitor { socket, request, mut credentials, level, .. }: Visitor,
    ) -> ControlFlow<Ending> {
        // Someone may have left a moment ago, and so freed a seat.
        self.read();
        self.last_id += 1;
        let id = self.last_id;
        let has_key = self.world.as_ref().is_some_and(|world| world.is_owned_by(request.key.as_deref()));
        let owed_key = if has_key { None } else { self.owed_key(&credentials.secret) };
        credentials.identity.has_world_key = has_key || owed_key.is_some();
        self.joining = Some(socket);
        let joined = self.join(id, &request, &credentials);
        let socket = self.joining.take().expect("it was just put there");
        let flow = self.report_status(1);
        match joined {
            Ok(replaced) => {
                if let Some(replaced) = replaced {
                    self.close(replaced, Some(Fault::REPLACED));
                }
                self.connections.add(id, socket);
                self.connections.send_fallbacks(id, &self.fallbacks.borrow());
                if let Some(level) = level.filter(|_| request.chooses_level) {
                    self.room.choose_level(id, level, self.context.new_seed(), self.clock.now());
                }
                if let Some(run) = request.token.and_then(|token| self.context.relay.lapsed_runs.take(&token))
                {
                    self.room.tell_of_lapsed_run(id, run);
                }
                if owed_key.is_some() {
                    self.room.grant_owner(id, owed_key);
                }
            }
            Err(Fault(CloseCode::Full, _)) if is_public(&self.key.name) && !request.spectate => {
                (self.context.rematch)(Visitor::new(socket, request, credentials));
            }
            Err(fault) => self.context.closer.close(socket, Some(fault)),
        }
        flow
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
