//! Runs gpucompat tests: probes the machine, works out what the specs expect, and judges what workers report.
//!
//! A front end makes a [`Plan`] of its [`Case`]s. It then either has [`Plan::run`] run them in workers and
//! listens to the [`Event`]s, or runs them itself and asks [`Plan::conclude`] for each verdict. The runner prints
//! nothing and installs no signal handler; a [`Recorder`] and [`supervise`] are there for the program that wants them.
//!
//! ```no_run
//! use gpucompat_runner::{Event, Options, Plan, Recorder};
//!
//! gpucompat_runner::serve_if_asked();
//! let plan = Plan::new(gpucompat_runner::cases().into(), Options::from_environment()?).map_err(|it| it.error)?;
//! let (all, recorder) = (Vec::from_iter(0..plan.cases().len()), Recorder::default());
//! plan.run(&all, &all, &|event| {
//!     if let Event::Finished { test, finished, .. } = &event {
//!         println!("{}: {}", plan.cases()[*test].name, finished.verdict());
//!     }
//!     recorder.hear(&event)
//! })?;
//! # Ok::<(), gpucompat_core::Error>(())
//! ```

mod account;
mod error;
mod exec;
mod head_start;
mod launcher;
pub mod loader;
mod options;
mod os;
mod plan;
mod policy;
mod pool;
mod probe;
mod promise;
mod protocol;
mod recorder;
mod run;
mod seat;
mod simulation;
mod stage;
mod suite;
mod supervise;
mod test;
mod unchecked;
mod watch;
mod worker;

pub use error::{Error, Result, TestOutput};
pub use exec::Execution;
pub use head_start::HeadStart;
pub use inventory;
pub use options::{Capture, Options};
pub use os::{Group, forbid_core_dumps};
pub use plan::{Plan, Refusal};
pub use policy::{Ending, Finished, Observation};
pub use pool::{after_retry, may_have_been_cached};
pub use probe::{Bindings, Probe, gpu_uuid, probe};
pub use promise::Tested;
pub use recorder::Recorder;
pub use run::{Event, Listener};
pub use seat::Seat;
pub use simulation::Simulation;
pub use stage::Stage;
pub use supervise::supervise;
pub use test::{Case, Registration, Test, cases, check_names};
pub use unchecked::Unchecked;
pub use watch::Watched;
pub use worker::serve_if_asked;
pub use worker::subprocess::subprocess;
