//! From an expression to a term: names are looked up, and formulas expanded.

use std::collections::BTreeMap;

use super::limits::{MOST_DEPTH, MOST_TERMS};
use super::operators::{self, FUNCTIONS, Operand};
use super::scope::Meaning;
use super::syntax::{Constant, Expr, Infix, Kind, Relation, Type};
use super::{Amount, RealTerm, Scope, Span, State, Term, Typed};
use crate::error::{Error, Result};
use crate::message::{Message, grouped, quoted};

/// The new spelling of each name that a copy of a module replaces.
pub(super) type Renaming = BTreeMap<String, Span>;

/// Answers what only an explored chain can tell.
pub(crate) trait Oracle {
    /// A label that no definition gives, if there is one of this name.
    fn label(&self, name: &Span, compiler: &mut Compiler) -> Option<Result<Typed>>;

    fn label_names(&self) -> Vec<String>;

    /// An operator or a filter.
    fn answer(&self, expr: &Expr, compiler: &mut Compiler) -> Result<Typed>;
}

pub(crate) struct Compiler<'a> {
    scope: &'a Scope,
    oracle: Option<&'a dyn Oracle>,
    pub(super) renaming: Option<&'a Renaming>,
    /// The one state in which the term will be evaluated, if that is known.
    pub(crate) only: Option<usize>,
    /// The definitions that are being expanded.
    open: Vec<*const Expr>,
    depth: usize,
    pub(super) terms: usize,
}

impl<'a> Compiler<'a> {
    pub(crate) fn new(scope: &'a Scope) -> Self {
        Self {
            scope,
            oracle: None,
            renaming: None,
            only: None,
            open: Vec::new(),
            depth: 0,
            terms: 0,
        }
    }

    pub(crate) fn asking(self, oracle: &'a dyn Oracle) -> Self {
        Self { oracle: Some(oracle), ..self }
    }

    pub(crate) fn truth(&mut self, expr: &Expr) -> Result<Term> {
        self.compile(expr)?.truth(&expr.span)
    }

    pub(crate) fn real(&mut self, expr: &Expr) -> Result<RealTerm> {
        self.compile(expr)?.real(&expr.span)
    }

    /// The value of a number that must not depend on the state.
    pub(crate) fn amount(&mut self, expr: &Expr) -> Result<Amount> {
        let term = self.real(expr)?;
        check_constant(&Typed::Real(term.clone()), &expr.span)?;
        term.value(State::NONE)
    }

    pub(crate) fn integer(&mut self, expr: &Expr) -> Result<i64> {
        let term = self.compile(expr)?.whole(&expr.span)?;
        check_constant(&Typed::Whole(term.clone()), &expr.span)?;
        term.value(State::NONE)
    }

    /// For one state, or for all, whatever the enclosing expression is wanted for.
    pub(crate) fn compile_for(&mut self, only: Option<usize>, expr: &Expr) -> Result<Typed> {
        let outer = std::mem::replace(&mut self.only, only);
        let term = self.compile(expr);
        self.only = outer;
        term
    }

    pub(crate) fn compile(&mut self, expr: &Expr) -> Result<Typed> {
        self.count(1, &expr.span)?;
        self.depth += 1;
        let term = self.by_kind(expr);
        self.depth -= 1;
        term
    }

    /// Accounts for one more term, which goes so many `levels` deeper.
    pub(super) fn count(&mut self, levels: usize, span: &Span) -> Result<()> {
        self.terms += 1;
        let limit = if self.depth + levels > MOST_DEPTH {
            format!("{MOST_DEPTH} levels")
        } else if self.terms > MOST_TERMS {
            format!("{} terms", grouped(MOST_TERMS))
        } else {
            return Ok(());
        };
        Err(span.mark(Error::limit(format!(
            "with formulas expanded, this is past the limit of {limit}"
        ))))
    }

