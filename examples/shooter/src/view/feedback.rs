//! The effects and sounds of the rules' events.

use super::{ShooterView, assets, colour_of, words};
use crate::rules::{Event, Phase, PickupKind, Shooter};
use warpback_core::{Seat, math::Vec2};
use warpback_web::{Colour, Particles, Pen, Sample, Scene, Sound};

/// Nothing is heard from further than this from the camera.
const EARSHOT: f32 = 320.0;
const NEWS_SECONDS: f32 = 3.0;
const HURT_SECONDS: f32 = 0.2;

#[derive(Default)]
pub struct Feedback {
    pub particles: Particles,
    /// The line about the last knock-out.
    news: Option<News>,
    /// The scene's time until which the screen is tinted, because the player has been hit.
    hurt_until: f32,
}

struct News {
    line: String,
    colour: Colour,
    until: f32,
}

impl Feedback {
    /// Draws what lies over the whole screen, and not in the map.
    pub fn draw(&self, scene: &Scene<Shooter>, pen: &Pen) {
        let hurt = (self.hurt_until - scene.seconds()) / HURT_SECONDS;
        if hurt > 0.0 {
            let size = pen.size();
            let frame = [Vec2::ZERO, size * Vec2::X, size, size * Vec2::Y, Vec2::ZERO];
            pen.line(&frame, 28.0 * hurt, Colour::VERMILION.alpha(0.6));
        }
        if let Some(News {
            line,
            colour,
            until,
        }) = &self.news
        {
            let position = pen.play_area().at(0.5, 0.0) + Vec2::Y * 62.0;
            pen.faded((until - scene.seconds()) * 3.0, || {
                pen.caption(line, position, 14.0, *colour)
            });
        }
    }
}

impl ShooterView {
    pub(super) fn react(&mut self, event: Event, scene: &Scene<Shooter>, sound: &Sound) {
        match event {
            Event::Fired(seat) => {
                let volume = if is_own(seat, scene) { 0.3 } else { 0.16 };
                // Each seat's gun has its own pitch, so that a fight does not drone.
                let shot = assets::SHOT.pitch(0.85 + 0.05 * f32::from(seat.0 % 8));
                self.play_at(seat, shot, volume, scene, sound);
            }
            Event::Hit {
                by,
                victim,
                is_fatal,
            } => {
                self.show_hit(victim, is_fatal, scene);
                let (sample, volume) = match (is_fatal, is_own(by, scene), is_own(victim, scene)) {
                    (true, ..) => (assets::BLAST, 0.55),
                    (_, true, _) => (assets::HIT.pitch(1.4), 0.5),
                    (_, _, true) => (assets::HIT.pitch(0.7), 0.6),
                    _ => (assets::HIT, 0.2),
                };
                self.play_at(victim, sample, volume, scene, sound);
            }
            Event::Collected(seat, kind) => {
                self.show_pickup(seat, kind, scene);
                self.play_at(seat, assets::PICKUP, 0.35, scene, sound);
            }
            Event::Scored { by, victim } => self.show_score(by, victim, scene),
            Event::Started => {
                self.feedback.news = None;
                sound.play_sample(assets::START.volume(0.4));
            }
        }
    }

    fn show_hit(&mut self, victim: Seat, is_fatal: bool, scene: &Scene<Shooter>) {
        let Some(fighter) = scene.game().fighter(victim) else {
            return;
        };
        let (particles, colour) = (&mut self.feedback.particles, colour_of(fighter.team));
        if is_fatal {
            particles.burst(fighter.position, 16, 46.0, 2.2, colour);
            particles.shock(fighter.position, 34.0, Colour::PAPER);
        } else {
            particles.burst(fighter.position, 4, 20.0, 1.5, colour);
            self.actors.flash(victim);
        }
        if is_own(victim, scene) {
            self.camera.shake.add(if is_fatal { 7.0 } else { 3.0 });
            self.feedback.hurt_until = scene.seconds() + HURT_SECONDS;
        }
    }

    fn show_pickup(&mut self, seat: Seat, kind: PickupKind, scene: &Scene<Shooter>) {
        let Some(fighter) = scene.game().fighter(seat) else {
            return;
        };
        let particles = &mut self.feedback.particles;
        particles.shock(fighter.position, 22.0, Colour::GOLD);
        if is_own(seat, scene) {
            let word = words::pickup(kind, scene.lang());
            particles.word(fighter.position - Vec2::Y * 26.0, word, 10.0, Colour::GOLD);
        }
    }

    fn show_score(&mut self, by: Seat, victim: Seat, scene: &Scene<Shooter>) {
        self.feedback.news = Some(News {
            line: words::knockout(&scene.name(by), &scene.name(victim), scene.lang()),
            colour: scene.colour(by).mix(Colour::PAPER, 0.55),
            until: scene.seconds() + NEWS_SECONDS,
        });
        if let Some(fighter) = scene.game().fighter(victim).filter(|_| is_own(by, scene)) {
            self.feedback
                .particles
                .word(fighter.position, "+1", 16.0, Colour::GOLD);
        }
    }

    /// Plays a sound from where a fighter is. The demo behind the lobby is silent.
    fn play_at(
        &self,
        seat: Seat,
        sample: Sample,
        volume: f32,
        scene: &Scene<Shooter>,
        sound: &Sound,
    ) {
        let game = scene.game();
        if let Some(fighter) = game.fighter(seat).filter(|_| game.phase != Phase::Demo) {
            let offset = (fighter.position - self.camera.focus) / EARSHOT;
            let nearness = (1.0 - offset.length()).max(0.0);
            sound.play_sample(
                sample
                    .volume(volume * nearness)
                    .pan(offset.x.clamp(-1.0, 1.0)),
            );
        }
    }
}

fn is_own(seat: Seat, scene: &Scene<Shooter>) -> bool {
    scene.seat() == Some(seat) && scene.game().phase != Phase::Demo
}
