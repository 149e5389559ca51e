//! Carries out the host's orders in a room, and holds its people to the sanctions and the blocked words.

use super::{
    ending::{Ending, Restart},
    register::Visit,
    running::RoomTask,
};
use crate::{
    room_names::kind_of,
    rooms::{
        local_relay::LocalRelay,
        orders::{OnlinePlayer, Order, PageNotice, RoomLine, RoomView},
        service_desk::ServiceRequest,
    },
    storage::moderation::{Kind, QuotedLine, Sanction, Target},
};
use std::ops::ControlFlow::{self, Break, Continue};
use warpback_core::{
    Game,
    driver::{ConnectionId, KICKED, PlayerId, Speech},
};

impl<G: Game> RoomTask<'_, G> {
    pub(super) fn handle_order(&mut self, order: Order) -> ControlFlow<Ending> {
        match order {
            Order::Describe { in_depth, answer } => _ = answer.send(self.describe(in_depth)),
            Order::Kick(target, answer) => _ = answer.send(self.kick(&target)),
            Order::Broadcast(message, answer) => {
                for id in self.connections.ids() {
                    self.room.send_service(id, message.clone(), self.clock.now());
                }
                answer.send(self.connections.ids().len()).ok();
            }
            Order::Tell(id, message) => self.room.send_service(id, message, self.clock.now()),
            Order::Enforce if self.sanctions(Kind::Closure).is_empty() => {
                let ids = Vec::from_iter(self.connections.ids());
                self.send_out_the_banned(&ids);
            }
            Order::NewMatch { is_forced: true } => return Break(Ending::Restart(Restart::Asked)),
            Order::NewMatch { .. } if self.is_carried_over => return Break(Ending::Restart(Restart::Unfit)),
            Order::NewMatch { .. } => {}
            Order::Enforce | Order::End => return Break(Ending::ByHost),
        }
        Continue(())
    }

    /// Closes those of these connections whose people are banned.
    pub(super) fn send_out_the_banned(&mut self, ids: &[ConnectionId]) {
        let bans = self.sanctions(Kind::Ban);
        for &id in ids {
            let person = self.register.present.get(&id).and_then(|visit| visit.person());
            if let Some(until) = person.and_then(|person| person.sanctioned_until(&bans))
                && let Some(socket) = self.connections.remove(id)
            {
                self.context.closer.close_banned(socket, until);
                self.expel(id);
            }
        }
    }

    /// Hands on what pages' scripts have asked for.
    pub(super) fn submit_service_requests(&mut self) {
        for (connection, text) in self.room.take_service_requests() {
            self.refresh_name(connection);
            let Some((visit, person)) =
                self.register.present.get(&connection).zip(self.room.person(connection))
            else {
                continue;
            };
            self.context.service_desk.submit(ServiceRequest {
                key: self.key.clone(),
                connection,
                asker: visit.attendee.clone(),
                counted_address: visit.counted_address,
                scope: visit.scope.clone(),
                has_world_key: person.identity.has_world_key,
                text,
            });
        }
    }

    pub(super) fn refresh_name(&mut self, id: ConnectionId) {
        if let Some((visit, person)) = self.register.present.get_mut(&id).zip(self.room.person(id)) {
            person.name.clone_into(&mut visit.attendee.name);
            visit.attendee.seat = person.seat;
        }
    }

    fn kick(&mut self, target: &Target) -> usize {
        let is_target =
            |visit: &Visit| visit.person().is_some_and(|it| target.includes(it.player, it.address));
        let ids: Vec<_> =
            self.register.present.iter().filter(|(_, visit)| is_target(visit)).map(|(id, _)| *id).collect();
        for &id in &ids {
            if let Some(socket) = self.connections.remove(id) {
                self.context.closer.close(socket, Some(KICKED));
            }
            self.expel(id);
        }
        if let Some(player) = target.player.as_deref().and_then(PlayerId::parse) {
            self.room.free_seats_of(player);
        }
        ids.len()
    }

    fn expel(&mut self, id: ConnectionId) {
        self.refresh_name(id);
        self.register.note_departure(id);
        self.room.expel(id, self.clock.now());
    }

    fn describe(&mut self, in_depth: bool) -> RoomView {
        for id in Vec::from_iter(self.connections.ids()) {
            self.refresh_name(id);
        }
        let mutes = self.sanctions(Kind::Mute);
        let list = |visit: &Visit| {
            let is_muted = visit.person()?.sanctioned_until(&mutes).is_some();
            Some(OnlinePlayer { is_muted, ..visit.attendee.clone() })
        };
        let occupancy = self.room.occupancy();
        let mut view = RoomView {
            summary: RoomLine {
                game: G::NAME.into(),
                room: self.key.name.clone(),
                kind: kind_of(&self.key.name).into(),
                players: occupancy.players,
                seats: occupancy.seats,
                spectators: occupancy.spectators,
                cpu: self.meter.percent(),
                opened_by: self.opened_by,
            },
            present: self.register.present.values().filter_map(|visit| list(visit)).collect(),
            left: Vec::new(),
            chat: Vec::new(),
        };
        if in_depth {
            let is_gone = |earlier: &&OnlinePlayer| view.present.iter().all(|it| it.player != earlier.player);
            view.left = self.register.left.iter().filter(is_gone).cloned().collect();
            let lines = self.room.recent_chat().into_iter();
            view.chat = lines
                .map(|it| QuotedLine { player: it.player.text(), name: it.name, text: it.text })
                .collect();
        }
        view
    }

    pub(super) fn sanctions(&self, kind: Kind) -> Vec<Sanction> {
        self.context.relay.storage.moderation.sanctions.in_room(kind, G::NAME, &self.key.name)
    }
}

/// Decides whether what someone has typed may be shown. If not, it returns the service message that tells them why.
/// A muted player may not change their name either, since everyone is told of that.
pub(super) fn screen(relay: &LocalRelay, visit: &Visit, kind: Speech, text: &str) -> Result<(), String> {
    let mutes =
        relay.storage.moderation.sanctions.in_room(Kind::Mute, &visit.attendee.game, &visit.attendee.room);
    if let Some(until) = visit.person().and_then(|person| person.sanctioned_until(&mutes)) {
        Err(PageNotice::Muted { until }.encode())
    } else if relay.policy.get().blocked_words.are_in(text) {
        Err(PageNotice::Blocked { what: if kind == Speech::Chat { "chat" } else { "name" } }.encode())
    } else {
        Ok(())
    }
}
