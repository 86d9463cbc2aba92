//! Finds the entry of a palette that is nearest to the mean of four others.

/// As many colours as a texel can name.
const MOST: usize = 256;
const REMEMBERED: usize = 256;

/// Red, green and blue in lanes of ten bits, so that four add up at once, and one bit of alpha.
#[derive(Clone, Copy)]
struct Lanes(u32);

impl Lanes {
    const ONES: u32 = 1 << 20 | 1 << 10 | 1;
    const OPAQUE_SHIFT: u32 = 31;

    fn from_rgba16(colour: u16) -> Self {
        let colour = u32::from(colour);
        let five_bits = (colour >> 11) << 20 | (colour >> 6 & 31) << 10 | colour >> 1 & 31;
        // The top three bits repeat below the five.
        let eight_bits = five_bits << 3 | five_bits >> 2 & (7 * Self::ONES);
        Self(eight_bits | colour << Self::OPAQUE_SHIFT)
    }
}

/// The rounded mean of four colours: their lanes, and in bits 28 to 30 how many were opaque.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Mean(u32);

impl Mean {
    const NONE: Self = Self(u32::MAX);

    #[inline(always)]
    fn of(colours: [Lanes; 4]) -> Self {
        let (mut sum, mut opaque) = (2 * Lanes::ONES, 0);
        for Lanes(colour) in colours {
            sum = sum.wrapping_add(colour);
            opaque += colour >> Lanes::OPAQUE_SHIFT;
        }
        Self(sum >> 2 & (255 * Lanes::ONES) | opaque << 28)
    }

    fn channels(self) -> [u8; 4] {
        let alpha = ((self.0 >> 28) * 255 + 2) / 4;
        [self.0 >> 20, self.0 >> 10, self.0, alpha].map(|channel| channel as u8)
    }

    fn hash(self) -> usize {
        // Red, green and blue land on different bits. A multiplication would cost a quarter more.
        (self.0 + (self.0 >> 8) + (self.0 >> 15)) as usize % REMEMBERED
    }
}

#[derive(Clone, Copy)]
struct Candidate {
    channels: [u8; 4],
    /// The sum of the channels.
    weight: u16,
    index: u8,
}

fn weight(channels: [u8; 4]) -> u16 {
    channels.map(u16::from).iter().sum()
}

pub struct Palette {
    len: usize,
    rgba16: [u16; MOST],
    lanes: [Lanes; MOST],
    by_weight: [Candidate; MOST],
    /// Neighbouring texels have the same few means.
    means: [Mean; REMEMBERED],
    answers: [u8; REMEMBERED],
}

impl Palette {
    /// All zero, so that a static one takes no room in the ROM.
    pub const EMPTY: Self = Self {
        len: 0,
        rgba16: [0; MOST],
        lanes: [Lanes(0); MOST],
        by_weight: [Candidate {
            channels: [0; 4],
            weight: 0,
            index: 0,
        }; MOST],
        means: [Mean(0); REMEMBERED],
        answers: [0; REMEMBERED],
    };

    /// Costs little if the colours are the last call's, as they are for a texture's later levels.
    pub fn set(&mut self, colours: &[u16]) {
        let colours = &colours[..colours.len().min(MOST)];
        if self.rgba16[..self.len].iter().eq(colours) {
            return;
        }
        self.len = colours.len();
        self.means.fill(Mean::NONE);
        for (index, &colour) in colours.iter().enumerate() {
            let lanes = Lanes::from_rgba16(colour);
            let channels = Mean::of([lanes; 4]).channels();
            self.rgba16[index] = colour;
            self.lanes[index] = lanes;
            let new = Candidate {
                channels,
                weight: weight(channels),
                index: index as u8,
            };
            // An insertion sort: `sort_unstable` is more code than the rest of the module.
            let mut place = index;
            while place > 0 && self.by_weight[place - 1].weight > new.weight {
                self.by_weight[place] = self.by_weight[place - 1];
                place -= 1;
            }
            self.by_weight[place] = new;
        }
    }

    /// The first of the entries that are nearest to the mean of these.
    #[inline(always)]
    pub fn blend(&mut self, entries: [u8; 4]) -> u8 {
        let mean = Mean::of(entries.map(|entry| self.lanes[usize::from(entry)]));
        let slot = mean.hash();
        if self.means[slot] != mean {
            self.means[slot] = mean;
            self.answers[slot] = self.nearest(mean);
        }
        self.answers[slot]
    }

    #[inline(never)]
    fn nearest(&self, mean: Mean) -> u8 {
        let channels = mean.channels();
        let weight = weight(channels);
        let candidates = &self.by_weight[..self.len];
        let (lighter, heavier) =
            candidates.split_at(candidates.partition_point(|c| c.weight < weight));
        // The squared distance above the index, so that the lower index wins a tie.
        let mut best = u32::MAX;
        let mut in_reach = |candidate: &Candidate| {
            // Four differences that add up to d have squares that add up to d² / 4 at least.
            if square(i32::from(candidate.weight) - i32::from(weight)) << 6 > best {
                return false;
            }
            let along = |axis: usize| {
                square(i32::from(candidate.channels[axis]) - i32::from(channels[axis]))
            };
            let distance = along(0) + along(1) + along(2) + along(3);
            best = best.min(distance << 8 | u32::from(candidate.index));
            true
        };
        let _ = heavier.iter().all(&mut in_reach);
        let _ = lighter.iter().rev().all(&mut in_reach);
        best as u8
    }
}

fn square(difference: i32) -> u32 {
    (difference * difference) as u32
}
