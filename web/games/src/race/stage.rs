//! Race's GPU resources, and the order of its draw calls.

use super::{
    ground, scenery,
    shapes::{Finish, patch, raised},
};
use warpback_core::math::Vec2;
use warpback_games::race::Course;
use warpback_web::{Camera, Colour, Frame, Gl, Mesh, Quads, Shader, Sky};

/// The near and far clipping distances, in metres. The haze is opaque by the far one.
pub const DEPTHS: [f32; 2] = [1.0, 1500.0];
/// The ground is cut into this many tiles each way, which keeps its depth values precise near the camera.
const TILES: i32 = 24;

const HAZE: &str = "
vec3 hazed(vec3 paint, vec3 way) {
  float far = length(way);
  return mix(paint, sky(way / far), min(far / (far + 520.0) + smoothstep(900.0, 1400.0, far), 1.0));
}";

const SOLID_VERTEX: &str = "
layout(location = 0) in vec3 position;
layout(location = 1) in vec4 tint;
layout(location = 2) in vec4 sun;
uniform mat4 camera;
uniform vec4 eye;
out vec4 paint;

void main() {
  gl_Position = camera * vec4(position, 1.0);
  vec3 light = sun.x > 254.5 ? vec3(1.0) : mix(vec3(0.52, 0.50, 0.72), vec3(1.16, 1.06, 0.95), sun.x / 254.0);
  paint = vec4(hazed(tint.rgb / 255.0 * light, position - eye.xyz), tint.a / 255.0);
}";

const SOLID_FRAGMENT: &str = "
in vec4 paint;
out vec4 colour;

void main() {
  colour = paint;
}";

pub struct Stage {
    solid_shader: Shader,
    ground_shader: Shader,
    sky: Sky,
    side: f32,
    ground: Mesh,
    still: [Mesh; 2],
    markings: Mesh,
    moving: Mesh,
    see_through: Mesh,
}

impl Stage {
    pub fn new(gl: &Gl, course: &Course, cars: usize) -> Result<Self, String> {
        let fields = ground::fields(course);
        gl.fields(fields.size().x as u16, &fields.cells)?;
        let (mut ground, tile) = (Quads::default(), 2.8 * DEPTHS[1] / TILES as f32);
        for at in (0..TILES * TILES)
            .map(|at| Vec2::new((at % TILES - TILES / 2) as f32, (at / TILES - TILES / 2) as f32))
        {
            let middle = (course.size() / 2).as_vec2() + (at + 0.5) * tile;
            patch(&mut ground, Frame::at(raised(middle, 0.0)), [tile; 2], Finish::Lit(Colour::INK));
        }
        Ok(Self {
            solid_shader: gl.shader(&[Sky::GLSL, HAZE, SOLID_VERTEX].concat(), SOLID_FRAGMENT)?,
            ground_shader: gl.shader(ground::VERTEX, &[Sky::GLSL, HAZE, ground::FRAGMENT].concat())?,
            sky: Sky::new(gl)?,
            side: fields.size().x as f32,
            ground: gl.mesh(&ground),
            still: [scenery::barriers(course), scenery::surroundings(course)].map(|quads| gl.mesh(&quads)),
            markings: gl.mesh(&scenery::markings(course, cars)),
            moving: gl.mesh(&Quads::default()),
            see_through: gl.mesh(&Quads::default()),
        })
    }

    pub fn draw(&mut self, gl: &Gl, camera: &Camera, seconds: f32, [moving, see_through]: [&Quads; 2]) {
        let eye = [camera.eye.extend(self.side).to_array()];
        let shade = |shader| gl.shade(shader, camera.matrix(), &[("eye", &eye)]);
        gl.refill(&mut self.moving, moving);
        gl.refill(&mut self.see_through, see_through);
        shade(&self.solid_shader);
        [&self.moving, &self.still[0], &self.still[1]].into_iter().for_each(|mesh| gl.draw(mesh));
        shade(&self.ground_shader);
        gl.draw(&self.ground);
        self.sky.draw(gl, camera, seconds);
        shade(&self.solid_shader);
        [&self.markings, &self.see_through].into_iter().for_each(|mesh| gl.draw_decals(mesh));
    }
}
