//! How sure the figures of a chain of fitted rates are: the delta method, with slopes from rates nearby.

use super::earned::Rewards;
use super::sampling::StandardErrors;
use crate::analysis::query::Within;
use crate::analysis::{Answer, Question};
use crate::error::Result;
use crate::message::Warning;
use crate::number::{Number, Quantity, Wide};
use crate::parallel;
use crate::records::Estimate;
use crate::report::run::Run;

/// Each takes two solves.
const MOST_RATES: usize = 1000;
/// A rate's change to either side, as a share of it. The slopes are good to about its square.
const NUDGE: f64 = 1e-3;

/// In the order in which [`StandardErrors::of_rates`] takes them.
fn figures(answer: &Answer, within: Option<Quantity>) -> Vec<Option<Wide>> {
    let plain = [
        Some(answer.expected_steps()),
        Some(answer.reach_probability()),
        answer.steps_given_reached(),
        within.as_ref(),
    ];
    let endings = answer.endings().iter().map(|ending| Some(&ending.probability));
    let rewards = answer.rewards.iter().map(|accrued| accrued.total());
    plain.into_iter().chain(endings).chain(rewards).map(|figure| figure?.to_wide()).collect()
}

impl StandardErrors {
    pub(super) fn of_rates(
        run: &mut Run,
        estimate: &Estimate,
        (question, answer): (&Question, &Answer),
        within: Option<&Number>,
        rewards: Option<&Rewards>,
    ) -> Result<Option<Self>> {
        if estimate.rates.len() > MOST_RATES {
            run.warn([Warning::note(format!(
                "past the limit of {MOST_RATES} rates, the figures have no standard errors"
            ))]);
            return Ok(None);
        }
        let silent = question.host.clone().on_event(|_| ());
        let at = |rate: usize, side: f64| -> Result<_> {
            let mut rates = estimate.rates.clone();
            rates[rate].2 =
                Quantity::rounded(rates[rate].2.to_wide() * libm::exp(side * NUDGE), 0.0)
                    .to_number();
            let chain = question.chain.with_rates(&rates);
            let mut nearby = question.of(&chain).on(&silent);
            (nearby.is_exact, nearby.rewards) = (false, question.rewards.clone());
            let within = within.map(|time| nearby.ask(&Within(time.clone()))).transpose()?;
            Ok(figures(&nearby.ask(&nearby.summary())?, within))
        };
        let sides =
            parallel::map(0..estimate.rates.len(), |rate| Ok([at(rate, 1.0)?, at(rate, -1.0)?]));
        let sides = sides.into_iter().collect::<Result<Vec<_>>>()?;
        let error = |figure: usize| {
            let slopes =
                sides.iter().map(|[up, down]| Some((up[figure]? - down[figure]?) * (0.5 / NUDGE)));
            let slopes: Vec<_> = slopes.collect::<Option<_>>()?;
            let size = sides.first()?[0][figure]?.abs();
            // A figure that no rate moves, such as a chance of 1, differs only by its rounding.
            let unit = slopes.iter().map(|slope| slope.abs()).fold(Wide::ZERO, Wide::max);
            if unit <= size * 1e-12 {
                return Some(Quantity::rounded(Wide::ZERO, 0.0));
            }
            let shares: Vec<_> = slopes.iter().map(|&slope| (slope / unit).to_f64()).collect();
            Some(Quantity::rounded(unit * estimate.variance(&shares).max(0.0).sqrt(), 1e-3))
        };
        let mut errors = (0..sides.first().map_or(0, |[up, _]| up.len())).map(error);
        let mut next = || errors.next().flatten();
        let mut found = Self {
            expected_time: next(),
            reach_probability: next(),
            time_given_reached: next(),
            within: next(),
            ..Self::default()
        };
        let endings = answer
            .endings()
            .iter()
            .map(|own| Some((question.chain.name(own.state).into_owned(), next()?)));
        found.absorption = endings.collect::<Vec<_>>().into_iter().collect();
        let of_rewards: Option<Vec<_>> = errors.collect();
        if let Some((rewards, errors)) =
            rewards.zip(of_rewards).filter(|(_, errors)| !errors.is_empty())
        {
            (found.expected_reward, found.expected_rewards) = rewards.columns.split(errors);
        }
        Ok(Some(found))
    }
}
