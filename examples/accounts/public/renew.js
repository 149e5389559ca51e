// Keeps the game's ticket fresh, so that the player can still join after a long wait. Play goes on through each change.

const RENEW_MS = 5 * 60 * 1000;

const game = /** @type {HTMLElement} */ (document.querySelector("warpback-game"));
let renewedAt = Date.now();

async function renewIfDue() {
  if (Date.now() - renewedAt < RENEW_MS) return;
  const response = await fetch("ticket").catch(() => null);
  if (!response?.ok) return;
  renewedAt = Date.now();
  game.setAttribute("ticket", await response.text());
}

// A sleeping phone runs no timers, so the ticket's age is checked often. A failed attempt is then repeated too.
setInterval(renewIfDue, 5000);
