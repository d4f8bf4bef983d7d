//! A matrix as R prints it, whose names hold blanks while one blank may also part two cells.

use super::grid::{Grid, Separator};
use super::separator::has_mark;
use crate::error::Result;
use crate::format::table::outline::header::MOST_TITLES;
use crate::format::table::spelling::is_number;
use crate::format::{Account, words};

/// `None` unless a line lists the names that begin the lines below it, and one has a blank.
pub(super) fn grid(text: &str, account: &mut Account) -> Option<Result<Grid>> {
    let lines =
        || words::lines(text).take_while(|(_, line)| !has_mark(line) && !line.contains('"'));
    let split = |(number, line): (usize, &str)| {
        (number, line.split_whitespace().map(String::from).collect::<Vec<_>>())
    };
    let top: Vec<_> = lines().take(MOST_TITLES).map(split).collect();
    // The first row begins as the header does, and is longer by its numbers.
    let header = top.windows(2).position(|two| two[0].1[0] == two[1].1[0])?;
    let (header_line, header_words) = &top[header];
    let mut rows: Vec<_> = lines().skip(header + 1).take(header_words.len()).map(split).collect();
    let count = rows.iter().take_while(|(_, row)| is_number(&row[row.len() - 1])).count();
    rows.truncate(count);
    for (_, row) in &mut rows {
        let name: Vec<_> = row.drain(..row.len().checked_sub(count)?).collect();
        row.insert(0, name.join(" "));
    }
    let names: Vec<_> = rows.iter().map(|(_, row)| row[0].clone()).collect();
    if count == header_words.len() || names.join(" ") != header_words.join(" ") {
        return None;
    }
    account.took("as text with blanks");
    let row = |(number, line): (usize, &str)| match rows.iter().find(|(own, _)| *own == number) {
        Some(row) => row.clone(),
        None if number == *header_line => (number, names.clone()),
        None => (number, vec![line.to_owned()]),
    };
    Some(Grid::pasted(Separator::Gaps, words::lines(text).map(row)))
}
