//! The thresholds of the engine for time. Work is counted in multiplications, and τ is the time scale
//! of shift-and-invert, whose strides solve with I + τ(I − P).
//!
//! Limits of work and memory are choices, which docs/limits.md states. Limits of accuracy follow
//! from the bounds in docs/method.md. The rest are choices, which `benches/compare` puts to the test.

use std::ops::Range;

use crate::number::UNIT_ROUNDOFF;

// Limits of work and memory

/// The most that one method may spend: some ten seconds.
pub(super) const MOST_WORK: f64 = 5e9;
/// Stepping is quicker for each multiplication than other work, and may do more.
pub(super) const MOST_STEPPING: f64 = 6.0 * MOST_WORK;
pub(super) const MOST_LONG_WORK: f64 = 4.0 * MOST_WORK;
pub(super) const MOST_SQUARING: f64 = 2.0 * MOST_WORK;
/// In operations on words: some seconds.
pub(super) const MOST_EXACT_WORK: f64 = 3e9;
/// A race remembers every step that it takes, so their number is limited.
pub(super) const MOST_REMEMBERED_STEPS: usize = 10_000_000;
/// The most entries in all the powers of a matrix together: 2 GB.
pub(super) const MOST_POWER_ENTRIES: usize = 125_000_000;
/// The most work of shift-and-invert, in single steps, or if that is more in multiplications. Half
/// of it may be the warm-up.
pub(super) const MOST_STRIDING: f64 = 60_000.0;
pub(super) const STRIDING_FOR_A_SMALL_CHAIN: f64 = 5.0 * MOST_WORK;
/// What may be spent on the chance of not having arrived, beyond what its complement took.
pub(super) const WORK_FOR_SURVIVAL: f64 = 2e8;
/// The work after which a Poisson mixture gives entries below the doubles' range an absolute bound.
/// To find them as accurately as the others, the steps would have to cross the whole chain.
pub(super) const WORK_FOR_TINY_ENTRIES: f64 = 3e8;
/// The work of inverse iteration for a slowest mode, within these two counts.
pub(super) const WORK_FOR_A_MODE: f64 = 2e8;
pub(super) const FEWEST_MODE_ITERATIONS: usize = 30;
pub(super) const MOST_MODE_ITERATIONS: usize = 200;
/// The longest period over which a tail is summed for a few times, and for the many of a search. That
/// takes the square of the period.
pub(super) const LONGEST_SUMMED_PERIOD: usize = 4096;
pub(super) const LONGEST_SEARCHED_PERIOD: usize = 64;
/// The longest period that strides take into account.
pub(super) const LONGEST_STRIDE_PERIOD: usize = 16;
/// No time of more bits than this is tried for a quantile.
pub(super) const MOST_TIME_BITS: usize = 1 << 26;

// Limits of accuracy

/// With a looser bound than this, a figure is not given at all.
pub(super) const LOOSEST: f64 = 1e-4;
/// The bound at which a shortcut is as good as following the walk would be.
pub(super) const TIGHT: f64 = 1e-9;
/// The loosest bound that squaring in doubles may have, where each squaring doubles the error.
pub(super) const LOOSEST_SQUARING: f64 = 1e-5;
/// The most single steps in a row, which keeps their rounding near 1e-8.
pub(super) const MOST_STEPS: f64 = 5e6;
/// The significant bits of a quantile in doubles: a few more than a double has.
pub(super) const QUANTILE_BITS: usize = 56;
/// What a handful of operations and a library function can be off by.
pub(super) const FEW_ROUNDINGS: f64 = 16.0 * UNIT_ROUNDOFF;
/// The least entry that steps in doubles. Its product with a moderate factor is a normal double.
pub(super) const LEAST_IN_DOUBLES: f64 = 1e-210;
/// The same for the first steps: a chance of this size stays normal over the moves between two
/// siftings, if none of them is less likely than that.
pub(super) const LEAST_FOLLOWED_IN_DOUBLES: f64 = 1e-150;
pub(super) const LEAST_MOVE_IN_DOUBLES: f64 = 1e-18;
/// Entries below 2 to this power can never matter, and squaring them on would overflow.
pub(super) const VANISHED: i64 = -(1 << 45);
/// Beyond this exponent, a tail only says that a power is smaller still.
pub(super) const DEEPEST: f64 = 1e12;
/// To square with rates, a step is cut into 2 to this power. A Poisson number of so many parts is
/// all but constant: from a mean of one step on, it is within 2⁻⁴² of its mean but for a chance of
/// 2⁻¹⁹⁰⁰.
pub(super) const STEP_PARTS: i64 = 96;
/// In long floats, the most jumps in each part of a time.
pub(super) const JUMPS_A_PART: usize = 8;
/// The most terms in a stride, and the error that cutting them off may add.
pub(super) const MOST_TERMS: usize = 36;
pub(super) const STRIDE_TOLERANCE: f64 = 1e-9;
/// More than factors in doubles lose: entries of 1e-150, for 1e100 steps, in 1e18 places.
pub(super) const UNDERFLOW: f64 = 1e-32;
/// When the chance of arriving later is below this, strides have no more to follow.
pub(super) const ALL_ARRIVED: f64 = 1e-10;
/// Past this τ, the rounding of a residual hides everything.
pub(super) const LONGEST_CHECKED: f64 = 1e10;
/// Past this τ it loosens the bound, which is not worth it for so few states that factors are cheap.
pub(super) const LONGEST_TIGHT: f64 = 1e6;
pub(super) const FEW_STATES: usize = 3000;

