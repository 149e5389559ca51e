//! The procedural textures. Each is 16 pixels square, and one layer of a texture array.

use warpback_core::math::IVec3;
use warpback_games::voxel::{Block, hash};
use warpback_web::Colour;

pub const SIDE: i32 = 16;

/// A block's number is the layer of its side texture, and air's layer is plain white. The other layers come after the
/// blocks'.
pub const PLAIN: u8 = Block::Air as u8;
const TURF: u8 = Block::Lantern as u8 + 1;
const RINGS: u8 = TURF + 1;
pub const TUFT: u8 = TURF + 2;
pub const FLOWERS: [u8; 3] = [TURF + 3, TURF + 4, TURF + 5];
const LAYERS: u8 = TURF + 6;

const CLEAR: Colour = Colour::hex(0x5d9c46);

/// The texture layer for a block's face that points up (1), sideways (0) or down (-1).
pub fn layer(block: Block, up: i32) -> u8 {
    match (block, up) {
        (Block::Grass, 1) => TURF,
        (Block::Grass, -1) => Block::Dirt as u8,
        (Block::Log, 1 | -1) => RINGS,
        _ => block as u8,
    }
}

pub fn all() -> Vec<[u8; 4]> {
    let pixels = |layer| (0..SIDE * SIDE).map(move |at| pixel(layer, at % SIDE, at / SIDE).bytes());
    (0..LAYERS).flat_map(pixels).collect()
}

/// The colour of one pixel of a layer. `y` runs downwards.
pub fn pixel(layer: u8, x: i32, y: i32) -> Colour {
    let spot = Spot { layer, x, y };
    let is = |block: Block| layer == block as u8;
    match layer {
        PLAIN => Colour::hex(0xffffff),
        TURF => spot.mottled(0x5fa844, 0x86c850),
        RINGS if spot.ring() == 7 => spot.mottled(0x5a3d2b, 0x74513a),
        RINGS => spot.mottled(0xc79a62, 0xd9b077).mix(Colour::hex(0x8f6a40), (spot.ring() % 2) as f32 * 0.5),
        TUFT => spot.tuft(),
        _ if layer > TUFT => spot.flower([0xff5a4e, 0xfff4e0, 0x8f8cff][usize::from(layer - FLOWERS[0]) % 3]),
        _ if is(Block::Bedrock) => spot.mottled(0x1f1c33, 0x4a4566),
        _ if is(Block::Stone) => spot.stone(),
        _ if is(Block::Grass) && y < 3 + (spot.luck(1, SIDE) * 3.0) as i32 => pixel(TURF, x, y),
        _ if is(Block::Dirt) || is(Block::Grass) => match spot.luck(1, 1) {
            ..0.04 => Colour::hex(0xb99a7c),
            _ => spot.mottled(0x7d5238, 0x9c6c48),
        },
        _ if is(Block::Sand) => spot.mottled(0xdcc08a, 0xf0dba8),
        _ if is(Block::Snow) => spot.mottled(0xdde3f5, 0xffffff),
        _ if is(Block::Log) => shade(0x50362a, 0x84593a, spot.luck(1, 6) * 0.7 + spot.luck(1, 1) * 0.3),
        _ if is(Block::Leaves) => spot.foliage(0x24683f, 0x5cb04e),
        _ if is(Block::Blossom) => spot.foliage(0xd9649c, 0xffd0e0),
        _ if is(Block::Gold) => spot.ore(0xe09a28, 0xffe070),
        _ if is(Block::Crystal) => spot.ore(0x22b8b0, 0xa8fff0),
        _ if is(Block::Planks) => spot.courses(16, 0x8a5f38, (0xc4935a, 0xe0b476)),
        _ if is(Block::Brick) => spot.courses(8, 0xdcc8b4, (0xb5443a, 0xe06a4e)),
        _ if is(Block::Tiles) => spot.tiles(),
        _ if is(Block::Glass) => spot.glass(),
        _ => spot.lantern(),
    }
}

