//! Background lists that only wait.
//!
//! Most of a stage's background lists go round a loop that tests a few things and yields where it
//! began. Ticking such a chr costs more than its script does, since the tick touches ten cache lines.
//! So the chr is *parked*: left alone, and owed the time that passes. Each frame, in its turn, its
//! list gets a dry run. If that would do anything at all, the chr is paid its time and gets the
//! game's own tick instead, on that same frame.
//!
//! A dry run that looked only at flags and its timer isn't repeated until one of those stage flags
//! has another value or the timer is due. The chr's own flags and position can change only once
//! someone has looked it up, which must be reported to [`Parking::hand_out`].

use core::cell::Cell;

use crate::execute::{Exit, Observer};
use crate::game::{Background, Chr};
use crate::program::{Entry, Program};
use crate::timer::Ticks60;

/// The most frames that a list which keeps acting goes without another try at parking it.
const LONGEST_BACKOFF: u32 = 31;

/// What happens in a chr's turn: all that a frame reads, so four chrs share a cache line.
#[derive(Clone, Copy)]
enum Turn {
    /// Nothing.
    Asleep,
    /// A dry run from this entry.
    Polling(Entry),
    /// The game's tick. It may be parked after this many more.
    Active(u32),
}

impl Turn {
    const ACTIVE: u32 = 1 << 31;
    /// At 60 frames a second, more than a year.
    const PINNED: Self = Self::Active(Self::ACTIVE - 1);

    #[inline(always)]
    fn unpack(word: u32) -> Self {
        match word {
            0 => Self::Asleep,
            1..Self::ACTIVE => Self::Polling(Entry(word)),
            _ => Self::Active(word - Self::ACTIVE),
        }
    }

    #[inline(always)]
    fn pack(self) -> u32 {
        match self {
            Self::Asleep => 0,
            Self::Polling(entry) => entry.0,
            Self::Active(frames) => Self::ACTIVE + frames,
        }
    }
}

/// The rest of what is kept for a chr.
#[derive(Clone, Copy)]
enum Column {
    Turn,
    /// The clock when its timers were last right.
    PaidUntil,
    /// The stage flags that end its sleep.
    WakeFlags,
    /// The clock at which its sleep ends.
    WakeTime,
    /// How many frames to stay active, should it act again at once.
    Backoff,
}

const COLUMNS: usize = Column::Backoff as usize + 1;

/// Ticks the background chrs, all but those that would only wait.
pub struct Parking<'a> {
    table: &'a [Cell<u32>],
    count: usize,
    /// Ticks since the stage began, to the end of the latest frame. It lasts for a year of play.
    clock: Cell<u32>,
    /// The same, less the frame that the chrs from `turn` on have yet to have.
    clock_before: Cell<u32>,
    /// Whose turn it is, or `count` between frames.
    turn: Cell<usize>,
    in_dry_run: Cell<bool>,
    /// The stage flags as the sleepers last saw them.
    flags: Cell<u32>,
    next_wake_time: Cell<u32>,
}

/// What a dry run looked at.
struct DryRun<'p, 'a> {
    parking: &'p Parking<'a>,
    index: usize,
    flags: u32,
    wake_time: u32,
    polls: bool,
}

impl Observer for DryRun<'_, '_> {
    const DRY: bool = true;

    #[inline(always)]
    fn timer_reached(&mut self, me: impl Chr, threshold: Ticks60) -> bool {
        if !me.timer_runs() {
            return me.timer() >= threshold;
        }
        let clock = self.parking.clock.get();
        let owed = clock - self.parking.cell(Column::PaidUntil, self.index).get();
        let timer = me.timer().0.wrapping_add_unsigned(owed);
        if timer < threshold.0 {
            self.wake_time = self
                .wake_time
                .min(clock.saturating_add(threshold.0.abs_diff(timer)));
        }
        timer >= threshold.0
    }

