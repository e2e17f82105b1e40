//! What a parent and its worker say to each other.
//!
//! The parent writes one command a line. The worker's replies share one pipe with whatever its tests print,
//! so output and results arrive in order. Each reply starts with a random marker that no test knows.

use gpucompat_layer::Snapshot;

use crate::{Ending, Observation, os};

/// Holds the role of a process that is to be a worker.
pub(crate) const WORKER_VARIABLE: &str = "GPUCOMPAT_WORKER";
pub(crate) const TESTS_ROLE: &str = "tests";
pub(crate) const SUBPROCESS_ROLE: &str = "subprocess";

/// The first line: this, the marker, how the bindings search for libraries, whether the worker is watched, and the path of
/// the reply pipe. The reply is empty.
pub(crate) const HELLO: &str = "hello";
/// This alone, to have the worker list its tests while it waits. There is no reply.
pub(crate) const LIST: &str = "list";
/// This, and a step of the probe as JSON. The reply is its reading.
pub(crate) const PROBE: &str = "probe";
/// This, a [`Startup`], and names of tests. The first reply is empty; then each test has a [`Report`].
pub(crate) const RUN: &str = "run";
/// Between the words of a command.
pub(crate) const SEPARATOR: char = '\t';

/// Pipes keep writes of up to 4096 bytes together, even against other threads and processes.
const MAX_PAYLOAD: usize = 4000;

/// What a worker starts, and keeps started, before it runs a test.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Startup {
    pub cuda: bool,
    pub nvml: bool,
}

impl Startup {
    pub fn encode(self) -> &'static str {
        ["", "c", "n", "cn"][usize::from(self.cuda) + 2 * usize::from(self.nvml)]
    }

    pub fn decode(word: &str) -> Self {
        Self { cuda: word.contains('c'), nvml: word.contains('n') }
    }
}

/// What a worker does after a test.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Next {
    Continue,
    /// It leaves the rest of a batch that turned out slow, so that other workers can share it.
    Yield,
    /// It is no longer fit to run tests.
    Retire,
}

pub(crate) struct Report {
    pub seen: Observation,
    /// The layer's log, which the parent reads into `seen`.
    pub snapshot: Option<Snapshot>,
    pub next: Next,
}

impl Report {
    pub fn encode(&self) -> Vec<u8> {
        let Observation { ending, message, error, ms, .. } = &self.seen;
        let (error, log) = (
            error.as_ref().map_or("", |error| error.as_str()),
            self.snapshot.as_ref().map_or(&[][..], |it| &it.0),
        );
        let ([a, b, c, d], [e, f, g, h]) = (ms.to_le_bytes(), (log.len() as u32).to_le_bytes());
        let mut bytes = Vec::with_capacity(11 + log.len() + error.len() + message.len());
        for part in [
            &[*ending as u8, self.next as u8, a, b, c, d, e, f, g, h, error.len() as u8],
            log,
            error.as_bytes(),
            message.as_bytes(),
        ] {
            bytes.extend_from_slice(part);
        }
        bytes
    }

    /// `None` for bytes that `encode` did not write.
    pub fn decode(bytes: &[u8]) -> Option<Self> {
        use Ending::*;
        let &[ending @ ..8, next @ ..3, a, b, c, d, e, f, g, h, length, ref rest @ ..] = bytes else {
            return None;
        };
        let ending =
            [Returned, Failed, Panicked, Asserted, Crashed, TimedOut, Skipped, NotRun][ending as usize];
        let mut seen = Observation {
            ending,
            message: String::new(),
            error: None,
            watched: None,
            ms: u32::from_le_bytes([a, b, c, d]),
        };
        let (log, rest) = rest.split_at_checked(u32::from_le_bytes([e, f, g, h]) as usize)?;
        if !rest.is_empty() {
            let (error, message) = rest.split_at_checked(length.into())?;
            seen.error = str::from_utf8(error)
                .ok()
                .filter(|error| !error.is_empty())
                .and_then(|error| error.parse().ok());
            seen.message = String::from_utf8_lossy(message).into_owned();
        }
        let snapshot = if log.is_empty() { None } else { Some(Snapshot(log.to_vec())) };
        Some(Self { seen, snapshot, next: [Next::Continue, Next::Yield, Next::Retire][next as usize] })
    }
}

