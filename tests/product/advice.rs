//! The advice in an error, followed literally, gives the right answer.

use crate::common::{Folder, relative_error};

const COIN: &str = "from,to,p\na,a,0.5\na,b,0.5\n";
const DOORS: &str = "from,to\na,b\na,c\n";
const LINKS: &str = "from,to\na,b\nb,a\nb,c\n";
const COUNTS: &str = "from,to,count\na,a,3\na,b,1\n";
const COLUMNS: &str = ",a,b\na,0.75,0\nb,0.25,1\n";
const ROWS: &str = ",a,b\na,0.75,0.25\nb,0,1\n";
const LEAKY: &str = "a,a,0.5\na,b,0.25\nb,b,0.5\n";
const SPEEDS: &str = "a,b,2\nb,c,4\n";
const SLOW: &str = "a,b,0.5\nb,c,0.25\n";
const RATES: &str = "from,to,rate\na,b,2\nb,c,4\n";
const ONE_WAY: &str = "from,to,rate\na,b,2\nb,a,1\nb,c,1\n";
const GENERATOR: &str = ",a,b\na,-2,2\nb,0,0\n";
const BY_COLUMNS: &str = ",a,b\na,-2,0\nb,2,0\n";
const EXCESS: &str = ",a,b\na,-4,2\nb,0,-1\n";
const CYCLE: &str = "from,to,p\na,b,1\nb,a,1\n";
const FORK: &str = "from,to,p\na,b,0.25\na,c,0.75\n";
const LINE: &str = "from,to,p\na,b,0.5\na,d,0.5\nb,c,1\n";
const STICKY: &str = "from,to,p\na,b,1\nb,a,0.99999999999999999999\nb,c,1e-20\n";
const ROOT: &str = "from,to,p\na,a,1-sqrt(0.5)\na,b,sqrt(0.5)\n";
const PROCESS: &str = "from,action,to,p\na,x,a,0.5\na,x,b,0.5\na,y,b,1\n";
const LOOP: &str = "from,action,to,p\na,x,a,1\na,y,b,1\n";
const ROUND: &str = "from,action,to,p\na,x,a,0.5\na,x,b,0.5\na,y,b,1\nb,x,a,1\n";
const TALLIES: &str = "from,action,to,p\na,x,a,3\na,x,b,1\na,y,b,2\n";
const SHORT: &str = "from,action,to,p\na,x,a,0.75\na,y,a,0.5\n";
const DTMC: &str = "dtmc module m s:[0..1]; [] s=0 -> 0.5:(s'=1) + 0.5:true; endmodule\n";
const CTMC: &str = "ctmc module m s:[0..1]; [] s=0 -> 4:(s'=1); endmodule\n";
const WEIGHTS: &str = "dtmc module m s:[0..1]; [] s=0 -> 1:(s'=1) + 3:true; endmodule\n";
const MDP: &str =
    "mdp module m s:[0..1]; [x] s=0 -> 0.5:(s'=1) + 0.5:true; [y] s=0 -> (s'=1); endmodule\n";
const OPEN: &str =
    "dtmc const double p; module m s:[0..1]; [] s=0 -> p:(s'=1) + 1-p:true; endmodule\n";
const AGEING: &str = "from,to,p\na,a,1-1/(step+2)\na,b,1/(step+2)\n";
const UNMARKED: &str = "#####\n#...#\n#####\n";
const NO_EXIT: &str = "#####\n#S..#\n#####\n";
const NO_START: &str = "#####\n#..E#\n#####\n";
const MAZE: &str = "#####\n#S.E#\n#####\n";
const LOG: &str = "id,time,state\n1,1,a\n1,2,a\n1,3,b\n2,1,a\n2,2,a\n2,3,b\n";

const STEPS: &str = "/expected_steps";
const TIME: &str = "/expected_time";
const REWARD: &str = "/expected_reward";
const OPTIMUM: &str = "/optimum";
const VALUE: &str = "/results/0/value";
const CHANCE: &str = "/reach_probability";

