//! Decides when a run is over.

use crate::wire::{Ending, FrameFlags, Params};

/// The longest cutscene lasts about 2,300 frames, and most can be skipped.
const MAX_FRAMES_WITHOUT_PLAY: u32 = 4000;

/// Counts a run's frames.
#[derive(Default)]
pub struct Referee {
    frames: u32,
    gameplay_frames: u32,
    frames_without_play: u32,
}

impl Referee {
    /// A run that has not begun.
    pub const fn new() -> Self {
        Self {
            frames: 0,
            gameplay_frames: 0,
            frames_without_play: 0,
        }
    }

    /// The number of the frame under way, from 1. Cutscenes count.
    pub fn frame(&self) -> u32 {
        self.frames + 1
    }

    /// Ends a frame, and says whether it was the last.
    pub fn end_frame(&mut self, params: &Params, flags: FrameFlags) -> Option<Ending> {
        self.frames += 1;
        if flags.contains(FrameFlags::GAMEPLAY) {
            self.gameplay_frames += 1;
            self.frames_without_play = 0;
        } else {
            self.frames_without_play += 1;
        }

        if self.gameplay_frames >= params.frames || self.frames == params.dump_frame {
            Some(Ending::FramesPlayed)
        } else if flags.contains(FrameFlags::STAGE_OVER) {
            Some(Ending::StageOver)
        } else {
            (self.frames_without_play >= MAX_FRAMES_WITHOUT_PLAY).then_some(Ending::Stalled)
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn play(dump_frame: u32, flags: impl Fn(u32) -> FrameFlags) -> (u32, Ending) {
        let params = Params {
            frames: 10,
            dump_frame,
            ..Params::default()
        };
        let mut referee = Referee::new();
        loop {
            let frame = referee.frame();
            if let Some(ending) = referee.end_frame(&params, flags(frame)) {
                return (frame, ending);
            }
        }
    }

    #[test]
    fn cutscenes_do_not_count_as_play() {
        let intro = |frame| FrameFlags::from_bits_retain(u32::from(frame > 25));
        assert_eq!(play(0, intro), (35, Ending::FramesPlayed));
        assert_eq!(play(7, intro), (7, Ending::FramesPlayed));
    }

    #[test]
    fn a_run_that_cannot_go_on_ends() {
        assert_eq!(play(0, |_| FrameFlags::STAGE_OVER), (1, Ending::StageOver));
        assert_eq!(play(0, |_| FrameFlags::empty()), (4000, Ending::Stalled));
    }
}
