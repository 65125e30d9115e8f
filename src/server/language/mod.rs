//! Language features for patterns.