/// Each case is the text of the file `t`, a command that is refused, the words of its advice, the
/// command that follows the advice, a JSON pointer into its answer, and the value there.
fn follow(cases: &[[&str; 6]]) {
    for &[text, refused, advice, followed, pointer, want] in cases {
        let folder = Folder::new()
            .with("t", text)
            .with("r", "state,reward\na,3\n")
            .with("gains", "state,reward\na,-3\n")
            .with("plan", "state,action\na,x\n");
        let run = folder.run(refused);
        assert!(matches!(run.status, Some(1 | 2)), "{refused} on {text}: {run:?}");
        assert!(run.stderr.contains(advice), "{refused} on {text}: no '{advice}' in {run:?}");
        let answer = folder.json(followed);
        let Some(got) = answer.pointer(pointer) else {
            panic!("{followed} on {text}: no {pointer} in {answer}");
        };
        let is_right = got.as_str() == Some(want) || relative_error(got, want) < 1e-9;
        assert!(is_right, "{followed} on {text}: {pointer} is {got}, not {want}");
    }
}

#[test]
fn advice_on_the_weights_of_a_table() {
    follow(&[
        [DOORS, "solve t --to c", "use --undirected", "solve t --to c --undirected", STEPS, "3"],
        [LINKS, "solve t", "use --normalize if each line", "solve t --normalize", STEPS, "4"],
        [COUNTS, "solve t", "use --normalize", "solve t --normalize", STEPS, "4"],
        [
            COUNTS,
            "trace t --until 1",
            "use --normalize",
            "trace t --until 1 --normalize",
            "/series/b/1",
            "0.25",
        ],
        [COLUMNS, "solve t", "use --transpose", "solve t --transpose", STEPS, "4"],
        [ROWS, "solve t --transpose", "leave out --transpose", "solve t", STEPS, "4"],
        [LEAKY, "solve t", "use --substochastic", "solve t --substochastic", STEPS, "3"],
        [
            LEAKY,
            "solve t --exact",
            "use --substochastic",
            "solve t --exact --substochastic",
            STEPS,
            "3",
        ],
        [SPEEDS, "solve t", "use --normalize", "solve t --normalize", STEPS, "2"],
        [
            SLOW,
            "solve t --to c",
            "use --substochastic",
            "solve t --to c --substochastic",
            CHANCE,
            "0.125",
        ],
        [FORK, "solve t --drop a,b,c", "name fewer", "solve t --drop c", "/absorption/b", "1"],
        [LINE, "solve t --drop c", "add it to --drop", "solve t --drop c,b", STEPS, "1"],
        [ROOT, "solve t --exact", "leave out --exact", "solve t", STEPS, "1.4142135623731"],
    ]);
}

#[test]
fn advice_on_rates() {
    follow(&[
        [SPEEDS, "solve t", "use --rates", "solve t --rates", TIME, "0.75"],
        [SLOW, "solve t --exact", "use --rates", "solve t --exact --rates", TIME, "6"],
        [RATES, "solve t", "--rates", "solve t --rates", TIME, "0.75"],
        [
            ONE_WAY,
            "solve t --rates --undirected",
            "leave out --undirected",
            "solve t --rates",
            TIME,
            "2",
        ],
        [
            BY_COLUMNS,
            "solve t --rates",
            "use --transpose",
            "solve t --rates --transpose",
            TIME,
            "0.5",
        ],
        [
            GENERATOR,
            "solve t --rates --transpose",
            "leave out --transpose",
            "solve t --rates",
            TIME,
            "0.5",
        ],
        [
            EXCESS,
            "solve t --rates",
            "use --substochastic",
            "solve t --rates --substochastic",
            TIME,
            "0.75",
        ],
        [GENERATOR, "solve t --embed", "leave out --embed", "solve t", TIME, "0.5"],
        [CYCLE, "solve t --to b --embed", "leave out --embed", "solve t --to b", STEPS, "1"],
        [LOG, "solve t --observed --rates", "leave out --rates", "solve t --observed", STEPS, "2"],
        [
            LOG,
            "solve t --observed --rates",
            "--records events",
            "solve t --observed --records events",
            TIME,
            "2",
        ],
    ]);
}

