//! Building terms from their operands: the rules for types, and the folding of constants.
//!
//! A constant part that has no value, such as `1/0`, is left as it is, since it may never be needed.

use std::sync::Arc;

use super::state::{Field, State};
use super::syntax::{Arithmetic, Relation};
use super::term::{Function, Test};
use super::{Column, RealTerm, Span, Term, Typed};
use crate::error::{Error, Result};
use crate::number::Fraction;

pub(super) const FUNCTIONS: [&str; 13] = [
    "abs", "ceil", "exp", "floor", "ln", "log", "lookup", "max", "min", "mod", "pow", "round",
    "sqrt",
];

/// A term with the text that it came from.
#[derive(Clone)]
pub(super) struct Operand<'a>(pub(super) Typed, pub(super) &'a Span);

impl Typed {
    pub(super) fn is_constant(&self) -> bool {
        match self {
            Self::Truth(term) | Self::Whole(term) => term.is_constant(),
            Self::Real(term) => term.is_constant(),
        }
    }

    pub(crate) fn truth(self, span: &Span) -> Result<Term> {
        match self {
            Self::Truth(term) => Ok(term),
            _ => {
                Err(span
                    .invalid("expected a condition, but this is a number; compare it, as in x>0"))
            }
        }
    }

    /// A real constant will do if it is whole.
    pub(crate) fn whole(self, span: &Span) -> Result<Term> {
        match self {
            Self::Whole(term) => Ok(term),
            Self::Real(RealTerm::Constant(value))
                if value.exactly().is_some_and(Fraction::is_int) =>
            {
                Ok(floor(RealTerm::Constant(value), span))
            }
            Self::Real(_) => Err(span.invalid(
                "expected an integer, but this is a real number; use floor, ceil or round",
            )),
            Self::Truth(_) => Err(no_number(span)),
        }
    }

    /// `None` for a condition.
    pub(super) fn number(self) -> Option<RealTerm> {
        match self {
            Self::Real(term) => Some(term),
            Self::Whole(Term::Constant(whole)) => Some(RealTerm::Constant(whole.into())),
            Self::Whole(term) => Some(RealTerm::Whole(term)),
            Self::Truth(_) => None,
        }
    }

    pub(crate) fn real(self, span: &Span) -> Result<RealTerm> {
        self.number().ok_or_else(|| no_number(span))
    }
}

fn no_number(span: &Span) -> Error {
    span.invalid("expected a number, but this is a condition; to count it, write (c ? 1 : 0)")
}

impl Term {
    fn is_constant(&self) -> bool {
        matches!(self, Self::Constant(_))
    }

    fn folded(self, has_constant_operands: bool) -> Self {
        match has_constant_operands.then(|| self.value(State::NONE)) {
            Some(Ok(value)) => Self::Constant(value),
            _ => self,
        }
    }

    /// Whether a variable is from `low` to `high`.
    pub(super) fn test(field: Field, low: i128, high: i128) -> Self {
        let (low, high) = (low.max(field.low.into()), high.min(field.high.into()));
        match low <= high {
            true => Self::Test(Test { field, low: low as i64, high: high as i64 }),
            false => Self::Constant(0),
        }
    }

    pub(crate) fn negated(self) -> Self {
        match self {
            Self::Constant(truth) => Self::Constant(1 - truth),
            Self::Not(term) => *term,
            Self::Test(Test { field, low, high }) if low == field.low => {
                Self::test(field, i128::from(high) + 1, i128::MAX)
            }
            Self::Test(Test { field, low, high }) if high == field.high => {
                Self::test(field, i128::MIN, i128::from(low) - 1)
            }
            term => Self::Not(term.into()),
        }
    }

    pub(crate) fn all(terms: impl IntoIterator<Item = Self>) -> Self {
        Self::junction(terms.into_iter().collect(), true)
    }

    pub(crate) fn any(terms: impl IntoIterator<Item = Self>) -> Self {
        Self::junction(terms.into_iter().collect(), false)
    }

