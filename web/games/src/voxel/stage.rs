//! Voxel's GPU resources, and the order of its draw calls.

use super::{landscape::Landscape, shaders, textures};
use warpback_games::voxel::Voxel;
use warpback_web::{Camera, Gl, Mesh, Quads, Scene, Shader, Sky};

/// The least distance of the fog, in metres. The fog closes in to hide the nearest chunk that has no mesh yet.
const NEAREST_FOG: f32 = 10.0;

pub struct Stage {
    solid: Shader,
    sky: Sky,
    moving: Mesh,
    ghost: Mesh,
    landscape: Landscape,
    fog: f32,
}

impl Stage {
    pub fn new(gl: &Gl) -> Result<Self, String> {
        gl.textures(textures::SIDE as u16, &textures::all())?;
        let (moving, ghost) = (gl.mesh(&Quads::default()), gl.mesh(&Quads::default()));
        let (solid, sky) = (shaders::solid(gl)?, Sky::new(gl)?);
        Ok(Self { solid, sky, moving, ghost, landscape: Landscape::new(), fog: NEAREST_FOG })
    }

    pub fn draw(
        &mut self,
        gl: &Gl,
        scene: &Scene<Voxel>,
        camera: &Camera,
        (moving, ghost): (&Quads, &Quads),
    ) {
        let clear = self.landscape.update(gl, &scene.game().land, camera, scene.frame_seconds());
        self.fog += (clear.max(NEAREST_FOG) - self.fog) * scene.ease(0.25);
        let (eye, lamps) = ([camera.eye.extend(self.fog).to_array()], self.landscape.lamps(camera));
        let solid = |opacity: f32| {
            gl.shade(
                &self.solid,
                camera.matrix(),
                &[("eye", &eye), ("lamps", &lamps), ("opacity", &[[opacity; 4]])],
            );
        };
        solid(1.0);
        gl.refill(&mut self.moving, moving);
        gl.draw(&self.moving);
        self.landscape.draw(gl, camera, self.fog);

        self.sky.draw(gl, camera, scene.seconds());
        solid(0.55);
        gl.refill(&mut self.ghost, ghost);
        gl.draw_blended(&self.ghost);
    }
}
