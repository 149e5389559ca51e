//! The terrain generator, which makes hills, caves and trees from a seed.
//!
//! Stored worlds hold only their seed and edits, so this generator's output must never change. To make different
//! terrain, add a second generator beside this one, with the next version number.

use super::{
    Block,
    chunk::{CELLS, Chunk, HEIGHT, SIDE},
};
use warpback_core::math::{IVec2, IVec3, Vec2, Vec3};

/// This generator's version number, which is stored with each world.
pub const GENERATOR: u32 = 1;

/// Ground that is lower than this many metres is sand.
const SAND_BELOW: i32 = 17;
/// Ground that is higher than about this many metres is bare rock.
const ROCK_FROM: i32 = 41;
/// Ground that is higher than about this many metres has snow on it.
const SNOW_FROM: i32 = 45;
/// The radius in metres of the meadow in the middle, where people start. It has no tree or cave mouth.
const MEADOW_RADIUS: f32 = 11.0;
const MEADOW_HEIGHT: f32 = 24.0;
/// At most one tree stands on each square plot of this many metres a side.
const TREE_PLOT: i32 = 6;
const CROWN_RADIUS: i32 = 2;
/// The distance in metres between samples of the cave noise. Caves are where two noise fields are both near zero.
const CAVE_STEP: i32 = 4;
/// A cell is hollow where the sum of the two fields' squares is below this.
const CAVE_WIDTH: f32 = 0.014;

/// Hashes a seed and three coordinates to 32 bits, with the same result on every machine.
pub fn hash(seed: u32, at: IVec3) -> u32 {
    at.to_array().into_iter().fold(seed, |sum, coordinate| {
        let mixed = (sum ^ coordinate as u32).wrapping_mul(0x9e37_79b1);
        let mixed = (mixed ^ mixed >> 15).wrapping_mul(0x85eb_ca6b);
        (mixed ^ mixed >> 13).wrapping_add(0x7f4a_7c15)
    })
}

/// Generates the blocks of the chunk whose least x and z are `corner`.
pub fn generate(seed: u32, corner: IVec2) -> Box<[Block]> {
    let mut cells = vec![Block::Air; CELLS].into_boxed_slice();
    let caves = Caves::new(seed, corner);
    for (x, z) in (0..SIDE).flat_map(|x| (0..SIDE).map(move |z| (x, z))) {
        let column = corner + IVec2::new(x, z);
        let top = height(seed, column);
        let cave_roof = if column.as_vec2().length() < 2.0 * MEADOW_RADIUS { top - 6 } else { top };
        for y in 0..=top {
            let inside = IVec3::new(x, y, z);
            if !(2..=cave_roof).contains(&y) || !caves.is_hollow(inside) {
                cells[Chunk::index(inside)] = stratum(seed, IVec3::new(column.x, y, column.y), top);
            }
        }
    }
    let plots = |start: i32| {
        (start - CROWN_RADIUS).div_euclid(TREE_PLOT)..=(start + SIDE + CROWN_RADIUS).div_euclid(TREE_PLOT)
    };
    for plot in plots(corner.x).flat_map(|x| plots(corner.y).map(move |z| IVec2::new(x, z))) {
        plant(seed, plot, |cell, block| {
            let inside = cell - IVec3::new(corner.x, 0, corner.y);
            if inside.cmpge(IVec3::ZERO).all() && inside.cmplt(IVec3::new(SIDE, HEIGHT, SIDE)).all() {
                let old = &mut cells[Chunk::index(inside)];
                *old = if *old == Block::Air || block == Block::Log { block } else { *old };
            }
        });
    }
    cells
}

/// Smooth value noise, from -1 to 1, with features about 1 apart.
fn noise(seed: u32, at: Vec3) -> f32 {
    let (corner, share) = (at.floor().as_ivec3(), at - at.floor());
    let weight = share * share * (3.0 - 2.0 * share);
    let value = |x, y, z| (hash(seed, corner + IVec3::new(x, y, z)) >> 8) as f32 / (1 << 23) as f32 - 1.0;
    let layer = |y| {
        let row = |z| mix(value(0, y, z), value(1, y, z), weight.x);
        mix(row(0), row(1), weight.z)
    };
    if weight.y == 0.0 { layer(0) } else { mix(layer(0), layer(1), weight.y) }
}

fn mix(from: f32, to: f32, share: f32) -> f32 {
    from + (to - from) * share
}

/// Two-dimensional noise, with features about `metres` apart.
fn flat_noise(seed: u32, column: IVec2, metres: f32) -> f32 {
    // The noise is rotated, so that hills do not line up with the blocks.
    let at = column.as_vec2().rotate(Vec2::new(0.8, 0.6)) / metres;
    noise(seed, Vec3::new(at.x, 0.0, at.y))
}

