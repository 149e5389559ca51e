//! Voxel's tuning constants. Times are in ticks at 60 a second, and y is up. Raise `RULES_VERSION` after any change
//! here.

/// Bodies move in integer units, and this many make a metre. The number makes each speed below exact.
pub const METRE: i32 = 7200;
/// The walking speed in units a tick, which is 5 m/s.
pub(super) const WALK: i32 = 5 * METRE / 60;
/// The upward speed of a jump in units a tick, which is 4 m/s.
pub(super) const JUMP: i32 = 4 * METRE / 60;
/// Gravity in units a tick squared, which is 6.5 m/s².
pub(super) const GRAVITY: i32 = 13;
/// The terminal speed in units a tick, which is 50 m/s. That is more than a fall from the world's height reaches, and
/// less than a block a tick.
pub(super) const FASTEST_FALL: i32 = 50 * METRE / 60;
/// Half a body's width, in units. A body is 0.35 m wide.
pub(super) const HALF_WIDTH: i32 = METRE * 35 / 200;
/// A body's height in units, which is 1.7 m.
pub(super) const TALLNESS: i32 = METRE * 17 / 10;
/// The height of the eye above the feet, in metres.
pub const EYE_HEIGHT: f32 = 1.55;
/// How far from the eye a player can dig, place or hit, in metres.
pub const REACH: f32 = 8.0;
/// A person's hit points.
pub const HEALTH: u8 = 10;
/// The cooldown after digging, placing or hitting, in ticks.
pub(super) const REST_TICKS: u8 = 12;
/// One hit point comes back after each spell of this many ticks without damage.
pub(super) const HEAL_TICKS: u32 = 240;

/// The number of seats, which is also the first zombie's id.
pub const SEATS: u16 = 256;
/// Bots join until a world has this many people and bots together.
pub(super) const MIN_POPULATION: usize = 4;
/// People spawn within this many metres of the middle.
pub(super) const SPAWN_RADIUS: f32 = 6.0;
/// Bots wander within this many metres of the middle.
pub(super) const BOT_RANGE: f32 = 45.0;
/// The most cells that may be edited in one world. After that, only cells that have been edited can change again.
pub const MAX_EDITS: u32 = 2_000_000;

pub(super) const ZOMBIES: u16 = 420;
/// A zombie that is already after a player goes on for this many ticks once they are sheltered.
pub(super) const ZOMBIE_PATIENCE_TICKS: u32 = 60;
/// No zombie has its home within this many metres of the middle.
pub(super) const SAFE_RADIUS: f32 = 24.0;
/// A zombie's walking speed in units a tick, which is 2 m/s.
pub(super) const ZOMBIE_WALK: i32 = 2 * METRE / 60;
/// A zombie thinks once in this many ticks, which is every 33 ms.
pub(super) const THOUGHT_TICKS: u32 = 2;
/// A zombie looks round for a target once in this many thoughts.
pub(super) const THOUGHTS_PER_LOOK: u32 = 10;
/// How far a zombie sees, in metres.
pub(super) const ZOMBIE_SIGHT: f32 = 10.0;
/// A zombie stops this many metres short of its target or its home.
pub(super) const ZOMBIE_STOP: f32 = 1.0;
/// How far a zombie's blow reaches, in metres.
pub(super) const ZOMBIE_REACH: f32 = 2.0;
pub(super) const ZOMBIE_DAMAGE: u8 = 2;
/// A zombie's hit points.
pub const ZOMBIE_HEALTH: u8 = 3;
/// The ticks between a zombie's blows.
pub(super) const ZOMBIE_REST_TICKS: u32 = 60;
/// A hit knocks a zombie back, at a person's walking speed, for this many ticks.
pub(super) const RECOIL_TICKS: u32 = 10;
/// A zombie's corpse stays for this many ticks.
pub(super) const CORPSE_TICKS: u32 = 60;
/// A zombie respawns at its home this many ticks after it died.
pub(super) const REVIVAL_TICKS: u32 = 1800;
/// A zombie with nobody within this many metres sleeps: it is neither moved nor sent, and it wakes at its home.
pub(super) const WAKING_RANGE: f32 = 66.0;

/// The limit of lag compensation. A hit is judged by where the zombie was on the player's screen, but at most this
/// many ticks (300 ms) back.
pub(super) const MAX_REWIND_TICKS: u32 = 18;
/// The interpolation delay. Clients draw other figures this many ticks (100 ms) behind the latest that they have
/// received.
pub const SHOWN_BEHIND_TICKS: u32 = 6;
/// Half the width of a zombie's hit box, in metres.
pub(super) const HIT_RADIUS: f32 = 0.4;
/// The room adds this many metres to that half-width, so it is a little more generous than a client.
pub(super) const HIT_SLACK: f32 = 0.15;

/// A client receives the figures within this many metres.
pub const FIGURE_SIGHT: f32 = 48.0;
/// A client receives the land within this many metres, which is where the fog becomes opaque.
pub const LAND_SIGHT: f32 = 96.0;
