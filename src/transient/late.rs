//! A vector at late times: it is stepped until it has the slowest mode's shape, and its geometric
//! tail gives the rest.

use super::evolution::{Evolution, Followed, Rows, Spans, one_by_one};
use super::in_steps::InSteps;
use super::interval::Interval;
use super::limits::{LONGEST_SUMMED_PERIOD, MOST_STEPPING, MOST_STEPS, SOLVES_FOR_A_MODE};
use super::power_iteration::PowerIteration;
use super::tail::{Mode, Tail};
use super::uniformized::Count;
use crate::chain::graph::{UNREACHED, closed_classes, distances};
use crate::chain::walk::start_chances;
use crate::error::Result;
use crate::number::{Fraction, Number, Quantity, Wide};
use crate::solve::{Method, Side, Solution, Solvable, Solver, System, stationary};

/// Each state's figure at each time, or `None` at one that is too early.
type Late = Vec<Option<Vec<Interval>>>;

/// A vector on some transient states, once it follows their slowest mode.
struct Settled {
    mode: Mode,
    tail: Tail,
    /// The sum of all vectors before the tail, and the bound of that.
    earlier: Vec<Wide>,
    bound: f64,
}

impl Settled {
    fn sums(&self, count: &Count) -> Option<Vec<Interval>> {
        self.tail.so_far(count, LONGEST_SUMMED_PERIOD)
    }

    /// The sum of the vectors so far, in one state, given that of the tail's part.
    fn so_far(&self, place: usize, in_the_tail: &[Interval]) -> Interval {
        Interval::around(self.earlier[place], self.bound) + in_the_tail[place]
    }
}

