//! Splitting a stream of text into lines, whatever its line ends.

use std::io::{self, Read};

use crate::error::{Error, Result};
use crate::message::grouped;

/// A line is held whole, so this bounds the memory.
const LONGEST_LINE: usize = 100_000_000;
/// This ends an endless stream.
const MOST_LINES: usize = 100_000_000;
/// Large enough that few lines straddle two reads, and small enough to stay in the cache.
const PIECE: usize = 256 << 10;

/// Calls `visit` with each line, without its end, and adds the line's number to errors.
pub(super) fn for_each_line(text: impl Read, visit: impl FnMut(&[u8]) -> Result<()>) -> Result<()> {
    let mut splitter = Splitter { visit, number: 1, unfinished: Vec::new(), after_return: false };
    let (mut text, mut piece) = (crate::text::stream(text), vec![0; PIECE]);
    loop {
        let length = match text.read(&mut piece) {
            Ok(length) => length,
            Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
            Err(error) => return Err(Error::io("read it", error)),
        };
        let is_last = length == 0;
        splitter
            .split(&piece[..length], is_last)
            .map_err(|error| error.at_line(splitter.number))?;
        if is_last {
            return Ok(());
        }
    }
}

struct Splitter<F> {
    visit: F,
    /// The number of the line being read.
    number: usize,
    /// The part of that line that came in earlier pieces. Other lines are never copied.
    unfinished: Vec<u8>,
    after_return: bool,
}

impl<F: FnMut(&[u8]) -> Result<()>> Splitter<F> {
    fn split(&mut self, mut piece: &[u8], is_last: bool) -> Result<()> {
        while let Some(end) = memchr::memchr2(b'\n', b'\r', piece) {
            let ends_crlf = self.after_return && piece[0] == b'\n' && self.unfinished.is_empty();
            if !ends_crlf {
                self.finish_line(&piece[..end])?;
            }
            self.after_return = piece[end] == b'\r';
            piece = &piece[end + 1..];
        }
        self.keep(piece)?;
        if is_last && !self.unfinished.is_empty() { self.finish_line(&[]) } else { Ok(()) }
    }

    fn finish_line(&mut self, tail: &[u8]) -> Result<()> {
        if self.number > MOST_LINES {
            let most = grouped(MOST_LINES);
            return Err(Error::limit(format!("past the limit of {most} lines; use fewer rows")));
        }
        if self.unfinished.is_empty() {
            (self.visit)(tail)?;
        } else {
            self.keep(tail)?;
            (self.visit)(&self.unfinished)?;
            self.unfinished.clear();
        }
        self.number += 1;
        Ok(())
    }

    fn keep(&mut self, part: &[u8]) -> Result<()> {
        if self.unfinished.len() + part.len() > LONGEST_LINE {
            return Err(Error::limit(format!(
                "longer than the limit of {} bytes; put each row on a line of its own",
                grouped(LONGEST_LINE)
            )));
        }
        self.unfinished.extend_from_slice(part);
        Ok(())
    }
}
