//! What cars leave behind: tyre marks, smoke, dust and sparks.

use super::{
    model::{Pose, WHEELS},
    shapes::{Finish::Lit, block, face, raised},
};
use std::collections::VecDeque;
use warpback_core::{
    Dice,
    math::{Vec2, Vec3},
};
use warpback_games::race::{Car, tuning::CHARGE_TICKS};
use warpback_web::{Colour, Frame, Quads};

const MAX_MARKS: usize = 1500;
const MAX_PUFFS: usize = 220;
/// The length of one segment of a tyre mark, in metres.
const PIECE: f32 = 0.9;

struct Puff {
    at: Vec3,
    velocity: Vec3,
    size: f32,
    colour: Colour,
    /// The share of its lifetime that remains, from 1 down to 0.
    life: f32,
}

pub struct Traces {
    /// The segments of tyre marks, oldest first. Each has its two ends, and whether it is on grass.
    marks: VecDeque<(Vec2, Vec2, bool)>,
    /// For each seat, where its car's rear wheels last left a mark.
    wheels: Vec<Option<[Vec2; 2]>>,
    puffs: VecDeque<Puff>,
    dice: Dice,
}

impl Default for Traces {
    fn default() -> Self {
        Self { marks: VecDeque::new(), wheels: Vec::new(), puffs: VecDeque::new(), dice: Dice::new(1) }
    }
}

/// Whether a car's tyres squeal and leave marks.
pub fn is_skidding(car: &Car) -> bool {
    let speed = car.velocity.length();
    car.slide().abs() > 2.3 || car.is_braking && speed > 16.0 || car.crash.is_some() && speed > 2.0
}

impl Traces {
    /// Adds the marks and the smoke that a car has left since the last frame.
    pub fn follow(&mut self, seat: usize, car: &Car, pose: Pose, is_off_road: bool) {
        self.wheels.resize(self.wheels.len().max(seat + 1), None);
        let now = [WHEELS[0], WHEELS[1]].map(|[x, z]| pose.at + pose.facing.perp() * x - pose.facing * z);
        let leaves_marks = is_skidding(car) || is_off_road;
        let Some(before) =
            self.wheels[seat].filter(|before| leaves_marks && before[0].distance(now[0]) < 8.0)
        else {
            return self.wheels[seat] = leaves_marks.then_some(now);
        };
        if before[0].distance(now[0]) < PIECE {
            return;
        }
        self.wheels[seat] = Some(now);
        let (colour, size) = match car.charge / CHARGE_TICKS {
            _ if is_off_road => (Colour::hex(0xd8bf8a).alpha(0.5), 0.45),
            0 => (Colour::PAPER.alpha(0.22), 0.45),
            1 => (Colour::GOLD, 0.16),
            _ => (Colour::hex(0x6ad0ff), 0.2),
        };
        for (from, to) in before.into_iter().zip(now) {
            self.marks.push_back((from, to, is_off_road));
            if is_off_road || car.slide().abs() > 4.0 {
                self.puff(raised(to, 0.2), raised(car.velocity * 0.75, 1.0), 1.5, (colour, size));
            }
        }
        self.marks.drain(..self.marks.len().saturating_sub(MAX_MARKS));
    }

    pub fn sparks(&mut self, at: Vec2, speed: f32) {
        for _ in 0..(speed as u32 + 4).min(24) {
            self.puff(raised(at, 0.6), Vec3::Y * 3.0, 4.0 + speed.min(30.0) * 0.3, (Colour::GOLD, 0.16));
        }
    }

    /// `seconds` moves the puffs, and `real_seconds` ages them.
    pub fn build(&mut self, quads: &mut Quads, seconds: f32, real_seconds: f32) {
        for (&(from, to, is_on_grass), age) in self.marks.iter().zip((0..self.marks.len()).rev()) {
            let side = (to - from).normalize_or_zero().perp() * 0.17;
            let colour = if is_on_grass { Colour::hex(0x5a4426) } else { Colour::INK };
            let fade = 0.7 * (4.0 - 4.0 * age as f32 / MAX_MARKS as f32).min(1.0);
            face(
                quads,
                [from + side, to + side, to - side, from - side].map(|at| raised(at, 0.03)),
                Lit(colour.alpha(fade)),
            );
        }
        self.puffs.retain_mut(|puff| {
            puff.life -= real_seconds * 2.4;
            puff.life > 0.0
        });
        for puff in &mut self.puffs {
            puff.at += puff.velocity * seconds;
            puff.velocity *= 1.0 - 3.0 * seconds;
            let (frame, size) =
                (Frame::at(puff.at).turned(1, puff.life * 3.0).turned(0, 0.6), puff.size * (1.8 - puff.life));
            let opacity = f32::from(puff.colour.bytes()[3]) / 255.0 * (2.0 * puff.life).min(1.0);
            block(quads, frame, [size; 3], Lit(puff.colour.alpha(opacity)));
        }
    }

    fn puff(&mut self, at: Vec3, velocity: Vec3, scatter: f32, (colour, size): (Colour, f32)) {
        let velocity = velocity + raised(self.dice.in_disc(scatter), self.dice.between(0.0, scatter / 2.0));
        self.puffs.push_back(Puff { at, velocity, size, colour, life: 1.0 });
        self.puffs.drain(..self.puffs.len().saturating_sub(MAX_PUFFS));
    }
}
