//! Every command on mazes, through the real binary.

use crate::common::{Folder, relative_error};
use hedgewalk::format::{Format, write_maze};
use serde_json::json;

const COMB: &str = "+E+E+\n|   |\n+-+ +\n|   |\n+-+ +\n|   |\n+-+ +\n|   |\n+S+S+\n";
/// The corridor with one inlet.
const FORK: &str = "#E\n..\n#S\n";
const POCKET: &str = "+-+-+-+\n|E S> |\n+-+-+ +\n    | |\n    +-+\n";

fn folder() -> Folder {
    Folder::new().with("comb.txt", COMB).with("fork.txt", FORK).with("pocket.txt", POCKET)
}

#[test]
fn solve_gives_both_rules_the_shortest_path_and_the_time() {
    let answer = folder().json("solve comb.txt --exact --energy 128");
    assert_eq!(answer["expected_steps"], "82177/4100");
    assert_eq!(answer["other_rule_expected_steps"], "197/15");
    assert_eq!(answer["shortest_path"], 4);
    assert!(relative_error(&answer["estimated_seconds"], "82177/10250") < 1e-14);
    assert_eq!(folder().json("solve comb.txt --exact --rule openrct2")["expected_steps"], "197/15");
    assert!(folder().text("solve --corridor 200").contains("1.73e23 years"));
}

#[test]
fn figures_are_given_by_cell() {
    let folder = folder().with("toll.csv", "state,reward\n\"2,2\",1\n");
    let answer = folder.json("solve fork.txt --exact --all-states --after 2 --reward toll.csv");
    let cell = |name, steps, visits, toll| json!({"state": name, "expected_steps": steps, "reach_probability": "1", "visits": visits, "expected_reward": toll});
    assert_eq!(
        answer["per_state"],
        json!([
            cell("2,1", "24/5", "6/5", "12/5"),
            cell("2,2", "5", "14/5", "3"),
            cell("3,2", "28/5", "8/5", "14/5")
        ])
    );
    assert_eq!(answer["after"], json!({"1,2": "1/4", "2,1": "3/4", "2,2": "0", "3,2": "0"}));
    assert_eq!(
        (&answer["expected_reward"], &answer["transient_states"]),
        (&json!("14/5"), &json!(3))
    );
}

#[test]
fn a_route_is_made_of_cells() {
    let folder = folder().with("bare.txt", "#.#\n..#\n#.#\n");
    let avoiding = folder.json("solve fork.txt --exact --avoid 2,1");
    assert_eq!(avoiding["absorption"], json!({"1,2": "1/4", "2,1": "3/4"}));
    assert_eq!(folder.json("solve fork.txt --exact --to 2,1,1,2")["expected_steps"], "2");
    assert_eq!(folder.json("solve bare.txt --exact --from 3,2 --to 1,2")["expected_steps"], "28/5");
    folder.fails("solve bare.txt", 1, &["bare.txt", "no entrance or exit", "3 openings", "--from"]);
    folder.fails("solve fork.txt --from 1,1", 1, &["1,1", "hedge"]);
    folder.fails("solve fork.txt --to 9,1", 1, &["9,1", "3,2"]);
    folder.fails("solve fork.txt --to 2", 1, &["ROW,COL"]);
    assert!(
        folder.run_with_input("solve -", "#.#\n#.#").stderr.contains("above 1,2 is the entrance")
    );
}

#[test]
fn a_pocket_is_reported_with_its_cell() {
    let answer = folder().json("solve pocket.txt --exact");
    assert_eq!((&answer["expected_steps"], &answer["trap"]), (&json!("inf"), &json!("1,3")));
    assert_eq!(answer["absorption"], json!({"1,1": "1/2", "1,3": "1/2"}));
    assert!(folder().text("solve pocket.txt").contains("the pocket at 1,3"));
}

#[test]
fn a_time_stands_for_the_steps_that_fit_in_it() {
    let within =
        |limit| folder().json(&format!("solve comb.txt --exact --energy 32 --within {limit}"));
    assert_eq!(within("1min")["within"], within("37")["within"]);
    assert!(folder().text("solve --corridor 20 --quantiles 0.5").contains("hours)"));
    folder().fails("solve comb.txt --within 10m", 1, &["10m", "min"]);
    folder().fails("solve comb.txt --energy 200", 1, &["200", "32 to 128"]);
}

#[test]
fn a_flag_that_does_not_apply_says_so() {
    let folder = folder().with("coin.csv", "0.5,0.5\n0,1\n");
    for flags in
        ["solve coin.csv --energy 64", "solve coin.csv --within 1h", "convert coin.csv --mirror"]
    {
        folder.fails(flags, 2, &["not to a chain"]);
    }
    folder.fails("solve comb.txt --normalize", 2, &["not to a maze"]);
    folder.fails("convert comb.txt --rule rct2", 2, &["--rule"]);
    folder.fails("plot heatmap coin.csv", 1, &["needs a maze"]);
}

