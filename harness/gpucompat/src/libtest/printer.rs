//! libtest's output formats. Text is kept until the printer has to wait, since a write costs more than a small test.

use std::fs::File;
use std::io::{self, BufWriter, IsTerminal, Write};
use std::time::Instant;

use gpucompat_core::{Error, Inert, Result, words};
use serde_json::Value;

use super::arguments::Arguments;

const GREEN: &str = "\x1b[32m";
const RED: &str = "\x1b[31m";
const YELLOW: &str = "\x1b[33m";
const PLAIN: &str = "\x1b[0m";

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Format {
    Pretty,
    Terse,
    Json,
}

/// A verdict in libtest's three words.
pub(super) enum Status {
    Ok,
    /// With all that there is to say of it.
    Failed(String),
    /// With the reason, which may be empty.
    Ignored(String),
}

pub(super) struct Printer<'a> {
    format: Format,
    is_coloured: bool,
    log: Option<BufWriter<File>>,
    pending: String,
    passed: usize,
    ignored: usize,
    failures: Vec<(&'a str, String)>,
    started: Instant,
}

impl<'a> Printer<'a> {
    pub fn new(arguments: &Arguments) -> Result<Self> {
        let create = |path: &String| {
            File::create(path).map_err(|error| Error::new(format!("cannot write {path}: {error}")))
        };
        Ok(Self {
            format: arguments.format,
            is_coloured: arguments.color.unwrap_or_else(terminal_takes_colour),
            log: arguments.logfile.as_ref().map(create).transpose()?.map(BufWriter::new),
            pending: String::new(),
            passed: 0,
            ignored: 0,
            failures: Vec::new(),
            started: Instant::now(),
        })
    }

    pub fn title(&mut self, count: usize) {
        self.pending += &match self.format {
            Format::Json => format!(r#"{{ "type": "suite", "event": "started", "test_count": {count} }}"#),
            _ => format!("\nrunning {}", words::count(count, "test")),
        };
        self.pending.push('\n');
    }

    /// Says that the test's result is awaited.
    pub fn begin(&mut self, name: &str) {
        match self.format {
            Format::Pretty if name.contains('#') => self.add(["test ", &Inert::text(name), " ... "]),
            Format::Pretty => self.add(["test ", name, " ... "]),
            Format::Terse => {}
            Format::Json => {
                let name = Value::from(name).to_string();
                self.add([r#"{ "type": "test", "event": "started", "name": "#, &name, " }\n"]);
            }
        }
    }

    pub fn end(&mut self, name: &'a str, status: Status) {
        let (event, word, letter, colour) = match status {
            Status::Ok => ("ok", "ok", ".", GREEN),
            Status::Failed(_) => ("failed", "FAILED", "F", RED),
            Status::Ignored(_) => ("ignored", "ignored", "i", YELLOW),
        };
        match (self.format, &status) {
            (Format::Pretty, Status::Ignored(reason)) if !reason.is_empty() => {
                self.paint(colour, &format!("{word}, {}", Inert::text(reason)), "\n");
            }
            (Format::Pretty, _) => self.paint(colour, word, "\n"),
            (Format::Terse, _) => self.paint(colour, letter, ""),
            (Format::Json, _) => {
                let more = match &status {
                    Status::Failed(text) => format!(r#", "stdout": {}"#, Value::from(format!("{text}\n"))),
                    Status::Ignored(reason) if !reason.is_empty() => {
                        format!(r#", "message": {}"#, Value::from(Inert::text(reason)))
                    }
                    _ => String::new(),
                };
                let name = Value::from(name).to_string();
                self.add([
                    r#"{ "type": "test", "name": "#,
                    &name,
                    r#", "event": ""#,
                    event,
                    "\"",
                    &more,
                    " }\n",
                ]);
            }
        }
        if let Some(log) = &mut self.log {
            let _ = writeln!(log, "{event} {name}");
        }
        match status {
            Status::Ok => self.passed += 1,
            Status::Failed(text) => self.failures.push((name, text)),
            Status::Ignored(_) => self.ignored += 1,
        }
    }

    pub fn summary(mut self, filtered_out: usize) {
        let (passed, failed, ignored) = (self.passed, self.failures.len(), self.ignored);
        let seconds = self.started.elapsed().as_secs_f64();
        if self.format == Format::Json {
            let event = if failed == 0 { "ok" } else { "failed" };
            self.pending += &format!(
                "{{ \"type\": \"suite\", \"event\": \"{event}\", \"passed\": {passed}, \"failed\": {failed}, \
                 \"ignored\": {ignored}, \"measured\": 0, \"filtered_out\": {filtered_out}, \"exec_time\": {seconds} }}\n"
            );
            return self.flush();
        }
        if failed > 0 {
            let (mut texts, mut names) = (String::new(), String::new());
            for (name, text) in &self.failures {
                texts += &format!("---- {} stdout ----\n{text}\n\n", Inert::text(name));
                names += &format!("    {}\n", Inert::text(name));
            }
            self.add(["\nfailures:\n\n", &texts, "\nfailures:\n", &names]);
        }
        self.add(["\ntest result: "]);
        let (colour, word) = if failed == 0 { (GREEN, "ok") } else { (RED, "FAILED") };
        let counts = format!(
            ". {passed} passed; {failed} failed; {ignored} ignored; 0 measured; {filtered_out} filtered out; \
             finished in {seconds:.2}s\n\n"
        );
        self.paint(colour, word, &counts);
        self.flush();
    }

    pub fn flush(&mut self) {
        if !self.pending.is_empty() {
            print(&self.pending);
            self.pending.clear();
        }
    }

    fn add<const N: usize>(&mut self, pieces: [&str; N]) {
        self.pending.push_str(&pieces.concat());
    }

    fn paint(&mut self, colour: &str, word: &str, rest: &str) {
        if self.is_coloured { self.add([colour, word, PLAIN, rest]) } else { self.add([word, rest]) }
    }
}

/// Prints the answer to `--list`.
pub(super) fn list<'a>(names: impl Iterator<Item = &'a String>) {
    print(&String::from_iter(names.flat_map(|name| [name, ": test\n"])));
}

/// A closed pipe is no error: the run goes on, and its exit code and record are still right.
pub(super) fn print(text: &str) {
    let mut out = io::stdout().lock();
    let _ = out.write_all(text.as_bytes()).and_then(|()| out.flush());
}

fn terminal_takes_colour() -> bool {
    use anstyle_query::{no_color, term_supports_color, windows};
    io::stdout().is_terminal()
        && !no_color()
        && term_supports_color()
        && windows::enable_ansi_colors().unwrap_or(true)
}
