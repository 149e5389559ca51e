//! Firing, flying and hitting.
//!
//! A shot is a part of the game state like any other. So each page predicts it against the bodies that
//! it draws, and the relay need not rewind anything.

use super::{Arena, Event, Fighter, Phase, Shooter, Status, Team, tuning::*};
use serde::{Deserialize, Serialize};
use warpback_core::{Seat, Tick, math::Vec2};

/// One projectile.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Shot {
    /// Who fired it.
    pub owner: Seat,
    /// It passes through this team.
    pub team: Team,
    /// Where it is.
    pub position: Vec2,
    /// How far it flies in a tick.
    pub velocity: Vec2,
    /// How many ticks it has existed for.
    pub age: u32,
    /// It is `None` while the shot flies.
    pub impact: Option<Impact>,
}

/// The end of a shot. It stays in the state for a moment, so that the view can draw its burst.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Impact {
    /// Whom it hit, or `None` for a wall.
    pub victim: Option<Seat>,
    /// How many ticks ago that was.
    pub age: u32,
}

impl Fighter {
    pub(super) fn fire(&mut self, shots: &mut Vec<Shot>, tick: &mut Tick<Shooter>) {
        // Nobody may shoot from safety.
        if self.reload_ticks > 0 || self.is_sheltered {
            return;
        }
        self.shield_ticks = 0;
        self.reload_ticks = RELOAD_TICKS;
        let angles: &[f32] = if self.spread_ticks > 0 {
            &[-SPREAD_ANGLE, 0.0, SPREAD_ANGLE]
        } else {
            &[0.0]
        };
        shots.extend(angles.iter().map(|angle| Shot {
            owner: self.seat,
            team: self.team,
            position: self.position,
            velocity: Vec2::from_angle(*angle).rotate(self.aim) * SHOT_SPEED,
            age: 0,
            impact: None,
        }));
        Event::Fired(self.seat).predict(self.seat, tick);
    }
}

impl Shooter {
    pub(super) fn fly_shots(&mut self, arena: &Arena, tick: &mut Tick<Self>) {
        let mut shots = std::mem::take(&mut self.shots);
        shots.retain(|shot| match shot.impact {
            Some(impact) => impact.age < IMPACT_TICKS,
            None => shot.age < SHOT_TICKS,
        });
        for shot in &mut shots {
            shot.age = shot.age.saturating_add(1);
            if let Some(impact) = &mut shot.impact {
                impact.age += 1;
                continue;
            }
            shot.position += shot.velocity;
            if arena.is_wall(shot.position) {
                shot.impact = Some(Impact {
                    victim: None,
                    age: 0,
                });
            } else if let Some(victim) = self.strike(shot, tick) {
                shot.impact = Some(Impact {
                    victim: Some(victim),
                    age: 0,
                });
            }
        }
        self.shots = shots;
    }

    /// Hurts the enemy that a shot is touching, if there is one, and returns their seat.
    fn strike(&mut self, shot: &Shot, tick: &mut Tick<Self>) -> Option<Seat> {
        if let Phase::Over(_) = self.phase {
            return None;
        }
        let fighter = self.fighters.iter_mut().find(|fighter| {
            fighter.is_target_of(shot.team) && fighter.position.distance(shot.position) < HIT_RADIUS
        })?;
        fighter.health = fighter.health.saturating_sub(1);
        // Hits do not put a shelter off, or a player whose link is lost would never get to safety.
        if !fighter.is_sheltered {
            fighter.danger_ticks = DANGER_TICKS;
        }
        let (by, victim, is_fatal) = (shot.owner, fighter.seat, fighter.health == 0);
        Event::Hit {
            by,
            victim,
            is_fatal,
        }
        .predict(victim, tick);
        if is_fatal {
            fighter.status = Status::Down {
                by,
                ticks_left: DOWN_TICKS,
            };
            if self.phase != Phase::Demo {
                self.record_knockout(by, victim);
                self.add_point(shot.team);
                tick.announce(Event::Scored { by, victim });
            }
        }
        Some(victim)
    }

    fn record_knockout(&mut self, by: Seat, victim: Seat) {
        for fighter in &mut self.fighters {
            let Some(record) = &mut fighter.record else {
                continue;
            };
            if fighter.seat == by {
                record.knockouts = record.knockouts.saturating_add(1);
            } else if fighter.seat == victim {
                record.downs = record.downs.saturating_add(1);
            }
        }
    }
}
