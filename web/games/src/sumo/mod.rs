//! Sumo's view, drawn with Canvas 2D. The game uses the Mirror mode, so the view draws the predicted state of every
//! ball. This file has the controls, the labels and the order of a frame.
//!
//! | File | Holds |
//! |---|---|
//! | `camera.rs` | the camera |
//! | `stage.rs` | the ring and the sky |
//! | `wrestler.rs` | the balls |
//! | `rounds.rs` | the captions and the game-over card of a round |
//! | `feedback.rs` | the effects and sounds of events |
//! | `words.rs` | the text, in English and Japanese |

mod camera;
mod feedback;
mod rounds;
mod stage;
mod words;
mod wrestler;

use camera::Camera;
use warpback_core::{Game, Seat, Standing, math::Vec2};
use warpback_games::sumo::{Event, Input, Phase, Sumo, tuning::PLATFORM_RADIUS};
use warpback_web::{
    Colour, Controls, GameOver, Lang, Particles, Pen, Scene, Sound, Text, View, format_tenths,
};
use wrestler::{Mood, Wrestler};

const NEWS_SECONDS: f32 = 2.5;
/// The markers for rivals who are off the screen are this many pixels inside the play area.
const MARKER_INSET: f32 = 14.0;

/// Sumo's presentation state. Nothing in it affects the rules.
#[derive(Default)]
pub struct SumoView {
    camera: Camera,
    moods: [Mood; Sumo::SEATS.most() as usize],
    particles: Particles,
    /// The line of text about the last fall, and the scene's time when it happened.
    news: (String, f32),
    pushed_out_by: Option<String>,
}

impl View for SumoView {
    type Game = Sumo;

    const BUTTONS: &'static [&'static [&'static str]] = &[&["Space"]];

    fn text(lang: Lang) -> Text {
        words::text(lang)
    }

    fn bot_name(seat: Seat, lang: Lang) -> String {
        words::bot_name(seat, lang)
    }

    fn input(&mut self, controls: &Controls, _: &Sumo, _: Seat) -> Input {
        Input { stick: controls.stick(), turbo: controls.button(0) }
    }

    fn event(&mut self, event: Event, scene: &Scene<Sumo>, sound: &Sound) {
        self.react(event, scene, sound);
    }

    fn format_score(score: f64) -> String {
        format_tenths(score)
    }

    fn game_over(&mut self, standing: Standing, scene: &Scene<Sumo>) -> GameOver {
        if let Some(rounds) = &scene.confirmed().rounds {
            return rounds::game_over(rounds, standing, scene);
        }
        // After a reload the view has not seen the fall's event, but the game state still says who caused it.
        let by = || Some(scene.name(scene.game().ball(scene.seat()?)?.last_touched_by?));
        words::game_over(standing, self.pushed_out_by.take().or_else(by).as_deref(), scene.lang())
    }

    fn draw(&mut self, scene: &Scene<Sumo>, pen: &Pen) {
        for ((_, ball), mood) in scene.game().balls().zip(&mut self.moods) {
            mood.follow(ball, scene.ease(0.06), scene.real_frame_seconds());
        }
        let wrestlers = wrestlers(scene, &self.moods);
        let own =
            wrestlers.iter().find(|(seat, _)| Some(*seat) == scene.seat()).map(|(_, wrestler)| wrestler);
        self.camera.follow(own.map(|own| own.at), pen.play_area(), scene);

        stage::sky(pen, self.camera.centre(), scene.seconds());
        self.camera.look(pen, || draw_ring(&wrestlers, own, scene, pen));
        for (seat, wrestler) in wrestlers.iter().filter(|(_, it)| it.ball.is_playing() || it.ball.is_lifted())
        {
            self.label(*seat, wrestler, scene, pen);
        }
        self.camera.look(pen, || self.particles.draw(pen, scene.frame_seconds()));

        let top = pen.play_area().at(0.5, 0.0) + Vec2::Y * 24.0;
        if let Some(rounds) = &scene.game().rounds {
            rounds::draw(rounds, scene, pen, top);
        } else if let Some(standing) =
            scene.seat().filter(|_| own.is_some()).and_then(|seat| scene.game().standing(seat))
        {
            let colour = if own.is_some_and(|own| own.is_leader) { Colour::GOLD } else { Colour::PAPER };
            pen.text(&format_tenths(standing.score), top, 36.0, colour);
        }
        if own.is_some_and(|own| own.ball.is_lifted()) && !scene.is_replay() {
            pen.caption(words::lifted(scene.lang()), pen.play_area().at(0.5, 0.36), 16.0, Colour::PAPER);
        }
        let (line, since) = &self.news;
        pen.faded((since + NEWS_SECONDS - scene.seconds()) * 3.0, || {
            pen.caption(line, top + Vec2::Y * 32.0, 15.0, Colour::PAPER);
        });
    }
}

impl SumoView {
    fn mood(&mut self, seat: Seat) -> &mut Mood {
        let last = self.moods.len() - 1;
        &mut self.moods[seat.index().min(last)]
    }

