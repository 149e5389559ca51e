//! Paints random loops in random styles, as people draw tracks.

use image::{ImageFormat, Rgb, RgbImage};
use std::f32::consts::TAU;
use warpback_core::{
    Dice,
    math::{IVec2, Vec2, cos, sin},
};
use warpback_games::race::course::Grid;
use warpback_tests::race::saved;

type Colour = [u8; 3];

const SIZE: IVec2 = IVec2::new(640, 480);
const BLACK: Colour = [0; 3];
const WHITE: Colour = [255; 3];
const RED: Colour = [220, 30, 30];
const YELLOW: Colour = [250, 210, 40];
const LANDS: [Colour; 8] =
    [WHITE, WHITE, [102, 165, 40], [40, 120, 50], [5, 48, 5], [222, 200, 150], [15, 15, 40], BLACK];
const ROADS: [Colour; 8] =
    [BLACK, BLACK, [84, 84, 86], [50, 50, 55], [140, 140, 140], WHITE, [150, 95, 50], [40, 70, 200]];
const FORMATS: [ImageFormat; 6] = [
    ImageFormat::Png,
    ImageFormat::Png,
    ImageFormat::Jpeg,
    ImageFormat::WebP,
    ImageFormat::Bmp,
    ImageFormat::Gif,
];

fn pick<T: Copy>(dice: &mut Dice, choices: &[T]) -> T {
    choices[dice.below(choices.len() as u32) as usize]
}

/// Picks one of the colours that stands out from all of `others`.
fn contrasting(dice: &mut Dice, choices: &[Colour], others: &[Colour]) -> Colour {
    let differs = |a: &Colour, b: &Colour| (0..3).any(|channel| a[channel].abs_diff(b[channel]) >= 45);
    let choices: Vec<_> =
        choices.iter().copied().filter(|it| others.iter().all(|other| differs(it, other))).collect();
    pick(dice, &choices)
}

/// A closed line that fills the picture, with points about a pixel apart.
pub struct Line(Vec<Vec2>);

impl Line {
    fn of(dice: &mut Dice, point: impl Fn(f32) -> Vec2) -> Self {
        let turn = Vec2::from_angle(dice.between(0.0, TAU));
        let points: Vec<Vec2> =
            (0..3000).map(|step| point(step as f32 * TAU / 3000.0).rotate(turn)).collect();
        let least = points.iter().copied().fold(Vec2::MAX, Vec2::min);
        let most = points.iter().copied().fold(Vec2::MIN, Vec2::max);
        let margin = dice.between(45.0, 80.0);
        Self(
            points
                .iter()
                .map(|at| margin + (at - least) / (most - least) * (SIZE.as_vec2() - 2.0 * margin))
                .collect(),
        )
    }

    /// A loop with a few bulges, whose stretches are at least `clearance` apart.
    pub fn simple(dice: &mut Dice, clearance: f32) -> Self {
        loop {
            let waves = [2.0, 3.0, 4.0, 5.0]
                .map(|count| (count, dice.between(0.0, 0.6 / count), dice.between(0.0, TAU)));
            let radius = |angle: f32| {
                1.0 + waves.iter().map(|(count, size, phase)| size * sin(count * angle + phase)).sum::<f32>()
            };
            let line = Self::of(dice, |angle| Vec2::from_angle(angle) * radius(angle));
            if line.is_clear(clearance) {
                return line;
            }
        }
    }

    /// A figure of eight whose lobes may differ in size, or a loop with a curl inside it.
    pub fn crossing(dice: &mut Dice) -> Self {
        let (shift, has_curl) = (dice.between(0.0, 0.3), dice.chance(0.25));
        Self::of(dice, |angle| match has_curl {
            true => Vec2::from_angle(angle) * (0.3 + cos(angle)),
            false => Vec2::new(cos(angle), sin(angle) * (cos(angle) + shift)),
        })
    }

    pub fn length(&self) -> f32 {
        self.distances().last().unwrap()
    }

    /// The distance along the line to each point.
    fn distances(&self) -> impl Iterator<Item = f32> {
        self.0.iter().zip(self.0.iter().cycle().skip(1)).scan(0.0, |along, (from, to)| {
            *along += from.distance(*to);
            Some(*along)
        })
    }

    fn is_clear(&self, clearance: f32) -> bool {
        let points: Vec<(Vec2, f32)> = self.0.iter().copied().zip(self.distances()).step_by(15).collect();
        let lap = self.length();
        points.iter().all(|(a, to_a)| {
            let is_far = |to_b: f32| (to_a - to_b).abs().min(lap - (to_a - to_b).abs()) > 1.4 * clearance;
            points.iter().all(|(b, to_b)| !is_far(*to_b) || a.distance(*b) > clearance)
        })
    }
}

/// A stripe along the road, from one distance off its centre line to another.
#[derive(Debug)]
struct Stripe {
    from: f32,
    to: f32,
    /// It has these in turn along the road. `None` is a gap between dashes.
    colours: [Option<Colour>; 2],
}

/// A start line or a checkpoint. Its place is a share of the lap.
#[derive(Debug)]
struct Mark {
    place: f32,
    length: f32,
    overhang: f32,
    /// A mark with two colours is chequered.
    colours: [Colour; 2],
}

#[derive(Debug)]
pub struct Style {
    land: Colour,
    road: Colour,
    width: f32,
    stripes: Vec<Stripe>,
    marks: Vec<Mark>,
    /// Whether, at a crossing, one stretch is drawn whole over the other.
    has_bridge: bool,
    noise: f32,
    format: ImageFormat,
}

