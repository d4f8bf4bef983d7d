//! Powers of a matrix by repeated squaring, for any kind of matrix and vector.

use dashu_base::BitTest;
use dashu_int::UBig;

/// `carried` times the `exponent`th power of `power`, by squaring.
pub(super) fn raised<M>(
    mut carried: M,
    mut power: M,
    exponent: &UBig,
    times: impl Fn(&M, &M) -> M,
) -> M {
    for bit in 0..exponent.bit_len() {
        if bit > 0 {
            power = times(&power, &power);
        }
        if exponent.bit(bit) {
            carried = times(&carried, &power);
        }
    }
    carried
}

/// A vector that is carried through stored powers P^(2ᵏ), from the highest bit of a time down. A
/// search asks for times that share their leading bits, so the carries of the last one are kept.
pub(super) struct Ladder<V> {
    start: V,
    /// The vector after each of the last time's bits.
    rungs: Vec<(usize, V)>,
}

impl<V> Ladder<V> {
    pub(super) fn new(start: V) -> Self {
        Self { start, rungs: Vec::new() }
    }

    /// The vector at a time. `carry` takes one through the power of a bit.
    pub(super) fn at(&mut self, time: &UBig, carry: impl Fn(usize, &V) -> V) -> &V {
        let bits: Vec<usize> = (0..time.bit_len()).rev().filter(|&bit| time.bit(bit)).collect();
        let shared =
            self.rungs.iter().zip(&bits).take_while(|((kept, _), bit)| kept == *bit).count();
        self.rungs.truncate(shared);
        for &bit in &bits[shared..] {
            self.rungs.push((bit, carry(bit, self.top())));
        }
        self.top()
    }

    fn top(&self) -> &V {
        self.rungs.last().map_or(&self.start, |(_, vector)| vector)
    }
}
