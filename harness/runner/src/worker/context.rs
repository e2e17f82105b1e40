//! Keeping the CUDA context warm between tests, and finding the faults that a test leaves in it.

use std::ffi::c_int;
use std::ptr::null_mut;

use super::driver::{Context, Driver};
use crate::protocol::{Next, Report, Startup};
use crate::{Ending, Result, loader, os, probe};
use gpucompat_core::library::CUDA;

const INVALID_CONTEXT: c_int = 201;
const CONTEXT_IS_DESTROYED: c_int = 709;
/// Deeper than any test pushes contexts on purpose.
const MAX_STACK: usize = 1024;

#[derive(Default)]
pub(super) struct ContextGuard {
    warmed: Startup,
    watch: os::LoadWatch,
    driver: Option<Driver>,
    /// Our own hold on the primary context, without which cudarc destroys it after each test.
    primary: Option<Context>,
}

impl ContextGuard {
    /// A library that cannot start is left for the test to meet.
    pub fn warm(&mut self, wanted: Startup) {
        if wanted.nvml && !std::mem::replace(&mut self.warmed.nvml, true) {
            probe::start_nvml();
        }
        if wanted.cuda && !std::mem::replace(&mut self.warmed.cuda, true) && probe::start_cuda() == Some(0) {
            self.primary = self.primary.or_else(|| self.driver()?.retain_primary().ok());
        }
    }

    fn driver(&mut self) -> Option<Driver> {
        if self.driver.is_none() && self.watch.libcuda_is_loaded() {
            self.driver = Driver::find().ok();
        }
        self.driver
    }

    /// Makes a fault in the context the outcome of the test that has just run, and retires the worker.
    pub fn check(&mut self, report: &mut Report) {
        let Some(code) = self.driver().and_then(|driver| self.settle(driver, report.seen.ending).err())
        else {
            return;
        };
        report.next = Next::Retire;
        // Resetting the context is no fault, and a panic, which may be a failed check, is never excused by one.
        if matches!(code, INVALID_CONTEXT | CONTEXT_IS_DESTROYED)
            || matches!(report.seen.ending, Ending::Asserted | Ending::Panicked)
        {
            return;
        }
        if let (Err(fault), seen) = (loader::check(&CUDA, code), &mut report.seen) {
            let own = if seen.ending == Ending::Returned { "returned" } else { "failed with " };
            seen.message = format!("{fault} was left in the context; the test itself {own}{}", seen.message);
            (seen.ending, seen.error) = (Ending::Failed, fault.outcome);
        }
    }

    /// Waits for the test's work, and leaves no context current, as in a new process.
    fn settle(&mut self, driver: Driver, ending: Ending) -> Result<(), c_int> {
        let mut used_a_context = false;
        for _ in 0..MAX_STACK {
            let Some(current) = driver.current() else { break };
            used_a_context = true;
            if Some(current) != self.primary {
                match driver.synchronize() {
                    Ok(()) | Err(INVALID_CONTEXT | CONTEXT_IS_DESTROYED) => {}
                    fault => return fault,
                }
            }
            driver.set_current(null_mut())?;
        }
        if self.primary.is_none() && used_a_context {
            // A trap outlasts the context that it happened in, so this finds it even after a release.
            self.primary = Some(driver.retain_primary()?);
        }
        let Some(primary) = self.primary else { return Ok(()) };
        driver.set_current(primary)?;
        // A failed test gets the full wait, which also brings out what its kernels printed.
        if ending != Ending::Returned || !driver.soon_is_idle(primary) {
            driver.synchronize()?;
        }
        driver.set_current(null_mut())
    }
}