    #[inline(always)]
    fn read_stage_flags(&mut self, mask: u32) {
        self.flags |= mask;
    }

    #[inline(always)]
    fn read_world(&mut self) {
        self.polls = true;
    }
}

impl<'a> Parking<'a> {
    /// Takes charge of the first `count` background chrs, with one request for memory, counted in words.
    pub fn new(
        count: usize,
        allocate: impl FnOnce(usize) -> Option<&'a mut [u32]>,
    ) -> Option<Self> {
        let table = allocate(count * COLUMNS)?.get_mut(..count * COLUMNS)?;
        table.fill(0);
        table[..count].fill(Turn::Active(0).pack());
        Some(Self {
            table: Cell::from_mut(table).as_slice_of_cells(),
            count,
            clock: Cell::new(0),
            clock_before: Cell::new(0),
            turn: Cell::new(count),
            in_dry_run: Cell::new(false),
            flags: Cell::new(0),
            next_wake_time: Cell::new(u32::MAX),
        })
    }

    /// How many chrs it is in charge of.
    pub fn count(&self) -> usize {
        self.count
    }

    /// Gives each chr its turn in a frame of `ticks`. In a frame of no time, resting chrs don't run.
    ///
    /// # Safety
    /// `program` is the same in every call.
    #[inline]
    pub unsafe fn tick<W: Background>(&self, program: &Program<'_>, world: &W, ticks: u32) {
        self.clock_before.set(self.clock.get());
        self.clock.update(|clock| clock + ticks);
        self.turn.set(0);
        if self.flags.get() != world.stage_flags() || self.clock.get() >= self.next_wake_time.get()
        {
            self.wake_sleepers(world);
        }

        for (index, turn) in self.table.iter().take(self.count).enumerate() {
            let waits = match Turn::unpack(turn.get()) {
                Turn::Asleep => true,
                Turn::Polling(_) if ticks == 0 => true,
                // SAFETY: the entry came from `program`, by the caller's promise.
                Turn::Polling(entry) => unsafe { self.only_waits(program, world, index, entry) },
                Turn::Active(_) => false,
            };
            if !waits {
                self.tick_for_real(program, world, index);
            }
        }
        self.turn.set(self.count);
    }

    /// Brings a chr up to date for someone who has looked it up. Anyone but its own script might keep
    /// the pointer, so the chr is then never parked again.
    pub fn hand_out(&self, world: &impl Background, index: usize) {
        // A query keeps nothing, changes nothing and reads no timer.
        if index < self.count && index != self.turn.get() && !self.in_dry_run.get() {
            self.unpark(world, index);
            self.cell(Column::Turn, index).set(Turn::PINNED.pack());
        }
    }

    /// Brings all chrs up to date, for a frame that the game will run by itself.
    #[cold]
    pub fn unpark_all(&self, world: &impl Background) {
        (0..self.count).for_each(|index| self.unpark(world, index));
    }

    /// How far a chr's timers are behind.
    pub fn owed(&self, index: usize) -> Ticks60 {
        if index >= self.count || matches!(self.turn_of(index), Turn::Active(_)) {
            return Ticks60(0);
        }
        let clock = if index < self.turn.get() {
            &self.clock
        } else {
            &self.clock_before
        };
        Ticks60((clock.get() - self.cell(Column::PaidUntil, index).get()) as i32)
    }

    #[inline(always)]
    fn cell(&self, column: Column, index: usize) -> &Cell<u32> {
        &self.table[column as usize * self.count + index]
    }

    fn turn_of(&self, index: usize) -> Turn {
        Turn::unpack(self.cell(Column::Turn, index).get())
    }

