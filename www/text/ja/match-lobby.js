/** @type {import("../../types.js").MatchLobbyText} */
export default {
  title: "ロビー",
  count: (ready, people) => `準備OK ${ready}/${people}人`,
  startsIn: (seconds) => `あと${seconds}秒で開始`,
  ready: "準備OK",
  notReady: "準備中",
  away: "離席中",
  start: "開始",
  invite: "招待",
  options: "設定",
  join: "入る",
  joinTeam: (team) => `${team}に入る`,
  free: (seats) => `空き${seats}席`,
};
