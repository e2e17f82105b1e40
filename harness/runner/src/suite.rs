//! Some tests, and all that the specs say of them on any machine.

use std::collections::BTreeMap;
use std::sync::Arc;

use gpucompat_core::library::{CUDA, CUDART, NVML};
use gpucompat_core::{Bound, Library, Result, Specs};

use crate::protocol::Startup;
use crate::{Case, Options};

/// Tests of which the specs say the same. Thousands of cases often share one.
pub(crate) struct Group {
    pub bound: Bound<'static>,
    pub startup: Startup,
}

pub(crate) struct Suite {
    pub cases: Arc<[Case]>,
    pub specs: &'static Specs,
    pub groups: Vec<Group>,
    pub group_of: Vec<usize>,
}

impl Suite {
    /// A process reads its suite once, and expectations borrow from it for as long as that process lives.
    pub fn new(cases: Arc<[Case]>, specs: Specs, options: &Options) -> Result<&'static Self> {
        let specs: &Specs = Box::leak(Box::new(specs));
        let (mut groups, mut group_of, mut seen) =
            (Vec::new(), Vec::with_capacity(cases.len()), BTreeMap::new());
        let mut previous = None;
        for case in cases.iter() {
            let mut entries = Vec::new();
            for entry in specs.entries(&case.name, options.built_in) {
                entries.push(entry.id);
            }
            let key = (entries, &case.uses, &case.requires);
            let group = match previous {
                Some((ref same, group)) if *same == key => group,
                _ => *seen.entry(key.clone()).or_insert(groups.len()),
            };
            if group == groups.len() {
                let bound = specs.bind(case.subject(options.built_in))?;
                groups.push(Group { startup: startup(&bound, options), bound });
            }
            group_of.push(group);
            previous = Some((key, group));
        }
        Ok(Box::leak(Box::new(Self { cases, specs, groups, group_of })))
    }

    pub fn group(&self, test: usize) -> &Group {
        &self.groups[self.group_of[test]]
    }
}

/// A test that names no API of NVIDIA's is taken to use CUDA if its crate has cudarc. If that is wrong, the
/// worker still notices after the test, at the price of a second context.
fn startup(bound: &Bound, options: &Options) -> Startup {
    let called = bound.uses.iter().filter(|used| !used.symbol_only);
    let called = Vec::from_iter(called.map(|used| Library::of_function(used.api.name())));
    let is_unsaid = bound.uses.is_empty() || called.contains(&None);
    Startup {
        cuda: called.contains(&Some(&CUDA))
            || called.contains(&Some(&CUDART))
            || (is_unsaid && options.bindings.cuda.is_some()),
        nvml: called.contains(&Some(&NVML)),
    }
}
