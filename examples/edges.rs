//! A chain from named edges: the chance of one ending before another, exactly, and a quantile.

use hedgewalk::{Chain, Question};

fn main() -> hedgewalk::Result<()> {
    let chain = Chain::from_edges([
        ("deuce", "advantage", 0.6),
        ("deuce", "break point", 0.4),
        ("advantage", "held", 0.6),
        ("advantage", "deuce", 0.4),
        ("break point", "deuce", 0.6),
        ("break point", "broken", 0.4),
    ])?;
    let held = Question::new(&chain).to(chain.select("held")?).exact().solve()?;
    println!("the server holds with chance {}", held.reach_probability());

    let points = Question::new(&chain).distribution()?.quantile(&"0.99".parse()?)?;
    println!("99% of games are over within {points} more points");
    Ok(())
}
