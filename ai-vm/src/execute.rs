//! The one loop that runs ops.

use crate::command::Opcode;
use crate::game::{
    Action, Bank, Chr, Flow, Global, ListAddr, Object, Position, Sense, Stat, World,
};
use crate::life::Down;
use crate::op::{Head, Kind, Offsets};
use crate::program::{Calling, Program};
use crate::timer::Ticks60;

/// How a run ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[must_use]
pub enum Finish {
    /// The script has stopped for this frame.
    Stopped,
    /// The script reached a position with no ops. [`crate::run_bytes`] must finish the run.
    NeedsBytes,
}

/// Whether a run is for real, and who is told what it looked at.
pub(crate) trait Observer {
    /// A dry run ends, having changed nothing, at the first op that might change something.
    const DRY: bool;

    /// Whether the chr's timer has reached `threshold`.
    fn timer_reached(&mut self, me: impl Chr, threshold: Ticks60) -> bool;

    /// The run depended on these stage flags.
    fn read_stage_flags(&mut self, _mask: u32) {}

    /// The run depended on something other than flags and its timer.
    fn read_world(&mut self) {}
}

struct ForReal;

impl Observer for ForReal {
    const DRY: bool = false;

    #[inline(always)]
    fn timer_reached(&mut self, me: impl Chr, threshold: Ticks60) -> bool {
        me.timer() >= threshold
    }
}

/// Why a list's ops stopped running.
pub(crate) enum Exit {
    /// For this frame, with nothing to save.
    Stopped,
    /// For this frame. The next run is to start at this offset and this op.
    Yielded(u16, *const u32),
    /// A handler moved the script somewhere unforeseen, or a dry run can go no further.
    Left,
}

