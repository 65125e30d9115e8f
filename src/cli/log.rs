//! The log, on standard error. It is off unless `LIFE_LS_LOG` names a level.
//!
//! It is for users to send us, so nothing that is logged may hold their text or a file's name.

use anyhow::Context;
use tracing_subscriber::filter::{LevelFilter, Targets};
use tracing_subscriber::prelude::*;

const VARIABLE: &str = "LIFE_LS_LOG";

pub(super) fn start() -> anyhow::Result<()> {
    let Some(level) = std::env::var(VARIABLE).ok().filter(|it| !it.is_empty()) else {
        return Ok(());
    };
    let level: LevelFilter = level.parse().context(VARIABLE)?;
    // The libraries that we use would log whole LSP messages, with the user's text in them.
    let only_ours = Targets::new().with_target(env!("CARGO_CRATE_NAME"), level);
    let lines = tracing_subscriber::fmt::layer().with_writer(std::io::stderr);
    tracing_subscriber::registry().with(lines).with(only_ours).init();
    tracing::info!(version = env!("CARGO_PKG_VERSION"), "life-ls starts");
    Ok(())
}
