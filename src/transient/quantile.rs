//! Quantiles: a search in doubles, with long floats or fractions for what that leaves open.

use dashu_base::BitTest;
use dashu_int::UBig;

use super::choice::work_before_long_floats;
use super::interval::Interval;
use super::limits::{MOST_EXACT_WORK, MOST_WORK};
use super::long_floats;
use super::phase_type::{CdfBounds, CdfMethod, PhaseType};
use super::race::{Race, cannot_vouch};
use super::reachable::{Extent, Reachable};
use super::search::{Bracket, Goal, first_time};
use super::uniformized::{Count, shortened};
use crate::error::{Error, Result};
use crate::number::{Fraction, Number, Quantity, Real, Scalar, UNIT_ROUNDOFF, Wide};
use crate::solve::Side;

/// What one search is for.
struct Search {
    share: Fraction,
    goal: Goal,
    /// With rates, the short time that stands for a step. A Poisson number of so many is constant to
    /// 16 digits.
    tick: Option<Wide>,
}

impl Search {
    fn read(
        &self,
        phase_type: &PhaseType,
        method: &mut dyn CdfMethod,
        time: &UBig,
    ) -> Option<CdfBounds> {
        let count = match self.tick.zip(phase_type.uniformized.rate) {
            Some((tick, rate)) => Count::Poisson(Wide::from(time) * tick * rate),
            None => Count::Exactly(time.clone()),
        };
        method.read(phase_type, &count)
    }
}

