//! What the names of a model and its properties stand for.

use std::collections::BTreeMap;

use super::syntax::{Constant, Definitions, Expr};
use super::{Source, Span, Typed, parse};
use crate::error::{Error, Result};
use crate::message::{Message, quoted};

#[derive(Clone, Debug)]
pub(super) enum Meaning {
    /// One whose value has not been found.
    Constant(Constant),
    Formula(Expr),
    /// A variable, or a constant with its value.
    Term(Typed),
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Scope {
    pub(super) names: BTreeMap<String, Meaning>,
    pub(super) labels: BTreeMap<String, Expr>,
    /// In the order of their declaration.
    pub(super) constants: Vec<Span>,
}

impl Scope {
    /// With the `settings`, as in `n=3,p=1/2`, in place of those constants' own values.
    pub(crate) fn new(definitions: &[&Definitions], settings: Option<&str>) -> Result<Self> {
        let mut scope = Self::default();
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
        settings.iter().try_for_each(|text| scope.set(text))?;
        scope.evaluate_constants();
        Ok(scope)
    }

    pub(super) fn declare(&mut self, name: &Span, meaning: Meaning) -> Result<()> {
        match self.names.insert(name.text().to_owned(), meaning) {
            Some(_) => Err(taken("constant, formula or variable", name)),
            None => Ok(()),
        }
    }

    fn set(&mut self, text: &str) -> Result<()> {
        let in_setting =
            |error: Error| error.reworded(|fault| Message::of("in {set}, ").joined(&fault));
        let settings = parse::settings(&Source::of_setting(text)).map_err(in_setting)?;
        for (place, (name, value)) in settings.iter().enumerate() {
            if settings[..place].iter().any(|(earlier, _)| earlier.text() == name.text()) {
                return Err(in_setting(name.invalid("this constant is set twice; keep one value")));
            }
            let Some(Meaning::Constant(constant)) = self.names.get_mut(name.text()) else {
                let known = self.constants.iter().map(Span::text);
                return Err(in_setting(name.unknown("constant", name.text(), known)));
            };
            constant.value = Some(value.clone());
        }
        Ok(())
    }

    /// A constant without a value stays as it is, and is an error only where it is needed.
    fn evaluate_constants(&mut self) {
        let mut terms = 0;
        for name in self.constants.clone() {
            let mut compiler = super::Compiler::new(self);
            compiler.terms = terms;
            let value = compiler.name(&name);
            terms = compiler.terms;
            if let Ok(value) = value {
                self.names.insert(name.text().to_owned(), Meaning::Term(value));
            }
        }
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
