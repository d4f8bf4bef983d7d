//! The best total until a walk leaves some states, found block by block from the last to the first.

use super::block::{Block, Outcome, gain};
use super::graph::{EndComponents, Graph};
use super::limits::{
    LARGE_PROCESS, LEAST_WORDS, LOOSEST_BOUND, MOST_PRECISE_WORK, SPARE_BITS, WANTED_BOUND,
    WANTED_BOUND_IF_LARGE,
};
use crate::chain::graph::Components;
use crate::chain::{Best, Sparse};
use crate::error::{Error, ErrorKind, Result};
use crate::message::counted;
use crate::number::{Fraction, Number, Quantity, Real, Wide, relative_bound};
use crate::solve::Solvable;

/// Once its end components are merged, a strategy that never ends must be infinitely bad.
pub(super) struct Task<'a> {
    pub(super) best: Best,
    /// The choices that count. A state without any has its final value.
    pub(super) allowed: Vec<bool>,
    /// Those of them by which a strategy could idle at no cost.
    pub(super) free: Vec<bool>,
    /// The states whose final value is 1, and those where it is infinite. Any other's is 0.
    pub(super) ones: Vec<bool>,
    pub(super) infinite: Vec<bool>,
    /// For each choice, or else none.
    pub(super) earnings: &'a [Number],
    pub(super) discount: Number,
    /// Already right for the states with a final value.
    pub(super) picks: Vec<u32>,
}

pub(crate) struct Optimum {
    /// For a state. Its bound holds for the optimum, and for the value of the strategy.
    pub(crate) figure: Box<dyn Fn(usize) -> Quantity>,
    /// Each state's choice.
    pub(crate) picks: Vec<u32>,
}

/// The process with each end component as one node, which has the number of its first state.
struct Quotient<'a, T> {
    task: &'a Task<'a>,
    graph: &'a Graph<'a>,
    nodes: &'a [u32],
    /// The choices of each node that may leave it.
    options: Sparse<()>,
    blocks: Components,
    /// Each node's place in its block.
    places: Vec<u32>,
    values: Vec<T>,
    radii: Vec<Wide>,
}

/// For each node of a block.
struct Solved<T> {
    choices: Vec<usize>,
    values: Vec<T>,
    radii: Vec<Wide>,
}

impl Task<'_> {
    pub(super) fn solve<T: Solvable + 'static>(mut self, graph: &Graph) -> Result<Optimum> {
        let EndComponents { first: nodes, is_internal } =
            graph.end_components(std::mem::take(&mut self.free))?;
        self.allowed
            .iter_mut()
            .zip(&is_internal)
            .for_each(|(allowed, is_internal)| *allowed &= !is_internal);
        let mut picks = std::mem::take(&mut self.picks);
        graph.pick_any(&is_internal, &mut picks);

        let mut quotient = Quotient::<T>::new(&self, graph, &nodes);
        let mut has_picked = vec![false; nodes.len()];
        for block in 0..quotient.blocks.count() {
            quotient.solve(block, |choice| {
                let owner = graph.owners[choice] as usize;
                (picks[owner], has_picked[owner]) = (choice as u32, true);
            })?;
        }
        // The rest of an end component makes for the state that leaves it.
        if is_internal.contains(&true) {
            graph.may_reach(&has_picked, &is_internal, &mut picks);
        }
        let Quotient { values, radii, .. } = quotient;
        let figure = move |state: usize| match nodes[state] as usize {
            _ if self.infinite[state] => Quantity::INFINITE,
            node if T::IS_EXACT => values[node].clone().quantity(0.0),
            node => Quantity::within(values[node].to_wide(), radii[node]),
        };
        Ok(Optimum { figure: Box::new(figure), picks })
    }
}

/// The roundings in a mean over one choice of so many outcomes, and in comparing it.
pub(super) fn roundings(outcomes: usize) -> f64 {
    3.0 * outcomes as f64 + 4.0 * Number::ROUNDINGS + 8.0
}

impl<'a, T: Solvable> Quotient<'a, T> {
    fn new(task: &'a Task<'a>, graph: &'a Graph<'a>, nodes: &'a [u32]) -> Self {
        let allowed = || (0..task.allowed.len()).filter(|&choice| task.allowed[choice]);
        let options =
            || allowed().map(|choice| (nodes[graph.owners[choice] as usize] as usize, choice, ()));
        let blocks = graph.components(&task.allowed, nodes);
        let mut places = vec![0; nodes.len()];
        for block in 0..blocks.count() {
            blocks.states(block).zip(0..).for_each(|(node, place)| places[node] = place);
        }
        Self {
            task,
            graph,
            nodes,
            options: Sparse::from_entries(nodes.len(), (), options),
            blocks,
            places,
            values: task
                .ones
                .iter()
                .map(|&is_one| if is_one { T::one() } else { T::zero() })
                .collect(),
            radii: vec![Wide::ZERO; nodes.len()],
        }
    }

