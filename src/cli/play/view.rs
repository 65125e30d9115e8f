//! Which cells the screen shows: one in each character, or a canvas of Braille dots.

use crossterm::event::{KeyCode, MouseButton, MouseEvent, MouseEventKind};

use super::player::{Mode, Player};
use crate::cli::terminal::arrow;
use crate::engine::{Bounds, LIMIT};
use crate::game::canvas::View;

/// The status bar and the prompt.
pub(super) const RESERVED_ROWS: usize = 2;
/// The columns and rows of dots in a Braille character.
pub(super) const DOTS: (usize, usize) = (2, 4);
/// A fitted canvas gives a cell at most 2 × 2 dots.
const CLOSEST_FIT: i32 = 1;

impl Player<'_> {
    /// The cells in view when there is no canvas.
    pub(super) fn window(&self) -> Bounds {
        let (width, height) = self.terminal.size_above(RESERVED_ROWS);
        Bounds { x: self.corner.0, y: self.corner.1, width: width as u64, height: height as u64 }
    }

    /// Without a canvas, a pixel is a character.
    pub(super) fn view(&self) -> View {
        let (width, height) = self.terminal.size_above(RESERVED_ROWS);
        let Some(mut canvas) = self.canvas else {
            return View::fit(Some(self.window()), width, height);
        };
        (canvas.width, canvas.height) = (width * DOTS.0, height * DOTS.1);
        canvas
    }

    fn pixel(&self, (column, row): (i64, i64)) -> [i32; 2] {
        let dots = self.canvas.map_or((1, 1), |_| DOTS);
        [column as i32 * dots.0 as i32, row as i32 * dots.1 as i32]
    }

    /// Obeys a key that changes the view, and says whether it was one.
    pub(super) fn look(&mut self, code: KeyCode) -> bool {
        let window = self.window();
        let (width, height) = (window.width as i64, window.height as i64);
        match (code, arrow(code)) {
            (KeyCode::Char('c'), _) if self.canvas.is_some() => self.canvas = None,
            (KeyCode::Char('c' | 'f'), _) => {
                let cells = self.game.universe().bounds();
                let mut view = View::fit(cells, width as usize * DOTS.0, height as usize * DOTS.1);
                view.zoom_to(view.zoom().min(CLOSEST_FIT), view.middle());
                self.canvas = Some(view);
            }
            (KeyCode::Char('i'), _) => self.zoom(1, (width / 2, height / 2)),
            (KeyCode::Char('o'), _) => self.zoom(-1, (width / 2, height / 2)),
            (KeyCode::Char('C'), _) => self.show_born = !self.show_born,
            (KeyCode::PageUp, _) => self.pan((0, -height)),
            (KeyCode::PageDown, _) => self.pan((0, height)),
            (_, Some((right, down))) => {
                self.pan((right * (width / 8 + 1), down * (height / 8 + 1)));
            }
            _ => return false,
        }
        true
    }

    /// Zooms about a place on the screen, on a canvas that is opened if need be.
    fn zoom(&mut self, doublings: i32, at: (i64, i64)) {
        let opened = self.canvas.is_none();
        self.canvas = Some(self.view());
        let mut view = self.view();
        view.zoom_to(view.zoom() + if opened { 0 } else { doublings }, self.pixel(at));
        self.canvas = Some(view);
    }

    /// Moves the view by columns and rows.
    pub(super) fn pan(&mut self, by: (i64, i64)) {
        let pixels = self.pixel(by);
        match &mut self.canvas {
            Some(view) => view.pan(pixels),
            None => self.move_corner(by),
        }
    }

    pub(super) fn move_corner(&mut self, (right, down): (i64, i64)) {
        let window = self.window();
        let moved = |edge: i64, by, side: u64| {
            edge.saturating_add(by).clamp(-LIMIT, LIMIT - side as i64 + 1)
        };
        self.corner = (moved(window.x, right, window.width), moved(window.y, down, window.height));
    }

    pub(super) fn mouse(&mut self, mouse: MouseEvent) {
        let to = (i64::from(mouse.column), i64::from(mouse.row));
        let on_picture =
            u64::from(mouse.row) < self.window().height && !matches!(self.mode, Mode::Help);
        let pen = self.pen.take();
        match mouse.kind {
            MouseEventKind::Down(button) | MouseEventKind::Drag(button) if on_picture => {
                // A quick drag skips cells.
                let from = pen.filter(|_| mouse.kind.is_drag()).unwrap_or(to);
                let alive = button == MouseButton::Left && mouse.modifiers.is_empty();
                self.paint(from, to, alive);
                self.pen = Some(to);
            }
            MouseEventKind::ScrollUp if self.canvas.is_some() => self.zoom(1, to),
            MouseEventKind::ScrollDown if self.canvas.is_some() => self.zoom(-1, to),
            MouseEventKind::ScrollUp => self.pan((0, -3)),
            MouseEventKind::ScrollDown => self.pan((0, 3)),
            _ => {}
        }
    }

    /// Sets the cells on a line between two places on the screen.
    pub(super) fn paint(&mut self, from: (i64, i64), to: (i64, i64), alive: bool) {
        let view = self.view();
        let line = view.line(self.pixel(from), self.pixel(to));
        let outcome = self.game.paint(line.map(|(x, y)| (x, y, alive)));
        self.report(outcome);
    }
}
