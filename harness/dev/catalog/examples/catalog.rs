//! `cargo catalog` rewrites the generated files; `cargo catalog --check` fails if any is out of date.
//! With `--evidence [CLONES]`, the files are those that come from records and captures.

use std::path::Path;
use std::{env, fs};

use anyhow::{Context, Result, bail, ensure};
use gpucompat_fetch::Cache;

fn main() -> Result<()> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../..");
    let mut args: Vec<_> = env::args().skip(1).collect();
    let check = args.pop_if(|last| last == "--check").is_some();
    let files = match args.as_slice() {
        [] => gpucompat_catalog::generate(&Cache::from_env()?)?,
        [flag, clones @ ..] if flag == "--evidence" && clones.len() < 2 => {
            gpucompat_catalog::evidence(clones.first().map(Path::new), &root)?
        }
        _ => bail!("usage: cargo catalog [--evidence [CLONES]] [--check]"),
    };
    for (name, text) in files {
        let path = root.join(name);
        if check {
            let current = fs::read_to_string(&path).with_context(|| format!("cannot read {name}"))?;
            ensure!(current.lines().eq(text.lines()), "{name} is out of date: run this without --check");
        } else {
            fs::write(&path, text).with_context(|| format!("cannot write {name}"))?;
        }
        println!("{name} is up to date");
    }
    Ok(())
}
