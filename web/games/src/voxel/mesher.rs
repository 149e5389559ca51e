//! Builds a chunk's mesh from the faces that can be seen, with ambient occlusion and skylight at each vertex.

use super::{
    shaders::{GLOWS, sun_on},
    textures::{self, FLOWERS, TUFT},
};
use warpback_core::math::{IVec2, IVec3, Vec3};
use warpback_games::voxel::{Block, HEIGHT, Land, SIDE, hash};
use warpback_web::Quads;

/// The width of a chunk together with a border of one cell all round, which the mesher also reads.
const WIDE: i32 = SIDE + 2;
const STRIDES: [i32; 3] = [1, WIDE * WIDE, WIDE];
/// The ambient occlusion of a vertex, as a brightness out of 255, indexed by how many of the three cells beside it
/// are empty.
const OCCLUSION: [u32; 4] = [120, 165, 208, 255];
/// The skylight under leaves, out of 255.
const UNDER_LEAVES: u8 = 190;
/// The skylight under one opaque block, out of 255.
const UNDER_ROOF: u8 = 150;
/// The least skylight, under any depth of blocks, out of 255.
const DEEPEST: u8 = 26;
/// The skylight that each further opaque block takes away.
const DIMMING: u8 = 14;

#[derive(Default)]
pub struct Meshed {
    pub quads: Quads,
    pub lanterns: Vec<Vec3>,
    /// The lowest and the highest y of the mesh, for frustum culling.
    pub span: [f32; 2],
}

/// The corners of one face of a unit cube, anticlockwise, and the two axes that the face lies along.
pub fn corners(axis: usize, sign: i32) -> ([[i32; 3]; 4], [usize; 2]) {
    let along = if sign > 0 { [(axis + 1) % 3, (axis + 2) % 3] } else { [(axis + 2) % 3, (axis + 1) % 3] };
    let corners = [(0, 0), (1, 0), (1, 1), (0, 1)].map(|(first, second)| {
        let mut corner = [i32::from(sign > 0); 3];
        (corner[along[0]], corner[along[1]]) = (first, second);
        corner
    });
    (corners, along)
}

/// The texture coordinates of a face's corner, each 0 or 1. The texture is upright on the side faces.
pub fn texel(axis: usize, [x, y, z]: [i32; 3]) -> [i32; 2] {
    [[z, 1 - y], [x, z], [x, 1 - y]][axis]
}

/// The skylight at a point, out of 255, computed as it is for a chunk's mesh.
pub fn sky_at(land: &Land, at: Vec3) -> u8 {
    let cell = at.floor().as_ivec3();
    (cell.y + 1..HEIGHT).rev().fold(255, |sky, y| dim(sky, land.block(cell.with_y(y))))
}

fn dim(sky: u8, above: Block) -> u8 {
    match above {
        Block::Air | Block::Glass => sky,
        Block::Leaves | Block::Blossom => sky.min(UNDER_LEAVES),
        _ => (sky - DIMMING).clamp(DEEPEST, UNDER_ROOF),
    }
}

fn is_clear(block: Block) -> bool {
    matches!(block, Block::Air | Block::Glass)
}

pub fn mesh(land: &Land, chunk: u16) -> Meshed {
    let corner = Land::corner(chunk);
    let space = Space::read(land, corner);
    let mut meshed = Meshed { span: [HEIGHT as f32, 0.0], ..Meshed::default() };
    for y in 0..space.top {
        for z in 0..SIDE {
            for x in 0..SIDE {
                let index = ((y + 1) * WIDE + z + 1) * WIDE + x + 1;
                let block = space.blocks[index as usize];
                if block != Block::Air {
                    space.show(index, [corner.x + x, y, corner.y + z], &mut meshed);
                }
            }
        }
    }
    meshed
}

/// A copy of a chunk's blocks and skylight, with a border of one cell.
struct Space {
    blocks: Vec<Block>,
    sky: Vec<u8>,
    /// A y that is above every block.
    top: i32,
}

impl Space {
    fn read(land: &Land, corner: IVec2) -> Self {
        let cells = (WIDE * WIDE * (HEIGHT + 2)) as usize;
        let mut space = Self { blocks: vec![Block::Air; cells], sky: vec![255; cells], top: 0 };
        for column in 0..WIDE * WIDE {
            let at = corner + IVec2::new(column % WIDE - 1, column / WIDE - 1);
            let cells = Land::chunk_at(at).and_then(|chunk| land.cells(chunk));
            let (inside, mut sky) = (at.y.rem_euclid(SIDE) * SIDE + at.x.rem_euclid(SIDE), 255);
            space.blocks[column as usize] = Block::Bedrock;
            let mut y = HEIGHT;
            while y > 0 {
                y -= 1;
                let index = ((y + 1) * WIDE * WIDE + column) as usize;
                let block = match cells {
                    Some(cells) => cells[(y * SIDE * SIDE + inside) as usize],
                    None => Block::Bedrock,
                };
                (space.blocks[index], space.sky[index]) = (block, sky);
                if block != Block::Air {
                    sky = dim(sky, block);
                    space.top = space.top.max(y + 1);
                }
            }
        }
        space
    }

