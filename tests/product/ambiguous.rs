//! A table that can be read in two ways is refused, and the flag that is offered gives the answer.

use crate::common::{Folder, relative_error};
use serde_json::{Value, json};

/// The answer to a command about the table `t`, once it has asked for this flag and got it.
#[track_caller]
fn advised(table: &str, command: &str, flag: &str) -> Value {
    let folder = Folder::new().with("t", table);
    folder.fails(command, 1, &[flag]);
    assert!(!folder.run(command).stderr.contains("delete"));
    folder.json(&format!("{command} {flag}"))
}

#[track_caller]
fn unasked(table: &str, command: &str) -> Value {
    Folder::new().with("t", table).json(command)
}

/// A log under `header`, with a line for each of these observations of each of twelve subjects.
fn log(header: &str, lines: &[&str]) -> String {
    let of_subject = |id| lines.iter().map(move |line| format!("{id},{line}\n"));
    format!("{header}\n{}", (1..=12).flat_map(of_subject).collect::<String>())
}

#[test]
fn a_log_with_uneven_times_asks_what_its_lines_are() {
    let stays = json!({"well": {"well": 24, "dead": 12}, "dead": {}});
    for lines in [
        ["0,well", "1,well", "2,well", "2.3,dead"],
        ["0,well", "12,well", "24,well", "41,dead"],
        ["0,well", "1,well", "2,well", "5,dead"],
        ["2024-01-31,well", "2024-02-29,well", "2024-03-31,well", "2024-04-11,dead"],
        [
            "2024-01-02 09:00,well",
            "2024-01-02 11:17,well",
            "2024-01-05 08:40,well",
            "2024-02-01 10:00,dead",
        ],
    ] {
        assert_eq!(
            advised(&log("id,time,state", &lines), "fit t", "--records order")["counts"],
            stays
        );
    }
    // Most changes take a day, but no state is ever seen twice.
    let changes = log("id,day,state", &["1,a", "2,b", "3,a", "4,b", "5,a", "6,b", "9,a"]);
    assert_eq!(advised(&changes, "fit t", "--records steps")["counts"]["b"]["a"], 24);
    let short = Folder::new().with("t", log("id,time,state", &["0,a", "1,a", "2,a", "2.5,b"]));
    assert!(!short.run("fit t").stderr.contains("--records steps"));
    short.fails("fit t --records steps", 1, &["uneven", "line 4", "--records order"]);
    for moves in ["1,a,b\n2,b,a\n3,a,b\n", "0,a,a\n0.3,a,b\n1.4,a,b\n2,b,a\n"] {
        let found = advised(&format!("time,from,to\n{moves}"), "fit t", "--records order");
        assert_eq!(found["counts"]["a"]["b"], 2);
    }
    let panel = "id,0,6,12,20\n1,a,a,b,b\n2,a,b,b,a\n";
    assert_eq!(advised(panel, "fit t", "--records order")["counts"]["b"], json!({"a": 1, "b": 2}));
}

#[test]
fn an_even_log_with_a_few_missed_observations_needs_no_flag() {
    let missed = log("id,time,state", &["1,a", "2,a", "3,b", "5,b", "6,a", "7,b", "8,b"]);
    let found = unasked(&missed, "fit t");
    assert_eq!(found["counts"], json!({"a": {"a": 12, "b": 24}, "b": {"a": 12, "b": 12}}));
    assert!(found["warnings"].to_string().contains("gap"));
    let days = [4, 5, 8, 9, 10, 11, 12, 15]
        .map(|day| format!("2024-01-{day:02},{}\n", if day % 7 == 5 { "up" } else { "down" }));
    let found = unasked(&format!("date,state\n{}", days.concat()), "fit t");
    assert_eq!(found["counts"]["up"], json!({"down": 2}));
    assert!(!found["warnings"].to_string().contains("gap"));
    let skipped = "id,2019,2020,2022,2023\n1,a,a,b,b\n";
    assert_eq!(unasked(skipped, "fit t")["counts"], json!({"a": {"a": 1}, "b": {"b": 1}}));
}

