mod arrival;
mod slow;
mod vectors;
