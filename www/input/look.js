/** @import { Context } from "../types.js" */
import { positionIn } from "./position.js";
import { spikeFilter } from "./spikes.js";

/** Radians for each CSS pixel. */
const MOUSE_TURN = 0.0024;
const DRAG_TURN = 0.0065;
/** A press that moves less than this is a tap. */
const TAP_PIXELS = 8;
/** A trackpad sends many small turns of the wheel for one stroke. */
const WHEEL_REST_MS = 110;

/**
 * The controls of a game seen through the player's eyes: a locked mouse, or else a drag, turns the view.
 * @param {Context} context
 */
export function bindLook({ stage, canvas, session }) {
  const isLocked = () => /** @type {ShadowRoot} */ (canvas.getRootNode()).pointerLockElement === canvas;
  /**
   * The fingers, or the unlocked mouse, that are down.
   * @type {Map<number, { x: number, y: number, moved: number, turns: boolean }>}
   */
  const presses = new Map();
  /** Where a frame forbids the lock, a click that does not drag is the game's. */
  let canLock = true;
  let hasLocked = false;
  let wheeledAt = 0;
  const isSpike = spikeFilter();

  /** @param {string} code */
  function tapKey(code) {
    session()?.key(code, true);
    session()?.key(code, false);
  }

  stage.classList.add("looks");

  canvas.onpointerdown = (event) => {
    const { pointerId, pointerType, clientX: x, clientY: y } = event;
    if (isLocked() || !stage.matches(".playing")) return;
    const isMouse = pointerType === "mouse";
    presses.set(pointerId, {
      x,
      y,
      moved: 0,
      turns: isMouse || positionIn(canvas, event)[0] > canvas.clientWidth / 2,
    });
    if (isMouse) canvas.setPointerCapture(pointerId);
  };
  canvas.onpointermove = (event) => {
    const { pointerId, clientX: x, clientY: y, movementX, movementY } = event;
    if (isLocked()) {
      if (!isSpike(event)) session()?.look(movementX * MOUSE_TURN, movementY * MOUSE_TURN);
      return;
    }
    const press = presses.get(pointerId);
    if (!press) return;
    if (press.turns) session()?.look((x - press.x) * DRAG_TURN, (y - press.y) * DRAG_TURN);
    Object.assign(press, { x, y, moved: press.moved + Math.hypot(x - press.x, y - press.y) });
  };
  canvas.onpointerup = canvas.onpointercancel = async (event) => {
    const { type, pointerId, pointerType, button } = event;
    const isTap = type === "pointerup" && (presses.get(pointerId)?.moved ?? Infinity) < TAP_PIXELS;
    presses.delete(pointerId);
    if (!isTap) return;
    session()?.tap(...positionIn(canvas, event), false);
    if (pointerType !== "mouse") return;
    if (!canLock) return tapKey(`Mouse${button}`);
    try {
      await canvas.requestPointerLock();
      hasLocked = true;
    } catch {
      // A browser also refuses for a moment after Escape.
      canLock = hasLocked;
    }
  };
  canvas.onmousedown = canvas.onmouseup = ({ type, button }) => {
    session()?.key(`Mouse${button}`, type === "mousedown" && isLocked());
  };
  canvas.oncontextmenu = () => false;
  canvas.addEventListener(
    "wheel",
    (event) => {
      if (!isLocked()) return;
      event.preventDefault();
      if (!event.deltaY || event.timeStamp - wheeledAt < WHEEL_REST_MS) return;
      wheeledAt = event.timeStamp;
      tapKey(event.deltaY > 0 ? "WheelDown" : "WheelUp");
    },
    { passive: false },
  );

  /** Gives the mouse back, for a card or a panel. */
  function freeMouse() {
    if (!isLocked()) return;
    document.exitPointerLock();
    session()?.release();
  }
  canvas.addEventListener("blur", freeMouse);
  return freeMouse;
}
