//! The wire encoding of a body, which is lossless and takes about a byte a point. Bodies are most of what a client
//! receives.
//!
//! Each coordinate is sent as its distance from a value that is extrapolated from the points before it. The distances
//! are Rice-coded: the high part is in unary, and the low bits follow as they are. The number of low bits adapts to
//! the size of recent distances.

use super::{Body, body::Point, tuning::MAX_POINTS};

/// A high part of this size or more is written as this escape value, and all 32 bits of the distance follow.
const ESCAPE: u32 = 12;
const COUNT_BITS: u32 = 10;
/// The number of low bits for the first three points, which have no curve to extrapolate from. In effect they encode
/// a position, a move and a turn.
const OPENING_BITS: [u32; 3] = [24, 13, 8];

/// Extrapolates one coordinate of the next point by continuing the curve's third difference. That difference is
/// averaged over four points, so that rounding noise is not amplified.
fn expected(before: &[Point], axis: usize) -> i32 {
    let back = |steps: usize| before.get(before.len().saturating_sub(steps)).map_or(0, |point| point[axis]);
    let bend = |steps: usize| back(steps).wrapping_sub(back(steps + 1) << 1).wrapping_add(back(steps + 2));
    let twist = if before.len() > 6 { bend(1).wrapping_sub(bend(5)) / 4 } else { 0 };
    let bend_on = if before.len() > 2 { bend(1) } else { 0 };
    (back(1) << 1).wrapping_sub(back(2)).wrapping_add(bend_on).wrapping_add(twist)
}

/// Four times the moving average of recent distances, from which the Rice parameter is chosen.
struct Spread(u32);

impl Spread {
    fn new() -> Self {
        Self(4 * 64)
    }

    fn low_bits(&self, index: usize) -> u32 {
        OPENING_BITS.get(index).copied().unwrap_or((self.0 / 4).max(1).ilog2())
    }

    fn learn(&mut self, index: usize, distance: u32) {
        if index >= OPENING_BITS.len() {
            self.0 = self.0 - self.0 / 4 + distance.min(1 << 16);
        }
    }
}

/// A bit writer, which fills each byte from its least significant bit.
#[derive(Default)]
struct Bits {
    bytes: Vec<u8>,
    pending: u64,
    count: u32,
}

impl Bits {
    fn put(&mut self, value: u32, bits: u32) {
        self.pending |= (u64::from(value) & ((1 << bits) - 1)) << self.count;
        self.count += bits;
        while self.count >= 8 {
            self.bytes.push(self.pending as u8);
            (self.pending, self.count) = (self.pending >> 8, self.count - 8);
        }
    }
}

impl From<Body> for Vec<u8> {
    fn from(Body(points): Body) -> Self {
        let (mut out, mut spread) = (Bits::default(), Spread::new());
        out.put(points.len() as u32, COUNT_BITS);
        for (index, point) in points.iter().enumerate() {
            for (axis, coordinate) in point.iter().enumerate() {
                let signed = coordinate.wrapping_sub(expected(&points[..index], axis));
                let distance = (signed << 1 ^ signed >> 31) as u32;
                let high = (distance >> spread.low_bits(index)).min(ESCAPE);
                out.put(1 << high, high + 1);
                out.put(distance, if high == ESCAPE { 32 } else { spread.low_bits(index) });
                spread.learn(index, distance);
            }
        }
        out.put(0, 7);
        out.bytes
    }
}

impl TryFrom<Vec<u8>> for Body {
    type Error = &'static str;

    fn try_from(bytes: Vec<u8>) -> Result<Self, Self::Error> {
        decode(&bytes).ok_or("not a body")
    }
}

fn decode(bytes: &[u8]) -> Option<Body> {
    let mut bits = bytes.iter().flat_map(|byte| (0..8).map(move |bit| u32::from(byte >> bit & 1)));
    let mut take = |count: u32| (0..count).try_fold(0, |value, shift| Some(value | bits.next()? << shift));
    let (mut points, mut spread) = (Vec::new(), Spread::new());
    for index in 0..take(COUNT_BITS).filter(|count| *count <= MAX_POINTS)? as usize {
        let mut point = [0; 2];
        for (axis, coordinate) in point.iter_mut().enumerate() {
            let distance = match (0..=ESCAPE).find(|_| take(1) == Some(1))? {
                ESCAPE => take(32)?,
                high => high << spread.low_bits(index) | take(spread.low_bits(index))?,
            };
            spread.learn(index, distance);
            *coordinate =
                expected(&points, axis).wrapping_add((distance >> 1) as i32 ^ -((distance & 1) as i32));
        }
        points.push(point);
    }
    Some(Body(points))
}
