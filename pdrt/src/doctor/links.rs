//! Whether the link did what the hook list asks, and left nothing that needs the TLB.

use std::collections::HashMap;
use std::ops::Range;

use super::Finding;
use super::code::{self, Use};
use crate::game::{BuiltGame, Function};
use crate::install::manifest::{Module, PROBE};

const SECTION_KINDS: [&str; 4] = ["text", "rodata", "data", "bss"];
/// Where the unmodified game maps its `lib` and `game` segments.
const MAPPED: [Range<u32>; 2] = [0x7000_0000..0x7040_0000, 0x7f00_0000..0x7f40_0000];
/// `boot` runs under a mapping that is dropped as soon as it has returned.
const MAY_USE_MAPPING: &str = "boot";

/// Where a module's code and data lie.
fn extent(game: &BuiltGame, module: &str) -> Vec<Range<u32>> {
    let marker = |kind, end| Some(game.symbol(&format!("pdrt_{module}_{kind}_{end}"))?.address);
    SECTION_KINDS
        .iter()
        .filter_map(|kind| Some(marker(kind, "start")?..marker(kind, "end")?))
        .collect()
}

fn references(game: &BuiltGame, function: &Function) -> Vec<(Use, u32)> {
    let Range { start, end } = function.addresses;
    let code = game.read(start, (end - start) as usize);
    code::references(start, code.unwrap_or_default())
}

pub fn hooks(game: &BuiltGame, modules: &[Module]) -> Vec<Finding> {
    let live: Vec<_> = modules
        .iter()
        .filter(|module| game.has_module(&module.name))
        .collect();
    let address = |name: &str| game.symbol(name).map(|symbol| symbol.address);
    let mut findings = Vec::new();
    let mut originals = HashMap::new();

    for module in &live {
        let mut problems = Vec::new();
        for (_, name) in module.each_hook() {
            let is_probed = game.is_probe() && address(&format!("pdrt_next_{name}")).is_some();
            let (from, to) = match (module.name == PROBE, is_probed) {
                (true, _) => (name.to_owned(), format!("pdrt_probe_{name}")),
                (false, true) => (format!("pdrt_next_{name}"), format!("pdrt_{name}")),
                (false, false) => (name.to_owned(), format!("pdrt_{name}")),
            };
            match address(&format!("pdrt_game_{name}")) {
                Some(original) if address(&to).is_some_and(|to| address(&from) == Some(to)) => {
                    originals.insert(original, name);
                }
                _ => problems.push(Finding::Problem(format!(
                    "{}: {name} does not lead to {to}; run `pdrt install` and build again",
                    module.name
                ))),
            }
        }
        if problems.is_empty() {
            let bytes: usize = extent(game, &module.name).iter().map(Range::len).sum();
            let count = module.each_hook().count();
            let text = format!("{}: hooks in place: {count}; {bytes} bytes", module.name);
            findings.push(Finding::Fine(text));
        }
        findings.extend(problems);
    }

    let ours: Vec<_> = live.iter().flat_map(|it| extent(game, &it.name)).collect();
    findings.extend(bypasses(game, &originals, &ours));
    findings
}

/// Calls of, and pointers to, a hooked function's original that don't come from the runtime.
fn bypasses(game: &BuiltGame, originals: &HashMap<u32, &str>, ours: &[Range<u32>]) -> Vec<Finding> {
    let is_ours = |address: u32| ours.iter().any(|range| range.contains(&address));
    let mut found = Vec::new();
    for function in game
        .functions
        .iter()
        .filter(|it| !is_ours(it.addresses.start))
    {
        for (_, target) in references(game, function) {
            if let Some(name) = originals.get(&target)
                && target != function.addresses.start
            {
                found.push(format!("{} reaches {name} past its hook", function.name));
            }
        }
    }
    for segment in &game.segments {
        for (address, word) in code::words(segment.address, &segment.bytes) {
            if let Some(name) = originals.get(&word)
                && !is_ours(address)
            {
                found.push(format!(
                    "a pointer at {address:#x} reaches {name} past its hook"
                ));
            }
        }
    }
    problems_or(found, "no call or pointer gets past a hook")
}

pub fn mapped_addresses(game: &BuiltGame) -> Vec<Finding> {
    if !game.has_module("physical") {
        return Vec::new();
    }
    let is_mapped = |address: u32| MAPPED.iter().any(|range| range.contains(&address));
    let mut found: Vec<_> = (game.segments.iter())
        .filter(|segment| is_mapped(segment.address))
        .map(|it| format!("{} is linked at the TLB address {:#x}", it.name, it.address))
        .collect();
    for function in game
        .functions
        .iter()
        .filter(|it| it.name != MAY_USE_MAPPING)
    {
        let mut references = references(game, function).into_iter();
        if let Some((_, address)) = references.find(|&(how, at)| how != Use::Value && is_mapped(at))
            && !is_mapped(function.addresses.start)
        {
            let name = &function.name;
            found.push(format!("{name} uses the TLB address {address:#x}"));
        }
    }
    problems_or(found, "no TLB address is left")
}

fn problems_or(mut problems: Vec<String>, fine: &str) -> Vec<Finding> {
    if problems.is_empty() {
        return vec![Finding::Fine(fine.into())];
    }
    problems.dedup();
    problems.into_iter().map(Finding::Problem).collect()
}
