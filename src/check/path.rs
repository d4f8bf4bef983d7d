//! Path formulas, as events of three kinds. G, W and R are the opposites of an until.

use super::Checker;
use crate::error::Result;
use crate::language::syntax::{End, Expr, Kind, Path, Temporal, Window};
use crate::language::{Compiler, Set};
use crate::number::{Fraction, Number};

pub(super) struct Event {
    pub(super) shape: Shape,
    /// The event is that this does not happen.
    pub(super) is_negated: bool,
}

pub(super) enum Shape {
    /// The walk is in the set after its next step or jump.
    Next(Set),
    /// It is in the set at a random late time.
    LongRun(Set),
    Until(Until),
}

/// The walk is in `goal` at some time from `delay` to `delay + length`, and in `stay` at all
/// times before that.
pub(super) struct Until {
    pub(super) stay: Set,
    pub(super) goal: Set,
    pub(super) delay: Number,
    pub(super) length: Option<Number>,
}

impl Event {
    pub(super) fn in_the_long_run(set: Set) -> Self {
        Self { shape: Shape::LongRun(set), is_negated: false }
    }
}

impl Until {
    /// The states in which it has failed.
    pub(super) fn failing(&self) -> Set {
        self.stay.iter().zip(self.goal.iter()).map(|(stay, goal)| !stay && !goal).collect()
    }
}

impl Checker<'_> {
    pub(super) fn event(&self, formula: &Expr, compiler: &mut Compiler) -> Result<Event> {
        match &formula.kind {
            Kind::Path(path) => self.temporal(path, formula, compiler),
            Kind::Not(inner) if is_path(inner) => {
                let event = self.event(inner, compiler)?;
                Ok(Event { is_negated: !event.is_negated, ..event })
            }
            // A condition is about the first state.
            _ => {
                let goal = self.set(formula, compiler)?;
                let stay = goal.iter().map(|_| false).collect();
                let until = Until { stay, goal, delay: Number::ZERO, length: None };
                Ok(Event { shape: Shape::Until(until), is_negated: false })
            }
        }
    }

    fn temporal(&self, path: &Path, formula: &Expr, compiler: &mut Compiler) -> Result<Event> {
        let right = self.set(&path.right, compiler)?;
        let left = match &path.left {
            Some(left) => self.set(left, compiler)?,
            None => right.iter().map(|_| true).collect(),
        };
        let (stay, goal) = match path.temporal {
            Temporal::Next => return Ok(Event { shape: Shape::Next(right), is_negated: false }),
            Temporal::Eventually | Temporal::Until => (left, right),
            Temporal::Always => (left, !&right),
            Temporal::WeakUntil => (left.and(&!&right), (!&left).and(&!&right)),
            Temporal::Release => (!&left, !&right),
        };
        let (delay, length) = self.window(&path.window, formula, compiler)?;
        Ok(Event {
            shape: Shape::Until(Until { stay, goal, delay, length }),
            is_negated: !matches!(path.temporal, Temporal::Eventually | Temporal::Until),
        })
    }

    /// Its start and its length.
    fn window(
        &self,
        window: &Window,
        formula: &Expr,
        compiler: &mut Compiler,
    ) -> Result<(Number, Option<Number>)> {
        let has_steps = !self.subject.chain.has_rates;
        let mut end = |End { time, is_strict }: &End, inwards: i8| -> Result<Fraction> {
            let time = self.time(time, compiler)?.to_fraction();
            Ok(if *is_strict && has_steps { time + Fraction::from(inwards) } else { time })
        };
        let from = window.from.as_ref().map_or(Ok(Fraction::ZERO), |from| end(from, 1))?;
        let length = window.to.as_ref().map(|to| end(to, -1).map(|to| to - &from)).transpose()?;
        let is_open = !has_steps && window.to.as_ref().is_some_and(|to| to.is_strict);
        if length.as_ref().is_some_and(|own| *own < Fraction::ZERO || (is_open && own.is_zero())) {
            return Err(formula.span.invalid("no time is within these bounds"));
        }
        Ok((Number::from_fraction(from), length.map(Number::from_fraction)))
    }

    pub(super) fn time(&self, time: &Expr, compiler: &mut Compiler) -> Result<Number> {
        let amount = compiler.amount(time)?;
        let value = amount.precisely().map_err(|error| time.span.mark(error))?;
        let number = Number::from_fraction(value.clone());
        if number.is_negative() {
            return Err(time
                .span
                .invalid(format!("this is {}, but a time is 0 or more", number.shown())));
        } else if !self.subject.chain.has_rates && !amount.exactly().is_some_and(Fraction::is_int) {
            let fault =
                format!("this is {}, but steps are whole; use floor or ceil", number.shown());
            return Err(time.span.invalid(fault));
        }
        Ok(number)
    }
}

fn is_path(formula: &Expr) -> bool {
    match &formula.kind {
        Kind::Not(inner) => is_path(inner),
        kind => matches!(kind, Kind::Path(_)),
    }
}
