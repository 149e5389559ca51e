// When a game has the focus, and when it gives the focus back.

/** @import { Context } from "../types.js" */

/** With less than this share of the game in sight, the visitor has turned to the rest of the page. */
const LEAST_SHARE = 0.25;

/**
 * A click on these buttons leaves the keys with the game, where Space would otherwise press the button again.
 * @param {HTMLElement} buttons one button, or a box of them
 * @param {Context} context
 */
export function leaveFocusWithGame(buttons, { canvas }) {
  buttons.addEventListener("mousedown", (event) => {
    event.preventDefault();
    canvas.focus({ preventScroll: true });
  });
}

/**
 * Follows how much of the game is on the screen, and gives the keys back to the host page when that is too little.
 * @param {Context} context
 * @param {(isOnScreen: boolean) => void} onChange
 */
export function watchSight({ stage, signal }, onChange) {
  const observer = new IntersectionObserver(
    (entries) => {
      const { isIntersecting, intersectionRatio, intersectionRect } = entries[entries.length - 1];
      // A game that is far taller than the window, as when a phone's keyboard is up, is never mostly in sight.
      const isAway = intersectionRatio < LEAST_SHARE && intersectionRect.height < innerHeight * LEAST_SHARE;
      if (isAway) /** @type {HTMLElement | null} */ (stage.querySelector(":focus"))?.blur();
      onChange(isIntersecting);
    },
    { threshold: [0, LEAST_SHARE / 2, LEAST_SHARE] },
  );
  observer.observe(stage);
  signal.addEventListener("abort", () => observer.disconnect());
}
