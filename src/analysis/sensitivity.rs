//! What the slopes of a figure say: which transition matters, and how sure a fitted chain makes it.

use super::factored::Factored;
use super::slopes::{Differentiator, Measure, Move, Slopes};
use crate::error::{Error, Result};
use crate::number::{Ball, Quantity, Wide};
use crate::solve::Solvable;

/// The transitions that may be factored again for the digits of moves that hardly matter.
const PATIENCE: usize = 100_000;

/// What raising one transition does to a figure. A chance rises at the cost of staying.
#[derive(Clone, Debug)]
pub struct Effect {
    /// The transition's source.
    pub from: usize,
    /// Its target.
    pub to: usize,
    /// Each comes with its absolute bound.
    pub(crate) derivative: (Quantity, Wide),
    pub(crate) elasticity: (Quantity, Wide),
}

impl Effect {
    /// The change of the figure for a change of the entry. One that cannot be told from 0 is 0.
    pub fn derivative(&self) -> &Quantity {
        &self.derivative.0
    }

    /// The relative change of the figure, for a relative change of the entry.
    pub fn elasticity(&self) -> &Quantity {
        &self.elasticity.0
    }

    /// The most that the derivative is off by.
    pub fn derivative_error(&self) -> Quantity {
        Quantity::rounded(self.derivative.1, 0.0)
    }

    /// The most that the elasticity is off by.
    pub fn elasticity_error(&self) -> Quantity {
        Quantity::rounded(self.elasticity.1, 0.0)
    }

    pub(super) fn is_tight(&self) -> bool {
        self.derivative().error_bound() < 1e-10
    }

    pub(super) fn to_rounded(&self) -> Self {
        let rounded = |(exact, _): &(Quantity, Wide)| {
            let value = exact.to_wide().expect("a slope is finite");
            Ball::new(value, 0.0).into_result()
        };
        Self {
            derivative: rounded(&self.derivative),
            elasticity: rounded(&self.elasticity),
            ..*self
        }
    }
}

impl<T: Solvable> Factored<'_, T> {
    /// Of every move that a walk can take, largest elasticity in size first.
    pub(super) fn effects(&self, measure: Measure) -> Result<Vec<Effect>> {
        let walk = Differentiator::new(self, PATIENCE)?;
        let Slopes { total, each } = walk.slopes(measure)?;
        let over = total.reciprocal().ok_or_else(|| {
            Error::unverified(
                "{sensitivity} gives relative changes, which a figure of 0 cannot have",
            )
        })?;
        let effect = |((&Move { from, to }, entry), slope): ((_, _), Ball<T>)| {
            let elasticity = slope.times(entry).times(&over).into_result();
            Effect { from, to, derivative: slope.into_result(), elasticity }
        };
        let mut effects: Vec<_> =
            walk.moves.iter().zip(&walk.entries).zip(each).map(effect).collect();
        // Elasticities that agree to ten digits stay in the order of the states.
        effects.sort_by_cached_key(|own| (-1e10 * own.elasticity.0.log10()).round() as i64);
        Ok(effects)
    }
}