// Tuning: when a figure is good enough

/// The bounds at which a race takes a method's figure without waiting for another's.
pub(super) const GOOD_STEPPING: f64 = 1e-8;
pub(super) const GOOD_STEPPING_PER_ENTRY: f64 = 1e-13;
pub(super) const GOOD_SQUARING: f64 = 1e-6;
/// After the head start, any method's figure is taken at this bound, and a tail may have this spread.
pub(super) const GOOD_AT_LAST: f64 = 3e-6;
pub(super) const LOOSEST_TAIL: f64 = 1e-4;
/// A chance of not having arrived is sought by further means until it has this bound.
pub(super) const GOOD_SURVIVAL: f64 = 1e-6;
/// Strides keep so many landmarks, from among those at which this much of the walk is left.
pub(super) const MOST_LANDMARKS: usize = 8;
pub(super) const LEFT_AT_A_LANDMARK: Range<f64> = 1e-6..0.9;
/// Up to this chance, its difference from 1 loses at most a digit.
pub(super) const LARGEST_TO_COMPLEMENT: f64 = 0.9;
/// A chance below 10 to this power is found again without dropping any entry.
pub(super) const LOG_OF_TINY_CHANCE: f64 = -170.0;
/// If the first steps drop more than this share of a survival, they are taken again with less.
pub(super) const MOST_DROPPED: f64 = 1e-14;
pub(super) const NEGLIGIBLE_ON_RETRY: f64 = 1e-30;
/// A quantile past the whole numbers of doubles is settled once so many bits are: nine digits.
pub(super) const NARROW_BITS: usize = 30;
/// Exact arithmetic gets a tie before this step, and a share that rounding hides for so many steps.
pub(super) const SHORT_TIE: u16 = 1000;
pub(super) const PLATEAU_STEPS: u8 = 64;
/// A mode is found once its states' decays are this close, or close in by less than this factor.
pub(super) const SETTLED_SPREAD: f64 = 1e-15;
pub(super) const LEAST_MODE_PROGRESS: f64 = 1.05;
/// Decays within the first factor of the slowest belong to its mode, and beyond the second do not.
pub(super) const SAME_DECAY: f64 = 1.000_001;
pub(super) const FASTER_DECAY: f64 = 1.001;
/// With rates, the weight that the steps before a tail may have.
pub(super) const NEGLIGIBLE_BEFORE_THE_TAIL: f64 = 1e-25;

// Tuning: which method is chosen

