/** @type {import("../../types.js").EmbedText} */
export default {
  title: "このゲームを埋め込む",
  element: "この2行をページに貼り付けてください",
  orFrame: "スクリプトが使えない場合は、こちら",
  copy: "コピー",
  copied: "コピーしました。",
  byHand: "選択しました。キーかメニューでコピーしてください。",
  close: "閉じる",
  frame: "この1行をページに貼り付けてください",
  notShared:
    "このサーバーは、ほかのサイトからのスクリプトの読み込みを許可していません。Access-Control-Allow-Origin: * ヘッダーを送ると、フレームなしで埋め込めます。",
};
