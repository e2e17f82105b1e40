import shutil
from pathlib import Path

import pytest
from conftest import Project

THREE = """
    def test_a(): pass
    def test_b():
        nvml.ask("nvmlDeviceGetBrand")
        {}
    def test_c(): pass
"""


@pytest.mark.parametrize(
    ("body", "arguments", "code", "result"),
    [
        ("os._exit(0)", [], 1, "crash fail"),
        ("os.kill(os.getpid(), 9)", [], 1, "crash fail"),
        ("raise ValueError(chr(0xDC80))", ["-x"], 1, "fail fail"),
        ("pytest.exit('enough', 0)", [], 1, "none missing"),
        ("os.kill(os.getppid(), 2); time.sleep(60)", [], 2, "none missing"),
        ("time.sleep(2); os.kill(os.getppid(), 9); time.sleep(999)", [], -9, "none missing"),
    ],
)
def test_a_run_that_stops_is_red(
    project: Project, body: str, arguments: list[str], code: int, result: str
) -> None:
    project.has(THREE.format(body)).run(*arguments).check(code, a="pass pass", b=result, c="none missing")


def test_xdist_goes_on_after_an_expected_crash(project: Project) -> None:
    specs = "tests: {test_it::test_b: {rules: [{expect: crash, because: known}]}}"
    ran = project.has(THREE.format("os._exit(3)"), specs).run("-n1")
    ran.check(0, a="pass pass", b="crash xfail", c="pass pass")
    assert "nvmlDeviceGetBrand" in ran.results["b"]["calls"]


def test_a_time_limit_ends_a_test(project: Project) -> None:
    ran = project.has(THREE.format("time.sleep(200)")).run(GPUCOMPAT_TIMEOUT="4s")
    ran.check(1, a="pass pass", b="timeout fail", c="none missing")


def test_what_cannot_be_collected_is_missing(project: Project) -> None:
    project.has("def test_a(): pass").write("test_broken.py", "import absent")
    project.run().check(2, "No module named 'absent'", a="none missing", test_broken="none missing")
    project.write("conftest.py", "import os; os._exit(0)")
    project.run().check(2, "before it had collected", **{"pytest::collection": "none missing"})


def test_bad_input_is_refused_and_recorded(project: Project) -> None:
    project.has("def test_a(): pass", "test: {}").run().check(2, "it.yaml:2", a="none missing")
    project.has("def test_a(): pass").run(GPUCOMPAT_REQUIRE="gpus=2+").check(3, a="none missing")
    project.has("@pytest.mark.gpucompat(use='x')\ndef test_a(): pass").run().check(2, "takes uses= and")


def test_a_library_that_was_not_probed_is_refused(project: Project, machine: Path) -> None:
    shutil.copy(machine / "libcuda.so.1", project.folder)
    project.has("def test_a(): nvml.ctypes.CDLL('./libcuda.so.1')").run().check(0, a="pass pass")
    with open(project.folder / "libcuda.so.1", "ab") as library:
        library.write(b"another build")
    project.run().check(2, "but the probe found", a="none missing")


@pytest.mark.parametrize(
    ("specs", "starts"),
    [
        ("tests: {'*': {uses: observed}}", 1),
        # A full probe leaves out where the GPU sits, so that takes one more.
        ("tests: {'*': {uses: observed, requires: {attr.pci_bus_id: 0+}}}", 2),
    ],
)
def test_the_driver_starts_while_pytest_collects(project: Project, specs: str, starts: int) -> None:
    project.write("machine/machine.json", "{}")
    project.write("machine/events", "")
    tests = """
        deadline = time.monotonic() + 60
        while "cuInit" not in open("machine/events").read():
            assert time.monotonic() < deadline
            time.sleep(0.01)
        def test_a(): pass
    """
    own = project.folder / "machine"
    project.has(tests, specs).command("pytest", "--gpucompat", STANDIN_FOLDER=str(own)).check(0, "1 pass")
    assert (own / "events").read_text().split().count("cuInit") == starts
