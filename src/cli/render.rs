//! `life-ls render`: a PNG or an SVG of one generation, or an animated GIF of a run.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, bail, ensure};
use clap::value_parser;

use super::input::{self, parse_generations};
use super::progress;
use crate::engine::{Bounds, Control};
use crate::game::Game;
use crate::game::canvas::{Color, Colors};
use crate::game::look::Look;
use crate::pattern;
use crate::render::{Film, Framing, MAX_SIDE, Painter, Palette, svg};

const USUAL_RUN: u64 = 100;
const MAX_FRAMES: u64 = 100_000;

#[derive(clap::Args)]
pub(super) struct Args {
    /// Any text or pattern file, `-`, or the name or apgcode of a pattern
    input: PathBuf,
    /// The file to write: .png, .svg or .gif
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// Draw the pattern this many generations on; a GIF runs to there [default: 0, or 100 for a GIF]
    #[arg(short, long, value_name = "N", value_parser = parse_generations)]
    generations: Option<u64>,
    /// The width of a cell [default: up to 16, as --size allows]
    #[arg(long, value_name = "PIXELS", value_parser = value_parser!(u64).range(1..=MAX_SIDE))]
    cell_size: Option<u64>,
    /// The longest side of the picture. A larger pattern is zoomed out
    #[arg(long, value_name = "PIXELS", default_value_t = 1024, conflicts_with = "cell_size",
        value_parser = value_parser!(u64).range(16..=MAX_SIDE))]
    size: u64,
    /// Dead cells round the pattern
    #[arg(long, value_name = "CELLS", default_value_t = 2)]
    margin: u32,
    /// Show only the area of the input, and let cells leave it
    #[arg(long)]
    crop: bool,
    /// Generations from one frame of a GIF to the next
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = value_parser!(u64).range(1..))]
    step: u64,
    /// Frames a second in a GIF
    #[arg(long, value_name = "N", default_value_t = 10, value_parser = value_parser!(u16).range(1..=50))]
    fps: u16,
    /// End a GIF by running back to its beginning
    #[arg(long)]
    rewind: bool,
    /// What a cell is drawn as. Blocks are square, and the others are twice as high as wide
    #[arg(long, value_enum, default_value_t = Look::Blocks)]
    look: Look,
    /// The colour of dead cells, as #rrggbb
    #[arg(long, value_name = "COLOR")]
    background: Option<Color>,
    /// The colour of live cells [default: for source code, that of each cell's ancestor]
    #[arg(long, value_name = "COLOR")]
    live: Option<Color>,
    /// The colour of the cells just born
    #[arg(long, value_name = "COLOR")]
    born: Option<Color>,
    /// The colour of the lines between cells
    #[arg(long, value_name = "COLOR")]
    grid: Option<Color>,
    #[command(flatten)]
    options: input::Options,
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Png,
    Svg,
    Gif,
}

impl Kind {
    fn of(path: &Path) -> anyhow::Result<Self> {
        match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
            Some("png") => Ok(Self::Png),
            Some("svg") => Ok(Self::Svg),
            Some("gif") => Ok(Self::Gif),
            _ => bail!("{} must end in .png, .svg or .gif", path.display()),
        }
    }
}

pub(super) fn run(args: Args) -> anyhow::Result<ExitCode> {
    let kind = Kind::of(&args.output)?;
    let generations = args.generations.unwrap_or(if kind == Kind::Gif { USUAL_RUN } else { 0 });
    let step = if kind == Kind::Gif { args.step } else { generations.max(1) };
    ensure!(
        generations.div_ceil(step) <= MAX_FRAMES,
        "a GIF has at most {MAX_FRAMES} frames; skip generations with --step"
    );
    let loaded = args.options.load(&args.input)?;
    let first = loaded.into_game(args.inherits_styles().then_some(&args.input));
    let run = Run { first, generations, step, control: progress::on_ctrl_c() };
    let cannot_write = || format!("cannot write {}", args.output.display());
    // The file is opened first, so that no long run is spent on one that cannot be written.
    let mut drawn = Ok(());
    let written = pattern::write_atomically(&args.output, |out| {
        drawn = match kind {
            Kind::Gif => args.animate(&run, out),
            still => args.still(&run, still, out),
        };
        if drawn.is_ok() { Ok(()) } else { Err(io::ErrorKind::Other.into()) }
    });
    if drawn.is_err() && run.control.is_cancelled() {
        return Ok(progress::interrupted(run.control.generation()));
    }
    drawn?;
    written.with_context(cannot_write)?;
    Ok(ExitCode::SUCCESS)
}

struct Run {
    first: Game,
    generations: u64,
    step: u64,
    control: Control,
}

impl Run {
    /// Shows `visit` each frame after the first, with a progress bar, and returns the last.
    fn play(&self, mut visit: impl FnMut(&Game) -> anyhow::Result<()>) -> anyhow::Result<Game> {
        let mut game = self.first.clone();
        progress::with_bar(game.universe().generation(), self.generations, &self.control, || {
            let mut left = self.generations;
            while left > 0 {
                let step = self.step.min(left);
                game.step(step.into(), &self.control)?;
                visit(&game)?;
                left -= step;
            }
            Ok(game)
        })
    }
}

impl Args {
    /// Whoever chooses the colours of cells gets those.
    fn inherits_styles(&self) -> bool {
        self.live.is_none() && self.born.is_none()
    }

    fn colors(&self) -> Colors {
        let usual = Colors::default();
        Colors {
            background: self.background.unwrap_or(usual.background),
            live: self.live.unwrap_or(usual.live),
            born: self.born.unwrap_or(usual.born),
            // The usual lines suit only the usual background.
            grid: self.grid.or(self.background).unwrap_or(usual.grid),
        }
    }

    fn painter(&self, run: &Run, cells: Option<Bounds>) -> anyhow::Result<Painter> {
        let (cells, margin) = (cells.unwrap_or_default(), i64::from(self.margin));
        let area = Bounds::spanning(
            cells.x - margin,
            cells.y - margin,
            cells.right() + margin,
            cells.bottom() + margin,
        );
        let framing = Framing::new(area, self.cell_size, self.size, self.look != Look::Blocks)?;
        let palette = Palette::new(self.colors(), None);
        Ok(Painter::new(&run.first, framing, palette, self.look.into()))
    }

    fn still(&self, run: &Run, kind: Kind, out: &mut dyn Write) -> anyhow::Result<()> {
        let last = run.play(|_| Ok(()))?;
        let mut painter =
            self.painter(run, if self.crop { &run.first } else { &last }.universe().bounds())?;
        match kind {
            Kind::Svg => svg::write(&painter, &last, out)?,
            _ => out.write_all(&painter.png(&last)?)?,
        }
        Ok(())
    }

    fn animate(&self, run: &Run, out: &mut dyn Write) -> anyhow::Result<()> {
        let mut area = run.first.universe().bounds();
        if !self.crop {
            run.play(|game| {
                area = area.into_iter().chain(game.universe().bounds()).reduce(|a, b| a.union(b));
                Ok(())
            })?;
        }
        let mut film = Film::open(out, self.painter(run, area)?, &run.first, self.fps)?;
        let last = run.play(|game| film.add(game))?;
        if self.rewind {
            film.rewind(&last, &run.control)?;
        }
        film.finish()
    }
}
