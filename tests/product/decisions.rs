//! Decision processes, as a user meets them.

use crate::common::{Folder, relative_error};
use serde_json::{Value, json};

/// Serviced, it lasts for 55 steps, and otherwise for 12.
const TABLE: &str = "from,action,to,probability\nnew,run,new,0.9\nnew,run,worn,0.1\nworn,run,worn,0.5\n\
    worn,run,broken,0.5\nworn,service,new,0.8\nworn,service,broken,0.2\n";
const LINES: &str = "0 0 0 0.9 run\n0 0 1 0.1 run\n1 0 1 0.5 run\n1 0 2 0.5 run\n1 1 0 0.8 service\n\
    1 1 2 0.2 service\n2 0 2 1\n";
const DRN: &str = "@type: MDP\n@parameters\n\n@reward_models\ncost \n@nr_states\n3\n@nr_choices\n4\n@model\n\
    state 0 [1] init\n\taction run [0]\n\t\t0 : 0.9\n\t\t1 : 0.1\nstate 1 [1]\n\taction run [0]\n\t\t1 : 0.5\n\t\t2 : 0.5\n\
    \taction service [10]\n\t\t0 : 0.8\n\t\t2 : 0.2\nstate 2 [0]\n\taction __NOLABEL__ [0]\n\t\t2 : 1\n";
