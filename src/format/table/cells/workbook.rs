//! Excel workbooks, read cell by cell so that a far-off cell costs nothing.

use std::fmt::Display;
use std::io::{self, Cursor, Read};

use calamine::{DataRef, ExcelDateTime, Reader, SheetType, SheetVisible, Xlsx};
use zip::ZipArchive;

use super::grid::{Grid, Separator};
use crate::error::{Error, Result};
use crate::format::{Account, file, words};
use crate::message::{Message, Warning, counted, quoted};

type Archive<'a> = ZipArchive<Cursor<&'a [u8]>>;
type Workbook<'a> = Xlsx<Cursor<&'a [u8]>>;

/// What stands for a formula whose value is not known.
const FORMULA: &str = "=formula";
/// The most sheets that are looked through for a table.
const MOST_SHEETS: usize = 100;

/// What `parse` makes of the sheet that was asked for, or else of the only one that it can read.
/// `how` is the way to ask for a sheet, for messages.
pub(in crate::format) fn read<T>(
    bytes: &[u8],
    (sheet, how): (Option<&str>, Message),
    account: &mut Account,
    parse: impl Fn(Grid, &mut Account) -> Result<T>,
) -> Result<T> {
    let mut archive = ZipArchive::new(Cursor::new(bytes)).map_err(damaged)?;
    check_expansion(&mut archive, file::most_expanded(bytes.len()))?;
    let is_uncalculated = is_uncalculated(&mut archive);
    let mut workbook = Xlsx::new(Cursor::new(bytes)).map_err(damaged)?;
    let mut sheets = workbook.sheets_metadata().to_vec();
    sheets.retain(|sheet| sheet.typ == SheetType::WorkSheet);
    let names: Vec<_> = sheets.iter().take(12).map(|sheet| quoted(&sheet.name)).collect();
    let choose = |error: Error| {
        error.reworded(|fault| {
            fault.and("; choose with ").joined(&how).and(" among ").and(names.join(", "))
        })
    };

    if let Some(wanted) = sheet {
        let named = sheets.iter().find(|sheet| sheet.name.to_lowercase() == wanted.to_lowercase());
        let sheet = named.or_else(|| sheets.get(words::integer(wanted)?.checked_sub(1)?));
        let unknown = || choose(Error::invalid(format!("there is no sheet {}", quoted(wanted))));
        let name = &sheet.ok_or_else(unknown)?.name;
        account.took(format!("in the sheet {}", quoted(name)));
        return parse(grid(&mut workbook, name, is_uncalculated)?, account);
    }
    let all = sheets.len();
    sheets.retain(|sheet| sheet.visible == SheetVisible::Visible);
    if sheets.len() > MOST_SHEETS {
        return Err(choose(Error::limit(format!("it is past the limit of {MOST_SHEETS} sheets"))));
    }
    let mut found = None;
    for sheet in &sheets {
        let (grid, name) =
            (grid(&mut workbook, &sheet.name, is_uncalculated)?, quoted(&sheet.name));
        let is_table = grid.rows().filter(|row| row.has_number()).nth(1).is_some();
        let mut own = Account::default();
        own.took(format!("in the sheet {name}"));
        match (parse(grid, &mut own), &found) {
            (Ok(_), Some(_)) => return Err(choose(Error::invalid("several sheets hold a table"))),
            (Ok(value), None) => {
                account.warnings.extend(
                    (sheets.len() > 1).then(|| Warning::note(format!("reading sheet {name}"))),
                );
                account.append(own);
                found = Some(value);
            }
            (Err(error), None) if sheets.len() == 1 => return Err(error),
            // A fault in the first table must not make a later sheet take its place.
            (Err(error), None) if is_table => {
                let place = Message::from(format!("in sheet {name}, "));
                return Err(choose(error.reworded(|fault| place.joined(&fault))));
            }
            (Err(_), _) => {}
        }
    }
    if all > 1 {
        account.left_out(counted(all - 1, "other sheet"));
    }
    found.ok_or_else(|| choose(Error::invalid("no visible sheet holds a table")))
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
            return Err(file::expands_too_far(most));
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
            DataRef::Float(value) if value.is_finite() => {
                grid.push_float(cell.pos.1 as usize, value)?;
                continue;
            }
            DataRef::Float(_) => "#NUM!".to_owned(),
            DataRef::Int(value) => value.to_string(),
            DataRef::SharedString(text) => text.to_owned(),
            DataRef::String(text) | DataRef::DateTimeIso(text) | DataRef::DurationIso(text) => text,
            DataRef::Bool(value) => value.to_string().to_uppercase(),
            // A spreadsheet turns a typed 1/2 into a date, which must not pass for a number.
            DataRef::DateTime(date) => as_shown(date),
            DataRef::Error(error) => error.to_string(),
            DataRef::Empty if cell.formula.is_some() => FORMULA.to_owned(),
            DataRef::Empty => continue,
        };
        grid.push(cell.pos.1 as usize, &text)?;
    }
    latest.into_iter().for_each(|last| end_row(&mut grid, last));
    Ok(grid)
}

/// As in `2024-01-31` or `2024-01-31 08:30:00.250`. A time of day or a duration is only the hours.
fn as_shown(date: ExcelDateTime) -> String {
    /// The day after the year 9999.
    const END: f64 = 2_958_466.0;
    let days = date.as_f64();
    if date.is_duration() || !(1.0..END).contains(&days) {
        return as_hours((days * 86_400_000.0).round() as i64);
    }
    let (year, month, day, hour, minute, second, millisecond) = date.to_ymd_hms_milli();
    let seconds = (i64::from(hour) * 60 + i64::from(minute)) * 60 + i64::from(second);
    match seconds * 1000 + i64::from(millisecond) {
        0 => format!("{year}-{month:02}-{day:02}"),
        time => format!("{year}-{month:02}-{day:02} {}", as_hours(time)),
    }
}

/// As in `08:30:00` or `-36:00:00.250`.
fn as_hours(milliseconds: i64) -> String {
    let sign = if milliseconds < 0 { "-" } else { "" };
    let (seconds, rest) = (milliseconds.unsigned_abs() / 1000, milliseconds.unsigned_abs() % 1000);
    let whole = format!("{sign}{:02}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60);
    if rest == 0 { whole } else { format!("{whole}.{rest:03}") }
}

fn damaged(cause: impl Display) -> Error {
    Error::invalid(format!("this is no readable .xlsx workbook ({cause}); save it as .xlsx or CSV"))
}

#[cfg(test)]
mod tests {
    use calamine::ExcelDateTimeType::{DateTime, TimeDelta};

    use super::*;

    #[test]
    fn times_keep_their_milliseconds_and_durations_their_days_and_sign() {
        let (day, second) = (45_322.0, 1.0 / 86_400.0);
        for (days, kind, shown) in [
            (day, DateTime, "2024-01-31"),
            (day + 0.25 * second, DateTime, "2024-01-31 00:00:00.250"),
            (day + 30_600.0 * second, DateTime, "2024-01-31 08:30:00"),
            (day + 30_600.25 * second, DateTime, "2024-01-31 08:30:00.250"),
            (day - 0.0001 * second, DateTime, "2024-01-31"),
            (30_600.005 * second, DateTime, "08:30:00.005"),
            (1.5 + 0.25 * second, TimeDelta, "36:00:00.250"),
            (-1.5 - 61.0 * second, TimeDelta, "-36:01:01"),
            (-0.5 * second, TimeDelta, "-00:00:00.500"),
        ] {
            assert_eq!(as_shown(ExcelDateTime::new(days, kind, false)), shown);
        }
    }
}
