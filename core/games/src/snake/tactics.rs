//! The steering AI that bots and scripted players share: forage, cut rivals off, and avoid collisions.

use super::{
    Arena, Input, Snake, Steer,
    contact::{STRETCH_REACH, Stretch},
    pellets::Pellets,
    steer,
    tuning::*,
};
use warpback_core::{Dice, math::Vec2};

/// A plan ignores bodies that are more than this many units from the head.
pub const LOOK: f32 = 220.0;
/// A plan looks for food within about this many units.
const FOOD_LOOK: f32 = 110.0;
/// The evasive turns that a plan chooses among, in radians from the current heading.
const TURNS: [f32; 9] = [0.0, 0.45, -0.45, 0.95, -0.95, 1.6, -1.6, 2.6, -2.6];
/// A candidate path is checked for danger in this many legs, each `LEG_TICKS` long.
const LEGS: u32 = 6;
const LEG_TICKS: f32 = 8.0;
/// A rival's head is extrapolated for this many steps, each `FORESEEN_STEP_TICKS` long.
const FORESEEN_STEPS: u32 = 5;
const FORESEEN_STEP_TICKS: f32 = 12.0;
/// A snake crosses a rival's path only if it gets there at least this many ticks sooner.
const RIGHT_OF_WAY_TICKS: f32 = 14.0;
/// How far ahead of a rival's head a hunter aims to cross, in units.
const CUT_OFF_LEAD: f32 = 85.0;

/// The hazards and the nearest rival round one snake, gathered for one plan.
#[derive(Clone, Debug, Default)]
pub struct Outlook {
    hazards: Vec<Hazard>,
    /// The position and direction of the nearest other head.
    rival: Option<(Vec2, Vec2)>,
}

/// A disc that would kill a snake that entered it.
#[derive(Clone, Copy, Debug)]
struct Hazard {
    centre: Vec2,
    radius: f32,
    /// The ticks until a rival's head gets there, or 0 for a body that is there now.
    from_tick: f32,
}

/// How a snake behaves while it makes one plan.
pub struct Temper {
    pub hunts: bool,
    pub is_careless: bool,
    /// The ticks until the plan takes effect.
    pub reaction: u32,
}

/// A snake as it will be when its plan takes effect.
struct Start {
    head: Vec2,
    way: Vec2,
    radius: f32,
    tick: f32,
    /// The radius of the field that it is in.
    wall: f32,
}

impl Outlook {
    pub fn clear(&mut self) {
        self.hazards.clear();
        self.rival = None;
    }

    /// Adds a stretch of another snake as a hazard. For the stretch with the head, it adds the head's likely path
    /// too.
    pub fn notice(&mut self, own: &Snake, other: &Snake, at: Vec2, stretch: Stretch) {
        if other.seat == own.seat {
            return;
        }
        self.hazards.push(Hazard {
            centre: at,
            radius: stretch.radius + STRETCH_REACH * 0.75,
            from_tick: 0.0,
        });
        if stretch.first_point > 0 {
            return;
        }
        let (head, way, gaze) = (other.head(), other.direction(), other.gaze());
        let (mut centre, speed) = (head, if other.is_dashing { 2.0 * MOVE } else { MOVE });
        for step in 1..=FORESEEN_STEPS {
            let share = step as f32 / FORESEEN_STEPS as f32;
            centre +=
                way.lerp(gaze, (share * 2.0 - 0.3).min(1.0)).normalize_or(way) * speed * FORESEEN_STEP_TICKS;
            let (radius, from_tick) =
                (stretch.radius + 12.0 + 14.0 * share, step as f32 * FORESEEN_STEP_TICKS);
            self.hazards.push(Hazard { centre, radius, from_tick });
        }
        if self.rival.is_none_or(|(nearest, _)| head.distance(own.head()) < nearest.distance(own.head())) {
            self.rival = Some((head, way));
        }
    }

