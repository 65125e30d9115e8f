//! `life-ls serve`.

use std::process::ExitCode;

#[derive(clap::Args)]
pub(super) struct Args {
    /// Run the language server on standard input and output, which is the only transport
    #[arg(long)]
    pub(super) stdio: bool,
    /// Leave when this process, the editor's, has ended
    #[arg(long = "clientProcessId", value_name = "PID")]
    client_process_id: Option<u32>,
}

pub(super) fn run(args: Args) -> anyhow::Result<ExitCode> {
    Ok(crate::server::serve(args.client_process_id)?)
}
