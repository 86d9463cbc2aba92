//! The model, as the VM sees it.

use std::cell::{Ref, RefMut};

use ai_vm::game::{
    self, Action, Background, Bank, Body, Flow, Global, Interpreter, ListAddr, Position, Scripts,
    Sense, Stat, World,
};
use ai_vm::timer::Ticks60;
use ai_vm::{Known, Opcode};

use super::state::TIMER_RUNNING;
use super::{ChrState, Model, State, extra};

/// A handle to one of the model's chrs.
#[derive(Clone, Copy)]
pub struct Chr {
    state: *const std::cell::RefCell<State>,
    index: usize,
}

impl PartialEq for Chr {
    fn eq(&self, other: &Self) -> bool {
        self.index == other.index
    }
}

impl Chr {
    fn get(&self) -> Ref<'_, ChrState> {
        // SAFETY: handles live only during one run of their model.
        Ref::map(unsafe { &*self.state }.borrow(), |state| {
            &state.chrs[self.index]
        })
    }

    fn get_mut(&self) -> RefMut<'_, ChrState> {
        // SAFETY: as for `get`.
        RefMut::map(unsafe { &*self.state }.borrow_mut(), |state| {
            &mut state.chrs[self.index]
        })
    }
}

impl Model<'_> {
    pub(super) fn chr(&self, index: usize) -> Chr {
        Chr {
            state: &self.state,
            index,
        }
    }
}

impl game::Chr for Chr {
    fn save_position(self, list: ListAddr, offset: u16) {
        self.get_mut().position = Position {
            list: Some(list),
            offset: offset.into(),
        };
    }
    fn stat(self, which: Stat) -> i32 {
        let chr = self.get();
        match which {
            Stat::Alertness => chr.alertness.into(),
            Stat::Arghs => chr.arghs.into(),
            Stat::Random => chr.random.into(),
            Stat::SeenInjured => chr.seen_injured,
            Stat::SeenDying => chr.seen_dying,
            Stat::LastHeard => chr.last_heard,
            Stat::VerticalFov => chr.vertical_fov.into(),
        }
    }
    fn set_random(self, value: u8) {
        self.get_mut().random = value;
    }
    fn flags(self, bank: Bank) -> u32 {
        self.get().flags[bank as usize]
    }
    fn set_flags(self, bank: Bank, flags: u32) {
        self.get_mut().flags[bank as usize] = flags;
    }
    fn hidden_flags(self) -> u32 {
        self.get().hidden
    }
    fn had_near_miss(self) -> bool {
        self.get().near_miss
    }
    fn timer(self) -> Ticks60 {
        Ticks60(self.get().timer)
    }
    fn timer_runs(self) -> bool {
        self.get().hidden & TIMER_RUNNING != 0
    }
    fn announce_action(self, action: u8, keep_orders: bool) {
        self.get_mut().announced = (action, keep_orders);
    }
    fn restart_timer(self) {
        self.get_mut().timer = 0;
        self.get_mut().hidden |= TIMER_RUNNING;
    }
    fn action(self) -> Action {
        self.get().action
    }
    fn body(self) -> Body {
        self.get().body
    }
    fn has_model(self) -> bool {
        self.get().has_model
    }
    fn player_is_dead(self) -> bool {
        self.get().player_is_dead
    }
    fn room(self) -> Option<i32> {
        (self.body() != Body::None).then(|| self.get().room)
    }
}

/// A copy of one of the model's objects.
#[derive(Clone, Copy)]
pub struct Object {
    healthy: bool,
    activated: bool,
}

impl game::Object for Object {
    fn is_healthy(self) -> bool {
        self.healthy
    }
    fn was_activated(self) -> bool {
        self.activated
    }
}

