//! The blocks of the world: all of them in the room, and those in sight in a page.

use super::{
    Block,
    chunk::{Chunk, HEIGHT, SIDE},
    terrain,
};
use std::sync::Arc;
use warpback_core::math::{IVec2, IVec3};

/// The world runs this many metres each way from its middle.
pub const HALF_SIDE: i32 = 256;
const ACROSS: i32 = 2 * HALF_SIDE / SIDE;
/// How many chunks there are.
pub const CHUNKS: u16 = (ACROSS * ACROSS) as u16;

/// A page copies it every tick, so all of it is shared until it changes.
#[derive(Clone, Debug)]
pub struct Land {
    pub(super) seed: u32,
    chunks: Arc<Vec<Option<Arc<Chunk>>>>,
}

impl Default for Land {
    fn default() -> Self {
        Self { seed: 0, chunks: Arc::new(vec![None; CHUNKS.into()]) }
    }
}

impl Land {
    /// The whole of a world, with no edits.
    pub fn new(seed: u32) -> Self {
        Self { seed, chunks: Arc::new((0..CHUNKS).map(|_| Some(Arc::default())).collect()) }
    }

    /// The chunk that holds a column.
    pub fn chunk_at(column: IVec2) -> Option<u16> {
        let IVec2 { x, y } = (column + HALF_SIDE) >> SIDE.ilog2();
        ((0..ACROSS).contains(&x) && (0..ACROSS).contains(&y)).then_some((y * ACROSS + x) as u16)
    }

    /// A chunk's least x and z.
    pub fn corner(chunk: u16) -> IVec2 {
        IVec2::new(i32::from(chunk) % ACROSS, i32::from(chunk) / ACROSS) * SIDE - HALF_SIDE
    }

    /// Beyond the world's sides, and where a page has no chunk yet, it is bedrock.
    pub fn block(&self, cell: IVec3) -> Block {
        match Self::chunk_at(IVec2::new(cell.x, cell.z)).and_then(|chunk| self.cells(chunk)) {
            Some(_) if cell.y >= HEIGHT => Block::Air,
            Some(cells) if cell.y >= 0 => cells[Chunk::index(cell)],
            _ => Block::Bedrock,
        }
    }

    /// A chunk's blocks, x fastest and y slowest. The first call generates them.
    pub fn cells(&self, chunk: u16) -> Option<&[Block]> {
        Some(self.chunk(chunk)?.cells(self.seed, Self::corner(chunk)))
    }

    /// Whether [`cells`](Self::cells) has yet to generate a chunk that is known.
    pub fn is_ungenerated(&self, chunk: u16) -> bool {
        self.chunk(chunk).is_some_and(|chunk| !chunk.is_generated())
    }

    /// Changes when a chunk does, or a block that touches it. `None` until it and its neighbours are known.
    pub fn edition(&self, chunk: u16) -> Option<u32> {
        let mut edition = self.chunk(chunk)?.digest ^ self.seed;
        for (x, z) in [(-1, -1), (-1, 0), (-1, 1), (0, -1), (0, 1), (1, -1), (1, 0), (1, 1)] {
            if let Some(neighbour) = Self::chunk_at(Self::corner(chunk) + IVec2::new(x, z) * SIDE) {
                let facing = if x != 0 { usize::from(x < 0) } else { 2 + usize::from(z < 0) };
                edition = terrain::hash(edition, IVec3::splat(self.chunk(neighbour)?.rims[facing] as i32));
            }
        }
        Some(edition)
    }

    /// The cell on top of a column's highest block.
    pub fn surface(&self, column: IVec2) -> IVec3 {
        let cell = |y| IVec3::new(column.x, y, column.y);
        cell((0..HEIGHT).rfind(|&y| self.block(cell(y)).is_solid()).unwrap_or(0) + 1)
    }

    /// The chunk and the index in it of a cell that is in the world.
    pub(super) fn locate(cell: IVec3) -> Option<(u16, u16)> {
        let chunk = Self::chunk_at(IVec2::new(cell.x, cell.z)).filter(|_| (0..HEIGHT).contains(&cell.y))?;
        Some((chunk, Chunk::index(cell) as u16))
    }

    pub(super) fn set(&mut self, cell: IVec3, block: Block) {
        if let Some((chunk, index)) = Self::locate(cell)
            && let Some(chunk) = &mut Arc::make_mut(&mut self.chunks)[usize::from(chunk)]
        {
            Arc::make_mut(chunk).set(index, block);
        }
    }

    pub(super) fn chunk(&self, chunk: u16) -> Option<&Chunk> {
        self.chunks.get(usize::from(chunk))?.as_deref()
    }

    pub(super) fn set_chunk(&mut self, number: u16, chunk: Option<Chunk>) {
        if let Some(slot) = Arc::make_mut(&mut self.chunks).get_mut(usize::from(number)) {
            *slot = chunk.map(Arc::new);
        }
    }
}