impl Factored<'_, Wide> {
    /// By the delta method, for a chain whose weights are counts. Each row is a multinomial sample,
    /// so it adds the variance of its slopes over its count.
    pub(super) fn standard_errors(&self, measures: &[Measure]) -> Result<Vec<Quantity>> {
        let (walk, chain) = (Differentiator::new(self, 0)?, self.walk.chain);
        let (none, bound) = (Ball::exactly(Wide::ZERO), chain.row_bound());
        let error = |&measure| {
            let slopes = walk.slopes(measure)?.each;
            let (mut variance, mut pairs) = (none.clone(), walk.entries.iter().zip(&slopes));
            for row in walk.moves.chunk_by(|one, next| one.from == next.from) {
                let state = row[0].from;
                let stay = chain.probabilities_where(state, |to| to == state).next();
                let stay = Ball::new(stay.map_or(Wide::ZERO, |(_, chance)| chance), bound);
                let mut row: Vec<_> = pairs.by_ref().take(row.len()).collect();
                row.push((&stay, &none));
                let mean =
                    row.iter().fold(none.clone(), |sum, (p, slope)| sum.plus(&p.times(slope)));
                let spread = row.iter().fold(none.clone(), |sum, (p, slope)| {
                    let off = slope.minus(&mean);
                    sum.plus(&p.times(&off.times(&off)))
                });
                let share = Ball::new(Wide::ONE / chain.total::<Wide>(state), bound);
                variance = variance.plus(&spread.times(&share));
            }
            let (variance, _) = variance.into_result();
            Ok(if variance.is_zero() { variance } else { variance.sqrt() })
        };
        measures.iter().map(error).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::analysis::Question;
    use crate::chain::{Chain, Reward, Sparse};
    use crate::maze::{Corridor, Rule};
    use crate::number::{Fraction, Number};
    use crate::query::Sensitivity;
    use crate::testing::Dice;

    fn sorted(mut effects: Vec<Effect>) -> Vec<Effect> {
        effects.sort_by_key(|own| (own.from, own.to));
        effects
    }

    /// A question with each kind of figure.
    fn cases<'a>(chain: &'a Chain, reward: &'a Reward) -> [(Question<'a>, Measure<'a>); 3] {
        let is_trap = |&state: &usize| {
            let walk =
                Question::new(chain).avoid([state]).walk().and_then(crate::chain::Absorbing::new);
            walk.is_ok_and(|own| own.can_hit() && own.can_miss())
        };
        let (plain, trap) = (Question::new(chain), (0..chain.state_count()).find(is_trap));
        [
            (plain.clone(), Measure::Time),
            (plain.clone(), Measure::Reward(reward)),
            (plain.avoid(trap), Measure::Arrival),
        ]
    }

    fn reward(chain: &Chain) -> Reward {
        let paid = chain
            .weights
            .entries()
            .step_by(3)
            .map(|(from, to, _)| (from, to, Number::from(from as i64 - 2)));
        Reward {
            per_state: vec![(chain.initial[0].0, 7.into())],
            per_transition: paid.collect(),
            ..Reward::new()
        }
    }

    #[test]
    fn derivatives_are_the_limits_of_differences() {
        let (dice, step) = (&mut Dice::new(1), "1e-40".parse::<Number>().unwrap().to_fraction());
        for chain in [dice.chain(5, 3, 0), dice.rates(5, 3, 0), dice.chain(6, 2, 1)] {
            let reward = reward(&chain);
            for (at, (question, measure)) in cases(&chain, &reward).into_iter().enumerate() {
                let figure = |chain: &Chain| {
                    let answer = cases(chain, &reward)[at]
                        .0
                        .clone()
                        .reward(reward.clone())
                        .exact()
                        .solve()
                        .unwrap();
                    [
                        answer.expected_steps(),
                        answer.rewards[0].total().unwrap_or(&Quantity::INFINITE),
                        answer.reach_probability(),
                    ][at]
                        .clone()
                };
                let effects = question.exact().ask(&Sensitivity(measure)).unwrap();
                assert!(effects.len() > 3);
                for Effect { from, to, derivative, .. } in effects {
                    // The diagonal pays for it, so only a row that has one will do.
                    if !chain.has_rates && !chain.weights.columns(from).contains(&(from as u32)) {
                        continue;
                    }
                    let more = if chain.has_rates {
                        step.clone()
                    } else {
                        &step * chain.total::<Fraction>(from)
                    };
                    let changed = |(i, j, weight): (usize, usize, &Number)| {
                        let sign = i8::from((i, j) == (from, to))
                            - i8::from((i, j) == (from, from) && !chain.has_rates);
                        (
                            i,
                            j,
                            Number::from_fraction(
                                weight.to_fraction() + &more * Fraction::from(sign),
                            ),
                        )
                    };
                    let weights = Sparse::from_entries(chain.state_count(), Number::ONE, || {
                        chain.weights.entries().map(changed)
                    });
                    let rise = figure(&Chain { weights, ..chain.clone() }).minus(&figure(&chain));
                    let miss = rise.over(&Quantity::exact(step.clone())).minus(&derivative.0);
                    assert!(miss.log10() < -25.0, "{at}: {from} to {to} is off by {miss:.3}");
                }
            }
        }
    }

    #[test]
    fn floating_figures_are_within_tight_bounds_on_stiff_chains() {
        let dice = &mut Dice::new(2);
        for round in 0..60 {
            let chain = match round % 3 {
                0 => dice.chain(12, 2, 30),
                1 => dice.rates(9, 3, 15),
                _ => dice.grid(4, 20),
            };
            let reward = reward(&chain);
            for (at, (question, measure)) in cases(&chain, &reward).into_iter().enumerate() {
                let exact = question.clone().exact().ask(&Sensitivity(measure)).unwrap();
                let problem = question.pose(&[]).unwrap();
                let floating = problem.floating(false).unwrap().effects(measure).unwrap();
                assert!(floating.len() == exact.len() && !exact.is_empty());
                for (own, truth) in sorted(floating).into_iter().zip(sorted(exact)) {
                    assert!(at == 1 || own.elasticity.1.to_f64() < 1e-9, "{round}, {at}: {own:?}");
                    for ((own, error), (truth, _)) in
                        [(own.derivative, truth.derivative), (own.elasticity, truth.elasticity)]
                    {
                        let miss =
                            own.to_wide().unwrap().to_fraction() - truth.as_fraction().unwrap();
                        assert!(
                            Wide::from(&miss).abs() <= error,
                            "{round}, {at}: {own:#} for {truth:.17}"
                        );
                    }
                }
            }
        }
    }

    #[test]
    fn the_elasticities_of_a_time_add_up_to_minus_one() {
        let dice = &mut Dice::new(3);
        for chain in [
            Corridor::new(20_000).unwrap().chain(Rule::Rct2),
            dice.grid(60, 0),
            dice.rates(3000, 4, 0),
        ] {
            let effects = Question::new(&chain).ask(&Sensitivity(Measure::Time)).unwrap();
            let sum: f64 = effects.iter().map(|own| own.elasticity.0.to_f64()).sum();
            let doubt: f64 = effects.iter().map(|own| own.elasticity.1.to_f64()).sum();
            assert!((sum + 1.0).abs() <= doubt && doubt < 0.01, "{sum} ± {doubt}");
        }
    }
}
