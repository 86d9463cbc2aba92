//! Finds a texture in the stage's pool. The game walks a linked list, and misses the data cache at
//! every link.

/// A link of a list that only grows, and only at its end.
pub trait Texture: Copy {
    /// The texture's number.
    fn number(self) -> u32;

    /// The link after this one.
    fn next(self) -> Option<Self>;
}

/// A hash table of the start of one list.
pub struct TextureIndex<T> {
    slots: [Option<T>; SLOTS],
    /// The last link that the table has.
    last: Option<T>,
    len: usize,
}

const SLOTS: usize = 1024;
/// Any fuller, and probing would be no faster than the list.
const MOST: usize = SLOTS * 7 / 8;

impl<T: Texture> TextureIndex<T> {
    /// The index of a list that hasn't been seen yet.
    pub const EMPTY: Self = Self {
        slots: [None; SLOTS],
        last: None,
        len: 0,
    };

    /// Forgets the list.
    pub fn clear(&mut self) {
        self.slots.fill(None);
        (self.last, self.len) = (None, 0);
    }

    /// The first texture with this number in the list that starts at `head`.
    pub fn find(&mut self, head: Option<T>, number: u32) -> Option<T> {
        if let Some(found) = *self.slot(number) {
            return Some(found);
        }
        let mut link = self.last.map_or(head, T::next);
        while let Some(texture) = link {
            if self.len < MOST {
                self.slot(texture.number()).get_or_insert(texture);
                (self.last, self.len) = (link, self.len + 1);
            }
            if texture.number() == number {
                break;
            }
            link = texture.next();
        }
        link
    }

    /// Where the texture is, or else where it belongs.
    fn slot(&mut self, number: u32) -> &mut Option<T> {
        // A model's textures have consecutive numbers, which would make long runs.
        let mut place = (number.wrapping_mul(0x9e37_79b1) >> (32 - SLOTS.ilog2())) as usize;
        while self.slots[place].is_some_and(|texture| texture.number() != number) {
            place = (place + 1) % SLOTS;
        }
        &mut self.slots[place]
    }
}
