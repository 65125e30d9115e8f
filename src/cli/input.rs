//! The `INPUT` of a subcommand, and the flags that say how to read and run it.

use std::io::{self, Read, Write};
use std::num::NonZero;
use std::path::{Path, PathBuf};

use anyhow::{Context, anyhow, bail};
use clap::builder::{PossibleValuesParser, TypedValueParser};

use super::printable;
use crate::engine::{Algorithm, MAX_GENERATION, Rule, Settings, Universe};
use crate::game::text;
use crate::pattern::{self, Format, MAX_FILE_SIZE, Pattern, Problem, Severity};
use crate::workbench::{format_of, parse};

pub(super) const TAB_WIDTH: usize = 8;

/// What `--from` and `--to` take.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    /// Printing characters are alive, and a picture is made of asterisks.
    Text,
    Pattern(Format),
}

impl Kind {
    pub(super) fn parser() -> impl TypedValueParser<Value = Kind> {
        let names = std::iter::once("text").chain(Format::ALL.map(Format::name));
        PossibleValuesParser::new(names).map(|name| name.parse().map_or(Kind::Text, Kind::Pattern))
    }
}

#[derive(clap::Args, Default)]
#[group(skip)]
pub(super) struct Options {
    /// Read the input as this format, whatever it looks like
    #[arg(long, value_name = "FORMAT", value_parser = Kind::parser(), ignore_case = true)]
    pub from: Option<Kind>,
    /// Use this rule in place of the input's, such as B36/S23, HighLife or B3/S23:T80,24
    #[arg(long)]
    pub rule: Option<String>,
    /// The algorithm; all give the same result [default: auto]
    #[arg(long, value_parser = algorithm_parser(), ignore_case = true)]
    engine: Option<Algorithm>,
    /// How many threads a large universe may use [default: one for each core]
    #[arg(long, value_name = "N")]
    threads: Option<NonZero<usize>>,
    /// The most memory for the universe, such as 500M or 8G [default: 2G]
    #[arg(long, value_name = "SIZE", value_parser = parse_size)]
    max_memory: Option<usize>,
}

fn algorithm_parser() -> impl TypedValueParser<Value = Algorithm> {
    PossibleValuesParser::new(["auto", "tiles", "hashlife"]).map(|name| {
        match name.to_ascii_lowercase().as_str() {
            "tiles" => Algorithm::Tiles,
            "hashlife" => Algorithm::HashLife,
            _ => Algorithm::Auto,
        }
    })
}

fn parse_size(text: &str) -> Result<usize, String> {
    match parse_size::Config::new().with_binary().parse_size(text) {
        Ok(bytes) if bytes >= 1 << 16 => Ok(usize::try_from(bytes).unwrap_or(usize::MAX)),
        _ => Err("expected a size of at least 64K, such as 500M or 8G".into()),
    }
}

/// A number of generations: digits, which `_` or `,` may group in threes, `1e9` or `2^30`.
pub(super) fn parse_generations(text: &str) -> Result<u64, String> {
    let power = |base: u64, exponent: &str| base.checked_pow(exponent.parse().ok()?);
    let value = || {
        if let Some((base, exponent)) = text.split_once('^') {
            power(base.parse().ok()?, exponent)
        } else if let Some((factor, exponent)) = text.split_once(['e', 'E']) {
            power(10, exponent)?.checked_mul(factor.parse().ok()?)
        } else {
            let is_grouped = text.split(['_', ',']).skip(1).all(|group| group.len() == 3);
            text.replace(['_', ','], "").parse().ok().filter(|_| is_grouped)
        }
    };
    let value = value().filter(|&value| value <= MAX_GENERATION);
    value.ok_or_else(|| "expected a whole number from 0 to 2^63, such as 100, 1e9 or 2^30".into())
}

/// An input that has been read.
pub(super) struct Loaded {
    pub pattern: Pattern,
    /// Its format. A built-in pattern and an apgcode on the command line count as RLE.
    pub kind: Kind,
    /// The input itself, if it is ordinary text. Its first character is the cell (0, 0).
    pub text: Option<String>,
}

impl Options {
    pub(super) fn settings(&self) -> Settings {
        let default = Settings::default();
        Settings {
            engine: self.engine.unwrap_or(default.engine),
            threads: self.threads.map_or(default.threads, NonZero::get),
            max_memory: self.max_memory.unwrap_or(default.max_memory),
        }
    }

