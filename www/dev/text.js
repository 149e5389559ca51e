// The words of the `dev` command's bar. They are not in `text/`, whose index is part of every first visit.

const en = {
  bar: "Development",
  ready: "Up to date",
  building: "Building…",
  failed: "Not up to date",
  lost: "dev has stopped",
  newMatch: "New match",
  secondPlayer: "2nd player",
  secondName: "Player 2",
  lag: "The second player's lag",
  lagOf: (/** @type {number} */ ms) => `+${ms} ms`,
  problems: {
    build: "The build failed. The last good one plays on.",
    relay: "The relay failed. The terminal says why.",
    asset: "A file is broken. The last good one is shown.",
  },
};

/** @type {typeof en} */
const ja = {
  bar: "開発",
  ready: "最新です",
  building: "ビルド中…",
  failed: "未反映",
  lost: "dev は停止中",
  newMatch: "新しい試合",
  secondPlayer: "2人目",
  secondName: "プレイヤー2",
  lag: "2人目の遅延",
  lagOf: (ms) => `+${ms} ms`,
  problems: {
    build: "ビルドに失敗しました。前のビルドで続けます。",
    relay: "リレーが停止しました。原因はターミナルにあります。",
    asset: "ファイルが壊れています。前のものを表示します。",
  },
};

export const words = () => (document.documentElement.lang === "ja" ? ja : en);
