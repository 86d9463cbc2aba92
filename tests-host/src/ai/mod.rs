//! A small game for the AI VM: state, a handler for every command, and generators of both.

pub mod generate;
mod handlers;
mod state;
mod view;

use std::cell::{Cell, RefCell};
use std::num::NonZeroU32;

use ai_vm::game::{ListAddr, Position};
use ai_vm::{Finish, Known, Program, run_bytes};

pub use self::handlers::extra;
pub use self::state::{ChrState, ObjectState, State};

/// The model game. With a program it runs as the runtime does, and without one as retail does.
pub struct Model<'a> {
    lists: &'a [Vec<u8>],
    /// Commands whose handlers a mod has changed: they also leave a mark in the log.
    modded: &'a [Known],
    program: Option<&'a Program<'a>>,
    /// Everything that scripts can change.
    pub state: RefCell<State>,
    position: Cell<Position>,
    running: Cell<usize>,
    /// How many more handlers may run, since a generated script may never yield.
    fuel: Cell<u32>,
    /// How many runs the byte interpreter had to finish.
    pub fallbacks: Cell<u32>,
    /// How many handlers have run.
    pub handler_calls: Cell<u32>,
    /// How many searches for a label had to scan.
    pub scans: Cell<u32>,
}

const LIST_SPACING: u32 = 0x2_0000;

/// The address of the list with this index.
pub fn list_addr(index: usize) -> ListAddr {
    ListAddr(NonZeroU32::new((index as u32 + 1) * LIST_SPACING).expect("few lists"))
}

impl<'a> Model<'a> {
    /// A game with no program.
    pub fn new(lists: &'a [Vec<u8>], modded: &'a [Known], state: State) -> Self {
        Self {
            lists,
            modded,
            program: None,
            state: RefCell::new(state),
            position: Cell::new(Position {
                list: None,
                offset: 0,
            }),
            running: Cell::new(0),
            fuel: Cell::new(0),
            fallbacks: Cell::new(0),
            handler_calls: Cell::new(0),
            scans: Cell::new(0),
        }
    }

    /// Translates every list into `memory`, which is first filled with rubbish, as an arena's may be.
    pub fn translate<'m>(&self, memory: &'m mut Vec<u32>) -> Program<'m> {
        Program::translate(self, (0..self.lists.len()).map(list_addr), move |words| {
            memory.resize(words, 0xdead_beef);
            Some(memory.as_mut_slice())
        })
        .expect("memory was given")
    }

    /// The same game, run by `program`.
    pub fn with_program(self, program: &'a Program<'a>) -> Self {
        Self {
            program: Some(program),
            ..self
        }
    }

    /// Runs one chr's script once. Returns false if it didn't stop by itself.
    pub fn run_chr(&self, index: usize) -> bool {
        self.running.set(index);
        self.position.set(self.state.borrow().chrs[index].position);
        self.fuel.set(2_000);
        let finish = self
            .program
            .map(|program| program.run(self, self.chr(index)));
        if finish != Some(Finish::Stopped) {
            self.fallbacks
                .update(|count| count + u32::from(finish.is_some()));
            run_bytes(self);
        }
        self.fuel.get() > 0
    }

    fn list(&self, list: ListAddr) -> &'a [u8] {
        &self.lists[(list.0.get() / LIST_SPACING) as usize - 1]
    }
}
