//! Rewrites LLVM's assembly so that it has none of the hazards that [`crate::scan`] looks for.
//!
//! First the instructions that start a hazard leave the delay slots. After that, whatever can run
//! within their reach also follows them in the text, so padding needs no flow graph.

const NOP: &str = "\tnop";

/// What a panic's `break` becomes. The game's exception handler reports codes 6 and 7 as a crash;
/// it takes any other for a debugger's breakpoint, and runs it again for ever.
const FATAL_BREAK: &str = "\tbreak\t6";

/// Returns `assembly` with no hazards, and with panics that the game notices.
pub fn pad(assembly: &str) -> String {
    let lines = empty_delay_slots(assembly);
    let mut padded = String::with_capacity(assembly.len());
    for (index, line) in lines.iter().enumerate() {
        let nops = mnemonic(line).map_or(0, |first| {
            nops_needed(
                first,
                lines[index + 1..].iter().filter_map(|line| mnemonic(line)),
            )
        });
        let line = if *line == "\tbreak" {
            FATAL_BREAK
        } else {
            line
        };
        for line in std::iter::once(line).chain(std::iter::repeat_n(NOP, nops)) {
            padded.push_str(line);
            padded.push('\n');
        }
    }
    padded
}

/// How many instructions after `first` are at risk, and which ones would suffer there.
fn hazard(first: &str) -> Option<(usize, &'static [&'static str])> {
    match first {
        "mfhi" | "mflo" => Some((2, &["mult", "multu", "div", "divu", "mthi", "mtlo"])),
        "mul.s" | "mul.d" => Some((1, &["mul.s", "mul.d", "mult", "multu"])),
        _ if first.starts_with("c.") => Some((1, &["bc1f", "bc1t", "bc1fl", "bc1tl"])),
        _ => None,
    }
}

fn nops_needed<'a>(first: &str, following: impl Iterator<Item = &'a str>) -> usize {
    hazard(first)
        .and_then(|(reach, victims)| {
            Some(
                reach
                    - following
                        .take(reach)
                        .position(|next| victims.contains(&next))?,
            )
        })
        .unwrap_or(0)
}

fn empty_delay_slots(assembly: &str) -> Vec<&str> {
    let mut lines: Vec<&str> = Vec::new();
    let mut open_branch = None;
    for line in assembly.lines() {
        let Some(name) = mnemonic(line) else {
            lines.push(line);
            continue;
        };
        match open_branch.take() {
            Some(branch) if hazard(name).is_some() && may_precede(line, lines[branch]) => {
                lines.insert(branch, line);
                lines.push(NOP);
            }
            _ => {
                open_branch = is_branch(name).then_some(lines.len());
                lines.push(line);
            }
        }
    }
    lines
}

/// Whether `slot` does the same before `branch` as after it. If not it stays, and the scan says so.
fn may_precede(slot: &str, branch: &str) -> bool {
    const LIKELY: [&str; 12] = [
        "beql", "bnel", "beqzl", "bnezl", "blezl", "bgtzl", "bltzl", "bgezl", "bltzall", "bgezall",
        "bc1fl", "bc1tl",
    ];
    let (Some(slot_name), Some(branch_name)) = (mnemonic(slot), mnemonic(branch)) else {
        return false;
    };
    let written = operands(slot).next();
    let changes_condition = slot_name.starts_with("c.") && branch_name.starts_with("bc1");
    let changes_operand = operands(branch).any(|read| Some(read) == written);
    let overwrites_link = written == Some("$ra") && branch_name.contains("al");
    !(LIKELY.contains(&branch_name) || changes_condition || changes_operand || overwrites_link)
}

fn is_branch(name: &str) -> bool {
    name.starts_with(['b', 'j']) && name != "break"
}

/// The instruction on a line, if any. LLVM indents instructions and directives, but not labels.
fn mnemonic(line: &str) -> Option<&str> {
    let word = line.strip_prefix('\t')?.split_whitespace().next()?;
    word.starts_with(|first: char| first.is_ascii_lowercase())
        .then_some(word)
}

fn operands(line: &str) -> impl Iterator<Item = &str> {
    line.split([' ', '\t', ','])
        .filter(|word| !word.is_empty())
        .skip(1)
}

#[cfg(test)]
mod tests {
    /// Pads statements that are separated by semicolons.
    fn pad(statements: &str) -> String {
        let indent = |line: &str| {
            if line.ends_with(':') {
                format!("{line}\n")
            } else {
                format!("\t{line}\n")
            }
        };
        let padded = super::pad(&statements.split("; ").map(indent).collect::<String>());
        padded.lines().map(str::trim).collect::<Vec<_>>().join("; ")
    }

    #[test]
    fn a_multiply_is_kept_two_instructions_from_a_read_of_its_result_registers() {
        assert_eq!(
            pad("mflo $2; mult $4, $5"),
            "mflo $2; nop; nop; mult $4, $5"
        );
        assert_eq!(
            pad("mflo $2; mfhi $3; divu $zero, $4, $5"),
            "mflo $2; nop; mfhi $3; nop; nop; divu $zero, $4, $5"
        );
    }

    #[test]
    fn padding_stays_out_of_loops_and_delay_slots() {
        assert_eq!(
            pad("mflo $2; $BB1:; .set at; mult $2, $2"),
            "mflo $2; nop; nop; $BB1:; .set at; mult $2, $2"
        );
        assert_eq!(
            pad("mflo $2; b $BB1; mult $2, $2"),
            "mflo $2; nop; b $BB1; mult $2, $2"
        );
    }

    #[test]
    fn float_multiplies_are_kept_apart_and_out_of_delay_slots() {
        assert_eq!(
            pad("mul.s $f0, $f0, $f2; $BB1:; jr $ra; mul.s $f0, $f0, $f4"),
            "mul.s $f0, $f0, $f2; nop; $BB1:; mul.s $f0, $f0, $f4; jr $ra; nop"
        );
    }

    #[test]
    fn a_slot_that_would_change_its_branch_is_not_moved() {
        for code in [
            "bnez $2, $BB1; mflo $2",
            "bc1t $BB1; c.eq.s $f0, $f2",
            "beql $2, $3, $BB1; mflo $4",
        ] {
            assert_eq!(pad(code), code);
        }
    }

    #[test]
    fn a_panic_gets_a_fatal_code() {
        assert_eq!(pad("break"), "break\t6");
    }

    #[test]
    fn safe_code_is_unchanged() {
        let code = "mflo $2; addiu $2, $2, 1; break 7; mfhi $3; jr $ra; move $2, $3; mult $4, $5";
        assert_eq!(pad(code), code);
    }
}
