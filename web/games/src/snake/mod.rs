//! Snake's view, drawn with Canvas 2D. The game uses the Nearby mode, so the view has only the snakes and pellets in
//! the player's area of interest, and draws the minimap from the overview. This file has the controls, the camera and
//! the order of a frame.
//!
//! | File | Holds |
//! |---|---|
//! | `field.rs` | the ground, the wall and the food |
//! | `skin.rs` | the snakes |
//! | `feedback.rs` | the effects and sounds of events |
//! | `minimap.rs` | the minimap |
//! | `words.rs` | the text, in English and Japanese |

mod feedback;
mod field;
mod minimap;
mod skin;
mod words;

use feedback::Echoes;
use field::{Field, Window};
use skin::{Figure, Skins};
use warpback_core::{
    Game, Seat, Standing, Stick,
    math::{Vec2, sin},
};
use warpback_games::snake::{Arena, Event, Input, Snake, Steer, tuning::SPECTATOR_SIGHT};
use warpback_web::{Colour, Controls, GameOver, Lang, Particles, Pen, Scene, Shake, Sound, Text, View};

/// A name over a snake is cut at this many half-width columns.
const LABEL_COLUMNS: usize = 16;

/// Snake's presentation state. Nothing in it affects the rules.
#[derive(Default)]
pub struct SnakeView {
    field: Field,
    skins: Skins,
    particles: Particles,
    echoes: Echoes,
    shake: Shake,
    centre: Vec2,
    /// The camera's scale, in pixels a unit.
    zoom: f32,
    /// The distance from the camera's centre to the canvas's furthest corner, in units.
    sight: f32,
    /// The life of the snake that the camera follows. When it changes, the camera cuts.
    life: Option<u32>,
}

impl View for SnakeView {
    type Game = Arena;

    const BUTTONS: &'static [&'static [&'static str]] = &[&["Space"]];

    fn text(lang: Lang) -> Text {
        words::text(lang)
    }

    /// Bots are numbered from the highest seat, because they fill the seats from the top down. In a small room they are
    /// numbered from the lowest, so that their numbers stay small.
    fn bot_name(seat: Seat, _: Lang) -> String {
        let from_top = Arena::SEATS.most().saturating_sub(seat.0);
        format!("NPC {}", u32::from(from_top).min(u32::from(seat.0) + 1))
    }

    fn input(&mut self, controls: &Controls, _: &Arena, _: Seat) -> Input {
        let keys = controls.arrows();
        let steer = match keys.x {
            ..0.0 => Steer::LEFT,
            1.0.. => Steer::RIGHT,
            _ if keys != Vec2::ZERO => Steer::default(),
            _ if controls.stick() != Stick::default() => Steer::towards(controls.stick().tilt()),
            _ => Steer::towards(controls.aim_in_play_area().tilt()),
        };
        Input { steer, dash: controls.button(0) || controls.click() || keys.y < 0.0 }
    }

    fn event(&mut self, event: Event, scene: &Scene<Arena>, sound: &Sound) {
        self.react(event, scene, sound);
    }

    fn game_over(&mut self, standing: Standing, scene: &Scene<Arena>) -> GameOver {
        let killer = self.echoes.killer.take().or(own(scene).and_then(|snake| snake.killer));
        words::game_over(standing, killer.map(|seat| scene.name(seat)).as_deref(), scene.lang())
    }

    fn draw(&mut self, scene: &Scene<Arena>, pen: &Pen) {
        let off_centre = pen.size() / 2.0 - pen.play_area().centre();
        self.follow(scene, pen.size() / 2.0 + off_centre.abs());
        self.echoes.expire(scene.seconds());
        let window = Window {
            centre: self.centre + self.shake.offset(scene) + off_centre / self.zoom,
            half: pen.size() / 2.0 / self.zoom,
        };
        let mut figures: Vec<Figure> = Vec::new();
        for snake in scene.game().living() {
            let head = scene.position(snake.seat).map_or(snake.head(), |head| head.truncate());
            let index = if Some(snake.seat) == scene.seat() { figures.len() } else { 0 };
            figures.insert(index, Figure::new(snake, head, scene.fraction()));
        }

        pen.camera(window.centre, self.zoom, || {
            self.field.ground(pen, window);
            self.field.wall(pen, window, scene.game().radius(), scene.seconds());
            pen.glowing(|| self.field.food(pen, window, scene.game(), scene.seconds()));
            self.draw_echoes(pen, scene, window);
            figures.iter().for_each(|figure| self.skins.underlay(pen, figure, window, scene.seconds()));
            for figure in &figures {
                let blink = if figure.snake.is_faded {
                    0.35
                } else {
                    0.55 + 0.2 * sin(f32::from(figure.snake.hatching) * 0.3)
                };
                match figure.snake.is_solid() {
                    true => self.skins.draw(pen, figure, window),
                    false => pen.faded(blink, || self.skins.draw(pen, figure, window)),
                }
            }
            for figure in figures.iter().filter(|figure| window.shows(figure.head(), 60.0)) {
                self.label(figure, scene, pen);
            }
            self.particles.draw(pen, scene.frame_seconds());
        });
        minimap::draw(pen, scene, self.centre);
        score(scene, pen);
        if own(scene).is_some_and(|snake| snake.is_faded) {
            pen.caption(words::faded(scene.lang()), pen.play_area().at(0.5, 0.36), 16.0, Colour::PAPER);
        }
    }
}

impl SnakeView {
    /// Moves the camera to keep the head exactly in the centre of the play area, which is where the mouse aims from.
    /// `reach` is the offset from there to the canvas's furthest corner, in pixels.
    fn follow(&mut self, scene: &Scene<Arena>, reach: Vec2) {
        let own = own(scene);
        let sight = own.map_or(SPECTATOR_SIGHT, Snake::sight);
        let life = own.map(|snake| snake.life);
        if std::mem::replace(&mut self.life, life) != life || self.sight == 0.0 {
            self.centre = own.map_or(Vec2::ZERO, Snake::head);
            self.sight = sight * if own.is_some() { 0.7 } else { 1.0 };
        }
        self.centre = match own.map(|snake| (snake, scene.position(snake.seat))) {
            Some((_, Some(head))) => head.truncate(),
            Some((dead, None)) => self.centre.lerp(dead.head(), scene.ease(0.3)),
            None => Vec2::ZERO,
        };
        self.sight += (sight - self.sight) * scene.ease(0.5);
        self.zoom = reach.length() / self.sight;
    }

