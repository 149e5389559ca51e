/** @type {import("../../types.js").ArcadeText} */
export default {
  games: "ゲーム",
  room: "ルーム名",
  embed: "このゲームを埋め込む",
  go: "入る",
};
