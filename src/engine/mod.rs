//! Rules and universes.
