//! The one loop that runs ops.

use crate::command::Opcode;
use crate::game::{Action, Bank, Chr, Flow, Global, ListAddr, Object, Position, Stat, World};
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

impl Program<'_> {
    /// Runs the script of `me`, the game's running chr, from the game's current position.
    #[inline]
    pub fn run<W: World>(&self, world: &W, me: W::Chr) -> Finish {
        while let Position {
            list: Some(list),
            offset,
        } = world.position()
        {
            let (true, Some(op)) = (world.running_chr() == Some(me), self.entry(list, offset))
            else {
                return Finish::NeedsBytes;
            };
            // SAFETY: the index holds only the starts of this program's ops.
            if unsafe { self.run_list(world, me, list, op) } == Flow::Stop {
                break;
            }
        }
        Finish::Stopped
    }

    /// Runs ops until the script stops, or a handler moves it somewhere unforeseen.
    ///
    /// # Safety
    /// `op` points to the start of one of this program's ops in `list`.
    #[inline(always)]
    unsafe fn run_list<W: World>(
        &self,
        world: &W,
        me: W::Chr,
        list: ListAddr,
        mut op: *const u32,
    ) -> Flow {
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

            let jumps = match kind {
                Kind::Goto => true,
                Kind::Entry => false,
                Kind::Yield => {
                    world.set_offset(head.half().into());
                    me.save_position(list, head.half());
                    return Flow::Stop;
                }
                Kind::Call => {
                    let Offsets { own, target } = Offsets::unpack(word());
                    self.calling.set(Calling {
                        list: Some(list),
                        length: byte,
                        offsets: word(),
                    });
                    world.set_offset(own.into());
                    if world.run_handler(Opcode::read(world, list, own.into())) == Flow::Stop {
                        return Flow::Stop;
                    }
                    let now = world.position();
                    if now.list != Some(list) || world.running_chr() != Some(me) {
                        return Flow::Continue;
                    } else if now.offset == u32::from(target) {
                        true
                    } else if byte != 0 && now.offset == u32::from(own) + u32::from(byte) {
                        false
                    } else {
                        return Flow::Continue;
                    }
                }

                Kind::Random => {
                    me.set_random(world.random() as u8);
                    false
                }
                Kind::RestartTimer => {
                    me.restart_timer();
                    false
                }
                Kind::PutFlags0 => put_flags(Bank::Zero),
                Kind::PutFlags1 => put_flags(Bank::One),

                Kind::IfFlags0 => wanted(me.flags(Bank::Zero) & word() != 0),
                Kind::IfFlags1 => wanted(me.flags(Bank::One) & word() != 0),
                Kind::IfStageFlags => wanted(world.stage_flags() & word() != 0),
                Kind::IfTimer => wanted(me.timer() >= Ticks60(word() as i32)),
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
}
