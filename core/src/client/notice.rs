//! What a client tells its driver, and the bookkeeping that notices it.

use crate::{
    Game, Seat, Standing,
    protocol::{Access, ChatLine, Person},
};

/// Something that happened.
#[allow(missing_docs, reason = "the fields are named for what they hold")]
pub enum Notice<G: Game> {
    /// The room let us in.
    Welcome { room: String, name: String, seat: Option<Seat>, token: Option<String> },
    /// Someone took a seat; our own counts, and those who were there before us do not.
    Joined(Person),
    /// Someone's seat was freed.
    Left(Person),
    /// A line of chat.
    Chat(ChatLine),
    /// The room's last lines, at each welcome.
    History(Vec<ChatLine>),
    /// In a private room, at each welcome and each change.
    Moderation { is_owner: bool, are_spectators_quiet: bool },
    /// Our last line was not passed on.
    ChatLimited,
    /// Our confirmed score reached another whole number.
    Score(f64),
    /// Our go has a better time.
    Time(f64),
    /// Our go ended.
    GameOver(Standing),
    /// Our go is no longer over: the next began, or we have no standing until it does.
    Playing,
    /// We drifted this far, past the threshold.
    Warp(f32),
    /// What we may do in this world, at each welcome and each change.
    Access(Access),
    /// The room has said what its level is. It `was_refused` if we chose another.
    Level { was_refused: bool },
    /// From the rules.
    Event(G::Event),
}

/// Who is here and how the player stands, kept to notice changes.
#[derive(Default)]
pub struct Roster {
    pub people: Vec<Person>,
    knows_people: bool,
    standing: Option<Standing>,
}

impl Roster {
    pub fn seat<G: Game>(&mut self, person: Person, notices: &mut Vec<Notice<G>>) {
        match self.people.iter_mut().find(|known| known.seat == person.seat) {
            Some(known) => *known = person,
            None => {
                self.people.push(person.clone());
                notices.push(Notice::Joined(person));
            }
        }
    }

    pub fn unseat<G: Game>(&mut self, is_gone: impl Fn(&Person) -> bool, notices: &mut Vec<Notice<G>>) {
        notices.extend(self.people.extract_if(.., |person| is_gone(person)).map(Notice::Left));
    }

    /// Takes a snapshot's list, and notices what was missed since the last.
    pub fn replace<G: Game>(&mut self, people: Vec<Person>, own: Option<Seat>, notices: &mut Vec<Notice<G>>) {
        if !std::mem::replace(&mut self.knows_people, true) {
            self.people = people.iter().filter(|person| Some(person.seat) != own).cloned().collect();
        }
        self.unseat(
            |known| !people.iter().any(|now| now.seat == known.seat && now.name == known.name),
            notices,
        );
        people.into_iter().for_each(|person| self.seat(person, notices));
    }

    pub fn stand<G: Game>(&mut self, standing: Option<Standing>, notices: &mut Vec<Notice<G>>) {
        // A player with no standing has no finished run. Their score is kept, to notice when it next changes.
        let Some(now) = standing.or(self.standing.map(|last| last.finished(false))) else { return };
        let before = self.standing.replace(now).unwrap_or(Standing::new(0.0));
        if before.finished && !now.finished {
            notices.push(Notice::Playing);
        }
        if before.score.floor() != now.score.floor() {
            notices.push(Notice::Score(now.score.floor()));
        }
        notices.extend(now.time.filter(|_| G::RANKS_TIMES && now.time != before.time).map(Notice::Time));
        if now.finished && !before.finished {
            notices.push(Notice::GameOver(now));
        }
    }

    pub fn is_finished(&self) -> bool {
        self.standing.is_some_and(|standing| standing.finished)
    }
}
