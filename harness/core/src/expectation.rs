//! What the specs expect of one test on one machine, and why.

use std::fmt::{self, Write};

use crate::spec::{Basis, Doubt, Requirement, Rule};
use crate::{Accepted, Clause, Error, Facts, Location, Outcome, Result, Truth, Vocabulary, closest};

/// The outcomes that a test may have. It borrows from the specs, so it costs little until it is put in words.
#[derive(Clone, Debug, Default)]
pub struct Expectation<'a> {
    /// Empty for a skip.
    pub(crate) accepted: Vec<&'a Accepted>,
    /// Each accepted failure, with the API that it is expected of, or `None` for the test itself.
    pub(crate) predictions: Vec<(Option<&'a str>, &'a Accepted)>,
    pub(crate) undecided: Vec<&'a str>,
    pub(crate) reasons: Vec<Reason<'a>>,
}

impl<'a> Expectation<'a> {
    /// The words that it accepts; none for a skip.
    pub fn accepted(&self) -> &[&'a Accepted] {
        &self.accepted
    }

    /// The unknown facts that it depends on, sorted.
    pub fn undecided(&self) -> &[&'a str] {
        &self.undecided
    }

    /// The spec lines that made it anything but a plain `pass`.
    pub fn reasons(&self) -> &[Reason<'a>] {
        &self.reasons
    }

    /// Whether the test is not to be run.
    pub fn is_skip(&self) -> bool {
        self.accepted.is_empty()
    }

    /// Whether it accepts `pass`.
    pub fn may_pass(&self) -> bool {
        self.accepted.iter().any(|word| word.is(&Outcome::Pass))
    }

    /// Whether it accepts some failure.
    pub fn may_fail(&self) -> bool {
        self.accepted.iter().any(|word| word.is_failure())
    }

    /// Whether `outcome` is all that it accepts.
    pub fn is_only(&self, outcome: &Outcome) -> bool {
        !self.is_skip() && self.accepted.iter().all(|word| word.is(outcome))
    }

    /// Whether it has a `fail` with no `matching`.
    pub(crate) fn accepts_any_failure(&self) -> bool {
        self.accepted.iter().any(|word| word.is(&Outcome::Fail) && word.matching.is_none())
    }

    /// Whether it accepts both passing and failing, or any failure at all.
    pub fn is_loose(&self) -> bool {
        (self.may_pass() && self.may_fail()) || self.accepts_any_failure()
    }

    /// The expectation as the words of an `expect`.
    pub fn words(&self) -> Vec<&'a str> {
        let mut words: Vec<_> = self.accepted.iter().map(|accepted| accepted.word()).collect();
        words.dedup();
        if words.is_empty() { vec!["skip"] } else { words }
    }

    /// It is an error if a line of the user's depends on a fact that only they can give, and they have not.
    pub fn reject_unset_facts(&self, facts: &Facts) -> Result<()> {
        let is_unset = |fact: &&&str| !Vocabulary::is_probed(fact) && facts.get(fact).is_none();
        for fact in self.undecided.iter().filter(is_unset) {
            let mut lines = self
                .reasons
                .iter()
                .filter(|reason| reason.basis().is_none_or(|basis| !basis.id.is_built_in()));
            let Some(line) = lines.find(|reason| reason.clauses().iter().any(|clause| clause.fact == *fact))
            else {
                continue;
            };
            let place = line.location().map_or("its `requires`".to_owned(), Location::to_string);
            let packages = facts.iter().filter_map(|known| known.0.strip_prefix("bindings."));
            let near = fact.strip_prefix("bindings.").and_then(|package| closest(package, packages));
            let near = near.map(|near| format!("did you mean `bindings.{near}`? If not, "));
            let help = format!(
                "{}set it with --set or GPUCOMPAT_SET, as {fact}=none if this machine has none",
                near.unwrap_or_default()
            );
            return Err(Error::new(format!("{place} depends on `{fact}`, which is not set")).help(help));
        }
        Ok(())
    }

    /// Its reasons in words, one a line.
    pub fn why(&self, facts: &Facts) -> String {
        self.reasons.iter().map(|reason| reason.describe(facts)).collect::<Vec<_>>().join("\n")
    }
}

