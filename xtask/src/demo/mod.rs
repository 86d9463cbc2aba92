//! Builds the sample game's two ROMs: without the runtime, and with the objects that users get.

mod compile;
mod rooms;

use std::fs;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use crate::cross::{Build, Object, Unit};
use crate::host::{self, Run};
use crate::workspace::Workspace;

/// The modules that the sample game is linked with.
const MODULES: [&str; 3] = ["core", "ai", "rooms"];

/// Where the rooms start in a ROM. The boot code and the program come before them.
const ROOMS_ROM_OFFSET: usize = 0x4_0000;
/// Flash carts load whole sectors.
const SECTOR_BYTES: usize = 512;

/// The sample game's Rust. All its globals stay: `_start`, what C calls, and `defmt`'s strings.
const RUST: Unit = Unit {
    name: "demo",
    package: "demo",
    features: "",
    export_prefix: "",
};

/// One link of the sample game.
#[derive(Clone, Debug)]
pub struct Image {
    /// The ROM.
    pub rom: PathBuf,
    /// Its symbols, and with them the text of its log.
    pub elf: PathBuf,
}

/// Links the sample game without the runtime, then with it. `objects` are the runtime's, from `build`.
pub fn build(workspace: &Workspace, build: &mut Build, objects: &[Object]) -> Result<[Image; 2]> {
    let modules: Vec<_> = objects
        .iter()
        .filter(|object| MODULES.contains(&object.name.as_str()))
        .collect();
    let rust = build.object(RUST)?.path;
    let out = workspace.cross_dir().join("demo");
    let mut c = compile::compile(workspace, &modules, &out).context("compiling the sample game")?;
    c.with
        .extend(modules.iter().map(|module| module.path.clone()));

    let rooms = rooms::pack();
    let image = |name: &str, inputs: &[PathBuf]| {
        let elf = out.join(format!("{name}.elf"));
        link(workspace.root(), &rust, inputs, &elf)
            .and_then(|()| pack(&elf, &rooms))
            .map(|rom| Image { rom, elf })
            .with_context(|| format!("linking the sample game {name} the runtime"))
    };
    Ok([image("without", &c.without)?, image("with", &c.with)?])
}

/// Becomes `pdrt demo`, so that its exit status is ours. Returns only if Cargo can't be started.
pub fn play(workspace: &Workspace, options: &[String]) -> Result<()> {
    let error = host::cargo()
        .current_dir(workspace.root())
        .args(["run", "--package", "pdrt", "--", "demo"])
        .args(options)
        .exec();
    Err(error).context("starting cargo")
}

fn link(root: &Path, rust: &Path, inputs: &[PathBuf], elf: &Path) -> Result<()> {
    let mut ld = host::tool("mips-linux-gnu-ld")?;
    for script in ["n64-sys/link.ld", "demo/link.ld"] {
        ld.arg("-T").arg(root.join(script));
    }
    // `--nmagic` keeps the sections from being padded to pages.
    ld.args([
        "--nmagic",
        &format!("--defsym=demo_rooms_rom_offset={ROOMS_ROM_OFFSET}"),
        "-o",
    ])
    .args([elf, rust])
    .args(inputs)
    .read()
    .map(drop)
}

fn pack(elf: &Path, rooms: &[u8]) -> Result<PathBuf> {
    // nust64 puts the whole file in the ROM, and names the ROM after it.
    let stripped = elf.with_extension("stripped");
    let path = elf.with_extension("z64");
    host::tool("mips-linux-gnu-objcopy")?
        .arg("--strip-all")
        .args([elf, &stripped])
        .read()?;
    host::tool("nust64")?
        .args(["--name", "PDRT SAMPLE", "--elf"])
        .arg(&stripped)
        .read()?;

    let mut rom = fs::read(&path)?;
    ensure!(
        rom.len() <= ROOMS_ROM_OFFSET,
        "the program has grown past the rooms: raise ROOMS_ROM_OFFSET"
    );
    rom.resize(ROOMS_ROM_OFFSET, 0);
    rom.extend(rooms);
    rom.resize(rom.len().next_multiple_of(SECTOR_BYTES), 0);
    fs::write(&path, rom)?;
    Ok(path)
}
