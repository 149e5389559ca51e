//! What the page says about a round: how many are left, what the player is waiting for, and who won.

use super::words;
use warpback_core::{Game, Standing, math::Vec2};
use warpback_games::sumo::{Rounds, Stage, Sumo, tuning::PLATFORM_RADIUS};
use warpback_web::{Colour, GameOver, Pen, Scene};

/// The warning about the ring shows until that has lost this many units of its radius.
const WARNING_UNITS: f32 = 80.0;

/// Draws the count of balls that are left at `top`, and a line under it if the player needs one.
pub fn draw(rounds: &Rounds, scene: &Scene<Sumo>, pen: &Pen, top: Vec2) {
    if rounds.stage == Stage::Fighting && !rounds.is_practice() {
        let left = scene.game().balls.iter().filter(|ball| ball.is_standing()).count();
        pen.text(&words::left(left, scene.lang()), top, 28.0, Colour::PAPER);
    }
    if let Some(line) = caption(rounds, scene) {
        pen.caption(line, top + Vec2::Y * 62.0, 15.0, Colour::GOLD);
    }
}

fn caption(rounds: &Rounds, scene: &Scene<Sumo>) -> Option<&'static str> {
    let (game, lang) = (scene.game(), scene.lang());
    let seat = scene.seat().filter(|_| !scene.is_replay())?;
    let has_begun_to_shrink = (PLATFORM_RADIUS - WARNING_UNITS..PLATFORM_RADIUS).contains(&game.radius);
    match rounds.stage {
        Stage::Waiting | Stage::Over(_) if game.lobby().is_some() => None,
        Stage::Waiting => Some(words::move_to_start(lang)),
        _ if !rounds.is_entered(seat) => Some(words::next_round(lang)),
        Stage::Over(_) => None,
        Stage::Fighting if !game.ball(seat)?.is_standing() => Some(words::out(lang)),
        Stage::Fighting if has_begun_to_shrink => Some(words::shrinking(lang)),
        Stage::Fighting => rounds.is_practice().then(|| words::practice(lang)),
    }
}

pub fn game_over(rounds: &Rounds, standing: Standing, scene: &Scene<Sumo>) -> GameOver {
    let lang = scene.lang();
    let summary = words::round_summary(standing, lang);
    match rounds.stage {
        _ if rounds.is_practice() => words::practice_over(lang),
        Stage::Over(Some(winner)) if scene.seat() == Some(winner) => {
            GameOver::new(words::round_won(lang), summary).won(true)
        }
        Stage::Over(Some(winner)) => GameOver::new(words::round_lost(&scene.name(winner), lang), summary),
        _ => GameOver::new(words::round_drawn(lang), summary),
    }
}
