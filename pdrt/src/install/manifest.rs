//! The manifests in `linker/modules`: the one list of what the runtime hooks and edits.

use std::collections::BTreeMap;

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

/// Files by name, as in [`crate::payload::FILES`].
pub type Payload<'a> = &'a [(&'a str, &'a [u8])];

/// Names of functions or tables, by the game's file that defines them.
pub type ByFile = BTreeMap<String, Vec<String>>;

/// The module that holds the test driver.
pub const PROBE: &str = "probe";

/// One module's manifest. Serialised, it is what the check in the user's build reads.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
pub struct Module {
    #[serde(skip_deserializing)]
    pub name: String,
    /// The macro in the configuration header. A module without one is always on.
    pub switch: Option<String>,
    segment: Segment,
    needs: Vec<String>,
    pub shims: Vec<String>,
    pub hooks: ByFile,
    stands_for: ByFile,
    paths: Vec<FastPath>,
    #[serde(skip_serializing)]
    pub edits: Vec<Edit>,
    /// What the edits look like once made, for the check to find.
    #[serde(skip_deserializing)]
    passages: ByFile,
    #[serde(skip_deserializing)]
    hashes: BTreeMap<String, String>,
}

#[derive(Clone, Copy, Debug, Default, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
enum Segment {
    #[default]
    Lib,
    Game,
}

#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
struct FastPath {
    name: String,
    id: Option<u32>,
    #[serde(default)]
    stands_for: ByFile,
    /// As `stands_for`, with every function that these can reach.
    #[serde(default)]
    with_callees: ByFile,
    /// Globals that no new or changed code may mention.
    #[serde(default)]
    only_users_of: Vec<String>,
}

/// Lines to add around one line of one of the game's files.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Edit {
    pub file: String,
    /// The whole line, whitespace and comments aside.
    pub find: Option<String>,
    /// Or only how it starts, in the first column.
    pub starts: Option<String>,
    /// Take the first match below this line, where there are several.
    pub below: Option<String>,
    pub before: Option<String>,
    pub replace: Option<String>,
    pub after: Option<String>,
    /// The module that the lines are conditional on.
    #[serde(skip)]
    pub module: Option<String>,
}

#[derive(Deserialize)]
struct BaseEdits {
    edits: Vec<Edit>,
}

/// A text file of the payload.
pub fn text<'a>(payload: Payload<'a>, name: &str) -> Result<&'a str> {
    let (_, bytes) = payload
        .iter()
        .find(|(each, _)| *each == name)
        .with_context(|| format!("this pdrt was built without linker/{name}"))?;
    str::from_utf8(bytes).with_context(|| format!("linker/{name}"))
}

/// The edits that every install makes.
pub fn base_edits(payload: Payload) -> Result<Vec<Edit>> {
    let base: BaseEdits =
        toml::from_str(text(payload, "build/edits.toml")?).context("linker/build/edits.toml")?;
    Ok(base.edits)
}

/// Every module of the payload.
pub fn modules(payload: Payload) -> Result<Vec<Module>> {
    payload
        .iter()
        .filter_map(|(file, _)| file.strip_prefix("modules/")?.strip_suffix(".toml"))
        .map(|name| Module::load(payload, name))
        .collect()
}

impl Module {
    fn load(payload: Payload, name: &str) -> Result<Self> {
        let file = format!("modules/{name}.toml");
        let mut module: Self =
            toml::from_str(text(payload, &file)?).with_context(|| format!("linker/{file}"))?;
        module.name = name.to_owned();
        module.shims.insert(0, format!("{name}_layout.c"));
        for edit in &mut module.edits {
            edit.module = Some(name.to_owned());
            let passages = module.passages.entry(edit.file.clone()).or_default();
            passages.extend(edit.passages());
        }
        module.hashes = text(payload, &format!("modules/{name}.sha"))?
            .lines()
            .filter_map(|line| line.split_once(' '))
            .map(|(hash, item)| (item.to_owned(), hash.to_owned()))
            .collect();
        Ok(module)
    }

    /// Each hooked function, with its file.
    pub fn each_hook(&self) -> impl Iterator<Item = (&str, &str)> {
        each_name(&self.hooks)
    }

    /// Whether the hashes were recorded for exactly what the manifest now names.
    #[cfg(test)]
    pub fn is_recorded(&self) -> bool {
        let paths = self.paths.iter().map(|path| &path.stands_for);
        let definitions = paths
            .chain([&self.stands_for])
            .flat_map(each_name)
            .map(|(file, name)| format!("definition {file} {name}"));
        let signatures = self
            .each_hook()
            .map(|(file, name)| format!("signature {file} {name}"));
        let wide = self.paths.iter().flat_map(|path| {
            let callees =
                each_name(&path.with_callees).map(|(file, name)| format!("callees {file} {name}"));
            callees.chain(
                path.only_users_of
                    .iter()
                    .map(|name| format!("users {name}")),
            )
        });
        let items: std::collections::BTreeSet<_> =
            definitions.chain(signatures).chain(wide).collect();
        items.iter().eq(self.hashes.keys())
    }
}

fn each_name(by_file: &ByFile) -> impl Iterator<Item = (&str, &str)> {
    by_file
        .iter()
        .flat_map(|(file, names)| names.iter().map(move |name| (&**file, &**name)))
}