#[test]
fn lines_at_one_time_are_steps_only_where_their_order_is_known() {
    let forwards = "id,day,state\n1,1,a\n1,1,b\n1,2,c\n";
    assert_eq!(advised(forwards, "fit t", "--records order")["counts"]["b"], json!({"c": 1}));
    let backwards = Folder::new().with("t", "id,day,state\n1,2,c\n1,1,b\n1,1,a\n");
    backwards.fails("fit t --records order", 1, &["line 3", "line 4", "which came first"]);
}

#[test]
fn a_column_that_may_be_a_count_a_flag_or_a_time_is_never_left_out_unasked() {
    for (table, flag, from_a) in [
        (
            "from,to,k,balance\na,a,9,1.5\na,b,1,2.5\n",
            "--columns from=from,to=to,count=k",
            json!({"a": 9, "b": 1}),
        ),
        (
            "from,to,loan_id\na,a,9\na,b,1\n",
            "--columns from=from,to=to,count=loan_id",
            json!({"a": 9, "b": 1}),
        ),
        (
            "id,from,to,status\n1,a,b,1\n1,a,c,0\n2,a,b,1\n2,a,c,0\n",
            "--where status=1",
            json!({"b": 2}),
        ),
        (
            "id,state,followup_yrs\n1,b,2\n1,a,1\n",
            "--columns id=id,time=followup_yrs,state=state",
            json!({"b": 1}),
        ),
        ("from,to,censored\na,b,0\na,c,1\n", "--where censored=0", json!({"b": 1})),
        (
            "id,countdown_day,state\n1,3,a\n1,2,a\n1,1,b\n",
            "--columns id=id,state=state",
            json!({"a": 1, "b": 1}),
        ),
        (
            "id,time_to_event,state\n1,3,a\n1,2,a\n1,1,b\n",
            "--columns id=id,state=state",
            json!({"a": 1, "b": 1}),
        ),
        ("id,from,to,seen\n1,a,b,FALSE\n1,a,c,TRUE\n", "--where seen=TRUE", json!({"c": 1})),
        (
            "id,time,state,valid\n1,1,a,yes\n1,2,b,yes\n1,3,c,no\n",
            "--where valid=yes",
            json!({"b": 1}),
        ),
        (
            "id,months_left,state\n1,3,a\n1,2,a\n1,1,b\n",
            "--columns id=id,state=state",
            json!({"a": 1, "b": 1}),
        ),
        (
            "id,term,state\n1,3,a\n1,2,a\n1,1,b\n",
            "--columns id=id,state=state",
            json!({"a": 1, "b": 1}),
        ),
        (
            "id,k,state\n1,3,b\n1,1,a\n1,2,a\n",
            "--columns id=id,time=k,state=state",
            json!({"a": 1, "b": 1}),
        ),
        ("code,state\n1,a\n1,a\n2,b\n1,a\n", "--columns state=state", json!({"a": 1, "b": 1})),
        (
            "date,shop,state,x\n1,p,a,.5\n1,q,a,.7\n2,p,b,.1\n2,q,b,.2\n",
            "--columns id=shop,time=date,state=state",
            json!({"b": 2}),
        ),
        (
            "id,Apr,Feb,Jan,Mar\n1,b,a,a,a\n",
            "--columns steps=Jan:Feb:Mar:Apr",
            json!({"a": 2, "b": 1}),
        ),
        (
            "id,age,year,state\n1,24,1,a\n1,25,2,b\n2,30,1,a\n",
            "--columns id=id,time=year,state=state",
            json!({"b": 1}),
        ),
        (
            "year,from,to,n\n1,a,a,3\n1,a,b,1\n2,a,a,5\n",
            "--columns from=from,to=to,count=n",
            json!({"a": 8, "b": 1}),
        ),
        (
            "id,time,My stage,state\n1,1,a,b\n1,2,a,a\n1,3,b,a\n",
            "--columns 'id=id,time=time,state=My stage'",
            json!({"a": 1, "b": 1}),
        ),
    ] {
        assert_eq!(advised(table, "fit t", flag)["counts"]["a"], from_a, "{table}");
    }
}

