/** @import { FlatPoint, Reading } from "../../wasm.js" */
import { button, h } from "../../dom.js";
import { positionIn } from "../../input/position.js";

/**
 * Shows a refused file, with rings round what is wrong. If it has several plausible roads, a tap on one settles it, and
 * so does the numbered button that lies on each.
 * @param {Reading & { picture: ImageBitmap }} reading
 * @param {(number: number) => string} labelOf names a road, for a screen reader
 * @param {(road: FlatPoint) => void} onTap gets a point in the file's own units
 */
export function faultPicture({ picture, choices, corners }, labelOf, onTap) {
  const canvas = h("canvas", { className: "fault", width: picture.width, height: picture.height });
  canvas.getContext("2d")?.drawImage(picture, 0, 0);
  const figure = h("div", "figure", canvas);
  figure.style.setProperty("--aspect", `${picture.width / picture.height}`);
  if (!corners || !choices.length) return figure;

  const [[left, top], [right, bottom]] = corners;
  figure.classList.add("tappable");
  canvas.onclick = (event) => {
    const [x, y] = positionIn(canvas, event);
    onTap([
      left + (x / canvas.clientWidth) * (right - left),
      top + (y / canvas.clientHeight) * (bottom - top),
    ]);
  };
  for (const [index, [x, y]] of choices.entries()) {
    const choice = button(`${index + 1}`, () => onTap([x, y]), "choice");
    choice.ariaLabel = labelOf(index + 1);
    choice.style.setProperty("--x", `${(100 * (x - left)) / (right - left)}%`);
    choice.style.setProperty("--y", `${(100 * (y - top)) / (bottom - top)}%`);
    figure.append(choice);
  }
  return figure;
}
