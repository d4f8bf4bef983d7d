//! `hedgewalk game`, as its user runs it.

use crate::common::Folder;
use serde_json::json;

const FIVE: &str = ". . # . .\n# . . . #\n. . # . .\n# . . . .\n. . . . .\n";
const OTHER: &str = "....#\n..#..\n.#...\n.#...\n.....";

fn boards() -> Folder {
    Folder::new().with("five", FIVE).with("other", OTHER).with("blocked", "..\n.#\n")
}

#[test]
fn rook_leads_with_the_winner_from_a_file_or_standard_input() {
    let wanted = "A wins.\nWinning moves: to (3,5), to (5,1)\nRead as a board of 5 × 5 cells\n";
    assert_eq!(boards().text("game rook five"), wanted);
    assert_eq!(boards().run_with_input("game rook -", FIVE).stdout, wanted);
    assert_eq!(boards().run_with_input("game rook", FIVE).stdout, wanted);
    assert!(boards().text("game rook five --misere").starts_with("B wins"));
}

#[test]
fn rook_tables_come_as_text_and_json() {
    let folder = boards();
    let text = folder.text("game rook five --table grundy");
    assert!(text.ends_with("0 1 # 0 1\n# 0 1 2 #\n0 2 # 1 0\n# 3 0 4 1\n0 4 1 3 2\n"), "{text}");
    let one = folder.json("game rook blocked --from 2,1 --table outcome");
    assert_eq!(one["table"], json!([["L", "W"], ["W", null]]));
    let two = folder.json("game rook blocked five --from 1,2 --table grundy");
    assert_eq!(two["tables"][0], json!([[0, 1], [1, null]]));
}

#[test]
fn a_table_spells_numbers_of_any_size() {
    let folder = Folder::new().with("long", ".".repeat(70_000));
    let wanted: Vec<_> = (0..70_000).collect();
    assert_eq!(folder.json("game rook long --table grundy")["table"], json!([wanted]));
}

#[test]
fn several_boards_are_a_sum() {
    let step = |board, row, column| json!({ "board": board, "row": row, "column": column });
    let moves =
        |flags| boards().json(&format!("game rook five other {flags}"))["winning_moves"].take();
    assert_eq!(moves(""), json!([step(1, 5, 4), step(2, 3, 5), step(2, 5, 3)]));
    assert_eq!(moves("--misere"), json!([step(1, 5, 4)]));
    assert_eq!(moves("--from 1,1 --from 1,3"), json!([step(2, 1, 1)]));
}

