//! The corridor through the command line: solve, simulate, formula and sweep.

use crate::common::{Folder, relative_error};
use serde_json::json;

#[test]
fn exact_answers_match_the_published_ones() {
    let cases = [
        ("3", "3227/125"),
        ("3 --inlets right", "2691/343"),
        ("2 --rule openrct2", "25/3"),
        ("6 --inlets both", "1045/13"),
        ("4 --inlets left,left,right", "5097013/21875"),
    ];
    for (corridor, steps) in cases {
        assert_eq!(
            Folder::new().json(&format!("solve --exact --corridor {corridor}"))["expected_steps"],
            steps
        );
    }
    let answer = Folder::new().json("solve --exact --corridor 2");
    assert_eq!(
        (&answer["variance"], &answer["transient_states"]),
        (&json!("69951/625"), &json!(9))
    );
}

#[test]
fn an_answer_far_beyond_the_doubles_is_within_its_bound() {
    let answer = Folder::new().json("solve --corridor 100000");
    let bound = answer["error_bounds"]["expected_steps"].as_f64().unwrap();
    assert!(bound < 1e-8);
    assert!(relative_error(&answer["expected_steps"], "1.288228346806766020413162e14614") <= bound);
}

#[test]
fn the_dense_inverse_answers_only_what_it_can_vouch_for() {
    let folder = Folder::new();
    let answer = folder.json("solve --corridor 20 --method inverse");
    assert!(relative_error(&answer["expected_steps"], "16853.57172362017") < 1e-9);
    folder.fails(
        "solve --corridor 200 --method inverse",
        1,
        &["cannot vouch", "--method elimination"],
    );
    folder.fails("solve --corridor 2000 --method inverse", 1, &["limit"]);
}

#[test]
fn simulation_agrees_and_ignores_the_thread_count() {
    let folder = Folder::new();
    let on = |threads| {
        folder.json(&format!("simulate --corridor 8 --walks 20000 --seed 3 --threads {threads}"))
    };
    assert_eq!(on(1), on(3));
    assert_eq!((&on(1)["agrees"], &on(1)["method"]), (&json!(true), &json!("direct")));
    let rare = folder.json("simulate --corridor 60 --walks 10000");
    assert_eq!((&rare["agrees"], &rare["method"]), (&json!(true), &json!("splitting")));
}

#[test]
fn a_direct_run_that_could_not_finish_is_refused_with_its_steps() {
    Folder::new().fails(
        "simulate --corridor 200 --method direct --walks 1000",
        1,
        &["3.4e33 steps"],
    );
}

#[test]
fn the_formula_is_the_published_one() {
    let formula = |flags: &str| Folder::new().json(&format!("formula {flags}"))["formula"].clone();
    assert_eq!(formula(""), "(81/4)*(7/5)^n - (7/2)*n - 77/4");
    assert_eq!(formula("--inlets right"), "(7/2)*n - 19/4 + (23/4)*(5/7)^n");
    assert_eq!(formula("--rule openrct2"), "(2/3)*n^2 + (7/3)*n + 1");
    assert_eq!(formula("--inlets none"), "n + 1");
}

#[test]
fn a_sweep_writes_its_table_and_charts() {
    let folder = Folder::new();
    assert!(folder.text("sweep --max 5 --out charts").contains("5 of 5 simulated points agree"));
    let csv = folder.read("charts/expected-steps.csv");
    assert_eq!(csv.lines().count(), 6);
    assert!(csv.lines().nth(3).unwrap().starts_with("3,25.81"));
    assert!(folder.read("charts/expected-steps.svg").contains("OpenRCT2"));
    assert!(
        std::fs::read(folder.path("charts/expected-steps.png")).unwrap().starts_with(b"\x89PNG")
    );
}

#[test]
fn bad_input_gets_one_line() {
    let folder = Folder::new().with("taken", "");
    let cases = [
        ("solve --corridor 0", "at least 1"),
        ("solve --corridor -4", "-4"),
        ("solve --corridor 10000001", "limit"),
        ("solve --corridor 99999999999999999999999", "limit"),
        ("solve --corridor 400000 --exact", "limit"),
        ("solve --corridor 3 --inlets left,up", "'up'"),
        ("simulate --corridor 3 --walks 0", "--walks"),
        ("sweep --max 0", "at least 1"),
        ("sweep --max 2 --out taken/charts", "taken"),
    ];
    for (arguments, word) in cases {
        folder.fails(arguments, 1, &[word]);
        assert_eq!(folder.run(arguments).stderr.lines().count(), 1, "{arguments}");
    }
}

#[test]
fn a_closed_pipe_is_a_quiet_end() {
    for arguments in ["solve --corridor 3000 --all-states", "completions bash"] {
        let folder = Folder::new();
        let mut child = folder.command(arguments).spawn().unwrap();
        drop(child.stdout.take());
        let output = child.wait_with_output().unwrap();
        assert!(output.status.success() && output.stderr.is_empty(), "{output:?}");
    }
}
