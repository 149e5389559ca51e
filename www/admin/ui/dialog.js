// Modal dialogs. They lie outside the sections, so no poll disturbs them.

/** @import { Context, FromCluster, Part } from "../types.js" */
import { button, h } from "../../dom.js";
import { explain } from "../api.js";
import { handleSubmit, newId } from "./form.js";
import { find } from "./parts.js";
import { toast } from "./toast.js";

export function closeDialogs() {
  for (const dialog of document.querySelectorAll("dialog")) dialog.close();
}

/**
 * Opens a dialog in place of any that is open.
 * @param {Part[]} title
 * @param {Part[]} body
 * @param {Part[]} footer stays in sight while the body scrolls
 */
export function openDialog(title, body, footer) {
  closeDialogs();
  // With the focus on the title, Enter confirms nothing by accident, and a phone's keyboard stays down.
  const heading = h("h2", { id: newId(), tabIndex: -1, autofocus: true }, ...title);
  const form = h("form", "", h("div", "body", heading, ...body), h("div", "foot", ...footer));
  const dialog = h("dialog", "", form);
  dialog.setAttribute("aria-labelledby", heading.id);
  dialog.onclose = () => {
    dialog.remove();
    // The button that opened the dialog may have gone with its row.
    if (document.activeElement === document.body) find("main h1").focus({ preventScroll: true });
  };
  document.body.append(dialog);
  dialog.showModal();
  return { dialog, form };
}

/**
 * Asks the host to confirm an action, and does it. If it fails, the dialog stays open and says why.
 * @template {FromCluster} Answer
 * @param {Context} context
 * @param {object} action
 * @param {Part[]} action.title
 * @param {Part[]} action.body
 * @param {string} action.verb the label of the button that confirms
 * @param {boolean} [action.isHarsh]
 * @param {() => Promise<Answer>} action.send
 * @param {(answer: Answer) => Part[]} action.done returns what to tell the host
 */
export function confirmAction({ text, refresh }, { title, body, verb, isHarsh = false, send, done }) {
  const problem = h("p", { className: "error", role: "alert" });
  const buttons = h(
    "div",
    "buttons",
    button(text.cancel, closeDialogs),
    h("button", isHarsh ? "button harsh" : "button main", verb),
  );
  const { dialog, form } = openDialog(title, body, [problem, buttons]);
  handleSubmit(form, async () => {
    problem.textContent = "";
    try {
      const answer = await send();
      dialog.close();
      const missed = answer.unanswered?.join(", ");
      toast([...done(answer), missed ? ` ${text.errors.unconfirmed(missed)}` : ""], { isBad: !!missed });
      refresh();
    } catch (error) {
      if (dialog.open) problem.textContent = explain(error, text);
      else toast([explain(error, text)], { isBad: true });
    }
  });
}
