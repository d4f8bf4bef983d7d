//! The distribution of the stay.

use serde::Serialize;

use super::plan::Draft;
use crate::error::Result;
use crate::maze::Clock;
use crate::number::Quantity;
use crate::report::run::Run;
use crate::study::{Bin, Profile};

#[derive(Debug, Serialize)]
pub(super) struct Chart {
    /// They are equally wide on the axis.
    bars: Vec<Bar>,
    is_logarithmic: bool,
    /// The stays by which half and 99% are out, unless fewer ever are.
    median: Option<String>,
    ninety_nine: Option<String>,
}

#[derive(Debug, Serialize)]
struct Bar {
    /// The stay at its end, and the share of guests who are out by then.
    stay: String,
    out: f64,
    out_said: String,
    /// The share who leave within it.
    leaving: f64,
}

pub(super) fn chart(draft: &Draft, run: &Run) -> Result<Chart> {
    let profile = Profile::new(&draft.guest(run)?.question(), None)?;
    let stay = |steps: &Quantity| Clock::default().stay(steps).to_string();
    let bar = |pair: &[Bin]| Bar {
        stay: stay(&pair[1].last_step),
        out: pair[1].cumulative.to_f64(),
        out_said: format!("{:.1}%", 100.0 * pair[1].cumulative.to_f64()),
        leaving: (pair[1].cumulative.to_f64() - pair[0].cumulative.to_f64()).max(0.0),
    };
    let [median, ninety_nine] = [&profile.median, &profile.ninety_nine]
        .map(|steps| (!steps.is_infinite()).then(|| stay(steps)));
    let bars = profile.bins.windows(2).map(bar).collect();
    Ok(Chart { bars, is_logarithmic: profile.is_logarithmic, median, ninety_nine })
}
