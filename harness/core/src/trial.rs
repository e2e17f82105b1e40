//! The verdict on a test whose calls may be known. `docs/watching.md` gives the rules.

use std::fmt;

use crate::function::{base_name, named_in, watched_library};
use crate::judge::accepts;
use crate::spec::Use;
use crate::{
    Bound, Call, Calls, Expectation, Facts, Ground, Outcome, Problem, Reason, Specs, Truth, Verdict, judge,
};

/// A test, its specs and its machine.
pub struct Trial<'a, 's> {
    /// All the specs.
    pub specs: &'s Specs,
    /// What they say of this test.
    pub bound: &'a Bound<'s>,
    /// What they expect of it here.
    pub expected: &'a Expectation<'a>,
    /// The machine.
    pub facts: &'a Facts,
    /// What is wrong with its stack.
    pub problems: &'a [Problem],
    /// Whether this is one of the simulated runs of `supports`, in which `uses: observed` excuses nothing.
    pub is_automatic: bool,
}

/// What a test did.
#[derive(Clone, Copy)]
pub struct Seen<'a> {
    /// `None` if it left no result.
    pub outcome: Option<&'a Outcome>,
    /// Its error or panic.
    pub message: &'a str,
    /// `None` if it was not watched.
    pub calls: Option<&'a Calls>,
    /// The call that it ended on.
    pub last_call: Option<&'a Call>,
}

/// A verdict, and what the test's calls had to do with it.
#[derive(Clone, Debug)]
pub struct Ruling<'s> {
    /// The verdict.
    pub verdict: Verdict,
    /// What is expected of the function that it was held to, in place of its own expectation.
    pub held_to: Option<Expectation<'s>>,
    /// Why it is red, though its outcome is as expected.
    pub objection: Option<Objection>,
}

/// What a test's calls show against it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Objection {
    /// The failure is expected of the first function, but came from the second, or from no call.
    OtherCall(String, Option<String>),
    /// It called none of these, its `uses`.
    NeverCalled(Vec<String>),
    /// This function must work, and only said that it is not supported.
    Swallowed(String),
}

impl fmt::Display for Objection {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::OtherCall(api, Some(other)) => {
                write!(f, "this failure is expected of {api}, but it came from {other}")
            }
            Self::OtherCall(api, None) => write!(f, "this failure is expected of {api}, but no call gave it"),
            Self::NeverCalled(apis) => {
                write!(f, "it passed without calling any function in its `uses`: {}", apis.join(", "))
            }
            Self::Swallowed(api) => {
                write!(f, "it passed, though {api} must work here and only ever said \"not supported\"")
            }
        }
    }
}

