use super::*;

const R_PENTOMINO: &str = " **\n**\n *";

fn game(picture: &str, rule: &str) -> Game {
    let universe = Universe::new(rule.parse().unwrap());
    Game::on_cells(universe, &text::cells(picture, 8).unwrap()).unwrap()
}

fn step(game: &mut Game, generations: i128) {
    game.step(generations, &Control::default()).unwrap();
}

fn state(game: &Game) -> (Status, Vec<(i64, i64)>) {
    (game.status(game.window(80, 24)), game.universe().cells().collect())
}

#[test]
fn stepping_back_revisits_every_generation_with_its_counts_and_edits() {
    let mut game = game(R_PENTOMINO, "B3/S23");
    let mut seen = Vec::new();
    for generation in 0..300 {
        if generation % 70 == 35 {
            game.paint((0..3).map(|x| (x, 2, true))).unwrap();
        }
        seen.push(state(&game));
        step(&mut game, 1);
    }
    while let Some(expected) = seen.pop() {
        step(&mut game, -1);
        assert_eq!(state(&game), expected);
    }
    assert!(matches!(game.step(-1, &Control::default()), Err(Error::NoPast(0))));
}

#[test]
fn stepping_back_lands_inside_a_jump_and_stops_at_the_start() {
    let (mut jumped, mut walked) = (game(R_PENTOMINO, "Life"), game(R_PENTOMINO, "Life"));
    let start = state(&jumped);
    step(&mut jumped, 2000);
    step(&mut jumped, -897);
    step(&mut walked, 1103);
    assert_eq!(state(&jumped), state(&walked));
    assert_eq!(jumped.universe().population(), 116);
    step(&mut jumped, -5000);
    assert_eq!(state(&jumped), start);
}

#[test]
fn a_cancelled_step_leaves_the_game_as_it_was() {
    let mut game = game(R_PENTOMINO, "Life");
    step(&mut game, 10);
    let before = state(&game);
    let control = Control::default();
    control.cancel();
    assert!(game.step(1000, &control).is_err());
    assert_eq!(state(&game), before);
    step(&mut game, 1093);
    assert_eq!(game.universe().population(), 116);
}

#[test]
fn a_clone_goes_its_own_way() {
    let mut first = game(R_PENTOMINO, "Life");
    step(&mut first, 3);
    let mut second = first.clone();
    step(&mut first, 50);
    step(&mut second, 1100);
    assert_eq!(second.universe().population(), 116);
}

#[test]
fn a_new_grid_is_laid_under_the_window_and_outlasts_a_plain_rule() {
    let mut game = game("\n\n      ***", "Life");
    game.set_rule(&"B3/S23:T10,5".parse().unwrap()).unwrap();
    game.set_rule(&"HighLife".parse().unwrap()).unwrap();
    assert_eq!(game.universe().rule().to_string(), "B36/S23:T10,5");
    assert_eq!(text::picture(&game.universe().bitmap(game.window(10, 3)))[2], "      ***");
    assert!(game.set_rule(&"B3/S23:T2,2".parse().unwrap()).is_err());
    assert_eq!(game.universe().population(), 3);
}

#[test]
fn counts_past_a_double_are_strings() {
    let json = |count| serde_json::to_string(&Count(count)).unwrap();
    assert_eq!(json((1 << 53) - 1), "9007199254740991");
    assert_eq!(json(1 << 70), "\"1180591620717411303424\"");
}
