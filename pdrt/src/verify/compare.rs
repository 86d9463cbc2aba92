//! Finds where two runs part: first the frame, then the entity and the field.

use std::collections::HashMap;

use probe::state::Kind;
use probe::wire::Frame;
use serde::Serialize;

use crate::play::{Entity, Value};

const ABSENT: &str = "absent";

/// Two runs of one stage, compared while they are being played.
#[derive(Default)]
pub struct Race {
    frames: [Vec<(u32, u32)>; 2],
    first_difference: Option<usize>,
}

impl Race {
    /// Takes one side's next frame, and says whether more of that side's are of any use.
    pub fn add(&mut self, side: usize, frame: &Frame) -> bool {
        let index = self.frames[side].len();
        let state = (frame.digest, frame.flag_bits);
        self.frames[side].push(state);
        if self.frames[1 - side]
            .get(index)
            .is_some_and(|&other| other != state)
        {
            self.first_difference.get_or_insert(index + 1);
        }
        self.first_difference.is_none()
    }

    /// The number of the first frame that both have played and on which they differ.
    pub fn first_difference(&self) -> Option<usize> {
        self.first_difference
    }
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct FieldDifference {
    pub entity: String,
    pub field: String,
    pub base: String,
    pub game: String,
}

/// Every field that differs, in the probe's order.
pub fn fields(base: &[Entity], game: &[Entity]) -> Vec<FieldDifference> {
    let mut found = Vec::new();
    for (name, base, game) in pair_up(base, game, |entity| &entity.name) {
        let mut add = |field: &str, base: Option<String>, game: Option<String>| {
            found.push(FieldDifference {
                entity: name.into(),
                field: field.into(),
                base: base.unwrap_or(ABSENT.into()),
                game: game.unwrap_or(ABSENT.into()),
            });
        };
        let (Some(base), Some(game)) = (base, game) else {
            let present = |_| "present".into();
            add("existence", base.map(present), game.map(present));
            continue;
        };
        for (field, base, game) in pair_up(&base.values, &game.values, |value| &value.field) {
            if base != game {
                add(field, base.map(show), game.map(show));
            }
        }
    }
    found
}

/// Matches items by name, and those of one name by their order: chrs can share a number.
fn pair_up<'a, T>(
    base: &'a [T],
    game: &'a [T],
    name: impl Fn(&'a T) -> &'a String,
) -> Vec<(&'a str, Option<&'a T>, Option<&'a T>)> {
    let mut pairs: Vec<_> = base
        .iter()
        .map(|item| (&**name(item), Some(item), None))
        .collect();
    let mut unmatched: HashMap<&str, Vec<usize>> = HashMap::new();
    for (index, pair) in pairs.iter().enumerate().rev() {
        unmatched.entry(pair.0).or_default().push(index);
    }
    for item in game {
        match unmatched.get_mut(&**name(item)).and_then(Vec::pop) {
            Some(index) => pairs[index].2 = Some(item),
            None => pairs.push((name(item), None, Some(item))),
        }
    }
    pairs
}

fn show(value: &Value) -> String {
    match value.kind {
        Kind::U8 | Kind::U16 => value.bits.to_string(),
        Kind::I8 | Kind::I16 | Kind::I32 => (value.bits as i32).to_string(),
        Kind::U32 => format!("{:#x}", value.bits),
        Kind::F32 => format!("{:?}", f32::from_bits(value.bits)),
    }
}

#[cfg(test)]
mod tests {
    use probe::wire::Message;

    use super::*;
    use crate::play::Transcript;

    fn frame(digest: u32) -> Frame {
        Frame {
            digest,
            ..Frame::default()
        }
    }

    #[test]
    fn the_first_difference_is_found_whichever_side_is_ahead() {
        let digests = [[1, 2, 3, 4], [1, 2, 9, 9]];
        for order in (0..256u32).filter(|order| order.count_ones() == 4) {
            let mut race = Race::default();
            let mut played = [0; 2];
            for side in (0..8).map(|turn| (order >> turn & 1) as usize) {
                let goes_on = race.add(side, &frame(digests[side][played[side]]));
                played[side] += 1;
                assert_eq!(goes_on, played[0].min(played[1]) < 3);
            }
            assert_eq!(race.first_difference(), Some(3));
        }
    }

    fn differences(base: &str, game: &str) -> Vec<String> {
        let [base, game] = [base, game].map(|text| {
            let mut run = Transcript::default();
            text.split('|')
                .for_each(|line| run.add(Message::parse(line).unwrap()));
            run.entities
        });
        let found = fields(&base, &game).into_iter();
        found
            .map(|d| format!("{}: {} {} {}", d.entity, d.field, d.base, d.game))
            .collect()
    }

    #[test]
    fn a_difference_has_its_entity_field_and_both_values() {
        let base = "@e 7;chr|@v ffffffff 5 fffffffe;timer60|@v 1 6 0;pos|@v ffffffff 4 10;flags";
        let game = "@e 7;chr|@v ffffffff 5 3;timer60|@v 1 6 80000000;pos|@v ffffffff 4 10;flags";
        let expected = ["chr 7: timer60 -2 3", "chr 7: pos[1] 0.0 -0.0"];
        assert_eq!(differences(base, game), expected);
        assert!(differences(base, base).is_empty());
    }

    #[test]
    fn a_missing_entity_does_not_put_the_rest_out_of_step() {
        let base = "@e 1;prop|@e 2;chr|@v 0 0 1;a|@e 2;chr|@v 0 0 2;a";
        let game = "@e 2;chr|@v 0 0 1;a|@e 2;chr|@v 0 0 2;a|@v 0 0 5;b|@e 3;prop";
        let expected = [
            "prop 1: existence present absent",
            "chr 2: b[0] absent 5",
            "prop 3: existence absent present",
        ];
        assert_eq!(differences(base, game), expected);
    }
}
