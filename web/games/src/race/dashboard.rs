//! The HUD that is drawn over the race: rank, lap, times, speed, the minimap, the starting lights and warnings.

use super::{is_time_trial, map::Map, model::PHANTOM, results, words};
use std::f32::consts::PI;
use warpback_core::{Game, Seat, math::Vec2};
use warpback_games::race::{
    Car, Course, Entry, Phase, Race,
    tuning::{CHARGE_TICKS, COUNTDOWN_TICKS, TOP_SPEED},
};
use warpback_web::{Colour, Pen, Scene};

const GO: Colour = Colour::hex(0x4fd66b);
const BEHIND: Colour = Colour::hex(0xff8a80);
/// The gap between the play area's edge and what is drawn in it, in pixels.
const MARGIN: f32 = 10.0;
/// A notice is at least this many pixels from the top. That puts it under the small minimap, and on a low screen
/// still above the thumbs.
const NOTICE_TOP: f32 = 86.0;

pub struct Dashboard<'a> {
    pub scene: &'a Scene<'a, Race>,
    pub pen: &'a Pen,
    pub course: &'a Course,
    /// The seat that the camera follows.
    pub watched: Seat,
    /// Where the ghost is, and how many seconds the player is behind it.
    pub ghost: Option<Vec2>,
    pub gap: Option<f32>,
}

