//! A toy game and toy modules, from `tests/toy`, with the real make fragment and check.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use std::sync::LazyLock;

use anyhow::Result;
use flate2::Compression;
use flate2::read::DeflateEncoder;
use object::{Object, ObjectSection};
use tempfile::TempDir;
use walkdir::WalkDir;

use super::super::{Report, Selection, install, uninstall};
use crate::doctor::cic_6105_checksum;
use crate::game::BuiltGame;
use crate::payload;

pub const TOY: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/toy");
pub const BUILD_FILES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../linker/build");

pub type Files = BTreeMap<String, Vec<u8>>;

/// Every file and, with a `/` at its end, every folder.
fn files_under(root: &Path) -> Files {
    let entries = WalkDir::new(root).min_depth(1).into_iter();
    let entry = |entry: walkdir::DirEntry| {
        let name = entry.path().strip_prefix(root).unwrap().display();
        match entry.file_type().is_dir() {
            true => (format!("{name}/"), Vec::new()),
            false => (name.to_string(), fs::read(entry.path()).unwrap()),
        }
    };
    entries.map(Result::unwrap).map(entry).collect()
}

pub fn succeed(command: &mut Command) -> String {
    let output = command.output().unwrap();
    let errors = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success(), "{command:?}: {errors}");
    String::from_utf8(output.stdout).unwrap()
}

fn toy_payload() -> Files {
    let mut files = files_under(Path::new(TOY));
    files.retain(|name, _| !name.starts_with("game/") && !name.ends_with('/'));
    let real = payload::FILES
        .iter()
        .filter(|it| it.0.starts_with("build/"));
    files.extend(real.map(|&(name, bytes)| (name.to_owned(), bytes.to_vec())));

    let scratch = TempDir::new().unwrap();
    let at = |name: &str| scratch.path().join(name);
    let assemble = ["-march=vr4300", "/dev/null", "-o"];
    succeed(
        Command::new("mips-linux-gnu-as")
            .args(assemble)
            .arg(at("empty.o")),
    );
    for module in ["ai", "core", "physical", "probe"] {
        let manifest = at(&format!("{module}.toml"));
        fs::write(&manifest, &files[&format!("modules/{module}.toml")]).unwrap();
        let check = format!("{BUILD_FILES}/check.py");
        let record = ["-B", &check, "record", &format!("{TOY}/game")];
        succeed(Command::new("python3").args(record).arg(&manifest));
        let hashes = fs::read(manifest.with_extension("sha")).unwrap();
        files.insert(format!("modules/{module}.sha"), hashes);
        files.insert(
            format!("objects/{module}.o"),
            fs::read(at("empty.o")).unwrap(),
        );
        files.insert(format!("shim/{module}_layout.c"), Vec::new());
    }
    files
}

pub fn payload() -> Vec<(&'static str, &'static [u8])> {
    static FILES: LazyLock<Files> = LazyLock::new(toy_payload);
    FILES
        .iter()
        .map(|(name, bytes)| (&**name, &**bytes))
        .collect()
}

/// A checkout of the toy game, in a folder whose name is awkward for make and the shell.
pub struct Toy {
    pub root: PathBuf,
    _folder: TempDir,
}

impl Toy {
    pub fn empty() -> Self {
        let folder = TempDir::new().unwrap();
        let root = folder.path().join("Joanna's $mod");
        fs::create_dir(&root).unwrap();
        Self {
            root,
            _folder: folder,
        }
    }

    pub fn new() -> Self {
        let toy = Self::empty();
        let files = files_under(&Path::new(TOY).join("game"));
        for (name, bytes) in files.iter().filter(|(name, _)| !name.ends_with('/')) {
            toy.write(&name.replace("gitignore", ".gitignore"), bytes);
        }
        toy
    }

    pub fn installed(selection: Selection) -> Self {
        let toy = Self::new();
        toy.install(selection).unwrap();
        toy
    }

    pub fn install(&self, selection: Selection) -> Result<Report> {
        install(&self.root, &payload(), selection)
    }

    pub fn uninstall(&self) -> Result<Report> {
        uninstall(&self.root, &payload())
    }

    pub fn files(&self) -> Files {
        files_under(&self.root)
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.root.join(name)).unwrap()
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        let path = self.root.join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    }

    pub fn edit(&self, name: &str, from: &str, to: &str) {
        let text = self.read(name);
        assert!(text.contains(from), "{name} has no {from:?}");
        self.write(name, text.replacen(from, to, 1));
    }

    pub fn command(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command.current_dir(&self.root);
        command.env_remove("ROMID").env_remove("MAKEFLAGS");
        command
    }

    pub fn try_make(&self, arguments: &[&str]) -> Output {
        self.command("make").args(arguments).output().unwrap()
    }

    /// Builds, and returns what pdrt said.
    pub fn make(&self, arguments: &[&str]) -> Vec<String> {
        let output = succeed(self.command("make").arg("-j4").args(arguments));
        let said = output.lines().filter_map(|it| it.strip_prefix("pdrt: "));
        said.map(str::to_owned).collect()
    }

    pub fn elf(&self) -> Vec<u8> {
        fs::read(self.root.join("build/ntsc-final/stage1.elf")).unwrap()
    }

    /// Packs the ELF into a ROM with the game's layout, and opens the pair.
    pub fn pack(&self) -> BuiltGame {
        let elf = self.elf();
        let elf = object::File::parse(&*elf).unwrap();
        let section = |name| elf.section_by_name(name).unwrap().data().unwrap();
        let zip = |bytes: &[u8]| {
            let mut zip = vec![0x11, 0x73, 0, 0, 0];
            let mut deflated = DeflateEncoder::new(bytes, Compression::fast());
            std::io::copy(&mut deflated, &mut zip).unwrap();
            zip
        };
        let (lib, page) = (section(".lib"), zip(section(".game")));
        let table = [8, 10 + page.len() as u32].map(u32::to_be_bytes);

        let mut rom = vec![0; 0x10_1000];
        for (offset, bytes) in [
            (0, section(".romheader")),
            (0x1000, &lib[..0x2000]),
            (0x3000, &zip(&lib[0x2000..])),
            (0x5000, &zip(section(".data"))),
            (0x6000, table.as_flattened()),
            (0x600a, &page),
        ] {
            rom[offset..][..bytes.len()].copy_from_slice(bytes);
        }
        let checksum = cic_6105_checksum(&rom);
        rom[0x10..0x18].copy_from_slice(&checksum);
        self.write("build/ntsc-final/pd.z64", rom);
        BuiltGame::open(&self.root).unwrap()
    }
}
