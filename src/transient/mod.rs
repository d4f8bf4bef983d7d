//! The one engine for questions about a time.
//!
//! Each is v Pᵗ or Pᵗ v, for a matrix without negative entries. Rates are [`uniformized`], so the same
//! methods serve steps and continuous time. [`choice`] decides which of them answers, and
//! [`limits`] has the thresholds.
//!
//! | Method | File | Suits | Serves |
//! |---|---|---|---|
//! | Exact stepping | [`exact`] | Short times, in fractions | All questions |
//! | Squaring in long floats | [`long_floats`] | Small chains | All questions |
//! | Stepping | [`power_iteration`], [`stepping`] | Short times | All questions |
//! | Stepping until the geometric [`tail`] | [`late`], [`stepping`] | Chains with one slow mode | All questions |
//! | Squaring in doubles | [`direct`], [`squaring`] | Stiff chains of a middle size | All questions |
//! | Shift-and-invert | [`shift_invert`] | Large chains that mix slowly | Chances of arriving, since its bound is absolute |
//! | Stepping near the start | [`first_steps`] | The first steps on a huge chain | A guest's clock |
//!
//! A walk that keeps to a [`likely`] part of a large chain is followed only there.
//!
//! Nothing is kept from one query to the next, so no answer depends on what was asked before.

mod in_steps;
mod interval;
mod limits;
mod reachable;
mod uniformized;

mod direct;
mod evolution;
mod exact;
mod far_survival;
mod first_steps;
mod ladder;
mod late;
mod likely;
mod long_floats;
mod phase_type;
mod poisson;
mod power_iteration;
mod resolvent;
mod shift_invert;
mod squaring;
mod stepping;
mod tail;

mod cdf;
mod choice;
mod quantile;
mod race;
mod search;
#[cfg(test)]
mod tests;

pub(crate) use self::cdf::Cdf;
pub(crate) use self::choice::too_long;
pub(crate) use self::evolution::{Evolution, Followed, Spans, one_by_one};
pub(crate) use self::first_steps::FirstSteps;
pub(crate) use self::likely::Likely;
pub(crate) use self::limits::SOLVES_FOR_A_MODE;
pub(crate) use self::reachable::{Extent, Reachable};
pub(crate) use self::uniformized::checked_time;