#[test]
fn advice_on_the_walk() {
    follow(&[
        [CYCLE, "solve t", "name a target with --to", "solve t --to b", STEPS, "1"],
        [CYCLE, "solve t", "stationary", "stationary t", "/return_times/a", "2"],
        [
            CYCLE,
            "simulate t --walks 100",
            "name a target with --to",
            "simulate t --walks 100 --to b",
            STEPS,
            "1",
        ],
        [
            COIN,
            "solve t --avoid b",
            "name a target with --to",
            "solve t --avoid b --to a",
            STEPS,
            "0",
        ],
        [
            FORK,
            "solve t --to b --avoid b",
            "take it out of --to or --avoid",
            "solve t --to b",
            CHANCE,
            "0.25",
        ],
        [
            FORK,
            "solve t --to b --avoid b",
            "take it out of --to or --avoid",
            "solve t --avoid b",
            CHANCE,
            "0.75",
        ],
        [
            FORK,
            "simulate t --to b --walks 100",
            "make that a target too with --to",
            "simulate t --to b,c --walks 100",
            STEPS,
            "1",
        ],
        [COIN, "simulate t --walks 0", "--walks of at least 1", "simulate t --walks 1", STEPS, "2"],
        [
            STICKY,
            "solve t --method inverse",
            "use --method elimination",
            "solve t --method elimination",
            STEPS,
            "2e20",
        ],
        [
            COIN,
            "solve t --method inverse --exact",
            "not to --exact",
            "solve t --method inverse",
            STEPS,
            "2",
        ],
        [
            CYCLE,
            "stationary t --to b",
            "--in gives the share",
            "stationary t --in b",
            "/share_in",
            "0.5",
        ],
        [
            CYCLE,
            "stationary t -o out.csv",
            "--passage-times; add that",
            "stationary t -o out.csv --passage-times",
            "/return_times/a",
            "2",
        ],
        [
            AGEING,
            "trace t --until 1 --each-start --to b",
            "leave out --each-start",
            "trace t --until 1 --to b",
            "/series/b/1",
            "0.5",
        ],
        [LOG, "solve t", "--observed", "solve t --observed", STEPS, "2"],
        [
            LOG,
            "solve t --missing NA",
            "add --observed",
            "solve t --missing NA --observed",
            STEPS,
            "2",
        ],
        [
            LOG,
            "solve t --observed --undirected",
            "leave out --substochastic and --undirected",
            "solve t --observed",
            STEPS,
            "2",
        ],
        [COIN, "solve t --sheet 1", "leave it out", "solve t", STEPS, "2"],
        [COIN, "solve t --ride 1", "leave it out", "solve t", STEPS, "2"],
    ]);
}

#[test]
fn advice_on_rewards() {
    follow(&[
        [
            COIN,
            "solve t --horizon 2",
            "--reward; name one",
            "solve t --horizon 2 --reward r",
            REWARD,
            "4.5",
        ],
        [
            COIN,
            "solve t --reward r --count simpson",
            "needs a --horizon",
            "solve t --reward r --count simpson --horizon 2",
            REWARD,
            "3.25",
        ],
        [
            COIN,
            "solve t --reward r --count simpson --horizon 1",
            "use --count half",
            "solve t --reward r --count half --horizon 1",
            REWARD,
            "2.25",
        ],
        [
            COIN,
            "solve t --reward r --horizon 2 --sensitivity",
            "leave out --horizon",
            "solve t --reward r --sensitivity",
            REWARD,
            "6",
        ],
        [
            AGEING,
            "solve t --reward r",
            "needs a --horizon",
            "solve t --reward r --horizon 2",
            REWARD,
            "4.5",
        ],
        [
            FORK,
            "solve t --to b --reward r --sensitivity",
            "add its other endings to --to",
            "solve t --to b,c --reward r --sensitivity",
            REWARD,
            "3",
        ],
        [
            COIN,
            "check t -p 'R=? [F \"b\"]'",
            "a table with --reward",
            "check t -p 'R=? [F \"b\"]' --reward r",
            VALUE,
            "6",
        ],
    ]);
}

#[test]
fn advice_on_a_decision_process() {
    follow(&[
        [PROCESS, "solve t", "--best min", "solve t --best min", OPTIMUM, "1"],
        [PROCESS, "solve t --exact", "--best max", "solve t --exact --best max", OPTIMUM, "2"],
        [
            PROCESS,
            "simulate t --walks 100",
            "--follow",
            "simulate t --walks 100 --follow plan",
            STEPS,
            "2",
        ],
        [
            PROCESS,
            "trace t --until 1",
            "--follow",
            "trace t --until 1 --follow plan",
            "/series/b/1",
            "0.5",
        ],
        [
            PROCESS,
            "solve t --of steps",
            "add --best min",
            "solve t --of steps --best min",
            OPTIMUM,
            "1",
        ],
        [
            PROCESS,
            "solve t --best max --of reward",
            "needs a --reward",
            "solve t --best max --of reward --reward r",
            OPTIMUM,
            "6",
        ],
        [
            PROCESS,
            "solve t --best max --of chance --discount 3%",
            "not to --of chance",
            "solve t --best max --of chance",
            OPTIMUM,
            "1",
        ],
        [
            TALLIES,
            "solve t --best max",
            "use --normalize",
            "solve t --best max --normalize",
            OPTIMUM,
            "4",
        ],
        [
            SHORT,
            "solve t --best max",
            "use --substochastic",
            "solve t --best max --substochastic",
            OPTIMUM,
            "4",
        ],
        [
            LOOP,
            "solve t --best min --reward gains",
            "add a --horizon",
            "solve t --best min --reward gains --horizon 2",
            OPTIMUM,
            "-6",
        ],
        [
            LOOP,
            "solve t --best min --reward gains",
            "or a --discount",
            "solve t --best min --reward gains --discount 100%",
            OPTIMUM,
            "-6",
        ],
        [
            ROUND,
            "solve t --best max",
            "name the target with --to",
            "solve t --best max --to b",
            OPTIMUM,
            "2",
        ],
        [ROUND, "stationary t", "--follow", "stationary t --follow plan", "/return_times/b", "3"],
        [COIN, "solve t --best max", "leave out --best", "solve t", STEPS, "2"],
        [COIN, "solve t --follow plan", "leave out --follow", "solve t", STEPS, "2"],
    ]);
}

