//! Lifts a sheltered player's ball out of the ring, and puts it back. A new ball that is sheltered hovers before it lands.

use super::{Ball, Input, Phase, Sumo, tuning::*};
use warpback_core::{Seat, Stick, math::Vec2};

impl Sumo {
    pub(super) fn set_sheltered(&mut self, seat: Seat, is_sheltered: bool) {
        let Some(ball) = self.balls.get_mut(seat.index()) else { return };
        let needs_safer_spot = if is_sheltered {
            ball.was_driven_off_by_lost_link()
        } else {
            ball.is_lifted() && ball.position.length() > RETURN_RADIUS
        };
        ball.sheltered_for = is_sheltered.then_some(0);
        if !needs_safer_spot {
            return;
        }
        if is_sheltered {
            ball.excusable_from = ball.survived.saturating_add(TICKS_BETWEEN_EXCUSES);
        }
        let wrongly_credited =
            ball.last_touched_by.take().filter(|_| matches!(ball.phase, Phase::Falling(_)));
        ball.velocity = Vec2::ZERO;
        if let Some(other) = wrongly_credited.and_then(|by| self.balls.get_mut(by.index())) {
            other.knock_outs = other.knock_outs.saturating_sub(1);
        }
        self.move_to_clearest_spot(seat);
    }
}

impl Ball {
    /// Whether the ball is in the air and waiting for its player.
    pub fn is_lifted(&self) -> bool {
        self.sheltered_for.is_some() && matches!(self.phase, Phase::Dropping(_))
    }

    /// Whether bots go for the ball. They leave one alone whose player is away.
    pub(super) fn is_fair_game(&self) -> bool {
        self.is_playing() && self.sheltered_for.is_none()
    }

    /// Whether a touch of the controls ends the ball's shelter. Before that, they may be held from before a lost link.
    pub(super) fn answers_to_controls(&self) -> bool {
        self.is_lifted() && self.sheltered_for >= Some(STALE_INPUT_TICKS)
    }

    /// Whether the ball is going over the edge only because the room held its player's last push until it noticed that
    /// their link was lost. That is so if they were steering right up to the silence, could still have stopped a moment
    /// into it, and were not run into during it. A hidden tab or a closed socket holds no push, so neither is ever excused.
    /// Nor is a second such fall soon after the first, so that silence is no way to keep charging without risk.
    fn was_driven_off_by_lost_link(&self) -> bool {
        let fallen_for = match self.phase {
            Phase::Falling(ticks) => ticks,
            Phase::Playing if self.doomed_ticks > 0 => 0,
            _ => return false,
        };
        self.survived >= self.excusable_from
            && self.effort != Vec2::ZERO
            && self.doomed_ticks.saturating_add(fallen_for) <= SILENCE_TICKS - TIME_TO_TURN_TICKS
            && self.steady_ticks.saturating_add(fallen_for) <= SILENCE_TICKS + STEERING_TICKS
            && self.unstruck_ticks.saturating_add(fallen_for) >= SILENCE_TICKS
    }

    /// Where the ball would come to rest if it braked from now on.
    pub(super) fn stopping_point(&self) -> Vec2 {
        self.position + self.velocity * (self.velocity.length() / (2.0 * (PUSH + FRICTION)))
    }

    /// The input of a sheltered ball that is still on the platform. It only brakes, as its player could have.
    pub(super) fn braking(&self) -> Input {
        let way = if self.velocity.length() > PUSH { -self.velocity.normalize() } else { Vec2::ZERO };
        Input { stick: Stick::new(way), turbo: false }
    }

    /// Counts one tick of a sheltered ball on the platform. It is lifted only once it has come to rest, so a ball that
    /// has been hit, or is about to be, takes the consequences.
    pub(super) fn await_lift(&mut self, ticks: u16) {
        self.sheltered_for = Some(ticks.saturating_add(1));
        if ticks >= LIFT_DELAY_TICKS && self.velocity.length() <= PUSH {
            self.phase = Phase::Dropping(1);
            self.velocity = Vec2::ZERO;
            self.last_touched_by = None;
        }
    }

    /// Moves a lifted ball one tick nearer to the height at which it waits.
    pub(super) fn hover(&mut self, height: u16) {
        self.sheltered_for = self.sheltered_for.map(|ticks| ticks.saturating_add(1));
        self.phase =
            Phase::Dropping(height + u16::from(height < HOVER_TICKS) - u16::from(height > HOVER_TICKS));
    }
}
