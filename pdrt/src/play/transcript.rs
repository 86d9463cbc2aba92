//! All that the probe said in one run.

use probe::state::Kind;
use probe::wire::{Ending, Fault, Frame, FrameFlags, Message, Summary};

/// One chr, prop, room or the like, as the probe listed it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Entity {
    pub name: String,
    pub values: Vec<Value>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Value {
    pub field: String,
    pub kind: Kind,
    pub bits: u32,
}

#[derive(Debug, Default)]
pub struct Transcript {
    /// Cutscenes too. The first is frame 1.
    pub frames: Vec<Frame>,
    /// The state on the frame that was asked for.
    pub entities: Vec<Entity>,
    pub opcodes: [u32; 16],
    pub summary: Option<Summary>,
    pub fault: Option<Fault>,
    pub stack: Vec<u32>,
    /// `None` if the run was cut short.
    pub ending: Option<Ending>,
}

impl Transcript {
    pub fn add(&mut self, message: Message) {
        match message {
            Message::Frame(frame) => self.frames.push(frame),
            Message::Entity { name, id } => self.entities.push(Entity {
                name: match id {
                    u32::MAX => name.to_owned(),
                    _ => format!("{name} {id}"),
                },
                values: Vec::new(),
            }),
            Message::Value {
                name,
                index,
                kind,
                bits,
            } => {
                let field = match index {
                    u32::MAX => name.to_owned(),
                    _ => format!("{name}[{index}]"),
                };
                if let Some(entity) = self.entities.last_mut() {
                    entity.values.push(Value { field, kind, bits });
                }
            }
            Message::Opcodes(opcodes) => self.opcodes = opcodes,
            Message::Summary(summary) => self.summary = Some(summary),
            Message::Fault(fault) => self.fault = Some(fault),
            Message::Stack(words) => self.stack.extend(words),
            Message::End(ending) => self.ending = Some(ending),
        }
    }

    pub fn gameplay(&self) -> impl Iterator<Item = &Frame> {
        let frames = self.frames.iter();
        frames.filter(|frame| frame.flags().contains(FrameFlags::GAMEPLAY))
    }
}
