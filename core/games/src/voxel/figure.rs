//! Figures, which are people, bots and zombies as they are replicated, and the notes (deltas) that keep clients up to
//! date with the room.

use super::{Block, Body, tuning::*};
use serde::{Deserialize, Serialize};
use warpback_core::{
    Thing,
    math::{IVec3, Vec3},
};

/// A figure's position is sent in *spots*, each a sixteenth of a metre.
const SPOTS_PER_METRE: i32 = 16;
/// The number of past moves that a figure remembers, which is enough to look 300 ms back.
const TRAIL: usize = 8;

type Spot = [i16; 3];

/// One change to a figure or a chunk. A *step* packs a move along x and z, each from -8 to 7 spots, into one byte,
/// and a yaw is in 256ths of a turn.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Note {
    /// The figure moved by this step.
    Stepped(u8),
    /// The figure moved by this step, and now has this yaw.
    Turned(u8, u8),
    /// The figure moved by this step, now has this yaw, and rose by this many spots.
    Leapt(u8, u8, i8),
    /// The figure moved too far for a step, and is now at this position with this yaw.
    Appeared(Spot, u8),
    /// The figure now has this many hit points.
    Health(u8),
    /// The figure killed a zombie.
    Slew,
    /// The figure swung an arm.
    Swung,
    /// The chunk's cell with this index is now this block.
    Edit(u16, Block),
}

/// A person, bot or zombie as other players see it. The room keeps the same figures as the clients, so it knows what
/// each screen showed when it judges a hit.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Figure {
    /// The seat's number for a person or a bot. Zombies' ids come after the seats.
    pub id: u16,
    /// A number that changes at each respawn.
    pub life: u32,
    /// The hit points, which are 0 when the figure is dead.
    pub health: u8,
    /// The number of zombies that the figure has killed in this life.
    pub kills: u32,
    spot: Spot,
    yaw: u8,
    /// The tick of each recent move and the position before it, newest first.
    #[serde(skip)]
    trail: [Option<(u32, Spot)>; TRAIL],
}

impl Figure {
    pub(super) fn new(id: u16, life: u32, health: u8, body: &Body) -> Self {
        Self { id, life, health, kills: 0, spot: spot_of(body), yaw: 0, trail: [None; TRAIL] }
    }

    /// Whether the figure is a zombie.
    pub fn is_zombie(&self) -> bool {
        self.id >= SEATS
    }

    /// The direction that the figure faces, in radians, measured as [`Look::yaw`](super::Look::yaw) is.
    pub fn yaw(&self) -> f32 {
        f32::from(self.yaw) * (std::f32::consts::TAU / 256.0)
    }

    /// The latest replicated position of the feet, in metres.
    pub fn feet(&self) -> Vec3 {
        metres(self.spot)
    }

    /// The position of the feet at one of the room's recent ticks, interpolated between moves.
    pub fn feet_at(&self, tick: f64) -> Vec3 {
        let mut feet = self.feet();
        for &(moved, left) in self.trail.iter().flatten() {
            let to_come = (f64::from(moved) - tick) / f64::from(self.ticks_a_move());
            if to_come <= 1.0 {
                return feet.lerp(metres(left), to_come.max(0.0) as f32);
            }
            feet = metres(left);
        }
        feet
    }

    pub(super) fn thing(&self) -> Thing {
        Thing::new(self.id, self.life)
    }

    pub(super) fn stands_in(&self, cell: IVec3) -> bool {
        let at = IVec3::from(self.spot.map(i32::from)) * (METRE / SPOTS_PER_METRE);
        self.health > 0 && Body { at, ..Body::default() }.overlaps(cell)
    }

