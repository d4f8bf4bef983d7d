//! From observations to a chain, and how sure its figures are.

use std::fmt::Write;

use crate::common::{Folder, relative_error};
use hedgewalk::Host;
use hedgewalk::report::{Model, Solve};
use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::{Rng, SeedableRng};
use serde_json::{Value, json};

const RECORDS: [(&str, &[&str]); 3] = [
    ("ann", &["new", "paid", "paid", "paid", "gone"]),
    ("bob", &["new", "new", "paid", "new"]),
    ("cy", &["new", "gone"]),
];

fn counts() -> Value {
    json!({"new": {"new": 1, "paid": 2, "gone": 1}, "paid": {"new": 1, "paid": 2, "gone": 1}, "gone": {}})
}

/// The records under a header, with their lines in reverse.
fn log(header: &str, line: impl Fn(&str, usize, &str) -> String) -> String {
    let lines =
        RECORDS.iter().flat_map(|(id, states)| states.iter().enumerate().map(move |own| (id, own)));
    let lines: Vec<_> = lines.map(|(id, (time, state))| line(id, time, state) + "\n").collect();
    lines.iter().rev().fold(header.to_owned(), |text, line| text + line)
}

#[track_caller]
fn fit(table: impl AsRef<[u8]>) -> Value {
    Folder::new().with("t", table).json("fit t")
}

#[test]
fn a_log_is_read_in_any_order_and_with_any_times() {
    let times = [
        ("1", "0 1 2 3 4"),
        ("0.1", "0.1 0.2 0.30000000000000004 0.4 0.5"),
        ("1 day", "2024-02-27 2024-02-28 2024-02-29 2024-03-01 2024-03-02"),
        ("1 month", "2023-12-31 2024-01-31 2024-02-29 2024-03-31 2024-04-30"),
        ("1 month", "2023-11 2023-12 2024-01 2024-02 2024-03"),
        ("1 month", "202311 202312 202401 202402 202403"),
        ("1 month", "Nov-23 Dec-23 Jan-24 Feb-24 Mar-24"),
        ("1 month", "15.11.2023 15.12.2023 15.01.2024 15.02.2024 15.03.2024"),
        ("7 days", "12/25/23 1/1/24 1/8/24 1/15/24 1/22/24"),
        ("7 days", "2020-W52 2020-W53 2021-W01 2021-W02 2021-W03"),
        ("3 months", "2023Q3 2023Q4 2024Q1 2024Q2 2024Q3"),
        ("1 year", "1-Jul-2019 1-Jul-2020 1-Jul-2021 1-Jul-2022 1-Jul-2023"),
        (
            "12 hours",
            "2024-01-01 2024-01-01T12:00 2024-01-02T00:00:00Z 2024-01-02T13:00:00.0+01:00 2024-01-03",
        ),
        ("1 month", "11/2023 12/2023 01/2024 02/2024 03/2024"),
        ("1 month", "11.2023 12.2023 1.2024 2.2024 3.2024"),
        ("1 month", "2023-10-31 2023-11-30 2023-12-29 2024-01-31 2024-02-29"),
        ("7 days", "202351 202352 202401 202402 202403"),
        ("1", "week8 week9 week10 week11 week12"),
        ("0.083", "2020 2020.083 2020.167 2020.25 2020.333"),
        (
            "1 day",
            "2024-03-29T00:00+01:00 2024-03-30T00:00+01:00 2024-03-31T00:00+01:00 2024-04-01T00:00+02:00 2024-04-02T00:00+02:00",
        ),
        ("30 minutes", "08:00 08:30 09:00 09:30 10:00"),
    ];
    for (step, times) in times {
        let times: Vec<_> = times.split(' ').collect();
        let found =
            fit(log("id,time,state\n", |id, at, state| format!("{id},{},{state}", times[at])));
        assert_eq!(found["counts"], counts(), "{times:?}");
        assert!(found["read_as"].to_string().contains(&format!("step of {step},")), "{found}");
    }
    for table in [
        log("Status;Customer ID;Year\r\n", |id, at, state| format!("{state};{id};{at},5\r")),
        log("", |id, at, state| format!("{id} {at} {state}")),
        log("", |id, at, state| format!("{id},2024-01-0{},{state}", at + 1)),
        log("who,when,what\n", |id, at, state| format!("{id},{at},{state}")),
        log("firm\tyear\tclass\n", |id, at, state| format!("{id}\t{at}\t{state}")),
        log("Churn\n\n,user_id,spend,event_time,event\n", |id, at, state| {
            format!("7,{id},2.5,{at},{state}")
        }),
        log("id,time,state\n", |id, at, state| format!("customer-00{id},{at},{state}")),
        log("account,tier,snapshot\n", |id, at, state| format!("{id},{state},{at}")),
        log("firm,fyear,grade\n", |id, at, state| format!("{id},{at},{state}")),
        log("id,year,month,state\n", |id, at, state| format!("{id},{},{},{state}", 2023 + (at + 10) / 12, (at + 10) % 12 + 1)),
        log("id,date,time,state\n", |id, at, state| format!("{id},2024-01-0{},{}:00,{state}", 1 + (at + 22) / 24, (at + 22) % 24)),
        "id,time,state\n1,0,new\n,1,paid\n,2,paid\n,3,paid\n,4,gone\n2,0,new\n,1,new\n,2,paid\n,3,new\n3,0,new\n,1,gone\n".into(),
        "id,t11,t10,t9,t8,t12\n1,paid,paid,paid,new,gone\n2,new,paid,new,new,\n3,,,gone,new,\n".into(),
        "time,ann,bob,cy\n1,new,new,new\n2,paid,new,gone\n3,paid,paid,\n4,paid,new,\n5,gone,,\n".into(),
        log("id,month,state\n", |id, at, state| format!("{id},{at},{state}\n{id},{at},{state}")),
        log("id,start_date,new_status\n", |id, at, state| {
            format!("{id},2024-0{}-01,{state}", at + 1)
        }),
    ] {
        assert_eq!(fit(&table)["counts"], counts(), "{table}");
    }
}

