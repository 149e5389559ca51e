/** @import { Context, Shortcuts } from "../types.js" */
import { isComposing, submitOnEnter } from "./enter.js";
import { isControlsKey, letterOf } from "./keys.js";

/**
 * The one owner of the keys while the focus is in a game. Each key goes to the first of these that has a use for it: the
 * focused control, whatever Escape would close, the game, and the tools. Such a key reaches no listener of the host
 * page's. Any other key is left alone.
 * @param {Context} context
 * @param {Shortcuts} shortcuts
 */
export function bindKeyboard({ stage, about, signal, session, hud }, shortcuts) {
  const buttonKeys = about.keys.flat();
  /**
   * The keys that the game is holding down. It maps each key's physical code to the code that was sent to the game.
   * @type {Map<string, string>}
   */
  const held = new Map();
  /**
   * The codes whose way down was kept from the host page, so that their way up is too.
   * @type {Set<string>}
   */
  const taken = new Set();

  /** @param {KeyboardEvent} event */
  function pressForGame(event) {
    const byLabel = `Key${letterOf(event)}`;
    const codes = [event.code, ...buttonKeys.filter((code) => code === byLabel)];
    const code = held.get(event.code) ?? codes.find((code) => session()?.key(code, true));
    if (code) held.set(event.code, code);
    return !!code;
  }

  /** @param {KeyboardEvent} event */
  function pressShortcut(event) {
    const action = shortcuts(/Enter$/.test(event.code) ? "Enter" : (letterOf(event) ?? ""));
    if (!event.repeat) action?.();
    return !!action;
  }

  /**
   * Returns whether the key had a use here.
   * @param {KeyboardEvent} event
   * @param {Element} target
   */
  function press(event, target) {
    hud().tools.noteGesture();
    // macOS reports no key-up while Command is down.
    if (event.metaKey) release();
    if (isControlsKey(target, event.key) || (isComposing(event) && target.matches("input"))) {
      submitOnEnter(event, target);
      return true;
    }
    if (event.ctrlKey || event.metaKey || event.altKey) return false;
    const isUsed =
      (event.key === "Escape" && (hud().chat.close() || hud().overlays.close())) ||
      (!stage.matches(".veiled") && (pressForGame(event) || pressShortcut(event)));
    if (isUsed) event.preventDefault();
    return isUsed;
  }

  /** @param {KeyboardEvent} event */
  function lift({ code }) {
    const told = held.get(code);
    held.delete(code);
    if (told) session()?.key(told, false);
    return taken.delete(code);
  }

  /** @param {KeyboardEvent} event */
  function route(event) {
    const path = event.composedPath();
    if (!path.includes(stage)) return;
    if (event.type === "keydown") {
      if (press(event, /** @type {Element} */ (path[0]))) taken.add(event.code);
      else taken.delete(event.code);
    }
    if (event.type === "keyup" ? lift(event) : taken.has(event.code)) event.stopImmediatePropagation();
  }

  function release() {
    for (const code of held.values()) session()?.key(code, false);
    held.clear();
  }

  // The window receives a key first, but cannot see into a closed shadow root of the host page's. The stage can.
  for (const listener of [window, stage]) {
    for (const type of ["keydown", "keypress", "keyup"]) {
      listener.addEventListener(type, /** @type {EventListener} */ (route), { capture: true, signal });
    }
  }
  return { release };
}
