//! The numbers that decide how the game feels. Lengths are in the map's pixels, and there are 60
//! ticks in a second. `docs/aiming.md` says which of them matter under lag.

/// The side of one of the map's cells.
pub const CELL: f32 = 16.0;
/// How near a fighter can come to a wall. It is under half a cell, so any gap can be walked through.
pub const BODY_RADIUS: f32 = 6.0;
/// How near a shot must come to hit. It is more than the body, which forgives small mispredictions.
pub const HIT_RADIUS: f32 = 9.0;
/// How far a fighter walks in a tick.
pub const WALK_SPEED: f32 = 1.6;
/// How much a fighter's velocity can change in a tick. The less it is, the less a page is wrong about
/// someone whose turn it has not yet heard of.
pub const ACCELERATION: f32 = 0.2;

/// How far a shot flies in a tick. It is less than a body or a wall is wide, so it skips neither.
pub const SHOT_SPEED: f32 = 5.5;
/// How long a shot flies. Its range is about what a phone shows.
pub const SHOT_TICKS: u32 = 30;
/// How long a shot stays where it has struck.
pub const IMPACT_TICKS: u32 = 9;
/// The ticks from one shot to the next.
pub const RELOAD_TICKS: u32 = 11;
/// The radians between the three shots of a spread.
pub const SPREAD_ANGLE: f32 = 0.2;

/// How many hits knock a fighter out.
pub const FULL_HEALTH: u8 = 5;
/// How long a fighter stays down.
pub const DOWN_TICKS: u32 = 3 * 60;
/// How long a fighter cannot be hurt after a respawn, unless they fire.
pub const SHIELD_TICKS: u32 = 2 * 60;
/// How long after a hit a shelter does not protect, so that hiding the tab wins no fight.
pub const DANGER_TICKS: u32 = 60;

/// How near a fighter must come to collect a pickup.
pub const PICKUP_RADIUS: f32 = 13.0;
/// How long a pickup takes to come back.
pub const PICKUP_TICKS: u32 = 15 * 60;
/// How long a spread gun lasts.
pub const SPREAD_TICKS: u32 = 8 * 60;

/// The longest that a match lasts, so that one ends even if nobody scores.
pub const MATCH_TICKS: u32 = 5 * 60 * 60;
/// How long the winners are shown before the lobby opens.
pub const OVER_TICKS: u32 = 2 * 60;
