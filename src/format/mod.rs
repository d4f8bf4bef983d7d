//! Reading and writing the files that people have. One file a format.
