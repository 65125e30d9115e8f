//! Bell's workbench.
