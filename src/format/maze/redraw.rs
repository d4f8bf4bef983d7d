//! Other ways of laying a drawing out, redrawn in the two that the readers know.

use dashu_base::Gcd;

use super::glyphs::BOX;
use super::sheet::Sheet;
use crate::error::{Error, Result};
use crate::format::Account;
use crate::message::Warning;

const UP_DOWN: u8 = BOX | 5;
const ACROSS: u8 = BOX | 10;

impl Sheet {
    /// Box-drawing characters as `+`, `-` and `|`. Where every line holds posts, the rows of cells
    /// are put between them; and likewise the columns.
    pub(super) fn without_boxes(self) -> Self {
        let has_arm = |character: u8, arm: u8| character >= BOX && character & arm != 0;
        let is_compact = self.ink().any(|(y, _, c)| y % 2 == 1 && has_arm(c, 10));
        let is_narrow = self.spacing(|c| has_arm(c, 5)) == 1;
        let sign = |character| match character {
            UP_DOWN => b'|',
            ACROSS => b'-',
            BOX.. => b'+',
            other => other,
        };
        self.redrawn(|row| {
            let widened = |&c: &u8| [c, if has_arm(c, 2) { ACROSS } else { b' ' }];
            let row: Vec<_> =
                if is_narrow { row.iter().flat_map(widened).collect() } else { row.to_vec() };
            let below = row.iter().map(|&c| if has_arm(c, 4) { b'|' } else { b' ' }).collect();
            [row.iter().copied().map(sign).collect()]
                .into_iter()
                .chain(is_compact.then_some(below))
                .collect()
        })
    }

    /// Each line of the `_|` style is a row of cells and the walls below them. The first is only
    /// walls.
    pub(super) fn without_underscores(self, cell_width: Option<usize>) -> Self {
        let pitch =
            cell_width.map_or_else(|| self.spacing(|c| c == b'|').clamp(2, 4), |width| width + 1);
        let (width, mut is_first) =
            (self.width().saturating_sub(1).next_multiple_of(pitch) + 1, true);
        let mut rows_left = self.height();
        self.redrawn(|row| {
            rows_left -= 1;
            let at = |x: usize| row.get(x).copied().unwrap_or(b' ');
            // A mark hides the wall below it, which in the last row is the outer one.
            let is_wall =
                |x: usize| at(x) == b'_' || (rows_left == 0 && at(x).is_ascii_alphabetic());
            let wall = |x: usize| match x % pitch {
                0 => b'+',
                offset if (1..pitch).any(|step| is_wall(x - offset + step)) => b'-',
                _ => b' ',
            };
            let cells = (0..width)
                .map(|x| if matches!(at(x), b'_' | b'.') { b' ' } else { at(x) })
                .collect();
            let has_cells = !std::mem::take(&mut is_first) || row.contains(&b'|');
            has_cells.then_some(cells).into_iter().chain([(0..width).map(wall).collect()]).collect()
        })
    }

    /// With a `+` at every post within the outline, where some are left out. `None` if the posts
    /// have no regular spacing, or none is missing.
    pub(super) fn with_all_posts(&self, cell_width: Option<usize>) -> Option<Self> {
        let pitch = cell_width
            .map_or_else(|| self.spacing(|c| matches!(c, b'|' | b'+')), |width| width + 1);
        let (mut rows, mut columns) = (vec![None; self.height()], vec![None; self.width()]);
        let widen = |span: &mut Option<(usize, usize)>, at: usize| {
            *span = Some(span.map_or((at, at), |(low, high)| (low.min(at), high.max(at))))
        };
        for (y, x, character) in self.ink().filter(|&(.., c)| b"+-|".contains(&c)) {
            let ends = if character == b'|' && y % 2 == 1 { [y - 1, y + 1] } else { [y; 2] };
            let sides = [x / pitch.max(1) * pitch, x.next_multiple_of(pitch.max(1))];
            for (y, x) in ends.into_iter().flat_map(|y| sides.map(|x| (y, x))) {
                widen(rows.get_mut(y)?, x);
                widen(columns.get_mut(x)?, y);
            }
        }
        let is_within = |span: Option<(usize, usize)>, at| {
            span.is_some_and(|(low, high)| (low..=high).contains(&at))
        };
        let (mut y, mut is_changed) = (0, false);
        let filled = self.clone().redrawn(|row| {
            let mut row = row.to_vec();
            row.resize(columns.len(), b' ');
            for x in (0..row.len()).step_by(pitch.max(2)).filter(|_| y % 2 == 0) {
                if b" -|".contains(&row[x]) && is_within(rows[y], x) && is_within(columns[x], y) {
                    (row[x], is_changed) = (b'+', true);
                }
            }
            y += 1;
            vec![row]
        });
        (pitch > 1 && is_changed).then_some(filled)
    }

