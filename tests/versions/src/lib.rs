//! A game of one sliding dot, in two releases whose rules differ: the dot moves as many units a tick as the rules'
//! version says.
//!
//! It also panics on purpose. The room panics when the dot is steered up, when someone joins seat 2, and when it opens
//! with 3 seats. The page panics when the dot is steered down.

use serde::{Deserialize, Serialize};
use warpback_web::{HudPart, prelude::*};

const IS_RELAY: bool = !cfg!(target_arch = "wasm32");

/// The dot's position. Only the first seat steers it.
#[derive(Clone, Serialize, Deserialize)]
pub struct Slide<const VERSION: u32>(Vec2);

impl<const VERSION: u32> Game for Slide<VERSION> {
    const NAME: &'static str = "slide";
    const RULES_VERSION: u32 = VERSION;
    type Input = Stick;
    type Command = ();
    type Event = ();
    type Replication = Mirror;

    fn new(setup: &Setup) -> Self {
        assert!(setup.seats().len() != 3, "three is a crowd");
        Self(Vec2::ZERO)
    }

    fn step(&mut self, tick: &mut Tick<Self>) {
        self.0 += tick.input(Seat(0)).unwrap_or_default().tilt() * VERSION as f32;
        assert!(!IS_RELAY || self.0.y > -1.0, "the dot went up to {}", self.0.y);
    }

    fn join(&mut self, seat: Seat) {
        assert!(seat != Seat(2), "the third seat is broken");
    }

    fn place(&self, _: Seat) -> Option<Place> {
        Some(Place::flat(self.0))
    }
}

#[derive(Default)]
struct SlideView;

impl View for SlideView {
    type Game = Slide<{ if cfg!(feature = "second") { 2 } else { 1 } }>;

    /// The HUD leaves out scores and chat, which this game has no use for.
    const HUD: &'static [HudPart] = &[HudPart::Status, HudPart::Help, HudPart::Notices];

    fn input(&mut self, controls: &Controls, _: &Self::Game, _: Seat) -> Stick {
        controls.stick()
    }

    fn draw(&mut self, scene: &Scene<Self::Game>, pen: &Pen) {
        assert!(scene.game().0.y < 1.0, "the dot went down");
        pen.disc(scene.game().0, 10.0, Colour::GOLD);
    }
}

export!(SlideView);
