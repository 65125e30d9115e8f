//! `life-ls recover`.

use std::fs::File;
use std::io::{self, Write};
use std::process::ExitCode;

use anyhow::{Context, bail};
use ropey::Rope;

use super::printable;
use crate::server::journal::Journal;

#[derive(clap::Args)]
pub(super) struct Args {
    /// A file that was played on, or an entry's ID from the list
    file: Option<String>,
}

pub(super) fn run(args: Args) -> anyhow::Result<ExitCode> {
    let journal = Journal::open()?;
    let (entries, damaged) = journal.entries();
    for (path, error) in &damaged {
        writeln!(io::stderr(), "life-ls: cannot read {}: {error}", path.display())?;
    }
    let Some(name) = args.file else {
        if entries.is_empty() {
            writeln!(io::stderr(), "The journal in {} is empty.", journal.folder.display())?;
        }
        for entry in entries {
            let state = match (entry.is_playing(), entry.is_kept()) {
                (true, _) => "playing",
                (_, true) => "kept",
                _ => "waiting",
            };
            let time = humantime::format_rfc3339_seconds(entry.time());
            writeln!(
                io::stdout(),
                "{}  {time}  {state:7}  {}",
                printable(&entry.id()),
                printable(&entry.name())
            )?;
        }
        return Ok(ExitCode::SUCCESS);
    };
    let is_file = std::path::Path::new(&name).is_file();
    let now = is_file.then(|| File::open(&name).and_then(Rope::from_reader).ok()).flatten();
    let mut found = journal.entries_of(&name, now.as_ref());
    found.extend(entries.into_iter().filter(|entry| entry.id() == name));
    let mut failure = None;
    for entry in &found {
        match entry.text().with_context(|| format!("cannot read {}", entry.file.0.display())) {
            Ok(text) => {
                if found.len() > 1 {
                    let (count, id) = (found.len(), entry.id());
                    writeln!(
                        io::stderr(),
                        "This is entry {id}, one of {count}; `life-ls recover` lists them."
                    )?;
                }
                io::stdout().write_all(text.as_bytes())?;
                io::stdout().flush()?;
                return Ok(ExitCode::SUCCESS);
            }
            Err(error) => failure = Some(error),
        }
    }
    match failure {
        Some(error) => Err(error),
        None => bail!("the journal has nothing for {name}; `life-ls recover` lists what it has"),
    }
}
