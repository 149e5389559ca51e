// The admin page's wording. A `{slot}` takes text that a visitor may have written, which `phrase` isolates.

/**
 * @param {number} count
 * @param {string} one
 * @param {string} many
 */
const counted = (count, one, many) => `${count} ${count === 1 ? one : many}`;

export default {
  admin: "Admin",
  sections: "Sections",
  signOut: "Sign out",
  loading: "Loading…",
  cancel: "Cancel",
  close: "Close",
  justNow: "just now",
  tabs: {
    overview: "Overview",
    people: "People",
    rooms: "Rooms",
    reports: "Reports",
    sanctions: "Sanctions",
    worlds: "Worlds",
    log: "Log",
  },
  signIn: {
    title: "Sign in as the host",
    token: "Admin token",
    submit: "Sign in",
    where:
      "The token is the relay's {setting} setting. Without that, it is in the file {file} in the relay's data folder. A cluster needs the setting.",
    memory: "This page does not store the token, so it asks again after a reload.",
    insecure: "This page did not come over HTTPS, so others on the network could read the token.",
    refused: "The relay no longer takes that token. Sign in again.",
  },
  errors: {
    unreachable: "The relay does not answer.",
    wrongToken: "That is not this relay's admin token.",
    guessing: "Too many wrong tokens have come from your address. Wait a minute.",
    refused: "The relay refused:",
    unable: "The relay cannot do that now:",
    retrying: "This page keeps trying, and what it shows may be out of date.",
    unanswered: (/** @type {string} */ relays) =>
      `Something may be missing, because there was no answer from ${relays}.`,
    unconfirmed: (/** @type {string} */ relays) => `But there was no answer from ${relays}.`,
  },
  list: {
    more: (/** @type {string} */ count) => `${count} more not shown`,
    showMore: "Show more",
    noMatch: "Nothing matches that search.",
  },

  overview: {
    span: "Load over",
    hours: (/** @type {number} */ count) => `${count} h`,
    thisRelay: "This relay",
    well: "Running well",
    unwell: "Needs attention",
    silent: "No answer",
    silentAdvice: "This relay did not answer in time. Check that it is running and can reach Redis.",
    unknownProblem: "The relay's log says more.",
    totals: (/** @type {string} */ people, /** @type {string} */ rooms) =>
      `People on all relays: ${people}. Rooms: ${rooms}.`,
    figures: { clients: "People online", rooms: "Open rooms", cpu: "CPU", late_ms: "Tick delay" },
    outOf: (/** @type {string} */ most) => `of ${most}`,
    ofOneCore: "of one core",
    behindSchedule: "late",
    peak: (/** @type {string} */ value, /** @type {string} */ time) => `Peak ${value} at ${time}`,
    now: "now",
    noSamples: "Not measured yet.",
  },
  problems: {
    behind: {
      title: "The relay is falling behind",
      advice:
        "Games are running late, so new rooms that cost a lot of CPU are refused. Look at the busiest rooms under Rooms, and close any that should not be there.",
    },
    far_behind: {
      title: "The relay is far behind",
      advice:
        "Players will notice lag, and new named and private rooms are refused. Close the busiest rooms under Rooms. If it keeps happening, give the relay more CPU or add another.",
    },
    draining: {
      title: "The relay is shutting down",
      advice: "It takes no new players. During an upgrade that is expected, and there is nothing to do.",
    },
    not_saving: {
      title: "Nothing is being saved",
      advice:
        "Play goes on, but changes to worlds, scores and bans could be lost. Check that the data folder's disk has room and can be written to.",
    },
    redis_away: {
      title: "Redis cannot be reached",
      advice:
        "Running games go on, but the relays cannot see each other's rooms or pass bans on. Check Redis and the link to it. The relay reconnects by itself.",
    },
    unknown_proxy: {
      title: "Everyone seems to have the same address",
      advice:
        "A proxy on the relay's machine is not in trusted_proxies, so every visitor shows the proxy's address. Add it to that setting. Until then, do not ban by address.",
    },
  },
  announce: {
    toAll: "Announce to everyone",
    toRoom: "Announce to {room}",
    message: "Message",
    limit: (/** @type {number} */ most) => `Up to ${most} characters.`,
    send: "Send",
    done: (/** @type {number} */ count) => `Announced to ${counted(count, "person", "people")}.`,
  },

  people: {
    search: "Search names, ids, rooms, addresses",
    none: "Nobody is online.",
    nameless: "No name",
    spectator: "Watching",
    moderator: "Moderator",
    muted: "Muted",
    joined: (/** @type {string} */ ago) => `joined ${ago}`,
    manage: "Manage",
  },
  kick: {
    verb: "Kick",
    hint: "Disconnect them. They can come back.",
    title: "Kick {name}?",
    effect: "They are taken out of {room}, and can come back at once. To keep them out, ban them.",
    done: "Kicked {name}.",
    gone: "{name} had already left.",
  },
  mutes: {
    verb: "Mute",
    hint: "They can play, but not chat or rename.",
    title: "Mute {name}?",
    done: "Muted {name} for {time}.",
  },
  bans: {
    verb: "Ban",
    hint: "Disconnect them and keep them out.",
    title: "Ban {name}?",
    done: "Banned {name} for {time}.",
  },
  undo: { verb: "Undo edits", hint: "Put the world back to an earlier time." },
  scores: {
    verb: "Remove scores",
    hint: "Take them off every leaderboard.",
    title: "Remove the scores of {name}?",
    effect: "Their entries go from the leaderboards of all games. This cannot be undone.",
    done: (/** @type {number} */ count) =>
      count ? `Removed ${counted(count, "score", "scores")}.` : "They had no scores.",
  },
  sanction: {
    duration: "For how long",
    reason: "Reason (optional)",
    byAddress: "Also anyone at {address}",
    onlyHere: "Only in {room}",
    shared: (/** @type {number} */ count, /** @type {boolean} */ isExact) =>
      `${isExact ? "" : "At least "}${counted(count, "other person online shares", "other people online share")} this address, and would be affected too.`,
    unshared:
      "Nobody else online has this address. By id alone, a guest can get round this from another browser.",
    uncounted: "Other people may share this address. They could not be counted.",
    byHand: "Ban an id or address",
    player: "Player id",
    address: "Address",
    addressHint: "An IP address, or a network such as 192.0.2.0/24.",
    needsTarget: "Give a player id, an address or both.",
  },

  rooms: {
    search: "Search room names and addresses",
    none: "No rooms are open.",
    kinds: { public: "Public", named: "Named", private: "Private" },
    seated: (/** @type {number} */ players, /** @type {number} */ seats) => `${players}/${seats} playing`,
    watching: (/** @type {number} */ count) => `${count} watching`,
    openedBy: "opened by {address}",
    watch: "Watch",
  },
  room: {
    announce: "Announce",
    live: "Live",
    watch: "Watch",
    stopWatching: "Stop watching",
    chat: "Recent chat",
    chatHint: "Choose a line to act on its writer.",
    noChat: "Nobody has said anything.",
    present: "In the room",
    nobody: "Nobody is here.",
    left: "Recently left",
    nobodyLeft: "Nobody has left.",
    notOpen: "This room is not open now. It will show here if it opens.",
  },
  closeRoom: {
    verb: "Close room",
    title: "Close {room}?",
    effect: "Everyone in it is disconnected, and its name cannot be used for the time that you choose.",
    publicEffect: "Everyone in it is disconnected. They can join another quick match at once.",
    done: "Closed {room}.",
  },
  makeRoom: {
    title: "Make a room",
    game: "Game",
    name: "Name (optional)",
    nameHint: "Without a name, the room is private and gets a code.",
    seats: (/** @type {number} */ least, /** @type {number} */ most) => `Seats (${least} to ${most})`,
    timer: "Seconds a turn (optional)",
    course: "Course",
    anyCourse: "The default",
    reversed: "Run it backwards",
    guests: "Who may join (optional)",
    guestsHint: "Player ids, one to a line. Without any, whoever knows the room may join.",
    verb: "Make the room",
    done: "Made the room.",
    ready: "{room} is ready",
    link: "Link for the players",
    kept: "The room waits for 24 hours, and is listed under Rooms once someone has joined.",
    key: "Owner's key",
    keyHint: "Give it to whoever is to own the world. It is shown only now.",
    copy: "Copy link",
    copied: "Copied.",
    copyByHand: "It is selected: copy it with your keys or menu.",
  },

  reports: {
    none: "No reports are waiting. Players send them from a game's people panel.",
    by: "Reported by {name}",
    chat: "The chat at the time",
    noChat: "There was no chat at the time.",
    more: "More",
    dismiss: "Dismiss",
    dismissTitle: "Dismiss the report about {name}?",
    dismissEffect: "The report and its chat are deleted. Any ban or mute stays in force.",
    dismissed: "Dismissed the report.",
  },
  sanctions: {
    search: "Search names, ids, addresses, reasons",
    bans: { title: "Bans", none: "Nobody is banned.", lift: "Lift the ban on {name}?" },
    mutes: { title: "Mutes", none: "Nobody is muted.", lift: "Lift the mute on {name}?" },
    closures: { title: "Closed rooms", none: "No room is closed.", lift: "Let {name} open again?" },
    ends: (/** @type {string} */ ahead, /** @type {string} */ date) => `Ends ${ahead} (${date})`,
    lift: "Lift",
    lifted: "Lifted.",
  },
  worlds: {
    search: "Search worlds",
    none: "No worlds are stored.",
    readOnly: "Read-only",
    changed: (/** @type {string} */ ago) => `changed ${ago}`,
    unchanged: "never changed",
    history: "World history",
  },
  world: {
    advice: "To undo what someone did, ban them first, and then restore the version from before they joined.",
    watch: "Watch the room",
    none: "This world has no earlier versions. They are kept for up to a week after an edit.",
    causes: { edits: "Before some building", joined: "Before {name} joined", restored: "Before a restore" },
    restore: "Restore",
    title: "Restore {room}?",
    effect:
      "Everyone's edits since then are undone, and people in the world stay in it. The world as it is now becomes a version, so you can change your mind.",
    done: "{room} is back as it was before {time}.",
  },
  log: {
    search: "Search the log",
    none: "Nothing has been done yet.",
    byHost: "by the host",
    byModerator: "by moderator {name}",
    restoredTo: (/** @type {string} */ date) => `to ${date}`,
    actions: {
      kick: "Kicked",
      ban: "Banned",
      mute: "Muted",
      close: "Closed a room",
      lift_ban: "Lifted a ban",
      lift_mute: "Lifted a mute",
      lift_closure: "Reopened a room",
      announce: "Announced",
      remove_scores: "Removed scores",
      dismiss_report: "Dismissed a report",
      make_room: "Made a room",
      watch: "Watched a room",
      restore: "Restored a world",
    },
  },
};
