//! The arcade's evening sky.

use super::{Camera, Gl, Mesh, Quads, Shader};
use warpback_core::math::{Vec2, Vec3};

/// Here `camera` is [`Camera::rays`], which turns each corner of the screen into the direction of the ray through it.
const SKY_VERTEX: &str = "
layout(location = 0) in vec3 position;
uniform mat4 camera;
out vec3 ray;

void main() {
  gl_Position = vec4(position.xy, 1.0, 1.0);
  ray = (camera * vec4(position.xy, 1.0, 0.0)).xyz;
}";

const SKY_FRAGMENT: &str = "
uniform vec4 wind;
in vec3 ray;
out vec4 colour;

float hash(vec2 cell) {
  return fract(sin(dot(mod(cell, 256.0), vec2(12.9898, 78.233))) * 43758.5453);
}

void main() {
  vec3 way = normalize(ray), paint = sky(way);
  if (way.y > 0.05) {
    vec3 off = abs(way - SUN);
    if (max(off.y, length(off.xz)) < 0.045) paint = vec3(1.0, 0.97, 0.84);
    vec2 above = way.xz / way.y;
    if (hash(floor(above * 220.0)) > 0.9993) paint += 0.7 * smoothstep(0.55, 0.9, way.y);
    vec2 cell = floor(above * 7.0 + wind.xy);
    float cloud = hash(floor(cell / vec2(5.0, 3.0))) * 0.5 + hash(floor(cell / 2.0)) * 0.35 + hash(cell) * 0.15;
    vec3 lit = mix(vec3(0.98, 0.80, 0.86), vec3(1.0, 0.90, 0.72), dot(way, SUN) * 0.5 + 0.5);
    paint = mix(paint, lit, step(0.68, cloud) * 0.6 * smoothstep(0.09, 0.35, way.y));
  }
  colour = vec4(paint, 1.0);
}";

/// A procedural skybox of an evening, with a sun, drifting clouds and the first stars.
#[doc(alias = "skybox")]
pub struct Sky {
    shader: Shader,
    screen: Mesh,
}

impl Sky {
    /// GLSL source to put in front of a shader's own, so that its light and fog match the sky. It defines:
    ///
    /// - `vec3 sky(vec3 way)`, the sky's colour in the unit direction `way`, which is the colour for fog to fade to.
    /// - `const vec3 SUN`, the unit direction towards the sun.
    pub const GLSL: &'static str = include_str!("sky.glsl");

    /// Compiles the sky's shader and uploads its mesh. Call it in the `build` closure of
    /// [`Backdrop::draw`](crate::Backdrop::draw). The error is the shader compiler's log.
    pub fn new(gl: &Gl) -> Result<Self, String> {
        let mut screen = Quads::default();
        screen.push(
            [(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0)].map(|(x, y)| (Vec3::new(x, y, 0.0), [0; 8])),
        );
        Ok(Self {
            shader: gl.shader(SKY_VERTEX, &[Self::GLSL, SKY_FRAGMENT].concat())?,
            screen: gl.mesh(&screen),
        })
    }

    /// Draws the sky wherever nothing else has written depth, so it is quickest after the opaque meshes. `seconds` is
    /// the clock that moves the clouds, such as [`Scene::seconds`](crate::Scene::seconds). It leaves its own shader
    /// bound, so call [`Gl::shade`] before drawing anything else.
    pub fn draw(&self, gl: &Gl, camera: &Camera, seconds: f32) {
        let wind = Vec2::new(camera.eye.x, camera.eye.z) / 14.0 + Vec2::X * seconds * 0.06;
        gl.shade(&self.shader, camera.rays(), &[("wind", &[[wind.x, wind.y, 0.0, 0.0]])]);
        gl.draw(&self.screen);
    }
}
