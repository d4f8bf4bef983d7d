//! From figures of any magnitude to colours, and the bar that explains them.

use crate::number::Quantity;
use crate::plot::axis::{labels, round_magnitudes, round_values};
use crate::plot::canvas::{Canvas, Font, INK, Point, SMALL, hex};

/// The colours of zero and of infinity.
pub(super) const NEVER: &str = "#d9dde1";
pub(super) const ENDLESS: &str = "#56b4e9";
const SHADES: usize = 128;

pub(super) struct Scale {
    quantity: &'static str,
    /// The decimal logarithms of the least and the greatest finite figure above zero, if any is.
    range: Option<(f64, f64)>,
    is_logarithmic: bool,
    shades: Vec<String>,
}

impl Scale {
    pub(super) fn new<'a>(
        quantity: &'static str,
        figures: impl Iterator<Item = &'a Quantity>,
    ) -> Self {
        let mut logarithms: Vec<_> =
            figures.map(Quantity::log10).filter(|log| log.is_finite()).collect();
        logarithms.sort_unstable_by(f64::total_cmp);
        let range = logarithms.first().copied().zip(logarithms.last().copied());
        // A linear scale would crowd half the cells into its lowest eighth, or hide four decades.
        let is_logarithmic = range.is_some_and(|(low, high)| {
            high - logarithms[logarithms.len() / 2] > 0.9 || high - low > 4.0
        });
        let shades = (0..SHADES).map(|shade| ramp(shade as f64 / (SHADES - 1) as f64)).collect();
        Self { quantity, range, is_logarithmic, shades }
    }

    /// How far up the scale the figure with this logarithm lies, from 0 to 1.
    fn share(&self, logarithm: f64) -> f64 {
        let relative = |logarithm: f64, high: f64| 10f64.powf(logarithm - high);
        match self.range {
            Some((low, high)) if self.is_logarithmic => (logarithm - low) / (high - low),
            Some((low, high)) if !self.is_flat() => {
                (relative(logarithm, high) - relative(low, high)) / (1.0 - relative(low, high))
            }
            _ => 0.5,
        }
    }

    /// Whether the figures differ by no more than rounding might explain.
    fn is_flat(&self) -> bool {
        self.range.is_none_or(|(low, high)| high - low < 1e-6)
    }

    pub(super) fn colour(&self, figure: &Quantity) -> &str {
        match figure {
            _ if figure.is_zero() => NEVER,
            _ if figure.is_infinite() => ENDLESS,
            _ => &self.shades[(self.share(figure.log10()) * (SHADES - 1) as f64).round() as usize],
        }
    }

    /// The colour of text that can be read on a figure's colour.
    pub(super) fn ink(&self, figure: &Quantity) -> &'static str {
        let logarithm = figure.log10();
        if logarithm.is_finite() && self.share(logarithm) > 0.7 { "#ffffff" } else { INK }
    }

    /// Round figures within the range, each as its digits and its power of ten.
    fn ticks(&self, low: f64, high: f64) -> Vec<(f64, i64)> {
        let power = high.floor();
        let [from, to] = [low, high].map(|logarithm| 10f64.powf(logarithm - power));
        match self.is_logarithmic {
            _ if self.is_flat() => vec![((1e3 * to).round() / 1e3, power as i64)],
            true => round_magnitudes(low..high + 1e-9, 8),
            false => {
                round_values(from..to, 8).into_iter().map(|digits| (digits, power as i64)).collect()
            }
        }
    }

    /// Draws the bar from this corner down, and returns where there is room below it.
    pub(super) fn draw(&self, canvas: &mut Canvas, (left, top): Point) -> f64 {
        const WIDTH: f64 = 16.0;
        const HEIGHT: f64 = 192.0;
        let Some((low, high)) = self.range else { return top };
        canvas.text((left, top + 5.0), Font { size: 12.0, colour: INK, ..SMALL }, self.quantity);
        canvas.text(
            (left, top + 21.0),
            SMALL,
            if self.is_logarithmic { "logarithmic scale" } else { "linear scale" },
        );
        let (top, band) = (top + 38.0, HEIGHT / SHADES as f64);
        for (index, shade) in self.shades.iter().rev().enumerate() {
            let below = index as f64 * band;
            canvas.rectangle((left, top + below), (WIDTH, HEIGHT - below), shade);
        }
        let ticks = self.ticks(low, high);
        for (&(digits, power), label) in ticks.iter().zip(labels(&ticks)) {
            let y = top + HEIGHT * (1.0 - self.share(digits.log10() + power as f64));
            canvas.line(&[(left + WIDTH, y), (left + WIDTH + 4.0, y)], INK, 1.0);
            canvas.text((left + WIDTH + 8.0, y), Font { colour: INK, ..SMALL }, &label);
        }
        top + HEIGHT + 20.0
    }
}

/// From pale yellow to deep red, with lightness falling evenly in Björn Ottosson's Oklab space. It
/// stops well short of the hedges' darkness.
fn ramp(share: f64) -> String {
    let (lightness, hue) = (0.98 - 0.47 * share, (108.0 - 108.0 * share).to_radians());
    let chroma = 0.05 + 0.14 * (1.0 - (1.0 - share).powi(2));
    let (a, b) = (chroma * hue.cos(), chroma * hue.sin());
    let cones = [(0.396338, 0.215804), (-0.105561, -0.063854), (-0.089484, -1.291486)]
        .map(|(by_a, by_b)| (lightness + by_a * a + by_b * b).powi(3));
    let mixes = [
        [4.076742, -3.307712, 0.230970],
        [-1.268438, 2.609757, -0.341319],
        [-0.004196, -0.703419, 1.707615],
    ];
    hex(mixes.map(|mix: [f64; 3]| {
        let linear: f64 = mix.iter().zip(cones).map(|(weight, cone)| weight * cone).sum();
        let encoded = if linear < 0.0031308 {
            12.92 * linear
        } else {
            1.055 * linear.powf(1.0 / 2.4) - 0.055
        };
        (255.0 * encoded).round() as u8
    }))
}
