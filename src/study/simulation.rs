//! A simulation, held against the solver.

use super::agreement::{Moments, levels_suit, standard_errors_allowed};
use super::estimate::{Estimate, Sampling, Verdict, measured};
use crate::analysis::query::Slowest;
use crate::analysis::{Answer, Problem, Question};
use crate::chain::Reward;
use crate::error::{Error, Result};
use crate::message::{grouped, quoted};
use crate::number::{Quantity, Real, Wide};
use crate::simulate::limits::{
    Effort, FALSE_ALARM_RATE, MOST_SPLITTING_STEPS, MOST_STEPS, MOST_WALKERS, MOST_WALKS, PATIENCE,
    ROUNDING, STEPS_A_JUMP, TIME_UNIT,
};
use crate::simulate::{Course, Sample, direct, lengths, split};

/// A Monte Carlo check of the expected steps or time. The same seed gives the same result everywhere.
///
/// ```
/// use hedgewalk::Question;
/// use hedgewalk::maze::{Corridor, Rule};
/// use hedgewalk::study::{Simulation, Verdict};
///
/// let chain = Corridor::new(5)?.chain(Rule::Rct2);
/// let estimate = Simulation::new().walks(10_000).run(&Question::new(&chain), |_| ())?;
/// assert_eq!(estimate.verdict, Verdict::Agrees);
/// # Ok::<(), hedgewalk::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Simulation {
    walks: Option<u64>,
    seed: u64,
    sampling: Option<Sampling>,
    pub(super) effort: Effort,
    pub(super) false_alarm_rate: f64,
}

impl Default for Simulation {
    fn default() -> Self {
        Self {
            walks: None,
            seed: 0,
            sampling: None,
            effort: Effort::USUAL,
            false_alarm_rate: FALSE_ALARM_RATE,
        }
    }
}

/// A sample, how far its mean may be from the solver's, and whether it is.
type Judged = (Sample, Option<Wide>, Verdict);

impl Simulation {
    /// Some seconds' worth of walks at most, with seed 0, by whichever method can finish.
    pub fn new() -> Self {
        Self::default()
    }

    /// Takes this many walks; for splitting, about this many walkers in each stage.
    pub fn walks(self, walks: u64) -> Self {
        Self { walks: Some(walks), ..self }
    }

    /// Sets the seed of the random numbers.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Insists on one method.
    pub fn sampling(self, sampling: Sampling) -> Self {
        Self { sampling: Some(sampling), ..self }
    }

    /// Solves the question, simulates it, and compares. The question's host and `progress` are both
    /// told the share that is done, from any thread.
    ///
    /// # Errors
    /// If the question has no answer, the target may be missed, or a direct run would need more
    /// than 10¹² steps.
    pub fn run(
        &self,
        question: &Question,
        progress: impl Fn(f64) + Send + Sync + 'static,
    ) -> Result<Estimate> {
        let question = question.bare().on(&question.host.also_telling(progress));
        let (problem, answer) = counting_jumps(question).solved(&[])?;
        self.check(&problem, &answer)
    }

    fn check(&self, problem: &Problem, answer: &Answer) -> Result<Estimate> {
        let question = &problem.question;
        // The plan refuses traps, which a course cannot hold.
        let (sampling, walks) = self.plan(question, answer)?;
        let course = course(problem)?;
        let (sample, allowance, verdict) = match sampling {
            Sampling::Splitting if !course.states.is_empty() => {
                self.by_splitting(question, answer, &course)?
            }
            _ => self.by_whole_walks(problem, answer, &course, walks)?,
        };
        let Sample { walks, steps, mean, standard_error } = sample;
        Ok(Estimate {
            sampling,
            walks,
            steps,
            mean: mean.map(measured),
            standard_error: standard_error.map(measured),
            expected_steps: answer.expected_steps().clone(),
            allowance: allowance.map(measured),
            verdict,
            false_alarm_rate: self.false_alarm_rate,
            has_rates: question.chain.has_rates,
        })
    }

    fn by_whole_walks(
        &self,
        problem: &Problem,
        answer: &Answer,
        course: &Course,
        walks: u64,
    ) -> Result<Judged> {
        let sample = direct(course, walks, self.seed, &problem.question.host)?;
        let expected = answer.expected_steps().to_wide().unwrap_or(Wide::ZERO);
        let is_timed = problem.question.chain.has_rates && !expected.is_zero();
        let unit = if is_timed { expected * TIME_UNIT } else { Wide::ONE };
        let moments = moments(answer, &problem.ask(&Slowest)?, unit);
        let allowance = moments.allowance(walks as f64, self.false_alarm_rate);
        let allowance = allowance.is_finite().then(|| unit * allowance);
        let verdict = match sample.mean.zip(allowance) {
            Some((mean, allowance)) => verdict(answer, mean, allowance),
            None => inconclusive("the variance is too large for walks to tell anything"),
        };
        Ok((sample, allowance, verdict))
    }

    fn by_splitting(
        &self,
        question: &Question,
        answer: &Answer,
        course: &Course,
    ) -> Result<Judged> {
        let steps = self.walks.map_or(self.effort.splitting_steps, |_| MOST_SPLITTING_STEPS);
        let budget = (steps / cost_of_a_step(question)) as u64;
        let run = split(course, self.walks, budget, self.seed, &question.host)?;
        question.host.check_cancelled()?;
        let allowed = standard_errors_allowed(self.false_alarm_rate);
        let allowance = run.sample.standard_error.map(|error| error * allowed);
        let verdict = match (run.doubt, run.sample.mean.zip(allowance)) {
            (None, Some((mean, allowance))) => match verdict(answer, mean, allowance) {
                Verdict::Disagrees if !levels_suit(question, course, &run)? => {
                    inconclusive("distance to the target does not suit this chain as levels")
                }
                verdict => verdict,
            },
            (doubt, _) => inconclusive(doubt.unwrap_or_default()),
        };
        Ok((run.sample, allowance, verdict))
    }

