//! Files of properties, with their operators, path formulas and filters.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::expression::{inequality, is_infix};
use super::token::Class;
use super::{Context, Parser};
use crate::chain::Best;
use crate::error::Result;
use crate::language::Source;
use crate::language::scope::taken;
use crate::language::syntax::{
    Earning, End, Expr, Filter, Kind, Measure, Operator, Path, Properties, Property, Reduction,
    Relation, Temporal, Window,
};
use crate::message::quoted;

impl Properties {
    /// Adds the definitions and the properties of a text.
    pub(crate) fn read(&mut self, source: &Arc<Source>) -> Result<()> {
        let mut parser = Parser::new(source, Context::Property)?;
        while parser.class() != Class::End {
            if !parser.accept(";") && !parser.definition(&mut self.definitions)? {
                self.properties.push(parser.property()?);
            }
        }
        let mut names = BTreeSet::new();
        let mut named = self.properties.iter().filter_map(|property| property.name.as_ref());
        named
            .find(|name| !names.insert(name.text()))
            .map_or(Ok(()), |name| Err(taken("property", name)))
    }
}

impl Property {
    pub(crate) fn is_called(&self, name: &str) -> bool {
        self.name.as_ref().is_some_and(|own| own.text() == name)
    }
}

impl Parser<'_> {
    fn property(&mut self) -> Result<Property> {
        let is_named = self.class() == Class::Quoted && self.ahead(1) == ":";
        let name = is_named.then(|| self.quoted_name()).transpose()?;
        self.at += usize::from(is_named);
        let start = self.at;
        let mut expr = self.expression();
        if expr.is_ok() && !self.is_between_properties() {
            let error = self.expected("';' or a new line");
            expr = Err(if self.peek() == "[" {
                error.advise("P, R and S take =? or one of <, <=, > and >=")
            } else {
                error
            });
        }
        if expr.is_err() {
            self.skip_property(start);
        }
        Ok(Property { name, span: self.since(start), expr })
    }

    /// The semicolons are optional.
    fn is_between_properties(&self) -> bool {
        let begins_one = matches!(self.peek(), "P" | "R" | "S" | "filter")
            || self.class() == Class::Quoted && self.ahead(1) == ":";
        self.class() == Class::End
            || self.peek() == ";"
            || begins_one
            || self.starts_a_line(self.at)
    }

    /// Goes to the end of a property that has an error, so that the next keeps its position.
    fn skip_property(&mut self, start: usize) {
        let error = std::mem::replace(&mut self.at, start).max(start + 1);
        let mut open = 0;
        while self.class() != Class::End
            && self.peek() != ";"
            && (self.at < error || open > 0 || !self.starts_a_line(self.at))
        {
            match self.advance().text() {
                "(" | "[" | "{" => open += 1,
                ")" | "]" | "}" => open -= 1,
                _ => {}
            }
        }
    }

    /// Takes an operand that only properties have, if one is next.
    pub(super) fn operator(&mut self) -> Result<Option<Expr>> {
        let (start, is_path) = (self.at, self.context == Context::Path);
        let kind = match (self.peek(), self.ahead(1)) {
            ("P" | "R" | "S" | "Pmin" | "Pmax" | "Rmin" | "Rmax", _) if self.is_operator() => {
                self.measure()?
            }
            ("X", next) if is_path && !is_infix(next) && next != "]" => {
                self.path(Temporal::Next, None)?
            }
            ("F", _) if is_path => self.path(Temporal::Eventually, None)?,
            ("G", _) if is_path => self.path(Temporal::Always, None)?,
            ("filter", "(") => self.filter()?,
            ("E" | "A", "[") => {
                let error = self.unsupported("the path quantifiers E and A of CTL are");
                return Err(
                    error.advise("P>0 says that something may happen, and P>=1 that it will")
                );
            }
            ("multi", "(") => {
                return Err(self.unsupported("multi-objective properties (multi) are"));
            }
            ("<", "<") | ("[", "[") => return Err(self.unsupported("the coalitions of games are")),
            (word, "=") if self.ahead(2) == "?" => {
                let error = self.unsupported(&format!("the operator {} is", quoted(word)));
                return Err(error.advise("use P, R or S"));
            }
            _ => return Ok(None),
        };
        Ok(Some(self.node(start, kind)))
    }

    /// Tells `S>0.5 [` from a condition on a variable called `S`.
    fn is_operator(&mut self) -> bool {
        if inequality(self.ahead(1)).is_none() {
            return matches!(self.ahead(1), "{" | "min" | "max" | "[") || self.ahead(2) == "?";
        }
        let start = self.at;
        self.at += 2;
        let has_bracket = self.bound().is_ok() && self.peek() == "[";
        self.at = start;
        has_bracket
    }

    fn measure(&mut self) -> Result<Kind> {
        let (start, letter) = (self.at, self.peek().as_bytes()[0]);
        let is_called = |parser: &mut Self, word: &str| {
            parser.text(start).ends_with(word) || parser.accept(word)
        };
        self.at += 1;
        let structure =
            (letter == b'R' && self.peek() == "{").then(|| self.braced()).transpose()?;
        if self.peek() == "/" {
            return Err(self.unsupported("ratios of rewards are"));
        }
        let ways = [("min", Best::Min), ("max", Best::Max)];
        let best = ways.into_iter().find(|(word, _)| is_called(self, word)).map(|(_, best)| best);
        let threshold = self.threshold()?;
        self.expect("[")?;
        let measure = match letter {
            b'P' => Measure::Chance(self.in_context(Context::Path, Self::expression)?),
            b'S' => Measure::LongRun(self.in_context(Context::Path, Self::expression)?),
            _ => Measure::Reward(structure, self.earning()?),
        };
        let is_truth = threshold.is_some();
        let older_filter = (self.peek() == "{").then(|| self.older_filter(is_truth)).transpose()?;
        self.expect("]")?;
        let kind = Kind::Operator(Operator { measure, best, threshold }.into());
        let Some((reduction, states)) = older_filter else { return Ok(kind) };
        let operand = self.node(start, kind);
        Ok(Kind::Filter(Filter { reduction, operand, states: Some(states) }.into()))
    }

    fn threshold(&mut self) -> Result<Option<(Relation, Expr)>> {
        if let Some(relation) = inequality(self.peek()) {
            self.at += 1;
            return Ok(Some((relation, self.bound()?)));
        }
        if !self.accept("=") {
            return Err(self.expected("'=?' or a comparison such as '>=1'"));
        }
        self.expect("?").map(|_| None)
    }

    fn braced(&mut self) -> Result<Expr> {
        self.expect("{")?;
        let inner = self.in_context(Context::Property, Self::expression)?;
        self.expect("}").map(|_| inner)
    }

    fn earning(&mut self) -> Result<Earning> {
        if self.accept("S") {
            Ok(Earning::LongRun)
        } else if self.accept("I") {
            self.expect("=")?;
            self.bound().map(Earning::Instant)
        } else if self.accept("C") {
            self.accept("<=").then(|| self.bound()).transpose().map(Earning::Cumulative)
        } else if self.peek() == "F" && inequality(self.ahead(1)).is_none() {
            self.at += 1;
            self.in_context(Context::Path, Self::expression).map(Earning::Until)
        } else {
            let fault = "a reward is asked for with F and a target, C<=t, C, I=t or S";
            Err(self.here().invalid(format!("{fault}; bounds on F and LTL are not supported")))
        }
    }

    /// Goes on with `U`, `W` or `R`, if one follows.
    pub(super) fn binary_path(&mut self, start: usize, left: Expr) -> Result<Expr> {
        let temporal = match self.peek() {
            "U" => Temporal::Until,
            "W" => Temporal::WeakUntil,
            "R" => Temporal::Release,
            _ => return Ok(left),
        };
        let kind = self.path(temporal, Some(left))?;
        if matches!(self.peek(), "U" | "W" | "R") {
            return Err(
                self.unsupported("several temporal operators in one path formula (LTL) are")
            );
        }
        Ok(self.node(start, kind))
    }

    fn path(&mut self, temporal: Temporal, left: Option<Expr>) -> Result<Kind> {
        self.at += 1;
        let window = if temporal == Temporal::Next { Window::default() } else { self.window()? };
        Ok(Kind::Path(Path { temporal, window, left, right: self.cases()? }.into()))
    }

    fn window(&mut self) -> Result<Window> {
        let symbol = self.peek();
        if matches!(symbol, "{" | "^") {
            return Err(self.unsupported("bounds on rewards are"));
        } else if !matches!(symbol, "<" | "<=" | ">" | ">=" | "=" | "[") {
            return Ok(Window::default());
        }
        self.at += 1;
        let end = Some(End { time: self.bound()?, is_strict: matches!(symbol, "<" | ">") });
        Ok(match symbol {
            "<" | "<=" => Window { from: None, to: end },
            ">" | ">=" => Window { from: end, to: None },
            "=" => Window { from: end.clone(), to: end },
            _ => {
                self.expect(",")?;
                let to = Some(End { time: self.bound()?, is_strict: false });
                self.expect("]")?;
                Window { from: end, to }
            }
        })
    }

    fn filter(&mut self) -> Result<Kind> {
        self.at += 2;
        let reduction = match self.peek() {
            "min" => Reduction::Min,
            "max" => Reduction::Max,
            "sum" | "+" => Reduction::Sum,
            "avg" => Reduction::Average,
            "count" => Reduction::Count,
            "first" => Reduction::First,
            "state" => Reduction::State,
            "forall" | "&" => Reduction::ForAll,
            "exists" | "|" => Reduction::Exists,
            word @ ("print" | "printall" | "store" | "argmin" | "argmax" | "range") => {
                let what = format!("filters that print or return sets, such as {word}, are");
                return Err(self.unsupported(&what));
            }
            _ => {
                return Err(
                    self.expected("min, max, sum, avg, count, first, state, forall or exists")
                );
            }
        };
        self.at += 1;
        self.expect(",")?;
        let operand = self.expression()?;
        let states = self.accept(",").then(|| self.expression()).transpose()?;
        self.expect(")")?;
        Ok(Kind::Filter(Filter { reduction, operand, states }.into()))
    }

    /// `{states}`, `{states}{min}` or `{states}{max}`.
    fn older_filter(&mut self, is_truth: bool) -> Result<(Reduction, Expr)> {
        let states = self.braced()?;
        let mut reduction = Reduction::State;
        if self.accept("{") {
            reduction = match self.peek() {
                "min" => Reduction::Min,
                "max" => Reduction::Max,
                _ => return Err(self.expected("min or max")),
            };
            self.at += 1;
            self.expect("}")?;
        }
        if self.peek() == "{" {
            let error = self.unsupported("filters that return a range are");
            return Err(error.advise("ask for the least and the greatest in two properties"));
        }
        Ok((if is_truth { Reduction::ForAll } else { reduction }, states))
    }
}
