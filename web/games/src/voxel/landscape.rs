//! Manages the chunks' meshes: which to build next, a few in each frame, and which to draw.

use super::{mesher, shaders::LAMPS};
use warpback_core::math::{IVec2, Vec2, Vec3};
use warpback_games::voxel::{CHUNKS, Land, SIDE, tuning::LAND_SIGHT};
use warpback_web::{Camera, Gl, Mesh};

/// A frame does one job for each this many seconds that the last frame took, and at least two. A job is to generate
/// one chunk or to mesh one.
const SECONDS_PER_JOB: f32 = 0.007;
const CHUNKS_IN_SIGHT: i32 = LAND_SIGHT as i32 / SIDE + 1;
/// A mesh is kept until its chunk is this many metres beyond the fog.
const LINGER: f32 = 24.0;
/// A chunk that is off the screen is scheduled as if it were this many metres further away.
const BEHIND: f32 = 40.0;

struct Built {
    edition: u32,
    mesh: Mesh,
    lanterns: Vec<Vec3>,
    span: [f32; 2],
}

/// The mesh of each chunk that has one, indexed by chunk.
pub struct Landscape(Vec<Option<Built>>);

impl Landscape {
    pub fn new() -> Self {
        Self((0..CHUNKS).map(|_| None).collect())
    }

    /// Does this frame's share of generating and meshing, nearest chunks first. Returns the distance in metres to the
    /// nearest chunk on the screen that still has no mesh.
    pub fn update(&mut self, gl: &Gl, land: &Land, camera: &Camera, frame_seconds: f32) -> f32 {
        for (chunk, built) in (0..).zip(&mut self.0) {
            built.take_if(|_| distance(chunk, camera) > LAND_SIGHT + LINGER);
        }
        let mut stale: Vec<(f32, u16, u32)> = Vec::new();
        for (away, chunk) in around(camera) {
            let built = self.0[usize::from(chunk)].as_ref().map(|built| built.edition);
            if let Some(edition) = land.edition(chunk).filter(|edition| built != Some(*edition)) {
                let wait = away + if away < 8.0 || shows(chunk, [0.0, 64.0], camera) { 0.0 } else { BEHIND };
                stale.insert(stale.partition_point(|(other, ..)| *other <= wait), (wait, chunk, edition));
            }
        }
        let mut stale = stale.into_iter().peekable();
        for _ in 0..((frame_seconds / SECONDS_PER_JOB) as u32).max(2) {
            let Some(&(_, chunk, edition)) = stale.peek() else { break };
            if let Some(ungenerated) = block_of_nine(chunk).find(|chunk| land.is_ungenerated(*chunk)) {
                land.cells(ungenerated);
                continue;
            }
            let mesher::Meshed { quads, lanterns, span } = mesher::mesh(land, chunk);
            self.0[usize::from(chunk)] = Some(Built { edition, mesh: gl.mesh(&quads), lanterns, span });
            stale.next();
        }
        let is_gap = |chunk: u16| self.0[usize::from(chunk)].is_none() && shows(chunk, [0.0, 64.0], camera);
        around(camera)
            .filter(|(_, chunk)| is_gap(*chunk))
            .fold(LAND_SIGHT, |clear, (away, _)| clear.min(away))
    }

    /// Draws the chunks nearest first, so that the depth test discards what is hidden before it is shaded.
    pub fn draw(&self, gl: &Gl, camera: &Camera, fog: f32) {
        let mut shown: Vec<(f32, &Mesh)> = Vec::new();
        for (away, chunk) in around(camera).filter(|(away, _)| *away < fog) {
            if let Some(built) =
                self.0[usize::from(chunk)].as_ref().filter(|it| shows(chunk, it.span, camera))
            {
                shown.insert(shown.partition_point(|(other, _)| *other <= away), (away, &built.mesh));
            }
        }
        shown.into_iter().for_each(|(_, mesh)| gl.draw(mesh));
    }

    /// The position and strength of the nearest lanterns. Each fades out before another takes its slot.
    pub fn lamps(&self, camera: &Camera) -> [[f32; 4]; LAMPS] {
        let mut nearest = vec![(40.0, Vec3::ZERO); LAMPS + 1];
        for at in self.0.iter().flatten().flat_map(|built| &built.lanterns) {
            let away = at.distance(camera.eye);
            if away < nearest[LAMPS].0 {
                nearest.pop();
                nearest.insert(nearest.partition_point(|(other, _)| *other <= away), (away, *at));
            }
        }
        std::array::from_fn(|lamp| {
            let (away, at) = nearest[lamp];
            at.extend(((nearest[LAMPS].0 - away) / 2.0).min(1.0)).to_array()
        })
    }
}

/// The chunks that are nearer than the fog, each with its distance from the camera.
fn around(camera: &Camera) -> impl Iterator<Item = (f32, u16)> {
    let here = Vec2::new(camera.eye.x, camera.eye.z).floor().as_ivec2();
    square(here, CHUNKS_IN_SIGHT)
        .map(|chunk| (distance(chunk, camera), chunk))
        .filter(|(away, _)| *away < LAND_SIGHT)
}

fn block_of_nine(chunk: u16) -> impl Iterator<Item = u16> {
    square(Land::corner(chunk), 1)
}

fn square(middle: IVec2, chunks: i32) -> impl Iterator<Item = u16> {
    let across = 2 * chunks + 1;
    (0..across * across)
        .filter_map(move |at| Land::chunk_at(middle + (IVec2::new(at % across, at / across) - chunks) * SIDE))
}

fn distance(chunk: u16, camera: &Camera) -> f32 {
    let (corner, eye) = (Land::corner(chunk).as_vec2(), Vec2::new(camera.eye.x, camera.eye.z));
    eye.distance(eye.clamp(corner, corner + SIDE as f32))
}

fn shows(chunk: u16, [low, high]: [f32; 2], camera: &Camera) -> bool {
    let (corner, half) = (Land::corner(chunk).as_vec2(), SIDE as f32 / 2.0);
    let centre = Vec3::new(corner.x + half, (low + high) / 2.0, corner.y + half);
    camera.shows(centre, Vec3::new(half, (high - low) / 2.0, half))
}
