// The replay viewer.

export default {
  title: "Replay",
  loading: "Checking the replay",
  back: "Back to the game",
  close: "Close",
  choose: "Drop a replay's file here, or choose one.",
  pick: "Choose a file",
  tryAgain: "Try again",
  relayPage: "Watch it on the relay's page",

  play: "Play",
  pause: "Pause",
  again: "Watch again",
  previous: "Previous moment",
  next: "Next moment",
  speed: "Speed",
  position: "Position",
  follow: "Follow",
  overview: "Nobody",
  mute: "Mute",
  race: "Race this ghost",
  joined: "joins",
  finished: "game over",
  keys: "Space pauses. ← → go back and on, and the comma and period keys do so by one step. ↑ ↓ set the speed. P and N jump between moments. F follows the next player.",

  share: "Share or save",
  link: "The replay's link",
  copy: "Copy link",
  copied: "The link is copied.",
  byHand: "The link is selected. Copy it by hand.",
  save: "Save file",
  verified: "✓ Verified",
  proves:
    "This page has run the whole replay, and its inputs give this result. That does not show that a person made them.",
  fromStart: "It runs from the start of its match.",
  fromCheckpoint: "It starts from a checkpoint of a room that was already running, which is taken on trust.",
  fromFile: "Anyone can make a file. Only the relay's own copy counts for the top 30.",
  differs: "✗ Not verified",
  differsAt: (/** @type {number} */ tick) =>
    `Its inputs do not give what it claims, so it has been changed or damaged. The first checkpoint that differs is at tick ${tick}.`,

  /** By the reason for which a replay cannot be shown. GAME stands for its game's name. */
  refusals: {
    gone: "This replay is not kept any more, or its link is wrong. A relay deletes old replays to make room.",
    not_found: "There is no replay at this address.",
    no_relay: "This replay is kept on a relay, and this page has none.",
    unreachable: "The replay could not be fetched. The network or the relay may be down.",
    unreadable: "That file could not be read.",
    not_a_replay: "That file is not a replay.",
    too_large: "That replay is too large. A replay has at most 8 MiB, and an hour of play.",
    damaged: "That replay is damaged, or has been cut short.",
    newer: "That replay is from a newer release than this site has.",
    no_game: "That is a replay of “GAME”, which this site does not have.",
    no_replays: "“GAME” has no replays that a page can show.",
    other_rules: "That replay was recorded under other rules of “GAME”, and this page cannot get those.",
    viewer_missing: "The viewer did not load. The network may be down, or the site may have been updated.",
    frame_barred:
      "This replay needs an older build of the game, which did not load. The page may not allow frames from the relay.",
    too_slow: "That replay takes too long to run, so it has been given up.",
    crashed: "The game's rules fail on that replay. The browser's console says where.",
  },
};
