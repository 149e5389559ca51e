//! Draws a ball as a wrestler, with a belt, a topknot and a face that shows its mood.

use std::f32::consts::{FRAC_PI_2, PI, TAU};
use warpback_core::math::{Vec2, sin};
use warpback_games::sumo::{
    Ball, Phase,
    tuning::{DROP_TICKS, FALL_TICKS, TURBO_FULL},
};
use warpback_web::{Colour, Paint, Pen};

const WINCE_SECONDS: f32 = 0.35;
/// It is low enough that a lifted ball hovers in sight, just above its shadow.
const DROP_HEIGHT: f32 = 320.0;

/// What the view remembers about one ball from frame to frame.
#[derive(Clone, Default)]
pub struct Mood {
    gaze: Vec2,
    /// The direction that the last hit came from. Its length, up to 1, is how hard the hit was.
    blow: Vec2,
    wince_seconds: f32,
}

impl Mood {
    pub fn hit(&mut self, blow: Vec2) {
        (self.blow, self.wince_seconds) = (blow, WINCE_SECONDS);
    }

    pub fn follow(&mut self, ball: &Ball, ease: f32, seconds: f32) {
        self.gaze = self.gaze.lerp(ball.effort, ease);
        self.wince_seconds = (self.wince_seconds - seconds).max(0.0);
    }
}

/// One ball as it is in this frame.
pub struct Wrestler<'a> {
    pub ball: &'a Ball,
    pub mood: &'a Mood,
    /// The ball's position on the ground.
    pub at: Vec2,
    pub colour: Colour,
    pub is_leader: bool,
    /// The radius of the ring that it is on.
    pub ring: f32,
    /// How far this frame is between two ticks, from 0 to 1.
    pub fraction: f32,
}

