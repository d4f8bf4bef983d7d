//! The ways a command can end badly, and the exit status of each.

use std::io;

/// How a command ends.
pub type Outcome<T = ()> = Result<T, Failure>;

#[derive(Debug)]
pub enum Failure {
    /// Bad input or a limit.
    Input(String),
    /// Flags that do not go together.
    Usage(String),
    /// A simulation contradicts the solver.
    Disagreement(String),
    /// Whoever was reading standard output has stopped.
    ClosedPipe,
}

impl Failure {
    /// The exit status, and the message if there is anything to say.
    pub fn ending(self) -> (u8, Option<String>) {
        match self {
            Self::ClosedPipe => (0, None),
            Self::Input(message) => (1, Some(message)),
            Self::Usage(message) => (2, Some(message)),
            Self::Disagreement(message) => (3, Some(message)),
        }
    }
}

impl From<hedgewalk::Error> for Failure {
    fn from(error: hedgewalk::Error) -> Self {
        Self::Input(error.to_string())
    }
}

/// The library wraps its own I/O errors, so a bare one comes from standard output.
impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::BrokenPipe => Self::ClosedPipe,
            _ => Self::Input(format!("cannot write to standard output: {error}")),
        }
    }
}
