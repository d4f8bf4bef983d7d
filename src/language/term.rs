//! Typed expressions, ready to be evaluated in a state. A truth value is the integer 0 or 1.

use std::cmp::Ordering;
use std::sync::Arc;

use super::state::{Field, State};
use super::syntax::{Arithmetic, Relation};
use super::{Amount, Column, Set, Span};
use crate::error::{Error, Result};
use crate::number::Quantity;

#[derive(Clone, Debug)]
pub(crate) enum Typed {
    Truth(Term),
    Whole(Term),
    Real(RealTerm),
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Term {
    Constant(i64),
    Variable(Field),
    /// Most guards are made of these.
    Test(Test),
    /// A set of states, by their numbers.
    Member(Set),
    Not(Box<Term>),
    All(Vec<Term>),
    Any(Vec<Term>),
    Compare(Relation, Box<[Term; 2]>),
    CompareReals(Relation, Box<[RealTerm; 2]>, Span),
    Run(Box<Term>, Vec<(Arithmetic, Term)>, Span),
    Cases(Vec<(Term, Term)>, Box<Term>),
    Floor(Box<RealTerm>, Span),
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum RealTerm {
    Constant(Amount),
    Whole(Term),
    /// What an operator comes to: in each state, or in the only one that is wanted.
    Figures(Arc<[Quantity]>, Span),
    Run(Box<RealTerm>, Vec<(Arithmetic, RealTerm)>, Span),
    Cases(Vec<(Term, RealTerm)>, Box<RealTerm>),
    Function(Function, Box<RealTerm>, Span),
    Lookup(Arc<Column>, Box<RealTerm>, Span),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Function {
    Abs,
    Exp,
    Ln,
}

/// Whether a variable lies from `low` to `high`, which are within its range and in order.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Test {
    pub(super) field: Field,
    pub(super) low: i64,
    pub(super) high: i64,
}

impl Test {
    #[inline(always)]
    fn holds(&self, words: &[u64]) -> bool {
        self.field.get(words).wrapping_sub(self.low) as u64
            <= self.high.wrapping_sub(self.low) as u64
    }
}

impl Relation {
    pub(crate) fn holds(self, order: Ordering) -> bool {
        match self {
            Self::Equal => order.is_eq(),
            Self::Unequal => order.is_ne(),
            Self::Less => order.is_lt(),
            Self::AtMost => order.is_le(),
            Self::Greater => order.is_gt(),
            Self::AtLeast => order.is_ge(),
        }
    }

    /// With its sides swapped.
    pub(crate) fn reversed(self) -> Self {
        match self {
            Self::Less => Self::Greater,
            Self::AtMost => Self::AtLeast,
            Self::Greater => Self::Less,
            Self::AtLeast => Self::AtMost,
            Self::Equal | Self::Unequal => self,
        }
    }
}

impl Term {
    #[inline(always)]
    pub(crate) fn holds(&self, state: State) -> Result<bool> {
        self.value(state).map(|value| value != 0)
    }

    /// The leaves take no call.
    #[inline(always)]
    pub(crate) fn value(&self, state: State) -> Result<i64> {
        match self {
            Self::Constant(value) => Ok(*value),
            Self::Variable(field) => Ok(field.get(state.words)),
            Self::Test(test) => Ok(test.holds(state.words).into()),
            _ => self.evaluate(state),
        }
    }

    fn evaluate(&self, state: State) -> Result<i64> {
        Ok(match self {
            Self::Constant(_) | Self::Variable(_) | Self::Test(_) => self.value(state)?,
            Self::Member(set) => set[state.number].into(),
            Self::Not(term) => (!term.holds(state)?).into(),
            Self::All(terms) => (!is_among(false, terms, state)?).into(),
            Self::Any(terms) => is_among(true, terms, state)?.into(),
            Self::Compare(relation, sides) => {
                relation.holds(sides[0].value(state)?.cmp(&sides[1].value(state)?)).into()
            }
            Self::CompareReals(relation, sides, span) => {
                relation.holds(compare(sides, span, state)?).into()
            }
            Self::Run(first, rest, span) => {
                let mut left = first.value(state)?;
                for &(operation, ref term) in rest {
                    let right = term.value(state)?;
                    left = apply(left, operation, right)
                        .ok_or_else(|| span.mark(fault(left, operation, right)))?;
                }
                left
            }
            Self::Cases(cases, otherwise) => chosen(cases, otherwise, state)?.value(state)?,
            Self::Floor(term, span) => floor(term, span, state)?,
        })
    }

    /// The terms that must all hold for it to hold.
    pub(super) fn conjuncts(&self) -> &[Self] {
        if let Self::All(terms) = self { terms } else { std::slice::from_ref(self) }
    }
}

impl RealTerm {
    pub(crate) fn value(&self, state: State) -> Result<Amount> {
        match self {
            Self::Constant(value) => Ok(value.clone()),
            Self::Whole(term) => term.value(state).map(Amount::from),
            Self::Figures(_, span) => Amount::of(&self.figure(state)?).map_err(|e| span.mark(e)),
            Self::Run(first, rest, span) => {
                let mut left = first.value(state)?;
                for (operation, term) in rest {
                    left = left.apply(*operation, &term.value(state)?).map_err(|e| span.mark(e))?;
                }
                Ok(left)
            }
            Self::Cases(cases, otherwise) => chosen(cases, otherwise, state)?.value(state),
            Self::Function(function, term, span) => {
                let argument = term.value(state)?;
                let value = match function {
                    Function::Abs => argument.abs(),
                    Function::Exp => argument.exp(),
                    Function::Ln => argument.ln(),
                };
                value.map_err(|error| span.mark(error))
            }
            Self::Lookup(column, key, span) => {
                column.at(&key.value(state)?).map_err(|e| span.mark(e))
            }
        }
    }

    /// As a result. An operator's own is passed on as it is, whatever its magnitude.
    pub(crate) fn figure(&self, state: State) -> Result<Quantity> {
        match self {
            Self::Figures(only, _) if only.len() == 1 => Ok(only[0].clone()),
            Self::Figures(figures, _) => Ok(figures[state.number].clone()),
            _ => Ok(self.value(state)?.to_quantity()),
        }
    }
}

/// Whether some term has this truth value. Those after it are not evaluated.
#[inline(always)]
fn is_among(truth: bool, terms: &[Term], state: State) -> Result<bool> {
    for term in terms {
        if term.holds(state)? == truth {
            return Ok(true);
        }
    }
    Ok(false)
}

fn chosen<'a, T>(cases: &'a [(Term, T)], otherwise: &'a T, state: State) -> Result<&'a T> {
    for (test, term) in cases {
        if test.holds(state)? {
            return Ok(term);
        }
    }
    Ok(otherwise)
}

/// Fractions are large, and stay out of the frame of [`Term::evaluate`].
#[inline(never)]
fn compare([left, right]: &[RealTerm; 2], span: &Span, state: State) -> Result<Ordering> {
    left.value(state)?.compare(&right.value(state)?).map_err(|error| span.mark(error))
}

#[inline(never)]
fn floor(term: &RealTerm, span: &Span, state: State) -> Result<i64> {
    let whole = term.value(state)?.floor().map_err(|error| span.mark(error))?;
    whole.try_into().map_err(|_| span.mark(overflow()))
}

#[inline(always)]
fn apply(left: i64, operation: Arithmetic, right: i64) -> Option<i64> {
    match operation {
        Arithmetic::Plus => left.checked_add(right),
        Arithmetic::Minus => left.checked_sub(right),
        Arithmetic::Times => left.checked_mul(right),
        Arithmetic::Min => Some(left.min(right)),
        Arithmetic::Max => Some(left.max(right)),
        Arithmetic::Mod => (right > 0).then(|| left.rem_euclid(right)),
        Arithmetic::Power => left.checked_pow(right.try_into().ok()?),
        Arithmetic::Over | Arithmetic::Log => unreachable!("their results are real"),
    }
}

/// Why [`apply`] gave nothing.
#[cold]
fn fault(left: i64, operation: Arithmetic, right: i64) -> Error {
    match operation {
        Arithmetic::Mod => Error::invalid(format!("mod needs a positive divisor, not {right}")),
        Arithmetic::Power if right < 0 => Error::invalid(format!(
            "the integer {left} has no power with the negative exponent {right}; write the base as \
             a real number, as in 2.0"
        )),
        _ => overflow(),
    }
}

fn overflow() -> Error {
    Error::limit("integer overflow: this is past the limit of 2^63; a real such as 2.0 has none")
}
