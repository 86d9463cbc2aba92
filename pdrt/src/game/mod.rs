//! A built game: its ROM, and the ELF that says what is in it.

use std::collections::HashMap;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::{env, fs};

use anyhow::{Context, Result, bail, ensure};
use object::{Architecture, Object, ObjectSection, ObjectSymbol, SymbolKind};

use crate::install::manifest::PROBE;

const ROM_MAGIC: [u8; 4] = [0x80, 0x37, 0x12, 0x40];
/// The console copies and checks this much of every ROM.
const BOOT_BYTES: usize = 0x10_1000;
/// The linker script's segments that are in memory while the game runs, and those that hold code.
/// `.inflate` is neither: it is used only at boot, and other things then take its addresses.
const RESIDENT_SEGMENTS: [&str; 3] = [".lib", ".data", ".game"];
const CODE_SEGMENTS: [&str; 2] = [".lib", ".game"];

/// A symbol of the linked game. Those of assembly and of the linker script have no size.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Symbol {
    pub address: u32,
    pub size: u32,
}

/// A segment as it lies in memory before the game has changed it.
pub struct Segment {
    pub name: &'static str,
    pub address: u32,
    pub bytes: Vec<u8>,
}

impl Segment {
    pub fn addresses(&self) -> Range<u32> {
        self.address..self.address.saturating_add(self.bytes.len() as u32)
    }

    pub fn holds_code(&self) -> bool {
        CODE_SEGMENTS.contains(&self.name)
    }
}

/// A function, or a label in assembly.
pub struct Function {
    pub name: String,
    pub addresses: Range<u32>,
}

pub struct BuiltGame {
    /// The checkout's root, unless this is a saved ROM.
    pub checkout: Option<PathBuf>,
    pub rom_path: PathBuf,
    pub elf_path: PathBuf,
    /// Big-endian, and at least as long as the part that the console boots from.
    pub rom: Vec<u8>,
    pub segments: Vec<Segment>,
    /// In order of address, without overlap.
    pub functions: Vec<Function>,
    symbols: HashMap<String, Symbol>,
}

impl BuiltGame {
    /// Opens a checkout's build, or a saved `NAME.z64` with `NAME.elf` or `stage1.elf` beside it.
    pub fn open(path: &Path) -> Result<Self> {
        ensure!(path.exists(), "{}: no such file or folder", path.display());
        let checkout = path.is_dir().then(|| path.to_owned());
        let rom_path = match &checkout {
            Some(root) => rom_of_checkout(root)?,
            None => path.to_owned(),
        };
        let rom = fs::read(&rom_path).with_context(|| rom_path.display().to_string())?;
        ensure!(
            rom.starts_with(&ROM_MAGIC) && rom.len() >= BOOT_BYTES,
            "{}: not a whole N64 ROM in big-endian (.z64) order",
            rom_path.display()
        );

        let beside = [
            rom_path.with_extension("elf"),
            rom_path.with_file_name("stage1.elf"),
        ];
        let Some(elf_path) = beside.iter().find(|path| path.is_file()) else {
            // A link that fails removes the ELF and leaves the last ROM.
            ensure!(
                checkout.is_none(),
                "{} is missing: build the game again",
                beside[1].display()
            );
            bail!(
                "{} has no ELF beside it: save the build's stage1.elf as {}",
                rom_path.display(),
                beside[0].display()
            );
        };
        let mut game = Self {
            checkout,
            rom_path,
            elf_path: elf_path.clone(),
            rom,
            segments: Vec::new(),
            functions: Vec::new(),
            symbols: HashMap::new(),
        };
        game.read_elf()
            .with_context(|| format!("{}: not the game's ELF", elf_path.display()))?;
        Ok(game)
    }

