//! A private room that has emptied is *parked*. It has no task and no match, and keeps its code, its owner, its bans and
//! its level. People make a room, switch to a messenger to send the code, and come back. A room that a site has made
//! is parked too, whatever its name.

use super::{KeptRoom, Lineage};
use crate::system::unix_seconds;
use std::{cmp::Reverse, collections::BTreeMap, time::Duration};

pub const PARKING: Duration = Duration::from_secs(24 * 60 * 60);
/// Past either of these, a room is forgotten: the oldest of the address that has the most.
const MAX_ROOMS: usize = 10_000;
const MAX_BYTES: usize = 32 << 20;

/// The parked rooms, by game and name. They are in memory as well as on disk, so no visitor waits for the disk.
#[derive(Default)]
pub struct ParkedRooms {
    rooms: BTreeMap<(String, String), KeptRoom>,
    bytes: usize,
}

impl ParkedRooms {
    pub fn contains(&self, game: &str, name: &str) -> bool {
        self.rooms.get(&(game.into(), name.into())).is_some_and(|room| !has_expired(room))
    }

    pub fn all(&self) -> Vec<KeptRoom> {
        self.rooms.values().cloned().collect()
    }

    pub fn take(&mut self, game: &str, name: &str) -> Option<KeptRoom> {
        self.contains(game, name).then(|| self.remove(&(game.into(), name.into())))?
    }

    /// Adds a room, and returns the rooms that have been forgotten because of it.
    pub(in crate::storage) fn add(&mut self, room: KeptRoom) -> Vec<Lineage> {
        let (key, id) = ((room.label.game.clone(), room.label.name.clone()), room.label.lineage.id);
        let mut forgotten = Vec::from_iter(self.remove(&key).filter(|old| old.label.lineage.id != id));
        self.bytes += room.records.outline.len();
        self.rooms.insert(key, room);
        while (self.rooms.len() > MAX_ROOMS || self.bytes > MAX_BYTES)
            && let Some(key) = self.first_to_give_way()
        {
            forgotten.extend(self.remove(&key));
        }
        forgotten.into_iter().map(|room| room.label.lineage).collect()
    }

    /// Forgets the rooms whose day is over, and returns them.
    pub(in crate::storage) fn remove_expired(&mut self) -> Vec<Lineage> {
        let expired: Vec<_> =
            self.rooms.extract_if(.., |_, room| has_expired(room)).map(|(_, room)| room).collect();
        self.bytes -= expired.iter().map(|room| room.records.outline.len()).sum::<usize>();
        expired.into_iter().map(|room| room.label.lineage).collect()
    }

    fn first_to_give_way(&self) -> Option<(String, String)> {
        let mut counts = BTreeMap::new();
        for opener in self.rooms.values().filter_map(|room| room.label.opener) {
            *counts.entry(opener).or_insert(0) += 1;
        }
        let count_of = |room: &KeptRoom| room.label.opener.map_or(1, |opener| counts[&opener]);
        let first = self.rooms.iter().min_by_key(|(_, room)| (Reverse(count_of(room)), room.label.saved_at));
        first.map(|(key, _)| key.clone())
    }

    fn remove(&mut self, key: &(String, String)) -> Option<KeptRoom> {
        self.rooms.remove(key).inspect(|room| self.bytes -= room.records.outline.len())
    }
}

fn has_expired(room: &KeptRoom) -> bool {
    unix_seconds() - room.label.saved_at > PARKING.as_secs() as i64
}

#[cfg(test)]
mod tests {
    use super::{super::Label, *};
    use warpback_core::driver::StoredRoom;

    fn room(number: usize, age_seconds: i64, bytes: usize) -> KeptRoom {
        let mut label = Label::new("tag", &number.to_string(), Lineage { id: number as i64, epoch: 0 });
        label.saved_at -= age_seconds;
        KeptRoom { label, records: StoredRoom { outline: vec![0; bytes], ..StoredRoom::default() } }
    }

    fn ids(lineages: Vec<Lineage>) -> Vec<i64> {
        lineages.iter().map(|lineage| lineage.id).collect()
    }

    #[test]
    fn a_room_is_kept_for_a_day() {
        let mut parked = ParkedRooms::default();
        parked.add(room(1, 24 * 3600 - 60, 9));
        parked.add(room(2, 24 * 3600 + 60, 9));
        assert!(parked.contains("tag", "1") && parked.take("tag", "2").is_none());
        assert_eq!((ids(parked.remove_expired()), parked.bytes), (vec![2], 9));
    }

    #[test]
    fn past_either_limit_the_oldest_room_gives_way() {
        let mut parked = ParkedRooms::default();
        for number in 0..MAX_ROOMS {
            assert_eq!(parked.add(room(number, if number == 7 { 600 } else { 60 }, 1)), []);
        }
        assert_eq!(ids(parked.add(room(MAX_ROOMS, 0, 1))), [7]);
        assert_eq!(parked.add(room(MAX_ROOMS, 0, MAX_BYTES - MAX_ROOMS + 4)).len(), 3);
    }

    #[test]
    fn an_address_that_parks_rooms_without_end_pushes_out_only_its_own() {
        let mut parked = ParkedRooms::default();
        parked.add(room(0, 9000, 1));
        for number in 1..MAX_ROOMS + 5 {
            let mut room = room(number, 60, 1);
            room.label.opener = Some(crate::limits::Network(7));
            parked.add(room);
        }
        assert!(parked.contains("tag", "0") && parked.rooms.len() == MAX_ROOMS);
    }
}
