/** @type {import("../../types.js").GhostsText} */
export default {
  title: "タイムアタック",
  ghost: "ゴースト",
  none: "ゴーストなし",
  record: "コースレコード",
  best: "自己ベスト",
  lacking: "まだありません",
  hint: "タイムアタックは1台だけで走り、タイムはトップ30に載ります。トップ30のラップはどれもゴーストにできます。",
  offlineHint: "タイムアタックは1台だけで走ります。ベストラップがゴーストになります。",
  start: "タイムアタックを始める",
  leave: "みんなとレース",
  race: (name) => `${name}のゴーストと走る`,
  against: (name, time) => `ゴースト：${name}、${time}`,
  failed: "ゴーストを読み込めませんでした。",
};
