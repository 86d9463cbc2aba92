//! The VR4300's instruction set (MIPS III), as far as the scan tells instructions apart.

/// What an instruction means to the hazard rules.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    Plain,
    /// Any jump or branch on integers. It has a delay slot.
    Branch,
    /// `bc1f`, `bc1t` and their likely forms.
    FloatBranch,
    /// `mfhi`, `mflo`.
    ReadHiLo,
    /// An integer multiply, which writes HI and LO.
    Multiply,
    /// A divide, `mthi` or `mtlo`.
    WriteHiLo,
    FloatMultiply,
    FloatCompare,
}

const RS: u32 = 0x1f << 21;
const RT: u32 = 0x1f << 16;
const RD: u32 = 0x1f << 11;
const SA: u32 = 0x1f << 6;
const FUNCTION: u32 = 0x3f;

fn field(word: u32, mask: u32) -> u32 {
    (word & mask) >> mask.trailing_zeros()
}

/// `None` if the CPU lacks the instruction. Later revisions of MIPS put new instructions in fields
/// that must be zero here (`rotr` is an `srl`), so those fields are checked too.
pub fn classify(word: u32) -> Option<Class> {
    let (class, must_be_zero) = match word >> 26 {
        0x00 => special(word)?,
        0x01 => match field(word, RT) {
            0x00..=0x03 | 0x10..=0x13 => (Class::Branch, 0),
            0x08..=0x0c | 0x0e => (Class::Plain, 0), // traps
            _ => return None,
        },
        0x02..=0x05 | 0x14 | 0x15 => (Class::Branch, 0),
        0x06 | 0x07 | 0x16 | 0x17 => (Class::Branch, RT),
        0x08..=0x0e | 0x18 | 0x19 => (Class::Plain, 0), // arithmetic with an immediate
        0x0f => (Class::Plain, RS),                     // lui
        0x10 => system(word)?,
        0x11 => float(word)?,
        // Loads, stores and `cache`
        0x1a | 0x1b | 0x20..=0x31 | 0x34 | 0x35 | 0x37..=0x39 | 0x3c | 0x3d | 0x3f => {
            (Class::Plain, 0)
        }
        _ => return None,
    };
    (word & must_be_zero == 0).then_some(class)
}

fn special(word: u32) -> Option<(Class, u32)> {
    Some(match word & FUNCTION {
        0x00 | 0x02 | 0x03 | 0x38 | 0x3a..=0x3c | 0x3e | 0x3f => (Class::Plain, RS), // fixed shifts
        0x04 | 0x06 | 0x07 | 0x14 | 0x16 | 0x17 => (Class::Plain, SA), // variable shifts
        0x08 => (Class::Branch, RT | RD | SA),
        0x09 => (Class::Branch, RT | SA),
        0x0c | 0x0d | 0x30..=0x34 | 0x36 => (Class::Plain, 0), // syscall, break, traps
        0x0f => (Class::Plain, RS | RT | RD | SA),             // sync
        0x10 | 0x12 => (Class::ReadHiLo, RS | RT | SA),
        0x11 | 0x13 => (Class::WriteHiLo, RT | RD | SA),
        0x18 | 0x19 | 0x1c | 0x1d => (Class::Multiply, RD | SA),
        0x1a | 0x1b | 0x1e | 0x1f => (Class::WriteHiLo, RD | SA),
        0x20..=0x27 | 0x2a..=0x2f => (Class::Plain, SA), // arithmetic and logic
        _ => return None,
    })
}

fn system(word: u32) -> Option<(Class, u32)> {
    Some(match (field(word, RS), word & FUNCTION) {
        (0x00 | 0x01 | 0x04 | 0x05, _) => (Class::Plain, SA | FUNCTION), // moves
        (0x10, 0x01 | 0x02 | 0x06 | 0x08 | 0x18) => (Class::Plain, RT | RD | SA), // TLB, eret
        // The CPU does nothing for these, which is why emulators take them as requests.
        (0x10..=0x1f, 0x20..=0x3f) => (Class::Plain, 0),
        _ => return None,
    })
}

fn float(word: u32) -> Option<(Class, u32)> {
    const SINGLE: u32 = 0x10;
    const DOUBLE: u32 = 0x11;
    const WORD: u32 = 0x14;
    const LONG: u32 = 0x15;
    /// MIPS IV's further condition codes, in a branch.
    const CONDITION_CODE: u32 = 0x7 << 18;
    Some(match (field(word, RS), word & FUNCTION) {
        (0x00..=0x02 | 0x04..=0x06, _) => (Class::Plain, SA | FUNCTION), // moves
        (0x08, _) => (Class::FloatBranch, CONDITION_CODE),
        (SINGLE | DOUBLE, 0x02) => (Class::FloatMultiply, 0),
        (SINGLE | DOUBLE, 0x00 | 0x01 | 0x03) => (Class::Plain, 0),
        (SINGLE | DOUBLE, 0x30..=0x3f) => (Class::FloatCompare, SA),
        // One operand: square root, sign, rounding and conversion
        (SINGLE | DOUBLE, 0x04..=0x0f | 0x24 | 0x25)
        | (DOUBLE | WORD | LONG, 0x20)
        | (SINGLE | WORD | LONG, 0x21) => (Class::Plain, RT),
        _ => return None,
    })
}
