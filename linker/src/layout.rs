//! The game's struct layouts, resolved when the user's build links.
//!
//! An offset is an undefined symbol whose name spells the struct, the field and its type. The cross
//! build turns those names into C (`shim/layout.h`), the user's compiler gives them values from the
//! user's headers, and the linker writes each into the load or store itself. So one prebuilt object
//! follows a mod's structs at no cost at run time.
#![allow(
    dead_code,
    unused_macros,
    unused_imports,
    reason = "each module uses its own share"
)]

/// One field of a live struct. Narrow integers are widened as C would.
pub trait Field<T>: Copy {
    /// Reads the field.
    fn get(self) -> T;

    /// Writes the field, truncating as C would.
    fn set(self, value: T);

    /// Replaces the field with a function of itself.
    #[inline(always)]
    fn update(self, change: impl FnOnce(T) -> T) {
        self.set(change(self.get()));
    }
}

/// Declares a handle to one of the game's structs, with a method for each field.
///
/// ```ignore
/// game_struct! {
///     /// A prop.
///     pub struct Prop = prop {
///         flags: u8,           // prop.flags().get() is a u32
///         kind = type: u8,
///         x = pos.x: f32,
///         chr: ptr,            // prop.chr().get() is a *mut u8
///         rooms: any,          // prop.rooms() is the field's address
///     }
/// }
/// ```
macro_rules! game_struct {
    ($(#[$meta:meta])* $vis:vis struct $handle:ident = $name:ident {
        $($method:ident $(= $($path:ident).+)?: $ty:ident),* $(,)?
    }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, PartialEq, Eq)]
        #[repr(transparent)]
        $vis struct $handle(core::ptr::NonNull<u8>);

        #[allow(dead_code, reason = "not every handle needs every conversion")]
        impl $handle {
            /// # Safety
            /// `address` is null or points to this struct for as long as the handle is used.
            #[inline(always)]
            pub unsafe fn new(address: *mut u8) -> Option<Self> {
                core::ptr::NonNull::new(address).map(Self)
            }

            /// # Safety
            /// `address` points to this struct for as long as the handle is used.
            #[inline(always)]
            pub unsafe fn at(address: *mut u8) -> Self {
                // SAFETY: what points to a struct is not null.
                Self(unsafe { core::ptr::NonNull::new_unchecked(address) })
            }

            /// Element `index` of the array at `first`.
            ///
            /// # Safety
            /// That element exists for as long as the handle is used.
            #[inline(always)]
            pub unsafe fn element(first: *mut u8, index: usize) -> Self {
                // SAFETY: the caller's promise.
                unsafe { Self::at(first.add(index * Self::size())) }
            }

            #[inline(always)]
            pub fn address(self) -> *mut u8 {
                self.0.as_ptr()
            }

            #[inline(always)]
            pub fn size() -> usize {
                $crate::layout::absolute!(concat!("pdrt_sizeof__", stringify!($name))) as usize
            }

            $($crate::layout::field!($name, $method, [$($($path)+)?], $ty);)*
        }
    };
}

/// The value, as a `u32`, of one of the game's constant macros.
macro_rules! game_const {
    ($name:ident) => {
        $crate::layout::absolute!(concat!("pdrt_const__", stringify!($name)))
    };
}

macro_rules! absolute {
    ($symbol:expr) => {{
        let value: u32;
        // SAFETY: only sets a register. A Rust `static` won't do, since its address can't be zero.
        unsafe {
            core::arch::asm!(
                ".set noat",
                concat!("lui {0}, %hi(", $symbol, ")"),
                concat!("addiu {0}, {0}, %lo(", $symbol, ")"),
                out(reg) value,
                options(pure, nomem, nostack, preserves_flags),
            );
        }
        value
    }};
}

macro_rules! field {
    ($name:ident, $method:ident, [], $ty:ident) => {
        $crate::layout::field!($name, $method, [$method], $ty);
    };
    ($name:ident, $method:ident, [$($path:ident)+], $ty:ident) => {
        $crate::layout::field!(@typed $ty, $method, concat!(
            "%lo(pdrt_offsetof__", stringify!($name), $("__", stringify!($path),)+
            "__", stringify!($ty), ")"
        ));
    };
    (@typed i8, $($rest:tt)*) => { $crate::layout::field!(@scalar i32, reg, "lb", "sb", $($rest)*); };
    (@typed u8, $($rest:tt)*) => { $crate::layout::field!(@scalar u32, reg, "lbu", "sb", $($rest)*); };
    (@typed i16, $($rest:tt)*) => { $crate::layout::field!(@scalar i32, reg, "lh", "sh", $($rest)*); };
    (@typed u16, $($rest:tt)*) => { $crate::layout::field!(@scalar u32, reg, "lhu", "sh", $($rest)*); };
    (@typed i32, $($rest:tt)*) => { $crate::layout::field!(@scalar i32, reg, "lw", "sw", $($rest)*); };
    (@typed u32, $($rest:tt)*) => { $crate::layout::field!(@scalar u32, reg, "lw", "sw", $($rest)*); };
    (@typed f32, $($rest:tt)*) => { $crate::layout::field!(@scalar f32, freg, "lwc1", "swc1", $($rest)*); };
    (@typed ptr, $($rest:tt)*) => { $crate::layout::field!(@scalar *mut u8, reg, "lw", "sw", $($rest)*); };
    (@typed any, $method:ident, $offset:expr) => {
        #[inline(always)]
        #[allow(clippy::pointers_in_nomem_asm_block, reason = "only the address is computed")]
        pub fn $method(self) -> *mut u8 {
            let address;
            // SAFETY: only sets a register.
            unsafe {
                core::arch::asm!(
                    ".set noat",
                    concat!("addiu {0}, {1}, ", $offset),
                    lateout(reg) address,
                    in(reg) self.address(),
                    options(pure, nomem, nostack, preserves_flags),
                );
            }
            address
        }
    };
    (@scalar $wide:ty, $class:ident, $load:literal, $store:literal, $method:ident, $offset:expr) => {
        #[inline(always)]
        pub fn $method(self) -> impl $crate::layout::Field<$wide> {
            #[derive(Clone, Copy)]
            struct Access(*mut u8);

            impl $crate::layout::Field<$wide> for Access {
                #[inline(always)]
                fn get(self) -> $wide {
                    let value;
                    // SAFETY: the handle points to the struct, and `PDRT_OFFSETOF` has checked the
                    // field's width and that its offset fits the instruction.
                    unsafe {
                        core::arch::asm!(
                            ".set noat",
                            concat!($load, " {0}, ", $offset, "({1})"),
                            lateout($class) value,
                            in(reg) self.0,
                            options(pure, readonly, nostack, preserves_flags),
                        );
                    }
                    value
                }

                #[inline(always)]
                fn set(self, value: $wide) {
                    // SAFETY: as for `get`.
                    unsafe {
                        core::arch::asm!(
                            ".set noat",
                            concat!($store, " {0}, ", $offset, "({1})"),
                            in($class) value,
                            in(reg) self.0,
                            options(nostack, preserves_flags),
                        );
                    }
                }
            }

            Access(self.address())
        }
    };
}

pub(crate) use {absolute, field, game_const, game_struct};
