//! Race's numbers, in metres, seconds and ticks at 60 a second. A change here is a new `RULES_VERSION`, and a new
//! `SCORING_VERSION` if it changes lap times.

/// Laps in a race.
pub const LAPS: u8 = 3;
/// Bumper to bumper.
pub const CAR_LENGTH: f32 = 4.0;
/// A car collides as two discs of this radius, one behind the other.
pub(super) const CAR_RADIUS: f32 = 1.0;

/// Metres a second, without a boost.
pub const TOP_SPEED: f32 = 46.0;
pub(super) const GRASS_SPEED: f32 = 15.0;
pub(super) const REVERSE_SPEED: f32 = 9.0;
/// Metres a second, each second: from rest, on the brake, with no pedal, and over the surface's top speed.
pub(super) const ACCELERATION: f32 = 20.0;
pub(super) const BRAKING: f32 = 30.0;
pub(super) const ROLLING: f32 = 4.0;
pub(super) const GRASS_DRAG: f32 = 26.0;

/// How tyres hold: the most that they push sideways, and the share of a slide that they stop each second.
pub(super) struct Grip {
    pub most: f32,
    pub bite: f32,
}
pub(super) const ROAD_GRIP: Grip = Grip { most: 27.0, bite: 12.0 };
pub(super) const DRIFT_GRIP: Grip = Grip { most: 33.0, bite: 3.0 };
pub(super) const GRASS_GRIP: Grip = Grip { most: 17.0, bite: 7.0 };
/// Radians a second that a car turns into its slide, for each radian of it.
pub(super) const STRAIGHTENING: f32 = 3.0;
pub(super) const TURNING_RADIUS: f32 = 4.5;
pub(super) const FASTEST_TURN: f32 = 2.8;
/// From straight to full lock takes a sixth of a second.
pub(super) const STEERING_RATE: f32 = 6.0;
/// A drift gives back this share of the speed that its slide scrubs off.
pub(super) const DRIFT_REFUND: f32 = 0.5;
pub(super) const DRIFT_FROM_SPEED: f32 = 13.0;
/// A slide of this many ticks earns a boost when it ends, and one twice as long earns twice as much.
pub const CHARGE_TICKS: u8 = 40;
pub(super) const BOOST_TICKS: u8 = 35;
pub(super) const BOOST: f32 = 17.0;
/// Under a cell a tick, so that no barrier can be jumped.
pub(super) const BOOST_SPEED: f32 = 56.0;

/// Closing speeds that crash a car: against another, and against a barrier.
pub(super) const CAR_CRASH: f32 = 17.0;
pub(super) const BARRIER_CRASH: f32 = 21.0;
pub(super) const SHORTEST_CRASH_TICKS: u32 = 60;
pub(super) const LONGEST_CRASH_TICKS: u32 = 180;
/// A car that is stuck or goes the wrong way for this long is put back on the road; on the grass, after twice as long.
pub(super) const LOST_TICKS: u16 = 210;
/// The warning shows from here.
pub(super) const WRONG_WAY_TICKS: u16 = 40;
/// After that, or a crash, others pass through it for this long.
pub(super) const SHELTER_TICKS: u8 = 90;

/// From one point of the centre line to the next.
pub const STATION_METRES: f32 = 2.0;
/// The grass between the road and the barriers.
pub const RUN_OFF: f32 = 8.0;
/// Stations. Where a step would gain more, two stretches meet, and there is a barrier.
pub(super) const LONGEST_STRIDE: i32 = 16;
/// Metres.
pub const NARROWEST: f32 = 5.0;
/// The longest starting grid takes half of this.
pub const SHORTEST_LAP: f32 = 200.0;
/// Metres.
pub const LONGEST_LAP: f32 = 6000.0;

/// The cornering and braking that the best bot plans for.
pub(super) const BOT_GRIP: f32 = 25.5;
pub(super) const BOT_BRAKING: f32 = 23.0;
/// Bots drive at shares of that pace, from the first to the second.
pub(super) const BOT_SKILL: [f32; 2] = [0.84, 1.02];

/// Three lights.
pub const COUNTDOWN_TICKS: u32 = 180;
/// The race ends this long after the first person is home, or the first bot, or the start.
pub(super) const GRACE_TICKS: u32 = 30 * 60;
pub(super) const BOT_GRACE_TICKS: u32 = 90 * 60;
pub(super) const LONGEST_RACE_TICKS: u32 = 20 * 60 * 60;
pub(super) const RESULTS_TICKS: u32 = 20 * 60;

/// Someone who comes within this long of the green light, or of the last late starter, still starts from the grid.
/// So friends who come seconds apart race together.
pub(super) const LATE_START_TICKS: u32 = 15 * 60;
/// Nobody starts later than this after the green light.
pub(super) const LATEST_START_TICKS: u32 = 45 * 60;
/// Quick match stops sending people this long before the last moment to start, since a join takes a few ticks.
pub(super) const JOINING_TICKS: u32 = 60;
/// Quick match sends people to a room that is showing results only if the next race lines up within this.
pub(super) const LONGEST_WAIT_TICKS: u32 = 15 * 60;
