// The room's tick: a port of core/games/src/snake/referee.rs.
import { length } from "../common.js";
import { Dice } from "../dice.js";
import { Bodies, STRETCH } from "./bodies.js";
import { GRAINS_BY_SIZE, HUES, Pellets, Size } from "./pellets.js";
import { FIELD_RADIUS, MAX_RADIUS, PLAN_TICKS, START_LENGTH } from "./snake.js";
import { hatch } from "./spawn.js";
import { MOUTH, plan } from "./tactics.js";

export const SEATS = 1000;
/** Bots make the living up to this number. */
const SNAKES = 500;
const PELLETS = 15_000;
const PELLET_FIELD_RADIUS = FIELD_RADIUS - 2 * MAX_RADIUS;
const LARGE_PELLET_CHANCE = 0.25;
const SHED_TICKS = 10;
const SHED_SCATTER = 2.5;
const REMAINS_SHARE = 0.6;
const MAX_REMAINS = 300;
const LONGEST_FOUNDER = 700;
const FOUNDER_TRIES = 50;
const BOT_LAPSE = 0.01;
const GRID_CELL = 96;

export class Arena {
  tick = 0;
  lives = 0;
  /** By seat. A person's dead snake stays until they play again. */
  snakes = Array(SEATS).fill(null);
  living = [];
  /** The seats that people have, and those of them who are owed a snake. */
  people = new Set();
  waiting = new Set();
  pellets = new Pellets();
  bodies = new Bodies(GRID_CELL, STRETCH);

  constructor(seed) {
    this.dice = new Dice(seed);
    this.scatterFood();
    for (let seat = SEATS - 1; seat >= SEATS - SNAKES; seat--) {
      const grown = Math.floor(START_LENGTH * (LONGEST_FOUNDER / START_LENGTH) ** (this.dice.next() ** 2.2));
      for (let attempt = 0; attempt < FOUNDER_TRIES && !this.snakes[seat]; attempt++)
        this.spawn(seat, true, grown);
    }
  }

  isInPlay(seat) {
    return this.snakes[seat]?.isAlive ?? false;
  }

  join(seat) {
    this.leave(seat);
    this.people.add(seat);
    this.waiting.add(seat);
  }

  leave(seat) {
    if (this.isInPlay(seat)) this.kill(this.snakes[seat]);
    this.snakes[seat] = null;
    this.people.delete(seat);
    this.waiting.delete(seat);
  }

  again(seat) {
    if (!this.isInPlay(seat)) this.waiting.add(seat);
  }

  hold(seat, input) {
    this.snakes[seat]?.intend(input);
  }

  step() {
    this.tick++;
    for (const snake of this.living) this.drive(snake);
    this.bodies.refill(this.living);
    for (const snake of this.living) if (snake.isBot && snake.actsOn(this.tick)) this.think(snake);
    // All are judged on the same positions, so both die head-on.
    for (const snake of this.living.filter((snake) => this.hasCrashed(snake))) this.kill(snake);
    for (const snake of this.living) {
      const grains = this.pellets.eat(snake.xs[0], snake.ys[0], snake.radius + MOUTH);
      if (grains > 0) snake.grow(grains);
    }
    this.populate();
    this.scatterFood();
  }

  drive(snake) {
    snake.crawl(this.tick);
    if (snake.isDashing && ++snake.unshed >= SHED_TICKS) {
      snake.unshed = 0;
      this.dropFrom(snake, snake.count - 1, SHED_SCATTER, Size.SHED);
    }
  }

  think(bot) {
    const temper = {
      heldWay: bot.way,
      hunts: bot.hunts,
      isCareless: this.dice.chance(BOT_LAPSE),
      reaction: PLAN_TICKS,
    };
    bot.intend(plan(this, bot, temper, this.dice));
  }

  hasCrashed(snake) {
    const killer = this.bodies.touchedBy(snake, this.snakes);
    if (killer) killer.kills++;
    return killer !== null || length(snake.xs[0], snake.ys[0]) + snake.radius > FIELD_RADIUS;
  }

  kill(snake) {
    const pieces = Math.min(
      Math.floor((snake.grains * REMAINS_SHARE) / GRAINS_BY_SIZE[Size.REMAINS]),
      MAX_REMAINS,
    );
    for (let piece = 0; piece < pieces; piece++) {
      this.dropFrom(snake, Math.floor((piece * snake.count) / pieces), snake.radius, Size.REMAINS);
    }
    snake.isAlive = snake.isDashing = false;
    snake.count = 1;
    this.living.splice(this.living.indexOf(snake), 1);
    if (snake.isBot) this.snakes[snake.seat] = null;
  }

  dropFrom(snake, point, scatter, size) {
    const offset = this.dice.inDisc(scatter);
    const x = snake.xs[point] + offset.x;
    const y = snake.ys[point] + offset.y;
    const inside = Math.min(1, PELLET_FIELD_RADIUS / length(x, y));
    this.pellets.drop(x * inside, y * inside, size, snake.seat);
  }

  scatterFood() {
    for (let missing = PELLETS - this.pellets.count; missing > 0; missing--) {
      const { x, y } = this.dice.inDisc(PELLET_FIELD_RADIUS);
      this.pellets.drop(
        x,
        y,
        this.dice.chance(LARGE_PELLET_CHANCE) ? Size.LARGE : Size.SMALL,
        this.dice.below(HUES),
      );
    }
  }

  populate() {
    for (const seat of this.waiting) if (this.spawn(seat, false, START_LENGTH)) this.waiting.delete(seat);
    if (this.living.length > SNAKES) {
      const bots = this.living.filter((snake) => snake.isBot);
      if (bots.length > 0)
        this.kill(bots.reduce((shortest, bot) => (bot.grains < shortest.grains ? bot : shortest)));
    }
    // People get the lowest seats, so bots keep to the highest.
    for (let seat = SEATS - 1; seat >= 0 && this.living.length < SNAKES; seat--) {
      if (!this.snakes[seat] && !this.people.has(seat)) this.spawn(seat, true, START_LENGTH);
    }
  }

  spawn(seat, isBot, snakeLength) {
    const snake = hatch(this, seat, isBot, snakeLength);
    if (!snake) return false;
    snake.life = ++this.lives;
    this.snakes[seat] = snake;
    this.living.push(snake);
    this.bodies.add(snake);
    return true;
  }
}