pub(crate) fn new_marker() -> String {
    use std::hash::{BuildHasher, RandomState};
    format!("\x1e{:016x}", RandomState::new().hash_one(()))
}

/// Sends a reply as frames: the marker, whether more follow, a length, and that many bytes.
pub(crate) fn send(channel: &mut os::Channel, marker: &str, mut reply: &[u8]) -> std::io::Result<()> {
    loop {
        let payload;
        (payload, reply) = reply.split_at(reply.len().min(MAX_PAYLOAD));
        let [low, high] = (payload.len() as u16).to_le_bytes();
        let mut frame = Vec::with_capacity(marker.len() + 3 + payload.len());
        frame.extend_from_slice(marker.as_bytes());
        frame.extend_from_slice(&[u8::from(!reply.is_empty()), low, high]);
        frame.extend_from_slice(payload);
        channel.send(&frame)?;
        if reply.is_empty() {
            return Ok(());
        }
    }
}

/// Splits a worker's stream into output and replies.
pub(crate) struct Decoder {
    marker: String,
    stream: Vec<u8>,
    taken: usize,
    reply: Vec<u8>,
}

impl Decoder {
    pub fn new(marker: String) -> Self {
        Self { marker, stream: Vec::new(), taken: 0, reply: Vec::new() }
    }

    pub fn is_empty(&self) -> bool {
        self.taken == self.stream.len()
    }

    pub fn feed(&mut self, bytes: &[u8]) {
        self.stream.drain(..std::mem::take(&mut self.taken));
        self.stream.extend_from_slice(bytes);
    }

    /// The next whole reply. The output before it goes to `output`.
    pub fn next(&mut self, output: &mut dyn FnMut(&[u8])) -> Option<Vec<u8>> {
        let marker = self.marker.as_bytes();
        loop {
            let rest = &self.stream[self.taken..];
            let found = os::find_bytes(rest, marker);
            // The end of the stream may be the start of a marker.
            let tail = || rest.len().saturating_sub(marker.len());
            let start = found.or_else(|| (tail()..rest.len()).find(|&at| marker.starts_with(&rest[at..])));
            let (printed, frame) = rest.split_at(start.unwrap_or(rest.len()));
            if !printed.is_empty() {
                output(printed);
                self.taken += printed.len();
            }
            let &[more, low, high, ref body @ ..] = frame.get(marker.len()..)? else { return None };
            let payload = body.get(..usize::from(u16::from_le_bytes([low, high])))?;
            self.reply.extend_from_slice(payload);
            self.taken += marker.len() + 3 + payload.len();
            if more == 0 {
                return Some(std::mem::take(&mut self.reply));
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Decoder;

    #[test]
    fn a_stream_decodes_the_same_wherever_it_is_cut() {
        let stream = b"one\x1eMAR \x1eMARK\x01\x02\x00abtwo\x1eMARK\x00\x01\x00c\x1eMARK\x00\x00\x00three";
        for size in 1..=stream.len() {
            let (mut decoder, mut output, mut replies) =
                (Decoder::new("\x1eMARK".into()), Vec::new(), Vec::new());
            for piece in stream.chunks(size) {
                decoder.feed(piece);
                replies.extend(std::iter::from_fn(|| {
                    decoder.next(&mut |bytes| output.extend_from_slice(bytes))
                }));
            }
            assert_eq!(output, b"one\x1eMAR twothree", "pieces of {size}");
            assert_eq!(replies, [b"abc".as_slice(), b""], "pieces of {size}");
        }
    }
}
