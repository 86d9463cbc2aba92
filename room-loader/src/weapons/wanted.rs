//! Which models a stage's players are likely to draw, read from the stage as the game has set it up.

use heapless::Vec;

use super::{FileNum, MAX_FILES};

/// One of the game's weapons or items.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct WeaponNum(pub u8);

/// A way for a weapon to be in a stage.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Source {
    /// A player starts with it.
    Inventory,
    /// It is in the match's weapon set.
    MatchSet,
    /// The setup places it, on the floor or in a guard's hand.
    Placed,
    /// A script puts it in a guard's hand or the player's.
    Scripted,
    /// Its third-person model is loaded, as it is for one that a match's scenario will create.
    Modelled,
}

/// A stage that has been set up. Repeats don't matter.
pub trait Stage {
    /// Visits each player's hands, which are also the model for being unarmed.
    fn hands(&self, visit: impl FnMut(FileNum));

    /// Visits the hands that a player may come to have: a disguise's, or a guard's in Counter-Operative.
    fn later_hands(&self, visit: impl FnMut(FileNum));

    /// Visits the weapons from one source.
    fn weapons(&self, source: Source, visit: impl FnMut(WeaponNum));

    /// Visits a weapon's model and casings, if it has any.
    fn files(&self, weapon: WeaponNum, visit: impl FnMut(FileNum));
}

/// The files to cache, each once and the likeliest first.
pub fn wanted_files(stage: &impl Stage) -> Vec<FileNum, MAX_FILES> {
    let mut files = Vec::new();
    let mut want = |file: FileNum| {
        if file.0 != 0 && !files.contains(&file) {
            // What doesn't fit is the least likely, and loads as it always did.
            let _ = files.push(file);
        }
    };
    stage.hands(&mut want);
    for source in [
        Source::Inventory,
        Source::MatchSet,
        Source::Placed,
        Source::Scripted,
        Source::Modelled,
    ] {
        stage.weapons(source, |weapon| stage.files(weapon, &mut want));
    }
    stage.later_hands(&mut want);
    files
}
