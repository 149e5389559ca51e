//! Voxel's numbers. Times are in ticks at 60 a second, and y is up. A change here is a new `RULES_VERSION`.

/// Bodies move in whole numbers, this many to the metre, which makes each speed below exact.
pub const METRE: i32 = 7200;
/// 5 m/s.
pub(super) const WALK: i32 = 5 * METRE / 60;
/// 4 m/s.
pub(super) const JUMP: i32 = 4 * METRE / 60;
/// 6.5 m/s².
pub(super) const GRAVITY: i32 = 13;
/// 50 m/s, which is more than the world's height can give, and less than a block a tick.
pub(super) const FASTEST_FALL: i32 = 50 * METRE / 60;
/// A body is 0.35 m wide and 1.7 m tall.
pub(super) const HALF_WIDTH: i32 = METRE * 35 / 200;
pub(super) const TALLNESS: i32 = METRE * 17 / 10;
/// Metres from the feet.
pub const EYE_HEIGHT: f32 = 1.55;
/// Metres from the eye.
pub const REACH: f32 = 8.0;
/// A person's hit points.
pub const HEALTH: u8 = 10;
/// From one dig, placing or hit to the next.
pub(super) const REST_TICKS: u8 = 12;
/// A point of health comes back after this long without harm, and again after as long.
pub(super) const HEAL_TICKS: u32 = 240;

/// Zombies' ids start here.
pub const SEATS: u16 = 256;
/// Bots keep a world company until it has this many people.
pub(super) const COMPANY: usize = 4;
/// People start, and bots roam, within these many metres of the middle.
pub(super) const SPAWN_RADIUS: f32 = 6.0;
pub(super) const BOT_RANGE: f32 = 45.0;
/// Blocks that one world may have changed. Past it, only those can change again.
pub const MAX_EDITS: u32 = 2_000_000;

pub(super) const ZOMBIES: u16 = 420;
/// No zombie lives this close to the middle.
pub(super) const SAFE_RADIUS: f32 = 24.0;
/// 2 m/s.
pub(super) const ZOMBIE_WALK: i32 = 2 * METRE / 60;
/// A thought every 33 ms, and a look round for a target on every tenth.
pub(super) const THOUGHT_TICKS: u32 = 2;
pub(super) const THOUGHTS_A_LOOK: u32 = 10;
/// Metres.
pub(super) const ZOMBIE_SIGHT: f32 = 10.0;
pub(super) const ZOMBIE_STOP: f32 = 1.0;
pub(super) const ZOMBIE_REACH: f32 = 2.0;
pub(super) const ZOMBIE_DAMAGE: u8 = 2;
/// A zombie's hit points.
pub const ZOMBIE_HEALTH: u8 = 3;
pub(super) const ZOMBIE_REST_TICKS: u32 = 60;
/// A hit throws it back at a walk's speed for this long.
pub(super) const RECOIL_TICKS: u32 = 10;
/// It lies for the first of these, and is back at home after the second.
pub(super) const CORPSE_TICKS: u32 = 60;
pub(super) const REVIVAL_TICKS: u32 = 1800;
/// With nobody within these many metres, a zombie is at home and costs nothing.
pub(super) const WAKING_RANGE: f32 = 66.0;

/// A hit is judged by where the zombie was on the player's screen, at most 300 ms back.
pub(super) const MAX_REWIND_TICKS: u32 = 18;
/// Pages draw the others this far behind their news: 100 ms.
pub const SHOWN_BEHIND_TICKS: u32 = 6;
/// Half the width of what a hit must touch, in metres. The room allows a little more than the page.
pub(super) const HIT_RADIUS: f32 = 0.4;
pub(super) const HIT_SLACK: f32 = 0.15;

/// Metres within which a page knows of figures, and of the land.
pub const FIGURE_SIGHT: f32 = 48.0;
/// The fog is complete here.
pub const LAND_SIGHT: f32 = 96.0;
