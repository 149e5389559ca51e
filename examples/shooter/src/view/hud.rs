//! Draws the score, the names, health and the arrows to enemies. These are in CSS pixels, so that they
//! can be read at any zoom.

use super::{actors::position_of, assets, camera::Camera, colour_of, words};
use crate::rules::{Fighter, Phase, Shooter, Status, Team, tuning::*};
use warpback_core::{Game, math::Vec2};
use warpback_web::{Colour, Pen, Scene};

/// How far above a fighter's position its health is, in the map's pixels.
const OVERHEAD: Vec2 = Vec2::new(0.0, -16.0);
const PIP: Vec2 = Vec2::new(3.0, 2.0);
const ARROW_INSET: f32 = 14.0;
/// How long the aim of the match is shown at its start.
const BRIEFING_TICKS: u32 = 150;

pub fn draw(camera: &Camera, scene: &Scene<Shooter>, pen: &Pen) {
    let game = scene.game();
    let own = scene.seat().and_then(|seat| game.fighter(seat));
    let area = pen.play_area();
    for fighter in game.fighters.iter().filter(|fighter| fighter.is_alive()) {
        let position = position_of(fighter, scene);
        let overhead = camera.to_screen(position + OVERHEAD);
        if overhead == overhead.clamp(Vec2::ZERO, pen.size()) {
            draw_tag(fighter, overhead, camera.zoom, scene, pen);
        }
        let offset = camera.to_screen(position) - area.centre();
        let is_enemy = own.is_some_and(|own| own.team != fighter.team);
        if is_enemy && offset.abs().cmpgt(area.size / 2.0).any() {
            draw_arrow(fighter.team, offset, pen);
        }
    }
    draw_score(scene, pen);
    draw_banner(own, scene, pen);
}

fn draw_tag(fighter: &Fighter, overhead: Vec2, zoom: f32, scene: &Scene<Shooter>, pen: &Pen) {
    let colour = colour_of(fighter.team).mix(Colour::PAPER, 0.25);
    let pitch = PIP.x + 1.0;
    let size = Vec2::new(pitch * f32::from(FULL_HEALTH) + 1.0, PIP.y + 2.0);
    pen.moved(
        (overhead - size * zoom / 2.0).round(),
        0.0,
        Vec2::splat(zoom),
        || {
            pen.rect(Vec2::ZERO, size, Colour::INK);
            for pip in 0..fighter.health.min(FULL_HEALTH) {
                pen.rect(Vec2::new(1.0 + pitch * f32::from(pip), 1.0), PIP, colour);
            }
        },
    );
    let is_own = scene.seat() == Some(fighter.seat);
    let (height, colour) = if is_own {
        (13.0, Colour::GOLD)
    } else {
        (11.0, Colour::PAPER)
    };
    let above = overhead - Vec2::Y * (size.y * zoom / 2.0 + 8.0);
    pen.text(&scene.label(fighter.seat, 12), above, height, colour);
}

/// Points from the edge of the play area to someone who is `offset` from its middle.
fn draw_arrow(team: Team, offset: Vec2, pen: &Pen) {
    let area = pen.play_area();
    let share = ((area.size / 2.0 - ARROW_INSET) / offset.abs()).min_element();
    let arrow = assets::arrow(team).turned(offset.to_angle());
    pen.faded(0.4 + share, || {
        pen.image(
            arrow,
            area.centre() + offset * share,
            assets::SPRITE_SIZE * 2.0,
        )
    });
}

/// The score is the confirmed one, so that it never counts down again.
fn draw_score(scene: &Scene<Shooter>, pen: &Pen) {
    let centre = pen.play_area().at(0.5, 0.0) + Vec2::Y * 26.0;
    let limit = scene.game().settings.score_limit;
    let is_confirmed = scene.confirmed().phase != Phase::Demo;
    pen.plate(
        centre,
        Vec2::new(184.0, 42.0),
        11.0,
        Colour::INK.alpha(0.85),
    );
    for (team, side) in [(Team::Red, -1.0), (Team::Blue, 1.0)] {
        let score = if is_confirmed {
            scene.confirmed().scores[team as usize]
        } else {
            0
        };
        let position = centre + Vec2::X * side * 62.0;
        pen.plate(position, Vec2::new(52.0, 34.0), 8.0, colour_of(team));
        pen.text(&score.to_string(), position + Vec2::Y, 24.0, Colour::PAPER);
    }
    let seconds = match scene.game().phase {
        Phase::Playing(ticks_left) => ticks_left.div_ceil(Shooter::TICK_HZ),
        _ => 0,
    };
    let clock = format!("{}:{:02}", seconds / 60, seconds % 60);
    pen.text(&clock, centre - Vec2::Y * 7.0, 16.0, Colour::PAPER);
    pen.text(
        &words::limit(limit, scene.lang()),
        centre + Vec2::Y * 11.0,
        10.0,
        Colour::GOLD,
    );
}

fn draw_banner(own: Option<&Fighter>, scene: &Scene<Shooter>, pen: &Pen) {
    let (game, lang) = (scene.game(), scene.lang());
    // This is below the player, and above the thumbs of a phone.
    let position = pen.play_area().centre() + Vec2::Y * 50.0;
    let show = |line: &str, height, colour| pen.caption(line, position, height, colour);
    if let Phase::Over(_) = scene.confirmed().phase {
        let winner = scene.confirmed().leader();
        return show(
            words::result(winner, lang),
            40.0,
            winner.map_or(Colour::PAPER, colour_of),
        );
    }
    let (Phase::Playing(ticks_left), Some(own)) = (game.phase, own.filter(|_| !scene.is_replay()))
    else {
        return;
    };
    let has_enemy = game
        .fighters
        .iter()
        .any(|it| it.team != own.team && it.status != Status::Absent);
    if let Status::Down { ticks_left, .. } = own.status {
        show(
            &words::respawn(ticks_left / Shooter::TICK_HZ + 1, lang),
            22.0,
            Colour::PAPER,
        );
    } else if ticks_left > MATCH_TICKS - BRIEFING_TICKS {
        show(
            words::briefing(own.team, lang),
            22.0,
            colour_of(own.team).mix(Colour::PAPER, 0.55),
        );
    } else if !has_enemy {
        show(words::no_enemy(lang), 16.0, Colour::PAPER);
    }
}
