//! A matrix of doubles laid out for products with a vector.
//!
//! Rows of like length go side by side, eight at a time, so that no sum waits for another and no
//! branch depends on one row. A long row, such as a hub's, is dealt out to all eight lanes.
//! The rows are cut into pieces by the matrix's size alone.

use std::ops::Range;

use super::Sparse;
use crate::number::PART;
use crate::parallel;

const LANES: usize = 8;
/// Rows are sorted by length only within this many, so that neighbours stay close.
const WINDOW: usize = 512;
/// From this length on, a row has a slice to itself. Adding up its lanes then costs fewer roundings than
/// the shorter parts save.
const LONG: usize = 10 * PART;
/// The entries that are worth a task.
const TASK: usize = 16_000;

pub(crate) struct Packed {
    size: usize,
    /// The rows of each piece but the last.
    height: usize,
    pieces: Vec<Piece>,
}

#[derive(Default)]
struct Piece {
    /// Each slice's rows within the piece, and its length. Spare lanes repeat a row.
    slices: Vec<([u32; LANES], usize)>,
    /// Then each long row, and the length of its slice.
    long_rows: Vec<(u32, usize)>,
    columns: Vec<[u32; LANES]>,
    values: Vec<[f64; LANES]>,
}

impl Piece {
    fn deal_out(&mut self, row: u32, entries: impl ExactSizeIterator<Item = (usize, f64)>) {
        let (first, length) = (self.columns.len(), entries.len().div_ceil(LANES));
        self.columns.resize(first + length, [0; LANES]);
        self.values.resize(first + length, [0.0; LANES]);
        for (at, (column, value)) in entries.enumerate() {
            self.columns[first + at / LANES][at % LANES] = column as u32;
            self.values[first + at / LANES][at % LANES] = value;
        }
        self.long_rows.push((row, length));
    }

    /// Each lane's sum over some entries. Long sums are taken in parts.
    #[inline(always)]
    fn sums(&self, first: usize, length: usize, x: &[f64]) -> [f64; LANES] {
        let mut sums = self.part(first..first + length % PART, x);
        for at in (first + length % PART..first + length).step_by(PART) {
            let part = self.part(at..at + PART, x);
            (0..LANES).for_each(|lane| sums[lane] += part[lane]);
        }
        sums
    }

    #[inline(always)]
    fn part(&self, entries: Range<usize>, x: &[f64]) -> [f64; LANES] {
        let mut sums = [0.0; LANES];
        for (columns, values) in self.columns[entries.clone()].iter().zip(&self.values[entries]) {
            (0..LANES).for_each(|lane| sums[lane] += values[lane] * x[columns[lane] as usize]);
        }
        sums
    }
}

impl Packed {
    /// Of a square matrix.
    pub(crate) fn new<T: Sync>(matrix: &Sparse<T>, double: impl Fn(&T) -> f64 + Sync) -> Self {
        let size = matrix.row_count();
        let height =
            size.div_ceil((matrix.entry_count() / TASK).clamp(1, 32).next_power_of_two()).max(1);
        let piece = |first: usize| {
            let length = |row: u32| matrix.span(first + row as usize).len();
            let mut piece = Piece::default();
            let (mut rows, long_rows): (Vec<_>, Vec<_>) =
                (0..height.min(size - first) as u32).partition(|&row| length(row) < LONG);
            for window in rows.chunks_mut(WINDOW) {
                window.sort_by_key(|&row| length(row));
                for slice in window.chunks(LANES) {
                    let rows: [u32; LANES] =
                        std::array::from_fn(|lane| slice[lane.min(slice.len() - 1)]);
                    piece.slices.push((rows, length(rows[LANES - 1])));
                }
            }
            let entries = piece.slices.iter().map(|&(_, length)| length).sum();
            (piece.columns, piece.values) =
                (vec![[0; LANES]; entries], vec![[0.0; LANES]; entries]);
            let mut done = 0;
            for &(rows, length) in &piece.slices {
                for (lane, row) in rows.into_iter().enumerate() {
                    let places = piece.columns[done..].iter_mut().zip(&mut piece.values[done..]);
                    for ((columns, values), (column, value)) in
                        places.zip(matrix.row(first + row as usize))
                    {
                        (columns[lane], values[lane]) = (column as u32, double(value));
                    }
                }
                done += length;
            }
            for row in long_rows {
                piece.deal_out(
                    row,
                    matrix.row(first + row as usize).map(|(j, value)| (j, double(value))),
                );
            }
            piece
        };
        Self { size, height, pieces: parallel::map((0..size).step_by(height), piece) }
    }

    /// Does `work` on each piece of some vectors, and gives the results in order.
    pub(crate) fn in_pieces<const N: usize, R: Send>(
        &self,
        vectors: [&mut [f64]; N],
        work: impl Fn(Range<usize>, [&mut [f64]; N]) -> R + Sync,
    ) -> Vec<R> {
        let mut chunks = vectors.map(|vector| vector.chunks_mut(self.height));
        let piece = |first: usize| {
            let parts = chunks.each_mut().map(|own| own.next().expect("all are as long"));
            (first..self.size.min(first + self.height), parts)
        };
        let pieces = (0..self.size).step_by(self.height).map(piece);
        parallel::map(pieces, |(rows, parts)| work(rows, parts))
    }

    /// One piece's `rows` of the product with a finite `x`.
    pub(crate) fn multiply(&self, rows: &Range<usize>, x: &[f64], product: &mut [f64]) {
        let piece = &self.pieces[rows.start / self.height];
        let mut done = 0;
        for &(ref rows, length) in &piece.slices {
            let sums = piece.sums(done, length, x);
            (0..LANES).for_each(|lane| product[rows[lane] as usize] = sums[lane]);
            done += length;
        }
        for &(row, length) in &piece.long_rows {
            product[row as usize] = piece.sums(done, length, x).iter().sum();
            done += length;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::Dice;

    #[test]
    fn products_are_those_of_the_plain_rows() {
        let dice = &mut Dice::new(1);
        for (size, longest) in [(1, 1), (7, 3), (700, 200), (90, 3000), (30_001, 6)] {
            let mut matrix = Sparse::default();
            for _ in 0..size {
                (0..dice.below(longest + 1))
                    .for_each(|_| matrix.push(dice.below(size), dice.below(9) as f64));
                matrix.end_row();
            }
            let (packed, x) =
                (Packed::new(&matrix, |&p| p), Vec::from_iter((0..size).map(|i| i as f64)));
            let mut product = vec![f64::NAN; size];
            packed.in_pieces([&mut product], |rows, [part]| packed.multiply(&rows, &x, part));
            assert!(
                (0..size).all(|i| product[i] == matrix.row(i).map(|(j, p)| p * x[j]).sum::<f64>())
            );
        }
    }
}
