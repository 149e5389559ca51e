// What a person can see and press on a screen. `inspect` runs in the page, so it uses nothing from outside itself.

/**
 * Returns a sentence for each fault of the layout as it is now, and the share of the screen that is not the play area.
 * It knows the released page's class names too, so that it can be shown to fail there. On the front page, in a replay
 * and while a dialog is open, only the controls are inspected.
 */
export function inspect({ isTouch }) {
  const LEAST_TARGET = 40;
  const CONTROLS = "button, a[href], input, select, textarea";
  const PARTS =
    "body > header, .badge, .tool-menu, .tools, .score-line, .board, .help, .note, .latest, .offers, .log, .say, .result, .foot .over";
  /** What may lie over the play area. On a small screen, so may the menu, the scoreboard and the chat once opened. */
  const OVERLAYS = ".panel, .veil .card, .unfocused, .pad, .stick";

  const game = document.querySelector("warpback-game");
  const dialog = document.querySelector("dialog[open]");
  const root = (!dialog && game?.shadowRoot) || new DocumentFragment();
  const faults = [];
  const all = (selector) =>
    [...(dialog ?? document).querySelectorAll(selector), ...root.querySelectorAll(selector)].filter(
      isVisible,
    );
  const name = (element) =>
    `${element.className || element.localName} “${(element.ariaLabel ?? element.textContent).slice(0, 24)}”`;
  const parentOf = (element) => element.assignedSlot ?? element.parentElement ?? element.getRootNode().host;
  const box = (element) => element.getBoundingClientRect();
  const overlap = (a, b) =>
    Math.min(a.right, b.right) - Math.max(a.left, b.left) > 1 &&
    Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 1;
  const isInside = (a, b) =>
    a.left > b.left - 1 && a.right < b.right + 1 && a.top > b.top - 1 && a.bottom < b.bottom + 1;
  const screen = { left: 0, top: 0, right: innerWidth, bottom: innerHeight };

  function isVisible(element) {
    const { width, height } = element.getBoundingClientRect();
    return width > 1 && height > 1 && getComputedStyle(element).visibility === "visible";
  }

  function ancestors(element) {
    const parent = parentOf(element);
    return parent ? [parent, ...ancestors(parent)] : [];
  }

  function scrolls(element) {
    return (
      element.scrollHeight > element.clientHeight + 1 &&
      /auto|scroll/.test(getComputedStyle(element).overflowY)
    );
  }

  function topAt(x, y) {
    const outer = document.elementFromPoint(x, y);
    return outer === game ? root.elementFromPoint(x, y) : outer;
  }

  for (const scroller of all("*").filter(scrolls)) {
    const hasCue = getComputedStyle(scroller, "::after").content !== "none";
    const isAtEnd =
      scroller.scrollTop > 0 && scroller.scrollTop + scroller.clientHeight >= scroller.scrollHeight - 1;
    if (root.contains(scroller) && !hasCue && !isAtEnd)
      faults.push(`nothing shows that ${name(scroller)} scrolls`);
  }

  for (const control of all(CONTROLS)) {
    // A press anywhere on the label of a checkbox or a radio button works it.
    const target = ["checkbox", "radio"].includes(control.type) ? control.closest("label") : control;
    const scroller = ancestors(target).find(scrolls);
    const scrolled = scroller?.scrollTop;
    if (scroller)
      scroller.scrollTop +=
        box(target).top + box(target).height / 2 - box(scroller).top - scroller.clientHeight / 2;
    const { left, top, width, height } = box(target);
    const found = topAt(left + width / 2, top + height / 2);
    if (!isInside(box(target), screen)) faults.push(`${name(control)} is off the screen`);
    else if (!target.contains(found)) faults.push(`${name(control)} is under ${found && name(found)}`);
    else if (root.contains(control) && !isInside(box(target), box(game)))
      faults.push(`${name(control)} is cut off`);
    if (isTouch && Math.min(width, height) < LEAST_TARGET - 0.5)
      faults.push(`${name(control)} is ${Math.round(width)} by ${Math.round(height)} px`);
    if (scroller) scroller.scrollTop = scrolled;
  }
  for (const code of all(".qr")) {
    if (!isInside(box(code), box(code.closest(".scroller")))) faults.push("the QR code is not whole");
  }
  for (const labelled of all("button, .button, .badge [role=status]")) {
    if (labelled.scrollWidth > labelled.clientWidth + 1)
      faults.push(`${name(labelled)} is too narrow for its label`);
  }
  if (document.documentElement.scrollWidth > innerWidth) faults.push("the page is wider than the screen");
  for (const part of all(".replay > *, .transport > *, .buttons-row > *")) {
    if (!isInside(box(part), box(game))) faults.push(`${name(part)} is cut off`);
  }
  if (!game || dialog || root.querySelector(".replay")) return { faults };

  const stage = root.querySelector(".stage");
  const playArea = box(root.querySelector(".play") ?? root.querySelector("canvas"));
  const isCompact = all(".tool-menu").length > 0;
  const opened = isCompact
    ? `${stage.dataset.open ? ".tools, .board, " : ""}${stage.matches(".chatting") ? ".log, .say, " : ""}`
    : "";
  const parts = all(`${PARTS}, ${OVERLAYS}`);
  for (const [index, part] of parts.entries()) {
    if (!isInside(box(part), root.contains(part) ? box(game) : screen))
      faults.push(`${name(part)} is cut off`);
    if (!part.matches(opened + OVERLAYS) && overlap(box(part), playArea))
      faults.push(`${name(part)} is over the play area`);
    for (const other of parts.slice(0, index)) {
      const isNested = ancestors(part).includes(other) || ancestors(other).includes(part);
      if (!isNested && overlap(box(part), box(other))) faults.push(`${name(part)} overlaps ${name(other)}`);
    }
  }
  // A browser scrolls such a box to show the focus, and no finger can scroll it back.
  for (const holder of [stage, ...ancestors(stage)].filter((element) => root.contains(element))) {
    if (getComputedStyle(holder).overflowY === "hidden" && holder.scrollHeight > holder.clientHeight + 1)
      faults.push(`${name(holder)} can be scrolled out of place`);
  }

  // The view writes names wherever their bodies are, and cheers wherever something happens. All else is its own HUD.
  const names = game[Symbol.for("warpback.session")]?.scoreboard().map((row) => row.name) ?? [];
  const isScenery = (text) => /^NPC |[!！]$/.test(text) || names.some((whole) => whole.startsWith(text));
  const canvas = box(root.querySelector("canvas"));
  for (const { text, x, y, width, height } of (window.probe?.written() ?? []).filter(
    ({ text }) => text && !isScenery(text),
  )) {
    const [left, top] = [canvas.left + x - width / 2, canvas.top + y - height / 2];
    const written = { left, top, right: left + width, bottom: top + height };
    const margin = {
      left: playArea.left - 2,
      top: playArea.top - 2,
      right: playArea.right + 2,
      bottom: playArea.bottom + 2,
    };
    if (!isInside(written, margin)) faults.push(`the view writes “${text}” outside the play area`);
    const pad = all(".pad").find((pad) => overlap(box(pad), written));
    if (pad && !stage.dataset.open) faults.push(`the view writes “${text}” under ${name(pad)}`);
  }

  return { faults, hudShare: 1 - (playArea.width * playArea.height) / (innerWidth * innerHeight) };
}
