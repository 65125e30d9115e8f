use super::colors::{BORN, LIVE};
use super::*;
use crate::engine::{Control, Rule, Universe};
use crate::game::{Game, text};

fn game(picture: &str) -> Game {
    Game::on_cells(Universe::new(Rule::default()), &text::cells(picture, 8).unwrap()).unwrap()
}

fn fit(game: &Game, width: usize, height: usize) -> View {
    View::fit(game.universe().bounds(), width, height)
}

#[test]
fn every_pixel_shows_the_cell_that_a_click_on_it_sets() {
    let mut game = game(" **\n**\n *");
    game.step(60, &Control::default()).unwrap();
    for zoom in 0..=4 {
        let mut view = fit(&game, 101, 67);
        view.zoom_to(zoom, [13, 50]);
        view.pan([-3, 5]);
        let image = Image::paint(&game, &view);
        assert!(image.pixels.contains(&BORN));
        for (index, &pixel) in
            image.pixels.iter().enumerate().filter(|&(_, &pixel)| pixel != colors::GRID)
        {
            let (x, y) = view.cell_at([index as i32 % 101, index as i32 / 101]);
            let expected = match (game.universe().get(x, y), game.previous().unwrap().get(x, y)) {
                (true, true) => LIVE,
                (true, false) => BORN,
                (false, _) => colors::BACKGROUND,
            };
            assert_eq!(pixel, expected, "zoom {zoom}, cell ({x}, {y})");
        }
    }
}

#[test]
fn fitting_shows_cells_at_any_distance() {
    for far in [10, 1000, 1 << 40, (1 << 62) - 1] {
        let mut game = game("");
        game.set_cells([(-far, -far, true), (far, far, true)], &Control::default()).unwrap();
        let mut view = fit(&game, 40, 30);
        assert_eq!(game.status(view.bounds()).offscreen.0, 0);
        let lit = |view: &View| {
            Image::paint(&game, view).pixels.iter().filter(|&&pixel| pixel >= LIVE).count()
        };
        assert_eq!(lit(&view), 2, "{far}");
        view.zoom_to(i32::MIN, [0, 0]);
        view.pan([i32::MAX, i32::MIN]);
        assert_eq!(lit(&view), 2, "{far}");
    }
}

#[test]
fn a_drag_leaves_a_line_one_cell_thick() {
    let view = View::fit(None, 160, 160);
    let line: Vec<_> = view.line([81, 83], [105, 107]).collect();
    assert_eq!(line, [(0, 0), (1, 1), (2, 2), (3, 3)]);
    assert_eq!(view.line([79, 79], [79, 79]).collect::<Vec<_>>(), [(-1, -1)]);
}

#[test]
fn a_png_and_braille_hold_the_pixels() {
    let game = game(" *\n  *\n***");
    let image = Image::paint(&game, &fit(&game, 3, 3));
    assert_eq!(image.braille(), "⠬⠆");
    let file = image.png(&Colors::default()).unwrap();
    let mut decoder = png::Decoder::new(std::io::Cursor::new(file));
    decoder.set_transformations(png::Transformations::EXPAND);
    let mut rgb = [0; 27];
    decoder.read_info().unwrap().next_frame(&mut rgb).unwrap();
    let live: Vec<_> = rgb.chunks(3).map(|pixel| pixel == Colors::default().live.0).collect();
    assert_eq!(live, [false, true, false, false, false, true, true, true, true]);
}
