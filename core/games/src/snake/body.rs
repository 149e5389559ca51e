//! A body's points, in whole numbers so that smoothing vectorises and a page can hold them exactly.

use serde::{Deserialize, Serialize};
use warpback_core::math::Vec2;

/// Steps in a unit.
const SCALE: f32 = 4096.0;

type Point = [i32; 2];

/// From head to tail.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(into = "Vec<u32>", try_from = "Vec<u32>")]
pub struct Body(Vec<Point>);

fn fixed(at: Vec2) -> Point {
    [(at.x * SCALE) as i32, (at.y * SCALE) as i32]
}

fn float([x, y]: Point) -> Vec2 {
    Vec2::new(x as f32, y as f32) * (1.0 / SCALE)
}

impl Body {
    /// Lays a body along points, from the head.
    pub fn along(points: impl Iterator<Item = Vec2>) -> Self {
        Self(points.map(fixed).collect())
    }

    /// How many points it has.
    pub fn count(&self) -> usize {
        self.0.len()
    }

    /// A point, or the tail for any index past it.
    pub fn point(&self, index: usize) -> Vec2 {
        self.0.get(index).or(self.0.last()).copied().map(float).unwrap_or_default()
    }

    /// From head to tail.
    pub fn points(&self) -> impl ExactSizeIterator<Item = Vec2> {
        self.0.iter().copied().map(float)
    }

    /// Keeps the head alone.
    pub(super) fn clear(&mut self) {
        self.0.truncate(1);
    }

    /// One move: a new head `stride` ahead, at most `count` points, and then the smoothing.
    /// `spare` is any buffer, and is swapped for the old one.
    pub fn advance(&mut self, stride: Vec2, count: usize, spare: &mut Body) {
        let Some(&[x, y]) = self.0.first() else { return };
        let ([dx, dy], old, new) =
            (fixed(stride), &self.0[..self.0.len().min(count.max(2) - 1)], &mut spare.0);
        let (head, last) = ([x.wrapping_add(dx), y.wrapping_add(dy)], old.len());
        let moved = |index: usize| if index == 0 { head } else { old[index - 1] };
        new.resize(last + 1, head);
        (new[0], new[last]) = (head, moved(last));
        for index in [1, 2, last - 1].into_iter().filter(|index| (1..last).contains(index)) {
            let around =
                [index.saturating_sub(2), index - 1, index, index + 1, last.min(index + 2)].map(moved);
            new[index] = [0, 1].map(|axis| match index == 1 || index == last - 1 {
                true => around[1][axis].wrapping_add(around[3][axis]) >> 1,
                false => mean(around.map(|point| point[axis])),
            });
        }
        if let Some(inner) = new.get_mut(3..last - 1) {
            smooth(old.as_flattened(), inner.as_flattened_mut());
        }
        std::mem::swap(self, spare);
    }
}

/// The weights 3 4 2 4 3. They spread a point as far as taking midpoints in place does, so loops tighten
/// alike, but no result waits for the one before. Unlike two passes of midpoints they also damp zigzags,
/// which keeps a body's code short.
#[inline(always)]
fn mean([a, b, c, d, e]: [i32; 5]) -> i32 {
    let (outer, inner) = (a.wrapping_add(e), b.wrapping_add(d));
    (outer.wrapping_add(inner) << 2).wrapping_sub(outer).wrapping_add(c << 1).wrapping_add(8) >> 4
}

/// Both axes at once: a number's neighbours are two places away.
#[inline(never)]
#[cfg_attr(target_arch = "wasm32", target_feature(enable = "simd128"))]
fn smooth(old: &[i32], new: &mut [i32]) {
    let count = new.len();
    let (a, b, c, d, e) =
        (&old[..count], &old[2..count + 2], &old[4..count + 4], &old[6..count + 6], &old[8..count + 8]);
    for index in 0..count {
        new[index] = mean([a[index], b[index], c[index], d[index], e[index]]);
    }
}

/// A body travels as third differences, which a smooth curve keeps tiny. Most points fit one number under
/// 128, and so one byte; the rest take this mark and a number for each axis.
const WIDE: u32 = NARROW * NARROW;
const NARROW: u32 = 11;

/// Where a parabola through the three points before would put the next.
fn expected(before: &[Point]) -> Point {
    let back = |steps: usize| before.get(before.len().saturating_sub(steps)).copied().unwrap_or_default();
    [0, 1].map(|axis| back(1)[axis].wrapping_sub(back(2)[axis]).wrapping_mul(3).wrapping_add(back(3)[axis]))
}

impl From<Body> for Vec<u32> {
    fn from(Body(points): Body) -> Self {
        let mut codes = Vec::with_capacity(points.len() + 32);
        for (index, point) in points.iter().enumerate() {
            let guess = expected(&points[..index]);
            let [x, y] =
                [0, 1].map(|axis| point[axis].wrapping_sub(guess[axis])).map(|n| (n << 1 ^ n >> 31) as u32);
            if x < NARROW && y < NARROW {
                codes.push(x * NARROW + y);
            } else {
                codes.extend([WIDE, x, y]);
            }
        }
        codes
    }
}

impl TryFrom<Vec<u32>> for Body {
    type Error = &'static str;

    fn try_from(codes: Vec<u32>) -> Result<Self, Self::Error> {
        let (mut codes, mut points) = (codes.into_iter(), Vec::new());
        while let Some(code) = codes.next() {
            let pair = if code < WIDE {
                Some((code / NARROW, code % NARROW))
            } else {
                codes.next().zip(codes.next())
            };
            let pair =
                pair.filter(|_| points.len() < super::tuning::MAX_POINTS as usize).ok_or("not a body")?;
            let ([x, y], guess) =
                ([pair.0, pair.1].map(|n| (n >> 1) as i32 ^ -((n & 1) as i32)), expected(&points));
            points.push([guess[0].wrapping_add(x), guess[1].wrapping_add(y)]);
        }
        Ok(Self(points))
    }
}
