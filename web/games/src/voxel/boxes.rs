//! Builds boxes at any angle. Everything that moves is made of them.

use super::{
    mesher::{corners, texel},
    shaders::{GLOWS, sun_on},
    textures,
};
use warpback_core::math::Vec3;
use warpback_games::voxel::Block;
use warpback_web::{Colour, Frame, Quads};

/// A box's material.
#[derive(Clone, Copy)]
pub struct Coat {
    /// The block whose texture is used. Air gives a plain surface.
    pub block: Block,
    /// How many sixteenths of the texture show.
    pub texels: u8,
    pub tint: Colour,
    /// How much skylight reaches the box, out of 255.
    pub sky: u8,
    pub glows: bool,
}

impl Coat {
    pub fn plain(tint: Colour, sky: u8) -> Self {
        Self { tint, ..Self::of(Block::Air, sky) }
    }

    pub fn of(block: Block, sky: u8) -> Self {
        Self { block, texels: 16, tint: Colour::hex(0xffffff), sky, glows: block == Block::Lantern }
    }

    /// A material with a faint weave, so that a figure does not look out of place among the textured blocks.
    pub fn cloth(tint: Colour, sky: u8) -> Self {
        Self { block: Block::Snow, texels: 6, ..Self::plain(tint, sky) }
    }

    pub fn glowing(tint: Colour) -> Self {
        Self { glows: true, ..Self::plain(tint, 255) }
    }
}

/// Adds a box of `size`, centred on the frame's origin.
pub fn add(quads: &mut Quads, frame: Frame, size: [f32; 3], coat: Coat) {
    let [red, green, blue, _] = coat.tint.bytes();
    let points: [Vec3; 8] = std::array::from_fn(|bits| {
        frame.point(Vec3::from([0, 1, 2].map(|axis| ((bits >> axis & 1) as f32 - 0.5) * size[axis])))
    });
    for (axis, sign) in [(0, -1), (0, 1), (1, -1), (1, 1), (2, -1), (2, 1)] {
        let sun = if coat.glows { GLOWS } else { sun_on(frame.axes[axis].normalize() * sign as f32) };
        let layer = textures::layer(coat.block, if axis == 1 { sign } else { 0 });
        quads.push(corners(axis, sign).0.map(|corner| {
            let [u, v] = texel(axis, corner).map(|share| share as u8 * coat.texels);
            let point = points[(corner[0] | corner[1] << 1 | corner[2] << 2) as usize];
            (point, [u, v, layer, sun, red, green, blue, coat.sky])
        }));
    }
}

/// Adds the twelve edges of a cell.
pub fn outline(quads: &mut Quads, centre: Vec3, width: f32) {
    for (axis, corner) in (0..3).flat_map(|axis| (0..4).map(move |corner| (axis, corner))) {
        let (mut offset, mut size) = (Vec3::ZERO, [width; 3]);
        (offset[(axis + 1) % 3], offset[(axis + 2) % 3]) =
            ((corner & 1) as f32 - 0.5, (corner >> 1) as f32 - 0.5);
        size[axis] += 1.0;
        add(quads, Frame::at(centre + offset), size, Coat::glowing(Colour::PAPER));
    }
}
