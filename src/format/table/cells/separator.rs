//! Finding out what sets a table's cells apart.

use super::cursor::Cursor;
use super::grid::Separator;
use crate::format::table::spelling::is_number;
use crate::format::words;

/// In order of precedence: a line with semicolons may well have commas in its numbers.
pub(in crate::format) const MARKS: [u8; 4] = *b"\t;|,";

pub(in crate::format) fn has_mark(text: &str) -> bool {
    text.bytes().any(|byte| MARKS.contains(&byte))
}

/// Each of the first lines votes for the first separator that sets a number apart in it.
pub(super) fn of(text: &str) -> Separator {
    let sample = sample(text);
    let lines = words::lines(&sample).map(|(_, line)| line).filter(|line| !line.starts_with("# "));
    let lines: Vec<_> = lines.collect();
    let candidates = MARKS.map(Separator::Mark).into_iter().chain([Separator::Blanks]);
    let votes: Vec<_> = lines.iter().map(|line| vote(line)).collect();
    let tally = |candidate| votes.iter().filter(|&&vote| vote == Some(candidate)).count();
    match candidates.rev().max_by_key(|&candidate| tally(candidate)).filter(|&best| tally(best) > 0)
    {
        // A header without blanks shows that those of the other lines are in notes.
        Some(Separator::Blanks) if is_listed_with_commas(&lines) => Separator::Mark(b','),
        Some(Separator::Blanks) => {
            let voters =
                lines.iter().zip(&votes).filter(|(_, vote)| **vote == Some(Separator::Blanks));
            blanks_or_gaps(&voters.map(|(line, _)| *line).collect::<Vec<_>>(), lines[0])
        }
        Some(separator) => separator,
        None => {
            let count =
                |mark: &u8| lines.iter().filter(|line| line.as_bytes().contains(mark)).count();
            let mark = MARKS.into_iter().rev().max_by_key(count).filter(|mark| count(mark) > 0);
            mark.map_or(Separator::Blanks, Separator::Mark)
        }
    }
}

fn is_listed_with_commas(lines: &[&str]) -> bool {
    let commas = |line: &str| line.matches(',').count();
    let is_header = !lines[0].contains(|c: char| c.is_whitespace() || c.is_ascii_digit());
    is_header && commas(lines[0]) > 1 && lines.iter().all(|line| commas(line) >= commas(lines[0]))
}

/// The first lines, with the separators inside quotes made harmless. Commas may be decimal.
fn sample(text: &str) -> String {
    const LINES: usize = 200;
    const BYTES: usize = 1 << 20;
    let (mut sample, mut lines, mut is_quoted) = (String::new(), 0, false);
    let is_remark = |line: &&str| line.trim().is_empty() || line.starts_with("# ");
    for c in text.split_inclusive('\n').skip_while(is_remark).flat_map(str::chars) {
        if c == '"' {
            // A quote within a word, as in `12" pipe`, opens nothing.
            is_quoted = !is_quoted && !sample.ends_with(char::is_alphanumeric);
        }
        sample.push(if is_quoted && matches!(c, ';' | '|' | '\t' | '\n') { '_' } else { c });
        lines += usize::from(c == '\n');
        if lines == LINES || sample.len() > BYTES {
            break;
        }
    }
    sample
}

fn vote(line: &str) -> Option<Separator> {
    let cells = |separator| {
        let cells = Cursor::new(line).cells(separator)?;
        let is_clean = !cells.iter().any(|cell| cell.ends_with([',', ';']) && !line.contains('"'));
        (cells.len() > 1 && is_clean && cells.iter().any(|cell| is_number(cell))).then_some(cells)
    };
    let words =
        cells(Separator::Blanks).filter(|words| words.last().is_some_and(|last| is_number(last)));
    // In `a,b,p * 2` the blanks belong to a formula.
    let is_operator =
        |word: &String| word.len() <= 2 && word.bytes().all(|byte| b"*+-/^?:<=>&".contains(&byte));
    let words = words.filter(|words| {
        !(has_mark(&words[0]) && !is_number(&words[0]) && words.iter().any(is_operator))
    });
    // In `a b 0,5` the comma is decimal.
    let has_decimal_commas = words.as_ref().is_some_and(|words| {
        (words.len() > 2 || is_number(&words[0]))
            && words.iter().all(|word| is_number(word) || !word.contains(','))
    });
    let mut marks = MARKS.into_iter().filter(|&mark| !(mark == b',' && has_decimal_commas));
    let mark = marks.find(|&mark| cells(Separator::Mark(mark)).is_some());
    mark.map(Separator::Mark).or(words.map(|_| Separator::Blanks))
}

/// Gaps, if they cut these lines evenly and keep together words that blanks would part.
fn blanks_or_gaps(lines: &[&str], header: &str) -> Separator {
    let split = |separator| -> Vec<_> {
        lines.iter().filter_map(|line| Cursor::new(line).cells(separator)).collect()
    };
    let (by_blanks, by_gaps) = (split(Separator::Blanks), split(Separator::Gaps));
    let is_even = |rows: &[Vec<String>]| rows.iter().all(|row| row.len() == rows[0].len());
    let data: Vec<_> = by_gaps
        .into_iter()
        .filter(|row| row.len() > 1 && row.last().is_some_and(|last| is_number(last)))
        .collect();
    let header = Cursor::new(header).cells(Separator::Gaps);
    let header = header.filter(|header| {
        data.first().is_some_and(|row| row.len() <= header.len() + 1 && header.len() > 1)
    });
    let spaced: Vec<_> =
        data.iter().chain(&header).flatten().filter(|cell| cell.contains(' ')).collect();
    let joins_names =
        !spaced.is_empty() && !spaced.iter().any(|cell| cell.split(' ').all(is_number));
    let is_most = 2 * data.len() > lines.len();
    if is_most && joins_names && is_even(&data) && (data[0].len() > 2 || !is_even(&by_blanks)) {
        Separator::Gaps
    } else {
        Separator::Blanks
    }
}
