//! A vector of results.

use std::ops::Deref;

use nalgebra::DVector;
use ndarray::Array1;

use crate::error::{Error, Result};
use crate::number::Quantity;

/// A vector of quantities. It derefs to a slice, and converts to nalgebra and ndarray.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Figures(pub(super) Vec<Quantity>);

impl Figures {
    /// The figures as doubles. Truly infinite ones become infinity.
    ///
    /// # Errors
    /// If a finite figure is too large or too small for a double.
    pub fn to_vec_f64(&self) -> Result<Vec<f64>> {
        let double = |figure: &Quantity| match figure.to_f64() {
            double if double.is_normal() || figure.is_zero() || figure.is_infinite() => Ok(double),
            _ => Err(Error::limit(format!("{figure:.4} is past the limit of a double's range"))),
        };
        self.iter().map(double).collect()
    }

    /// The figures as a nalgebra vector.
    ///
    /// # Errors
    /// As [`Figures::to_vec_f64`].
    pub fn to_dvector(&self) -> Result<DVector<f64>> {
        self.to_vec_f64().map(DVector::from_vec)
    }

    /// The figures as an ndarray vector.
    ///
    /// # Errors
    /// As [`Figures::to_vec_f64`].
    pub fn to_array1(&self) -> Result<Array1<f64>> {
        self.to_vec_f64().map(Array1::from_vec)
    }

    /// The loosest error bound among the figures.
    pub fn error_bound(&self) -> f64 {
        self.iter().map(Quantity::error_bound).fold(0.0, f64::max)
    }
}

impl Deref for Figures {
    type Target = [Quantity];

    fn deref(&self) -> &[Quantity] {
        &self.0
    }
}

impl FromIterator<Quantity> for Figures {
    fn from_iter<I: IntoIterator<Item = Quantity>>(figures: I) -> Self {
        Self(figures.into_iter().collect())
    }
}

impl IntoIterator for Figures {
    type Item = Quantity;
    type IntoIter = std::vec::IntoIter<Quantity>;

    fn into_iter(self) -> Self::IntoIter {
        self.0.into_iter()
    }
}

impl<'a> IntoIterator for &'a Figures {
    type Item = &'a Quantity;
    type IntoIter = std::slice::Iter<'a, Quantity>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}
