//! The visual effects and sounds of sumo's events.

use super::{SumoView, words};
use warpback_core::{Seat, math::Vec2};
use warpback_games::sumo::{Event, Stage, Sumo};
use warpback_web::{Colour, Scene, Sound, Tone, View};

/// The closing speed, in units a tick, at which a hit's effects are at their strongest.
const HARDEST_HIT: f32 = 20.0;
/// Sounds fade to nothing at this many units from the camera.
const EARSHOT: f32 = 1500.0;
const DUST: Colour = Colour::hex(0xf7e2b8);

impl SumoView {
    pub(super) fn react(&mut self, event: Event, scene: &Scene<Sumo>, sound: &Sound) {
        let position = |seat| scene.game().ball(seat).map_or(Vec2::ZERO, |ball| ball.position);
        let listener = self.camera.centre();
        let loudness = |seat| match scene.seat() == Some(seat) {
            true => 1.0,
            false => 0.5 * (1.0 - position(seat).distance(listener) / EARSHOT),
        };
        match event {
            Event::Hit(seats, at, speed) => {
                let force = (speed / HARDEST_HIT).min(1.0);
                for seat in seats {
                    self.mood(seat).hit((at - position(seat)).normalize_or_zero() * force);
                    self.particles.burst(
                        at,
                        2 + (force * 7.0) as u32,
                        60.0 + force * 170.0,
                        11.0,
                        Self::colour(seat),
                    );
                    if scene.seat() == Some(seat) {
                        self.camera.shake.add(force * 20.0);
                    }
                }
                self.particles.shock(at, 45.0 + force * 120.0, Colour::PAPER);
                let volume = loudness(seats[0]).max(loudness(seats[1])) * (0.3 + 0.7 * force);
                sound.play(Tone::sine([210.0 - force * 70.0, 48.0], 0.14 + force * 0.16).volume(volume));
                sound.play(Tone::noise([2600.0, 400.0], 0.07).volume(volume * 0.6));
            }
            Event::Landed(seat) => {
                self.mood(seat).hit(Vec2::Y * 0.34);
                self.particles.shock(position(seat), 150.0, DUST);
                self.particles.burst(position(seat), 12, 150.0, 13.0, DUST);
                sound.play(Tone::sine([120.0, 42.0], 0.3).volume(loudness(seat)));
                let is_waiting = scene.game().rounds.as_ref().is_some_and(|it| it.stage == Stage::Waiting);
                if scene.seat() == Some(seat) && !is_waiting {
                    self.camera.shake.add(10.0);
                    self.pushed_out_by = None;
                    let go = scene.lang().pick("Go!", "はっけよい！");
                    self.particles.word(position(seat) - Vec2::Y * 90.0, go, 56.0, Colour::PAPER);
                }
            }
            Event::Boosted(seat) => {
                self.particles.burst(position(seat), 5, 100.0, 12.0, DUST);
                sound.play(Tone::noise([500.0, 3200.0], 0.35).volume(loudness(seat) * 0.4));
            }
            Event::Fell(seat, by) => {
                self.particles.burst(position(seat), 14, 200.0, 12.0, Self::colour(seat));
                sound.play(Tone::sine([820.0, 130.0], 0.65).volume(loudness(seat) * 0.35));
                self.credit(seat, by, scene, sound);
            }
        }
    }

    fn credit(&mut self, victim: Seat, by: Option<Seat>, scene: &Scene<Sumo>, sound: &Sound) {
        let winner = by.map(|seat| scene.name(seat));
        self.news = (words::fall(&scene.name(victim), winner.as_deref(), scene.lang()), scene.seconds());
        if scene.seat() == Some(victim) {
            self.pushed_out_by = winner;
        } else if let Some(at) = by.filter(|_| by == scene.seat()).and_then(|seat| scene.position(seat)) {
            let cheer = scene.lang().pick("Knock-out!", "白星！");
            self.particles.word(at.truncate() - Vec2::Y * 100.0, cheer, 60.0, Colour::GOLD);
            self.particles.burst(at.truncate(), 22, 280.0, 10.0, Colour::GOLD);
            sound.cheer();
        }
    }
}
