//! What is written over the race: place, lap, times, speed, the minimap, the lights, warnings and results.

use super::{map::Map, words};
use std::f32::consts::PI;
use warpback_core::{Seat, math::Vec2};
use warpback_games::race::{
    Car, Course, Entry, Phase, Race,
    tuning::{CHARGE_TICKS, COUNTDOWN_TICKS, LAPS, TOP_SPEED},
};
use warpback_web::{Colour, Pen, Scene};

const GO: Colour = Colour::hex(0x4fd66b);
const RESULT_ROW: f32 = 23.0;

pub struct Dash<'a> {
    pub scene: &'a Scene<'a, Race>,
    pub pen: &'a Pen,
    pub course: &'a Course,
    /// Whom the camera follows.
    pub watched: Seat,
}

impl Dash<'_> {
    pub fn draw(&self) {
        let (race, size) = (self.scene.game(), self.pen.size());
        let Some((entry, car)) = race.entries.get(self.watched.index()).zip(race.car(self.watched)) else {
            return;
        };
        let is_small = size.x < 600.0 || size.y < 450.0;
        let (map, map_size) = if is_small {
            (Vec2::new(56.0, 150.0), Vec2::new(84.0, 66.0))
        } else {
            (size - Vec2::new(96.0, 76.0), Vec2::new(156.0, 118.0))
        };
        self.minimap(map, map_size);
        if self.scene.seat().is_some() && (entry.is_done() || race.phase == Phase::Results) {
            return self.results();
        }
        let dial = match (is_small, size.y < 450.0) {
            (false, _) => (map - Vec2::Y * 122.0, 46.0),
            (true, true) => (map + Vec2::X * 84.0, 28.0),
            (true, false) => (Vec2::new(size.x - 38.0, 162.0), 28.0),
        };
        self.speed(car, dial);
        self.standing(
            entry,
            Vec2::new(size.x / 2.0 + 14.0, if size.x < 760.0 && size.y >= 450.0 { 156.0 } else { 34.0 }),
        );
        self.notices(car);
    }

    fn minimap(&self, centre: Vec2, size: Vec2) {
        let map = Map::new(self.course, centre, size);
        map.draw(self.pen, self.course);
        let others = self.scene.seats().filter(|seat| *seat != self.watched);
        for (seat, at) in
            others.chain([self.watched]).filter_map(|seat| Some((seat, self.scene.position(seat)?)))
        {
            let radius = size.x / if seat == self.watched { 26.0 } else { 44.0 } + 1.0;
            self.pen.disc(map.point(at.truncate()), radius + 1.5, Colour::INK);
            self.pen.disc(map.point(at.truncate()), radius, Colour::of_seat(seat));
        }
    }

    /// The outer arc is the speed, and the inner one a drift's charge.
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
        let place = race.position(self.watched).unwrap_or(1);
        pen.text(
            &words::place(place, lang),
            top - Vec2::X * 52.0,
            40.0,
            if place == 1 { Colour::GOLD } else { Colour::PAPER },
        );
        let ticks = if race.phase == Phase::Racing { race.now.saturating_sub(entry.lap_began) } else { 0 };
        pen.text(
            &words::lap(entry.laps.min(LAPS - 1) + 1, lang),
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
        let at = Vec2::new(
            pen.size().x / 2.0,
            (pen.size().y * 0.3)
                .max(if pen.size().x < 1000.0 { 230.0 } else { 100.0 })
                .min(pen.size().y * 0.55),
        );
        let say =
            |text: &str, height: f32, colour| pen.text(text, at, height.min(pen.size().x / 19.0), colour);
        let (left, run) = (race.ends_at.saturating_sub(race.now), race.now.saturating_sub(race.started_at));
        match race.phase {
            _ if self.scene.seat().is_none() => {}
            _ if self.scene.seat() != Some(self.watched) => say(words::late(lang), 22.0, Colour::PAPER),
            Phase::Grid => say(words::waiting(lang), 26.0, Colour::GOLD),
            Phase::Countdown => {
                self.lights(at, 1 + COUNTDOWN_TICKS.saturating_sub(left) / 60, Colour::VERMILION)
            }
            Phase::Racing if run < 50 => self.lights(at, 3, GO),
            Phase::Racing if car.is_wrong_way() => say(words::wrong_way(lang), 40.0, Colour::VERMILION),
            Phase::Racing if car.is_stuck() => say(words::stuck(lang), 22.0, Colour::PAPER),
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

    /// As many of the first as fit, and the player.
    fn results(&self) {
        let (race, lang, pen) = (self.scene.game(), self.scene.lang(), self.pen);
        let (size, seats) = (pen.size(), || (0..race.entries.len() as u16).map(Seat));
        // Clear of the tools and the scoreboard.
        let top = match size {
            Vec2 { x: 900.0.., .. } | Vec2 { y: ..450.0, .. } => 20.0,
            Vec2 { x: ..640.0, .. } => 134.0,
            _ => 200.0,
        };
        let rows =
            (((size.y - top - 250.0) / RESULT_ROW) as u32).clamp(3, 10).min(race.cars().count() as u32);
        let own = race.position(self.watched).unwrap_or(1);
        let (left, width) = (size.x / 2.0 - if size.y < 450.0 { 110.0 } else { 160.0 }, 320.0);
        pen.rect(
            Vec2::new(left, top),
            Vec2::new(width, RESULT_ROW * (rows as f32 + 1.4)),
            Colour::INK.alpha(0.85),
        );
        let write = |row: u32, cells: [&str; 4], height: f32, colour: Colour| {
            for (cell, x) in cells.into_iter().zip([22.0, 104.0, 214.0, 284.0]) {
                pen.text(cell, Vec2::new(left + x, top + RESULT_ROW * (row as f32 + 0.7)), height, colour);
            }
        };
        write(0, words::result_heads(lang), 11.0, Colour::hex(0xb6b0d8));
        for row in 1..=rows {
            let place = if row == rows { own.max(row) } else { row };
            let Some(seat) = seats().find(|seat| race.position(*seat) == Some(place)) else { continue };
            let entry = &race.entries[seat.index()];
            let [time, best] =
                [entry.time, entry.best_lap].map(|ticks| ticks.map_or("–".into(), words::time));
            let colour = if Some(seat) == self.scene.seat() { Colour::GOLD } else { Colour::PAPER };
            write(row, [&place.to_string(), &self.scene.label(seat, 16), &time, &best], 13.0, colour);
        }
    }
}
