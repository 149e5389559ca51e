//! Snake's numbers. Distances are in units, and times in ticks at 60 a second.
//! A change here is a new `RULES_VERSION`.

/// A head that touches this circle dies.
pub const FIELD_RADIUS: f32 = 5000.0;
/// Bots make the living up to this number.
pub const SNAKES: usize = 500;
/// Eaten pellets come back elsewhere, up to this number.
pub(super) const PELLETS: usize = 15_000;
pub(super) const SEATS: u16 = 1000;

/// How far one move goes.
pub(super) const MOVE: f32 = 2.0;
/// Radians a tick.
pub(super) const TURN: f32 = 0.06;
/// Of a new snake. A dash never takes it lower.
pub const START_LENGTH: u32 = 16;
pub(super) const MAX_POINTS: u32 = 800;
pub(super) const MAX_RADIUS: f32 = 10.0;
/// Length is counted in grains, of which a tick of dash costs one: 0.05.
pub(super) const GRAINS: u32 = 20;
/// A head dies nearer to a body than this share of their two radii. The slack lets a scrape that looked like
/// a miss on a lagging screen be one.
pub(super) const FATAL_SHARE: f32 = 0.7;
/// The share is less for the points laid in the last quarter of a second, which other screens only guess at.
pub(super) const NECK_POINTS: usize = 16;
pub(super) const NECK_FATAL_SHARE: f32 = 0.4;

/// Radius, and worth in grains, of each size of pellet: shed, small, large, remains.
pub(super) const PELLET_SIZES: [(f32, u32); 4] = [(2.0, 10), (2.5, 20), (3.5, 40), (5.0, 80)];
pub(super) const LARGE_PELLET_CHANCE: f32 = 0.25;
/// A head swallows pellets this far beyond its skin.
pub(super) const MOUTH: f32 = 9.0;
/// A dash drops a pellet this often, which is worth just what it cost.
pub(super) const SHED_TICKS: u32 = 10;
/// With rounding to whole units, a shed pellet is within 4 of the tail.
pub(super) const SHED_SCATTER: f32 = 2.5;
/// The share of a dead snake's length that is left as pellets, and the most pellets that it makes.
pub(super) const REMAINS_SHARE: f32 = 0.6;
pub(super) const MAX_REMAINS: u32 = 300;

/// A new snake has no body, and no wall, within these.
pub(super) const SPAWN_CLEARANCE: f32 = 170.0;
pub(super) const SPAWN_WALL_CLEARANCE: f32 = 400.0;
pub(super) const SPAWN_TRIES: u32 = 20;
/// Nor has a person's any body this close to the way ahead of it, for nearly three seconds.
pub(super) const OPEN_WAY: f32 = 50.0;
/// A person's new snake passes through the others for this long, as bots may cross any way that was open.
pub(super) const HATCHING_TICKS: u8 = 180;
/// While there are at most this many people, a new one starts near another, as near as there is room.
pub(super) const FRIENDS: usize = 8;
pub(super) const FRIEND_DISTANCES: [f32; 2] = [260.0, 700.0];
pub(super) const FRIEND_TRIES: u32 = 80;
/// The bots that a new room starts with are grown already, most a little and a few to this.
pub(super) const LONGEST_FOUNDER: f32 = 700.0;
pub(super) const FOUNDER_TRIES: u32 = 50;

/// Half the diagonal of the screen: at the start, and how much more for each tenfold length, up to a length.
pub(super) const START_SIGHT: f32 = 280.0;
pub(super) const SIGHT_GAIN: f32 = 160.0;
pub(super) const FURTHEST_SIGHTED_LENGTH: f32 = 1600.0;
/// The same for a spectator, who watches the middle of the field.
pub const SPECTATOR_SIGHT: f32 = 620.0;

/// A bot makes a plan this often, and follows it from the next. Pages hear of a plan when it is
/// made, so they predict bots exactly at round trips up to about 180 ms; and it is the bots' reaction time.
pub(super) const PLAN_TICKS: u32 = 16;
/// The share of bots that hunt, and the length from which they dare.
pub(super) const HUNTER_SHARE: f32 = 0.35;
pub(super) const HUNTING_LENGTH: u32 = 50;
/// The chance that a plan is made without looking for danger.
pub(super) const BOT_LAPSE: f32 = 0.01;
