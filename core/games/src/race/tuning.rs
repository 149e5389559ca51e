//! Race's tuning constants, in metres, seconds, and ticks at 60 a second. Raise `RULES_VERSION` after any change
//! here, and `SCORING_VERSION` too if lap times change.

/// The number of laps in a race, unless the room has chosen another.
pub(super) const USUAL_LAPS: u8 = 3;
/// A car's length from bumper to bumper, in metres.
pub const CAR_LENGTH: f32 = 4.0;
/// A car collides as a capsule of this radius, in metres.
pub(super) const CAR_RADIUS: f32 = 1.0;

/// The top speed on the road without a boost, in m/s.
pub const TOP_SPEED: f32 = 46.0;
/// The top speed on grass, in m/s.
pub(super) const GRASS_SPEED: f32 = 15.0;
/// The top speed in reverse, in m/s.
pub(super) const REVERSE_SPEED: f32 = 9.0;
/// The acceleration from rest, in m/s².
pub(super) const ACCELERATION: f32 = 20.0;
/// The deceleration on the brake, in m/s².
pub(super) const BRAKING: f32 = 30.0;
/// The deceleration with no pedal pressed, in m/s².
pub(super) const ROLLING: f32 = 4.0;
/// The deceleration on grass while above `GRASS_SPEED`, in m/s².
pub(super) const GRASS_DRAG: f32 = 26.0;

/// How well the tyres hold on one surface.
pub(super) struct Grip {
    /// The most sideways acceleration that the tyres give, in m/s².
    pub most: f32,
    /// The share of a sideways slide that the tyres stop each second.
    pub bite: f32,
}
pub(super) const ROAD_GRIP: Grip = Grip { most: 27.0, bite: 12.0 };
pub(super) const DRIFT_GRIP: Grip = Grip { most: 33.0, bite: 3.0 };
pub(super) const GRASS_GRIP: Grip = Grip { most: 17.0, bite: 7.0 };
/// How fast a car turns into its slide, in radians a second for each radian of slip.
pub(super) const STRAIGHTENING: f32 = 3.0;
/// The radius of the tightest turn, in metres.
pub(super) const TURNING_RADIUS: f32 = 4.5;
/// The fastest that a car turns, in radians a second.
pub(super) const FASTEST_TURN: f32 = 2.8;
/// How fast the wheel turns, in full locks a second: from straight to full lock takes a sixth of a second.
pub(super) const STEERING_RATE: f32 = 6.0;
/// A drift gives back this share of the speed that its slide scrubs off.
pub(super) const DRIFT_REFUND: f32 = 0.5;
/// The speed above which a car can drift, in m/s.
pub(super) const DRIFT_FROM_SPEED: f32 = 13.0;
/// A slide of this many ticks earns a boost when it ends, and one twice as long earns twice as much.
pub const CHARGE_TICKS: u8 = 40;
/// The length of the boost that one charge earns, in ticks.
pub(super) const BOOST_TICKS: u8 = 35;
/// The extra acceleration of a boost, in m/s².
pub(super) const BOOST: f32 = 17.0;
/// The top speed with a boost, in m/s. It is less than one cell a tick, so that no car can tunnel through a barrier.
pub(super) const BOOST_SPEED: f32 = 56.0;

/// The closing speed above which two cars crash, in m/s.
pub(super) const CAR_CRASH: f32 = 17.0;
/// The speed into a barrier above which a car crashes, in m/s.
pub(super) const BARRIER_CRASH: f32 = 21.0;
pub(super) const SHORTEST_CRASH_TICKS: u32 = 60;
pub(super) const LONGEST_CRASH_TICKS: u32 = 180;
/// A car that goes the wrong way, or crawls on full throttle, is put back on the road after this many ticks. A car
/// that is driving on the grass gets twice as long.
pub(super) const LOST_TICKS: u16 = 210;
/// The wrong-way warning shows after this many ticks.
pub(super) const WRONG_WAY_TICKS: u16 = 40;
/// After a rescue, a crash or a late start, other cars pass through a car for this many ticks.
pub(super) const SHELTER_TICKS: u8 = 90;

/// The distance between stations, which are the points of the centre line, in metres.
pub const STATION_METRES: f32 = 2.0;
/// The width of the grass between the road and the barriers, in metres.
pub const RUN_OFF: f32 = 8.0;
/// The most stations that one move may gain. Where a move would gain more, two stretches of road meet, and there is a
/// barrier between them.
pub(super) const LONGEST_STRIDE: i32 = 16;
/// The least width that a course's road may have, in metres.
pub const NARROWEST: f32 = 5.0;
/// The shortest lap that a course may have, in metres. The longest starting grid takes half of it.
pub const SHORTEST_LAP: f32 = 200.0;
/// The longest lap that a course may have, in metres.
pub const LONGEST_LAP: f32 = 6000.0;

/// The cornering acceleration that the best bot plans for, in m/s².
pub(super) const BOT_GRIP: f32 = 25.5;
/// The deceleration that the best bot plans for, in m/s².
pub(super) const BOT_BRAKING: f32 = 23.0;
/// The range of the bots' speeds, as shares of the pace that those two limits allow.
pub(super) const BOT_SKILL: [f32; 2] = [0.84, 1.02];

/// The length of the countdown, in ticks: three lights, a second apart.
pub const COUNTDOWN_TICKS: u32 = 180;
/// A race ends at most this many ticks after the first person finishes. This limit and the next two grow in proportion
/// in a race of more than `USUAL_LAPS`.
pub(super) const GRACE_TICKS: u32 = 30 * 60;
/// A race ends at most this many ticks after the first bot finishes.
pub(super) const BOT_GRACE_TICKS: u32 = 90 * 60;
/// A race ends at most this many ticks after it starts.
pub(super) const LONGEST_RACE_TICKS: u32 = 20 * 60 * 60;
/// The results are shown for at most this many ticks.
pub(super) const RESULTS_TICKS: u32 = 20 * 60;

/// Someone who joins within this many ticks of the green light, or of the last late starter, still starts from the
/// grid. So friends who join seconds apart race together.
pub(super) const LATE_START_TICKS: u32 = 15 * 60;
/// Nobody starts more than this many ticks after the green light.
pub(super) const LATEST_START_TICKS: u32 = 45 * 60;
/// Quick match stops sending people this many ticks before the last moment to start, since a join takes a few ticks.
pub(super) const JOINING_TICKS: u32 = 60;
/// Quick match sends people to a room that is showing results only if the next race lines up within this many ticks.
pub(super) const LONGEST_WAIT_TICKS: u32 = 15 * 60;
