//! Standard output for the report; standard error for warnings and progress.

use std::fmt;
use std::io::{self, BufWriter, IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::sync::LazyLock;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use hedgewalk::report::Report;
use hedgewalk::{Event, Host};
use indicatif::{HumanCount, ProgressBar, ProgressDrawTarget, ProgressState, ProgressStyle};

const LENGTH: u64 = 1000;

/// It draws only on a terminal.
static BAR: LazyLock<ProgressBar> = LazyLock::new(|| {
    ProgressBar::new(LENGTH)
        .with_style(ProgressStyle::with_template("").expect("an empty template"))
});

/// Those that the present stage has found.
static STATES: AtomicUsize = AtomicUsize::new(0);

#[derive(Clone, Copy)]
pub enum Digits {
    Some(u8),
    All,
}

impl FromStr for Digits {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match text.parse() {
            Ok(digits @ 1..) => Ok(Self::Some(digits)),
            _ if text.eq_ignore_ascii_case("all") => Ok(Self::All),
            _ => Err("give a number from 1 to 17, or all"),
        }
    }
}

#[derive(Clone, Copy)]
pub enum Layout {
    Text(Option<Digits>),
    Json,
    /// A game's table would take a line for each cell.
    JsonLine,
}

pub fn print(report: &Report, layout: Layout) -> io::Result<()> {
    let mut out = BufWriter::with_capacity(1 << 16, io::stdout().lock());
    match layout {
        Layout::Text(None) => write!(out, "{report}")?,
        Layout::Text(Some(Digits::Some(digits))) => write!(out, "{report:.*}", digits.into())?,
        Layout::Text(Some(Digits::All)) => write!(out, "{report:#}")?,
        Layout::Json => serde_json::to_writer_pretty(&mut out, report)?,
        Layout::JsonLine => serde_json::to_writer(&mut out, report)?,
    }
    if !matches!(layout, Layout::Text(_)) {
        writeln!(out)?;
    }
    out.flush()
}

/// One line on standard error, as in `warning: ...`.
pub fn tell(label: &str, message: &dyn fmt::Display) {
    // There is nowhere left to report a failure to write here.
    _ = BAR.suspend(|| writeln!(io::stderr(), "{label}: {message}"));
}

/// This computer, with warnings and progress on standard error.
pub fn host() -> Host {
    Host::system().on_event(|event| match event {
        Event::Warning(warning) => {
            tell(if warning.is_note() { "note" } else { "warning" }, warning)
        }
        Event::Stage(stage) if !BAR.is_hidden() => begin(stage.to_owned()),
        Event::Progress(share) => BAR.set_position((share * LENGTH as f64) as u64),
        Event::States(count) => STATES.store(count, Ordering::Relaxed),
        _ => {}
    })
}

/// A stage shows only once it has taken a while.
fn begin(stage: String) {
    const PATIENCE: Duration = Duration::from_millis(400);
    let status = move |state: &ProgressState, line: &mut dyn fmt::Write| {
        let states = STATES.load(Ordering::Relaxed);
        _ = match (state.elapsed(), state.pos() * 100 / LENGTH) {
            (short, _) if short < PATIENCE => Ok(()),
            (elapsed, 0) if states > 0 => {
                write!(
                    line,
                    "{stage}: {} states, {} s",
                    HumanCount(states as u64),
                    elapsed.as_secs()
                )
            }
            (elapsed, 0) => write!(line, "{stage}: {} s", elapsed.as_secs()),
            (_, percent) => write!(line, "{stage}: {percent}%, {} s left", state.eta().as_secs()),
        };
    };
    BAR.set_style(
        ProgressStyle::with_template("{status}")
            .expect("a valid template")
            .with_key("status", status),
    );
    STATES.store(0, Ordering::Relaxed);
    BAR.reset();
    BAR.enable_steady_tick(Duration::from_millis(100));
}

pub fn hide_progress() {
    BAR.disable_steady_tick();
    BAR.finish_and_clear();
    BAR.set_draw_target(ProgressDrawTarget::hidden());
}

pub fn is_standard(file: &Path) -> bool {
    file == Path::new("-")
}

/// If one of these files is to be typed, says so and leaves the terminal to the typist.
pub fn expect_input(files: &[PathBuf]) {
    if files.iter().any(|file| is_standard(file)) && io::stdin().is_terminal() {
        hide_progress();
        tell("note", &"type or paste it, then press Ctrl-D (on Windows, Ctrl-Z)");
    }
}