const RULES: &str = r#"mdp module m s : [0..2];
  [run] s=0 -> 0.9 : true + 0.1 : (s'=1);
  [run] s=1 -> 0.5 : true + 0.5 : (s'=2);
  [service] s=1 -> 0.8 : (s'=0) + 0.2 : (s'=2);
endmodule
rewards "cost" s<2 : 1; [service] true : 10; endrewards"#;

#[test]
fn every_format_holds_the_same_process() {
    let folder = Folder::new()
        .with("plain.csv", TABLE)
        .with(
            "saved.csv",
            format!(
                "Press\n{}",
                TABLE.replace(',', ";").replace('.', ",").replace("action", "Action")
            ),
        )
        .with("formulas.csv", TABLE.replace("0.9", "C").replace("0.8", "1-0.4*0.5"))
        .with("costs.csv", "state,action,cost\nnew,,1\nworn,run,1\nworn,service,11\n")
        .with("prism.tra", format!("3 4 7\n{LINES}"))
        .with("prism.srew", "3 2\n0 1\n1 1\n")
        .with("prism.trew", "3 4 2\n1 1 0 10\n1 1 2 10\n")
        .with("storm.tra", format!("mdp\n{LINES}"))
        .with("storm.trans.rew", "0 0 0 1\n0 0 1 1\n1 0 1 1\n1 0 2 1\n1 1 0 11\n1 1 2 11\n")
        .with("m.drn", DRN)
        .with("m.nm", RULES);
    let tables = ["plain.csv", "saved.csv", "formulas.csv"].map(|table| (table, "costs.csv"));
    let others = [("prism.tra", "1"), ("storm.tra", "1"), ("m.drn", "cost"), ("m.nm", "cost")];
    for (model, reward) in tables.into_iter().chain(others) {
        let solve =
            |flags: &str| folder.json(&format!("solve {model} --reward {reward} --exact {flags}"));
        let [least, most] =
            ["min", "max"].map(|way| solve(&format!("--best {way} --strategy s.csv")));
        assert_eq!([&least["expected_steps"], &most["expected_steps"]], ["12", "55"], "{model}");
        assert_eq!(
            [&least["optimum"], &most["optimum"], &most["expected_reward"]],
            ["12", "105", "105"]
        );
        assert_eq!(most["strategy"].as_object().unwrap().values().collect::<Vec<_>>(), ["service"]);
        assert_eq!(solve("--follow s.csv")["expected_reward"], "105", "{model}");
        folder.fails(&format!("stationary {model}"), 1, &["decision process", "--follow"]);
    }
}

#[test]
fn each_operator_has_its_least_and_its_greatest_value() {
    let cases = [
        ("P? [ X s=1 ]", ["1/10", "1/10"]),
        ("P? [ F<=2 s=2 ]", ["1/50", "1/20"]),
        ("P? [ G<=2 s<2 ]", ["19/20", "49/50"]),
        ("P? [ F=2 s=0 ]", ["81/100", "89/100"]),
        ("P? [ s=0 U>=2 s=1 ]", ["9/10", "9/10"]),
        ("P? [ G s<2 ]", ["0", "0"]),
        ("R? [ F s=2 ]", ["12", "105"]),
        ("R? [ C ]", ["12", "105"]),
        ("R? [ C<=2 ]", ["2", "3"]),
        ("R? [ I=2 ]", ["19/20", "49/50"]),
        ("filter(sum, R? [ F s=0 ], s=1)", ["inf", "inf"]),
    ];
    let folder = Folder::new().with("m.nm", RULES);
    let value = |property: &str, flags: &str| -> Value {
        folder.json(&format!("check m.nm -p '{property}' {flags}"))["results"][0]["value"].take()
    };
    for (property, wanted) in cases {
        for (way, want) in ["min=?", "max=?"].into_iter().zip(wanted) {
            let property = property.replace('?', way);
            assert_eq!(value(&property, "--exact"), want, "{property}");
            let floating = value(&property, "");
            assert!(floating == want || relative_error(&floating, want) < 1e-14, "{property}");
        }
    }
    let comparisons = [
        "P>=1 [ F s=2 ]",
        "P>=0.03 [ F<=2 s=2 ]",
        "P<=0.05 [ F<=2 s=2 ]",
        "Pmax>0.03 [ F<=2 s=2 ]",
    ];
    assert_eq!(comparisons.map(|own| value(own, "")), [true, false, true, true]);
    folder.fails("check m.nm -p 'P=? [ F s=2 ]'", 1, &["Pmax=?"]);
}

#[test]
fn the_bound_holds_where_the_choices_differ_far_below_the_rounding() {
    let climb = "mdp module m x : [0..400];
        [plain] x<400 -> 0.5 : (x'=x+1) + 0.5 : (x'=0);
        [tilted] x<400 -> 0.5+pow(-1,x)*1e-13 : (x'=x+1) + 0.5-pow(-1,x)*1e-13 : (x'=0); endmodule";
    let folder = Folder::new().with("m.nm", climb);
    // The first digits of the exact fractions.
    let cases = [
        ("min", ["tilted", "plain"], "5.1644997559679258e120"),
        ("max", ["plain", "tilted"], "5.1644997563800529e120"),
    ];
    for (way, actions, truth) in cases {
        let [floating, exact] =
            ["", "--exact"].map(|flags| folder.json(&format!("solve m.nm --best {way} {flags}")));
        assert_eq!(floating["strategy"], exact["strategy"]);
        assert_eq!([&exact["strategy"]["(x=200)"], &exact["strategy"]["(x=201)"]], actions);
        let bound = floating["error_bounds"]["optimum"].as_f64().unwrap();
        assert!(bound < 1e-12 && relative_error(&floating["optimum"], truth) <= bound + 4e-16);
    }
}

#[test]
fn with_a_horizon_the_strategy_depends_on_the_time() {
    let folder = Folder::new()
        .with("t.csv", TABLE)
        .with("r.csv", "state,action,pay\nnew,run,3\nworn,run,1\n");
    let report = folder.json(
        "solve t.csv --from worn --reward r.csv --horizon 2 --best max --exact --strategy s.csv",
    );
    assert_eq!(
        (&report["expected_reward"], &report["strategy"]),
        (&json!("12/5"), &json!({"worn": "service"}))
    );
    assert_eq!(
        folder.read("s.csv"),
        "state,first_step,last_step,action\nworn,0,0,service\nworn,1,1,run\n"
    );
    folder.fails("solve t.csv --follow s.csv", 1, &["depends on the time"]);
    assert_eq!(
        folder.json("solve t.csv --best max --of chance --horizon 2 --exact")["within"],
        "1/20"
    );
}

#[test]
fn a_wrong_process_or_strategy_is_named() {
    for (strategy, words) in [
        ("state,action\nwarn,run", &["line 2", "'warn'"][..]),
        ("state,action\nworn,mend", &["line 2", "no action 'mend'", "'service'"]),
        ("state,action\nworn,run\nworn,service", &["line 3", "two actions"]),
        ("state,action\nnew,run", &["no action for 'worn'"]),
    ] {
        Folder::new().with("t.csv", TABLE).with("s.csv", strategy).fails(
            "solve t.csv --follow s.csv",
            1,
            words,
        );
    }
    for (model, words) in [
        (TABLE.replace("0.8", "0.7"), &["line 6", "worn: service", "0.9"][..]),
        (format!("3 4 7\n{}", LINES.replace("1 1 ", "1 2 ")), &["line 6", "out of order"]),
        (format!("3 4 8\n{LINES}"), &["transitions"]),
        (DRN.replace("\t\t2 : 1\n", ""), &["truncated"]),
    ] {
        Folder::new().with("m", model).fails("solve m --best min", 1, words);
    }
}

#[test]
fn a_column_of_actions_is_not_lost_where_a_states_lines_sum_to_100() {
    let bids =
        (1..=100).map(|bid| format!("s,{bid},won,{bid}/100\ns,{bid},lost,{}/100\n", 100 - bid));
    for (table, flags, most) in [
        (format!("from,action,to,probability\n{}", bids.collect::<String>()), "", "1"),
        (
            "from,action,to,count\ns,a,won,30\ns,a,lost,20\ns,b,won,10\ns,b,lost,40".into(),
            "--normalize",
            "3/5",
        ),
        ("from,action,to,probability\ns,a,won,0.3\ns,b,won,0.4".into(), "--substochastic", "2/5"),
        ("from,action,to\ns,a,lost\ns,b,won".into(), "", "1"),
    ] {
        let report = Folder::new()
            .with("t.csv", table)
            .json(&format!("solve t.csv --best max --of chance --to won --exact {flags}"));
        assert_eq!(report["optimum"], most);
    }
}

#[test]
fn what_is_never_earned_spoils_neither_the_figure_nor_its_bound() {
    let folder = Folder::new()
        .with("t.csv", "from,action,to,probability\ns,go,t,1\ns,idle,s,1")
        .with("fine.csv", "state,action,reward\ns,go,-1\ns,idle,-1e30")
        .with("late.csv", "state,action,reward\ns,go,5\nt,,-1");
    let report = folder.json("solve t.csv --best max --reward fine.csv --horizon 30");
    assert!(
        report["optimum"] == "-1" && report["error_bounds"]["optimum"].as_f64().unwrap() < 1e-13
    );
    assert_eq!(folder.json("solve t.csv --best max --reward late.csv")["optimum"], "inf");
    let far = folder.json("solve t.csv --best max --reward late.csv --horizon 1e14 --discount 25%");
    assert!(
        relative_error(&far["optimum"], "1") < 1e-12
            && far["error_bounds"]["optimum"].as_f64().unwrap() < 1e-12
    );
}
