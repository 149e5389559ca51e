/** @import { Context, Panel, PanelText } from "../../types.js" */
/** @import { FlatPoint, Sketch } from "../../wasm.js" */
import { button, h } from "../../dom.js";
import { Library, MAX_OWN, areSame } from "./library.js";
import { loadPad } from "./modules.js";
import { PadCanvas } from "./pad-canvas.js";
import { startButtons } from "./start-buttons.js";

/**
 * @typedef {object} Drawing
 * @property {FlatPoint[][]} strokes
 * @property {FlatPoint} paper the size of the paper that it is on
 * @property {Sketch | null} sketch what became of it, once that is known
 */

const MAX_UNDO = 50;
const MAX_STROKE_POINTS = 4000;
// These distances are shares of the pad's longer side.
/** A pointer that has moved less than this adds no point. */
const LEAST_STEP = 0.004;
/** A stroke that stays within this is a tap, and is ignored. */
const LEAST_STROKE = 0.03;
/** A stroke that begins this near to an end of an unfinished loop goes on with it. Any other begins a new drawing. */
const REACH = 0.15;

/**
 * @param {FlatPoint} a
 * @param {FlatPoint} b
 */
const distance = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]);

/**
 * The drawing pad: a loop that is drawn with a finger or a mouse becomes a course.
 * @param {Context} context
 * @param {PanelText} panelText
 * @returns {Panel}
 */
export function createPadPanel(context, panelText) {
  const { config, entry, signal, hud } = context;
  const [text, courseText] = [panelText.pad, panelText.courses];
  const library = Library.of(context);
  /**
   * Each state of the pad, for undoing. The last is the one that is shown.
   * @type {Drawing[]}
   */
  const history = [];
  /**
   * The drawing as it is while a pointer is down.
   * @type {{ pointerId: number, stroke: FlatPoint[], drawing: Drawing } | null}
   */
  let live = null;
  let failure = "";

  const canvas = new PadCanvas();
  const says = h("p", { role: "status" });
  const undo = button(
    text.undo,
    () => {
      history.pop();
      show();
      judge();
    },
    "button plain",
  );
  const keepButton = button(
    courseText.keep,
    async () => {
      library.drawn = await keep();
      hud().overlays.open("levels");
    },
    "button plain",
  );
  const starts = startButtons(context, courseText, async () => {
    const kept = await keep();
    return kept && { name: kept.course.name, source: kept.course.source, is_reversed: false };
  });

  async function keep() {
    const { source, message = "" } = history.at(-1)?.sketch ?? {};
    if (!source) return null;
    const known = library.own.find((course) => areSame(course, { source }));
    return { ...(await library.keep(known?.name ?? text.name, source)), message };
  }

  function show() {
    const drawing = live?.drawing ?? history.at(-1);
    if (drawing) canvas.paper = drawing.paper;
    else canvas.newPaper();
    canvas.paint(drawing?.strokes ?? [], drawing?.sketch ?? null);
    if (live) return;
    const sketch = drawing?.sketch;
    // Racing leaves the pad at once, so the player is told beforehand if the course will not be kept.
    const warnings = { stored: "", "in-memory": courseText.notStored, full: courseText.full(MAX_OWN) };
    const verdict = sketch?.source ? `${warnings[library.outlook()]} ${sketch.message}` : sketch?.message;
    says.textContent = failure || (verdict ?? (drawing ? courseText.reading : text.hint));
    says.className = failure || (sketch && !sketch.source) ? "refused" : "";
    // A button that is disabled while it has the focus would hand the keys to the host page.
    if (!drawing) hud().takeFocusFrom(undo);
    undo.disabled = !drawing;
    for (const each of [keepButton, ...starts]) each.disabled = !sketch?.source;
  }

  /** Finds out what becomes of the drawing that is shown. With none, it only loads the wasm, ready for the first. */
  async function judge() {
    if (!entry.importer) return;
    try {
      const pad = await loadPad(entry.importer, courseText.noNetwork);
      failure = "";
      const drawing = history.at(-1);
      if (drawing) drawing.sketch ??= pad.draw(drawing.strokes, config.lang);
    } catch (error) {
      failure = text.failed(/** @type {Error} */ (error).message);
    }
    show();
  }

  /** @param {PointerEvent} event */
  function begin(event) {
    if (live || event.button !== 0) return;
    canvas.element.setPointerCapture(event.pointerId);
    const before = history.at(-1);
    const ends = before?.sketch?.is_unfinished ? before.sketch.marks : [];
    const goesOn = before && ends.some((end) => distance(end, canvas.pointOf(event)) < REACH);
    if (!goesOn) canvas.newPaper();
    const stroke = [canvas.pointOf(event)];
    const drawing = {
      strokes: [...(goesOn ? before.strokes : []), stroke],
      paper: canvas.paper,
      sketch: null,
    };
    live = { pointerId: event.pointerId, stroke, drawing };
  }

  /** @param {PointerEvent} event */
  function extend(event) {
    if (live?.pointerId !== event.pointerId) return;
    const { stroke } = live;
    // While the game draws behind the pad, a slow phone gathers several moves into one event.
    const moves = event.getCoalescedEvents?.() ?? [];
    for (const point of [...moves, event].map((move) => canvas.pointOf(move))) {
      if (stroke.length < MAX_STROKE_POINTS && distance(point, stroke[stroke.length - 1]) >= LEAST_STEP)
        stroke.push(point);
    }
    if (!isTap(stroke)) show();
  }

  /** @param {PointerEvent} event */
  function end(event) {
    if (live?.pointerId !== event.pointerId) return;
    if (!isTap(live.stroke)) history.push(live.drawing);
    history.splice(0, history.length - MAX_UNDO);
    live = null;
    show();
    judge();
  }

  // Chrome takes a quick stroke for a fling even where nothing scrolls, and would swallow the next tap to stop it.
  canvas.element.addEventListener("touchstart", (event) => event.preventDefault(), { passive: false });
  canvas.element.onpointerdown = begin;
  canvas.element.onpointermove = extend;
  canvas.element.onpointerup = canvas.element.onpointercancel = end;
  Object.assign(canvas.element, { role: "img", ariaLabel: text.title });
  const observer = new ResizeObserver(show);
  observer.observe(canvas.element);
  signal.addEventListener("abort", () => observer.disconnect());

  const controls = h(
    "div",
    "controls",
    h("div", "switches", undo, keepButton),
    h("div", "switches", ...starts),
  );
  return {
    title: text.title,
    content: [says],
    footer: h("div", "pad-parts", h("div", "surface", canvas.element), controls),
    open() {
      judge();
      library.loadOwn().then(show);
    },
    refresh: show,
  };
}

/** @param {FlatPoint[]} stroke */
const isTap = (stroke) => stroke.every((point) => distance(point, stroke[0]) < LEAST_STROKE);
