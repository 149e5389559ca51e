// Shaders share this sun and sky colour.
const vec3 SUN = vec3(0.62, 0.27, -0.737);

vec3 sky(vec3 way) {
  float sunward = dot(way, SUN) * 0.5 + 0.5;
  vec3 horizon = mix(vec3(0.80, 0.62, 0.78), vec3(1.0, 0.76, 0.52), sunward * sunward);
  vec3 colour = mix(horizon, vec3(0.52, 0.47, 0.80), smoothstep(0.0, 0.38, way.y));
  colour = mix(colour, vec3(0.20, 0.22, 0.55), smoothstep(0.2, 0.95, way.y));
  return colour + vec3(0.42, 0.25, 0.06) * pow(sunward, 36.0);
}
