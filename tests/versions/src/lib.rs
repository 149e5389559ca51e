//! A dot that slides, in two releases whose rules differ: it moves as many units a tick as their version says.

use serde::{Deserialize, Serialize};
use warpback_core::{Game, Mirror, Place, Seat, Setup, Standing, Stick, Tick, math::Vec2};
use warpback_web::{Colour, Controls, Lang, Pen, Scene, Text, View};

/// Only the first seat has a dot.
#[derive(Clone, Serialize, Deserialize)]
pub struct Slide<const VERSION: u32>(Vec2);

impl<const VERSION: u32> Game for Slide<VERSION> {
    const NAME: &'static str = "slide";
    const RULES_VERSION: u32 = VERSION;
    type Input = Stick;
    type Command = ();
    type Event = ();
    type Replication = Mirror;

    fn new(_: &Setup) -> Self {
        Self(Vec2::ZERO)
    }

    fn step(&mut self, tick: &mut Tick<Self>) {
        self.0 += tick.input(Seat(0)).unwrap_or_default().tilt() * VERSION as f32;
    }

    fn place(&self, _: Seat) -> Option<Place> {
        Some(Place::flat(self.0, 0))
    }

    fn standing(&self, _: Seat) -> Option<Standing> {
        None
    }
}

#[derive(Default)]
struct SlideView;

impl View for SlideView {
    type Game = Slide<{ if cfg!(feature = "second") { 2 } else { 1 } }>;

    fn text(_: Lang) -> Text {
        Text::new("Slide", "Slide.")
    }

    fn input(&mut self, controls: &Controls, _: &Self::Game, _: Seat) -> Stick {
        controls.stick()
    }

    fn draw(&mut self, scene: &Scene<Self::Game>, pen: &Pen) {
        pen.disc(scene.game().0, 10.0, Colour::GOLD);
    }
}

warpback_web::export!(SlideView);