    /// Chooses where to steer, and whether to dash.
    pub fn plan(&self, own: &Snake, arena: &Arena, temper: Temper, dice: &mut Dice) -> Input {
        let (from, way) = foresee(own, temper.reaction);
        let start = Start {
            head: from,
            way,
            radius: own.radius(),
            tick: temper.reaction as f32,
            wall: arena.radius(),
        };
        let prey = self.rival.filter(|_| temper.hunts && own.length() >= HUNTING_LENGTH);
        let (wish, dash) = (prey.and_then(|prey| cut_off(from, way, prey, temper.reaction)))
            .or_else(|| forage(own, from, way, &arena.pellets))
            .unwrap_or_else(|| (way + dice.in_disc(0.4) - from / start.wall * 0.3, false));
        let wish = wish.normalize_or(way);
        if temper.is_careless || self.danger(&start, way.angle_to(wish), dash) == 0.0 {
            return Input { steer: Steer::towards(wish), dash };
        }
        let courses = TURNS.iter().map(|&turn| {
            let course = way.rotate(Vec2::from_angle(turn));
            (course, self.danger(&start, turn, false) - course.dot(wish))
        });
        let safest = courses.min_by(|a, b| a.1.total_cmp(&b.1));
        Input { steer: Steer::towards(safest.map_or(way, |(course, _)| course)), dash: false }
    }

    /// Scores the danger of a path that turns by `turn` radians. A clear path scores 0, and a path scores more the
    /// sooner and the deeper it enters a hazard.
    fn danger(&self, start: &Start, mut turn: f32, dash: bool) -> f32 {
        let (mut at, mut way, mut danger) = (start.head, start.way, 0.0);
        for leg in 0..LEGS {
            let bend = turn.clamp(-TURN * LEG_TICKS, TURN * LEG_TICKS);
            let half_bend = Vec2::new(1.0 - bend * bend / 8.0, bend / 2.0);
            at += way.rotate(half_bend) * (MOVE * LEG_TICKS * if dash { 2.0 } else { 1.0 });
            (way, turn) = (way.rotate(half_bend).rotate(half_bend), turn - bend);
            let tick = start.tick + (leg + 1) as f32 * LEG_TICKS;
            let mut depth = (at.length() - (start.wall - 50.0)).max(0.0);
            for hazard in &self.hazards {
                let (reach, squared) =
                    (hazard.radius + start.radius + 4.0, at.distance_squared(hazard.centre));
                if squared < reach * reach && hazard.from_tick < tick + RIGHT_OF_WAY_TICKS {
                    depth = depth.max(reach - squared.sqrt());
                }
            }
            danger += depth * (LEGS - leg) as f32 * 0.2;
        }
        danger
    }
}

/// Where the head will be, and its direction, after holding the current input for `ticks`.
fn foresee(own: &Snake, ticks: u32) -> (Vec2, Vec2) {
    let turned = |heading, ticks| (0..ticks).fold(heading, |heading, _| own.input.steer.turn(heading));
    let halfway = turned(own.heading, ticks / 2);
    let distance = MOVE * (ticks * (1 + u32::from(own.is_dashing))) as f32;
    (own.head() + steer::direction(halfway) * distance, steer::direction(turned(halfway, ticks - ticks / 2)))
}

/// If a rival is alongside, returns the direction in which to dash across its path.
fn cut_off(from: Vec2, way: Vec2, (head, heading): (Vec2, Vec2), reaction: u32) -> Option<(Vec2, bool)> {
    let head = head + heading * (MOVE * reaction as f32);
    let course = head + heading * CUT_OFF_LEAD - from;
    let is_in_reach =
        course.length() < 1.4 * CUT_OFF_LEAD && way.dot(course) > 0.0 && way.dot(heading) > -0.3;
    is_in_reach.then_some((course, true))
}

/// Returns the direction of the pellet that is worth most for the effort of reaching it, and whether to dash. A snake
/// that is long enough dashes for a dead snake's remains.
fn forage(own: &Snake, from: Vec2, way: Vec2, pellets: &Pellets) -> Option<(Vec2, bool)> {
    let turning_radius = MOVE / TURN;
    let worths = pellets.round(from, FOOD_LOOK).filter_map(|(at, pellet)| {
        let course = at - from;
        // A snake that chases a pellet inside its turning circle orbits it for ever.
        let is_reachable = course.length_squared() > 2.0 * turning_radius * way.perp_dot(course).abs();
        let trouble = 25.0 + 1.8 * course.length() - 0.8 * way.dot(course);
        (is_reachable && course.length() > MOUTH)
            .then(|| (course, pellet.grains(), pellet.grains() as f32 / trouble))
    });
    let (course, grains, _) = worths.max_by(|a, b| a.2.total_cmp(&b.2))?;
    Some((course, grains == PELLET_SIZES[3].1 && own.length() >= HUNTING_LENGTH))
}
