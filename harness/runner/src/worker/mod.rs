//! The worker: the only process that loads NVIDIA's libraries and runs tests.

mod context;
mod driver;
mod execute;
pub(crate) mod subprocess;

use std::io;
use std::sync::{LazyLock, Once, OnceLock};
use std::time::{Duration, Instant};

use gpucompat_layer::{Snapshot, Watched};

use crate::protocol::{self, Next, Report, SEPARATOR, Startup};
use crate::{Ending, Observation, Test, loader, os, probe, test};

/// After this long, a worker hands back the rest of its batch.
const BATCH_TIME: Duration = Duration::from_millis(10);

const NO_SUCH_TEST: &str =
    "the worker has no such test: tests built at run time need the same names in every process";

/// The log of the layer that watches this worker.
static WATCHED: OnceLock<Watched> = OnceLock::new();

static TESTS: LazyLock<Vec<Test>> = LazyLock::new(test::registered);

/// Listing thousands of tests takes a while, which the parent's reading of specs or the first context can hide.
fn start_listing() {
    static STARTED: Once = Once::new();
    STARTED.call_once(|| drop(std::thread::spawn(|| LazyLock::force(&TESTS))));
}

/// Does `work` of the harness's own, whose calls are not the test's.
pub(crate) fn unwatched<T>(work: impl FnOnce() -> T) -> T {
    match WATCHED.get() {
        Some(log) => log.without(work),
        None => work(),
    }
}

/// Serves the parent and exits, if this process was started as a worker. It must come first in `main`.
pub fn serve_if_asked() {
    let Some(role) = std::env::var_os(protocol::WORKER_VARIABLE) else { return };
    // SAFETY: nothing has started a thread yet. Programs that tests start must not take themselves for workers.
    unsafe { std::env::remove_var(protocol::WORKER_VARIABLE) };
    let serve = match role.to_str() {
        Some(protocol::TESTS_ROLE) => serve,
        Some(protocol::SUBPROCESS_ROLE) => subprocess::serve,
        _ => return,
    };
    execute::watch_panics();
    let served = serve().inspect_err(|error| eprintln!("error: this process cannot be a worker: {error}"));
    std::process::exit(served.map_or(2, |()| 0));
}

struct Worker {
    channel: os::Channel,
    marker: String,
    context: context::ContextGuard,
}

fn serve() -> io::Result<()> {
    let mut commands = os::prepare_worker()?;
    let hello = commands.next().transpose()?.unwrap_or_default();
    let [protocol::HELLO, marker, search, is_watched, path] = hello.split(SEPARATOR).collect::<Vec<_>>()[..]
    else {
        return Err(io::ErrorKind::InvalidData.into());
    };
    loader::Search::adopt(search)?;
    if let Some(log) = Watched::open().filter(|_| is_watched == "true") {
        WATCHED.get_or_init(|| log);
    }
    let channel = os::Channel::new(path.to_owned())?;
    let mut worker = Worker { channel, marker: marker.to_owned(), context: Default::default() };
    protocol::send(&mut worker.channel, marker, &[])?;
    for command in commands {
        let command = command?;
        let mut words = command.split(SEPARATOR);
        match (words.next(), words.next()) {
            (Some(protocol::LIST), None) => start_listing(),
            (Some(protocol::PROBE), Some(step)) => {
                let reading = probe::take(serde_json::from_str(step)?);
                protocol::send(&mut worker.channel, &worker.marker, &serde_json::to_vec(&reading)?)?;
            }
            (Some(protocol::RUN), Some(startup)) => {
                if worker.run(Startup::decode(startup), words)? == Next::Retire {
                    break;
                }
            }
            _ => return Err(io::ErrorKind::InvalidData.into()),
        }
    }
    Ok(())
}

impl Worker {
    fn run<'a>(&mut self, startup: Startup, names: impl Iterator<Item = &'a str>) -> io::Result<Next> {
        if startup.cuda {
            start_listing();
        }
        self.context.warm(startup);
        let tests = &*TESTS;
        protocol::send(&mut self.channel, &self.marker, &[])?;
        let mut spent = Duration::ZERO;
        let mut at = 0;
        for name in names {
            // Batches are mostly runs of neighbours.
            if tests.get(at).is_none_or(|test| test.case.name != name) {
                at = tests.partition_point(|test| test.case.name.as_str() < name);
            }
            let start = Instant::now();
            let mut report = match tests.get(at) {
                Some(test) if test.case.name == name => execute::execute(&test.body),
                _ => Report {
                    seen: Observation::new(Ending::NotRun, NO_SUCH_TEST),
                    snapshot: None,
                    next: Next::Continue,
                },
            };
            at += 1;
            let is_intact = self.channel.recover()?;

            self.context.check(&mut report);
            let elapsed = start.elapsed();
            spent += elapsed;
            report.seen.ms = elapsed.as_millis() as u32;
            // A runtime that has refused the simulated driver would fail every later test.
            if !is_intact || report.snapshot.as_ref().is_some_and(Snapshot::has_misled_runtime) {
                report.next = Next::Retire;
            } else if spent > BATCH_TIME && report.next == Next::Continue {
                report.next = Next::Yield;
            }
            protocol::send(&mut self.channel, &self.marker, &report.encode())?;
            if report.next != Next::Continue {
                return Ok(report.next);
            }
        }
        Ok(Next::Continue)
    }
}
