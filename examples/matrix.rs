//! A transition matrix in, expected steps and the fundamental matrix out.

use hedgewalk::nalgebra::DMatrix;
use hedgewalk::{Chain, Question};

fn main() -> hedgewalk::Result<()> {
    // An ndarray `Array2` works the same way, with `to_array1` and `to_array2` on the way back.
    let matrix = DMatrix::from_row_slice(3, 3, &[0.5, 0.5, 0.0, 0.25, 0.5, 0.25, 0.0, 0.0, 1.0]);
    let chain = Chain::try_from(&matrix)?;
    let question = Question::new(&chain).all_states();

    let answer = question.solve()?;
    let steps = answer.expected_steps();
    println!("{steps} steps, with a relative error of at most {:.0e}", steps.error_bound());
    if let Some(table) = answer.per_state() {
        println!("from each state: {}", table.expected_steps.to_dvector()?);
    }
    println!("expected visits: {}", question.fundamental_matrix()?.to_dmatrix()?);
    Ok(())
}
