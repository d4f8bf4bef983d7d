//! The parts of PRISM's files, each under its comments.

use crate::error::Result;
use crate::format::words::{self, expected};

/// A file's text from some line on, up to the next heading.
#[derive(Clone, Copy)]
pub(in crate::format::model_checker) struct Section<'a> {
    text: &'a str,
    lines_before: usize,
}

impl<'a> Section<'a> {
    pub(in crate::format::model_checker) fn whole(text: &'a str) -> Self {
        Self { text, lines_before: 0 }
    }

    /// Cuts a `.pexp` file before each heading that follows some content.
    pub(super) fn all(text: &'a str) -> Vec<Self> {
        const HEADINGS: [&str; 6] = [
            "Transitions",
            "States",
            "Labels",
            "Reward structure",
            "State rewards",
            "Transition rewards",
        ];
        let mut sections = Vec::new();
        let mut rest = Self::whole(text);
        for mark in memchr::memmem::find_iter(text.as_bytes(), b"\n#") {
            let (before, after) = rest.text.split_at(mark + 1 - (text.len() - rest.text.len()));
            let section = Self { text: before, ..rest };
            let heading = after[1..].trim_start_matches(' ');
            let is_heading = HEADINGS.iter().any(|known| heading.starts_with(known));
            // A reward structure has two headings, so look no further back than a few lines.
            let mut recent = before.lines().rev().filter(|line| !line.trim().is_empty()).take(9);
            if is_heading && recent.any(|line| !line.starts_with('#')) {
                sections.push(section);
                rest =
                    Self { text: after, lines_before: rest.lines_before + before.lines().count() };
            }
        }
        sections.push(rest);
        sections
    }

    pub(in crate::format::model_checker) fn content(
        self,
    ) -> impl Iterator<Item = (usize, &'a str)> {
        let lines = words::lines(self.text).filter(|(_, line)| !line.starts_with('#'));
        lines.map(move |(number, line)| (number + self.lines_before, line))
    }

    /// What follows these words in a comment above the content.
    pub(super) fn heading(self, words: &str) -> Option<&'a str> {
        let mut comments = words::lines(self.text).map_while(|(_, line)| line.strip_prefix('#'));
        comments.find_map(|comment| comment.trim_start().strip_prefix(words))
    }

    pub(in crate::format::model_checker) fn reward_name(self) -> Option<&'a str> {
        self.heading("Reward structure")?.split('"').nth(1).filter(|name| !name.is_empty())
    }

    pub(in crate::format::model_checker) fn is_rewards(self) -> bool {
        let headings = ["Reward structure", "State rewards", "Transition rewards"];
        headings.into_iter().any(|words| self.heading(words).is_some())
    }

    /// The counts on the first line, and that line's number.
    pub(in crate::format::model_checker) fn counts(self) -> Result<(Vec<usize>, usize)> {
        let (number, line) = self.content().next().unwrap_or((self.lines_before + 1, ""));
        let counts = words::integers(line).filter(|counts| counts.len() >= 2);
        let counts = counts.ok_or_else(|| expected("the counts 'states entries'", line));
        Ok((counts.map_err(|error| error.at_line(number))?, number))
    }

    /// The number of entries after the counts. A line in the row form has several.
    pub(in crate::format::model_checker) fn entry_count(self) -> usize {
        let in_row =
            |line: &str| line.split_ascii_whitespace().filter(|word| word.contains(':')).count();
        self.content().skip(1).map(|(_, line)| in_row(line).max(1)).sum()
    }
}
