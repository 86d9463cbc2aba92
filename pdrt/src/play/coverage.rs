//! How much of the game a run exercised.

use probe::wire::{Ending, FrameFlags};
use serde::Serialize;

use super::Transcript;

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Coverage {
    /// Gameplay frames.
    pub frames: usize,
    pub cutscene_frames: usize,
    /// Whether the mission ended before the frames asked for were played.
    pub mission_ended: bool,
    pub combat_frames: usize,
    /// The combat frames on which an enemy was attacking a player.
    pub attacked_frames: usize,
    /// What is known only of a run that reached its end.
    #[serde(flatten)]
    pub totals: Option<Totals>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Totals {
    pub rooms_visited: u32,
    pub waypoint_rooms: u32,
    pub teleports: u32,
    pub kills: u32,
    pub weapon_switches: u32,
    pub sounds: u32,
    /// `None` if they were not counted.
    pub opcodes_executed: Option<u32>,
    pub distinct_opcodes: Option<u32>,
}

impl Coverage {
    pub fn of(run: &Transcript) -> Self {
        let count =
            |test: fn(FrameFlags) -> bool| run.gameplay().filter(|f| test(f.flags())).count();
        let frames = count(|_| true);
        let distinct: u32 = run.opcodes.iter().map(|word| word.count_ones()).sum();
        Self {
            frames,
            cutscene_frames: run.frames.len() - frames,
            mission_ended: run.ending == Some(Ending::StageOver),
            combat_frames: count(FrameFlags::is_combat),
            attacked_frames: count(|flags| flags.contains(FrameFlags::ATTACKED)),
            totals: run.summary.map(|summary| Totals {
                rooms_visited: summary.rooms_visited,
                waypoint_rooms: summary.waypoint_rooms,
                teleports: summary.teleports,
                kills: summary.kills,
                weapon_switches: summary.weapon_switches,
                sounds: summary.sounds,
                opcodes_executed: (distinct > 0).then_some(summary.commands),
                distinct_opcodes: (distinct > 0).then_some(distinct),
            }),
        }
    }
}
