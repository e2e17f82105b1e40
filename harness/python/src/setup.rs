//! What is settled before pytest has collected its tests.

use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use gpucompat_core::Error;
use gpucompat_runner::{Case, HeadStart, Options, Plan, Recorder, Refusal, check_names};
use pyo3::prelude::*;

use crate::refused;
use crate::run::Run;
use crate::seat::Seat;

pub const LIBRARY_PATH: &str = "LD_LIBRARY_PATH";
/// Stands in a record for the tests of a run that ended before they were known.
const COLLECTION: &str = "pytest::collection";
const SPECS: &str = "specs";

#[pyfunction]
pub fn has_specs(root: PathBuf) -> bool {
    gpucompat_core::spec::is_worth_reading(&root.join(SPECS))
}

#[pyclass(frozen)]
pub struct Setup {
    options: Options,
    /// A plan of no tests. A process gets its layer when it starts, so the machine is chosen before collection.
    machine: Plan,
    /// Starting the driver takes about as long as starting pytest, so the two overlap.
    head_start: Mutex<Option<HeadStart>>,
}

#[pymethods]
impl Setup {
    /// `program` serves the probe, which looks for libraries in the folders of `wheels` first, as Python does.
    #[new]
    fn new(root: PathBuf, program: Vec<OsString>, wheels: Vec<String>) -> PyResult<Self> {
        let mut options = Options { program, ..Options::from_environment().map_err(refused)? };
        options.rerun = ["pytest", "--gpucompat", "--gpucompat-test"].map(str::to_owned).into();
        options.specs.extend(has_specs(root.clone()).then(|| root.join(SPECS)));
        if !wheels.is_empty() {
            let rest = std::env::var(LIBRARY_PATH).ok().filter(|rest| !rest.is_empty());
            options
                .environment
                .push((LIBRARY_PATH, Vec::from_iter(wheels.into_iter().chain(rest)).join(":")));
        }
        // Only a simulation needs the specs, or a probe, this early.
        let mut early = Options { record: None, require: Vec::new(), ..options.clone() };
        if options.simulate.is_none() {
            (early.specs, early.set) = Default::default();
        }
        let machine =
            Plan::new(Arc::new([]), early).map_err(|refusal| before_collection(refusal, &options))?;
        let head_start = Mutex::new(Some(HeadStart::probing(&options)));
        Ok(Self { options, machine, head_start })
    }

    /// The time that a test may take, in seconds.
    #[getter]
    fn timeout(&self) -> Option<f64> {
        self.options.timeout.map(|limit| limit.as_secs_f64())
    }

    fn seat(&self) -> PyResult<Seat> {
        self.machine.seat().map(Seat).map_err(refused)
    }

    /// Probes the machine and records the plan. A test is its name, its `uses` and its `requires`.
    fn plan(&self, tests: Vec<(String, Vec<String>, String)>) -> PyResult<Run> {
        let cases =
            tests.into_iter().map(|(name, uses, requires)| Case { name, uses, requires, ..Case::default() });
        let mut cases = Vec::from_iter(cases);
        cases.sort_unstable_by(|a, b| a.name.cmp(&b.name));
        let cases = Arc::<[Case]>::from(cases);
        let head_start = self.head_start.lock().expect("taking it does not panic").take();
        let head_start = head_start.unwrap_or_else(|| HeadStart::new(&self.options));
        let plan = check_names(&cases)
            .map_err(Refusal::from)
            .and_then(|()| Plan::with_head_start(cases.clone(), self.options.clone(), head_start))
            .map_err(|refusal| refused(Recorder::refused(refusal, &cases, &self.options)))?;
        Run::start(Arc::new(plan), &Vec::from_iter(0..cases.len()))
    }

    /// Records that there will be no plan, and raises that.
    fn give_up(&self, why: String) -> PyResult<()> {
        Err(before_collection(Error::new(why).into(), &self.options))
    }
}

fn before_collection(refusal: Refusal, options: &Options) -> PyErr {
    let case = Case { name: COLLECTION.to_owned(), ..Case::default() };
    refused(Recorder::refused(refusal, &[case], &Options { shard: None, ..options.clone() }))
}
