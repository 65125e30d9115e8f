//! `life-ls patterns`.

use std::process::ExitCode;

use serde::Serialize;

use super::{output, printable};
use crate::load;

#[derive(clap::Args)]
pub(super) struct Args {
    /// List only the patterns that mention this, such as gun or Conway
    search: Option<String>,
    /// Print the list as JSON
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Entry {
    name: String,
    kind: &'static str,
    description: String,
    discoverer: Option<&'static str>,
    year: Option<u16>,
    aliases: &'static [&'static str],
}

impl Entry {
    fn new(entry: &load::Entry) -> Self {
        let builtin = match entry {
            load::Entry::Builtin(builtin) => Some(*builtin),
            load::Entry::Library { .. } => None,
        };
        let discovery = builtin.and_then(|builtin| builtin.discovery);
        Entry {
            name: builtin.map_or_else(|| entry.name().into(), |builtin| builtin.slug()),
            kind: builtin.map_or("library", |builtin| builtin.class.label()),
            description: entry.description(),
            discoverer: discovery.map(|(who, _)| who),
            year: discovery.map(|(_, year)| year),
            aliases: builtin.map_or(&[], |builtin| builtin.aliases),
        }
    }

    fn line(&self) -> String {
        let credit = self.discoverer.zip(self.year).map(|(who, year)| format!(" ({who}, {year})"));
        let Entry { name, kind, description, .. } = self;
        printable(&format!("{name:22}  {kind:10}  {description}{}", credit.unwrap_or_default()))
    }
}

pub(super) fn run(args: Args) -> anyhow::Result<ExitCode> {
    let mut entries: Vec<_> = load::catalogue().iter().map(Entry::new).collect();
    if let Some(search) = &args.search {
        let plain = |text: &str| text.to_lowercase().replace('-', " ");
        entries.retain(|it| plain(&(it.line() + &it.aliases.join(" "))).contains(&plain(search)));
        anyhow::ensure!(!entries.is_empty(), "no pattern mentions `{search}`");
    }
    if args.json {
        output::print_json(&entries)?;
    } else {
        output::print(|out| entries.iter().try_for_each(|it| writeln!(out, "{}", it.line())))?;
    }
    Ok(ExitCode::SUCCESS)
}
