//! A picture as SVG: one path for each colour.

use std::io::{self, Write};

use crate::game::canvas::{BACKGROUND, Colors, GRID, GRID_FROM, Image};

/// `cells` has one pixel for each cell, which is drawn `cell_size` units wide.
pub(super) fn write(
    cells: &Image,
    cell_size: usize,
    colors: &Colors,
    out: &mut dyn Write,
) -> io::Result<()> {
    let Image { width, height, pixels } = cells;
    let palette = colors.palette();
    let hex = |index: u8| {
        let channels = palette[3 * usize::from(index)..][..3].iter();
        channels.fold("#".to_owned(), |hex, channel| format!("{hex}{channel:02x}"))
    };
    writeln!(
        out,
        r#"<svg xmlns="http://www.w3.org/2000/svg" width="{}" height="{}" viewBox="0 0 {width} {height}" shape-rendering="crispEdges">"#,
        width * cell_size,
        height * cell_size,
    )?;
    writeln!(out, r#"<rect width="{width}" height="{height}" fill="{}"/>"#, hex(BACKGROUND))?;
    for color in (BACKGROUND + 1..(palette.len() / 3) as u8).filter(|color| pixels.contains(color))
    {
        write!(out, r#"<path fill="{}" d=""#, hex(color))?;
        for (y, row) in pixels.chunks(*width).enumerate() {
            let mut x = 0;
            for run in row.chunk_by(u8::eq) {
                if run[0] == color {
                    write!(out, "M{x} {y}h{0}v1h-{0}z", run.len())?;
                }
                x += run.len();
            }
        }
        writeln!(out, r#""/>"#)?;
    }
    if cell_size >= GRID_FROM {
        let line = 1.0 / cell_size as f32;
        write!(out, r#"<path fill="{}" d=""#, hex(GRID))?;
        (1..=*width).try_for_each(|x| write!(out, "M{x} 0v{height}h-{line}V0z"))?;
        (1..=*height).try_for_each(|y| write!(out, "M0 {y}v-{line}h{width}V{y}z"))?;
        writeln!(out, r#""/>"#)?;
    }
    writeln!(out, "</svg>")
}
