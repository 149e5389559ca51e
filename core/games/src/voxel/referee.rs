//! The room's authoritative tick, and the state that only the room has.

use super::{
    Block, Body, Figure, Land, Look, Note,
    bot::Bot,
    figure::{NoteLog, with_trail},
    land::HALF_SIDE,
    recent::Recent,
    tuning::*,
    zombie::{Surroundings, Zombie},
};
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;
use warpback_core::{
    Dice, Grid, Seat,
    math::{IVec3, Vec2, Vec3},
};

/// The room's state for one occupied seat, which is a person's or a bot's.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Person {
    #[serde(with = "with_trail")]
    pub figure: Figure,
    /// The authoritative body, which for a person is their ghost.
    pub body: Body,
    pub look: Look,
    pub may_edit: bool,
    /// The number of edits made since joining.
    pub edits: u32,
    /// The tick on which the next hit point comes back.
    pub heals_at: u32,
    /// The tick since which they have been sheltered. Meanwhile zombies lose interest in them, and they do not heal.
    pub sheltered_since: Option<u32>,
    /// The tick by which they have earned back every edit that was salvaged for them.
    pub salvage_rested_at: u32,
    pub bot: Option<Bot>,
}

impl Person {
    pub fn hurt(&mut self, damage: u8, log: &mut NoteLog) {
        if damage > 0 {
            log.hurt(&mut self.figure, damage);
            self.heals_at = log.tick + HEAL_TICKS;
        }
    }
}

/// The part of the game state that only the room has.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Referee {
    pub dice: Dice,
    pub log: NoteLog,
    /// The people and bots, indexed by seat.
    pub people: Vec<Option<Person>>,
    pub zombies: Vec<Zombie>,
    pub recent: Recent,
    /// The salvaged edits that the next tick makes.
    pub salvaged: Vec<(Seat, IVec3, Block)>,
    /// The number of cells that have ever been edited.
    pub edit_count: u32,
    /// The chunks that have changed since they were saved.
    pub unsaved: BTreeSet<u16>,
    pub is_seed_saved: bool,
    /// Bots join until there are this many people and bots together.
    pub company: usize,
    /// The spatial index of where people were at the start of this tick.
    #[serde(skip, default = "empty_crowd")]
    crowd: Grid<Seat>,
    /// The number of spawns so far, from which each new figure takes its `life`.
    lives: u32,
}

/// A point's x and z.
pub fn flat(point: Vec3) -> Vec2 {
    Vec2::new(point.x, point.z)
}

fn empty_crowd() -> Grid<Seat> {
    Grid::new(HALF_SIDE as f32, 32.0)
}

impl Referee {
    pub fn new(seats: u16, dice: Dice) -> Self {
        Self {
            dice,
            log: NoteLog::default(),
            people: vec![None; seats.into()],
            zombies: Vec::new(),
            recent: Recent::default(),
            salvaged: Vec::new(),
            edit_count: 0,
            unsaved: BTreeSet::new(),
            is_seed_saved: false,
            company: MIN_POPULATION,
            crowd: empty_crowd(),
            lives: 0,
        }
    }

    /// Replaces the zombies with `count` new ones, whose homes are random points outside the safe middle.
    pub fn scatter_zombies(&mut self, count: u16) {
        let mut coordinate = || self.dice.between(-HALF_SIDE as f32, HALF_SIDE as f32 - 1.0);
        let homes = std::iter::repeat_with(|| Vec2::new(coordinate(), coordinate()));
        let homes = homes.filter(|home| home.length() > SAFE_RADIUS);
        self.zombies =
            (SEATS..SEATS + count).zip(homes).map(|(id, home)| Zombie::new(id, home.as_ivec2())).collect();
    }

    pub fn step(&mut self, land: &mut Land, tick: u32) {
        self.log.tick = tick;
        self.log.notes.clear();
        self.make_salvaged_edits(land);
        self.play_bots(land);
        self.crowd.clear();
        for person in self.people.iter_mut().flatten() {
            self.crowd.insert(flat(person.body.feet()), Seat(person.figure.id));
            self.log.show(&mut person.figure, &person.body, person.look.coarse_yaw());
            if let health @ 1..HEALTH = person.figure.health
                && tick >= person.heals_at
                && person.sheltered_since.is_none()
            {
                person.heals_at = tick + HEAL_TICKS;
                self.log.apply_and_record(&mut person.figure, Note::Health(health + 1));
            }
        }
        let mut around =
            Surroundings { land, people: &mut self.people, crowd: &self.crowd, log: &mut self.log };
        self.zombies.iter_mut().for_each(|zombie| zombie.step(&mut around));
    }

    pub fn person(&self, seat: Seat) -> Option<&Person> {
        self.people.get(seat.index())?.as_ref()
    }

    pub fn living(&self, seat: Seat) -> Option<&Person> {
        self.person(seat).filter(|person| person.figure.health > 0)
    }

    /// Starts a new life near the middle, on top of whatever has been built there.
    pub fn spawn(&mut self, land: &Land, seat: Seat) {
        // Taking the median height of five random spots avoids both shafts and pillars.
        let mut cells = [(); 5].map(|()| land.surface(self.dice.in_disc(SPAWN_RADIUS).floor().as_ivec2()));
        cells.sort_by_key(|cell| cell.y);
        self.spawn_as(seat, Body::standing_in(cells[2]));
    }

    pub fn spawn_as(&mut self, seat: Seat, body: Body) {
        self.lives = self.lives.wrapping_add(1);
        let (figure, look) = (Figure::new(seat.0, self.lives, HEALTH, &body), Look::default());
        let slot = &mut self.people[seat.index()];
        *slot = Some(match slot.take() {
            Some(person) => Person { figure, body, ..person },
            None => Person {
                figure,
                body,
                look,
                may_edit: true,
                edits: 0,
                heals_at: 0,
                sheltered_since: None,
                salvage_rested_at: 0,
                bot: None,
            },
        });
    }
}
