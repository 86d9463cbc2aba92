//! Finds the rooms whose boxes hold a point. The game tries every room, for every pad and cover.

/// The most rooms that a pad can name.
pub const MAX_ROOMS: usize = 512;
const SLABS: usize = 32;

/// A room, as far as the search cares.
#[derive(Clone, Copy, Debug)]
pub struct RoomBox {
    /// The least x, y and z.
    pub min: [f32; 3],
    /// The greatest.
    pub max: [f32; 3],
    /// A room without portals counts only where there is no other.
    pub has_portals: bool,
}

/// Where a point is, seen from a room.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    /// In its box.
    Inside,
    /// Straight over its box.
    Above,
}

type RoomSet = [u32; MAX_ROOMS / 32];

/// The stage cut into slabs along one axis, with the rooms that touch each.
struct Slabs {
    axis: usize,
    /// Compared, never converted: the game traps on a float that is too big for an integer.
    cuts: [f32; SLABS - 1],
    rooms: [RoomSet; SLABS],
}

impl Slabs {
    fn fill(&mut self, count: usize, room: &impl Fn(usize) -> RoomBox) {
        let (mut low, mut high) = (0.0, 0.0);
        for room in (1..count).map(room) {
            if room.min[self.axis] < low {
                low = room.min[self.axis];
            }
            if room.max[self.axis] > high {
                high = room.max[self.axis];
            }
        }
        let mut next = low;
        for cut in &mut self.cuts {
            next += (high - low) / SLABS as f32;
            *cut = next;
        }
        for number in 1..count {
            let RoomBox { min, max, .. } = room(number);
            for slab in self.slab(min)..self.slab(max) + 1 {
                self.rooms[slab][number / 32] |= 1 << (number % 32);
            }
        }
    }

    fn slab(&self, point: [f32; 3]) -> usize {
        self.cuts.partition_point(|&cut| cut <= point[self.axis])
    }
}

/// Slabs along x and along z, of rooms that stay where they are.
pub struct RoomGrid([Slabs; 2]);

impl RoomGrid {
    /// For the rooms from 1 up to `count`. None if there are too many.
    pub fn new(count: usize, room: impl Fn(usize) -> RoomBox) -> Option<Self> {
        if count > MAX_ROOMS {
            return None;
        }
        let empty = |axis| Slabs {
            axis,
            cuts: [0.0; _],
            rooms: [[0; _]; _],
        };
        let mut grid = Self([empty(0), empty(2)]);
        grid.0.iter_mut().for_each(|slabs| slabs.fill(count, &room));
        Some(grid)
    }

    /// Visits the rooms that the point is in or over, lowest number first.
    pub fn find(
        &self,
        point: [f32; 3],
        room: impl Fn(usize) -> RoomBox,
        mut visit: impl FnMut(usize, Place),
    ) {
        let [along_x, along_z] = self
            .0
            .each_ref()
            .map(|slabs| &slabs.rooms[slabs.slab(point)]);
        for with_portals in [true, false] {
            let mut found = false;
            for (word, (x, z)) in along_x.iter().zip(along_z).enumerate() {
                let (mut number, mut both) = (word * 32, x & z);
                while both != 0 {
                    if both & 1 != 0
                        && let room = room(number)
                        && room.has_portals == with_portals
                        && let Some(place) = place(point, room)
                    {
                        visit(number, place);
                        found = true;
                    }
                    (number, both) = (number + 1, both >> 1);
                }
            }
            if found {
                return;
            }
        }
    }
}

fn place(point: [f32; 3], RoomBox { min, max, .. }: RoomBox) -> Option<Place> {
    let within = |axis: usize| (min[axis]..=max[axis]).contains(&point[axis]);
    let place = if point[1] <= max[1] {
        Place::Inside
    } else {
        Place::Above
    };
    (within(0) && within(2) && point[1] >= min[1]).then_some(place)
}