    fn by_kind(&mut self, expr: &Expr) -> Result<Typed> {
        let span = &expr.span;
        match &expr.kind {
            &Kind::Truth(truth) => Ok(Typed::Truth(Term::Constant(truth.into()))),
            &Kind::Whole(whole) => Ok(Typed::Whole(Term::Constant(whole))),
            Kind::Real(real) => Ok(Typed::Real(RealTerm::Constant(real.clone().into()))),
            Kind::Name(name) => self.name(name),
            Kind::Label(name) => self.label(name).unwrap_or_else(|| Err(self.unknown_label(name))),
            Kind::Not(inner) => self.truth(inner).map(|term| Typed::Truth(term.negated())),
            Kind::Minus(inner) => self.operand(inner).and_then(|own| operators::minus(own, span)),
            Kind::Run(first, rest) => match rest[0].0 {
                Infix::And | Infix::Or | Infix::Implies => self.logic(first, rest),
                _ => self.run(first, rest, span),
            },
            Kind::Cases(cases, otherwise) => self.cases(cases, otherwise),
            Kind::Call(name, arguments) => self.call(name, arguments, span),
            Kind::Path(_) => Err(span.invalid(
                "several temporal operators in one path formula (LTL) are not supported; only P \
                 takes one of X, F, G, U, W and R",
            )),
            Kind::Operator(_) | Kind::Filter(_) => match self.oracle {
                Some(oracle) => oracle.answer(expr, self),
                None => Err(span.invalid("this needs the model's states, so it cannot stand here")),
            },
        }
    }

