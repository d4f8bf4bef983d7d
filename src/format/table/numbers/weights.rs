//! A chain's weights, from the cells of a matrix or of a list.

use std::collections::HashMap;

use crate::chain::builder::{Options, check_bulk};
use crate::chain::{Chain, Names, Sparse};
use crate::error::{Error, Result};
use crate::format::Account;
use crate::format::listing::Listing;
use crate::format::table::cells::{Grid, GridRow, Separator};
use crate::format::table::spelling::{self, Spelling};
use crate::format::template::{Cell, Entry, Template};
use crate::language::syntax::Expr;
use crate::message::{Message, Warning, and_more, counted, quoted};
use crate::number::{Fraction, Number};

pub(super) struct Weights<'a> {
    pub(super) listing: Listing,
    spelling: Spelling,
    /// The entries that stand for the rest of their row.
    rests: Vec<usize>,
    /// The entries that hold formulas, and whether those are of mean times.
    formulas: Vec<(usize, &'a Expr)>,
    are_means: bool,
    /// The entries that seem to be left over from a subtraction, by their number, row and column.
    residues: Vec<(usize, GridRow<'a>, usize)>,
}

impl<'a> Weights<'a> {
    pub(super) fn new(spelling: Spelling) -> Self {
        let (listing, rests, formulas, residues) = Default::default();
        Self { listing, spelling, rests, formulas, are_means: false, residues }
    }

    /// Adds the transition whose weight stands in this column. Without one, it weighs 1.
    pub(super) fn push(
        &mut self,
        row: GridRow<'a>,
        column: Option<usize>,
        from: usize,
        to: usize,
    ) -> Result<()> {
        let mut weight = Number::ONE;
        if let Some(column) = column {
            weight = match row.number(column, &self.spelling) {
                Err(_) if row.get(column).is_some_and(spelling::is_rest) => {
                    self.rests.push(self.listing.len());
                    Number::ZERO
                }
                number => number?,
            };
            self.formulas.extend(row.formula(column).map(|formula| (self.listing.len(), formula)));
            if is_residue(&weight) {
                self.residues.push((self.listing.len(), row, column));
            }
        }
        self.listing.push(row.line(), from, to, weight);
        Ok(())
    }

    /// Makes rates of mean times.
    pub(super) fn invert(&mut self, account: &mut Account) -> Result<()> {
        check_bulk(self.listing.entries_mut().map(|(_, weight)| &*weight))?;
        for ([line, ..], weight) in self.listing.entries_mut() {
            if weight.is_zero() || weight.is_negative() {
                let fault = format!("the mean time {} is not positive; correct it", weight.shown());
                return Err(Error::invalid(fault).at_line(line));
            }
            *weight = Number::from_fraction(Fraction::ONE / weight.to_fraction());
        }
        self.residues.clear();
        self.are_means = true;
        account.took("with 1 over each mean time");
        Ok(())
    }

    /// A spreadsheet's residue would be a transition, which can make a time infinite. The `setting`
    /// says that the table is meant as it stands.
    pub(super) fn check_residues(&self, grid: &Grid, setting: Message) -> Result<()> {
        let cells = self
            .residues
            .iter()
            .filter_map(|&(_, row, column)| Some((row, column, row.get(column)?)));
        let is_of_a_sheet = |text: &str| grid.separator == Separator::Sheet || text.contains('E');
        let mut positive = cells.filter(|(.., text)| !text.starts_with('-') && is_of_a_sheet(text));
        let Some((row, column, text)) = positive.next() else { return Ok(()) };
        let doubt = format!(
            "{text} in {} looks like the residue of a formula; round that formula, or add ",
            row.cell_name(column)
        );
        Err(Error::invalid(Message::from(doubt).joined(&setting).and(" if it is a transition")))
    }

    pub(super) fn into_chain(
        mut self,
        count: usize,
        names: Names,
        options: Options,
        account: &mut Account,
    ) -> Result<Chain> {
        if !self.residues.is_empty() {
            self.settle_residues(options, account);
        }
        if !self.rests.is_empty() {
            self.fill_rests(options, account)?;
        }
        if self.formulas.is_empty() {
            return self.listing.into_chain(count, names, options, account);
        }
        account.took(format!("with {}", counted(self.formulas.len(), "formula")));
        account.template = Some(self.into_template(count, names.clone(), options));
        Ok(Chain::new(Sparse::from_parts(vec![0; count + 1], Vec::new(), Vec::new()), names))
    }

    /// Cells with the same text share one formula.
    fn into_template(mut self, count: usize, names: Names, options: Options) -> Template {
        let entry = |([line, from, to], weight): ([usize; 3], &mut Number)| Entry {
            line,
            from,
            to,
            cell: Cell::Fixed(std::mem::take(weight)),
        };
        let mut entries: Vec<_> = self.listing.entries_mut().map(entry).collect();
        self.rests.iter().for_each(|&rest| entries[rest].cell = Cell::Rest);
        let (mut formulas, mut places) = (Vec::new(), HashMap::new());
        for (entry, formula) in self.formulas {
            let place = places.entry(formula.span.text()).or_insert_with(|| {
                formulas.push(formula.clone());
                formulas.len() - 1
            });
            entries[entry].cell = Cell::Formula(*place);
        }
        let options = Options { may_ask: false, ..options };
        Template {
            entries,
            formulas,
            count,
            names,
            options,
            are_means: self.are_means,
            unfolding: None,
        }
    }

    /// A negative one becomes 0, unless it is the diagonal of a row of rates as small as itself.
    fn settle_residues(&mut self, options: Options, account: &mut Account) {
        let mut largest = HashMap::<_, f64>::new();
        for ([_, from, to], weight) in self.listing.entries_mut() {
            let largest = largest.entry(if options.transpose { to } else { from }).or_default();
            *largest = largest.max(weight.to_f64());
        }
        let (mut residues, mut found) = (self.residues.iter().peekable(), [vec![], vec![]]);
        for (entry, ([_, from, to], weight)) in self.listing.entries_mut().enumerate() {
            let Some(&(_, row, column)) = residues.next_if(|(at, ..)| *at == entry) else {
                continue;
            };
            if from == to && (f64::MIN_POSITIVE..1e-12).contains(&largest[&from]) {
                continue;
            }
            found[usize::from(weight.is_negative())].push((row, column));
            if weight.is_negative() {
                *weight = Number::ZERO;
            }
        }
        let fates = ["it counts as a transition, so write 0 if there is none", "it is read as 0"];
        for (cells, fate) in found.iter().zip(fates) {
            if let Some(&(row, column)) = cells.first() {
                let (value, cell) = (row.get(column).unwrap_or(""), row.cell_name(column));
                account.warn(Warning::new(format!(
                    "{value} in {cell}{} looks like the residue of a formula; {fate}",
                    and_more(cells.len())
                )));
            }
        }
    }

    fn fill_rests(&mut self, options: Options, account: &mut Account) -> Result<()> {
        let source = |[_, from, to]: [usize; 3]| if options.transpose { to } else { from };
        let (mut sums, mut is_percent) = (HashMap::<_, Fraction>::new(), false);
        check_bulk(self.listing.entries_mut().map(|(_, weight)| &*weight))?;
        for (place, weight) in self.listing.entries_mut() {
            is_percent |= weight.to_f64() > 1.0;
            *sums.entry(source(place)).or_default() += weight.to_fraction();
        }
        let whole = if is_percent { 100 } else { 1 };
        let mut rests = self.rests.iter().peekable();
        for (entry, (place, weight)) in self.listing.entries_mut().enumerate() {
            if rests.next_if_eq(&&entry).is_some() {
                let fault = match sums.remove(&source(place)) {
                    _ if options.rates && place[1] == place[2] => continue,
                    _ if options.rates => "among rates only the diagonal can; write the number",
                    _ if options.normalize && is_percent => "counts have no rest; write the number",
                    None => "this state has two; write one as a number",
                    // A sum that is too large is for the check of the sums to name.
                    Some(sum) => {
                        *weight = Number::from_fraction(
                            (Fraction::from(whole) - sum).max(Fraction::ZERO),
                        );
                        continue;
                    }
                };
                let error =
                    Error::invalid(format!("'C' stands for the rest of a row, but {fault}"));
                return Err(error.at_line(place[0]));
            }
        }
        let whole = if options.rates { 0 } else { whole };
        account.took(format!("with 'C' for what a row lacks of {whole}"));
        Ok(())
    }
}

/// Whether a number is what 1 − 0.9 − 0.1 leaves in doubles: a small multiple of 2⁻⁶⁰. The fewer
/// its digits, the smaller the multiple must be to show that. A negative one needs no such proof.
fn is_residue(weight: &Number) -> bool {
    let size = weight.to_f64().abs();
    if !(1e-19..1e-13).contains(&size) {
        return false;
    }
    let Some((digits, place)) = weight.printed().filter(|_| !weight.is_negative()) else {
        return weight.is_negative();
    };
    let allowed = (0.5 * 10f64.powi(place)).max(1e-14 * size);
    let is_multiple = |multiple: f64| {
        (size - multiple * (size / multiple).log2().round().exp2()).abs() <= allowed
    };
    let most = match digits {
        ..10 => 0,
        10..100 => 1,
        100..1000 => 3,
        _ => 63,
    };
    (1..=most).step_by(2).any(|multiple| is_multiple(multiple.into()))
}

/// A missing value or a formula that failed must not become a state.
pub(super) fn check_names(grid: &Grid, names: &[String]) -> Result<()> {
    let is_void = |name: &&String| match grid.separator {
        Separator::InMemory => *name == "NaN",
        separator => separator == Separator::Sheet && spelling::is_error(name),
    };
    let Some(name) = names.iter().find(is_void) else { return Ok(()) };
    let holds =
        |row| GridRow::cells(row).find(|(_, text)| text == name).map(|(column, _)| (row, column));
    let Some((row, column)) = grid.rows().find_map(holds) else { return Ok(()) };
    let fault = match grid.is_in_memory() {
        true => "a state is missing; name it, or drop its row".to_owned(),
        false => format!(
            "{} in {} is a formula without a value, and no state; mend it, and save the workbook",
            quoted(name),
            row.cell_name(column)
        ),
    };
    Err(Error::invalid(fault).at_line(row.line()))
}
