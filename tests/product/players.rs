//! What a player brings and asks: any drawing, a plain walk, complaints, hedges and designs.

use crate::common::{Folder, relative_error};
use serde_json::Value;

const BLOCKS: &str = "#######\n#S....#\n#.###.#\n#...#E#\n#######\n";
const WALLS: &str = "+-+-+-+\n|     |\n+ +-+ +\n|   | |\n+ + + +\n| |   |\n+-+-+-+\n";

fn solved(drawing: &str, flags: &str) -> Value {
    Folder::new().with("maze", drawing).json(&format!("solve maze --exact {flags}"))
}

fn number(value: &Value) -> f64 {
    value.as_str().unwrap().parse().unwrap()
}

#[test]
fn blocks_are_the_same_maze_in_any_glyphs() {
    let with = |glyphs: [&str; 4]| -> String {
        BLOCKS.chars().map(|c| "#.SE".find(c).map_or("\n", |at| glyphs[at])).collect()
    };
    let ends = "--from 2,2 --to 4,6";
    for (glyphs, flags, said) in [
        (["#", " ", "A", "B"], "", "'A' for the start"),
        (["X", " ", "S", "F"], "", "'X' for hedge"),
        (["*", ".", "s", "g"], "", "'G' for the exit"),
        (["#", "_", "S", "E"], "", "'_' for a path"),
        (["⬛", "⬜", "S", "E"], "", "'⬛' for hedge"),
        (["██", "  ", "S ", " E"], "", "2 characters to a cell"),
        (["XXX", "   ", " S ", " E "], "--cell-width 3", "3 characters to a cell"),
        (["Q", " ", "S", "E"], "--wall Q", "'Q' for hedge"),
        (["1, ", "0, ", "0, ", "0, "], &format!("--format maze {ends}"), "'1' for hedge"),
        (["0", "1", "1", "1"], &format!("--format maze {ends}"), "'0' for hedge"),
    ] {
        let report = solved(&with(glyphs), flags);
        assert_eq!(report["expected_steps"], solved(BLOCKS, "")["expected_steps"], "{glyphs:?}");
        assert!(report["read_as"].as_str().unwrap().contains(said), "{report}");
    }
    let double = with(["##", "  ", "S ", "E "]);
    assert!(solved(&double, "")["warnings"].to_string().contains("--cell-width 1"));
    assert!(solved(&double, "--cell-width 1")["read_as"].as_str().unwrap().contains("5 × 14"));
}

#[test]
fn thin_walls_are_the_same_maze_in_any_style() {
    for drawing in [
        "o---o---o---o\n|           |\no   o---o   o\n|       |   |\no   o   o   o\n|   |       |\no---o---o---o",
        "┌─────┐\n│     │\n│ ╶─┐ │\n│   │ │\n│ ╷ ╵ │\n│ │   │\n└─┴───┘",
        "╔═════╗\n║ ╶─┐ ║\n║ ╷ ╵ ║\n╚═╧═══╝",
        "┌──┐\n│╶┐│\n│╷╵│\n└┴─┘",
        "+--------+\n|        |\n|  ---+  |\n|     |  |\n|  +  |  |\n|  |     |\n+--------+",
        " _____\n|  _  |\n|   | |\n|_|___|",
    ] {
        let ends = "--from 1,1 --to 3,3";
        assert_eq!(
            solved(drawing, ends)["expected_steps"],
            solved(WALLS, ends)["expected_steps"],
            "{drawing}"
        );
    }
    let room = |post| {
        format!(
            "+-+-+-+-+\n|S      |\n+ + + + +\n|       |\n+ + {post} + +\n|       |\n+ + + + +\n|      E|\n+-+-+-+-+"
        )
    };
    assert_eq!(solved(&room(' '), "")["expected_steps"], solved(&room('+'), "")["expected_steps"]);
    Folder::new().with("m", "QQQQQ\nQS  Q\nQ  EQ\nQQQQQ").fails("solve m", 1, &["maze", "--wall"]);
    Folder::new().with("m", "XXXXX\nX ? X\nXXXXX").fails("solve m", 1, &["line 2", "maze"]);
}

