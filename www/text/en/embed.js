// The dialog that gives the lines for embedding a game.

export default {
  title: "Embed this game",
  element: "Paste these two lines into your page",
  orFrame: "Or, where scripts are not allowed, a frame",
  copy: "Copy",
  copied: "Copied.",
  byHand: "It is selected: copy it with your keys or menu.",
  close: "Close",
  frame: "Paste this line into your page",
  notShared:
    "This host does not let other sites load its script. If it sent the header Access-Control-Allow-Origin: *, the game could be embedded without a frame.",
};
