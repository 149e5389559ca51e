//! Snake's tuning constants. Distances are in units, and times in ticks at 60 a second. Raise `RULES_VERSION` after
//! any change here.

/// What differs between the large arena and the small one.
pub(super) struct Field {
    /// A head that touches the field's edge dies.
    pub radius: f32,
    /// Bots are added until this many snakes are alive, or every seat has one.
    pub snakes: usize,
    /// Eaten pellets are replaced elsewhere, until the field has this many.
    pub pellets: usize,
    /// The bots that a new room starts with are already grown: most by a little, and a few up to this length.
    pub longest_initial_bot: f32,
}
/// The radius of the large field.
pub const FIELD_RADIUS: f32 = 5000.0;
pub(super) const LARGE_FIELD: Field =
    Field { radius: FIELD_RADIUS, snakes: 500, pellets: 15_000, longest_initial_bot: 700.0 };
/// The small field has as much food for its area as the large one, and its edge is 8 seconds from its middle.
pub(super) const SMALL_FIELD: Field =
    Field { radius: 1000.0, snakes: 8, pellets: 600, longest_initial_bot: 100.0 };
pub(super) const SEATS: u16 = 1000;

/// The distance of one move. A snake moves once a tick, or twice while it dashes.
pub(super) const MOVE: f32 = 2.0;
/// The fastest turn, in radians a tick.
pub(super) const TURN: f32 = 0.06;
/// The length of a new snake. Dashing never takes a snake below it.
pub const START_LENGTH: u32 = 16;
/// A body has at most this many points, however high its length goes.
pub(super) const MAX_POINTS: u32 = 800;
pub(super) const MAX_RADIUS: f32 = 10.0;
/// Length is counted in grains, and this many make one point of length. A tick of dashing costs one grain, or 0.05.
pub(super) const GRAINS: u32 = 20;
/// A head dies when it is nearer to a body than this share of the two snakes' summed radii. The slack means that a
/// scrape which looked like a miss on a lagging screen really is a miss.
pub(super) const FATAL_SHARE: f32 = 0.7;
/// The neck is this many points behind the head, which were laid in the last quarter of a second.
pub(super) const NECK_POINTS: usize = 16;
/// The fatal share is smaller on a neck, because other players' clients have only predicted where it is.
pub(super) const NECK_FATAL_SHARE: f32 = 0.4;

/// The radius, and the worth in grains, of each kind of pellet: shed, small, large and remains.
pub(super) const PELLET_SIZES: [(f32, u32); 4] = [(2.0, 10), (2.5, 20), (3.5, 40), (5.0, 80)];
pub(super) const LARGE_PELLET_CHANCE: f32 = 0.25;
/// A head swallows pellets up to this far beyond its own radius.
pub(super) const MOUTH: f32 = 9.0;
/// A dashing snake sheds a pellet once in this many ticks. The pellet is worth exactly what those ticks cost.
pub(super) const SHED_TICKS: u32 = 10;
/// A shed pellet is scattered this far. After rounding to whole units, it is within 4 of the tail.
pub(super) const SHED_SCATTER: f32 = 2.5;
/// The share of a dead snake's length that is left as pellets.
pub(super) const REMAINS_SHARE: f32 = 0.6;
/// The most pellets that one dead snake leaves.
pub(super) const MAX_REMAINS: u32 = 300;

/// A person's snake spawns with no body within this distance. A bot's needs half as much.
pub(super) const SPAWN_CLEARANCE: f32 = 170.0;
/// A snake spawns at least this far from the wall.
pub(super) const SPAWN_WALL_CLEARANCE: f32 = 400.0;
/// The number of random positions that one attempt to spawn tries.
pub(super) const SPAWN_TRIES: u32 = 20;
/// A person's snake also spawns with no body this close to the path of its first three seconds or so.
pub(super) const OPEN_WAY: f32 = 50.0;
/// A person's new snake passes through the others for this many ticks, because a bot may still cross a path that was
/// clear.
pub(super) const HATCHING_TICKS: u8 = 180;
/// A snake that is still passing through the others eats only while it is shorter than this.
pub(super) const HATCHLING_LENGTH: u32 = 40;
/// The snake of a player who is away does not fade while something lies within this distance straight ahead of it, or
/// while another snake goes this many times round its head.
pub(super) const DOOM_DISTANCE: f32 = 40.0;
pub(super) const ENCIRCLING_TURNS: f32 = 0.8;
/// While at most this many people are alive, a person spawns near another, as near as there is space.
pub(super) const FRIENDS: usize = 8;
/// The least and the greatest distance from a friend at which a person spawns.
pub(super) const FRIEND_DISTANCES: [f32; 2] = [260.0, 700.0];
/// The number of positions near a friend that are tried, nearest first, before any others.
pub(super) const FRIEND_TRIES: u32 = 80;
/// The number of attempts to spawn each of the bots that a new room starts with.
pub(super) const INITIAL_BOT_TRIES: u32 = 50;

/// A new snake's sight, which is half the diagonal of its player's screen.
pub(super) const START_SIGHT: f32 = 280.0;
/// The sight grows by this much for each tenfold gain in length.
pub(super) const SIGHT_GAIN: f32 = 160.0;
/// The sight stops growing at this length.
pub(super) const FURTHEST_SIGHTED_LENGTH: f32 = 1600.0;
/// The sight of a spectator, who watches the middle of the field.
pub const SPECTATOR_SIGHT: f32 = 620.0;

/// A bot makes a plan once in this many ticks, and starts to follow it when it makes the next, so this is also its
/// reaction time. Clients receive each plan when it is made, so they predict bots exactly at round trips of up to
/// about 180 ms.
pub(super) const PLAN_TICKS: u32 = 16;
/// The share of bots that hunt.
pub(super) const HUNTER_SHARE: f32 = 0.35;
/// A snake hunts, or dashes for remains, only from this length.
pub(super) const HUNTING_LENGTH: u32 = 50;
/// The chance that a bot makes a plan without checking for danger.
pub(super) const BOT_LAPSE: f32 = 0.01;