    fn show(&self, index: i32, cell: [i32; 3], meshed: &mut Meshed) {
        let block = self.blocks[index as usize];
        let mut is_seen = false;
        for (axis, stride) in STRIDES.into_iter().enumerate() {
            for sign in [-1, 1] {
                let before = self.blocks[(index + sign * stride) as usize];
                if is_clear(before) && before != block {
                    meshed.quads.push(self.face(index, cell, axis, sign));
                    is_seen = true;
                }
            }
        }
        if !is_seen {
            return;
        }
        let (cell, above) = (IVec3::from(cell), (index + STRIDES[1]) as usize);
        meshed.span = [meshed.span[0].min(cell.y as f32), cell.y as f32 + 2.0];
        if block == Block::Lantern {
            meshed.lanterns.push(cell.as_vec3() + 0.5);
        } else if block == Block::Grass && self.blocks[above] == Block::Air {
            plant(cell + IVec3::Y, self.sky[above], &mut meshed.quads);
        }
    }

    fn face(&self, index: i32, cell: [i32; 3], axis: usize, sign: i32) -> [(Vec3, [u8; 8]); 4] {
        let (block, front) = (self.blocks[index as usize], index + sign * STRIDES[axis]);
        let layer = textures::layer(block, if axis == 1 { sign } else { 0 });
        let glows = matches!(block, Block::Lantern | Block::Crystal);
        let sun = if glows { GLOWS } else { sun_on(Vec3::AXES[axis] * sign as f32) };
        // Each block's brightness varies a little, so that no two look quite alike.
        let tone = 236 + hash(1, cell.into()) % 20;
        let (corners, along) = corners(axis, sign);
        let mut face = corners.map(|corner| {
            let [first, second] = along.map(|axis| (2 * corner[axis] - 1) * STRIDES[axis]);
            let is_open = |step: i32| is_clear(self.blocks[(front + step) as usize]);
            let (mut open, mut sky) = (0, u32::from(self.sky[front as usize]));
            for step in [first, second, first + second] {
                if is_open(step) && (step != first + second || open > 0) {
                    open += 1;
                    sky += u32::from(self.sky[(front + step) as usize]);
                }
            }
            let shade = if glows { 255 } else { (OCCLUSION[open as usize] * tone / 255) as u8 };
            let [u, v] = texel(axis, corner).map(|share| share as u8 * 16);
            let at = |axis: usize| (cell[axis] + corner[axis]) as f32;
            (
                Vec3::new(at(0), at(1), at(2)),
                [u, v, layer, sun, shade, shade, shade, (sky / (open + 1)) as u8],
            )
        });
        // The quad is split along the diagonal between its brighter corners, or the occlusion would streak along the
        // split.
        let shade = |corner: usize| u32::from(face[corner].1[4]);
        if shade(0) + shade(2) < shade(1) + shade(3) {
            face = [face[1], face[2], face[3], face[0]];
        }
        face
    }
}

/// Adds a tuft or a flower to some cells. They are only decoration: two crossed quads, visible from both sides.
fn plant(cell: IVec3, sky: u8, quads: &mut Quads) {
    let luck = hash(2, cell);
    let layer = match luck % 48 {
        0..=4 => TUFT,
        5 => FLOWERS[hash(3, cell.with_y(0) >> 4) as usize % FLOWERS.len()],
        _ => return,
    };
    let nudge = |shift: u32| 0.35 + (luck >> shift & 7) as f32 * 0.04;
    let root = cell.as_vec3() + Vec3::new(nudge(8), 0.0, nudge(12));
    for (x, z) in [(1.0, 1.0), (1.0, -1.0), (-1.0, 1.0), (-1.0, -1.0)] {
        quads.push([(-1.0, 0), (1.0, 0), (1.0, 1), (-1.0, 1)].map(|(side, up)| {
            let at = root + Vec3::new(0.3 * x * side, 0.85 * f32::from(up), 0.3 * z * side);
            (at, [if side * x > 0.0 { 16 } else { 0 }, 16 - 16 * up, layer, 215, 255, 255, 255, sky])
        }));
    }
}
