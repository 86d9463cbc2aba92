//! Compiles the sample game's C, without and with the hooks, and the runtime's shims against it.

use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};

use crate::cross::Object;
use crate::host::{self, Run};
use crate::workspace::{Workspace, files_under};

/// Optimised for size, as the real game is.
const FLAGS: &str = "-march=vr4300 -mabi=32 -mfix4300 -mno-abicalls -fno-PIC -G0 -Os -std=gnu11 \
    -ffreestanding -fno-strict-aliasing -Wall -Werror";

/// What is compiled, or read by what generates the hooks.
const INPUTS: [&str; 3] = ["demo/game", "linker/shim", "linker/build"];

/// The linker's inputs for each link, apart from the Rust objects.
pub struct Compiled {
    pub without: Vec<PathBuf>,
    pub with: Vec<PathBuf>,
}

/// One run of the compiler.
#[derive(Hash)]
struct Job {
    source: PathBuf,
    output: PathBuf,
    forced_header: Option<PathBuf>,
}

/// Compiles everything into `out`, or nothing if no input has changed.
pub fn compile(workspace: &Workspace, modules: &[&Object], out: &Path) -> Result<Compiled> {
    let root = workspace.root();
    let job = |folder: &str, source: &Path, forced_header| Job {
        output: out
            .join(folder)
            .join(source.file_name().unwrap_or_default())
            .with_extension("o"),
        source: source.into(),
        forced_header,
    };
    let (mut without, mut with) = (Vec::new(), Vec::new());
    for source in files_under(&root.join("demo/game"))? {
        if let Some(name) = source
            .file_name()
            .filter(|_| source.extension() == Some("c".as_ref()))
        {
            let hooks = out.join("hooks").join(name).with_extension("h");
            without.push(job("without", &source, None));
            with.push(job("with", &source, Some(hooks)));
        }
    }

    let mut manifests = serde_json::Map::new();
    for module in modules {
        let path = root.join(format!("linker/modules/{}.toml", module.name));
        let manifest: serde_json::Value = toml::from_str(&fs::read_to_string(&path)?)
            .with_context(|| path.display().to_string())?;
        for shim in manifest["shims"]
            .as_array()
            .into_iter()
            .flatten()
            .filter_map(|name| name.as_str())
        {
            with.push(job("shim", &root.join("linker/shim").join(shim), None));
        }
        with.push(job("shim", &module.layout_path, None));
        manifests.insert(module.name.clone(), manifest);
    }
    let chosen =
        serde_json::json!({ "all_names": workspace.modules()?, "modules": manifests }).to_string();

    let script = root.join("demo/hooks.py");
    let mut inputs: Vec<_> = modules
        .iter()
        .map(|module| module.layout_path.clone())
        .collect();
    inputs.push(script.clone());
    for folder in INPUTS {
        inputs.extend(files_under(&root.join(folder))?);
    }
    let mut hasher = DefaultHasher::new();
    (FLAGS, &chosen, &without, &with).hash(&mut hasher);
    for input in inputs {
        fs::read(input)?.hash(&mut hasher);
    }

    let hooks = out.join("hooks.ld");
    let stamp = out.join(format!("compiled-{:016x}", hasher.finish()));
    if !stamp.exists() {
        if out.exists() {
            fs::remove_dir_all(out)?;
        }
        fs::create_dir_all(out)?;
        fs::write(out.join("modules.json"), chosen)?;
        host::tool("python3")?
            .env("PYTHONPATH", root.join("linker/build"))
            .arg("-B")
            .args([&script, &root.join("demo/game"), out])
            .read()?;
        gcc(root, out)?
            .args(["-E", "-P", "-o"])
            .args([&hooks, &out.join("link.h")])
            .read()?;
        for job in without.iter().chain(&with) {
            job.run(gcc(root, out)?)?;
        }
        fs::write(stamp, "")?;
    }

    let outputs = |jobs: Vec<Job>| jobs.into_iter().map(|job| job.output);
    Ok(Compiled {
        without: outputs(without).collect(),
        with: outputs(with).chain([hooks]).collect(),
    })
}

fn gcc(root: &Path, out: &Path) -> Result<Command> {
    let mut gcc = host::tool("mips-linux-gnu-gcc")?;
    gcc.args(FLAGS.split_whitespace()).arg("-I").arg(out);
    for folder in ["demo/game/include", "linker/shim", "linker/build"] {
        gcc.arg("-I").arg(root.join(folder));
    }
    Ok(gcc)
}

impl Job {
    fn run(&self, mut gcc: Command) -> Result<()> {
        fs::create_dir_all(self.output.parent().context("an object has no folder")?)?;
        if let Some(header) = &self.forced_header {
            gcc.arg("-include").arg(header);
        }
        gcc.arg("-c")
            .arg(&self.source)
            .arg("-o")
            .arg(&self.output)
            .read()
            .map(drop)
    }
}