    fn label(&self, figure: &Figure, scene: &Scene<Arena>, pen: &Pen) {
        let (snake, head) = (figure.snake, figure.head());
        let (height, colour) = match (Some(snake.seat) == scene.seat(), snake.is_bot) {
            (true, _) => (13.0, Colour::GOLD),
            (_, false) => (13.0, Colour::PAPER),
            (_, true) => (10.0, Colour::hex(0xa79fd6)),
        };
        // The name goes on the side of the head that is away from the body.
        let side = (snake.direction().y * 4.0 + 1.5).clamp(-1.0, 1.0);
        let beside = Vec2::Y * side * (snake.radius() + (height + 4.0) / self.zoom);
        pen.text(&scene.label(snake.seat, LABEL_COLUMNS), head + beside, height / self.zoom, colour);
        if let Some(ghost) = scene.ghost(snake.seat).filter(|_| !snake.is_bot) {
            pen.ghost(ghost.truncate(), snake.radius() * 1.3);
        }
    }
}

fn own<'a>(scene: &Scene<'a, Arena>) -> Option<&'a Snake> {
    scene.game().snake(scene.seat()?)
}

fn score(scene: &Scene<Arena>, pen: &Pen) {
    let Some(snake) = own(scene).filter(|snake| snake.is_alive) else { return };
    let top = pen.play_area().at(0.5, 0.0) + Vec2::Y * 24.0;
    pen.text(&snake.length().to_string(), top, 34.0, Colour::PAPER);
    if let Some(rank) = scene.game().standing(snake.seat).and_then(|standing| standing.rank) {
        let count = u32::from(scene.game().overview.count);
        let line = words::rank(rank, count, scene.lang());
        pen.text(
            &line,
            top + Vec2::Y * 28.0,
            13.0,
            if rank <= (count / 2).min(10) { Colour::GOLD } else { Colour::hex(0xc9c2ee) },
        );
    }
}
