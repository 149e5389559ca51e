//! Dots: be the first to reach the gold dot.

use serde::{Deserialize, Serialize};
use warpback_web::prelude::*;

const FIELD: f32 = 500.0;
const RADIUS: f32 = 30.0;
const SPEED: f32 = 6.0;

/// The game state. Everything that the rules remember goes here.
#[derive(Clone, Serialize, Deserialize)]
pub struct Dots {
    spots: Vec<Vec2>,
    scores: Vec<u32>,
    prize: Vec2,
    dice: Dice,
}

impl Game for Dots {
    const NAME: &'static str = "dots";
    const SEATS: Seats = Seats::new(4, 16);
    type Input = Stick;
    type Command = ();
    type Event = ();
    type Replication = Mirror;

    fn new(setup: &Setup) -> Self {
        let mut dice = setup.dice();
        Self {
            spots: setup.seats().map(|_| dice.in_disc(FIELD)).collect(),
            scores: setup.seats().map(|_| 0).collect(),
            prize: Vec2::ZERO,
            dice,
        }
    }

    /// Runs 60 times a second: in the relay, which is the authoritative server, and in each page, to predict.
    fn step(&mut self, tick: &mut Tick<Self>) {
        for seat in tick.seats() {
            let spot = self.spots[seat];
            // A seat with nobody in it has no input, so it walks slowly to the prize as a bot.
            let amble = (self.prize - spot).normalize_or_zero() * 0.4;
            let way = tick.input(seat).map_or(amble, Stick::tilt);
            self.spots[seat] = (spot + way * SPEED).clamp_length_max(FIELD);
            if spot.distance(self.prize) < 2.0 * RADIUS {
                self.scores[seat] += 1;
                self.prize = self.dice.in_disc(FIELD);
                tick.emit(seat.0.into(), ());
            }
        }
    }

    fn join(&mut self, seat: Seat) {
        self.scores[seat] = 0;
    }

    fn place(&self, seat: Seat) -> Option<Place> {
        Some(Place::flat(self.spots[seat]))
    }

    fn standing(&self, seat: Seat) -> Option<Standing> {
        Some(Standing::new(self.scores[seat]))
    }
}

/// How the game looks, sounds and is controlled. This part runs only in the page.
#[derive(Default)]
struct DotsView;

impl View for DotsView {
    type Game = Dots;

    fn text(_: Lang) -> Text {
        Text::new("Dots", "Arrows or WASD: be the first to the gold dot.")
            .touch("Drag: be the first to the gold dot.", &[])
    }

    fn input(&mut self, controls: &Controls, _: &Dots, _: Seat) -> Stick {
        controls.stick()
    }

    fn draw(&mut self, scene: &Scene<Dots>, pen: &Pen) {
        pen.field(Vec2::splat(FIELD + RADIUS), || {
            pen.disc(Vec2::ZERO, FIELD + RADIUS, Colour::hex(0x3b3478));
            pen.disc(scene.game().prize, RADIUS, Colour::GOLD);
            for seat in scene.seats() {
                pen.player(scene, seat, RADIUS);
            }
        });
    }

    fn event(&mut self, (): (), _: &Scene<Dots>, sound: &Sound) {
        sound.play(Tone::triangle([660.0, 990.0], 0.15));
    }
}

export!(DotsView);
