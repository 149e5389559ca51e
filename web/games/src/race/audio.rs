//! The sounds of the engine, the tyres and the starting lights.

use super::traces::is_skidding;
use warpback_games::race::{Car, Phase, Race, tuning::TOP_SPEED};
use warpback_web::{Sound, Tone};

const GEARS: f32 = 4.0;

#[derive(Default)]
pub struct Audio {
    /// The scene's time, in seconds, at which the next tyre sound may play.
    tyres_at: f32,
    /// The seconds that were left on the countdown at the last beep.
    count: u32,
    was_boosting: bool,
}

impl Audio {
    pub fn play(
        &mut self,
        sound: &Sound,
        race: &Race,
        (car, is_off_road): (&Car, bool),
        has_gas: bool,
        seconds: f32,
    ) {
        // The engine's pitch climbs through each gear, and drops at the change.
        let geared = car.velocity.length() / TOP_SPEED * GEARS;
        let gear = geared.floor().min(GEARS - 1.0);
        let revs = if race.phase == Phase::Countdown && has_gas { 0.9 } else { geared - gear };
        sound.hum(48.0 + 15.0 * gear + 62.0 * revs, if has_gas { 0.26 } else { 0.14 });

        if seconds >= self.tyres_at && car.velocity.length() > 5.0 {
            self.tyres_at = seconds + 0.09;
            if is_off_road {
                sound.play(Tone::noise([420.0, 260.0], 0.22).volume(0.5));
            } else if is_skidding(car) {
                let hertz = 880.0 + 22.0 * car.slide().abs();
                sound.play(Tone::triangle([hertz, hertz * 0.95], 0.24).volume(0.09));
            }
        }
        if !std::mem::replace(&mut self.was_boosting, car.boost > 0) && car.boost > 0 {
            sound.play(Tone::noise([600.0, 4200.0], 0.6).volume(0.6));
        }
        let count = if race.phase == Phase::Countdown {
            race.ends_at.saturating_sub(race.now).div_ceil(60).max(1)
        } else {
            0
        };
        if std::mem::replace(&mut self.count, count) != count {
            sound.play(
                if count == 0 { Tone::sine([880.0; 2], 0.7) } else { Tone::sine([440.0; 2], 0.3) }
                    .volume(0.6),
            );
        }
    }
}
