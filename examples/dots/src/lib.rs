//! Dots: be the first to the gold one. `cargo run -p dots-host` serves it.

use serde::{Deserialize, Serialize};
use warpback_core::{Dice, Game, Mirror, Place, Seat, Setup, Standing, Stick, Tick, math::Vec2};
use warpback_web::{Colour, Controls, Lang, Pen, Scene, Text, View};

const FIELD: f32 = 500.0;
const RADIUS: f32 = 25.0;
const SPEED: f32 = 6.0;

/// The rules.
#[derive(Clone, Serialize, Deserialize)]
pub struct Dots {
    /// Position and score of each seat that has a person in it.
    players: Vec<Option<(Vec2, u32)>>,
    prize: Vec2,
    dice: Dice,
}

impl Game for Dots {
    const NAME: &'static str = "dots";
    type Input = Stick;
    type Command = ();
    type Event = ();
    type Replication = Mirror;

    fn new(setup: &Setup) -> Self {
        Self { players: vec![None; setup.seats().into()], prize: Vec2::X * 300.0, dice: setup.dice() }
    }

    fn step(&mut self, tick: &mut Tick<Self>) {
        for (seat, player) in (0..).map(Seat).zip(&mut self.players) {
            *player = tick.input(seat).map(|stick| {
                let (position, score) = player.unwrap_or_default();
                let has_won = position.distance(self.prize) < 2.0 * RADIUS;
                if has_won {
                    self.prize = self.dice.in_disc(FIELD);
                }
                ((position + stick.tilt() * SPEED).clamp_length_max(FIELD), score + u32::from(has_won))
            });
        }
    }

    fn place(&self, seat: Seat) -> Option<Place> {
        self.players.get(seat.index())?.map(|(position, _)| Place::flat(position, 0))
    }

    fn standing(&self, seat: Seat) -> Option<Standing> {
        self.players.get(seat.index())?.map(|(_, score)| Standing::new(score.into(), 0))
    }
}

#[derive(Default)]
struct DotsView;

impl View for DotsView {
    type Game = Dots;

    fn text(_: Lang) -> Text {
        Text::new("Dots", "Be the first to the gold dot.")
    }

    fn input(&mut self, controls: &Controls, _: &Dots, _: Seat) -> Stick {
        controls.stick()
    }

    fn draw(&mut self, scene: &Scene<Dots>, pen: &Pen) {
        pen.rect(Vec2::ZERO, pen.size(), Colour::INK);
        pen.camera(Vec2::ZERO, pen.size().min_element() / (2.3 * FIELD), || {
            pen.ring(Vec2::ZERO, FIELD + RADIUS, 4.0, Colour::PAPER);
            pen.disc(scene.game().prize, RADIUS, Colour::GOLD);
            for seat in (0..scene.game().players.len() as u16).map(Seat) {
                if let Some(position) = scene.position(seat) {
                    pen.disc(position.truncate(), RADIUS, Self::colour(seat));
                }
            }
        });
    }
}

warpback_web::export!(DotsView);