impl Scripts for Model<'_> {
    fn bytes(&self, list: ListAddr, offset: u32, length: usize) -> &[u8] {
        &self.list(list)[offset as usize..][..length]
    }
    fn command_length(&self, list: ListAddr, offset: u32) -> usize {
        let opcode = Opcode::read(self, list, offset);
        let text = &self.list(list)[offset as usize + 2..];
        match Known::of(opcode) {
            Some(known) => known
                .length()
                .unwrap_or_else(|| text.iter().position(|&byte| byte == 0).expect("text ends") + 3),
            None => extra::length(opcode),
        }
    }
    fn has_handler(&self, opcode: Opcode) -> bool {
        opcode.0 < extra::TABLE_SIZE
    }
    fn is_stock(&self, known: Known) -> bool {
        !self.modded.contains(&known)
    }
}

impl Interpreter for Model<'_> {
    fn position(&self) -> Position {
        self.position.get()
    }
    fn set_offset(&self, offset: u32) {
        self.position
            .update(|position| Position { offset, ..position });
    }
    fn run_handler(&self, opcode: Opcode) -> Flow {
        self.handler_calls.update(|count| count + 1);
        self.fuel.update(|fuel| fuel - 1);
        if self.fuel.get() == 0 {
            Flow::Stop
        } else {
            self.handle(opcode)
        }
    }
}

impl World for Model<'_> {
    type Chr = Chr;
    type Object = Object;

    fn running_chr(&self) -> Option<Chr> {
        Some(self.chr(self.running.get()))
    }
    fn find_chr(&self, from: Chr, id: u8) -> Option<Chr> {
        self.state
            .borrow()
            .find_chr(from.index, id)
            .map(|index| self.chr(index))
    }
    fn find_object(&self, tag: u8) -> Option<Object> {
        let state = self.state.borrow();
        let object = state.objects.get(usize::from(tag))?;
        Some(Object {
            healthy: object.healthy,
            activated: object.activated,
        })
    }
    fn find_room(&self, _: Chr, id: u16) -> i32 {
        State::find_room(id)
    }
    fn is_targeting(&self, chr: Chr, id: u8) -> bool {
        self.state.borrow().target_for(chr.index, id) == chr.get().target
    }
    fn has_eyespy(&self, _: Chr) -> bool {
        self.state.borrow().eyespy
    }
    fn sense(&self, _: Chr, what: Sense) -> bool {
        self.state.borrow_mut().sense(what)
    }
    fn has_weapon_landed(&self, weapon: u8) -> bool {
        self.state.borrow().difficulty == weapon.into()
    }
    fn global(&self, which: Global) -> i32 {
        let state = self.state.borrow();
        match which {
            Global::AlarmTimer => state.alarm_timer,
            Global::Difficulty => state.difficulty,
            Global::Stage => state.stage,
        }
    }
    fn stage_flags(&self) -> u32 {
        self.state.borrow().stage_flags
    }
    fn is_coop(&self) -> bool {
        self.state.borrow().coop
    }
    fn random(&self) -> u32 {
        self.state.borrow_mut().random()
    }
}

impl Background for Model<'_> {
    fn background_chr(&self, index: usize) -> Chr {
        self.chr(index)
    }
    fn tick(&self, chr: Chr) {
        self.real_ticks.update(|count| count + 1);
        if self.frame_ticks.get() > 0 {
            chr.get_mut().pass_time(self.frame_ticks.get());
            if std::mem::take(&mut chr.get_mut().restless) {
                self.state.borrow_mut().random();
            }
            self.hung.set(self.hung.get() || !self.run_chr(chr.index));
        }
    }
    fn resting_position(&self, chr: Chr) -> Option<Position> {
        (!chr.get().restless).then(|| chr.get().position)
    }
    fn enter(&self, chr: Chr, list: ListAddr) {
        self.running.set(chr.index);
        self.fuel.set(super::FUEL);
        self.position.set(Position {
            list: Some(list),
            offset: 0,
        });
    }
    fn pass_time(&self, chr: Chr, ticks: Ticks60) {
        chr.get_mut().pass_time(ticks.0);
    }
}
