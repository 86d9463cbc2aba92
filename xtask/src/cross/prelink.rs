//! Linking a crate into one small object that clashes with nothing in the game.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, bail};
use object::{Object, ObjectSymbol};

use super::write_if_changed;
use crate::host::{self, Run};

/// An import named `IMPORT_PREFIX` + `f` becomes one of the game's `f`, out of sight of LLVM and
/// of Rust's own library.
const IMPORT_PREFIX: &str = "pdrt_import_";

/// Functions that both Rust's library and the game define, with different results.
const CLASHING: [&str; 10] = [
    "acosf", "asinf", "atan2f", "ceil", "ceilf", "cosf", "floor", "floorf", "sinf", "sqrtf",
];

/// Links what the exports of `code` reach into `output`, and hides every other name: the game
/// links with `-z muldefs`, so a clash there would pass silently.
pub fn prelink(code: &Path, builtins: &Path, export_prefix: &str, output: &Path) -> Result<()> {
    let exports = symbols(&fs::read(code)?, |symbol| {
        symbol.is_global()
            && !symbol.is_undefined()
            && symbol
                .name()
                .is_ok_and(|name| name.starts_with(export_prefix))
    })?;
    let script = code.with_file_name("fold.ld");
    write_if_changed(&script, include_str!("fold.ld"))?;

    let linked = code.with_extension("linked.o");
    host::tool("mips-linux-gnu-ld")?
        .args(["-r", "--gc-sections", "--entry=0", "-T"])
        .arg(&script)
        .args(exports.iter().map(|name| format!("--undefined={name}")))
        .arg("-o")
        .args([&linked, code, builtins])
        .read()?;

    let elf = fs::read(&linked)?;
    let defined = symbols(&elf, |symbol| !symbol.is_undefined())?;
    if let Some(name) = defined
        .iter()
        .find(|name| CLASHING.contains(&name.as_str()))
    {
        bail!(
            "`{name}` would be Rust's, not the game's: import it with #[link_name = \"{IMPORT_PREFIX}{name}\"]"
        );
    }
    let mut import_options = Vec::new();
    for import in imports(&elf)? {
        let name = import.strip_prefix(IMPORT_PREFIX).unwrap_or(&import);
        if name != import {
            import_options.push(format!("--redefine-sym={import}={name}"));
        }
        // `ld` keeps the imports of the code that it dropped.
        import_options.push(format!("--strip-unneeded-symbol={name}"));
    }
    host::tool("mips-linux-gnu-objcopy")?
        .args(
            exports
                .iter()
                .map(|name| format!("--keep-global-symbol={name}")),
        )
        .args(import_options)
        .args([&linked, output])
        .read()
        .map(drop)
}

/// The symbols that an object uses and doesn't define, sorted.
pub fn imports(elf: &[u8]) -> Result<Vec<String>> {
    symbols(elf, |symbol| symbol.is_undefined())
}

fn symbols(elf: &[u8], wanted: impl Fn(&object::Symbol) -> bool) -> Result<Vec<String>> {
    let file = object::File::parse(elf).context("reading an object")?;
    let mut names = file
        .symbols()
        .filter(wanted)
        .map(|symbol| Ok(symbol.name()?.to_owned()))
        .collect::<Result<Vec<_>>>()?;
    names.retain(|name| !name.is_empty());
    names.sort();
    Ok(names)
}
