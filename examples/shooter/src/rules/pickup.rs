//! What lies about to be collected.

use super::{Arena, Event, Fighter, Shooter, tuning::*};
use warpback_core::{Tick, math::Vec2};
use warpback_tiled::MapObject;

/// What a pickup gives.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum PickupKind {
    /// Full health.
    Health,
    /// A gun that fires three shots at once, for a while.
    Spread,
}

/// A place in the map where something can be collected.
#[derive(Clone, Copy, Debug)]
pub struct Pickup {
    /// What it gives.
    pub kind: PickupKind,
    /// Where it is.
    pub position: Vec2,
}

impl Pickup {
    pub(super) fn from_object(object: &MapObject) -> Option<Self> {
        let kind = match object.class.as_str() {
            "health" => PickupKind::Health,
            "spread" => PickupKind::Spread,
            _ => return None,
        };
        Some(Self {
            kind,
            position: object.centre(),
        })
    }

    fn is_taken_by(&self, fighter: &Fighter) -> bool {
        let is_of_use = self.kind != PickupKind::Health || fighter.health < FULL_HEALTH;
        is_of_use && fighter.is_alive() && fighter.position.distance(self.position) < PICKUP_RADIUS
    }
}

impl Shooter {
    /// Whether the pickup at this index of [`Arena::pickups`] is there to be collected.
    pub fn is_stocked(&self, index: usize) -> bool {
        self.pickup_waits.get(index) == Some(&0)
    }

    pub(super) fn collect_pickups(&mut self, arena: &Arena, tick: &mut Tick<Self>) {
        self.pickup_waits.resize(arena.pickups.len(), 0);
        for (pickup, wait) in arena.pickups.iter().zip(&mut self.pickup_waits) {
            if *wait > 0 {
                *wait -= 1;
            } else if let Some(fighter) = self.fighters.iter_mut().find(|it| pickup.is_taken_by(it))
            {
                match pickup.kind {
                    PickupKind::Health => fighter.health = FULL_HEALTH,
                    PickupKind::Spread => fighter.spread_ticks = SPREAD_TICKS,
                }
                *wait = PICKUP_TICKS;
                Event::Collected(fighter.seat, pickup.kind).predict(fighter.seat, tick);
            }
        }
    }
}
