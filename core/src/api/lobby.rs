//! A lobby, in which people pick teams and say that they are ready before each match.

use super::{Seat, Setup};
use serde::{Deserialize, Serialize};

const MAX_TEAMS: u8 = 4;
/// The countdown once everyone is ready.
const COUNT_SECONDS: u32 = 3;
/// How long those who are ready wait for the rest, so that one idle player cannot hold a room up.
const STRANGERS_WAIT_SECONDS: u32 = 15;
const FRIENDS_WAIT_SECONDS: u32 = 30;

/// The lobby of a game that is played in matches. Keep it in the state, and return it from [`Game::lobby`] and
/// [`Game::lobby_mut`]. Between matches the page then shows who is there, the teams, the options and a countdown.
///
/// The kit runs it just before each [`step`](crate::Game::step). Begin a match in the step in which it
/// [`is_starting`](Self::is_starting), and call [`end_match`](Self::end_match) when that is over.
///
/// A match starts 3 seconds after everyone is ready, or after the room's owner says so. Failing that, it starts
/// 15 seconds after anyone is ready or, in a private room, 30 seconds after more than half are. A turn-based game has no
/// countdown, and waits for everyone or the owner.
///
/// The default lobby has no seats, and is never shown. It is for [`Things::unseen`](crate::Things::unseen), where the
/// kit replaces it with the room's.
///
/// [`Game::lobby`]: crate::Game::lobby
/// [`Game::lobby_mut`]: crate::Game::lobby_mut
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[doc(alias("ready up", "teams", "waiting room"))]
pub struct Lobby {
    slots: Vec<Slot>,
    teams: u8,
    is_private: bool,
    phase: Phase,
}

/// One seat. A seat with nobody in it has a team too, which is its bot's.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
struct Slot {
    team: u8,
    is_taken: bool,
    is_ready: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
enum Phase {
    Open(Timers),
    Starting,
    #[default]
    Playing,
}

/// The match starts at the earlier of the two ticks. They are kept apart, so that nobody can put the deadline off by
/// changing their mind.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
struct Timers {
    count_ends: Option<u32>,
    deadline: Option<u32>,
    /// Whether the owner has started the count.
    is_forced: bool,
}

/// What a person does in a lobby.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum LobbyAction {
    /// Says whether they are ready.
    Ready(bool),
    /// Moves them to a team, if that has a seat with nobody in it.
    Team(u8),
    /// Starts the countdown without waiting for the rest. The room checks that they are in charge of it.
    Start,
}

impl Lobby {
    /// Makes an open lobby with no teams.
    pub fn new(setup: &Setup) -> Self {
        Self {
            slots: vec![Slot { team: 0, is_taken: false, is_ready: false }; setup.seats().len()],
            teams: 0,
            is_private: setup.is_private(),
            phase: Phase::Open(Timers::default()),
        }
    }

    /// Makes an open lobby with 2 to 4 teams. Each has an equal share of the seats, and a newcomer joins the one that has
    /// the fewest people.
    #[track_caller]
    pub fn with_teams(setup: &Setup, teams: u8) -> Self {
        assert!(matches!(teams, 2..=MAX_TEAMS), "give Lobby::with_teams 2 to 4 teams");
        let mut lobby = Self { teams, ..Self::new(setup) };
        for (slot, team) in lobby.slots.iter_mut().zip((0..teams).cycle()) {
            slot.team = team;
        }
        lobby
    }

    /// Whether a match begins in this step.
    pub fn is_starting(&self) -> bool {
        self.phase == Phase::Starting
    }

    /// Whether a match is under way, which includes the step in which it starts.
    pub fn is_playing(&self) -> bool {
        !matches!(self.phase, Phase::Open(_))
    }

    /// Opens the lobby again, with the same teams and nobody ready.
    pub fn end_match(&mut self) {
        if self.is_playing() {
            self.phase = Phase::Open(Timers::default());
            self.slots.iter_mut().for_each(|slot| slot.is_ready = false);
        }
    }

