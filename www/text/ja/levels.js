/** @type {import("../../types.js").LevelsText} */
export default {
  courses: {
    tool: "コース",
    draw: "コースを描く",
    refused: "コースを変えられるのは、このルームのオーナー（いなければ最初のプレイヤー）だけです。",
    changed: (name) => `コースが「${name}」に変わりました。`,
    bad_level: "リレーはいまこのコースを受け付けられません。オフラインで走るか、あとでお試しください。",
  },
  levels: {
    tool: "ステージ",
    draw: "",
    refused: "ステージを変えられるのは、このルームのオーナー（いなければ最初のプレイヤー）だけです。",
    changed: (name) => `ステージが「${name}」に変わりました。`,
    bad_level: "リレーはいまこのステージを受け付けられません。",
  },
};
