//! The real binary's peak stays within 1.25 times `--max-memory`, plus the input.
#![cfg(target_os = "linux")]

use std::fs::{self, File};
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use tempfile::TempDir;

const LIMIT: u64 = 16 << 20;
const ENGINES: [&str; 3] = ["auto", "tiles", "hashlife"];

/// The peak of resident memory in bytes, and whether the command had enough.
#[expect(unsafe_code, clippy::zombie_processes, reason = "only wait4 tells one child's peak")]
fn measure(arguments: &str, input: &Path) -> (u64, bool) {
    let folder = TempDir::new().unwrap();
    let errors = folder.path().join("errors");
    let child = Command::new(env!("CARGO_BIN_EXE_life-ls"))
        .args(arguments.split(' '))
        .arg(input)
        .args(["--max-memory", &LIMIT.to_string()])
        .current_dir(&folder)
        .stdout(Stdio::null())
        .stderr(File::create(&errors).unwrap())
        .spawn()
        .unwrap();
    let (id, mut status) = (child.id() as i32, 0);
    // SAFETY: `rusage` is plain numbers, and both pointers are to local variables.
    let usage = unsafe {
        let mut usage = std::mem::zeroed::<libc::rusage>();
        assert_eq!(libc::wait4(id, &mut status, 0, &mut usage), id);
        usage
    };
    let errors = fs::read_to_string(errors).unwrap();
    assert!(status == 0 || errors.contains("memory limit of 16 MiB"), "{arguments}: {errors}");
    (usage.ru_maxrss as u64 * 1024, status == 0)
}

/// Checks the peak, above that of the program itself. Returns whether the work fitted.
#[track_caller]
fn fits(arguments: &str, input: &Path) -> bool {
    let (idle, _) = measure("run", Path::new("glider"));
    let (peak, has_fitted) = measure(arguments, input);
    let most = idle + LIMIT / 4 * 5 + input.metadata().unwrap().len();
    assert!(peak <= most, "{arguments}: {} kB, not {} kB", peak >> 10, most >> 10);
    has_fitted
}

/// Blinkers at random places in a square of side `2^bits`. They are written one by one, because a
/// child's peak starts at that of this process.
fn blinkers(folder: &TempDir, count: usize, bits: u32) -> PathBuf {
    let path = folder.path().join(format!("{count}-{bits}.lif"));
    let (mut file, mut state) = (BufWriter::new(File::create(&path).unwrap()), 1u64);
    let mut place = || {
        state = state.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        state >> (64 - bits)
    };
    writeln!(file, "#Life 1.06").unwrap();
    for (x, y) in (0..count).map(|_| (place(), place())) {
        (x..x + 3).for_each(|x| writeln!(file, "{x} {y}").unwrap());
    }
    file.flush().unwrap();
    path
}

#[test]
fn converting_scattered_cells() {
    let folder = TempDir::new().unwrap();
    assert!(fits("convert --to mc", &blinkers(&folder, 15_000, 22)));
    assert!(fits("convert --to rle", &blinkers(&folder, 15_000, 22)));
    assert!(!fits("convert --to mc", &blinkers(&folder, 15_000, 60)));
}

#[test]
fn running_scattered_cells() {
    let folder = TempDir::new().unwrap();
    let input = blinkers(&folder, 12_000, 22);
    for (engine, way) in ENGINES.into_iter().flat_map(|it| [(it, "--json"), (it, "--trace")]) {
        let has_fitted = fits(&format!("run -g 9 {way} --engine {engine}"), &input);
        assert!(has_fitted || engine == "hashlife");
    }
    fits("identify", &input);
    fits("render -g 3 -o out.png", &input);
    assert!(fits("identify", &blinkers(&folder, 3000, 22)));
}

#[test]
fn deep_trees() {
    let folder = TempDir::new().unwrap();
    for (count, is_small) in [(500, true), (2500, false), (6000, false)] {
        let tree = folder.path().join(format!("{count}.mc"));
        let mut convert = Command::new(env!("CARGO_BIN_EXE_life-ls"));
        convert.arg("convert").arg(blinkers(&folder, count, 50)).arg("-o").arg(&tree);
        assert!(convert.status().unwrap().success());
        for arguments in ["convert --to mc", "run -g 99 --json", "run -g 2 --trace", "identify"] {
            assert!(fits(arguments, &tree) || !is_small, "{arguments}");
        }
    }
}

#[test]
fn growing_past_the_limit() {
    let folder = TempDir::new().unwrap();
    // Each blinker explodes, so the limit comes within a hundred generations.
    let (near, apart) = (blinkers(&folder, 4000, 13), blinkers(&folder, 4000, 16));
    for (engine, input) in ENGINES.into_iter().flat_map(|it| [(it, &near), (it, &apart)]) {
        assert!(!fits(&format!("run -g 1e3 --json --rule B12/S23 --engine {engine}"), input));
    }
    fits("identify -g 1e4 --rule B12/S23", &apart);
    fits("render -g 1e3 --rule B12/S23 -o out.png", &apart);
}
