//! How large the rooms are made, so that memory can be tighter or looser than with retail's.

use anyhow::{Result, ensure};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Scale {
    /// About half of retail's sizes
    Half,
    /// About retail's sizes
    #[default]
    Real,
    /// About ten times retail's sizes
    Ten,
}

impl Scale {
    /// One tile in this many is drawn. Uncut, all of them would still be most of retail's size.
    pub fn tile_step(self) -> usize {
        if self == Self::Half { 2 } else { 1 }
    }

    /// What a tile's triangles are multiplied by. They share vertices, so bytes grow more slowly.
    pub fn triangles_per_tile(self) -> f32 {
        if self == Self::Ten { 13.0 } else { 1.0 }
    }
}

#[derive(Default, clap::Args)]
pub struct Scaling {
    /// The size of the rooms
    #[arg(long, value_enum, default_value_t, requires_if("ten", "maps"))]
    scale: Scale,
    /// Scale only this map, as in bg_NAME.seg. Repeatable. At ten times, a ROM holds only a few
    #[arg(long = "map", value_name = "NAME")]
    maps: Vec<String>,
}

impl Scaling {
    /// Refuses a map that the checkout doesn't have.
    pub fn check(&self, maps: &[&str]) -> Result<()> {
        for map in &self.maps {
            ensure!(
                maps.contains(&map.as_str()),
                "the game has no bg_{map}.seg; its maps are {}",
                maps.join(", ")
            );
        }
        Ok(())
    }

    pub fn of(&self, map: &str) -> Scale {
        let chosen = self.maps.is_empty() || self.maps.iter().any(|name| name == map);
        if chosen { self.scale } else { Scale::Real }
    }
}

#[cfg(test)]
mod tests {
    use clap::Parser;

    use super::*;

    #[derive(Parser)]
    struct Command {
        #[command(flatten)]
        scaling: Scaling,
    }

    fn parse(line: &str) -> Option<Scaling> {
        Some(Command::try_parse_from(line.split(' ')).ok()?.scaling)
    }

    #[test]
    fn the_scale_applies_to_the_named_maps_or_to_all() {
        let scales = |line| parse(line).map(|scaling| ["a", "b"].map(|map| scaling.of(map)));
        assert_eq!(scales("standins"), Some([Scale::Real; 2]));
        assert_eq!(scales("standins --scale half"), Some([Scale::Half; 2]));
        assert_eq!(
            scales("standins --scale ten --map b"),
            Some([Scale::Real, Scale::Ten])
        );
        assert_eq!(scales("standins --scale ten"), None);
    }

    #[test]
    fn an_unknown_map_is_refused() {
        let scaling = parse("standins --scale half --map c").unwrap();
        assert!(scaling.check(&["a", "c"]).is_ok());
        assert!(
            scaling
                .check(&["a", "b"])
                .unwrap_err()
                .to_string()
                .contains("bg_c.seg")
        );
    }
}
