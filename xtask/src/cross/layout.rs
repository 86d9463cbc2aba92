//! The C file that gives an object the offsets, sizes and constants of the user's own headers.
//!
//! Rust leaves a symbol undefined for each fact that it needs, and the symbol's name says which.

use std::fmt::Write;

use anyhow::{Result, bail};

/// The text of `NAME_layout.c` for an object with these imports.
pub fn source(imports: &[String]) -> Result<String> {
    let mut text = String::from(
        "/* Generated from the object's undefined symbols. */\n#include \"layout.h\"\n\n",
    );
    for symbol in imports {
        if let Some(line) = definition(symbol)? {
            writeln!(text, "{line}")?;
        }
    }
    Ok(text)
}

fn definition(symbol: &str) -> Result<Option<String>> {
    let Some((kind, rest)) = symbol.split_once("__") else {
        return Ok(None);
    };
    Ok(Some(match kind {
        "pdrt_offsetof" => match rest.split("__").collect::<Vec<_>>()[..] {
            [record, ref fields @ .., value] if !fields.is_empty() => {
                format!(
                    "PDRT_OFFSETOF({symbol}, {record}, {}, {value})",
                    fields.join(".")
                )
            }
            _ => bail!("`{symbol}` should be pdrt_offsetof__STRUCT__FIELD__TYPE"),
        },
        "pdrt_sizeof" => format!("PDRT_SIZEOF({symbol}, {rest})"),
        "pdrt_const" => format!("PDRT_CONST({symbol}, {rest})"),
        _ => return Ok(None),
    }))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_kind_of_symbol_gets_its_macro() {
        let line = |symbol| definition(symbol).unwrap().unwrap();
        assert_eq!(
            line("pdrt_offsetof__boat__hull__draught_cm__u16"),
            "PDRT_OFFSETOF(pdrt_offsetof__boat__hull__draught_cm__u16, boat, hull.draught_cm, u16)"
        );
        assert_eq!(
            line("pdrt_sizeof__boat"),
            "PDRT_SIZEOF(pdrt_sizeof__boat, boat)"
        );
        assert_eq!(
            line("pdrt_const__MAX_OARS"),
            "PDRT_CONST(pdrt_const__MAX_OARS, MAX_OARS)"
        );
    }

    #[test]
    fn other_imports_are_left_to_the_game() {
        assert_eq!(definition("__osDisableInt").unwrap(), None);
        assert_eq!(definition("pdrt_arena_alloc").unwrap(), None);
    }

    #[test]
    fn an_offset_without_a_field_is_refused() {
        assert!(definition("pdrt_offsetof__boat__u16").is_err());
    }
}
