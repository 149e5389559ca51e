//! The ways in which a room's task ends, and what becomes of the room and its pages after each.

use super::{
    opening::Opening,
    origin::{Choices, Origin},
    running::{Outcome, RoomTask},
};
use crate::{
    cluster::{Referral, RegistryAway, RelayId},
    identity::Scope,
    net::socket::Socket,
    room_names::{for_log, is_private, is_public},
    rooms::{
        faults::{ENDED, RESTARTING},
        visitor::Visitor,
    },
    storage::{
        moderation::{HOST, Kind, Sanction},
        rooms::KeptRoom,
        worlds::{OpenWorld, OutsideChange},
    },
};
use std::{ops::ControlFlow, time::Duration};
use warpback_core::{
    Game,
    driver::{CloseCode, Fault, NewMatch},
};

/// A spectator cannot open a room. So when a room is lost to another relay, its players are redirected this much sooner.
const PLAYERS_HEAD_START: Duration = Duration::from_secs(1);
/// The longest that a move waits for the disk to take the room's last results.
const FLUSH_TIMEOUT: Duration = Duration::from_secs(1);
/// How long those who were in a world when it was deleted may not make it again.
const DELETION_SECONDS: i64 = 300;

const STARTING_AGAIN: Fault = Fault(CloseCode::Restarting, "the room is starting again");

/// Why a room has stopped running here.
pub enum Ending {
    /// It is empty, its world is gone, or another room has its name. Its runs have ended as they stood.
    Closed,
    /// It is a private room that has emptied.
    Parked(Box<KeptRoom>),
    /// The relay is stopping, and the room is stored for its next start.
    Stored,
    /// This relay has been given it.
    Moved(RelayId),
    /// Another relay has a newer copy of it, so nothing that has happened in this one counts.
    Superseded,
    /// The host or a moderator has closed it.
    ByHost,
    /// It goes on here with the same people, in a new match.
    Restart(Restart),
}

pub enum Restart {
    /// Its world has been restored or replaced.
    Restored,
    /// Its world's owner has changed its options.
    OptionsChanged,
    /// The author has asked for a new match, under the `dev` command.
    Asked,
    /// A page has panicked on a state that was carried over to edited rules.
    Unfit,
    /// It needs this many seats to take a visitor.
    Enlarged { seats: u16, visitor: Box<Visitor> },
}

