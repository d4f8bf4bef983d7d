//! The limits of the language. Each is a choice, far above what published models have.

/// The bytes of a model or a file of properties.
pub(super) const MOST_TEXT: usize = 64_000_000;
/// Brackets and operators within each other. With the next limit, it keeps recursion within a
/// thread's stack.
pub(super) const MOST_NESTING: usize = 200;
/// The same, once formulas are expanded.
pub(super) const MOST_DEPTH: usize = 400;
/// The operators and operands of a model or a property, once formulas and renamed modules are expanded.
pub(super) const MOST_TERMS: usize = 5_000_000;
/// The digits above or below the line of a fraction.
pub(super) const MOST_DIGITS: usize = 100_000;
/// The states of a model with an unbounded variable, which is likely to have no end.
pub(super) const MOST_UNBOUNDED_STATES: usize = 20_000_000;
/// The outcomes of one state, before those with the same target are added up.
pub(super) const MOST_OUTCOMES: usize = 10_000_000;
/// The partial valuations that are tried in search of the initial states.
pub(super) const MOST_TRIALS: usize = 200_000_000;

/// How far a command's probabilities may be from summing to 1, as in PRISM.
pub(super) const ROUNDED_SUM: f64 = 1e-5;
/// What they may lack, beside the least of them. More could be a mistake that decides the answer.
pub(super) const SHARE_OF_THE_LEAST: f64 = 0.01;
/// What any may lack, since doubles print no better.
pub(super) const PRINTED_SUM: f64 = 1e-14;
/// The relative error of an irrational weight. It vanishes in the roundings that every weight is charged.
pub(super) const LOOSEST_WEIGHT: f64 = 1e-50;
