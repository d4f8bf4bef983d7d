//! `hedgewalk stationary`.

use hedgewalk::{Chain, ClosedClass, Figures, LongRun};
use serde_json::{Map, Value, json};

use super::console::{bound, quantity, with_progress};
use super::model::ModelArgs;
use super::question::RouteArgs;
use super::{Console, Outcome};

/// The long run: each closed class's period, distribution and mean return times
#[derive(clap::Args)]
#[command(after_help = "Examples:
  hedgewalk stationary weather.csv
  hedgewalk stationary weather.csv --exact --json")]
pub struct Args {
    /// Answer in exact fractions
    #[arg(long)]
    exact: bool,

    #[command(flatten, next_help_heading = "Walk, for the chain of a maze")]
    route: RouteArgs,

    #[command(flatten)]
    model: ModelArgs,
}

pub fn run(args: Args, console: &mut Console) -> Outcome {
    let chain = args.route.chain(&args.model, args.model.load()?)?;
    let find = if args.exact { LongRun::exact } else { LongRun::new };
    let long_run = with_progress("solving", |_| find(&chain))?;
    let classes = long_run.classes();
    let transient =
        chain.state_count() - classes.iter().map(|class| class.states.len()).sum::<usize>();
    if console.json {
        return console.print_json(&json(&chain, classes, transient));
    }
    for (number, class) in (1..).zip(classes) {
        let gap = if number > 1 { "\n" } else { "" };
        writeln!(
            console,
            "{gap}Closed class {number} of {}, with period {}",
            classes.len(),
            class.period
        )?;
        let mut rows =
            vec![["state", "long-run share", "mean return time"].map(String::from).to_vec()];
        for (index, &state) in class.states.iter().enumerate() {
            let figures =
                [&class.distribution, &class.return_times].map(|column| column[index].to_string());
            rows.push([chain.name(state).into_owned()].into_iter().chain(figures).collect());
        }
        console.print_table(1, &rows)?;
    }
    if transient > 0 {
        writeln!(console, "\nTransient states, which have no share of the long run: {transient}")?;
    }
    Ok(())
}

fn json(chain: &Chain, classes: &[ClosedClass], transient: usize) -> Value {
    let by_name = |class: &ClosedClass, column: &Figures| -> Map<String, Value> {
        let names = class.states.iter().map(|&state| chain.name(state).into_owned());
        names.zip(column.iter().map(quantity)).collect()
    };
    let class = |class: &ClosedClass| {
        let distribution = by_name(class, &class.distribution);
        json!({"period": class.period, "distribution": distribution})
    };
    let return_times = classes.iter().flat_map(|class| by_name(class, &class.return_times));
    let loosest = |column: fn(&ClosedClass) -> &Figures| {
        bound(classes.iter().map(|class| column(class).error_bound()).fold(0.0, f64::max))
    };
    json!({
        "classes": classes.iter().map(class).collect::<Vec<_>>(),
        "return_times": return_times.collect::<Map<_, _>>(),
        "transient_states": transient,
        "error_bounds": {
            "distribution": loosest(|class| &class.distribution),
            "return_times": loosest(|class| &class.return_times),
        },
    })
}