#[test]
fn rook_draws_boards_of_any_shape() {
    let folder = boards().with("tall", ".\n".repeat(5000));
    assert!(!folder.text("game rook five -o five.png").contains("Outcomes"));
    assert!(std::fs::read(folder.path("five.png")).unwrap().starts_with(b"\x89PNG"));
    folder.text("game rook five --table grundy -o five.svg");
    assert_eq!(folder.read("five.svg").matches(r##"fill="#222222">0<"##).count(), 7);
    folder.text("game rook tall -o tall.svg");
    assert!(folder.read("tall.svg").contains("the mean of 7 × 1"));
}

#[test]
fn bad_boards_and_flags_get_a_clear_line() {
    let open = format!("{}\n", ".".repeat(30)).repeat(30);
    let folder = boards().with("ragged", "...\n..\n...\n").with("open", open);
    folder.fails("game rook five ragged", 1, &["ragged, line 2"]);
    folder.fails("game rook blocked", 1, &["(2,2)", "obstacle", "--from"]);
    folder.fails("game rook five --from 6,1", 1, &["(6,1)", "outside"]);
    folder.fails("game rook five --from -1,2", 1, &["'-1,2'", "ROW,COL"]);
    folder.fails("game rook missing", 1, &["missing", "cannot read"]);
    folder.fails("game rook - -", 1, &["standard input"]);
    folder.fails("game rook five -o five.gif", 1, &["five.gif", ".png"]);
    folder.fails("game rook open open open --misere", 1, &["limit"]);
    folder.fails("game rook five other -o sum.png", 2, &["one board"]);
    folder.fails("game rook five --from 1,1 --from 1,2", 2, &["--from"]);
}

#[test]
fn take_plays_the_01_game_by_default() {
    let folder = Folder::new();
    assert_eq!(
        folder.text(&format!("game take 1{}", "0".repeat(5000))),
        "A wins.\nWinning moves: take 1\nGrundy number: 1\n\
         For the player to move on one pile, the multiples of 3 lose.\n\
         Proved period of the Grundy numbers: 3, with preperiod 0\n"
    );
    assert!(folder.text("game take 0 --misere").starts_with("A wins in misère play, by having"));
}

#[test]
fn take_reports_a_sum_as_json() {
    let answer = Folder::new().json("game take 9 13 6 --moves 1,4,10 --misere");
    assert_eq!(answer["winner"], "first");
    assert_eq!(answer["winning_moves"], json!([{"pile": 1, "take": 4}, {"pile": 2, "take": 1}]));
}

#[test]
fn periods_are_the_least() {
    for (flags, preperiod, length) in [
        ("--moves 4,6,11,14 --period outcome", 12, 17),
        ("1e50 --moves 4,6,11,14 --period outcome", 12, 17),
        ("--moves 4,6,11,14 --period grundy", 18, 34),
        ("--moves 16,25,53,62,78 --period outcome", 0, 22_149_169),
    ] {
        let answer = Folder::new().json(&format!("game take {flags}"));
        assert_eq!(answer["period"], json!({ "preperiod": preperiod, "length": length }));
    }
}

#[test]
fn bad_piles_and_moves_get_a_clear_line() {
    for (arguments, word) in [
        ("4 -3", "negative"),
        ("2.5", "whole number"),
        ("1e1000000", "limit"),
        ("5 --moves 0,1", "a move of 0"),
        ("5 --moves -2,1", "a move of -2"),
        ("5 --moves ''", "empty"),
        ("5 --moves 5..3", "3..5"),
        ("5 --moves 1,squares", "'squares'"),
        ("5 --moves 1..99999999999999999999", "limit"),
        ("1e30 --moves 1,20000000", "limit"),
        ("4000000 --moves 2000000..9000000", "limit"),
        ("10000001 --moves squares", "limit"),
        ("--moves squares --period grundy", "no period"),
    ] {
        Folder::new().fails(&format!("game take {arguments}"), 1, &[word]);
    }
}

#[test]
fn nim_is_played_on_piles_of_any_size() {
    let report = Folder::new().json("game take 1e30 5 --moves any");
    assert_eq!(report["winning_moves"][0]["take"], "999999999999999999999999999995");
    assert_eq!(Folder::new().json("game take 1e30 1e30 --moves any --misere")["winner"], "second");
}

#[test]
fn a_table_of_piles_agrees_with_each_pile_alone() {
    let folder = Folder::new();
    for game in ["2,5,7", "3..4 --misere", "squares --misere", "any", "1,40 --misere", "99"] {
        let table = &folder.json(&format!("game take 12 --table outcome --moves {game}"))["table"];
        for pile in 0..=12 {
            let winner = &folder.json(&format!("game take {pile} --moves {game}"))["winner"];
            assert_eq!(table[pile] == "W", winner == "first", "{game}: {pile}");
        }
    }
}

#[test]
fn a_short_period_is_said_in_words() {
    let said = |flags: &str| Folder::new().text(&format!("game take 100 {flags}"));
    assert!(said("").contains("the multiples of 3 lose"));
    assert!(said("--misere").contains("piles that leave 1 when divided by 3 lose"));
    assert!(said("--moves 1,3,4").contains("piles that leave 0 or 2 when divided by 7 lose"));
}
