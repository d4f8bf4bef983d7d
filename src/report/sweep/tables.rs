//! A model's sweep as CSV and as text.

use std::fmt::{self, Write};
use std::iter::once;
use std::path::Path;

use super::plan::Value;
use super::point::{Point, Ranking};
use super::study::{Study, Summary};
use crate::format::long_table_output;
use crate::host::Output;
use crate::message::{counted, grouped};
use crate::number::rounded_up;
use crate::report::figure::Key;
use crate::report::page::{Facts, Page, Style, at_most};

/// The most points and figures that the text lists.
const MOST_POINTS: usize = 200;
const MOST_FIGURES: usize = 6;

/// Those of a line that are still to be filled.
struct Cells<'a>(std::slice::IterMut<'a, String>);

impl Cells<'_> {
    /// Fills the next, if there is one, with all the digits of a value.
    fn put(&mut self, value: Option<impl fmt::Display>) {
        if let Some(cell) = self.0.next() {
            cell.clear();
            value.into_iter().for_each(|value| _ = write!(cell, "{value:#}"));
        }
    }
}

impl Study {
    /// The headings of the columns that say which point a line is.
    fn labels(&self) -> Vec<&'static str> {
        let last = &self.points[self.points.len() - 1];
        let labels = [
            ("scenario", last.scenario.is_some()),
            ("draw", last.draw.is_some()),
            ("varied", last.varied.is_some()),
            ("end", last.end.is_some()),
        ];
        labels.into_iter().filter(|own| own.1).map(|own| own.0).collect()
    }

    fn has_failures(&self) -> bool {
        self.points.iter().any(|point| point.answer.0.failure().is_some())
    }

    /// A line for each point, and a column for each parameter and each figure.
    pub(super) fn table(&self, file: &Path) -> Output<'_> {
        let (labels, has_failures) = (self.labels(), self.has_failures());
        let mut header: Vec<_> = labels.iter().map(|&label| label.to_owned()).collect();
        header.extend(
            self.points[0].parameters.0.iter().cloned().chain(self.keys.iter().map(Key::path)),
        );
        header.extend(self.ratio.iter().flat_map(|_| ["dominated", "ratio"]).map(String::from));
        header.extend(once("error_bound").chain(has_failures.then_some("error")).map(String::from));
        long_table_output(file, header, &self.points, move |before, point, cells| {
            let mut cells = Cells(cells.iter_mut());
            labels.iter().for_each(|label| cells.put(Some(point.label(label))));
            for (place, value) in point.parameters.1.iter().enumerate() {
                // The scenarios of a draw share its values, which are slow to print.
                match (before.map(|own| &own.parameters.1[place]), value) {
                    (Some(Value::Drawn(same)), Value::Drawn(own)) if same == own => {
                        _ = cells.0.next()
                    }
                    _ => cells.put(Some(value)),
                }
            }
            self.keys.iter().for_each(|key| cells.put(point.figure(key)));
            let standing = point.standing.as_ref();
            let ratio = standing.and_then(|own| own.ratio.as_ref());
            if self.ratio.is_some() {
                cells.put(standing.map(|own| own.dominated));
                cells.put(ratio);
            }
            let figures = point.figures.iter().map(|own| &own.value).chain(ratio);
            let bound = figures.map(|own| own.error_bound()).reduce(f64::max);
            // Printing may round the bound down by a two-hundredth.
            cells.put(bound.map(|own| format!("{:.2e}", own * 1.006)));
            cells.put(
                point.answer.0.failure().map(|own| own.message().spelled(|own| own.to_string())),
            );
        })
    }

    fn shown_keys(&self) -> Vec<&Key> {
        match &self.ratio {
            Some(keys) => keys.iter().collect(),
            None => self.asked.iter().take(MOST_FIGURES).collect(),
        }
    }

    pub(super) fn write(&self, page: &mut Page) -> fmt::Result {
        if self.summary.is_empty() { self.write_points(page) } else { self.write_summary(page) }?;
        writeln!(page)?;
        let mut facts = Facts::default();
        facts.maybe(
            "Ratio",
            self.ratio.as_ref().map(|[cost, effect]| {
                format!("the added {} for each added unit of {}", cost.words(), effect.words())
            }),
        );
        facts.maybe(
            "Draws",
            self.seed.map(|seed| {
                format!("{}, with the seed {seed}", grouped(self.points.len() / self.summary.len()))
            }),
        );
        let keys = self.shown_keys();
        let figures =
            self.points.iter().flat_map(|point| keys.iter().filter_map(|key| point.figure(key)));
        let bound = figures.map(|figure| figure.error_bound()).fold(0.0, f64::max);
        let label = if self.seed.is_some() { "Error of the arithmetic" } else { "Relative error" };
        facts.maybe(label, (bound > 0.0).then(|| at_most(rounded_up(bound, 2))));
        page.summary(facts)
    }

    fn write_points(&self, page: &mut Page) -> fmt::Result {
        let (style, labels, keys) = (page.style, self.labels(), self.shown_keys());
        let names = &self.points[0].parameters.0;
        let is_tornado = labels.contains(&"varied");
        let mut header: Vec<_> = labels.iter().map(|&label| label.to_owned()).collect();
        header.extend(if is_tornado { vec!["value".to_owned()] } else { names.to_vec() });
        header.extend(
            keys.iter().map(|key| key.words()).chain(self.ratio.iter().map(|_| "ratio".to_owned())),
        );
        let line = |point: &Point| {
            let mut cells: Vec<_> = labels.iter().map(|label| point.label(label)).collect();
            let values = names.iter().zip(&point.parameters.1);
            cells.extend(
                values
                    .filter(|own| !is_tornado || Some(own.0) == point.varied.as_ref())
                    .map(|own| own.1.to_string()),
            );
            if is_tornado && point.varied.is_none() {
                cells = point
                    .scenario
                    .iter()
                    .cloned()
                    .chain(["base", "", ""].map(String::from))
                    .collect();
            }
            cells.extend(keys.iter().map(|key| {
                point.figure(key).map_or("no answer".to_owned(), |own| style.brief(own))
            }));
            cells.extend(point.standing.iter().map(|own| own.shown(style)));
            cells
        };
        let lines = self.points.iter().take(MOST_POINTS).map(line);
        page.table(labels.len(), &once(header).chain(lines).collect::<Vec<_>>())?;
        page.more(self.points.len().saturating_sub(MOST_POINTS), "further point")
    }

    fn write_summary(&self, page: &mut Page) -> fmt::Result {
        let (style, has_scenarios) = (page.style, self.summary[0].scenario.is_some());
        let header = ["scenario", "figure", "mean", "standard deviation", "2.5%", "97.5%", "ratio"];
        let mut rows: Vec<Vec<_>> = vec![
            header[..6 + usize::from(self.ratio.is_some())]
                .iter()
                .map(|&own| own.to_owned())
                .collect(),
        ];
        for Summary { scenario, draws, mean, standard_deviation, low, high, standing } in
            &self.summary
        {
            for (place, key) in self.shown_keys().into_iter().enumerate() {
                let mut name = scenario.clone().filter(|_| place == 0).unwrap_or_default();
                if place == 0 && draws * self.summary.len() < self.points.len() {
                    write!(name, " ({})", counted(*draws, "draw"))?;
                }
                let figures = [mean, standard_deviation, low, high]
                    .map(|own| own.get(key).map(|own| style.brief(own)).unwrap_or_default());
                let ratio = standing.iter().filter(|_| place == 0).map(|own| own.shown(style));
                rows.push([name, key.words()].into_iter().chain(figures).chain(ratio).collect());
            }
        }
        if !has_scenarios {
            rows.iter_mut().for_each(|row| _ = row.remove(0));
        }
        page.table(1 + usize::from(has_scenarios), &rows)
    }
}

impl Point {
    fn label(&self, heading: &str) -> String {
        let label = match heading {
            "scenario" => self.scenario.clone(),
            "draw" => self.draw.map(|draw| draw.to_string()),
            "varied" => self.varied.clone(),
            _ => self.end.map(str::to_owned),
        };
        label.unwrap_or_default()
    }
}

impl Ranking {
    fn shown(&self, style: Style) -> String {
        let none = if self.dominated { "dominated" } else { "cheapest" };
        self.ratio.as_ref().map_or(none.to_owned(), |ratio| style.brief(ratio))
    }
}
