//! Voxel's replication and prediction. Each figure is a thing (an entity), and so are each chunk's edits.

use super::{
    Block, Body, Command, Deed, Event, Figure, Input, Land, Note, Voxel,
    chunk::{CELLS, Chunk, Edits, SIDE},
    land::{CHUNKS, HALF_SIDE},
    referee::flat,
    terrain::hash,
    tuning::*,
};
use serde::{Deserialize, Serialize};
use warpback_core::{
    Checkpoints, Ghosts, Seat, Step, Thing, Things, Tick,
    math::{IVec2, IVec3, Vec2},
};

/// The id of the first chunk. Figures have the lower ids, because those make their frequent notes cheapest.
pub const FIRST_CHUNK: u16 = 4096;
const LEADERS: usize = 6;
/// The radius that a chunk covers for interest management, in metres. It is such that a chunk is sent, with its
/// neighbours, once its nearest corner could show through the fog.
const CHUNK_COVER: f32 = LAND_SIGHT - FIGURE_SIGHT + 1.5 * SIDE as f32;

pub fn chunk_thing(chunk: u16) -> Thing {
    Thing::new(FIRST_CHUNK + chunk, 0)
}

/// A thing's full state, which is sent when it enters a client's area of interest.
#[derive(Debug, Serialize, Deserialize)]
pub enum Whole {
    /// A figure, as of its last note.
    Figure(Figure),
    /// A chunk's edits. The client generates the rest of the chunk from the seed.
    Chunk(Edits),
}

/// The summary that every client receives once a second.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Overview {
    seed: u32,
    /// True if the world has reached [`MAX_EDITS`].
    pub is_full: bool,
    /// The seat, kills and edits of the best players, best first.
    pub(super) leaders: Vec<(Seat, u32, u32)>,
}

/// The part of the overview that is for one player alone.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Personal {
    /// Whether the player may edit. It is false in a world that its owner has made read-only.
    pub may_edit: bool,
    pub(super) edits: u32,
}

impl Things for Voxel {
    const HALF_SIDE: f32 = HALF_SIDE as f32;
    const MARGIN: f32 = 4.0;
    const CHECKPOINTS: Option<Checkpoints<Self>> = Some(Checkpoints::SERDE);

    type Whole = Whole;
    type Note = Note;
    type Overview = Overview;
    type Personal = Personal;

    fn cover(&self, mut cover: impl FnMut(Thing, Vec2, f32)) {
        let Some(referee) = &self.referee else { return };
        let zombies = referee.zombies.iter().filter(|zombie| zombie.is_shown).map(|zombie| &zombie.figure);
        for figure in referee.people.iter().flatten().map(|person| &person.figure).chain(zombies) {
            cover(figure.thing(), flat(figure.feet()), 0.0);
        }
        (0..CHUNKS).for_each(|chunk| {
            cover(chunk_thing(chunk), (Land::corner(chunk) + SIDE / 2).as_vec2(), CHUNK_COVER)
        });
    }

    /// A spectator follows whoever has the lowest seat.
    fn sight(&self, seat: Option<Seat>) -> (Vec2, f32) {
        let followed = self.referee.as_ref().and_then(|referee| match seat {
            Some(seat) => referee.person(seat),
            None => referee.people.iter().flatten().next(),
        });
        (followed.map_or(Vec2::ZERO, |person| flat(person.figure.feet())), FIGURE_SIGHT)
    }

    fn notes(&self) -> &[(Thing, Note)] {
        self.referee.as_ref().map_or(&[], |referee| &referee.log.notes)
    }

    fn overview(&self) -> Overview {
        let mut leaders: Vec<(Seat, u32, u32)> = Vec::new();
        for person in self.referee.iter().flat_map(|referee| referee.people.iter().flatten()) {
            let (kills, edits) = (person.figure.kills, person.edits);
            let rank = leaders.partition_point(|other| (other.1, other.2) >= (kills, edits));
            leaders.insert(rank, (Seat(person.figure.id), kills, edits));
            leaders.truncate(LEADERS);
        }
        let is_full = self.referee.as_ref().is_some_and(|referee| referee.edit_count >= MAX_EDITS);
        Overview { seed: self.land.seed, is_full, leaders }
    }

    fn personal(&self, seat: Seat) -> Personal {
        let person = self.referee.as_ref().and_then(|referee| referee.person(seat));
        person.map(|person| Personal { may_edit: person.may_edit, edits: person.edits }).unwrap_or_default()
    }

    fn whole(&self, id: u16) -> Option<Whole> {
        Some(match id.checked_sub(FIRST_CHUNK) {
            None => Whole::Figure(self.figure(id)?.clone()),
            Some(chunk) => Whole::Chunk(self.land.chunk(chunk)?.edits()),
        })
    }

