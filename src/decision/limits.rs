//! The thresholds of policy iteration and of backward induction.

/// A block is solved with more bits if it adds more than this to the relative error. In a large
/// process, where that would take long, it may add the second.
pub(super) const WANTED_BOUND: f64 = 1e-12;
pub(super) const WANTED_BOUND_IF_LARGE: f64 = 1e-9;
pub(super) const LARGE_PROCESS: usize = 2000;
/// Where more bits are past a limit, a bound up to this is still an answer.
pub(super) const LOOSEST_BOUND: f64 = 1e-6;
/// The bits beyond those of the expected steps, which rounding errors are multiplied by.
pub(super) const SPARE_BITS: usize = 128;
/// The most transitions times the square of a number's words: some ten seconds for each strategy.
pub(super) const MOST_PRECISE_WORK: f64 = 2e9;
/// A word counts for at least so many, since a short fraction costs mostly its allocation.
pub(super) const LEAST_WORDS: f64 = 40.0;

/// After so many strategies, the certificate judges the last.
pub(super) const MOST_STRATEGIES: usize = 1000;
/// The sweeps that look ahead from a strategy's values. A solve costs about as much as all of them.
pub(super) const MOST_SWEEPS: usize = 24;
/// They end after so many that change no choice.
pub(super) const MOST_IDLE_SWEEPS: usize = 4;
/// The certificate's margin, beyond the rounding, as a share of the residual that the solver has left.
pub(super) const MARGIN: f64 = 1e-4;

/// The most steps times transitions of an induction, about a minute's worth. In exact arithmetic the
/// steps count twice, since the fractions grow with them.
pub(super) const MOST_INDUCTION_WORK: f64 = 1e10;
pub(super) const MOST_EXACT_INDUCTION_WORK: f64 = 1e9;
/// The most changes of action in a strategy that depends on the time.
pub(super) const MOST_STRETCHES: usize = 20_000_000;