#[test]
fn walks_and_counts_give_the_same_chain() {
    let walks = |mark| RECORDS.map(|(_, states)| states.join(mark) + "\n").concat();
    let keyed = |header: &str, mark| {
        RECORDS.iter().fold(header.to_owned(), |text, (id, states)| {
            format!("{text}{id},{}\n", states.join(mark))
        })
    };
    for table in [
        walks(","),
        walks(" "),
        walks(" > "),
        walks("->"),
        walks(";"),
        format!("journey\n{}", walks(">")),
        keyed("id,path\n", " > "),
        keyed("id,2020,2021,2022,2023,2024\n", ","),
        keyed("customer,t1,t2,t3,t4,t5\n", ","),
        ",new,paid,gone\nnew,1,2,1\npaid,1,2,1\ngone,0,0,0\n".into(),
        "from,to,n\nnew,new,1\nnew,paid,2\nnew,gone,1\npaid,new,1\npaid,paid,2\npaid,gone,1\n".into(),
        "new,new,1\nnew,paid,2\nnew,gone,1\npaid,new,1\npaid,paid,2\npaid,gone,1\n".into(),
        ",from,to,balance\n0,new,new,5\n1,new,paid,6\n2,new,paid,7\n3,new,gone,1\n4,paid,new,2\n5,paid,paid,3\n6,paid,paid,9\n7,paid,gone,9\n".into(),
        ",Var1,Var2,Freq\n1,new,new,1\n2,new,paid,2\n3,new,gone,1\n4,paid,new,1\n5,paid,paid,2\n6,paid,gone,1\n".into(),
        "from,to,p,count\nnew,new,.25,1\nnew,paid,.5,2\nnew,gone,.25,1\npaid,new,.25,1\npaid,paid,.5,2\npaid,gone,.25,1\n".into(),
        "id,time,from,to\n1,5,new,new\n1,6,new,paid\n2,5,new,paid\n3,5,new,gone\n1,7,paid,new\n2,6,paid,paid\n2,7,paid,paid\n2,8,paid,gone\n".into(),
    ] {
        assert_eq!(fit(&table)["counts"], counts(), "{table}");
    }
    let one_walk = json!({"0": {"0": 1, "1": 2}, "1": {"0": 1, "1": 1}});
    for table in [
        "0 0 1 1 0 1",
        "0\n0\n1\n1\n0\n1\n",
        "rain\n0\n0\n1.0\n1\n0\n1\n",
        "1,0\n2,0\n3,1\n4,1\n5,0\n6,1\n",
    ] {
        assert_eq!(fit(table)["counts"], one_walk, "{table}");
    }
    for table in ["A\nB\nC\nA\nB\nB\nC\n", "0\nA\nB\nC\nA\nB\nB\nC\n"] {
        assert_eq!(
            fit(table)["counts"],
            json!({"A": {"B": 2}, "B": {"B": 1, "C": 2}, "C": {"A": 1}})
        );
    }
    assert_eq!(
        fit("from,to,n\na,a,\"1,251\"\na,b,\"2,000\"\n")["counts"]["a"],
        json!({"a": 1251, "b": 2000})
    );
    assert_eq!(fit("paid search > e mail\ne mail\n")["counts"]["paid search"]["e mail"], 1);
    assert_eq!(
        fit("id,date,state\na,2024-01-01,stage 1\na,2024-01-02,stage 2\n")["counts"]["stage 1"]["stage 2"],
        1
    );
}

