//! Backward induction: the best total over a given number of steps.

use super::block::gain;
use super::limits::{MOST_EXACT_INDUCTION_WORK, MOST_INDUCTION_WORK, MOST_STRETCHES};
use super::task::{Optimum, roundings};
use crate::chain::{Best, Choices, Sparse};
use crate::error::{Error, Result};
use crate::host::Host;
use crate::number::{Fraction, Number, Quantity, Real, Wide, compounded, relative_bound};
use crate::parallel;

/// So many steps, with a value for the state that the walk is in after them.
pub(crate) struct Horizon<'a> {
    pub(crate) steps: &'a Number,
    pub(crate) last: &'a dyn Fn(usize) -> Quantity,
    /// The states in which the walk rests, or else none.
    pub(crate) stops: &'a [bool],
    /// For each choice, or else none.
    pub(crate) earnings: &'a [Number],
    pub(crate) discount: &'a Number,
}

/// The steps, counted from 0 and ends included, in which a state takes one choice.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Stretch {
    pub(crate) state: usize,
    pub(crate) steps: [u64; 2],
    pub(crate) choice: usize,
}

/// One step of the induction.
struct Step<'a, T> {
    choices: &'a Choices,
    stops: &'a [bool],
    /// With the discount in them.
    chances: &'a Sparse<T>,
    earnings: Vec<T>,
    best: Best,
    roundoff: T,
}

/// For each state, with so many steps to go as have been taken.
struct Front<T> {
    values: Vec<T>,
    /// None, where one relative bound holds for all.
    radii: Vec<Wide>,
    picks: Vec<u32>,
}

impl Horizon<'_> {
    /// The picks are those of the first step. Any `plan` gets those of all.
    pub(super) fn solve<T: Real + 'static>(
        &self,
        choices: &Choices,
        best: Best,
        host: &Host,
        plan: Option<&mut Vec<Stretch>>,
    ) -> Result<Optimum> {
        let figures: Vec<_> = (0..choices.state_count()).map(self.last).collect();
        let value = |figure: &Quantity| match figure.as_fraction().filter(|_| T::IS_EXACT) {
            Some(exact) => T::from_number(&Number::from_fraction(exact.clone())),
            None => T::from_wide(figure.to_wide().expect("a last value is finite")),
        };
        let last: Vec<T> = figures.iter().map(value).collect();
        let inherited =
            figures.iter().map(|figure| figure.to_rounded().error_bound()).fold(0.0, f64::max);

        let roundings = roundings(choices.rows.widest_row());
        let step = Step {
            choices,
            stops: self.stops,
            chances: &self.chances(choices),
            earnings: self.earnings.iter().map(T::from_number).collect(),
            best,
            roundoff: T::from_wide(
                if T::IS_EXACT { 0.0 } else { relative_bound(roundings) }.into(),
            ),
        };
        let steps = self.steps.to_f64();
        // Without signs or a discount, relative errors just add up. A step's count twice, since it keeps a
        // choice that is worse by as much.
        let bound = compounded(inherited, relative_bound(2.0 * roundings * steps));
        let is_signed = last.iter().chain(&step.earnings).any(|own| *own < T::zero());
        let has_radii = !T::IS_EXACT && (is_signed || !self.discount.is_zero());
        let radii =
            last.iter().filter(|_| has_radii).map(|own| own.to_wide().abs() * (2.0 * inherited));
        let mut front = Front { radii: radii.collect(), values: last, picks: choices.firsts() };
        step.repeat(steps, &mut front, host, plan)?;

        let Front { values, radii, picks } = front;
        let figure = move |state: usize| match radii.get(state) {
            Some(&radius) => Quantity::within(values[state].to_wide(), radius),
            None => {
                values[state].clone().quantity(if values[state].is_zero() { 0.0 } else { bound })
            }
        };
        Ok(Optimum { figure: Box::new(figure), picks })
    }

    fn chances<T: Real>(&self, choices: &Choices) -> Sparse<T> {
        let growth =
            T::from_number(&Number::from_fraction(Fraction::ONE + self.discount.to_fraction()));
        let mut chances = Sparse::with_capacity(choices.count(), choices.rows.entry_count());
        for choice in 0..choices.count() {
            let total = T::sum_in_parts(choices.rows.values(choice).iter().map(T::from_number))
                .times(&growth);
            choices
                .rows
                .row(choice)
                .for_each(|(to, weight)| chances.push(to, T::from_number(weight).over(&total)));
            chances.end_row();
        }
        chances
    }
}

