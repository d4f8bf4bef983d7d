//! The games' fast paths beside their plain versions.

fn main() {
    divan::main();
}