#[test]
fn advice_on_a_model_in_the_prism_language() {
    follow(&[
        [WEIGHTS, "solve t", "use --normalize", "solve t --normalize", STEPS, "4"],
        [
            WEIGHTS,
            "check t --exact -p 'P=? [X s=1]'",
            "use --normalize",
            "check t --exact -p 'P=? [X s=1]' --normalize",
            VALUE,
            "0.25",
        ],
        [DTMC, "solve t --rates", "leave out --rates", "solve t", STEPS, "2"],
        [DTMC, "solve t --transpose", "without --transpose", "solve t", STEPS, "2"],
        [CTMC, "solve t --normalize", "leave out --normalize", "solve t", TIME, "0.25"],
        [MDP, "solve t", "--best max", "solve t --best max", OPTIMUM, "2"],
        [OPEN, "solve t", "--set", "solve t --set p=0.25", STEPS, "4"],
    ]);
}

#[test]
fn advice_on_a_maze() {
    follow(&[
        [
            UNMARKED,
            "solve t --rule uniform",
            "give --from and --to ROW,COL",
            "solve t --rule uniform --from 2,2 --to 2,4",
            STEPS,
            "4",
        ],
        [
            NO_EXIT,
            "solve t --rule uniform",
            "give --to ROW,COL",
            "solve t --rule uniform --to 2,4",
            STEPS,
            "4",
        ],
        [
            NO_START,
            "solve t --rule uniform",
            "give --from ROW,COL",
            "solve t --rule uniform --from 2,2",
            STEPS,
            "4",
        ],
        [
            MAZE,
            "solve t --rule uniform --from exit",
            "give --from ROW,COL",
            "solve t --rule uniform --from 2,3",
            STEPS,
            "3",
        ],
    ]);
}

#[test]
fn advice_fits_the_other_settings() {
    const BIG: &str = "from,action,to,p\na,x,b,2\na,y,b,3\n";
    const BARE: &str = "from,action,to\na,x,b\na,x,a\na,y,c\n";
    const SIGN: &str = "from,to,p\na,a,1-q\na,b,1/4\n";
    follow(&[
        [
            BIG,
            "solve t --best min",
            "correct it, or use --normalize",
            "solve t --best min --normalize",
            OPTIMUM,
            "1",
        ],
        [
            BARE,
            "solve t --best max",
            "use --normalize",
            "solve t --best max --normalize",
            OPTIMUM,
            "2",
        ],
        [
            COUNTS,
            "solve t --substochastic",
            "--normalize in place of",
            "solve t --normalize",
            STEPS,
            "4",
        ],
        [COIN, "solve t --avoid b", "leave it out of --avoid", "solve t --to b", STEPS, "2"],
        [GENERATOR, "solve t --observed", "without --observed", "solve t", TIME, "0.5"],
        [
            ROUND,
            "check t -p S=?[b]",
            "--follow",
            "check t -p S=?[b] --follow plan",
            VALUE,
            "0.333333333333",
        ],
        [SIGN, "solve t", "--set", "solve t --set q=1/4", STEPS, "4"],
    ]);
    let halves = Folder::new().with("t", "from,action,to,p\na,x,a,0.5\na,y,b,0.5\n");
    assert!(
        relative_error(
            &halves.json("solve t --best max --substochastic --to b,exit")["optimum"],
            "2"
        ) < 1e-9
    );
}
