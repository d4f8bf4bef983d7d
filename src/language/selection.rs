//! The states that a flag's conditions stand for.

use std::sync::Arc;

use super::syntax::Expr;
use super::{Compiler, Oracle, Scope, Source, Span, States, Term, Typed, parse};
use crate::chain::Conditions;
use crate::error::Result;

/// They may name the labels that are `built_in`, too.
pub(super) fn conditions(
    scope: &Scope,
    states: &Arc<States>,
    built_in: &[(String, Vec<usize>)],
) -> Conditions {
    let selector =
        Selector { scope: scope.clone(), states: Arc::clone(states), built_in: built_in.to_vec() };
    Conditions(Arc::new(move |text| selector.select(text)))
}

struct Selector {
    scope: Scope,
    states: Arc<States>,
    built_in: Vec<(String, Vec<usize>)>,
}

impl Selector {
    /// The states that satisfy any of a list of conditions, ascending.
    fn select(&self, text: &str) -> Result<Vec<usize>> {
        let mut compiler = Compiler::new(&self.scope).asking(self);
        let mut conditions = Vec::new();
        for parts in parse::selection(&Source::of_setting(text))? {
            let parts = parts.iter().map(|part| compiler.truth(part));
            conditions.push(Term::all(parts.collect::<Result<Vec<_>>>()?));
        }
        Ok(self.states.satisfying(&Term::any(conditions))?.members().collect())
    }
}

impl Oracle for Selector {
    fn label(&self, name: &Span, _: &mut Compiler) -> Option<Result<Typed>> {
        let (_, members) = self.built_in.iter().find(|(known, _)| known == name.text())?;
        Some(Ok(Typed::Truth(Term::Member(self.states.set_of(members)))))
    }

    fn label_names(&self) -> Vec<String> {
        self.built_in.iter().map(|(name, _)| name.clone()).collect()
    }

    fn answer(&self, expr: &Expr, _: &mut Compiler) -> Result<Typed> {
        Err(expr.span.invalid("only {!check} takes an operator"))
    }
}