#[test]
fn a_heading_overrules_a_place() {
    for table in [
        "current,previous\nb,a\nb,a\na,b\n",
        "loan,current_status,previous_status\n1,b,a\n2,b,a\n3,a,b\n",
        "rating,rating_lag1,n\nb,a,2\na,b,1\n",
        "state_t,state_t-1,count\nb,a,2\na,b,1\n",
        "next_bucket,bucket,count,pct\nb,a,2,100\na,b,1,100\n",
        "grade_2024,grade_2023,n\nb,a,2\na,b,1\n",
        "prev_dpd,days_past_due,count\na,b,2\nb,a,1\n",
        "id,date,source,state\n1,1,web,a\n1,2,web,b\n1,3,web,a\n2,1,shop,a\n2,2,shop,b\n",
        "id,Dec,Jan,Feb,Mar\n1,a,b,a,b\n",
        "id,Apr-24,Feb-24,Jan-24,Mar-24\n1,b,b,a,a\n",
        "closing,opening,n\nb,a,2\na,b,1\n",
        "lead_id,day,state\n1,1,a\n1,2,b\n2,1,b\n2,2,a\n2,3,b\n",
        ",state\n2024-01-04,b\n2024-01-03,a\n2024-01-02,b\n2024-01-01,a\n",
        "id,born_on,date,sex,state,spend\n1,1970-05-05,1,0,a,7\n1,1970-05-05,2,0,b,9\n1,1970-05-05,3,0,a,2\n1,1970-05-05,4,0,b,2\n",
    ] {
        assert_eq!(
            unasked(table, "fit t")["counts"],
            json!({"a": {"b": 2}, "b": {"a": 1}}),
            "{table}"
        );
    }
    let costs = "from,to,cost\na,a,0.5\na,b,0.5\n";
    assert_eq!(
        advised(costs, "solve t --exact", "--columns from=from,to=to,value=cost")["expected_steps"],
        "2"
    );
}

#[test]
fn a_total_beside_paths_is_no_ending() {
    let table = "path,total_users,conversions\nads > mail,10,4\nmail,30,6\n";
    let flag = "--columns path=path,count=total_users,endings=conversions";
    assert_eq!(
        advised(table, "solve t --observed --exact", flag)["absorption"],
        json!({"conversions": "1/4", "(other)": "3/4"})
    );
    let valued = "path,total_conversions,total_conversion_value,total_null\nads,1,9,3\n";
    assert_eq!(unasked(valued, "fit t")["counts"]["ads"]["total_null"], 3);
    let weighted = unasked("path,count\nads > buy,3\nads > leave,1\n", "fit t");
    assert_eq!(weighted["counts"]["ads"], json!({"buy": 3, "leave": 1}));
}

#[test]
fn counts_win_over_their_rounded_shares() {
    let table = "from,to,n,pct\na,a,9000,90.0\na,won,996,10.0\na,lost,4,0.0\n";
    let command = "solve t --to lost --exact";
    assert_eq!(unasked(table, command)["reach_probability"], "1/250");
    let unheaded = table.replace(",n,", ",k,");
    assert_eq!(
        advised(&unheaded, command, "--columns from=from,to=to,count=k")["reach_probability"],
        "1/250"
    );
    let others = table.replace("996", "5");
    assert_eq!(
        advised(&others, command, "--columns from=from,to=to,value=pct")["reach_probability"],
        "0"
    );
}

#[test]
fn the_lines_of_several_chains_are_never_added_up_unasked() {
    let ages = "age,from,to,n\nyoung,a,a,9\nyoung,a,b,1\nold,a,a,1\nold,a,b,1\n";
    for flag in ["--normalize", "--observed"] {
        let command = format!("solve t --exact {flag}");
        assert_eq!(advised(ages, &command, "--where age=young")["expected_steps"], "10");
        assert_eq!(
            advised(ages, &command, "--columns from=from,to=to,count=n")["expected_steps"],
            "6"
        );
    }
    for (table, flag) in [
        ("from,to,price,p\na,a,9,0.5\na,b,9,0.5\na,a,20,0.9\na,b,20,0.1\n", "--where price=9"),
        ("from,to,care,p\na,a,x,0.5\na,b,x,0.5\na,c,z,1\n", "--where care=x"),
    ] {
        assert_eq!(advised(table, "solve t --exact --normalize", flag)["expected_steps"], "2");
    }
    let rates = "plant,from,to,rate\n1,a,b,2\n2,a,b,3\n";
    assert_eq!(
        advised(rates, "solve t --rates --exact", "--where plant=1")["expected_time"],
        "1/2"
    );
    // heemod lists only once what its strategies share.
    let heemod = ".model,from,to,prob\nold,a,a,C\nold,a,b,0.5\nnew,a,b,0.25\n";
    assert_eq!(advised(heemod, "solve t --exact", "--where .model=old")["expected_steps"], "2");
    assert_eq!(unasked(heemod, "solve t --exact --where .model=NEW")["expected_steps"], "4");
    let stacked = "year,from,a,b\n2020,a,0.5,0.5\n2020,b,0,1\n2021,a,0.8,0.2\n2021,b,0,1\n";
    assert_eq!(unasked(stacked, "solve t --exact --where year=2021")["expected_steps"], "5");
    let die = "from,face,to,p\na,one,a,1/4\na,two,a,1/4\na,three,b,1/2\n";
    assert_eq!(unasked(die, "solve t --exact")["expected_steps"], "2");
}

