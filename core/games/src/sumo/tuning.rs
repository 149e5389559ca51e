//! Sumo's numbers. Distances are in units, speeds in units a tick, and times in ticks at 60 a second.
//! A change here is a new `RULES_VERSION`.

/// A ball falls when its centre is further out than this.
pub const PLATFORM_RADIUS: f32 = 800.0;
/// Of a person's ball.
pub const PLAYER_RADIUS: f32 = 50.0;
pub(super) const PLAYER_MASS: f32 = 1.0;
pub(super) const BOT_RADIUS: (f32, f32) = (40.0, 70.0);
pub(super) const BOT_MASS: (f32, f32) = (0.3, 0.8);

/// Speed lost each tick.
pub(super) const FRICTION: f32 = 0.1;
/// Speed gained each tick. More feels sharper, and makes others harder to predict in proportion.
pub(super) const PUSH: f32 = 0.48;
pub(super) const TOP_SPEED: f32 = 10.0;
pub(super) const TURBO_PUSH: f32 = 0.7;
pub(super) const TURBO_SPEED: f32 = 15.0;

/// A full turbo. It gains 1 a tick at rest, so it refills in 3 seconds.
pub const TURBO_FULL: u16 = 180;
/// Spent each tick, so a full turbo lasts 1 second.
pub(super) const TURBO_DRAIN: u16 = 3;
/// A turbo that ran dry works again from here.
pub(super) const TURBO_RESTART: u16 = 60;

/// From appearing overhead to landing.
pub const DROP_TICKS: u16 = 45;
/// From leaving the platform to being out.
pub const FALL_TICKS: u16 = 45;
/// The edge tips a falling ball outwards by this speed, and it keeps this share of its speed each tick.
pub(super) const FALL_TIP: f32 = 3.0;
pub(super) const FALL_DRAG: f32 = 0.96;
/// New balls land within this of the centre.
pub(super) const SPAWN_RADIUS: f32 = 480.0;
/// How many spots are compared for a landing.
pub(super) const SPAWN_TRIES: u32 = 12;
/// A ball whose spot is taken moves to another, and hovers this much longer.
pub(super) const HOVER_TICKS: u16 = 15;
/// Contacts that close more slowly than this are leaning, not hits.
pub(super) const HIT_SPEED: f32 = 1.5;
/// A touch earns a knock-out only if the ball falls within this long. A ball at turbo speed coasts for 150.
pub(super) const CREDIT_TICKS: u8 = 240;

/// How long a fallen bot stays out.
pub(super) const BOT_REST_TICKS: u16 = 75;
/// How long a bot keeps one target.
pub(super) const BOT_GRUDGE_TICKS: (u32, u32) = (70, 190);
/// Ticks without control for each unit of speed that a hit gave a bot: its stand-in for reaction time.
pub(super) const BOT_DAZE: f32 = 0.8;
/// Bots leave a ball alone for this long after it lands.
pub(super) const NEWCOMER_TICKS: u32 = 150;
/// A bot turns back when it could not stop this far short of the edge. The least is for the boldest.
pub(super) const BOT_CAUTION: (f32, f32) = (130.0, 260.0);
/// The leader counts as this much nearer when a target is chosen.
pub(super) const CROWN_LURE: f32 = 200.0;
/// And a ball counts as this much further for each bot that is after it already, so that fights spread out.
pub(super) const CROWD_PENALTY: f32 = 300.0;
