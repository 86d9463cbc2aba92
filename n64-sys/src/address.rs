//! The ways to name one byte: on the bus, through the cache, around it, and in the cartridge.

const KSEG0: u32 = 0x8000_0000;
const KSEG1: u32 = 0xa000_0000;
const SEGMENT_BYTES: u32 = 0x2000_0000;
const CARTRIDGE: u32 = 0x1000_0000;
const CARTRIDGE_END: u32 = 0x1fc0_0000;

/// An address on the bus, as DMA and the RCP take it. Holding one proves that the CPU can reach it
/// without the TLB, not that anything is there.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct PhysAddr(u32);

/// An address in KSEG0, which the CPU reaches through its caches.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct CachedAddr(u32);

/// An address in KSEG1, which the CPU reaches directly.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct UncachedAddr(u32);

/// A distance in bytes from the start of the ROM.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct RomOffset(pub u32);

macro_rules! window {
    ($name:ident, $base:expr) => {
        impl $name {
            /// `None` if `address` is not of this kind.
            pub const fn new(address: u32) -> Option<Self> {
                if address.wrapping_sub($base) < SEGMENT_BYTES {
                    Some(Self(address))
                } else {
                    None
                }
            }

            /// The address as a number.
            pub const fn get(self) -> u32 {
                self.0
            }
        }
    };
}

macro_rules! cpu_window {
    ($name:ident, $base:expr) => {
        window!($name, $base);

        impl $name {
            /// `None` if `pointer` is not of this kind.
            pub fn of<T>(pointer: *const T) -> Option<Self> {
                Self::new(pointer.expose_provenance().try_into().ok()?)
            }

            /// The same byte, on the bus.
            pub const fn physical(self) -> PhysAddr {
                PhysAddr(self.0 - $base)
            }

            /// The address as a pointer.
            pub const fn as_ptr<T>(self) -> *mut T {
                core::ptr::with_exposed_provenance_mut(self.0 as usize)
            }
        }
    };
}

window!(PhysAddr, 0);
cpu_window!(CachedAddr, KSEG0);
cpu_window!(UncachedAddr, KSEG1);

impl PhysAddr {
    /// The same byte, through the caches.
    pub const fn cached(self) -> CachedAddr {
        CachedAddr(self.0 + KSEG0)
    }

    /// The same byte, around the caches.
    pub const fn uncached(self) -> UncachedAddr {
        UncachedAddr(self.0 + KSEG1)
    }
}

impl RomOffset {
    /// Where the byte is on the bus. `None` past the largest possible cartridge.
    pub const fn physical(self) -> Option<PhysAddr> {
        if self.0 < CARTRIDGE_END - CARTRIDGE {
            Some(PhysAddr(CARTRIDGE + self.0))
        } else {
            None
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_windows_show_the_same_byte() {
        let cached = CachedAddr::new(0x8040_1234).unwrap();
        assert_eq!(cached.physical().get(), 0x0040_1234);
        assert_eq!(cached.physical().uncached().get(), 0xa040_1234);
        assert_eq!(cached.physical().uncached().physical().cached(), cached);
    }

    #[test]
    fn each_kind_refuses_the_others_and_mapped_addresses() {
        for (address, physical, cached, uncached) in [
            (0x1fff_ffff, true, false, false),
            (0x2000_0000, false, false, false),
            (0x7fff_ffff, false, false, false),
            (0x8000_0000, false, true, false),
            (0x9fff_ffff, false, true, false),
            (0xa000_0000, false, false, true),
            (0xc000_0000, false, false, false),
        ] {
            assert_eq!(PhysAddr::new(address).is_some(), physical, "{address:#x}");
            assert_eq!(CachedAddr::new(address).is_some(), cached, "{address:#x}");
            assert_eq!(
                UncachedAddr::new(address).is_some(),
                uncached,
                "{address:#x}"
            );
        }
    }

    #[test]
    fn the_rom_ends_where_the_cartridges_space_does() {
        assert_eq!(RomOffset(0x1000).physical(), PhysAddr::new(0x1000_1000));
        assert_eq!(RomOffset(0x0fc0_0000).physical(), None);
    }
}