impl fmt::Display for Expectation<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let words: Vec<_> = self.accepted.iter().map(|accepted| accepted.to_string()).collect();
        f.write_str(&if words.is_empty() { "skip".to_owned() } else { words.join(" or ") })
    }
}

/// One spec line's part in an expectation.
#[derive(Clone, Copy, Debug)]
pub struct Reason<'a> {
    /// The API that it is about, or `None` for the test itself.
    pub api: Option<&'a str>,
    /// The line.
    pub ground: Ground<'a>,
}

/// The kinds of line that shape an expectation.
#[derive(Clone, Copy, Debug)]
pub enum Ground<'a> {
    /// A `requires` in the test's code that is, or may be, unmet.
    Code(&'a Clause),
    /// A `requires` in a spec that is, or may be, unmet.
    Requirement(&'a Requirement),
    /// An `unsure` that holds, or may.
    Doubt(&'a Doubt),
    /// A rule that holds, or may.
    Rule(&'a Rule),
}

impl<'a> Reason<'a> {
    /// Where the line is, and what backs it. A `requires` in code has neither.
    pub fn basis(&self) -> Option<&'a Basis> {
        match self.ground {
            Ground::Code(_) => None,
            Ground::Requirement(requirement) => Some(&requirement.basis),
            Ground::Doubt(doubt) => Some(&doubt.basis),
            Ground::Rule(rule) => Some(&rule.basis),
        }
    }

    /// The constraints of the line.
    pub fn clauses(&self) -> &'a [Clause] {
        match self.ground {
            Ground::Code(clause) | Ground::Requirement(Requirement { clause, .. }) => {
                std::slice::from_ref(clause)
            }
            Ground::Doubt(Doubt { when, .. }) | Ground::Rule(Rule { when, .. }) => &when.0,
        }
    }

    /// Where the line is.
    pub fn location(&self) -> Option<&'a Location> {
        self.basis().map(|basis| &basis.location)
    }

    /// `nvmlDeviceGetRepairStatus: have kmd 575.57.08, need R580+ (catalog/nvml.yaml:12)`.
    pub fn describe(&self, facts: &Facts) -> String {
        self.in_words(facts, true)
    }

    /// The same, but without a long condition that holds, which would bury the reason for a green result.
    pub fn summarise(&self, facts: &Facts) -> String {
        let clauses = self.clauses();
        self.in_words(facts, clauses.len() <= 2 || clauses.iter().any(|it| it.holds(facts) != Truth::Yes))
    }

    fn in_words(&self, facts: &Facts, with_condition: bool) -> String {
        let mut text = self.api.map(|api| format!("{api}: ")).unwrap_or_default();
        let because = self.basis().and_then(|basis| basis.because.as_deref());
        match self.ground {
            Ground::Code(clause) | Ground::Requirement(Requirement { clause, .. }) => {
                text += &clause.have_and_need(facts);
                text.extend(because.map(|because| format!("; {because}")));
            }
            Ground::Doubt(Doubt { when, .. }) | Ground::Rule(Rule { when, .. }) => {
                text += because.unwrap_or_default();
                if with_condition && !when.0.is_empty() {
                    let link = if when.holds(facts) == Truth::Yes { "when" } else { "if" };
                    let have: Vec<_> = when.facts().map(|fact| facts.describe(fact)).collect();
                    let _ = write!(text, "; {link} {when}, have {}", have.join(", "));
                }
            }
        }
        if let Some(basis) = self.basis() {
            let _ = write!(text, " ({})", basis.location);
            text.extend(basis.link.as_ref().map(|link| format!(" {link}")));
        }
        text
    }
}
