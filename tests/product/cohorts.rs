//! Tables over time, rewards by convention, the long run of a walk, and dropped states.

use crate::common::{Folder, relative_error};
use serde_json::json;

fn folder() -> Folder {
    Folder::new()
        .with("life.csv", ",well,ill,dead\nwell,1/2,1/4,1/4\nill,0,1/2,1/2\ndead,0,0,1\n")
        .with("both.csv", "state,cost,qaly\nwell,100,1\nill,400,1/2\n")
        .with("grave.csv", "state,value\ndead,1\n")
        .with("sky.csv", ",sun,rain\nsun,0.9,0.1\nrain,0.5,0.5\n")
        .with("sales.csv", "state,value\nsun,6\nrain,-6\n")
        .with("rated.csv", ",B,D,NR\nB,60%,20%,20%\nD,,100%,\nNR,,,100%\n")
}

#[test]
fn a_trace_has_a_row_for_each_time_and_one_for_the_last() {
    let folder = folder();
    let trace = folder.json("trace life.csv --until 3 --every 2 --exact -o life-table.csv");
    assert_eq!(trace["times"], json!(["0", "2", "3"]));
    assert_eq!(trace["series"]["ill"], json!(["0", "1/4", "3/16"]));
    assert!(
        folder.read("life-table.csv").starts_with("step,well,ill,dead\n0,1,0,0\n2,1/4,1/4,1/2\n")
    );
    let arrivals = folder.json("trace life.csv --until 2 --each-start --exact");
    assert_eq!(
        arrivals["series"],
        json!({"well": ["0", "1/4", "1/2"], "ill": ["0", "1/2", "3/4"]})
    );
    let one = folder.json("trace life.csv --until 1 --each-start --from ill --exact");
    assert_eq!(one["series"], json!({"ill": ["0", "1/2"]}));
    assert_eq!(folder.json("trace sky.csv --until 1e12")["times"][1], "100000000000");
    folder.fails("trace life.csv --until 1e12 --every 1", 1, &["limit", "--every"]);
    folder.fails("trace life.csv --until 3 --every 0.5", 1, &["--every", "whole"]);
}

#[test]
fn a_maze_is_traced_by_cell() {
    let folder = Folder::new().with("maze.txt", "#####\n#S.E#\n#.#.#\n#####\n");
    let (trace, after) = (
        folder.json("trace maze.txt --until 5 --exact"),
        folder.json("solve maze.txt --after 5 --exact"),
    );
    for (cell, chance) in after["after"].as_object().unwrap() {
        assert_eq!(&trace["series"][cell][5], chance);
    }
    let arrivals = folder.json("trace maze.txt --until 5 --each-start --exact");
    assert_eq!(arrivals["series"]["2,2"][5], after["after"]["2,4"]);
}

#[test]
fn each_column_has_its_own_total_and_discount() {
    let folder = folder();
    let plain = folder.json("solve life.csv --reward both.csv --exact");
    assert_eq!(plain["expected_rewards"], json!({"cost": "600", "qaly": "5/2"}));
    assert_eq!(plain["per_state"][1]["expected_rewards"], json!({"cost": "800", "qaly": "1"}));
    assert!(plain.get("expected_reward").is_none() && plain.get("convention").is_none());

    let answer = folder.json(
        "solve life.csv --reward both.csv --exact --horizon 2 --discount Cost=25%,0 --count half",
    );
    assert_eq!(answer["expected_rewards"], json!({"cost": "210", "qaly": "21/16"}));
    assert_eq!(
        answer["convention"],
        json!({"horizon": "2", "discount": {"cost": "0.25", "qaly": "0"}, "count": "half"})
    );
    for (discount, word) in [
        ("cost=6%", "qaly=0"),
        ("price=6%", "'cost' and 'qaly'"),
        ("3,5%", "3.5%"),
        ("-1%", "0 to"),
    ] {
        folder.fails(
            &format!("solve life.csv --reward both.csv --discount {discount}"),
            1,
            &[word],
        );
    }
    folder.fails("solve life.csv --horizon 5", 2, &["--horizon", "--reward"]);
}

#[test]
fn the_column_that_fits_best_stays_the_expected_reward() {
    let folder = folder().with("r.csv", "state,fee,value,notes\nwell,2,1,7\nill,4,1,see\n");
    let answer = folder.json("solve life.csv --reward r.csv --exact");
    assert_eq!(
        (&answer["expected_reward"], &answer["expected_rewards"]),
        (&json!("3"), &json!({"fee": "8", "value": "3"}))
    );
    assert!(answer["warnings"].to_string().contains("left out the column 'notes'"));
}

