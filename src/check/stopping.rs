//! Where no property needs a walk to go on, so that exploring may stop.

use crate::language::syntax::{Earning, Expr, Kind, Measure, Path, Temporal};
use crate::language::{Compiler, Scope, Term};

/// `None` unless each property is one operator, about what happens until some condition holds.
pub(crate) fn stopping_condition<'a>(
    properties: impl Iterator<Item = &'a Expr>,
    scope: &Scope,
) -> Option<Term> {
    let mut compiler = Compiler::new(scope);
    let ends: Vec<_> =
        properties.map(|property| end_of(property, &mut compiler)).collect::<Option<_>>()?;
    (!ends.is_empty()).then(|| Term::all(ends))
}

/// Without an oracle, a condition that has an operator in it does not compile.
fn end_of(property: &Expr, compiler: &mut Compiler) -> Option<Term> {
    let Kind::Operator(operator) = &property.kind else { return None };
    if let Some((_, threshold)) = &operator.threshold {
        compiler.amount(threshold).ok()?;
    }
    match &operator.measure {
        Measure::Reward(_, Earning::Until(target)) => compiler.truth(target).ok(),
        Measure::Chance(Expr { kind: Kind::Path(path), .. }) => end_of_path(path, compiler),
        _ => None,
    }
}

fn end_of_path(path: &Path, compiler: &mut Compiler) -> Option<Term> {
    if path.window.from.is_some() {
        return None;
    } else if let Some(end) = &path.window.to {
        compiler.amount(&end.time).ok()?;
    }
    let right = compiler.truth(&path.right).ok()?;
    let left = path.left.as_ref().map(|left| compiler.truth(left)).transpose().ok()?;
    match path.temporal {
        Temporal::Next => None,
        Temporal::Eventually | Temporal::Until | Temporal::WeakUntil => {
            Some(Term::any([right].into_iter().chain(left.map(Term::negated))))
        }
        Temporal::Always | Temporal::Release => {
            Some(Term::any([right.negated()].into_iter().chain(left)))
        }
    }
}
