//! The library's one error type.

use std::fmt;
use std::io;
use std::path::{Path, PathBuf};

use crate::message::{Message, Remedy, printable};

/// A result whose error is this crate's [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// What kind of thing went wrong, for a program to match on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The input, or the question asked of it, is not valid.
    Invalid,
    /// The chain has no transient state, and no target was named.
    NoTarget,
    /// The input is valid, but past a stated limit on size or work.
    Limit,
    /// The method gave a number that it could not vouch for.
    Unverified,
    /// A file could not be read or written.
    Io,
    /// A request has settings that do not go together, or that do not apply to its model.
    Usage,
    /// The [`Host`](crate::Host) asked for the work to stop.
    Cancelled,
}

/// A failure. Its text names the place, the offending value and the remedy.
#[derive(Debug)]
pub struct Error(Box<Details>);

#[derive(Debug)]
struct Details {
    kind: ErrorKind,
    message: Message,
    file: Option<PathBuf>,
    line: Option<usize>,
    column: Option<String>,
    /// The line itself, with a mark under the place.
    excerpt: Option<String>,
    source: Option<io::Error>,
}

impl Error {
    fn new(kind: ErrorKind, message: Message) -> Self {
        let (file, line, column, excerpt, source) = Default::default();
        Self(Box::new(Details { kind, message, file, line, column, excerpt, source }))
    }

    /// The same, but for its source.
    pub(crate) fn duplicate(&self) -> Self {
        let Details { kind, ref message, ref file, line, ref column, ref excerpt, .. } = *self.0;
        let (message, file) = (message.clone(), file.clone());
        let (column, excerpt) = (column.clone(), excerpt.clone());
        Self(Box::new(Details { kind, message, file, line, column, excerpt, source: None }))
    }

    pub(crate) fn invalid(message: impl Into<Message>) -> Self {
        Self::new(ErrorKind::Invalid, message.into())
    }

    pub(crate) fn no_target(message: impl Into<Message>) -> Self {
        Self::new(ErrorKind::NoTarget, message.into())
    }

    /// By convention the message contains the word "limit" and the limit's value.
    pub(crate) fn limit(message: impl Into<Message>) -> Self {
        Self::new(ErrorKind::Limit, message.into())
    }

    pub(crate) fn unverified(message: impl Into<Message>) -> Self {
        Self::new(ErrorKind::Unverified, message.into())
    }

    pub(crate) fn usage(message: impl Into<Message>) -> Self {
        Self::new(ErrorKind::Usage, message.into())
    }

    pub(crate) fn cancelled() -> Self {
        Self::new(ErrorKind::Cancelled, "the work was cancelled".into())
    }

    /// `action` completes "cannot ...", as in "read it".
    pub(crate) fn io(action: &str, source: io::Error) -> Self {
        let mut error = Self::new(ErrorKind::Io, format!("cannot {action}: {source}").into());
        error.0.source = Some(source);
        error
    }

    /// Adds a remedy, in the words of [`Message::of`].
    pub(crate) fn advise(self, words: &'static str) -> Self {
        self.reworded(|message| message.and("; ").then(words))
    }

    pub(crate) fn reworded(mut self, reword: impl FnOnce(Message) -> Message) -> Self {
        self.0.message = reword(std::mem::take(&mut self.0.message));
        self
    }

    /// Its whole text, with its place.
    pub(crate) fn message(&self) -> Message {
        let place = [
            self.file().map(|file| file.display().to_string()),
            self.line().map(|line| format!("line {line}")),
            self.0.column.as_ref().map(|column| format!("column {column}")),
        ];
        let place = place.into_iter().flatten().collect::<Vec<_>>().join(", ");
        let colon = if place.is_empty() { "" } else { ": " };
        Message::from(place + colon).joined(&self.0.message)
    }

    /// Names the line, counted from 1, unless one is named already.
    pub(crate) fn at_line(mut self, line: usize) -> Self {
        self.0.line.get_or_insert(line);
        self
    }

    pub(crate) fn at_column(mut self, column: String) -> Self {
        self.0.column = Some(column);
        self
    }

    /// It must be safe to print.
    pub(crate) fn with_excerpt(mut self, excerpt: String) -> Self {
        self.0.excerpt = Some(excerpt);
        self
    }

    pub(crate) fn has_excerpt(&self) -> bool {
        self.0.excerpt.is_some()
    }

    /// Names the file that the error is about, unless one is named already.
    #[must_use]
    pub fn in_file(mut self, file: impl AsRef<Path>) -> Self {
        self.0.file.get_or_insert_with(|| file.as_ref().to_owned());
        self
    }

    /// What kind of failure this is.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// The file that the error is about, if any.
    pub fn file(&self) -> Option<&Path> {
        self.0.file.as_deref()
    }

    /// The line that the error is about, counted from 1, if any.
    pub fn line(&self) -> Option<usize> {
        self.0.line
    }

    /// The settings and commands that its text names, in order.
    pub fn remedies(&self) -> Vec<Remedy<'_>> {
        self.0.message.remedies().collect()
    }

    /// Its text, which is safe to print, with each remedy as `spell` words it. That is one line, but
    /// an error in the PRISM language goes on to show its place.
    ///
    /// ```
    /// use hedgewalk::Remedy;
    ///
    /// let counts = "from,to,count\na,a,18\na,b,2\n".as_bytes();
    /// let error = hedgewalk::format::Reader::new().read_from(counts).unwrap_err();
    /// assert_eq!(error.remedies(), [Remedy::Setting("normalize")]);
    /// assert!(error.spelled(|_| "normalize=True".into()).contains("use normalize=True"));
    /// ```
    pub fn spelled(&self, spell: impl Fn(Remedy) -> String) -> String {
        let text = printable(&self.message().spelled(spell));
        self.0.excerpt.iter().fold(text, |text, excerpt| format!("{text}\n{excerpt}"))
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.spelled(|remedy| remedy.to_string()))
    }
}

impl std::error::Error for Error {
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        self.0.source.as_ref().map(|source| source as _)
    }
}
