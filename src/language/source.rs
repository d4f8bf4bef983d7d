//! A text, the places in it, and errors that point at them.

use std::fmt;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};

use crate::error::Error;
use crate::message::{Message, nearest, printable, quoted};

pub(crate) struct Source {
    pub(super) text: String,
    file: Option<PathBuf>,
    origin: Origin,
}

enum Origin {
    File,
    /// A setting's value, where a line's number would say nothing.
    Setting,
    /// A table's cell, by its line and the name of its column.
    Cell(usize, String),
}

impl Source {
    pub(crate) fn of_file(text: String, file: Option<&Path>) -> Arc<Self> {
        Arc::new(Self { text, file: file.map(Path::to_owned), origin: Origin::File })
    }

    pub(crate) fn of_cell(
        text: &str,
        file: Option<&Path>,
        line: usize,
        column: String,
    ) -> Arc<Self> {
        let origin = Origin::Cell(line, column);
        Arc::new(Self { text: text.to_owned(), file: file.map(Path::to_owned), origin })
    }

    pub(crate) fn of_setting(text: &str) -> Arc<Self> {
        Arc::new(Self { text: text.to_owned(), file: None, origin: Origin::Setting })
    }
}

/// A piece of a source. A name is just the span that spells it.
#[derive(Clone)]
pub(crate) struct Span {
    source: Arc<Source>,
    range: Range<usize>,
}

/// Two are equal if they read the same.
impl PartialEq for Span {
    fn eq(&self, other: &Self) -> bool {
        self.text() == other.text()
    }
}

impl Span {
    pub(super) fn new(source: &Arc<Source>, range: Range<usize>) -> Self {
        Self { source: Arc::clone(source), range }
    }

    /// The whole of a source.
    pub(crate) fn of(source: &Arc<Source>) -> Self {
        Self::new(source, 0..source.text.len())
    }

    pub(super) fn file(&self) -> Option<&Path> {
        self.source.file.as_deref()
    }

    pub(crate) fn text(&self) -> &str {
        &self.source.text[self.range.clone()]
    }

    /// Its text on one line, without comments.
    pub(crate) fn words(&self) -> String {
        let lines = self.text().lines().map(|line| line.split("//").next().unwrap_or(line));
        lines.flat_map(str::split_whitespace).collect::<Vec<_>>().join(" ")
    }

    /// Counted from 1.
    pub(crate) fn line(&self) -> usize {
        match self.source.origin {
            Origin::Cell(line, _) => line,
            _ => {
                1 + memchr::memchr_iter(b'\n', &self.source.text.as_bytes()[..self.range.start])
                    .count()
            }
        }
    }

    pub(crate) fn invalid(&self, message: impl Into<Message>) -> Error {
        self.mark(Error::invalid(message))
    }

    /// That nothing of this `kind` is called `name`, with the nearest of the `known` names.
    pub(crate) fn unknown<'a>(
        &self,
        kind: &str,
        name: &str,
        known: impl Iterator<Item = &'a str>,
    ) -> Error {
        let mut known: Vec<_> = known.collect();
        known.sort_unstable();
        let hint = match nearest(name, known.iter().map(|&known| known.into())) {
            Some(near) => format!("did you mean {}?", quoted(&near)),
            None if known.is_empty() => "there is none".to_owned(),
            None => {
                let some: Vec<_> = known.iter().take(8).map(|name| quoted(name)).collect();
                format!("the names include {}", some.join(", "))
            }
        };
        self.invalid(format!("no {kind} is called {}; {hint}", quoted(name)))
    }

    /// Gives an error this place, unless it has one.
    #[cold]
    pub(crate) fn mark(&self, error: Error) -> Error {
        if error.has_excerpt() {
            return error;
        }
        let text = &self.source.text;
        let before = text[..self.range.start].rsplit('\n').next().unwrap_or("");
        let rest = text[self.range.start..].lines().next().unwrap_or("");
        let (marked, after) = rest.split_at(rest.len().min(self.range.len()));
        let error = error.with_excerpt(excerpt(self.line(), [before, marked, after]));
        let column = match &self.source.origin {
            Origin::Setting => return error,
            Origin::File => (1 + before.chars().count()).to_string(),
            Origin::Cell(_, column) => column.clone(),
        };
        let error = error.at_line(self.line()).at_column(column);
        self.source.file.iter().fold(error, Error::in_file)
    }
}

/// A line with a mark under the second of its three parts.
fn excerpt(number: usize, parts: [&str; 3]) -> String {
    let [before, marked, after] = parts.map(|part| printable(&part.replace('\t', " ")));
    let mark = AnnotationKind::Primary.span(before.len()..before.len() + marked.len());
    let snippet = Snippet::source([before, marked, after].concat()).line_start(number);
    let group = Group::with_level(Level::ERROR).element(snippet.annotation(mark));
    Renderer::plain().term_width(100).render(&[group])
}

impl fmt::Debug for Span {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.text().fmt(f)
    }
}
