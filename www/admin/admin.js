// The admin page: the sign-in form, and then the dashboard. The folders beside this file hold:
//
//   sections/  one screen each
//   dialogs/   the forms with which the host acts
//   ui/        the parts that screens and forms are built from
//   text/      every translation

/** @import { Lang } from "../wasm.js" */
/** @import { Session } from "./sign-in.js" */
import { ALWAYS, pickLang } from "../text/index.js";
import { showDashboard } from "./dashboard.js";
import { showSignIn } from "./sign-in.js";
import en from "./text/en.js";
import ja from "./text/ja.js";
import { find } from "./ui/parts.js";

let lang = pickLang(new URLSearchParams(location.search).get("lang"));
/** @type {Session | null} */
let session = null;
let shown = new AbortController();

/** Builds the page afresh, for the language and the session. */
function show({ wasRefused = false } = {}) {
  shown.abort();
  const { signal } = (shown = new AbortController());
  const text = { en, ja }[lang];
  const other = lang === "ja" ? "en" : "ja";
  document.documentElement.lang = lang;
  find("#role").textContent = text.admin;
  Object.assign(find("#lang"), {
    hidden: false,
    lang: other,
    textContent: ALWAYS[other].name,
    onclick: () => switchLang(other),
  });
  Object.assign(find("#sign-out"), { hidden: !session, textContent: text.signOut, onclick: () => signOut() });
  find("nav").hidden = !session;
  if (session) showDashboard({ ...session, lang, text, signal });
  else showSignIn({ text, wasRefused, signal, onSignIn: signIn });
}

/** @param {Lang} chosen */
function switchLang(chosen) {
  lang = chosen;
  history.replaceState(history.state, "", `?lang=${lang}${location.hash}`);
  show();
}

/** @param {Session} opened */
function signIn(opened) {
  session = opened;
  // Polling with a token that the relay has stopped taking would use up this address's guesses.
  opened.api.onRefused = () => session === opened && signOut({ wasRefused: true });
  show();
}

function signOut({ wasRefused = false } = {}) {
  session = null;
  show({ wasRefused });
}

show();
