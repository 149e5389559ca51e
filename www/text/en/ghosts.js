// Ghosts and time trials, in a game that has them.

export default {
  title: "Time trial",
  ghost: "Ghost",
  none: "No ghost",
  record: "The record",
  best: "Your best",
  lacking: "none yet",
  hint: "A time trial has no other cars, and its laps count for the top 30. Any lap there can be raced as a ghost.",
  offlineHint: "A time trial has no other cars. Your best lap becomes a ghost to race.",
  start: "Start a time trial",
  leave: "Race with others",
  race: (/** @type {string} */ name) => `Race ${name}'s ghost`,
  against: (/** @type {string} */ name, /** @type {string} */ time) => `Ghost: ${name}, ${time}.`,
  failed: "That ghost could not be loaded.",
};