impl<G: Game> RoomTask<'_, G> {
    /// Decides what it means that the table has closed the room's channel.
    pub(super) fn ending_by_table(&self) -> Ending {
        let relay = &self.context.relay;
        if relay.doubts.is_superseded(self.label.lineage) {
            Ending::Superseded
        } else if relay.table.is_closed() {
            Ending::Stored
        } else {
            Ending::Closed
        }
    }

    /// Breaks if the room's world has other options now, or has been deleted or replaced from outside it.
    pub(super) fn follow_world(&self) -> ControlFlow<Ending> {
        if self.has_new_world_options {
            return ControlFlow::Break(Ending::Restart(Restart::OptionsChanged));
        }
        match self.world.as_ref().map_or(OutsideChange::None, OpenWorld::outside_change) {
            OutsideChange::None => ControlFlow::Continue(()),
            OutsideChange::Replaced => ControlFlow::Break(Ending::Restart(Restart::Restored)),
            OutsideChange::Deleted => {
                // The pages do reconnect, because the host may be moving the world, or importing another in its place.
                if !is_public(&self.key.name) {
                    let scope = Scope::of_room(G::NAME, &self.key.name);
                    let present = self.register.present.values().map(|visit| &visit.attendee);
                    let players =
                        present.chain(&self.register.left).filter(|attendee| attendee.seat.is_some());
                    let former_players = players.map(|attendee| attendee.player.clone()).collect();
                    let hold = Sanction {
                        former_players,
                        ..Sanction::new(Kind::Deletion, scope, HOST, DELETION_SECONDS)
                    };
                    self.context.relay.storage.moderation.sanctions.add(hold);
                }
                ControlFlow::Break(Ending::Closed)
            }
        }
    }

    /// A world is stored anyway.
    pub(super) fn is_parked_when_empty(&self) -> bool {
        !G::LASTS && (is_private(&self.key.name) || self.room.is_made_by_site())
    }

    /// Does the last of the room's work that calls the rules.
    pub(super) fn conclude(&mut self, ending: Ending) -> Outcome {
        match ending {
            Ending::Restart(restart) => return Outcome::Restarted(Box::new(self.restart(restart))),
            Ending::Closed | Ending::ByHost => {
                self.room.finish_all();
                self.save();
                self.forget();
            }
            Ending::Stored => _ = self.put_away(),
            Ending::Moved(_) | Ending::Superseded => self.forget(),
            Ending::Parked(_) => {}
        }
        Outcome::Ended(ending)
    }

    /// Has the pages reconnect, and returns how to open the room again. They find their seats as after the relay's restart.
    fn restart(&mut self, restart: Restart) -> Opening {
        let same_seats = self.room.state().inputs.len() as u16;
        let (cause, seats, waiting) = match restart {
            Restart::Restored => (NewMatch::Restored, same_seats, None),
            Restart::OptionsChanged => (NewMatch::OptionsChanged, same_seats, None),
            Restart::Asked | Restart::Unfit => (NewMatch::RulesChanged, same_seats, None),
            Restart::Enlarged { seats, visitor } => (NewMatch::Enlarged, seats, Some(visitor)),
        };
        let origin = Origin::Restarted(Box::new(self.put_away()), cause);
        self.reopening(origin, seats, waiting)
    }

    /// Does the same after the rules have panicked, without calling them again.
    pub fn restart_after_panic(&mut self) -> Opening {
        let records = self.room.checkpoint_of_session(&self.saver, self.clock.now()).encode();
        let room = KeptRoom { label: self.label.clone(), records };
        let origin = Origin::Restarted(Box::new(room), NewMatch::RulesChanged);
        self.reopening(origin, self.room.state().inputs.len() as u16, None)
    }

    fn reopening(&mut self, origin: Origin, seats: u16, waiting: Option<Box<Visitor>>) -> Opening {
        for socket in self.take_sockets() {
            self.context.closer.close(socket, Some(STARTING_AGAIN));
        }
        let choices = Choices {
            opener: self.opened_by.map(|address| (address, self.label.opener)),
            ..Choices::nobodys()
        };
        self.register.note_emptied();
        let register = std::mem::take(&mut self.register);
        Opening { waiting, register, ..Opening::new(self.key.clone(), seats, origin, choices) }
    }

    /// Moves the room to another relay, if this one is draining and there is one to take it. Otherwise the room plays on.
    pub(super) async fn move_if_draining(&mut self) -> ControlFlow<Ending> {
        let relay = &self.context.relay;
        if G::LASTS || !relay.table.is_draining() {
            return ControlFlow::Continue(());
        }
        let Some(heir) = relay.choose_heir(self.key.game, self.room.occupancy()) else {
            return ControlFlow::Continue(());
        };
        let room = self.put_away();
        // The results so far are this relay's to deliver, so they must be safe before the room goes on without them.
        tokio::time::timeout(FLUSH_TIMEOUT, relay.storage.writer.flush()).await.ok();
        match relay.cluster.deposit(&room, Some(&heir)).await {
            Ok(true) => ControlFlow::Break(Ending::Moved(heir)),
            Ok(false) => ControlFlow::Break(Ending::Superseded),
            // Redis may have taken the room, and only its answer been lost.
            Err(RegistryAway) => {
                relay.doubts.add(room.label);
                ControlFlow::Continue(())
            }
        }
    }

    /// Sends the room's pages to wherever they will find it again. The room has left the table.
    pub async fn see_off(mut self, ending: Ending) {
        let (relay, closer) = (&self.context.relay, &self.context.closer);
        let redirect = match ending {
            Ending::Parked(room) => {
                relay.cluster.deposit(&room, None).await.ok();
                return;
            }
            Ending::ByHost => return self.close_everyone(ENDED),
            Ending::Closed | Ending::Superseded | Ending::Restart(_) => {
                return self.redirect_to_others().await;
            }
            Ending::Moved(heir) => {
                tracing::info!(game = G::NAME, room = for_log(&self.key.name), "room moved");
                Some(relay.cluster.redirect_to_heir(&heir))
            }
            Ending::Stored => {
                relay.cluster.release(G::NAME, &self.key.name).await;
                relay.cluster.redirect_to_next_start()
            }
        };
        for socket in self.take_sockets() {
            match &redirect {
                Some(addresses) => closer.redirect(socket, addresses),
                None => closer.close(socket, Some(RESTARTING)),
            }
        }
    }

    /// Ends a room whose rules have panicked. Its state may be half stepped, so nothing more of it is ranked or saved, but
    /// a private room keeps its code. Call it before the room leaves the table.
    pub fn abandon_match(&mut self) -> Option<KeptRoom> {
        self.forget();
        self.is_parked_when_empty().then(|| self.park())
    }

    pub fn close_everyone(mut self, fault: Fault) {
        for socket in self.take_sockets() {
            self.context.closer.close(socket, Some(fault));
        }
    }

    async fn redirect_to_others(mut self) {
        let closer = &self.context.closer;
        for (id, _) in self.room.seated() {
            if let Some(socket) = self.connections.remove(id) {
                closer.redirect_to_others(socket, &Referral::None, RESTARTING);
            }
        }
        let spectators = self.take_sockets();
        if !spectators.is_empty() && self.context.relay.cluster.uses_redis() {
            tokio::time::sleep(PLAYERS_HEAD_START).await;
        }
        for socket in spectators {
            closer.redirect_to_others(socket, &Referral::None, RESTARTING);
        }
    }

    fn take_sockets(&mut self) -> Vec<Socket> {
        let ids: Vec<_> = self.connections.ids().collect();
        ids.into_iter().filter_map(|id| self.connections.remove(id)).chain(self.joining.take()).collect()
    }
}
