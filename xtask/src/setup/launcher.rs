//! The scripts in the cache's `bin` that start what was unpacked there.

use std::ffi::OsStr;
use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;

use anyhow::{Context, Result};

use crate::host;

/// Makes `name` run `command` with the caller's arguments, and with `variables` set.
pub fn write(name: &str, variables: &[(&str, &OsStr)], command: &[&OsStr]) -> Result<()> {
    let folder = host::cache_dir()?.join("bin");
    fs::create_dir_all(&folder)?;
    let draft = folder.join(format!(".{name}"));
    fs::write(&draft, script(variables, command)?)
        .with_context(|| format!("writing {}", draft.display()))?;
    fs::set_permissions(&draft, Permissions::from_mode(0o755))?;
    Ok(fs::rename(draft, folder.join(name))?)
}

fn script(variables: &[(&str, &OsStr)], command: &[&OsStr]) -> Result<String> {
    let mut script = String::from("#!/bin/sh\n");
    for (name, value) in variables {
        script += &format!("export {name}={}\n", quote(value)?);
    }
    let words = command
        .iter()
        .map(|word| quote(word))
        .collect::<Result<Vec<_>>>()?;
    Ok(script + &format!("exec {} \"$@\"\n", words.join(" ")))
}

fn quote(word: &OsStr) -> Result<String> {
    let text = word
        .to_str()
        .with_context(|| format!("{} is not UTF-8", word.display()))?;
    Ok(format!("'{}'", text.replace('\'', r"'\''")))
}

#[cfg(test)]
mod tests {
    use std::process::Command;

    use super::*;
    use crate::host::Run;

    #[test]
    fn paths_and_arguments_stay_text() {
        let odd = "/it's a $HOME `pwd` \"folder\"";
        let command = ["sh", "-c", r#"printf '%s|' "$PLACE" "$@""#, "sh", odd].map(OsStr::new);
        let script = script(&[("PLACE", odd.as_ref())], &command).unwrap();
        let printed = Command::new("sh")
            .args(["-c", &script, "launcher", "two words"])
            .read()
            .unwrap();
        assert_eq!(printed, format!("{odd}|{odd}|two words|"));
    }
}
