// A room's options, wherever they are put into words.

export default {
  on: "on",
  off: "off",
  pair: (/** @type {string} */ label, /** @type {string} */ value) => `${label}: ${value}`,
  usual: "This room has the usual options.",
  changed: (/** @type {string} */ options) => `New options. ${options}`,
  refused: "Only the room's owner can change the options, and only between matches.",
  wholeNumber: (/** @type {number} */ least, /** @type {number} */ most) =>
    `a whole number from ${least} to ${most}`,
  unknown: (/** @type {string} */ key, /** @type {string} */ known) =>
    `This game has no option “${key}”.${known && ` Its options are ${known}.`}`,
  wrong: (/** @type {string} */ key, /** @type {string} */ value, /** @type {string} */ allowed) =>
    `The option “${key}” cannot be “${value}”. Give ${allowed}.`,
  twice: (/** @type {string} */ key) => `The option “${key}” is given two values.`,
};
