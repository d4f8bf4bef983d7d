//! Models in the PRISM language and their properties, as a user meets them.

use crate::common::{Folder, relative_error};
use hedgewalk::format::Reader;
use hedgewalk::report::{Check, Model};
use hedgewalk::{Chain, ErrorKind, Event, Host, Question};
use serde_json::{Value, json};

const CORRIDOR: &str = include_str!("../../examples/corridor.pm");
const PLANT: &str = include_str!("../../examples/plant.sm");

/// From 0 it goes to 1 or 2. From 1 it goes back or to 3, where it stays. 2 and 4 take turns.
const FORK: &str = r#"dtmc
module m
  s : [0..4];
  [go] s=0 -> 1/2 : (s'=1) + 1/2 : (s'=2);
  []   s=1 -> 1/3 : (s'=0) + 2/3 : (s'=3);
  []   s=2 | s=4 -> (s'=6-s);
endmodule
label "end" = s=3;
rewards "r" true : s; [go] true : 10; endrewards
rewards "early" s<2 : 1; s=1 : -3; endrewards"#;

/// The result of each of some properties, with a semicolon between them.
fn results(model: &str, properties: &str, flags: &str) -> Vec<Value> {
    let folder = Folder::new().with("model", model).with("props", properties);
    let run = folder.run(&format!("check model props --json {flags}"));
    let report: Value = serde_json::from_str(&run.stdout).unwrap_or_else(|_| panic!("{run:?}"));
    let results = report["results"].as_array().unwrap().clone();
    assert_eq!(run.status, Some(results.iter().any(|own| own.get("error").is_some()).into()));
    results
}

/// Each property has its value exactly, and in floating point within its bound. So it has when it is
/// worked out for every state.
#[track_caller]
fn assert_values(model: &str, cases: &[(&str, &str)]) {
    let direct: Vec<_> = cases.iter().map(|case| case.0.to_owned()).collect();
    let in_all = direct.iter().map(|own| format!(r#"filter(sum, "init" ? ({own}) : 0)"#));
    let in_all = in_all.zip(cases).map(|(own, case)| match case.1.parse::<bool>() {
        Ok(_) => format!(r#"filter(forall, "init" => ({}))"#, case.0),
        Err(_) => own,
    });
    for properties in [direct.join(";"), in_all.collect::<Vec<_>>().join(";")] {
        let [exact, floating] = ["--exact", ""].map(|flags| results(model, &properties, flags));
        for ((exact, floating), (_, want)) in exact.iter().zip(floating).zip(cases) {
            assert_eq!(exact["value"].to_string().trim_matches('"'), *want, "{exact}");
            let bound = floating["error_bound"].as_f64().unwrap_or_else(|| panic!("{floating}"));
            let is_near =
                || bound < 1e-12 && relative_error(&floating["value"], want) <= bound + 4e-16;
            assert!(floating["value"] == exact["value"] || is_near(), "{floating}");
        }
    }
}

#[test]
fn each_operator_has_its_value_in_steps() {
    assert_values(
        FORK,
        &[
            ("P=? [ X s=1 ]", "1/2"),
            (r#"P=? [ F "end" ]"#, "2/5"),
            ("P=? [ F<=3 end ]", "1/3"),
            ("P=? [ F<2 end ]", "0"),
            ("P=? [ F=2 s=0 ]", "1/6"),
            ("P=? [ F[1,2] s=0 ]", "1/6"),
            ("P=? [ F>2 s=1 ]", "1/12"),
            ("P=? [ F false ]", "0"),
            ("P=? [ G !end ]", "3/5"),
            ("P=? [ G<=2 s<3 ]", "1/6"),
            ("P=? [ G>=3 s!=1 ]", "11/12"),
            ("P=? [ !(F<=2 s>2) ]", "1/6"),
            ("P=? [ s=0 U s=1 ]", "1/2"),
            ("P=? [ s<2 U[2,2] s>2 ]", "1/3"),
            ("P=? [ s=0 U>=2 s=3 ]", "0"),
            ("P=? [ s!=1 W false ]", "1/2"),
            ("P=? [ s<2 W<=1 s=2 ]", "1"),
            ("P=? [ s=1 R s<2 ]", "1/2"),
            ("S=? [ s=4 ]", "3/10"),
            ("R=? [ F s>1 ]", "63/5"),
            ("R=? [ F end ]", "inf"),
            ("R=? [ C<=2 ]", "23/2"),
            ("R=? [ I=1 ]", "3/2"),
            ("R=? [ S ]", "3"),
            ("R=? [ C ]", "inf"),
            ("R{2}=? [ I=1 ]", "-1"),
            (r#"R{"early"}=? [ C<=1 ] / 4"#, "1/4"),
        ],
    );
}

#[test]
fn thresholds_are_decided_on_the_graph_or_exactly() {
    assert_values(
        FORK,
        &[
            ("P>=0.4 [ F end ]", "true"),
            ("P>0.4 [ F end ]", "false"),
            ("P=? [ F end ] = 0.4", "true"),
            ("P>=1 [ F s>1 ]", "true"),
            ("P>=1 [ F<=1000000000 s>1 ]", "false"),
            ("P>=1 [ F<=1 s>0 ]", "true"),
            ("P>=1 [ F<=1 s=1 | s=4 ]", "false"),
            ("P>=1 [ F<=2 s=1 | s=4 ]", "true"),
            ("P>0 [ F<=1 end ]", "false"),
            ("P>0 [ F<=2 end ]", "true"),
            ("P<1 [ G !end ]", "true"),
            ("S>=1 [ s>1 ]", "true"),
            ("P>0.5 [ F P>=1 [ G s!=3 ] ]", "true"),
            ("R<=12.6 [ F s>1 ]", "true"),
        ],
    );
    let coin = "dtmc module m s : bool; [] !s -> 1/2 : (s'=true) + 1/2 : true; endmodule";
    let nearly =
        results(coin, "P>1-1e-30 [ F<=99 s ]; P>1-1e-30 [ F<=100 s ]; P=? [ G<=5000 !s ]", "");
    assert_eq!([&nearly[0]["value"], &nearly[1]["value"]], [false, true]);
    assert!(relative_error(&nearly[2]["value"], "7.0798112610481729e-1506") < 1e-12);
    let decay = "ctmc module m s : bool; [] !s -> 1 : (s'=true); endmodule";
    let tie = results(decay, "P>=exp(-1) [ G<=1 !s ]", "");
    assert!(tie[0]["error"].as_str().unwrap().contains("undecided"));
}

#[test]
fn with_rates_a_loop_is_a_jump_and_a_window_takes_two_passes() {
    let model = "ctmc module m s : [0..2];
        [tick] s=0 -> 3 : true;  [] s=0 -> 1 : (s'=1);  [] s=1 -> 2 : (s'=2); endmodule
        rewards s=1 : 5; [tick] true : 1; endrewards";
    assert_values(
        model,
        &[("P=? [ X s=0 ]", "3/4"), ("R=? [ F s=2 ]", "11/2"), ("P>0 [ F<=1e-9 s=2 ]", "true")],
    );
    let [once, twice] = [(-1f64).exp(), (-2f64).exp()];
    let wanted = [once - twice, 5.0 * (once - twice), once, 2.0 * once - twice];
    let properties = "P=? [ s=0 U[1,2] s=1 ]; R=? [ I=1 ]; P=? [ s=0 U>=1 s>0 ]; P=? [ G<=1 s<2 ]";
    for (result, want) in results(model, properties, "").iter().zip(wanted) {
        assert!(relative_error(&result["value"], &want.to_string()) < 1e-14, "{result}");
    }
}

#[test]
fn filters_and_arithmetic() {
    assert_values(
        FORK,
        &[
            ("filter(count, P>0 [ F end ])", "3"),
            ("filter(avg, s, s>0)", "5/2"),
            ("filter(min, P=? [ F end ], s<2)", "2/5"),
            ("P=? [ F end {s<2}{max} ]", "4/5"),
            ("filter(first, s, s>2)", "3"),
            (r#"filter(exists, "deadlock" & end)"#, "true"),
            ("0.1 + 0.2 = 0.3", "true"),
            ("-2^2 + mod(-7, 3) + round(-2.5) + 7/2", "15/2"),
            ("floor(log(1000, 10)) + sqrt(9/4) + abs(-1)", "11/2"),
            ("s=0 | 1/s > 0", "true"),
            ("!s=1", "true"),
        ],
    );
}

#[test]
fn several_initial_states_give_a_range() {
    let model = FORK.to_owned() + " init s<2 endinit";
    let found = results(&model, "P=? [ F end ]; P=? [ F s>1 ]; P>0.5 [ F end ]", "--exact");
    assert_eq!(
        [&found[0]["value"], &found[0]["min"], &found[0]["max"]],
        [&Value::Null, &json!("2/5"), &json!("4/5")]
    );
    assert_eq!([&found[1]["value"], &found[2]["value"]], [&json!("1"), &json!(false)]);
    assert_eq!(results(&model, "P=? [ F end ]", "--exact --from s=1")[0]["value"], "4/5");
    let wide = "dtmc module m x : int; y : [0..1000000000000]; endmodule init x=5 & y<2 | x=7 & y=9 endinit";
    assert_eq!(Folder::new().with("m", wide).json("check m")["states"], 3);
}

#[test]
fn one_bad_property_leaves_the_others_their_answers_and_their_positions() {
    let properties = "const k;\nP=? [ G F end ]\nP=? [ F<=k end ]\nP=? [ F ]\nE [ F end ]\nmulti(P>0 [ F end ])\n\
        filter(print, s)\nP=? [ F \"edn\" ]\nR{\"q\"}=? [ S ]\nP=? [ F<0 end ]\nP=? [ F<=0.5 end ]\n\"a\": \"a\"\n2+2";
    let found = results(FORK, properties, "");
    let words = [
        "LTL",
        "--set k=",
        "line 4",
        "E and A",
        "multi",
        "print",
        "mean 'end'",
        "reward",
        "no time",
        "whole",
        "by itself",
    ];
    for (result, words) in found.iter().zip(words) {
        assert!(result["error"].as_str().unwrap().contains(words), "{result}");
    }
    assert_eq!(found[11]["value"], "4");
    assert_eq!(results(FORK, properties, "-p 12 -p 2 --set k=2 --exact")[1]["value"], "1/3");
}

#[test]
fn the_corridor_as_rules_is_the_corridor() {
    let folder = Folder::new().with("c", CORRIDOR);
    let rules = folder.json("solve c --set n=20 --to exit --reward steps --exact");
    let built_in = folder.json("solve --corridor 20 --exact");
    assert_eq!(
        [&rules["expected_steps"], &rules["expected_reward"]],
        [&built_in["expected_steps"]; 2]
    );
    let deep = folder.json("solve c --const n=5000 --to cell>n");
    assert!(relative_error(&deep["expected_steps"], "8.843077247269195e731") < 1e-10);
    assert_eq!(folder.json("simulate c --set n=3 --to exit")["agrees"], true);
    folder.text("plot distribution c --set n=3 --to exit -o steps.svg");
    let from =
        folder.json("solve c --set n=1 --exact --from (cell=1,east=true,inlet=1) --to exit,init");
    assert_eq!(
        (&from["expected_steps"], &from["start_states"]),
        (&json!("24/5"), &json!(["(cell=1,east=true,inlet=1)"]))
    );
}

#[test]
fn a_model_keeps_its_labels_and_rewards_when_it_is_converted_or_cut() {
    let folder = Folder::new().with("plant", PLANT);
    let cost = |model: &str| {
        folder.json(&format!("solve {model} --to down --reward cost --exact"))["expected_reward"]
            .clone()
    };
    for (copy, flags) in [("copy.tra", "--rates"), ("copy.drn", "")] {
        folder.text(&format!("convert plant -o {copy}"));
        // These formats hold a third to 17 digits.
        assert!(
            relative_error(&cost(&format!("{copy} {flags}")), cost("plant").as_str().unwrap())
                < 1e-15
        );
    }
    let report = folder.json("solve plant --drop !first --to pumps=2 --exact");
    assert_eq!(report["expected_time"], "4000/3");
}

#[test]
fn a_model_is_told_by_its_content_however_it_was_saved() {
    let module =
        "module coin\n  s : [0..1];\n  [] s=0 -> 0.5 : (s'=0) + 0.5 : (s'=1);\nendmodule\n";
    let openings = [
        &b"dtmc\n"[..],
        b"// caf\xe9\r\n\r\nDTMC// steps\r\n",
        b"\xef\xbb\xbf/* a */ const N;",
        b"",
    ];
    for opening in openings {
        let folder = Folder::new().with("model.csv", [opening, module.as_bytes()].concat());
        for flags in ["", "--format prism"] {
            assert_eq!(
                folder.json(&format!("solve model.csv --exact {flags}"))["expected_steps"],
                "2"
            );
        }
        folder.fails("fit model.csv", 2, &["rules"]);
    }
}

#[test]
fn a_fault_in_a_model_is_shown_at_its_place() {
    let nested = format!("[] {}true{} -> true;", "(".repeat(5000), ")".repeat(5000));
    let doubled: String =
        (1..60).map(|at| format!("formula f{at} = f{0} + f{0};", at - 1)).collect();
    let cases: [(&str, &str, &[&str]); 14] = [
        (
            "[] levl<3 -> true;",
            "",
            &["line 4, column 4", "'levl'", "mean 'level'", "4 | [] levl<3", "   ^^^^\n"],
        ),
        ("[] true -> (level'=level+1);", "", &["line 4", "(level=3)", "to 4", "[0..3]"]),
        ("[] true -> 0.5 : true + 0.4 : true;", "", &["line 4", "(level=0)", "0.9", "--normalize"]),
        ("[] true -> 0.999999 : true + 1e-7 : (level'=1);", "", &["0.9999991"]),
        ("[] true -> 1.5 : true + -0.5 : true;", "", &["-0.5"]),
        ("[] true -> (level'=level/2);", "", &["integer", "floor"]),
        ("[] 1/level > 0 -> true;", "", &["divides by zero"]),
        ("[] pow(level+2, 64) > 0 -> true;", "", &["overflow"]),
        ("[] pow(2.5, 1000000000) > 0 -> true;", "", &["limit of 100,000 digits"]),
        (&nested, "", &["limit of 200"]),
        ("[] f59 > 0 -> true;", &format!("formula f0 = level;{doubled}"), &["limit of 5,000,000"]),
        ("c : clock;", "", &["line 4", "clocks"]),
        ("", "module n [] true -> (level'=0); endmodule", &["line 6", "another module"]),
        (
            "[a] true -> (g'=true);",
            "global g : bool; module n [a] true -> true; endmodule",
            &["global"],
        ),
    ];
    for (command, rest, words) in cases {
        let model = format!("dtmc\nmodule m\nlevel : [0..3];\n{command}\nendmodule\n{rest}");
        Folder::new().with("m.pm", model).fails("solve m.pm", 1, words);
    }
    let folder = Folder::new().with("c", CORRIDOR);
    folder.fails("solve c", 1, &["--set n=VALUE"]);
    folder.fails("solve c --set m=3", 1, &["'m'", "mean 'n'"]);
    folder.fails("solve c --set n=2.5", 1, &["no integer"]);
    folder.fails("solve c --set n=2 --to cel=1", 1, &["mean 'cell'"]);
    folder.fails("solve --corridor 2 --set n=2", 1, &["--set"]);
}

#[test]
fn an_irrational_weight_keeps_its_digits_and_is_no_fraction() {
    let model = "dtmc module m s : bool; [] !s -> 1-exp(-1e-40) : (s'=true) + exp(-1e-40) : true; endmodule";
    let folder = Folder::new().with("m", model);
    assert!(relative_error(&folder.json("solve m")["expected_steps"], "1e40") < 1e-15);
    for command in ["solve m", "stationary m", "trace m --until 2", "check m -p S=?[s]"] {
        folder.fails(&format!("{command} --exact"), 1, &["irrational"]);
    }
}

#[test]
fn a_decision_process_is_no_chain() {
    let folder = Folder::new()
        .with("m", "mdp module m s : [0..2]; [] s<2 -> (s'=s+1); [] s=0 -> (s'=2); endmodule");
    assert_eq!(folder.json("check m")["transitions"], 4);
    folder.fails("solve m", 1, &["decision process", "'(s=0)' has 2 choices", "--best"]);
}

#[test]
fn a_model_without_an_end_is_refused_or_interrupted_or_checked_up_to_its_target() {
    let endless = "dtmc module m on : bool; queue : int;
        [] true -> 1/2 : (queue'=queue+1) + 1/2 : (on'=!on) & (queue'=0); endmodule";
    let host = Host::in_memory().with_file("m", endless);
    let mut request = Check::default();
    request.model = Model::file("m");
    let error = request.run(&host.clone().memory(30_000_000)).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Limit);
    assert!(
        error.to_string().contains("states so far")
            && error.to_string().contains("'queue' keeps growing")
    );

    let has_told = std::sync::Arc::new(std::sync::OnceLock::new());
    let told = has_told.clone();
    let watched = host.clone().on_event(move |event| {
        if let Event::States(1000..) = event {
            _ = told.set(());
        }
    });
    let cancelled = request.run(&watched.cancel_when(move || has_told.get().is_some()));
    assert_eq!(cancelled.unwrap_err().kind(), ErrorKind::Cancelled);

    (request.property, request.exact) = (vec!["P=? [ F<=4 queue=3 ]".into()], true);
    let report = serde_json::to_value(request.run(&host).unwrap()).unwrap();
    assert_eq!((&report["states"], &report["results"][0]["value"]), (&json!(8), &json!("3/16")));
}

#[test]
fn a_large_chain_is_followed_only_where_the_walk_is_likely_to_be() {
    let parts = |count: usize| {
        let copies = (1..count).map(|at| format!("module m{at} = m0 [x0=x{at}] endmodule\n"));
        "ctmc module m0 x0 : [0..11]; [] x0<11 -> 1e-4 : (x0'=x0+1); [] x0>0 -> 1 : (x0'=x0-1); endmodule\n".to_owned()
            + &copies.collect::<String>()
            + "rewards true : x0; endrewards"
    };
    // The first part takes no notice of the others. A deep target is outside any likely part.
    let properties = "R=? [ C<=20 ]; R=? [ I=3 ]; P=? [ F<=20 x0=2 ]; P=? [ G<=20 x0<1 ]; P=? [ F<=2 x0=11 ]; \
        P=? [ F[2,2] x0=6 ]; R=? [ C<=1e9 ]; R=? [ I=1e9 ]; R=? [ S ]";
    let [alone, among_others] = [1, 4].map(|count| results(&parts(count), properties, ""));
    for (want, got) in alone.iter().zip(among_others) {
        let bound = got["error_bound"].as_f64().unwrap_or_else(|| panic!("{got}"));
        // The long run of so many states is found by iteration, which promises 1e-7.
        assert!(bound < if got["property"] == "R=? [ S ]" { 1e-7 } else { 1e-8 }, "{got}");
        assert!(
            relative_error(&got["value"], want["value"].as_str().unwrap()) <= bound + 1e-13,
            "{got} {want}"
        );
    }
}

#[test]
fn a_chain_from_a_function_has_counts_or_probabilities() {
    let steps =
        |chain: Chain| Question::new(&chain).exact().solve().unwrap().expected_steps().to_string();
    let ruin = |&money: &i32| {
        (0 < money && money < 10).then_some([money + 1, money - 1]).into_iter().flatten()
    };
    assert_eq!(steps(Chain::explore(3, |money| ruin(money).map(|next| (next, 2))).unwrap()), "21");
    assert_eq!(
        steps(Chain::explore(3, |money| ruin(money).map(|next| (next, 0.5))).unwrap()),
        "21"
    );
    for (weight, words) in [(0.4, "0.8"), (-1.0, "from '3' to '4'"), (f64::NAN, "finite")] {
        let error =
            Chain::explore(3, |money| ruin(money).map(move |next| (next, weight))).unwrap_err();
        assert!(error.to_string().contains(words), "{error}");
    }
    let words = Chain::explore("in", |&word| (word == "in").then_some(("out", 1))).unwrap();
    assert_eq!(words.select("out").unwrap(), [1]);
    let plant = Reader::new()
        .set("repair_time=1")
        .read_from(PLANT.as_bytes())
        .unwrap()
        .0
        .into_chain()
        .unwrap();
    assert_eq!((plant.select("down").unwrap().len(), plant.reward("cost").is_ok()), (10, true));
}

#[test]
fn an_irrational_model_is_neither_called_exact_nor_lost_in_a_difference() {
    let model =
        "dtmc module m s : [0..1]; [] s=0 -> exp(-1) : (s'=1) + 1-exp(-1) : true; endmodule";
    let [exact, floating] = ["--exact", ""].map(|flags| results(model, "P=? [ X s=1 ]", flags));
    assert!(exact[0]["error"].is_string(), "{exact:?}");
    assert!(relative_error(&floating[0]["value"], "0.36787944117144232") < 1e-14);
    let cancelling = format!("{model} rewards true : exp(1e-40); true : -1; endrewards");
    assert!(relative_error(&results(&cancelling, "R=? [ I=0 ]", "")[0]["value"], "1e-40") < 1e-14);
}

#[test]
fn properties_follow_the_start_and_may_share_a_line() {
    let found = results(FORK, r#"P=? [ X "init" ] P=? [ X s=3 ]"#, "--from s=3 --exact");
    assert_eq!([&found[0]["value"], &found[1]["value"]], ["1", "1"]);
    let rates = "ctmc module m s : [0..2]; [] s<2 -> 1e-300 : (s'=s+1); endmodule";
    let found = results(rates, "P>0 [ F[1,2] s=2 ]; P<1 [ G>=1 s<2 ]", "");
    assert_eq!([&found[0]["value"], &found[1]["value"]], [true, true]);
}