    /// Draws a name over a ball that is on the screen, or a marker at the play area's edge for one that is not.
    fn label(&self, seat: Seat, wrestler: &Wrestler, scene: &Scene<Sumo>, pen: &Pen) {
        let (centre, half) = (pen.play_area().centre(), pen.play_area().size / 2.0);
        let from_centre = self.camera.to_screen(wrestler.at) - centre;
        if (from_centre.abs() - half).max_element() < wrestler.ball.radius * self.camera.zoom {
            let (height, colour) = match (Some(seat) == scene.seat(), wrestler.ball.is_bot()) {
                (true, _) => (15.0, Colour::GOLD),
                (_, false) => (15.0, Colour::PAPER),
                (_, true) => (11.0, Colour::hex(0xd8cdea)),
            };
            let at = self.camera.to_screen(wrestler.overhead()) - Vec2::Y * height * 0.6;
            return pen.text(&scene.name(seat), at, height, colour);
        }
        let at = centre + from_centre * ((half - MARKER_INSET) / from_centre.abs()).min_element();
        pen.moved(at, from_centre.to_angle(), Vec2::splat(8.0), || {
            let arrow = [Vec2::X, Vec2::new(-0.7, 0.85), Vec2::new(-0.7, -0.85), Vec2::X];
            pen.line(&arrow, 0.5, Colour::INK);
            pen.polygon(&arrow, wrestler.colour);
        });
    }
}

/// Every ball that is not out, sorted from the back of the ring to the front.
fn wrestlers<'a>(scene: &Scene<'a, Sumo>, moods: &'a [Mood]) -> Vec<(Seat, Wrestler<'a>)> {
    let leader = scene.game().leader();
    let mut all: Vec<(Seat, Wrestler)> = Vec::new();
    for ((seat, ball), mood) in scene.game().balls().zip(moods) {
        if !matches!(ball.phase, Phase::Out(_)) {
            let at = scene.position(seat).map_or(ball.position, |at| at.truncate());
            let (colour, is_leader) = (SumoView::colour(seat), leader == Some(seat));
            let wrestler = Wrestler {
                ball,
                mood,
                at,
                colour,
                is_leader,
                ring: scene.game().radius,
                fraction: scene.fraction(),
            };
            all.insert(all.partition_point(|(_, other)| other.at.y <= at.y), (seat, wrestler));
        }
    }
    all
}

fn draw_ring(wrestlers: &[(Seat, Wrestler)], own: Option<&Wrestler>, scene: &Scene<Sumo>, pen: &Pen) {
    // A falling ball is drawn behind the ring once most of it is over the edge.
    let is_below = |wrestler: &Wrestler| matches!(wrestler.ball.phase, Phase::Falling(10..));
    let all = || wrestlers.iter().map(|(_, wrestler)| wrestler);
    // The stage is drawn at its full size, and scaled as a round shrinks it.
    let scale = scene.game().radius / PLATFORM_RADIUS;
    pen.moved(Vec2::ZERO, 0.0, Vec2::splat(scale), || stage::underside(pen));
    stage::corner_lanterns(pen, scene.seconds());
    all().filter(|wrestler| is_below(wrestler)).for_each(|wrestler| wrestler.draw(pen, scene.seconds()));
    pen.moved(Vec2::ZERO, 0.0, Vec2::splat(scale), || {
        stage::surface(pen, own.map(|own| own.at / scale), scene.seconds())
    });
    all()
        .filter(|wrestler| !matches!(wrestler.ball.phase, Phase::Falling(_)))
        .for_each(|wrestler| wrestler.shadow(pen));
    own.into_iter().filter(|own| own.ball.is_playing()).for_each(|own| own.gauge(pen));
    all().filter(|wrestler| !is_below(wrestler)).for_each(|wrestler| wrestler.draw(pen, scene.seconds()));
    for (seat, wrestler) in wrestlers.iter().filter(|(_, wrestler)| !wrestler.ball.is_bot()) {
        scene.ghost(*seat).into_iter().for_each(|at| pen.ghost(at.truncate(), wrestler.ball.radius));
    }
}
