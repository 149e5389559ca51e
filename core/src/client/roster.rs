//! Remembers who is in the room and how the player stands, so that each change becomes one notice.

use super::Notice;
use crate::{
    api::{Game, Seat, Standing},
    protocol::Person,
};

#[derive(Default)]
pub struct Roster {
    pub people: Vec<Person>,
    has_had_snapshot: bool,
    /// The player's last confirmed standing.
    standing: Option<Standing>,
}

impl Roster {
    pub fn seats(&self) -> impl Iterator<Item = Seat> {
        self.people.iter().map(|person| person.seat)
    }

    /// Adds a person, or updates the one who has that seat.
    pub fn update<G: Game>(&mut self, person: Person, notices: &mut Vec<Notice<G>>) {
        match self.people.iter_mut().find(|known| known.seat == person.seat) {
            Some(known) => {
                let before = std::mem::replace(known, person.clone()).name;
                if before != person.name {
                    notices.push(Notice::Renamed { before, person });
                }
            }
            None => {
                self.people.push(person.clone());
                notices.push(Notice::Joined(person));
            }
        }
    }

    pub fn remove<G: Game>(&mut self, is_gone: impl Fn(&Person) -> bool, notices: &mut Vec<Notice<G>>) {
        notices.extend(self.people.extract_if(.., |person| is_gone(person)).map(Notice::Left));
    }

    /// Takes a snapshot's list of people, and reports the joins and leaves that this client has missed.
    pub fn replace<G: Game>(&mut self, people: Vec<Person>, own: Option<Seat>, notices: &mut Vec<Notice<G>>) {
        if !self.has_had_snapshot {
            // The people who were there before this client are not announced as joining.
            self.has_had_snapshot = true;
            self.people = people.iter().filter(|person| Some(person.seat) != own).cloned().collect();
        }
        let is_listed =
            |known: &Person| people.iter().any(|new| new.seat == known.seat && new.player == known.player);
        // A player whose seat ran out, and who has another now, must not be told that they themselves have left.
        let own_id = people.iter().find(|person| Some(person.seat) == own).map(|person| person.player);
        self.people.retain(|known| is_listed(known) || Some(known.player) != own_id);
        self.remove(|known| !is_listed(known), notices);
        for person in people {
            self.update(person, notices);
        }
    }

    pub fn update_standing<G: Game>(&mut self, standing: Option<Standing>, notices: &mut Vec<Notice<G>>) {
        // A player with no standing has no finished run. Their score is kept, to notice when it next changes.
        let Some(now) = standing.or(self.standing.map(|last| last.finished(false))) else { return };
        let before = self.standing.replace(now).unwrap_or(Standing::new(0.0));
        if before.finished && !now.finished {
            notices.push(Notice::Playing);
        }
        if before.score.floor() != now.score.floor() {
            notices.push(Notice::Score(now.score.floor()));
        }
        if G::RANKS_TIMES && now.time != before.time {
            notices.extend(now.time.map(Notice::Time));
        }
        if now.finished && !before.finished {
            notices.push(Notice::GameOver(now));
        }
    }

    pub fn is_finished(&self) -> bool {
        self.standing.is_some_and(|standing| standing.finished)
    }
}
