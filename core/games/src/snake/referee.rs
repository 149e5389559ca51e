//! The room's authoritative tick. Whatever it decides that a client could not compute, it also records as a note.

use super::{
    Arena, Body, Input, Note, Pellet, Snake, Steer,
    contact::Bodies,
    nearby::patch_thing,
    pellets::{HUES, MAX_IN_PATCH, Size},
    tactics::{LOOK, Outlook, Temper},
    tuning::*,
};
use serde::{Deserialize, Serialize};
use warpback_core::{Dice, Seat, Thing, Tick, math::Vec2};

/// The part of the game state that only the room has.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Referee {
    pub dice: Dice,
    /// The notes of the last tick, in order.
    #[serde(skip)]
    pub notes: Vec<(Thing, Note)>,
    /// The spatial index of the snakes' bodies after the last move.
    #[serde(skip)]
    pub bodies: Bodies,
    pub pellet_count: usize,
    /// The number of snakes spawned so far, from which each new snake takes its `life`.
    pub lives: u32,
    /// The people who are waiting for a snake to be spawned.
    pub waiting: Vec<Seat>,
    /// For each seat, the ticks of dashing since its snake last shed a pellet.
    pub unshed: Vec<u32>,
    /// For each seat, whether its person is to be kept out of harm's way.
    pub sheltered: Vec<bool>,
    /// In a benchmark, the length at which each seat's snake is held.
    #[serde(skip)]
    pub pinned: Option<fn(Seat) -> u32>,
    /// A scratch buffer for moving bodies.
    #[serde(skip)]
    pub spare: Body,
    /// A scratch buffer for the bots' planning.
    #[serde(skip)]
    pub outlook: Outlook,
}

impl Referee {
    pub fn new(seats: u16, dice: Dice) -> Self {
        let (notes, bodies, waiting, spare, outlook) = Default::default();
        let unshed = vec![0; seats.into()];
        let sheltered = vec![false; seats.into()];
        Self {
            dice,
            notes,
            bodies,
            pellet_count: 0,
            lives: 0,
            waiting,
            unshed,
            sheltered,
            pinned: None,
            spare,
            outlook,
        }
    }

    pub fn step(&mut self, arena: &mut Arena, tick: &mut Tick<Arena>) {
        self.notes.clear();
        for index in 0..arena.snakes.len() {
            if arena.snakes[index].is_alive {
                self.drive(arena, index, tick);
            }
        }
        self.bodies.refill(&arena.snakes);
        self.plan_for_bots(arena, tick.number());
        let deaths = self.deaths(arena);
        for &(index, killer) in &deaths {
            self.kill(arena, index, killer, tick);
        }
        for index in 0..arena.snakes.len() {
            if arena.snakes[index].is_alive && !arena.snakes[index].is_faded {
                self.feed(arena, index);
            }
        }
        self.update_shelters(arena, tick);
        self.populate(arena, tick);
        self.scatter_food(arena);
    }

    /// The index of each snake that dies on this tick, and of the snake that it hit, if any. All are judged on the
    /// same positions, so a head-on collision kills both.
    pub fn deaths(&self, arena: &Arena) -> Vec<(usize, Option<usize>)> {
        let (snakes, wall) = (&arena.snakes[..], arena.radius());
        let living = snakes.iter().enumerate().filter(|(_, snake)| snake.is_alive && !snake.is_faded);
        let mut deaths = Vec::new();
        for (index, snake) in living {
            let killer = self.bodies.touched_by(snakes, index);
            if killer.is_some() || snake.head().length() + snake.radius() > wall {
                deaths.push((index, killer));
            }
        }
        deaths
    }

    /// Scatters new pellets at random until the field has its number of them.
    pub fn scatter_food(&mut self, arena: &mut Arena) {
        for _ in self.pellet_count..arena.field().pellets {
            let size = if self.dice.chance(LARGE_PELLET_CHANCE) { Size::Large } else { Size::Small };
            let (at, hue) =
                (self.dice.in_disc(arena.radius() - 2.0 * MAX_RADIUS), self.dice.below(HUES.into()));
            self.drop_pellet(arena, at, size, hue as u16);
        }
    }

