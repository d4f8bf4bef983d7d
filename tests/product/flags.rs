//! A flag means the same in every command, and works or says why not.

use crate::common::{Folder, relative_error};

fn folder() -> Folder {
    Folder::new()
        .with("bare.txt", "#######\n#...#.#\n#.#...#\n#...#.#\n#######\n")
        .with("fork.csv", "from,to,probability\na,won,1/4\na,lost,3/4\n")
        .with("weather.csv", ",Sun,Rain\nSun,0.9,0.1\nRain,0.5,0.5\n")
        .with("cost.csv", "state,value\nRain,1\n")
}

#[test]
fn every_command_takes_the_route_of_an_unmarked_maze() {
    let (folder, maze) = (folder(), "bare.txt --from 2,2 --to 4,6");
    let steps = folder.json(&format!("solve {maze} --exact"))["expected_steps"].clone();
    folder.text(&format!("convert {maze} -o bare.csv"));
    assert_eq!(folder.json("solve bare.csv --exact")["expected_steps"], steps);
    for command in ["simulate --walks 10", "plot heatmap -o map.svg"] {
        let answer = folder.json(&format!("{command} {maze}"));
        assert!(relative_error(&answer["expected_steps"], steps.as_str().unwrap()) < 1e-12);
    }
    assert_eq!(
        folder.json(&format!("stationary {maze}"))["classes"][0]["distribution"]["4,6"],
        "1"
    );
}

#[test]
fn a_route_that_would_change_nothing_is_refused() {
    folder().fails("convert fork.csv --to won", 2, &["--to", "maze"]);
    folder().fails("stationary fork.csv --to won", 2, &["--to", "maze", "--in"]);
    folder().fails("convert bare.txt --from 2,2 -o marked.txt", 2, &["--from", "drawing"]);
}

#[test]
fn a_corridor_takes_the_cells_of_its_heat_map() {
    let folder = folder();
    assert_eq!(folder.json("solve --corridor 3 --from 2,2 --exact")["expected_steps"], "449/25");
    let map = folder.json("plot heatmap --corridor 3 --from 2,2 -o map.svg");
    assert!(relative_error(&map["expected_steps"], "449/25") < 1e-12);
    assert_eq!(folder.json("solve --corridor 3 --to exit")["transient_states"], 13);
}

#[test]
fn counts_may_have_an_exponent() {
    let folder = folder();
    assert_eq!(folder.json("solve --corridor 1e2")["transient_states"], 401);
    assert_eq!(folder.json("simulate fork.csv --walks 2e3")["walks"], 2000);
    folder.fails("solve --corridor 1e999999999999", 1, &["limit"]);
    folder.fails("solve --corridor 1e-2", 1, &["whole number"]);
}

#[test]
fn a_bad_name_for_a_file_is_refused_before_anything_is_written() {
    let folder = folder();
    for command in
        ["solve fork.csv -o", "solve fork.csv --fundamental", "plot distribution fork.csv --csv"]
    {
        folder.fails(&format!("{command} table.xlsx"), 1, &["table.xlsx", ".csv"]);
        folder.fails(&format!("{command} -"), 1, &["standard output"]);
        folder.fails(&format!("{command} absent/table.csv"), 1, &["no such folder"]);
    }
    for command in ["plot heatmap --corridor 1", "plot distribution fork.csv", "design --tiles 1x1"]
    {
        folder.fails(&format!("{command} -o picture.gif"), 1, &["picture.gif", ".png"]);
    }
    folder.fails("solve fork.csv -o both.csv --fundamental both.csv", 2, &["a file each"]);
    for name in ["table.xlsx", "-", "distribution.png", "both.csv"] {
        assert!(!folder.path(name).exists(), "{name}");
    }
}

#[test]
fn solve_names_the_files_that_it_wrote() {
    let report = folder().text("solve fork.csv -o states.csv.gz --fundamental visits.csv");
    assert!(report.contains("states.csv.gz, visits.csv"), "{report}");
}