#[test]
fn by_a_convention_an_absorbing_state_earns_unless_it_is_named_as_the_target() {
    let (folder, command) = (folder(), "solve life.csv --reward grave.csv --exact");
    let reward = |flags| folder.json(&format!("{command} {flags}"))["expected_reward"].clone();
    assert_eq!(
        ["--count end", "--horizon 3", "--horizon 3 --to dead", "--discount 0"].map(reward),
        ["0", "3/4", "0", "inf"]
    );
    folder.text(&format!("{command} --horizon 3 -o states.csv"));
    assert!(folder.read("states.csv").ends_with("ill,2,1,1,5/4\ndead,,,,3\n"));
}

#[test]
fn a_reward_until_a_target_that_may_be_missed_is_infinite_however_it_is_counted() {
    let folder = folder().with("fee.csv", "state,value\nB,3\n");
    let command = "solve rated.csv --to D --reward fee.csv --exact";
    let reward = |flags| folder.json(&format!("{command} {flags}"))["expected_reward"].clone();
    assert_eq!(
        ["", "--count start", "--count end", "--discount 0"].map(reward),
        ["inf", "inf", "inf", "15/2"]
    );
    let states = |flags| folder.json(&format!("{command} {flags}"))["per_state"].clone();
    assert_eq!(states("--count start"), states(""));
}

#[test]
fn a_horizon_needs_no_target_and_may_be_far() {
    let answer = folder().json("solve sky.csv --reward sales.csv --horizon 1e12");
    assert!(relative_error(&answer["expected_reward"], "12000000000010/3") < 1e-14);
    assert_eq!(answer["per_state"][1]["state"], "rain");
}

#[test]
fn the_long_run_follows_the_start() {
    let folder = folder();
    let sky = folder.json("stationary sky.csv --in rain --reward sales.csv --exact");
    assert_eq!(
        ["share_in", "share_out", "long_run_reward"].map(|key| sky[key].clone()),
        ["1/6", "5/6", "4"]
    );
    let rated = folder.json("stationary rated.csv --from B,D --in D --exact");
    assert_eq!(rated["long_run"], json!({"B": "0", "D": "3/4", "NR": "1/4"}));
    assert_eq!(rated["share_out"], "1/4");
    assert!(folder.run("stationary rated.csv --in D").stderr.contains("starts in 'B'"));
}

#[test]
fn a_withdrawn_rating_is_named_or_dropped() {
    let folder = folder();
    assert!(folder.text("solve rated.csv --within 1").contains("Chance of D or NR within 1 step"));
    let answer = folder.json("solve rated.csv --drop NR --within 1 --exact");
    assert_eq!((&answer["within"], &answer["beyond"]), (&json!("1/4"), &json!("3/4")));
    assert!(answer["read_as"].as_str().unwrap().contains("dropped 'NR'"));
    assert!(folder.run("convert rated.csv --drop D,NR").stderr.contains("now it is absorbing"));
    folder.fails("solve rated.csv --drop B,D,NR", 1, &["no state"]);
}

#[test]
fn blanks_among_several_columns_and_dropped_states_earn_nothing() {
    let folder = folder().with("r.csv", "state,cost,qaly\nwell,,1\nill,400,1/2\ndead,,\n");
    let answer = folder.json("solve life.csv --reward r.csv --exact");
    assert_eq!(answer["expected_rewards"], json!({"cost": "400", "qaly": "5/2"}));
    assert!(answer["warnings"].to_string().contains("blanks under 'cost', as in line 2"));
    let answer = folder.json("solve life.csv --reward both.csv --drop ill --exact");
    assert_eq!(answer["expected_rewards"], json!({"cost": "300", "qaly": "3"}));
}

#[test]
fn a_far_time_is_exact_only_where_the_chain_comes_to_rest() {
    let folder = folder().with("line.csv", "from,to,p\na,b,0.5\na,c,0.5\nb,c,1\nc,d,1\n");
    assert_eq!(folder.json("solve line.csv --within 1e30 --exact")["within"], "1");
    folder.fails("solve life.csv --after 1e20 --exact", 1, &["leave out --exact"]);
}

