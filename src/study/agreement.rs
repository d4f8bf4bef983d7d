//! How far a simulated mean may lie from a right answer.

use crate::analysis::Question;
use crate::analysis::query::Slowest;
use crate::error::Result;
use crate::number::Wide;
use crate::simulate::limits::REPEATS;
use crate::simulate::{Course, Splitting};

/// What the solver says of the time T that walks take.
#[derive(Clone, Copy, Debug)]
pub(super) struct Moments {
    pub(super) mean: f64,
    pub(super) variance: f64,
    /// The longest expected time from any reachable state.
    pub(super) slowest: f64,
}

impl Moments {
    /// The distance from the mean that the average of `walks` exceeds with a chance of at most
    /// `false_alarm`, whatever the chain. It is the lesser of two bounds that both hold.
    pub(super) fn allowance(self, walks: f64, false_alarm: f64) -> f64 {
        let Self { mean, variance, slowest } = self;
        let chebyshev = (variance / walks / false_alarm).sqrt();

        // Chernoff: the chance of an excess x is at most exp(−W (λx − ln E[e^(λ(T − mean))])).
        // E[Tᵏ] ≤ k! c Nᵏ 1 ≤ k! τᵏ⁻² c N² 1 bounds the series' terms from the third on.
        let (square, surprise) = (variance + mean * mean, (2.0 / false_alarm).ln() / walks);
        let least = |excess: &dyn Fn(f64) -> f64| {
            (1..400).map(|step| excess(0.9f64.powi(step) / slowest)).fold(f64::INFINITY, f64::min)
        };
        let above = least(&|rate| {
            let rest = rate.powi(3) * slowest * (square + mean) / 2.0 / (1.0 - rate * slowest);
            ((rate * mean + rate * rate * square / 2.0 + rest).ln_1p() - rate * mean + surprise)
                / rate
        });
        let below = least(&|rate| {
            ((rate * rate * square / 2.0 - rate * mean).ln_1p() + rate * mean + surprise) / rate
        });
        chebyshev.min(above.max(below))
    }
}

/// The standard errors that the mean of splitting's near-normal repeats strays, with a chance of
/// less than `false_alarm`: a normal tail bound, widened to Student's t.
pub(super) fn standard_errors_allowed(false_alarm: f64) -> f64 {
    let normal = (2.0 * (2.0 / false_alarm).ln()).sqrt();
    normal * (1.0 + (normal * normal + 1.0) / (4.0 * (REPEATS - 1) as f64))
}

/// Whether the walkers can have missed nothing that matters, so that a mismatch is the solver's.
///
/// Splitting follows graph distance. It is blind to a likelier route that first leads away from
/// the target, and to a well that is both very rare and very deep. Either shows as a state whose
/// prospects are far beyond what so few walkers can sample.
pub(super) fn levels_suit(question: &Question, course: &Course, run: &Splitting) -> Result<bool> {
    let (home, walkers) = (course.states[run.home], run.sample.walks as f64);
    let until_home = question.clone().avoid([home]).all_states().solve()?;
    let Some(table) = until_home.per_state() else { return Ok(false) };
    let prospect = |state: usize| match course.states.get(state) {
        Some(state) => table
            .states
            .binary_search(state)
            .ok()
            .and_then(|row| table.reach_probability[row].to_wide()),
        None => Some(Wide::ONE),
    };
    let (levels, chances) = (course.levels(), &run.progress_chances);
    let escape = chances.last().copied().unwrap_or(Wide::ZERO);
    let is_sampled = |(from, to): (usize, usize)| {
        let stage =
            levels[run.home].checked_sub(levels[from]).filter(|_| levels[to] < levels[from]);
        stage.zip(prospect(to)).is_none_or(|(stage, prospect)| {
            chances[stage as usize] * prospect <= escape * (walkers / 100.0)
        })
    };

    let targets =
        until_home.endings().iter().filter(|ending| ending.is_target).map(|ending| ending.state);
    let until_either =
        question.clone().from(course.states.iter().copied()).to(targets.chain([home]));
    let unit = if question.chain.has_rates { run.excursion_length } else { Wide::ONE };
    let deepest = until_either.ask(&Slowest)?.to_wide();
    let deepest = deepest.map_or(f64::INFINITY, |time| (time / unit).to_f64());
    Ok(course.edges().all(is_sampled) && deepest <= walkers / 10.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn many_walks_are_judged_almost_as_strictly_as_by_the_normal_law() {
        let geometric = Moments { mean: 100.0, variance: 9900.0, slowest: 100.0 };
        let standard_errors = geometric.allowance(1e6, 1e-4) / (9900.0f64 / 1e6).sqrt();
        assert!((3.9..4.6).contains(&standard_errors), "{standard_errors}");
    }

    #[test]
    fn a_rare_well_falls_back_on_chebyshev() {
        let skewed = Moments { mean: 1001.0, variance: 2e15, slowest: 1e12 };
        assert!(skewed.allowance(1000.0, 1e-4) > 1001.0);
    }
}
