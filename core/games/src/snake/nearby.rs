//! Snake's replication and prediction. Each snake is a thing (an entity), and so is each patch of pellets.

use super::{
    Arena, Body, Event, Note, Overview, Pellet, Snake,
    contact::STRETCH_REACH,
    pellets::{self, MAX_IN_PATCH, PATCH, PATCHES},
    tuning::*,
};
use serde::{Deserialize, Serialize};
use warpback_core::{Checkpoints, Seat, Thing, Things, Tick, math::Vec2};

/// The id of the first patch. Snakes use their seats' numbers as ids, and the patches come after them.
const FIRST_PATCH: u16 = SEATS;
/// For interest management, a snake is covered by one disc for each run of this many points.
const COVER_POINTS: usize = 32;

pub fn patch_thing(patch: u16) -> Thing {
    Thing::new(FIRST_PATCH + patch, 0)
}

/// A thing's full state, which is sent when it enters a client's area of interest.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub enum Whole {
    /// A snake, exact to the bit.
    Snake(Snake),
    /// A patch's pellets, in the order by which notes index them.
    Patch(Vec<Pellet>),
}

impl Things for Arena {
    const HALF_SIDE: f32 = FIELD_RADIUS;
    /// The margin is the distance that two snakes close in a quarter of a second if one dashes. That is enough
    /// because only the corners of a screen reach as far as the sight.
    const MARGIN: f32 = 90.0;
    const CHECKPOINTS: Option<Checkpoints<Self>> = Some(Checkpoints::SERDE);

    type Whole = Whole;
    type Note = Note;
    type Overview = Overview;
    /// The player's rank, while their snake is alive.
    type Personal = Option<u16>;

    fn cover(&self, mut cover: impl FnMut(Thing, Vec2, f32)) {
        for snake in &self.snakes {
            for first in (0..snake.body.count()).step_by(COVER_POINTS) {
                cover(
                    snake.thing(),
                    snake.body.point(first + COVER_POINTS / 2),
                    2.0 * STRETCH_REACH + MAX_RADIUS,
                );
            }
        }
        let half_diagonal = PATCH * std::f32::consts::FRAC_1_SQRT_2;
        for patch in 0..PATCHES {
            cover(patch_thing(patch), pellets::corner(patch) + PATCH / 2.0, half_diagonal);
        }
    }

    fn sight(&self, seat: Option<Seat>) -> (Vec2, f32) {
        let own = seat.and_then(|seat| self.snake(seat));
        own.map_or((Vec2::ZERO, SPECTATOR_SIGHT), |snake| (snake.head(), snake.sight()))
    }

    fn notes(&self) -> &[(Thing, Note)] {
        self.referee.as_ref().map_or(&[], |referee| &referee.notes)
    }

    fn overview(&self) -> Overview {
        self.build_overview()
    }

    fn personal(&self, seat: Seat) -> Option<u16> {
        self.rank_of(seat)
    }

    fn whole(&self, id: u16) -> Option<Whole> {
        Some(match id.checked_sub(FIRST_PATCH) {
            None => Whole::Snake(self.snake(Seat(id))?.clone()),
            Some(patch) => Whole::Patch(self.pellets.patch(patch)?.to_vec()),
        })
    }

    fn unseen() -> Self {
        Self::default()
    }

    fn enter(&mut self, id: u16, whole: Whole) {
        match (id.checked_sub(FIRST_PATCH), whole) {
            (None, Whole::Snake(snake)) if snake.seat == Seat(id) => {
                // A new snake must not show the last one's rank until the next overview.
                self.own = self.own.map(|(seat, rank)| (seat, rank.filter(|_| seat != snake.seat)));
                self.set_snake(snake.seat, Some(snake));
            }
            (Some(patch), Whole::Patch(pellets)) if pellets.len() <= MAX_IN_PATCH => {
                self.pellets.set_patch(patch, Some(pellets));
            }
            _ => {}
        }
    }

