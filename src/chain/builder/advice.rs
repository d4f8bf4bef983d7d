//! What weights that are no probabilities look like, and which setting fits them.
//!
//! Wrong advice turns a refusal into a wrong number, so a setting is offered only to weights that
//! look like what it means.

use super::sums::Sums;
use super::{Amounts, Options};
use crate::message::Warning;
use crate::number::Number;

/// How far rounding may be taken to have moved a sum.
pub(super) const NEAR: f64 = 0.02;

impl Sums<'_> {
    /// For a row whose sum is wrong.
    pub(super) fn remedy(&self, is_close: bool, has_repeat: bool) -> &'static str {
        let Options { transpose, substochastic, are_choices, amounts, .. } = self.options;
        let none_over = (0..self.rows.count()).all(|row| self.share(row) <= 1.0 + 1e-9);
        let may_be_rates =
            !are_choices && self.entries().all(|(from, to, _)| from != to) && self.fitting() < 0.5;
        let are_counts = self.entries().all(|(.., weight)| weight.to_f64().fract() == 0.0);
        match amounts {
            Amounts::Missing | Amounts::Weights if substochastic => {
                "use {normalize} in place of {substochastic} if the entries are counts or weights"
            }
            Amounts::Missing if self.are_doors() => {
                "the edges have no weights and none leads back, as in a list of rooms and doors; \
                 use {undirected} if each leads both ways, or give each edge its probability"
            }
            Amounts::Missing => {
                "the edges have no weights; use {normalize} if each line counts alike"
            }
            Amounts::Rates if may_be_rates => "the entries are headed as rates, so use {rates}",
            _ if self.columns_are_stochastic() && transpose => {
                "the rows as written do, so leave out {transpose}"
            }
            _ if self.columns_are_stochastic() => "the columns do sum to that, so use {transpose}",
            Amounts::Weights => "use {normalize} if the entries are counts or weights",
            _ if has_repeat && !are_counts => "keep one of the two, or correct them",
            _ if substochastic => {
                "{substochastic} needs sums of at most 1, so correct it, or write percentages \
                 with %"
            }
            _ if none_over && is_close => {
                "rounding does not explain that, so correct it, or use {substochastic} if the \
                 missing mass is the exit, or {normalize} to scale it up"
            }
            _ if none_over && may_be_rates => {
                "if the entries are rates, use {rates}; if they are probabilities \
                 and the missing mass is the exit, use {substochastic}"
            }
            _ if none_over => "correct it, or use {substochastic} if the missing mass is the exit",
            _ if self.fitting() >= 0.5 && !are_counts => "correct it, since other rows do",
            _ if may_be_rates => {
                "if the entries are rates, use {rates}; if they are counts or weights, use \
                 {normalize}"
            }
            _ => "correct it, or use {normalize} if the entries are counts or weights",
        }
    }

    /// What else the entries may be, once every row is divided by its sum as asked.
    pub(super) fn doubt(&self, is_generator: bool) -> Option<Warning> {
        if is_generator {
            return Some(Warning::new(
                "the entries are rates; with {normalize} a step is one jump, so the figures count \
                 jumps, not time; {rates} gives the time",
            ));
        }
        (self.options.amounts == Amounts::Missing && !self.options.undirected && self.are_doors())
            .then(|| Warning::new("each edge leads one way; if they are doors, use {undirected}"))
    }

    /// The rows of the states that are not absorbing.
    fn moving(&self) -> impl Iterator<Item = usize> + Clone {
        (0..self.rows.count()).filter(|&row| self.rows.row(row).any(|(to, _)| to != row))
    }

    fn entries(&self) -> impl Iterator<Item = (usize, usize, &Number)> {
        self.moving().flat_map(|from| self.rows.row(from).map(move |(to, w)| (from, to, w)))
    }

    /// The share of those rows whose sum is right.
    fn fitting(&self) -> f64 {
        let fitting = self.moving().filter(|&row| is_near(self.share(row), 1.0)).count();
        fitting as f64 / self.moving().count().max(1) as f64
    }

    /// Whether each edge is listed once, and never its reverse.
    fn are_doors(&self) -> bool {
        let leads = |from, to: usize| self.rows.columns(from).binary_search(&(to as u32)).is_ok();
        !self.options.are_choices
            && self.entries().all(|(from, to, _)| !leads(to, from))
            && self.moving().all(|row| self.rows.repeat(row).is_none())
    }

    /// Where all entries are 1, that only says that no state has two ways in.
    fn columns_are_stochastic(&self) -> bool {
        let mut sums = vec![0.0; self.rows.count()];
        for (_, column, weight) in self.rows.entries() {
            sums[column] += weight.to_f64();
        }
        let fits = |sum: f64, whole| sum == 0.0 || is_near(sum, whole);
        [1.0, 100.0].into_iter().any(|whole| sums.iter().all(|&sum| fits(sum, whole)))
            && !(0..self.rows.count()).all(|row| fits(self.share(row), 1.0))
            && self.entries().any(|(.., weight)| weight.to_f64() != 1.0)
    }
}

pub(super) fn is_near(sum: f64, whole: f64) -> bool {
    (sum / whole - 1.0).abs() <= NEAR + 1e-12
}
