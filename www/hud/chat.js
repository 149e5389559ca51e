/** @import { Context } from "../types.js" */
/** @import { Line, Notice } from "../wasm.js" */
import { closeButton, h } from "../dom.js";
import { onEnter } from "../input/enter.js";

const KEPT_LINES = 30;
const MAX_LINE_LENGTH = 200;
/** With more people than this, joins and leaves are not announced. */
const CROWD = 16;
/** How long a small screen shows the latest line. */
const LATEST_MS = 9000;
/** A reader who is this many pixels from the end of the log still counts as following it. */
const FOLLOWING_PIXELS = 8;

/** The log and its field. A small screen shows only the latest line, until the chat is opened. */
export class Chat {
  latest = h("p", { className: "latest", role: "status" });

  #context;
  #field;
  #log = h("div", { className: "log", role: "log" });
  /**
   * What people have said, by its place in the log.
   * @type {Map<Element, Line>}
   */
  #lines = new Map();
  #hidesSpectators = false;
  #lastSent = "";
  #latestTimer = 0;
  #hasScrolledBack = false;

  /** @param {Context} context */
  constructor(context) {
    const { text, signal } = (this.#context = context);
    this.#field = h("input", {
      maxLength: MAX_LINE_LENGTH,
      placeholder: text.say,
      ariaLabel: text.say,
      autocomplete: "off",
      enterKeyHint: "send",
    });
    onEnter(this.#field, () => this.#send());
    // It takes the focus when a line is dragged over, and so stays open.
    this.element = h(
      "div",
      { className: "chat", tabIndex: -1 },
      this.#log,
      h(
        "div",
        "say",
        this.#field,
        closeButton(text.close, () => this.close()),
      ),
    );
    this.element.addEventListener("focusout", ({ relatedTarget }) => {
      if (!this.element.contains(/** @type {Node | null} */ (relatedTarget))) this.#setOpen(false);
    });
    this.#keepEndThroughResizes();
    signal.addEventListener("abort", () => clearTimeout(this.#latestTimer));
  }

  open() {
    this.#context.hud().overlays.dismiss();
    this.#setOpen(true);
    this.#field.focus({ preventScroll: true });
  }

  /** Returns whether it was open. */
  close() {
    const wasOpen = this.#context.stage.matches(".chatting");
    this.#context.hud().takeFocusFrom(this.element);
    this.#setOpen(false);
    return wasOpen;
  }

  /** @param {boolean} hides */
  hideSpectators(hides) {
    this.#hidesSpectators = hides;
    this.dropHidden();
  }

  /** Takes the lines of those who are now muted or hidden out of the log. */
  dropHidden() {
    this.latest.replaceChildren();
    for (const [element, line] of this.#lines) if (this.#isHidden(line)) this.#drop(element);
  }

  /**
   * Adds a line of the page's own.
   * @param {string} message
   */
  tell(message) {
    this.#add(h("p", "system", h("span", "", message)));
  }

  /**
   * Adds the host's announcement to the log. A banner shows it too, so it does not become the latest line.
   * @param {string} announcement
   */
  keepAnnouncement(announcement) {
    this.#append(h("p", "", h("b", "host", this.#context.text.host), " ", h("bdi", "", announcement)));
  }

  /** @param {Notice} notice */
  hear(notice) {
    const { text, session, hud } = this.#context;
    switch (notice.type) {
      case "chat":
        return this.#say(notice);
      case "renamed":
        if (!hud().people.isMuted(notice.player)) this.tell(text.renamed(notice.before, notice.name));
        return;
      case "history":
        // It comes again after each reconnection, and has what was missed.
        for (const element of this.#lines.keys()) this.#drop(element);
        for (const line of notice.lines) this.#say(line);
        return;
      case "chat_limited":
        this.#field.value ||= this.#lastSent;
        return this.tell(text.slowDown);
      case "join":
      case "leave":
        if (!notice.you && (session()?.stats().players ?? 0) <= CROWD)
          this.tell(text[notice.type](notice.name));
    }
  }

  /** @param {boolean} isOpen */
  #setOpen(isOpen) {
    this.#context.stage.classList.toggle("chatting", isOpen);
    this.#log.tabIndex = isOpen ? 0 : -1;
    this.#showEnd();
  }

  #showEnd() {
    this.#log.scrollTop = this.#log.scrollHeight;
    this.#hasScrolledBack = false;
  }

  /** A phone's keyboard or a turn of the screen would otherwise push the latest line out of sight. */
  #keepEndThroughResizes() {
    const log = this.#log;
    const size = () => `${log.clientWidth}x${log.clientHeight}`;
    let observedSize = "";
    new ResizeObserver(() => {
      observedSize = size();
      if (!this.#hasScrolledBack) this.#showEnd();
    }).observe(log);
    // A resize can scroll the log too. Its event comes before the observer's, so the size tells it from the reader's.
    log.onscroll = () => {
      if (size() === observedSize) this.#hasScrolledBack = this.#isReading();
    };
  }

  /** Whether the chat is open, and is showing something other than its end. */
  #isReading() {
    const { scrollHeight, scrollTop, clientHeight } = this.#log;
    const isFollowing = scrollHeight - scrollTop - clientHeight <= FOLLOWING_PIXELS;
    return !isFollowing && this.#context.stage.matches(".chatting");
  }

  #send() {
    const { text, session, hud } = this.#context;
    if (hud().people.moderation.quiet && hud().people.seat === null) this.tell(text.quiet);
    else if (this.#field.value.trim()) session()?.chat((this.#lastSent = this.#field.value));
    this.#field.value = "";
    this.close();
  }

  /** @param {Line} line */
  #isHidden({ player, seat }) {
    return this.#context.hud().people.isMuted(player) || (this.#hidesSpectators && seat === null);
  }

  /** @param {Line} line */
  #say(line) {
    if (this.#isHidden(line)) return;
    const watcher = line.seat === null ? h("span", "watcher", ` (${this.#context.text.watching})`) : "";
    const element = h(
      "p",
      "",
      this.#context.hud().people.nameTag(line, "who"),
      watcher,
      " ",
      h("bdi", "", line.text),
    );
    this.#lines.set(element, line);
    this.#add(element);
  }

  /** @param {HTMLElement} element */
  #add(element) {
    this.#append(element);
    this.latest.replaceChildren(...element.cloneNode(true).childNodes);
    clearTimeout(this.#latestTimer);
    this.#latestTimer = setTimeout(() => this.latest.replaceChildren(), LATEST_MS);
  }

  /** @param {HTMLElement} element */
  #append(element) {
    const log = this.#log;
    const isReading = this.#isReading();
    log.append(element);
    // Dropping old lines would move the one that is being read, so a reader's log may grow to twice the size.
    while (log.children.length > (isReading ? 2 * KEPT_LINES : KEPT_LINES)) this.#drop(log.children[0]);
    if (!isReading) this.#showEnd();
  }

  /** @param {Element} element */
  #drop(element) {
    element.remove();
    this.#lines.delete(element);
  }
}
