//! Running the real binary, as its user would.

use std::io::Write;
use std::path::PathBuf;
use std::process::{Command, Stdio};

use serde_json::Value;

/// An empty folder to run commands in.
pub struct Folder(tempfile::TempDir);

/// How a command ended.
#[derive(Debug)]
pub struct Run {
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Folder {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn with(self, name: &str, contents: impl AsRef<[u8]>) -> Self {
        std::fs::write(self.path(name), contents).unwrap();
        self
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    /// `hedgewalk` with these arguments, split at spaces except within single quotes.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_hedgewalk"));
        for (index, part) in arguments.split('\'').enumerate() {
            match index % 2 {
                0 => command.args(part.split_whitespace()),
                _ => command.arg(part),
            };
        }
        command.current_dir(self.0.path());
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    pub fn run(&self, arguments: &str) -> Run {
        self.run_with_input(arguments, "")
    }

    pub fn run_with_input(&self, arguments: &str, input: impl AsRef<[u8]>) -> Run {
        let mut child = self.command(arguments).spawn().unwrap();
        // A command may end without reading its input.
        let _ = child.stdin.take().unwrap().write_all(input.as_ref());
        let output = child.wait_with_output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Run {
            status: output.status.code(),
            stdout: text(output.stdout),
            stderr: text(output.stderr),
        }
    }

    /// The text that a successful command prints.
    #[track_caller]
    pub fn text(&self, arguments: &str) -> String {
        let run = self.run(arguments);
        assert_eq!(run.status, Some(0), "{arguments}: {}", run.stderr);
        run.stdout
    }

    /// What a successful command prints with `--json`.
    #[track_caller]
    pub fn json(&self, arguments: &str) -> Value {
        serde_json::from_str(&self.text(&format!("{arguments} --json"))).unwrap()
    }

    /// Asserts that a command ends with `status`, and that its message has all these words.
    #[track_caller]
    pub fn fails(&self, arguments: &str, status: i32, words: &[&str]) {
        let run = self.run(arguments);
        assert_eq!(run.status, Some(status), "{arguments}: {run:?}");
        for word in words {
            assert!(run.stderr.contains(word), "{arguments}: no '{word}' in: {}", run.stderr);
        }
    }
}

/// The relative distance between two quantities of any magnitude, as JSON strings spell them.
#[track_caller]
pub fn relative_error(got: &Value, want: &str) -> f64 {
    let parts = |text: &str| {
        let (digits, exponent) = text.split_once('e').unwrap_or((text, "0"));
        let (top, bottom) = digits.split_once('/').unwrap_or((digits, "1"));
        let mantissa = top.parse::<f64>().unwrap() / bottom.parse::<f64>().unwrap();
        (mantissa, exponent.parse::<i32>().unwrap())
    };
    let ((got, got_exponent), (want, want_exponent)) = (parts(got.as_str().unwrap()), parts(want));
    (got / want * 10f64.powi(got_exponent - want_exponent) - 1.0).abs()
}