#[test]
fn a_choice_of_lines_holds_for_every_table_that_has_the_column() {
    let folder = Folder::new()
        .with("m", ",a,b\na,0.5,0.5\nb,0,1\n")
        .with("r.csv", "arm,state,cost\nold,a,1\nnew,a,7\n");
    folder.fails("solve m --reward r.csv", 1, &["--where arm=old"]);
    assert_eq!(
        folder.json("solve m --reward r.csv --where arm=new --exact")["expected_reward"],
        "14"
    );
    folder.fails("solve m --reward r.csv --where arm=newer", 1, &["'newer'", "'old' and 'new'"]);
    folder.fails("solve m --where arm=new -o out.csv", 1, &["no column 'arm'"]);
    assert!(!folder.path("out.csv").exists());
    folder.fails("solve --corridor 2 --where arm=new", 2, &["--where"]);
}

#[test]
fn settings_that_fit_no_table_are_refused() {
    let folder = Folder::new().with("t", "x,y,act,z\na,b,go,1\na,a,stay,1\n");
    for (flags, status, words) in [
        ("--columns form=x", 2, "no role 'form'"),
        ("--columns x", 2, "pairs"),
        ("--columns from=x,to=x", 2, "two roles"),
        ("--columns from=x,to=why", 1, "no column 'why'"),
        ("--columns from=x,value=z", 2, "from, to"),
        ("--columns id=x,state=y", 2, "--observed"),
        ("--columns from=x,action=act,to=y,value=z", 1, "decision process"),
        ("--dates %Y", 2, "--observed"),
        ("--records daily", 2, "steps or order"),
    ] {
        folder.fails(&format!("solve t {flags}"), status, &[words]);
    }
    let by_place = folder.json("solve t --columns from=1,to=Y --columns count=4 --exact");
    assert_eq!(by_place["expected_steps"], "2");
}

#[test]
fn a_rewards_column_is_never_a_state() {
    let folder = Folder::new().with("m", "0.5,0.5,0\n0,0.5,0.5\n0,0,1\n");
    for table in [
        "state,cost,life\n1,2,1\n2,3,1\n",
        "state,k,life\n1,2,1\n2,3,1\n",
        "cost,life,State\n2,1,1\n3,1,2\n",
        "state,cost,life\n-,$,-\n1,2,1\n2,3,1\n",
    ] {
        std::fs::write(folder.path("r.csv"), table).unwrap();
        let rewards =
            folder.json("solve m --format matrix --exact --reward r.csv")["expected_rewards"]
                .clone();
        let mut sums: Vec<_> = rewards.as_object().unwrap().values().collect();
        sums.sort_by_key(|sum| sum.to_string());
        assert_eq!(sums, ["10", "4"], "{table}");
    }
    let folder =
        folder.with("r.csv", "s,k,v\n1,2,5\n2,3,7\n").with("s.csv", "state,u,v\n1,1,0\n2,0,1\n");
    let solve = "solve m --format matrix --exact";
    folder.fails(
        &format!("{solve} --reward r.csv"),
        1,
        &["#from=s,to=k,value=v", "#state=s,value=k:v"],
    );
    assert_eq!(
        folder.json(&format!("{solve} --reward r.csv#from=s,to=k,value=v"))["expected_reward"],
        "12"
    );
    assert_eq!(
        folder.json(&format!("{solve} --reward r.csv#state=s,value=k:v"))["expected_rewards"]["v"],
        "24"
    );
    folder.fails(&format!("{solve} --starts s.csv"), 1, &["#state=state,value=v"]);
    assert_eq!(
        folder.json(&format!("{solve} --starts s.csv#state=state,value=v"))["expected_steps"],
        "2"
    );
}

