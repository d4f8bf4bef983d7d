//! What the names of a model and its properties stand for.

use std::collections::{BTreeMap, BTreeSet};

use super::syntax::{Constant, Definitions, Expr};
use super::{Lookups, Parameters, Span, Typed};
use crate::error::{Error, Result};
use crate::message::quoted;

#[derive(Clone, Debug)]
pub(super) enum Meaning {
    /// One whose value has not been found.
    Constant(Constant),
    Formula(Expr),
    /// A parameter without a value.
    Missing(Span),
    /// A variable, or a constant with its value.
    Term(Typed),
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Scope {
    pub(super) names: BTreeMap<String, Meaning>,
    pub(super) labels: BTreeMap<String, Expr>,
    /// In the order of their declaration.
    pub(super) constants: Vec<Span>,
    pub(super) lookups: Lookups,
    /// It serves the formulas in cells.
    pub(super) is_of_a_table: bool,
}

impl Scope {
    /// With the values of the `parameters` in place of the constants' own.
    pub(crate) fn new(definitions: &[&Definitions], parameters: &Parameters) -> Result<Self> {
        let mut scope = Self::unevaluated(definitions, parameters)?;
        scope.evaluate_constants(parameters).map(|()| scope)
    }

    pub(super) fn unevaluated(
        definitions: &[&Definitions],
        parameters: &Parameters,
    ) -> Result<Self> {
        let mut scope = Self { lookups: parameters.lookups.clone(), ..Self::default() };
        for Definitions { constants, formulas, labels } in definitions {
            for constant in constants {
                scope.declare(&constant.name, Meaning::Constant(constant.clone()))?;
                scope.constants.push(constant.name.clone());
            }
            for (name, formula) in formulas {
                scope.declare(name, Meaning::Formula(formula.clone()))?;
            }
            for (name, label) in labels {
                let is_built_in = matches!(name.text(), "init" | "deadlock");
                if scope.labels.insert(name.text().to_owned(), label.clone()).is_some()
                    || is_built_in
                {
                    return Err(taken("label", name));
                }
            }
        }
        let mut seen = BTreeSet::new();
        for name in parameters.names() {
            scope.give(name, parameters.value(name.text()), seen.insert(name.text()))?;
        }
        Ok(scope)
    }

    pub(super) fn declare(&mut self, name: &Span, meaning: Meaning) -> Result<()> {
        match self.names.insert(name.text().to_owned(), meaning) {
            Some(_) => Err(taken("constant, formula or variable", name)),
            None => Ok(()),
        }
    }

    /// A parameter is a constant's value, or else a formula of its own.
    fn give(&mut self, name: &Span, value: Option<&Expr>, is_new: bool) -> Result<()> {
        match (self.names.get_mut(name.text()), value) {
            (Some(Meaning::Constant(constant)), _) => {
                constant.value = value.cloned().or(constant.value.take())
            }
            (_, value) if is_new => {
                self.declare(
                    name,
                    value.map_or(Meaning::Missing(name.clone()), |own| {
                        Meaning::Formula(own.clone())
                    }),
                )?;
            }
            _ => {}
        }
        Ok(())
    }

    /// One that has no value stays as it is, and is an error only where it is needed. But a parameter
    /// must not be defined by itself.
    pub(super) fn evaluate_constants(&mut self, parameters: &Parameters) -> Result<()> {
        for name in parameters.names() {
            let parts = parameters.value(name.text()).map(Expr::names).unwrap_or_default();
            if parameters.behind(parts.clone()).contains(name.text()) {
                let through = parts
                    .iter()
                    .find(|part| parameters.behind([(*part).clone()].into()).contains(name.text()));
                let through = through
                    .filter(|part| *part != name.text())
                    .map(|part| format!(", through {}", quoted(part)));
                return Err(name.invalid(format!(
                    "{} is defined by itself{}",
                    quoted(name.text()),
                    through.unwrap_or_default()
                )));
            }
        }
        let mut terms = 0;
        for name in parameters.names().chain(&self.constants.clone()) {
            let mut compiler = super::Compiler::new(self);
            compiler.terms = terms;
            let value = compiler.name(name);
            terms = compiler.terms;
            if let Some(value) = value.ok().filter(Typed::is_constant) {
                self.names.insert(name.text().to_owned(), Meaning::Term(value));
            }
        }
        Ok(())
    }

    /// Refuses a setting of what is neither a constant nor in the table of parameters.
    pub(super) fn check_settings(&self, parameters: &Parameters) -> Result<()> {
        let known = || {
            self.constants
                .iter()
                .chain(parameters.table.iter().map(|own| &own.name))
                .map(Span::text)
        };
        let mut set = parameters.settings.iter().map(|(name, _)| name);
        set.find(|name| known().all(|known| known != name.text()))
            .map_or(Ok(()), |name| Err(name.unknown("constant", name.text(), known())))
    }

    /// The names of the constants that have no definition.
    pub(super) fn open_constants(&self) -> impl Iterator<Item = &Span> {
        self.constants.iter().filter(|name| {
            matches!(self.names[name.text()], Meaning::Constant(Constant { value: None, .. }))
        })
    }
}

pub(super) fn taken(kind: &str, name: &Span) -> Error {
    name.invalid(format!("there is a {kind} called {} already; rename one", quoted(name.text())))
}
