//! Ray casts that find the block or the figure that a player is aiming at. A client chooses its actions with these
//! functions, and the room validates them with the same ones.

use super::{Block, Body, Deed, Figure, Land, Look, Voxel, tuning::*};
use warpback_core::math::{IVec3, Vec3};

/// Where a ray first meets a solid block.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Aim {
    /// The cell of the block that was hit.
    pub cell: IVec3,
    /// The last empty cell that the ray passed through, which is where a new block would go.
    pub before: IVec3,
    /// The distance along the ray to the block, in metres.
    pub distance: f32,
}

/// Casts a ray from cell to cell along the unit vector `way`, for up to `reach` metres. A block that contains `from`
/// counts as a hit, so that a buried player can dig themselves out.
pub fn cast(from: Vec3, way: Vec3, reach: f32, is_solid: impl Fn(IVec3) -> bool) -> Option<Aim> {
    let start = from.floor().as_ivec3();
    let mut aim = Aim { cell: start, before: start, distance: 0.0 };
    let to_cross = Vec3::ONE / way.abs().max(Vec3::splat(1e-9));
    let mut next =
        Vec3::select(way.cmpgt(Vec3::ZERO), from.floor() + 1.0 - from, from - from.floor()) * to_cross;
    while aim.distance <= reach {
        if is_solid(aim.cell) {
            return Some(aim);
        }
        let axis = next.min_position();
        (aim.before, aim.distance) = (aim.cell, next[axis]);
        aim.cell[axis] += if way[axis] > 0.0 { 1 } else { -1 };
        next[axis] += to_cross[axis];
    }
    None
}

/// The cell that a body would edit when it looks along `look`, or `None` if no edit is allowed there. It digs if
/// `block` is air, and otherwise places that block.
pub fn edited_cell(body: &Body, look: Look, block: Block, at: impl Fn(IVec3) -> Block) -> Option<IVec3> {
    let aim = cast(body.eye(), look.direction(), REACH, |cell| at(cell).is_solid())?;
    let cell = match block {
        Block::Air => Some(aim.cell).filter(|cell| at(*cell) != Block::Bedrock),
        _ => Some(aim.before).filter(|cell| Block::HOTBAR.contains(&block) && !body.overlaps(*cell)),
    };
    cell.filter(|cell| Land::locate(*cell).is_some())
}

/// The distance along `look` to the hit box of a figure at `feet`, if it is in reach and no block is in the way.
pub fn hit_distance(
    body: &Body,
    look: Look,
    (feet, radius): (Vec3, f32),
    at: impl Fn(IVec3) -> Block,
) -> Option<f32> {
    let (eye, way) = (body.eye(), look.direction());
    let least = (feet - Vec3::new(radius, 0.0, radius) - eye) / way;
    let most = (feet + Vec3::new(radius, 1.4 + radius, radius) - eye) / way;
    let (enters, leaves) = (least.min(most).max_element().max(0.0), least.max(most).min_element());
    let is_hit = enters <= leaves && enters <= REACH;
    (is_hit && cast(eye, way, enters, |cell| at(cell).is_solid()).is_none()).then_some(enters)
}

/// These methods are for clients. Those that return a [`Deed`] return `None` unless the player can do it in the
/// coming tick.
impl Voxel {
    /// The block that the player is aiming at.
    pub fn aim(&self, look: Look) -> Option<Aim> {
        let aim =
            cast(self.own_body()?.eye(), look.direction(), REACH, |cell| self.land.block(cell).is_solid());
        aim.filter(|aim| Land::locate(aim.cell).is_some())
    }

    /// The nearest living zombie that the player is aiming at, judged by where zombies are drawn at the tick `shown`.
    pub fn prey(&self, look: Look, shown: u32) -> Option<&Figure> {
        let body = self.own_body()?;
        let hits = self.figures.iter().filter(|figure| figure.is_zombie() && figure.health > 0).filter_map(
            |zombie| {
                let target = (zombie.feet_at(shown.into()), HIT_RADIUS);
                Some((zombie, hit_distance(body, look, target, |cell| self.land.block(cell))?))
            },
        );
        hits.min_by(|a, b| a.1.total_cmp(&b.1)).map(|(zombie, _)| zombie)
    }

    /// The action that hits the zombie which [`prey`](Self::prey) finds.
    pub fn hit(&self, look: Look, shown: u32) -> Option<Deed> {
        self.own_body().filter(|body| body.rest == 0)?;
        Some(Deed::Hit { zombie: self.prey(look, shown)?.id, shown })
    }

    /// The action that digs, if `block` is air, or else places `block` in a cell where nobody stands.
    pub fn edit(&self, look: Look, block: Block) -> Option<Deed> {
        let body = self.own_body().filter(|body| body.rest == 0 && self.personal.may_edit)?;
        let cell = edited_cell(body, look, block, |cell| self.land.block(cell))?;
        let is_own = |figure: &Figure| self.own.is_some_and(|(seat, _)| seat.0 == figure.id);
        let is_taken = self.figures.iter().any(|figure| !is_own(figure) && figure.stands_in(cell));
        (block == Block::Air || !is_taken).then_some(Deed::Edit(cell, block))
    }
}
