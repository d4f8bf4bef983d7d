//! Every command as another front end would run it: from keys to a report, with no disk.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use hedgewalk::report::{
    Convert, Design, Distribution, Formula, Heatmap, Hedges, Model, Rook, Simulate, Solve,
    Stationary, Sweep, Take,
};
use hedgewalk::{ErrorKind, Event, Host, Remedy};
use serde_json::{Value, from_value, json, to_value};

/// No disk has this folder.
const OUT: &str = "/nowhere/at/all";

fn host() -> Host {
    Host::in_memory()
        .with_file("coin.csv", "toss,toss,1/2\ntoss,heads,1/2")
        .with_file("fees.csv", "state,value\ntoss,3\nheads,100")
        .with_file("maze.txt", "#E\n..\n#S")
        .with_file("board.txt", "...\n...")
}

macro_rules! run {
    ($host:expr, $request:ty, $keys:tt) => {{
        let report = from_value::<$request>(json!($keys)).unwrap().run($host).unwrap();
        assert!(!report.to_string().is_empty());
        to_value(report).unwrap()
    }};
}

fn number(value: &Value) -> f64 {
    value.as_str().unwrap().parse().unwrap()
}

#[test]
fn every_command_runs_in_memory() {
    let (host, out) = (&host(), |name: &str| format!("{OUT}/{name}"));
    let text = |name: &str| String::from_utf8(host.file(out(name)).unwrap().to_vec()).unwrap();
    let is_png = |name: &str| host.file(out(name)).unwrap().starts_with(b"\x89PNG");

    let solved = run!(host, Solve, {"file": "coin.csv", "exact": true, "reward": "fees.csv", "within": "2", "fundamental": out("n.csv")});
    assert_eq!([&solved["expected_reward"], &solved["within"]], ["6", "3/4"]);
    assert!(solved["warnings"][0].as_str().unwrap().contains("'heads' is not earned"));
    assert_eq!(
        (&solved["start_states"], text("n.csv")),
        (&json!(["toss"]), ",toss\ntoss,2\n".into())
    );

    assert_eq!(run!(host, Simulate, {"file": "maze.txt", "walks": 1000})["agrees"], true);
    assert_eq!(run!(host, Stationary, {"file": "coin.csv"})["transient_states"], 1);
    assert_eq!(run!(host, Formula, {"rule": "rct2"})["terms"][0]["base"], "7/5");

    run!(host, Convert, {"file": "coin.csv", "output": out("coin.tra")});
    assert_eq!(
        run!(host, Solve, {"file": out("coin.tra"), "to": ["heads"], "exact": true})["expected_steps"],
        "2"
    );

    let swept = run!(host, Sweep, {"min": 2, "max": 3, "unit": "game-time", "out": OUT});
    assert!((number(&swept["points"][0]["expected_steps"]) - 13.44).abs() < 1e-12);
    assert!(is_png("expected-steps.png") && text("expected-steps.svg").contains("game years"));

    run!(host, Design, {"tiles": "1x2", "iterations": 100, "output": [out("slow.txt"), out("slow.png")]});
    assert!(is_png("slow.png") && text("slow.txt").contains('S'));

    run!(host, Distribution, {"file": "maze.txt", "output": out("d.svg"), "csv": out("d.csv")});
    assert!(text("d.svg").contains("in maze.txt") && text("d.svg").contains("Real time"));
    run!(host, Heatmap, {"corridor": 3, "show": "steps", "output": out("h.svg")});
    assert!(text("h.svg").contains("3 left inlets") && text("h.svg").contains("put down there"));

    assert_eq!(run!(host, Hedges, {"file": "maze.txt"})["changes"][0]["cell"], "2,1");

    assert_eq!(run!(host, Heatmap, {"file": "maze.txt"})["start_states"], json!(["3,2"]));

    let game =
        run!(host, Rook, {"files": ["board.txt"], "table": "grundy", "output": out("r.svg")});
    assert_eq!(game["table"], json!([[0, 1, 2], [1, 0, 3]]));
    assert!(
        text("r.svg").contains("A, who moves first, wins")
            && text("r.svg").contains("winning move")
    );
    let nim = run!(host, Take, {"piles": ["3", "4", "5"], "moves": "any"});
    assert_eq!(nim["winning_moves"], json!([{"pile": 1, "take": 2}]));
    assert!(!std::path::Path::new(OUT).exists());
}

#[test]
fn a_host_in_memory_never_reads_the_disk() {
    let request: Solve = from_value(json!({"file": "examples/loans.csv"})).unwrap();
    assert!(request.run(&Host::system()).is_ok());
    assert_eq!(request.run(&Host::in_memory()).unwrap_err().kind(), ErrorKind::Io);
}

#[test]
fn a_misspelled_key_is_refused_and_a_remedy_is_data() {
    assert!(from_value::<Solve>(json!({"corridor": 3, "exacct": true})).is_err());
    let request: Solve = from_value(json!({"file": "coin.csv", "energy": 50})).unwrap();
    let error = request.run(&host()).unwrap_err();
    assert_eq!(
        (error.kind(), error.remedies()),
        (ErrorKind::Usage, vec![Remedy::Setting("energy")])
    );
}