impl Style {
    pub fn random(dice: &mut Dice) -> Self {
        let (land, width) = (pick(dice, &LANDS), dice.between(16.0, 44.0));
        let is_only_borders = dice.chance(0.2);
        let road = if is_only_borders { land } else { contrasting(dice, &ROADS, &[land]) };
        let paint = contrasting(dice, &[WHITE, WHITE, BLACK, YELLOW, RED], &[land, road]);
        let (edge, thin) = (width / 2.0, dice.between(1.5, 1.5 + width / 12.0));
        let solid = |from: f32, width: f32| Stripe { from, to: from + width, colours: [Some(paint); 2] };
        let kerb = Stripe { from: edge, to: edge + width / 5.0, colours: [Some(RED), Some(WHITE)] };
        let mut stripes = match dice.below(6) {
            _ if is_only_borders => vec![solid(edge, thin)],
            0 => vec![solid(edge, thin)],
            1 => vec![solid(edge + width / 5.0, thin)],
            2 if road != WHITE => vec![kerb],
            3 => vec![solid(edge - 2.0 * thin, thin * 0.8)],
            _ => Vec::new(),
        };
        match dice.below(5) {
            0 => stripes.push(Stripe { from: 0.0, to: thin / 2.0, colours: [Some(paint), None] }),
            1 => stripes.push(solid(0.0, thin / 2.0)),
            _ => {}
        }
        let count = pick(dice, &[0, 1, 1, 2, 3, 8]);
        let first = dice.between(0.0, 1.0);
        let mark = |number: u32| {
            let plain = pick(dice, &[land, WHITE, BLACK, RED, YELLOW, [200, 0, 130], [0, 200, 0]]);
            let is_chequered = number == 0 && dice.chance(0.3);
            Mark {
                place: (first + number as f32 / count as f32).fract(),
                length: width * if is_chequered { 0.5 } else { dice.between(0.08, 0.35) },
                overhang: pick(dice, &[0.0, 0.0, 4.0]),
                colours: if is_chequered { [BLACK, WHITE] } else { [plain; 2] },
            }
        };
        let marks = (0..count).map(mark).collect();
        let (has_bridge, noise) = (dice.chance(0.5), pick(dice, &[0.0, 0.0, 5.0, 14.0]));
        Self { land, road, width, stripes, marks, has_bridge, noise, format: pick(dice, &FORMATS) }
    }

    /// Moves the first mark, if there is one, to where the line first crosses itself.
    pub fn mark_crossing(&mut self, line: &Line) {
        let points = || line.0.iter().zip(line.distances()).step_by(5);
        let lap = line.length();
        let is_crossed = |(at, along): &(&Vec2, f32)| {
            points().any(|(other, to_other)| {
                (100.0..lap - 100.0).contains(&(to_other - along)) && at.distance(*other) < 4.0
            })
        };
        if let Some(mark) = self.marks.first_mut() {
            mark.place = (points().find(is_crossed).unwrap().1 - mark.length / 2.0) / lap;
        }
    }

    /// The width of the road with all its trim.
    pub fn full_width(&self) -> f32 {
        2.0 * self.stripes.iter().map(|stripe| stripe.to).fold(self.width / 2.0, f32::max)
    }

    /// Returns the file of a picture of this line.
    pub fn paint(&self, line: &Line, dice: &mut Dice) -> Vec<u8> {
        let (lap, reach) = (line.length(), self.full_width() / 2.0 + 6.0);
        // Each pixel near the line gets its distance from the line, and how far along the line that is.
        let mut nearest = Grid::filled(SIZE, (f32::MAX, 0.0_f32));
        for (point, along) in line.0.iter().zip(line.distances()) {
            for offset in Grid::filled(IVec2::splat(2 * reach as i32), ()).places() {
                let at = point.as_ivec2() + offset - reach as i32;
                let (off, Some((least, other))) = (point.distance(at.as_vec2()), nearest.get(at)) else {
                    continue;
                };
                let is_other_stretch = (4.0 * reach..lap - 4.0 * reach).contains(&(along - other));
                if off < least || self.has_bridge && is_other_stretch && off < self.full_width() / 2.0 {
                    nearest.set(at, (off, along));
                }
            }
        }
        let picture = RgbImage::from_fn(SIZE.x as u32, SIZE.y as u32, |x, y| {
            let (off, along) = nearest.get(IVec2::new(x as i32, y as i32)).unwrap();
            // Three samples across the pixel smooth the edges, as a paint program does.
            let samples = [-0.33, 0.0, 0.33].map(|shift| self.colour_at((off + shift).abs(), along, lap));
            let grain = dice.between(-self.noise, self.noise + 0.01);
            Rgb([0, 1, 2].map(|channel| {
                (samples.iter().map(|it| f32::from(it[channel])).sum::<f32>() / 3.0 + grain) as u8
            }))
        });
        saved(picture, self.format)
    }

    fn colour_at(&self, off: f32, along: f32, lap: f32) -> Colour {
        let turn = |distance: f32, period: f32| (distance / period) as usize % 2;
        for mark in self.marks.iter().filter(|mark| off < self.width / 2.0 + mark.overhang) {
            let past = (along - mark.place * lap).rem_euclid(lap);
            if past < mark.length {
                return mark.colours[(turn(past, self.width / 6.0) + turn(off, self.width / 6.0)) % 2];
            }
        }
        let on_stripe = self.stripes.iter().filter(|stripe| (stripe.from..stripe.to).contains(&off));
        let painted = on_stripe.filter_map(|stripe| stripe.colours[turn(along, 0.6 * self.width)]).next();
        painted.unwrap_or(if off < self.width / 2.0 { self.road } else { self.land })
    }
}