    fn read_elf(&mut self) -> Result<()> {
        let bytes = fs::read(&self.elf_path)?;
        let elf = object::File::parse(&*bytes)?;
        ensure!(elf.architecture() == Architecture::Mips, "not for MIPS");

        let mut code = HashMap::new();
        for name in RESIDENT_SEGMENTS {
            let section = elf
                .section_by_name(name)
                .with_context(|| format!("no {name} section"))?;
            let segment = Segment {
                name,
                address: section.address() as u32,
                bytes: section.data()?.to_vec(),
            };
            if segment.holds_code() {
                code.insert(section.index(), segment.addresses());
            }
            self.segments.push(segment);
        }

        let mut labels = Vec::new();
        for symbol in elf.symbols().filter(|symbol| !symbol.is_undefined()) {
            let name = symbol.name()?;
            let (address, size) = (symbol.address() as u32, symbol.size() as u32);
            if name.is_empty() || symbol.kind() == SymbolKind::File {
                continue;
            }
            if symbol.is_global() || !self.symbols.contains_key(name) {
                self.symbols
                    .insert(name.to_owned(), Symbol { address, size });
            }
            if let Some(segment) = symbol.section_index().and_then(|index| code.get(&index))
                && segment.contains(&address)
            {
                let end = match size {
                    0 => segment.end,
                    _ => address.saturating_add(size),
                };
                let is_code = symbol.kind() != SymbolKind::Data;
                labels.push((address, alias_rank(name, size), name, end, is_code));
            }
        }

        labels.sort_unstable();
        labels.dedup_by_key(|label| label.0);
        for (index, &(address, _, name, end, is_code)) in labels.iter().enumerate() {
            let next = labels.get(index + 1).map_or(end, |label| label.0);
            if is_code {
                self.functions.push(Function {
                    name: name.to_owned(),
                    addresses: address..end.min(next),
                });
            }
        }
        Ok(())
    }

    pub fn symbol(&self, name: &str) -> Option<Symbol> {
        self.symbols.get(name).copied()
    }

    /// Every symbol whose name has this prefix, by the rest of its name, in no order.
    pub fn symbols_after<'a>(&'a self, prefix: &'a str) -> impl Iterator<Item = (&'a str, Symbol)> {
        self.symbols
            .iter()
            .filter_map(move |(name, symbol)| Some((name.strip_prefix(prefix)?, *symbol)))
    }

    /// The function that holds this address.
    pub fn function_at(&self, address: u32) -> Option<&Function> {
        let after = self
            .functions
            .partition_point(|function| function.addresses.start <= address);
        let function = &self.functions[after.checked_sub(1)?];
        function.addresses.contains(&address).then_some(function)
    }

    /// The code, constants or initial data at an address.
    pub fn read(&self, address: u32, length: usize) -> Option<&[u8]> {
        let mut segments = self.segments.iter();
        let segment = segments.find(|segment| segment.addresses().contains(&address))?;
        segment.bytes[(address - segment.address) as usize..].get(..length)
    }

    /// Whether the test driver is linked in.
    pub fn is_probe(&self) -> bool {
        self.has_module(PROBE)
    }

    /// Whether the module was installed and not switched off.
    pub fn has_module(&self, name: &str) -> bool {
        self.symbol(&format!("pdrt_module__{name}"))
            .is_some_and(|symbol| symbol.address == 1)
    }
}

/// Orders the names of one address, the most telling first. A hooked name points at our function,
/// and the linker script's markers point at whatever follows them.
fn alias_rank(name: &str, size: u32) -> (bool, bool) {
    let is_marker = name.contains("Segment") || name.ends_with("_start") || name.ends_with("_end");
    let is_alias = !name.starts_with("pdrt_") || name.starts_with("pdrt_next_");
    (size == 0 && is_marker, is_alias)
}

/// The ROM of the version in `ROMID`, as for the game's make, or else the one built last.
fn rom_of_checkout(root: &Path) -> Result<PathBuf> {
    let romid = env::var_os("ROMID").filter(|romid| !romid.is_empty());
    let builds = fs::read_dir(root.join("build")).into_iter().flatten();
    builds
        .flatten()
        .filter(|build| romid.as_ref().is_none_or(|id| *id == build.file_name()))
        .map(|build| build.path().join("pd.z64"))
        .filter_map(|rom| Some((rom.metadata().ok()?.modified().ok()?, rom)))
        .max()
        .map(|(_, rom)| rom)
        .with_context(|| {
            let version = romid.as_ref().and_then(|id| id.to_str()).unwrap_or("*");
            format!(
                "{} has no build/{version}/pd.z64: build the game first, as its README says",
                root.display()
            )
        })
}
