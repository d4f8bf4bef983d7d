//! Excel workbooks, read cell by cell so that a far-off cell costs nothing.

use std::fmt::Display;
use std::io::{self, Cursor, Read};

use calamine::{DataRef, Reader, SheetType, SheetVisible, Xlsx};
use zip::ZipArchive;

use super::table::{Grid, Separator};
use super::{source, text};
use crate::chain::builder::Warning;
use crate::error::{Error, Result, quoted};

type Archive<'a> = ZipArchive<Cursor<&'a [u8]>>;
type Workbook<'a> = Xlsx<Cursor<&'a [u8]>>;

/// What stands for a formula whose value is not known.
const FORMULA: &str = "=formula";
/// The most sheets that are looked through for a table.
const MOST_SHEETS: usize = 100;

/// What `parse` makes of the sheet that was asked for, or else of the only one that it can read.
/// `how` is the way to ask for a sheet, for messages.
pub(super) fn read<T>(
    bytes: &[u8],
    (sheet, how): (Option<&str>, &str),
    warnings: &mut Vec<Warning>,
    parse: impl Fn(&Grid, &mut Vec<Warning>) -> Result<T>,
) -> Result<T> {
    let mut archive = ZipArchive::new(Cursor::new(bytes)).map_err(damaged)?;
    check_expansion(&mut archive, source::most_expanded(bytes.len()))?;
    let is_uncalculated = is_uncalculated(&mut archive);
    let mut workbook = Xlsx::new(Cursor::new(bytes)).map_err(damaged)?;
    let mut sheets = workbook.sheets_metadata().to_vec();
    sheets.retain(|sheet| sheet.typ == SheetType::WorkSheet);
    let names: Vec<_> = sheets.iter().take(12).map(|sheet| quoted(&sheet.name)).collect();
    let choose = format!("choose with {how} among {}", names.join(", "));

    if let Some(wanted) = sheet {
        let named = sheets.iter().find(|sheet| sheet.name.to_lowercase() == wanted.to_lowercase());
        let sheet = named.or_else(|| sheets.get(text::integer(wanted)?.checked_sub(1)?));
        let unknown = || Error::invalid(format!("there is no sheet {}; {choose}", quoted(wanted)));
        return parse(
            &grid(&mut workbook, &sheet.ok_or_else(unknown)?.name, is_uncalculated)?,
            warnings,
        );
    }
    sheets.retain(|sheet| sheet.visible == SheetVisible::Visible);
    if sheets.len() > MOST_SHEETS {
        return Err(Error::limit(format!("past the limit of {MOST_SHEETS} sheets, {choose}")));
    }
    let mut found = None;
    for sheet in &sheets {
        let (grid, name) =
            (grid(&mut workbook, &sheet.name, is_uncalculated)?, quoted(&sheet.name));
        let is_table =
            sheets.len() == 1 || grid.rows().filter(|row| row.has_number()).nth(1).is_some();
        let mut own = Vec::new();
        match (parse(&grid, &mut own), &found) {
            (Ok(_), Some(_)) => {
                return Err(Error::invalid(format!("several sheets hold a table; {choose}")));
            }
            (Ok(value), None) => {
                warnings.extend(
                    (sheets.len() > 1).then(|| Warning::note(format!("reading sheet {name}"))),
                );
                warnings.append(&mut own);
                found = Some(value);
            }
            (Err(error), None) if sheets.len() == 1 => return Err(error),
            // A fault in the first table must not make a later sheet take its place.
            (Err(error), None) if is_table => {
                return Err(text::reworded(&error, |message| {
                    format!("in sheet {name}, {message}; or {choose}")
                }));
            }
            (Err(_), _) => {}
        }
    }
    found.ok_or_else(|| Error::invalid(format!("no visible sheet holds a table; {choose}")))
}

/// The sizes that an archive states may be false, so it is expanded once into nothing.
fn check_expansion(archive: &mut Archive, most: u64) -> Result<()> {
    let mut total = 0;
    for index in 0..archive.len() {
        let part = archive.by_index(index).map_err(damaged)?;
        total += match part.size() {
            stated if stated > most => most + 1,
            _ => io::copy(&mut part.take(most + 1 - total), &mut io::sink()).map_err(damaged)?,
        };
        if total > most {
            return Err(source::expands_too_far(most));
        }
    }
    Ok(())
}

/// A program that writes formulas without working them out stores 0 for each, and asks whoever
/// opens the file to calculate.
fn is_uncalculated(archive: &mut Archive) -> bool {
    let text =
        archive.by_name("xl/workbook.xml").ok().and_then(|part| io::read_to_string(part).ok());
    text.is_some_and(|text| {
        ["fullCalcOnLoad=\"1\"", "fullCalcOnLoad=\"true\""].iter().any(|mark| text.contains(mark))
    })
}

fn grid(workbook: &mut Workbook, sheet: &str, is_uncalculated: bool) -> Result<Grid> {
    let mut cells = workbook.worksheet_cells_reader(sheet).map_err(damaged)?;
    let (mut grid, mut latest) = (Grid::new(Separator::Sheet), None);
    let end_row = |grid: &mut Grid, (row, column): (u32, u32)| {
        grid.end_row(row as usize + 1, column as usize + 1)
    };
    while let Some(cell) = cells.next_cell_with_formula_metadata().map_err(damaged)? {
        match latest.replace(cell.pos) {
            Some(earlier) if earlier >= cell.pos => return Err(damaged("cells are out of order")),
            Some(earlier) if earlier.0 < cell.pos.0 => end_row(&mut grid, earlier),
            _ => {}
        }
        let text = match cell.value {
            DataRef::Float(0.0) if is_uncalculated && cell.formula.is_some() => FORMULA.to_owned(),
            DataRef::Float(value) => spelled(value),
            DataRef::Int(value) => value.to_string(),
            DataRef::SharedString(text) => text.to_owned(),
            DataRef::String(text) | DataRef::DateTimeIso(text) | DataRef::DurationIso(text) => text,
            DataRef::Bool(value) => value.to_string().to_uppercase(),
            // A spreadsheet turns a typed 1/2 into a date, which must not pass for a number.
            DataRef::DateTime(date) => format!("date {}", date.as_f64()),
            DataRef::Error(error) => error.to_string(),
            DataRef::Empty if cell.formula.is_some() => FORMULA.to_owned(),
            DataRef::Empty => continue,
        };
        grid.push(cell.pos.1 as usize, &text)?;
    }
    latest.into_iter().for_each(|last| end_row(&mut grid, last));
    Ok(grid)
}

/// The shortest decimal, in a form that no locale could take for grouped thousands.
fn spelled(value: f64) -> String {
    let plain = value.to_string();
    let may_group =
        value.abs() >= 1.0 && plain.split_once('.').is_some_and(|(_, rest)| rest.len() == 3);
    if may_group || plain.len() > 20 { format!("{value:e}") } else { plain }
}

fn damaged(cause: impl Display) -> Error {
    Error::invalid(format!("this is no readable .xlsx workbook ({cause}); save it as .xlsx or CSV"))
}
