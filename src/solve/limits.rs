//! The thresholds of the solvers. Only a kernel's block sizes stand with the kernel.
//!
//! Each heading gives the origin of what follows it. No bound rests on a choice: another value
//! changes the speed, or what is refused.

use std::ops::RangeInclusive;

// Derived from the range of doubles, as in docs/method.md

/// Sums and quotients of such weights stay well within that range.
pub(super) const MODERATE: RangeInclusive<f64> = 1e-100..=1e100;
/// The least factor in doubles, and the least entry: a product of two factors, and still normal.
pub(super) const LEAST_FACTOR: f64 = 1e-150;
pub(super) const LEAST_ENTRY: f64 = LEAST_FACTOR * LEAST_FACTOR;
/// Wide floats that are scaled into doubles are dropped below this, so that no product underflows.
pub(super) const LEAST_SCALED_ENTRY: f64 = 1e-150;
/// Scaled results from this size are right, whatever was dropped.
pub(super) const LEAST_SCALED_RESULT: f64 = 1e-120;

// Limits of work: choices, by the time that they take. docs/limits.md states those that refuse.

/// A factorisation of more operations than this, some ten seconds' worth, is a last resort.
pub(super) const MAX_DIRECT_FLOPS: f64 = 1e12;
/// nalgebra inverts without blocking, which takes some twenty seconds at this size.
pub(super) const MOST_INVERSE_STATES: usize = 2500;
pub(super) const MOST_EXACT_STATES: usize = 1_000_000;
pub(super) const MOST_EXACT_TRANSITIONS: usize = 3_000_000;
pub(super) const MOST_DETERMINANT_BITS: f64 = 1e6;
/// The most that an exact solve may be expected to take: a few minutes' worth.
pub(super) const MOST_WORD_OPERATIONS: f64 = 1e11;

// Limits of accuracy: choices, which docs/method.md states

/// Iteration must prove so much for each state, but within these two bounds.
pub(super) const ITERATION_BOUND_PER_STATE: f64 = 1e-12;
pub(super) const TIGHTEST_ITERATION: f64 = 2e-9;
pub(super) const LOOSEST_ITERATION: f64 = 1e-7;
pub(super) const LOOSEST_INVERSE: f64 = 1e-6;

// Factors or iteration: estimates of cost, in operations of a matrix product

/// An iteration for each entry, an ordering and the small fronts for each entry, and the large
/// fronts for the cube of a search's widest level.
pub(super) const ITERATION_FLOPS: f64 = 30.0;
pub(super) const SMALL_FRONT_FLOPS: f64 = 8000.0;
pub(super) const LARGE_FRONT_FLOPS: f64 = 100.0;
/// A minimum degree order, for each entry. It cannot win that back against cheaper factors.
pub(super) const ORDERING_FLOPS: f64 = 1e4;

// Iteration: choices

/// Below this, even a dense factorisation takes a moment.
pub(super) const LEAST_STATES_TO_ITERATE: usize = 1000;
/// On a flat graph, iteration may take this many times as long as its depth suggests.
pub(super) const FLAT_GRAPH_MARGIN: f64 = 12.0;
/// As a last resort it takes so many iterations, if it gains a digit in each so many.
pub(super) const MOST_ITERATIONS: usize = 3000;
pub(super) const MOST_PATIENCE: usize = 200;
/// After so many iterations that leave the residual as it is, the method has broken down.
pub(super) const MOST_IDLE: usize = 8;
/// The passes of refinement, and the residual that they aim at, as a share of the right-hand side.
pub(super) const MOST_PASSES: usize = 12;
pub(super) const WANTED_RESIDUAL: f64 = 4e-11;
/// The residual of a solve that only bounds an error.
pub(super) const ROUGH_RESIDUAL: f64 = 0.03;
/// That of a solve for a vector of either sign.
pub(super) const ESTIMATED_RESIDUAL: f64 = 1e-11;
/// A graph in which this share of the states is cheap to remove has its factors tried first.
pub(super) const LOOSE_SHARE: f64 = 0.75;
/// The aggregates that the coarse chain aims at. Its solve is dense.
pub(super) const MOST_AGGREGATES: usize = 1200;
/// A move is strong if it is at least this share of its row's likeliest.
pub(super) const STRONG_MOVE: f64 = 0.1;
/// A ball whose levels grow by this factor is in a part that mixes quickly.
pub(super) const EXPANDING: f64 = 1.8;
/// With so many balls, or levels in one, a chain does not mix in a few steps.
pub(super) const DEEP: u32 = 30;
/// The rows that are looked at for a drift.
pub(super) const DRIFT_SAMPLE: usize = 500;

// Deep chains: choices

