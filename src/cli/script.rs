//! `life-ls script`: workbench commands in batch.

use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Duration;

use anyhow::{Context, anyhow};

use super::{input, printable};
use crate::engine::Control;
use crate::pattern::Pattern;
use crate::workbench::Workbench;

/// How long printed lines may wait.
const SLICE: Duration = Duration::from_millis(50);

#[derive(clap::Args)]
pub(super) struct Args {
    /// A file of commands, or a pattern to start from [default without -e: standard input, `-`]
    file: Option<PathBuf>,
    /// Commands to run after the file; \n, \t and \e are line feed, tab and Escape
    #[arg(short = 'e', long = "execute", value_name = "KEYS", allow_hyphen_values = true)]
    keys: Option<String>,
    #[command(flatten)]
    options: input::Options,
}

pub(super) fn run(args: Args) -> anyhow::Result<ExitCode> {
    let file = args.file.or(args.keys.is_none().then(|| "-".into()));
    let on = |pattern: Pattern| {
        let mut bench = Workbench::batch(pattern);
        bench.allow_files(PathBuf::new());
        bench
    };
    let mut bench = on(super::workbench::empty(&args.options)?);
    match file {
        None => {}
        Some(file) if args.options.is_explicit() => bench = on(args.options.load(&file)?.pattern),
        Some(file) if file == Path::new("-") => {
            let (bytes, name) = (input::read(&file)?, input::label(&file));
            let text = input::decode(bytes).context(name.clone())?;
            let content = args.options.loader().content(text, name.as_ref());
            bench.run_content(content.map_err(anyhow::Error::msg)?);
        }
        Some(file) => bench.run_file(&file),
    }
    finish(&mut bench)?;
    if let Some(keys) = args.keys.filter(|_| !bench.has_quit()) {
        bench.run_script("-e", unescape(&keys));
        finish(&mut bench)?;
    }
    Ok(ExitCode::SUCCESS)
}

fn finish(bench: &mut Workbench) -> anyhow::Result<()> {
    loop {
        bench.work(SLICE, &Control::default());
        let lines: String = bench.take_output().iter().map(|line| line.clone() + "\n").collect();
        // A dumped macro needs its Escapes, which only a terminal would obey.
        let to_terminal = io::stdout().is_terminal();
        io::stdout().write_all(if to_terminal { printable(&lines) } else { lines }.as_bytes())?;
        bench.take_warnings().iter().for_each(|line| input::warn(line));
        if let Some(error) = bench.take_error() {
            return Err(anyhow!(error));
        } else if !bench.busy() {
            return Ok(());
        }
    }
}

/// Any other backslash stays, as a Windows path needs.
fn unescape(keys: &str) -> String {
    let parts = keys
        .split(r"\\")
        .map(|part| part.replace(r"\n", "\n").replace(r"\t", "\t").replace(r"\e", "\x1b"));
    parts.collect::<Vec<_>>().join(r"\")
}