#[test]
fn paths_run_from_a_start_to_the_endings_of_their_columns() {
    let wanted = json!({
        "start": {"ads": 4, "mail": 1}, "ads": {"mail": 1, "won": 2, "lost": 1}, "mail": {"won": 2},
        "won": {}, "lost": {},
    });
    for table in [
        "path,won,lost\nads,2,1\nmail,1,0\nads > mail,1,0\n",
        "path,won,won_value,lost\nads,2,9.5,1\nmail,1,3,\nads>mail,1,2,0\n",
        "path,won,lost\nads,2,1\nmail,1,0\nads,mail,1,0\n",
        "path,won,lost,total,length\nads,2,1,3,1\nmail,1,0,1,1\nads > mail,1,0,1,2\nTotal,4,1,5,\n",
        "won,lost,path\n2,1,ads,\n1,0,mail,\n1,0,ads > mail,\n",
        "path;won;lost\nstart ads;2;1\nstart mail;1;0\nstart ads mail;1;0\n",
    ] {
        assert_eq!(fit(table)["counts"], wanted, "{table}");
    }
}

#[test]
fn what_would_mislead_is_said_or_refused() {
    let found = fit("id,time,state\n1,1,a\n1,2,b\n1,3,NA\n1,4,a\n1,5,c\n2,6,a\n");
    assert_eq!(found["counts"]["a"], json!({"b": 1, "c": 1}));
    for words in ["line 4 lacks", "gap", "no move out of 'b' and 'c'", "'a' (2 moves)"] {
        assert!(found["warnings"].to_string().contains(words), "{words}: {found}");
    }
    for (table, words) in [
        ("id,time,state\n1,1,a\n2,1,a\n1,1.0,b\n", &["line 2", "line 4"][..]),
        ("id,time,state\n1,01/02/2024,a\n1,01/03/2024,b\n", &["--dates", "line 2"]),
        (
            "id,time,state\n1,2024-02-28,a\n1,2024-02-29,a\n1,2024-02-30,b\n",
            &["'2024-02-30'", "line 4"],
        ),
        ("id,age,year,state\n1,24,1,a\n1,25,2,b\n", &["'age' and 'year'"]),
        ("id,time,state\n1,1,a\n2,1,b\n", &["no move"]),
        ("from,to,p\na,a,0.5\na,b,0.5\n", &["0.5", "no count"]),
        ("id,time,state\n", &["no observations"]),
        ("# id,time,state\n", &[]),
        ("path,won\na > b,-1\n", &["'-1'", "line 2"]),
    ] {
        Folder::new().with("t", table).fails("fit t", 1, words);
    }
    Folder::new().with("t", "a,b,a\n").fails("solve t --observed --rates", 2, &["jumps"]);
}

