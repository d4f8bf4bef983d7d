//! A quantity as bytes that lose nothing, for the Python package. They are no stable interface.
//!
//! An exact one is `=` and its fraction in hexadecimal. A floating one is `~` and then m, e and its
//! bound, for the value m · 2ᵉ. Infinity is `∞`.

use super::{Fraction, Quantity, Wide};

impl Quantity {
    pub(crate) fn to_bytes(&self) -> Vec<u8> {
        match (self.as_fraction(), self.to_wide().map(Wide::decode)) {
            (Some(exact), _) => {
                format!("={:x}/{:x}", exact.numerator(), exact.denominator()).into()
            }
            (_, Some((m, e))) => {
                let words = [m.to_le_bytes(), e.to_le_bytes(), self.error_bound().to_le_bytes()];
                [b"~", words.as_flattened()].concat()
            }
            _ => "∞".into(),
        }
    }

    /// The bound in such bytes, without the work of reading a fraction.
    pub(crate) fn bound_in(bytes: &[u8]) -> f64 {
        let bound = bytes.last_chunk().filter(|_| bytes.starts_with(b"~"));
        bound.map_or(0.0, |bound| f64::from_le_bytes(*bound))
    }

    #[doc(hidden)]
    pub fn from_bytes(bytes: &[u8]) -> Option<Self> {
        match bytes.split_first()? {
            (b'=', text) => {
                Fraction::from_str_radix(str::from_utf8(text).ok()?, 16).ok().map(Self::exact)
            }
            (b'~', words) => {
                let [m, e, bound] = *words.as_chunks().0 else { return None };
                let value = Wide::two_to(i64::from_le_bytes(e)) * i64::from_le_bytes(m) as f64;
                Some(Self::rounded(value, f64::from_le_bytes(bound)))
            }
            _ => (bytes == "∞".as_bytes()).then_some(Self::INFINITE),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_kind_comes_back_the_same() {
        let floats =
            [Wide::ZERO, Wide::from(-0.1), Wide::two_to(-5000) * 0.7, Wide::two_to(90_000)];
        let exact = ["0", "-22/7", "255"].map(|text| Quantity::exact(text.parse().unwrap()));
        let floats = floats.map(|value| Quantity::rounded(value, 3e-13));
        for own in floats.into_iter().chain(exact).chain([Quantity::INFINITE]) {
            assert_eq!(Quantity::from_bytes(&own.to_bytes()), Some(own));
        }
    }
}
