// The club's two pages.

/** @import { Result, User } from "./store.js" */
import escape from "escape-html";

const SHOWN_RESULTS = 20;

/** @param {string} body */
const page = (body) => `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Bomber club</title>
<link rel="stylesheet" href="club.css">
${body}`;

export const loginPage = (problem = "") =>
  page(`<main class="narrow">
  <h1>Bomber club</h1>
  <p>Log in to play. A new name joins the club.</p>
  <form method="post" action="login">
    <label>Name <input name="name" maxlength="16" autocomplete="username" required></label>
    <label>Password <input name="password" type="password" autocomplete="current-password" required></label>
    <button>Log in</button>
  </form>
  <p role="alert">${escape(problem)}</p>
</main>`);

/** @param {Result} result */
function describe({ players }) {
  const [first, second] = players;
  if (!second) return `${first.name} ${first.place === 1 ? "did not lose to" : "lost to"} a bot`;
  return `${first.name} ${first.place === second.place ? "drew with" : "beat"} ${second.name}`;
}

/** @param {{ user: User, relay: URL, ticket: string, results: Result[] }} club */
export function clubPage({ user, relay, ticket, results }) {
  // A result names each player by the `sub` of their ticket, which is this site's own id for them.
  const own = results.filter(({ players }) => players.some(({ subject }) => subject === user.id));
  const lines = own.slice(0, SHOWN_RESULTS).map((result) => `<li>${escape(describe(result))}</li>`);
  return page(`<main>
  <header>
    <h1>Bomber club</h1>
    <form method="post" action="logout">${escape(user.name)} <button>Log out</button></form>
  </header>
  <script type="module" src="${escape(new URL("warpback.js", relay).href)}"></script>
  <warpback-game game="bomber" ticket="${escape(ticket)}"></warpback-game>
  <script type="module" src="renew.js"></script>
  <h2>Your games</h2>
  ${lines.length ? `<ol>${lines.join("")}</ol>` : "<p>None yet. Reload this page after a game to see it here.</p>"}
</main>`);
}
