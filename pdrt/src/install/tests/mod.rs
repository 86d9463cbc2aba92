//! Install, the user's build and doctor, from end to end on a toy game.

mod build;
mod doctor;
mod files;
mod toy;

use std::process::Command;

use super::manifest;
use crate::payload;

#[test]
fn every_module_has_its_hashes_recorded() {
    let modules = manifest::modules(payload::FILES).unwrap();
    assert!(!modules.is_empty());
    for module in modules {
        let name = &module.name;
        assert!(module.is_recorded(), "run `check.py record` on {name}.toml");
    }
}

#[test]
fn every_switch_is_in_the_configuration_header() {
    let header = manifest::text(payload::FILES, "build/config.h").unwrap();
    let modules = manifest::modules(payload::FILES).unwrap();
    for switch in modules.iter().filter_map(|module| module.switch.as_ref()) {
        assert!(header.contains(&format!("#define {switch} ")), "{switch}");
    }
}

#[test]
fn the_check_passes_its_own_tests() {
    let unittest = ["-B", "-m", "unittest", "discover", "-s", "tests"];
    let mut python = Command::new("python3");
    toy::succeed(python.args(unittest).current_dir(toy::BUILD_FILES));
}
