//! The fighting AI that bots and scripted players share: whom to attack, and which way to push.

use super::{Ball, Sumo, tuning::*};
use warpback_core::{Dice, Seat, math::Vec2};

/// Where to push, and whether with turbo.
pub struct Plan {
    pub direction: Vec2,
    pub turbo: bool,
}

impl Sumo {
    /// Chooses a nearby ball to attack. It prefers the leader and balls near the edge, and spares any that has just
    /// landed.
    pub(super) fn choose_target(&self, seat: Seat, dice: &mut Dice) -> Option<Seat> {
        let (own, leader) = (self.ball(seat)?, self.leader());
        let rivals = self
            .balls()
            .filter(|(other, ball)| *other != seat && ball.is_fair_game() && ball.survived >= NEWCOMER_TICKS);
        let costs = rivals.map(|(other, ball)| {
            let lure = if Some(other) == leader { CROWN_LURE } else { 0.0 } + 0.4 * ball.position.length();
            let hunters = self
                .balls
                .iter()
                .filter(|ball| ball.bot.as_ref().is_some_and(|bot| bot.target == Some(other)));
            (
                other,
                own.gap_to(ball) - lure + hunters.count() as f32 * CROWD_PENALTY + dice.between(0.0, 500.0),
            )
        });
        costs.min_by(|a, b| a.1.total_cmp(&b.1)).map(|(other, _)| other)
    }

    /// Plans a charge at `target`, unless the ball could not stop at least `caution` units short of the edge. In that
    /// case it heads back to the middle. On a ring that has shrunk, the margin shrinks too.
    pub(super) fn plan(&self, own: &Ball, target: Option<Seat>, caution: f32) -> Plan {
        let rest = own.stopping_point();
        if rest.length() > self.radius - caution * (self.radius / PLATFORM_RADIUS) {
            return Plan { direction: -rest.normalize_or_zero(), turbo: rest.length() > self.radius };
        }
        let Some(target) = target.and_then(|seat| self.ball(seat)).filter(|ball| ball.is_fair_game()) else {
            let circling = own.position.perp().normalize_or_zero() * 4.0 - own.position * 0.004;
            return Plan { direction: (circling - own.velocity).normalize_or_zero(), turbo: false };
        };
        let gap = own.gap_to(target);
        let meeting = target.position + target.velocity * (gap / TURBO_SPEED).min(20.0);
        let line = (meeting - own.position).normalize_or_zero();
        let is_lined_up = own.velocity.normalize_or_zero().dot(line) > 0.85;
        let drives_outwards = line.dot(target.position) > 0.0;
        Plan {
            direction: (line * TURBO_SPEED - own.velocity).normalize_or_zero(),
            turbo: is_lined_up && drives_outwards && gap < 320.0,
        }
    }
}
