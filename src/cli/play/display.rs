//! What the y/n game looks like.

use std::io;
use std::time::Instant;

use crossterm::style::Color;

use super::player::{Mode, Player};
use crate::cli::terminal::colored;
use crate::engine::Rule;
use crate::game::canvas::{BORN, BRAILLE_DOTS, Image};
use crate::game::text;

pub(super) const HELP: &str = "\
Life: a live cell with two or three neighbours stays, and three make a birth.

  y, SPACE   next generation; digits first give a count
  b, DEL     step back
  p          play or halt
  +, -       faster, slower
  n          pause and edit: type to draw, SPACE rubs out, ESC resumes
  r          set the rule
  e          erase every cell
  c          canvas of dots, or back; i and o zoom in and out, f fits
  C          colour the cells just born, or do not
  arrows     look around; so do PAGE UP, PAGE DOWN and the wheel
  click      make a cell live; with CTRL, ALT or the right button, kill it
  w          carry the game into the workbench
  K          quit, and leave the picture printed
  q, ESC     quit

The file is never changed.";

impl Player<'_> {
    pub(super) fn picture(&self) -> Vec<String> {
        match self.controller.viewport.canvas {
            Some(_) => dots(&Image::paint(&self.controller.game, &self.view())),
            None => text::picture(&self.controller.game.universe().bitmap(self.window())),
        }
    }

    fn colored_picture(&self) -> Vec<String> {
        if !self.show_born {
            return self.picture();
        }
        let image = Image::paint(&self.controller.game, &self.view());
        let (rows, (across, down)) = match self.controller.viewport.canvas {
            Some(_) => (dots(&image), BRAILLE_DOTS),
            None => (self.picture(), (1, 1)),
        };
        let paint = |(row, band): (&String, &[u8])| {
            let color = |x: usize| {
                let mut lines = band.chunks(image.width);
                let is_born = lines.any(|line| line[x * across..][..across].contains(&BORN));
                if is_born { Color::DarkGreen } else { Color::Reset }
            };
            colored(row.chars().enumerate().map(|(x, character)| (character, color(x))))
        };
        rows.iter().zip(image.pixels.chunks(image.width * down)).map(paint).collect()
    }

    pub(super) fn draw(&mut self) -> io::Result<()> {
        let (terminal, window) = (&*self.terminal, self.window());
        let height = window.height as usize;
        let mut rows = match self.mode {
            Mode::Help => HELP.lines().map(|line| terminal.text(line)).collect(),
            _ => self.colored_picture(),
        };
        rows.resize(height, String::new());

        let status = self.controller.game.status(self.view().bounds());
        let mut bar = status.to_string();
        if status.offscreen.0 > 0 {
            bar += &format!(" ({} off screen)", status.offscreen.0);
        }
        if *self.controller.game.universe().rule() != Rule::default() {
            bar += &format!(", rule {}", status.rule);
        }
        if let Some(canvas) = self.controller.viewport.canvas {
            bar += &format!(", {}", canvas.label());
        }
        rows.push(terminal.bar(&bar));

        let report = self.controller.report(Instant::now());
        let question = match &self.mode {
            // The cursor follows the digits of a count, and stands apart from a question.
            Mode::Game if report.count.is_some() => report.prompt,
            Mode::Game => report.prompt + " ",
            Mode::Editing { .. } => "Paused: type to draw, SPACE rubs out, ESC resumes".into(),
            Mode::Rule { typed } => format!("Rule, such as B36/S23 or Seeds: {typed}"),
            Mode::Help => "Any key goes back to the game ".into(),
        };
        let (line, column) = terminal.prompt(&question);
        rows.push(self.error.as_ref().map_or(line, |error| terminal.complaint(error)));
        let cursor = match self.mode {
            Mode::Editing { cursor } => Some((cursor[0] as usize, cursor[1] as usize)),
            Mode::Game if report.playing => None,
            _ => self.error.is_none().then_some((column, height + 1)),
        };
        self.terminal.draw(rows, cursor)
    }
}

/// Rows of Braille. A blank is a space, since some fonts draw the dots that are off.
fn dots(image: &Image) -> Vec<String> {
    image.braille().lines().map(|row| row.replace('\u{2800}', " ").trim_end().into()).collect()
}

#[cfg(test)]
mod tests {
    use super::HELP;
    use crate::cli::play::events::KEYMAP;
    use crate::game::controller::tests::manuals::{assert_documents, keys_named};

    #[test]
    fn the_help_page_has_the_keys_of_the_table() {
        let rows = HELP.lines().filter_map(|line| line.strip_prefix("  ")?.split_once("  "));
        let (keys, texts): (Vec<_>, Vec<_>) = rows.unzip();
        // A row's description may name more keys. `?` is not listed, since it shows this page.
        let mut mentioned = keys_named(&texts.join(" "));
        mentioned.push("?".into());
        assert_documents("the help page", &keys_named(&keys.join(" ")), &mentioned, KEYMAP);
    }
}
