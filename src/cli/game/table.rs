//! The rook game's table as text or JSON.

use std::io::{self, Write};

use hedgewalk::game::rook::{Cell, Entry, Table};

use super::report::print_list;
use crate::cli::Console;

pub fn print_text(console: &mut Console, table: &Table) -> io::Result<()> {
    let width = table.largest().unwrap_or(0).to_string().len();
    let spelling = Spelling::new(table, " ", |entry| format!("{entry:>width$}"));
    for row in 1..=table.board().rows() {
        spelling.print_row(console.stream(), row)?;
        writeln!(console)?;
    }
    Ok(())
}

pub fn print_json(console: &mut Console, table: &Table) -> io::Result<()> {
    let spelling = Spelling::new(table, ",", |entry| match entry {
        Entry::Obstacle => "null".to_owned(),
        Entry::Grundy(number) => number.to_string(),
        letter => format!("\"{letter}\""),
    });
    print_list(console, 1..=table.board().rows(), |console, row| {
        write!(console, "[")?;
        spelling.print_row(console.stream(), row)?;
        write!(console, "]")
    })
}

/// The common entries are spelled only once, since formatting costs more than solving.
struct Spelling<'a, F> {
    table: &'a Table<'a>,
    gap: &'a str,
    spell: F,
    /// Obstacle, losing and winning, and then the first numbers, each after a gap.
    common: Vec<String>,
}

impl<'a, F: Fn(Entry) -> String> Spelling<'a, F> {
    fn new(table: &'a Table, gap: &'a str, spell: F) -> Self {
        let numbers = (0..=table.largest().unwrap_or(0)).take(1 << 16).map(Entry::Grundy);
        let entries = [Entry::Obstacle, Entry::Losing, Entry::Winning].into_iter().chain(numbers);
        let common = entries.map(|entry| format!("{gap}{}", spell(entry))).collect();
        Self { table, gap, spell, common }
    }

    fn print_row(&self, out: &mut impl Write, row: usize) -> io::Result<()> {
        let entry = |column| self.table.entry(Cell::new(row, column));
        out.write_all((self.spell)(entry(1)).as_bytes())?;
        for entry in (2..=self.table.board().columns()).map(entry) {
            let known = match entry {
                Entry::Obstacle => self.common.first(),
                Entry::Losing => self.common.get(1),
                Entry::Winning => self.common.get(2),
                Entry::Grundy(number) => self.common.get(3 + number as usize),
                _ => None,
            };
            match known {
                Some(text) => out.write_all(text.as_bytes())?,
                None => write!(out, "{}{}", self.gap, (self.spell)(entry))?,
            }
        }
        Ok(())
    }
}
