//! The front end of a test binary, which behaves as libtest's does.

mod arguments;
mod package;
mod printer;
mod results;

use std::io::Write;
use std::panic::{self, AssertUnwindSafe};
use std::process::ExitCode;
use std::sync::Arc;

use arguments::Arguments;
use gpucompat_core::{Error, Result};
use gpucompat_runner::{self as runner, Capture, Case, Event, HeadStart, Options, Plan, Recorder};
pub use package::Package;
use printer::{Format, Printer, Status};
use results::Results;

const FAILED: u8 = 101;

/// The `main` of a test binary.
pub fn main(package: &Package) -> ExitCode {
    runner::serve_if_asked();
    let is_green = runner::supervise(|| start(package)).unwrap_or_else(|error| {
        let _ = writeln!(std::io::stderr(), "error: {error}");
        false
    });
    ExitCode::from(if is_green { 0 } else { FAILED })
}

fn start(package: &Package) -> Result<bool> {
    let arguments = Arguments::parse()?;
    if arguments.help {
        printer::print(&Arguments::usage());
        return Ok(true);
    }
    if arguments.list && !arguments.ignored {
        let tests = registered_tests(package)?;
        printer::list(tests.iter().filter(|test| arguments.selects(test)).map(|test| &test.name));
        return Ok(true);
    }

    let is_nextest = std::env::var_os("NEXTEST_RUN_ID").is_some();
    let mut options = package.options()?;
    let head_start = HeadStart::new(&options);
    let mut tests = registered_tests(package)?;
    let registered = tests.len();
    tests.retain(|test| arguments.selects(test));
    if arguments.list {
        (options.record, options.is_listing) = (options.record.filter(|_| is_nextest), true);
        return list_ignored(tests, options, head_start);
    }
    options.workers = arguments.test_threads;
    options.capture = match (arguments.no_capture, arguments.show_output) {
        (true, _) if arguments.format != Format::Json => Capture::Live,
        (_, true) => Capture::All,
        _ => Capture::Red,
    };
    if is_nextest {
        // nextest gives each test a process and has its own retries; its listing recorded the full facts.
        (options.retries, options.is_fragment) = (Some(0), true);
    }
    tests.retain(|test| !arguments.ignored || test.ignore.is_some());
    let runs = |test: &Case| {
        !arguments.bench && (test.ignore.is_none() || arguments.ignored || arguments.include_ignored)
    };
    let ignored: Vec<_> = tests.extract_if(.., |test| !runs(test)).collect();
    options.ignored = ignored.iter().filter(|test| test.ignore.is_some()).cloned().collect();
    arguments.shuffle(&mut tests);
    if let Some(seed) = arguments.shuffle_seed {
        let _ = writeln!(std::io::stderr(), "shuffled with --shuffle-seed {seed}");
    }
    run(&plan(tests, options, head_start)?, &ignored, registered, &arguments)
}

fn registered_tests(package: &Package) -> Result<Vec<Case>> {
    let tests = runner::cases();
    match runner::check_names(&tests) {
        Ok(()) => Ok(tests),
        Err(error) => Err(Recorder::refused(error.into(), &tests, &package.options()?).error),
    }
}

fn plan(tests: Vec<Case>, options: Options, head_start: HeadStart) -> Result<Plan> {
    let tests = Arc::<[Case]>::from(tests);
    Plan::with_head_start(tests.clone(), options.clone(), head_start)
        .map_err(|refusal| Recorder::refused(refusal, &tests, &options).error)
}

/// nextest shows a test that skips itself as passed, so skips are decided, and recorded, while it lists.
/// So is the whole plan, or a run that is cut short would leave a green record.
fn list_ignored(mut tests: Vec<Case>, mut options: Options, head_start: HeadStart) -> Result<bool> {
    options.ignored = tests.extract_if(.., |test| test.ignore.is_some()).collect();
    let (marked, plan) = (options.ignored.clone(), plan(tests, options, head_start)?);
    let all = Vec::from_iter(0..plan.cases().len());
    let not_run = Vec::from_iter(
        all.iter().copied().filter(|&test| !plan.owns(test) || plan.expectation(test).is_skip()),
    );
    let recorder = Recorder::default();
    plan.run(&all, &not_run, &|event| recorder.hear(&event))?;
    let listed = marked.iter().chain(not_run.iter().map(|&test| &plan.cases()[test]));
    printer::list(listed.map(|test| &test.name));
    Ok(true)
}

/// Another thread runs the tests, while this one prints their results in order.
fn run(plan: &Plan, ignored: &[Case], registered: usize, arguments: &Arguments) -> Result<bool> {
    let (mut printer, results) = (Printer::new(arguments)?, Results::new(plan, arguments.no_capture));
    let all = Vec::from_iter(0..plan.cases().len());
    let (isolated, mut order): (Vec<_>, Vec<_>) =
        all.iter().filter(|&&test| plan.owns(test)).partition(|&&test| plan.cases()[test].isolated);
    order.extend(isolated);
    let shown = ignored.len() + order.len();
    printer.title(shown);
    printer.flush();
    let recorded = std::thread::scope(|scope| {
        let runner = scope.spawn(|| {
            let recorder = Recorder::default();
            let listen = |event: Event| {
                let recorded = recorder.hear(&event);
                results.hear(event);
                recorded
            };
            let recorded = panic::catch_unwind(AssertUnwindSafe(|| plan.run(&all, &order, &listen)));
            results.close(&order);
            recorded.unwrap_or_else(|_| Err(Error::new("the runner itself panicked")))
        });
        for test in ignored {
            printer.begin(&test.name);
            printer.end(&test.name, Status::Ignored(test.ignore.clone().unwrap_or_default()));
        }
        for &test in &order {
            let name = &plan.cases()[test].name;
            printer.begin(name);
            let status = results.wait(test, &mut || printer.flush());
            printer.end(name, status);
        }
        printer.summary(registered - shown);
        runner.join().expect("its panics are caught")
    });

    let (epilogue, is_green) = results.epilogue(&order, arguments.show_output);
    match arguments.format {
        Format::Json => drop(std::io::stderr().write_all(epilogue.as_bytes())),
        _ => printer::print(&epilogue),
    }
    recorded.map(|()| is_green)
}