#[test]
fn standard_errors_are_those_of_a_binomial_where_the_chain_is_one() {
    let folder =
        Folder::new().with("t", "from,to,n\nin,in,60\nin,won,10\nin,lost,30\n").with("r", "in,3\n");
    let errors = &folder.json("solve t --observed --reward r")["standard_errors"];
    let [steps, chance] = [(0.24f64 / 100.0).sqrt() / 0.16, (0.25f64 * 0.75 / 40.0).sqrt()];
    let aimed = &folder.json("solve t --observed --to won")["standard_errors"];
    for (found, wanted) in [
        (&errors["expected_steps"], steps),
        (&errors["expected_reward"], 3.0 * steps),
        (&errors["absorption"]["lost"], chance),
        (&aimed["reach_probability"], chance),
        (&aimed["steps_given_reached"], steps),
    ] {
        assert!(relative_error(found, &wanted.to_string()) < 1e-12, "{found} for {wanted}");
    }
    let text = folder.text("solve t --observed");
    assert!(text.contains(" 2.50 ± 0.31\n") && text.contains(" 25.0% ± 6.8%\n"), "{text}");
}

#[test]
fn two_standard_errors_cover_the_truth_as_often_as_they_should() {
    // From a, b and c, in tenths, to those and to won and lost.
    const ODDS: [[u64; 5]; 3] = [[5, 3, 1, 0, 1], [2, 4, 2, 1, 1], [0, 3, 5, 2, 0]];
    const NAMES: [&str; 5] = ["a", "b", "c", "won", "lost"];
    let figures = |table: &str, observed| {
        [vec![], vec!["won".to_owned()]].map(|to| {
            let mut request = Solve::default();
            request.model = Model::file("t");
            (request.model.observed, request.model.normalize, request.walk.to) =
                (observed, true, to);
            serde_json::to_value(request.run(&Host::in_memory().with_file("t", table)).unwrap())
                .unwrap()
        })
    };
    let mut truth = "from,to,n\n".to_owned();
    (0..15).for_each(|at| {
        writeln!(truth, "{},{},{}", NAMES[at / 5], NAMES[at % 5], ODDS[at / 5][at % 5]).unwrap()
    });
    let (truth, mut dice) = (figures(&truth, false), Xoshiro256PlusPlus::seed_from_u64(1));
    let keys = [(0, "expected_steps"), (1, "reach_probability"), (1, "steps_given_reached")];
    let (mut covered, samples) = ([0; 3], 400);
    for _ in 0..samples {
        let mut log = "id,time,state\n".to_owned();
        for id in 0..150 {
            // Records end after eight steps, whether or not the walk has.
            let next = |&state: &usize| {
                let mut left = dice.next_u64() % 10;
                ODDS.get(state)?
                    .iter()
                    .position(|&odds| left.checked_sub(odds).map(|rest| left = rest).is_none())
            };
            for (time, state) in std::iter::successors(Some(0), next).take(9).enumerate() {
                writeln!(log, "{id},{time},{}", NAMES[state]).unwrap();
            }
        }
        let (found, number) =
            (figures(&log, true), |x: &Value| x.as_str().unwrap().parse::<f64>().unwrap());
        for (&(at, key), covered) in keys.iter().zip(&mut covered) {
            let miss = (number(&found[at][key]) - number(&truth[at][key])).abs();
            *covered += usize::from(miss < 1.96 * number(&found[at]["standard_errors"][key]));
        }
    }
    // 380 are expected, with a standard deviation of 4.4.
    assert!(covered.iter().all(|count| (366..=393).contains(count)), "{covered:?} of {samples}");
}
