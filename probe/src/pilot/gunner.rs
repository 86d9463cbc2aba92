//! One player's hands: choosing a target, and changing guns.

use heapless::Vec;

use super::{Body, Prop, World};
use crate::geometry::Point;
use crate::random::Random;

/// Enemies further off than this are ignored.
const RANGE: i32 = 2000;
/// How many of the closest enemies are looked for on a frame.
const SIGHT_TESTS: usize = 3;
/// The most frames that it holds fire, so that guards get to react and to shoot first.
const MAX_HESITATION: u32 = 16;
/// Frames after which a target that won't die is left alone.
const GIVE_UP_AFTER: u32 = 150;
/// A gun is kept for this many frames, and up to as many again.
const KEEP_GUN_FOR: u32 = 150;

struct Duel {
    enemy: u16,
    frames: u32,
    hesitation: u32,
}

pub(super) struct Gunner {
    random: Random,
    duel: Option<Duel>,
    /// The last few enemies that it gave up on.
    spared: Vec<u16, 8>,
    frames_until_switch: u32,
    pub switches: u32,
}

impl Gunner {
    pub const fn new(seed: u32) -> Self {
        Self {
            random: Random::new(seed),
            duel: None,
            spared: Vec::new(),
            frames_until_switch: 0,
            switches: 0,
        }
    }

    /// Changes guns when it is time, and returns where to aim.
    pub fn watch(&mut self, body: &Body, world: &impl World) -> Option<Point> {
        match self.frames_until_switch.checked_sub(1) {
            Some(frames) => self.frames_until_switch = frames,
            None => self.switch_gun(body, world),
        }

        let target = self.choose_target(body, world);
        self.duel = target.map(|target| match self.duel.take() {
            Some(duel) if duel.enemy == target.id => Duel {
                frames: duel.frames + 1,
                ..duel
            },
            _ => Duel {
                enemy: target.id,
                frames: 0,
                hesitation: self.random.below(MAX_HESITATION),
            },
        });
        if let Some(duel) = self.duel.take_if(|duel| duel.frames > GIVE_UP_AFTER) {
            if self.spared.is_full() {
                self.spared.remove(0);
            }
            let _ = self.spared.push(duel.enemy);
        }
        target.map(|target| target.position)
    }

    /// Whether it has a gun in hand and has waited long enough to use it.
    pub fn is_ready(&self, body: &Body) -> bool {
        let armed = body.arsenal & bit(body.weapon) != 0;
        armed && (self.duel.as_ref()).is_some_and(|duel| duel.frames >= duel.hesitation)
    }

    /// The present target while it stays in sight, or else the closest enemy in sight.
    fn choose_target(&self, body: &Body, world: &impl World) -> Option<Prop> {
        let rank = |enemy: &Prop| {
            let distance = (enemy.position - body.eyes).length();
            let is_new = self.duel.as_ref().is_none_or(|duel| duel.enemy != enemy.id);
            let wanted = distance <= RANGE && !self.spared.contains(&enemy.id);
            wanted.then_some((is_new, distance, enemy.id))
        };
        let mut tested = None;
        for _ in 0..SIGHT_TESTS {
            let ranked = world.enemies().iter().map(|enemy| (rank(enemy), enemy));
            let untested = ranked.filter(|(rank, _)| *rank > tested);
            let (rank, enemy) = untested.min_by_key(|(rank, _)| *rank)?;
            if world.can_see(enemy) {
                return Some(*enemy);
            }
            tested = rank;
        }
        None
    }

    fn switch_gun(&mut self, body: &Body, world: &impl World) {
        // With only one gun, taking it up again at least refills it.
        let others = body.arsenal & !bit(body.weapon);
        let choices = if others == 0 { body.arsenal } else { others };
        let choice = self.random.below(choices.count_ones()) as usize;
        if let Some(weapon) = (0..32).filter(|&w| choices & bit(w) != 0).nth(choice) {
            world.equip(weapon);
            self.switches += u32::from(weapon != body.weapon);
            self.frames_until_switch = KEEP_GUN_FOR + self.random.below(KEEP_GUN_FOR);
        }
    }
}

fn bit(weapon: u8) -> u32 {
    1u32.checked_shl(weapon.into()).unwrap_or(0)
}