    /// # Safety
    /// `entry` came from `program`.
    #[inline(always)]
    unsafe fn only_waits<W: Background>(
        &self,
        program: &Program<'_>,
        world: &W,
        index: usize,
        entry: Entry,
    ) -> bool {
        let chr = world.background_chr(index);
        let mut run = DryRun {
            parking: self,
            index,
            flags: 0,
            wake_time: u32::MAX,
            polls: false,
        };
        // SAFETY: the caller's promise.
        let (list, first) = unsafe { program.start_of(entry) };
        world.enter(chr, list);
        self.in_dry_run.set(true);
        // SAFETY: as above.
        let exit = unsafe { program.run_list(world, chr, list, first, &mut run) };
        self.in_dry_run.set(false);

        let waits = match exit {
            Exit::Stopped => true,
            Exit::Yielded(_, next) => next == first,
            Exit::Left => false,
        };
        if waits && !run.polls {
            self.put_to_sleep(index, run.flags, run.wake_time);
        }
        waits
    }

    #[inline(never)]
    fn put_to_sleep(&self, index: usize, flags: u32, wake_time: u32) {
        self.cell(Column::Turn, index).set(Turn::Asleep.pack());
        self.cell(Column::WakeFlags, index).set(flags);
        self.cell(Column::WakeTime, index).set(wake_time);
        self.next_wake_time.update(|next| next.min(wake_time));
    }

    #[inline(never)]
    fn tick_for_real<W: Background>(&self, program: &Program<'_>, world: &W, index: usize) {
        self.turn.set(index);
        self.unpark(world, index);
        let chr = world.background_chr(index);
        world.tick(chr);
        self.turn.set(index + 1);

        match self.turn_of(index) {
            Turn::Active(frames @ 1..) => self
                .cell(Column::Turn, index)
                .set(Turn::Active(frames - 1).pack()),
            _ => self.try_to_park(program, world, index, chr),
        }
        if self.flags.get() != world.stage_flags() {
            self.wake_sleepers(world);
        }
    }

    #[inline(never)]
    fn try_to_park<W: Background>(
        &self,
        program: &Program<'_>,
        world: &W,
        index: usize,
        chr: W::Chr,
    ) {
        let Some(position) = world.resting_position(chr) else {
            return;
        };
        self.cell(Column::PaidUntil, index).set(self.clock.get());
        match position.list {
            None => self.put_to_sleep(index, 0, u32::MAX),
            Some(list) => {
                if let Some(entry) = program.entry(list, position.offset) {
                    self.cell(Column::Turn, index)
                        .set(Turn::Polling(entry).pack());
                }
            }
        }
    }

    #[inline(always)]
    fn unpark(&self, world: &impl Background, index: usize) {
        if !matches!(self.turn_of(index), Turn::Active(_)) {
            self.pay(world, index);
        }
    }

    #[inline(never)]
    fn pay(&self, world: &impl Background, index: usize) {
        let owed = self.owed(index);
        world.pass_time(world.background_chr(index), owed);

        // Parking a list that acts on every frame only adds to its cost.
        let backoff = self.cell(Column::Backoff, index);
        backoff.update(|frames| {
            if owed.0 == 0 {
                (2 * frames + 1).min(LONGEST_BACKOFF)
            } else {
                0
            }
        });
        self.cell(Column::Turn, index)
            .set(Turn::Active(backoff.get()).pack());
    }

    /// A sleeper that is woken for nothing merely has one real tick.
    #[inline(never)]
    fn wake_sleepers(&self, world: &impl Background) {
        let changed = self.flags.replace(world.stage_flags()) ^ world.stage_flags();
        let mut next_wake_time = u32::MAX;
        for index in (0..self.count).filter(|&index| matches!(self.turn_of(index), Turn::Asleep)) {
            let wake_time = self.cell(Column::WakeTime, index).get();
            // A chr that has had its turn has seen this frame's time, so its own is later.
            if self.cell(Column::WakeFlags, index).get() & changed != 0
                || wake_time <= self.clock.get()
            {
                self.pay(world, index);
            } else {
                next_wake_time = next_wake_time.min(wake_time);
            }
        }
        self.next_wake_time.set(next_wake_time);
    }
}
