//! The room's validation of one step that a client reported. The action is checked from the ghost's own eye, and then
//! the ghost walks after the position that the client claimed.

use super::{
    Block, Body, Deed, Input, Land, Look, Note,
    aim::{edited_cell, hit_distance},
    nearby::chunk_thing,
    recent::Attempt,
    referee::Referee,
    tuning::*,
};
use warpback_core::{
    Seat, Step,
    math::{IVec2, IVec3, Vec2, Vec3},
};

impl Referee {
    /// Takes one step with a seat's ghost, in the land as that seat's client knew it.
    pub fn step_ghost(&mut self, land: &mut Land, seat: Seat, step: &Step<Input>) {
        let Some(mut body) = self.living(seat).map(|person| person.body) else { return };
        if let Some(deed) = step.input.deed.filter(|_| body.rest == 0) {
            body.rest = REST_TICKS;
            match deed {
                Deed::Edit(cell, block) => self.edit(land, (seat, &body), step, (cell, block)),
                Deed::Hit { zombie, shown } => self.hit(land, (seat, &body), step, (zombie, shown)),
                Deed::GiveUp => {}
            }
        }
        let seen = self.recent.as_seen(land, (seat, step.seen), body.eye());
        let damage = follow(&mut body, step, |cell| seen(cell).is_solid());

        let Some(person) = &mut self.people[seat.index()] else { return };
        person.body = body;
        if step.claim.is_some() {
            person.look = step.input.look;
        }
        let gives_up = step.input.deed == Some(Deed::GiveUp);
        person.hurt(if gives_up { HEALTH } else { damage.unwrap_or(0) }, &mut self.log);
    }

    /// Digs or places a block, if the ghost was really aiming at that cell.
    fn edit(
        &mut self,
        land: &mut Land,
        (seat, body): (Seat, &Body),
        step: &Step<Input>,
        (cell, wanted): (IVec3, Block),
    ) {
        let seen = self.recent.as_seen(land, (seat, step.seen), body.eye());
        if edited_cell(body, step.input.look, wanted, seen) == Some(cell) {
            self.set_block(land, seat, cell, wanted);
        }
    }

    /// Makes a player's edit, if they may edit and the world has space for it.
    pub fn set_block(&mut self, land: &mut Land, seat: Seat, cell: IVec3, wanted: Block) {
        let Some((chunk, index)) = Land::locate(cell) else { return };
        let is_new = land.chunk(chunk).is_some_and(|chunk| !chunk.is_edited(index));
        let Some(person) = self.people[seat.index()].as_mut().filter(|person| person.may_edit) else {
            return;
        };
        if is_new && self.edit_count >= MAX_EDITS {
            return;
        }
        let found = land.block(cell);
        self.recent.push(Attempt { tick: self.log.tick, by: seat, cell, found, wanted });
        // If two players edit the same cell, the first edit to reach the room wins.
        if found.is_solid() != wanted.is_solid() {
            land.set(cell, wanted);
            person.edits += 1;
            self.edit_count += u32::from(is_new);
            self.unsaved.insert(chunk);
            self.log.notes.push((chunk_thing(chunk), Note::Edit(index, wanted)));
            self.log.apply_and_record(&mut person.figure, Note::Swung);
        }
    }

    /// Judges a hit with lag compensation: the zombie is rewound to the tick `shown`, at which the player saw it.
    fn hit(&mut self, land: &Land, (seat, body): (Seat, &Body), step: &Step<Input>, (id, shown): (u16, u32)) {
        let Some(index) = id.checked_sub(SEATS).map(usize::from) else { return };
        let Some(zombie) = self.zombies.get(index).filter(|zombie| zombie.is_active()) else { return };
        let now = self.log.tick;
        let feet = zombie.figure.feet_at(shown.clamp(now.saturating_sub(MAX_REWIND_TICKS), now).into());
        let seen = self.recent.as_seen(land, (seat, step.seen), body.eye());
        if hit_distance(body, step.input.look, (feet, HIT_RADIUS + HIT_SLACK), seen).is_some() {
            self.strike(seat, index, step.input.look);
        }
    }

    /// Lands a blow on the zombie with this index, and credits the kill if it dies.
    pub fn strike(&mut self, seat: Seat, zombie: usize, look: Look) {
        let (Some(person), zombie) = (&mut self.people[seat.index()], &mut self.zombies[zombie]) else {
            return;
        };
        self.log.apply_and_record(&mut person.figure, Note::Swung);
        zombie.take_hit(look, &mut self.log);
        if zombie.figure.health == 0 {
            self.log.apply_and_record(&mut person.figure, Note::Slew);
        }
    }
}

/// Moves a ghost by one step, and returns any fall damage.
///
/// If the reported input leads exactly to the claimed position, as it does for an honest client that is in step, that
/// is the move. Otherwise the ghost heads for the claim at walking speed, and jumps over what is in its way.
fn follow(body: &mut Body, step: &Step<Input>, is_solid: impl Fn(IVec3) -> bool) -> Option<u8> {
    let before = *body;
    let damage = body.walk(step.input.stride(), step.input.jump, &is_solid);
    let Some(claim) = step.claim.filter(|claim| *claim != body.feet()) else { return damage };
    *body = before;
    let units =
        |metres: Vec3| (Vec2::new(metres.x, metres.z).clamp_length_max(1000.0) * METRE as f32).round();
    let gap = units(claim) - IVec2::new(body.at.x, body.at.z).as_vec2();
    let jump = step.input.jump || body.is_blocked;
    body.walk(gap.clamp_length_max(WALK as f32).as_ivec2(), jump, is_solid)
}
