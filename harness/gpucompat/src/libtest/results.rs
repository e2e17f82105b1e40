//! The listener that turns a run's events into what libtest's format shows.

use std::io::{Stdout, Write};
use std::sync::{Mutex, OnceLock};
use std::thread::{self, Thread};
use std::time::Duration;

use gpucompat_core::{Inert, Tally, Verdict};
use gpucompat_runner::{Event, Finished, Plan, Tested};

use super::printer::Status;

/// How often the printer looks for results. To wake it for each would cost as much as a small test.
const GLANCE: Duration = Duration::from_millis(10);

pub(super) struct Results<'a> {
    plan: &'a Plan,
    finished: Vec<OnceLock<Finished>>,
    /// Set once the simulated runs of `supports` are over, or are known not to come.
    promise: OnceLock<Option<Tested>>,
    waits_for_promise: bool,
    live: Mutex<Inert<Stdout>>,
    printer: Thread,
    /// Whether each result is printed at once, to keep its place among what the tests print.
    is_prompt: bool,
}

impl<'a> Results<'a> {
    /// Only the thread that makes them may [`Self::wait`] for them.
    pub fn new(plan: &'a Plan, is_prompt: bool) -> Self {
        let finished = std::iter::repeat_with(OnceLock::new).take(plan.cases().len()).collect();
        let live = Mutex::new(Inert::new(std::io::stdout()));
        let (waits_for_promise, printer) = (plan.will_simulate(), thread::current());
        Self { plan, finished, promise: OnceLock::new(), waits_for_promise, live, printer, is_prompt }
    }

    pub fn hear(&self, event: Event) {
        match event {
            // A test's first result is its real one.
            Event::Finished { test, finished, .. } => drop(self.finished[test].set(finished)),
            Event::Promised(tested) => drop(self.promise.set(Some(tested))),
            Event::Printed(bytes) => {
                if let Ok(mut out) = self.live.lock() {
                    let _ = out.may_be_at_line_start().write_all(bytes).and_then(|()| out.flush());
                }
            }
            Event::Started { .. } => {}
        }
        if self.is_prompt {
            self.printer.unpark();
        }
    }

    /// Says that no more events will come.
    pub fn close(&self, tests: &[usize]) {
        for &test in tests {
            self.finished[test].get_or_init(|| self.plan.missing(test, "the run stopped before it"));
        }
        self.promise.get_or_init(|| None);
        self.printer.unpark();
    }

    /// Waits until a test's result is final, and calls `idle` meanwhile. A pass is not final while a simulated
    /// machine may yet fail it.
    pub fn wait(&self, test: usize, idle: &mut dyn FnMut()) -> Status {
        let finished = loop {
            match self.finished[test].get() {
                Some(finished) if self.is_final(finished) => break finished,
                _ => idle(),
            }
            thread::park_timeout(GLANCE);
        };
        match finished.verdict() {
            Verdict::Pass => self.breach(test).map_or(Status::Ok, |text| Status::Failed(Inert::text(text))),
            Verdict::Xfail => Status::Ok,
            Verdict::Skip => Status::Ignored(self.plan.reason(test, finished)),
            _ => Status::Failed(Inert::text(&self.plan.explain(test, finished))),
        }
    }

    fn is_final(&self, finished: &Finished) -> bool {
        !self.waits_for_promise || finished.verdict() != Verdict::Pass || self.promise.get().is_some()
    }

    fn breach(&self, test: usize) -> Option<&String> {
        if self.waits_for_promise { self.promise.wait().as_ref()?.breaches.get(&test) } else { None }
    }

    /// What libtest's format has no place for, since it counts an expected failure as `ok`; and whether all is green.
    pub fn epilogue(&self, tests: &[usize], show_output: bool) -> (String, bool) {
        let (plan, mut text, mut xfails, mut tally) =
            (self.plan, String::new(), String::new(), Tally::default());
        for &test in tests {
            let (name, finished) = (&plan.cases()[test].name, self.finished[test].wait());
            let verdict = if self.breach(test).is_some() { Verdict::Fail } else { finished.verdict() };
            tally.add(verdict, plan.is_loose(test, finished));
            if let (Verdict::Xfail, Some(outcome)) = (verdict, &finished.outcome) {
                xfails += &format!("xfail {name}: {outcome} ({})\n", plan.reason(test, finished));
            }
            if show_output && !verdict.is_red() && !finished.output.is_empty() {
                text += &format!("---- {name} stdout ----\n{}\n", Inert::text(&finished.output));
            }
        }
        text += &xfails;
        text.extend(plan.probed().problems.iter().map(|problem| format!("stack: {problem}\n")));
        if tally.all() > 0 {
            text.extend(self.promise.wait().iter().map(Tested::to_string));
            text += &format!(
                "gpucompat: {tally:#}{}\n\n",
                plan.manner().map(|manner| format!("; {manner}")).unwrap_or_default()
            );
        }
        (text, tally.red() == 0)
    }
}
