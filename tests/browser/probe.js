// Runs in every test page before its own scripts, and gives it `probe`.

(() => {
  const realNow = performance.now.bind(performance);
  const realFrame = requestAnimationFrame.bind(window);
  const waiting = new Map();
  let lastId = 0;
  let paused = false;
  let frozenAt = null;

  function runFrame(id, time) {
    const callback = waiting.get(id);
    waiting.delete(id);
    if (!callback) return;
    const paints = realNow() >= (paintsAt.get(callback) ?? 0);
    skipsPaint = !paints && !probe.paintsAlways;
    hasDrawn = false;
    callback(time);
    skipsPaint = false;
    if (paints && hasDrawn) paintsAt.set(callback, realNow() + PAINT_EVERY_MS);
  }

  // Without a graphics card, painting takes all the cores. So every frame runs, but only some reach the screen.
  const PAINT_EVERY_MS = 600;
  const paintsAt = new WeakMap();
  let skipsPaint = false;
  // A game that is still, or behind a prompt, draws nothing in most frames.
  let hasDrawn = false;
  function noteDrawing() {
    if (hasDrawn) return;
    hasDrawn = true;
    written = [];
    probe.drawnFrames++;
  }
  for (const [{ prototype }, methods] of [
    [
      CanvasRenderingContext2D,
      ["clearRect", "drawImage", "fill", "fillRect", "fillText", "stroke", "strokeText"],
    ],
    [WebGL2RenderingContext, ["clear", "drawArrays", "drawElements"]],
  ]) {
    for (const [name, paint] of methods.map((name) => [name, prototype[name]])) {
      prototype[name] = function (...details) {
        if (this.canvas.isConnected) noteDrawing();
        if (!skipsPaint || !this.canvas.isConnected) paint.apply(this, details);
      };
    }
  }

  // What the last frame that drew wrote on the game's canvas, in CSS pixels from its top left.
  let written = [];
  const { fillText } = CanvasRenderingContext2D.prototype;
  CanvasRenderingContext2D.prototype.fillText = function (text, ...place) {
    if (this.canvas.matches?.("[role=application], .replay canvas") && this.globalAlpha > 0) {
      written.push({ text, pen: this, matrix: this.getTransform() });
    }
    fillText.call(this, text, ...place);
  };
  function measure({ text, pen, matrix }) {
    const ratio = pen.canvas.width / pen.canvas.clientWidth;
    const [x, y, scale] = [matrix.e, matrix.f, Math.hypot(matrix.a, matrix.b)].map(
      (pixels) => pixels / ratio,
    );
    const { width, actualBoundingBoxAscent: up, actualBoundingBoxDescent: down } = pen.measureText(text);
    return { text, x, y, width: width * scale, height: (up + down) * scale };
  }

  // Bomber draws its floor in units of one cell, from the origin.
  let firstCell = null;
  const { fillRect } = CanvasRenderingContext2D.prototype;
  CanvasRenderingContext2D.prototype.fillRect = function (x, y, width, height) {
    if (x === 0 && y === 0 && Math.abs(width - 1.01) < 0.001) firstCell = this.getTransform();
    fillRect.call(this, x, y, width, height);
  };

  let hurriedMs = 0;
  performance.now = () => frozenAt ?? realNow() + hurriedMs;
  window.cancelAnimationFrame = (id) => waiting.delete(id);
  window.requestAnimationFrame = (callback) => {
    const id = ++lastId;
    waiting.set(id, callback);
    realFrame((time) => paused || runFrame(id, time));
    return id;
  };

  const [realSet, realClear, realInstantiate] = [setInterval, clearInterval, WebAssembly.instantiate];
  const timers = new Set();
  const memories = [];
  window.setInterval = (...timer) => {
    const id = realSet(...timer);
    timers.add(id);
    return id;
  };
  window.clearInterval = (id) => realClear(timers.delete(id) ? id : 0);
  WebAssembly.instantiate = async (...source) => {
    const made = await realInstantiate(...source);
    memories.push(made.instance.exports.memory);
    return made;
  };

  const probe = (window.probe = {
    paintsAlways: false,
    drawnFrames: 0,
    timers,
    wasmBytes: () => memories.reduce((sum, memory) => sum + memory.buffer.byteLength, 0),
    /** The element's events, oldest first. */
    events: [],
    game: () => document.querySelector("warpback-game"),
    find: (selector) => probe.game().shadowRoot.querySelector(selector),
    session: () => probe.game()?.[Symbol.for("warpback.session")],
    stats: () => probe.game()?.stats?.(),
    me: () =>
      probe
        .session()
        ?.scoreboard()
        .find((row) => row.you),
    row: (name) =>
      probe
        .session()
        ?.scoreboard()
        .find((row) => row.name === name),
    heard: (type) => probe.events.filter((event) => event.type === type).map((event) => event.detail),
    distance: (a, b) => Math.hypot(a.x - b.x, a.y - b.y),
    frame: () => new Promise(realFrame),
    written: () => written.filter(({ pen }) => pen.canvas.width > 0).map(measure),

    /** Bomber's board on the page, as it was last drawn: its top left, and the pixels in a cell. */
    board() {
      const canvas = probe.find("canvas");
      const { left, top, width } = canvas.getBoundingClientRect();
      const scale = width / canvas.width;
      return (
        firstCell && {
          x: left + firstCell.e * scale,
          y: top + firstCell.f * scale,
          cell: firstCell.a * scale,
        }
      );
    },

    /** Has the next frames reach the screen, for a screenshot. */
    async paint() {
      probe.paintsAlways = true;
      const [before, deadline] = [probe.drawnFrames, realNow() + 1100];
      do await probe.frame();
      while (probe.drawnFrames === before && waiting.size > 0 && !paused && realNow() < deadline);
      await probe.frame();
      probe.paintsAlways = false;
    },

    /** One frame of a voxel player who builds a tower underfoot and walks off it, again and again with no time to heal. */
    jumpOffTowers() {
      const isBuilding = performance.now() % 3800 < 2700;
      for (const key of ["Space", "KeyE"]) probe.session().key(key, isBuilding);
      probe.session().look(0.01, isBuilding ? 2 : -0.15);
      probe.session().stick(0, isBuilding ? 0 : -1);
    },

    pendingFrames: () => waiting.size,

    key(type, init, target = probe.find("canvas")) {
      return !target.dispatchEvent(
        new KeyboardEvent(type, { bubbles: true, cancelable: true, composed: true, ...init }),
      );
    },

    /** Resolves in the frame in which the ball has left where it is now. */
    async moved(units = 3) {
      const from = probe.stats().position;
      const deadline = realNow() + 15_000;
      while (probe.distance(from, probe.stats().position) < units) {
        if (realNow() > deadline) throw new Error("the ball did not move");
        await probe.frame();
      }
    },

    /** Takes over the clock and the screen until `resume`: time then passes only here, by one frame of `ms`. */
    step(ms) {
      paused = true;
      frozenAt = performance.now() + ms;
      for (const id of [...waiting.keys()]) runFrame(id, frozenAt);
    },

    /** Lets the clock run on from where `step` left it. */
    resume() {
      hurriedMs = frozenAt - realNow();
      [paused, frozenAt] = [false, null];
      for (const id of [...waiting.keys()]) realFrame((time) => runFrame(id, time));
    },

    /** Moves the clock that `step` took over, with no frame. */
    skip: (ms) => (frozenAt += ms),

    /** As a browser does to a background tab: no frames. Headless tabs never hide by themselves. */
    hide(hidden) {
      paused = hidden;
      Object.defineProperty(document, "hidden", { value: hidden, configurable: true });
      document.dispatchEvent(new Event("visibilitychange"));
      if (!hidden) for (const id of [...waiting.keys()]) realFrame((time) => runFrame(id, time));
    },
  });

  for (const type of ["ready", "join", "leave", "score", "gameover", "warp", "error"]) {
    document.addEventListener(type, ({ detail }) => detail && probe.events.push({ type, detail }), true);
  }
})();
