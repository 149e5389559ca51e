//! The Tiled map as the rules see it.
//!
//! Any tile in the layer `walls` stops fighters and shots, and any in `water` stops only fighters.
//! Objects of the class `spawn` have a property `team`, and those of `health` and `spread` are pickups.

use super::{
    Pickup, Team,
    tuning::{BODY_RADIUS, CELL},
};
use warpback_core::math::{IVec2, Vec2};
use warpback_tiled::{MapObject, TileMap};

/// A level may come from a player, so these bound the work of a tick and of a frame.
const MAX_SIDE: i32 = 128;
const MAX_LAYERS: usize = 8;
const MAX_OBJECTS: usize = 64;
/// A line is tested at points that are this far apart.
const LINE_STEP: f32 = 4.0;

pub(super) const SIDES: [IVec2; 4] = [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y];
const CORNERS: [IVec2; 4] = [
    IVec2::ONE,
    IVec2::new(-1, 1),
    IVec2::NEG_ONE,
    IVec2::new(1, -1),
];

#[derive(Clone, Copy, PartialEq)]
enum Terrain {
    Floor,
    Water,
    Wall,
}

/// A level that is ready to play.
pub struct Arena {
    /// The map itself, for the view to draw.
    pub map: TileMap,
    /// Where the pickups lie.
    pub pickups: Vec<Pickup>,
    terrain: Vec<Terrain>,
    spawns: [Vec<Vec2>; 2],
}

impl Arena {
    /// Returns `None` unless the source is a map that can be played.
    pub(super) fn new(source: &[u8]) -> Option<Self> {
        let map = TileMap::from_source(source)?;
        let is_too_large = map.size().max_element() > MAX_SIDE
            || map.layers().len() > MAX_LAYERS
            || map.objects().len() > MAX_OBJECTS;
        if is_too_large || map.tile_size() != Vec2::splat(CELL) {
            return None;
        }
        let arena = Self {
            terrain: read_terrain(&map),
            spawns: ["0", "1"].map(|team| read_spawns(&map, team)),
            pickups: map
                .objects()
                .iter()
                .filter_map(Pickup::from_object)
                .collect(),
            map,
        };
        let can_spawn =
            |spawns: &Vec<Vec2>| !spawns.is_empty() && spawns.iter().all(|at| arena.is_floor(*at));
        arena.spawns.iter().all(can_spawn).then_some(arena)
    }

    /// Returns the map's width and height in pixels.
    pub fn size(&self) -> Vec2 {
        self.map.size().as_vec2() * CELL
    }

    /// Whether a fighter's middle can be at this point.
    pub fn is_floor(&self, point: Vec2) -> bool {
        self.is_floor_cell(self.cell_at(point))
    }

    pub(super) fn is_floor_cell(&self, cell: IVec2) -> bool {
        self.terrain(cell) == Terrain::Floor
    }

    pub(super) fn is_wall(&self, point: Vec2) -> bool {
        self.terrain(self.cell_at(point)) == Terrain::Wall
    }

    pub(super) fn spawns(&self, team: Team) -> &[Vec2] {
        &self.spawns[team as usize]
    }

    /// Whether a shot could fly from one point to the other.
    pub(super) fn can_see(&self, from: Vec2, to: Vec2) -> bool {
        points_between(from, to).all(|point| !self.is_wall(point))
    }

    /// Whether a fighter could walk straight from one point to the other.
    pub(super) fn can_walk(&self, from: Vec2, to: Vec2) -> bool {
        let shoulder = (to - from).normalize_or_zero().perp() * (BODY_RADIUS - 1.0);
        points_between(from, to)
            .all(|at| self.is_floor(at + shoulder) && self.is_floor(at - shoulder))
    }

    /// Moves a body out of whatever it overlaps, so that it slides along walls and round corners.
    pub(super) fn push_out(&self, mut position: Vec2) -> Vec2 {
        let own_cell = self.cell_at(position);
        // The sides come first, or a body would catch on the joints of a straight wall.
        for offset in SIDES.into_iter().chain(CORNERS) {
            let cell = own_cell + offset;
            if !self.is_floor_cell(cell) {
                let corner = cell.as_vec2() * CELL;
                let away = position - position.clamp(corner, corner + CELL);
                position += away.normalize_or_zero() * (BODY_RADIUS - away.length()).max(0.0);
            }
        }
        position
    }

    /// Returns a point's cell. That is never far outside the map, so adding to it cannot overflow.
    pub(super) fn cell_at(&self, point: Vec2) -> IVec2 {
        self.map
            .cell_at(point)
            .clamp(IVec2::NEG_ONE, self.map.size())
    }

    /// Numbers the map's cells row by row.
    pub(super) fn index_of(&self, cell: IVec2) -> Option<usize> {
        let size = self.map.size();
        let is_inside = cell.min_element() >= 0 && cell.cmplt(size).all();
        is_inside.then(|| (cell.y * size.x + cell.x) as usize)
    }

    fn terrain(&self, cell: IVec2) -> Terrain {
        self.index_of(cell)
            .map_or(Terrain::Wall, |index| self.terrain[index])
    }
}

fn read_terrain(map: &TileMap) -> Vec<Terrain> {
    let (walls, water) = (map.layer("walls"), map.layer("water"));
    let terrain = |cell| {
        if walls.is_some_and(|layer| layer.tile(cell).is_some()) {
            Terrain::Wall
        } else if water.is_some_and(|layer| layer.tile(cell).is_some()) {
            Terrain::Water
        } else {
            Terrain::Floor
        }
    };
    let row = |y| (0..map.size().x).map(move |x| IVec2::new(x, y));
    (0..map.size().y).flat_map(row).map(terrain).collect()
}

fn read_spawns(map: &TileMap, team: &str) -> Vec<Vec2> {
    let is_spawn =
        |object: &&MapObject| object.class == "spawn" && object.property("team") == Some(team);
    map.objects()
        .iter()
        .filter(is_spawn)
        .map(MapObject::centre)
        .collect()
}

fn points_between(from: Vec2, to: Vec2) -> impl Iterator<Item = Vec2> {
    let count = (from.distance(to) / LINE_STEP) as u16;
    (1..=count).map(move |step| from.lerp(to, f32::from(step) / f32::from(count)))
}
