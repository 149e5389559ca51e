//! Zombies, which run only in the room. A zombie walks straight at the nearest person that it sees, with no
//! pathfinding. It sees a person's ghost, and never the position that their client claims.

use super::{
    Body, Figure, Land, Look, Note,
    aim::cast,
    figure::{NoteLog, with_trail},
    referee::{Person, flat},
    tuning::*,
};
use serde::{Deserialize, Serialize};
use warpback_core::{
    Grid, Seat,
    math::{IVec2, Vec2, Vec3},
};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Zombie {
    #[serde(with = "with_trail")]
    pub figure: Figure,
    pub body: Body,
    pub home: IVec2,
    /// False while the zombie sleeps because nobody is near, and once its corpse has gone.
    pub is_shown: bool,
    pub target: Option<Seat>,
    look: Look,
    stride: IVec2,
    /// The first tick on which it may strike again.
    strikes_at: u32,
    /// The tick on which a knock-back ends.
    recoils_until: u32,
    /// The first tick on which it may respawn.
    revives_at: u32,
}

/// The parts of the room's state that a zombie reads and changes as it steps.
pub struct Surroundings<'a> {
    pub land: &'a Land,
    pub people: &'a mut [Option<Person>],
    pub crowd: &'a Grid<Seat>,
    pub log: &'a mut NoteLog,
}

impl Zombie {
    pub fn new(id: u16, home: IVec2) -> Self {
        let (body, target, look, stride) = Default::default();
        let figure = Figure::new(id, 0, ZOMBIE_HEALTH, &body);
        Self {
            figure,
            body,
            home,
            is_shown: false,
            target,
            look,
            stride,
            strikes_at: 0,
            recoils_until: 0,
            revives_at: 0,
        }
    }

    /// Whether the zombie is awake and alive.
    pub fn is_active(&self) -> bool {
        self.is_shown && self.figure.health > 0
    }

    pub fn step(&mut self, around: &mut Surroundings) {
        let now = around.log.tick;
        let phase = now + u32::from(self.figure.id);
        let looks_round = phase.is_multiple_of(THOUGHT_TICKS * THOUGHTS_PER_LOOK);
        if looks_round {
            self.wake_or_sleep(around);
        }
        if !self.is_shown {
            return;
        } else if self.figure.health == 0 {
            self.is_shown = now + REVIVAL_TICKS < self.revives_at + CORPSE_TICKS;
        }
        if now >= self.recoils_until && phase.is_multiple_of(THOUGHT_TICKS) {
            self.stride = IVec2::ZERO;
            if self.figure.health > 0 {
                self.think(looks_round, around);
            }
        }
        self.body.walk(self.stride, self.body.is_blocked, |cell| around.land.block(cell).is_solid());
        around.log.show(&mut self.figure, &self.body, self.look.coarse_yaw());
    }

    pub fn take_hit(&mut self, from: Look, log: &mut NoteLog) {
        log.hurt(&mut self.figure, 1);
        self.stride = (flat(from.direction()).normalize_or_zero() * WALK as f32).as_ivec2();
        self.recoils_until = log.tick + RECOIL_TICKS;
        if self.figure.health == 0 {
            self.revives_at = log.tick + REVIVAL_TICKS;
        }
    }

    fn home(&self) -> Vec2 {
        self.home.as_vec2() + 0.5
    }

    /// Wakes the zombie at its home, as a new life, when someone comes near. It sleeps again when nobody is near.
    fn wake_or_sleep(&mut self, around: &Surroundings) {
        let (mut has_company, at) = (false, if self.is_shown { flat(self.body.feet()) } else { self.home() });
        around.crowd.search(at, WAKING_RANGE, |_, _| has_company = true);
        if has_company && !self.is_shown && around.log.tick >= self.revives_at {
            let (id, body) = (self.figure.id, Body::standing_in(around.land.surface(self.home)));
            let figure = Figure::new(id, self.figure.life.wrapping_add(1), ZOMBIE_HEALTH, &body);
            let look = Look::new(f32::from(id), 0.0);
            *self = Self { figure, body, look, is_shown: true, ..Self::new(id, self.home) };
        }
        self.is_shown &= has_company;
    }

    fn think(&mut self, looks_round: bool, around: &mut Surroundings) {
        let feet = self.body.feet();
        let now = around.log.tick;
        let distance_to = |seat: Seat, patience: u32| {
            let person = around.people[seat.index()].as_ref().filter(|person| person.figure.health > 0)?;
            if person.sheltered_since.is_some_and(|since| now >= since + patience) {
                return None;
            }
            Some(person.body.feet().distance(feet)).filter(|distance| *distance <= ZOMBIE_SIGHT)
        };
        self.target = self.target.filter(|seat| distance_to(*seat, ZOMBIE_PATIENCE_TICKS).is_some());
        if looks_round && self.target.is_none() {
            let mut nearest = f32::MAX;
            around.crowd.search(flat(feet), ZOMBIE_SIGHT, |_, &seat| {
                if let Some(distance) = distance_to(seat, 0).filter(|distance| *distance < nearest) {
                    (nearest, self.target) = (distance, Some(seat));
                }
            });
        }
        let prey = self.target.and_then(|seat| around.people[seat.index()].as_mut());
        let way = prey.as_ref().map_or(self.home(), |prey| flat(prey.body.feet())) - flat(feet);
        if prey.is_some() || way.length() > ZOMBIE_STOP {
            self.look = Look::towards(Vec3::new(way.x, 0.0, way.y));
        }
        if way.length() > ZOMBIE_STOP {
            self.stride = (way.normalize() * ZOMBIE_WALK as f32).round().as_ivec2();
        }
        let Some(prey) = prey.filter(|_| around.log.tick >= self.strikes_at) else { return };
        let (line, distance) = (prey.body.feet() - feet).normalize_and_length();
        let is_walled =
            || cast(self.body.eye(), line, distance, |cell| around.land.block(cell).is_solid()).is_some();
        if distance <= ZOMBIE_REACH && !is_walled() {
            self.strikes_at = around.log.tick + ZOMBIE_REST_TICKS;
            around.log.apply_and_record(&mut self.figure, Note::Swung);
            prey.hurt(ZOMBIE_DAMAGE, around.log);
        }
    }
}
