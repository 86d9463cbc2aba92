//! The game's chrs and objects, as the VM sees them.

use ai_vm::game::{self, Action, Bank, Body, ListAddr, Stat};
use ai_vm::timer::Ticks60;

use super::world::Player;
use crate::layout::{Field, game_const, game_struct};

game_struct! {
    pub struct Chr = chrdata {
        chrnum: i16,
        actiontype: i8,
        myaction: u8,
        orders: u8,
        soundtimer: i32,
        talktimer: i32,
        numarghs: i8,
        hidden: u32,
        chrflags: u32,
        prop: ptr,
        model: ptr,
        lastheartarget60: i32,
        ailist: ptr,
        aioffset: u16,
        aishotlist: i16,
        alertness: u8,
        flags0 = flags: u32,
        flags1 = flags2: u32,
        timer60: i32,
        random: u8,
        chrseeshot: i16,
        chrseedie: i16,
        target: i16,
        yvisang: u8,
        bdlist: any,
        bdstart: u8,
    }
}

game_struct! {
    pub struct Prop = prop {
        kind = type: u8,
        chr: ptr,
        weapon: ptr,
        child: ptr,
        next: ptr,
        rooms: any,
        x = pos.x: f32,
        z = pos.z: f32,
    }
}

game_struct! {
    pub struct Object = defaultobj {
        hidden: u32,
        hidden2: u8,
        prop: ptr,
        damage: i16,
    }
}

unsafe extern "C" {
    fn pdrt_ai_noticed_darkness(chr: Chr) -> bool;
    fn playermgr_get_player_num_by_prop(prop: *mut u8) -> i32;
}

impl Prop {
    /// For a chr's or a player's prop.
    #[inline(always)]
    pub fn own_chr(self) -> Option<Chr> {
        // SAFETY: null or a live chr.
        unsafe { Chr::new(self.chr().get()) }
    }
}

impl Chr {
    #[inline(always)]
    pub fn own_prop(self) -> Option<Prop> {
        // SAFETY: a chr's prop outlives the script command that looks at it.
        unsafe { Prop::new(self.prop().get()) }
    }

    /// Whether the game might move the chr to its shot, dodge or darkroom list before this run.
    #[inline(always)]
    pub fn may_switch_list(self) -> bool {
        let flags = self.chrflags().get();
        if flags & game_const!(CHRCFLAG_TRIGGERSHOTLIST) != 0 {
            // With no shot list the flag stays up for good, and hides the other two.
            return self.aishotlist().get() >= 0;
        }
        // SAFETY: only reads the chr.
        flags & game_const!(CHRCFLAG_CONSIDER_DODGE) != 0
            || unsafe { pdrt_ai_noticed_darkness(self) }
    }
}

impl game::Chr for Chr {
    #[inline(always)]
    fn save_position(self, list: ListAddr, offset: u16) {
        self.ailist().set(list.0.get() as *mut u8);
        self.aioffset().set(offset.into());
    }

    #[inline(always)]
    fn stat(self, which: Stat) -> i32 {
        match which {
            Stat::Alertness => self.alertness().get() as i32,
            Stat::Arghs => self.numarghs().get(),
            Stat::Random => self.random().get() as i32,
            Stat::SeenInjured => self.chrseeshot().get(),
            Stat::SeenDying => self.chrseedie().get(),
            Stat::LastHeard => self.lastheartarget60().get(),
            Stat::VerticalFov => self.yvisang().get() as i32,
        }
    }

    #[inline(always)]
    fn set_random(self, value: u8) {
        self.random().set(value.into());
    }

    #[inline(always)]
    fn flags(self, bank: Bank) -> u32 {
        match bank {
            Bank::Zero => self.flags0().get(),
            Bank::One => self.flags1().get(),
        }
    }

    #[inline(always)]
    fn set_flags(self, bank: Bank, flags: u32) {
        match bank {
            Bank::Zero => self.flags0().set(flags),
            Bank::One => self.flags1().set(flags),
        }
    }

    #[inline(always)]
    fn hidden_flags(self) -> u32 {
        self.hidden().get()
    }

    #[inline(always)]
    fn had_near_miss(self) -> bool {
        self.chrflags().get() & game_const!(CHRCFLAG_NEAR_MISS) != 0
    }

    #[inline(always)]
    fn timer(self) -> Ticks60 {
        Ticks60(self.timer60().get())
    }

    #[inline(always)]
    fn timer_runs(self) -> bool {
        self.hidden().get() & game_const!(CHRHFLAG_TIMER_RUNNING) != 0
    }

    #[inline(always)]
    fn announce_action(self, action: u8, keep_orders: bool) {
        self.myaction().set(action.into());
        if !keep_orders {
            self.orders().set(0);
        }
    }

    #[inline(always)]
    fn restart_timer(self) {
        self.timer60().set(0);
        self.hidden()
            .update(|flags| flags | game_const!(CHRHFLAG_TIMER_RUNNING));
    }

    #[inline(always)]
    fn action(self) -> Action {
        let action = self.actiontype().get() as u32;
        if action == game_const!(ACT_ANIM) {
            Action::Animating
        } else if action == game_const!(ACT_DIE) {
            Action::Dying
        } else if action == game_const!(ACT_DEAD) {
            Action::Dead
        } else if action == game_const!(ACT_DRUGGEDKO)
            || action == game_const!(ACT_DRUGGEDDROP)
            || action == game_const!(ACT_DRUGGEDCOMINGUP)
        {
            Action::KnockedOut
        } else {
            Action::Other
        }
    }

    #[inline(always)]
    fn body(self) -> Body {
        match self.own_prop() {
            None => Body::None,
            Some(prop) if prop.kind().get() == game_const!(PROPTYPE_PLAYER) => Body::Player,
            Some(_) => Body::Npc,
        }
    }

    #[inline(always)]
    fn has_model(self) -> bool {
        !self.model().get().is_null()
    }

    #[inline(always)]
    fn player_is_dead(self) -> bool {
        // SAFETY: only reads the table of players.
        let number = unsafe { playermgr_get_player_num_by_prop(self.prop().get()) };
        Player::numbered(number).is_some_and(|player| player.isdead().get() != 0)
    }

    #[inline(always)]
    fn room(self) -> Option<i32> {
        // SAFETY: the shim asserts that room numbers are 16 bits wide.
        self.own_prop()
            .map(|prop| unsafe { *prop.rooms().cast::<i16>() }.into())
    }
}

impl game::Object for Object {
    #[inline(always)]
    fn is_healthy(self) -> bool {
        // A destroyed object's level is its damage / 4 + 1, and level zero counts as healthy.
        self.hidden2().get() & game_const!(OBJH2FLAG_DESTROYED) == 0
            || self.damage().get() >> 2 == -1
    }

    #[inline(always)]
    fn was_activated(self) -> bool {
        let by_anyone =
            game_const!(OBJHFLAG_ACTIVATED_BY_BOND) | game_const!(OBJHFLAG_ACTIVATED_BY_COOP);
        self.hidden().get() & by_anyone != 0
    }
}
