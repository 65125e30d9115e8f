//! `life-ls check`.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use super::input::{self, Kind, kind_parser};
use super::printable;
use crate::load::Loader;
use crate::pattern::{Problem, Severity};

#[derive(clap::Args)]
pub(super) struct Args {
    /// Pattern files, or - for standard input
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Read the files as this format, whatever they look like
    #[arg(long, value_name = "FORMAT", value_parser = kind_parser(), ignore_case = true)]
    from: Option<Kind>,
    /// Fail on warnings too
    #[arg(long)]
    strict: bool,
}

pub(super) fn run(args: Args) -> anyhow::Result<ExitCode> {
    let mut status = ExitCode::SUCCESS;
    for path in &args.files {
        for (severity, line) in check(path, args.from) {
            if severity == Severity::Error || args.strict && severity == Severity::Warning {
                status = ExitCode::FAILURE;
            }
            match writeln!(io::stdout(), "{line}") {
                // The status must not turn to success because nobody reads the list.
                Err(error) if error.kind() == io::ErrorKind::BrokenPipe => {}
                written => written?,
            }
        }
    }
    Ok(status)
}

fn check(path: &Path, from: Option<Kind>) -> Vec<(Severity, String)> {
    let report = |text: &str, problems: &[Problem]| {
        problems.iter().map(|it| (it.severity, input::describe(path, text, it))).collect()
    };
    let bytes = match input::read(path) {
        Ok(bytes) => bytes,
        Err(error) => {
            let line = format!("{}: error: {}", input::label(path), error.root_cause());
            return vec![(Severity::Error, printable(&line))];
        }
    };
    let text = match input::decode(bytes) {
        Ok(text) => text,
        Err(error) => return report("", &[Problem::error(0..0, error)]),
    };
    let loader = Loader::default();
    match from.unwrap_or_else(|| loader.kind(&text, path)) {
        Kind::Pattern(format) => match loader.parse(&text, format) {
            Ok(parsed) => report(&text, &parsed.problems),
            Err(error) => report("", &[Problem::error(0..0, error)]),
        },
        Kind::Text if from.is_some() => Vec::new(),
        Kind::Text => {
            let message = "this is in no pattern format, so its printing characters are the cells";
            report(&text, &[Problem::warning(0..0, message)])
        }
    }
}
