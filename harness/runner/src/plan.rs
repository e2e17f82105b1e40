//! Deciding what is expected of each test, before any runs.

use std::sync::{Arc, Mutex, OnceLock};

use gpucompat_core::record::default_name;
use gpucompat_core::{
    Calls, Condition, Error, Expectation, Facts, Library, Result, Truth, Value, Vocabulary, resolve,
};
use gpucompat_layer::{Settings, Watched};

use crate::launcher::{Launcher, Worker};
use crate::probe::{Need, Probe, Prober};
use crate::suite::Suite;
use crate::{Case, HeadStart, Options, Simulation, protocol, simulation, watch};

/// Why a run did not start.
#[derive(Debug)]
pub struct Refusal {
    /// What is wrong.
    pub error: Error,
    /// Whether the machine is not known to be the one that was required. Otherwise a spec, option or test is wrong.
    pub is_unmet: bool,
}

impl From<Error> for Refusal {
    fn from(error: Error) -> Self {
        Self { error, is_unmet: false }
    }
}

/// Tests, and what is expected of each on this machine. A test is named by its place among [`Self::cases`].
pub struct Plan {
    pub(crate) suite: &'static Suite,
    pub(crate) options: Options,
    pub(crate) launcher: Launcher,
    pub(crate) probe: Probe,
    /// The probe's worker, which has paid for starting the libraries.
    pub(crate) warm_worker: Mutex<Option<Worker>>,
    /// One for each of the suite's groups.
    expectations: Vec<Expectation<'static>>,
    pub(crate) simulation: Option<Simulation>,
    /// The group and calls of the latest test that passed as it may.
    pub(crate) latest_pass: Mutex<Option<(usize, Calls)>>,
    is_probed_in_full: bool,
    full_probe: OnceLock<Option<Probe>>,
}

impl Plan {
    /// Reads the specs, and probes as much of the machine as they ask about.
    pub fn new(cases: Arc<[Case]>, options: Options) -> Result<Self, Refusal> {
        let head_start = HeadStart::new(&options);
        Self::with_head_start(cases, options, head_start)
    }

    /// As [`Self::new`], but with some of that work begun.
    pub fn with_head_start(
        cases: Arc<[Case]>,
        options: Options,
        head_start: HeadStart,
    ) -> Result<Self, Refusal> {
        let launcher = Launcher { layer: layer(&options)?, ..Launcher::new(&options)? };
        let mut prober = Prober::new(&launcher);
        let has_workers = options.program.is_empty() && !cases.is_empty();
        if has_workers {
            // This also makes a layer that cannot load one error, and not one for each test.
            prober.worker.insert(launcher.launch()?).send([protocol::LIST]);
        }
        let (specs, ahead) = head_start.finish()?;
        let suite = Suite::new(cases, specs, &options)?;
        let vocabulary = suite.specs.vocabulary();
        let given = given_facts(vocabulary, &options).map_err(|error| error.context("--set"))?;
        let required =
            Condition::parse(vocabulary, &options.require.join(";")).map_err(|e| e.context("--require"))?;

        let mut need =
            Need { everything: options.record.is_some() && !options.is_fragment, ..Need::default() };
        need.facts.extend(required.facts());
        need.facts
            .extend(options.record.iter().filter(|_| options.name.is_none()).flat_map(|_| Facts::HEADLINE));
        for group in &suite.groups {
            need.facts.extend(group.bound.facts());
            // Which specs it is held to is known only afterwards, and an unknown fact would excuse a failure.
            need.everything |= group.bound.is_observed;
            need.starts.cuda |= group.startup.cuda;
            need.starts.nvml |= group.startup.nvml;
        }
        let promise = suite.specs.supports().filter(|_| !options.built_in);
        need.facts
            .extend(promise.iter().flat_map(|promise| promise.others().map(|clause| clause.fact.as_str())));
        need.facts.extend(
            simulation::FACTS.into_iter().filter(|_| promise.is_some() || options.simulate.is_some()),
        );
        let ahead = ahead.filter(|_| need.is_within_everything());
        need.everything |= ahead.is_some();
        let mut probe = ahead.map_or_else(|| prober.probe(&need), Ok)?;
        // What an absent library means depends on whether there is a GPU.
        let lacks = |library: &Library| probe.facts.get(library.fact) == Some(&Value::Absent);
        if Library::find(lacks).is_some() && probe.facts.get("gpu").is_none() && need.facts.insert("gpu") {
            probe = prober.probe(&need)?;
        }
        probe.facts.merge(&given)?;
        let simulation =
            options.simulate.as_ref().map(|machine| Simulation::new(machine, &probe.facts)).transpose()?;
        let is_met = |facts: &Facts| required.holds(facts) == Truth::Yes;
        if !is_met(&probe.facts) && !simulation.as_ref().is_some_and(|it| is_met(&it.facts)) {
            return Err(Refusal { error: unmet(&required, &probe), is_unmet: true });
        }
        let worker = prober.worker.filter(|_| has_workers);
        let mut plan = Self::of(suite, options, launcher.clone(), probe, need.everything);
        match simulation {
            Some(simulation) => plan = plan.simulating(simulation, false),
            None => plan.warm_worker = worker.into(),
        }
        // One test of each group will do.
        let mut is_checked = vec![false; suite.groups.len()];
        for test in (0..suite.cases.len())
            .filter(|&test| !std::mem::replace(&mut is_checked[suite.group_of[test]], true))
        {
            let unset = plan.expectation(test).reject_unset_facts(plan.facts());
            unset.map_err(|error| error.context(format_args!("test {}", suite.cases[test].name)))?;
        }
        Ok(plan)
    }

