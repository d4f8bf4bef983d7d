//! Which chart a model's sweep gets, and what goes into it.

use std::path::Path;

use super::plan::{Plan, Value};
use super::point::Point;
use super::study::Study;
use crate::format::table_output;
use crate::host::Output;
use crate::message::grouped;
use crate::number::{Quantity, Wide};
use crate::plot::{self, Picture, Strategy, Swing};
use crate::report::figure::Key;

/// The most figures that get a panel each.
const MOST_PANELS: usize = 3;
/// The prices at which the best scenario is found.
const PRICES: usize = 200;

fn finite(point: &Point, key: &Key) -> Option<Wide> {
    point.figure(key)?.to_wide()
}

/// With a capital.
fn heading(key: &Key) -> String {
    let words = key.words();
    let rest = words.strip_prefix(|c: char| c.is_ascii_lowercase()).filter(|_| key.0 != "results");
    rest.map_or(words.clone(), |rest| words[..1].to_uppercase() + rest)
}

impl Study {
    pub(super) fn charts(&self, plan: &Plan, model: &str, folder: &Path) -> Vec<Output<'static>> {
        let keys = if self.asked.is_empty() { &self.keys } else { &self.asked };
        let keys = self.ratio.as_ref().map_or(&keys[..keys.len().min(MOST_PANELS)], |keys| keys);
        let mut outputs = Vec::new();
        let mut save = |name: &str, picture: Picture| {
            let path = folder.join(name);
            outputs.extend(
                ["png", "svg"].map(|kind| picture.clone().output(&path.with_extension(kind))),
            );
        };
        let mut shares = None;
        save(
            "sweep",
            match &self.ratio {
                _ if !plan.ranges.is_empty() => self.curves(plan, keys, model),
                _ if plan.cases.iter().any(|case| case.varied.is_some()) => {
                    self.tornado(plan, keys, model)
                }
                Some(keys) => {
                    shares = self.seed.map(|_| self.acceptability(plan.cases.len(), keys));
                    self.plane(plan, keys, model)
                }
                None if self.seed.is_some() => self.histograms(plan, keys, model),
                None => {
                    let panels = keys.iter().map(|key| {
                        (heading(key), self.points.iter().map(|own| finite(own, key)).collect())
                    });
                    plot::bars(
                        &format!("The scenarios of {model}"),
                        &plan.scenarios,
                        &panels.collect::<Vec<_>>(),
                    )
                }
            },
        );
        if let Some(((prices, shares), [_, effect])) = shares.zip(self.ratio.as_ref()) {
            let lines = plan.scenarios.iter().zip(&shares).map(|(name, shares)| {
                (
                    name.clone(),
                    prices
                        .iter()
                        .zip(shares)
                        .map(|(&price, &share)| (price, Wide::from(100.0 * share)))
                        .collect(),
                )
            });
            let across = format!("Price of a unit of {}", effect.name());
            let panel = ("Draws in which it is best, in %".to_owned(), lines.collect());
            save(
                "acceptability",
                plot::curves(&format!("Which scenario of {model} is best"), &across, &[panel]),
            );
            let rows = prices.iter().enumerate().flat_map(|(at, &price)| {
                let of_each = plan.scenarios.iter().zip(&shares);
                of_each.map(move |(name, shares)| {
                    [
                        Quantity::rounded(price, 1e-12).to_string(),
                        name.clone(),
                        shares[at].to_string(),
                    ]
                })
            });
            outputs.push(table_output(
                &folder.join("acceptability.csv"),
                ["price", "scenario", "share"],
                rows.collect::<Vec<_>>(),
            ));
        }
        outputs
    }

    /// Across is the range with the most values, and each other case has a line.
    fn curves(&self, plan: &Plan, keys: &[Key], model: &str) -> Picture {
        let across = (0..plan.ranges.len()).max_by_key(|&range| plan.ranges[range].1).unwrap_or(0);
        let name = |point: &Point| {
            let others = (0..plan.ranges.len()).filter(|&range| range != across);
            let values = others.map(|range| {
                format!("{} = {}", point.parameters.0[range], point.parameters.1[range])
            });
            point.scenario.iter().cloned().chain(values).collect::<Vec<_>>().join(", ")
        };
        let panels = keys.iter().map(|key| {
            let (mut lines, mut places) = (Vec::new(), std::collections::HashMap::new());
            for point in &self.points {
                let line = *places.entry(name(point)).or_insert_with_key(|name| {
                    lines.push((name.clone(), Vec::new()));
                    lines.len() - 1
                });
                let x = match &point.parameters.1[across] {
                    Value::Number(number) => Some(number.to_wide()),
                    Value::Drawn(value) => Some((*value).into()),
                    Value::Truth(truth) => Some(Wide::from(f64::from(*truth))),
                    Value::Formula(_) => None,
                };
                lines[line].1.extend(x.zip(finite(point, key)));
            }
            (heading(key), lines)
        });
        let across = plan.ranges[across].0.text();
        plot::curves(
            &format!("How {model} depends on {across}"),
            across,
            &panels.collect::<Vec<_>>(),
        )
    }

    fn tornado(&self, plan: &Plan, keys: &[Key], model: &str) -> Picture {
        let (each, figure) = (self.points_an_end(), |points| self.swung(points)?.to_wide());
        let swings = self.points[each..].chunks(2 * each).map(|pair| {
            let name = pair[0].varied.clone().unwrap_or_default();
            let place = pair[0].parameters.0.iter().position(|known| *known == name).unwrap_or(0);
            let end = |first: usize| {
                (pair[first].parameters.1[place].to_string(), figure(&pair[first..]))
            };
            Swing { name, ends: [0, each].map(end) }
        });
        let across = match (&plan.scenarios[..], keys) {
            ([usual, other], [cost, effect]) => {
                format!(
                    "Added {} for each added {}, of {other} over {usual}",
                    cost.name(),
                    effect.name()
                )
            }
            _ => heading(&keys[0]),
        };
        let title = format!("What matters most in {model}");
        plot::tornado(&title, &across, figure(&self.points), &swings.collect::<Vec<_>>())
    }

    fn histograms(&self, plan: &Plan, keys: &[Key], model: &str) -> Picture {
        let panels = keys.iter().map(|key| {
            let samples = plan.cases.iter().enumerate().map(|(case, own)| {
                let values =
                    self.of_case(case, plan.cases.len()).filter_map(|point| finite(point, key));
                (own.scenario.clone().unwrap_or_default(), values.collect())
            });
            (heading(key), samples.collect())
        });
        plot::histograms(
            &format!("{} draws of {model}", grouped(plan.draw_count())),
            &panels.collect::<Vec<_>>(),
        )
    }

    fn plane(&self, plan: &Plan, [cost, effect]: &[Key; 2], model: &str) -> Picture {
        let place = |point: &Point| finite(point, effect).zip(finite(point, cost));
        let strategies = plan.scenarios.iter().enumerate().filter_map(|(case, name)| {
            let (at, standing, cloud) = match self.summary.get(case) {
                Some(own) => {
                    let cloud = self.of_case(case, plan.cases.len()).filter_map(place).collect();
                    (
                        own.mean.get(effect)?.to_wide().zip(own.mean.get(cost)?.to_wide())?,
                        &own.standing,
                        cloud,
                    )
                }
                None => (place(&self.points[case])?, &self.points[case].standing, Vec::new()),
            };
            let is_dominated = standing.as_ref().map(|own| own.dominated);
            Some(Strategy {
                name: name.clone(),
                at,
                is_dominated,
                ratio: standing.as_ref().and_then(|own| own.ratio.clone()),
                cloud,
            })
        });
        plot::plane(
            &format!("Which scenarios of {model} are worth their cost"),
            [&heading(effect), &heading(cost)],
            &strategies.collect::<Vec<_>>(),
        )
    }

    /// Prices from 0 to past the highest ratio, and for each scenario the share of the draws in which
    /// it has the greatest price × effect − cost.
    fn acceptability(&self, cases: usize, [cost, effect]: &[Key; 2]) -> (Vec<Wide>, Vec<Vec<f64>>) {
        let ratios =
            self.summary.iter().filter_map(|own| own.standing.as_ref()?.ratio.as_ref()?.to_wide());
        let plain = self.summary.iter().filter_map(|own| {
            Some(
                own.mean.get(cost)?.to_wide()?.abs()
                    / own.mean.get(effect)?.to_wide().filter(|own| !own.is_zero())?.abs(),
            )
        });
        let highest = ratios
            .reduce(Wide::max)
            .or(plain.reduce(Wide::max))
            .filter(|own| !own.is_zero())
            .unwrap_or(Wide::ONE);
        let unit = plot::round_above(highest * 2.0) * (1.0 / PRICES as f64);
        let mut wins = vec![vec![0.0; PRICES + 1]; cases];
        let mut draws = 0.0;
        for group in self.points.chunks(cases) {
            // The cheapest on the frontier is best, until the price passes the next one's ratio.
            let frontier = group.iter().enumerate().filter_map(|(case, point)| {
                let standing = point.standing.as_ref().filter(|own| !own.dominated)?;
                let ratio = standing.ratio.as_ref().and_then(Quantity::to_wide);
                Some((
                    ratio.map_or(0, |ratio| ((ratio / unit).to_f64() as usize).min(PRICES) + 1),
                    finite(point, cost)?,
                    case,
                ))
            });
            let mut frontier: Vec<_> = frontier.collect();
            frontier.sort_by(|a, b| a.1.partial_cmp(&b.1).unwrap_or(std::cmp::Ordering::Equal));
            draws += f64::from(!frontier.is_empty());
            for (place, &(from, _, case)) in frontier.iter().enumerate() {
                let until = frontier.get(place + 1).map_or(PRICES + 1, |next| next.0);
                wins[case][from..until.max(from)].iter_mut().for_each(|count| *count += 1.0);
            }
        }
        wins.iter_mut().flatten().for_each(|count| *count /= f64::max(draws, 1.0));
        ((0..=PRICES).map(|price| unit * price as f64).collect(), wins)
    }
}
