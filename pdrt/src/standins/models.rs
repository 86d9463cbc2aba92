//! Models made of boxes, with the joints and numbered parts that the game's code looks for.

mod chrs;
mod file;
mod guns;
mod props;
#[cfg(test)]
mod tests;

use anyhow::Result;
use fastrand::Rng;

use super::Files;
use super::checkout::Checkout;
use super::encode::rng_for;
use super::textures::Catalogue;

pub fn files(checkout: &Checkout, names: &[String], textures: &Catalogue) -> Result<Files> {
    let props = props::Uses::read(checkout)?;
    let mut files = Files::new();
    for name in names {
        let Some((kind, stem)) = name.strip_suffix('Z').and_then(|n| n.split_at_checked(1)) else {
            continue;
        };
        let (folder, model) = match kind {
            "C" => ("chrs", chrs::model(stem)),
            "G" => ("guns", guns::model(stem)),
            "P" => ("props", props.model(stem)),
            _ => continue,
        };
        let skins = pick(&textures.plain, model.textures, &mut rng_for(name));
        files.insert(format!("files/{folder}/{stem}.bin"), model.encode(&skins));
    }
    Ok(files)
}

fn pick(choices: &[u16], count: usize, rng: &mut Rng) -> Vec<u16> {
    let one = |_| choices[rng.usize(..choices.len())];
    (0..count).map(one).collect()
}
