//! What a run knows of its model's parameters.

use std::collections::BTreeSet;
use std::sync::Arc;

use crate::chain::Chain;
use crate::error::Result;
use crate::format::Template;
use crate::language::syntax::{self, Definitions, Type};
use crate::language::{Formulas, Parameters, Span};
use crate::number::Fraction;

/// A model that has no numbers until its parameters have values. Many runs can share it.
#[derive(Clone)]
pub(super) enum Parametric {
    Rules(Arc<syntax::Model>),
    Template(Arc<Template>),
}

pub(super) type ChainAt = dyn Fn(usize) -> Result<Chain> + Send + Sync;

#[derive(Default)]
pub(super) struct WhatIf {
    pub(super) parameters: Parameters,
    /// The parameters come from a sweep or the like, and not from the request.
    pub(super) are_given: bool,
    /// Nobody reads this run's report by itself, so it has only what was asked for.
    pub(super) is_a_point: bool,
    pub(super) model: Option<Parametric>,
    /// The names that the files have used so far.
    pub(super) mentioned: BTreeSet<String>,
    /// Whether the command can follow what changes with time.
    pub(super) may_change: bool,
    /// The chain of each step, if they differ.
    pub(super) chain_at: Option<Box<ChainAt>>,
    /// The chain with every transition that some values of the parameters may give it.
    pub(super) skeleton: Option<Chain>,
}

impl WhatIf {
    /// The same model, with other parameters.
    pub(super) fn at(&self, parameters: Parameters) -> Self {
        Self {
            parameters,
            are_given: true,
            is_a_point: true,
            model: self.model.clone(),
            ..Self::default()
        }
    }

    pub(super) fn definitions(&self) -> &Definitions {
        static NONE: Definitions = Definitions::NONE;
        match &self.model {
            Some(Parametric::Rules(rules)) => &rules.definitions,
            _ => &NONE,
        }
    }

    /// Those that a formula may use.
    pub(super) fn names(&self) -> BTreeSet<String> {
        &self.parameters.name_set() | &self.definitions().constant_names()
    }

    pub(super) fn formulas(&self) -> Result<Formulas> {
        Formulas::new(self.definitions(), &self.parameters)
    }

    /// Once all files are read, refuses a setting that none of them had a use for.
    pub(super) fn check(&self) -> Result<()> {
        self.parameters.check_used(self.mentioned.clone())
    }

    /// The real numbers that the model rests on, and that rest on no others.
    pub(super) fn free(&self) -> Result<Vec<(Span, Fraction)>> {
        let constants = &self.definitions().constants;
        let used = self.parameters.behind(self.mentioned.clone());
        let (formulas, mut seen) = (self.formulas()?, BTreeSet::new());
        let names = constants.iter().map(|constant| &constant.name).chain(self.parameters.names());
        let free = names
            .filter(|name| used.contains(name.text()) && seen.insert(name.text()))
            .filter_map(|name| {
                let constant =
                    constants.iter().find(|constant| constant.name.text() == name.text());
                let value = self
                    .parameters
                    .value(name.text())
                    .or(constant.and_then(|own| own.value.as_ref()))?;
                let is_free =
                    value.names().is_empty() && constant.is_none_or(|own| own.kind == Type::Double);
                let amount = formulas.named(name.text()).filter(|_| is_free)?;
                Some((name.clone(), amount.precisely().ok()?.clone()))
            });
        Ok(free.collect())
    }
}