    fn solve(&mut self, block: usize, mut pick: impl FnMut(usize)) -> Result<()> {
        if block.is_multiple_of(1 << 10) || T::IS_EXACT {
            self.graph.host.check_cancelled()?;
        }
        if let [node] = *self.blocks.members.columns(block) {
            if let Some((outcome, radius)) = self.alone(node as usize) {
                pick(outcome.choice);
                (self.values[node as usize], self.radii[node as usize]) = (outcome.income, radius);
            }
            return Ok(());
        }
        let Solved { choices, values, radii } =
            if T::IS_EXACT { self.exactly(block) } else { self.nearly(block) }?;
        choices.into_iter().for_each(pick);
        for ((node, value), radius) in self.blocks.states(block).zip(values).zip(radii) {
            (self.values[node], self.radii[node]) = (value, radius);
        }
        Ok(())
    }

    /// A node on no cycle takes its best outcome, and of those that rounding cannot tell apart the first.
    fn alone(&self, node: usize) -> Option<(Outcome<T>, Wide)> {
        let mut found: Option<(Outcome<T>, Wide)> = None;
        for (choice, ()) in self.options.row(node) {
            let Some(next) = self.outcome::<T>(node, choice, &mut Vec::new()) else { continue };
            let roundoff =
                if T::IS_EXACT { 0.0 } else { relative_bound(roundings(self.width(choice))) };
            let rounding = next.size.to_wide() * roundoff;
            let own = next.radius + rounding;
            found = Some(match found {
                None => (next, own),
                Some((earlier, radius)) => {
                    match gain(self.task.best, &next.income, &earlier.income).to_wide() {
                        gain if gain > rounding => (next, own.max(radius - gain)),
                        gain => (earlier, radius.max(own + gain)),
                    }
                }
            });
        }
        found
    }

    fn width(&self, choice: usize) -> usize {
        self.graph.choices.rows.span(choice).len()
    }

    /// Adds the `moves` within the block. A choice that never leaves its node has no outcome.
    ///
    /// With the discount D and weights w of sum W, v = r + Σ w·v / (W + DW). A return to the node is
    /// taken out of both sides, which needs no subtraction.
    fn outcome<U: Real>(
        &self,
        node: usize,
        choice: usize,
        moves: &mut Vec<(usize, U)>,
    ) -> Option<Outcome<U>> {
        let [mut total, mut away, mut exit, mut income, mut size] = [(); 5].map(|()| U::zero());
        let mut radius = Wide::ZERO;
        for (to, weight) in self.graph.choices.rows.row(choice) {
            let (to, weight) = (self.nodes[to] as usize, U::from_number(weight));
            total.increase(&weight);
            if to == node {
                continue;
            }
            away.increase(&weight);
            if self.blocks.of[to] == self.blocks.of[node] {
                moves.push((self.places[to] as usize, weight));
            } else {
                let part = weight.times(&convert(&self.values[to]));
                exit.increase(&weight);
                income.increase(&part);
                size.increase(&part.magnitude());
                radius += weight.to_wide() * self.radii[to];
            }
        }
        if !self.task.discount.is_zero() {
            let leak = total.times(&U::from_number(&self.task.discount));
            [&mut total, &mut away, &mut exit].into_iter().for_each(|sum| sum.increase(&leak));
        }
        if let Some(earned) = self.task.earnings.get(choice).filter(|earned| !earned.is_zero()) {
            let part = total.times(&U::from_number(earned));
            income.increase(&part);
            size.increase(&part.magnitude());
        }
        if away.is_zero() {
            return None;
        }
        moves.iter_mut().for_each(|(_, weight)| *weight = weight.over(&away));
        let radius =
            radius / away.to_wide() * (1.0 + relative_bound(roundings(self.width(choice))));
        Some(Outcome {
            choice,
            exit: exit.over(&away),
            income: income.over(&away),
            size: size.over(&away),
            radius,
        })
    }

    /// In floats, or in fractions. Those are exact, unless the solves have only so many `bits`.
    fn block<U: Solvable>(&self, block: usize, bits: Option<usize>) -> Block<U> {
        let (mut first, mut outcomes, mut moves) = (vec![0], Vec::new(), Sparse::default());
        let (mut row, mut widest) = (Vec::new(), 0);
        for node in self.blocks.states(block) {
            for (choice, ()) in self.options.row(node) {
                let Some(outcome) = self.outcome::<U>(node, choice, &mut row) else { continue };
                row.sort_by_key(|(to, _)| *to);
                for parts in row.chunk_by(|one, next| one.0 == next.0) {
                    moves.push(parts[0].0, U::sum(parts.iter().map(|(_, chance)| chance)));
                }
                moves.end_row();
                row.clear();
                outcomes.push(outcome);
                widest = widest.max(self.width(choice));
            }
            first.push(outcomes.len());
        }
        let roundoff = match bits {
            // The solves have some bits to spare for their own roundings.
            Some(bits) => Wide::two_to(32 - bits as i64),
            None if U::IS_EXACT => Wide::ZERO,
            None => relative_bound(roundings(widest)).into(),
        };
        Block {
            first,
            outcomes,
            moves,
            roundoff: U::from_wide(roundoff),
            bits,
            host: self.graph.host.clone(),
        }
    }

