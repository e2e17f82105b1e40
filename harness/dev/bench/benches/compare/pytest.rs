//! The contests of the pytest plugin, on tests that do nothing, so that its whole cost shows.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::OnceLock;

use anyhow::{Context, Result};

use crate::Recipe;
use crate::kit::{Kit, Missing, WORKSPACE, on_path, output, write};
use crate::measure::Entrant;

pub const CONTESTS: &[Recipe] = &[
    ("pytest: 100 empty tests", |kit| suite(kit, 100)),
    ("pytest: 5,000 empty tests", |kit| suite(kit, 5000)),
];

fn suite(kit: &Kit, count: usize) -> Result<Vec<Entrant>> {
    let (pytest, folder) = (install(kit)?, kit.scratch().join(format!("pytest-{count}")));
    let tests = String::from_iter((0..50).map(|n| format!("def test_{n}():\n    pass\n")));
    (0..count / 50).try_for_each(|module| write(&folder.join(format!("test_{module}.py")), &tests))?;
    write(&folder.join("specs/all.yaml"), "version: 1\ntests:\n  '*':\n    uses: observed\n")?;
    let entrant = |label, option| {
        let mut command = kit.tool(&pytest, ["-q", option]);
        // A first run leaves the compiled modules that a user's later runs find.
        output(command.current_dir(&folder).env_remove("PYTHONDONTWRITEBYTECODE"))?;
        anyhow::Ok(Entrant::new(label, command, format!("{count} passed")).at_least(9))
    };
    Ok(vec![
        entrant("pytest without the plugin", "-pno:gpucompat")?,
        entrant("pytest --gpucompat", "--gpucompat")?,
    ])
}

/// The `pytest` of an environment that has a release wheel, and no other plugin.
fn install(kit: &Kit) -> Result<PathBuf> {
    static INSTALLED: OnceLock<PathBuf> = OnceLock::new();
    if let Some(pytest) = INSTALLED.get() {
        return Ok(pytest.clone());
    }
    let venv = kit.workshop("python")?;
    eprintln!("building the wheel for {}", venv.display());
    let path = format!("{}/bin:{}", venv.display(), std::env::var("PATH")?);
    let pip =
        |arguments: &[&str]| output(Command::new("pip").env("PATH", &path).arg("install").args(arguments));
    output(Command::new(on_path("python3")?).args(["-m", "venv"]).arg(&venv))
        .and_then(|_| pip(&["pytest==9.2.0", "maturin==1.17.3"]))
        .context(Missing("it needs pytest and maturin".into()))?;
    let source = Path::new(WORKSPACE).join("harness/python");
    pip(&["--force-reinstall", "--no-build-isolation", &source.to_string_lossy()])?;
    Ok(INSTALLED.get_or_init(|| venv.join("bin/pytest")).clone())
}
