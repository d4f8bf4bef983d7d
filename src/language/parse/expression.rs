//! Expressions, by precedence climbing.

use super::token::Class;
use super::{Context, Parser, is_function};
use crate::error::{Error, Result};
use crate::language::amount::check_digits;
use crate::language::limits::MOST_NESTING;
use crate::language::syntax::{Arithmetic, Expr, Infix, Kind, Relation};
use crate::number::Number;

/// `!` binds looser than this precedence, and tighter than `&`.
const EQUALITY: u8 = 5;
const SUM: u8 = 7;
const POWER: u8 = 9;

/// An operator and its precedence. The higher binds tighter.
fn infix(symbol: &str) -> Option<(Infix, u8)> {
    Some(match symbol {
        "=>" => (Infix::Implies, 1),
        "<=>" => (Infix::Iff, 2),
        "|" => (Infix::Or, 3),
        "&" => (Infix::And, 4),
        "=" => (Infix::Relation(Relation::Equal), EQUALITY),
        "!=" => (Infix::Relation(Relation::Unequal), EQUALITY),
        "+" => (Infix::Arithmetic(Arithmetic::Plus), SUM),
        "-" => (Infix::Arithmetic(Arithmetic::Minus), SUM),
        "*" => (Infix::Arithmetic(Arithmetic::Times), 8),
        "/" => (Infix::Arithmetic(Arithmetic::Over), 8),
        "^" => (Infix::Arithmetic(Arithmetic::Power), POWER),
        _ => (Infix::Relation(inequality(symbol)?), 6),
    })
}

pub(super) fn inequality(symbol: &str) -> Option<Relation> {
    match symbol {
        "<" => Some(Relation::Less),
        "<=" => Some(Relation::AtMost),
        ">" => Some(Relation::Greater),
        ">=" => Some(Relation::AtLeast),
        _ => None,
    }
}

pub(super) fn is_infix(symbol: &str) -> bool {
    infix(symbol).is_some()
}

impl Parser<'_> {
    pub(super) fn expression(&mut self) -> Result<Expr> {
        let start = self.at;
        let left = self.cases()?;
        if self.context == Context::Path { self.binary_path(start, left) } else { Ok(left) }
    }

    pub(super) fn cases(&mut self) -> Result<Expr> {
        let (start, mut cases) = (self.at, Vec::new());
        let mut last = self.operation(0)?;
        while self.accept("?") {
            cases.push((last, self.nested(Self::cases)?));
            self.expect(":")?;
            last = self.operation(0)?;
        }
        Ok(if cases.is_empty() { last } else { self.node(start, Kind::Cases(cases, last.into())) })
    }

    /// A time or a threshold, which another expression may follow at once.
    pub(super) fn bound(&mut self) -> Result<Expr> {
        self.is_in_bound = true;
        let bound = self.in_context(Context::Model, |parser| parser.operation(SUM));
        self.is_in_bound = false;
        bound
    }

    /// Operands joined by operators of at least this precedence.
    fn operation(&mut self, least: u8) -> Result<Expr> {
        let start = self.at;
        let mut left = self.nested(Self::operand)?;
        while let Some((_, level)) = infix(self.peek()).filter(|&(_, level)| level >= least) {
            let mut rest = Vec::new();
            while let Some((operator, _)) = infix(self.peek()).filter(|&(_, own)| own == level) {
                self.at += 1;
                rest.push((operator, self.operation(level + 1)?));
            }
            let is_unclear = level == POWER && (rest.len() > 1 || self.text(start) == "-");
            left = self.node(start, Kind::Run(left.into(), rest));
            if is_unclear && self.context == Context::Cell {
                return Err(left.span.invalid(
                    "programs differ on what this means; add brackets, as in -(x^2) or x^(y^2)",
                ));
            }
        }
        Ok(left)
    }

    fn nested(&mut self, parse: fn(&mut Self) -> Result<Expr>) -> Result<Expr> {
        if self.nesting == MOST_NESTING {
            let fault = format!("this is nested past the limit of {MOST_NESTING} levels");
            return Err(self.here().mark(Error::limit(fault)));
        }
        self.nesting += 1;
        let parsed = parse(self);
        self.nesting -= 1;
        parsed
    }

    fn operand(&mut self) -> Result<Expr> {
        let start = self.at;
        if self.context > Context::Model
            && let Some(operator) = self.operator()?
        {
            return Ok(operator);
        }
        let kind = match self.class() {
            Class::Number => self.number()?,
            Class::Quoted => Kind::Label(self.quoted_name()?),
            _ if self.is_name() => self.name_or_call()?,
            _ if self.accept("true") => Kind::Truth(true),
            _ if self.accept("false") => Kind::Truth(false),
            _ if self.accept("!") => Kind::Not(self.operation(EQUALITY)?.into()),
            _ if self.accept("-") => Kind::Minus(self.nested(Self::operand)?.into()),
            _ if self.accept("(") => {
                let inner = self.expression()?;
                self.expect(")")?;
                inner.kind
            }
            _ => return Err(self.expected("a number, a name or '('")),
        };
        Ok(self.node(start, kind))
    }

    fn number(&mut self) -> Result<Kind> {
        let span = self.advance();
        let text = span.text();
        let kind = if text.bytes().all(|byte| byte.is_ascii_digit()) {
            text.parse().map(Kind::Whole).map_err(|_| {
                Error::limit("this is past the limit of 2^63 for an integer; end it in .0")
            })
        } else {
            check_digits(text.len() as f64).and_then(|()| text.parse::<Number>()).and_then(|real| {
                check_digits(real.bulk() as f64).map(|()| Kind::Real(real.to_fraction()))
            })
        };
        kind.map_err(|error| span.mark(error))
    }

    fn name_or_call(&mut self) -> Result<Kind> {
        let is_function = is_function(self.peek());
        let is_apart = self.is_in_bound || self.starts_a_line(self.at + 1);
        let mut name = self.advance();
        if (is_apart && !is_function) || !self.accept("(") {
            return Ok(Kind::Name(name));
        }
        // The older spelling is `func(min, x, y)`.
        if name.text() == "func" {
            name = self.name("a function")?;
            self.expect(",")?;
        }
        let arguments = self.list(Self::expression)?;
        self.expect(")")?;
        Ok(Kind::Call(name, arguments))
    }

    /// For any token but the first.
    pub(super) fn starts_a_line(&self, at: usize) -> bool {
        let gap = self.token(at - 1).range.end..self.token(at).range.start;
        self.source.text[gap].contains('\n')
    }
}
