/** After a longer stall the time is let go, which shows as a missed rate. */
const MAX_BACKLOG_MS = 100;
/** Spreads any number of players evenly over the period. */
const GOLDEN_RATIO = (Math.sqrt(5) - 1) / 2;

/** Calls each of many players `hz` times a second, each at a moment of its own, as a crowd's pages would act. */
export class Pacer {
  players = 0;
  /** Over all players. */
  calls = 0;

  constructor(hz) {
    const periodMs = 1000 / hz;
    this.slots = Array.from({ length: Math.round(periodMs) }, () => []);
    this.slotMs = periodMs / this.slots.length;
    this.slot = 0;
    this.dueAt = performance.now();
    setInterval(() => this.run(), 1);
  }

  /** `act` is given how often it has been called before, and the time at which this call was due. */
  add(act) {
    this.slots[Math.floor(((this.players++ * GOLDEN_RATIO) % 1) * this.slots.length)].push({ act, calls: 0 });
  }

  run() {
    const now = performance.now();
    this.dueAt = Math.max(this.dueAt, now - MAX_BACKLOG_MS);
    for (; this.dueAt <= now; this.dueAt += this.slotMs) {
      const players = this.slots[this.slot++ % this.slots.length];
      for (const player of players) player.act(player.calls++, this.dueAt);
      this.calls += players.length;
    }
  }
}
