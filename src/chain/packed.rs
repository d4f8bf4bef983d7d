//! A matrix of doubles laid out for products with a vector.
//!
//! Rows of like length go side by side, eight at a time, so that no sum waits for another and no
//! branch depends on one row. The rows are cut into pieces by the matrix's size alone.

use std::ops::Range;

use super::Sparse;
use crate::number::PART;
use crate::parallel;

const LANES: usize = 8;
/// Rows are sorted by length only within this many, so that neighbours stay close.
const WINDOW: usize = 512;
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
    columns: Vec<[u32; LANES]>,
    values: Vec<[f64; LANES]>,
}

impl Packed {
    /// Of a square matrix.
    pub(crate) fn new<T: Sync>(matrix: &Sparse<T>, double: impl Fn(&T) -> f64 + Sync) -> Self {
        let size = matrix.row_count();
        let height =
            size.div_ceil((matrix.entry_count() / TASK).clamp(1, 32).next_power_of_two()).max(1);
        let piece = |first: usize| {
            let length = |row: u32| matrix.span(first + row as usize).len();
            let (mut piece, mut rows) =
                (Piece::default(), Vec::from_iter(0..height.min(size - first) as u32));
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

    /// One piece's `rows` of the product with a finite `x`. Long sums are taken in parts.
    pub(crate) fn multiply(&self, rows: &Range<usize>, x: &[f64], product: &mut [f64]) {
        let Piece { slices, columns, values } = &self.pieces[rows.start / self.height];
        let mut done = 0;
        for &(ref rows, length) in slices {
            let first = done..done + length % PART;
            let mut sums = part(&columns[first.clone()], &values[first.clone()], x);
            done += length;
            for at in (first.end..done).step_by(PART) {
                let part = part(&columns[at..][..PART], &values[at..][..PART], x);
                (0..LANES).for_each(|lane| sums[lane] += part[lane]);
            }
            (0..LANES).for_each(|lane| product[rows[lane] as usize] = sums[lane]);
        }
    }
}

#[inline(always)]
fn part(columns: &[[u32; LANES]], values: &[[f64; LANES]], x: &[f64]) -> [f64; LANES] {
    let (mut sums, Some(last)) = ([0.0; LANES], x.len().checked_sub(1)) else {
        return [0.0; LANES];
    };
    for (columns, values) in columns.iter().zip(values) {
        // No column is past the last. Saying so costs less than a check of each.
        (0..LANES)
            .for_each(|lane| sums[lane] += values[lane] * x[last.min(columns[lane] as usize)]);
    }
    sums
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::Dice;

    #[test]
    fn products_are_those_of_the_plain_rows() {
        let dice = &mut Dice::new(1);
        for (size, longest) in [(1, 1), (7, 3), (700, 200), (30_001, 6)] {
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
