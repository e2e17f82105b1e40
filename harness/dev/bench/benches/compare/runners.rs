//! The contests between test runners.

use std::process::Command;

use anyhow::Result;

use crate::kit::Kit;
use crate::measure::{Contest, Entrant};

const PLAIN: &str = "--color=never";
const COLOUR: &str = "--color=always";

const LAUNCHES: &str = "import torch\nx = torch.zeros(8, device='cuda')\nfor _ in range(300_000): x.add_(1)\nprint(x[0].item(), 'done')";

pub fn contests(kit: &Kit) -> Result<Vec<Contest>> {
    let passed = |count: u32| format!(" {count} passed");
    let ours = |target, count| anyhow::Ok(Entrant::new("gpucompat", kit.test(target, [])?, passed(count)));
    let libtest = |target, count| anyhow::Ok(Entrant::new("libtest", kit.test(target, [])?, passed(count)));
    let serial = |target, count| {
        anyhow::Ok(Entrant::new(
            "libtest, one thread",
            kit.test(target, ["--test-threads=1"])?,
            passed(count),
        ))
    };
    let nextest = |target, count| Entrant::new("nextest", kit.nextest(target), passed(count));
    let bare =
        |work: &str| anyhow::Ok(Entrant::new("the floor: no runner", kit.test("bare", [work])?, "done"));
    let with_rules = |colour| {
        let mut command = kit.test("ours_empty", [colour])?;
        command.env("GPUCOMPAT_SPECS", "rules.yaml");
        anyhow::Ok(Entrant::new("gpucompat", command, passed(10_000)))
    };
    let contest = |name, entrants| Contest { name, entrants };

    let mut contests = vec![
        contest(
            "host: 10,000 empty tests, 200 rules",
            vec![with_rules(PLAIN)?, libtest("plain_empty", 10_000)?, serial("plain_empty", 10_000)?],
        ),
        contest(
            "host: the same, in colour as on a terminal",
            vec![
                with_rules(COLOUR)?,
                Entrant::new("libtest", kit.test("plain_empty", [COLOUR])?, passed(10_000)),
            ],
        ),
        contest("nextest: 10,000 empty tests", vec![with_rules(PLAIN)?, nextest("plain_empty", 10_000)]),
    ];
    if !kit.has_gpu() {
        return Ok(contests);
    }

    let mut pytest =
        kit.tool("python3", ["-B", "-m", "pytest", "-q", "-p", "no:cacheprovider", "test_small.py"]);
    pytest.env("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1");
    let faulty = |label, module, count| {
        anyhow::Ok(Entrant::new(label, kit.test("ours_faulty", [module])?, passed(count)))
    };
    let by_name = kit.test("ours_nvml", ["--exact", "temperature"])?;
    let with = |label, target, (variable, value), proof: &str| {
        let mut command = kit.test(target, [])?;
        command.env(variable, value);
        anyhow::Ok(Entrant::new(label, command, proof))
    };
    let under_exec = |command: Command| {
        let mut exec = kit.tool("gpucompat", ["exec", "--"]);
        exec.arg(command.get_program()).args(command.get_args());
        vec![
            Entrant::new("under gpucompat exec", exec, "the program called").at_least(9),
            Entrant::new("alone", command, "done").at_least(9),
        ]
    };
    contests.extend([
        contest("gpu: 20,000,000 calls of cuCtxGetCurrent", under_exec(kit.test("bare", ["calls"])?)),
        contest("torch: 300,000 launches", under_exec(kit.tool("python3", ["-c", LAUNCHES]))),
        contest(
            "gpu: 200 small tests that support R535",
            vec![
                with(
                    "with `supports`",
                    "ours_small",
                    ("GPUCOMPAT_SPECS", "supports.yaml"),
                    "R535 (200 tests)",
                )?,
                ours("ours_small", 200)?,
            ],
        ),
        contest(
            "gpu: 200 small tests",
            vec![
                ours("ours_small", 200)?,
                bare("200")?,
                libtest("plain_small", 200)?,
                serial("plain_small", 200)?,
            ],
        ),
        contest(
            "gpu: 5,000 small tests",
            vec![
                ours("ours_large", 5000)?,
                with("gpucompat, unwatched", "ours_large", ("GPUCOMPAT_WATCH", "0"), &passed(5000))?,
                bare("5000")?,
                libtest("plain_large", 5000)?,
                serial("plain_large", 5000)?,
                Entrant::new("pytest, no plugins", pytest, "5000 passed"),
            ],
        ),
        contest(
            "gpu: one NVML test by name",
            vec![Entrant::new("gpucompat", by_name, passed(1)), bare("nvml")?],
        ),
        contest(
            "nextest: 200 GPU tests, 5 crash or trap",
            vec![
                faulty("gpucompat, faults specified", "expected", 200)?,
                faulty("gpucompat, faults surprising", "surprising", 195)?,
                nextest("plain_faulty", 195),
            ],
        ),
        contest(
            "nextest: 200 small GPU tests",
            vec![
                ours("ours_small", 200)?,
                nextest("plain_small", 200),
                Entrant::new("gpucompat's binary under nextest", kit.nextest("ours_small"), passed(200)),
            ],
        ),
    ]);
    Ok(contests)
}