/// Two doubles cannot show one step in a longer time than this. With a drift, an anchor is quicker from
/// the second on.
pub(super) const DEEPEST_PLAIN: f64 = 1e22;
pub(super) const DEEPEST_WITH_A_DRIFT: f64 = 1e14;
/// A block is a well if the walk that seeks its anchor would have left it this seldom.
pub(super) const MOST_DEPARTURES_FROM_A_WELL: f64 = 0.01;
/// A right-hand side whose entries are all within this factor needs no conditioning.
pub(super) const WIDEST_PLAIN_RANGE: f64 = 1e-9;
pub(super) const MOST_NEWTON_STEPS: usize = 30;
/// The residual of each of those steps, as a share of its right-hand side.
pub(super) const NEWTON_TOLERANCE: f64 = 0.1;
/// After a step that changes no logarithm by more than this, the guess is near the solution.
pub(super) const NEAR_CHANGE: f64 = 6.0;
/// They end once every row sums to 1 within this.
pub(super) const SETTLED_DEFECT: f64 = 1e-13;
/// A smaller share of a conditioned row is left out, which its roundings more than cover.
pub(super) const LEAST_SHARE: f64 = 1e-100;
/// Up to this chance, its difference from 1 loses at most a digit.
pub(super) const LARGEST_TO_COMPLEMENT: f64 = 0.9;

/// From so many states on, a walk that looks at so many transitions seeks a good anchor of the long run.
pub(super) const LEAST_STATES_FOR_A_PILOT: usize = 5000;
pub(super) const PILOT_WORK: usize = 2_000_000;

// Elimination: choices

/// Up to this many states outside the largest block are not worth copying that block for.
pub(super) const STRAGGLERS: usize = 64;
/// A state with more predecessors, which are also a quarter of all states, is removed late.
pub(super) const LEAST_HUB: u32 = 64;
/// A state is cheap if removing it adds at most this many more entries than it takes away.
pub(super) const CHEAP_FILL: i32 = 1;
/// A round copies the whole matrix, which pays only if it removes one state in this many.
pub(super) const WORTHWHILE_ROUND: usize = 16;
/// A round looks at the best state in this many.
pub(super) const ROUND_CANDIDATES: usize = 8;
/// Rows up to this long are searched for the entries that a removal would find already there.
pub(super) const SHORT_ROW: usize = 5;
/// Up to this many states, or from this share of all possible entries, one dense front is best.
pub(super) const MOST_DENSE_STATES: usize = 48;
pub(super) const DENSE_SHARE: f64 = 0.2;
/// Rounds on a piece of a chain cost as much for each entry as so many entries of a dense front, and each
/// of those costs as much again with so many pivots.
pub(super) const DENSE_ENTRIES_A_SPARSE_ONE: f64 = 30.0;
pub(super) const PIVOTS_A_DENSE_ENTRY: f64 = 100.0;
/// Nested dissection is tried from so many states, and goes on until a part is this small.
pub(super) const LEAST_STATES_TO_DISSECT: usize = 10_000;
pub(super) const DISSECTION_LEAF: usize = 16;
/// The entries whose arithmetic costs as much as setting up one more front.
pub(super) const FRONT_OVERHEAD: f64 = 64.0;
/// The share of a front's entries that may be zeros which merging brought in.
pub(super) const FRONT_ZEROS: f64 = 0.03;

// Threads and memory: choices

/// A system of so many states, in blocks of at most this size, keeps no factors for so few solves. It
/// is solved in windows of about so many states.
pub(super) const LEAST_STATES_FOR_WINDOWS: usize = 200_000;
pub(super) const LARGEST_BLOCK_IN_A_WINDOW: usize = 1000;
pub(super) const MOST_SOLVES_IN_WINDOWS: usize = 6;
pub(super) const WINDOW: usize = 1 << 13;

/// The states from which a part of a dissection is worth a task of its own.
pub(super) const PARALLEL_DISSECTION: usize = 4096;
/// The entries from which filling a front is worth sharing among threads.
pub(super) const PARALLEL_FRONT: usize = 1 << 20;
/// The entries of factors from which a substitution is worth sharing among threads.
pub(super) const PARALLEL_SUBSTITUTION: usize = 1 << 17;
/// The entries from which two solves are worth a thread each.
pub(super) const PARALLEL_SOLVES: usize = 2_000_000;
/// The doubles from which a buffer is worth mapping on its own.
pub(super) const MAPPED_BUFFER: usize = 4 << 20;

/// Up to so many rows of a strategy, plain rounds cost less than setting up any other solver.
pub(super) const MOST_STATES_BY_ROUNDS: usize = 200;
/// The most multiplications of one word in an elimination with long floats, some ten seconds' worth.
pub(super) const MOST_PRECISE_WORK: f64 = 5e8;