    fn junction(terms: Vec<Self>, is_all: bool) -> Self {
        let mut parts = Vec::new();
        for term in terms {
            match term {
                Self::Constant(truth) if (truth != 0) == is_all => {}
                Self::Constant(_) => return term,
                Self::All(inner) if is_all => parts.extend(inner),
                Self::Any(inner) if !is_all => parts.extend(inner),
                _ => parts.push(term),
            }
        }
        match parts.len() {
            0 => Self::Constant(is_all.into()),
            1 => parts.remove(0),
            _ if is_all => Self::All(parts),
            _ => Self::Any(parts),
        }
    }

    fn compare(left: Self, relation: Relation, right: Self) -> Self {
        match (left, right) {
            (Self::Variable(field), Self::Constant(value)) => {
                let value = i128::from(value);
                match relation {
                    Relation::Equal => Self::test(field, value, value),
                    Relation::Unequal => Self::test(field, value, value).negated(),
                    Relation::Less => Self::test(field, i128::MIN, value - 1),
                    Relation::AtMost => Self::test(field, i128::MIN, value),
                    Relation::Greater => Self::test(field, value + 1, i128::MAX),
                    Relation::AtLeast => Self::test(field, value, i128::MAX),
                }
            }
            (left @ Self::Constant(_), right @ Self::Variable(_)) => {
                Self::compare(right, relation.reversed(), left)
            }
            (left, right) => {
                let is_constant = left.is_constant() && right.is_constant();
                Self::Compare(relation, [left, right].into()).folded(is_constant)
            }
        }
    }
}

impl RealTerm {
    fn is_constant(&self) -> bool {
        matches!(self, Self::Constant(_))
    }

    fn folded(self, has_constant_operands: bool) -> Self {
        match has_constant_operands.then(|| self.value(State::NONE)) {
            Some(Ok(value)) => Self::Constant(value),
            _ => self,
        }
    }
}

pub(super) fn compare(
    left: Operand,
    relation: Relation,
    right: Operand,
    span: &Span,
) -> Result<Term> {
    let is_equality = matches!(relation, Relation::Equal | Relation::Unequal);
    Ok(match (left.0, right.0) {
        (Typed::Whole(one), Typed::Whole(other)) => Term::compare(one, relation, other),
        (Typed::Truth(one), other) if is_equality => match other.truth(right.1)? {
            Term::Constant(truth) if relation.holds(truth.cmp(&1)) => one,
            Term::Constant(_) => one.negated(),
            other => Term::compare(one, relation, other),
        },
        (one, other) => {
            let sides = [one.real(left.1)?, other.real(right.1)?];
            let is_constant = sides.iter().all(RealTerm::is_constant);
            Term::CompareReals(relation, sides.into(), span.clone()).folded(is_constant)
        }
    })
}

/// It is an integer if both sides are, except that `/` never truncates.
pub(super) fn arithmetic(
    left: Operand,
    operation: Arithmetic,
    right: Operand,
    span: &Span,
) -> Result<Typed> {
    let is_whole = match operation {
        Arithmetic::Mod => true,
        Arithmetic::Over | Arithmetic::Log => false,
        _ => matches!((&left.0, &right.0), (Typed::Whole(_), Typed::Whole(_))),
    };
    if is_whole {
        let (left, right) = (left.0.whole(left.1)?, right.0.whole(right.1)?);
        let is_constant = left.is_constant() && right.is_constant();
        let (first, mut rest) = match left {
            Term::Run(first, rest, _) => (first, rest),
            _ => (left.into(), Vec::new()),
        };
        rest.push((operation, right));
        return Ok(Typed::Whole(Term::Run(first, rest, span.clone()).folded(is_constant)));
    }
    Ok(Typed::Real(real_run(left.0.real(left.1)?, operation, right.0.real(right.1)?, span)))
}

fn real_run(left: RealTerm, operation: Arithmetic, right: RealTerm, span: &Span) -> RealTerm {
    let is_constant = left.is_constant() && right.is_constant();
    let (first, mut rest) = match left {
        RealTerm::Run(first, rest, _) => (first, rest),
        _ => (left.into(), Vec::new()),
    };
    rest.push((operation, right));
    RealTerm::Run(first, rest, span.clone()).folded(is_constant)
}

pub(super) fn minus(operand: Operand, span: &Span) -> Result<Typed> {
    arithmetic(Operand(Typed::Whole(Term::Constant(0)), span), Arithmetic::Minus, operand, span)
}

