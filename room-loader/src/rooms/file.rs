//! Checks an inflated room before the game's loader sees it.
//!
//! That loader trusts every pointer and count in a room. Retail runs it only on rooms that come into
//! view, but a cache runs it on any, so a bad room must not get that far.

use crate::Bytes;

const HEADER: usize = 24;
const BLOCK: usize = 20;
const COMMAND: usize = 8;
const VERTEX: usize = 12;
const LEAF: u8 = 0;
const PARENT: u8 = 1;
const G_VTX: u8 = 0x04;
const G_ENDDL: u8 = 0xb8;
const G_TRI1: u8 = 0xbf;
const TEXTURE_MACRO: u8 = 0xc0;
const VERTEX_SLOTS: usize = 16;

/// The loader's arrays hold this many display lists.
const MOST_LISTS: usize = 49;
/// More than the commands that any texture macro becomes: two textures, and eight tiles.
const MACRO_GROWTH: u32 = 48 * COMMAND as u32;
/// What the loader adds to a room's size, with rounding.
const PADDING: u32 = 48;
/// A vertex batch, and the record of one of the loader's calls to the texture animator.
const BATCH: u32 = 32;
const ANIMATOR_CALL: u32 = 4;

/// Upper bounds on the memory that the game's loader uses for a room.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Needs {
    /// The block in which rewritten display lists can't catch up with those still to be read.
    pub loader: Bytes,
    /// A workspace that also holds the batches.
    pub usual: Bytes,
    /// One that also holds an animated room's extras.
    pub ample: Bytes,
}

struct Room<'a> {
    bytes: &'a [u8],
    base: u32,
    /// Where the table of blocks ends.
    blocks_end: usize,
    /// Where each leaf's list and vertices start.
    leaves: heapless::Vec<(usize, usize), MOST_LISTS>,
    /// How many more blocks a walk may meet. A loop uses them up.
    visits: usize,
}

/// What the room needs, or `None` if the loader would stray outside it. `base` is the address for
/// which it was linked.
pub fn inspect(bytes: &[u8], base: u32) -> Option<Needs> {
    let mut room = Room {
        bytes,
        base,
        blocks_end: 0,
        leaves: heapless::Vec::new(),
        visits: 2 * MOST_LISTS,
    };
    let (vertices, colours) = (room.offset(0)?, room.offset(4)?);
    room.find_end_of_blocks(vertices)?;
    room.walk(8)?;
    room.walk(12)?;
    // The loader takes the lowest list for the end of the colours, so there has to be one.
    let lists = room.leaves.iter().map(|&(list, _)| list).min()?;
    if !(HEADER <= vertices && vertices <= colours && colours <= lists) {
        return None;
    }

    let (mut macros, mut batches) = (0, 0);
    for &(list, first_vertex) in &room.leaves {
        // A list runs to the next one: the loader rewrites whatever follows its end too.
        let starts = room.leaves.iter().map(|&(other, _)| other);
        let end = starts.filter(|&other| other > list).min();
        let commands = bytes.get(list..end.unwrap_or(bytes.len()))?;
        let mut ends = false;
        for command in commands.as_chunks::<COMMAND>().0 {
            match command[0] {
                TEXTURE_MACRO => macros += 1,
                G_ENDDL => ends = true,
                G_TRI1 if command[5..].iter().any(|&v| v / 10 >= VERTEX_SLOTS as u8) => {
                    return None;
                }
                G_VTX => {
                    let count = usize::from(command[1] >> 4) + 1;
                    let slot = usize::from(command[1] & 0xf);
                    let offset = u32::from_be_bytes([0, command[5], command[6], command[7]]);
                    let start = first_vertex + offset as usize;
                    let inside = start >= vertices && start + count * VERTEX <= lists;
                    if !inside || !start.is_multiple_of(2) || slot + count > VERTEX_SLOTS {
                        return None;
                    }
                    batches += 1;
                }
                _ => {}
            }
        }
        if !ends || !list.is_multiple_of(COMMAND) {
            return None;
        }
    }

    let loader = Bytes(bytes.len() as u32 + PADDING) + Bytes(MACRO_GROWTH.saturating_mul(macros));
    // Each batch, and each change of texture, can register every vertex slot. The log is copied once.
    let log = (batches + macros + 1) * VERTEX_SLOTS as u32 * ANIMATOR_CALL;
    let extras = Bytes(batches * BATCH + (colours - vertices) as u32) + Bytes(log) + Bytes(log);
    Some(Needs {
        loader: loader.in_lines(),
        usual: loader.in_lines() + Bytes(batches * BATCH),
        ample: (loader + extras + Bytes(4 * Bytes::LINE.0)).in_lines(),
    })
}

impl Room<'_> {
    fn word(&self, at: usize) -> Option<u32> {
        Some(u32::from_be_bytes(*self.bytes.get(at..)?.first_chunk()?))
    }

    /// Where the pointer at `at` leads, if that is within the room.
    fn offset(&self, at: usize) -> Option<usize> {
        let offset = self.word(at)?.checked_sub(self.base)? as usize;
        (offset <= self.bytes.len()).then_some(offset)
    }

    /// Blocks run up to the vertices, or to the first plane that a parent block divides space by.
    fn find_end_of_blocks(&mut self, vertices: usize) -> Option<()> {
        let mut end = vertices;
        self.blocks_end = HEADER;
        while self.blocks_end + BLOCK <= end {
            if *self.bytes.get(self.blocks_end)? == PARENT {
                end = end.min(self.offset(self.blocks_end + 12)?);
            }
            self.blocks_end += BLOCK;
        }
        Some(())
    }

    /// Follows the chain of blocks that the pointer at `link` starts.
    fn walk(&mut self, mut link: usize) -> Option<()> {
        while self.word(link)? != 0 {
            let block = self.offset(link)?;
            self.visits = self.visits.checked_sub(1)?;
            if block >= self.blocks_end || !block.checked_sub(HEADER)?.is_multiple_of(BLOCK) {
                return None;
            }
            match *self.bytes.get(block)? {
                LEAF => self.add_leaf(block)?,
                PARENT => self.walk(block + 8)?,
                _ => return None,
            }
            link = block + 4;
        }
        Some(())
    }

    fn add_leaf(&mut self, block: usize) -> Option<()> {
        let list = self.offset(block + 8)?;
        // The loader takes a list's vertices from the first leaf in the table that names the list.
        let same = |&other: &usize| {
            self.bytes.get(other) == Some(&LEAF) && self.offset(other + 8) == Some(list)
        };
        let owner = (HEADER..=block).step_by(BLOCK).find(same)?;
        self.leaves.push((list, self.offset(owner + 12)?)).ok()
    }
}
