//! The shader for the land and for everything that moves.

use warpback_core::math::Vec3;
use warpback_web::{Gl, Shader, Sky};

/// The number of lanterns that give light. The nearest are chosen.
pub const LAMPS: usize = 6;
/// A vertex with this value as its share of sunlight emits its own light.
pub const GLOWS: u8 = 255;

/// A vertex's first four bytes are u and v in sixteenths, the texture's layer, and its share of sunlight. The other
/// four are its tint's red, green and blue, and its skylight.
const SOLID_VERTEX: &str = "
layout(location = 0) in vec3 position;
layout(location = 1) in vec4 skin;
layout(location = 2) in vec4 tint;
uniform mat4 camera;
uniform vec4 eye, lamps[6];
out vec3 texel, light;
out vec4 fog;

void main() {
  gl_Position = camera * vec4(position, 1.0);
  texel = vec3(skin.xy / 16.0, skin.z);
  float far = distance(position, eye.xyz), open = tint.a / 255.0;
  light = open * (vec3(0.74, 0.72, 0.86) + vec3(0.46, 0.34, 0.10) * skin.w / 254.0) + vec3(0.05, 0.05, 0.09);
  float flame = 0.5 * (1.0 - smoothstep(0.0, 13.0, far)) * (1.0 - smoothstep(0.1, 0.6, open));
  for (int i = 0; i < 6; i++) {
    float near = max(0.0, 1.0 - distance(position, lamps[i].xyz) / 9.0);
    flame += lamps[i].w * near * near * (1.5 - open);
  }
  light = skin.w > 254.5 ? vec3(1.1) : light + vec3(1.0, 0.72, 0.38) * min(flame, 1.0);
  light *= tint.rgb / 255.0;
  float haze = smoothstep(0.5 * eye.w, eye.w, distance(position.xz, eye.xz));
  fog = vec4(sky((position - eye.xyz) / far), mix(min(far / 260.0, 0.4) * open, 1.0, haze));
}";

const SOLID_FRAGMENT: &str = "
uniform sampler2DArray textures;
uniform vec4 opacity;
in vec3 texel, light;
in vec4 fog;
out vec4 colour;

void main() {
  vec4 paint = texture(textures, texel);
  if (paint.a < 0.4) discard;
  colour = vec4(mix(paint.rgb * light, fog.rgb, fog.a), opacity.x);
}";

pub fn solid(gl: &Gl) -> Result<Shader, String> {
    gl.shader(&[Sky::GLSL, SOLID_VERTEX].concat(), SOLID_FRAGMENT)
}

/// The share of sunlight on a face with this normal. The light is higher than the sky's sun, so that the ground is
/// bright.
pub fn sun_on(normal: Vec3) -> u8 {
    ((normal.dot(Vec3::new(0.35, 0.6, -0.65)) + 0.3).clamp(0.0, 1.0) * 254.0) as u8
}