    /// The note that moves the figure to where `body` is, if anything has changed and a note is due on this tick.
    pub(super) fn catch_up(&self, body: &Body, yaw: u8, tick: u32) -> Option<Note> {
        // Moves are staggered by id, so that each batch carries those of half of the zombies.
        if !(tick + 3 * u32::from(self.id)).is_multiple_of(self.ticks_a_move()) {
            return None;
        }
        let spot = spot_of(body);
        let [x, y, z] = [0, 1, 2].map(|axis| spot[axis] - self.spot[axis]);
        let step = ((x + 8) << 4 | (z + 8)) as u8;
        Some(match (x, i8::try_from(y), z) {
            (0, Ok(0), 0) if yaw == self.yaw => return None,
            (-8..8, Ok(0), -8..8) if yaw == self.yaw => Note::Stepped(step),
            (-8..8, Ok(0), -8..8) => Note::Turned(step, yaw),
            (-8..8, Ok(rise), -8..8) => Note::Leapt(step, yaw, rise),
            _ => Note::Appeared(spot, yaw),
        })
    }

    /// Applies a note. The room changes figures through this too, which keeps it and the clients in step.
    pub(super) fn apply_note(&mut self, note: Note, tick: u32) {
        let after = |step: u8, rise: i8| {
            let by = [i16::from(step >> 4) - 8, rise.into(), i16::from(step & 15) - 8];
            [0, 1, 2].map(|axis| self.spot[axis].wrapping_add(by[axis]))
        };
        let (spot, yaw) = match note {
            Note::Stepped(step) => (after(step, 0), self.yaw),
            Note::Turned(step, yaw) => (after(step, 0), yaw),
            Note::Leapt(step, yaw, rise) => (after(step, rise), yaw),
            Note::Appeared(spot, yaw) => (spot, yaw),
            Note::Health(health) => return self.health = health,
            Note::Slew => return self.kills = self.kills.saturating_add(1),
            Note::Swung | Note::Edit(..) => return,
        };
        self.trail.copy_within(..TRAIL - 1, 1);
        (self.trail[0], self.spot, self.yaw) = (Some((tick, self.spot)), spot, yaw);
    }

    /// The ticks between a figure's replicated moves. Zombies are slow and many, so theirs are sent half as often.
    fn ticks_a_move(&self) -> u32 {
        if self.is_zombie() { 6 } else { 3 }
    }
}

/// Stores a figure with its trail, which a checkpoint needs and a client is not sent.
pub mod with_trail {
    use super::Figure;
    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    pub fn serialize<S: Serializer>(figure: &Figure, serializer: S) -> Result<S::Ok, S::Error> {
        (figure, figure.trail).serialize(serializer)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Figure, D::Error> {
        let (figure, trail) = Deserialize::deserialize(deserializer)?;
        Ok(Figure { trail, ..figure })
    }
}

fn spot_of(body: &Body) -> Spot {
    const UNITS: i32 = METRE / SPOTS_PER_METRE;
    body.at.to_array().map(|units| (units + UNITS / 2).div_euclid(UNITS) as i16)
}

fn metres(spot: Spot) -> Vec3 {
    Vec3::from(spot.map(f32::from)) / SPOTS_PER_METRE as f32
}

/// The notes that the room has recorded in the current tick.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct NoteLog {
    pub tick: u32,
    #[serde(skip)]
    pub notes: Vec<(Thing, Note)>,
}

impl NoteLog {
    /// Applies a note to a figure, and records it for the clients.
    pub fn apply_and_record(&mut self, figure: &mut Figure, note: Note) {
        figure.apply_note(note, self.tick);
        self.notes.push((figure.thing(), note));
    }

    /// Brings a figure up to date with its body, if a move is due.
    pub fn show(&mut self, figure: &mut Figure, body: &Body, yaw: u8) {
        if let Some(note) = figure.catch_up(body, yaw, self.tick) {
            self.apply_and_record(figure, note);
        }
    }

    pub fn hurt(&mut self, figure: &mut Figure, damage: u8) {
        self.apply_and_record(figure, Note::Health(figure.health.saturating_sub(damage)));
    }
}
