"""The entry point, which decides what this pytest process is.

Calls can be watched only in a process that was started with the layer. So the pytest that the user starts
loads no conftest and runs no test: it is the supervisor of another, which has the same arguments.
"""

import os
from collections.abc import Generator
from typing import TYPE_CHECKING

import pytest

from . import TICKET_VARIABLE

if TYPE_CHECKING:
    from .link import Ticket

TICKET: "pytest.StashKey[Ticket]" = pytest.StashKey()
SUPERVISES = pytest.StashKey[bool]()

# With any of these options, pytest runs no test.
LISTINGS = (
    "help version markers cacheshow collectonly showfixtures show_fixtures_per_test setuponly setupplan"
)
# An extra run must not stop early, wait for a person, or write over what the user's run wrote.
OF_AN_EXTRA_RUN = {
    "continue_on_collection_errors": True,
    **dict.fromkeys(["maxfail", "usepdb", "trace", "stepwise", "json_report"], 0),
    **dict.fromkeys(["xmlpath", "htmlpath", "report_log", "basetemp"], None),
    "log_file": os.devnull,
}


def pytest_addoption(parser: pytest.Parser) -> None:
    purpose = "hold the tests to the specs in the specs folder of pytest's root"
    group = parser.getgroup("gpucompat")
    group.addoption("--gpucompat", action="store_true", help=purpose)
    group.addoption(
        "--gpucompat-test",
        action="append",
        metavar="NAME",
        help="with --gpucompat, run only the test that has this name in specs and records",
    )
    parser.addini("gpucompat", purpose, type="bool", default=False)


def is_wanted(config: pytest.Config, options: object) -> bool:
    is_on = getattr(options, "gpucompat", False) or config.getini("gpucompat")
    return bool(is_on) and not any(getattr(options, name, False) for name in LISTINGS.split())


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_load_initial_conftests(early_config: pytest.Config, args: list[str]) -> Generator[None]:
    options = early_config.known_args_namespace
    if is_wanted(early_config, options) or TICKET_VARIABLE in os.environ:
        from .link import Ticket

        ticket = Ticket.take()
        if ticket:
            early_config.stash[TICKET] = ticket
        else:
            early_config.stash[SUPERVISES] = True
            options.noconftest, options.capture = True, "no"
            args.clear()
        if not ticket or ticket.is_extra:
            # pytest-cov starts in this hook.
            options.cov_source = []
    return (yield)


@pytest.hookimpl(tryfirst=True)
def pytest_cmdline_main(config: pytest.Config) -> int | None:
    if SUPERVISES in config.stash:
        from .supervisor import supervise

        return supervise(config)
    if TICKET in config.stash and config.stash[TICKET].is_extra:
        vars(config.option).update(OF_AN_EXTRA_RUN)
        if getattr(config.option, "tbstyle", None) == "auto":
            # The failure's cause is stated above its traceback, so the source of each frame adds little.
            config.option.tbstyle = "short"
    return None


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line(
        "markers", "gpucompat(uses=[], requires=''): the APIs that a test calls, and the machine it needs"
    )
    if TICKET in config.stash:
        from .hooks import join

        join(config, config.stash[TICKET])
    elif is_wanted(config, config.option):
        raise pytest.UsageError(
            "gpucompat must be turned on before any conftest.py is loaded: use --gpucompat or the ini key, "
            "and -p gpucompat if plugins are not loaded automatically"
        )