/// From so many states on, a part is tried that has at most this share of them. It holds the states
/// with at least one of these flows, and serves if straying changes a figure by no more than this share.
pub(super) const LEAST_STATES_FOR_A_PART: usize = 10_000;
pub(super) const LARGEST_LIKELY_SHARE: f64 = 0.25;
pub(super) const LEAST_LIKELY_FLOWS: [f64; 3] = [1e-24, 1e-36, 1e-60];
pub(super) const MOST_STRAYED: f64 = 1e-11;
/// Where the time is too long to step to, so many steps of the whole chain go on the part's tail.
pub(super) const STEPS_FOR_A_LIKELY_TAIL: f64 = 1000.0;
/// The work that long floats are worth for their tighter bound.
pub(super) const PRICE_OF_TIGHTNESS: f64 = 3e7;
/// The work that squaring in doubles must save to be worth a loose bound.
pub(super) const PRICE_OF_LOOSENESS: f64 = 3e9;
/// So many steps, or so much work, cost no more than to find a slowest mode.
pub(super) const BRIEF_STEPS: f64 = 15_000.0;
pub(super) const BRIEF_WORK: f64 = 2e7;
/// About how many solves that takes.
pub(crate) const SOLVES_FOR_A_MODE: usize = 30;
/// The shares of a direct method's work that are first tried on the tail, and on a race.
pub(super) const SHARE_FOR_THE_TAIL: f64 = 1.0 / 4.0;
pub(super) const SHARE_FOR_A_RACE: f64 = 1.0 / 16.0;
/// A quantile of up to so many states turns to long floats once a race has spent this much.
pub(super) const SMALL_CHAIN: usize = 24;
pub(super) const WORK_BEFORE_LONG_FLOATS: f64 = 3e6;
/// What each method of a race may spend in the first round, and the factor from round to round.
pub(super) const FIRST_BUDGET: f64 = 1e5;
pub(super) const BUDGET_GROWTH: f64 = 1.15;
/// After the others' head start, shift-and-invert is likelier to succeed, and gets this many times
/// their share.
pub(super) const CATCH_UP: f64 = 40.0;
/// The slowest mode is sought before the vector has settled only if a step costs less than this, or
/// after so many steps.
pub(super) const CHEAP_STEP: f64 = 1e4;
pub(super) const MANY_STEPS: usize = 10_000;
/// What a step in wide floats costs, in steps in doubles.
pub(super) const WIDE_STEP: usize = 6;
/// What a solve and a factorisation of shift-and-invert cost, in single steps.
pub(super) const SOLVE_IN_STEPS: f64 = 15.0;
pub(super) const FACTORISATION_IN_STEPS: f64 = 150.0;

/// The work that the more precise methods get before shift-and-invert, given that of a `step`:
/// enough to square a small chain, or to find the tail of one that mixes quickly. One that is
/// hundreds of steps deep does not.
pub(super) fn head_start(states: usize, depth: u32, step: f64) -> f64 {
    match states {
        ..400 => 3e8,
        _ if depth >= 200 => 3e7,
        _ => (2500.0 * step).clamp(3e7, 3e8).max(450.0 * step).min(MOST_WORK / 2.0),
    }
}

// Tuning: the pace of each method

/// The steps of a race from one look for the tail to the next. Every short period divides them.
pub(super) const BETWEEN_LOOKS: usize = 240;
/// The steps taken at once there, which share the cost of turning to doubles and back.
pub(super) const BURST: usize = 60;
/// With rates, squaring in doubles starts from a span of about so many steps.
pub(super) const FIRST_SPAN: f64 = 32.0;
/// Single steps smooth the vector before strides: this many, and twice as many each time that a τ
/// of 2⁻⁶ of them fails. A nearly periodic part of a chain can ring on for long.
pub(super) const FIRST_WARM_UP: usize = 1024;
pub(super) const FIRST_STRIDE: usize = 6;
/// The single steps from one reading of that warm-up to the next.
pub(super) const BETWEEN_READINGS: usize = 128;
/// The first steps from one sifting to the next, of the walks that are too late or too rare.
pub(super) const BETWEEN_SIFTINGS: usize = 8;

/// How far a stride reaches, in units of τ, and how many share one τ. After a stride of at most `few`
/// terms τ grows fourfold, and after one of at most `many` twofold.
#[derive(Clone, Copy)]
pub(super) struct StepControl {
    pub(super) reach: usize,
    pub(super) strides: usize,
    pub(super) few: usize,
    pub(super) many: usize,
}

/// Long strides need a third fewer solves, but magnify what roughness the vector has. Once one has
/// failed, the rest are short.
pub(super) const LONG_STRIDES: StepControl =
    StepControl { reach: 8, strides: 2, few: 13, many: 22 };
pub(super) const SHORT_STRIDES: StepControl =
    StepControl { reach: 4, strides: 4, few: 10, many: 18 };
/// After a stride of so few terms, long or short, τ grows at once. After any other, its factors first
/// serve the remaining strides.
pub(super) const FEW_TERMS: usize = 10;
/// So few terms show that nothing happens on the scale τ, which then grows in ever larger leaps.
pub(super) const IDLE_TERMS: usize = 3;
/// From this term on, a stride is given up if its terms fall too slowly.
pub(super) const TERMS_BEFORE_GIVING_UP: usize = 6;
