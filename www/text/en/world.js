// What a game with persistent worlds shows outside its panel.

export default {
  tool: "This world",
  made: "You made this world. Its owner's key is under “This world”, the globe.",
  locked: "The owner has made this world read-only.",
  unlocked: "Everyone may build here again.",
  unsaved: "The relay cannot save this world just now. What you build is lost if it stops before it can.",
  saved: "This world is being saved again, and nothing was lost.",
  refused: "This browser will not store the world, so it lasts only until you leave the page.",
};
