//! Timing commands side by side.

use std::fs::{self, File};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};

use crate::kit::{Kit, on_path};

/// Each command is repeated until it has run this often, or for this long.
const ENOUGH: (usize, Duration) = (41, Duration::from_secs(8));

/// Commands that do the same work. The others are compared with the first.
pub struct Contest {
    pub name: &'static str,
    pub entrants: Vec<Entrant>,
}

pub struct Entrant {
    label: String,
    command: Command,
    /// What its output must hold: a command that did not do the work must not be timed.
    proof: String,
    least_runs: usize,
    times: Vec<Duration>,
    /// On the processors, by it and the processes that it waited for. A busy machine changes these less.
    cpu_times: Vec<Duration>,
    peak_kib: i64,
}

impl Entrant {
    pub fn new(label: impl Into<String>, command: Command, proof: impl Into<String>) -> Self {
        let (times, cpu_times) = Default::default();
        Self {
            label: label.into(),
            command,
            proof: proof.into(),
            least_runs: 1,
            times,
            cpu_times,
            peak_kib: 0,
        }
    }

    /// For a slow command that is close to its peer, so that one run from a cold disk cache does not decide.
    pub fn at_least(self, least_runs: usize) -> Self {
        Self { least_runs, ..self }
    }

    fn wants_more(&self) -> bool {
        let runs = self.times.len();
        runs < self.least_runs || (runs < ENOUGH.0 && self.times.iter().sum::<Duration>() < ENOUGH.1)
    }

    fn run(&mut self, log: &Path) -> Result<()> {
        let output = File::create(log)?;
        self.command.stdin(Stdio::null()).stdout(output.try_clone()?).stderr(output);
        let start = Instant::now();
        let child = self.command.spawn().with_context(|| format!("cannot start {:?}", self.command))?;
        // SAFETY: a zeroed `rusage` is valid, and the child is ours to reap.
        let usage = unsafe {
            let mut usage: libc::rusage = std::mem::zeroed();
            libc::wait4(child.id() as i32, std::ptr::null_mut(), 0, &mut usage);
            usage
        };
        self.times.push(start.elapsed());
        let spent = |time: libc::timeval| Duration::new(time.tv_sec as u64, time.tv_usec as u32 * 1000);
        self.cpu_times.push(spent(usage.ru_utime) + spent(usage.ru_stime));
        self.peak_kib = self.peak_kib.max(usage.ru_maxrss);
        let proved = Command::new("grep").args(["-qaF", "--", &self.proof]).arg(log).status()?.success();
        let tail = || {
            fs::read_to_string(log).unwrap_or_default().lines().rev().take(30).collect::<Vec<_>>().join("\n")
        };
        ensure!(
            proved || self.proof.is_empty(),
            "{} did not say `{}`; last lines first:\n{}",
            self.label,
            self.proof,
            tail()
        );
        Ok(())
    }
}

fn median_ms(times: &[Duration]) -> f64 {
    let mut times = times.to_vec();
    times.sort();
    times[times.len() / 2].as_secs_f64() * 1e3
}

impl Contest {
    /// Takes turns, so that a change in the machine's load falls on all alike.
    pub fn run(mut self, kit: &Kit) -> Result<()> {
        self.entrants.iter().try_for_each(|entrant| kit.provide(&entrant.command))?;
        on_path(self.entrants[0].command.get_program())?;
        println!(
            "\n{:<44}{:>12}{:>10}{:>12}{:>10}{:>6}",
            self.name, "median", "ratio", "CPU", "memory", "runs"
        );
        self.entrants.retain(|Entrant { label, command, .. }| {
            on_path(command.get_program()).inspect_err(|why| println!("  {label} is skipped: {why}")).is_ok()
        });
        while self.entrants.iter().any(Entrant::wants_more) {
            for entrant in self.entrants.iter_mut().filter(|entrant| entrant.wants_more()) {
                entrant.run(&kit.scratch().join("log"))?;
            }
        }
        for Entrant { label, times, cpu_times, peak_kib, .. } in &self.entrants {
            let (wall, cpu, runs) = (median_ms(times), median_ms(cpu_times), times.len());
            let (ratio, megabytes) = (wall / median_ms(&self.entrants[0].times), peak_kib * 1024 / 1_000_000);
            println!("  {label:<42}{wall:>9.1} ms{ratio:>9.2}x{cpu:>9.1} ms{megabytes:>7} MB{runs:>6}");
        }
        Ok(())
    }
}
