//! Building chains in a program, and the rules for row sums.

use hedgewalk::format::{Format, write_chain_to};
use hedgewalk::{Chain, ChainBuilder, ErrorKind, Number};
use nalgebra::DMatrix;
use ndarray::{Array2, array};

fn matrix(chain: &Chain) -> String {
    let mut text = Vec::new();
    write_chain_to(&mut text, chain, Format::Matrix).unwrap();
    String::from_utf8(text).unwrap()
}

/// Rows such as `0.5 0.5; 0 1`, built into the matrix and its warnings, or the error.
fn build(
    rows: &str,
    options: fn(ChainBuilder) -> ChainBuilder,
) -> Result<(String, String), String> {
    let count = rows.split(';').map(|row| row.split_whitespace().count()).max().unwrap();
    let mut builder = options(ChainBuilder::numbered(count));
    for (from, row) in rows.split(';').enumerate() {
        for (to, weight) in row.split_whitespace().enumerate() {
            builder.transition(from, to, weight.parse().unwrap());
        }
    }
    let (chain, warnings) = builder.build().map_err(|error| error.to_string())?;
    Ok((matrix(&chain), warnings.iter().map(ToString::to_string).collect()))
}

#[test]
fn a_sum_near_one_is_rescaled_with_as_much_said_as_it_needs() {
    for (rows, first_row, said) in [
        ("0.3333333333 0.6666666666", "0,1/3,2/3", ""),
        ("0.33 0.33 0.33", "0,1/3,1/3,1/3", "sums to 0.99, which rounding explains"),
        ("0.17 0.17 0.17 0.17 0.17 0.17", "0,1/6,", "sums to 1.02"),
        ("0.5 0.49 0.00", "0,50/99,49/99,0", "rescaled"),
        ("0.99999999999999999999 0", "0,1,0", "absorbing"),
        ("25 75; 0 100", "0,0.25,0.75", "percentages"),
        ("33.3 33.3 33.3", "0,1/3,1/3,1/3", "sums to 99.9"),
        ("0 0; 1 0", "0,1,0", ""),
    ] {
        let (matrix, warnings) = build(rows, |plain| plain).unwrap();
        assert!(matrix.lines().nth(1).unwrap().starts_with(first_row), "{rows}: {matrix}");
        assert!(
            warnings.contains(said) && warnings.is_empty() == said.is_empty(),
            "{rows}: {warnings}"
        );
    }
}

#[test]
fn any_other_sum_is_refused_with_the_option_that_fits() {
    for (rows, sum, option) in [
        ("0.5 0.4", "0.9", "--substochastic"),
        ("0.5 0.485", "0.985", "rounding does not explain"),
        ("0.5000 0.4900", "0.99", "--substochastic"),
        ("0.3 0.3 0.3", "0.9", "--substochastic"),
        ("1/2 49/100", "0.99", "--substochastic"),
        ("1e-400 0", "1e-400", "--substochastic"),
        ("17 3", "20", "--normalize"),
        ("0.9 0; 0.1 1", "0.9", "--transpose"),
        ("50 50 0; 50 40 0; 0 0 100", "90, not 100", "--substochastic"),
    ] {
        let message = build(rows, |plain| plain).unwrap_err();
        assert!(
            message.contains(&format!("sums to {sum}")) && message.contains(option),
            "{message}"
        );
    }
}

#[test]
fn any_shortfall_leads_to_the_exit_when_asked() {
    let rows = "0.5 0.25; 0.99999999999999999999 0";
    let (matrix, warnings) = build(rows, |builder| builder.substochastic(true)).unwrap();
    assert_eq!(
        matrix,
        ",0,1,exit\n0,0.5,0.25,0.25\n1,0.99999999999999999999,0,1e-20\nexit,0,0,1\n"
    );
    assert!(warnings.contains("only 1e-20"));
    assert!(build("0.75 0.5", |builder| builder.substochastic(true)).unwrap_err().contains("1.25"));
}

#[test]
fn a_state_named_exit_takes_the_shortfall_if_it_is_absorbing() {
    let mut builder = ChainBuilder::new().substochastic(true);
    let quarter = Number::try_from(0.25).unwrap();
    builder.edge("a", "exit", quarter.clone()).edge("a", "b", quarter.clone());
    builder.edge("b", "b", quarter.clone());
    let (chain, _) = builder.clone().build().unwrap();
    assert_eq!(matrix(&chain), ",a,exit,b\na,0,0.75,0.25\nexit,0,1,0\nb,0,0.75,0.25\n");
    builder.edge("exit", "a", quarter);
    assert!(builder.build().unwrap_err().to_string().contains("rename"));
}

#[test]
fn edges_and_both_kinds_of_matrix_give_the_same_chain() {
    // More rows than one thread takes at a time, and no symmetry.
    let count = 37;
    let entry = |row: usize, column: usize| match (column + count - row) % count {
        1 => 0.7,
        5 => 0.3,
        _ => 0.0,
    };
    let array = Array2::from_shape_fn((count, count), |(row, column)| entry(row, column));
    let mut builder = ChainBuilder::numbered(count);
    for ((from, to), &p) in array.indexed_iter().collect::<Vec<_>>().into_iter().rev() {
        builder.transition(from, to, p.try_into().unwrap());
    }
    let expected = matrix(&builder.build().unwrap().0);
    assert!(expected.contains("\n0,0,0.7,0,0,0,0.3,0,"));
    assert_eq!(matrix(&Chain::try_from(&array).unwrap()), expected);
    assert_eq!(matrix(&Chain::try_from(&DMatrix::from_fn(count, count, entry)).unwrap()), expected);
    let turned = ChainBuilder::try_from(&array.reversed_axes()).unwrap().transpose(true);
    assert_eq!(matrix(&turned.build().unwrap().0), expected);
}

#[test]
fn what_is_no_chain_is_refused() {
    let refusal = |array: Array2<f64>| Chain::try_from(&array).unwrap_err().to_string();
    assert!(refusal(array![[0.5, 0.5]]).contains("square"));
    assert!(refusal(array![[0.5, f64::NAN], [0.0, 1.0]]).contains("row 0 and column 1 is NaN"));
    assert!(refusal(array![[1.5, -0.5], [0.0, 1.0]]).contains("-0.5"));
    assert!(refusal(array![[0.67, 0.34], [0.0, 1.0]]).contains("ChainBuilder"));
    assert!(refusal(Array2::zeros((0, 0))).contains("no states"));
    assert!(
        Chain::from_edges([("a", "b", 0.5), ("a", "b", 0.75)])
            .unwrap_err()
            .to_string()
            .contains("duplicate")
    );

    let mut builder = ChainBuilder::numbered(2);
    builder.transition(0, 2, 1.into());
    assert!(builder.build().unwrap_err().to_string().contains("state 2 is out of range"));
    assert_eq!(ChainBuilder::numbered(usize::MAX).build().unwrap_err().kind(), ErrorKind::Limit);
}
