use crate::cli::{Console, Failure, Outcome};

#[derive(clap::Args)]
pub struct Args {}

pub fn run(_: Args, _: &mut Console) -> Outcome {
    Err(Failure::Usage("this command is not built yet".to_owned()))
}
