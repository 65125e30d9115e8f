//! `life-ls convert`.

use std::path::PathBuf;
use std::process::ExitCode;

use super::{input, output};

#[derive(clap::Args)]
#[command(mut_arg("to", |to| to.required_unless_present("output")))]
#[command(mut_arg("engine", |it| it.hide(true)), mut_arg("threads", |it| it.hide(true)))]
pub(super) struct Args {
    /// A file, - for standard input, or the name or apgcode of a pattern
    input: PathBuf,
    #[command(flatten)]
    output: output::Options,
    #[command(flatten)]
    options: input::Options,
}

pub(super) fn run(args: Args) -> anyhow::Result<ExitCode> {
    let loaded = args.options.load_pattern(&args.input)?;
    args.output.check(&loaded)?;
    args.output.write(&loaded)?;
    Ok(ExitCode::SUCCESS)
}