    fn operand<'e>(&mut self, expr: &'e Expr) -> Result<Operand<'e>> {
        Ok(Operand(self.compile(expr)?, &expr.span))
    }

    /// `=>` groups to the right, so `a => b => c` is `!a | !b | c`.
    fn logic(&mut self, first: &Expr, rest: &[(Infix, Expr)]) -> Result<Typed> {
        let operands = std::iter::once(first).chain(rest.iter().map(|(_, operand)| operand));
        let mut terms = operands.map(|operand| self.truth(operand)).collect::<Result<Vec<_>>>()?;
        Ok(Typed::Truth(match rest[0].0 {
            Infix::And => Term::all(terms),
            Infix::Or => Term::any(terms),
            _ => {
                let conclusion = terms.pop();
                Term::any(terms.into_iter().map(Term::negated).chain(conclusion))
            }
        }))
    }

    fn run(&mut self, first: &Expr, rest: &[(Infix, Expr)], span: &Span) -> Result<Typed> {
        let mut left = self.operand(first)?;
        for (links, (infix, right)) in (1..).zip(rest) {
            let right = self.operand(right)?;
            let joined = match *infix {
                Infix::Arithmetic(operation) => {
                    operators::arithmetic(left, operation, right, span)?
                }
                _ if links > 2 => return Err(span.invalid("put brackets round these comparisons")),
                Infix::Relation(relation) => {
                    Typed::Truth(operators::compare(left, relation, right, span)?)
                }
                _ => {
                    let left = Operand(Typed::Truth(left.0.truth(left.1)?), left.1);
                    Typed::Truth(operators::compare(left, Relation::Equal, right, span)?)
                }
            };
            left = Operand(joined, span);
        }
        Ok(left.0)
    }

    fn cases(&mut self, cases: &[(Expr, Expr)], otherwise: &Expr) -> Result<Typed> {
        let mut compiled = Vec::new();
        for (test, value) in cases {
            compiled.push((self.truth(test)?, self.operand(value)?));
        }
        compiled.push((Term::Constant(1), self.operand(otherwise)?));
        operators::cases(compiled)
    }

    fn call(&mut self, name: &Span, arguments: &[Expr], span: &Span) -> Result<Typed> {
        let name = self.renamed(name);
        if !FUNCTIONS.contains(&name.text()) {
            return Err(name.unknown("function", name.text(), FUNCTIONS.into_iter()));
        } else if name.text() == "lookup" {
            let [
                Expr { kind: Kind::Label(file), .. },
                Expr { kind: Kind::Label(heading), .. },
                key,
            ] = arguments
            else {
                return Err(span.invalid(r#"write it as lookup("FILE", "COLUMN", x)"#));
            };
            return Ok(operators::lookup(
                self.scope.lookups.column(file, heading)?,
                self.real(key)?,
                span,
            ));
        }
        let arguments = arguments.iter().map(|own| self.operand(own)).collect::<Result<_>>()?;
        operators::call(name.text(), arguments, span)
    }

    pub(super) fn renamed<'s>(&self, name: &'s Span) -> &'s Span
    where
        'a: 's,
    {
        self.renaming.and_then(|renaming| renaming.get(name.text())).unwrap_or(name)
    }

    /// A formula is expanded before its names are replaced. A label's name needs no quotes.
    pub(super) fn name(&mut self, name: &Span) -> Result<Typed> {
        let (name, scope) = (self.renamed(name), self.scope);
        match scope.names.get(name.text()) {
            Some(Meaning::Term(term)) => Ok(term.clone()),
            Some(Meaning::Formula(formula)) => self.expand(name, formula),
            Some(Meaning::Constant(constant)) => self.constant(name, constant),
            Some(Meaning::Missing(declared)) => Err(self.unset("parameter", declared)),
            None => self.label(name).unwrap_or_else(|| {
                let others = self.oracle.map(Oracle::label_names).unwrap_or_default();
                let known = scope.names.keys().chain(scope.labels.keys()).chain(&others);
                let kind = if scope.is_of_a_table {
                    "parameter"
                } else {
                    "variable, constant, formula or label"
                };
                Err(name.unknown(kind, name.text(), known.map(String::as_str)))
            }),
        }
    }

    /// The term of a name that is not a constant without a value.
    pub(super) fn named(&mut self, name: &str) -> Option<Typed> {
        match self.scope.names.get(name)? {
            Meaning::Term(term) => Some(term.clone()),
            Meaning::Formula(formula) => self.compile(formula).ok(),
            Meaning::Constant(_) | Meaning::Missing(_) => None,
        }
    }

    fn label(&mut self, name: &Span) -> Option<Result<Typed>> {
        match self.scope.labels.get(name.text()) {
            Some(label) => Some(
                self.expand(name, label).and_then(|own| own.truth(&label.span)).map(Typed::Truth),
            ),
            None => self.oracle?.label(name, self),
        }
    }

    fn unknown_label(&self, name: &Span) -> Error {
        let others = self.oracle.map(Oracle::label_names).unwrap_or_default();
        if self.scope.names.contains_key(name.text()) {
            return name
                .invalid(format!("{} is no label; leave out the quotes", quoted(name.text())));
        }
        name.unknown(
            "label",
            name.text(),
            self.scope.labels.keys().chain(&others).map(String::as_str),
        )
    }

    /// The `definition` of a name.
    pub(crate) fn expand(&mut self, name: &Span, definition: &Expr) -> Result<Typed> {
        if self.open.contains(&std::ptr::from_ref(definition)) {
            return Err(name.invalid(format!("{} is defined by itself", quoted(name.text()))));
        }
        self.open.push(definition);
        let term = self.compile(definition);
        self.open.pop();
        term
    }

    fn constant(&mut self, name: &Span, constant: &Constant) -> Result<Typed> {
        let Some(definition) = &constant.value else {
            return Err(self.unset("constant", &constant.name));
        };
        let (renaming, oracle) = (self.renaming.take(), self.oracle.take());
        let term = self.expand(name, definition);
        (self.renaming, self.oracle) = (renaming, oracle);
        let (term, span) = (term?, &definition.span);
        check_constant(&term, span)?;
        Ok(match constant.kind {
            Type::Bool => Typed::Truth(Term::Constant(term.truth(span)?.value(State::NONE)?)),
            Type::Double => Typed::Real(RealTerm::Constant(term.real(span)?.value(State::NONE)?)),
            Type::Int => {
                let fault = || {
                    let name = quoted(constant.name.text());
                    span.invalid(format!(
                        "{name} is an int, but this is no integer; make it whole, or declare a double"
                    ))
                };
                Typed::Whole(Term::Constant(
                    term.whole(span).map_err(|_| fault())?.value(State::NONE)?,
                ))
            }
        })
    }

    fn unset(&self, kind: &str, name: &Span) -> Error {
        let fault = format!("the {kind} {} has no value; give one with ", quoted(name.text()));
        let mut message = Message::from(fault).setting("set", format!("{}=VALUE", name.text()));
        let others = self.scope.open_constants().filter(|other| other.text() != name.text());
        let others: Vec<_> = others.take(20).map(|other| quoted(other.text())).collect();
        if !others.is_empty() {
            message = message.and(format!(" (also without a value: {})", others.join(", ")));
        }
        name.invalid(message)
    }
}

pub(super) fn check_constant(term: &Typed, span: &Span) -> Result<()> {
    if term.reads_state() {
        Err(span.invalid("this must be constant, but it depends on the state"))
    } else {
        Ok(())
    }
}
