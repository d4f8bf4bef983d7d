//! The weights of a command's branches, and what is asked of their sum.

use super::pool::{MOST_REMEMBERED, Memo, Pool, Pooled};
use crate::error::Result;
use crate::language::limits::{PRINTED_SUM, ROUNDED_SUM, SHARE_OF_THE_LEAST};
use crate::language::program::Command;
use crate::language::state::State;
use crate::language::syntax::ModelType;
use crate::language::{Program, Span};
use crate::number::{Fraction, Number, Wide};

/// A command whose probabilities were rescaled, in the first state in which they were.
#[derive(Clone)]
pub(super) struct Rescaled {
    pub(super) state: usize,
    pub(super) span: Span,
    pub(super) sum: Number,
}

pub(in crate::language) struct Weights<'a> {
    program: &'a Program,
    /// Any positive sum will do.
    normalizes: bool,
    pub(in crate::language) pool: Pool,
    /// For each command, where its weights begin in `lists`. They do nowhere if all are zero.
    memos: Vec<Memo<Option<usize>>>,
    pub(super) lists: Vec<Pooled>,
    pub(super) rescaled: Option<Rescaled>,
}

impl<'a> Weights<'a> {
    pub(super) fn new(program: &'a Program, normalizes: bool) -> Self {
        let memos = program.commands.iter().map(|command| {
            Memo::new(command.branches.iter().flat_map(|branch| branch.weight.fields()).collect())
        });
        let memos = memos.collect();
        Self { program, normalizes, pool: Pool::new(), memos, lists: Vec::new(), rescaled: None }
    }

    /// To be called when nothing refers to the pool.
    pub(super) fn forget_if_full(&mut self) {
        if self.pool.is_full() || self.lists.len() > MOST_REMEMBERED {
            let old = std::mem::replace(self, Self::new(self.program, self.normalizes));
            self.pool.is_rounded = old.pool.is_rounded;
            self.rescaled = old.rescaled;
        }
    }

    /// Of a place in `lists`.
    pub(super) fn is_zero(&self, place: usize) -> bool {
        self.lists[place] == Pooled::ZERO
    }

    /// Where those of a command begin in `lists`, unless all are zero.
    #[inline(always)]
    pub(super) fn of(&mut self, command: usize, state: State) -> Result<Option<usize>> {
        let Self { program, normalizes, pool, memos, lists, rescaled } = self;
        memos[command].get(state.words, || {
            let command = &program.commands[command];
            let mut weights = evaluate(command, state, pool)?;
            if program.kind != ModelType::Ctmc {
                let noted = rescale(command, &mut weights, pool, *normalizes)?;
                if let Some(sum) = noted.filter(|_| rescaled.is_none()) {
                    *rescaled =
                        Some(Rescaled { state: state.number, span: command.span.clone(), sum });
                }
            }
            let first = lists.len();
            lists.extend(&weights);
            Ok(weights.iter().any(|&weight| weight != Pooled::ZERO).then_some(first))
        })
    }
}

#[cold]
fn evaluate(command: &Command, state: State, pool: &mut Pool) -> Result<Vec<Pooled>> {
    let mut weights = Vec::new();
    for branch in &command.branches {
        let span = &branch.weight_span;
        let weight = pool.add(&branch.weight.value(state)?).map_err(|error| span.mark(error))?;
        if pool.get(weight).is_negative() {
            let weight = pool.get(weight).shown();
            return Err(span.invalid(format!("this is {weight}, but a weight must be 0 or more")));
        }
        weights.push(weight);
    }
    Ok(weights)
}

/// Makes probabilities sum to 1 exactly. Gives their sum if it is far enough off for a warning.
#[cold]
fn rescale(
    command: &Command,
    weights: &mut [Pooled],
    pool: &mut Pool,
    normalizes: bool,
) -> Result<Option<Number>> {
    let total = weights.iter().try_fold(Pooled::ZERO, |sum, &weight| pool.plus(sum, weight))?;
    if total == Pooled::ONE {
        return Ok(None);
    }
    let sum = pool.get(total).clone();
    let gap = Wide::from(&(sum.to_fraction() - Fraction::ONE)).abs().to_f64();
    let positive = weights.iter().filter(|&&weight| weight != Pooled::ZERO);
    let least = positive.map(|&weight| pool.get(weight).to_f64()).fold(1.0, f64::min);
    let is_silent = gap <= PRINTED_SUM || (normalizes && !sum.is_zero());
    if !is_silent && gap > ROUNDED_SUM.min(least * SHARE_OF_THE_LEAST) {
        let error =
            command.span.invalid(format!("these probabilities sum to {}, not to 1", sum.shown()));
        return Err(match sum.is_zero() {
            true => error.advise("correct them, or the guard"),
            false => error.advise("correct them, or use {normalize} if they are in proportion"),
        });
    }
    for weight in weights {
        *weight = pool.over(*weight, total)?;
    }
    Ok((!is_silent).then_some(sum))
}
