//! One car, and how it drives.

use super::{Course, tuning::*};
use serde::{Deserialize, Serialize};
use std::f32::consts::TAU;
use warpback_core::math::Vec2;

const SECONDS: f32 = 1.0 / 60.0;

/// One tick's controls.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Input {
    /// Rightwards, from minus [`FULL_LOCK`](Self::FULL_LOCK) to it.
    pub steer: i8,
    /// The throttle.
    pub gas: bool,
    /// At rest, it reverses.
    pub brake: bool,
    /// Lets the tail slide.
    pub drift: bool,
    /// Asks to be put back on the road.
    pub rescue: bool,
}

impl Input {
    /// Few steps, so that a thumb that trembles sends nothing.
    pub const FULL_LOCK: i8 = 8;

    /// From -1 to 1.
    pub fn steering(share: f32) -> i8 {
        (share.clamp(-1.0, 1.0) * f32::from(Self::FULL_LOCK)).round() as i8
    }
}

/// A spin or a throw, during which the controls do nothing.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Crash {
    /// How long it lasts.
    pub ticks: u8,
    /// How much of that is to come.
    pub left: u8,
    /// It tumbles through the air.
    pub is_thrown: bool,
    /// Radians in all, which leave it facing down the road.
    spin: f32,
}

/// A body on the course.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Car {
    /// In the course's metres.
    pub position: Vec2,
    /// Metres a second.
    pub velocity: Vec2,
    /// Of length 1.
    pub facing: Vec2,
    /// The wheel, from -1 to 1.
    pub steer: f32,
    /// Stations from the start line, over all laps. It moves only by small steps, and falls in reverse.
    pub progress: i32,
    /// Changes when it is put somewhere.
    pub life: u32,
    /// Its brake lights.
    pub is_braking: bool,
    /// Ticks of the present slide.
    pub charge: u8,
    /// Ticks left.
    pub boost: u8,
    /// Ticks for which others pass through it.
    pub shelter: u8,
    /// While it has one.
    pub crash: Option<Crash>,
    wrong_way: u16,
    stuck: u16,
}

impl Car {
    /// At rest at a station, `across` metres right of the centre line.
    pub(super) fn at(course: &Course, progress: i32, across: f32, life: u32) -> Self {
        let station = course.station(progress);
        let position = station.centre + station.heading.perp() * across;
        Self { position, facing: station.heading, progress, life, ..Self::default() }
    }

    /// Metres a second at which it slides to its right.
    pub fn slide(&self) -> f32 {
        self.velocity.dot(self.facing.perp())
    }

    /// Whether the course's grid has no road under it.
    pub fn is_off_road(&self, course: &Course) -> bool {
        course.cell(self.position).is_none_or(|cell| cell.off() > 0.0)
    }

    /// Whether to warn its driver.
    pub fn is_wrong_way(&self) -> bool {
        self.wrong_way >= WRONG_WAY_TICKS
    }

    /// Whether it is getting nowhere, and will soon be put back on the road.
    pub fn is_stuck(&self) -> bool {
        self.stuck >= LOST_TICKS
    }

    /// Radians a second at full lock.
    pub(super) fn turn_rate(speed: f32, grip: &Grip) -> f32 {
        let held = grip.most * (1.0 + STRAIGHTENING / grip.bite) / speed.max(1.0);
        held.min(speed / TURNING_RADIUS).min(FASTEST_TURN)
    }

    /// One tick. Returns the speed at which it met a barrier, if it did.
    pub(super) fn drive(&mut self, input: Input, course: &Course) -> Option<f32> {
        self.shelter = self.shelter.saturating_sub(1);
        self.boost = self.boost.saturating_sub(1);
        if self.crash.is_some() {
            self.tumble();
        } else {
            self.handle(input, self.is_off_road(course));
            self.watch_for_trouble(input, course);
        }
        self.shift(self.velocity * SECONDS, course)
    }

    pub(super) fn wreck(&mut self, ticks: u32, is_thrown: bool, course: &Course) {
        let turn = self.facing.angle_to(course.station(self.progress.wrapping_add(2)).heading);
        let ticks = ticks.clamp(SHORTEST_CRASH_TICKS, LONGEST_CRASH_TICKS) as u8;
        let spin = turn + TAU.copysign(turn) * f32::from(ticks / 60);
        self.crash = Some(Crash { ticks, left: ticks, is_thrown, spin });
        (self.charge, self.boost) = (0, 0);
    }

