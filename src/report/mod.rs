//! Every command as a function from a request to a [`Report`].
//!
//! A request's fields are its command's flags, and Python's keywords. It starts from `default()`, or is
//! deserialised from an object with those names as keys. All that it needs from outside comes
//! from a [`Host`], so it can run on bytes in memory.
//!
//! ```
//! use hedgewalk::Host;
//! use hedgewalk::report::Solve;
//!
//! let host = Host::in_memory().with_file("coin.csv", "toss,toss,1/2\ntoss,heads,1/2");
//! let request: Solve = serde_json::from_str(r#"{"file": "coin.csv", "exact": true}"#)?;
//! let report = request.run(&host)?;
//! assert_eq!(serde_json::to_value(&report)?["expected_steps"], "2");
//! assert!(report.to_string().starts_with("Expected steps"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod bounds;
mod figure;
mod filter;
#[cfg(feature = "clap")]
mod flags;
mod json;
mod model;
mod moment;
mod page;
mod records;
mod rewards;
mod run;
mod square;
mod timing;
mod unit;
mod walk;
mod what_if;

mod check;
mod convert;
mod design;
#[cfg(feature = "editor")]
#[doc(hidden)]
pub mod editor;
mod fit;
mod fitted_rates;
mod formula;
mod game;
mod hedges;
#[cfg(feature = "plot")]
mod plot;
mod rides;
mod simulate;
mod solve;
mod stationary;
mod sweep;
mod trace;

use std::fmt;

use serde::Serialize;

use self::bounds::Bounds;
pub use self::check::Check;
pub use self::convert::Convert;
pub use self::design::Design;
pub use self::fit::Fit;
pub use self::formula::Formula;
pub use self::game::{rook::Rook, take::Take};
pub use self::hedges::Hedges;
pub use self::model::Model;
use self::page::{Page, Style};
#[cfg(feature = "plot")]
pub use self::plot::{distribution::Distribution, heatmap::Heatmap};
pub use self::rides::Rides;
use self::run::Run;
pub use self::simulate::Simulate;
pub use self::solve::Solve;
pub use self::stationary::Stationary;
pub use self::sweep::Sweep;
pub use self::trace::Trace;
use self::unit::Unit;
pub use self::walk::Walk;
use crate::error::{Error, Result};
use crate::host::Host;
use crate::message::Warning;
use crate::number::Quantity;

/// What a command found. It serialises as the command's JSON, and prints as its text.
///
/// Text has six significant digits. A precision, as in `{:.9}`, asks for another number of them,
/// and `{:#}` for all. It never has more than the error bound justifies.
#[derive(Debug, Serialize)]
pub struct Report {
    #[serde(flatten)]
    findings: Findings,
    #[serde(skip_serializing_if = "Bounds::is_empty")]
    error_bounds: Bounds,
    #[serde(skip_serializing_if = "Option::is_none")]
    read_as: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    start_states: Option<Vec<String>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    embedding_error: Option<Quantity>,
    files: Vec<String>,
    warnings: Vec<Warning>,
    #[serde(skip)]
    unit: Unit,
}

impl Report {
    fn new(findings: Findings, run: Run) -> Result<Self> {
        run.check_settings()?;
        let Run {
            read_as,
            start_states,
            files,
            warnings,
            unit,
            bounds_of_files,
            embedding_error,
            ..
        } = run;
        let error_bounds = match findings {
            // A game has no figures, and its table may be huge.
            Findings::Rook(_) | Findings::Take(_) => Bounds::default(),
            _ => Bounds::of(&findings).and(bounds_of_files),
        };
        Ok(Self {
            findings,
            error_bounds,
            read_as,
            start_states,
            embedding_error,
            files,
            warnings,
            unit,
        })
    }

    /// The warnings and notes of the run, in order.
    pub fn warnings(&self) -> &[Warning] {
        &self.warnings
    }

    /// Why each property that has no answer has none, or the first such points of a sweep.
    pub fn failures(&self) -> Vec<&Error> {
        match &self.findings {
            Findings::Check(findings) => findings.failures().collect(),
            Findings::Sweep(findings) => findings.failures(),
            _ => Vec::new(),
        }
    }

    /// Whether a simulation contradicts the solver.
    pub fn disagrees(&self) -> bool {
        match &self.findings {
            Findings::Simulate(findings) => findings.disagrees(),
            Findings::Sweep(findings) => findings.disagrees(),
            _ => false,
        }
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { findings, error_bounds: bounds, read_as, files, unit, .. } = self;
        let style = Style::of(f, *unit);
        findings.write(&mut Page { out: f, style, read_as: read_as.as_deref(), files, bounds })
    }
}

/// Joins each request to the module whose `Findings` it gives.
macro_rules! commands {
    ($($(#[$only:meta])? $request:ident in $($module:ident)::+,)*) => {
        #[derive(Debug, Serialize)]
        #[serde(untagged)]
        enum Findings {
            $($(#[$only])? $request(Box<$($module)::+::Findings>),)*
        }

        impl Findings {
            fn write(&self, page: &mut Page) -> fmt::Result {
                match self {
                    $($(#[$only])? Self::$request(findings) => findings.write(page),)*
                }
            }
        }

        $($(#[$only])? impl $request {
            /// Does the work, and writes any files that are asked for.
            ///
            /// # Errors
            /// If settings do not go together, input is bad or past a limit, a file cannot be
            /// written, or the host cancels the work.
            pub fn run(&self, host: &Host) -> Result<Report> {
                let mut run = Run::new(host)?;
                let findings = Findings::$request(Box::new(self.find(&mut run)?));
                Report::new(findings, run)
            }
        })*
    };
}

commands! {
    Check in check,
    Convert in convert,
    Design in design,
    #[cfg(feature = "plot")] Distribution in plot::distribution,
    Fit in fit,
    Formula in formula,
    #[cfg(feature = "plot")] Heatmap in plot::heatmap,
    Hedges in hedges,
    Rides in rides,
    Rook in game::rook,
    Simulate in simulate,
    Solve in solve,
    Stationary in stationary,
    Sweep in sweep,
    Take in game::take,
    Trace in trace,
}
