/** @import { Context, Panel, PanelName, Panels, PanelText } from "../types.js" */
import { closeButton, h, scroller } from "../dom.js";
import { createInvitePanel } from "./invite.js";
import { createLevelsPanel } from "./levels/index.js";
import { createPadPanel } from "./levels/pad.js";
import { createNetPanel } from "./net.js";
import { createOptionsPanel } from "./options.js";
import { createPeoplePanel } from "./people/index.js";
import { createRankingsPanel } from "./rankings.js";
import { Service } from "./service.js";
import { createTimeTrialPanel } from "./time-trial.js";
import { createWorldPanel } from "./world.js";

/** @type {Record<PanelName, (context: Context, text: PanelText, service: Service) => Panel>} */
const PANELS = {
  invite: createInvitePanel,
  levels: createLevelsPanel,
  net: createNetPanel,
  draw: createPadPanel,
  options: createOptionsPanel,
  people: createPeoplePanel,
  rankings: createRankingsPanel,
  trial: createTimeTrialPanel,
  world: createWorldPanel,
};

/**
 * Builds each panel when it is first opened, puts it in its frame, and shows one at a time.
 * @param {Context} context
 * @param {PanelText} text
 * @returns {Panels}
 */
export function createPanels(context, text) {
  const { stage, signal, hud } = context;
  const service = new Service(context);
  /** @type {Map<PanelName, Panel & { element: HTMLElement }>} */
  const built = new Map();
  /** @type {Panel | null} */
  let shown = null;
  let timer = 0;
  signal.addEventListener("abort", () => clearInterval(timer));

  /** @param {PanelName} name */
  function build(name) {
    const panel = PANELS[name](context, text, service);
    const header = h(
      "header",
      "",
      h("h2", "", panel.title),
      closeButton(context.text.close, () => hud().overlays.close()),
    );
    // It takes the focus when its text is clicked, so that the keys stay in the game.
    const props = { className: `panel ${name}`, ariaLabel: panel.title, tabIndex: -1 };
    const parts = [header, scroller(...panel.content), ...(panel.footer ? [panel.footer] : [])];
    const framed = { ...panel, element: stage.appendChild(h("section", props, ...parts)) };
    built.set(name, framed);
    return framed;
  }

  return {
    show(name) {
      const before = shown;
      shown = name && (built.get(name) ?? build(name));
      for (const panel of built.values()) panel.element.hidden = panel !== shown;
      clearInterval(timer);
      if (shown?.refreshMs) timer = setInterval(shown.refresh, shown.refreshMs);
      if (shown !== before) shown?.open?.();
      shown?.refresh();
    },
    refresh: () => shown?.refresh(),
    hear: (notice) => service.hear(notice),
  };
}