#[test]
fn dates_are_read_in_one_order_or_not_at_all() {
    for (dates, format) in [
        (["23-11-01", "23-12-01", "24-01-01"], "%y-%m-%d"),
        (["11/01/2024", "12/01/2024", "01/01/2025"], "%m/%d/%Y"),
        (["01.11.2024", "01.12.2024", "01.01.2025"], "%d.%m.%Y"),
        (["30/11/24", "31/12/24", "31/01/25"], "%d/%m/%y"),
        (["11/01/2024 08:30", "12/01/2024 08:30", "01/01/2025 08:30"], "%m/%d/%Y"),
    ] {
        let table = format!("date,state\n{},c\n{},a\n{},b\n", dates[2], dates[0], dates[1]);
        let found = advised(&table, "fit t", &format!("--dates {format}"));
        assert_eq!(found["counts"], json!({"a": {"b": 1}, "b": {"c": 1}, "c": {}}), "{dates:?}");
    }
    for (times, format) in [
        (["Jan", "Feb", "Mar"], "%b"),
        (["30012024", "31012024", "01022024"], "%d%m%Y"),
        (["1.2.24 23h", "2.2.24 00h", "2.2.24 01h"], "%d.%m.%y %Hh"),
    ] {
        let table = format!("time,state\n{},c\n{},a\n{},b\n", times[2], times[0], times[1]);
        assert_eq!(
            unasked(&table, &format!("fit t --dates '{format}'"))["counts"]["b"],
            json!({"c": 1})
        );
    }
    let folder = Folder::new().with("t", "date,state\n2024-01-01,a\n2024-01-02,b\n");
    for format in ["%d/%m/%Y", "%Q", "%"] {
        folder.fails(&format!("fit t --dates {format}"), 1, &["line 2", "'2024-01-01'"]);
    }
    let durations = "time,state\n12:00:00.5,a\n24:00:00.5,b\n36:00:00.5,c\n";
    assert_eq!(unasked(durations, "fit t")["counts"]["b"], json!({"c": 1}));
}

#[test]
fn a_century_is_not_guessed_where_it_decides_the_order() {
    let years = |years: [&str; 3]| {
        let lines =
            years.map(|year| format!("31/12/{year},{}", if year == years[2] { "b" } else { "a" }));
        log("id,date,state", &lines.each_ref().map(String::as_str))
    };
    Folder::new().with("t", years(["68", "69", "70"])).fails("fit t", 1, &["four digits"]);
    for sure in [["1968", "1969", "1970"], ["98", "99", "00"]] {
        assert_eq!(unasked(&years(sure), "fit t")["counts"]["a"], json!({"a": 12, "b": 12}));
    }
}

#[test]
fn a_word_for_nothing_may_be_a_state() {
    let regions = "id,time,state\n1,1,EU\n1,2,NA\n1,3,EU\n1,4,EU\n";
    assert_eq!(advised(regions, "fit t", "--missing ''")["counts"]["NA"], json!({"EU": 1}));
    assert_eq!(advised(regions, "fit t", "--missing NA")["counts"], json!({"EU": {"EU": 1}}));
    let named = "state\nEurope\nAsia\nEurope\nNA\nAsia\nEurope\n";
    assert_eq!(advised(named, "fit t", "--missing ''")["counts"]["NA"], json!({"Asia": 1}));
    let pain = "id,time,state\n1,1,Mild\n1,2,None\n1,3,Mild\n";
    assert_eq!(unasked(pain, "fit t")["counts"]["None"], json!({"Mild": 1}));
    for word in ["None", "-"] {
        let table = format!("a,b,{word},b\na,b,a,b\n");
        assert_eq!(
            advised(&table, "fit t", &format!("--missing {word}"))["counts"]["b"],
            json!({"a": 1})
        );
    }
    assert_eq!(
        unasked("id,time,state\n1,1,1\n1,2,NA\n1,3,NA\n1,4,2\n1,5,1\n", "fit t")["counts"]["2"],
        json!({"1": 1})
    );
    assert_eq!(
        unasked("from,to,p\nNA,NA,0.5\nNA,None,0.5\n", "solve t --exact")["expected_steps"],
        "2"
    );
}

