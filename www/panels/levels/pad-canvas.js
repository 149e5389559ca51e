/** @import { FlatPoint, Sketch } from "../../wasm.js" */
import { h } from "../../dom.js";
import { positionIn } from "../../input/position.js";

/** The colours of the game's own map. */
const COLOURS = { grass: "#35704a", road: "#3b3a48", line: "#fff4e0", pencil: "#ffc94d", fault: "#ff5a4e" };
/** The width of the road, as a share of the pad's longer side. It is 15 m on a pad of 360 m. */
const ROAD_WIDTH = 1 / 24;
const MAX_PIXEL_RATIO = 2;

/** The pad's surface. Its points are shares of the longer side of the paper on which the drawing was begun. */
export class PadCanvas {
  element = h("canvas", "");
  /**
   * The width and the height of the paper.
   * @type {FlatPoint}
   */
  paper = [1, 1];

  /** Takes fresh paper, with the shape that the pad has now. It keeps that shape if the phone is turned. */
  newPaper() {
    const { clientWidth, clientHeight } = this.element;
    const longer = Math.max(clientWidth, clientHeight, 1);
    this.paper = [clientWidth / longer, clientHeight / longer];
  }

  /**
   * Where a pointer is on the paper. Past the edge, it slides along the edge.
   * @param {PointerEvent} event
   * @returns {FlatPoint}
   */
  pointOf(event) {
    const { scale, corner } = this.#view();
    const [x, y] = positionIn(this.element, event).map((pixel, axis) => {
      const share = (pixel - corner[axis]) / scale;
      return Math.min(Math.max(share, ROAD_WIDTH / 2), this.paper[axis] - ROAD_WIDTH / 2);
    });
    return [x, y];
  }

  /**
   * Paints the finished road if there is one, and otherwise the strokes with rings round what is wrong.
   * @param {FlatPoint[][]} strokes
   * @param {Sketch | null} sketch
   */
  paint(strokes, sketch) {
    const { element } = this;
    const pen = element.getContext("2d");
    if (!pen || !element.clientWidth) return;
    const ratio = Math.min(devicePixelRatio, MAX_PIXEL_RATIO);
    element.width = element.clientWidth * ratio;
    element.height = element.clientHeight * ratio;
    pen.fillStyle = COLOURS.grass;
    pen.fillRect(0, 0, element.width, element.height);
    const { scale, corner } = this.#view();
    pen.setTransform(scale * ratio, 0, 0, scale * ratio, corner[0] * ratio, corner[1] * ratio);
    pen.lineCap = pen.lineJoin = "round";
    if (sketch?.source) return paintRoad(pen, sketch.road);
    for (const stroke of strokes) trace(pen, stroke, ROAD_WIDTH, COLOURS.road);
    for (const stroke of strokes) trace(pen, stroke, ROAD_WIDTH / 6, COLOURS.pencil);
    for (const mark of sketch?.marks ?? []) {
      pen.beginPath();
      pen.arc(...mark, 1.3 * ROAD_WIDTH, 0, 2 * Math.PI);
      outline(pen, ROAD_WIDTH / 2.5, COLOURS.line);
      outline(pen, ROAD_WIDTH / 4, COLOURS.fault);
    }
  }

  /** The pixels in one unit of the paper, and where its corner is. The paper is centred, and as large as fits. */
  #view() {
    const size = [this.element.clientWidth, this.element.clientHeight];
    const scale = Math.min(size[0] / this.paper[0], size[1] / this.paper[1]);
    return { scale, corner: size.map((pixels, axis) => (pixels - scale * this.paper[axis]) / 2) };
  }
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {Sketch["road"]} road
 */
function paintRoad(pen, road) {
  for (const [colour, edge] of /** @type {const} */ ([
    [COLOURS.line, ROAD_WIDTH / 5],
    [COLOURS.road, 0],
  ])) {
    road.forEach((point, index) =>
      trace(pen, [point, road[(index + 1) % road.length]], point[2] + edge, colour),
    );
  }
  pen.setLineDash([ROAD_WIDTH / 3, ROAD_WIDTH / 2]);
  trace(pen, road.slice(12, -3), ROAD_WIDTH / 14, COLOURS.line);
  pen.setLineDash([]);

  // The start line, and an arrow that shows the way round.
  const [[x, y, width], [nextX, nextY]] = road;
  pen.translate(x, y);
  pen.rotate(Math.atan2(nextY - y, nextX - x));
  pen.scale(width, width);
  pen.fillStyle = COLOURS.line;
  for (let square = 0; square < 6; square++)
    pen.fillRect((square % 2) / 6 - 1 / 6, square / 6 - 0.5, 1 / 6, 1 / 6);
  const arrow = [
    [0.6, -0.25],
    [0.9, 0],
    [0.6, 0.25],
  ];
  trace(pen, arrow, 0.16, COLOURS.pencil);
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {number[][]} points
 * @param {number} width
 * @param {string} colour
 */
function trace(pen, points, width, colour) {
  pen.beginPath();
  for (const [x, y] of points) pen.lineTo(x, y);
  outline(pen, width, colour);
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {number} width
 * @param {string} colour
 */
function outline(pen, width, colour) {
  pen.lineWidth = width;
  pen.strokeStyle = colour;
  pen.stroke();
}
