//! Every public Rust item. Most of this is checked by compiling.

use std::error::Error as StdError;
use std::fmt::{Debug, Display};
use std::hash::Hash;
use std::io;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::str::FromStr;

use life_ls::{
    Bounds, Error, Format, Pattern, ReadError, Rule, RuleError, Universe, UnknownFormat, WriteError,
};

macro_rules! implements {
    ($type:ty: $($bounds:tt)+) => {
        const _: fn() = {
            fn check<T: Send + Sync + Unpin + 'static + $($bounds)+>() {}
            check::<$type>
        };
    };
}

implements!(Bounds: Copy + Debug + Default + Eq + Hash + UnwindSafe + RefUnwindSafe);
implements!(Error: Clone + Eq + StdError + UnwindSafe + RefUnwindSafe);
implements!(Format: Copy + Debug + Display + Eq + Hash + UnwindSafe + RefUnwindSafe);
implements!(Format: FromStr<Err = UnknownFormat>);
implements!(Pattern: Clone + Debug + From<Universe> + UnwindSafe + RefUnwindSafe);
implements!(ReadError: Clone + Eq + StdError + UnwindSafe + RefUnwindSafe);
implements!(Rule: Clone + Debug + Default + Display + Eq + Hash + UnwindSafe + RefUnwindSafe);
implements!(Rule: FromStr<Err = RuleError>);
implements!(RuleError: Clone + Eq + StdError + UnwindSafe + RefUnwindSafe);
implements!(Universe: Clone + Debug + UnwindSafe + RefUnwindSafe);
implements!(UnknownFormat: StdError + UnwindSafe + RefUnwindSafe);
implements!(WriteError: StdError + From<io::Error> + From<Error>);
implements!(io::Error: From<WriteError>);

const _: fn() -> ExitCode = life_ls::main;
const _: fn(&[u8]) -> Result<Pattern, ReadError> = life_ls::read;
const _: fn(&Pattern, Format, Vec<u8>) -> Result<(), WriteError> = life_ls::write;
const _: fn(&Path) -> Option<Format> = Format::from_path;
const _: fn(&ReadError) -> Option<(usize, usize)> = ReadError::place;
const _: fn(Rule) -> Universe = Universe::new;
const _: fn(&Universe) -> &Rule = Universe::rule;
const _: fn(&mut Universe, Rule) -> Result<(), Error> = Universe::set_rule;
const _: fn(&Universe) -> u64 = Universe::generation;
const _: fn(&Universe, i64, i64) -> bool = Universe::get;
const _: fn(&mut Universe, i64, i64, bool) -> Result<(), Error> = Universe::set;
const _: fn(&Universe) -> u128 = Universe::population;
const _: fn(&Universe) -> Option<Bounds> = Universe::bounds;
const _: fn(&mut Universe, u64) -> Result<(), Error> = Universe::step;

const _: fn(i64, i64, u64, u64) -> Bounds = |x, y, width, height| Bounds { x, y, width, height };
const _: fn(usize) -> Error = |limit| Error::Memory { limit };
const _: fn(Bounds) -> Error = |grid| Error::OutsideGrid { grid };
const _: fn(usize) -> Error = |node| Error::BadTree { node };
const _: [Error; 3] = [Error::Cancelled, Error::OutOfRange, Error::GenerationLimit];
const _: fn(io::Error) -> WriteError = WriteError::Io;
const _: fn(Format) -> WriteError = WriteError::TooLarge;
const _: fn(String) -> WriteError = WriteError::NoApgcode;
const _: fn(PathBuf) -> WriteError = WriteError::UnknownExtension;
const _: fn(Error) -> WriteError = WriteError::Engine;

/// An `impl Iterator` shows its auto traits to callers.
fn cells(universe: &Universe) -> impl Iterator<Item = (i64, i64)> + Send + Sync + Unpin {
    universe.cells()
}

