//! The bots that fill a world which has few people in it. They stroll and fight zombies, and never change a block.

use super::{
    Input, Land, Look,
    referee::{Referee, flat},
    tuning::*,
};
use serde::{Deserialize, Serialize};
use warpback_core::{
    Seat, Stick,
    math::{Vec2, Vec3},
};

/// The ticks between a bot's blows.
const SWING_TICKS: u32 = 50;
/// A bot fights any zombie within this many metres.
const FIGHT_RANGE: f32 = 2.6;
/// The fastest that a bot turns, in radians a tick.
const TURN: f32 = 0.08;
/// A bot that has not stopped at a goal or for a fight in this many ticks is taken to be trapped, and respawns.
const LOST_TICKS: u32 = 3600;
/// A bot that has died respawns after this many ticks.
const DEAD_TICKS: u32 = 180;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Bot {
    goal: Vec2,
    rethinks_at: u32,
    swings_at: u32,
    gives_up_at: u32,
}

/// Turns the look `from` towards `way` by at most `most` radians, and gives it this pitch.
pub fn turned(from: Look, way: Vec2, most: f32, pitch: f32) -> Look {
    let facing = flat(Look::new(from.yaw(), 0.0).direction());
    Look::new(from.yaw() + facing.angle_to(way.normalize_or(facing)).clamp(-most, most), pitch)
}

impl Referee {
    /// Adds, removes and steps the bots. They take the highest seats, because people get the lowest.
    pub fn play_bots(&mut self, land: &Land) {
        let people = self.people.iter().flatten().filter(|person| person.bot.is_none()).count();
        for (bots_before, seat) in
            (0..self.people.len() as u16).rev().map(Seat).take(MIN_POPULATION).enumerate()
        {
            let is_wanted = people + bots_before < self.company;
            match self.person(seat).map(|person| person.bot.clone()) {
                Some(None) => {}
                _ if !is_wanted => self.people[seat.index()] = None,
                Some(Some(bot)) if self.log.tick < bot.gives_up_at => self.play_bot(land, seat, bot),
                _ => {
                    self.spawn(land, seat);
                    self.play_bot(
                        land,
                        seat,
                        Bot { gives_up_at: self.log.tick + LOST_TICKS, ..Bot::default() },
                    );
                }
            }
        }
    }

    fn play_bot(&mut self, land: &Land, seat: Seat, mut bot: Bot) {
        let (now, Some(person)) = (self.log.tick, &mut self.people[seat.index()]) else { return };
        if person.figure.health == 0 {
            person.bot = Some(Bot { gives_up_at: bot.gives_up_at.min(now + DEAD_TICKS), ..bot });
            return;
        }
        let feet = person.body.feet();
        if now >= bot.rethinks_at {
            bot.goal = (flat(feet) + self.dice.in_disc(22.0)).clamp_length_max(BOT_RANGE);
            bot.rethinks_at = now + 240 + self.dice.below(300);
        }
        let is_close = |at: Vec3| at.distance(feet) < FIGHT_RANGE;
        let foe = self.zombies.iter().position(|zombie| zombie.is_active() && is_close(zombie.body.feet()));
        let way = foe.map_or(bot.goal, |foe| flat(self.zombies[foe].body.feet())) - flat(feet);
        let walks = foe.is_none() && way.length() > 1.5;
        if walks || foe.is_some() {
            person.look = turned(person.look, way, TURN, 0.0);
        }
        if !walks {
            bot.gives_up_at = now + LOST_TICKS;
        }
        let stick = Stick::new(if walks { Vec2::NEG_Y * 0.5 } else { Vec2::ZERO });
        let stride = Input { stick, look: person.look, ..Input::default() }.stride();
        let damage = person.body.walk(stride, person.body.is_blocked, |cell| land.block(cell).is_solid());
        person.hurt(damage.unwrap_or(0), &mut self.log);

        let (foe, look) = (foe.filter(|_| now >= bot.swings_at), person.look);
        person.bot = Some(Bot { swings_at: foe.map_or(bot.swings_at, |_| now + SWING_TICKS), ..bot });
        if let Some(foe) = foe {
            self.strike(seat, foe, look);
        }
    }
}
