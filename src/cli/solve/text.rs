//! The answer of `solve` as text.

use hedgewalk::{Chain, Ending, Quantity};

use super::{Report, Tails, table};
use crate::cli::console::to_digits;
use crate::cli::{Console, Outcome, time};

/// The most endings to list. JSON has them all.
const MOST_ENDINGS: usize = 20;

pub(super) fn print(report: &Report, console: &mut Console) -> Outcome {
    console.print_facts(&facts(report))?;
    print_endings(report, console)?;
    let Report { chain, answer, .. } = report;
    if report.tails.after.is_some() {
        writeln!(console)?;
        print_after(chain, &report.tails, console)?;
    }
    let columns = table::columns(chain, answer);
    if report.shows_states && !columns.is_empty() {
        let headings = columns.iter().map(|(heading, _)| {
            heading.replace("_steps", " steps").replace("reach_probability", "arrives")
        });
        let header = std::iter::once(noun(report).to_owned()).chain(headings).collect();
        let brief = |figure: &Quantity| {
            if figure.is_exact() { figure.to_string() } else { to_digits(figure, 7) }
        };
        let rows: Vec<_> =
            std::iter::once(header).chain(table::rows(chain, answer, &columns, brief)).collect();
        writeln!(console)?;
        console.print_table(1, &rows)?;
    }
    Ok(())
}

/// The states that the walk can be in after some steps.
pub(super) fn print_after(chain: &Chain, tails: &Tails, console: &mut Console) -> Outcome {
    let Some((steps, chances)) = &tails.after else { return Ok(()) };
    let mut facts = vec![(format!("After {steps}"), "with chance".to_owned())];
    let possible = chances.iter().filter(|(_, chance)| !chance.is_zero());
    facts.extend(possible.map(|(state, chance)| (chain.name(*state).into_owned(), shown(chance))));
    console.print_facts(&facts)
}

/// A figure with its justified digits; a fraction with its decimal beside it.
pub(super) fn shown(figure: &Quantity) -> String {
    let text = figure.to_string();
    match figure.error_bound() {
        _ if text.contains('/') || (figure.is_exact() && text.len() > 12) => {
            format!("{text} (about {figure:.7})")
        }
        1.0.. => format!("{text} (no digit is certain; use --exact)"),
        _ => text,
    }
}

fn facts(report: &Report) -> Vec<(String, String)> {
    let Report { answer, .. } = report;
    let mut facts = Vec::new();
    let mut add = |label: &str, value: String| facts.push((label.to_owned(), value));
    let steps = answer.expected_steps();
    match answer.trap() {
        Some(trap) => {
            add(
                "Expected steps",
                format!("inf, since the walk can be trapped in {}", ending_name(report, trap)),
            );
            add("Chance of arriving", shown(answer.reach_probability()));
            answer.steps_given_reached().inspect(|steps| add("Steps if it arrives", shown(steps)));
        }
        None => add("Expected steps", shown(steps)),
    }
    if let Some((clock, steps)) = report.clock.zip(answer.steps_given_reached()) {
        add("Estimated time", time::estimate(clock, steps));
    }
    if let Some(comparison) = &report.comparison {
        let label = format!("Under {} instead", comparison.other_rule);
        comparison.other_steps.as_ref().inspect(|steps| add(&label, shown(steps)));
        add(
            "Shortest path",
            comparison.shortest_path.map_or("none".to_owned(), |steps| steps.to_string()),
        );
    }
    answer.standard_deviation().inspect(|deviation| add("Standard deviation", shown(deviation)));
    answer.variance().inspect(|variance| add("Variance", shown(variance)));
    if report.has_reward {
        add(
            "Expected reward",
            answer
                .expected_reward()
                .map_or("undefined, since the walk may not end".to_owned(), shown),
        );
    }
    if let Some((limit, chance)) = &report.tails.within {
        add(&format!("Chance within {limit}"), shown(chance));
    }
    for (share, steps) in &report.tails.quantiles {
        let clock = report.clock.filter(|_| !steps.is_infinite());
        let time = clock.map(|clock| format!(" (about {})", clock.stay(steps)));
        add(&format!("Quantile {share}"), shown(steps) + &time.unwrap_or_default());
    }
    let headline = if steps.is_infinite() { answer.reach_probability() } else { steps };
    if headline.error_bound() > 0.0 && !headline.is_zero() {
        add("Relative error", format!("at most {:.1e}", headline.error_bound() * 1.06));
    }
    add("Start", start_name(report));
    add(&format!("Transient {}s", noun(report)), answer.transient_states().to_string());
    if !report.files.is_empty() {
        add("Wrote", report.files.join(", "));
    }
    facts
}

/// What the walk moves between.
fn noun(report: &Report) -> &'static str {
    if report.comparison.is_some() { "cell" } else { "state" }
}

fn start_name(report: &Report) -> String {
    let starts = report.answer.starts();
    if let [(only, _)] = starts {
        return report.chain.name(*only).into_owned();
    }
    let is_even = starts.iter().all(|(_, weight)| *weight == starts[0].1);
    let weights = if is_even { "equally" } else { "as given" };
    format!("{} {}s, weighted {weights}", starts.len(), noun(report))
}

fn ending_name(report: &Report, ending: &Ending) -> String {
    let name = report.chain.name(ending.state);
    if ending.size == 1 {
        name.into_owned()
    } else if report.comparison.is_some() {
        format!("the pocket at {name}")
    } else {
        format!("{name} (a closed class of {} states)", ending.size)
    }
}

/// The likeliest endings, if there is more than one.
fn print_endings(report: &Report, console: &mut Console) -> Outcome {
    let mut endings: Vec<_> =
        report.answer.endings().iter().filter(|ending| !ending.probability.is_zero()).collect();
    if endings.len() < 2 {
        return Ok(());
    }
    endings.sort_by(|a, b| b.probability.log10().total_cmp(&a.probability.log10()));
    let mut facts = vec![("Ends in".to_owned(), "with chance".to_owned())];
    facts.extend(
        endings
            .iter()
            .take(MOST_ENDINGS)
            .map(|ending| (ending_name(report, ending), shown(&ending.probability))),
    );
    writeln!(console)?;
    console.print_facts(&facts)?;
    if endings.len() > MOST_ENDINGS {
        writeln!(
            console,
            "and {} less likely endings, which --json lists",
            endings.len() - MOST_ENDINGS
        )?;
    }
    Ok(())
}
