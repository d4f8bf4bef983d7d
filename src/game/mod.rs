//! Two small impartial games: the rook game and the subtraction games.
