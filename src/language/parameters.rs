//! The values that a model is given from outside: by a table of parameters, and by settings.

use std::collections::BTreeSet;

use super::lookup::Lookups;
use super::syntax::{Expr, Kind};
use super::{Source, Span, parse};
use crate::error::{Error, Result};
use crate::message::{Message, grouped, nearest, quoted};
use crate::number::{Fraction, Number};

/// The name of the steps taken so far, in a table's formulas.
pub(crate) const STEP: &str = "step";

/// A line of a table of parameters.
#[derive(Clone, Debug)]
pub(crate) struct Parameter {
    pub(crate) name: Span,
    pub(crate) value: Option<Expr>,
    pub(crate) low: Option<Expr>,
    pub(crate) high: Option<Expr>,
    pub(crate) distribution: Option<Expr>,
}

/// `NAME=VALUE`, `NAME=FROM:TO` or `NAME=FROM:BY:TO`.
#[derive(Clone, Debug)]
pub(crate) struct Setting {
    pub(crate) name: Span,
    pub(crate) parts: Vec<Expr>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Parameters {
    pub(crate) table: Vec<Parameter>,
    /// They win over the table, and a later one over an earlier.
    pub(crate) settings: Vec<(Span, Expr)>,
    pub(crate) lookups: Lookups,
}

impl Setting {
    pub(crate) fn parse(text: &str) -> Result<Vec<Self>> {
        parse::settings(&Source::of_setting(text)).map_err(in_setting)
    }

    /// Each of them must be the only value of its name.
    pub(crate) fn single(settings: Vec<Self>) -> Result<Vec<(Span, Expr)>> {
        let mut names = BTreeSet::new();
        let single = settings.into_iter().map(|Self { name, mut parts }| {
            if parts.len() > 1 || !names.insert(name.text().to_owned()) {
                return Err(in_setting(
                    name.invalid("this has several values; keep one, or ask {!sweep}"),
                ));
            }
            Ok((name, parts.remove(0)))
        });
        single.collect()
    }

    /// Those of a range, whose ends are included. `value` gives that of an expression.
    pub(crate) fn values(
        &self,
        most: usize,
        value: impl Fn(&Expr) -> Result<Fraction>,
    ) -> Result<Vec<Expr>> {
        let [from, by, to] = match &self.parts[..] {
            [only] => return Ok(vec![only.clone()]),
            [from, to] => [value(from)?, Fraction::ONE, value(to)?],
            [from, by, to] => [value(from)?, value(by)?, value(to)?],
            parts => {
                return Err(in_setting(parts[3].span.invalid("a range is FROM:TO or FROM:BY:TO")));
            }
        };
        if self.parts.len() == 2 && !(&to - &from).is_int() {
            return Err(in_setting(
                self.name
                    .invalid("steps of 1 do not lead to the end of this range; write FROM:BY:TO"),
            ));
        }
        let steps = (!by.is_zero()).then(|| ((to - &from) / &by).floor());
        let Some(steps) = steps.filter(|steps| *steps >= 0.into()) else {
            return Err(in_setting(
                self.name.invalid("this range is empty; write FROM:TO or FROM:BY:TO"),
            ));
        };
        let Some(steps) = usize::try_from(steps).ok().filter(|&steps| steps < most) else {
            let fault =
                Error::limit(format!("this range is past the limit of {} points", grouped(most)));
            return Err(in_setting(self.name.mark(fault)));
        };
        let values = (0..=steps).map(|step| Number::compact(&from + &by * Fraction::from(step)));
        Ok(values.map(|value| Expr::number(&value, &self.parts[0].span)).collect())
    }
}

pub(super) fn in_setting(error: Error) -> Error {
    error.reworded(|fault| Message::of("in {set}, ").joined(&fault))
}

impl Parameters {
    /// With some more settings.
    pub(crate) fn with(&self, settings: impl IntoIterator<Item = (Span, Expr)>) -> Self {
        let mut changed = self.clone();
        changed.settings.extend(settings);
        changed
    }

    pub(crate) fn names(&self) -> impl Iterator<Item = &Span> {
        let declared = self.table.iter().map(|parameter| &parameter.name);
        declared.chain(self.settings.iter().map(|(name, _)| name))
    }

    pub(crate) fn name_set(&self) -> BTreeSet<String> {
        self.names().map(|name| name.text().to_owned()).collect()
    }

    /// Refuses a setting that has no effect on the `mentioned` names.
    pub(crate) fn check_used(&self, mentioned: BTreeSet<String>) -> Result<()> {
        let used = self.behind(mentioned);
        let mut set = self.settings.iter().map(|(name, _)| name);
        // A table of scenarios serves many questions, and may set what one of them does not use.
        let is_idle = |name: &&Span| {
            !used.contains(name.text()) && (name.file().is_none() || !self.declares(name.text()))
        };
        let Some(name) = set.find(is_idle) else { return Ok(()) };
        let near = nearest(name.text(), used.iter().map(Into::into));
        let hint = near
            .map_or("leave it out".to_owned(), |near| format!("did you mean {}?", quoted(&near)));
        let error = name.invalid(format!("no formula uses {}; {hint}", quoted(name.text())));
        Err(if name.file().is_none() { in_setting(error) } else { error })
    }

    pub(crate) fn declares(&self, name: &str) -> bool {
        self.table.iter().any(|parameter| parameter.name.text() == name)
    }

    pub(crate) fn value(&self, name: &str) -> Option<&Expr> {
        let set = self.settings.iter().rfind(|(own, _)| own.text() == name).map(|(_, value)| value);
        set.or_else(|| self.table.iter().find(|own| own.name.text() == name)?.value.as_ref())
    }

    /// Some names, with all that their values are made of.
    pub(crate) fn behind(&self, mut names: BTreeSet<String>) -> BTreeSet<String> {
        let mut pending: Vec<_> = names.iter().cloned().collect();
        while let Some(name) = pending.pop() {
            let further = self.value(&name).map(Expr::names).unwrap_or_default();
            pending.extend(further.into_iter().filter(|further| names.insert(further.clone())));
        }
        names
    }
}

impl Expr {
    /// The whole of a text.
    pub(crate) fn parse(source: &std::sync::Arc<Source>) -> Result<Self> {
        parse::formula(source)
    }

    /// A number that stands for the text at `span`.
    pub(crate) fn number(value: &Number, span: &Span) -> Self {
        let value = value.to_fraction();
        let whole = i64::try_from(value.numerator()).ok().filter(|_| value.is_int());
        Self { kind: whole.map_or(Kind::Real(value), Kind::Whole), span: span.clone() }
    }

    /// Those of constants, variables and formulas that it is written with.
    pub(crate) fn names(&self) -> BTreeSet<String> {
        parse::names(&self.span, &self.kind)
    }
}
