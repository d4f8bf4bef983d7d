//! Continuous time, from the files that people have to every command.

use crate::common::{Folder, relative_error};
use serde_json::json;

const EDGES: &str = "from,to,rate\nboth,one,2/3\none,both,5\none,none,0.25\n";
const DRN: &str = "@type: CTMC\n@parameters\n\n@reward_models\nfee up \n@nr_states\n2\n@model\n\
    state 0 !3 [0, 1] init\n\taction 0 [5, 0]\n\t\t0 : 1\n\t\t1 : 2\n\
    state 1 !1 [0, 0] down\n\taction 0 [0, 0]\n\t\t1 : 1\n";

fn folder() -> Folder {
    Folder::new().with("pumps.csv", EDGES)
}

fn mean(file: &str, flags: &str) -> serde_json::Value {
    Folder::new().with("model", file).json(&format!("solve model --exact {flags}"))["expected_time"]
        .clone()
}

#[test]
fn every_spelling_of_the_same_rates_gives_the_same_time() {
    for (file, flags) in [
        (EDGES, "--rates"),
        (&format!("{EDGES}both,both,7\n"), "--rates"),
        (&format!("{EDGES}both,both,-2/3\n"), "--rates"),
        ("from,to,probability,rate\na,b,1,2/3\nb,a,0.9,5\nb,c,0.1,1/8\nb,c,0.1,1/8\n", "--rates"),
        (",a,b,c\na,,2/3,\nb,5,,0.25\nc,,,\n", "--rates"),
        (",a,b,c\na,-,2/3,0\nb,5,-,0.25\nc,0,0,-\n", "--rates"),
        (",a,b,c\na,C,2/3,0\nb,5,C,0.25\nc,0,0,0\n", "--rates"),
        (",a,b,c\na,-2/3,2/3,0\nb,5,-5.25,0.25\nc,0,0,0\n", ""),
        (",a,b,c\na,*,2/3,0\nb,5,*,0.25\nc,0,0,*\n", "--rates"),
        ("-2/3 5 0\n2/3 -5.25 0\n0 0.25 0\n", "--transpose"),
        ("-2/3,2/3\n5,-5.25\n", "--substochastic"),
        (
            "%%MatrixMarket matrix coordinate real general\n3 3 3\n1 2 2/3\n2 1 5\n2 3 0.25\n",
            "--rates",
        ),
        ("3 3\n0 1 2/3\n1 0 5\n1 2 0.25\n", "--rates"),
        ("# Transitions (CTMC)\n3 3\n0 1 2/3\n1 0 5\n1 2 0.25\n", ""),
        ("ctmc\n0 1 2/3\n1 0 5\n1 2 0.25\n2 2 1\n", ""),
    ] {
        assert_eq!(mean(file, flags), "71/2", "{file}");
    }
    assert_eq!(mean(",a,b\na,-2e-15,2e-15\nb,0,0\n", ""), "500000000000000");
}

#[test]
fn what_are_no_rates_is_refused_with_its_cell_and_a_remedy_that_fits() {
    for (file, flags, words) in [
        (",a,b\na,-3,2\nb,1,-1\n", "", &["line 2", "'a' to 'a'", "-3", "--substochastic"][..]),
        (",a,b\na,-2,2\nb,1,-0.5\n", "--rates", &["line 3", "'b' to 'b'", "-0.5"]),
        (",a,b\na,-2,1\nb,2,-1\n", "--rates", &["--transpose"]),
        (",a,b\na,0.9,0.1\nb,0,1\n", "--rates", &["line 2", "leave out --rates"]),
        (",a,b,c\na,-2,2,0\nb,0,0,1\nc,0,0,0\n", "", &["line 3", "--rates"]),
        ("from,to,rate\na,b,2\nb,a,-1\n", "--rates", &["line 3", "'b' to 'a'", "negative"]),
        (",a,b,c\na,-1000.000000009,1000,1e-9\n", "", &["line 2", "'a' to 'a'"]),
        ("from,to,mttf\na,b,500\n", "", &["1 over", "--rates"]),
        ("dtmc\n0 1 1\n1 1 1\n", "--rates", &["DTMC", "leave out --rates"]),
        (DRN, "--normalize", &["rates", "--normalize"]),
        (&DRN.replace("!3", "!4"), "", &["line 9", "total rate 4"]),
    ] {
        Folder::new().with("model", file).fails(&format!("solve model {flags}"), 1, words);
    }
}

#[test]
fn a_diagonal_that_was_rounded_is_a_warning() {
    let answer =
        Folder::new().with("q.csv", ",a,b,c\na,-0.333,0.167,0.167\n").json("solve q.csv --exact");
    assert_eq!(answer["expected_time"], "500/167");
    assert!(answer["warnings"].to_string().contains("rounding explains"));
}

