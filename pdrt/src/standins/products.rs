//! What the game's build makes from each asset.
//!
//! Its makefile does not know that animations, textures and sequences come from files, and goes by
//! dates for the rest. Deleting the products is the only sure way to have them made again.

use super::checkout::{ASSETS, BUILD, EXTRACTED};

/// Made from every asset.
const LINKED: [&str; 3] = ["stage1.elf", "stage1.bin", "pd.z64"];

/// Paths from the checkout's root, as `asset` is.
pub fn of(asset: &str) -> impl Iterator<Item = String> {
    compiled(asset)
        .into_iter()
        .chain(LINKED.map(String::from))
        .map(|product| format!("{BUILD}/{product}"))
}

fn compiled(asset: &str) -> Vec<String> {
    let (folder, file) = asset.rsplit_once('/').unwrap_or(("", asset));
    let stem = file.rsplit_once('.').map_or(file, |(stem, _)| stem);
    let with_object = |name: String| vec![format!("assets/{name}.o"), format!("assets/{name}")];
    if folder == EXTRACTED {
        return vec![format!("{stem}.o")];
    }
    match folder.strip_prefix(ASSETS) {
        Some("/animations") => vec!["assets/animations.o".into()],
        Some("/sequences") => vec!["assets/sequences.o".into()],
        Some("/textures") => vec![
            "assets/textureslist.o".into(),
            "assets/texturesdata.o".into(),
        ],
        Some("/fonts") => vec![format!("assets/fonts/{stem}.o")],
        Some("/files/audio") => with_object(format!("files/A{stem}M")),
        Some("/files/bgdata") => with_object(format!("files/bgdata/{file}")),
        Some("/files/chrs") => with_object(format!("files/C{stem}Z")),
        Some("/files/guns") => with_object(format!("files/G{stem}Z")),
        Some("/files/props") => with_object(format!("files/P{stem}Z")),
        Some("") if file.ends_with(".bin") => with_object(format!("{stem}Z")),
        Some("") => vec![format!("assets/{file}.o")],
        _ => Vec::new(),
    }
}
