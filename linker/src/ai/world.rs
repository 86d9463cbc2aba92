//! The game's scripts and globals, as the VM sees them.

use core::num::NonZeroU32;

use ai_vm::game::{Flow, Global, Interpreter, ListAddr, Position, Scripts, Sense, World};
use ai_vm::{Known, Opcode};

use super::chr::{Chr, Object, Prop};
use super::{history, landed, lookup};
use crate::layout::{Field, game_const, game_struct};

game_struct! {
    pub struct Vars = g_vars {
        players: any,
        props: ptr,
        activeprops: ptr,
        bond: ptr,
        bondplayernum: i32,
        coopplayernum: i32,
        lvupdate60: i32,
        lvupdate240: i32,
        autocutplaying: i8,
        chrdata: ptr,
        truck: ptr,
        heli: ptr,
        hovercar: ptr,
        ailist: ptr,
        aioffset: u32,
    }
}

game_struct! {
    pub struct Player = player { isdead: i32, prop: ptr }
}

impl Player {
    #[inline(always)]
    pub fn bond() -> Option<Self> {
        // SAFETY: null or a live player.
        unsafe { Self::new(vars().bond().get()) }
    }

    #[inline(always)]
    pub fn numbered(number: i32) -> Option<Self> {
        // SAFETY: the game indexes its table of players with the same numbers.
        unsafe { Self::new(*vars().players().cast::<*mut u8>().offset(number as isize)) }
    }

    #[inline(always)]
    pub fn own_prop(self) -> Option<Prop> {
        // SAFETY: null or a live prop.
        unsafe { Prop::new(self.prop().get()) }
    }
}

game_struct! {
    struct StageSetup = stagesetup { ailists: ptr }
}

game_struct! {
    struct TableEntry = ailist { list: ptr }
}

type Handler = unsafe extern "C" fn() -> u32;

unsafe extern "C" {
    static mut g_Vars: u8;
    static mut g_StageSetup: u8;
    static mut g_GlobalAilists: u8;
    static mut g_CommandPointers: Handler;
    static mut g_StageFlags: u32;
    static mut g_AlarmTimer: i32;
    static mut g_Difficulty: i32;
    static mut g_StageNum: i32;
    static pdrt_ai_handler_count: u32;

    fn pdrt_ai_is_stock(opcode: u32) -> bool;
    fn pdrt_ai_has_eyespy(chr: Chr) -> bool;
    fn chrai_get_command_length(list: u32, offset: u32) -> u32;
    fn chr_get_pad_room(from: Chr, id: i32) -> i32;
    fn obj_find_by_tag_id(tag: i32) -> Option<Object>;
    fn chr_is_stopped(chr: Chr) -> u32;
    fn chr_check_can_see_target(chr: Chr) -> u32;
    fn chr_has_los_to_target(chr: Chr) -> u32;
    fn chr_detect_dangerous_object(chr: Chr, flags: u8) -> u32;
    fn random() -> u32;
}

#[inline(always)]
pub fn vars() -> Vars {
    // SAFETY: a static.
    unsafe { Vars::at(&raw mut g_Vars) }
}

#[inline(always)]
pub fn list_at(address: *mut u8) -> Option<ListAddr> {
    NonZeroU32::new(address as u32).map(ListAddr)
}

/// The stage's lists and the global ones, or `None` on a stage with no setup.
pub fn lists() -> Option<impl Iterator<Item = ListAddr> + Clone> {
    // SAFETY: a static.
    let stage = unsafe { StageSetup::at(&raw mut g_StageSetup) }
        .ailists()
        .get();
    let table = |first: *mut u8| {
        (0..).map_while(move |index| {
            // SAFETY: each table ends with a null list, and nothing is read past it.
            list_at(unsafe { TableEntry::element(first, index) }.list().get())
        })
    };
    (!stage.is_null()).then(|| table(stage).chain(table(&raw mut g_GlobalAilists)))
}

/// The running game.
pub struct Game;

impl Game {
    /// Tells handlers that the running script is no vehicle's.
    #[inline(always)]
    pub fn leave_vehicles(&self) {
        vars().truck().set(core::ptr::null_mut());
        vars().heli().set(core::ptr::null_mut());
        vars().hovercar().set(core::ptr::null_mut());
    }

    /// Makes `chr` the running chr. Returns whether it has a script.
    #[inline(always)]
    pub fn begin_run(&self, chr: Chr) -> bool {
        let (vars, list) = (vars(), chr.ailist().get());
        vars.chrdata().set(chr.address());
        self.leave_vehicles();
        vars.ailist().set(list);
        vars.aioffset().set(chr.aioffset().get());
        if list.is_null() {
            return false;
        }
        history::record(chr);
        true
    }
}

