//! Lists the people in a room, and changes their names.

use super::{ConnectionId, Room};
use crate::{
    api::Game,
    protocol::{Attendee, AttendeeStatus, PeoplePage, PlayerId, Role, ServerMessage},
    session::{Name, Rate},
};

/// A page of the list ends at either of these, so that it always fits in a connection's queue.
const PAGE_PEOPLE: usize = 200;
const PAGE_NAME_BYTES: usize = 8 * 1024;
/// Making a page looks at everyone in the room, so the whole room shares this limit. Those who may moderate are exempt,
/// or a crowd could keep them from seeing whom to send out.
const LISTS: Rate = Rate { burst: 100, interval_ms: 20.0 };

/// What is known of a player from one of their windows, seats or bans.
struct Sighting<'a> {
    player: PlayerId,
    name: &'a str,
    status: AttendeeStatus,
    role: Role,
}

impl<G: Game> Room<G> {
    /// Sends a connection the page of the list that starts after an id.
    pub(super) fn send_people(&mut self, id: ConnectionId, after: Option<PlayerId>, now: f64) {
        let Some(asker) = self.connections.get(id) else { return };
        let role = self.session.ownership.role_of(&asker.member.identity);
        if role == Role::Member && !self.list_limiter.spend(LISTS, now) {
            return;
        }
        let mut sightings = self.sightings(role);
        sightings.retain(|sighting| Some(sighting.player) > after);
        sightings.sort_unstable_by_key(|sighting| (sighting.player, sighting.status));

        let mut page = PeoplePage { after, people: Vec::new(), is_last: true };
        let mut name_bytes = 0;
        for Sighting { player, name, status, role } in sightings {
            if let Some(same) = page.people.last_mut().filter(|last| last.player == player) {
                same.role = same.role.max(role);
            } else if page.people.len() == PAGE_PEOPLE || name_bytes > PAGE_NAME_BYTES {
                page.is_last = false;
                break;
            } else {
                name_bytes += name.len();
                page.people.push(Attendee { player, name: name.into(), status, role });
            }
        }
        if let Some(asker) = self.connections.get_mut(id) {
            asker.queue(&ServerMessage::People(page));
        }
    }

    /// A ban is listed only to someone whose role lets them lift it.
    fn sightings(&self, asker: Role) -> Vec<Sighting<'_>> {
        let ownership = &self.session.ownership;
        let mut sightings = Vec::new();
        for (_, holder) in self.session.seating.holders().filter(|(_, holder)| !holder.is_gone()) {
            let status = if holder.is_away() { AttendeeStatus::Away } else { AttendeeStatus::Playing };
            let role = ownership.role_of(&holder.identity);
            sightings.push(Sighting {
                player: holder.identity.player,
                name: &holder.name.shown,
                status,
                role,
            });
        }
        for member in self.connections.spectators() {
            let (status, role) = (AttendeeStatus::Watching, ownership.role_of(&member.identity));
            sightings.push(Sighting {
                player: member.identity.player,
                name: &member.name.shown,
                status,
                role,
            });
        }
        for ban in self.session.admission.bans().filter(|ban| ban.by <= asker) {
            let status =
                if ban.includes_address { AttendeeStatus::BannedWithAddress } else { AttendeeStatus::Banned };
            sightings.push(Sighting {
                player: ban.who.player,
                name: &ban.who.name,
                status,
                role: Role::Member,
            });
        }
        sightings
    }

    /// Changes a guest's name. Everyone is told of that, so it counts against the limit on chat.
    pub(super) fn rename_guest(&mut self, id: ConnectionId, typed: &str, now: f64) {
        let Some(connection) = self.connections.get_mut(id) else { return };
        if connection.member.identity.account.is_some() {
            return;
        }
        if connection.member.spend_chat(now) {
            self.rename(id, typed);
        } else {
            connection.queue(&ServerMessage::ChatLimited);
        }
    }

    /// Adds a number to the name of each guest who looks like a verified player who has just joined.
    pub(super) fn rename_lookalikes_of(&mut self, id: ConnectionId) {
        let Some(verified) = self.connections.get(id).map(|connection| &connection.member) else { return };
        let lookalikes: Vec<_> = self
            .connections
            .iter()
            .filter(|other| {
                other.member.identity.account.is_none() && other.member.name.looks_like(&verified.name)
            })
            .map(|other| (other.id, other.member.name.requested.clone()))
            .collect();
        for (id, requested) in lookalikes {
            self.rename(id, &requested);
        }
    }

    fn rename(&mut self, id: ConnectionId, typed: &str) {
        let Some(connection) = self.connections.get(id) else { return };
        let name =
            self.session.name_for(&connection.member, typed, self.connections.spectators(), self.cleaner);
        self.session.admission.remember(&connection.member.identity, &name.shown);
        self.set_name(id, name);
    }

    pub(super) fn set_name(&mut self, id: ConnectionId, name: Name) {
        let Some(connection) = self.connections.get_mut(id) else { return };
        connection.queue(&ServerMessage::Renamed(name.shown.clone()));
        self.session.rename(&mut connection.member, name);
        if let Some(seat) = connection.member.seat {
            self.announce_holder(seat);
        }
    }
}
