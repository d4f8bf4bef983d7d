//! Which parameter matters most to the figure that was asked for.

use std::fmt;
use std::iter::once;

use serde::Serialize;

use super::{Findings, Solve};
use crate::error::{Error, Result};
use crate::language::Span;
use crate::language::syntax::Expr;
use crate::number::{Ball, Fraction, Number, Quantity, Real, Wide};
use crate::parallel;
use crate::report::figure::Figure;
use crate::report::page::Page;
use crate::report::run::Run;
use crate::study::derivative;

#[derive(Debug, Serialize)]
pub(super) struct ByParameter {
    #[serde(serialize_with = "crate::report::bounds::without_zeros")]
    sensitivity: Vec<Effect>,
    sensitivity_of: &'static str,
    #[serde(skip)]
    figure: String,
}

/// It has no figures where the answer jumps, and no elasticity where the answer is 0.
#[derive(Debug, Serialize)]
struct Effect {
    parameter: String,
    derivative: Option<Quantity>,
    elasticity: Option<Quantity>,
    derivative_error: Option<Quantity>,
    elasticity_error: Option<Quantity>,
}

impl ByParameter {
    pub(super) fn new(
        request: &Solve,
        run: &Run,
        free: Vec<(Span, Fraction)>,
        base: &Findings,
    ) -> Result<Self> {
        let asked = base.figures().into_iter().find(|figure| figure.is_asked);
        let Some(Figure { key, value: figure, .. }) = asked.filter(|own| !own.value.is_infinite())
        else {
            return Err(Error::invalid(
                "the answer is not finite, so it has no {sensitivity}; add the walk's other endings to {to}, or a {horizon}",
            ));
        };
        run.stage("finding what matters");
        let nearby = request.without_extras();
        let mut effects = parallel::map(free, |(name, value)| {
            let figure_at = |value: Fraction| {
                let setting = (name.clone(), Expr::number(&Number::from_fraction(value), &name));
                let found =
                    nearby.find(&mut run.at(run.what_if.parameters.with([setting]))).ok()?;
                Some(found.figures().into_iter().find(|own| own.key == key)?.value)
            };
            Effect::new(name.text(), derivative((&value, &figure), figure_at), &value, &figure)
        });
        run.host.check_cancelled()?;
        let size = |effect: &Effect| effect.elasticity.as_ref().map_or(f64::NAN, Quantity::log10);
        effects.sort_by(|a, b| {
            size(a).is_nan().cmp(&size(b).is_nan()).then(size(b).total_cmp(&size(a)))
        });
        Ok(Self { sensitivity: effects, sensitivity_of: key.0, figure: key.words() })
    }

    pub(super) fn write(&self, page: &mut Page) -> fmt::Result {
        let style = page.style;
        writeln!(
            page,
            "\nAn elasticity is the change of the {}, in percent, if a parameter grows by 1%.",
            self.figure
        )?;
        let header = ["parameter", "elasticity", "derivative"].map(String::from).into();
        let lines =
            self.sensitivity.iter().map(|Effect { parameter, elasticity, derivative, .. }| {
                let shown = |figure: &Option<Quantity>| {
                    figure.as_ref().map_or("none".to_owned(), |own| style.brief(own))
                };
                vec![parameter.clone(), shown(elasticity), shown(derivative)]
            });
        page.table(1, &once(header).chain(lines).collect::<Vec<_>>())
    }
}

impl Effect {
    fn new(
        parameter: &str,
        slope: Option<Ball<Wide>>,
        value: &Fraction,
        figure: &Quantity,
    ) -> Self {
        let figure = figure.to_rounded();
        let inverse =
            figure.to_wide().and_then(|own| Ball::new(own, figure.error_bound()).reciprocal());
        let share = slope.as_ref().zip(inverse).map(|(slope, inverse)| {
            slope.times(&inverse).times(&Ball::new(value.to_wide(), 1e-15))
        });
        let [(derivative, derivative_error), (elasticity, elasticity_error)] =
            [slope, share].map(|ball| {
                ball.map(Ball::into_result)
                    .map(|(own, error)| (own, Quantity::rounded(error, 0.0)))
                    .unzip()
            });
        Self {
            parameter: parameter.to_owned(),
            derivative,
            elasticity,
            derivative_error,
            elasticity_error,
        }
    }
}
