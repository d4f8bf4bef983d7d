use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use serde_json::{Value, json};

use super::Request;
use crate::host::Host;
use crate::report::{Model, Solve};
use crate::testing::Dice;

/// Five tiles of six, with the exit's hut in the notch.
const NOTCHED: &str = "\
+-+-+   +-+-+
|   |   |   |
+ + +   + + +
|   |   |   |
+ + +E+E+ + +
|           |
+ + + + + + +
|           |
+S+S+-+-+-+-+";

/// About a fifth of the guests go through a one-way wall into a pocket.
const POCKET: &str = "\
+-+-+E+E+
|       |
+ + +-+ +
|   >   |
+ +v+-+-+
| |   | |
+ +-+-+ +
|       |
+S+S+-+-+";

fn reply(host: &Host, request: Value) -> Value {
    serde_json::to_value(serde_json::from_value::<Request>(request).unwrap().answer(host)).unwrap()
}

/// What is found about a plan.
fn ask(plan: &Value, mut request: Value) -> Value {
    ["drawing", "rule"].iter().for_each(|key| request[key] = plan[key].clone());
    let mut reply = reply(&Host::in_memory(), request.clone());
    assert!(reply["fault"].is_null(), "{request}: {reply}");
    reply["found"].take()
}

fn begun(pattern: &str, rows: usize, columns: usize) -> Value {
    let request =
        json!({"ask": "begin", "pattern": pattern, "rows": rows, "columns": columns, "seed": 1});
    ask(&json!({"rule": "rct2"}), request)
}

fn edited(plan: &Value, edit: Value) -> Value {
    ask(plan, json!({"ask": "change", "edits": [edit]}))
}

fn opened(bytes: impl AsRef<[u8]>, file: &str) -> Value {
    reply(
        &Host::in_memory().with_file(file, bytes),
        json!({"ask": "open", "file": file, "rule": "rct2"}),
    )
}

fn drawn(drawing: &str) -> Value {
    opened(drawing, "maze.txt")["found"]["mazes"][0]["plan"].take()
}

fn survey(plan: &Value) -> Value {
    ask(plan, json!({"ask": "survey", "has_heat": true}))
}

#[test]
fn the_figures_are_those_of_solve() {
    for pattern in ["empty", "comb", "random"] {
        let plan = begun(pattern, 6, 10);
        let host = Host::in_memory().with_file("maze.txt", plan["drawing"].as_str().unwrap());
        let request = Solve { model: Model::file("maze.txt"), ..Solve::default() };
        let (text, figures) = (request.run(&host).unwrap().to_string(), survey(&plan));
        for key in ["stay", "in_game", "steps", "complaining"] {
            assert!(text.contains(figures[key].as_str().unwrap()), "{key}: {figures} in {text}");
        }
        assert_eq!(figures["path"].as_array().unwrap().len(), figures["shortest_path"]);
    }
}

#[test]
fn any_edit_leaves_a_maze_with_both_ends_that_its_link_carries() {
    let dice = &mut Dice::new(1);
    let mut plans = vec![begun("random", 4, 6), begun("empty", 2, 2), begun("comb", 6, 4)];
    plans.extend(
        [
            "#######\n#S....#\n#.#.#.#\n#...#E#\n#######",
            "#.###\n#...#\n###.#",
            "+ +-+-+\n|   | |\n+-+ + +\n|     |\n+-+-+ +",
            "+E+E+\n|   |\n+ + +\n|   |\n+ +-+-+-+\n|       S\n+ + +-+ +\n|       S\n+-+-+-+-+",
        ]
        .map(drawn),
    );
    for mut plan in plans {
        for turn in 0..150 {
            let (cell, side) = (dice.below(plan["cells"].as_array().unwrap().len()), dice.below(4));
            let edit = match if turn == 0 { 1 } else { dice.below(12) } {
                0 => json!({"kind": "mirror"}),
                1 => json!({"kind": "entrance", "cell": cell, "side": side}),
                2 => json!({"kind": "exit", "cell": cell, "side": side}),
                3 if turn > 60 => {
                    json!({"kind": "resize", "rows": 3 + dice.below(7), "columns": 3 + dice.below(7)})
                }
                kind => json!({"kind": "hedge", "cell": cell, "side": side, "is_there": kind < 7}),
            };
            plan = edited(&plan, edit);
            assert_eq!(
                ["entrances", "exits"].map(|key| plan[key].as_array().unwrap().len()),
                [1; 2]
            );
            assert_eq!(ask(&plan, json!({"ask": "follow", "link": plan["link"]})), plan);
            let figures = survey(&plan);
            assert_eq!(figures["steps"].is_null(), figures["trapped"] != json!([]), "{plan}");
        }
    }
}