impl Dashboard<'_> {
    /// Draws everything along the top of the play area, since thumbs cover the bottom corners on a touch screen.
    pub fn draw(&self) {
        let (race, area) = (self.scene.game(), self.pen.play_area());
        let Some((entry, car)) = race.entries.get(self.watched.index()).zip(race.car(self.watched)) else {
            return;
        };
        if results::are_shown(self.scene) {
            return;
        }
        let is_small = area.size.x < 600.0 || area.size.y < 400.0;
        let (map, dial) =
            if is_small { (Vec2::new(68.0, 60.0), 27.0) } else { (Vec2::new(156.0, 118.0), 46.0) };
        self.minimap(area.corner + map / 2.0 + MARGIN, map);
        let dial_centre = match area.size.y < 300.0 && area.size.x > 480.0 {
            // On a low screen the right thumb's buttons reach the top.
            true => area.corner + Vec2::new(map.x + dial + 2.0 * MARGIN, dial + MARGIN),
            false => area.at(1.0, 0.0) + Vec2::new(-1.0, 1.0) * (dial + MARGIN),
        };
        self.speed(car, (dial_centre, dial));
        self.standing(entry, area.at(0.5, 0.0) + Vec2::new(4.0, 26.0));
        self.notices(car);
    }

    fn minimap(&self, centre: Vec2, size: Vec2) {
        let map = Map::new(self.course, centre, size);
        map.draw(self.pen, self.course);
        if let Some(at) = self.ghost {
            self.pen.disc(map.point(at), size.x / 36.0 + 2.5, Colour::INK);
            self.pen.disc(map.point(at), size.x / 36.0 + 1.0, PHANTOM);
        }
        let others = self.scene.seats().filter(|seat| *seat != self.watched);
        for (seat, at) in
            others.chain([self.watched]).filter_map(|seat| Some((seat, self.scene.position(seat)?)))
        {
            let radius = size.x / if seat == self.watched { 26.0 } else { 44.0 } + 1.0;
            self.pen.disc(map.point(at.truncate()), radius + 1.5, Colour::INK);
            self.pen.disc(map.point(at.truncate()), radius, Colour::of_seat(seat));
        }
    }

    /// Draws the speedometer. One arc shows the speed, and another outside it shows a drift's charge.
    fn speed(&self, car: &Car, (centre, radius): (Vec2, f32)) {
        let arc = |radius: f32, share: f32, colour: Colour| {
            let angles = [0.75 * PI, (0.75 + 1.5 * share.clamp(0.0, 1.0)) * PI];
            self.pen.arc(centre, radius, angles, radius * 0.14, colour);
        };
        self.pen.disc(centre, radius, Colour::INK.alpha(0.6));
        arc(radius * 0.84, 1.0, Colour::PAPER.alpha(0.2));
        arc(
            radius * 0.84,
            car.velocity.length() / TOP_SPEED / 1.15,
            if car.boost > 0 { Colour::VERMILION } else { Colour::GOLD },
        );
        if car.charge > 0 {
            let colours = [Colour::PAPER, Colour::GOLD, Colour::hex(0x6ad0ff)];
            arc(
                radius * 1.1,
                f32::from(car.charge) / f32::from(2 * CHARGE_TICKS),
                colours[usize::from(car.charge / CHARGE_TICKS).min(2)],
            );
        }
        self.pen.text(
            &((car.velocity.length() * 3.6) as u32).to_string(),
            centre,
            radius * 0.56,
            Colour::PAPER,
        );
        self.pen.text("km/h", centre + Vec2::Y * radius * 0.62, radius * 0.26, Colour::PAPER);
    }

    fn standing(&self, entry: &Entry, top: Vec2) {
        let (race, lang, pen) = (self.scene.game(), self.scene.lang(), self.pen);
        let rank = race.position(self.watched).unwrap_or(1);
        let left = top - Vec2::X * 52.0;
        if !is_time_trial(race) {
            pen.text(
                &words::ordinal(rank, lang),
                left,
                40.0,
                if rank == 1 { Colour::GOLD } else { Colour::PAPER },
            );
        }
        if let Some(gap) = self.gap {
            let (at, height) = if is_time_trial(race) { (left, 24.0) } else { (left + Vec2::Y * 33.0, 17.0) };
            pen.caption(&words::gap(gap), at, height, if gap > 0.0 { BEHIND } else { GO });
        }
        let is_timed = race.phase == Phase::Racing && !entry.is_done();
        let ticks = entry.time.unwrap_or(if is_timed { race.now.saturating_sub(entry.lap_began) } else { 0 });
        pen.text(
            &words::lap(race.lap_of(entry), race.laps, lang),
            top + Vec2::new(42.0, -12.0),
            16.0,
            Colour::PAPER,
        );
        pen.text(&words::time(ticks), top + Vec2::new(42.0, 11.0), 21.0, Colour::PAPER);
        if let Some(best) = entry.best_lap {
            pen.text(&words::best(best, lang), top + Vec2::new(42.0, 32.0), 13.0, Colour::GOLD);
        }
    }

    fn notices(&self, car: &Car) {
        let (race, lang, pen) = (self.scene.game(), self.scene.lang(), self.pen);
        let area = pen.play_area();
        let at = area.at(0.5, 0.0) + Vec2::Y * (area.size.y * 0.28).max(NOTICE_TOP).min(area.size.y * 0.6);
        let say =
            |text: &str, height: f32, colour| pen.caption(text, at, height.min(area.size.x / 19.0), colour);
        let (left, elapsed) =
            (race.ends_at.saturating_sub(race.now), race.now.saturating_sub(race.started_at));
        match race.phase {
            _ if self.scene.seat().is_none() => {}
            _ if self.scene.seat() != Some(self.watched) && !self.scene.is_replay() => {
                say(words::late(lang), 22.0, Colour::PAPER)
            }
            Phase::Grid if self.scene.is_replay() || race.lobby().is_some() => {}
            Phase::Grid => say(words::waiting(lang), 26.0, Colour::GOLD),
            Phase::Countdown => {
                self.lights(at, 1 + COUNTDOWN_TICKS.saturating_sub(left) / 60, Colour::VERMILION)
            }
            Phase::Racing if elapsed < 50 => self.lights(at, 3, GO),
            Phase::Racing if car.is_wrong_way() => say(words::wrong_way(lang), 40.0, Colour::VERMILION),
            Phase::Racing if car.is_stuck() && !self.scene.is_replay() => {
                say(words::stuck(lang), 22.0, Colour::PAPER)
            }
            Phase::Racing if left < 30 * 60 => {
                say(&words::closing(left.div_ceil(60), lang), 20.0, Colour::GOLD)
            }
            _ => {}
        }
    }

    fn lights(&self, centre: Vec2, lit: u32, colour: Colour) {
        self.pen.line(&[centre - Vec2::X * 58.0, centre + Vec2::X * 58.0], 66.0, Colour::INK.alpha(0.9));
        for light in 0..3 {
            let at = centre + Vec2::X * 58.0 * (light as f32 - 1.0);
            self.pen.disc(at, 23.0, if light < lit { colour } else { Colour::PAPER.alpha(0.14) });
        }
    }
}