    /// Floats find a policy to start from.
    fn exactly(&self, block: usize) -> Result<Solved<T>> {
        let floats = self.block::<Wide>(block, None);
        let mut policy = floats.any_policy();
        floats.optimise(self.task.best, &mut policy)?;
        let values = self.block::<T>(block, None).optimise(self.task.best, &mut policy)?;
        let choices = policy.iter().map(|&at| floats.outcomes[at].choice).collect();
        Ok(Solved { choices, values, radii: vec![Wide::ZERO; policy.len()] })
    }

    /// In floats, and if those prove too little, with ever more bits.
    fn nearly(&self, block: usize) -> Result<Solved<T>> {
        let floats = self.block::<Wide>(block, None);
        let mut policy = floats.any_policy();
        let wanted =
            if self.nodes.len() < LARGE_PROCESS { WANTED_BOUND } else { WANTED_BOUND_IF_LARGE };
        let is_within = |solved: &Solved<T>, bound| solved.is_within(bound, &floats.outcomes);
        let mut found = self.certified(&floats, &mut policy)?;
        let mut bits = 0;
        while !found.as_ref().is_some_and(|solved| is_within(solved, wanted)) {
            let steps =
                floats.evaluate(&policy, |_| Wide::ONE)?.into_iter().fold(Wide::ONE, Wide::max);
            bits = (2 * bits).max(steps.exponent().unwrap_or(0) as usize + SPARE_BITS);
            let work =
                floats.moves.entry_count() as f64 * (bits as f64 / 64.0).max(LEAST_WORDS).powi(2);
            let closer = (work <= MOST_PRECISE_WORK)
                .then(|| self.certified(&self.block::<Fraction>(block, Some(bits)), &mut policy));
            match closer {
                Some(Ok(closer)) => found = closer.or(found),
                Some(Err(error)) if error.kind() != ErrorKind::Limit => return Err(error),
                _ => break,
            }
        }
        found.filter(|solved| is_within(solved, LOOSEST_BOUND)).ok_or_else(|| {
            let states = counted(policy.len(), "state");
            Error::limit(format!(
                "no bound on the optimum can be proved: a walk can stay among {states} for so long that the \
                 arithmetic to tell their choices apart is past its limit"
            ))
        })
    }

    fn certified<U: Solvable>(
        &self,
        block: &Block<U>,
        policy: &mut Vec<usize>,
    ) -> Result<Option<Solved<T>>> {
        let values = block.optimise(self.task.best, policy)?;
        let Some(radii) = block.radii(self.task.best, policy, &values)? else { return Ok(None) };
        let rounding = relative_bound(4.0);
        let radii = radii
            .iter()
            .zip(&values)
            .map(|(&radius, value)| radius + (radius + value.to_wide().abs()) * rounding);
        Ok(Some(Solved {
            choices: policy.iter().map(|&at| block.outcomes[at].choice).collect(),
            radii: radii.collect(),
            values: values.iter().map(convert).collect(),
        }))
    }
}

impl<T: Real> Solved<T> {
    /// Whether the block adds at most this to the relative error of its `outcomes`. Where incomes have
    /// both signs a value may cancel, so the greatest size stands for all.
    fn is_within(&self, bound: f64, outcomes: &[Outcome<Wide>]) -> bool {
        let uncertain = outcomes.iter().filter(|outcome| !outcome.size.is_zero());
        let inherited =
            uncertain.map(|outcome| (outcome.radius / outcome.size).to_f64()).fold(0.0, f64::max);
        let has_only =
            |sign: f64| outcomes.iter().all(|outcome| outcome.income * sign == outcome.size);
        let sizes = self.values.iter().map(|value| value.to_wide().abs());
        let least = match has_only(1.0) || has_only(-1.0) {
            true => Wide::ZERO,
            false => sizes
                .clone()
                .chain(outcomes.iter().map(|outcome| outcome.size))
                .fold(Wide::ZERO, Wide::max),
        };
        sizes
            .zip(&self.radii)
            .all(|(size, &radius)| radius <= size.max(least) * (bound + 2.0 * inherited))
    }
}

/// Between floats and fractions, or within either.
#[inline]
fn convert<T: Real, U: Real>(value: &T) -> U {
    match T::IS_EXACT && U::IS_EXACT {
        true => U::from_number(&value.clone().into_number()),
        false => U::from_wide(value.to_wide()),
    }
}
