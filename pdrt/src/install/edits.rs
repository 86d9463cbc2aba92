//! Edits to the game's files. An edit only ever adds lines, and marks each one, so taking the marked
//! lines out restores every byte whatever the user has done around them.

use std::collections::BTreeMap;

use anyhow::{Result, bail, ensure};

use super::manifest::Edit;

const C_MARK: &str = " /* added by pdrt */";
/// No space before the `#`: make would take it as part of a variable's value.
const MAKE_MARK: &str = "# added by pdrt";

fn lines(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split_inclusive(|&byte| byte == b'\n')
}

fn is_marked(line: &[u8]) -> bool {
    [C_MARK.trim_start(), MAKE_MARK]
        .iter()
        .any(|mark| line.trim_ascii_end().ends_with(mark.as_bytes()))
}

/// The lines that pdrt added, trimmed.
pub fn marked_lines(text: &[u8]) -> Vec<String> {
    lines(text)
        .filter(|line| is_marked(line))
        .map(|line| String::from_utf8_lossy(line.trim_ascii()).into_owned())
        .collect()
}

/// The text without the lines that pdrt added.
pub fn strip(text: &[u8]) -> Vec<u8> {
    let kept: Vec<_> = lines(text).filter(|line| !is_marked(line)).collect();
    kept.concat()
}

/// Fails if a merge or rebase has left the file half done.
pub fn ensure_no_conflict(file: &str, text: &[u8]) -> Result<()> {
    match lines(text).position(|line| line.starts_with(b"<<<<<<<") || line.starts_with(b">>>>>>>"))
    {
        Some(index) => bail!(
            "{file}:{}: conflict marker; finish the merge first",
            index + 1
        ),
        None => Ok(()),
    }
}

/// A line without its whitespace and trailing comment.
fn essence(line: &str) -> String {
    let code = ["//", "/*", " # ", "\t# "]
        .iter()
        .fold(line, |line, opener| {
            line.split_once(opener).map_or(line, |(code, _)| code)
        });
    code.split_whitespace().collect()
}

/// What goes above and below one of the game's lines.
#[derive(Default)]
struct Additions {
    before: Vec<String>,
    replacement: Vec<String>,
    after: Vec<String>,
}

impl Edit {
    fn condition(&self) -> Option<String> {
        let module = self.module.as_ref()?;
        Some(format!("#if PDRT_HAS_{}", module.to_uppercase()))
    }

    /// `before` or `after`, as it goes into the file.
    fn insertion(&self, text: Option<&String>) -> Vec<String> {
        let Some(text) = text else { return Vec::new() };
        let lines = text.lines().map(str::to_owned);
        match self.condition() {
            Some(condition) => [condition]
                .into_iter()
                .chain(lines)
                .chain(["#endif".to_owned()])
                .collect(),
            None => lines.collect(),
        }
    }

    /// What goes above a replaced line. `#endif` goes below it.
    fn replacement(&self) -> Vec<String> {
        let Some(text) = &self.replace else {
            return Vec::new();
        };
        [self.condition().unwrap_or_else(|| "#if 1".to_owned())]
            .into_iter()
            .chain(text.lines().map(str::to_owned))
            .chain(["#else".to_owned()])
            .collect()
    }

    /// The runs of lines that a file holds while this edit, and the line that it replaces, are intact.
    pub fn passages(&self) -> impl Iterator<Item = String> {
        let mut replaced = self.replacement();
        if !replaced.is_empty() {
            replaced.extend(self.find.iter().cloned().chain(["#endif".to_owned()]));
        }
        let [before, after] = [&self.before, &self.after].map(|text| self.insertion(text.as_ref()));
        [before, replaced, after]
            .into_iter()
            .filter(|lines| !lines.is_empty())
            .map(|lines| lines.join("\n"))
    }

    /// The index of the line to edit, in a text that has none of our lines.
    pub fn locate(&self, text: &[u8]) -> Result<usize> {
        let file = &self.file;
        let lines: Vec<_> = lines(text).map(String::from_utf8_lossy).collect();
        let matches = |anchor: &str, is_prefix: bool| -> Vec<usize> {
            let is_match = |line: &str| match is_prefix {
                true => line.starts_with(anchor),
                false => essence(line) == essence(anchor),
            };
            (0..lines.len())
                .filter(|&at| is_match(&lines[at]))
                .collect()
        };
        let only = |anchor: &str, found: &[usize]| match *found {
            [index] => Ok(index),
            [] => bail!("{file}: no line reads `{anchor}`, and pdrt has to add to it"),
            [first, second, ..] => bail!(
                "{file}: lines {} and {} both read `{anchor}`, and pdrt can't tell which to add to",
                first + 1,
                second + 1
            ),
        };

        let Some(anchor) = self.find.as_ref().or(self.starts.as_ref()) else {
            bail!("an edit of {file} has neither `find` nor `starts`");
        };
        let mut found = matches(anchor, self.find.is_none());
        if let Some(below) = &self.below {
            let start = only(below, &matches(below, false))?;
            found.retain(|&index| index > start);
            found.truncate(1);
        }
        only(anchor, &found)
    }
}

/// Makes the edits of one file, in a text that has none of our lines.
pub fn apply(file: &str, text: &[u8], edits: &[&Edit]) -> Result<Vec<u8>> {
    let mut additions = BTreeMap::<usize, Additions>::new();
    for edit in edits {
        let index = edit.locate(text)?;
        let at = additions.entry(index).or_default();
        ensure!(
            edit.replace.is_none() || at.replacement.is_empty(),
            "{file}:{}: two modules replace this line",
            index + 1
        );
        at.before.extend(edit.insertion(edit.before.as_ref()));
        at.replacement.extend(edit.replacement());
        at.after.extend(edit.insertion(edit.after.as_ref()));
    }

    let mark = if file == "Makefile" {
        MAKE_MARK
    } else {
        C_MARK
    };
    let mut edited = Vec::with_capacity(text.len());
    for (index, line) in lines(text).enumerate() {
        let Some(at) = additions.get(&index) else {
            edited.extend_from_slice(line);
            continue;
        };
        let indent = &line[..line.len() - line.trim_ascii_start().len()];
        let ending = if line.ends_with(b"\r\n") {
            "\r\n"
        } else {
            "\n"
        };
        let add = |edited: &mut Vec<u8>, added: &String| {
            if !added.starts_with('#') {
                edited.extend_from_slice(indent);
            }
            edited.extend_from_slice(format!("{added}{mark}{ending}").as_bytes());
        };
        let endif = (!at.replacement.is_empty()).then(|| "#endif".to_owned());
        ensure!(
            line.ends_with(b"\n") || (endif.is_none() && at.after.is_empty()),
            "{file}:{}: pdrt has to add below this line, which has no line end",
            index + 1
        );
        for added in at.before.iter().chain(&at.replacement) {
            add(&mut edited, added);
        }
        edited.extend_from_slice(line);
        for added in endif.iter().chain(&at.after) {
            add(&mut edited, added);
        }
    }
    Ok(edited)
}
