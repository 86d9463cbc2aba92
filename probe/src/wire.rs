//! What passes between `pdrt` and the probe.
//!
//! In: [`Params`], appended to a copy of the ROM. Out: one [`Message`] to a line of ISViewer text,
//! as `@`, a letter, and words in hex. The records that the C shim fills in are all words, in the
//! order given here.

use bitflags::bitflags;

use crate::state::Kind;

/// Changes whenever a record or a message does.
pub const VERSION: u32 = 2;

/// A hash of the probe's sources. Games can be compared only if theirs are the same.
pub const FINGERPRINT: u32 = include!(concat!(env!("OUT_DIR"), "/fingerprint.rs"));

/// The word of the ROM's header that holds the offset of the [`Params`]. The console's boot code
/// ignores it, and the boot checksum doesn't cover it.
pub const PARAMS_POINTER: usize = 0x34;

/// Declares a struct of words, and its conversions to and from an array.
macro_rules! record {
    ($(#[$meta:meta])* $name:ident { $($(#[$doc:meta])* $field:ident,)* }) => {
        $(#[$meta])*
        #[repr(C)]
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
        pub struct $name {
            $($(#[$doc])* pub $field: u32,)*
        }

        impl $name {
            /// How many words it has.
            pub const WORDS: usize = size_of::<Self>() / 4;

            /// Its words, in order.
            pub const fn to_words(&self) -> [u32; Self::WORDS] {
                [$(self.$field),*]
            }

            /// The record with these words.
            pub const fn from_words([$($field),*]: [u32; Self::WORDS]) -> Self {
                Self { $($field),* }
            }
        }
    };
}

record! {
    /// What to play.
    Params {
        /// The game's number for the stage.
        stage,
        /// 0 for Agent to 2 for Perfect Agent.
        difficulty,
        /// A [`Mode`].
        mode,
        /// How many players.
        players,
        /// How many bots.
        bots,
        /// How many gameplay frames.
        frames,
        /// The seed of the game's random numbers and of the route.
        seed,
        /// The most bytes that the room and weapon caches may take.
        cache_limit,
        /// 1 to digest the whole state, 0 for the random seeds alone.
        wide_state,
        /// The length of the game's command table if commands are to be counted, or else 0.
        opcode_slots,
        /// The frame on which to list the state and stop, or 0.
        dump_frame,
    }
}

/// A kind of game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Mode {
    Solo,
    Coop,
    CounterOp,
    CombatSimulator,
}

bitflags! {
    /// What happened on a frame.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct FrameFlags: u32 {
        /// The player was in control from start to end.
        const GAMEPLAY = 1;
        /// An enemy was attacking a player in its sight.
        const ATTACKED = 2;
        /// A player was shooting at an enemy in sight.
        const SHOOTING = 4;
        /// The mission or the match has ended.
        const STAGE_OVER = 8;
        /// A camera jumped: a teleport, a new life or a cut in a cutscene.
        const CUT = 16;
    }
}

impl FrameFlags {
    /// Whether this was a gameplay frame with a fight in it.
    pub fn is_combat(self) -> bool {
        self.contains(Self::GAMEPLAY) && self.intersects(Self::ATTACKED | Self::SHOOTING)
    }
}

record! {
    /// One frame. Times are in ticks of the CPU's counter, which are two cycles each.
    Frame {
        /// Its [`FrameFlags`].
        flag_bits,
        /// The digest of the state at its end.
        digest,
        /// The whole main tick.
        tick_time,
        /// Scripts with all that they call, and the background lists' loop.
        script_time,
        /// The part of that spent on collision, sight and routes.
        query_time,
        /// Room loads that waited for DMA or inflate.
        room_loads,
        /// The time that those took.
        room_time,
        /// Steps of gun loads that waited.
        gun_loads,
        /// The time that those took.
        gun_time,
        /// Other waits for DMA.
        other_loads,
        /// The time that those took.
        other_time,
        /// Rooms that the game's loader built without the game having asked for them.
        rooms_finished,
        /// The part of the tick after the graphics task has started, where prefetch runs.
        after_task_time,
    }
}

impl Frame {
    /// What happened on it.
    pub fn flags(&self) -> FrameFlags {
        FrameFlags::from_bits_truncate(self.flag_bits)
    }
}

record! {
    /// A whole run. The C shim fills in the words up to `garbage_textures`.
    Summary {
        /// Counter ticks from the start of the stage's set-up to its first drawn frame.
        stage_load_time,
        /// The game's heap at boot, in both banks.
        heap_bytes,
        /// What the stage's pools have left.
        free_heap_bytes,
        /// Times that the runtime gave up a fast path.
        fallbacks,
        /// Chrs that the players killed.
        kills,
        /// AI commands run, if they were counted.
        commands,
        /// Sounds started.
        sounds,
        /// Times that the game had no memory for a texture, and used garbage.
        garbage_textures,
        /// Rooms with a waypoint that a player stood in.
        rooms_visited,
        /// Rooms with a waypoint.
        waypoint_rooms,
        /// Times that a player was moved, not walked.
        teleports,
        /// Changes of gun.
        weapon_switches,
    }
}

record! {
    /// A thread that crashed or hung.
    Fault {
        /// 1 if no frame ended for too long, 0 for an exception.
        hung,
        /// The thread's ID.
        thread,
        /// The Cause register.
        cause,
        /// The BadVAddr register.
        bad_address,
        /// The program counter.
        pc,
        /// The return address register.
        ra,
        /// The stack pointer.
        sp,
        /// The return address that the query timer keeps off the stack.
        query_ra,
    }
}

/// Why a run ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    /// It played the frames asked for.
    FramesPlayed,
    /// The mission or the match ended first.
    StageOver,
    /// The game went on, but never gave the player control again.
    Stalled,
    /// See the [`Fault`].
    Faulted,
}

/// One line of the probe's output.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Message<'a> {
    /// A frame has ended.
    Frame(Frame),
    /// The values that follow belong to this entity.
    Entity {
        /// Its sort, such as `chr`.
        name: &'a str,
        /// Which one of that sort it is, or `u32::MAX` if there is only one.
        id: u32,
    },
    /// A word of the state.
    Value {
        /// The field's name.
        name: &'a str,
        /// Its place in an array, or `u32::MAX`.
        index: u32,
        /// Its type.
        kind: Kind,
        /// Its value, extended to a word.
        bits: u32,
    },
    /// A bit for each opcode that ran.
    Opcodes([u32; 16]),
    /// The run's totals.
    Summary(Summary),
    /// The game has crashed or hung.
    Fault(Fault),
    /// The next words of that thread's stack, upwards from its stack pointer.
    Stack([u32; 16]),
    /// The last message.
    End(Ending),
}

