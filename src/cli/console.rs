//! Standard output for results; standard error for warnings and progress.

use std::fmt::{self, Display};
use std::io::{self, BufWriter, IsTerminal, Stdout, Write};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use hedgewalk::{Progress, Quantity};
use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};
use serde_json::Value;

use super::Outcome;

/// Where a command prints its result. `writeln!` works on it.
pub struct Console {
    /// Whether the result is to be one JSON object instead of text.
    pub json: bool,
    out: BufWriter<Stdout>,
}

impl Console {
    pub fn new(json: bool) -> Self {
        Self { json, out: BufWriter::new(io::stdout()) }
    }

    pub fn write_fmt(&mut self, text: fmt::Arguments) -> io::Result<()> {
        self.out.write_fmt(text)
    }

    /// Standard output itself, for results too large to format in memory.
    pub fn stream(&mut self) -> &mut impl Write {
        &mut self.out
    }

    pub fn print_json(&mut self, object: &Value) -> Outcome {
        Ok(writeln!(self, "{object:#}")?)
    }

    /// Prints rows in columns: the first `text_columns` flush left, the others flush right.
    pub fn print_table(&mut self, text_columns: usize, rows: &[Vec<String>]) -> Outcome {
        // Longer cells, such as big fractions, just push their row out.
        const WIDEST: usize = 40;
        let mut widths = Vec::new();
        for row in rows {
            widths.resize(widths.len().max(row.len()), 0);
            for (width, cell) in widths.iter_mut().zip(row) {
                *width = cell.chars().count().clamp(*width, WIDEST);
            }
        }
        for row in rows {
            let cells = row.iter().zip(&widths).enumerate().map(|(column, (cell, width))| {
                if column < text_columns {
                    format!("{cell:<width$}")
                } else {
                    format!("{cell:>width$}")
                }
            });
            writeln!(self, "{}", printable(cells.collect::<Vec<_>>().join("  ").trim_end()))?;
        }
        Ok(())
    }

    /// Prints `label  value` lines, with the values under one another.
    pub fn print_facts(&mut self, facts: &[(impl AsRef<str>, String)]) -> Outcome {
        let rows =
            facts.iter().map(|(label, value)| vec![label.as_ref().to_owned(), value.clone()]);
        self.print_table(2, &rows.collect::<Vec<_>>())
    }

    pub fn flush(&mut self) -> Outcome {
        Ok(self.out.flush()?)
    }
}

/// A quantity as JSON: a string, since many do not fit a double.
pub fn quantity(value: &Quantity) -> Value {
    format!("{value:#}").into()
}

/// An error bound as JSON, rounded up to three digits. It is null if there is none.
pub fn bound(bound: f64) -> Value {
    format!("{:.2e}", bound * 1.006).parse::<f64>().ok().into()
}

/// A decimal of about this many significant digits. It has more if that spares a short number an
/// exponent: `1234`, not `1.2e3`.
pub fn to_digits(value: &Quantity, digits: usize) -> String {
    let whole_digits = (value.log10() + 1.001) as usize;
    format!("{value:.*}", if whole_digits <= 7 { digits.max(whole_digits) } else { digits })
}

/// A user's text with everything that could steer a terminal spelled out instead.
pub fn printable(text: &str) -> String {
    let steers =
        |c: char| c.is_control() || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    let mut safe = String::with_capacity(text.len());
    for c in text.chars() {
        if steers(c) { safe.extend(c.escape_default()) } else { safe.push(c) }
    }
    safe
}

/// One line on standard error, as in `warning: ...`.
pub fn tell(label: &str, message: impl Display) {
    // There is nowhere left to report a failure to write here.
    let _ = writeln!(io::stderr(), "{label}: {}", printable(&message.to_string()));
}

/// Runs `work`. If it takes a while and standard error is a terminal, shows a spinner, which
/// becomes a bar once the work reports progress.
pub fn with_progress<T>(label: &str, work: impl FnOnce(Progress) -> T) -> T {
    const PATIENCE: Duration = Duration::from_millis(400);
    const TICK: Duration = Duration::from_millis(100);
    const LENGTH: u64 = 1000;
    if !io::stderr().is_terminal() {
        return work(&|_| ());
    }
    let bar = &ProgressBar::with_draw_target(Some(LENGTH), ProgressDrawTarget::hidden());
    bar.set_message(label.to_owned());
    let (working, done) = mpsc::channel::<()>();
    std::thread::scope(|scope| {
        scope.spawn(move || {
            if done.recv_timeout(PATIENCE) != Err(RecvTimeoutError::Timeout) {
                return;
            }
            while done.recv_timeout(TICK) == Err(RecvTimeoutError::Timeout) {
                let template = match bar.position() {
                    0 => "{msg} {spinner} {elapsed}",
                    _ => "{msg} [{bar:30}] {percent}%, {eta} left",
                };
                let style = ProgressStyle::with_template(template).expect("a valid template");
                bar.set_style(style.progress_chars("=> "));
                if bar.is_hidden() {
                    bar.set_draw_target(ProgressDrawTarget::stderr());
                }
                bar.tick();
            }
            bar.finish_and_clear();
        });
        let _working = working; // dropping it ends the thread, even if the work panics
        work(&|share| bar.set_position((share * LENGTH as f64) as u64))
    })
}