#[test]
fn convert_goes_round_and_mirrors() {
    let folder = folder();
    folder.text("convert comb.txt -o comb.td6");
    folder.text("convert comb.td6 --mirror -o mirror.td7");
    folder.text("convert comb.td6 -o comb.drn");
    assert_eq!(folder.text("convert comb.td6"), COMB);
    assert_eq!(folder.json("solve mirror.td7 --rule rct2 --exact")["expected_steps"], "10505/1372");
    assert_eq!(folder.json("solve comb.drn --exact --to exit")["expected_steps"], "82177/4100");
    folder.text("convert --corridor 3 --mirror -o right.txt");
    assert_eq!(folder.json("solve right.txt --exact")["expected_steps"], "2691/343");
    assert_eq!(folder.json("simulate comb.td6 --walks 20000")["agrees"], true);
}

#[test]
fn what_a_design_cannot_hold_is_refused() {
    let long =
        |tiles: usize| format!("+E+E+\n{}|   |\n+S+S+", "|   |\n+-+ +\n".repeat(2 * tiles - 1));
    let refused = [
        (FORK, "two cells wide"),
        ("+E+E+\n|   |\n+^+ +\n|   |\n+S+S+", "one-way wall"),
        ("+E+E+-+\n|     |\n+ + + +\n|     |\n+S+S+-+", "part of a tile at 1,3"),
        ("+-+E+E+-+\n|       |\n+ + + + +\n|       |\n+S+S+-+-+", "out of line"),
        (&long(255), "limit"),
    ];
    for (drawing, words) in refused {
        let (folder, maze) = (Folder::new(), drawing.parse().unwrap());
        let refusal = write_maze(folder.path("maze.td6"), &maze, Format::Td6).unwrap_err();
        assert!(refusal.to_string().contains(words) && !folder.path("maze.td6").exists());
    }
    Folder::new().with("maze.txt", long(256)).fails("convert maze.txt -o maze.td6", 1, &["limit"]);
    let folder = Folder::new().with("maze.txt", long(254));
    folder.text("convert maze.txt -o maze.td6");
    assert_eq!(folder.text("convert maze.td6").trim_end(), long(254));
}

#[test]
fn other_files_of_the_game_are_told_apart() {
    let folder = folder();
    folder.text("convert comb.txt -o comb.td6");
    let design = std::fs::read(folder.path("comb.td6")).unwrap();
    let edited = |at: usize| [&design[..at], &[!design[at]], &design[at + 1..]].concat();
    let folder = folder
        .with("unsure", edited(design.len() - 1))
        .with("coaster.td6", edited(1))
        .with("short.td6", &design[..60])
        .with("new", b"PARK\x3d\0\0\0")
        .with("old", b"\x03\x20\0\0\0\0");
    folder.fails("solve unsure", 0, &["warning", "checksum"]);
    folder.fails("solve coaster.td6", 1, &["no maze"]);
    folder.fails("solve short.td6", 1, &["truncated", "byte"]);
    for park in ["new", "old"] {
        folder.fails(&format!("solve {park}"), 1, &["park", "truncated"]);
    }
}

#[test]
fn a_heat_map_has_the_scale_and_the_keys_that_its_maze_needs() {
    let folder = folder();
    let svg = |model: &str| {
        folder.text(&format!("plot heatmap {model} -o map.svg"));
        folder.read("map.svg")
    };
    assert!(svg("fork.txt").contains(">linear scale<") && svg("fork.txt").contains(">2.8<"));
    assert!(svg("fork.txt --show steps").contains(">4.8<"));
    assert!(svg("pocket.txt").contains("a trap"));
    assert!(svg("--corridor 2400").contains(">10³⁰⁰<"));
    folder.fails("plot heatmap --corridor 3000", 1, &["limit"]);
}

#[test]
fn design_reports_the_steps_of_the_maze_that_it_wrote() {
    let folder = Folder::new();
    let found = folder.json("design --tiles 10x1 --iterations 100000 -o a.td6 -o a.txt -o a.svg");
    assert!(relative_error(&found["expected_steps"], "10732.9") < 1e-5);
    for file in ["a.td6", "a.txt"] {
        assert_eq!(
            folder.json(&format!("solve {file}"))["expected_steps"],
            found["expected_steps"]
        );
    }
    folder.fails("design --tiles 4", 1, &["4x4"]);
    folder.fails("design --tiles 99x99", 1, &["limit"]);
    folder.fails("design --tiles 4x4 --seconds 1000 -o a.csv", 1, &[".td6"]);
}

#[test]
fn a_td7_is_walked_by_the_rule_of_openrct2() {
    let folder = Folder::new().with("comb.txt", COMB);
    for (design, steps) in [("comb.td7", "197/15"), ("comb.td6", "82177/4100")] {
        folder.text(&format!("convert comb.txt -o {design}"));
        assert_eq!(folder.json(&format!("solve {design} --exact"))["expected_steps"], steps);
    }
    assert_eq!(folder.json("solve comb.td7 --rule rct2 --exact")["expected_steps"], "82177/4100");
    assert_eq!(folder.json("design --tiles 2x2 --iterations 9 -o new.td7")["rule"], "openrct2");
}