#[test]
fn a_name_may_hold_a_blank_and_is_one_however_it_was_typed() {
    let weather = "sun\nlight rain\nsun\nheavy rain\n";
    let wanted = json!({"light rain": 1, "heavy rain": 1});
    assert_eq!(advised(weather, "fit t", "--columns state=line")["counts"]["sun"], wanted);
    assert_eq!(unasked(weather, "fit t --columns state=1")["counts"]["sun"], wanted);
    assert_eq!(unasked(&format!("state\n{weather}"), "fit t")["counts"]["sun"], wanted);
    Folder::new().with("t", "id time state\n1 1 sun\n1 2 light rain\n").fails(
        "fit t",
        1,
        &["line 3", "quotes"],
    );
    let forms = "from,to,p\nhome,caf\u{e9},1\ncafe\u{301},bed,1\n";
    assert_eq!(unasked(forms, "solve t --exact")["expected_steps"], "2");
    assert_eq!(unasked(forms, "solve t --exact --from cafe\u{301}")["expected_steps"], "1");
    let twins = "id,time,state\n1,1,well\n1,2,Well\n";
    assert_eq!(
        advised(twins, "fit t", "--columns id=id,time=time,state=state")["counts"]["well"]["Well"],
        1
    );
    let parted = "a\nb\n\nb\na\n";
    assert_eq!(advised(parted, "fit t", "--records steps")["counts"]["b"], json!({"a": 1}));
}

#[test]
fn a_table_without_headings_is_read_only_if_one_layout_fits() {
    let square = "1,2,1\n2,1,1\n1,1,2\n";
    assert_eq!(advised(square, "fit t", "--format matrix")["counts"]["1"]["2"], 2);
    assert_eq!(
        advised(square, "fit t", "--columns path=1")["counts"]["1"],
        json!({"1": 2, "2": 2})
    );
    let numbers = "1,0,1\n1,1,2\n2,0,1\n2,1,1\n";
    assert_eq!(
        advised(numbers, "fit t", "--columns id=1,time=2,state=3")["counts"]["1"],
        json!({"1": 1, "2": 1})
    );
    let keyed = "ann,a,b\nbob,a,a,b\ncy,b,a\n";
    assert_eq!(
        advised(keyed, "fit t", "--columns id=1,path=2")["counts"]["a"],
        json!({"a": 1, "b": 2})
    );
}

#[test]
fn rates_and_mean_times_are_not_taken_for_chances() {
    let rates = "from,to,rate\nup,down,0.25\ndown,up,0.5\ndown,dead,0.5\n";
    assert_eq!(advised(rates, "solve t --exact", "--rates")["expected_time"], "10");
    for flag in ["--substochastic", "--normalize"] {
        Folder::new().with("t", rates).fails(
            &format!("solve t {flag}"),
            1,
            &[&format!("--rates in place of {flag}")],
        );
    }
    assert_eq!(
        unasked("from,to,roll_rate\na,a,0.75\na,b,0.25\n", "solve t --exact")["expected_steps"],
        "4"
    );
    let means = "from,to,MTTF\nup,down,4\ndown,up,2\ndown,dead,2\n";
    for command in ["solve t --exact", "solve t --exact --rates"] {
        assert_eq!(
            advised(means, command, "--columns from=from,to=to,mean=MTTF")["expected_time"],
            "10"
        );
    }
    for heading in ["hours", "mean", "time_h", "avg_los"] {
        let flag = format!("--columns from=from,to=to,mean={heading}");
        let found = advised(&means.replace("MTTF", heading), "solve t --exact --rates", &flag);
        assert_eq!(found["expected_time"], "10");
    }
    let titled = "Failure rates\n,up,down\nup,0,0.25\ndown,0,0\n";
    Folder::new().with("t", titled).fails("solve t --substochastic", 1, &["--rates"]);
    let printed = "Intensities\n        State 1 State 2 State 3\nState 1   -0.25    0.25     0.0\nState 2  0.5000 -1.0000     0.5\nState 3 0 0 0\n";
    assert_eq!(unasked(printed, "solve t --exact --to 'State 3'")["expected_time"], "10");
}