    /// The greatest common divisor of the columns that hold such characters.
    fn spacing(&self, test: impl Fn(u8) -> bool) -> usize {
        let columns = self.ink().filter(|&(_, x, character)| x > 0 && test(character));
        columns.map(|(_, x, _)| x).reduce(Gcd::gcd).unwrap_or(1)
    }

    /// Blocks at one character a cell, if they are wider.
    pub(super) fn narrowed(self, cell_width: Option<usize>, account: &mut Account) -> Result<Self> {
        let width = match cell_width {
            Some(width) => width,
            None if self.has_double_blocks() => {
                let pairs = "every block is two characters wide";
                if !self.has_inner_hedge() {
                    return Err(Error::invalid(pairs).at_line(self.line(0)).advise(
                        "use {cell_width=2} if a pair is one cell, or {cell_width=1} if it is two",
                    ));
                }
                let note = Warning::note(format!("{pairs}, so each pair is read as one cell"));
                account.warn(note.advise("if they are two cells, use {cell_width=1}"));
                2
            }
            None => return self.without_separators(account),
        };
        if width == 1 {
            return Ok(self);
        }
        for y in 0..self.height() {
            if let Some(cell) = self
                .row(y)
                .chunks(width)
                .position(|block| block.contains(&b'#') && block.iter().any(|c| !b"# ".contains(c)))
            {
                let fault = self.fault(y, cell * width, "a cell is part hedge and part path");
                return Err(fault.advise("check {cell_width}"));
            }
        }
        account.took(format!("{width} characters to a cell"));
        let cell = |block: &[u8]| {
            block.iter().copied().max_by_key(|c| (c.is_ascii_alphabetic(), *c)).unwrap_or(b' ')
        };
        Ok(self.redrawn(|row| vec![row.chunks(width).map(cell).collect()]))
    }

    /// Pairs in the outer wall alone may as well be a thick wall round a wide room.
    fn has_inner_hedge(&self) -> bool {
        let (rows, columns) = (1..self.height() - 1, 2..self.width() - 2);
        self.ink().any(|(y, x, c)| c == b'#' && rows.contains(&y) && columns.contains(&x))
    }

    /// Whether hedge comes in pairs across but not down, within a wall that shows it to be no
    /// chance.
    fn has_double_blocks(&self) -> bool {
        let is_hedge = |y, x| self.at(y, x) == b'#';
        let is_split = |y, x| {
            self.at(y, x).is_ascii_alphabetic()
                && self.at(y, x ^ 1).is_ascii_alphabetic()
                && self.at(y, x) != self.at(y, x ^ 1)
        };
        let in_top = self.row(0).iter().filter(|&&c| c == b'#').count();
        self.width() >= 6
            && self.height() >= 3
            && 2 * in_top > self.width()
            && (1..self.height() - 1).any(|y| is_hedge(y, 0))
            && self.ink().all(|(y, x, _)| is_hedge(y, x) == is_hedge(y, x ^ 1) && !is_split(y, x))
            && !self.ink().all(|(y, x, _)| is_hedge(y, x) == is_hedge(y ^ 1, x))
    }
}
