//! A maze from above, coloured by visits or by steps left.
