//! An axis that suits some figures, whatever their magnitude.

use crate::number::{Long, Wide};
use crate::plot::axis::{Axis, unit_for};

pub(super) struct Scale {
    pub(super) axis: Axis,
    /// What 1 on the axis stands for. Without it, the axis has the logarithms.
    unit: Option<Wide>,
}

impl Scale {
    /// It is logarithmic for positive figures over more than three decades.
    pub(super) fn of(
        title: &str,
        figures: impl Iterator<Item = Wide> + Clone,
        margin: f64,
    ) -> Self {
        let (low, high) = extent(figures);
        if low > Wide::ZERO && high > low * 1000.0 {
            let room = margin * (high.log10() - low.log10());
            return Self {
                axis: Axis::logarithmic(title, low.log10() - room..high.log10() + room, 8),
                unit: None,
            };
        }
        Self::linear(title, (low, high), margin)
    }

    /// With this share of its length to spare at either end, but none beyond 0.
    pub(super) fn linear(title: &str, (low, high): (Wide, Wide), margin: f64) -> Self {
        let (unit, note) = unit_for(low.abs().max(high.abs()));
        let (low, high) = ((low / unit).to_f64(), (high / unit).to_f64());
        let size = low.abs().max(high.abs());
        let room = match high - low {
            _ if size == 0.0 => 1.0,
            length if length < 1e-8 * size => 0.1 * size,
            length => margin * length,
        };
        let start = if low >= 0.0 { (low - room).max(0.0) } else { low - room };
        Self {
            axis: Axis::linear(&format!("{title}{note}"), start..high + room, 8),
            unit: Some(unit),
        }
    }

    pub(super) fn is_logarithmic(&self) -> bool {
        self.unit.is_none()
    }

    pub(super) fn place(&self, figure: Wide) -> f64 {
        self.unit.map_or_else(|| figure.log10(), |unit| (figure / unit).to_f64())
    }
}

/// The least and the greatest, or 0 and 1 if there are none.
pub(super) fn extent(figures: impl Iterator<Item = Wide> + Clone) -> (Wide, Wide) {
    (
        figures.clone().reduce(Wide::min).unwrap_or(Wide::ZERO),
        figures.reduce(Wide::max).unwrap_or(Wide::ONE),
    )
}

/// A round number that is no less than a positive figure.
pub(crate) fn round_above(figure: Wide) -> Wide {
    let power = Long::power_of_ten(figure.log10().floor() as i64).to_wide();
    let round = [1.0, 1.5, 2.0, 3.0, 4.0, 5.0, 6.0, 8.0]
        .into_iter()
        .find(|&digits| power * digits >= figure);
    power * round.unwrap_or(10.0)
}
