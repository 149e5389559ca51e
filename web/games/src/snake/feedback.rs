//! The visual effects and sounds of snake's events.

use super::{SnakeView, field::Window, skin::Figure, words};
use warpback_core::{Seat, math::Vec2};
use warpback_games::snake::{Arena, Event, Pellet, Snake};
use warpback_web::{Colour, Pen, Scene, Sound, Tone, View};

const GULP_SECONDS: f32 = 0.16;
const FADE_SECONDS: f32 = 0.5;
/// The most effects of each kind that are kept. This bounds the memory of a page that gets events but draws nothing.
const MAX_KEPT: usize = 64;
/// The pitches, in hertz, that a streak of eaten pellets climbs through.
const SCALE: [f32; 8] = [523.0, 587.0, 659.0, 784.0, 880.0, 1047.0, 1175.0, 1319.0];
/// A pellet continues the streak if it is eaten within this many seconds of the last.
const STREAK_SECONDS: f32 = 0.6;

/// The eaten pellets and dead snakes that are still being animated after the rules have removed them. Each has the
/// scene's time at which that happened.
#[derive(Default)]
pub struct Echoes {
    gulps: Vec<(f32, Seat, Vec2, Pellet)>,
    dead: Vec<(f32, Snake)>,
    streak: (f32, usize),
    /// The seat that killed the player. It is kept here because the game-over card is written before the predicted
    /// state has caught up with the death.
    pub killer: Option<Seat>,
}

impl SnakeView {
    pub(super) fn react(&mut self, event: Event, scene: &Scene<Arena>, sound: &Sound) {
        match event {
            Event::Ate(seat, at, pellet) => {
                if self.echoes.gulps.len() < MAX_KEPT {
                    self.echoes.gulps.push((scene.seconds(), seat, at, pellet));
                }
                if scene.seat() == Some(seat) {
                    let (last, step) = self.echoes.streak;
                    let step = if scene.seconds() - last < STREAK_SECONDS { step + 1 } else { 0 };
                    self.echoes.streak = (scene.seconds(), step);
                    let hertz = SCALE[step % SCALE.len()];
                    sound.play(Tone::sine([hertz, hertz * 1.12], 0.09).volume(0.06 * pellet.radius()));
                }
            }
            Event::Dashed(seat) if scene.seat() == Some(seat) => {
                sound.play(Tone::noise([400.0, 2600.0], 0.4).volume(0.3))
            }
            Event::Dashed(_) => {}
            Event::Died(snake) => self.show_death(snake, scene, sound),
        }
    }

    fn show_death(&mut self, snake: Snake, scene: &Scene<Arena>, sound: &Sound) {
        let (head, colour) = (snake.head(), Self::colour(snake.seat));
        self.particles.shock(head, 25.0 + 4.0 * snake.radius(), Colour::PAPER);
        self.particles.burst(head, 14, 70.0, 3.0, colour);
        for at in snake.body.points().step_by(20) {
            self.particles.burst(at, 2, 26.0, 0.45 * snake.radius(), colour);
        }
        let volume = 0.7 * (1.0 - head.distance(self.centre) / 500.0);
        sound.play(Tone::noise([1800.0, 200.0], 0.3).volume(volume));
        sound.play(Tone::sine([240.0, 60.0], 0.3).volume(volume));
        if scene.seat() == Some(snake.seat) {
            self.shake.add(7.0);
            self.echoes.killer = snake.killer;
        } else if snake.killer.is_some() && snake.killer == scene.seat() {
            self.shake.add(3.0);
            let cheer = words::kill(&scene.label(snake.seat, super::LABEL_COLUMNS), scene.lang());
            self.particles.word(self.centre - Vec2::Y * 45.0, &cheer, 24.0 / self.zoom, Colour::GOLD);
            sound.cheer();
        }
        if self.echoes.dead.len() < MAX_KEPT {
            self.echoes.dead.push((scene.seconds(), snake));
        }
    }

    /// Draws eaten pellets flying into mouths, and dead snakes fading away.
    pub(super) fn draw_echoes(&self, pen: &Pen, scene: &Scene<Arena>, window: Window) {
        pen.glowing(|| {
            for &(since, seat, at, pellet) in &self.echoes.gulps {
                let share = (scene.seconds() - since) / GULP_SECONDS;
                let mouth = scene.position(seat).map_or(at, |head| head.truncate());
                self.field.pellet(pen, at.lerp(mouth, share), pellet, 1.0 - 0.6 * share);
            }
            for (since, snake) in &self.echoes.dead {
                let left = 1.0 - (scene.seconds() - since) / FADE_SECONDS;
                pen.faded(0.6 * left * left, || {
                    self.skins.draw(pen, &Figure::new(snake, snake.head(), 1.0), window)
                });
            }
        });
    }
}

impl Echoes {
    pub fn expire(&mut self, seconds: f32) {
        self.gulps.retain(|(since, ..)| seconds - since < GULP_SECONDS);
        self.dead.retain(|(since, _)| seconds - since < FADE_SECONDS);
    }
}
