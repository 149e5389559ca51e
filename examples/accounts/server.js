// A club's site, with a login of its own. It gives each member a ticket for the relay, and keeps the results that the
// relay posts. It uses no code of Warpback's. `docs/accounts.md` says how to run it.

/** @import { Result } from "./store.js" */
import cookieSession from "cookie-session";
import express from "express";
import { SignJWT } from "jose";
import { fileURLToPath } from "node:url";
import { Webhook } from "standardwebhooks";
import { clubPage, loginPage } from "./pages.js";
import { Store } from "./store.js";

/** @param {string} name */
function setting(name) {
  const value = process.env[name];
  if (!value) throw new Error(`set ${name}; docs/accounts.md says how`);
  return value;
}

const relay = new URL(process.env.RELAY_URL ?? "http://127.0.0.1:8080/");
const ticketKey = new TextEncoder().encode(setting("WARPBACK_TICKET_SECRET"));
const webhook = new Webhook(setting("WARPBACK_WEBHOOK_SECRET"));
const store = new Store(process.env.CLUB_FILE ?? "club.json");

/**
 * A ticket is short-lived, since whoever holds it can play as its user. The page asks for fresh ones.
 * @param {{ id: string, name: string }} user
 */
function ticketFor({ id, name }) {
  return new SignJWT({ name, game: "bomber" })
    .setProtectedHeader({ alg: "HS256" })
    .setSubject(id)
    .setExpirationTime("10m")
    .sign(ticketKey);
}

const app = express();
app.use(express.static(fileURLToPath(new URL("public", import.meta.url))));
app.use(cookieSession({ name: "club", secret: store.cookieSecret, sameSite: "lax" }));

app.get("/", async (request, response) => {
  const user = store.user(request.session?.user);
  response.set("cache-control", "no-store");
  response.send(
    user ? clubPage({ user, relay, ticket: await ticketFor(user), results: store.results }) : loginPage(),
  );
});

app.post("/login", express.urlencoded(), async (request, response) => {
  const user = await store.logIn(`${request.body?.name ?? ""}`, `${request.body?.password ?? ""}`);
  if (!user)
    return response
      .status(403)
      .send(loginPage("That name has another password, or one of the two is empty."));
  request.session = { user: user.id };
  response.redirect(303, "/");
});

app.post("/logout", (request, response) => {
  request.session = null;
  response.redirect(303, "/");
});

app.get("/ticket", async (request, response) => {
  const user = store.user(request.session?.user);
  if (!user) return response.sendStatus(401);
  response
    .set("cache-control", "no-store")
    .type("text")
    .send(await ticketFor(user));
});

// The signature is of the body's exact bytes, so the body must not be parsed before it is checked.
app.post("/results", express.raw({ type: "application/json" }), (request, response) => {
  let event;
  try {
    const headers = /** @type {Record<string, string>} */ (request.headers);
    event = /** @type {{ type: string, data: Result }} */ (webhook.verify(request.body, headers));
  } catch {
    return response.sendStatus(401);
  }
  // The result is stored before the answer, because the relay posts it no more after a success.
  if (event.type === "match.finished") store.addResult(event.data);
  response.sendStatus(204);
});

const port = Number(process.env.PORT ?? 3000);
app.listen(port, "127.0.0.1", (error) => {
  if (error) throw error;
  console.log(`The club is at http://127.0.0.1:${port}/`);
});
