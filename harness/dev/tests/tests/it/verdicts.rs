//! From what a test does to its verdict and the words about it.

use gpucompat_standins::Machine;

use crate::support::Subject;

#[test]
fn specs_hold_tests_in_both_directions() {
    let tests =
        ["a::pass", "a::error", "b::pass", "b::error", "b::abort", "c::panic", "d::abort requires=os=macos"];
    let subject = Subject::new(&tests).specs(
        "tests:
          b::*: {rules: [{expect: fail, because: it is broken}]}
          c::*: {rules: [{expect: fail, matching: another text, because: it is broken}]}",
    );
    subject
        .run()
        .check(&[
            ("a::pass", "pass pass"),
            ("a::error", "fail fail"),
            ("b::pass", "pass xpass"),
            ("b::error", "fail xfail"),
            ("b::abort", "crash fail"),
            ("c::panic", "fail fail"),
            ("d::abort", "skip skip"),
        ])
        .says("xfail b::error: fail (it is broken (")
        .says("ignored, have os linux, need macos");
}

#[test]
fn a_red_verdict_tells_the_whole_story() {
    let subject = Subject::on(&Machine::t4_r535(), &["a::print_from_c uses=nvmlDeviceGetName"]).specs(
        "tests:
          a::*:
            rules:
              - when: {kmd: <R580}
                expect: missing-symbol
                because: it came with R580",
    );
    subject
        .run()
        .exits(101)
        .says("expected: missing-symbol")
        .says("it came with R580; when kmd <R580, have kmd 535.104.05 (")
        .says("spec.yaml:5)")
        .says("got: pass")
        .says("facts: gpu Tesla T4, arch turing, kmd 535.104.05, umd 12.2")
        .says("rerun: cargo test -p gpucompat-tests --example subject -- --include-ignored --exact a::print_from_c")
        .says("output: words from C");
}

#[test]
fn only_a_red_verdict_spells_out_a_long_condition() {
    let subject = Subject::on(&Machine::t4_r535(), &["a::error", "b::pass"]).specs(
        "tests:
          '*':
            rules:
              - {when: {kmd: R535, arch: turing, os: linux}, expect: fail, because: a known fault}",
    );
    subject
        .run()
        .says("xfail a::error: fail (a known fault (")
        .says("because: a known fault; when kmd R535 and arch turing and os linux, have kmd 535.104.05,");
}

/// Without a record the probe is partial, so the account of a red test probes again while the run is ending.
#[test]
fn the_end_of_a_run_does_not_kill_the_probe_of_a_red_verdict() {
    let subject = Subject::on(&Machine::t4_r535(), &["error"]);
    for _ in 0..20 {
        let ran = subject.finish(subject.bare_command().args(["--exact", "error"]));
        assert!(!ran.exits(101).says("facts: gpu Tesla T4").text.contains("probe-crashed"), "{}", ran.text);
    }
}

#[test]
fn a_function_that_builds_no_tests_fails() {
    Subject::new(&[""; 0]).run().check(&[("listed", "fail fail")]).says("built no tests");
}

#[test]
fn a_failure_that_names_the_error_of_its_last_call_has_that_outcome() {
    let rejected = "CUDA_ERROR_INVALID_VALUE fail";
    let expected = [
        ("reject", rejected),
        ("reject_unwrap", rejected),
        ("reject_expect", rejected),
        ("reject_in_child", rejected),
        ("reject_in_thread", rejected),
        ("reject_in_scope", rejected),
        ("assert_then_reject_in_threads", "fail fail"),
        ("assert_on_a_thread", rejected),
        ("assert_before_a_thread_panics", rejected),
        ("reject_assert", rejected),
        ("reject_assert_eq", rejected),
        ("allocate_in_child", "pass pass"),
        ("exit_in_child", "fail fail"),
        ("unexported", "missing-symbol fail"),
    ];
    Subject::on(&Machine::t4_r535(), &expected.map(|case| case.0)).run().check(&expected);
}

#[test]
fn an_unwatched_assertion_is_never_an_error() {
    let subject = Subject::on(&Machine::t4_r535(), &["reject_unwrap", "reject_assert_eq"]);
    subject
        .finish(subject.command().env("GPUCOMPAT_WATCH", "0"))
        .check(&[("reject_unwrap", "CUDA_ERROR_INVALID_VALUE fail"), ("reject_assert_eq", "fail fail")]);
}

#[test]
fn taught_errors_become_outcomes() {
    let subject = Subject::new(&["error"]).specs(
        "errors: {plain error: CUDA_ERROR_NOT_SUPPORTED}\ntests:\n  error: {rules: [{expect: error, because: taught}]}",
    );
    subject.run().check(&[("error", "CUDA_ERROR_NOT_SUPPORTED xfail")]);
}

#[test]
fn a_retry_explains_red_and_never_clears_it() {
    let subject = Subject::new(&["a::pollute", "b::suffer", "c::error"]);
    let ran = subject.finish(subject.command().arg("--test-threads=1"));
    ran.check(&[("a::pollute", "pass pass"), ("b::suffer", "fail flaky"), ("c::error", "fail fail")]);
    ran.says("a fresh worker gave pass");
}

