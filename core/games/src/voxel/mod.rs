//! Voxel: a shared block world that lasts, with zombies in it.

mod aim;
mod block;
mod body;
mod bot;
mod chunk;
mod figure;
mod haunt;
mod input;
mod keeping;
mod land;
mod nearby;
mod recent;
mod referee;
mod script;
mod stage;
mod terrain;
#[cfg(test)]
mod tests;
pub mod tuning;
mod zombie;

pub use aim::{Aim, cast};
pub use block::Block;
pub use body::Body;
pub use chunk::{HEIGHT, SIDE};
pub use figure::{Figure, Note};
pub use input::{Deed, Input, Look};
pub use land::{CHUNKS, HALF_SIDE, Land};
pub use nearby::{Overview, Personal};
pub use terrain::hash;

use referee::Referee;
use serde::{Deserialize, Serialize};
use warpback_core::{Game, Ghost, Ghosts, Part, Place, Seat, Seats, Setup, Standing, Tick, math::IVec3};

/// The world: all of it in the room, and what is in sight in a page.
#[derive(Clone, Debug, Default)]
pub struct Voxel {
    /// In a page's guess, with the player's unconfirmed edits.
    pub land: Land,
    /// In a page, in order of id. The player's own is their ghost.
    pub figures: Vec<Figure>,
    /// In a page.
    pub overview: Overview,
    /// In a page.
    pub personal: Personal,
    /// In a page: the last of the room's ticks that it has heard of, or 0.
    pub heard: u32,
    seat: Option<Seat>,
    /// In a page's guess, while the player lives.
    own: Option<(Seat, Body)>,
    referee: Option<Box<Referee>>,
}

/// Asks for a new life after a death.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Respawn;

/// What the view shows and sounds. Figures go by their ids.
#[derive(Clone, Copy, Debug, PartialEq)]
#[allow(missing_docs, reason = "the fields are named for what they hold")]
pub enum Event {
    /// A block was dug or placed. The player's own are predicted.
    Edited { cell: IVec3, was: Block, now: Block },
    /// The player came down on the ground. Predicted.
    Landed,
    /// The player took a step. Predicted.
    Stepped,
    /// A figure lost hit points.
    Hurt { id: u16, damage: u8 },
    /// A figure swung an arm.
    Swung(u16),
    /// A figure killed a zombie.
    Slew(u16),
}

impl Game for Voxel {
    const NAME: &'static str = "voxel";
    const SEATS: Seats = Seats::fixed(tuning::SEATS);
    const WARP_THRESHOLD: f32 = 5.0;
    const LASTS: bool = true;

    type Input = Input;
    type Command = Respawn;
    type Event = Event;
    type Replication = Ghost;

    fn new(setup: &Setup) -> Self {
        let mut dice = setup.dice();
        let land = Land::new(dice.below(u32::MAX));
        Self {
            land,
            referee: Some(Box::new(Referee::new(setup.seats().len() as u16, dice))),
            ..Self::default()
        }
    }

    fn step(&mut self, tick: &mut Tick<Self>) {
        if let Some(referee) = &mut self.referee {
            referee.step(&self.land, tick.number());
        }
    }

    fn place(&self, seat: Seat) -> Option<Place> {
        let figure = self.figure(seat.0).filter(|figure| figure.health > 0)?;
        Some(Place::new(self.body(seat).map_or(figure.feet(), |body| body.feet())).in_life(figure.life))
    }

    /// A page has the player's own and the leaders'; the room has everyone's.
    fn standing(&self, seat: Seat) -> Option<Standing> {
        let leader = self.overview.leaders.iter().zip(1..).find(|((leader, ..), _)| *leader == seat);
        let edits = match &self.referee {
            Some(referee) => referee.person(seat)?.edits,
            None if self.seat == Some(seat) => self.personal.edits,
            None => {
                return leader.map(|(&(_, kills, edits), rank)| {
                    Standing::new(kills).tallied(edits).ranked(Some(rank))
                });
            }
        };
        let figure = self.figure(seat.0)?;
        let standing = Standing::new(figure.kills).tallied(edits).finished(figure.health == 0);
        Some(standing.ranked(leader.map(|(_, rank)| rank)))
    }

    fn join(&mut self, seat: Seat) {
        self.leave(seat);
        if let Some(referee) = &mut self.referee {
            referee.spawn(&self.land, seat);
        }
    }

    fn leave(&mut self, seat: Seat) {
        if let Some(referee) = &mut self.referee {
            referee.people[seat.index()] = None;
        }
    }

    fn command(&mut self, seat: Seat, _: &Respawn) {
        if let Some(referee) = self.referee.as_mut().filter(|referee| referee.living(seat).is_none()) {
            referee.spawn(&self.land, seat);
        }
    }

    fn again() -> Option<Respawn> {
        Some(Respawn)
    }

    fn save(&mut self) -> Vec<Part> {
        self.unsaved_parts()
    }

    fn restore(&mut self, parts: &[Part]) -> Result<(), String> {
        self.take_up(parts)
    }

    fn permit(&mut self, seat: Seat, may_change: bool) {
        if let Some(Some(person)) = self.referee.as_mut().map(|referee| &mut referee.people[seat.index()]) {
            person.may_edit = may_change;
        }
    }
}

impl Voxel {
    /// A person's or bot's by their seat's number, or a zombie's.
    pub fn figure(&self, id: u16) -> Option<&Figure> {
        match (&self.referee, id.checked_sub(tuning::SEATS)) {
            (None, _) => self.figures.iter().find(|figure| figure.id == id),
            (Some(referee), None) => referee.person(Seat(id)).map(|person| &person.figure),
            (Some(referee), Some(index)) => {
                referee.zombies.get(usize::from(index)).map(|zombie| &zombie.figure)
            }
        }
    }

    /// In a page's guess, while the player lives.
    pub fn own_body(&self) -> Option<&Body> {
        self.own.as_ref().map(|(_, body)| body)
    }
}
