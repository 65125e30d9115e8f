//! Names, texts and budgets. `$LIFELIB` belongs to the process, so tests/cli.rs covers it.

use super::*;
use crate::engine::{Control, Settings};
use crate::pattern::{Format, ProblemKind};

#[test]
fn a_pattern_is_given_by_name_code_or_text() {
    let given = |text| {
        let pattern = Loader::default().given(text).map_err(|error| error.to_string())?.pattern;
        Ok::<_, String>((pattern.universe.population(), pattern.name))
    };
    assert_eq!(given(" gosper_Glider gun "), Ok((36, Some("Gosper glider gun".into()))));
    assert_eq!(given("#N Row\n3o!"), Ok((3, Some("Row".into()))));
    for (text, cells) in [("xq4_153", 5), ("!\n4<o.>", 4), ("Dear Sir\n", 7), ("* *", 2)] {
        assert_eq!(given(text).map(|it| it.0), Ok(cells), "{text:?}");
    }
    assert_eq!(given("acron"), Err("no pattern is named `acron`: did you mean `acorn`?".into()));
    assert!(given("x = 3, y = 1\n3?!").unwrap_err().starts_with("line 2, column 2: "));
}

#[test]
fn a_given_name_is_never_a_path() {
    for path in ["Cargo.toml", "src/lib.rs", concat!(env!("CARGO_MANIFEST_DIR"), "/Cargo.toml")] {
        assert!(matches!(Loader::default().given(path), Err(LoadError::Unknown { .. })), "{path}");
    }
}

#[test]
fn programs_share_a_budget() {
    let mut fuel = 1000;
    let mut run = |text| {
        let parsed = Loader::default().parse_with_fuel(text, Format::Bell, &mut fuel).unwrap();
        (parsed.first_error().is_none(), fuel)
    };
    assert_eq!(run("3o\n3o"), (true, 1000));
    let (is_sound, left) = run("100<o>");
    assert!(is_sound && (500..800).contains(&left), "{left}");
    assert_eq!(run("1000<o>"), (false, 0));
    assert_eq!(run("2<o>"), (false, 0));
}

#[test]
fn loading_can_be_cancelled() {
    let control = Control::default();
    let loader = Loader::new(Settings::default(), &control);
    let endless = std::thread::spawn({
        let loader = loader.clone();
        move || loader.parse_with_fuel("9999999999999<hl>", Format::Bell, &mut { u64::MAX })
    });
    std::thread::sleep(std::time::Duration::from_millis(20));
    control.cancel();
    assert!(matches!(endless.join().unwrap(), Err(LoadError::Cancelled)));
    for text in ["3o!", "xq4_153", "Dear Sir\n"] {
        assert!(matches!(loader.given(text), Err(LoadError::Cancelled)), "{text:?}");
    }
    assert!(matches!(loader.file("Cargo.toml".as_ref()), Err(LoadError::Cancelled)));
}

#[test]
fn every_format_tells_the_memory_limit_from_a_fault() {
    let loader =
        Loader::new(Settings { max_memory: 4096, ..Settings::default() }, &Control::default());
    let kind =
        |text: &str, format| loader.parse(text, format).unwrap().first_error().map(|it| it.kind);
    let row =
        Loader::default().given(&("*  * *   **".repeat(7) + " *").repeat(200)).unwrap().pattern;
    for format in Format::ALL {
        let text = match format {
            Format::Apgcode => format!("xs800_{}", "33yz".repeat(200)),
            _ => crate::pattern::to_text(&row, format, &Control::default()).unwrap(),
        };
        assert_eq!(kind(&text, format), Some(ProblemKind::MemoryLimit), "{format}");
    }
    assert_eq!(kind("999<o99l>", Format::Bell), Some(ProblemKind::MemoryLimit));
    assert_eq!(kind("3?!", Format::Rle), Some(ProblemKind::Content));
}
