// Enter in a text field. A form would not do for this: a sandboxed frame blocks forms.

/** @type {WeakMap<EventTarget, () => void>} */
const actions = new WeakMap();

/**
 * Whether a key belongs to an IME conversion. Safari says so only by key code.
 * @param {KeyboardEvent} event
 */
export const isComposing = (event) => event.isComposing || event.keyCode === 229;

/**
 * Runs `action` on an Enter that is not an IME's.
 * @param {HTMLElement} field
 * @param {() => void} action
 */
export function onEnter(field, action) {
  actions.set(field, action);
  field.addEventListener("keydown", (event) => submitOnEnter(event, field));
}

/**
 * Inside a game, keys are stopped before they reach any listener, and `keyboard.js` calls this itself.
 * @param {KeyboardEvent} event
 * @param {EventTarget} field
 */
export function submitOnEnter(event, field) {
  const action = actions.get(field);
  if (!action || event.key !== "Enter" || isComposing(event)) return;
  event.preventDefault();
  action();
}
