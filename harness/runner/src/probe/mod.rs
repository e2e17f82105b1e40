//! The probe: this machine's facts, read in a worker, and only as far as they are needed.

mod calls;

mod facts;
mod readings;

use std::collections::{BTreeMap, BTreeSet};

pub use calls::gpu_uuid;
pub(crate) use calls::{start_cuda, start_nvml, take};
use gpucompat_core::library::{CUDA, LIBRARIES, NVML};
use gpucompat_core::version::Version;
use gpucompat_core::{Error, Facts, Library, OF_GPU, Problem, Result, nvidia};
use gpucompat_triage::stack::{CUDA_NO_DEVICE, Stack, Start};
use readings::{Reading, Readings, Status, Step};
use serde::Serialize;

use crate::launcher::{Launcher, Lost, Worker};
use crate::protocol::{self, Startup};
use crate::{Options, os};

const VISIBLE_DEVICES: &str = "CUDA_VISIBLE_DEVICES";

/// Attributes that say where a GPU sits and not what it is. They would set identical machines at odds.
const PLACEMENT: &[&str] =
    &["pci_bus_id", "pci_device_id", "pci_domain_id", "numa_id", "host_numa_id", "multi_gpu_board_group_id"];

/// The versions that a test crate was compiled against.
#[derive(Clone, Copy, Debug, Default)]
pub struct Bindings {
    /// Each dependency's name and version.
    pub crates: &'static [(&'static str, &'static str)],
    /// The CUDA version that cudarc was built for, as in 13000.
    pub cuda: Option<u32>,
}

impl Bindings {
    /// The `bindings.*` facts.
    pub fn facts(self) -> Facts {
        let mut facts = Facts::default();
        for (name, version) in self.crates {
            facts.set(format!("bindings.{}", name.to_lowercase()), *version);
        }
        if let Some(cuda) = self.cuda {
            facts.set("bindings.cuda", Version::from_cuda(cuda).to_string());
        }
        facts
    }
}

/// What the probe found.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Probe {
    /// The machine.
    pub facts: Facts,
    /// The file of each library that was loaded: `cuda`, `nvml`, `nvrtc`.
    pub libraries: BTreeMap<String, String>,
    /// What is wrong with the stack.
    pub problems: Vec<Problem>,
    /// What the machine lacks, though nothing is broken.
    pub notes: Vec<Problem>,
    /// The GPU's serial number, to keep it out of records.
    #[serde(skip)]
    pub(crate) serial: Option<String>,
    /// The libraries that hung the probe.
    #[serde(skip)]
    pub(crate) hung: Vec<&'static Library>,
}

/// How much to probe. Starting CUDA costs ten times as much as all the rest.
#[derive(Clone, Debug, Default)]
pub(crate) struct Need<'a> {
    pub everything: bool,
    pub facts: BTreeSet<&'a str>,
    /// The libraries that tests will start anyway, and whose failure to start must be known.
    pub starts: Startup,
}

impl Need<'_> {
    pub fn everything() -> Self {
        Self { everything: true, ..Self::default() }
    }

    /// Whether [`Self::everything`] has all of it.
    pub fn is_within_everything(&self) -> bool {
        !self.facts.iter().filter_map(|fact| fact.strip_prefix("attr.")).any(|name| PLACEMENT.contains(&name))
    }

    fn any_of(&self, names: &[&str]) -> bool {
        self.everything || names.iter().any(|name| self.facts.contains(name))
    }

    fn attributes(&self) -> Vec<i32> {
        let named: Vec<_> = self.facts.iter().filter_map(|fact| fact.strip_prefix("attr.")).collect();
        if named.is_empty() && !self.everything {
            return Vec::new();
        }
        let wanted = |name: &str| named.contains(&name) || (self.everything && !PLACEMENT.contains(&name));
        nvidia::attributes().filter(|(name, _)| wanted(name)).map(|(_, number)| number).collect()
    }
}

/// Probes all of this machine.
pub fn probe(options: &Options) -> Result<Probe> {
    Prober::new(&Launcher::new(options)?).probe(&Need::everything())
}

/// Takes the steps of a probe, replacing its worker if one kills it.
pub(crate) struct Prober<'a> {
    launcher: &'a Launcher,
    /// The worker that is left over, with the libraries started.
    pub worker: Option<Worker>,
    hung: Vec<&'static Library>,
}

impl<'a> Prober<'a> {
    pub fn new(launcher: &'a Launcher) -> Self {
        Self { launcher, worker: None, hung: Vec::new() }
    }

