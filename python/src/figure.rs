//! What can be asked of a figure, which Python holds as bytes.

use hedgewalk::Quantity;
use pyo3::exceptions::{PyOverflowError, PyValueError};
use pyo3::prelude::*;

fn quantity(figure: &[u8]) -> PyResult<Quantity> {
    Quantity::from_bytes(figure).ok_or_else(|| PyValueError::new_err("this is no stored figure"))
}

/// The fraction, or the digits that the bound justifies.
#[pyfunction]
pub fn text(figure: &[u8]) -> PyResult<String> {
    Ok(quantity(figure)?.to_string())
}

/// All 17 digits of a floating figure.
#[pyfunction]
pub fn decimal(figure: &[u8]) -> PyResult<String> {
    Ok(format!("{:#}", quantity(figure)?))
}

#[pyfunction]
pub fn error_bound(figure: &[u8]) -> PyResult<f64> {
    Ok(quantity(figure)?.error_bound())
}

/// Unless they `may_round`, it refuses a figure that would lose digits as a double.
#[pyfunction]
pub fn doubles(cells: &Bound<PyAny>, may_round: bool) -> PyResult<Vec<f64>> {
    let double = |own: Quantity| match own.to_f64() {
        double if may_round || double.is_normal() || own.is_zero() || own.is_infinite() => {
            Ok(double)
        }
        _ => Err(PyOverflowError::new_err(format!("{own:.6} is beyond the range of a float"))),
    };
    each(cells, double, |plain| plain)
}

/// The decimal logarithms of the magnitudes.
#[pyfunction]
pub fn logarithms(cells: &Bound<PyAny>) -> PyResult<Vec<f64>> {
    each(cells, |own| Ok(own.log10()), |plain| plain.abs().log10())
}

/// A cell is a figure, a plain number, or `None`, which becomes NaN.
fn each(
    cells: &Bound<PyAny>,
    of_figure: impl Fn(Quantity) -> PyResult<f64>,
    of_plain: impl Fn(f64) -> f64,
) -> PyResult<Vec<f64>> {
    let one = |cell: Bound<PyAny>| match cell.extract::<&[u8]>() {
        Ok(figure) => of_figure(quantity(figure)?),
        Err(_) => Ok(cell.extract::<Option<f64>>()?.map_or(f64::NAN, &of_plain)),
    };
    cells.try_iter()?.map(|cell| one(cell?)).collect()
}