impl<T: Real> Step<'_, T> {
    /// Once a step changes no value, neither will an earlier one.
    fn repeat(
        &self,
        steps: f64,
        Front { values, radii, picks }: &mut Front<T>,
        host: &Host,
        mut plan: Option<&mut Vec<Stretch>>,
    ) -> Result<()> {
        let entries = (self.chances.entry_count() + 100) as f64;
        let most_steps = match T::IS_EXACT {
            true => (MOST_EXACT_INDUCTION_WORK / entries).sqrt(),
            false => MOST_INDUCTION_WORK / entries,
        };
        let too_long =
            || Error::limit("so many steps of this process are past the limit of work; take fewer");
        let mut ends = vec![steps as u64; values.len()];
        for (done, step) in (0..steps as u64).rev().enumerate() {
            host.check_cancelled()?;
            // A far horizon gets a hundredth of the work, in case the values settle.
            if steps > 1e15 || (steps > most_steps && done as f64 > most_steps / 100.0) {
                return Err(too_long());
            }
            let found = parallel::tabulate(values.len(), 1 << 12, |state| {
                self.take(state, picks[state], values)
            });
            let wider = parallel::tabulate(radii.len(), 1 << 12, |state| {
                self.radius(state, &found[state], values, radii)
            });
            let mut is_settled = std::mem::replace(radii, wider) == *radii;
            for (state, (value, pick)) in found.into_iter().enumerate() {
                if let Some(plan) = plan.as_deref_mut().filter(|_| pick != picks[state] && done > 0)
                {
                    plan.push(Stretch {
                        state,
                        steps: [step + 1, ends[state] - 1],
                        choice: picks[state] as usize,
                    });
                    ends[state] = step + 1;
                }
                is_settled &= value == values[state];
                (values[state], picks[state]) = (value, pick);
            }
            if plan.as_ref().is_some_and(|plan| plan.len() > MOST_STRETCHES) {
                return Err(too_long());
            } else if is_settled {
                break;
            }
        }
        if let Some(plan) = plan {
            let open = (0..values.len())
                .filter(|&state| ends[state] > 0 && self.choices.of(state).len() > 1);
            plan.extend(open.map(|state| Stretch {
                state,
                steps: [0, ends[state] - 1],
                choice: picks[state] as usize,
            }));
            plan.sort_unstable();
        }
        Ok(())
    }

    /// How far the optimum and the total of the `pick` can be from the `value`.
    fn radius(&self, state: usize, (value, pick): &(T, u32), values: &[T], radii: &[Wide]) -> Wide {
        if self.stops.get(state) == Some(&true) {
            return radii[state];
        }
        let each = self.choices.of(state).map(|choice| {
            let mut size = self.earnings.get(choice).map_or(Wide::ZERO, |own| own.to_wide().abs());
            let mut carried = Wide::ZERO;
            for (to, chance) in self.chances.row(choice) {
                size += chance.to_wide() * values[to].to_wide().abs();
                carried += chance.to_wide() * radii[to];
            }
            let gain = gain(self.best, &self.mean(choice, values), value).to_wide();
            carried
                + (carried + size) * self.roundoff.to_wide()
                + if choice == *pick as usize { gain.abs() } else { gain }
        });
        each.fold(Wide::ZERO, Wide::max)
    }

    #[inline]
    fn mean(&self, choice: usize, values: &[T]) -> T {
        let mut sum = self.earnings.get(choice).cloned().unwrap_or_else(T::zero);
        self.chances.row(choice).for_each(|(to, chance)| sum.increase(&chance.times(&values[to])));
        sum
    }

    /// The best value, and a choice for it. That is the one of the `later` step, unless it is surely worse.
    #[inline]
    fn take(&self, state: usize, later: u32, values: &[T]) -> (T, u32) {
        if self.stops.get(state) == Some(&true) {
            return (values[state].clone(), later);
        }
        let kept = self.mean(later as usize, values);
        let (mut value, mut pick) = (kept.clone(), later);
        for choice in self.choices.of(state).filter(|&choice| choice != later as usize) {
            let rival = self.mean(choice, values);
            if gain(self.best, &rival, &value) > T::zero() {
                (value, pick) = (rival, choice as u32);
            }
        }
        let is_better = gain(self.best, &value, &kept) > kept.magnitude().times(&self.roundoff);
        (value, if is_better { pick } else { later })
    }
}