    /// Moves it, unless a barrier is in the way: then it bounces, and this returns how hard.
    pub(super) fn shift(&mut self, by: Vec2, course: &Course) -> Option<f32> {
        let station = course.station(self.progress);
        let across = station.heading.perp();
        let inwards = across * -(self.position - station.centre).dot(across).signum();
        let mut go = |by: Vec2, flank: Vec2| {
            let to = self.position + by.clamp_length_max(BOOST_SPEED * SECONDS);
            let gain = course.passage(self.progress, to + flank).and(course.passage(self.progress, to));
            gain.inspect(|gain| (self.position, self.progress) = (to, self.progress.wrapping_add(*gain)))
                .is_some()
        };
        if go(by, -inwards * CAR_RADIUS * 1.3) {
            return None;
        }
        let has_slid = go(by.reject_from_normalized(inwards) + inwards * 0.04, Vec2::ZERO);
        let impact = if has_slid { -self.velocity.dot(inwards) } else { self.velocity.length() }.max(0.0);
        self.velocity = match has_slid {
            true => (self.velocity + inwards * impact * 1.25) * (0.99 - impact.min(20.0) * 0.012),
            false => self.velocity * -0.25,
        };
        Some(impact)
    }

    fn handle(&mut self, input: Input, is_off_road: bool) {
        let wheel = (f32::from(input.steer) / f32::from(Input::FULL_LOCK)).clamp(-1.0, 1.0);
        self.steer += (wheel - self.steer).clamp(-STEERING_RATE * SECONDS, STEERING_RATE * SECONDS);
        let (speed, forward) = (self.velocity.length(), self.velocity.dot(self.facing));
        let is_drifting = input.drift && !is_off_road && forward > DRIFT_FROM_SPEED;
        let grip = match (is_off_road, is_drifting) {
            (true, _) => &GRASS_GRIP,
            (_, true) => &DRIFT_GRIP,
            _ => &ROAD_GRIP,
        };
        // A little turn is left at a crawl, so that a car with its nose in a barrier can get away.
        let turn = self.steer * Self::turn_rate(speed.max(if input.gas { 4.0 } else { 0.0 }), grip)
            + STRAIGHTENING * self.slide() / speed.max(8.0);
        let turn = if forward < -1.0 { -turn } else { turn };
        self.facing = self.facing.rotate(Vec2::from_angle(turn * SECONDS)).normalize_or(Vec2::X);

        let hold = (self.slide() * grip.bite).clamp(-grip.most, grip.most);
        self.velocity -= self.facing.perp() * hold * SECONDS;
        if is_drifting {
            self.velocity *= 1.0 + DRIFT_REFUND * (speed / self.velocity.length() - 1.0);
            self.charge = self.charge.saturating_add(u8::from(self.slide().abs() > 4.5));
        } else {
            let earned = (std::mem::take(&mut self.charge) / CHARGE_TICKS).min(2) * BOOST_TICKS;
            self.boost = if is_off_road { 0 } else { self.boost.max(earned) };
        }
        self.is_braking = input.brake;
        self.velocity += self.facing * self.push(input, forward, is_off_road) * SECONDS;
        self.velocity = self.velocity.clamp_length_max(BOOST_SPEED);
    }

    /// What the engine, the brakes and the ground do along the car's length.
    fn push(&self, input: Input, forward: f32, is_off_road: bool) -> f32 {
        let pedal = match (input.brake, input.gas) {
            (true, _) if forward > 0.0 => -BRAKING,
            (true, _) => -ACCELERATION * 0.6 * (1.0 + forward / REVERSE_SPEED),
            (_, true) => ACCELERATION * (1.0 - forward / TOP_SPEED),
            _ => (-forward / SECONDS).clamp(-ROLLING, ROLLING),
        };
        match (is_off_road && forward > GRASS_SPEED, self.boost > 0 && !input.brake) {
            (true, _) => pedal.min(-GRASS_DRAG),
            (_, true) => pedal + BOOST,
            _ => pedal,
        }
    }

    fn tumble(&mut self) {
        let Some(crash) = &mut self.crash else { return };
        // The shares add up to 1, and fall evenly.
        let (left, ticks) = (f32::from(crash.left), f32::from(crash.ticks.max(1)));
        let turn = crash.spin * 2.0 * left / (ticks * (ticks + 1.0));
        self.facing = self.facing.rotate(Vec2::from_angle(turn)).normalize_or(Vec2::X);
        self.velocity *= 0.96;
        crash.left = crash.left.saturating_sub(1);
        if crash.left == 0 {
            (self.crash, self.shelter) = (None, SHELTER_TICKS);
        }
    }

    fn watch_for_trouble(&mut self, input: Input, course: &Course) {
        let (heading, speed) = (course.station(self.progress).heading, self.velocity.length());
        let count = |ticks: u16, goes_on: bool| if goes_on { ticks.saturating_add(1) } else { 0 };
        let is_backwards = self.facing.dot(heading) < -0.3 && self.velocity.dot(heading) < 1.0;
        self.wrong_way = count(self.wrong_way, is_backwards);
        let is_lost = input.gas && !input.brake && (speed < 4.0 || self.is_off_road(course));
        self.stuck = count(self.stuck.saturating_add((speed < 4.0).into()), is_lost);
        // The key is no short cut: it stops the car, a little way back.
        if (self.stuck / 2).max(self.wrong_way) >= LOST_TICKS || input.rescue && self.shelter == 0 {
            let back = Self::at(course, self.progress.wrapping_sub(2), 0.0, self.life.wrapping_add(1));
            *self = Self { shelter: SHELTER_TICKS, ..back };
        }
    }
}