#[test]
fn a_state_earns_for_its_time_and_an_action_for_each_jump() {
    let answer = Folder::new().with("m.drn", DRN).json("solve m.drn --reward fee,up --exact");
    assert_eq!(answer["expected_rewards"], json!({"fee": "15/2", "up": "1/2"}));
}

#[test]
fn each_written_file_reopens_as_rates_or_warns_that_it_will_not() {
    let folder = folder();
    for (output, is_marked) in [
        ("m.csv", true),
        ("m.drn", true),
        ("m.pexp", true),
        ("m.mtx", true),
        ("m.tra", false),
        ("e.csv --as edges", false),
    ] {
        let warnings = folder.run(&format!("convert pumps.csv --rates -o {output}")).stderr;
        assert_eq!(warnings.contains("needs --rates"), !is_marked, "{output}: {warnings}");
        let (file, flag) = (
            &output[..output.find(' ').unwrap_or(output.len())],
            if is_marked { "" } else { "--rates" },
        );
        let answer = folder.json(&format!("solve {file} {flag}"));
        assert!(relative_error(&answer["expected_time"], "71/2") < 1e-14, "{output}");
    }
}

#[test]
fn every_command_speaks_of_time() {
    let folder = folder();
    let answer = folder.json("solve pumps.csv --rates --exact --within 2.5 --fundamental n.csv");
    assert_eq!(
        answer["per_state"][1],
        json!({"state": "one", "expected_time": "34", "reach_probability": "1", "time_spent": "4"})
    );
    assert_eq!(folder.read("n.csv"), ",both,one\nboth,63/2,4\none,30,4\n");
    assert!(answer["error_bounds"]["beyond"].as_f64().unwrap() < 1e-14);
    assert!(answer["warnings"].to_string().contains("no fractions"));
    for (command, key) in [
        ("simulate --walks 100", "expected_time"),
        ("plot distribution --walks 100 -o d.svg", "time_given_reached"),
    ] {
        let answer = folder.json(&format!("{command} pumps.csv --rates"));
        assert!(
            relative_error(&answer[key], "71/2") < 1e-14 && answer["error_bounds"][key].is_number()
        );
    }
    assert!(!folder.read("d.svg").to_lowercase().contains("step"));
    assert_eq!(folder.json("stationary pumps.csv --rates")["return_times"]["none"], "inf");
    folder.fails("solve pumps.csv --rates --within 10d", 2, &["rates' own unit"]);
    folder.fails("solve --corridor 3 --rates", 2, &["--rates", "corridor"]);
}

#[test]
fn a_simulation_that_can_be_trapped_names_the_trap() {
    let folder = Folder::new().with("r.csv", "from,to,rate\nup,fixed,1\nup,lost,2\n");
    folder.fails("simulate r.csv --rates --to fixed", 1, &["trapped at 'lost'"]);
}

#[test]
fn what_may_be_a_forgotten_rate_or_flag_is_named() {
    let folder = Folder::new()
        .with("q.csv", ",a,b\na,-1000.000000001,1000\nb,0,0\n")
        .with("e.csv", "from,to,rate\na,b,1\n");
    assert!(folder.run("solve q.csv").stderr.contains("'a' to 'a'"));
    folder.fails("solve e.csv", 1, &["add --rates"]);
}

#[test]
fn a_stiff_chain_of_a_middle_size_has_a_table_and_a_reward_over_a_year() {
    let edges: String =
        (0..150).map(|at| format!("s{at},s{0},1e-9\ns{0},s{at},1000\n", at + 1)).collect();
    let folder = Folder::new()
        .with("b.csv", format!("from,to,rate\n{edges}"))
        .with("r.csv", "state,cost\ns1,1\n");
    let trace = folder.json("trace b.csv --rates --until 8760 --every 730");
    assert!(relative_error(&trace["series"]["s2"][12], "1e-24") < 1e-9);
    let arrivals = folder.json("trace b.csv --rates --until 8760 --every 730 --to s2 --each-start");
    assert!(relative_error(&arrivals["series"]["s0"][12], "8.759999e-18") < 1e-8);
    let answer = folder.json("solve b.csv --rates --reward r.csv --horizon 8760");
    assert!(relative_error(&answer["expected_reward"], "8.759999e-9") < 1e-8);
}

#[test]
fn a_misspelt_source_is_refused_since_no_sum_shows_it() {
    let rates = "from,to,rate\nok,worn,1\nWorn,ok,9\nworn,lost,2\n";
    Folder::new().with("r.csv", rates).fails("solve r.csv --rates", 1, &["'worn' and 'Worn'"]);
}

#[test]
fn a_name_that_is_listed_twice_is_one_key() {
    let folder = Folder::new().with("m.drn", DRN);
    let solved = |lists: &str| folder.text(&format!("solve m.drn {lists} --json"));
    assert_eq!(
        solved("--reward fee,up,fee --quantiles 0.5,0.9,0.5"),
        solved("--reward fee,up --quantiles 0.5,0.9")
    );
}
