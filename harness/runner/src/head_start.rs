//! The part of planning that need not wait until the tests are known.

use std::panic;
use std::thread::{self, JoinHandle};

use gpucompat_core::spec::OBSERVED;
use gpucompat_core::{Result, Specs};

use crate::{Options, Probe};

/// Work that goes on in another thread while the tests are listed. Give it to
/// [`Plan::with_head_start`](crate::Plan::with_head_start), with options that have the same specs and machine.
pub struct HeadStart(JoinHandle<Result<(Specs, Option<Probe>)>>);

impl HeadStart {
    /// Reads the specs.
    pub fn new(options: &Options) -> Self {
        Self::spawn(options, false)
    }

    /// Also probes the whole machine, if a record or `uses: observed` calls for that. This is for tests that
    /// another program runs: the runner's own are better off in the worker that probed.
    pub fn probing(options: &Options) -> Self {
        Self::spawn(options, true)
    }

    fn spawn(options: &Options, may_probe: bool) -> Self {
        let options = options.clone();
        Self(thread::spawn(move || {
            let specs = Specs::load(&gpucompat_specs::BUILT_IN, &options.specs)?;
            let observes = || specs.user_tests().iter().flat_map(|it| &it.uses).any(|it| it == OBSERVED);
            let probes = may_probe && (options.record.is_some() || observes());
            // The plan probes again if this fails, and reports why.
            let probe = probes.then(|| crate::probe(&options).ok()).flatten();
            Ok((specs, probe))
        }))
    }

    pub(crate) fn finish(self) -> Result<(Specs, Option<Probe>)> {
        self.0.join().unwrap_or_else(|payload| panic::resume_unwind(payload))
    }
}