    fn digest(&self, id: u16) -> Option<u32> {
        Some(self.land.chunk(id.checked_sub(FIRST_CHUNK)?)?.digest)
    }

    fn unseen() -> Self {
        Self::default()
    }

    fn enter(&mut self, id: u16, whole: Whole) {
        match (id.checked_sub(FIRST_CHUNK), whole) {
            (None, Whole::Figure(figure)) if figure.id == id => {
                self.figures.insert(self.figures.partition_point(|other| other.id < id), figure);
            }
            (Some(chunk), Whole::Chunk(edits)) => self.land.set_chunk(chunk, Chunk::with_edits(edits)),
            _ => {}
        }
    }

    fn forget(&mut self, id: u16) {
        match id.checked_sub(FIRST_CHUNK) {
            None => self.figures.retain(|figure| figure.id != id),
            Some(chunk) => self.land.set_chunk(chunk, None),
        }
    }

    fn survey(&mut self, overview: Overview, personal: Option<(Seat, Personal)>) {
        (self.land.seed, self.overview) = (overview.seed, overview);
        (self.seat, self.personal) =
            (personal.map(|(seat, _)| seat), personal.map(|(_, it)| it).unwrap_or_default());
    }

    fn follow(&mut self, notes: &[(u16, Note)], tick: &mut Tick<Self>) {
        self.confirmed_tick = tick.number();
        for &(id, note) in notes {
            if let (Some(chunk @ ..CHUNKS), Note::Edit(index, block)) = (id.checked_sub(FIRST_CHUNK), note) {
                let corner = Land::corner(chunk);
                let cell = Chunk::inside(index % CELLS as u16) + IVec3::new(corner.x, 0, corner.y);
                // Reading the old block of a distant chunk would generate the chunk, for an effect that nobody could
                // see.
                if !self.land.is_ungenerated(chunk) {
                    self.emit_edit(cell, block, tick);
                }
                self.land.set(cell, block);
            } else if let Some(figure) = self.figures.iter_mut().find(|figure| figure.id == id) {
                match note {
                    Note::Health(health) if health < figure.health => {
                        tick.announce(Event::Hurt { id, damage: figure.health - health });
                    }
                    Note::Swung => tick.announce(Event::Swung(id)),
                    Note::Slew => tick.announce(Event::Slew(id)),
                    _ => {}
                }
                figure.apply_note(note, tick.number());
            }
        }
    }

    fn guess(&mut self, tick: &mut Tick<Self>) {
        let Some((seat, mut body)) = self.own else { return };
        let input = tick.input(seat).unwrap_or_default();
        if let Some(deed) = input.deed {
            body.rest = REST_TICKS;
            if let Deed::Edit(cell, block) = deed {
                self.emit_edit(cell, block, tick);
                self.redo(input);
            }
        }
        if body.walk(input.stride(), input.jump, |cell| self.land.block(cell).is_solid()).is_some() {
            tick.effect(0, Event::Landed);
        } else if body.is_grounded && input.stride() != IVec2::ZERO && tick.number().is_multiple_of(20) {
            tick.effect(1, Event::Stepped);
        }
        self.own = Some((seat, body));
    }
}

impl Ghosts for Voxel {
    type Body = Body;

    fn body(&self, seat: Seat) -> Option<Body> {
        match &self.referee {
            Some(referee) => referee.living(seat).map(|person| person.body),
            None => self.own.filter(|(own, _)| *own == seat).map(|(_, body)| body),
        }
    }

    fn embody(&mut self, seat: Seat, body: Body) {
        self.own = body.is_sound().then_some((seat, body));
    }

    fn redo(&mut self, input: Input) {
        if let Some(Deed::Edit(cell, block)) = input.deed {
            self.land.set(cell, block);
        }
    }

    fn salvage(inputs: &[Input]) -> Option<Command> {
        let as_edit = |input: &Input| match input.deed? {
            Deed::Edit(cell, block) => Some((cell, block)),
            Deed::Hit { .. } | Deed::GiveUp => None,
        };
        let edits: Vec<_> = inputs.iter().filter_map(as_edit).collect();
        (!edits.is_empty()).then_some(Command::Salvage(edits))
    }

    fn haunt(&mut self, seat: Seat, step: &Step<Input>) {
        if let Some(referee) = &mut self.referee {
            referee.step_ghost(&mut self.land, seat, step);
        }
    }
}

impl Voxel {
    /// Emits the effect of an edit. Its id depends on the cell and the block, so that a predicted edit does not show
    /// again when it is confirmed.
    fn emit_edit(&self, cell: IVec3, now: Block, tick: &mut Tick<Self>) {
        tick.effect(hash(now as u32, cell), Event::Edited { cell, was: self.land.block(cell), now });
    }
}