#[test]
fn a_plain_walk_along_a_path_takes_the_square_of_its_length() {
    assert_eq!(solved("S......E", "--rule uniform")["expected_steps"], "49");
    assert_eq!(solved("from,to\na,b\nb,c\nd,c\n", "--undirected --to d")["expected_steps"], "9");
    assert_eq!(
        Folder::new().json("solve --corridor 7 --rule uniform --exact")["expected_steps"],
        "120"
    );
    assert!(Folder::new().text("formula --rule uniform").contains("2*n^2 + 3*n + 1"));
}

#[test]
fn those_who_complain_are_those_still_inside_however_few() {
    let report = Folder::new().json("solve --corridor 13 --within 552");
    assert!((number(&report["complaining"]) + number(&report["within"]) - 1.0).abs() < 1e-12);
    let earlier = Folder::new().json("solve --corridor 13 --within 528");
    assert!((number(&report["complaining_at_most"]) - number(&earlier["beyond"])).abs() < 1e-12);
    // Each two steps, half of those inside leave.
    let few = solved("S.E", "--rule uniform");
    assert!(relative_error(&few["complaining"], &format!("{:e}", 0.5f64.powi(276))) < 1e-12);
    assert_eq!(solved("S.E", "")["complaining"], "0");
}

#[test]
fn hedges_lead_with_the_changes_that_matter_and_mark_them() {
    let folder = Folder::new().with("maze", BLOCKS);
    let report = folder.json("hedges maze -o plan.svg");
    let changes = report["changes"].as_array().unwrap();
    assert_eq!((changes.len(), &changes[12]["expected_steps"]), (13, &"inf".into()));
    assert_eq!(
        [&changes[0]["cell"], &changes[0]["side"], &changes[0]["change"]],
        ["3,2", "cell", "add"]
    );
    assert!(relative_error(&changes[0]["expected_steps"], "6") < 1e-13);
    assert!(
        folder.read("plan.svg").contains("add at 3,2")
            && folder.text("hedges maze").contains("add a hedge at 3,2")
    );
}

#[test]
fn a_drawing_gets_the_doorways_that_the_game_needs() {
    let folder = Folder::new().with("blocks", BLOCKS).with("walls", WALLS);
    for model in [
        "blocks",
        "walls --from 1,1 --to 3,3",
        "walls --from 1,2 --to 2,3",
        "--corridor 5",
        "--corridor 4 --inlets both",
    ] {
        let said = folder.json(&format!("convert {model} -o out.td6"))["warnings"].to_string();
        let (design, before) =
            (folder.json("solve out.td6"), folder.json(&format!("solve {model}")));
        let (_, figures) = said.split_once("went from ").unwrap();
        let (from, to) = figures.trim_end_matches(['"', ']']).split_once(" to ").unwrap();
        assert!(
            relative_error(&before["expected_steps"], from) < 1e-5
                && relative_error(&design["expected_steps"], to) < 1e-5
        );
        assert_eq!(design["warnings"].to_string(), "[]");
    }
    folder.fails("convert walls --from 2,2 --to 3,3 -o out.td6", 1, &["edge", "2,2"]);
}

#[test]
fn a_design_can_start_from_a_maze_and_aim_at_a_stay() {
    let folder = Folder::new();
    folder.text("convert --corridor 14 -o comb.td6");
    let slower = folder.json("design --start comb.td6 --iterations 20000");
    assert!(
        number(&slower["expected_steps"])
            >= number(&folder.json("solve comb.td6")["expected_steps"])
    );
    assert!(number(&slower["other_rule_expected_steps"]) < number(&slower["expected_steps"]));
    for (aim, seconds) in [("3min", 180.0), ("20min", 1200.0)] {
        folder
            .text(&format!("design --start comb.td6 --aim {aim} --iterations 200000 -o aimed.td6"));
        assert!(
            (number(&folder.json("solve aimed.td6")["estimated_seconds"]) / seconds - 1.0).abs()
                < 0.02
        );
    }
    assert!(
        folder.json("design --tiles 1x1 --aim 1y --iterations 600")["warnings"]
            .to_string()
            .contains("nearest")
    );
}