#[test]
fn edits_do_what_they_say() {
    let plot = begun("empty", 2, 4);
    assert_eq!(plot["drawing"], "+-+-+E+E+\n|       |\n+ + + + +\n|       |\n+S+S+-+-+\n");
    for (edit, drawing) in [
        (
            json!({"kind": "hedge", "cell": 1, "side": 2, "is_there": true}),
            "+-+-+E+E+\n|       |\n+ +-+ + +\n|       |\n+S+S+-+-+\n",
        ),
        (
            json!({"kind": "entrance", "cell": 0, "side": 3}),
            "+-+-+E+E+\nS       |\n+ + + + +\nS       |\n+-+-+-+-+\n",
        ),
        (
            json!({"kind": "resize", "rows": 4, "columns": 2}),
            "+E+E+\n|   |\n+ + +\n|   |\n+ + +\n|   |\n+ + +\n|   |\n+S+S+\n",
        ),
    ] {
        assert_eq!(edited(&plot, edit)["drawing"], drawing);
    }
}

#[test]
fn an_edit_that_changes_nothing_says_why() {
    let hedge = |cell, side, is_there| json!({"kind": "hedge", "cell": cell, "side": side, "is_there": is_there});
    let (plot, blocks) = (begun("empty", 2, 4), drawn("#####\n#S.E#\n#####"));
    for (plan, edit, words) in [
        (&plot, hedge(0, 0, false), "outer wall stays"),
        (&plot, hedge(4, 1, true), "two cells of a doorway"),
        (&plot, hedge(4, 2, true), "stay open"),
        (&blocks, hedge(6, 0, true), "stay open"),
        (&drawn(NOTCHED), hedge(2, 1, true), "outside the plot"),
        (&plot, json!({"kind": "exit", "cell": 3, "side": 0}), "exit is already"),
        (&plot, json!({"kind": "resize", "rows": 2, "columns": 4}), "this size"),
        (&begun("empty", 2, 2), json!({"kind": "mirror"}), "mirror image"),
    ] {
        let (drawing, rule) = (&plan["drawing"], &plan["rule"]);
        let request = json!({"ask": "change", "drawing": drawing, "rule": rule, "edits": [edit]});
        let reply = reply(&Host::in_memory(), request);
        assert_eq!(reply["found"], *plan);
        assert!(reply["warnings"][0].as_str().unwrap().contains(words), "{words}: {reply}");
    }
}

#[test]
fn whole_tiles_without_gates_get_the_games_doorways() {
    let gate = |kind, cell, side| json!({"kind": kind, "cell": cell, "side": side});
    // The lone gap must not become a narrow exit once there is an entrance.
    for top in ["+-+-+-+-+", "+ +-+-+-+"] {
        let scenery = drawn(&format!("{top}\n|       |\n+ + + + +\n|       |\n+-+-+-+-+"));
        let entered = edited(&scenery, gate("entrance", 4, 2));
        assert_eq!(entered["exits"], json!([]));
        assert_eq!(edited(&entered, gate("exit", 3, 0)), begun("empty", 2, 4));
    }
    let narrow = edited(&drawn("+ +-+\n|   |\n+ + +\n|   |\n+-+ +"), gate("entrance", 1, 0));
    assert_eq!(narrow["drawing"], "+-+S+\n|   |\n+ + +\n|   |\n+-+E+\n");
}

