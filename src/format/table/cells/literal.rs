//! A matrix as a program's source or output has it: in the brackets of Python, MATLAB and the like.

use super::grid::{Grid, Separator};
use crate::error::{Error, Result};
use crate::format::Account;
use crate::message::{Warning, quoted};

/// `None` if the text is no such literal.
pub(super) fn grid(text: &str, account: &mut Account) -> Option<Result<Grid>> {
    let start = start(text)?;
    let first_line = 1 + text[..start].matches('\n').count();
    let mut scan = Scan { rest: &text[start..], line: first_line, ..Scan::default() };
    let is_closed = scan.rows();
    // Names may begin with a bracket too, so one alone is not enough to go by.
    let is_sure = scan.is_nested || text[..start].trim_end().ends_with(['=', '(', '-']);
    let fault = |message: String| Some(Err(Error::invalid(message).at_line(scan.line)));
    let (ending, later) = scan.rest.split_once('\n').unwrap_or((scan.rest, ""));
    let ending = match without_comment(ending).trim() {
        // Further arguments, such as the type of the entries.
        arguments if arguments.starts_with(',') && is_sure => arguments.rsplit(')').next()?,
        ending => ending,
    };
    let ending = ending.trim_matches([')', ';', ',', ' ']);
    let mut later = later.lines().map(|line| line.trim_matches([')', ';', ' ', '\r']));
    let later = later.find(|line| !is_remark(line) && !line.starts_with("dtype"));
    match (is_closed, ending, later) {
        (true, "", None) => {}
        _ if !is_sure => return None,
        (false, ..) => return fault("a bracket is never closed; the matrix is truncated".into()),
        (_, "", Some(later)) => {
            account.warn(Warning::new(format!(
                "what follows the matrix, from {} on, was skipped",
                quoted(later)
            )));
            account.left_out("what follows the matrix");
        }
        _ => {
            let ending = quoted(ending);
            return fault(format!("{ending} after the matrix is not worked out; paste the result"));
        }
    }
    account.took("pasted in brackets");
    Some(Grid::pasted(Separator::Blanks, scan.rows))
}

/// The place of the first bracket, if only remarks, an assignment and calls come before it.
fn start(text: &str) -> Option<usize> {
    let remarks = text.split_inclusive('\n').take_while(|line| is_remark(line.trim()));
    let from: usize = remarks.map(str::len).sum();
    let is_lead = |c: char| c.is_alphanumeric() || c.is_whitespace() || "_.=:(<->".contains(c);
    let length = text[from..].char_indices().take(200).find(|&(_, c)| !is_lead(c))?.0;
    let lead = text[from..from + length].trim();
    let is_lead = lead.is_empty() || lead.ends_with(['=', '(']) || lead.ends_with("<-");
    (is_lead && text[from + length..].starts_with(['[', '{'])).then_some(from + length)
}

fn is_remark(line: &str) -> bool {
    let is_import =
        line.starts_with("import ") || (line.starts_with("from ") && line.contains(" import "));
    without_comment(line).is_empty() || line.starts_with("```") || is_import
}

fn without_comment(line: &str) -> &str {
    let mut marks = line.char_indices().filter(|&(at, _)| is_comment(&line[..at], &line[at..]));
    marks.next().map_or(line, |(at, _)| &line[..at])
}

/// After a digit, `%` is a percentage.
fn is_comment(before: &str, rest: &str) -> bool {
    let is_after_digit = before.ends_with(|c: char| c.is_ascii_digit());
    rest.starts_with('#') || rest.starts_with("//") || (rest.starts_with('%') && !is_after_digit)
}

#[derive(Default)]
struct Scan<'a> {
    rest: &'a str,
    line: usize,
    is_nested: bool,
    /// Each row's line and cells.
    rows: Vec<(usize, Vec<String>)>,
    cells: Vec<String>,
    cell: String,
}

impl Scan<'_> {
    /// Reads up to the last closing bracket. False if there is none.
    fn rows(&mut self) -> bool {
        let mut depth = 0usize;
        while let Some(c) = self.rest.chars().next() {
            if is_comment(&self.cell, self.rest) {
                self.rest = &self.rest[self.rest.find('\n').unwrap_or(self.rest.len())..];
                continue;
            }
            self.rest = &self.rest[c.len_utf8()..];
            match c {
                '(' if self.cell.ends_with(char::is_alphanumeric) => self.call(),
                '[' | '{' | '(' => {
                    self.is_nested |=
                        depth > 0 && self.rows.is_empty() && self.cells.is_empty() && c != '(';
                    depth += 1;
                    self.end_row();
                }
                ']' | '}' | ')' => {
                    depth = depth.saturating_sub(1);
                    self.end_row();
                    // Rows may come without a bracket round them all.
                    let next = self.rest.trim_start_matches([',', ' ', '\t', '\r', '\n']);
                    if depth == 0 && !next.starts_with('[') {
                        return true;
                    }
                }
                '"' | '\'' => {
                    let (name, rest) = self.rest.split_once(c).unwrap_or((self.rest, ""));
                    (self.cell, self.rest) = (name.to_owned(), rest);
                    self.end_cell();
                }
                ';' => self.end_row(),
                '\n' => {
                    // NumPy folds a long row, and MATLAB goes on after three dots.
                    self.end_cell();
                    if depth == 1 && self.cells.pop_if(|last| last == "...").is_none() {
                        self.end_row();
                    }
                    self.line += 1;
                }
                ',' => self.end_cell(),
                _ if !c.is_whitespace() => self.cell.push(c),
                _ => {
                    self.rest = self.rest.trim_start_matches([' ', '\t']);
                    if !self.cell.ends_with('/')
                        && (!self.rest.starts_with('/') || self.rest.starts_with("//"))
                    {
                        self.end_cell();
                    }
                }
            }
        }
        false
    }

    /// `Fraction(1, 3)` and `np.float64(0.5)` are numbers. Any other call stays, to be refused.
    fn call(&mut self) {
        const NUMBERS: [&str; 8] =
            ["Fraction", "F", "Rational", "Decimal", "float", "float32", "float64", "int64"];
        let (inside, rest) = self.rest.split_once(')').unwrap_or((self.rest, ""));
        self.cell = match NUMBERS.contains(&self.cell.rsplit('.').next().unwrap_or("")) {
            true => inside.replace(',', "/").replace(['\'', '"', ' '], ""),
            false => format!("{}({inside})", self.cell),
        };
        self.rest = rest;
    }

    fn end_cell(&mut self) {
        self.cells.extend(Some(std::mem::take(&mut self.cell)).filter(|cell| !cell.is_empty()));
    }

    fn end_row(&mut self) {
        self.end_cell();
        if !self.cells.is_empty() {
            self.rows.push((self.line, std::mem::take(&mut self.cells)));
        }
    }
}