    fn forget(&mut self, id: u16) {
        match id.checked_sub(FIRST_PATCH) {
            None => self.set_snake(Seat(id), None),
            Some(patch) => self.pellets.set_patch(patch, None),
        }
    }

    fn survey(&mut self, overview: Overview, personal: Option<(Seat, Option<u16>)>) {
        self.is_small = overview.is_small;
        self.overview = overview;
        self.own = personal.map(|(seat, rank)| (seat, rank.or(self.own.and_then(|(_, last)| last))));
    }

    fn follow(&mut self, notes: &[(u16, Note)], tick: &mut Tick<Self>) {
        let mut spare = Body::default();
        for snake in &mut self.snakes {
            let (id, is_bot) = (snake.seat.0, snake.is_bot);
            let own = || notes.iter().filter(|(thing, _)| *thing == id).map(|(_, note)| *note);
            // A person's input applies to this tick's move, whereas a bot makes its plan after the move.
            let comes_first = |note: &Note| !is_bot && matches!(note, Note::Steer(_) | Note::Dash(_));
            own().filter(comes_first).for_each(|note| snake.apply_note(note, tick));
            if snake.is_alive {
                snake.crawl(tick.number(), &mut spare);
            }
            own().filter(|note| !comes_first(note)).for_each(|note| snake.apply_note(note, tick));
        }
        for &(id, note) in notes {
            match (id.checked_sub(FIRST_PATCH).and_then(|patch| self.pellets.patch_mut(patch)), note) {
                (Some(pellets), Note::Eaten(index)) if usize::from(index) < pellets.len() => {
                    pellets.swap_remove(index.into());
                }
                (Some(pellets), Note::Dropped(pellet)) if pellets.len() < MAX_IN_PATCH => {
                    pellets.push(pellet)
                }
                _ => {}
            }
        }
    }

    /// Predicts that every snake keeps to its last plan, and eats. Deaths are never predicted: only the room decides
    /// them.
    fn guess(&mut self, tick: &mut Tick<Self>) {
        let mut spare = Body::default();
        for snake in self.snakes.iter_mut().filter(|snake| snake.is_alive) {
            snake.plan = tick.input(snake.seat).unwrap_or(snake.plan);
            let was_dashing = snake.is_dashing;
            snake.crawl(tick.number(), &mut spare);
            if snake.is_dashing && !was_dashing {
                tick.effect(u32::from(PATCHES) << 16 | u32::from(snake.seat.0), Event::Dashed(snake.seat));
            }
            if !snake.can_eat() {
                continue;
            }
            self.pellets.eat(snake.head(), snake.radius() + MOUTH, |patch, _, pellet| {
                snake.grow(pellet.grains());
                let id = u32::from(patch) << 16 | u32::from(u16::from_le_bytes([pellet.0[0], pellet.0[1]]));
                tick.effect(id, Event::Ate(snake.seat, pellet.position(pellets::corner(patch)), pellet));
            });
        }
    }
}

impl Snake {
    /// Applies a note. The room changes snakes through this too, which keeps it and the clients in step.
    pub(super) fn apply_note(&mut self, note: Note, tick: &mut Tick<Arena>) {
        match note {
            Note::Steer(steer) => self.plan.steer = steer,
            Note::Dash(dash) => self.plan.dash = dash,
            Note::Grew(grains) => self.grow(grains),
            Note::Resized(grains) => self.grains = grains,
            Note::Faded(is_faded) => self.set_faded(is_faded),
            Note::TurnedInwards => self.turn_inwards(),
            Note::Killed => self.kills = self.kills.saturating_add(1),
            Note::Died(killer) => {
                (self.is_alive, self.is_dashing, self.killer) = (false, false, killer);
                tick.announce(Event::Died(self.clone()));
                self.body.clear();
            }
            Note::Eaten(_) | Note::Dropped(_) => {}
        }
    }

    pub(super) fn grow(&mut self, grains: u32) {
        self.grains = self.grains.saturating_add(grains);
    }
}
