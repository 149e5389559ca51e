/** @import { Context, PanelText } from "../types.js" */
/** @import { ServiceMessage } from "../wasm.js" */
import { button, h } from "../dom.js";
import { onEnter } from "../input/enter.js";

/**
 * @typedef {object} Question
 * @property {string} verb the label of the button that confirms it
 * @property {HTMLElement} [subject] whom or what it is about
 * @property {string} effect
 * @property {HTMLElement[]} [extras]
 * @property {HTMLInputElement} [field] it takes the focus, and Enter in it confirms
 * @property {() => Promise<ServiceMessage> | void} act
 * @property {(reply: ServiceMessage) => string | void} [done] gives the sentence that follows a good reply
 * @property {Record<string, string>} [errors] sentences that replace the usual ones
 */

/** Takes the place of a panel's contents, with a question, a list, or the outcome of a request to the relay. */
export class Sheet {
  element = h("div", { className: "stack", role: "alertdialog", hidden: true });

  #context;
  #text;
  #main;
  /** It changes whenever the sheet does, so that a late reply is not shown on a sheet that is about something else. */
  #version = 0;

  /**
   * @param {Context} context
   * @param {PanelText["sheet"]} text
   * @param {HTMLElement} main what it takes the place of
   */
  constructor(context, text, main) {
    this.#context = context;
    this.#text = text;
    this.#main = main;
  }

  close() {
    this.#version++;
    this.#context.hud().takeFocusFrom(this.element);
    this.element.hidden = true;
    this.#main.hidden = false;
  }

  /**
   * Shows content under a heading, with a button that goes back.
   * @param {HTMLElement | string} heading
   * @param {HTMLElement[]} content
   */
  show(heading, ...content) {
    const back = button(this.#text.back, () => this.close(), "button plain");
    const title = h("h3", "", heading);
    this.#fill(`${title.textContent}`, h("div", "sheet-head", title, back), ...content);
    back.focus({ preventScroll: true });
  }

  /**
   * Shows a list once the relay has sent it.
   * @param {string} heading
   * @param {Promise<ServiceMessage>} asking
   * @param {(reply: ServiceMessage) => HTMLElement[]} build
   */
  async showReply(heading, asking, build) {
    const says = h("p", { role: "status" }, this.#text.waiting);
    this.show(heading, says);
    const reply = await this.#await(asking, says);
    if (reply) says.replaceWith(...build(reply));
  }

  /**
   * Asks before acting. If the act is a request to the relay, the sheet stays and says how it went.
   * @param {Question} question
   */
  ask({ verb, subject, effect, extras = [], field, act, done, errors }) {
    const says = h("p", { role: "status" });
    const cancel = button(this.#text.cancel, () => this.close());
    const confirm = button(verb, async () => {
      const asking = act();
      if (!asking) return this.close();
      // A button that is disabled while it has the focus would hand the keys to the host page.
      cancel.focus({ preventScroll: true });
      confirm.disabled = true;
      const reply = await this.#await(asking, says, errors);
      confirm.disabled = false;
      const outcome = reply && done?.(reply);
      if (outcome) this.show(subject ?? verb, h("p", { role: "status" }, outcome));
    });
    if (field) onEnter(field, () => confirm.click());
    const label = subject ? `${verb}: ${subject.textContent}` : verb;
    const choices = h("div", "choices", confirm, cancel);
    this.#fill(label, h("h3", "", subject ?? verb), h("p", "", effect), ...extras, choices, says);
    (field ?? cancel).focus({ preventScroll: true });
  }

  /**
   * @param {string} label
   * @param {HTMLElement[]} content
   */
  #fill(label, ...content) {
    this.#version++;
    this.element.ariaLabel = label;
    this.element.replaceChildren(...content);
    this.#main.hidden = true;
    this.element.hidden = false;
    this.element.closest(".scroller")?.scrollTo(0, 0);
  }

  /**
   * Returns the reply, or null if it is an error or the sheet has moved on. `says` shows the wait, and any error.
   * @param {Promise<ServiceMessage>} asking
   * @param {HTMLElement} says
   * @param {Question["errors"]} [errors]
   */
  async #await(asking, says, errors) {
    const version = this.#version;
    says.className = "";
    says.textContent = this.#text.waiting;
    const reply = await asking;
    if (version !== this.#version) return null;
    if (!reply.error) return reply;
    const known = Object.entries({ ...this.#text.errors, ...errors }).find(
      ([error]) => error === reply.error,
    );
    says.className = "refused";
    says.textContent = known?.[1] ?? this.#text.errors.failed;
    // On a low screen the sentence is below the fold. `scrollIntoView` would move the host page too.
    const box = this.element.closest(".scroller");
    box?.scrollTo(0, box.scrollHeight);
    return null;
  }
}
