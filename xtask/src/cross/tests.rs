//! The steps after the compiler, on assembly of our own and with the real tools.

use std::fs;
use std::path::PathBuf;

use anyhow::Result;
use object::{Object, ObjectSymbol};
use tempfile::TempDir;

use super::compiler::Compiler;
use super::{pad, prelink};
use crate::scan::{Fault, scan};
use crate::workspace::Workspace;

/// Global functions, each in a section of its own as rustc puts them. Semicolons separate statements.
fn assembly(functions: &[(&str, &str)]) -> String {
    let function = |&(name, body): &(&str, &str)| {
        let body = body.replace("; ", "\n\t");
        format!(
            "\t.section .text.{name},\"ax\"\n\t.set noreorder\n\t.globl {name}\n\t.type {name},@function\n{name}:\n\t{body}\n"
        )
    };
    functions.iter().map(function).collect()
}

fn assemble(folder: &TempDir, name: &str, text: &str) -> PathBuf {
    let source = folder.path().join(name).with_extension("s");
    fs::write(&source, text).unwrap();
    let object = source.with_extension("o");
    Compiler::new(&Workspace::locate().unwrap())
        .unwrap()
        .assemble(&source, &object)
        .unwrap();
    object
}

fn link(code: &str, builtins: &[(&str, &str)]) -> Result<Vec<u8>> {
    let folder = TempDir::with_prefix("a $folder's name")?;
    let output = folder.path().join("module.o");
    let builtins = assemble(&folder, "builtins", &assembly(builtins));
    prelink::prelink(
        &assemble(&folder, "code", code),
        &builtins,
        "pdrt_",
        &output,
    )?;
    Ok(fs::read(output)?)
}

#[test]
fn the_scan_names_hazards_and_padding_removes_them() {
    let code = assembly(&[
        (
            "pdrt_cube",
            "mult $4, $4; mflo $2; mult $2, $4; jr $ra; mflo $2",
        ),
        (
            "pdrt_scale",
            "mul.s $f0, $f12, $f14; mul.s $f0, $f0, $f0; jr $ra; nop",
        ),
    ]);
    let findings = scan(&link(&code, &[]).unwrap()).unwrap();
    let found: Vec<_> = findings
        .iter()
        .map(|found| (found.function.as_str(), found.offset, found.fault))
        .collect();
    assert_eq!(
        found,
        [
            ("pdrt_cube", 8, Fault::HiLoOverwritten),
            ("pdrt_cube", 16, Fault::HazardInDelaySlot),
            ("pdrt_scale", 4, Fault::MultiplyAfterFloatMultiply),
        ]
    );
    assert_eq!(scan(&link(&pad::pad(&code), &[]).unwrap()).unwrap(), []);
}

#[test]
fn only_exports_stay_global_and_imports_bind_to_the_game() {
    let code = assembly(&[
        ("pdrt_run", "jal memcpy; nop; j pdrt_import_sinf; nop"),
        ("unused", "j elsewhere; nop"),
    ]);
    let elf = link(&code, &[("memcpy", "jr $ra; nop"), ("sinf", "jr $ra; nop")]).unwrap();
    assert_eq!(prelink::imports(&elf).unwrap(), ["sinf"]);

    let file = object::File::parse(&*elf).unwrap();
    let is_global = |name| file.symbol_by_name(name).map(|symbol| symbol.is_global());
    assert_eq!(
        ["pdrt_run", "memcpy", "unused"].map(is_global),
        [Some(true), Some(false), None]
    );
}

#[test]
fn rusts_version_of_a_game_function_is_refused() {
    let error = link(
        &assembly(&[("pdrt_run", "j atan2f; nop")]),
        &[("atan2f", "jr $ra; nop")],
    )
    .unwrap_err();
    assert!(error.to_string().contains("pdrt_import_atan2f"), "{error}");
}
