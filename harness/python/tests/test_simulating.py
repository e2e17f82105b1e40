import textwrap

import pytest
from conftest import Project

TESTS = """
    def test_old(): nvml.ask("nvmlDeviceGetBrand")
    def test_new(): nvml.ask("nvmlDeviceGetAddressingMode")
    def test_guarded():
        has_it = hasattr(nvml.library, "nvmlDeviceGetAddressingMode")
        nvml.ask("nvmlDeviceGetAddressingMode" if has_it else "nvmlDeviceGetBrand")
    @pytest.mark.gpucompat(uses="nvmlDeviceGetAddressingMode")
    def test_declared(): nvml.ask("nvmlDeviceGetAddressingMode")
"""
PROMISE = "supports: {kmd: R535+}"
OBSERVED = "tests: {'*': {uses: observed}}"


@pytest.mark.parametrize("arguments", [[], ["-n1"]])
def test_a_promise_finds_the_unguarded_call(project: Project, arguments: list[str]) -> None:
    project.has(TESTS, f"{PROMISE}\n{OBSERVED}").run("-x", "--junitxml=junit.xml", *arguments).check(
        1,
        "fail    test_it::test_new (simulated R575)",
        "it calls nvmlDeviceGetAddressingMode, which needs R580, and you support R535+",
        "exception  test_it::test_declared (xfail on R575)",
        "gpucompat: 3 pass, 1 fail",
    )
    assert 'failures="0" skipped="0" tests="4"' in (project.folder / "junit.xml").read_text()


@pytest.mark.parametrize(("style", "line"), [("auto", ": in test_new"), ("native", "Traceback (most recent")])
def test_a_broken_promise_has_a_short_traceback_by_default(project: Project, style: str, line: str) -> None:
    project.has(TESTS, f"{PROMISE}\n{OBSERVED}").run(f"--tb={style}").check(1, line)


def test_a_promise_survives_a_crash_and_a_module_that_cannot_be_imported(project: Project) -> None:
    tests = """
        def test_a():
            nvml.ask("nvmlDeviceGetBrand")
            hasattr(nvml.library, "nvmlDeviceGetRepairStatus") or os._exit(0)
        def test_b(): nvml.ask("nvmlDeviceGetBrand")
    """
    eager = (
        "import nvml\nnvml.library.nvmlDeviceGetRepairStatus\ndef test_c(): nvml.ask('nvmlDeviceGetBrand')"
    )
    project.has(tests, PROMISE).write("test_eager.py", eager)
    project.run().check(
        1, "test_a (simulated R535)", "it looks up nvmlDeviceGetRepairStatus", "1 pass, 2 fail"
    )


def test_a_promise_that_is_not_simulated_says_so(project: Project) -> None:
    project.has(TESTS, PROMISE).run(GPUCOMPAT_WATCH="0").check(0, "unchecked", "calls were not watched")


def test_a_named_machine_is_simulated(project: Project) -> None:
    lacks = "missing-symbol xfail"
    ran = project.has(TESTS, OBSERVED).run(GPUCOMPAT_AS="r535")
    ran.check(0, "simulated R535", old="pass pass", new=lacks, guarded="pass pass", declared=lacks)
    project.run(GPUCOMPAT_AS="r590").check(2, "only takes away")


def test_an_observed_skip_is_green_only_after_an_expected_refusal(project: Project) -> None:
    tests = """
        def test_refused():
            try: nvml.ask("nvmlDeviceGetRepairStatus")
            except RuntimeError: pytest.skip()
        def test_works():
            nvml.ask("nvmlDeviceGetBrand")
            pytest.skip()
    """
    project.has(tests, OBSERVED).run(GPUCOMPAT_AS="pascal").check(
        1, refused="skip skip", works="skip missing"
    )


@pytest.mark.parametrize("has_configuration", [False, True])
@pytest.mark.parametrize(("folder", "argument"), [(".", "package"), ("package/tests", ".")])
def test_the_promise_is_found_from_other_folders(
    project: Project, has_configuration: bool, folder: str, argument: str
) -> None:
    if not has_configuration:
        (project.folder / "pytest.ini").unlink()
    project.write("package/specs/it.yaml", f"version: 1\n{PROMISE}")
    project.write("package/tests/test_it.py", f"import pytest, nvml\n{textwrap.dedent(TESTS)}")
    command = f"cd {folder} && pytest --gpucompat {argument}"
    name = f"{'package.' * has_configuration}tests.test_it::test_new"
    ran = project.command("sh", "-c", command, PYTHONPATH=str(project.folder))
    ran.check(1, f"broken     by 1 test: {name}")


def test_tests_with_different_specs_are_refused_and_a_lack_of_specs_is_told(project: Project) -> None:
    for name in ("one", "other"):
        project.write(f"{name}/specs/it.yaml", "version: 1")
    project.write("bare/test_it.py", "def test_it(): pass")
    project.run("one", "other").check(2, "these tests have different specs")
    project.run("bare").check(0, "no `specs` folder was found")
