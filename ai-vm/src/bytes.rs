//! The plain interpreter: the floor under the translated path, and the tests' reference.

use crate::command::Opcode;
use crate::game::{Flow, Interpreter, Position};

/// Runs the script from the game's current position, with the game's handler for every command.
pub fn run_bytes(game: &impl Interpreter) {
    while let Position {
        list: Some(list),
        offset,
    } = game.position()
    {
        let opcode = Opcode::read(game, list, offset);
        if !game.has_handler(opcode) {
            game.set_offset(offset + game.command_length(list, offset) as u32);
        } else if game.run_handler(opcode) == Flow::Stop {
            return;
        }
    }
}
