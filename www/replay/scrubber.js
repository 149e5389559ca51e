/** @import { ReplayText } from "../types.js" */
/** @import { About } from "../wasm.js" */
/** @import { ReplayMark, ReplaySummary } from "./viewer.js" */
import { h, setText } from "../dom.js";

/** A jump to a mark lands this long before it, so that the moment is seen. */
const RUN_UP_SECONDS = 2;
/** A mark is named for this long on either side of its moment. */
const CAPTION_SECONDS = 2;

/** The bar that shows and sets the point in a replay, with a mark for each moment that matters. */
export class Scrubber {
  /** It names the mark that is near. */
  caption = h("p", "moment");

  #summary;
  #about;
  #text;
  #marks;
  #range;
  #clock = h("span", "clock");
  #ticks = h("div", { className: "marks", ariaHidden: "true" });
  /** @type {number | null} */
  #followed = null;

  /**
   * @param {{ summary: ReplaySummary, about: About, text: ReplayText }} replay
   * @param {{ seek(tick: number): void, hold(isHeld: boolean): void }} listener `hold` brackets a drag
   */
  constructor({ summary, about, text }, { seek, hold }) {
    this.#summary = summary;
    this.#about = about;
    this.#text = text;
    const { first, last, marks } = summary;
    // A player who sits down as the replay begins is no news.
    this.#marks = marks.filter(({ tick, kind }) => tick > first + (kind === "joined" ? this.ticksIn(1) : 0));
    this.#range = h("input", { type: "range", min: `${first}`, max: `${last}`, ariaLabel: text.position });
    this.#range.oninput = () => seek(this.#range.valueAsNumber);
    this.#range.onpointerdown = () => hold(true);
    this.#range.onpointerup = this.#range.onpointercancel = this.#range.onblur = () => hold(false);
    this.element = h("div", "scrubber", h("div", "track", this.#ticks, this.#range), this.#clock);
  }

  /**
   * In a turn-based game, a move stands for a second.
   * @param {number} seconds
   */
  ticksIn(seconds) {
    return this.#summary.turns ? seconds : seconds * this.#summary.tick_hz;
  }

  /** @param {number} tick */
  show(tick) {
    const { first, last } = this.#summary;
    this.#range.valueAsNumber = tick;
    this.#range.style.setProperty("--played", `${(tick - first) / (last - first || 1)}`);
    this.#range.ariaValueText = `${this.#write(tick)} / ${this.#write(last)}`;
    setText(this.#clock, this.#range.ariaValueText);
    const distance = (/** @type {ReplayMark} */ mark) => Math.abs(mark.tick - tick);
    const near = this.#stops().filter((mark) => distance(mark) <= this.ticksIn(CAPTION_SECONDS));
    const [nearest] = near.sort((a, b) => distance(a) - distance(b));
    setText(this.caption, nearest ? this.#describe(nearest) : "");
  }

  /**
   * Makes one seat's marks stand out.
   * @param {number | null} seat
   */
  follow(seat) {
    const { first, last } = this.#summary;
    this.#followed = seat;
    const stops = this.#stops();
    const pin = (/** @type {ReplayMark} */ mark) => {
      const element = h("i", `${mark.kind} ${stops.includes(mark) ? "own" : ""}`);
      element.style.setProperty("--at", `${(mark.tick - first) / (last - first || 1)}`);
      return element;
    };
    this.#ticks.replaceChildren(...this.#marks.map(pin));
  }

  /**
   * Returns the tick to jump to for the next mark, or the one before.
   * @param {number} from
   * @param {1 | -1} way
   */
  nextStop(from, way) {
    const { first, last } = this.#summary;
    const ticks = this.#stops().map(({ tick }) => Math.max(tick - this.ticksIn(RUN_UP_SECONDS), first));
    // Going back skips the mark that has only just been jumped to, or a second press could never get past it.
    const earlier = ticks.filter((tick) => tick < from - this.ticksIn(1));
    return way > 0 ? (ticks.find((tick) => tick > from) ?? last) : (earlier.at(-1) ?? first);
  }

  /** Returns the marks of the player who is followed or, if they have none, everyone's. */
  #stops() {
    const own = this.#marks.filter(({ seat }) => seat === this.#followed);
    return own.length ? own : this.#marks;
  }

  /** @param {ReplayMark} mark */
  #describe({ name, kind, value }) {
    const { tally_label, time_label } = this.#about;
    const what = {
      joined: this.#text.joined,
      finished: this.#text.finished,
      time: `${time_label} ${value}`,
      tally: `${tally_label} ${value}`,
    };
    return `\u2068${name}\u2069 · ${what[kind]}`;
  }

  /** @param {number} tick */
  #write(tick) {
    const seconds = Math.floor((tick - this.#summary.first) / this.ticksIn(1));
    return this.#summary.turns
      ? `${seconds}`
      : `${Math.floor(seconds / 60)}:${`${seconds % 60}`.padStart(2, "0")}`;
  }
}
