//! The sound and the flash that mark a *warp*: a correction so large that the player's body snaps to its authoritative
//! position. They are the same in every game, so that the jump is not taken for a bug in the rules.

use crate::{Colour, Paint, Pen, Sound, Tone, scene::Presentation};
use warpback_core::math::Vec2;

const SECONDS: f32 = 0.6;

#[derive(Default)]
pub struct WarpCue {
    seconds_left: f32,
}

impl WarpCue {
    pub fn fire(&mut self, sound: &Sound) {
        self.seconds_left = SECONDS;
        sound.play(Tone::triangle([1400.0, 180.0], 0.12).volume(0.5));
        sound.play(Tone::sine([220.0, 1100.0], 0.25).volume(0.4).after(0.08));
    }

    pub fn draw(
        &mut self,
        pen: &Pen,
        Presentation { frame_seconds, seconds_over_cap, reduces_motion, .. }: Presentation,
    ) {
        if self.seconds_left <= 0.0 {
            return;
        }
        let strength = self.seconds_left / SECONDS;
        let half = pen.size() / 2.0;
        self.seconds_left -= frame_seconds + seconds_over_cap;
        pen.faded(strength * 1.6, || {
            if !reduces_motion {
                let glow = [(0.6, Colour::TEAL.alpha(0.0)), (1.0, Colour::TEAL.alpha(0.8))];
                pen.moved(half, 0.0, half, || {
                    pen.rect(Vec2::NEG_ONE, Vec2::splat(2.0), Paint::Radial(Vec2::ZERO, 1.3, &glow))
                });
                pen.ring(half, 40.0 + half.min_element() * strength * strength * strength, 5.0, Colour::TEAL);
            }
            pen.text("WARP", pen.play_area().at(0.5, 0.27), 44.0, Colour::TEAL);
        });
    }
}
