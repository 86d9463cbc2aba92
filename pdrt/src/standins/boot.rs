//! The boot code: libdragon's public-domain `compat` IPL3, which the `nust64` tool carries.

use std::fs;
use std::ops::Range;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use object::write::Object;
use object::{Architecture, BinaryFormat, Endianness, SectionKind};

const IPL3_IN_ROM: Range<usize> = 0x40..0x1000;

/// Has `nust64` make a ROM of an empty program, since only its executable has the boot code.
pub fn ipl3() -> Result<Vec<u8>> {
    let folder = tempfile::tempdir().context("cannot make a temporary folder")?;
    let elf = folder.path().join("empty.elf");
    fs::write(&elf, empty_program()?).with_context(|| format!("cannot write {}", elf.display()))?;
    make_rom(&elf)?;
    let rom = fs::read(elf.with_extension("z64")).context("nust64 wrote no ROM")?;
    let ipl3 = rom.get(IPL3_IN_ROM).context("nust64 wrote a short ROM")?;
    Ok(ipl3.to_vec())
}

fn empty_program() -> Result<Vec<u8>> {
    let mut elf = Object::new(BinaryFormat::Elf, Architecture::Mips, Endianness::Big);
    let boot = elf.add_section(Vec::new(), b".boot".into(), SectionKind::Text);
    elf.append_section_data(boot, &[0; 4], 4);
    Ok(elf.write()?)
}

fn make_rom(elf: &Path) -> Result<()> {
    let tool = xtask::host::find("nust64")
        .context("nust64, which has the boot code, is missing: run `cargo install nust64`")?;
    let output = Command::new(&tool)
        .args(["--libdragon", "compat", "--elf"])
        .arg(elf)
        .output()
        .with_context(|| format!("cannot start {}", tool.display()))?;
    let complaint = String::from_utf8_lossy(&output.stderr);
    ensure!(output.status.success(), "nust64 failed: {complaint}");
    Ok(())
}
