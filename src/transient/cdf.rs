//! The distribution of the time T that a walk takes to its target.

use dashu_base::UnsignedAbs;

use super::choice::shortcut_work;
use super::direct::Direct;
use super::limits::{
    LARGEST_TO_COMPLEMENT, LOG_OF_TINY_CHANCE, LOOSEST, MOST_EXACT_WORK, MOST_WORK,
    SHARE_FOR_A_RACE, TIGHT,
};
use super::race::Race;
use super::reachable::{Extent, Reachable};
use crate::error::Result;
use crate::number::{Fraction, Number, Quantity, Real, Wide};
use crate::solve::FirstPassage;

/// It lasts for one query, whose figures share a race.
pub(crate) struct Cdf<'a> {
    passage: &'a FirstPassage<'a>,
    /// Whether figures are to be fractions. With rates they cannot be.
    is_exact: bool,
    race: Option<Race<'a>>,
}

/// P(T ≤ t), and P(T > t) where the same work has found it.
struct Chances {
    within: Quantity,
    beyond: Option<Quantity>,
}

impl From<Quantity> for Chances {
    fn from(within: Quantity) -> Self {
        Self { within, beyond: None }
    }
}

impl<'a> Cdf<'a> {
    pub(crate) fn new(passage: &'a FirstPassage<'a>, is_exact: bool) -> Self {
        Self { passage, is_exact: is_exact && !passage.walk.chain.has_rates, race: None }
    }

    /// P(T ≤ `time`). A tiny chance is as accurate as a large one.
    pub(crate) fn within(&mut self, time: &Fraction) -> Result<Quantity> {
        Ok(self.chances(time)?.within)
    }

    /// The same, and P(T > `time`), which is a difference from 1 only where that loses nothing.
    pub(crate) fn within_and_beyond(&mut self, time: &Fraction) -> Result<[Quantity; 2]> {
        let Chances { within, beyond } = self.chances(time)?;
        let beyond = match beyond {
            Some(beyond) => beyond,
            None if within.is_exact() => Fraction::certain(true).minus(&within),
            None if within.is_zero() && within.error_bound() == 0.0 => Wide::certain(true),
            None if within.to_f64() < LARGEST_TO_COMPLEMENT => {
                Fraction::certain(true).minus(&within)
            }
            None => self.tiny_beyond(time, &within)?,
        };
        Ok([within, beyond])
    }

    /// P(T ≤ `time`) with an error that is small beside P(T < ∞), which is all that a chart needs.
    pub(crate) fn roughly_within(&mut self, time: &Fraction) -> Result<Quantity> {
        self.race()?.roughly_within(time)
    }

    /// The least t with P(T ≤ t) ≥ `share`, which is infinite if there is none.
    pub(crate) fn quantile(&mut self, share: &Number) -> Result<Quantity> {
        let is_exact = self.is_exact;
        self.race()?.quantile(share, is_exact)
    }

    /// A race has found `within`, which is next to 1. If it has no digits of the rest, a direct method may.
    fn tiny_beyond(&mut self, time: &Fraction, within: &Quantity) -> Result<Quantity> {
        let raced = self.race()?.beyond(time, within)?;
        if raced.error_bound() <= LOOSEST {
            return Ok(raced);
        }
        let reachable = Reachable::new(&self.passage.walk, Extent::By(time), self.passage.host());
        let Some(plan) = reachable.cohort().plan(&[(time.clone(), 1)]) else { return Ok(raced) };
        let Chances { beyond, .. } = self.followed(&reachable, plan.method, time)?;
        Ok(beyond.into_iter().fold(raced, Quantity::or_tighter))
    }

    fn race(&mut self) -> Result<&mut Race<'a>> {
        let race = self.race.take().map_or_else(|| Race::new(self.passage), Ok)?;
        Ok(self.race.insert(race))
    }

    fn chances(&mut self, time: &Fraction) -> Result<Chances> {
        if self.is_exact {
            return self.exactly(time).map(Chances::from);
        }
        let walk = &self.passage.walk;
        let reachable = Reachable::new(walk, Extent::By(time), self.passage.host());
        if !reachable.states.iter().any(|&state| walk.is_target(state)) {
            return Ok(Wide::certain(false).into());
        }
        let Some(plan) = reachable.cohort().plan(&[(time.clone(), 1)]) else {
            return self.race()?.within(time, MOST_WORK).map(Chances::from);
        };
        if let Some(work) = shortcut_work(Some(plan), SHARE_FOR_A_RACE) {
            let raced = self.race()?.within(time, work.min(MOST_WORK));
            self.passage.host().check_cancelled()?;
            if let Some(chance) = raced.ok().filter(|chance| chance.error_bound() <= TIGHT) {
                return Ok(chance.into());
            }
        }
        self.followed(&reachable, plan.method, time)
    }

    fn exactly(&mut self, time: &Fraction) -> Result<Quantity> {
        let steps = time.floor().unsigned_abs();
        let race = self.race()?;
        match race.phase_type.soonest().is_none_or(|soonest| steps < soonest.into()) {
            true => Ok(Fraction::certain(false)),
            false => race.exactly_within(&steps, MOST_EXACT_WORK).map(Quantity::exact),
        }
    }

    fn followed(&self, reachable: &Reachable, method: Direct, time: &Fraction) -> Result<Chances> {
        let mut chances = self.both_sides(reachable, method, time, true)?;
        // What stepping in doubles drops shows only in a tiny chance.
        if chances
            .iter()
            .any(|chance| chance.error_bound() > 0.0 && chance.log10() < LOG_OF_TINY_CHANCE)
        {
            chances = self.both_sides(reachable, method, time, false)?;
        }
        let never =
            chances.iter().position(|chance| chance.is_zero() && chance.error_bound() < 1.0);
        let [within, beyond] =
            never.map_or(chances, |never| [0, 1].map(|side| Wide::certain(side != never)));
        Ok(Chances { within, beyond: Some(beyond) })
    }

    /// The cohort's share in the target at a time, and its share elsewhere.
    fn both_sides(
        &self,
        reachable: &Reachable,
        method: Direct,
        time: &Fraction,
        may_lose: bool,
    ) -> Result<[Quantity; 2]> {
        let vector = reachable.cohort().run(method, &[(time.clone(), 1)], may_lose)?.remove(0);
        let walk = &self.passage.walk;
        Ok([true, false].map(|side| vector.sum(|at| walk.is_target(reachable.states[at]) == side)))
    }
}
