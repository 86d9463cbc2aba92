//! The fixed addresses that a function's machine code names.

/// How an address is used.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Use {
    Jump,
    LoadOrStore,
    /// Built in a register. It may be just a number.
    Value,
}

/// The big-endian words of a run of memory, with their addresses.
pub fn words(start: u32, bytes: &[u8]) -> impl Iterator<Item = (u32, u32)> {
    let words = bytes.as_chunks().0.iter().copied().map(u32::from_be_bytes);
    (start..).step_by(4).zip(words)
}

/// Follows `lui` and what is added to it, in a straight line: branches are not taken.
pub fn references(start: u32, code: &[u8]) -> Vec<(Use, u32)> {
    let mut known = [None::<u32>; 32];
    let mut found = Vec::new();
    for (address, word) in words(start, code) {
        let [rs, rt, rd] = [21, 16, 11].map(|shift| (word >> shift) as usize & 31);
        let offset = known[rs].map(|base| base.wrapping_add_signed((word as i16).into()));
        let opcode = word >> 26;
        match opcode {
            // jr, jalr
            0x00 if matches!(word & 0x3f, 0x08 | 0x09) => {
                found.extend(known[rs].map(|target| (Use::Jump, target)));
            }
            0x00 => known[rd] = None,
            // j, jal
            0x02 | 0x03 => found.push((Use::Jump, address & 0xf000_0000 | word << 6 >> 4)),
            // addiu, ori
            0x09 | 0x0d => {
                known[rt] = match opcode {
                    0x09 => offset,
                    _ => known[rs].map(|base| base | word & 0xffff),
                };
                found.extend(known[rt].map(|value| (Use::Value, value)));
            }
            // lui
            0x0f => known[rt] = Some(word << 16),
            // The other arithmetic with an immediate
            0x08 | 0x0a..=0x0c | 0x0e | 0x18 | 0x19 => known[rt] = None,
            // Moves from a coprocessor
            0x10 | 0x11 if rs <= 2 => known[rt] = None,
            0x20.. => {
                found.extend(offset.map(|address| (Use::LoadOrStore, address)));
                if matches!(opcode, 0x20..=0x27 | 0x37) {
                    known[rt] = None;
                }
            }
            _ => {}
        }
    }
    found
}
