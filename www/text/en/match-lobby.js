// The lobby in which a room's players wait for their next match.

export default {
  title: "Lobby",
  count: (/** @type {number} */ ready, /** @type {number} */ people) => `${ready} of ${people} ready`,
  startsIn: (/** @type {number} */ seconds) => `Starting in ${seconds}`,
  ready: "Ready",
  notReady: "Not ready",
  away: "Away",
  start: "Start",
  invite: "Invite",
  options: "Options",
  join: "Join",
  joinTeam: (/** @type {string} */ team) => `Join ${team}`,
  free: (/** @type {number} */ seats) => `${seats} free`,
};
