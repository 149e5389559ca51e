//! The two shaders: one for everything solid, and one for the sky.

use warpback_core::math::Vec3;
use warpback_web::{Gl, Shader};

/// As many lanterns as this, the nearest, give light.
pub const LAMPS: usize = 6;
/// In place of a share of sunlight: it glows by itself.
pub const GLOWS: u8 = 255;

const SKY: &str = include_str!("sky.glsl");

/// A corner's bytes are u and v in sixteenths, the texture, its share of the sun; then its tint, and of the sky.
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
  float flame = 0.5 * smoothstep(13.0, 0.0, far) * smoothstep(0.6, 0.1, open);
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

pub fn solid(gl: &Gl) -> Result<Shader, String> {
    gl.shader(&[SKY, SOLID_VERTEX].concat(), SOLID_FRAGMENT)
}

pub fn sky(gl: &Gl) -> Result<Shader, String> {
    gl.shader(SKY_VERTEX, &[SKY, SKY_FRAGMENT].concat())
}

/// The share of sunlight on a face that looks this way. It is higher than the sun, so that the ground is bright.
pub fn sun_on(normal: Vec3) -> u8 {
    ((normal.dot(Vec3::new(0.35, 0.6, -0.65)) + 0.3).clamp(0.0, 1.0) * 254.0) as u8
}
