//! Questions about a user's chain, through the command line.

use crate::common::{Folder, relative_error};
use serde_json::json;

const LOANS: &str = "\
,Current,Late 30,Late 60,Paid,Default
Current,0.85,0.1,0,0.05,0
Late 30,0.5,0.2,0.3,0,0
Late 60,0.1,0,0.4,0,0.5
Paid,0,0,0,1,0
Default,0,0,0,0,1
";

fn loans() -> Folder {
    Folder::new().with("loans.csv", LOANS)
}

#[test]
fn the_default_target_is_every_closed_class() {
    let answer = loans().json("solve loans.csv --exact");
    assert_eq!(answer["expected_steps"], "190/13");
    assert_eq!(answer["variance"], "88490/507");
    assert_eq!(answer["absorption"], json!({"Paid": "8/13", "Default": "5/13"}));
}

#[test]
fn a_target_that_may_be_missed_names_its_trap() {
    let answer = loans().json("solve loans.csv --to Paid --avoid 'Late 60' --exact");
    assert_eq!((&answer["expected_steps"], &answer["variance"]), (&json!("inf"), &json!(null)));
    assert_eq!((&answer["reach_probability"], &answer["trap"]), (&json!("4/7"), &json!("Late 60")));
    assert_eq!(answer["steps_given_reached"], "345/28");
    loans().fails("simulate loans.csv --to Paid", 1, &["Default", "steps"]);
}

#[test]
fn starts_can_be_mixed() {
    let folder = loans().with("book.csv", "state,weight\nCurrent,3\nLate 60,1\n");
    // 190/13 from Current and 160/39 from Late 60.
    assert_eq!(
        folder.json("solve loans.csv --starts book.csv --exact")["expected_steps"],
        "935/78"
    );
    assert_eq!(
        folder.json("solve loans.csv --from 'Current,Late 60' --exact")["expected_steps"],
        "365/39"
    );
    assert!(folder.text("solve loans.csv --from Current --from Paid").contains("weighted equally"));
}

#[test]
fn a_default_start_in_the_target_is_pointed_out() {
    let run = Folder::new()
        .run_with_input("solve - --json", "from,to,p\nend,end,1\na,end,0.5\na,a,0.5\n");
    assert!(run.stderr.contains("--from") && run.stdout.contains("per_state"), "{run:?}");
}

#[test]
fn rewards_may_have_either_sign() {
    let folder = loans().with("cash.csv", "state,value\nCurrent,10\nLate 60,-100\n");
    // 160/13 visits to Current and 10/13 to Late 60.
    assert_eq!(
        folder.json("solve loans.csv --reward cash.csv --exact")["expected_reward"],
        "600/13"
    );
    assert!(
        relative_error(
            &folder.json("solve loans.csv --reward cash.csv")["expected_reward"],
            "600/13"
        ) < 1e-14
    );
}

#[test]
fn the_table_of_states_and_the_fundamental_matrix_can_be_saved() {
    let folder = loans();
    folder.text("solve loans.csv --exact -o states.csv --fundamental n.csv");
    let states = folder.read("states.csv");
    assert!(states.starts_with(
        "state,expected_steps,reach_probability,visits,\"ends in Paid\",\"ends in Default\"\n"
    ));
    assert!(states.contains("Current,190/13,1,160/13,8/13,5/13\n"));
    assert!(folder.read("n.csv").contains("Current,160/13,20/13,10/13\n"));
}

#[test]
fn names_stay_text() {
    let folder = Folder::new().with("odd.csv", "from,to,p\n=1+1,\u{1b}[2J,0.5\n=1+1,b,0.5\n");
    assert!(!folder.text("solve odd.csv").contains('\u{1b}'));
    folder.text("solve odd.csv -o states.csv");
    assert!(folder.read("states.csv").contains("\n'=1+1,"));
}

