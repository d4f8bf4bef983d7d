//! Formulas in tables, chances that change with time, and sweeps, as a user meets them.

use crate::common::{Folder, relative_error};
use serde_json::{Value, json};

const COIN: &str = "from,to,probability\nin,in,C\nin,out,p\n";
const CARE: &str = "care.csv --parameters p.csv --reward r.csv --horizon 20 --discount 3%";

fn care() -> Folder {
    Folder::new()
        .with("care.csv", include_str!("../../examples/care.csv"))
        .with("p.csv", include_str!("../../examples/care-parameters.csv"))
        .with("r.csv", include_str!("../../examples/care-rewards.csv"))
        .with("s.csv", include_str!("../../examples/care-scenarios.csv"))
}

fn column(points: &Value, pointer: &str) -> Value {
    let cells = points.as_array().unwrap().iter().map(|point| point.pointer(pointer).cloned());
    cells.map(Option::unwrap_or_default).collect()
}

fn number(figure: &Value) -> f64 {
    figure.as_str().unwrap().parse().unwrap()
}

#[test]
fn a_table_with_formulas_is_the_same_in_every_layout() {
    for table in [
        COIN,
        "From;To;Probability\r\nin;in;1-p\r\n\r\nin;out;=p\r\n",
        "My model\nfrom\tto\tprobability\nin\tin\t1 - p\nin\tout\tsqrt(p*p)\n",
        "in,in,1-p\nin,out,p\n",
        ",in,out\nin,1-p,p\nout,0,1\n",
        "state,in,out\nin,C,p\nout,,1\n",
        ",p,q\np,1-p,p\nq,0,1\n",
        "from,to,probability\np,p,1-p\np,1-p,p\n",
        "1-p,p\n0,1\n",
        "in,out\n1-p,p\n0,1\n",
        "from,to,probability,note\nin,out,p,\nin,in,1-p,Survey 2010\n",
    ] {
        let report = Folder::new().with("t.csv", table).json("solve t.csv --set p=1/8 --exact");
        assert_eq!(report["expected_steps"], "8", "{table}");
    }
}

#[test]
fn a_formula_that_cancels_keeps_its_digits() {
    let folder =
        Folder::new().with("t.csv", COIN).with("p.csv", "name,value\np,1-exp(-r)\nr,1e-30");
    let report = folder.json("solve t.csv --parameters p.csv");
    assert!(relative_error(&report["expected_steps"], "1e30") < 1e-14);
    folder.fails("solve t.csv --parameters p.csv --exact", 1, &["--exact"]);
}

#[test]
fn a_wrong_name_or_chance_is_named() {
    let folder = Folder::new()
        .with("t.csv", COIN)
        .with("circle.csv", "name,value\np,q/2\nq,p+0.1")
        .with("late.csv", "name,value\np,slope*step\nslope,0.3");
    folder.fails("solve t.csv --set p=0.5,qq=1", 1, &["qq"]);
    folder.fails("solve t.csv --parameters circle.csv", 1, &["p", "q", "itself"]);
    folder.fails("solve t.csv --set p=1.5", 1, &["line 3", "p", "1.5"]);
    folder.fails("trace t.csv --parameters late.csv --until 9", 1, &["line 3", "step", "4", "1.2"]);
    folder.fails("stationary t.csv --parameters late.csv", 1, &["changes with step"]);
    folder.fails("solve t.csv --parameters late.csv", 1, &["changes with step", "--horizon"]);
}

#[test]
fn each_move_and_reward_takes_the_step_at_which_it_begins() {
    // The chance of staying for t steps is 1/2 · 2/3 · … = 1/(t + 1).
    let folder = Folder::new()
        .with("t.csv", COIN)
        .with("p.csv", "name,value\np,1/(step+2)")
        .with("r.csv", "state,pay\nin,(step+1)*(step+1)*step*step");
    let model = "t.csv --parameters p.csv --exact";
    let trace = folder.json(&format!("trace {model} --until 3 --reward r.csv"));
    assert_eq!(trace["series"]["in"], json!(["1", "1/2", "1/3", "1/4"]));
    assert_eq!(trace["rewards"]["pay"], json!(["0", "2", "12", "36"]));
    assert_eq!(folder.json(&format!("solve {model} --within 9 --to out"))["within"], "9/10");
    // Simpson's rules are exact for the cubic t³ + t², whose integral is N⁴/4 + N³/3.
    for (flags, total) in
        [("3", "14"), ("2 --count simpson", "20/3"), ("5 --count simpson", "2375/12")]
    {
        let report = folder.json(&format!("solve {model} --reward r.csv --horizon {flags}"));
        assert_eq!(report["expected_reward"], total);
    }
}

