//! The ground, which is a flat plane. Its shader paints the road, kerbs and grass from *fields*: a data texture that
//! is computed from the course's tables.

use std::f32::consts::TAU;
use warpback_core::math::{IVec2, Vec2, sin};
use warpback_games::race::{Course, course::Grid, tuning::STATION_METRES};

/// A distance in the texture is a byte that runs from minus this many metres to plus this many.
const RANGE: f32 = 8.0;
/// The length of a red and a white kerb stripe together, in stations.
const STRIPE_STATIONS: f32 = 3.0;

pub const VERTEX: &str = "
layout(location = 0) in vec3 position;
uniform mat4 camera;
out vec3 place;

void main() {
  gl_Position = camera * vec4(position, 1.0);
  place = position;
}";

/// The ground's fragment shader. `eye.w` is the side of the fields' texture, in metres.
pub const FRAGMENT: &str = "
uniform sampler2DArray fields;
uniform vec4 eye;
in vec3 place;
out vec4 colour;

float luck(vec2 at) {
  vec2 part = fract(floor(at) * vec2(0.3183, 0.3679) + 0.1) * 17.0;
  return fract(part.x * part.y * (part.x + part.y));
}

float under(float value, float edge, float soft) {
  return 1.0 - smoothstep(edge - soft, edge + soft, value);
}

void main() {
  vec4 field = texture(fields, vec3(place.xz / eye.w, 0.0));
  float off = field.r * 16.0 - 8.0, across = field.a * 16.0 - 8.0, far = distance(place, eye.xyz);
  float soft = fwidth(off) + 0.01, near = under(far, 39.0, 31.0);
  float stripe = clamp((field.g - 0.5) / (fwidth(field.g) + 0.01) + 0.5, 0.0, 1.0);
  float grain = (luck(place.xz * 5.0) - 0.5) * near;
  float mown = mix(0.5, step(0.5, fract((place.x + place.z) / 18.0)), under(far, 160.0, 100.0));

  vec3 paint = mix(vec3(0.36, 0.62, 0.30), vec3(0.44, 0.69, 0.32), mown) * (1.0 + 0.1 * grain + 0.07 * near * luck(place.xz * 0.9));
  float kerb = smoothstep(0.45, 0.55, field.b);
  paint = mix(paint, vec3(0.88, 0.74, 0.52) * (1.0 + 0.12 * grain), under(off, 0.5 + 3.2 * field.b, soft));
  vec3 road = vec3(0.34, 0.32, 0.43) * (1.0 + 0.11 * grain - 0.12 * under(abs(across), 2.2, 1.2));
  float edge = under(abs(off + 0.55), 0.13, soft) * (1.0 - kerb);
  float dash = under(abs(across), 0.14, fwidth(across) + 0.01) * stripe * step(off, -2.0) * step(fwidth(across), 1.5);
  paint = mix(paint, mix(road, vec3(1.0, 0.96, 0.88), max(edge, 0.7 * dash)), under(off, 0.0, soft));
  paint = mix(paint, mix(vec3(1.0, 0.33, 0.28), vec3(1.0, 0.96, 0.88), stripe), kerb * under(abs(off + 0.3), 0.65, soft));
  colour = vec4(hazed(paint, place - eye.xyz), 1.0);
}";

/// Computes the square data texture, with one texel for each cell. Its four channels are the distance off the road,
/// the wave that makes the stripes, how much of a bend the road is in, and the distance to the right of the centre
/// line.
pub fn fields(course: &Course) -> Grid<[u8; 4]> {
    let size = IVec2::splat(course.size().max_element());
    let mut off = Grid::from_fn(size, |at| {
        let point = at.as_vec2() + 0.5;
        match course.cell(point) {
            Some(cell) if cell.off() > 0.0 => cell.off() - 0.5,
            Some(cell) => {
                0.5 - cell.borders().into_iter().fold(f32::MAX, |least, it| least.min(it.distance(point)))
            }
            None => 2.0 * RANGE,
        }
    });
    // Blurring the distances takes the jagged steps out of the road's edges.
    for way in [IVec2::X, IVec2::Y].repeat(3) {
        let around = |at: IVec2| [-way, way].map(|step| off.get(at + step).unwrap_or(2.0 * RANGE));
        off = Grid::from_fn(size, |at| (around(at).iter().sum::<f32>() + off.get(at).unwrap_or(0.0)) / 3.0);
    }
    let byte = |share: f32| (share.clamp(-1.0, 1.0) * 127.5 + 127.5).round() as u8;
    let bends: Vec<f32> =
        (0..course.stations().len() as i32).map(|number| bendiness(course, number)).collect();
    Grid::from_fn(size, |at| {
        let point: Vec2 = at.as_vec2() + 0.5;
        let Some(cell) = course.cell(point) else { return [255, 0, 0, 255] };
        let station = course.station(cell.station.into());
        let (from, edge) = (point - station.centre, off.get(at).unwrap_or(RANGE));
        let across = from.dot(station.heading.perp());
        let along = from.dot(station.heading) / (1.0 - station.bend * across).max(0.4) / STATION_METRES;
        let wave = sin((f32::from(cell.station) + along) * TAU / STRIPE_STATIONS);
        [
            byte(edge / RANGE),
            byte(wave),
            byte(2.0 * bends[usize::from(cell.station)] - 1.0),
            byte(across / RANGE),
        ]
    })
}

/// How much of a bend a station is in, from 0 on a straight to 1 in a corner.
fn bendiness(course: &Course, number: i32) -> f32 {
    let mean = (-7..=7).map(|step| course.station(number + step).bend.abs()).sum::<f32>() / 15.0;
    (mean * 130.0 - 0.6).clamp(0.0, 1.0)
}
