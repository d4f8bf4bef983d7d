//! Every threshold of the simulator, and of its check against the solver.
//!
//! The limits of work are choices. Nearly all the others decide which random numbers a walker
//! gets, so to change one changes the result of a seed.

// Limits of work

/// The most steps that a direct run may be expected to take: some minutes.
pub(crate) const MOST_STEPS: f64 = 1e12;
/// The budget of splitting where the walkers are given, and so cannot be fitted to one.
pub(crate) const MOST_SPLITTING_STEPS: f64 = MOST_STEPS / 10.0;
/// The most walks, and the most walkers in a stage of splitting, which holds them in memory.
pub(crate) const MOST_WALKS: u64 = 100_000_000_000;
pub(crate) const MOST_WALKERS: u64 = 1_000_000_000;
/// A jump that draws its time costs about as much as this many steps.
pub(crate) const STEPS_A_JUMP: f64 = 16.0;
/// Walks that were asked for stay direct at up to this many times the usual effort.
pub(crate) const PATIENCE: f64 = 10.0;

/// How much to simulate when the number of walks is left open.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Effort {
    pub(crate) most_walks: f64,
    /// With fewer direct walks than this, splitting is better.
    pub(crate) fewest_walks: f64,
    pub(crate) direct_steps: f64,
    pub(crate) splitting_steps: f64,
}

impl Effort {
    /// Some seconds.
    pub(crate) const USUAL: Self =
        Self { most_walks: 1e6, fewest_walks: 200.0, direct_steps: 1e10, splitting_steps: 4e9 };

    /// For one of a sweep's many corridors. Its stages, and the walkers that each needs, both grow
    /// with its cells.
    pub(crate) fn in_a_sweep(cells: usize) -> Self {
        let splitting_steps = 1.5e4 * cells.pow(2) as f64;
        Self { most_walks: 1e4, fewest_walks: 400.0, direct_steps: 2e8, splitting_steps }
    }
}

// Direct walks

/// The walks in a piece: few enough to share out, and enough that few lanes idle at its end.
pub(super) const SMALLEST_PIECE: u64 = 32;
pub(super) const LARGEST_PIECE: u64 = 8192;
/// Beyond this many states, the table of quarters would outgrow the caches.
pub(super) const MOST_QUARTERED_STATES: usize = 500_000;
/// The most steps between two looks at the budget.
pub(super) const LONGEST_STRETCH: u64 = 1 << 20;

// Splitting

/// Independent estimates, whose scatter gives the standard error.
pub(crate) const REPEATS: u64 = 64;
/// The steps of the walk that looks for home.
pub(super) const PILOT_STEPS: usize = 200_000;
/// The fewest and most walkers in a stage of one repeat, when the budget chooses.
pub(super) const FEWEST_IN_STAGE: u64 = 100;
pub(super) const MOST_IN_STAGE: u64 = 20_000;
/// The most E[p²] / E[p]² of the repeats' chances of escape. A product of many noisy shares is
/// skewed, and then its scatter understates its error.
pub(super) const MOST_SECOND_MOMENT: f64 = 1.5;

// The verdict

/// The chance that a right answer fails a simulation, or any point of a sweep.
pub(crate) const FALSE_ALARM_RATE: f64 = 1e-4;
/// What the rounding of the walkers' chances and sums may add to the distance from the answer.
pub(crate) const ROUNDING: f64 = 1e-14;
/// Times are judged in this share of their mean: a unit so short that they are as good as steps.
pub(crate) const TIME_UNIT: f64 = 1e-6;