#[test]
fn ranges_are_exact_and_the_last_varies_fastest() {
    let folder = Folder::new().with("t.csv", COIN.replace(",p\n", ",p/n\n"));
    let report = folder.json("sweep t.csv --set n=1:2,p=0.1:0.1:0.3 --exact");
    let steps = column(&report["points"], "/expected_steps");
    assert_eq!(steps, json!(["10", "5", "10/3", "20", "10", "20/3"]));
    assert_eq!(folder.read("output/sweep.csv").lines().count(), 7);
    assert!(folder.read("output/sweep.svg").contains("Expected steps"));
    folder.fails("sweep t.csv --set n=1:1e9,p=0.5", 1, &["1,000,000"]);
}

#[test]
fn a_point_that_fails_leaves_the_others() {
    let run =
        Folder::new().with("t.csv", COIN).run("sweep t.csv --set p=0.5:0.5:1.5 --exact --json");
    let report: Value = serde_json::from_str(&run.stdout).unwrap();
    assert_eq!(column(&report["points"], "/expected_steps"), json!(["2", "1", null]));
    assert!(run.stderr.contains("p=1.5"), "{}", run.stderr);
}

#[test]
fn dominance_is_strong_or_extended() {
    let scenarios =
        "scenario,c,e\nbest,100,4\nnone,0,0\nmixed,40,1.5\nworse,50,1\ngood,20,2\nlate,70,3";
    let folder = Folder::new()
        .with("t.csv", "from,to,probability\na,b,1")
        .with("r.csv", "state,cost,effect\na,c,e")
        .with("s.csv", scenarios);
    let report =
        folder.json("sweep t.csv --reward r.csv --scenarios s.csv --ratio cost/effect --exact");
    assert_eq!(
        column(&report["points"], "/dominated"),
        json!([false, false, true, true, false, true])
    );
    assert_eq!(column(&report["points"], "/ratio"), json!(["40", null, null, null, "10", null]));
}

#[test]
fn many_draws_agree_with_solving_each_alone() {
    let ageing = include_str!("../../examples/care-parameters.csv")
        .replace("exp(-mortality)", "exp(-mortality * 1.07^step)");
    let folder = care().with("ageing.csv", ageing);
    for (table, count) in [("p.csv", "half"), ("p.csv", "simpson"), ("ageing.csv", "life-table")] {
        let question = format!("{} --count {count}", CARE.replace("p.csv", table));
        let report = folder.json(&format!("sweep {question} --scenarios s.csv --draws 60"));
        for point in report["points"].as_array().unwrap().iter().step_by(47) {
            let values = point["parameters"].as_object().unwrap().iter();
            let set = values.map(|(name, value)| format!("--set {name}={value}").replace('"', ""));
            let alone =
                folder.json(&format!("solve {question} {}", set.collect::<Vec<_>>().join(" ")));
            let bound = point["error_bounds"]["expected_rewards"].as_f64().unwrap();
            for key in ["cost", "qaly"] {
                let want = alone["expected_rewards"][key].as_str().unwrap();
                let error = relative_error(&point["expected_rewards"][key], want);
                assert!(error <= bound + 1e-13 && bound < 1e-9, "{point} {want}");
            }
        }
    }
}

#[test]
fn draws_follow_their_distributions_on_any_number_of_threads() {
    let folder = Folder::new()
        .with("t.csv", "from,to,probability\na,b,1")
        .with("r.csv", "state,n,l,g,b,u\na,n,l,g,b,u")
        .with(
            "p.csv",
            "name;value;distribution\nn;1;normal(5, 2)\nl;1;lognormal(1, 0.5)\ng;1;gamma(4, 3)\n\
             b;1;beta(2, 6)\nu;1;uniform(2, 8)",
        );
    let sweep = "sweep t.csv --parameters p.csv --reward r.csv --horizon 1 --draws 4000";
    let [one, two] = [1, 2].map(|threads| folder.json(&format!("{sweep} --threads {threads}")));
    assert_eq!(one, two);
    let moments = [
        ("n", 5.0, 2.0),
        ("l", 3.080, 1.642),
        ("g", 12.0, 6.0),
        ("b", 0.25, 0.1443),
        ("u", 5.0, 1.732),
    ];
    for (name, mean, deviation) in moments {
        let found = |key: &str| number(&one["summary"][0][key]["expected_rewards"][name]);
        assert!((found("mean") - mean).abs() < 4.0 * deviation / 4000f64.sqrt(), "{name}");
        assert!((found("standard_deviation") / deviation - 1.0).abs() < 0.1, "{name}");
        assert!(found("low") < mean - deviation && found("high") > mean + deviation, "{name}");
    }
}

#[test]
fn a_tornado_has_the_widest_parameter_first() {
    let table = "name,value,low,high\nq,0.5,0.4,0.6\np,q*r,,\nr,0.5,0.1,1";
    let folder = Folder::new().with("t.csv", COIN).with("p.csv", table);
    let points = &folder.json("sweep t.csv --parameters p.csv --tornado --exact")["points"];
    assert_eq!(column(points, "/varied"), json!([null, "r", "r", "q", "q"]));
    assert_eq!(column(points, "/expected_steps"), json!(["4", "20", "2", "5", "10/3"]));
}