#[test]
fn the_long_run_has_a_class_for_each_closed_set() {
    let folder = Folder::new().with("c.csv", "from,to,p\nin,a,0.5\nin,z,0.5\na,b,1\nb,a,1\n");
    let classes = json!([{"period": 2, "distribution": {"a": "1/2", "b": "1/2"}}, {"period": 1, "distribution": {"z": "1"}}]);
    assert_eq!(folder.json("stationary c.csv --exact")["classes"], classes);
}

#[test]
fn a_chain_without_a_way_out_still_has_a_state_after_some_steps() {
    let folder = Folder::new().with("c.csv", "from,to,p\na,b,1\nb,a,1\n");
    folder.fails("solve c.csv", 1, &["--to", "stationary"]);
    assert_eq!(folder.json("solve c.csv --after 1e100")["after"], json!({"a": "1", "b": "0"}));
}

#[test]
fn quantiles_are_right_at_any_magnitude() {
    let folder = Folder::new();
    let short = folder.json("solve --corridor 40 --quantiles 0.01,50% --within 100");
    assert_eq!(short["quantiles"], json!({"0.01": "142617", "50%": "9825825"}));
    assert!(relative_error(&short["within"], "4.900416823622938821617610e-8") < 1e-12);
    let long = folder.json("solve --corridor 5000 --quantiles 0.5");
    assert!(relative_error(&long["quantiles"]["0.5"], "6.12955406141844500338e731") < 1e-9);
    folder.fails("solve --corridor 3 --quantiles 99", 1, &["99", "0.99"]);
    folder.fails("solve --corridor 3 --within -1", 1, &["-1"]);
}

#[test]
fn the_distribution_is_drawn_and_its_data_saved() {
    let folder = loans();
    folder.text("plot distribution loans.csv --walks 1000 --csv data.csv -o chart.svg");
    let chart = folder.read("chart.svg");
    assert!(
        ["Median 11", "Mean 14.6", "99% within 62", "Simulated"]
            .iter()
            .all(|label| chart.contains(label))
    );
    assert!(
        folder
            .read("data.csv")
            .starts_with("steps,cumulative,density,simulated_density\n0,0,0,0\n")
    );
}

#[test]
fn walks_that_miss_a_rare_well_do_not_claim_to_confirm_the_answer() {
    let well = "from,to,p\na,z,0.999\na,b,0.001\nb,b,0.999999999\nb,z,1e-9\n";
    assert!(
        Folder::new()
            .with("well.csv", well)
            .text("simulate well.csv --walks 20")
            .contains("so few walks")
    );
}

#[test]
fn only_a_near_name_is_suggested() {
    loans().fails("solve loans.csv --to Defualt", 1, &["did you mean 'Default'"]);
    loans().fails("solve loans.csv --to 17", 1, &["'Current', 'Late 30'"]);
}

/// Each cluster is three permutations of its states, so it is left as one state would be.
#[test]
fn strides_too_long_for_a_residual_to_check_keep_their_bound() {
    let mut edges = String::from("from,to,weight\n0,600,3e-12\n600,0,3e-12\n601,out,3e-12\n");
    for (first, state) in [0, 600].into_iter().flat_map(|first| (0..600).map(move |at| (first, at)))
    {
        for next in [state + 1, 77 * state + 5, 343 * state + 211] {
            edges += &format!("{},{},1\n", first + state, first + next % 600);
        }
    }
    let folder = Folder::new().with("m.csv", edges);
    let answer = folder.json("solve m.csv --normalize --within 6e14");
    // In units of 6e14 steps, the two clusters have the generator [[-1, 1], [1, -2]].
    let [slow, fast] = [-1.0, 1.0].map(|sign: f64| (3.0 + sign * 5f64.sqrt()) / 2.0);
    let beyond = (fast * (-slow).exp() - slow * (-fast).exp()) / (fast - slow);
    assert!(relative_error(&answer["within"], &(1.0 - beyond).to_string()) < 1e-4, "{answer}");
}
