//! The tests that look at the world, and change nothing.

use crate::game::{Action, Chr, Global, Object, Stat, World};
use crate::life::Down;
use crate::op::Kind;

/// Whether the test holds. `word` gives the op's second word.
#[inline(always)]
pub(crate) fn holds<W: World>(
    world: &W,
    me: W::Chr,
    kind: Kind,
    byte: u8,
    word: impl Fn() -> u32,
) -> bool {
    let number = i32::from(byte);
    match kind {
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
        _ => unreachable!(),
    }
}