#[test]
fn after_does_not_silence_the_flags_that_need_a_target() {
    for flag in ["--reward cost.csv", "--fundamental visits.csv"] {
        folder().fails(&format!("solve weather.csv --after 3 {flag}"), 1, &["--to"]);
    }
}

#[test]
fn a_chart_of_walks_that_may_fail_leads_with_their_chance() {
    let report = folder().text("plot distribution fork.csv --to won -o chart.svg");
    assert!(report.starts_with("Chance of arriving   25%\n"), "{report}");
}

#[test]
fn a_default_start_in_the_target_is_always_pointed_out() {
    let folder = folder().with("maze.txt", "S..E\n");
    for command in ["solve", "simulate", "plot heatmap -o a.svg", "plot distribution -o a.svg"] {
        let run = folder.run(&format!("{command} maze.txt --to 1,1"));
        assert!(run.status == Some(0) && run.stderr.contains("--from"), "{command}: {run:?}");
        assert!(!run.stdout.contains("Relative error"), "{command}: {run:?}");
    }
}

#[test]
fn a_period_says_when_misere_does_not_apply_to_it() {
    let period = |kind| folder().text(&format!("game take --misere --period {kind}"));
    assert!(period("grundy").contains("in normal play"));
    assert!(!period("outcome").contains("in normal play"));
}

#[test]
fn help_names_the_model_before_the_flags() {
    let help = folder().text("solve -h");
    assert!(help.find("A maze (a drawing").unwrap() < help.find("Options:").unwrap(), "{help}");
}

#[test]
fn help_has_the_common_flags_first() {
    let help = folder().text("solve -h");
    let common = help.split("\n\n").find(|group| group.starts_with("Options:")).unwrap();
    for flag in
        ["--to <", "--from <", "--within <", "--reward <", "--exact ", "--rates ", "--set <"]
    {
        assert!(common.contains(flag), "{flag} is not in {common}");
    }
    assert!(!common.contains("--method") && !common.contains("--cell-width"), "{common}");
}

#[test]
fn a_file_of_starts_takes_the_place_of_an_entrance() {
    let folder = folder().with("starts.csv", "state,weight\n\"2,2\",1\n\"4,2\",1\n");
    let steps = |start| folder.json(&format!("solve bare.txt --to 4,6 --exact {start}"));
    let (weighted, listed) = (steps("--starts starts.csv"), steps("--from 2,2 --from 4,2"));
    for key in ["expected_steps", "other_rule_expected_steps", "shortest_path"] {
        assert_eq!(weighted[key], listed[key], "{key}");
    }
}

#[test]
fn every_command_lists_the_files_that_it_wrote_alike() {
    let folder = folder().with("board.txt", "..\n..\n");
    for (command, file) in [
        ("solve fork.csv", "a.csv"),
        ("convert fork.csv", "b.mtx"),
        ("plot distribution fork.csv", "c.svg"),
        ("plot heatmap --corridor 1", "d.svg"),
        ("design --tiles 1x1 --iterations 10", "e.txt"),
        ("game rook board.txt", "f.svg"),
    ] {
        assert_eq!(folder.json(&format!("{command} -o {file}"))["files"][0], file);
    }
}

#[test]
fn the_inverse_and_exact_do_not_go_together() {
    folder().fails("solve fork.csv --exact --method inverse", 2, &["--method inverse", "--exact"]);
}

#[test]
fn rewards_may_lie_on_another_sheet_of_the_model() {
    let mut workbook = rust_xlsxwriter::Workbook::new();
    for (name, row) in
        [("Model", &["a", "b", "1"][..]), ("Fees", &["a", "2"]), ("Tax", &["a", "5"])]
    {
        workbook.add_worksheet().set_name(name).unwrap().write_row(0, 0, row.to_vec()).unwrap();
    }
    let folder = Folder::new().with("book.xlsx", workbook.save_to_buffer().unwrap());
    let solve = "solve book.xlsx --sheet Model --reward book.xlsx";
    assert_eq!(folder.json(&format!("{solve}#Tax"))["expected_reward"], "5");
    folder.fails(solve, 1, &["FILE#SHEET", "'Fees'"]);
}
