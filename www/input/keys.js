// What a key means to a control, and what it is labelled. It has no state, and is tested without a browser.

const ACTIVATING = /^( |Enter)$/;
const MOVING = /^(Arrow.*|Home|End|Page.*)$/;

/**
 * The keys that each kind of control uses anywhere on the web. The first kind that matches counts.
 * @type {[selector: string, keys: RegExp][]}
 */
const CONTROLS = [
  ["button, a, [type=checkbox]", ACTIVATING],
  ["[type=range], [type=radio]", MOVING],
  [".scroller, .log", MOVING],
  // Tab moves the focus, which the host page may be managing, and the function keys are the browser's.
  ["input, textarea, select", /^(?!Tab$|Escape$|F\d+$)/],
];

/**
 * Whether the focused element has a use of its own for a key.
 * @param {Pick<Element, "matches">} element
 * @param {string} key as `KeyboardEvent.key` has it
 */
export const isControlsKey = (element, key) =>
  !!CONTROLS.find(([selector]) => element.matches(selector))?.[1].test(key);

/**
 * The Latin letter that is printed on a key, in upper case. A layout in another script, and an IME, give no such
 * letter; their keyboards have QWERTY's letters printed beside their own.
 * @param {{ key: string, code: string }} event
 */
export function letterOf({ key, code }) {
  if (/^[a-z]$/i.test(key)) return key.toUpperCase();
  const isOtherScript =
    /^(?!\p{Script=Latin})[\p{L}\p{M}]$/u.test(key) || ["Process", "Unidentified", ""].includes(key);
  return (isOtherScript && code.match(/^Key([A-Z])$/)?.[1]) || null;
}
