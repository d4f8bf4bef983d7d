//! Whether an operator's figure is above or below a threshold. It is never guessed.

use std::cmp::Ordering;
use std::sync::Arc;

use super::Checker;
use super::decision::Aim;
use super::path::{Event, Shape, Until};
use crate::chain::graph::{UNREACHED, distances_among};
use crate::error::Result;
use crate::language::syntax::{Arithmetic, Expr, Relation};
use crate::language::{Amount, Compiler, RealTerm, Set, Span, Term, Typed};
use crate::number::{Number, Quantity};

impl Checker<'_> {
    /// A chance near 1 is told by its opposite, which has more digits to tell it by.
    pub(super) fn decide(
        &self,
        (mut event, mut aim): (Event, Option<Aim>),
        mut relation: Relation,
        threshold: &Expr,
        span: &Span,
        compiler: &mut Compiler,
    ) -> Result<Typed> {
        let mut bound = compiler.amount(threshold)?;
        let rest = Amount::from(1).apply(Arithmetic::Minus, &bound)?;
        if bound.compare(&0.into())?.is_lt() || rest.compare(&0.into())?.is_lt() {
            return Err(threshold.span.invalid("a chance is from 0 to 1, and this is not"));
        }
        if rest.apply(Arithmetic::Times, &1000.into())?.compare(&bound).is_ok_and(Ordering::is_lt) {
            event.is_negated = !event.is_negated;
            relation = relation.reversed();
            bound = rest;
            aim = aim.map(|Aim(optimiser, best)| Aim(optimiser, best.opposite()));
        }
        if let Some(aim) = aim {
            return compare(self.best_chances(aim, &event, compiler.only)?, relation, &bound, span);
        }
        if bound == 0.into()
            && let Some(possible) = self.possible(&event)
        {
            let holds = possible.iter().map(|&is_possible| relation.holds(is_possible.cmp(&false)));
            return Ok(Typed::Truth(Term::Member(holds.collect())));
        }
        compare(self.chances(&event, compiler.only)?, relation, &bound, span)
    }

    /// The states in which an event has any chance, by the graph alone. Other events' figures keep
    /// their zeros exact.
    fn possible(&self, event: &Event) -> Option<Set> {
        let Shape::Until(until) = &event.shape else { return None };
        let later = self.possible_at_once(until, event.is_negated);
        let chain = self.subject.chain;
        if until.delay.is_zero() {
            return Some(later);
        }
        // With rates, a walk can be anywhere that it can get to when the delay ends.
        let ends = (0..later.len())
            .filter(|&at| if until.stay[at] { later[at] } else { event.is_negated });
        let distance = chain
            .has_rates
            .then(|| distances_among(&chain.weights.reversed(), ends, |at| until.stay[at]))?;
        Some(distance.iter().map(|&steps| steps != UNREACHED).collect())
    }

    /// The same, as if there were no delay.
    fn possible_at_once(&self, until: &Until, is_negated: bool) -> Set {
        let chain = self.subject.chain;
        // With rates, any time at all has room for any number of jumps.
        let steps = until.length.as_ref().filter(|time| !chain.has_rates || time.is_zero());
        let steps = steps.map_or(f64::INFINITY, Number::to_f64);
        let backwards = chain.weights.reversed();
        let is_within = |distance: &u32| *distance != UNREACHED && f64::from(*distance) <= steps;
        match (is_negated, &until.length) {
            (false, _) => {
                let distance =
                    distances_among(&backwards, until.goal.members(), |at| until.stay[at]);
                distance.iter().map(is_within).collect()
            }
            (true, None) => {
                let hopeless = self.hopeless(until);
                let distance =
                    distances_among(&backwards, hopeless.members(), |at| !until.goal[at]);
                distance.iter().map(is_within).collect()
            }
            (true, Some(_)) if chain.has_rates => !&until.goal,
            (true, Some(_)) => {
                self.latest_arrivals(until).iter().map(|own| !is_within(own)).collect()
            }
        }
    }

    /// The most steps that a walk from each state can take to the goal, if it cannot fail or loop.
    fn latest_arrivals(&self, until: &Until) -> Vec<u32> {
        let weights = &self.subject.chain.weights;
        let backwards = weights.reversed();
        let mut latest = vec![UNREACHED; weights.row_count()];
        let mut open_edges: Vec<_> =
            (0..latest.len()).map(|state| weights.span(state).len()).collect();
        let mut settled: Vec<_> = until.goal.members().collect();
        settled.iter().for_each(|&state| latest[state] = 0);
        let mut done = 0;
        while let Some(&state) = settled.get(done) {
            for (from, ()) in backwards.row(state) {
                open_edges[from] -= 1;
                if open_edges[from] == 0 && until.stay[from] && !until.goal[from] {
                    latest[from] = latest[state] + 1;
                    settled.push(from);
                }
            }
            done += 1;
        }
        latest
    }
}

/// Where the bounds leave it open, the term fails once it is asked.
pub(super) fn compare(
    figures: Vec<Quantity>,
    relation: Relation,
    bound: &Amount,
    span: &Span,
) -> Result<Typed> {
    let threshold = bound.to_quantity();
    let orders: Vec<_> = figures.iter().map(|figure| figure.order(&threshold)).collect();
    let sides =
        [RealTerm::Figures(Arc::from(figures), span.clone()), RealTerm::Constant(bound.clone())];
    let closely = Term::CompareReals(relation, sides.into(), span.clone());
    Ok(Typed::Truth(match orders[..] {
        [Some(order)] => Term::Constant(relation.holds(order).into()),
        [None] => closely,
        _ => {
            let open = Term::Member(orders.iter().map(Option::is_none).collect());
            let holds = orders.iter().map(|order| order.is_some_and(|order| relation.holds(order)));
            Term::Cases(vec![(open, closely)], Term::Member(holds.collect()).into())
        }
    }))
}
