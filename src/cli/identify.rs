//! `life-ls identify`.

use std::path::PathBuf;
use std::process::ExitCode;

use serde::Serialize;

use super::output::{self, JsonBounds};
use super::{input, progress};
use crate::analysis::{self, Fate, Limits, Report};
use crate::engine::Universe;

/// The population of every generation is kept.
const MAX_GENERATIONS: u64 = 100_000_000;

#[derive(clap::Args)]
#[command(mut_arg("engine", |it| it.hide(true)), mut_arg("threads", |it| it.hide(true)))]
pub(super) struct Args {
    /// A file, - for standard input, or the name or apgcode of a pattern
    input: PathBuf,
    /// Look this far ahead, however long it takes [default: up to 100000, in a few seconds]
    #[arg(short, long, value_name = "N", value_parser = parse_limit)]
    generations: Option<u64>,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    options: input::Options,
}

fn parse_limit(text: &str) -> Result<u64, String> {
    let limit = input::parse_generations(text).ok().filter(|&limit| limit <= MAX_GENERATIONS);
    limit.ok_or_else(|| "expected a whole number from 0 to 1e8".into())
}

#[derive(Serialize)]
struct Json<'a> {
    kind: &'static str,
    name: Option<&'static str>,
    period: Option<u64>,
    displacement: Option<(i64, i64)>,
    apgcode: Option<&'a str>,
    generation: u64,
    population: u128,
    bounds: Option<JsonBounds>,
    rule: String,
    census: Vec<Tally<'a>>,
}

#[derive(Serialize)]
struct Tally<'a> {
    count: usize,
    name: Option<&'static str>,
    apgcode: Option<&'a str>,
}

pub(super) fn run(args: Args) -> anyhow::Result<ExitCode> {
    let universe = args.options.load_pattern(&args.input)?.pattern.universe;
    let unbounded = |generations| Limits { generations, work: u128::MAX };
    let limits = args.generations.map_or_else(Limits::default, unbounded);
    let control = progress::on_ctrl_c();
    let report = progress::with_bar(universe.generation(), limits.generations, &control, || {
        analysis::identify(&universe, limits, &control)
    });
    if args.json {
        output::print_json(&json(&report, &universe))?;
    } else {
        output::print(|out| lines(&report, &universe).try_for_each(|it| writeln!(out, "{it}")))?;
    }
    if control.is_cancelled() {
        return Ok(progress::interrupted(report.generation));
    }
    Ok(ExitCode::SUCCESS)
}

fn json<'a>(report: &'a Report, universe: &Universe) -> Json<'a> {
    let (period, displacement) = match report.fate {
        Fate::Repeats { cycle, .. } => (Some(cycle.period), Some(cycle.displacement)),
        Fate::Gun { period, .. } | Fate::Settles { period, .. } => (Some(period), None),
        Fate::Dies | Fate::Unknown { .. } => (None, None),
    };
    let census = report.census.0.iter().map(|(species, count)| Tally {
        count: *count,
        name: species.builtin.map(|builtin| builtin.name),
        apgcode: species.apgcode.as_deref(),
    });
    Json {
        kind: report.kind(),
        name: report.name.map(|builtin| builtin.name),
        period,
        displacement,
        apgcode: report.apgcode(),
        generation: report.generation,
        population: universe.population(),
        bounds: universe.bounds().map(JsonBounds),
        rule: universe.rule().to_string(),
        census: census.collect(),
    }
}

fn lines(report: &Report, universe: &Universe) -> impl Iterator<Item = String> {
    let code = report.apgcode().map(|code| format!("apgcode {code}"));
    let figures = analysis::figures(universe);
    [Some(report.headline()), report.detail(), Some(figures), code].into_iter().flatten()
}