impl Program<'_> {
    /// Runs the script of `me`, the game's running chr, from the game's current position.
    #[inline]
    pub fn run<W: World>(&self, world: &W, me: W::Chr) -> Finish {
        while let Position {
            list: Some(list),
            offset,
        } = world.position()
        {
            let (true, Some(entry)) = (world.running_chr() == Some(me), self.entry(list, offset))
            else {
                return Finish::NeedsBytes;
            };
            // SAFETY: the entry is this program's.
            match unsafe { self.run_list(world, me, list, self.start_of(entry).1, &mut ForReal) } {
                Exit::Left => continue,
                Exit::Stopped => {}
                Exit::Yielded(offset, _) => {
                    world.set_offset(offset.into());
                    me.save_position(list, offset);
                }
            }
            break;
        }
        Finish::Stopped
    }

    /// # Safety
    /// `op` points to the start of one of this program's ops in `list`.
    #[inline(always)]
    pub(crate) unsafe fn run_list<W: World, O: Observer>(
        &self,
        world: &W,
        me: W::Chr,
        list: ListAddr,
        mut op: *const u32,
        observer: &mut O,
    ) -> Exit {
        loop {
            // SAFETY: `op` starts an op, and by `Program`'s invariant so does every step taken below.
            let (head, kind) = unsafe { (Head(*op), Head(*op).kind()) };
            // SAFETY: called only for kinds that have two words.
            let word = move || unsafe { *op.add(1) };
            let byte = head.byte();
            let number = i32::from(byte);
            let wanted = |holds: bool| holds == (byte != 0);
            let put_flags = |bank| {
                let flags = me.flags(bank);
                me.set_flags(
                    bank,
                    if byte != 0 {
                        flags | word()
                    } else {
                        flags & !word()
                    },
                );
                false
            };

            if kind.reads_world() {
                observer.read_world();
            }
            let jumps = match kind {
                Kind::Goto => true,
                Kind::Entry => false,
                Kind::Stop => return Exit::Stopped,
                Kind::Yield => return Exit::Yielded(head.half(), op.wrapping_add(kind.words())),

                Kind::Call
                | Kind::Random
                | Kind::RestartTimer
                | Kind::SetAction
                | Kind::IfStopped
                | Kind::IfSeesTarget
                | Kind::IfLineToTarget
                | Kind::IfDangerNearby
                | Kind::PutFlags0
                | Kind::PutFlags1
                    if O::DRY =>
                {
                    return Exit::Left;
                }
                Kind::Call | Kind::Query => match self.call(world, me, list, byte, word()) {
                    Ok(jumps) => jumps,
                    Err(exit) => return exit,
                },
                Kind::Random => {
                    me.set_random(world.random() as u8);
                    false
                }
                Kind::RestartTimer => {
                    me.restart_timer();
                    false
                }
                Kind::SetAction => {
                    me.announce_action(byte, word() != 0);
                    false
                }
                Kind::PutFlags0 => put_flags(Bank::Zero),
                Kind::PutFlags1 => put_flags(Bank::One),

                Kind::IfFlags0 => wanted(me.flags(Bank::Zero) & word() != 0),
                Kind::IfFlags1 => wanted(me.flags(Bank::One) & word() != 0),
                Kind::IfStageFlags => {
                    observer.read_stage_flags(word());
                    wanted(world.stage_flags() & word() != 0)
                }
                Kind::IfAllStageFlags => {
                    observer.read_stage_flags(word());
                    !world.stage_flags() & word() == 0
                }
                Kind::IfTimer => wanted(observer.timer_reached(me, Ticks60(word() as i32))),

                Kind::IfAnimating => me.action() == Action::Animating,
                Kind::IfRandomBelow => me.stat(Stat::Random) < number,
                Kind::IfRandomAbove => me.stat(Stat::Random) > number,
                Kind::IfAlertnessBelow => me.stat(Stat::Alertness) < number,
                Kind::IfAlertnessAbove => me.stat(Stat::Alertness) > number,
                Kind::IfArghsAbove => me.stat(Stat::Arghs) > number,
                Kind::IfAlarm => world.global(Global::AlarmTimer) > 0,
                Kind::IfDifficultyBelow => world.global(Global::Difficulty) < number,
                Kind::IfDifficultyAbove => world.global(Global::Difficulty) > number,
                Kind::IfStageBelow => world.global(Global::Stage) < number,
                Kind::IfStageAbove => world.global(Global::Stage) > number,
                Kind::IfStopped => world.sense(me, Sense::Stopped),
                Kind::IfSeesTarget => world.sense(me, Sense::SeesTarget),
                Kind::IfLineToTarget => world.sense(me, Sense::LineToTarget),
                Kind::IfDangerNearby => world.sense(me, Sense::Danger(byte)),
                Kind::IfWeaponLanded => world.has_weapon_landed(byte),
                Kind::IfObjectHealthy => world.find_object(byte).is_some_and(Object::is_healthy),
                Kind::IfDown => u32::from(Down::of(world.find_chr(me, byte)).bits()) & word() != 0,
                Kind::IfHidden => world
                    .find_chr(me, byte)
                    .is_some_and(|chr| chr.hidden_flags() & word() == word()),
                Kind::IfInRoom => {
                    let room = world.find_room(me, word() as u16);
                    room >= 0 && world.find_chr(me, byte).and_then(Chr::room) == Some(room)
                }

                // The handlers write -1 here even when nothing was seen, so no other negative will do.
                Kind::IfNoInjurySeen => me.stat(Stat::SeenInjured) == -1,
                Kind::IfNoDeathSeen => me.stat(Stat::SeenDying) == -1,
                Kind::IfNeverHeard => me.stat(Stat::LastHeard) <= 0,
                Kind::IfNoNearMiss => !me.had_near_miss(),
                Kind::IfNoVerticalFov => me.stat(Stat::VerticalFov) == 0,
                Kind::IfNotActivated => !world.find_object(byte).is_some_and(Object::was_activated),
                Kind::IfTargeting => world.is_targeting(me, byte),
                Kind::IfNoEyespy => !world.has_eyespy(me),
                Kind::IfNotCoop => !world.is_coop(),
            };
            op = op.wrapping_offset(if jumps {
                head.jump()
            } else {
                kind.words() as isize
            });
        }
    }

    /// Runs the game's handler, and says whether it went to its label or to the next command.
    #[inline(always)]
    fn call<W: World>(
        &self,
        world: &W,
        me: W::Chr,
        list: ListAddr,
        length: u8,
        offsets: u32,
    ) -> Result<bool, Exit> {
        let Offsets { own, target } = Offsets::unpack(offsets);
        self.calling.set(Calling {
            list: Some(list),
            length,
            offsets,
        });
        world.set_offset(own.into());
        if world.run_handler(Opcode::read(world, list, own.into())) == Flow::Stop {
            return Err(Exit::Stopped);
        }
        let now = world.position();
        if now.list != Some(list) || world.running_chr() != Some(me) {
            Err(Exit::Left)
        } else if now.offset == u32::from(target) {
            Ok(true)
        } else if length != 0 && now.offset == u32::from(own) + u32::from(length) {
            Ok(false)
        } else {
            Err(Exit::Left)
        }
    }
}
