//! A small game for the AI VM: state, a handler for every command, and generators of both.

pub mod generate;
mod handlers;
mod state;
mod view;

use std::cell::{Cell, RefCell};
use std::num::NonZeroU32;

use ai_vm::game::{Background, ListAddr, Position};
use ai_vm::{Finish, Known, Parking, Program, run_bytes};

pub use self::handlers::extra;
pub use self::state::{ChrState, ObjectState, State};

/// The model game. With a program it runs as the runtime does, and without one as retail does.
pub struct Model<'a> {
    lists: &'a [Vec<u8>],
    /// Commands whose handlers a mod has changed: they also leave a mark in the log.
    modded: &'a [Known],
    program: Option<&'a Program<'a>>,
    parking: Option<&'a Parking<'a>>,
    frame_ticks: Cell<i32>,
    hung: Cell<bool>,
    /// How many chrs have had the game's own tick.
    pub real_ticks: Cell<u32>,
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

const FUEL: u32 = 2_000;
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
            parking: None,
            frame_ticks: Cell::new(0),
            hung: Cell::new(false),
            real_ticks: Cell::new(0),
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

    /// The same game, with its chrs under `parking`.
    pub fn with_parking(self, parking: &'a Parking<'a>) -> Self {
        Self {
            parking: Some(parking),
            ..self
        }
    }

    /// Ticks every chr as a background chr. Returns false if a script didn't stop by itself.
    pub fn run_frame(&self, ticks: u8) -> bool {
        self.frame_ticks.set(ticks.into());
        match self.parking.zip(self.program) {
            // SAFETY: a model has one program.
            Some((parking, program)) => unsafe { parking.tick(program, self, ticks.into()) },
            None => (0..generate::COUNT).for_each(|index| self.tick(self.chr(index))),
        }
        !self.hung.get()
    }

    /// What the game's code does before it touches a chr.
    pub fn look_up(&self, index: usize) {
        self.parking
            .inspect(|parking| parking.hand_out(self, index));
    }

    /// The state, with the time that parked chrs are owed.
    pub fn settled_state(&self) -> State {
        let mut state = self.state.borrow().clone();
        for (index, chr) in state.chrs.iter_mut().enumerate() {
            chr.pass_time(self.parking.map_or(0, |parking| parking.owed(index).0));
        }
        state
    }

    /// Runs one chr's script once. Returns false if it didn't stop by itself.
    pub fn run_chr(&self, index: usize) -> bool {
        self.running.set(index);
        self.position.set(self.state.borrow().chrs[index].position);
        self.fuel.set(FUEL);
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