#[test]
fn only_the_first_ten_surprises_are_tried_again() {
    let tests: Vec<_> =
        (10..22).map(|index| format!("t{index}::suffer")).chain(["a::pollute".into()]).collect();
    let subject = Subject::new(&tests);
    let ran = subject.finish(subject.command().arg("--test-threads=1"));
    ran.says("gpucompat: 1 pass, 2 fail, 10 flaky");
}

#[test]
#[cfg_attr(gpucompat_portable, ignore = "C's output is buffered there, and a crash loses it")]
fn output_belongs_to_its_own_test_and_survives_a_crash() {
    let subject = Subject::new(&["a::print_from_c", "b::error", "c::segfault", "d::flood_and_fail"]);
    let ran = subject.finish(subject.command().arg("--test-threads=1"));
    assert_eq!(&*ran.result("b::error").output, "");
    assert_eq!(&*ran.result("c::segfault").output, "last words from C");
    assert!(ran.result("c::segfault").message.contains("SIGSEGV"));
    let flood = &ran.result("d::flood_and_fail").output;
    assert!(flood.len() < 40_000 && flood.contains("4161536 bytes left out"), "{}", flood.len());
}

#[test]
fn quick_tests_share_a_worker_and_isolated_ones_do_not() {
    let subject =
        Subject::on(&Machine::t4_r535(), &["a::pid", "b::pid", "c::pid isolated", "d::fresh isolated"]);
    let ran = subject.finish(subject.command().args(["--show-output", "--test-threads=1"]));
    assert_eq!(ran.exits(0).printed("pid").len(), 2);
}

#[test]
fn slow_tests_spread_over_workers() {
    let subject = Subject::new(&(0..24).map(|index| format!("t{index}::sleep")).collect::<Vec<_>>());
    let ran = subject.finish(subject.command().args(["--show-output", "--test-threads=3"]));
    assert_eq!(ran.exits(0).printed("pid").len(), 3);
}

#[test]
fn mistakes_in_specs_tests_and_variables_stop_the_run() {
    let refuses = |subject: Subject, variable: (&str, &str), text: &str| {
        let ran = subject.finish(subject.command().env(variable.0, variable.1));
        assert!(ran.exits(101).says(text).run.results.iter().all(|result| result.outcome.is_none()));
    };
    let (plain, none) = (|| Subject::new(&["pass"]), ("UNUSED", ""));
    refuses(plain().specs("tests: {pass: {requires: {kdm: R580}}}"), none, "did you mean `kmd`?");
    refuses(
        plain().specs("tests: {pass: {requires: {bindings.cudrac: 1+}}}"),
        none,
        "did you mean `bindings.cudarc`?",
    );
    refuses(Subject::new(&["pass uses=cuMemAloc"]), none, "did you mean `cuMemAlloc`?");
    refuses(Subject::new(&["pass requires=gpus"]), none, "is not FACT=CONSTRAINT");
    refuses(Subject::new(&["pass", "pass"]), none, "two tests are named `pass`");
    refuses(plain(), ("GPUCOMPAT_REQUIRE", "os=linux;gpus=1+"), "have gpus 0, need 1+");
    refuses(plain(), ("GPUCOMPAT_REQUIRE", "bindings.torch=2+"), "have unknown bindings.torch");
    refuses(plain(), ("GPUCOMPAT_REQUIRES", "gpus=1+"), "did you mean `GPUCOMPAT_REQUIRE`?");
    refuses(plain(), ("GPUCOMPAT_SET", "gpus=1"), "comes from the probe");
    refuses(plain(), ("GPUCOMPAT_SHARD", "0/2"), "is not a shard");
    refuses(plain(), ("GPUCOMPAT_GPU", "1"), "there is no GPU 1");
}

#[test]
fn declared_facts_can_be_set() {
    let subject =
        Subject::new(&["abort"]).specs("facts: {lab: [east, west]}\ntests: {abort: {requires: {lab: east}}}");
    subject.finish(subject.command().env("GPUCOMPAT_SET", "lab=West")).check(&[("abort", "skip skip")]);
}

#[test]
fn a_test_that_workers_cannot_find_is_missing() {
    Subject::new(&["t{pid}::pass"]).run().exits(101).says("the worker has no such test");
}

#[test]
fn a_line_that_depends_on_an_unset_fact_is_refused_where_its_test_would_run() {
    let spec = "facts: {fabric: [pcie, nvlink]}\ntests: {error: {rules: [{when: {fabric: pcie}, expect: fail, because: x}]}}";
    let subject = Subject::new(&["error"]).specs(spec);
    subject.run().exits(101).says("spec.yaml:3 depends on `fabric`, which is not set").says("fabric=none");
    let subject = Subject::new(&["error"]).specs(spec);
    subject.finish(subject.command().env("GPUCOMPAT_SET", "fabric=none")).check(&[("error", "fail fail")]);
    Subject::new(&["error requires=gpus=1+"]).specs(spec).run().check(&[("error", "skip skip")]);
    Subject::new(&["pass requires=bindings.torch=2+"]).run().exits(101).says("depends on `bindings.torch`");
}