impl Evolution<'_> {
    /// The last rows, as many as lie in a tail that so much stepping finds.
    pub(super) fn late(&self, spans: &Spans, most_work: f64) -> Result<Rows> {
        let mut now = Fraction::ZERO;
        let mut times = Vec::new();
        for span in one_by_one(spans) {
            now += span;
            times.push(now.clone());
        }
        let classes = closed_classes(&self.uniformized.chain.weights);
        let rows = match (&self.followed, &classes[..]) {
            (Followed::Cohort, _) if classes.iter().all(|states| states.len() == 1) => {
                self.while_leaving(&classes.concat(), &times, most_work)?
            }
            (Followed::Cohort, [only]) => self.in_the_long_run(only, &times, most_work)?,
            (Followed::Cohort, _) => None,
            (Followed::Final(values) | Followed::Income(values), _)
                if classes.iter().flatten().any(|&state| !values[state].is_zero()) =>
            {
                // It takes nothing but steps, so where nothing else would serve, it may take more.
                let most_work = self.plan(spans).map_or(MOST_STEPPING, |_| most_work);
                self.levelled(values, &classes, &times, most_work)
            }
            _ => self.collected(&classes.concat(), &times, most_work)?,
        };
        let rows = rows.into_iter().flatten().rev().map_while(|row| row);
        let mut rows: Rows =
            rows.map(|row| row.into_iter().map(Interval::to_quantity).collect()).collect();
        rows.reverse();
        Ok(rows)
    }

    /// For a cohort with one closed class, whose stationary distribution is a mode that never decays.
    fn in_the_long_run(
        &self,
        class: &[usize],
        times: &[Fraction],
        most_work: f64,
    ) -> Result<Option<Late>> {
        let shares =
            stationary::<Wide>(&self.uniformized.chain.restricted(class, |_| false), self.host)?;
        let mut values = vec![Wide::ZERO; self.size()];
        for (&state, share) in class.iter().zip(&shares) {
            values[state] = share.to_wide().unwrap_or(Wide::ZERO);
        }
        let bound = shares.iter().map(Quantity::error_bound).fold(0.0, f64::max);
        let mut power = self.power();
        let mode = Mode::new(Solution { values, bound }, Interval::ZERO, &power);
        let Some(tail) = self.settle(&mut power, &mode, Wide::ONE, most_work, &mut []) else {
            return Ok(None);
        };
        let rows = times.iter().map(|time| {
            let multiples = tail.at(&self.uniformized.count(time))?;
            Some(in_mode(&mode, &multiples.now, multiples.outside))
        });
        Ok(Some(rows.collect()))
    }

    /// For a cohort whose closed classes are single states: the transient states follow the slowest
    /// mode, and an absorbing one holds all that has flowed into it.
    fn while_leaving(
        &self,
        absorbing: &[usize],
        times: &[Fraction],
        most_work: f64,
    ) -> Result<Option<Late>> {
        let chain = self.uniformized.chain;
        let system =
            System::among(chain, |state| absorbing.binary_search(&state).is_err(), self.host);
        let start = system.gather(start_chances(&chain.initial));
        let Some((settled, _)) = self.settled(&system, Side::Forward, start, most_work)? else {
            return Ok(None);
        };
        let rows = times.iter().map(|time| {
            let count = self.uniformized.count(time);
            let multiples = settled.tail.at(&count)?;
            let now = in_mode(&settled.mode, &multiples.now, multiples.outside);
            let later_visits = in_mode(&settled.mode, &settled.sums(&count)?, multiples.outside);
            let mut row = vec![multiples.outside; chain.state_count()];
            for (state, chance) in start_chances(&chain.initial) {
                row[state] = row[state] + Interval::around(chance, settled.bound);
            }
            for (place, &state) in system.states.iter().enumerate() {
                let visits = settled.so_far(place, &later_visits);
                self.uniformized.for_each_step(state as usize, |to, p| {
                    if system.place(to).is_none() {
                        row[to] = row[to] + visits * Interval::around(p, settled.bound);
                    }
                });
                row[state as usize] = now[place];
            }
            Some(row)
        });
        Ok(Some(rows.collect()))
    }

    /// Where all that can reach some `values` end in one closed class, the values level out as they are
    /// carried backwards. A constant is then a mode that never decays.
    fn levelled(
        &self,
        values: &[Number],
        classes: &[Vec<usize>],
        times: &[Fraction],
        most_work: f64,
    ) -> Option<Late> {
        let uniformized = self.uniformized;
        let weights = &uniformized.chain.weights;
        let distance =
            distances(&weights.reversed(), (0..self.size()).filter(|&at| !values[at].is_zero()));
        let is_open = |state: usize| distance[state] != UNREACHED;
        let leaks = weights.entries().any(|(from, to, _)| is_open(from) && !is_open(to));
        if leaks || classes.iter().filter(|class| is_open(class[0])).count() > 1 {
            return None;
        }

        let is_income = matches!(self.followed, Followed::Income(_));
        let rate = uniformized.rate.filter(|_| is_income).unwrap_or(Wide::ONE);
        let vector: Vec<_> = values.iter().map(|value| value.to_wide() / rate).collect();
        let greatest = vector.iter().copied().fold(Wide::ZERO, Wide::max) * 1.01;
        let moves = uniformized.moves(0..self.size(), Some);
        let mut power = PowerIteration::new(
            &uniformized,
            &moves,
            Side::Backward,
            vector,
            Number::ROUNDINGS + 1.0,
        );
        let constant =
            (0..self.size()).map(|state| Wide::from(f64::from(is_open(state)))).collect();
        let mode = Mode::new(Solution { values: constant, bound: 0.0 }, Interval::ZERO, &power);
        let mut earlier = vec![Wide::ZERO; if is_income { self.size() } else { 0 }];
        let tail = self.settle(&mut power, &mode, Wide::ONE, most_work, &mut earlier)?;
        let settled = Settled { mode, tail, earlier, bound: power.bound(power.steps, power.steps) };

        let rows = times.iter().map(|time| {
            let count = uniformized.count(time);
            let multiples = settled.tail.at(&count)?;
            let multiple = if is_income { settled.sums(&count)? } else { multiples.now };
            let later = in_mode(&settled.mode, &multiple, Interval::ZERO);
            // With rates, a walk may have taken fewer steps than the tail begins with.
            let doubt = multiples.outside.high * greatest;
            let row = (0..self.size()).map(|state| match (is_open(state), is_income) {
                (false, _) => Interval::ZERO,
                (true, false) => later[state].give_or_take(doubt),
                (true, true) => {
                    settled.so_far(state, &later).give_or_take(doubt * power.steps as f64)
                }
            });
            Some(row.collect())
        });
        Some(rows.collect())
    }

    /// Backwards, each state's figure is Σ Qᵏ b over the steps so far. Here b is what one step
    /// collects, and Q has the moves among the states that can still collect something.
    fn collected(
        &self,
        closed: &[usize],
        times: &[Fraction],
        most_work: f64,
    ) -> Result<Option<Late>> {
        let chain = self.uniformized.chain;
        let mut at_first = vec![Interval::ZERO; self.size()];
        let sources: Vec<usize> = match &self.followed {
            Followed::Income(incomes) => {
                (0..self.size()).filter(|&at| !incomes[at].is_zero()).collect()
            }
            Followed::Arrival(targets) => {
                targets.iter().for_each(|&state| at_first[state] = Interval::ONE);
                targets.clone()
            }
            Followed::Cohort | Followed::Final(_) => return Ok(None),
        };
        let distance = distances(&chain.weights.reversed(), sources);
        let is_open = |state: usize| distance[state] != UNREACHED && at_first[state].high.is_zero();
        // A closed class that earns has no mode that decays.
        if closed.iter().any(|&state| is_open(state)) {
            return Ok(None);
        }
        let system = System::among(chain, is_open, self.host);
        let gains = match &self.followed {
            Followed::Income(incomes) => {
                let rate = self.uniformized.rate.unwrap_or(Wide::ONE);
                system
                    .states
                    .iter()
                    .map(|&state| incomes[state as usize].to_wide() / rate)
                    .collect()
            }
            _ => self.uniformized.steps_into(&system, |state| !at_first[state].high.is_zero()),
        };
        let Some((settled, weight)) = self.settled(&system, Side::Backward, gains, most_work)?
        else {
            return Ok(None);
        };
        let rows = times.iter().map(|time| {
            let count = self.uniformized.count(time);
            let multiples = settled.tail.at(&count)?;
            let left_out = multiples.outside * Interval::up_to(weight);
            let later = in_mode(&settled.mode, &settled.sums(&count)?, left_out);
            let mut row = at_first.clone();
            for (place, &state) in system.states.iter().enumerate() {
                row[state as usize] = settled.so_far(place, &later);
            }
            Some(row)
        });
        Ok(Some(rows.collect()))
    }

    /// Also gives the most that a part of the vector which is left out can come to, for each unit
    /// of it. Forwards it is absorbed once. Backwards it is collected at every step of a walk.
    fn settled(
        &self,
        system: &System,
        side: Side,
        vector: Vec<Wide>,
        most_work: f64,
    ) -> Result<Option<(Settled, Wide)>> {
        if system.size() == 0 {
            return Ok(None);
        }
        let uniformized = self.uniformized;
        let solver = Wide::solver(system, Method::Elimination, SOLVES_FOR_A_MODE)?;
        let solver = InSteps { solver: &*solver, whole: system, part: system, uniformized };
        let mut weight = Wide::ONE;
        let mut scale = Wide::ONE;
        if side == Side::Backward {
            let steps = solver.solve(side, vec![Wide::ONE; system.size()])?;
            let longest = steps.values.into_iter().fold(Wide::ONE, Wide::max) * 1.01;
            let size: Wide = vector.iter().copied().sum();
            weight = longest * size.max(Wide::ONE);
            scale = size.min(Wide::ONE) / weight;
        }
        let states = system.states.iter().map(|&state| state as usize);
        let moves = uniformized.moves(states, |to| system.place(to));
        let roundings = Number::share_roundings(uniformized.chain.initial.len())
            + uniformized.roundings()
            + system.entry_roundings();
        let mut power = PowerIteration::new(&uniformized, &moves, side, vector, roundings);
        let Some(mode) = Mode::slowest(&solver, side, &power)? else { return Ok(None) };
        let mut earlier = vec![Wide::ZERO; system.size()];
        let tail = self.settle(&mut power, &mode, scale, most_work, &mut earlier);
        let bound = power.bound(power.steps, power.steps);
        Ok(tail.map(|tail| (Settled { mode, tail, earlier, bound }, weight)))
    }

    /// Steps until the vector fits the mode, and adds each vector before that to any `visits`. What
    /// lies outside the mode must be negligible on this `scale`.
    fn settle(
        &self,
        power: &mut PowerIteration,
        mode: &Mode,
        scale: Wide,
        most_work: f64,
        visits: &mut [Wide],
    ) -> Option<Tail> {
        const AT_ONCE: usize = 100;
        let smallest =
            mode.shape.values.iter().copied().filter(|value| !value.is_zero()).reduce(Wide::min)?;
        let negligible = smallest / mode.shape.values.iter().copied().sum() * scale * 1e-30;
        let bursts = 0..(most_work / power.cost()).min(MOST_STEPS) as usize / AT_ONCE;
        bursts.take_while(|_| self.host.check_cancelled().is_ok()).find_map(|_| {
            visits.iter_mut().zip(&power.vector).for_each(|(sum, &chance)| *sum += chance);
            power.advance(AT_ONCE - 1, &[Wide::ONE; AT_ONCE - 1], visits);
            power.step();
            mode.fit(power, negligible)
        })
    }
}

/// Each state's part of the mode, given the multiple for each phase.
fn in_mode(mode: &Mode, multiples: &[Interval], outside: Interval) -> Vec<Interval> {
    let entry = |(&shape, &phase): (&Wide, &u32)| {
        multiples[phase as usize] * Interval::around(shape, mode.shape.bound) + outside
    };
    mode.shape.values.iter().zip(&mode.phases).map(entry).collect()
}
