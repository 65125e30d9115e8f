//! `life-ls serve`.

use std::process::ExitCode;

#[derive(clap::Args, Default)]
pub(super) struct Args {
    /// Accepted for clients that pass it; there is no other transport
    #[arg(long, hide = true)]
    stdio: bool,
}

pub(super) fn run(_: Args) -> anyhow::Result<ExitCode> {
    Ok(crate::server::serve()?)
}
