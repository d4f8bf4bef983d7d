//! The rook game's table, drawn as a board.
