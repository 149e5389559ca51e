//! The view. This file has the controls and the order of a frame.
//!
//! | File | Holds |
//! |---|---|
//! | `assets.rs` | the pictures and the sounds, and which frame is which |
//! | `camera.rs` | the camera |
//! | `scenery.rs` | the map and the pickups |
//! | `actors.rs` | the fighters and their shots |
//! | `feedback.rs` | the effects and sounds of events |
//! | `hud.rs` | the score, the names and the arrows to enemies |
//! | `words.rs` | the text, in English and Japanese |

mod actors;
mod assets;
mod camera;
mod feedback;
mod hud;
mod scenery;
mod words;

use crate::rules::{Arena, Event, Input, Phase, Shooter, Team};
use actors::Actors;
use camera::Camera;
use feedback::Feedback;
use warpback_core::{Level, Seat, Standing};
use warpback_web::{Colour, Controls, GameOver, Lang, Pen, Scene, Sound, Text, View};

/// The presentation state. Nothing in it affects the rules.
#[derive(Default)]
pub struct ShooterView {
    camera: Camera,
    actors: Actors,
    feedback: Feedback,
}

impl View for ShooterView {
    type Game = Shooter;

    const AIMS: bool = true;
    const BUTTONS: &'static [&'static [&'static str]] = &[&["Space"]];

    fn text(lang: Lang) -> Text {
        words::text(lang)
    }

    fn bot_name(seat: Seat, lang: Lang) -> String {
        words::bot_name(seat, lang)
    }

    fn input(&mut self, controls: &Controls, game: &Shooter, seat: Seat) -> Input {
        let second_stick = controls.second_stick().tilt();
        self.camera.lean = second_stick;
        // Bots play between matches, so an input would only cost bytes.
        let Some(own) = game.fighter(seat).filter(|_| game.phase != Phase::Demo) else {
            return Input::default();
        };
        Input {
            walk: controls.stick(),
            aim: controls.aim_from(own.position),
            is_firing: controls.click() || controls.button(0) || second_stick.length() > 0.0,
        }
    }

    fn event(&mut self, event: Event, scene: &Scene<Shooter>, sound: &Sound) {
        self.react(event, scene, sound);
    }

    fn animate(&mut self, scene: &Scene<Shooter>, sound: &Sound) {
        let is_playing = matches!(scene.game().phase, Phase::Playing(_));
        sound.play_music(assets::MUSIC.volume(if is_playing { 0.3 } else { 0.18 }));
    }

    fn draw(&mut self, scene: &Scene<Shooter>, pen: &Pen) {
        let Some(arena) = scene.game().arena() else {
            return;
        };
        self.camera.follow(scene, pen.play_area());
        self.camera.look(pen, || {
            scenery::draw_ground(arena, pen);
            scenery::draw_pickups(arena, scene, pen);
            self.actors.draw(scene, pen);
            scenery::draw_treetops(arena, pen);
            self.feedback.particles.draw(pen, scene.frame_seconds());
        });
        if scene.game().phase != Phase::Demo {
            hud::draw(&self.camera, scene, pen);
            self.feedback.draw(scene, pen);
        }
    }

    fn draw_level(level: &Level, pen: &Pen) {
        let Some(arena) = level.tables::<Arena>() else {
            return;
        };
        let zoom = (pen.size() / arena.size()).min_element();
        pen.camera(arena.size() / 2.0, zoom, || {
            scenery::draw_ground(&arena, pen);
            scenery::draw_treetops(&arena, pen);
        });
    }

    fn game_over(&mut self, standing: Standing, scene: &Scene<Shooter>) -> GameOver {
        let game = scene.confirmed();
        let own = scene.seat().and_then(|seat| game.fighter(seat));
        let is_won = own.is_some_and(|own| game.leader() == Some(own.team));
        let summary = words::summary(game.scores, standing, scene.lang());
        GameOver::new(words::result(game.leader(), scene.lang()), summary).won(is_won)
    }
}

fn colour_of(team: Team) -> Colour {
    ShooterView::team_colour(team as u8)
}
