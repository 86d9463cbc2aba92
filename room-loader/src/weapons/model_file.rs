//! Checks a model's file before the game's loader, which trusts every offset in it, is let near it.
//!
//! A preload reads guns that the player may never draw, so a bad one must not cost the stage. This
//! covers what the loader follows and writes. It doesn't judge what the model draws.

use crate::Bytes;

/// The largest file that can be checked: more than any player's gunmem.
pub const LARGEST: Bytes = Bytes(256 * 1024);

/// The address that a model's pointers are linked at.
const BASE: u32 = 0x0500_0000;
const WORD: usize = 4;
const HEADER: usize = 28;
const NODE: usize = 24;
const TEXTURE_CONFIG: usize = 12;
const COMMAND: usize = 8;
const TEXTURE_MACRO: u8 = 0xc0;
/// More than the loader makes of any one texture macro.
const EXPANDED_MACRO: usize = 80 * COMMAND;

// A node's links.
const DATA: usize = 4;
const PARENT: usize = 8;
const NEXT: usize = 12;
const CHILD: usize = 20;

// Kinds of node.
const GUN_LISTS: u8 = 0x04;
const DISTANCE: u8 = 0x08;
const REORDER: u8 = 0x09;
const TOGGLE: u8 = 0x12;
const STAR_FLASH: u8 = 0x16;
const LISTS: u8 = 0x18;

/// How far into a node's data the loader writes.
fn written_data(kind: u8) -> usize {
    match kind {
        0x17 => 2,
        TOGGLE => 6,
        0x01 => 10,
        DISTANCE => 14,
        GUN_LISTS | STAR_FLASH => 16,
        LISTS => 22,
        0x11 => 24,
        0x0d => 32,
        REORDER => 36,
        0x0c => 40,
        0x0b => 76,
        _ => 0,
    }
}

struct Check<'a> {
    file: &'a [u8],
    /// A bit for each word that the loader writes. A word with two owners would be relocated twice,
    /// and a node that is met twice is a loop.
    claimed: [u32; LARGEST.0 as usize / WORD / 32],
    claims_end: usize,
    /// The loader rewrites all of the file from here on.
    lists_start: usize,
}

impl Check<'_> {
    fn word(&self, at: usize) -> Option<u32> {
        Some(u32::from_be_bytes(*self.file.get(at..)?.first_chunk()?))
    }

    fn count(&self, at: usize) -> Option<usize> {
        i16::from_be_bytes(*self.file.get(at..)?.first_chunk()?)
            .try_into()
            .ok()
    }

    /// The offset that the pointer at `at` names. Zero for null: nothing points to the header.
    fn pointer(&self, at: usize) -> Option<usize> {
        let pointer = self.word(at)?;
        let offset = pointer.wrapping_sub(BASE) as usize;
        let inside = (HEADER..=self.file.len()).contains(&offset) && offset.is_multiple_of(WORD);
        if pointer == 0 {
            Some(0)
        } else {
            inside.then_some(offset)
        }
    }

    fn claim(&mut self, start: usize, len: usize) -> Option<()> {
        self.file.get(start..start + len)?;
        for word in start / WORD..(start + len).div_ceil(WORD) {
            let (bits, bit) = (self.claimed.get_mut(word / 32)?, 1 << (word % 32));
            require(*bits & bit == 0)?;
            *bits |= bit;
            self.claims_end = self.claims_end.max((word + 1) * WORD);
        }
        Some(())
    }

    /// The table whose pointer and length the header has at these offsets.
    fn claim_table(&mut self, pointer: usize, count: usize, entry: usize) -> Option<()> {
        match self.count(count)? {
            0 => Some(()),
            count => self.claim(self.pointer(pointer)?, count * entry),
        }
    }

    fn display_list(&mut self, at: usize) -> Option<()> {
        let list = self.pointer(at)?;
        if list != 0 {
            self.lists_start = self.lists_start.min(list);
        }
        Some(())
    }

    fn is_child(&self, node: usize, wanted: usize) -> Option<()> {
        let mut child = self.pointer(node + CHILD)?;
        for _ in 0..self.file.len() / NODE {
            if child == wanted || child == 0 {
                break;
            }
            child = self.pointer(child + NEXT)?;
        }
        require(child == wanted)
    }

    /// Gives the node's first child.
    fn node(&mut self, node: usize, parent: usize) -> Option<usize> {
        self.claim(node, NODE)?;
        require(self.pointer(node + PARENT)? == parent)?;
        let kind = self.file[node + 1];
        let child = self.pointer(node + CHILD)?;
        if written_data(kind) == 0 {
            return Some(child);
        }
        let data = self.pointer(node + DATA)?;
        self.claim(data, written_data(kind))?;
        match kind {
            GUN_LISTS | LISTS => self.display_list(data).and(self.display_list(data + 4))?,
            STAR_FLASH => self.display_list(data + 8)?,
            DISTANCE => return self.pointer(data + 8),
            TOGGLE => require([0, child].contains(&self.pointer(data)?))?,
            REORDER => {
                let groups = [self.pointer(data + 24)?, self.pointer(data + 28)?];
                require(groups[0] != groups[1] || groups[0] == 0)?;
                groups
                    .into_iter()
                    .try_for_each(|group| self.is_child(node, group))?;
            }
            _ => {}
        }
        Some(child)
    }

    fn tree(&mut self) -> Option<()> {
        let (mut node, mut parent) = (self.pointer(0)?, 0);
        loop {
            let child = self.node(node, parent)?;
            if child != 0 {
                (node, parent) = (child, node);
                continue;
            }
            while self.pointer(node + NEXT)? == 0 {
                if parent == 0 {
                    return Some(());
                }
                (node, parent) = (parent, self.pointer(parent + PARENT)?);
            }
            node = self.pointer(node + NEXT)?;
        }
    }

    fn model(&mut self, space: Bytes) -> Option<()> {
        self.claim(0, HEADER)?;
        // A part is a pointer, and a number after all the pointers.
        self.claim_table(8, 12, WORD + 2)?;
        self.claim_table(24, 22, TEXTURE_CONFIG)?;
        self.tree()?;
        require(self.claims_end <= self.lists_start)?;
        let commands = self.file[self.lists_start..].iter().step_by(COMMAND);
        let macros = commands.filter(|&&opcode| opcode == TEXTURE_MACRO).count();
        require(self.file.len() + macros * EXPANDED_MACRO <= space.0 as usize)
    }
}

fn require(condition: bool) -> Option<()> {
    condition.then_some(())
}

/// Whether the game's loader, given this inflated file at the start of `space`, stays within it.
pub fn is_sound(file: &[u8], space: Bytes) -> bool {
    let mut check = Check {
        file,
        claimed: [0; _],
        claims_end: 0,
        lists_start: file.len(),
    };
    check.model(space).is_some()
}