#[test]
fn an_edge_that_is_listed_both_ways_is_not_doubled() {
    let command = "solve t --undirected --rates --to c --exact";
    for table in ["a,b,2\nb,c,1\n", "a,b,2\nb,a,2\nb,c,1\nc,b,1\n", "a,b,2\nb,a,2\nb,c,1\n"] {
        assert_eq!(unasked(table, command)["expected_time"], "5/2", "{table}");
    }
    Folder::new().with("t", "a,b,2\nb,a,3\nb,c,1\n").fails(
        command,
        1,
        &["line 1", "leave out --undirected"],
    );
    assert_eq!(
        unasked("a,a,1\na,b,1\nb,a,1\n", "solve t --undirected --to b --exact")["expected_steps"],
        "2"
    );
}

#[test]
fn a_line_with_another_separator_is_never_skipped() {
    for (table, command) in [
        ("from,to,rate\na,b,1\nb,c,1\na;c;1\n", "solve t --rates"),
        ("from,to,rate\na,b,1\nb,c,1\nx\ty\t1\n", "solve t --rates"),
        ("from,to,rate\na,b,1\nb,c,1\nc d 1\n", "solve t --rates"),
        ("from;to;rate\na;b;1\nb;c;1\na,c,1\nc;d;1\n", "solve t --rates"),
        ("a,b,1\nb,c,1\n\na;c;1\n", "solve t --rates"),
        (",a,b,c\na,0,1,0\nc,0,0,1\nb;0;0;1\n", "solve t"),
        ("id,time,state\n1,1,a\n1,2,b\n1;3;c\n", "fit t"),
        ("from,to\na,b\nb,a\nb;c\n", "fit t"),
    ] {
        Folder::new().with("t", table).fails(command, 1, &["line 4", "another separator"]);
    }
}

#[test]
fn a_rounded_row_is_refused_where_what_it_lacks_decides_the_answer() {
    let slow = ",well,ill,dead\nwell,0.98,0.01,0.00\nill,0.9,0.09,0.01\ndead,0,0,1\n";
    let percent = ",well,ill,dead\nwell,98,1,0\nill,90,9,1\ndead,0,0,100\n";
    let command = "solve t --exact";
    for table in [slow, percent] {
        assert_eq!(advised(table, command, "--normalize")["expected_steps"], "9109");
        assert_eq!(
            advised(table, command, "--substochastic --to dead,exit")["expected_steps"],
            "100"
        );
    }
    for command in ["trace t --until 3", "simulate t", "convert t", "solve t --to dead"] {
        Folder::new().with("t", slow).fails(
            command,
            1,
            &["'well'", "0.01", "--normalize", "--substochastic"],
        );
    }
    let quick = ",a,b,end\na,0.33,0.66,0.00\nb,0.33,0.33,0.33\nend,0,0,1\n";
    assert!(relative_error(&unasked(quick, "solve t")["expected_steps"], "6") < 1e-12);
    Folder::new().with("t", quick).fails("solve t --within 1", 1, &["within"]);
    Folder::new().with("t", quick).fails(
        "trace t --until 1 --each-start",
        1,
        &["within that time"],
    );
    assert_eq!(unasked(quick, "trace t --until 20 --every 20 --each-start")["times"][1], "20");
    let generator = ",a,b,c\na,-1.01,1.00,0\nb,1,-1.0001,0.0001\n";
    assert_eq!(advised(generator, "solve t --exact", "--format matrix")["expected_time"], "20001");

    let (model, _) = hedgewalk::format::Reader::new().read_from(slow.as_bytes()).unwrap();
    assert!(hedgewalk::Question::new(&model.into_chain().unwrap()).solve().is_err());
}

