/** @import { Api } from "./api.js" */
/** @import { Game, Text } from "./types.js" */
import { h } from "../dom.js";
import { ApiError, createApi, explain } from "./api.js";
import { field, handleSubmit } from "./ui/form.js";
import { find, phrase, setTitle } from "./ui/parts.js";

/** @typedef {{ api: Api, games: Game[] }} Session */

/**
 * @param {string} token
 * @returns {Promise<Session>}
 */
async function openSession(token) {
  // Other characters cannot be sent in a header, and the failure would look like a relay that is down.
  if (!/^[ -~]+$/.test(token)) throw new ApiError(401);
  const api = createApi(token);
  const { games } = await api.get("overview", { minutes: 1 });
  return { api, games };
}

/**
 * Shows the form that asks for the admin token.
 * @param {{ text: Text, wasRefused: boolean, signal: AbortSignal, onSignIn(session: Session): void }} options
 */
export function showSignIn({ text, wasRefused, signal, onSignIn }) {
  const words = text.signIn;
  // The field has no name, so that no submission of the form could put the token in a URL.
  const input = h("input", { type: "password", required: true, autocomplete: "current-password" });
  const problem = h("p", { className: "error", role: "alert" }, wasRefused ? words.refused : "");
  const names = { setting: h("code", "", "admin_token"), file: h("code", "", "admin-token") };
  const form = h(
    "form",
    "card sign-in",
    h("h1", "", words.title),
    field(words.token, input),
    problem,
    h("button", "button main", words.submit),
    h("p", "hint", ...phrase(words.where, names)),
    h("p", "hint", words.memory),
    isSecureContext ? "" : h("p", "warning", words.insecure),
  );
  handleSubmit(form, async () => {
    problem.textContent = "";
    try {
      const session = await openSession(input.value.trim());
      input.value = "";
      if (!signal.aborted) onSignIn(session);
    } catch (error) {
      problem.textContent = explain(error, text);
      input.select();
    }
  });
  setTitle(text.admin);
  find("main").replaceChildren(form);
  input.focus();
}