    /// Returns a seat's team, from 0, whether a person or a bot has it. It is 0 in a lobby with no teams. The team of a
    /// seat changes only while the lobby is open.
    pub fn team(&self, seat: Seat) -> u8 {
        self.slots.get(seat.index()).map_or(0, |slot| slot.team)
    }

    /// Returns how many teams there are, which is 0 if everyone plays for themselves.
    #[doc(hidden)]
    pub fn teams(&self) -> u8 {
        self.teams.min(MAX_TEAMS)
    }

    #[doc(hidden)]
    pub fn is_ready(&self, seat: Seat) -> bool {
        self.slots.get(seat.index()).is_some_and(|slot| slot.is_ready)
    }

    /// Returns the tick on which the match will start, while a countdown is running.
    #[doc(hidden)]
    pub fn starts_at(&self) -> Option<u32> {
        let Phase::Open(Timers { count_ends, deadline, .. }) = self.phase else { return None };
        count_ends.into_iter().chain(deadline).min()
    }

    pub(super) fn join(&mut self, seat: Seat) {
        let people_in = |team: &u8| self.slots.iter().filter(|it| it.is_taken && it.team == *team).count();
        let free_teams = self.slots.iter().filter(|slot| !slot.is_taken).map(|slot| slot.team);
        if let Some(smallest) = free_teams.min_by_key(people_in).filter(|_| !self.is_playing()) {
            self.move_to(seat, smallest);
        }
        self.set_taken(seat, true);
    }

    pub(super) fn leave(&mut self, seat: Seat) {
        self.set_taken(seat, false);
    }

    pub(super) fn act(&mut self, seat: Seat, action: LobbyAction) {
        let (Phase::Open(timers), Some(slot)) = (&mut self.phase, self.slots.get_mut(seat.index())) else {
            return;
        };
        match action {
            LobbyAction::Ready(is_ready) => slot.is_ready = is_ready,
            LobbyAction::Team(team) => self.move_to(seat, team),
            LobbyAction::Start => (timers.is_forced, slot.is_ready) = (true, true),
        }
    }

    /// Runs the countdown for the tick that is about to be stepped. `tick_hz` is `None` in a turn-based game.
    pub(super) fn advance(&mut self, tick: u32, tick_hz: Option<u32>) {
        let Phase::Open(timers) = &mut self.phase else {
            self.phase = Phase::Playing;
            return;
        };
        let people = self.slots.iter().filter(|slot| slot.is_taken).count();
        let ready = self.slots.iter().filter(|slot| slot.is_ready).count();
        let (is_waiting, wait_seconds) = match self.is_private {
            true => (2 * ready > people, FRIENDS_WAIT_SECONDS),
            false => (ready > 0, STRANGERS_WAIT_SECONDS),
        };
        let after = |seconds: u32| tick.saturating_add(seconds * tick_hz.unwrap_or(0));
        timers.is_forced &= ready > 0;
        let is_counting = timers.is_forced || ready > 0 && ready == people;
        timers.count_ends = is_counting.then(|| timers.count_ends.unwrap_or(after(COUNT_SECONDS)));
        timers.deadline =
            (is_waiting && tick_hz.is_some()).then(|| timers.deadline.unwrap_or(after(wait_seconds)));
        if self.starts_at().is_some_and(|start| tick >= start) {
            self.phase = Phase::Starting;
        }
    }

    fn set_taken(&mut self, seat: Seat, is_taken: bool) {
        if let Some(slot) = self.slots.get_mut(seat.index()) {
            *slot = Slot { team: slot.team, is_taken, is_ready: false };
        }
    }

    /// Swaps teams with a seat that has nobody in it, so that the teams keep their sizes.
    fn move_to(&mut self, seat: Seat, team: u8) {
        let Some(own) = self.slots.get(seat.index()).map(|slot| slot.team).filter(|own| *own != team) else {
            return;
        };
        if let Some(free) = self.slots.iter_mut().find(|slot| !slot.is_taken && slot.team == team) {
            free.team = own;
            self.slots[seat].team = team;
        }
    }
}