fn shade(dark: u32, light: u32, share: f32) -> Colour {
    Colour::hex(dark).mix(Colour::hex(light), share.clamp(0.0, 1.0))
}

struct Spot {
    layer: u8,
    x: i32,
    y: i32,
}

impl Spot {
    /// A random value from 0 to 1, which is the same all over each patch of this size.
    fn luck(&self, width: i32, height: i32) -> f32 {
        let patch = IVec3::new(self.x / width, self.y / height, width * 17 + height);
        (hash(self.layer.into(), patch) % 256) as f32 / 255.0
    }

    /// Which concentric square the pixel is on, from 0 in the middle to 7 at the edge.
    fn ring(&self) -> i32 {
        ((2 * self.x - 15).abs().max((2 * self.y - 15).abs())) / 2
    }

    fn mottled(&self, dark: u32, light: u32) -> Colour {
        shade(dark, light, 0.5 * self.luck(1, 1) + 0.5 * self.luck(2, 2))
    }

    fn stone(&self) -> Colour {
        shade(0x74738a, 0xa9a6b8, 0.3 * self.luck(1, 1) + 0.35 * self.luck(4, 2) + 0.35 * self.luck(3, 1))
    }

    fn foliage(&self, dark: u32, light: u32) -> Colour {
        shade(dark, light, 0.7 * self.luck(2, 2) + 0.45 * self.luck(1, 1) - 0.15 * (self.y % 2) as f32)
    }

    fn ore(&self, dark: u32, light: u32) -> Colour {
        if self.luck(2, 2) > 0.72 { shade(dark, light, self.luck(1, 1)) } else { self.stone() }
    }

    /// Rows of planks or bricks, each row half a piece along from the last.
    fn courses(&self, length: i32, joint: u32, (dark, light): (u32, u32)) -> Colour {
        let along = Spot { x: self.x + self.y / 4 % 2 * length / 2, ..*self };
        match (along.x % length, self.y % 4) {
            (0, _) | (_, 3) => Colour::hex(joint),
            _ => shade(dark, light, 0.55 * along.luck(length, 4) + 0.45 * along.luck(length / 4, 1)),
        }
    }

    fn tiles(&self) -> Colour {
        let across = (self.x + self.y / 8 * 2) % 4;
        let light = [0.0, 0.75, 1.0, 0.55][across as usize] * [0.2, 0.6, 1.0][(self.y % 8).min(2) as usize];
        shade(0x232a63, 0x5068c8, 0.85 * light + 0.15 * self.luck(1, 1))
    }

    fn glass(&self) -> Colour {
        let is_glint = matches!(self.x + self.y, 8 | 11) && (self.x - self.y).abs() < 5;
        Colour::hex(0xd8f6ff).alpha(if self.ring() == 7 || is_glint { 1.0 } else { 0.0 })
    }

    fn lantern(&self) -> Colour {
        match (self.y, self.ring()) {
            (0 | 1 | 14 | 15, _) | (_, 7) => Colour::hex(0x6b2a2a),
            (y, ring) => shade(0xff8a3c, 0xfff4c0, 1.15 - ring as f32 / 7.0 - f32::from(y % 4 == 1) * 0.15),
        }
    }

    fn tuft(&self) -> Colour {
        let top = 6 + (self.luck(1, SIDE) * 7.0) as i32 + (self.x - 8).abs() / 3;
        let is_blade =
            self.x % 2 == 1 && self.y >= top && self.ring() < 7 || self.y > 12 && (3..13).contains(&self.x);
        if is_blade { shade(0x9ed85c, 0x58a040, (self.y - 6) as f32 / 9.0) } else { CLEAR.alpha(0.0) }
    }

    fn flower(&self, petals: u32) -> Colour {
        match ((self.x - 8).abs(), self.y - 7) {
            (0, 0) => Colour::GOLD,
            (across, down) if across + down.abs() <= 2 => Colour::hex(petals),
            (0, 3..) | (1, 6) | (2, 5) => CLEAR,
            _ => CLEAR.alpha(0.0),
        }
    }
}