    /// The rule of `--rule`.
    pub(super) fn rule(&self) -> anyhow::Result<Option<Rule>> {
        self.rule.as_deref().map(str::parse).transpose().context("--rule")
    }

    /// Reads a file, standard input for `-`, a pattern of `$LIFELIB`, a built-in one or an apgcode.
    /// Warnings go to standard error.
    pub(super) fn load(&self, input: &Path) -> anyhow::Result<Loaded> {
        let rule = self.rule()?;
        let mut loaded = match find(input) {
            Some(path) => self.load_file(&path)?,
            None => {
                let mut pattern = named(input)?;
                pattern.universe.configure(self.settings());
                Loaded { pattern, kind: Kind::Pattern(Format::Rle), text: None }
            }
        };
        if let Some(rule) = rule {
            loaded.pattern.set_rule(rule).context("--rule")?;
        }
        Ok(loaded)
    }

    fn load_file(&self, path: &Path) -> anyhow::Result<Loaded> {
        let bytes = read(path)?;
        let text = pattern::decode(&bytes).with_context(|| label(path))?;
        // A file that is named as a pattern but looks like none is more likely broken than text.
        let kind = self.from.or_else(|| format_of(&text, path).map(Kind::Pattern));
        let kind = kind.unwrap_or(Kind::Text);
        let Kind::Pattern(format) = kind else {
            let pattern = from_text(&text, self.settings()).with_context(|| label(path))?;
            return Ok(Loaded { pattern, kind, text: Some(text.into_owned()) });
        };
        let mut parsed = parse(&text, format, self.settings());
        if self.rule.is_some() {
            parsed.forgive_rule();
        }
        if let Some(error) = parsed.first_error() {
            let (line, column) = error.place(&text);
            let by_name = self.from.is_none() && pattern::detect(&text).is_none();
            let hint = if by_name { " (`--from text` reads it as text)" } else { "" };
            bail!("{}: line {line}, column {column}: {}{hint}", label(path), error.message);
        }
        for warning in parsed.problems.iter().filter(|it| it.severity == Severity::Warning) {
            // A warning that cannot be shown is no reason to stop.
            let _ = writeln!(io::stderr(), "{}", describe(path, &text, warning));
        }
        Ok(Loaded { pattern: parsed.pattern, kind, text: None })
    }
}

/// The file that an input names, which is `-` for standard input.
fn find(input: &Path) -> Option<PathBuf> {
    if input == Path::new("-") {
        return Some(input.into());
    }
    pattern::locate(input, Path::new(""))
}

fn named(input: &Path) -> anyhow::Result<Pattern> {
    let name = input.to_string_lossy();
    pattern::named(&name).map_err(|error| {
        let is_path = input.extension().is_some() || input.components().count() > 1;
        match input.metadata() {
            _ if pattern::apgcode::looks_like(&name) => anyhow!("{name}: {error}"),
            Ok(_) => anyhow!("{name} is a folder, not a file"),
            Err(cause) if is_path => anyhow!("{name}: {cause}"),
            Err(_) => anyhow!("no file or pattern is named `{name}`: {}", pattern::advice(&name)),
        }
    })
}

/// The bytes of a file, or of standard input for `-`.
pub(super) fn read(path: &Path) -> anyhow::Result<Vec<u8>> {
    if path != Path::new("-") {
        return pattern::read_bytes(path).with_context(|| label(path));
    }
    let mut bytes = Vec::new();
    io::stdin().take(MAX_FILE_SIZE as u64 + 1).read_to_end(&mut bytes).context("standard input")?;
    Ok(bytes)
}

pub(super) fn label(path: &Path) -> String {
    if path == Path::new("-") { "<stdin>".into() } else { path.display().to_string() }
}

/// A problem as `file:line:column: severity: message`.
pub(super) fn describe(path: &Path, text: &str, problem: &Problem) -> String {
    let (line, column) = problem.place(text);
    printable(&format!(
        "{}:{line}:{column}: {}: {}",
        label(path),
        problem.severity,
        problem.message
    ))
}

pub(super) fn from_text(text: &str, settings: Settings) -> anyhow::Result<Pattern> {
    let cells = text::cells(text, TAB_WIDTH)?;
    let mut universe = Universe::new(Rule::default());
    universe.configure(settings);
    for y in 0..cells.height() {
        universe.set_bits(0, y as i64, cells.row(y))?;
    }
    Ok(Pattern { placed: false, ..universe.into() })
}
