//! A drawing's text as a grid of characters, freed of what pasting and editors add.

use super::glyphs::Legend;
use crate::error::{Error, Result};
use crate::format::Account;
use crate::message::{Warning, quoted};

const TAB_STOP: usize = 8;
/// The most characters in the box around a drawing.
const MOST_CHARACTERS: usize = 100_000_000;

/// Whether a line is words or numbers, such as a title or a code fence, rather than drawing.
fn is_caption(line: &str, legend: &Legend) -> bool {
    let visible = || line.chars().filter(|character| !character.is_whitespace());
    let foreign = || visible().filter(|&character| legend.plain(character).is_none());
    let Some(first) = foreign().next() else { return false };
    let is_varied = first == '`' || first.is_ascii_digit() || foreign().any(|other| other != first);
    is_varied && 2 * foreign().count() >= visible().count()
}

/// Whether a text looks more like a drawing, even a broken one, than like a table.
pub(in crate::format) fn is_drawing(text: &str) -> bool {
    let beginning =
        &text[..(0..=text.len().min(1 << 16)).rfind(|&at| text.is_char_boundary(at)).unwrap_or(0)];
    let legend = &Legend::of(beginning, None, false);
    let is_caption = |line: &str| is_caption(line, legend);
    let lines = beginning.lines().map(str::trim).filter(|line| !line.is_empty());
    let lines: Vec<_> = lines.take(200).skip_while(|line| is_caption(line)).collect();
    let has_digit = |line: &str| line.bytes().any(|byte| byte.is_ascii_digit());
    let drawn: Vec<_> = lines.iter().filter(|line| !is_caption(line) && !has_digit(line)).collect();
    // A rule of # or - may just as well head a table.
    let is_rule = |line: &str| line.chars().all(|character| line.starts_with(character));
    let has_ink =
        |line: &str| line.contains(|c| legend.is_ink(c)) || line.eq_ignore_ascii_case("SE");
    // Hedge of an unknown glyph still shows as an outer wall.
    let is_outer_wall = |line: &str| {
        let glyph = line.chars().next().filter(|_| is_rule(line) && line.chars().count() >= 5);
        glyph.is_some_and(|glyph| {
            lines.iter().filter(|line| line.starts_with(glyph) && !is_rule(line)).count() >= 2
        })
    };
    lines.iter().filter(|line| has_digit(line)).count() <= 1
        && 2 * drawn.len() > lines.len()
        && drawn.iter().any(|line| has_ink(line) || is_outer_wall(line))
        && (drawn.len() == lines.len() || !drawn.iter().all(|line| is_rule(line)))
}

/// The lines of a drawing, without their common indentation or trailing spaces.
#[derive(Clone)]
pub(super) struct Sheet {
    rows: Vec<DrawnLine>,
    /// The columns of the text to the left of the drawing, and from each character to the next.
    indent: usize,
    stride: usize,
}

#[derive(Clone)]
struct DrawnLine {
    line: usize,
    characters: Vec<u8>,
    /// Whether a tab follows something drawn.
    has_tab: bool,
}

impl Sheet {
    pub(super) fn new(text: &str, wall: Option<char>, account: &mut Account) -> Result<Self> {
        let mut legend = Legend::of(text, wall, true);
        let lines: Vec<_> = text.lines().map(str::trim_end).collect();
        let is_drawn = |line: &&str| {
            line.chars().any(|c| legend.plain(c) != Some(0)) && !is_caption(line, &legend)
        };
        let (Some(first), Some(last)) =
            (lines.iter().position(is_drawn), lines.iter().rposition(is_drawn))
        else {
            return Err(Error::invalid(
                "there is no drawing of a maze here; draw one with # or with + - |",
            ));
        };
        let is_words = |&index: &usize| !lines[index].is_empty() && !lines[index].contains("```");
        let mut captions = (0..first).chain(last + 1..lines.len()).filter(is_words);
        captions.clone().for_each(|index| account.left_out(format!("line {}", index + 1)));
        if let Some(index) = captions.next() {
            let (line, words) = (index + 1, quoted(lines[index].trim()));
            account.warn(Warning::note(format!("line {line}: {words} is taken for a caption")));
        }
        legend.find_marks(&lines[first..=last]);
        legend.described().for_each(|glyph| account.took(glyph));
        let rows = (first..=last).map(|index| DrawnLine::new(index + 1, lines[index], &legend));
        let mut rows = rows.collect::<Result<Vec<_>>>()?;

        // Some mail programs put an empty line after each. With thin walls, that could also be a
        // row of cells, but then corners would follow it.
        let is_double_spaced = rows.iter().skip(1).step_by(2).all(|row| row.characters.is_empty());
        if is_double_spaced && rows.get(2).is_some_and(|row| !row.characters.contains(&b'+')) {
            rows = rows.into_iter().step_by(2).collect();
            account.left_out("the empty lines between its rows");
        }
        let indents = rows.iter().filter_map(|row| row.characters.iter().position(|&c| c != b' '));
        let indent = indents.min().unwrap_or(0);
        rows.iter_mut()
            .for_each(|row| _ = row.characters.drain(..indent.min(row.characters.len())));
        let sheet = Self { rows, indent, stride: 1 };
        if sheet.height().saturating_mul(sheet.width()) > MOST_CHARACTERS {
            let most = crate::message::grouped(MOST_CHARACTERS);
            return Err(Error::limit(format!(
                "the drawing is past the limit of {most} characters"
            )));
        }
        Ok(sheet)
    }