#[test]
fn the_host_hears_of_stages_and_warnings_and_can_stop_the_work() {
    let heard = Arc::new(Mutex::new(Vec::new()));
    let notes = Arc::clone(&heard);
    let listening = host().on_event(move |event| match event {
        Event::Stage(name) => notes.lock().unwrap().push(name.to_owned()),
        Event::Warning(warning) => notes.lock().unwrap().push(warning.to_string()),
        _ => {}
    });
    let report = run!(&listening, Solve, {"file": "coin.csv", "after": "1.5"});
    let heard = heard.lock().unwrap();
    assert!(
        heard.contains(&"solving".into())
            && heard.contains(&report["warnings"][0].as_str().unwrap().into())
    );

    let cancelled_after = |most| {
        let looks = AtomicU64::new(0);
        host().cancel_when(move || looks.fetch_add(1, Ordering::Relaxed) > most)
    };
    let squares: Take = from_value(json!({"piles": ["300000"], "moves": "squares"})).unwrap();
    assert_eq!(squares.run(&cancelled_after(50)).unwrap_err().kind(), ErrorKind::Cancelled);
    let impatient = cancelled_after(3);
    let endless: Design =
        from_value(json!({"tiles": "3x3", "seconds": 1e6, "output": ["m.txt"]})).unwrap();
    assert_eq!(endless.run(&impatient).unwrap_err().kind(), ErrorKind::Cancelled);
    assert!(impatient.file("m.txt").is_none());
}

#[test]
fn the_clock_and_the_memory_are_the_hosts() {
    let looks = AtomicU64::new(0);
    let hasty =
        host().clock(move || Duration::from_secs(86_400 * looks.fetch_add(1, Ordering::Relaxed)));
    assert!(
        run!(&hasty, Design, {"tiles": "1x1", "seconds": 200_000})["iterations"].as_u64().unwrap()
            > 0
    );

    let mut request = Distribution::default();
    (request.model, request.walks) = (Model::corridor(2), Some(1_000_000));
    assert_eq!(request.run(&host().memory(1_000_000)).unwrap_err().kind(), ErrorKind::Limit);
}

#[test]
fn the_chance_within_a_time_is_answered_where_the_mean_is_past_a_limit() {
    // A grid that leans so far from its exit that no iteration can prove the mean.
    let mut grid = String::from("from,to,weight\n");
    for (row, column) in (0..20 * 20 - 1).map(|cell| (cell / 20, cell % 20)) {
        for (down, right, weight) in [(1, 0, 1), (0, 1, 1), (-1, 0, 100), (0, -1, 100)] {
            let (to_row, to_column) = ((row + down).clamp(0, 19), (column + right).clamp(0, 19));
            if (to_row, to_column) != (row, column) {
                grid += &format!("r{row}c{column},r{to_row}c{to_column},{weight}\n");
            }
        }
    }
    let host = || host().with_file("grid.csv", grid.clone());
    let mut request: Solve = from_value(json!({"file": "grid.csv", "normalize": true})).unwrap();
    assert_eq!(request.run(&host().memory(1000)).unwrap_err().kind(), ErrorKind::Limit);

    request.within = Some("200".into());
    let [whole, part] = [host(), host().memory(1000)].map(|host| request.run(&host).unwrap());
    assert!(part.to_string().starts_with("Chance within 200 steps"), "{part}");
    assert!(part.warnings().iter().any(|own| own.to_string().starts_with("the mean is left out")));
    let [whole, part] = [whole, part].map(|report| to_value(report).unwrap());
    assert!(whole["expected_steps"].is_string() && part.get("expected_steps").is_none());
    assert_eq!(part["within"], whole["within"]);
}

#[test]
fn a_reward_is_one_text_or_a_list_and_a_later_run_may_replace_an_input() {
    let host = Host::in_memory()
        .with_file("coin.csv", "toss,toss,1/2\ntoss,heads,1/2")
        .with_file("fee.csv", "state,value\ntoss,3");
    let earned = |reward: Value| {
        let request = json!({"file": "coin.csv", "exact": true, "reward": reward});
        let report = from_value::<Solve>(request).unwrap().run(&host).unwrap();
        to_value(report).unwrap()["expected_reward"].clone()
    };
    let rewards = [json!(null), json!("fee.csv"), json!(["fee.csv", "fee.csv"])];
    assert_eq!(rewards.map(earned), [json!(null), json!("6"), json!("12")]);

    let convert = |file, output| {
        from_value::<Convert>(json!({"file": file, "output": output})).unwrap().run(&host)
    };
    assert!(convert("coin.csv", "./coin.csv").unwrap_err().to_string().contains("would be lost"));
    assert!(convert("coin.csv", "coin.drn").and(convert("coin.drn", "coin.csv")).is_ok());
}
