//! Building a chain from its transitions, and checking that they are probabilities.