    /// With each row replaced by some others, which keep the number of its line.
    pub(super) fn redrawn(self, mut redraw: impl FnMut(&[u8]) -> Vec<Vec<u8>>) -> Self {
        let mut rows = Vec::new();
        for DrawnLine { line, characters, has_tab } in self.rows {
            let row = |characters: Vec<u8>| DrawnLine {
                line,
                characters: characters.trim_ascii_end().to_vec(),
                has_tab,
            };
            rows.extend(redraw(&characters).into_iter().map(row));
        }
        rows.pop_if(|row| row.characters.is_empty());
        Self { rows, ..self }
    }

    pub(super) fn height(&self) -> usize {
        self.rows.len()
    }

    pub(super) fn width(&self) -> usize {
        self.rows.iter().map(|row| row.characters.len()).max().unwrap_or(0)
    }

    pub(super) fn row(&self, y: usize) -> &[u8] {
        &self.rows[y].characters
    }

    /// Beyond the drawing there are spaces.
    pub(super) fn at(&self, y: usize, x: usize) -> u8 {
        self.rows.get(y).and_then(|row| row.characters.get(x)).copied().unwrap_or(b' ')
    }

    /// Every character but the spaces, after its row and column.
    pub(super) fn ink(&self) -> impl Iterator<Item = (usize, usize, u8)> {
        let rows = self.rows.iter().enumerate();
        let all = rows
            .flat_map(|(y, row)| row.characters.iter().enumerate().map(move |(x, &c)| (y, x, c)));
        all.filter(|&(.., character)| character != b' ')
    }

    /// A lone + among blocks is a slip, and no corner.
    pub(super) fn has_thin_walls(&self) -> bool {
        let count = |wanted: &[u8]| self.ink().filter(|(.., c)| wanted.contains(c)).count();
        self.row(0).starts_with(b"+") && self.row(0).len() > 1 && !self.row(0).contains(&b'#')
            || 2 * count(b"+-|") > count(b"#.")
    }

    /// Drops the spaces or tabs between characters, if they stand between all of them.
    pub(super) fn without_separators(mut self, account: &mut Account) -> Result<Self> {
        let tabbed = self.rows.iter().find(|row| row.has_tab);
        let stride = if tabbed.is_some() { TAB_STOP } else { 2 };
        if self.ink().all(|(_, x, _)| x % stride == 0) {
            self.stride = stride;
            if self.width() > 1 {
                account.left_out("the blanks between its characters");
            }
            let is_plain = |row: &DrawnLine| {
                row.characters.contains(&b'.')
                    || row.characters.windows(5).any(|run| run == b"# # #")
            };
            if stride == 2 && self.width() > 1 && !self.rows.iter().any(is_plain) {
                return Err(Error::invalid("every second column is blank").at_line(self.line(0)).advise(
                    "use {cell_width=1} if those are cells, or {cell_width=2} if they are spacing",
                ));
            }
            for row in &mut self.rows {
                row.characters = row.characters.iter().copied().step_by(stride).collect();
            }
        } else if let Some(row) = tabbed {
            let message = "a tab stands for an unknown number of cells; write . for each open cell";
            return Err(Error::invalid(message).at_line(row.line));
        }
        Ok(self)
    }

    /// An error about the character at this row and column of the sheet.
    pub(super) fn fault(&self, y: usize, x: usize, message: &str) -> Error {
        let column = self.indent + x * self.stride + 1;
        Error::invalid(format!("at column {column}, {message}")).at_line(self.line(y))
    }

    pub(super) fn line(&self, y: usize) -> usize {
        self.rows[y.min(self.rows.len() - 1)].line
    }
}

impl DrawnLine {
    fn new(line: usize, text: &str, legend: &Legend) -> Result<Self> {
        let mut characters = Vec::with_capacity(text.len());
        for character in text.chars().filter(|&character| legend.plain(character) != Some(0)) {
            characters.push(legend.plain(character).ok_or_else(|| {
                Error::invalid(format!(
                    "at column {}, '{character}' is no part of a maze; draw blocks with # . S E, \
                     or thin walls with + - |",
                    characters.len() + 1
                ))
                .advise("if it is the hedge, name it with {wall}")
                .at_line(line)
            })?);
            if character == '\t' {
                characters.resize(characters.len().next_multiple_of(TAB_STOP), b' ');
            }
        }
        Ok(Self {
            line,
            characters,
            has_tab: text.trim_start().contains('\t') && legend.plain('\t') != Some(0),
        })
    }
}