#[test]
fn a_tornado_of_two_scenarios_is_ordered_by_their_ratio() {
    // The ratio is price/gain, and the fixed cost moves both costs the most.
    let folder = Folder::new()
        .with("t.csv", "from,to,p\nin,out,1\n")
        .with("r.csv", "state,cost,qaly\nin,fixed+on*price,1+on*gain\n")
        .with(
            "p.csv",
            "name,value,low,high\nfixed,500,0,9000\nprice,10,8,12\ngain,1,0.5,2\non,0,,\n",
        )
        .with("s.csv", "scenario,on\nusual,0\nnew,1\n");
    let study = "sweep t.csv --parameters p.csv --reward r.csv --scenarios s.csv --tornado --exact";
    let points = &folder.json(&format!("{study} --ratio cost/qaly"))["points"];
    let new = Value::from_iter(points.as_array().unwrap().iter().skip(3).step_by(2).cloned());
    assert_eq!(
        column(&new, "/varied"),
        json!(["gain", "gain", "price", "price", "fixed", "fixed"])
    );
    assert_eq!(column(&new, "/ratio"), json!(["20", "5", "8", "12", "10", "10"]));
    assert!(folder.read("output/sweep.svg").contains("of new over usual"));
    folder.fails(study, 2, &["--ratio"]);
}

#[test]
fn sensitivity_ranks_the_parameters_of_tables_and_of_rules() {
    let rules = "dtmc const double a; const double b; formula p = a*pow(b, 3); \
        module m x : bool; [] !x -> p : (x'=true) + 1-p : true; endmodule";
    let folder = Folder::new().with("t.csv", COIN.replace(",p\n", ",a*b^3\n")).with("m.pm", rules);
    for model in ["t.csv", "m.pm --to x"] {
        let report = folder.json(&format!("solve {model} --set a=1e-200,b=0.5 --sensitivity"));
        let effects = &report["sensitivity"];
        assert_eq!(column(effects, "/parameter"), json!(["b", "a"]));
        assert!(relative_error(&effects[0]["elasticity"], "-3") < 1e-6);
        assert!(relative_error(&effects[1]["derivative"], "-8e400") < 1e-6);
    }
}

#[test]
fn rules_are_swept_for_a_property_and_for_the_long_run() {
    let rules = "ctmc const double mend; module m up : bool init true; \
        [] up -> 1 : (up'=false); [] !up -> mend : (up'=true); endmodule";
    let folder = Folder::new().with("m.sm", rules);
    let points = |flags: &str| {
        folder.json(&format!("sweep m.sm --set mend=1:3 --exact {flags}"))["points"].take()
    };
    assert_eq!(column(&points("--in up"), "/share_in"), json!(["1/2", "2/3", "3/4"]));
    assert_eq!(column(&points("-p S=?[!up]"), "/results/0/value"), json!(["1/2", "1/3", "1/4"]));
}

#[test]
fn a_line_with_a_formula_is_never_taken_for_a_header() {
    for first in ["A,B,50%*p", "A,B,min(p,0.5)", "A,B,\"0,5*p\"", "A,B,exp(-p^2)"] {
        let table = format!("from,to,probability\n{first}\nA,A,C\nB,D,0.1\nB,B,C\n");
        Folder::new().with("t.csv", table).fails("solve t.csv --set p=0.2", 1, &["line 2"]);
    }
    let folder = Folder::new().with("t.csv", "from,to,probability\nA,B,p\nA,A,C\nB,D,0.1\nB,B,C\n");
    folder.fails("solve t.csv", 1, &["line 2"]);
    let reward = |table: &str| {
        std::fs::write(folder.path("r.csv"), table).unwrap();
        "solve t.csv --set p=0.2 --reward r.csv --exact"
    };
    for table in [
        "A,100*p\nB,50",
        "cost,note,state\n100*p,x,A\n50,y,B",
        "state,cost,source\nA,20,Survey\nB,50,Register",
    ] {
        assert_eq!(folder.json(reward(table))["expected_reward"], "600", "{table}");
    }
    for table in [
        "state;cost\nA;100,0*p\nB;50",
        "state,cost\nA,$100*p\nB,50",
        "state,cost\nA,max(p,1)\nB,50",
    ] {
        folder.fails(reward(table), 1, &["line 2"]);
    }
}

#[test]
fn a_sweep_guesses_nothing_at_its_edges() {
    let folder = Folder::new()
        .with("t.csv", COIN)
        .with("s.csv", "scenario,p\nusual,-\nrare,0.1")
        .with("p.csv", "name,value\np,0.5");
    let steps = |flags: &str| {
        column(&folder.json(&format!("sweep t.csv --exact {flags}"))["points"], "/expected_steps")
    };
    assert_eq!(steps("--set p=0:0.5:1"), json!(["inf", "2", "1"]));
    assert_eq!(steps("--parameters p.csv --scenarios s.csv"), json!(["2", "10"]));
    folder.fails("sweep t.csv --set p=0.1:0.5", 1, &["FROM:BY:TO"]);
    folder.fails("solve t.csv --set p=0.5,C=0.5", 1, &["rename the parameter"]);
}
