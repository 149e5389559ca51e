// What a game with levels shows outside its panel.

export default {
  courses: {
    tool: "Courses",
    draw: "Draw a course",
    refused: "Only this room's owner, or else its first player, can change its course.",
    changed: (/** @type {string} */ name) => `The course has been changed to “${name}”.`,
    bad_level: "The relay cannot take this course now. Race it offline, or try again later.",
  },
  /** For a game whose levels are no race courses. */
  levels: {
    tool: "Levels",
    draw: "",
    refused: "Only this room's owner, or else its first player, can change its level.",
    changed: (/** @type {string} */ name) => `The level has been changed to “${name}”.`,
    bad_level: "The relay cannot take this level now.",
  },
};