/// The y of a column's top block, before caves are cut.
fn height(seed: u32, column: IVec2) -> i32 {
    let wave = |salt: u32, metres| flat_noise(seed ^ salt, column, metres);
    let distance = column.as_vec2().length();
    let highland = (wave(1, 85.0) * 1.6 + 0.15).clamp(0.0, 1.0) * (distance / 55.0).min(1.0);
    let ridge = 1.0 - wave(2, 42.0).abs();
    let wild = 22.0 + 7.0 * wave(3, 52.0) + 3.0 * wave(4, 21.0) + wave(5, 9.0) + highland * ridge * 25.0;
    let wildness = ((distance - MEADOW_RADIUS * 0.6) / (2.0 * MEADOW_RADIUS)).clamp(0.0, 1.0);
    mix(MEADOW_HEIGHT + 0.5, wild, wildness) as i32
}

/// The block for a solid cell, in a column whose top block is at the height `top`.
fn stratum(seed: u32, cell: IVec3, top: i32) -> Block {
    let ragged = || top + (hash(seed, cell.with_y(0)) % 3) as i32;
    match top - cell.y {
        _ if cell.y == 0 => Block::Bedrock,
        0..=2 if top < SAND_BELOW => Block::Sand,
        0 if ragged() > SNOW_FROM => Block::Snow,
        0..=3 if ragged() > ROCK_FROM => Block::Stone,
        0 => Block::Grass,
        1..=3 => Block::Dirt,
        _ => match hash(seed ^ 6, cell >> 1) % 110 {
            0 | 1 if hash(seed, cell) & 1 == 0 => Block::Gold,
            2 if hash(seed, cell) & 1 == 0 => Block::Crystal,
            _ => Block::Stone,
        },
    }
}

/// Calls `set` for each block of a plot's tree, if the plot has one.
fn plant(seed: u32, plot: IVec2, mut set: impl FnMut(IVec3, Block)) {
    let luck = hash(seed ^ 7, plot.extend(0));
    let column = plot * TREE_PLOT + IVec2::new((luck & 3) as i32, (luck >> 2 & 3) as i32);
    let woodedness = 0.16 + 0.5 * flat_noise(seed ^ 8, column, 45.0);
    let (ground, trunk) = (height(seed, column), 4 + (luck >> 4) as i32 % 3);
    if (luck >> 16) as f32 / 65536.0 > woodedness.max(0.03)
        || !(SAND_BELOW..ROCK_FROM - 2).contains(&ground)
        || column.as_vec2().length() < MEADOW_RADIUS
        || Caves::is_near(seed, IVec3::new(column.x, ground, column.y))
    {
        return;
    }
    let top = IVec3::new(column.x, ground + trunk, column.y);
    let leaves = if flat_noise(seed ^ 9, column, 33.0) > 0.25 { Block::Blossom } else { Block::Leaves };
    let span = || -CROWN_RADIUS..=CROWN_RADIUS;
    for offset in span().flat_map(|x| span().flat_map(move |z| (-1..=2).map(move |y| IVec3::new(x, y, z)))) {
        if offset.length_squared() + offset.y.max(0) <= 6 + (hash(seed, top + offset) % 3) as i32 {
            set(top + offset, leaves);
        }
    }
    (0..trunk).for_each(|down| set(top - IVec3::Y * down, Block::Log));
}

/// The two cave noise fields, sampled on a coarse lattice over one chunk.
struct Caves(Vec<Vec2>);

impl Caves {
    const ACROSS: i32 = SIDE / CAVE_STEP + 1;

    fn new(seed: u32, corner: IVec2) -> Self {
        let points = (0..Self::ACROSS * Self::ACROSS * (HEIGHT / CAVE_STEP + 1)).map(|index| {
            let (x, z, y) =
                (index % Self::ACROSS, index / Self::ACROSS % Self::ACROSS, index / Self::ACROSS.pow(2));
            Self::sample(seed, IVec3::new(corner.x, 0, corner.y) + IVec3::new(x, y, z) * CAVE_STEP)
        });
        Self(points.collect())
    }

    fn sample(seed: u32, cell: IVec3) -> Vec2 {
        let at = cell.as_vec3() / Vec3::new(27.0, 15.0, 27.0);
        Vec2::new(noise(seed ^ 10, at), noise(seed ^ 11, at + 0.5))
    }

    fn is_near(seed: u32, cell: IVec3) -> bool {
        Self::sample(seed, cell).length_squared() < 3.0 * CAVE_WIDTH
    }

    fn is_hollow(&self, inside: IVec3) -> bool {
        let (corner, share) = (inside / CAVE_STEP, (inside % CAVE_STEP).as_vec3() / CAVE_STEP as f32);
        let row = |y: i32, z: i32| {
            let first = (((corner.y + y) * Self::ACROSS + corner.z + z) * Self::ACROSS + corner.x) as usize;
            self.0[first] + (self.0[first + 1] - self.0[first]) * share.x
        };
        let layer = |y| row(y, 0) * (1.0 - share.z) + row(y, 1) * share.z;
        (layer(0) * (1.0 - share.y) + layer(1) * share.y).length_squared() < CAVE_WIDTH
    }
}