    /// The lengths of direct walks, ascending. The question is [`counting_jumps`].
    pub(super) fn lengths(&self, problem: &Problem, answer: &Answer) -> Result<Vec<Wide>> {
        let question = &problem.question;
        let (_, walks) = self.clone().sampling(Sampling::Direct).plan(question, answer)?;
        question.host.ensure_room(32.0 * walks as f64, "the lengths of so many walks")?;
        lengths(&course(problem)?, walks, self.seed, &question.host)
    }

    /// The method, and the number of direct walks. This is all that the solver has a say in.
    fn plan(&self, question: &Question, answer: &Answer) -> Result<(Sampling, u64)> {
        if let Some(trap) = answer.trap() {
            return Err(Error::invalid(format!(
                "walks would need infinitely many steps on average, since they can be trapped at \
                 {}",
                quoted(&question.chain.name(trap.state))
            ))
            .advise("make that a target too with {to}, and leave it out of any {avoid}"));
        }
        let jumps = answer.expected_reward().filter(|_| question.chain.has_rates);
        let expected = jumps.unwrap_or(answer.expected_steps());
        let Effort { most_walks, fewest_walks, direct_steps, .. } = self.effort;
        let [direct_steps, most_steps] =
            [direct_steps, MOST_STEPS].map(|steps| steps / cost_of_a_step(question));
        // Six digits of the answer are the same on every processor.
        let length = f64::from(expected.to_f64().max(1.0) as f32);
        let affordable = direct_steps / length;
        let unit = 10f64.powf(affordable.max(1.0).log10().floor());
        let walks = self
            .walks
            .unwrap_or(((affordable / unit).floor() * unit).clamp(fewest_walks, most_walks) as u64);
        let patience = if self.walks.is_some() { PATIENCE * direct_steps } else { direct_steps };
        let automatic =
            if walks as f64 * length <= patience { Sampling::Direct } else { Sampling::Splitting };
        let sampling = self.sampling.unwrap_or(automatic);
        let most = if sampling == Sampling::Direct { MOST_WALKS } else { MOST_WALKERS };
        if walks == 0 {
            return Err(Error::invalid("0 walks tell nothing; use {walks} of at least 1"));
        }
        if sampling == Sampling::Direct && walks as f64 * length > most_steps {
            let needed = expected.times(&measured((walks as f64).into()));
            return Err(Error::limit(format!(
                "{} direct walks would need about {needed:.3} steps, past the limit of \
                 {most_steps:e}",
                grouped(walks)
            ))
            .advise(match length <= most_steps {
                true => "use fewer {walks}, or {!simulate} with {method=splitting}",
                false => "use {!simulate} with {method=splitting}",
            }));
        }
        if walks > most {
            let (walks, most) = (grouped(walks), grouped(most));
            return Err(Error::limit(format!("{walks} walks are past the limit of {most}"))
                .advise("lower {walks}"));
        }
        Ok((sampling, walks))
    }
}

/// With rates, the question with the jumps to other states as its reward, by which a run is planned.
pub(super) fn counting_jumps(question: Question) -> Question {
    let chain = question.chain;
    let rate = |state| (state, chain.leaving::<Wide>(state).into_number());
    match chain.has_rates {
        true => question.reward(Reward {
            per_state: (0..chain.state_count()).map(rate).collect(),
            ..Reward::new()
        }),
        false => question,
    }
}

fn cost_of_a_step(question: &Question) -> f64 {
    if question.chain.has_rates { STEPS_A_JUMP } else { 1.0 }
}

fn verdict(answer: &Answer, mean: Wide, allowance: Wide) -> Verdict {
    let expected = answer.expected_steps().to_wide().unwrap_or(Wide::ZERO);
    let solver_doubt = expected * (2.0 * answer.expected_steps().error_bound() + ROUNDING);
    let agrees = (mean - expected).abs() <= allowance + solver_doubt;
    if agrees { Verdict::Agrees } else { Verdict::Disagrees }
}

fn inconclusive(reason: &str) -> Verdict {
    Verdict::Inconclusive(reason.to_owned())
}

fn course(problem: &Problem) -> Result<Course> {
    let walk = problem.absorbing()?;
    let is_on_the_way = |&state: &usize| walk.class(state).is_reachable && !walk.is_target(state);
    let states = (0..walk.chain.state_count()).filter(is_on_the_way).collect();
    Ok(Course::new(walk.chain, states, walk.start_chances()))
}

fn moments(answer: &Answer, slowest: &Quantity, unit: Wide) -> Moments {
    let at_most = |figure: Option<&Quantity>, unit: Wide| {
        let most = |figure: &Quantity| {
            Some((figure.to_wide()? / unit).to_f64() / (1.0 - figure.error_bound()).max(0.0))
        };
        figure.and_then(most).unwrap_or(f64::INFINITY)
    };
    let mean =
        answer.expected_steps().to_wide().map_or(f64::INFINITY, |mean| (mean / unit).to_f64());
    let slowest = at_most(Some(slowest), unit).max(1.0);
    // Should the variance be unknown, E[T²] ≤ 2 τ E[T] still holds.
    Moments {
        mean,
        variance: at_most(answer.variance(), unit * unit).min(2.0 * slowest * mean),
        slowest,
    }
}

#[cfg(test)]
mod tests;