impl<'s> Trial<'_, 's> {
    /// The verdict on what was `seen`.
    pub fn rule(&self, seen: Seen) -> Ruling<'s> {
        let verdict = judge(self.expected, seen.outcome, seen.message, self.problems);
        let mut ruling = Ruling { verdict, held_to: None, objection: None };
        let (Some(outcome), Some(calls)) = (seen.outcome, seen.calls) else { return ruling };
        if verdict == Verdict::Pass {
            ruling.objection = self.skipped_itself(calls);
            ruling.verdict = if ruling.objection.is_some() { Verdict::Missing } else { verdict };
        } else if matches!(verdict, Verdict::Xfail | Verdict::Fail | Verdict::Missing) {
            let last = seen.last_call.cloned().or_else(|| calls.last(outcome));
            let source = source_of(outcome, seen.message, last.as_ref());
            if verdict == Verdict::Xfail && !self.specs.teaches(seen.message) {
                ruling.objection = self.came_from_elsewhere(outcome, seen, source);
                ruling.verdict = if ruling.objection.is_some() { Verdict::Fail } else { verdict };
            }
            if let Some(function) =
                source.filter(|function| ruling.verdict.is_red() && self.is_held_to(function, calls))
            {
                self.hold_to(function, outcome, seen.message, last.as_ref(), &mut ruling);
            }
        }
        ruling
    }

    fn is_watched(&self, api: &str) -> bool {
        watched_library(api).is_some() && self.specs.is_built_in(api)
    }

    fn skipped_itself(&self, calls: &Calls) -> Option<Objection> {
        let opts_out = self.expected.reasons().iter().any(|reason| match (reason.api, reason.ground) {
            (None, Ground::Rule(rule)) => {
                rule.when.holds(self.facts) == Truth::Yes
                    && rule.expect.iter().any(|word| word.is(&Outcome::Pass))
            }
            _ => false,
        });
        let uses = self
            .bound
            .uses
            .iter()
            .filter(|used| !opts_out && !used.symbol_only && self.is_watched(used.api.name()));
        let is_called = |used: &Use| calls.of(used.api.name()).next().is_some();
        if uses.clone().next().is_some() && !uses.clone().any(is_called) {
            return Some(Objection::NeverCalled(uses.map(|used| used.api.name().to_owned()).collect()));
        }
        let is_swallowed = |used: &&Use| {
            let mut results = calls.of(used.api.name()).flat_map(|(_, results)| results).peekable();
            results.peek().is_some()
                && results.all(Outcome::is_not_supported)
                && !used.resolve(self.facts).may_fail()
        };
        uses.clone().find(is_swallowed).map(|used| Objection::Swallowed(used.api.name().to_owned()))
    }

    fn came_from_elsewhere(&self, outcome: &Outcome, seen: Seen, source: Option<&str>) -> Option<Objection> {
        // A plain `fail` is no call's result, and some bindings do not say which symbol is missing.
        if matches!(
            (outcome, source),
            (Outcome::Fail | Outcome::MissingLibrary, _) | (Outcome::MissingSymbol, None)
        ) {
            return None;
        }
        let predictions = self
            .expected
            .predictions
            .iter()
            .filter(|(_, word)| accepts(word, outcome, seen.message, self.problems));
        let mut predicted_of = Vec::new();
        for (api, _) in predictions {
            let api = api.filter(|api| self.is_watched(api))?;
            let gave_it = match seen.last_call.is_none() && matches!(outcome, Outcome::Nvidia(_)) {
                true => seen.calls?.of(api).any(|(_, results)| results.contains(outcome)),
                false => source.is_some_and(|source| base_name(source) == base_name(api)),
            };
            predicted_of.push((!gave_it).then_some(api)?);
        }
        predicted_of.dedup();
        Some(Objection::OtherCall(predicted_of.join(" or "), source.map(str::to_owned)))
    }

    /// Whether the test may be judged by the spec of `function`, which it failed on. A name in `uses` stands for
    /// each of its ABI versions, and `observed` for any function. The test's own expectation is that of the first
    /// API in `uses` that must fail, but it may have called a later one first.
    fn is_held_to(&self, function: &str, calls: &Calls) -> bool {
        let mut predicted_of = self.expected.predictions.iter().filter_map(|(api, _)| *api);
        let came_first = predicted_of.all(|api| calls.of(api).next().is_none() || self.may_pass(api));
        let stands_for_it = |used: &Use| {
            !used.symbol_only
                && base_name(used.api.name()) == base_name(function)
                && (used.api.name() != function || came_first)
        };
        (self.bound.is_observed && !self.is_automatic) || self.bound.uses.iter().any(stands_for_it)
    }

    fn may_pass(&self, api: &str) -> bool {
        self.specs.api(api).is_some_and(|api| Use { api, symbol_only: false }.resolve(self.facts).may_pass())
    }

    fn hold_to(
        &self,
        function: &str,
        outcome: &Outcome,
        message: &str,
        last: Option<&Call>,
        ruling: &mut Ruling<'s>,
    ) {
        let Some(api) = self.specs.api(function) else { return };
        let expected = Use { api, symbol_only: false }.resolve(self.facts);
        // Another framework's skip stands for the refusal that led to it.
        let refusal = last.and_then(|call| call.result.as_ref()).filter(|_| *outcome == Outcome::Skip);
        let verdict =
            match (judge(&expected, Some(refusal.unwrap_or(outcome)), message, self.problems), refusal) {
                (Verdict::Xfail, None) => Verdict::Xfail,
                (Verdict::Xfail, Some(_)) => Verdict::Skip,
                _ if expected.is_skip() => Verdict::Skip,
                _ => return,
            };
        *ruling = Ruling { verdict, held_to: Some(expected), objection: None };
    }
}

/// The function that `outcome` came from, if that is known.
fn source_of<'a>(outcome: &Outcome, message: &'a str, last: Option<&'a Call>) -> Option<&'a str> {
    match outcome {
        Outcome::MissingSymbol => named_in(message),
        Outcome::Nvidia(_) => {
            last.filter(|call| call.result.as_ref() == Some(outcome)).map(|call| &*call.function)
        }
        Outcome::Crash | Outcome::Timeout | Outcome::Skip => last.map(|call| &*call.function),
        _ => None,
    }
}

impl Ruling<'_> {
    /// The spec lines behind the verdict, one a line. `expected` is the test's own expectation.
    pub fn why(&self, expected: &Expectation, facts: &Facts) -> String {
        let expected = self.held_to.as_ref().unwrap_or(expected);
        // A line that only lets another API work is no reason for a failure.
        let is_told = |reason: &&Reason| {
            self.verdict != Verdict::Xfail
                || self.held_to.is_some()
                || reason.api.is_none()
                || expected.predictions.iter().any(|(api, _)| *api == reason.api)
        };
        let in_words = if self.verdict.is_red() { Reason::describe } else { Reason::summarise };
        let reasons = expected.reasons().iter().filter(is_told).map(|reason| in_words(reason, facts));
        Vec::from_iter(self.objection.iter().map(Objection::to_string).chain(reasons)).join("\n")
    }
}