#[test]
fn nothing_is_earned_once_the_walk_is_over() {
    let folder = folder()
        .with("pit.txt", "#####\n#.SE#\n#####\n")
        .with("door.txt", "+-+-+\n|  SE\n+-+-+\n")
        .with("pit.csv", "state,value\n\"2,2\",100\n\"2,3\",1\n\"2,4\",100\n")
        .with("door.csv", "state,value\n\"1,1\",100\n\"1,2\",1\nexit,100\n")
        .with("leaky.csv", "from,to,probability\na,b,1/2\nb,b,1\n")
        .with("leak.csv", "state,value\na,1\nexit,100\n");
    for walk in [
        "pit.txt --rule uniform --avoid 2,2 --reward pit.csv",
        "pit.txt --rule uniform --to 2,2 --reward pit.csv",
        "door.txt --rule uniform --to 1,1 --reward door.csv",
        "leaky.csv --substochastic --to b --reward leak.csv",
    ] {
        for convention in ["--horizon 10", "--discount 1%", "--horizon 5 --discount 1%"] {
            let answer = folder.json(&format!("solve {walk} {convention} --exact"));
            assert_eq!(answer["expected_reward"], "1", "{walk} {convention}");
        }
    }
}

#[test]
fn a_discount_that_may_be_a_factor_is_refused_with_both_readings() {
    let (folder, solve) = (folder(), "solve life.csv --reward both.csv --discount");
    folder.fails(&format!("{solve} 0.97"), 1, &["3% or 97%", "3.09278350515464%"]);
    folder.fails(&format!("{solve} cost=3,qaly=0"), 1, &["3% or 300%"]);
    folder.fails(&format!("{solve} 1"), 1, &["0% for no discount"]);
    folder.fails(&format!("{solve} 1/2"), 1, &["50%", "100%"]);
    let cost = |discount| folder.json(&format!("{solve} {discount}"))["expected_rewards"].clone();
    assert_eq!(cost("0.49"), cost("49%"));
    // With v = 0.97, 'ill' costs 400/(1 − v/2), and 'well' (100 + v·ill/4)/(1 − v/2).
    assert!(relative_error(&cost("3.09278350515464%")["cost"], "5940000/10609") < 1e-13);
}

#[test]
fn under_a_horizon_the_text_leads_with_the_reward() {
    let text = folder().text("solve life.csv --reward both.csv --horizon 2");
    let (within, whole) = text.split_once("Without the horizon").unwrap();
    assert!(within.starts_with("Expected reward: cost  250\n") && within.contains("expected qaly"));
    assert!(!within.contains("xpected steps") && !within.contains("visits"), "{text}");
    assert!(
        whole.contains("Expected steps") && whole.contains("visits") && !whole.contains("cost")
    );
}

#[test]
fn rewards_with_one_heading_add_up() {
    let folder = folder().with("funeral.csv", "from,to,cost\nwell,dead,1000\nill,dead,1000\n");
    let answer = folder.json("solve life.csv --reward both.csv --reward funeral.csv --exact");
    assert_eq!(answer["expected_rewards"], json!({"cost": "1600", "qaly": "5/2"}));
    assert!(answer.get("expected_reward").is_none());
    let folder = folder.with("hats.csv", "state,value\nsun,6/5\n");
    let long_run = folder.json("stationary sky.csv --reward sales.csv --reward hats.csv --exact");
    assert_eq!(long_run["long_run_reward"], "5");
}

#[test]
fn a_default_that_dropping_has_changed_must_be_named() {
    let folder = folder()
        .with("a.tra", "4 5\n0 1 1/2\n0 2 1/2\n1 2 1\n2 2 1\n3 0 1\n")
        .with("a.lab", "0=\"init\"\n3: 0\n")
        .with("ring.csv", ",A,B,C,D,NR\nA,0,1/2,0,1/2,0\nB,0,0,1,0,0\nC,0,1/2,0,0,1/2\nD,0,0,0,1,0\nNR,0,0,0,0,1\n");
    folder.fails("solve a.tra --drop 3", 1, &["own start", "--from"]);
    assert_eq!(folder.json("solve a.tra --drop 3 --from 0 --exact")["expected_steps"], "3/2");
    folder.fails("solve ring.csv --drop NR", 1, &["'C'", "ending", "--to"]);
    assert_eq!(folder.json("solve ring.csv --drop NR --to D --exact")["reach_probability"], "1/2");
}
