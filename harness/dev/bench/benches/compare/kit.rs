//! Building what is timed, each part when it is first needed: a user's crate, unoptimised as users build it, and
//! the release `gpucompat`.

use std::cell::Cell;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{fmt, fs};

use anyhow::{Context, Result, ensure};

use crate::user_crate::{FAULTS, manifest, rules, sources};

const ARCHIVE: &str = "tests.tar.zst";
const COMMAND: &str = "gpucompat";
const NEXTEST: &str = "cargo-nextest";
pub const WORKSPACE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../..");

/// The error of a contest that this machine lacks something for.
#[derive(Debug)]
pub struct Missing(pub String);

impl fmt::Display for Missing {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

pub fn on_path(program: impl AsRef<Path>) -> Result<PathBuf> {
    let path = std::env::var_os("PATH").unwrap_or_default();
    let found = std::env::split_paths(&path).map(|folder| folder.join(&program)).find(|file| file.is_file());
    found.context(Missing(format!("{} is not on PATH", program.as_ref().display())))
}

pub fn output(command: &mut Command) -> Result<String> {
    let output = command.output().with_context(|| format!("cannot start {command:?}"))?;
    ensure!(output.status.success(), "{command:?} failed:\n{}", String::from_utf8_lossy(&output.stderr));
    Ok(String::from_utf8(output.stdout)?)
}

pub fn cargo(folder: impl AsRef<Path>, line: &str) -> Result<String> {
    output(Command::new(on_path("cargo")?).current_dir(folder).args(line.split(' ')))
}

/// Leaves an unchanged file alone, so that cargo does not build it again.
pub fn write(path: &Path, text: &str) -> Result<()> {
    fs::create_dir_all(path.with_file_name(""))?;
    if fs::read_to_string(path).ok().as_deref() != Some(text) {
        fs::write(path, text)?;
    }
    Ok(())
}

pub struct Kit {
    folder: PathBuf,
    scratch: tempfile::TempDir,
    /// Whether this program runs from a kit that `pack` has filled, where nothing is built.
    is_packed: bool,
    has_command: Cell<bool>,
}

impl Kit {
    pub fn new() -> Result<Self> {
        let mut folder = std::env::current_exe()?.with_file_name("");
        let is_packed = folder.join(ARCHIVE).exists();
        if !is_packed {
            let workspace = Path::new(WORKSPACE).canonicalize()?;
            folder =
                workspace.join(std::env::var_os("CARGO_TARGET_DIR").unwrap_or("target".into())).join("kit");
            write(&folder.join("Cargo.toml"), &manifest(&workspace))?;
            write(&folder.join("specs/faults.yaml"), FAULTS)?;
            write(&folder.join("rules.yaml"), &rules())?;
            write(&folder.join("supports.yaml"), "version: 1\nsupports: {kmd: R535+}")?;
            write(&folder.join("test_small.py"), include_str!("../../kit/test_small.py"))?;
        }
        Ok(Self { folder, scratch: tempfile::tempdir()?, is_packed, has_command: is_packed.into() })
    }

    /// Builds all that a machine with no Rust needs.
    pub fn pack(&self) -> Result<()> {
        self.build_tests()?;
        self.build_command()?;
        fs::copy(std::env::current_exe()?, self.folder.join("compare"))?;
        println!("copy {}, and run its `compare`", self.folder.display());
        Ok(())
    }

    pub fn scratch(&self) -> PathBuf {
        self.scratch.path().to_owned()
    }

    /// A folder beside the kit, for what is kept between runs but is not to be copied.
    pub fn workshop(&self, name: &str) -> Result<PathBuf> {
        ensure!(!self.is_packed, Missing("it needs the sources, so run it with `cargo compare`".into()));
        Ok(self.folder.with_file_name(format!("kit-{name}")))
    }

    /// A program of the kit, or else of the machine, run in the kit's folder.
    pub fn tool<const N: usize>(&self, program: impl AsRef<Path>, arguments: [&str; N]) -> Command {
        let own = [COMMAND, NEXTEST].into_iter().find(|name| program.as_ref() == Path::new(name));
        let mut command = Command::new(own.map_or(program.as_ref().to_owned(), |it| self.folder.join(it)));
        command.args(arguments).current_dir(&self.folder).env("RUST_BACKTRACE", "0");
        command.env("CARGO_PKG_NAME", "kit").env("CARGO_MANIFEST_DIR", &self.folder);
        command
    }

    pub fn test<const N: usize>(&self, target: &str, arguments: [&str; N]) -> Result<Command> {
        Ok(self.tool(self.tests().join(target), arguments))
    }

