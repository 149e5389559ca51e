//! Who sits where, and for how long a seat is kept.

use super::{RunResult, inputs::InputQueue};
use crate::{
    Game, Seat, Standing,
    protocol::Person,
    session::text::{NAME_LENGTH, TextCleaner},
};

/// How long a seat waits for its person after their connection is lost.
const GRACE_MS: f64 = 20_000.0;
/// After this much silence a seat's controls count as released.
const SILENCE_MS: f64 = 1000.0;

pub struct SeatHolder<G: Game> {
    pub name: String,
    /// Each proves the right to this seat. The first is the room's, and goes to its owner alone. The second is the one
    /// that they came with, so that a page which tries again before its welcome does not sit down twice.
    pub tokens: Vec<String>,
    pub inputs: InputQueue<G>,
    pub heard_at: f64,
    pub away_since: Option<f64>,
    /// Their present go has been handed in for ranking.
    pub is_scored: bool,
    /// The least time that they have handed in.
    pub best_time: Option<f64>,
    is_ranked: bool,
    pub is_owner: bool,
}

impl<G: Game> SeatHolder<G> {
    pub fn person(&self, seat: Seat) -> Person {
        Person { seat, name: self.name.clone(), away: self.away_since.is_some() }
    }

    pub fn input(&mut self, tick: u32, now: f64) -> G::Input {
        let input = self.inputs.take(tick);
        if now - self.heard_at > SILENCE_MS { G::Input::default() } else { input }
    }

    /// Controller each go in once: when it results, or as it stands if the person `is_leaving`.
    /// A time is handed in as soon as it is their best.
    pub fn score(&mut self, standing: Option<Standing>, is_leaving: bool) -> Option<RunResult> {
        let Some(standing) = standing else {
            // The finished run is gone, so the next finish is another run's.
            self.is_scored = false;
            return None;
        };
        let was_scored = std::mem::replace(&mut self.is_scored, standing.finished || is_leaving);
        let best = standing.time.filter(|time| self.best_time.is_none_or(|best| *time < best));
        self.best_time = best.or(self.best_time);
        let is_due = if G::RANKS_TIMES { best.is_some() } else { self.is_scored && !was_scored };
        (self.is_ranked && is_due).then(|| RunResult { name: self.name.clone(), standing })
    }

    /// Ends the grace, so that the next beat frees the seat, and no token takes it back before then.
    pub fn give_up(&mut self) {
        self.away_since = Some(f64::MIN);
        self.tokens.clear();
    }

    pub fn release_controls(&mut self) {
        self.inputs = InputQueue::default();
    }
}

pub struct Seating<G: Game>(Vec<Option<SeatHolder<G>>>);

impl<G: Game> Seating<G> {
    pub fn new(seats: u16) -> Self {
        Self((0..seats).map(|_| None).collect())
    }

    pub fn sitters(&self) -> impl Iterator<Item = (Seat, &SeatHolder<G>)> {
        self.0.iter().zip(0..).filter_map(|(sitter, seat)| Some((Seat(seat), sitter.as_ref()?)))
    }

    pub fn sitters_mut(&mut self) -> impl Iterator<Item = (Seat, &mut SeatHolder<G>)> {
        self.0.iter_mut().zip(0..).filter_map(|(sitter, seat)| Some((Seat(seat), sitter.as_mut()?)))
    }

    pub fn get(&self, seat: Option<Seat>) -> Option<&SeatHolder<G>> {
        self.0.get(seat?.index())?.as_ref()
    }

    pub fn get_mut(&mut self, seat: Option<Seat>) -> Option<&mut SeatHolder<G>> {
        self.0.get_mut(seat?.index())?.as_mut()
    }

    pub fn people(&self) -> Vec<Person> {
        self.sitters().map(|(seat, sitter)| sitter.person(seat)).collect()
    }

    pub fn seat_of(&self, token: &str) -> Option<Seat> {
        self.sitters().find(|(_, sitter)| sitter.tokens.iter().any(|own| own == token)).map(|(seat, _)| seat)
    }

    /// Gives the first free seat to a newcomer.
    pub fn sit(&mut self, name: String, tokens: Vec<String>, is_ranked: bool, now: f64) -> Option<Seat> {
        let (free, seat) = self.0.iter_mut().zip(0..).find(|(sitter, _)| sitter.is_none())?;
        *free = Some(SeatHolder {
            name,
            tokens,
            inputs: InputQueue::default(),
            heard_at: now,
            away_since: None,
            is_scored: false,
            best_time: None,
            is_ranked,
            is_owner: false,
        });
        Some(Seat(seat))
    }

    /// Frees one seat whose grace has run out.
    pub fn expire(&mut self, now: f64) -> Option<(Seat, SeatHolder<G>)> {
        let is_over = |sitter: &SeatHolder<G>| sitter.away_since.is_some_and(|since| now - since >= GRACE_MS);
        let (seat, _) = self.sitters().find(|(_, sitter)| is_over(sitter))?;
        Some((seat, self.0[seat.index()].take()?))
    }
}

/// The name that a newcomer gets: clean, not blank, and none of `taken`.
/// A spectator's number starts from how many there are, so that a crowd of guests costs little.
pub fn name_for(cleaner: TextCleaner, wish: &str, spectate: bool, taken: &[&str]) -> String {
    let wish = cleaner.clean(wish, NAME_LENGTH);
    let wish = match (wish.is_empty(), spectate) {
        (false, _) => &wish,
        (true, false) => "Player",
        (true, true) => "Guest",
    };
    cleaner.unique_name(wish, if spectate { taken.len().max(2) as u32 } else { 2 }, |name| {
        taken.iter().any(|other| other.eq_ignore_ascii_case(name))
    })
}