/// A message as text, with its newline.
pub type Line = heapless::Vec<u8, 160>;

impl<'a> Message<'a> {
    /// The line that stands for this message. A name too long for it is cut short.
    pub fn to_line(&self) -> Line {
        match *self {
            Self::Frame(frame) => line(b'f', &frame.to_words(), ""),
            Self::Entity { name, id } => line(b'e', &[id], name),
            Self::Value {
                name,
                index,
                kind,
                bits,
            } => line(b'v', &[index, kind as u32, bits], name),
            Self::Opcodes(words) => line(b'o', &words, ""),
            Self::Summary(summary) => line(b's', &summary.to_words(), ""),
            Self::Fault(fault) => line(b'x', &fault.to_words(), ""),
            Self::Stack(words) => line(b'k', &words, ""),
            Self::End(ending) => line(b'z', &[ending as u32], ""),
        }
    }

    /// The message on a line, which is given without its newline. `None` for any other text.
    pub fn parse(line: &'a str) -> Option<Self> {
        let (head, name) = line.strip_prefix('@')?.split_once(';')?;
        let (letter, text) = head.split_once(' ')?;
        Some(match letter {
            "f" => Self::Frame(Frame::from_words(words(text)?)),
            "e" => words(text).map(|[id]| Self::Entity { name, id })?,
            "v" => {
                let [index, kind, bits] = words(text)?;
                let kind = Kind::from_number(kind)?;
                Self::Value {
                    name,
                    index,
                    kind,
                    bits,
                }
            }
            "o" => Self::Opcodes(words(text)?),
            "s" => Self::Summary(Summary::from_words(words(text)?)),
            "x" => Self::Fault(Fault::from_words(words(text)?)),
            "k" => Self::Stack(words(text)?),
            "z" => {
                use Ending::*;
                let [number] = words(text)?;
                Self::End(*[FramesPlayed, StageOver, Stalled, Faulted].get(number as usize)?)
            }
            _ => return None,
        })
    }
}

/// Written out by hand because `core::fmt` would cost the game's heap several kilobytes.
fn line(letter: u8, words: &[u32], name: &str) -> Line {
    let mut line = Line::new();
    let mut put = |byte| {
        if line.len() + 1 < line.capacity() {
            let _ = line.push(byte);
        }
    };
    put(b'@');
    put(letter);
    for &word in words {
        put(b' ');
        for digit in (0..8 - (word | 1).leading_zeros() / 4).rev() {
            put(b"0123456789abcdef"[(word >> (4 * digit)) as usize & 15]);
        }
    }
    put(b';');
    name.bytes().for_each(put);
    let _ = line.push(b'\n');
    line
}

fn words<const N: usize>(text: &str) -> Option<[u32; N]> {
    let mut parts = text.split(' ');
    let mut words = [0; N];
    for word in &mut words {
        *word = u32::from_str_radix(parts.next()?, 16).ok()?;
    }
    parts.next().is_none().then_some(words)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn messages(words: [u32; 16], name: &str) -> [Message<'_>; 8] {
        let [id, index, bits, ..] = words;
        let kind = Kind::from_number(id % 7).unwrap();
        [
            Message::Frame(Frame::from_words(*words.first_chunk().unwrap())),
            Message::Entity { name, id },
            Message::Value {
                name,
                index,
                kind,
                bits,
            },
            Message::Opcodes(words),
            Message::Summary(Summary::from_words(*words.first_chunk().unwrap())),
            Message::Fault(Fault::from_words(*words.first_chunk().unwrap())),
            Message::Stack(words),
            Message::End(Ending::Stalled),
        ]
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn messages_survive_the_wire_and_torn_ones_are_refused(
            words in prop::array::uniform16(prop_oneof![0..20u32, any::<u32>()]),
            name in "[a-z_ .;]{0,40}",
        ) {
            for message in messages(words, &name) {
                let line = message.to_line();
                let text = str::from_utf8(&line).unwrap().strip_suffix('\n').unwrap();
                prop_assert_eq!(Message::parse(text), Some(message));
                for end in 0..=text.find(';').unwrap() {
                    prop_assert_eq!(Message::parse(&text[..end]), None);
                }
            }
        }
    }

    #[test]
    fn other_text_is_not_a_message() {
        for text in [
            "Loaded game",
            "@z 9;",
            "@z 0 0;",
            "@q 0;",
            "@e xyz;chr",
            "@v 0 7 0;a",
        ] {
            assert_eq!(Message::parse(text), None, "{text}");
        }
    }
}