fn floor(term: RealTerm, span: &Span) -> Term {
    let is_constant = term.is_constant();
    Term::Floor(term.into(), span.clone()).folded(is_constant)
}

/// The last case is the one whose test is true.
pub(super) fn cases(cases: Vec<(Term, Operand)>) -> Result<Typed> {
    Ok(match cases[0].1.0 {
        Typed::Truth(_) => Typed::Truth(choice(cases, Typed::truth, Term::Cases)?),
        _ if cases.iter().all(|(_, value)| matches!(value.0, Typed::Whole(_))) => {
            Typed::Whole(choice(cases, Typed::whole, Term::Cases)?)
        }
        _ => Typed::Real(choice(cases, Typed::real, RealTerm::Cases)?),
    })
}

fn choice<T>(
    cases: Vec<(Term, Operand)>,
    convert: fn(Typed, &Span) -> Result<T>,
    join: fn(Vec<(Term, T)>, Box<T>) -> T,
) -> Result<T> {
    let (mut open, mut otherwise) = (Vec::new(), None);
    for (test, Operand(value, span)) in cases {
        let value = convert(value, span)?;
        match test {
            _ if otherwise.is_some() => {}
            Term::Constant(0) => {}
            Term::Constant(_) => otherwise = Some(value),
            _ => open.push((test, value)),
        }
    }
    let otherwise = otherwise.expect("the last test is true");
    Ok(if open.is_empty() { otherwise } else { join(open, otherwise.into()) })
}

pub(super) fn lookup(column: Arc<Column>, key: RealTerm, span: &Span) -> Typed {
    let is_constant = key.is_constant();
    Typed::Real(RealTerm::Lookup(column, key.into(), span.clone()).folded(is_constant))
}

/// One of the other [`FUNCTIONS`], with at least one argument.
pub(super) fn call(name: &str, mut arguments: Vec<Operand>, span: &Span) -> Result<Typed> {
    let operation = match (name, arguments.len()) {
        ("min", _) => Arithmetic::Min,
        ("max", _) => Arithmetic::Max,
        ("pow", 2) => Arithmetic::Power,
        ("mod", 2) => Arithmetic::Mod,
        ("log", 2) => Arithmetic::Log,
        ("log", _) => return Err(span.invalid("log takes a number and its base; ln takes no base")),
        ("pow" | "mod", _) => return Err(span.invalid(format!("{name} takes two arguments"))),
        (_, 1) => return unary(name, arguments.remove(0), span),
        _ => return Err(span.invalid(format!("{name} takes one argument"))),
    };
    let mut left = arguments.remove(0);
    if let Typed::Truth(_) = left.0 {
        return Err(no_number(left.1));
    }
    for right in arguments {
        left = Operand(arithmetic(left, operation, right, span)?, span);
    }
    Ok(left.0)
}

fn unary(name: &str, Operand(argument, at): Operand, span: &Span) -> Result<Typed> {
    let half = RealTerm::Constant(Fraction::from_parts(1.into(), 2u8.into()).into());
    let is_whole = matches!(argument, Typed::Whole(_));
    let function = |function: Function, term: RealTerm| {
        let is_constant = term.is_constant();
        RealTerm::Function(function, term.into(), span.clone()).folded(is_constant)
    };
    Ok(match name {
        "floor" | "ceil" | "round" if is_whole => argument,
        "floor" => Typed::Whole(floor(argument.real(at)?, span)),
        "round" => {
            Typed::Whole(floor(real_run(argument.real(at)?, Arithmetic::Plus, half, span), span))
        }
        "ceil" => {
            let below = floor(minus(Operand(argument, at), span)?.real(span)?, span);
            minus(Operand(Typed::Whole(below), span), span)?
        }
        "abs" if is_whole => Typed::Whole(floor(function(Function::Abs, argument.real(at)?), span)),
        "abs" => Typed::Real(function(Function::Abs, argument.real(at)?)),
        "sqrt" => Typed::Real(real_run(argument.real(at)?, Arithmetic::Power, half, span)),
        "exp" => Typed::Real(function(Function::Exp, argument.real(at)?)),
        _ => Typed::Real(function(Function::Ln, argument.real(at)?)),
    })
}
