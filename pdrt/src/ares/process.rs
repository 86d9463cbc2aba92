//! Child processes that cannot outlive `pdrt`.

use std::os::unix::process::CommandExt;
use std::process::{Child, ChildStdout, Command, ExitStatus, Stdio};
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use rustix::process::{Pid, Signal, kill_process_group};

static INTERRUPTED: AtomicBool = AtomicBool::new(false);

/// Makes Ctrl-C an error in [`check_interrupt`], so that processes and folders are cleaned up.
pub fn catch_interrupts() {
    // This fails only if it has been done before.
    let _ = ctrlc::set_handler(|| INTERRUPTED.store(true, Ordering::Relaxed));
}

pub fn check_interrupt() -> Result<()> {
    ensure!(!INTERRUPTED.load(Ordering::Relaxed), "interrupted");
    Ok(())
}

/// A process, with any that it starts. Dropping it ends them.
pub struct Process(Child);

impl Process {
    /// Starts `command`, and returns its standard output too.
    pub fn start(command: &mut Command) -> Result<(Self, ChildStdout)> {
        command
            .stdin(Stdio::null())
            .stdout(Stdio::piped())
            .process_group(0);
        // This covers `pdrt` being killed outright.
        #[cfg(target_os = "linux")]
        // SAFETY: the closure makes one system call, and neither allocates nor locks.
        unsafe {
            command.pre_exec(|| {
                rustix::process::set_parent_process_death_signal(Some(Signal::TERM))?;
                Ok(())
            });
        }
        let mut child = command
            .spawn()
            .with_context(|| format!("starting {}", command.get_program().display()))?;
        let output = child.stdout.take().context("no pipe from the child")?;
        Ok((Self(child), output))
    }

    /// Asks it to end, so that an X server removes its socket, and insists after a second.
    pub fn finish(&mut self) -> Result<ExitStatus> {
        let group = Pid::from_child(&self.0);
        for attempt in 0..100 {
            if let Some(status) = self.0.try_wait()? {
                return Ok(status);
            }
            // The first pause lets one that is already ending keep its own status.
            if attempt == 1 {
                let _ = kill_process_group(group, Signal::TERM);
            }
            thread::sleep(Duration::from_millis(10));
        }
        let _ = kill_process_group(group, Signal::KILL);
        Ok(self.0.wait()?)
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.finish();
    }
}

#[cfg(test)]
mod tests {
    use std::io::{BufRead, BufReader, Read};

    use super::*;

    #[test]
    fn dropping_a_process_ends_its_children_too() {
        let mut command = Command::new("sh");
        command.args(["-c", "sleep 1000 & echo started; wait"]);
        let (process, output) = Process::start(&mut command).unwrap();
        let mut output = BufReader::new(output);
        output.read_line(&mut String::new()).unwrap();
        drop(process);
        // The pipe closes only once `sleep` has gone.
        assert_eq!(output.read(&mut [0]).unwrap(), 0);
    }
}
