//! libtest's flags and formats, as cargo, nextest and rust-analyzer use them.

use std::io::Read;
use std::process::Stdio;

use crate::support::{Ran, Subject, words};

fn written(arguments: &[&str]) -> Ran {
    let subject = Subject::new(&["pass"]);
    subject.finish(subject.bare_command().args(["--skip", "pass"]).args(arguments))
}

#[test]
fn tests_are_named_and_listed_as_libtest_does() {
    let names = [
        "is_ignored",
        "nested::does_not_panic",
        "panics_as_it_should",
        "returns_a_result",
        "returns_nothing",
    ];
    assert_eq!(
        written(&["--list", "--format", "terse"]).text,
        names.map(|name| format!("written::{name}: test\n")).concat()
    );
    assert_eq!(written(&["--list", "--format", "terse", "--ignored"]).text, "written::is_ignored: test\n");
}

#[test]
fn attributes_mean_what_they_do_in_libtest() {
    written(&[])
        .exits(101)
        .says("ignored, too slow")
        .says("the test did not panic")
        .says("ParseIntError")
        .says("2 passed; 2 failed; 1 ignored; 0 measured; 1 filtered out");
    written(&["--ignored"]).exits(0).says("1 passed; 0 failed; 0 ignored; 0 measured; 5 filtered out");
    written(&["--include-ignored", "is_ignored"]).exits(0).says("1 passed");
    written(&["--exclude-should-panic"]).says("1 passed; 1 failed; 1 ignored; 0 measured; 3 filtered out");
    Subject::new(&["panic should_panic=other"])
        .run()
        .check(&[("panic", "fail fail")])
        .says("should have said");
}

#[test]
fn filters_and_flags_are_accepted() {
    written(&["nothing", "as_it_should"])
        .exits(0)
        .says("2 passed; 0 failed; 0 ignored; 0 measured; 4 filtered out");
    written(&["--exact", "nothing"]).exits(0).says("0 passed");
    written(&["returns", "--skip", "result", "--shuffle", "--report-time", "-q"]).exits(0).says("1 passed");
    written(&["--bench"]).exits(0).says("5 ignored");
    written(&["nothing", "--nocapture", "--nocapture", "--color=always", "--color", "never"])
        .says("result: ok. 1 passed");
    written(&["--help"]).exits(0).says("--test-threads");
}

#[test]
fn a_wrong_flag_is_named_and_nothing_runs() {
    for (flag, message) in [
        ("--no-such-flag", "no-such-flag"),
        ("--skip", "'skip' missing"),
        ("--color=red", "--color takes auto, always or never, and not `red`"),
        ("--format=xml", "--format takes pretty, terse or json, and not `xml`"),
        ("--test-threads=0", "--test-threads takes a number above 0, and not `0`"),
        ("--shuffle-seed=x", "--shuffle-seed takes a whole number, and not `x`"),
        ("--logfile=/no/such/folder/log", "cannot write /no/such/folder/log"),
    ] {
        assert!(!written(&[flag]).exits(101).says(message).text.contains("running"), "{flag}");
    }
}

#[test]
fn results_are_printed_in_the_formats_of_libtest() {
    let subject = Subject::new(&["a::pass", "b::error", "c::pass requires=gpus=1+"]);
    let with = |flags: &[&str]| subject.finish(subject.command().args(flags));
    with(&[])
        .says("\nrunning 3 tests\ntest a::pass ... ok\ntest b::error ... FAILED\ntest c::pass ... ignored, have")
        .says("\n\nfailures:\n\n---- b::error stdout ----\n  verdict: fail")
        .says("\n\nfailures:\n    b::error\n\ntest result: FAILED. 1 passed; 1 failed; 1 ignored; 0 measured; ");
    with(&["-q"]).says("\nrunning 3 tests\n.Fi\nfailures:\n");
    with(&["--color=always"]).says("a::pass ... \x1b[32mok\x1b[0m\n").says("result: \x1b[31mFAILED\x1b[0m. ");
    with(&["--logfile", subject.path("log").to_str().unwrap()]).says("a::pass ... ok");
    let log = std::fs::read_to_string(subject.path("log")).unwrap();
    assert_eq!(log, "ok a::pass\nfailed b::error\nignored c::pass\n");
}

#[test]
fn results_are_shown_while_a_slow_test_runs() {
    let subject = Subject::new(&["a::pass", "b::hang"]);
    let mut child = subject.command().stdout(Stdio::piped()).spawn().unwrap();
    let (mut stdout, mut shown) = (child.stdout.take().unwrap(), String::new());
    while !shown.ends_with("test a::pass ... ok\ntest b::hang ... ") {
        let mut byte = [0];
        stdout.read_exact(&mut byte).unwrap();
        shown.push(byte[0].into());
    }
    child.kill().unwrap();
    child.wait().unwrap();
    let has_timed_out =
        subject.recorded().results.iter().any(|it| it.test == "b::hang" && it.outcome.is_some());
    assert!(!has_timed_out);
}

#[test]
fn output_is_shown_only_on_request() {
    assert!(!written(&["nothing"]).text.contains("said on"));
    for flag in ["--nocapture", "--no-capture", "--show-output"] {
        assert_eq!(written(&["nothing", flag]).text.matches("said on standard output").count(), 1, "{flag}");
    }
}

#[test]
fn rust_analyzer_gets_json_alone() {
    let subject = Subject::new(&["a::error", "b::pid"]);
    let flags =
        ["--include-ignored", "--nocapture", "--show-output", "-Z", "unstable-options", "--format=json"];
    let stdout = String::from_utf8(subject.command().args(flags).output().unwrap().stdout).unwrap();
    let events: Vec<serde_json::Value> =
        stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let ended = |name: &str| &events.iter().rfind(|event| event["name"] == name).unwrap()["event"];
    assert_eq!([ended("a::error"), ended("b::pid")], ["failed", "ok"]);
    let (first, last) = (&events[0], events.last().unwrap());
    assert_eq!([&first["test_count"], &last["passed"], &last["failed"]], [2, 1, 1]);
    assert!(
        events.iter().any(|event| event["stdout"].as_str().is_some_and(|it| it.contains("verdict: fail")))
    );
}

#[test]
fn nextest_learns_of_skips_while_listing_and_leaves_one_whole_run() {
    let subject = Subject::new(&["a::pass", "b::abort requires=gpus=1+", "c::error"]);
    let nextest =
        |arguments: &[&str]| subject.finish(subject.command().env("NEXTEST_RUN_ID", "1").args(arguments));
    assert_eq!(nextest(&["--list", "--format", "terse", "--ignored"]).exits(0).text, "b::abort: test\n");
    let cut_short = nextest(&["--exact", "a::pass", "--nocapture"]);
    assert_eq!(words(cut_short.exits(0).result("c::error")), "none missing");
    // Another partition's listing takes nothing from the results so far.
    nextest(&["--list", "--format", "terse", "--ignored"]).exits(0);
    nextest(&["--exact", "c::error", "--nocapture"]).check(&[
        ("a::pass", "pass pass"),
        ("b::abort", "skip skip"),
        ("c::error", "fail fail"),
    ]);
}

#[test]
fn a_closed_pipe_loses_no_result() {
    for (last, code) in [("z::pass", 0), ("z::error", 101)] {
        let subject = Subject::new(&["a::pid", "b::pass", last]);
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let ran = subject.finish(subject.command().arg("--nocapture").stdout(Stdio::from(writer)));
        assert_eq!(ran.exits(code).text, "");
        assert!(ran.run.results.len() == 3 && ran.run.results.iter().all(|result| result.outcome.is_some()));
    }
}
