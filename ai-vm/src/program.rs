//! A stage's translated lists, and the index from the game's positions to ops.

use core::cell::Cell;
use core::num::NonZeroU32;

use crate::command::Command;
use crate::game::{ListAddr, Scripts};
use crate::op::{Head, Kind, Offsets};
use crate::translate::{Size, measure, translate};

/// All of a stage's lists as ops.
///
/// Holding one proves that every op is well formed, that every jump lands on an op of the same list,
/// and that no op falls off a list's end. It doesn't prove that the bytecode is still unchanged.
pub struct Program<'a> {
    /// An open-addressed table of entry points, as indexes into `words`. Zero is a free slot. The key
    /// is not stored: it is the `Yield` or `Entry` just before, whose cache line is about to be needed.
    slots: &'a [u32],
    words: &'a [u32],
    pub(crate) calling: Cell<Calling>,
}

/// A place at which a run can start, as the index of its op. Never zero.
#[derive(Clone, Copy)]
pub(crate) struct Entry(pub u32);

/// The last `Call` that ran, for [`Program::label_offset`].
#[derive(Clone, Copy, Default)]
pub(crate) struct Calling {
    pub list: Option<ListAddr>,
    pub length: u8,
    pub offsets: u32,
}

impl<'a> Program<'a> {
    /// Translates `lists`, with one request for memory, counted in words. A list that ops can't
    /// express is left out, and so runs as bytes.
    pub fn translate(
        scripts: &impl Scripts,
        lists: impl Iterator<Item = ListAddr> + Clone,
        allocate: impl FnOnce(usize) -> Option<&'a mut [u32]>,
    ) -> Option<Self> {
        let mut total = Size::default();
        let mut all_fit = true;
        for list in lists.clone() {
            let size = measure(scripts, list);
            all_fit &= size.is_some();
            total.words += size.unwrap_or_default().words;
            total.entries += size.unwrap_or_default().entries;
        }

        // Always at least one free slot, so that a search ends.
        let slot_count = total.entries * 2 + 1;
        let (slots, words) =
            allocate(slot_count + total.words)?.split_at_mut_checked(slot_count)?;
        slots.fill(0);

        let mut len = 0;
        for list in lists {
            let is_alias = find(slots, words, list, 0).is_some();
            if is_alias || !all_fit && measure(scripts, list).is_none() {
                continue;
            }
            len += translate(scripts, list, &mut words[len..], |offset, word| {
                let mut slot = first_slot(slot_count, list, offset.into());
                while slots[slot] != 0 {
                    slot = next_slot(slot_count, slot);
                }
                slots[slot] = (len + word) as u32;
            });
        }
        Some(Self {
            slots,
            words,
            calling: Cell::default(),
        })
    }

    /// The op at which a run from this position starts.
    #[inline]
    pub(crate) fn entry(&self, list: ListAddr, offset: u32) -> Option<Entry> {
        find(self.slots, self.words, list, offset).map(|word| Entry(word as u32))
    }

    /// The list that an entry is in, and its first op.
    ///
    /// # Safety
    /// `entry` came from this program.
    #[inline(always)]
    pub(crate) unsafe fn start_of(&self, entry: Entry) -> (ListAddr, *const u32) {
        // SAFETY: an entry follows an op whose second word is the list's address.
        unsafe {
            let op = self.words.as_ptr().add(entry.0 as usize);
            (ListAddr(NonZeroU32::new_unchecked(*op.sub(1))), op)
        }
    }

    /// The answer to the game's search for `label`, when the handler that a [`Self::run`] last called
    /// asks for its own label. Any other search must scan.
    #[inline]
    pub fn label_offset(
        &self,
        scripts: &impl Scripts,
        list: ListAddr,
        offset: u32,
        label: u8,
    ) -> Option<u32> {
        let calling = self.calling.get();
        let offsets = Offsets::unpack(calling.offsets);
        (calling.list == Some(list)
            && u32::from(offsets.own) == offset
            && Command::read(scripts, list, offset, calling.length.into()).label() == label)
            .then_some(offsets.target.into())
    }
}

fn first_slot(slot_count: usize, list: ListAddr, offset: u32) -> usize {
    let hash = list.0.get().wrapping_add(offset).wrapping_mul(0x9e37_79b1);
    ((u64::from(hash) * slot_count as u64) >> 32) as usize
}

fn next_slot(slot_count: usize, slot: usize) -> usize {
    if slot + 1 == slot_count { 0 } else { slot + 1 }
}

#[inline(always)]
fn find(slots: &[u32], words: &[u32], list: ListAddr, offset: u32) -> Option<usize> {
    let mut slot = first_slot(slots.len(), list, offset);
    loop {
        let word = *slots.get(slot)? as usize;
        let &[head, owner] = words.get(word.checked_sub(Kind::Entry.words())?..word)? else {
            return None;
        };
        if owner == list.0.get() && u32::from(Head(head).half()) == offset {
            return Some(word);
        }
        slot = next_slot(slots.len(), slot);
    }
}
