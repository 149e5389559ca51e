//! Draws the fighters and their shots.
//!
//! Muzzle flashes, bursts and explosions are drawn from timers in the game state. So a rollback corrects
//! them along with everything else.

use super::assets::{self, BUBBLE, Pose, SHADOW, SPRITE_SIZE};
use crate::rules::{Fighter, Phase, Shooter, Shot, Status, tuning::*};
use warpback_core::{Game, Seat, math::Vec2};
use warpback_web::{Colour, Pen, Scene};

/// Where these are, from a fighter's position.
const BODY: Vec2 = Vec2::new(0.0, -3.0);
const FEET: Vec2 = Vec2::new(0.0, 5.0);
const HAND: Vec2 = Vec2::new(0.0, 1.0);
const GUN_LENGTH: f32 = 15.0;
const FLASH_SECONDS: f32 = 0.07;

/// What the view remembers of each seat's fighter.
#[derive(Default)]
pub struct Actors([Actor; Shooter::SEATS.most() as usize]);

#[derive(Default)]
struct Actor {
    /// An aim changes at most 20 times a second, so the gun is eased towards it.
    aim: Vec2,
    flash_seconds: f32,
}

impl Actors {
    /// Turns a fighter white for a moment.
    pub fn flash(&mut self, seat: Seat) {
        if let Some(actor) = self.0.get_mut(seat.index()) {
            actor.flash_seconds = FLASH_SECONDS;
        }
    }

    pub fn draw(&mut self, scene: &Scene<Shooter>, pen: &Pen) {
        let game = scene.game();
        game.fighters
            .iter()
            .for_each(|fighter| draw_underfoot(fighter, scene, pen));

        // Whoever is lower on the screen stands in front.
        let mut standing = Vec::from_iter(
            game.fighters
                .iter()
                .zip(&mut self.0)
                .filter(|it| it.0.is_alive()),
        );
        standing.sort_by_key(|(fighter, _)| fighter.position.y as i32);
        for (fighter, actor) in standing {
            actor.aim = actor.aim.lerp(fighter.aim, scene.ease(0.02));
            actor.draw(fighter, scene, pen);
            actor.flash_seconds -= scene.real_frame_seconds();
        }

        game.shots
            .iter()
            .for_each(|shot| draw_shot(shot, scene, pen));
        game.fighters
            .iter()
            .for_each(|fighter| draw_explosion(fighter, pen));
        for position in scene.seats().filter_map(|seat| scene.ghost(seat)) {
            pen.ghost(position.truncate(), HIT_RADIUS);
        }
    }
}

impl Actor {
    fn draw(&self, fighter: &Fighter, scene: &Scene<Shooter>, pen: &Pen) {
        let position = position_of(fighter, scene);
        let is_from_behind = self.aim.y < -0.5;
        let body = if self.flash_seconds > 0.0 {
            assets::hurt_body(fighter.team)
        } else {
            assets::body(fighter.team, pose_of(fighter, scene), is_from_behind)
        };
        if is_from_behind {
            self.draw_gun(fighter, position + HAND, pen);
        }
        pen.image(
            body.flipped(self.aim.x < 0.0, false),
            position + BODY,
            SPRITE_SIZE,
        );
        if !is_from_behind {
            self.draw_gun(fighter, position + HAND, pen);
        }
        if fighter.is_protected() {
            pen.image(BUBBLE, position + BODY, SPRITE_SIZE * 1.2);
        }
    }

    fn draw_gun(&self, fighter: &Fighter, hand: Vec2, pen: &Pen) {
        let angle = self.aim.to_angle();
        let recoil = 3.0 * fighter.reload_ticks as f32 / RELOAD_TICKS as f32;
        // A gun that is turned to the left would be upside down without the flip.
        let gun = assets::gun(fighter.team)
            .flipped(false, self.aim.x < 0.0)
            .turned(angle);
        pen.image(gun, hand + self.aim * (2.0 - recoil), SPRITE_SIZE);
        if let Some(flash) = assets::muzzle_flash(RELOAD_TICKS.saturating_sub(fighter.reload_ticks))
        {
            pen.image(
                flash.turned(angle),
                hand + self.aim * GUN_LENGTH,
                SPRITE_SIZE,
            );
        }
    }
}

/// Returns where to draw a fighter: interpolated and smoothed while alive, and otherwise where they fell.
pub fn position_of(fighter: &Fighter, scene: &Scene<Shooter>) -> Vec2 {
    scene
        .position(fighter.seat)
        .map_or(fighter.position, |position| position.truncate())
}

fn pose_of(fighter: &Fighter, scene: &Scene<Shooter>) -> Pose {
    // Each seat has its own beat, or a team would march in step.
    let seconds = scene.seconds() + f32::from(fighter.seat.0) * 0.37;
    if fighter.velocity.length() > 0.3 {
        Pose::Walking((seconds * 11.0) as u32)
    } else {
        Pose::Standing((seconds * 2.0) as u32)
    }
}

fn draw_underfoot(fighter: &Fighter, scene: &Scene<Shooter>, pen: &Pen) {
    let position = position_of(fighter, scene);
    match fighter.status {
        Status::Absent => {}
        Status::Down { ticks_left, .. } => pen.faded(ticks_left as f32 / 30.0, || {
            pen.image(assets::wreck(fighter.team), position, SPRITE_SIZE);
        }),
        Status::Alive => {
            pen.image(SHADOW, position + FEET, SPRITE_SIZE);
            if scene.seat() == Some(fighter.seat) && scene.game().phase != Phase::Demo {
                draw_sights(position, fighter.aim, pen);
            }
        }
    }
}

/// Marks the player's own fighter, and dots the line of fire for those who aim with no crosshair.
fn draw_sights(position: Vec2, aim: Vec2, pen: &Pen) {
    pen.moved(position + FEET, 0.0, Vec2::new(1.0, 0.55), || {
        pen.ring(Vec2::ZERO, 10.0, 1.5, Colour::GOLD)
    });
    for distance in [26.0, 36.0, 46.0, 56.0] {
        let dot = position + aim * distance;
        pen.faded(1.3 - distance / 70.0, || {
            pen.disc(dot, 1.6, Colour::INK);
            pen.disc(dot, 0.9, Colour::PAPER);
        });
    }
}

fn draw_shot(shot: &Shot, scene: &Scene<Shooter>, pen: &Pen) {
    match shot.impact {
        Some(impact) => {
            if let Some(burst) = assets::burst(impact.age) {
                pen.image(burst, shot.position - shot.velocity / 2.0, SPRITE_SIZE);
            }
        }
        // A new shot is still inside the gun.
        None if shot.age < 3 => {}
        None => {
            // The kit interpolates only seats and props, but a shot's last position is easy to work out.
            let position = shot.position - shot.velocity * (1.0 - scene.fraction());
            let image = assets::shot(shot.team).turned(shot.velocity.to_angle());
            let ticks_left = SHOT_TICKS.saturating_sub(shot.age) as f32;
            pen.faded((ticks_left + 1.0) / 4.0, || {
                pen.image(image, position, SPRITE_SIZE)
            });
        }
    }
}

fn draw_explosion(fighter: &Fighter, pen: &Pen) {
    if let Status::Down { ticks_left, .. } = fighter.status
        && let Some(explosion) = assets::explosion(DOWN_TICKS.saturating_sub(ticks_left))
    {
        pen.image(explosion, fighter.position + BODY, SPRITE_SIZE * 2.0);
    }
}
