//! Runs a ROM in ares without a screen, and passes on what it prints.

mod process;

use std::fs;
use std::io::{BufRead, BufReader};
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};
use xtask::host::{self, Run};

use process::Process;

/// How often a silent run looks at the clock and for Ctrl-C.
const POLL: Duration = Duration::from_millis(100);

/// How ares runs the CPU.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cpu {
    /// Counts cycles exactly.
    Interpreter,
    /// Faster, but its cycle counter is coarse.
    Recompiler,
}

/// How a run ended.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Exit {
    /// The caller had seen enough.
    Stopped,
    /// ares ended, by the ROM's wish or not. This is its status and its last words.
    Quit(String),
    /// Nothing was printed for the time allowed.
    Silent,
}

/// The emulator, and the hidden X display that it needs. Threads can share it.
pub struct Ares {
    program: PathBuf,
    version: String,
    display: String,
    _server: Process,
}

impl Ares {
    /// Finds ares and starts its display, which lasts no longer than the calling thread.
    pub fn open() -> Result<Self> {
        let program = xtask::setup::find_ares()
            .with_context(|| format!("no ares with a Nintendo 64 core: {}", host::RUN_SETUP))?;
        process::catch_interrupts();

        let home = tempfile::tempdir()?;
        let printed = at_home(Command::new(&program).arg("--version"), home.path()).read()?;
        let number = printed.split_whitespace().last().unwrap_or("unknown");
        // What follows a plus is the packager's.
        let number = number.split_once('+').map_or(number, |(own, _)| own);
        let version = format!("ares {}", number.trim_start_matches('v'));

        let mut xvfb = host::tool("Xvfb")?;
        xvfb.args(["-displayfd", "1", "-nolisten", "tcp", "-noreset"])
            .args(["-screen", "0", "640x480x24"])
            .stderr(Stdio::null());
        let (server, output) = Process::start(&mut xvfb)?;
        let mut number = String::new();
        BufReader::new(output).read_line(&mut number)?;
        ensure!(!number.is_empty(), "Xvfb did not start");

        Ok(Self {
            program,
            version,
            display: format!(":{}", number.trim()),
            _server: server,
        })
    }

    /// Such as `ares 148`. Versions differ in their timing, so it belongs with every figure.
    pub fn version(&self) -> &str {
        &self.version
    }

    /// Runs `rom` and passes each line that ares prints, without its newline, to `on_line`.
    /// Those are the ROM's ISViewer output, and a few of ares's own.
    pub fn run(
        &self,
        rom: &[u8],
        cpu: Cpu,
        silence_limit: Duration,
        mut on_line: impl FnMut(&[u8]) -> ControlFlow<()>,
    ) -> Result<Exit> {
        process::check_interrupt()?;
        // ares writes saves beside the ROM and settings in its home, so it gets a folder for both.
        let home = tempfile::Builder::new().prefix("pdrt-ares-").tempdir()?;
        let (rom_path, log_path) = (home.path().join("rom.z64"), home.path().join("log"));
        fs::write(&rom_path, rom).with_context(|| rom_path.display().to_string())?;
        fs::create_dir(home.path().join("ares"))?;
        fs::write(home.path().join("ares/settings.bml"), settings(cpu))?;

        // Without stdbuf the lines still come, but in bursts.
        let mut command = match host::find("stdbuf") {
            Some(stdbuf) => {
                let mut command = Command::new(stdbuf);
                command.arg("-oL").arg(&self.program);
                command
            }
            None => Command::new(&self.program),
        };
        at_home(&mut command, home.path())
            .args(["--kiosk", "--system", "Nintendo 64"])
            .arg(&rom_path)
            .env("DISPLAY", &self.display)
            .env("GDK_BACKEND", "x11")
            .stderr(fs::File::create(&log_path)?);
        let (mut ares, output) = Process::start(&mut command)?;

        let (sender, lines) = mpsc::channel();
        thread::spawn(move || {
            let mut lines = BufReader::new(output).split(b'\n').map_while(Result::ok);
            lines.try_for_each(|line| sender.send(line))
        });
        let mut last_heard = Instant::now();
        loop {
            let heard = lines.recv_timeout(POLL);
            process::check_interrupt()?;
            match heard {
                Ok(line) if on_line(&line).is_break() => return Ok(Exit::Stopped),
                Ok(_) => last_heard = Instant::now(),
                Err(RecvTimeoutError::Timeout) if last_heard.elapsed() < silence_limit => {}
                Err(RecvTimeoutError::Timeout) => return Ok(Exit::Silent),
                Err(RecvTimeoutError::Disconnected) => {
                    let status = ares.finish()?;
                    let log = fs::read_to_string(&log_path).unwrap_or_default();
                    let last_words = log.lines().last().unwrap_or_default();
                    return Ok(Exit::Quit(format!("{status} {last_words}").trim().into()));
                }
            }
        }
    }

    /// Runs `rom` until it quits, and returns the lines printed.
    pub fn lines(&self, rom: &[u8], cpu: Cpu, silence_limit: Duration) -> Result<Vec<String>> {
        let mut lines = Vec::new();
        let exit = self.run(rom, cpu, silence_limit, |line| {
            lines.push(String::from_utf8_lossy(line).into_owned());
            ControlFlow::Continue(())
        })?;
        if exit == Exit::Silent {
            bail!("the ROM printed nothing for {} s", silence_limit.as_secs());
        }
        Ok(lines)
    }
}

fn at_home<'a>(command: &'a mut Command, home: &Path) -> &'a mut Command {
    command
        .current_dir(home)
        .env("HOME", home)
        .env("XDG_DATA_HOME", home)
        .env("XDG_CONFIG_HOME", home)
}

/// As fast as it can go, with the Expansion Pak, and with the debug server's port closed.
fn settings(cpu: Cpu) -> String {
    let interpreter = cpu == Cpu::Interpreter;
    format!(
        "Video\n  Driver: None\n  Blocking: false\n\
         Audio\n  Driver: None\n  Blocking: false\n\
         Input\n  Driver: None\n  Defocus: Allow\n\
         General\n  HomebrewMode: true\n  ForceInterpreter: {interpreter}\n\
         Nintendo64\n  ExpansionPak: true\n\
         DebugServer\n  Enabled: false\n"
    )
}