#[test]
fn a_file_that_holds_no_maze_gets_advice_that_fits() {
    let park = std::fs::read("web/tests/mazes.park").unwrap();
    let mut cases: Vec<(&str, &[u8], &str)> = vec![
        ("a.txt", b"", "is empty; open a saved park"),
        ("a.td6", b"", "is empty; open a saved park"),
        ("a.park", b" \r\n", "is empty; open a saved park"),
        ("a.zip", b"PK\x03\x04\0\0", "from inside it"),
    ];
    let others: [(_, &[u8]); 7] = [
        ("a.srew", b"# State rewards\n13 7\n0 1\n1 1\n2 1\n"),
        ("a.csv", b"a,b,1\n"),
        ("a.csv", b"from,to,chance\na,b,0.5\na,a,0.5\n"),
        ("a.txt", b"Dear reader,\nthis is a letter.\n"),
        ("a.png", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR"),
        ("a.pdf", b"%PDF-1.7\n1 0 obj\n"),
        ("a.xlsx", b"PK\x03\x04\x14\0\x06\0\x08\0\0\0"),
    ];
    cases.extend(others.map(|(name, bytes)| (name, bytes, "no maze; open a saved park")));
    let cuts = (8..park.len()).step_by(499);
    cases.extend(cuts.map(|cut| ("a.park", &park[..cut], "copy or save it again")));
    assert_eq!(drawn("1 1 1 1\n0 0 0 0\n1 1 1 1\n")["columns"], 4);
    for (name, bytes, words) in cases {
        let reply = opened(bytes, name);
        let fault = reply["fault"].as_str().unwrap_or_else(|| panic!("{name}: {reply}"));
        assert!(fault.contains(words) && !fault.contains(['(', '{']), "{fault}");
    }
}

#[test]
fn a_link_of_version_1_opens() {
    let link = "v1.openrct2.eJzTdtV21eaqUVBQqOHS1tVWgLODgZALAFxlBeM";
    let plan = reply(&Host::in_memory(), json!({"ask": "follow", "link": link}))["found"].take();
    assert_eq!(plan["drawing"], "+E+E+\n|   |\n+-+ +\n|   |\n+S+S+\n");
    assert_eq!(plan["rule"], "openrct2");
    for cut in 0..link.len() {
        let reply = reply(&Host::in_memory(), json!({"ask": "follow", "link": link[..cut]}));
        assert!(reply["fault"].as_str().unwrap().contains("damaged"), "{cut}: {reply}");
    }
    let bomb = crate::format::link(&"#".repeat(2_000_000), Default::default());
    for (link, word) in [(link.replace("v1", "v2"), "version"), (bomb, "limit")] {
        let reply = reply(&Host::in_memory(), json!({"ask": "follow", "link": link}));
        assert!(reply["fault"].as_str().unwrap().contains(word), "{reply}");
    }
}

#[test]
fn a_saved_design_opens_as_the_same_maze() {
    let plan = begun("random", 8, 6);
    let [old, new] = ["td6", "td7"].map(|format| {
        let bytes = ask(&plan, json!({"ask": "save", "format": format}));
        let bytes: Vec<u8> = serde_json::from_value(bytes).unwrap();
        assert_eq!(opened(&bytes, "maze")["found"]["mazes"][0]["plan"]["drawing"], plan["drawing"]);
        bytes
    });
    assert_ne!(old, new);
    let huge = format!("S{}E\n{}", ".".repeat(2000), "#".repeat(2002));
    assert!(opened(huge, "maze.txt")["fault"].as_str().unwrap().contains("limit"));
}

#[test]
fn advice_comes_true() {
    for plan in [begun("random", 6, 6), drawn("#######\n#S....#\n#.#.#.#\n#...#E#\n#######")] {
        let leads = ask(&plan, json!({"ask": "advise"}));
        assert!(!leads[0][0].is_null());
        for advice in leads.as_array().unwrap().iter().flat_map(|lead| lead.as_array().unwrap()) {
            let after = survey(&edited(&plan, advice["edit"].clone()));
            assert_eq!([&after["steps"], &after["stay"]], [&advice["steps"], &advice["stay"]]);
        }
    }
}

#[test]
fn the_search_keeps_the_doorways_and_the_plot_unless_it_is_free() {
    let plan = drawn(NOTCHED);
    let outline = |plan: &Value| {
        let is_outside = plan["cells"].as_array().unwrap().iter().map(|cell| cell == -2);
        json!([is_outside.collect::<Vec<_>>(), plan["entrances"], plan["exits"]])
    };
    let steps = |plan: &Value| survey(plan)["steps"].as_str().unwrap().parse::<f64>().unwrap();
    for (seed, is_free) in (0..4).zip([true, false, false, false]) {
        // A clock that moves on by a millisecond at each look makes the search repeatable.
        let looks = AtomicU64::new(0);
        let host =
            Host::in_memory().clock(move || Duration::from_millis(looks.fetch_add(1, Relaxed)));
        let mut request =
            json!({"ask": "search", "is_free": is_free, "milliseconds": 100, "seed": seed});
        (request["drawing"], request["rule"]) = (plan["drawing"].clone(), plan["rule"].clone());
        let found = reply(&host, request)["found"]["plan"].take();
        assert_eq!(outline(&found) != outline(&plan), is_free, "{found}");
        assert!(steps(&found) > 2.0 * steps(&plan), "{found}");
    }
}

fn strolled(plan: &Value, crowd: &Value, steps: u64, seed: u32) -> Value {
    ask(plan, json!({"ask": "stroll", "crowd": crowd, "steps": steps, "seed": seed}))
}

fn exact_mean(plan: &Value) -> f64 {
    survey(plan)["mean_steps"].as_str().unwrap().parse().unwrap()
}

#[test]
fn the_watched_estimate_is_fair_at_every_moment() {
    const RUNS: u32 = 300;
    for plan in [begun("random", 4, 6), drawn(POCKET)] {
        let (exact, mut crowds) = (exact_mean(&plan), vec![Value::Null; RUNS as usize]);
        for share in [0.0, 0.5, 0.5, 3.0] {
            let (mut sum, mut covered) = (0.0, 0);
            for (run, crowd) in (0..).zip(&mut crowds) {
                *crowd = strolled(&plan, crowd, (share * exact) as u64, 1000 * run);
                let [mean, doubt] =
                    ["mean", "doubt"].map(|key| crowd["estimate"][key].as_f64().unwrap());
                (sum, covered) = (sum + mean, covered + u32::from((mean - exact).abs() < doubt));
            }
            assert!((sum / f64::from(RUNS) / exact - 1.0).abs() < 0.03, "{share}: {sum}, {exact}");
            assert!((RUNS * 87 / 100..RUNS * 99 / 100).contains(&covered), "{share}: {covered}");
        }
    }
}

#[test]
fn a_watched_guest_takes_the_walk_that_was_counted() {
    let plan = begun("empty", 2, 4);
    let first = strolled(&plan, &Value::Null, 0, 1);
    for (at, guest) in first["guests"].as_array().unwrap().iter().enumerate() {
        let steps = guest["ahead"]["steps"].as_u64().unwrap();
        let halfway = strolled(&plan, &first, steps / 2, 0);
        let last = strolled(&plan, &halfway, steps - steps / 2 - 1, 0);
        assert!([2, 3].contains(&last["guests"][at]["cell"].as_u64().unwrap()), "not at the exit");
        assert_ne!(strolled(&plan, &last, 1, 0)["guests"][at]["number"], guest["number"]);
    }
}

#[test]
fn trapped_guests_are_counted_and_do_not_stall_the_run() {
    let crowd = strolled(&drawn(POCKET), &Value::Null, 20_000, 1);
    let [out, trapped] = ["out", "trapped"].map(|key| crowd[key].as_f64().unwrap());
    assert!(out > 10_000.0 && (trapped / (out + trapped) - 0.1887).abs() < 0.01, "{crowd}");
    let sealed = strolled(&drawn("#######\n#S.#.E#\n#######"), &Value::Null, 100, 1);
    assert_eq!([&sealed["entered"], &sealed["trapped"], &sealed["out"]], [24, 24, 0]);
}

#[test]
fn walks_too_long_to_play_give_no_estimate() {
    assert!(strolled(&begun("comb", 20, 20), &Value::Null, 10, 1)["estimate"].is_null());
}

#[test]
fn a_long_corridor_has_its_figures_and_a_longer_one_its_limit() {
    let asked = |ask, n| {
        reply(&Host::in_memory(), json!({"ask": ask, "n": n, "inlets": "left", "rule": "rct2"}))
    };
    let (figures, chart) =
        (asked("passage", 200)["found"].take(), asked("growth", 200)["found"].take());
    assert_eq!([&figures["steps"], &figures["years"]], ["3.40433e30", "1.73e23"]);
    assert_eq!(figures["formula"], "(81/4)*(7/5)^n - (7/2)*n - 77/4");
    assert_eq!(chart["points"][0], json!([200, figures["height"]]));
    assert!(asked("passage", 100_001)["fault"].as_str().unwrap().contains("limit of 100,000"));
}