    pub fn nextest(&self, target: &str) -> Command {
        let built = self.scratch().join("target");
        let mut command = self.tool(NEXTEST, ["nextest", "run", "--no-fail-fast", "--workspace-remap=."]);
        command.arg("--cargo-metadata").arg(built.join("nextest/cargo-metadata.json"));
        command.arg("--binaries-metadata").arg(built.join("nextest/binaries-metadata.json"));
        command.arg("--target-dir-remap").arg(built).args(["-E", &format!("binary(={target})")]);
        command
    }

    /// Builds the programs of the kit that `command` names.
    pub fn provide(&self, command: &Command) -> Result<()> {
        for word in command.get_args().chain([command.get_program()]).map(Path::new) {
            if word == self.folder.join(COMMAND) {
                self.build_command()?;
            } else if word == self.folder.join(NEXTEST) || word.starts_with(self.tests()) {
                self.unpack_tests()?;
            }
        }
        Ok(())
    }

    pub fn has_gpu(&self) -> bool {
        self.probe(["probe", "--json"]).is_ok_and(|json| !json.is_empty() && !json.contains("\"gpus\": 0"))
    }

    pub fn machine(&self) -> Result<String> {
        let probe = self.probe(["probe"])?;
        let facts = probe.lines().filter(|line| line.starts_with("gpu ") || line.starts_with("kmd "));
        let facts = Vec::from_iter(facts.flat_map(str::split_whitespace)).join(" ");
        let cores = std::thread::available_parallelism()?;
        Ok(format!("{}, {cores} cores", if facts.is_empty() { "no GPU" } else { &facts }))
    }

    /// Gives nothing where the command would have to be built only to find no driver.
    fn probe<const N: usize>(&self, arguments: [&str; N]) -> Result<String> {
        if !self.is_packed && !["/dev/nvidiactl", "/dev/dxg"].iter().any(|it| fs::File::open(it).is_ok()) {
            return Ok(String::new());
        }
        self.build_command()?;
        output(&mut self.tool(COMMAND, arguments))
    }

    /// Where each test binary has the name of its target, without cargo's hash.
    fn tests(&self) -> PathBuf {
        self.scratch().join("tests")
    }

    fn unpack_tests(&self) -> Result<()> {
        if self.tests().exists() {
            return Ok(());
        }
        if !self.is_packed {
            self.build_tests()?;
        }
        let mut list =
            self.tool(NEXTEST, ["nextest", "list", "--list-type=binaries-only", "--workspace-remap=."]);
        list.args(["--message-format=json", "--archive-file", ARCHIVE, "--extract-to"]).arg(self.scratch());
        let listed: serde_json::Value = serde_json::from_str(&output(&mut list)?)?;
        // The listing may give the paths that the binaries had when they were built.
        let built =
            listed["rust-build-meta"]["target-directory"].as_str().context("nextest gives no folder")?;
        fs::create_dir(self.tests())?;
        for binary in listed["rust-binaries"].as_object().context("nextest lists no binaries")?.values() {
            let field = |key| binary[key].as_str().with_context(|| format!("nextest gives no {key}"));
            let file =
                self.scratch().join("target").join(Path::new(field("binary-path")?).strip_prefix(built)?);
            fs::hard_link(&file, self.tests().join(field("binary-name")?))
                .with_context(|| format!("cannot link {}", file.display()))?;
        }
        Ok(())
    }

    fn build_tests(&self) -> Result<()> {
        fs::copy(on_path(NEXTEST)?, self.folder.join(NEXTEST))?;
        let source = self.workshop("source")?;
        eprintln!("building the tests in {}", source.display());
        sources().iter().try_for_each(|(name, text)| write(&source.join(name), text))?;
        for name in ["Cargo.toml", "specs/faults.yaml"] {
            write(&source.join(name), &fs::read_to_string(self.folder.join(name))?)?;
        }
        fs::copy(Path::new(WORKSPACE).join("Cargo.lock"), source.join("Cargo.lock"))?;
        cargo(&source, &format!("nextest archive --archive-file ../kit/{ARCHIVE}")).map(drop)
    }

    fn build_command(&self) -> Result<()> {
        if !self.has_command.get() {
            eprintln!("building the command");
            cargo(WORKSPACE, "build --release -p gpucompat-cli")?;
            fs::copy(self.folder.with_file_name("release").join(COMMAND), self.folder.join(COMMAND))?;
            self.has_command.set(true);
        }
        Ok(())
    }
}
