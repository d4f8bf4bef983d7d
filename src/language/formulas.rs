//! The formulas in a table's cells, which are made of parameters and of the steps taken so far.

use std::collections::BTreeSet;

use super::parameters::STEP;
use super::scope::Meaning;
use super::state::{Field, Layout, State};
use super::syntax::{Definitions, Expr};
use super::{Amount, Compiler, Parameters, RealTerm, Scope, Term, Typed};
use crate::error::{Error, Result};
use crate::message::{Message, listed};

/// What formulas are evaluated with.
pub(crate) struct Formulas {
    pub(super) scope: Scope,
    parameters: Parameters,
    /// The first is the step, and each has a word of its own.
    pub(super) layout: Layout,
}

/// A cell's formula, compiled.
pub(crate) struct Formula {
    pub(super) term: RealTerm,
    pub(crate) expr: Expr,
    pub(crate) changes_with_time: bool,
}

impl Formulas {
    /// A model's own `definitions` may be named too.
    pub(crate) fn new(definitions: &Definitions, parameters: &Parameters) -> Result<Self> {
        Self::with_inputs(definitions, parameters, &[])
    }

    /// The parameters that are `inputs` get no value, but a variable to stand for it.
    pub(crate) fn with_inputs(
        definitions: &Definitions,
        parameters: &Parameters,
        inputs: &[&str],
    ) -> Result<Self> {
        let mut scope = Scope::unevaluated(&[definitions], parameters)?;
        scope.is_of_a_table = true;
        let mut layout = Layout::default();
        let step = layout.add(STEP, i64::MIN, i64::MAX, false).field;
        if let Some(name) = parameters.names().find(|name| name.text() == STEP) {
            return Err(name.invalid("this name stands for the steps taken so far; choose another"));
        }
        scope
            .names
            .entry(STEP.to_owned())
            .or_insert(Meaning::Term(Typed::Whole(Term::Variable(step))));
        for name in inputs {
            let input = Term::Variable(layout.add(name, i64::MIN, i64::MAX, false).field);
            scope
                .names
                .insert((*name).to_owned(), Meaning::Term(Typed::Real(RealTerm::Whole(input))));
        }
        scope.evaluate_constants(parameters)?;
        Ok(Self { scope, parameters: parameters.clone(), layout })
    }

    pub(super) fn step(&self) -> Field {
        self.layout.variables[0].field
    }

    pub(crate) fn compile(&self, expr: &Expr) -> Result<Formula> {
        let term = Compiler::new(&self.scope).real(expr)?;
        Ok(Formula {
            changes_with_time: term.fields().contains(&self.step()),
            term,
            expr: expr.clone(),
        })
    }

    /// Evaluates something that reads no variable but the step.
    pub(super) fn in_step<T>(&self, step: usize, evaluate: impl FnOnce(State) -> T) -> T {
        let mut words = [0];
        self.step().set(&mut words, step as i64);
        evaluate(State { words: &words, number: 0 })
    }

    pub(crate) fn value(&self, formula: &Formula, step: usize) -> Result<Amount> {
        self.in_step(step, |state| formula.term.value(state))
            .map_err(|error| self.blame(&[formula], step, error))
    }

    /// The value of what must not change with time.
    pub(crate) fn constant(&self, expr: &Expr) -> Result<Amount> {
        Compiler::new(&self.scope).amount(expr)
    }

    /// That of a parameter or a constant, if it is a number that does not change with time.
    pub(crate) fn named(&self, name: &str) -> Option<Amount> {
        match self.scope.names.get(name)? {
            Meaning::Term(term) if !term.reads_state() => {
                term.clone().number()?.value(State::NONE).ok()
            }
            _ => None,
        }
    }

    /// Says in which step an error arose, and with which values of the formulas' parameters.
    pub(crate) fn blame(&self, formulas: &[&Formula], step: usize, error: Error) -> Error {
        let names: BTreeSet<_> = formulas.iter().flat_map(|formula| formula.expr.names()).collect();
        let names = self.parameters.behind(names).into_iter().filter(|name| name != STEP);
        let values = names.filter_map(|name| {
            let term = Compiler::new(&self.scope).named(&name)?.number()?;
            Some(format!("{name}={}", self.in_step(step, |state| term.value(state)).ok()?.shown()))
        });
        let values = Some(listed(values)).filter(|values| !values.is_empty());
        let mut context = Message::default();
        if formulas.iter().any(|formula| formula.changes_with_time) {
            context = context.and(format!("in step {step}, "));
        }
        context = values
            .into_iter()
            .fold(context, |context, values| context.and(format!("with {values}, ")));
        error.reworded(|fault| context.joined(&fault))
    }
}
