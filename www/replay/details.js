/** @import { ReplayText } from "../types.js" */
/** @import { About, Lang } from "../wasm.js" */
/** @import { ReplaySummary } from "./viewer.js" */
import { button, closeButton, h, iconButton, scroller } from "../dom.js";
import { download } from "../panels/download.js";
import { EXTENSION } from "./file.js";

const SHARE = "M12 15V3M8 7l4-4 4 4M6 11H4v10h16V11h-2";

/**
 * The replay's heading, and the sheet that it opens: what has been verified, the link to share and the file to save.
 * @param {{ summary: ReplaySummary, about: About, game: string, bytes: Uint8Array<ArrayBuffer>, link: string | null }} replay
 * @param {ReplayText} text
 * @param {Lang} lang
 * @param {HTMLElement} viewer it takes the focus when the sheet closes
 */
export function createDetails({ summary, about, game, bytes, link }, text, lang, viewer) {
  const isVerified = summary.differs_at === null;
  const date = new Date(summary.at * 1000);
  const when = Number.isNaN(date.getTime()) ? "" : date.toLocaleDateString(lang, { dateStyle: "medium" });
  const context = [about.title, summary.level?.name.slice(0, 64), when].filter(Boolean).join(" · ");
  const result = (/** @type {ReplaySummary["claims"][number]} */ { score, time }) =>
    about.timed ? (time ?? "") : `${about.score_label} ${score}`;
  const showClaim = (/** @type {ReplaySummary["claims"][number]} */ claim) =>
    h("span", "claim", h("bdi", "", claim.name), h("b", "", result(claim)));
  // The heading has room for one result, so the sheet lists them all.
  const [first, ...others] = summary.claims;
  const more = others.length ? h("span", "more", `+${others.length}`) : "";

  const verdict = h(
    "span",
    isVerified ? "verdict" : "verdict refused",
    isVerified ? text.verified : text.differs,
  );
  const heading = button("", toggle, "heading");
  heading.append(
    h("span", "claims", first ? showClaim(first) : text.title, more),
    h("small", "", verdict, h("bdi", "", context)),
  );
  const share = iconButton(text.share, SHARE, toggle);

  const says = h("p", { role: "status" });
  const save = button(text.save, () => download(fileName(), bytes));
  const field = h("input", {
    value: link ?? "",
    readOnly: true,
    ariaLabel: text.link,
    onfocus: () => field.select(),
  });
  const copy = button(text.copy, async () => {
    field.select();
    const copying = navigator.clipboard?.writeText(field.value) ?? Promise.reject();
    says.textContent = await copying.then(
      () => text.copied,
      () => text.byHand,
    );
  });
  const proof = isVerified
    ? [text.proves, summary.from_start ? text.fromStart : text.fromCheckpoint, link ? "" : text.fromFile]
    : [text.differsAt(summary.differs_at ?? 0)];
  const sheet = h(
    "div",
    { className: "card sheet", role: "dialog", ariaLabel: text.share, hidden: true },
    h("div", "sheet-head", h("h2", "", text.share), closeButton(text.close, close)),
    scroller(
      ...(link ? [field] : []),
      h("div", "choices", ...(link ? [copy] : []), save),
      says,
      h("h3", isVerified ? "verdict" : "verdict refused", verdict.textContent ?? ""),
      ...(others.length ? summary.claims.map(showClaim) : []),
      ...proof.map((sentence) => h("p", "", sentence)),
      h("p", "keys", text.keys),
    ),
  );
  show(false);

  function fileName() {
    const names = summary.claims.slice(0, 2).map(({ name }) => name.replace(/[^\p{L}\p{N}]+/gu, "-"));
    return [game, ...names].join("-").replace(/-+/g, "-").replace(/-$/, "") + EXTENSION;
  }

  /** @param {boolean} isOpen */
  function show(isOpen) {
    if (!isOpen && sheet.matches(":focus-within")) viewer.focus({ preventScroll: true });
    sheet.hidden = !isOpen;
    heading.ariaExpanded = share.ariaExpanded = `${isOpen}`;
  }

  function toggle() {
    show(!!sheet.hidden);
  }

  /** Returns whether it was open. */
  function close() {
    const wasOpen = !sheet.hidden;
    show(false);
    return wasOpen;
  }

  return { heading, share, sheet, close };
}
