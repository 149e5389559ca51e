// The arcade's header.

export default {
  games: "Games",
  room: "Room name",
  embed: "Embed this game",
  go: "Go",
};