#[test]
fn what_may_be_a_sum_or_a_transposed_matrix_is_asked_about() {
    let totals = ",a,b,Total\na,1,3,7\nb,0,4,7\n";
    assert_eq!(
        advised(totals, "solve t --normalize --exact", "--format matrix")["absorption"],
        json!({"Total": "1"})
    );
    assert_eq!(
        unasked(totals, "solve t --normalize --exact --format matrix --drop Total --to b")["expected_steps"],
        "4/3"
    );
    assert_eq!(
        unasked(",a,b,n\na,1,3,4\nb,0,4,4\n", "solve t --normalize --exact")["expected_steps"],
        "4/3"
    );
    assert_eq!(
        advised("To \\ From,a,b\na,3,0\nb,1,2\n", "solve t --normalize --exact", "--transpose")["expected_steps"],
        "4"
    );
    let crossed = ",paid,gone\nnew,1,1\npaid,1,1\n";
    assert_eq!(
        advised(crossed, "solve t --normalize --exact", "--format matrix")["expected_steps"],
        "2"
    );
}

#[test]
fn no_wave_of_a_panel_is_left_out_and_the_order_on_offer_is_the_right_one() {
    let body =
        "1,well,ill,ill,dead\n2,well,well,well,ill\n3,well,ill,dead,dead\n4,well,well,ill,well\n";
    let command = "solve t --observed --exact --from well";
    for waves in [
        "baseline,week1,week2,week3",
        "visit1,visit2,visit3,final",
        "Okt,Nov,Dez,Jan",
        "2021,2022,2023,current",
        "status,status_1,status_2,status_3",
    ] {
        let flag = format!("--columns steps={}", waves.replace(',', ":"));
        assert_eq!(
            advised(&format!("id,{waves}\n{body}"), command, &flag)["expected_steps"],
            "37/8"
        );
    }
    let lags =
        advised("id,lag0,lag1,lag2\n1,b,a,a\n2,a,b,a\n", "fit t", "--columns steps=lag2:lag1:lag0");
    assert_eq!(lags["counts"]["a"], json!({"a": 1, "b": 2}));
}

#[test]
fn a_counted_move_without_an_end_leads_to_no_state() {
    let table = "from,to,n\nwell,well,1\nwell,ill,1\nill,dead,1\nwell,NA,1\nill,NA,1\n";
    assert_eq!(unasked(table, "solve t --exact --observed")["expected_steps"], "3");
    assert_eq!(
        advised(table, "solve t --exact --normalize", "--observed --missing NA")["expected_steps"],
        "3"
    );
    let marked = "id,month,state\n1,1,well\n1,2,[NULL]\n2,1,well\n2,2,well\n2,3,dead\n";
    assert_eq!(unasked(marked, "solve t --exact --observed")["expected_steps"], "2");
}

#[test]
fn rows_that_are_headed_as_targets_and_sums_under_any_name_are_asked_about() {
    let (body, command) = ("a,6,1,2\nb,3,4,0\nc,1,5,2\n", "solve t --normalize --exact --to c");
    for header in ["to,a,b,c", "Nach\\Von,a,b,c", "next / current,a,b,c", "from,a,b,c\nto,,,"] {
        let found = advised(&format!("{header}\n{body}"), command, "--transpose");
        assert_eq!(found["expected_steps"], "30/7", "{header}");
    }
    for header in ["from/to,a,b,c", "current / next,a,b,c", "to,a,b,c\nfrom,,,"] {
        assert_eq!(unasked(&format!("{header}\n{body}"), command)["expected_steps"], "17/3");
    }
    let summed = ",well,ill,dead,Razem\nwell,7,2,1,10\nill,3,4,3,10\n";
    let found = advised(summed, "solve t --normalize --exact --to dead", "--format matrix");
    assert_eq!(found["expected_steps"], "inf");
    Folder::new().with("t", "MTTF,a,b\na,,9\nb,,\n").fails("solve t --rates", 1, &["mean times"]);
}

#[test]
fn codes_beside_names_are_no_values_and_items_add_up_when_asked() {
    let model = "from_id,from_name,to_id,to_name,p\n1,well,1,well,0.5\n1,well,2,dead,0.5\n";
    let folder = Folder::new()
        .with("m", model)
        .with("coded.csv", "state_id,state_name,cost\n1,well,100\n")
        .with("items.csv", "state,item,cost\nwell,drug,60\nwell,visit,40\n");
    folder.fails("solve m --reward items.csv", 1, &["#state=state,value=cost"]);
    for file in ["coded.csv", "items.csv#state=state,value=cost"] {
        let found = folder.json(&format!("solve m --exact --reward {file}"));
        assert_eq!(found["expected_reward"], "200");
    }
}
