//! A row as bits, 64 cells to a word, and the way from a line of text to it.

use multiversion::multiversion;

use crate::error::{Error, Result};

const OPEN: u8 = b'.';
const OBSTACLE: u8 = b'#';

/// One flag for each cell of a row. Column 1 is the lowest bit, and spare bits are 0.
#[derive(Clone, Copy, Debug)]
pub(super) struct BitRow<'a> {
    pub(super) words: &'a [u64],
    pub(super) columns: usize,
}

impl BitRow<'_> {
    pub(super) fn has(self, column: usize) -> bool {
        has_column(self.words, column)
    }
}

/// The flag of a column counted from 1. Outside the row it is off.
pub(super) fn has_column(words: &[u64], column: usize) -> bool {
    let bit = column.wrapping_sub(1);
    words.get(bit / 64).is_some_and(|word| word >> (bit % 64) & 1 == 1)
}

/// Turns lines into rows of open cells, reusing its buffers.
#[derive(Default)]
pub(super) struct Packer {
    cells: Vec<u8>,
    words: Vec<u64>,
}

impl Packer {
    /// The row that a line spells. A blank line has no columns.
    pub(super) fn row(&mut self, line: &[u8]) -> Result<BitRow<'_>> {
        let Self { cells, words } = self;
        let trimmed = line.trim_ascii();
        if pack(trimmed, words) {
            return Ok(BitRow { words, columns: trimmed.len() });
        }
        if !(unspace(trimmed, cells) && pack(cells, words)) {
            sift(line, cells)?;
            pack(cells, words);
        }
        Ok(BitRow { words, columns: cells.len() })
    }
}

/// White space, with the invisible characters that editors and web pages leave behind.
pub(super) fn is_blank(character: char) -> bool {
    character.is_whitespace() || matches!(character, '\u{feff}' | '\u{200b}')
}

/// Sets a bit for each open cell. False if some byte is no cell.
#[multiversion(targets("x86_64+avx512bw+avx512vl+avx512dq", "x86_64+avx2"))]
fn pack(cells: &[u8], words: &mut Vec<u64>) -> bool {
    // A stretch is checked to its end, since a loop with no exit compiles to vector instructions.
    const STRETCH: usize = 4096;
    let is_cell = |byte| (byte == OPEN) | (byte == OBSTACLE);
    for stretch in cells.chunks(STRETCH) {
        if !stretch.iter().fold(true, |all, &byte| all & is_cell(byte)) {
            return false;
        }
    }
    let (whole, rest) = cells.as_chunks();
    words.resize(cells.len().div_ceil(64), 0);
    for (word, chunk) in words.iter_mut().zip(whole) {
        *word = open_bits(chunk);
    }
    if let Some(word) = words.get_mut(whole.len()) {
        *word = rest.iter().rfold(0, |bits, &cell| bits << 1 | u64::from(cell == OPEN));
    }
    true
}

#[inline(always)] // into each version of `pack`
fn open_bits(cells: &[u8; 64]) -> u64 {
    /// Bit 3 of each byte, which `.` has and `#` lacks.
    const TELLING_BITS: u64 = 0x0808_0808_0808_0808;
    /// Multiplying by it sends bit 8i + 3 to bit 56 + i, and no two terms collide.
    const GATHER: u64 = 0x0102_0408_1020_4080 >> 3;
    let gather = |eight| (u64::from_le_bytes(eight) & TELLING_BITS).wrapping_mul(GATHER) >> 56;
    cells.as_chunks().0.iter().rfold(0, |bits, &eight| bits << 8 | gather(eight))
}

/// Keeps every other byte. False unless all the bytes between are spaces or tabs.
fn unspace(line: &[u8], cells: &mut Vec<u8>) -> bool {
    let (pairs, last) = line.as_chunks();
    let pairs = pairs.iter().map(|&pair| u16::from_le_bytes(pair));
    cells.clear();
    cells.extend(pairs.clone().map(|pair| pair as u8));
    cells.extend(last);
    let is_gap = |byte| (byte == b' ') | (byte == b'\t');
    pairs.fold(true, |all, pair| all & is_gap((pair >> 8) as u8))
}

/// Keeps the cells of any line, one character at a time.
fn sift(line: &[u8], cells: &mut Vec<u8>) -> Result<()> {
    cells.clear();
    let text = str::from_utf8(line).ok().filter(|text| !text.contains('\0'));
    for character in text.ok_or_else(crate::text::unreadable)?.chars() {
        match u8::try_from(character) {
            Ok(cell @ (OPEN | OBSTACLE)) => cells.push(cell),
            _ if is_blank(character) => {}
            _ => {
                return Err(Error::invalid(format!(
                    "{character:?} in column {} is no cell; write . for open and # for an obstacle",
                    cells.len() + 1
                )));
            }
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing::seeded;

    proptest! {
        #![proptest_config(seeded(400))]

        #[test]
        fn every_spacing_gives_the_cells_in_order(
            line in "[.#]{0,200}|([.#][ \t]){0,200}[.#]?|[.# \t\u{a0}]{0,200}"
        ) {
            let open: Vec<_> = line.matches(['.', '#']).map(|cell| cell == ".").collect();
            let mut packer = Packer::default();
            packer.row(&[OPEN; 250]).unwrap(); // nothing of an earlier row may stay
            let row = packer.row(line.as_bytes()).unwrap();
            prop_assert_eq!((1..=row.columns).map(|at| row.has(at)).collect::<Vec<_>>(), open);
            prop_assert!(!(row.columns + 1..=256).any(|at| row.has(at)));
        }

        #[test]
        fn a_stranger_is_caught_anywhere(
            line in "[.#]{0,150}[!\"$-\\-/-~é][.#]{0,150}|([.#] ){0,90}[.#]?[*/,]( ?[.#] ){0,90}"
        ) {
            prop_assert!(Packer::default().row(line.as_bytes()).is_err());
        }
    }
}
