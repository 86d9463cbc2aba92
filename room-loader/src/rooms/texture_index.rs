//! Remembers where textures are. The game's pool is a linked list, which its loader walks twice for
//! every use of a texture in every room, missing the data cache at each link.

use crate::Address;

/// Storage for the place of one texture.
#[derive(Clone, Copy, Default)]
pub struct TextureSlot {
    texture: u32,
    /// Null while it isn't known.
    place: Address,
}

/// A direct-mapped index of one pool, in which no texture moves or leaves.
pub struct TextureIndex<'a>(pub &'a mut [TextureSlot; TextureIndex::SLOTS]);

impl TextureIndex<'_> {
    /// More than the textures of most stages.
    pub const SLOTS: usize = 512;

    /// Where the texture is, or null. Calls `search` only if that isn't known.
    pub fn find(&mut self, texture: u32, search: impl FnOnce() -> Address) -> Address {
        let slot = &mut self.0[texture as usize % Self::SLOTS];
        if slot.texture != texture || slot.place == Address::default() {
            let place = search();
            *slot = TextureSlot { texture, place };
        }
        slot.place
    }
}