impl Wrestler<'_> {
    /// How high a dropping ball is, from 0 on the ground to 1 where the drop starts.
    fn height(&self) -> f32 {
        let Phase::Dropping(left) = self.ball.phase else { return 0.0 };
        // A lifted ball stays where it is from one tick to the next.
        let between_ticks = if self.ball.is_lifted() { 0.0 } else { 1.0 - self.fraction };
        let share = ((f32::from(left) + between_ticks) / f32::from(DROP_TICKS)).min(1.0);
        share * (2.0 - share)
    }

    /// How far a ball has fallen, from 0 at the edge to 1 when it is gone.
    fn depth(&self) -> f32 {
        match self.ball.phase {
            Phase::Falling(ticks) => ((f32::from(ticks) + self.fraction) / f32::from(FALL_TICKS)).min(1.0),
            Phase::Out(_) => 1.0,
            _ => 0.0,
        }
    }

    /// The point over the ball's head at which its name goes.
    pub fn overhead(&self) -> Vec2 {
        self.at
            - Vec2::Y
                * (self.ball.radius * if self.is_leader { 1.85 } else { 1.35 } + self.height() * DROP_HEIGHT)
    }

    pub fn shadow(&self, pen: &Pen) {
        let (radius, height) = (self.ball.radius, self.height());
        let size = Vec2::new(1.02, 0.88) * radius * (1.0 - 0.6 * height);
        pen.oval(self.at + Vec2::Y * radius * 0.3, size, Colour::hex(0x3a1c30).alpha(0.35));
        if height > 0.0 {
            pen.ring(self.at, radius * (1.0 + height), 6.0, self.colour.alpha(1.0 - height * 0.6));
        }
        if self.ball.is_boosting {
            let tail = self.at - self.ball.velocity * 12.0;
            let (side, flame) = (self.ball.velocity.normalize_or_zero().perp() * radius * 0.9, Colour::PAPER);
            let fade =
                [(0.0, flame.alpha(0.9)), (0.45, self.colour.alpha(0.6)), (1.0, self.colour.alpha(0.0))];
            let outline = [self.at + side, tail + side * 0.4, tail - side * 0.4, self.at - side];
            pen.polygon(&outline, Paint::Linear(self.at, tail, &fade));
        }
    }

    /// Draws the ring on the ground that marks the player's own ball, and also shows the turbo's charge.
    pub fn gauge(&self, pen: &Pen) {
        let (radius, charge) = (self.ball.radius + 17.0, f32::from(self.ball.turbo) / f32::from(TURBO_FULL));
        pen.ring(self.at, radius, 15.0, Colour::INK.alpha(0.65));
        let colour = if self.ball.is_winded { Colour::VERMILION } else { Colour::GOLD };
        pen.arc(self.at, radius, [-FRAC_PI_2, TAU * charge - FRAC_PI_2], 8.0, colour);
    }

    pub fn draw(&self, pen: &Pen, seconds: f32) {
        let (height, depth) = (self.height(), self.depth());
        let at = self.at + Vec2::Y * (depth * depth * 260.0 - height * DROP_HEIGHT);
        let size = self.ball.radius * (1.0 + 0.4 * height) * (1.0 - 0.75 * depth);
        let wince = self.mood.wince_seconds / WINCE_SECONDS;
        let squash = 0.28 * self.mood.blow.length() * wince * sin(FRAC_PI_2 + (1.0 - wince) * 3.0 * PI);
        let (blow, lean) = (self.mood.blow.to_angle(), self.mood.gaze.x * 0.16 + depth * depth * 7.0);
        pen.faded((1.0 - height).min(1.0 - depth) * 3.0, || {
            pen.moved(at, blow, Vec2::new(1.0 - squash, 1.0 + squash) * size, || {
                pen.moved(Vec2::ZERO, lean - blow, Vec2::ONE, || {
                    self.body(pen);
                    pen.moved(self.mood.gaze * Vec2::new(0.2, 0.13), 0.0, Vec2::ONE, || {
                        self.face(pen, seconds)
                    });
                    if self.is_leader {
                        crown(pen, sin(seconds * 4.0) * 0.04);
                    }
                });
            });
        });
    }

    fn body(&self, pen: &Pen) {
        let knot = Vec2::new(-self.mood.gaze.x * 0.18, -1.08);
        pen.oval(knot, Vec2::new(0.26, 0.2), Colour::INK);
        let shine = self.colour.mix(Colour::PAPER, 0.55);
        let skin = [(0.0, shine), (0.45, self.colour), (1.0, self.colour.mix(Colour::INK, 0.4))];
        pen.disc(Vec2::ZERO, 1.0, Paint::Radial(Vec2::new(-0.3, -0.4), 1.5, &skin));
        // People wear the white belt of the top rank, and bots the dark one of juniors.
        let belt = if self.ball.is_bot() { Colour::hex(0x352c55) } else { Colour::PAPER };
        pen.arc(Vec2::Y * -1.0, 1.6, [FRAC_PI_2 - 0.5, FRAC_PI_2 + 0.5], 0.22, belt);
        pen.rect(Vec2::new(-0.17 + self.mood.gaze.x * 0.15, 0.6), Vec2::splat(0.34), belt);
        pen.arc(Vec2::ZERO, 0.88, [-FRAC_PI_2 - 0.62, -FRAC_PI_2 + 0.62], 0.22, Colour::INK);
        pen.ring(Vec2::ZERO, 0.97, 0.07, Colour::INK);
        pen.line(&[knot + Vec2::new(-0.1, 0.13), knot + Vec2::new(0.1, 0.13)], 0.08, Colour::PAPER);
    }

    fn face(&self, pen: &Pen, seconds: f32) {
        let is_scared = self.at.length() > self.ring - 90.0;
        let is_hurt = self.mood.wince_seconds > 0.0 && self.mood.blow.length() > 0.35 && !is_scared;
        let is_blinking = sin(seconds * 1.7 + self.ball.radius + self.ball.life as f32) > 0.996;
        for side in [-1.0, 1.0] {
            let point = |x: f32, y: f32| Vec2::new(x * side, y);
            let eye = point(0.32, -0.16);
            pen.oval(point(0.58, 0.14), Vec2::new(0.14, 0.09), Colour::hex(0xff4f7a).alpha(0.4));
            if is_hurt {
                pen.line(&[point(0.46, -0.28), point(0.2, -0.16), point(0.46, -0.04)], 0.09, Colour::INK);
                continue;
            } else if is_blinking {
                pen.line(&[point(0.18, -0.14), point(0.46, -0.14)], 0.08, Colour::INK);
            } else {
                pen.disc(eye, if is_scared { 0.25 } else { 0.2 }, Colour::hex(0xffffff));
                pen.disc(eye + self.mood.gaze * 0.08, if is_scared { 0.07 } else { 0.115 }, Colour::INK);
            }
            let frown = match (is_scared, self.ball.is_boosting) {
                (true, _) => -0.1,
                (_, true) => 0.13,
                _ => 0.05,
            };
            pen.line(&[point(0.14, -0.42 + frown), point(0.5, -0.44 - frown * 0.5)], 0.1, Colour::INK);
        }
        if is_scared || is_hurt || self.ball.is_boosting {
            pen.oval(Vec2::Y * 0.23, Vec2::new(if is_scared { 0.1 } else { 0.18 }, 0.12), Colour::INK);
        } else {
            pen.arc(Vec2::Y * 0.02, 0.22, [FRAC_PI_2 - 0.7, FRAC_PI_2 + 0.7], 0.07, Colour::INK);
        }
    }
}

fn crown(pen: &Pen, bob: f32) {
    let outline = [
        (-0.42, 0.0),
        (-0.52, -0.55),
        (-0.22, -0.3),
        (0.0, -0.68),
        (0.22, -0.3),
        (0.52, -0.55),
        (0.42, 0.0),
        (-0.42, 0.0),
    ];
    let points = outline.map(|(x, y)| Vec2::new(x, y - 0.98 + bob));
    pen.line(&points, 0.14, Colour::INK);
    pen.polygon(&points, Colour::GOLD);
    pen.disc(Vec2::Y * (bob - 1.16), 0.08, Colour::VERMILION);
}
