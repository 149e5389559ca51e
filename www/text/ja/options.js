/** @type {import("../../types.js").OptionsText} */
export default {
  on: "あり",
  off: "なし",
  pair: (label, value) => `${label}：${value}`,
  usual: "このルームは標準の設定です。",
  changed: (options) => `設定が変わりました。${options}`,
  refused: "設定は、ルームのオーナーだけが、試合の合間に変えられます。",
  wholeNumber: (least, most) => `${least}から${most}までの整数`,
  unknown: (key, known) =>
    `このゲームに「${key}」という設定はありません。${known && `使える設定は ${known} です。`}`,
  wrong: (key, value, allowed) => `設定「${key}」に「${value}」は使えません。使える値は ${allowed} です。`,
  twice: (key) => `設定「${key}」に、ちがう値が2つ指定されています。`,
};
