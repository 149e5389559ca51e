/** @import { Context, OverlayName, Panels } from "../types.js" */
/** @import { Notice } from "../wasm.js" */
import { button, settled, stylesheet } from "../dom.js";
import { reachSite } from "../element/load.js";
import { ALWAYS, loadText } from "../text/index.js";

/**
 * What may lie over the play area, one at a time: a panel or, on a small screen, the menu or the whole scoreboard.
 * The stage's `data-open` names it, for the stylesheets.
 */
export class Overlays {
  /** @type {OverlayName | null} */
  current = null;

  #context;
  /** @type {Panels | null} */
  #panels = null;
  #isLoading = false;

  /** @param {Context} context */
  constructor(context) {
    this.#context = context;
  }

  /** @param {OverlayName} name */
  open(name) {
    this.#context.freeMouse?.();
    this.#show(name);
  }

  /** @param {OverlayName} name */
  toggle(name) {
    if (this.current === name) this.close();
    else this.open(name);
  }

  /** Returns whether anything was open. */
  close() {
    const wasOpen = this.current !== null;
    this.#show(null);
    return wasOpen;
  }

  /** Closes the menu or the scoreboard, which have no button of their own for that, and leaves a panel open. */
  dismiss() {
    if (!this.#wantedPanel()) this.close();
  }

  /** Call it when what the open panel shows may have changed. */
  refresh() {
    this.#panels?.refresh();
  }

  /** @param {Notice} notice */
  hear(notice) {
    this.#panels?.hear(notice);
  }

  #wantedPanel() {
    return this.current === "menu" || this.current === "scores" ? null : this.current;
  }

  /** @param {OverlayName | null} name */
  #show(name) {
    const { stage, net, applyNet, hud } = this.#context;
    this.current = name;
    net.open = name === "net";
    applyNet();
    const panel = this.#wantedPanel();
    if (panel && !this.#panels && !this.#isLoading) {
      this.#isLoading = true;
      this.#load().finally(() => (this.#isLoading = false));
    }

    // A panel that has yet to come hides nothing.
    const shown = panel && !this.#panels ? null : name;
    for (const leaving of stage.querySelectorAll(".tools, .panel")) {
      if (stage.dataset.open !== shown && (leaving.matches(".panel") || stage.dataset.open === "menu"))
        hud().takeFocusFrom(leaving);
    }
    if (shown) stage.dataset.open = shown;
    else delete stage.dataset.open;
    for (const opener of stage.querySelectorAll("[data-opens]")) {
      opener.ariaExpanded = `${opener.getAttribute("data-opens") === name}`;
    }
    this.#panels?.show(panel);
  }

  async #load() {
    const { stage, config, text, signal, hud } = this.#context;
    const isReached = await reachSite(() => {
      hud().notices.add(text.panelWaits, "panel");
      return !signal.aborted && !!this.#wantedPanel();
    });
    hud().notices.withdraw("panel");
    if (!isReached || signal.aborted) return;
    try {
      const sheet = stage.appendChild(stylesheet("panels/panels.css"));
      const [{ createPanels }, words] = await Promise.all([
        import("../panels/index.js"),
        loadText("panels", config.lang),
        settled(sheet),
      ]);
      this.#panels = createPanels(this.#context, words);
    } catch {
      // The site answers and does not have the files, as happens after it has been updated.
      const offer = button(ALWAYS[config.lang].reload, () => location.reload());
      hud().notices.stand("stale", { text: text.stale, offer });
      return void this.close();
    }
    if (!signal.aborted) this.#show(this.current);
  }
}
