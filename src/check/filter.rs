//! Filters, which make one value of those in some states.

use super::{Checker, figures};
use crate::analysis::sum;
use crate::error::Result;
use crate::language::syntax::{Filter, Reduction};
use crate::language::{Compiler, RealTerm, Span, Term, Typed};
use crate::message::grouped;
use crate::number::Quantity;

impl Checker<'_> {
    pub(super) fn filter(
        &self,
        filter: &Filter,
        span: &Span,
        compiler: &mut Compiler,
    ) -> Result<Typed> {
        let among = self.filtered(filter, span, compiler)?;
        let only = if let [only] = among[..] { Some(only) } else { None };
        let operand = compiler.compile_for(only, &filter.operand)?;
        let at = &filter.operand.span;
        let truth = |holds: bool| Typed::Truth(Term::Constant(holds.into()));
        Ok(match (filter.reduction, operand) {
            (Reduction::Count, operand) => {
                Typed::Whole(Term::Constant(self.count(&operand.truth(at)?, &among)? as i64))
            }
            (Reduction::ForAll, operand) => {
                truth(self.count(&operand.truth(at)?, &among)? == among.len())
            }
            (Reduction::Exists, operand)
            | (Reduction::First | Reduction::State, operand @ Typed::Truth(_)) => {
                truth(self.count(&operand.truth(at)?, &among)? > 0)
            }
            (reduction, operand) => {
                let is_whole =
                    matches!(operand, Typed::Whole(_)) && reduction != Reduction::Average;
                let figure = reduce(reduction, self.figures(&operand.real(at)?, &among)?);
                match figure.as_fraction().filter(|_| is_whole) {
                    Some(whole) => Typed::Whole(
                        Typed::Real(RealTerm::Constant(whole.clone().into())).whole(span)?,
                    ),
                    None => Typed::Real(RealTerm::Figures([figure].into(), span.clone())),
                }
            }
        })
    }

    /// The states whose values count.
    fn filtered(
        &self,
        filter: &Filter,
        span: &Span,
        compiler: &mut Compiler,
    ) -> Result<Vec<usize>> {
        let (among, span): (Vec<_>, _) = match &filter.states {
            Some(states) => (self.set(states, compiler)?.members().collect(), &states.span),
            None => (self.wanted(None).collect(), span),
        };
        match (filter.reduction, among.len()) {
            (Reduction::Count | Reduction::Sum | Reduction::ForAll | Reduction::Exists, _) => Ok(among),
            (_, 0) => Err(span.invalid("no state satisfies this, so the filter has no value")),
            (Reduction::State, count @ 2..) => Err(span.invalid(format!(
                "{} states satisfy this, and the filter needs just one; ask for their min, max or avg",
                grouped(count)
            ))),
            (Reduction::First, _) => {
                Ok(among.into_iter().min_by(|&a, &b| self.subject.states.compare(a, b)).into_iter().collect())
            }
            _ => Ok(among),
        }
    }
}

fn reduce(reduction: Reduction, figures: Vec<Quantity>) -> Quantity {
    match reduction {
        _ if figures.is_empty() => Quantity::exact(0.into()),
        Reduction::Min => figures::least(&figures),
        Reduction::Max => figures::greatest(&figures),
        Reduction::Average => sum(&figures).over(&Quantity::exact(figures.len().into())),
        _ => sum(&figures),
    }
}
