//! The arcade's evening sky.

use super::{Camera, Gl, Mesh, Quads, Shader};
use warpback_core::math::{Vec2, Vec3};

/// Its `camera` turns the screen back into ways of looking.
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

float luck(vec2 cell) {
  return fract(sin(dot(mod(cell, 256.0), vec2(12.9898, 78.233))) * 43758.5453);
}

void main() {
  vec3 way = normalize(ray), paint = sky(way);
  if (way.y > 0.05) {
    vec3 off = abs(way - SUN);
    if (max(off.y, length(off.xz)) < 0.045) paint = vec3(1.0, 0.97, 0.84);
    vec2 above = way.xz / way.y;
    if (luck(floor(above * 220.0)) > 0.9993) paint += 0.7 * smoothstep(0.55, 0.9, way.y);
    vec2 cell = floor(above * 7.0 + wind.xy);
    float cloud = luck(floor(cell / vec2(5.0, 3.0))) * 0.5 + luck(floor(cell / 2.0)) * 0.35 + luck(cell) * 0.15;
    vec3 lit = mix(vec3(0.98, 0.80, 0.86), vec3(1.0, 0.90, 0.72), dot(way, SUN) * 0.5 + 0.5);
    paint = mix(paint, lit, step(0.68, cloud) * 0.6 * smoothstep(0.09, 0.35, way.y));
  }
  colour = vec4(paint, 1.0);
}";

/// A sun, drifting clouds and the first stars.
pub struct Sky {
    shader: Shader,
    screen: Mesh,
}

impl Sky {
    /// Gives a shader `vec3 sky(vec3 way)`, the colour that fog fades to, and `vec3 SUN`.
    pub const GLSL: &'static str = include_str!("sky.glsl");

    /// The error is the shader compiler's log.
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

    /// Fills whatever has not been drawn on, so it is quickest after all that is solid.
    pub fn draw(&self, gl: &Gl, camera: &Camera, seconds: f32) {
        let wind = Vec2::new(camera.eye.x, camera.eye.z) / 14.0 + Vec2::X * seconds * 0.06;
        gl.shade(&self.shader, camera.rays(), &[("wind", &[[wind.x, wind.y, 0.0, 0.0]])]);
        gl.draw(&self.screen);
    }
}
