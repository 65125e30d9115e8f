//! A universe in play.