    /// Kills a snake, credits its killer, and drops its remains as pellets.
    pub fn kill(&mut self, arena: &mut Arena, index: usize, killer: Option<usize>, tick: &mut Tick<Arena>) {
        let (body, seat) = (arena.snakes[index].body.clone(), arena.snakes[index].seat);
        let (worth, radius) =
            (arena.snakes[index].grains as f32 * REMAINS_SHARE, arena.snakes[index].radius());
        let count = (worth as u32 / PELLET_SIZES[Size::Remains as usize].1).min(MAX_REMAINS) as usize;
        for piece in 0..count {
            let at = body.point(piece * body.count() / count) + self.dice.in_disc(radius);
            self.drop_pellet(
                arena,
                at.clamp_length_max(arena.radius() - 2.0 * MAX_RADIUS),
                Size::Remains,
                seat.0,
            );
        }
        if let Some(killer) = killer {
            self.apply_and_record(&mut arena.snakes[killer], Note::Killed, tick);
        }
        let by = killer.map(|killer| arena.snakes[killer].seat);
        self.apply_and_record(&mut arena.snakes[index], Note::Died(by), tick);
    }

    /// Applies a note to a snake, and records it for the clients.
    pub fn apply_and_record(&mut self, snake: &mut Snake, note: Note, tick: &mut Tick<Arena>) {
        snake.apply_note(note, tick);
        self.notes.push((snake.thing(), note));
    }

    fn drive(&mut self, arena: &mut Arena, index: usize, tick: &mut Tick<Arena>) {
        let snake = &mut arena.snakes[index];
        if let Some(input) = tick.input(snake.seat) {
            self.set_plan(snake, input);
        }
        snake.crawl(tick.number(), &mut self.spare);
        let unshed = &mut self.unshed[snake.seat.index()];
        *unshed += u32::from(snake.is_dashing);
        if *unshed >= SHED_TICKS {
            *unshed = 0;
            let (tail, hue) = (snake.body.point(usize::MAX) + self.dice.in_disc(SHED_SCATTER), snake.seat.0);
            self.drop_pellet(arena, tail, Size::Shed, hue);
        }
    }

    fn set_plan(&mut self, snake: &mut Snake, input: Input) {
        let steer = if input.steer.0 < Steer::CODES { input.steer } else { Steer::default() };
        if steer != snake.plan.steer {
            self.notes.push((snake.thing(), Note::Steer(steer)));
        }
        if input.dash != snake.plan.dash {
            self.notes.push((snake.thing(), Note::Dash(input.dash)));
        }
        snake.plan = Input { steer, dash: input.dash };
    }

    fn plan_for_bots(&mut self, arena: &mut Arena, tick: u32) {
        for index in 0..arena.snakes.len() {
            let own = &arena.snakes[index];
            if !(own.is_bot && own.is_alive && own.acts_on(tick)) {
                continue;
            }
            self.outlook.clear();
            self.bodies.0.search(own.head(), LOOK, |at, stretch| {
                self.outlook.notice(own, &arena.snakes[usize::from(stretch.snake)], at, *stretch);
            });
            let hunts = Dice::new(own.life.into()).chance(HUNTER_SHARE);
            let temper = Temper { hunts, is_careless: self.dice.chance(BOT_LAPSE), reaction: PLAN_TICKS };
            let plan = self.outlook.plan(own, arena, temper, &mut self.dice);
            self.set_plan(&mut arena.snakes[index], plan);
        }
    }

    fn feed(&mut self, arena: &mut Arena, index: usize) {
        let (snake, mut grains) = (&mut arena.snakes[index], 0);
        if snake.can_eat() {
            arena.pellets.eat(snake.head(), snake.radius() + MOUTH, |patch, index, pellet| {
                self.notes.push((patch_thing(patch), Note::Eaten(index)));
                self.pellet_count -= 1;
                grains += pellet.grains();
            });
        }
        if grains > 0 {
            snake.grow(grains);
            self.notes.push((snake.thing(), Note::Grew(grains)));
        }
        if let Some(pinned) = self.pinned.map(|length| length(snake.seat) * GRAINS)
            && !(pinned..pinned + 5 * GRAINS).contains(&snake.grains)
        {
            snake.grains = pinned + 2 * GRAINS;
            self.notes.push((snake.thing(), Note::Resized(snake.grains)));
        }
    }

    fn drop_pellet(&mut self, arena: &mut Arena, at: Vec2, size: Size, hue: u16) {
        let (patch, pellet) = Pellet::new(at, size, hue);
        if let Some(pellets) = arena.pellets.patch_mut(patch).filter(|pellets| pellets.len() < MAX_IN_PATCH) {
            pellets.push(pellet);
            self.pellet_count += 1;
            self.notes.push((patch_thing(patch), Note::Dropped(pellet)));
        }
    }
}