impl Race<'_> {
    pub(super) fn quantile(&mut self, asked: &Number, is_exact: bool) -> Result<Quantity> {
        let share = asked.to_fraction();
        if asked.is_negative() || share > Fraction::ONE {
            let fault = format!("the quantile {asked} is not from 0 to 1; write 99% as 0.99");
            return Err(Error::invalid(fault));
        }
        let later = &share - self.exactly_at_once();
        if later <= Fraction::ZERO {
            return Ok(if is_exact { Fraction::certain(false) } else { Wide::certain(false) });
        }
        let Some(goal) = self.goal(&share)? else { return Ok(Quantity::INFINITE) };
        // Since P(0 < T ≤ t) ≤ Λt, the quantile has 2¹²⁸ such ticks or more.
        let bits = 128 + later.denominator().bit_len() as i64;
        let tick = self.phase_type.uniformized.rate.map(|rate| Wide::two_to(-bits) / rate);
        let bracket = self.bracket(&Search { share, goal, tick })?;
        match tick {
            Some(tick) => Ok(bracket.to_quantity().times(&Quantity::rounded(tick, 6.0 * UNIT_ROUNDOFF))),
            None if !is_exact => Ok(bracket.to_quantity()),
            None if bracket.earliest == bracket.latest => Ok(Quantity::exact(bracket.latest.into())),
            None => Err(Error::limit(format!(
                "the quantile {asked} is about {}, and to find it to the step is past the limit of work",
                bracket.to_quantity()
            ))
            .advise("leave out {exact}")),
        }
    }

    fn bracket(&mut self, search: &Search) -> Result<Bracket> {
        if let Some(work) = work_before_long_floats(self.phase_type.system.size()) {
            if let Some(bracket) = self.in_doubles(search, work).ok().filter(Bracket::is_narrow) {
                return Ok(bracket);
            }
            if let Some(bracket) = self.in_long_floats(search) {
                return Ok(self.settled(&search.share, bracket));
            }
        }
        self.in_doubles(search, MOST_WORK)
    }

    fn in_long_floats(&self, search: &Search) -> Option<Bracket> {
        let walk = self.phase_type.walk();
        let reachable = Reachable::new(walk, Extent::Ever, self.phase_type.passage.host());
        let evolution = reachable.cohort();
        let (mut moves, start) = evolution.in_fractions();
        if let Some(tick) = search.tick {
            moves = shortened(&moves, &evolution.uniformized.mean_steps(&tick.to_fraction()));
        }
        let target = reachable.places_where(|state| walk.is_target(state));
        long_floats::quantile(&moves, &start, &target, &search.share)
    }

    fn in_doubles(&mut self, search: &Search, most_work: f64) -> Result<Bracket> {
        // Where the distribution rests at the share for ages, only exact arithmetic sees it get there.
        if search.tick.is_none() {
            let plateau = self.best(most_work, |phase_type, method| {
                Some((0.0, search.goal.plateau(|time| search.read(phase_type, method, time))?))
            })?;
            if let Some(plateau) = plateau.filter(|plateau| self.can_settle(plateau))
                && self.has_arrived(&search.share, &plateau.latest) == Some(true)
            {
                return Ok(self.settled(&search.share, plateau));
            }
        }
        let bracket = self.best(most_work, |phase_type, method| {
            let bracket =
                Bracket::search(search.goal, |time| search.read(phase_type, method, time))?;
            Some((
                if bracket.is_tie() { 0.0 } else { bracket.to_quantity().error_bound() },
                bracket,
            ))
        })?;
        Ok(self.settled(&search.share, bracket))
    }

    /// Narrowed to one step in exact arithmetic, where that is affordable.
    fn settled(&self, share: &Fraction, bracket: Bracket) -> Bracket {
        if !self.can_settle(&bracket) {
            return bracket;
        }
        let mut is_affordable = true;
        let found = first_time(bracket.latest.bit_len(), |time| {
            if *time < bracket.earliest || *time >= bracket.latest || !is_affordable {
                return *time >= bracket.earliest;
            }
            let has_arrived = self.has_arrived(share, time);
            is_affordable = has_arrived.is_some();
            has_arrived.unwrap_or(true)
        });
        found.filter(|_| is_affordable).map_or(bracket, |(_, time)| Bracket::at(time))
    }

    /// Exact numbers grow by a bit or more with each step.
    fn can_settle(&self, bracket: &Bracket) -> bool {
        let steps = Wide::from(&bracket.latest).to_f64();
        self.phase_type.uniformized.rate.is_none()
            && steps * steps * self.phase_type.moves.entry_count() as f64 / 128.0 < MOST_EXACT_WORK
    }

    /// In exact arithmetic. `None` if that is past the limit of work.
    fn has_arrived(&self, share: &Fraction, time: &UBig) -> Option<bool> {
        Some(self.exactly_within(time, MOST_EXACT_WORK / 4.0).ok()? >= *share)
    }

    /// `None` if the share is never reached.
    fn goal(&self, share: &Fraction) -> Result<Option<Goal>> {
        let cdf = Interval::around(share.into(), 0.0);
        let ever = self.phase_type.ever;
        let in_doubles = Goal { cdf, survival: ever.minus(cdf) };
        let exactly_ever = if !self.phase_type.walk().can_miss() {
            Fraction::ONE
        } else if cdf.low > ever.high {
            return Ok(None);
        } else if cdf.high < ever.low * 0.999 {
            return Ok(Some(in_doubles));
        } else {
            match self.exactly_ever() {
                Ok(chance) => chance,
                Err(_) if cdf.high < ever.low => return Ok(Some(in_doubles)),
                Err(_) => return Err(cannot_vouch(self.phase_type.system.size())),
            }
        };
        let left = exactly_ever - share;
        let is_reached =
            left > Fraction::ZERO || (left == Fraction::ZERO && !self.phase_type.has_cycle());
        Ok(is_reached.then(|| Goal { cdf, survival: Interval::around((&left).into(), 0.0) }))
    }

    /// P(T = 0).
    fn exactly_at_once(&self) -> Fraction {
        if self.phase_type.at_once.high.is_zero() {
            return Fraction::ZERO;
        }
        let walk = self.phase_type.walk();
        let starts = walk.start_chances::<Fraction>().filter(|&(state, _)| walk.is_target(state));
        starts.fold(Fraction::ZERO, |sum, (_, chance)| sum + chance)
    }

    /// P(T < ∞).
    fn exactly_ever(&self) -> Result<Fraction> {
        let passage = self.phase_type.passage;
        let last_steps = passage.system.chances_into(|state| passage.walk.is_target(state));
        let from_each = passage.exact_solver()?.solve(Side::Backward, last_steps)?;
        let start = passage.system.gather(passage.walk.start_chances());
        Ok(self.exactly_at_once() + Fraction::dot(&start, &from_each.values))
    }
}
