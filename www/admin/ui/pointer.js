// Holds updates back while the host is aiming at something, so that no row moves between a press and its click.

/** How long after a touch, a scroll or a move of the mouse the host is taken to be still aiming. */
const AIMING_MS = 700;
/** A mouse that never rests must not freeze the page. */
const LONGEST_AIM_MS = 4000;
/** A touch's click comes a little after the finger has lifted. */
const CLICK_MS = 80;

let isPressed = false;
let releasedAt = -Infinity;
let movedAt = -Infinity;

/**
 * @param {string[]} types
 * @param {(event: Event) => void} listener
 */
function listen(types, listener) {
  for (const type of types) addEventListener(type, listener, { capture: true, passive: true });
}

listen(["pointerdown"], () => (isPressed = true));
// A menu or another window can take the release of a button away from the page.
listen(["pointerup", "pointercancel", "contextmenu", "blur"], ({ type, target }) => {
  if (type === "blur" && target !== window) return;
  isPressed = false;
  releasedAt = movedAt = performance.now();
});
listen(["pointermove", "touchmove", "wheel"], (event) => {
  movedAt = performance.now();
  if (event instanceof PointerEvent && !event.buttons) isPressed = false;
});

/**
 * Resolves when the page may change.
 * @param {boolean} isAskedFor whether the host is waiting for the change, which then waits only for a press to end
 */
export async function pointerAtRest(isAskedFor) {
  const deadline = performance.now() + (isAskedFor ? 0 : LONGEST_AIM_MS);
  for (;;) {
    const now = performance.now();
    const isAiming = now < deadline && now - movedAt < AIMING_MS;
    if (!isPressed && now - releasedAt > CLICK_MS && !isAiming) return;
    await new Promise((resolve) => setTimeout(resolve, 50));
  }
}
