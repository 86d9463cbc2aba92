//! The scan of shipped objects for what a VR4300 would get wrong, though emulators don't.
//!
//! An instruction that starts a hazard is refused in a delay slot, whatever the branch leads to.
//! Anywhere else, all that can run within its reach follows it in memory, so one pass in address
//! order covers every path, calls into the game and returns to it included.

mod decode;

use std::fmt;

use anyhow::{Context, Result};
use object::{Object, ObjectSection, ObjectSymbol, SectionKind, SymbolKind};

use decode::{Class, classify};

/// Something wrong with one instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fault {
    /// The CPU doesn't have it.
    Unknown,
    /// It writes HI or LO within two instructions of a read, which may then see the new value.
    HiLoOverwritten,
    /// It multiplies straight after a float multiply, which early consoles get wrong.
    MultiplyAfterFloatMultiply,
    /// It branches on a float comparison made by the instruction before, too early for MIPS III.
    BranchAfterFloatCompare,
    /// It starts a hazard in a delay slot, where what runs next can't be checked.
    HazardInDelaySlot,
    /// It is a branch in a delay slot.
    BranchInDelaySlot,
}

/// A fault and where it is.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Finding {
    /// The function that holds the instruction.
    pub function: String,
    /// Bytes from that function's start.
    pub offset: u64,
    /// The instruction.
    pub word: u32,
    /// What is wrong.
    pub fault: Fault,
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let cause = match self.fault {
            Fault::Unknown => "is not a VR4300 instruction",
            Fault::HiLoOverwritten => "writes HI or LO within two instructions of mfhi or mflo",
            Fault::MultiplyAfterFloatMultiply => "multiplies straight after a float multiply",
            Fault::BranchAfterFloatCompare => "branches straight after a float comparison",
            Fault::HazardInDelaySlot => "starts a hazard in a delay slot",
            Fault::BranchInDelaySlot => "is a branch in a delay slot",
        };
        write!(
            f,
            "{}+{:#x}: {:08x} {cause}",
            self.function, self.offset, self.word
        )
    }
}

/// Checks all the code in a big-endian MIPS ELF file.
pub fn scan(elf: &[u8]) -> Result<Vec<Finding>> {
    let file = object::File::parse(elf).context("reading an object")?;
    let mut findings = Vec::new();
    for section in file
        .sections()
        .filter(|section| section.kind() == SectionKind::Text)
    {
        let words: Vec<_> = section
            .data()?
            .as_chunks()
            .0
            .iter()
            .copied()
            .map(u32::from_be_bytes)
            .collect();
        for (index, fault) in faults(&words) {
            let address = section.address() + 4 * index as u64;
            let function = file
                .symbols()
                .filter(|symbol| {
                    symbol.kind() == SymbolKind::Text
                        && symbol.section_index() == Some(section.index())
                })
                .filter(|symbol| symbol.address() <= address)
                .max_by_key(ObjectSymbol::address);
            let (name, start) = match function {
                Some(symbol) => (symbol.name()?, symbol.address()),
                None => (section.name()?, section.address()),
            };
            findings.push(Finding {
                function: name.into(),
                offset: address - start,
                word: words[index],
                fault,
            });
        }
    }
    Ok(findings)
}

/// The faults in a run of instructions, each with its index.
fn faults(words: &[u32]) -> Vec<(usize, Fault)> {
    use Class::*;
    let mut faults = Vec::new();
    let (mut before_last, mut last) = (Plain, Plain);
    for (index, &word) in words.iter().enumerate() {
        let Some(class) = classify(word) else {
            faults.push((index, Fault::Unknown));
            (before_last, last) = (last, Plain);
            continue;
        };
        let fault = match (before_last, last, class) {
            (ReadHiLo, _, Multiply | WriteHiLo) | (_, ReadHiLo, Multiply | WriteHiLo) => {
                Some(Fault::HiLoOverwritten)
            }
            (_, FloatMultiply, FloatMultiply | Multiply) => Some(Fault::MultiplyAfterFloatMultiply),
            (_, FloatCompare, FloatBranch) => Some(Fault::BranchAfterFloatCompare),
            (_, Branch | FloatBranch, ReadHiLo | FloatMultiply | FloatCompare) => {
                Some(Fault::HazardInDelaySlot)
            }
            (_, Branch | FloatBranch, Branch | FloatBranch) => Some(Fault::BranchInDelaySlot),
            _ => None,
        };
        faults.extend(fault.map(|fault| (index, fault)));
        (before_last, last) = (last, class);
    }
    faults
}

/// What an object adds to a program, in bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Sizes {
    /// Code.
    pub text: u64,
    /// Constants.
    pub rodata: u64,
    /// Variables with a starting value.
    pub data: u64,
    /// Variables that start as zero, and take no ROM.
    pub bss: u64,
}

impl Sizes {
    /// Measures a prelinked object.
    pub fn of(elf: &[u8]) -> Result<Self> {
        let file = object::File::parse(elf).context("reading an object")?;
        let size = |name| {
            file.section_by_name(name)
                .map_or(0, |section| section.size())
        };
        Ok(Self {
            text: size(".text"),
            rodata: size(".rodata"),
            data: size(".data"),
            bss: size(".bss"),
        })
    }
}

#[cfg(test)]
mod tests;
