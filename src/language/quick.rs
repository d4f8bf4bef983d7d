//! Formulas in doubles, for the many draws of a study.
//!
//! What depends on no input is worked out exactly beforehand, for each step. The rest is ball
//! arithmetic. Whatever is doubtful comes out as NaN or with a wide radius, and is left to the exact way.

use super::formulas::{Formula, Formulas};
use super::syntax::Arithmetic;
use super::term::Function;
use super::{Amount, RealTerm, Term};
use crate::number::{Real, UNIT_ROUNDOFF};

/// The truth is within `radius` of `middle`.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Double {
    pub(crate) middle: f64,
    pub(crate) radius: f64,
}

impl Double {
    const UNKNOWN: Self = Self { middle: f64::NAN, radius: f64::NAN };

    /// With room for a few roundings of the middle, and for those of the radius.
    fn rounded(middle: f64, radius: f64) -> Self {
        Self {
            middle,
            radius: (radius + 4.0 * UNIT_ROUNDOFF * middle.abs()) * (1.0 + 16.0 * UNIT_ROUNDOFF),
        }
    }

    /// Far from the ends of the doubles, the product of two is a normal number.
    fn moderate(middle: f64, radius: f64) -> Self {
        if (1e-100..1e100).contains(&middle.abs()) {
            Self::rounded(middle, radius)
        } else {
            Self::UNKNOWN
        }
    }

    /// For the number that a double prints as.
    pub(crate) fn near(middle: f64) -> Self {
        if middle == 0.0 { Self::default() } else { Self::moderate(middle, 0.0) }
    }

    pub(crate) fn of(amount: &Amount) -> Self {
        match amount.precisely() {
            Ok(value) if value.is_zero() => Self::default(),
            Ok(value) => Self::moderate(value.to_wide().to_f64(), 0.0),
            Err(_) => Self::UNKNOWN,
        }
    }

    pub(crate) fn is_zero(self) -> bool {
        self.middle == 0.0 && self.radius == 0.0
    }

    pub(crate) fn apply(self, operation: Arithmetic, other: Self) -> Self {
        let (Self { middle: a, radius: r }, Self { middle: b, radius: s }) = (self, other);
        match operation {
            _ if a.is_nan() || b.is_nan() => Self::UNKNOWN,
            Arithmetic::Plus => Self::rounded(a + b, r + s),
            Arithmetic::Minus => Self::rounded(a - b, r + s),
            Arithmetic::Times if self.is_zero() || other.is_zero() => Self::default(),
            Arithmetic::Times => Self::moderate(a * b, a.abs() * s + (b.abs() + s) * r),
            Arithmetic::Over if b.abs() <= 2.0 * s => Self::UNKNOWN,
            Arithmetic::Over if self.is_zero() => self,
            Arithmetic::Over => Self::moderate(a / b, (r + (a / b).abs() * s) / (b.abs() - s)),
            Arithmetic::Min | Arithmetic::Max if (a - b).abs() <= 2.0 * (r + s) => {
                Self::rounded(a, 3.0 * (r + s))
            }
            Arithmetic::Min | Arithmetic::Max if (a < b) == (operation == Arithmetic::Min) => self,
            Arithmetic::Min | Arithmetic::Max => other,
            Arithmetic::Power => self.ln().apply(Arithmetic::Times, other).exp(),
            Arithmetic::Log => self.ln().apply(Arithmetic::Over, other.ln()),
            Arithmetic::Mod => Self::UNKNOWN,
        }
    }

    fn exp(self) -> Self {
        let value = libm::exp(self.middle);
        // eʳ − 1 ≤ 2r for r ≤ 1.
        if self.radius <= 1.0 {
            Self::moderate(value, 2.0 * value * self.radius)
        } else {
            Self::UNKNOWN
        }
    }

    fn ln(self) -> Self {
        match self.middle > 2.0 * self.radius {
            true => {
                Self::rounded(libm::log(self.middle), self.radius / (self.middle - self.radius))
            }
            false => Self::UNKNOWN,
        }
    }
}

pub(crate) enum Quick {
    /// One value for all steps, or one for each.
    Known(Vec<Double>),
    Input(usize),
    Run(Box<Quick>, Vec<(Arithmetic, Quick)>),
    Function(Function, Box<Quick>),
    /// Which of the cases holds in each step, if that is known.
    Cases(Vec<Option<usize>>, Vec<Quick>),
}

impl Quick {
    pub(crate) fn value(&self, inputs: &[f64], step: usize) -> Double {
        match self {
            Self::Known(values) => values[step.min(values.len() - 1)],
            Self::Input(input) => Double::near(inputs[*input]),
            Self::Run(first, rest) => {
                rest.iter().fold(first.value(inputs, step), |left, (operation, right)| {
                    left.apply(*operation, right.value(inputs, step))
                })
            }
            Self::Function(function, argument) => {
                let argument = argument.value(inputs, step);
                match function {
                    Function::Abs => Double { middle: argument.middle.abs(), ..argument },
                    Function::Exp => argument.exp(),
                    Function::Ln => argument.ln(),
                }
            }
            Self::Cases(chosen, cases) => {
                chosen[step].map_or(Double::UNKNOWN, |case| cases[case].value(inputs, step))
            }
        }
    }
}

impl Formulas {
    /// For the steps up to the `last`. `None` if an input is compared, rounded or looked up.
    pub(crate) fn quick(&self, formula: &Formula, last: usize) -> Option<Quick> {
        self.translated(&formula.term, last)
    }

    fn translated(&self, term: &RealTerm, last: usize) -> Option<Quick> {
        let fields = term.fields();
        if fields.iter().all(|field| *field == self.step()) {
            let value = |step| {
                self.in_step(step, |state| term.value(state))
                    .map_or(Double::UNKNOWN, |own| Double::of(&own))
            };
            return Some(Quick::Known((0..=last * fields.len()).map(value).collect()));
        }
        Some(match term {
            RealTerm::Whole(Term::Variable(field)) => Quick::Input(
                self.layout.variables[1..].iter().position(|input| input.field == *field)?,
            ),
            RealTerm::Run(first, rest, _) => {
                let rest = rest
                    .iter()
                    .map(|(operation, term)| Some((*operation, self.translated(term, last)?)));
                Quick::Run(self.translated(first, last)?.into(), rest.collect::<Option<_>>()?)
            }
            RealTerm::Function(function, argument, _) => {
                Quick::Function(*function, self.translated(argument, last)?.into())
            }
            RealTerm::Cases(cases, otherwise) => {
                let tests = || cases.iter().map(|(test, _)| test);
                if tests().flat_map(Term::fields).any(|field| field != self.step()) {
                    return None;
                }
                let chosen = (0..=last).map(|step| {
                    let truths =
                        tests().map(|test| self.in_step(step, |state| test.holds(state)).ok());
                    let (case, holds) =
                        truths.chain([Some(true)]).enumerate().find(|own| own.1 != Some(false))?;
                    holds.map(|_| case)
                });
                let values = cases.iter().map(|(_, value)| value).chain([&**otherwise]);
                Quick::Cases(
                    chosen.collect(),
                    values.map(|value| self.translated(value, last)).collect::<Option<_>>()?,
                )
            }
            _ => return None,
        })
    }
}