    fn of(
        suite: &'static Suite,
        options: Options,
        launcher: Launcher,
        probe: Probe,
        is_probed_in_full: bool,
    ) -> Self {
        let expectations = suite.groups.iter().map(|group| resolve(&group.bound, &probe.facts)).collect();
        let (warm_worker, simulation, latest_pass, full_probe) = Default::default();
        Self {
            suite,
            options,
            launcher,
            probe,
            warm_worker,
            expectations,
            simulation,
            latest_pass,
            is_probed_in_full,
            full_probe,
        }
    }

    /// The same tests on a simulated machine. For those that use the CUDA `runtime`, functions are only hidden.
    pub(crate) fn simulating(&self, simulation: Simulation, runtime: bool) -> Self {
        let launcher =
            Launcher { layer: Some(simulation.settings(self.suite.specs, runtime)), ..self.launcher.clone() };
        let mut options =
            Options { name: Some(simulation.machine.run_name(&self.name())), ..self.options.clone() };
        options.rerun.splice(..0, ["env".to_owned(), format!("GPUCOMPAT_AS={}", simulation.machine)]);
        if simulation.is_automatic {
            (options.retries, options.shard, options.ignored) = (Some(0), None, Vec::new());
        }
        let probe = Probe { facts: simulation.facts.clone(), ..self.probe.clone() };
        Self { simulation: Some(simulation), ..Self::of(self.suite, options, launcher, probe, true) }
    }

    /// The name of its run.
    pub fn name(&self) -> String {
        self.options.name.clone().unwrap_or_else(|| default_name(self.facts()))
    }

    /// What it simulates, if it is no real run.
    pub fn simulation(&self) -> Option<&Simulation> {
        self.simulation.as_ref()
    }

    /// Whether its tests' calls are watched.
    pub fn is_watched(&self) -> bool {
        self.launcher.layer.is_some()
    }

    /// The tests.
    pub fn cases(&self) -> &'static [Case] {
        &self.suite.cases
    }

    /// The facts that were probed or given.
    pub fn facts(&self) -> &Facts {
        &self.probe.facts
    }

    /// What is expected of a test.
    pub fn expectation(&self, test: usize) -> &Expectation<'static> {
        &self.expectations[self.suite.group_of[test]]
    }

    /// Whether a test is in this run's shard.
    pub fn owns(&self, test: usize) -> bool {
        self.options.owns(&self.cases()[test].name)
    }

    /// The whole stack, for explaining a surprise. It is probed now if the tests did not need all of it.
    pub fn stack(&self) -> &Probe {
        let is_enough = self.is_probed_in_full || !self.probe.problems.is_empty();
        let full = || Prober::new(&self.launcher).probe(&Need::everything()).ok();
        self.full_probe.get_or_init(|| if is_enough { None } else { full() }).as_ref().unwrap_or(&self.probe)
    }

    /// What the probe found, as far as the tests needed it.
    pub fn probed(&self) -> &Probe {
        &self.probe
    }
}

pub(crate) fn given_facts(vocabulary: &Vocabulary, options: &Options) -> Result<Facts> {
    let mut given = Facts::default();
    options.set.iter().try_for_each(|pair| given.assign(vocabulary, pair))?;
    let compiled = options.bindings.facts();
    if let Some((name, _)) =
        given.iter().find(|(name, _)| Vocabulary::is_probed(name) || compiled.get(name).is_some())
    {
        return Err(Error::new(format!("`{name}` comes from the probe, and cannot be set in a real run"))
            .help(
                "use --require to insist on it, or `gpucompat explain --set` to ask about another machine",
            ));
    }
    Ok(given)
}

pub(crate) fn unmet(required: &Condition, probe: &Probe) -> Error {
    let clauses = required.0.iter().filter(|clause| clause.holds(&probe.facts) != Truth::Yes);
    let mut message = "this is not the machine that was required".to_owned();
    message.extend(clauses.map(|clause| format!("\n  {}", clause.have_and_need(&probe.facts))));
    message.extend(probe.problems.iter().chain(&probe.notes).map(|problem| format!("\n  {problem}")));
    Error::new(message)
}

/// The settings of the layer for a real run, if there is to be one.
fn layer(options: &Options) -> Result<Option<Settings>> {
    if Watched::settings().is_some_and(|outer| outer != watch::settings()) {
        return Err(Error::new(
            "these tests would take the machine that `gpucompat exec` simulates for a real one",
        )
        .help("run them with GPUCOMPAT_AS in its place"));
    }
    let is_watched = gpucompat_layer::IS_AVAILABLE && !options.is_unwatched;
    if options.simulate.is_some() && !is_watched {
        return Err(Error::new("a simulation needs the layer that watches calls")
            .help("that needs Linux with glibc on x86-64 or Arm, and GPUCOMPAT_WATCH not set to 0"));
    }
    Ok(is_watched.then(watch::settings))
}
