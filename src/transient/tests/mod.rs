mod arrival;
mod vectors;