#[test]
fn a_universe_is_edited_and_run() {
    let mut universe = Universe::new(Rule::default());
    assert_eq!((universe.generation(), universe.population(), universe.bounds()), (0, 0, None));
    (-1..=2).for_each(|x| universe.set(x, 0, true).unwrap());
    universe.set(2, 0, false).unwrap();
    let before = universe.clone();
    universe.step(1_000_000_001).unwrap();
    assert_eq!(cells(&universe).collect::<Vec<_>>(), [(0, -1), (0, 0), (0, 1)]);
    assert_eq!(universe.bounds(), Some(Bounds { x: 0, y: -1, width: 1, height: 3 }));
    assert_eq!((universe.generation(), universe.population()), (1_000_000_001, 3));
    assert!(before.get(1, 0) && !universe.get(1, 0));

    assert_eq!(universe.set(i64::MAX, 0, true), Err(Error::OutOfRange));
    assert_eq!(universe.clone().step(u64::MAX), Err(Error::GenerationLimit));
    let outside = Err(Error::OutsideGrid { grid: Bounds { x: -1, y: -1, width: 2, height: 2 } });
    assert_eq!(universe.set_rule("B3/S23:P2,2".parse().unwrap()), outside);
    assert_eq!(universe.rule(), &Rule::default());
}

#[test]
fn rules_keep_their_spellings() {
    assert_eq!(Rule::default().to_string(), "B3/S23");
    for (given, canonical) in [
        ("b3s23", "B3/S23"),
        ("S23/B3", "B3/S23"),
        ("23/3", "B3/S23"),
        ("B234", "B234/S"),
        ("Life", "B3/S23"),
        ("highlife", "B36/S23"),
        ("Day & Night", "B3678/S34678"),
        ("Seeds", "B2/S"),
        ("tlife", "B3/S2-i34q"),
    ] {
        assert_eq!(given.parse::<Rule>().unwrap().to_string(), canonical);
    }
    let grids = ["P30,20", "T30,20", "T30+5,20", "K30*,20", "C30,20", "S30"];
    let others = ["B13/S012V", "B2/S34H", "B0123478/S01234678"].map(String::from);
    for rule in grids.map(|grid| format!("B3/S23:{grid}")).into_iter().chain(others) {
        assert_eq!(rule.parse::<Rule>().unwrap().to_string(), rule);
    }
    assert!("B9/S?".parse::<Rule>().is_err());
}

#[test]
fn formats_keep_their_names_numbers_and_extensions() {
    let formats = [
        (Format::Rle, "rle", "RLE", "rle RLE rle.gz"),
        (Format::Cells, "cells", "Plaintext", "cells"),
        (Format::Life105, "life105", "Life 1.05", "lif life life105"),
        (Format::Life106, "life106", "Life 1.06", "life106"),
        (Format::Macrocell, "mc", "macrocell", "mc mc.gz"),
        (Format::Apgcode, "apgcode", "apgcode", "apgcode apg"),
        (Format::Bell, "BELL", "Bell", "l"),
    ];
    for (number, (format, name, title, extensions)) in formats.into_iter().enumerate() {
        assert_eq!((format as usize, format.to_string()), (number, title.into()));
        assert_eq!(name.parse::<Format>().unwrap(), format);
        for extension in extensions.split(' ') {
            assert_eq!(Format::from_path(&Path::new("a").with_extension(extension)), Some(format));
        }
    }
    assert!("jpeg".parse::<Format>().is_err());
    assert_eq!(Format::from_path(Path::new("a.jpeg")), None);
}

#[test]
fn a_pattern_is_read_changed_and_written() {
    let mut pattern = Pattern::from(life_ls::read(b"x = 3, y = 1\n3o!").unwrap().universe);
    pattern.name = Some(String::from("Bar"));
    pattern.author = Some(String::from("Ada"));
    pattern.comments = vec![String::from("Three cells.")];
    let mut file = Vec::new();
    life_ls::write(&pattern, Format::Rle, &mut file as &mut dyn io::Write).unwrap();
    assert_eq!(file, b"#N Bar\n#O Ada\n#C Three cells.\nx = 3, y = 1, rule = B3/S23\n3o!\n");

    let full = life_ls::write(&pattern, Format::Rle, &mut [0; 4][..]);
    assert!(matches!(full, Err(WriteError::Io(_))));
    pattern.universe.set(0, 0, false).unwrap();
    let dying = life_ls::write(&pattern, Format::Apgcode, io::sink());
    assert!(matches!(dying, Err(WriteError::NoApgcode(_))));
    assert_eq!(life_ls::read(b"x = 3, y = 1\no?o!").unwrap_err().place(), Some((2, 2)));
}
