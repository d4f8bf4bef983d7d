//! Rates from events, from visits and from a period's matrix, as a user meets them.

use crate::common::{Folder, relative_error};
use serde_json::json;

/// Until the 11th, `up` is watched for 2 + 10 + 3 days and left once, and `slow` for 1 day.
const EVENTS: &str = "id,date,state\na,2024-01-01,up\na,2024-01-03,slow\na,2024-01-04,down\nb,2024-01-01,up\n\
    b,2024-01-06,up\nb,2024-01-20,down\nc,2024-01-02,up\nc,2024-01-05,sold\n";
const WATCHED: &str = "--records events --per day --closed 2024-01-11 --censored sold";

#[test]
fn a_rate_is_its_count_over_the_time_that_was_watched() {
    let lines: Vec<_> = EVENTS.lines().collect();
    let backwards =
        [&lines[..1], &lines[1..].iter().rev().copied().collect::<Vec<_>>()].concat().join("\n");
    for log in [EVENTS, &backwards, &EVENTS.replace(',', ";").replace('-', "/")] {
        let folder = Folder::new().with("log.csv", log);
        let fit = folder.json(&format!("fit log.csv {WATCHED} --exact"));
        assert_eq!(fit["rates"], json!({"up": {"slow": "1/15"}, "slow": {"down": "1"}}));
        assert_eq!(fit["exposure"], json!({"up": "15", "slow": "1"}));
        assert!(fit["warnings"].to_string().contains("after the closing time"));
        assert!(relative_error(&fit["intervals"]["slow"]["down"][1], "7.099071384231336") < 1e-12);

        let solved = folder.json(&format!("solve log.csv {WATCHED} --within 1e-9"));
        assert!(relative_error(&solved["expected_time"], "16") < 1e-13);
        // Each stay's mean has itself as its standard error, and the chance is the rates' product.
        assert!(relative_error(&solved["standard_errors"]["expected_time"], "15.0332964") < 1e-5);
        assert!(relative_error(&solved["standard_errors"]["within"], "4.714045e-20") < 1e-5);
    }
}

#[test]
fn decimal_times_are_exact_and_changes_at_one_instant_are_named() {
    let log = "id,time,state\n1,0.1,a\n1,0.3,b\n1,0.3,c\n2,0,b\n2,1e-3,c\n";
    let fit = Folder::new().with("log.csv", log).json("fit log.csv --records events --exact");
    assert_eq!(fit["rates"], json!({"a": {"b": "5"}, "b": {"c": "2000"}}));
    assert!(fit["warnings"].to_string().contains("line 4 is a second change at one instant"));
    let folder = Folder::new().with("log.csv", log.replace("1e-3", "0"));
    folder.fails("fit log.csv --records events", 1, &["'b'", "infinite"]);
    folder.fails("fit log.csv --records visits", 1, &["two states at one time"]);
    folder.fails("fit log.csv --records visits --closed 3", 2, &["--records events"]);
}

fn visits(stayed: usize, left: usize) -> Folder {
    let lines = (0..stayed + left)
        .map(|id| format!("{id},0,well\n{id},2,{}\n", if id < stayed { "well" } else { "ill" }));
    Folder::new().with("log.csv", "id,time,state\n".to_owned() + &lines.collect::<String>())
}

#[test]
fn visits_give_the_likeliest_rate_or_say_why_not() {
    let folder = visits(30, 10)
        .with("both.csv", "from,to\nwell,ill\nill,well")
        .with("back.csv", "from,to\nill,well");
    let rate = |flags: &str| {
        folder.json(&format!("fit log.csv --records visits {flags}"))["rates"]["well"]["ill"].take()
    };
    // e^(−2q) = 3/4; with exact dates it is 10 entries in 80 years.
    assert!(relative_error(&rate(""), "0.14384103622589") < 1e-6);
    assert!(relative_error(&rate("--exact-entry ill"), "0.125") < 1e-6);
    folder.fails(
        "fit log.csv --records visits --allow back.csv",
        1,
        &["line 63", "no allowed jumps"],
    );
    folder.fails("fit log.csv --records visits --allow both.csv", 1, &["cannot be told"]);
    visits(0, 10).fails("fit log.csv --records visits", 1, &["cannot be told"]);
}

#[test]
fn a_matrix_and_its_rates_lead_to_one_another() {
    let folder = Folder::new()
        .with("year.csv", ",a,b\na,0.81,0.19\nb,0,1")
        .with("swap.csv", ",a,b\na,0.1,0.9\nb,0.9,0.1");
    let half = folder.json("solve year.csv --embed --within 0.5");
    assert!(relative_error(&half["within"], "0.1") < 1e-13);
    assert!(half["embedding_error"].as_str().unwrap().parse::<f64>().unwrap() < 1e-14);
    folder.text("convert year.csv --embed --step 0.5 -o half.csv");
    assert!(relative_error(&folder.json("solve half.csv --within 2")["within"], "0.19") < 1e-13);
    folder.fails("stationary swap.csv --embed", 1, &["no rates", "negative"]);
    folder.fails("convert year.csv --step 2", 2, &["--embed"]);
}

#[test]
fn a_time_that_is_in_doubt_is_refused() {
    for (lines, flags, words) in [
        ("1,0,a\n1,,b\n1,5,c", "", "line 3"),
        (
            "1,2025-03-01T08:00:00-08:00,a\n1,2025-03-01T10:00:00-08:00,b",
            "--closed 2025-03-01T20:00",
            "zone",
        ),
        ("1,2025-03-30 09:00,a\n1,2025-03-31 10:00,b", "--closed 2025-03-31", "during that day"),
        ("1,5,b\n1,5,a\n2,9,b\n2,4,a", "", "two states at one time"),
        ("1,22:00,a\n1,23:30,b\n1,00:15,a", "", "midnight"),
        ("1,0,a\n1,2,b", "--closed 1", "--closed"),
    ] {
        let folder = Folder::new().with("log.csv", format!("id,time,state\n{lines}"));
        folder.fails(&format!("fit log.csv --records events {flags}"), 1, &[words]);
    }
    let folder = Folder::new().with("log.csv", "id;time;state\n1;0,5;a\n1;2,5;b\n2;1,5;a");
    assert_eq!(
        folder.json("fit log.csv --records events --closed 12.125 --exact")["exposure"]["a"],
        "101/8"
    );
}

#[test]
fn a_jump_with_a_0_is_not_allowed_and_a_great_change_is_told() {
    let folder = visits(30, 10)
        .with("jumps.csv", "from,to,allowed\nwell,ill,1\nill,well,0")
        .with("year.csv", ",a,b,c\na,0.1,0.9,0\nb,0,0.1,0.9\nc,0,0,1");
    assert!(
        folder.json("fit log.csv --records visits --allow jumps.csv")["rates"]["ill"].is_null()
    );
    assert!(folder.run("solve year.csv --embed").stderr.contains("an entry changes by 0.87"));
}

#[test]
fn an_index_rules_out_no_jump_and_embed_is_never_ignored() {
    let rules = "dtmc module m s : bool; [] !s -> 0.5 : (s'=true) + 0.5 : true; endmodule";
    let folder = visits(30, 10).with("jumps.csv", ",from,to\n0,well,ill").with("m.pm", rules);
    let fit = folder.json("fit log.csv --records visits --allow jumps.csv");
    assert!(relative_error(&fit["rates"]["well"]["ill"], "0.14384103622589") < 1e-6);
    folder.fails("check m.pm --embed -p P=?[X(s)]", 2, &["--embed"]);
}