impl Scripts for Game {
    #[inline(always)]
    fn bytes(&self, list: ListAddr, offset: u32, length: usize) -> &[u8] {
        // SAFETY: the game's interpreter reads the same bytes, and no handler writes bytecode.
        unsafe {
            core::slice::from_raw_parts(list.0.get().wrapping_add(offset) as *const u8, length)
        }
    }

    #[inline(always)]
    fn command_length(&self, list: ListAddr, offset: u32) -> usize {
        // SAFETY: only reads the command.
        unsafe { chrai_get_command_length(list.0.get(), offset) as usize }
    }

    #[inline(always)]
    fn has_handler(&self, opcode: Opcode) -> bool {
        // SAFETY: a constant.
        u32::from(opcode.0) < unsafe { pdrt_ai_handler_count }
    }

    fn is_stock(&self, known: Known) -> bool {
        // SAFETY: only reads the table of handlers.
        unsafe { pdrt_ai_is_stock(known.opcode().0.into()) }
    }
}

impl Interpreter for Game {
    #[inline(always)]
    fn position(&self) -> Position {
        Position {
            list: list_at(vars().ailist().get()),
            offset: vars().aioffset().get(),
        }
    }

    #[inline(always)]
    fn set_offset(&self, offset: u32) {
        vars().aioffset().set(offset);
    }

    #[inline(always)]
    fn run_handler(&self, opcode: Opcode) -> Flow {
        // SAFETY: the table has this slot, and the position is set as handlers expect.
        let stops = unsafe { (*(&raw const g_CommandPointers).add(opcode.0.into()))() };
        if stops != 0 {
            Flow::Stop
        } else {
            Flow::Continue
        }
    }
}

impl World for Game {
    type Chr = Chr;
    type Object = Object;

    #[inline(always)]
    fn running_chr(&self) -> Option<Chr> {
        // SAFETY: null or a live chr.
        unsafe { Chr::new(vars().chrdata().get()) }
    }

    #[inline(always)]
    fn find_chr(&self, from: Chr, id: u8) -> Option<Chr> {
        lookup::find_chr(Some(from), id.into())
    }

    #[inline(always)]
    fn find_object(&self, tag: u8) -> Option<Object> {
        // SAFETY: the game takes any tag.
        unsafe { obj_find_by_tag_id(tag.into()) }.filter(|object| !object.prop().get().is_null())
    }

    #[inline(always)]
    fn find_room(&self, from: Chr, id: u16) -> i32 {
        // SAFETY: the handler makes the same call.
        unsafe { chr_get_pad_room(from, id.into()) }
    }

    #[inline(always)]
    fn is_targeting(&self, chr: Chr, id: u8) -> bool {
        let wanted = if u32::from(id) == game_const!(CHR_BOND) {
            Player::bond().and_then(Player::own_prop)
        } else {
            self.find_chr(chr, id).and_then(Chr::own_prop)
        };
        // The target is an index. Multiplying that is cheaper than dividing the address.
        let target = vars()
            .props()
            .get()
            .wrapping_offset(chr.target().get() as isize * Prop::size() as isize);
        wanted.is_some_and(|prop| prop.address() == target)
    }

    #[inline(always)]
    fn has_eyespy(&self, chr: Chr) -> bool {
        // SAFETY: the handler reads the same fields.
        unsafe { pdrt_ai_has_eyespy(chr) }
    }

    #[inline(always)]
    fn sense(&self, chr: Chr, what: Sense) -> bool {
        // SAFETY: the handlers make the same calls.
        let answer = unsafe {
            match what {
                Sense::Stopped => chr_is_stopped(chr),
                Sense::SeesTarget => chr_check_can_see_target(chr),
                Sense::LineToTarget => chr_has_los_to_target(chr),
                Sense::Danger(flags) => chr_detect_dangerous_object(chr, flags),
            }
        };
        answer != 0
    }

    #[inline(always)]
    fn has_weapon_landed(&self, weapon: u8) -> bool {
        landed::has_weapon_landed(weapon)
    }

    #[inline(always)]
    fn global(&self, which: Global) -> i32 {
        // SAFETY: only the main thread writes these.
        unsafe {
            match which {
                Global::AlarmTimer => g_AlarmTimer,
                Global::Difficulty => g_Difficulty,
                Global::Stage => g_StageNum,
            }
        }
    }

    #[inline(always)]
    fn stage_flags(&self) -> u32 {
        // SAFETY: only the main thread writes it.
        unsafe { g_StageFlags }
    }

    #[inline(always)]
    fn is_coop(&self) -> bool {
        vars().coopplayernum().get() >= 0
    }

    #[inline(always)]
    fn random(&self) -> u32 {
        // SAFETY: no precondition.
        unsafe { random() }
    }
}
