//! `pdrt standins`: generated assets in place of everything the game's build takes from the ROM.
//!
//! The output depends only on the checkout's tracked files and the scale. It is made whole in memory, and only
//! then does [`manifest`] touch the tree.

#[macro_use]
mod encode;

mod animations;
mod bg;
mod boot;
mod checkout;
#[cfg(test)]
mod fixture;
mod gbi;
mod geometry;
mod images;
mod manifest;
mod models;
mod products;
mod scale;
mod sound;
mod stage;
#[cfg(test)]
mod tests;
mod textures;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::Result;

use self::checkout::{ASSETS, Checkout, EXTRACTED};
use self::scale::Scaling;
use crate::Outcome;

/// File contents by path from the checkout's root.
type Files = BTreeMap<String, Vec<u8>>;

#[derive(clap::Args)]
pub struct Args {
    /// The root of a checkout of the decompilation
    game: PathBuf,
    /// Take the stand-ins out, with what the build made from them
    #[arg(long, conflicts_with_all = ["scale", "maps"])]
    remove: bool,
    #[command(flatten)]
    scaling: Scaling,
}

pub fn run(args: &Args) -> Result<Outcome> {
    let checkout = Checkout::open(&args.game)?;
    if args.remove {
        let removal = manifest::remove(&args.game)?;
        for path in &removal.kept {
            println!("Kept {path}: it was changed after it was generated.");
        }
        println!("Removed {} stand-ins.", removal.removed);
    } else {
        let files = generate(&checkout, boot::ipl3()?, &args.scaling)?;
        let written = manifest::write(&args.game, &files)?;
        println!("{} stand-ins, {written} of them written now.", files.len());
    }
    Ok(Outcome::Fine)
}

/// How many stand-ins are in the checkout at `game`, where they would shadow extracted assets.
pub fn count_present(game: &Path) -> Result<usize> {
    manifest::count_present(game)
}

fn generate(checkout: &Checkout, ipl3: Vec<u8>, scaling: &Scaling) -> Result<Files> {
    let names = checkout.file_names()?;
    let textures = textures::Catalogue::read(checkout)?;

    let mut assets = bg::files(checkout, &names, &textures, scaling)?;
    assets.extend(models::files(checkout, &names, &textures)?);
    assets.extend(textures.files());
    assets.extend(images::files());
    let animations = animations::files(checkout)?;
    let bytes_before_sound = animations.values().map(Vec::len).sum();
    assets.extend(animations);
    assets.extend(sound::files(checkout, &names, bytes_before_sound)?);

    let mut files: Files = assets
        .into_iter()
        .map(|(path, bytes)| (format!("{ASSETS}/{path}"), bytes))
        .collect();
    files.insert(format!("{EXTRACTED}/bootloader.bin"), ipl3);
    files.insert(format!("{EXTRACTED}/getitle.bin"), images::unused_title());
    Ok(files)
}
