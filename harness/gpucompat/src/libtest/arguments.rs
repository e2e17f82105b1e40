//! libtest's command line, read with the library that libtest reads it with.

use std::hash::{BuildHasher, DefaultHasher, Hash, Hasher, RandomState};
use std::num::NonZero;
use std::str::FromStr;

use getopts::{Matches, Options};
use gpucompat_core::{Error, Result};
use gpucompat_runner::Case;

use super::printer::Format;

const ABOUT: &str = "\
Runs this package's gpucompat tests. With filters, it runs those whose names contain any of them.

The variables GPUCOMPAT_SPECS, _SET, _REQUIRE, _RECORD, _NAME, _GPU, _SHARD, _AS, _TIMEOUT and _RETRIES do what
the flags of `gpucompat run` do. GPUCOMPAT_SIMULATE=0 leaves out the simulated runs of `supports`, and
GPUCOMPAT_WATCH=0 leaves calls unwatched.

Usage: cargo test -- [OPTIONS] [FILTERS]";

/// Each option's short name, long name, the value that it takes if any, and meaning.
const OPTIONS: [[&str; 4]; 21] = [
    ["", "exact", "", "Match whole names, and not parts of them"],
    ["", "skip", "FILTER", "Leave out the tests that match this"],
    ["", "ignored", "", "Run only the tests that are marked `ignore`"],
    ["", "include-ignored", "", "Run the tests that are marked `ignore` too"],
    ["", "exclude-should-panic", "", "Leave out the tests that are marked `should_panic`"],
    ["", "list", "", "List the tests, and run none"],
    ["", "test", "", "Run tests, which is the default"],
    ["", "bench", "", "Run benchmarks, of which there are none"],
    ["", "test-threads", "N", "Use at most this many workers"],
    ["", "shuffle", "", "Run the tests in random order"],
    ["", "shuffle-seed", "SEED", "Run the tests in the random order of this seed"],
    ["", "no-capture", "", "Show what tests print, as they print it"],
    ["", "nocapture", "", "The same as --no-capture"],
    ["", "show-output", "", "Show what green tests printed too"],
    ["", "format", "pretty|terse|json", "How to show the results"],
    ["q", "quiet", "", "The same as --format terse"],
    ["", "color", "auto|always|never", "Whether to colour the results"],
    ["", "logfile", "PATH", "Also write a line for each result to this file"],
    ["", "report-time", "", "Has no effect: records hold each test's time"],
    ["Z", "", "unstable-options", "Has no effect"],
    ["h", "help", "", "Show this help"],
];

pub(super) struct Arguments {
    pub help: bool,
    pub list: bool,
    pub bench: bool,
    pub ignored: bool,
    pub include_ignored: bool,
    pub no_capture: bool,
    pub show_output: bool,
    pub test_threads: Option<usize>,
    pub shuffle_seed: Option<u64>,
    pub format: Format,
    /// `None` leaves it to the terminal.
    pub color: Option<bool>,
    pub logfile: Option<String>,
    exact: bool,
    filters: Vec<String>,
    skip: Vec<String>,
    exclude_should_panic: bool,
}

impl Arguments {
    pub fn parse() -> Result<Self> {
        let given = options().parse(std::env::args_os().skip(1));
        let given =
            given.map_err(|error| Error::new(error.to_string()).help("`--help` lists the options"))?;
        let (has, variable) = (|flag| given.opt_present(flag), |name| std::env::var(name).ok());
        let formats = [("pretty", Format::Pretty), ("terse", Format::Terse), ("json", Format::Json)];
        let colors = [("auto", None), ("always", Some(true)), ("never", Some(false))];
        let default_format = if has("quiet") { Format::Terse } else { Format::Pretty };
        Ok(Self {
            help: has("help"),
            list: has("list"),
            bench: has("bench") && !has("test"),
            ignored: has("ignored"),
            include_ignored: has("include-ignored"),
            no_capture: has("no-capture")
                || has("nocapture")
                || variable("RUST_TEST_NOCAPTURE").is_some_and(|value| value != "0"),
            show_output: has("show-output"),
            test_threads: number::<NonZero<usize>>(&given, "test-threads", "a number above 0")?
                .or_else(|| variable("RUST_TEST_THREADS")?.parse().ok())
                .map(NonZero::get),
            shuffle_seed: number(&given, "shuffle-seed", "a whole number")?
                .or_else(|| has("shuffle").then(|| RandomState::new().hash_one(()))),
            format: choice(&given, "format", formats)?.unwrap_or(default_format),
            color: choice(&given, "color", colors)?.flatten(),
            logfile: given.opt_strs("logfile").pop(),
            exact: has("exact"),
            skip: given.opt_strs("skip"),
            exclude_should_panic: has("exclude-should-panic"),
            filters: given.free,
        })
    }

    pub fn usage() -> String {
        options().usage(ABOUT)
    }

    pub fn selects(&self, test: &Case) -> bool {
        (self.filters.is_empty() || test.matches_any(&self.filters, self.exact))
            && (self.skip.is_empty() || !test.matches_any(&self.skip, self.exact))
            && !(self.exclude_should_panic && test.should_panic.is_some())
    }

    pub fn shuffle(&self, tests: &mut [Case]) {
        let Some(seed) = self.shuffle_seed else { return };
        tests.sort_by_cached_key(|test| {
            let mut hasher = DefaultHasher::new();
            (seed, &test.name).hash(&mut hasher);
            hasher.finish()
        });
    }
}

/// Any option may be repeated, since editors add their own to the user's. The last value counts.
fn options() -> Options {
    let mut options = Options::new();
    for [short, long, value, meaning] in OPTIONS {
        match value {
            "" => options.optflagmulti(short, long, meaning),
            _ => options.optmulti(short, long, meaning, value),
        };
    }
    options
}

fn number<T: FromStr>(given: &Matches, option: &str, kind: &str) -> Result<Option<T>> {
    let parse = |word: String| word.parse().map_err(|_| refusal(option, kind, &word));
    given.opt_strs(option).pop().map(parse).transpose()
}

fn choice<T: Copy>(given: &Matches, option: &str, choices: [(&str, T); 3]) -> Result<Option<T>> {
    let Some(word) = given.opt_strs(option).pop() else { return Ok(None) };
    let [first, second, third] = choices.map(|choice| choice.0);
    let chosen = choices.iter().find(|choice| choice.0 == word).map(|choice| Some(choice.1));
    chosen.ok_or_else(|| refusal(option, &format!("{first}, {second} or {third}"), &word))
}

fn refusal(option: &str, kind: &str, word: &str) -> Error {
    Error::new(format!("--{option} takes {kind}, and not `{word}`"))
}
