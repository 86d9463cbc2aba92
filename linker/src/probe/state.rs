//! Digests the state that the shim passes in, and on one frame lists it as well.

use core::ffi::{CStr, c_char};
use core::slice;

use probe::state::{Digest, Kind};
use probe::wire::Message;

use super::{MainThread, send};

#[derive(Clone, Copy)]
struct Reader {
    digest: Digest,
    listing: bool,
}

static READER: MainThread<Reader> = MainThread::new(Reader {
    digest: Digest(0),
    listing: false,
});

/// A C string that lives for ever.
#[repr(transparent)]
#[derive(Clone, Copy)]
struct Name(*const c_char);

impl Name {
    fn text(self) -> &'static str {
        // SAFETY: the shim makes names from literals, which are ASCII.
        unsafe { str::from_utf8_unchecked(CStr::from_ptr(self.0).to_bytes()) }
    }
}

/// A field of one of the game's structs, or an array in it.
#[repr(C)]
struct Field {
    name: Name,
    offset: u16,
    kind: Kind,
    count: u8,
}

impl Field {
    /// # Safety
    /// `base` points to the struct that has this field.
    #[inline(always)]
    unsafe fn for_each(&self, base: *const u8, mut visit: impl FnMut(u32)) {
        macro_rules! each {
            ($type:ty) => {{
                // SAFETY: the C compiler worked out the field's place, type and length.
                let items = unsafe {
                    let first = base.add(self.offset.into()).cast::<$type>();
                    slice::from_raw_parts(first, self.count.into())
                };
                items.iter().for_each(|&item| visit(item as u32));
            }};
        }
        match self.kind {
            Kind::U8 => each!(u8),
            Kind::I8 => each!(i8),
            Kind::U16 => each!(u16),
            Kind::I16 => each!(i16),
            Kind::U32 | Kind::I32 | Kind::F32 => each!(u32),
        }
    }
}

/// Returns the frame's digest, and starts on the next frame.
pub(super) fn finish_frame(list_next: bool) -> u32 {
    let fresh = Reader {
        digest: Digest(0),
        listing: list_next,
    };
    READER.with(|reader| core::mem::replace(reader, fresh).digest.0)
}

#[cold]
#[inline(never)]
fn list(name: Name, index: u32, kind: Kind, bits: u32) {
    let name = name.text();
    send(Message::Value {
        name,
        index,
        kind,
        bits,
    });
}

#[unsafe(no_mangle)]
extern "C" fn pdrt_driver_entity(name: Name, id: u32) {
    READER.with(|reader| {
        reader.digest.add(id);
        if reader.listing {
            let name = name.text();
            send(Message::Entity { name, id });
        }
    });
}

#[unsafe(no_mangle)]
extern "C" fn pdrt_driver_value(name: Name, kind: u32, bits: u32) {
    READER.with(|reader| {
        reader.digest.add(bits);
        if reader.listing {
            list(
                name,
                u32::MAX,
                Kind::from_number(kind).unwrap_or(Kind::U32),
                bits,
            );
        }
    });
}

/// # Safety
/// `fields` points to `count` fields of the struct at `base`.
#[unsafe(no_mangle)]
unsafe extern "C" fn pdrt_driver_fields(base: *const u8, fields: *const Field, count: usize) {
    // SAFETY: the caller's promise.
    let fields = unsafe { slice::from_raw_parts(fields, count) };
    let Reader {
        mut digest,
        listing,
    } = READER.with(|reader| *reader);
    for field in fields {
        // SAFETY: the caller's promise.
        unsafe { field.for_each(base, |bits| digest.add(bits)) };
    }
    READER.with(|reader| reader.digest = digest);

    for field in fields.iter().filter(|_| listing) {
        let mut index = if field.count == 1 { u32::MAX } else { 0 };
        let visit = |bits| {
            list(field.name, index, field.kind, bits);
            index = index.wrapping_add(1);
        };
        // SAFETY: the caller's promise.
        unsafe { field.for_each(base, visit) };
    }
}