    pub fn probe(&mut self, need: &Need) -> Result<Probe> {
        let host = os::read_host();
        let mut readings = Readings::default();
        let attributes = need.attributes();
        let of_device = need.any_of(&OF_GPU) || need.any_of(&["platform"]);
        let mut needs_cuda = need.starts.cuda || need.any_of(&["gpus"]) || !attributes.is_empty();

        if of_device || need.starts.nvml || need.any_of(&["kmd", "nvml"]) {
            readings.nvml = self.take(Step::NvmlSystem)?;
            // That there is no kernel driver takes CUDA's word too.
            needs_cuda |= facts::kmd(&host, &readings).is_none();
        }
        if needs_cuda || of_device || need.any_of(&["umd"]) {
            readings.cuda = self.take(Step::CudaLibrary)?;
        }
        let has_one_gpu = readings.nvml.count == Some(1);
        let is_filtered = self.launcher.variable(VISIBLE_DEVICES).is_some();
        needs_cuda |= of_device && (!has_one_gpu || is_filtered);
        if needs_cuda && readings.cuda.status.code().is_some() {
            readings.cuda_device = self.take(Step::CudaDevice(attributes))?;
        }
        // Whether a missing or failing libcuda is a fault depends on whether there is a kernel driver.
        let cuda_failed = matches!(readings.cuda.status, Status::NotFound)
            || matches!(readings.cuda_device.status, Status::Failed(..));
        if cuda_failed && matches!(readings.nvml.status, Status::NotAsked) {
            readings.nvml = self.take(Step::NvmlSystem)?;
        }
        // By identity, never by index: NVML and CUDA number devices differently.
        let uuid = readings.cuda_device.uuid.clone();
        // A monitoring container has NVML and no CUDA, and still has a GPU.
        let is_hidden = is_filtered
            && (readings.cuda_device.status.code() == Some(CUDA_NO_DEVICE)
                || self.launcher.variable(VISIBLE_DEVICES).is_some_and(|list| list.is_empty()));
        let nvml_alone = facts::cuda_sees_none(&readings) && readings.nvml.count > Some(0);
        if (of_device || nvml_alone)
            && !is_hidden
            && readings.nvml.status.code() == Some(0)
            && (has_one_gpu || nvml_alone || uuid.is_some())
        {
            let with_board = need.any_of(&["fans", "nvlink"]);
            readings.nvml_device = self.take(Step::NvmlDevice { uuid, with_board })?;
        }
        for &library in
            LIBRARIES.iter().filter(|library| !library.is_of_driver && need.any_of(&[library.fact]))
        {
            readings.toolkit.push((library, self.take(Step::Toolkit(library.name.to_owned()))?));
        }

        let (problems, notes) = self.diagnose(&host, &readings);
        let mut facts = facts::facts(&host, &readings);
        facts.merge(&self.launcher.bindings.facts())?;
        let paths = readings
            .of_libraries()
            .filter_map(|(library, it)| Some((library.name.to_owned(), it.path.clone()?)));
        Ok(Probe {
            facts,
            libraries: paths.collect(),
            problems,
            notes,
            serial: readings.nvml_device.serial,
            hung: self.hung.clone(),
        })
    }

    fn diagnose(&self, host: &os::Host, readings: &Readings) -> (Vec<Problem>, Vec<Problem>) {
        let stack = Stack {
            kmd: facts::kmd(host, readings),
            has_no_driver: facts::lacks_kernel_driver(host, readings),
            is_tegra: host.is_tegra,
            is_container: host.is_container == Some(true),
            visible_devices: self.launcher.variable(VISIBLE_DEVICES),
        };
        let Readings { cuda, cuda_device, nvml, nvml_device, toolkit } = readings;
        let cuda = if matches!(cuda_device.status, Status::NotAsked) { cuda } else { cuda_device };
        let toolkit = toolkit.iter().map(|(library, reading)| (*library, reading));
        let all = [(&CUDA, cuda), (&NVML, nvml), (&NVML, nvml_device)].into_iter().chain(toolkit);
        stack.diagnose(all.map(|(library, reading)| Start {
            library,
            status: &reading.status,
            path: reading.path.as_deref(),
            version: facts::file_version(reading),
        }))
    }

    fn take(&mut self, step: Step) -> Result<Reading> {
        let mut worker = self.worker.take().map_or_else(|| self.launcher.launch(), Ok)?;
        let command = serde_json::to_string(&step).expect("a step is plain data");
        worker.send([protocol::PROBE, &command]);
        let limit = self.launcher.probe_limit();
        // What the libraries print, such as the NVML stub's banner, is dropped.
        let status = match worker.receive(limit, &mut |_| {}) {
            Ok(reply) => {
                self.worker = Some(worker);
                return Ok(serde_json::from_slice(&reply).expect("the worker is this same program"));
            }
            Err(Lost::Died(status)) => Status::Crashed(os::describe_exit(status)),
            Err(Lost::TimedOut) => {
                self.hung.push(step.library());
                Status::Hung(humantime::format_duration(limit).to_string())
            }
        };
        Ok(Reading { status, ..Reading::default() })
    }
}

/// Makes CUDA's device `index` the first for every worker, since plain test code opens device 0. The others
/// stay visible behind it.
pub(crate) fn select_gpu(launcher: &mut Launcher, index: usize) -> Result<()> {
    if index == 0 {
        return Ok(());
    }
    let reading = Prober::new(launcher).take(Step::CudaDevice(Vec::new()))?;
    let count = match (&reading.status, reading.count) {
        (_, Some(count)) => count as usize,
        (Status::NotFound | Status::Failed(_, CUDA_NO_DEVICE), _) => 0,
        _ => {
            return Err(Error::new(format!("cannot select GPU {index}: CUDA does not start"))
                .help("`gpucompat probe` says why"));
        }
    };
    let mut devices: Vec<String> = match launcher.variable(VISIBLE_DEVICES) {
        Some(list) => list.split(',').map(str::to_owned).take(count).collect(),
        None => (0..count).map(|device| device.to_string()).collect(),
    };
    if index >= devices.len() {
        return Err(Error::new(format!("there is no GPU {index}: CUDA sees {count}, numbered from 0")));
    }
    devices[..=index].rotate_right(1);
    launcher.environment.push((VISIBLE_DEVICES, devices.join(",")));
    Ok(())
}
