//! Sumo's tuning constants. Distances are in units, speeds in units a tick, and times in ticks at 60 a second. Raise
//! `RULES_VERSION` after any change here.

/// The platform's radius, until a round shrinks it. A ball falls when its centre is further out than this.
pub const PLATFORM_RADIUS: f32 = 800.0;
/// The radius of a person's ball.
pub const PLAYER_RADIUS: f32 = 50.0;
pub(super) const PLAYER_MASS: f32 = 1.0;
/// The least and the greatest radius of a bot's ball.
pub(super) const BOT_RADIUS: (f32, f32) = (40.0, 70.0);
/// The masses of the smallest and the largest bot's ball.
pub(super) const BOT_MASS: (f32, f32) = (0.3, 0.8);

/// The speed that a ball loses each tick.
pub(super) const FRICTION: f32 = 0.1;
/// The speed that a pushing ball gains each tick. More feels sharper, but makes the error in predicting other players
/// grow in proportion.
pub(super) const PUSH: f32 = 0.48;
pub(super) const TOP_SPEED: f32 = 10.0;
pub(super) const TURBO_PUSH: f32 = 0.7;
pub(super) const TURBO_SPEED: f32 = 15.0;

/// The charge of a full turbo. It gains 1 a tick while unused, so it refills in 3 seconds.
pub const TURBO_FULL: u16 = 180;
/// The charge that the turbo spends each tick, so a full one lasts 1 second.
pub(super) const TURBO_DRAIN: u16 = 3;
/// A turbo that ran dry works again once it has this much charge.
pub(super) const TURBO_RESTART: u16 = 60;

/// The ticks from a ball's appearing overhead to its landing.
pub const DROP_TICKS: u16 = 45;
/// The ticks from a ball's leaving the platform to its being out.
pub const FALL_TICKS: u16 = 45;
/// The outward speed that the edge gives to a falling ball.
pub(super) const FALL_TIP: f32 = 3.0;
/// The share of its speed that a falling ball keeps each tick.
pub(super) const FALL_DRAG: f32 = 0.96;
/// New balls land within this distance of the centre.
pub(super) const SPAWN_RADIUS: f32 = 480.0;
/// How many spots are compared for a landing.
pub(super) const SPAWN_TRIES: u32 = 12;
/// A ball whose spot is taken moves to another, and hovers for this many more ticks.
pub(super) const HOVER_TICKS: u16 = 15;
/// The ball of a player who is away stays on the platform for at least this many ticks after the rules are told.
pub(super) const LIFT_DELAY_TICKS: u16 = 20;
/// A lifted ball is put back where it was if that is within this distance of the centre, and otherwise somewhere clear.
pub(super) const RETURN_RADIUS: f32 = 650.0;
/// The rules are told of a lost link this long after the player's last message.
pub(super) const SILENCE_TICKS: u16 = 40;
/// A ball must have been able to stop for this long after its link was lost, for its fall to be the link's fault.
pub(super) const TIME_TO_TURN_TICKS: u16 = 9;
/// After a fall has been put down to a lost link, the ball must play for this long before another can be.
pub(super) const TICKS_BETWEEN_EXCUSES: u32 = 600;
/// A player counts as steering if they have changed their push within this many ticks.
pub(super) const STEERING_TICKS: u16 = 30;
/// The room goes on holding the last input of a lost link for less than this many ticks after that.
pub(super) const STALE_INPUT_TICKS: u16 = 30;
/// A contact with a lower closing speed than this is only leaning, and raises no `Hit` event.
pub(super) const HIT_SPEED: f32 = 1.5;
/// A touch earns a knock-out only if the ball falls within this many ticks. For comparison, a ball at turbo speed
/// coasts for 150.
pub(super) const CREDIT_TICKS: u8 = 240;

/// The ticks for which a fallen bot stays out.
pub(super) const BOT_REST_TICKS: u16 = 75;
/// The least and the most ticks for which a bot keeps one target.
pub(super) const BOT_GRUDGE_TICKS: (u32, u32) = (70, 190);
/// The ticks for which a bot loses control, for each unit of speed that a hit gave it. This stands in for a person's
/// reaction time.
pub(super) const BOT_DAZE: f32 = 0.8;
/// Bots leave a ball alone for this many ticks after it lands.
pub(super) const NEWCOMER_TICKS: u32 = 150;
/// A bot turns back when it could not stop this far short of the edge. Each bot draws its distance from this range,
/// and the boldest have the least.
pub(super) const BOT_CAUTION: (f32, f32) = (130.0, 260.0);
/// When a target is chosen, the leader counts as this much nearer.
pub(super) const CROWN_LURE: f32 = 200.0;
/// When a target is chosen, a ball counts as this much further for each bot that is already after it, so that fights
/// spread out.
pub(super) const CROWD_PENALTY: f32 = 300.0;

/// In a round, the ring keeps its full size for this many ticks.
pub(super) const FULL_RING_TICKS: u32 = 15 * 60;
/// The ring's radius then loses this much each tick, so that no round lasts longer than 45 seconds.
pub(super) const SHRINK: f32 = 0.44;
/// It loses this much each tick from the moment that only bots are left.
pub(super) const HURRIED_SHRINK: f32 = 1.5;
/// A round ends at the latest when the ring has shrunk to this radius, on which no two balls fit.
pub(super) const SMALLEST_RADIUS: f32 = 35.0;
/// In a room with no lobby, the next round begins this many ticks after the last one ended.
pub(super) const REST_TICKS: u32 = 5 * 60;
