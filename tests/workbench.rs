//! `life-ls script`, and Bell programs wherever a pattern goes, through the real binary.

use std::fs;
use std::io::Write;
use std::process::{Command, Stdio};

use tempfile::TempDir;

/// The exit status, standard output and standard error of a run in `folder`.
fn life_ls(folder: &TempDir, arguments: &[&str], input: &str) -> (i32, String, String) {
    let mut child = Command::new(env!("CARGO_BIN_EXE_life-ls"))
        .args(arguments)
        .current_dir(folder)
        .env("LIFELIB", folder.path().join("library"))
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
    let output = child.wait_with_output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    (output.status.code().unwrap(), text(output.stdout), text(output.stderr))
}

fn folder(files: &[(&str, &str)]) -> TempDir {
    let folder = TempDir::new().unwrap();
    fs::create_dir(folder.path().join("library")).unwrap();
    files.iter().for_each(|(name, text)| fs::write(folder.path().join(name), text).unwrap());
    folder
}

#[track_caller]
fn prints(folder: &TempDir, arguments: &[&str], expected: &str) {
    assert_eq!(life_ls(folder, arguments, ""), (0, expected.to_owned(), String::new()));
}

#[test]
fn keys_from_the_command_line() {
    for (keys, expected) in [
        (r"25o;type cells\n", "25\n"),
        (r"<gththtuktntj>10l\eg;type cells\n", "10\n"),
        (r"-3l\t;type cx", "0\n"),
        (r"3o5g2o;type gen\n;type cells\n", "5\n5\n"),
        (
            r";cr a\\n\n;list",
            "  main         cells 0, 0 x 0, generation 0\n* a\\n          cells 0, 0 x 0, generation 0\n",
        ),
    ] {
        prints(&folder(&[]), &["script", "-e", keys], expected);
    }
}

#[test]
fn a_file_runs_before_the_keys() {
    let folder = folder(&[("a.l", "\u{feff}<a2o>\r\n;type cells\r\n"), ("quits.l", ";quit\n")]);
    prints(&folder, &["script", "a.l", "-e", r"j\ea;type cells"], "2\n4\n");
    prints(&folder, &["script", "glider", "-e", "8g;type minx"], "2\n");
    prints(&folder, &["script", "quits", "-e", ";type 1"], "");
    assert_eq!(life_ls(&folder, &["script"], "3o;type cells\n").1, "3\n");
    for piped in ["x = 3, y = 2\n3o$2o!\n", "3o$2o!\n", "3o\n2o\n", "OOO\nOO.\n"] {
        let (_, miny, _) = life_ls(&folder, &["script", "-", "-e", ";type miny"], piped);
        assert_eq!(miny, "-1\n", "{piped}");
    }
}

#[test]
fn an_error_gives_file_line_and_column() {
    let folder = folder(&[("a.l", ";type 1\n  2o(1/0)l\n;type 2\n")]);
    let error = "life-ls: a.l:2:5: division by zero\n";
    assert_eq!(life_ls(&folder, &["script", "a.l"], ""), (1, "1\n".into(), error.into()));
    let (status, _, error) = life_ls(&folder, &["script", "-e", r"\n;read \e[2J"], "");
    assert!(
        status == 1 && error.starts_with("life-ls: -e:2:1: ") && !error.contains('\x1b'),
        "{error}"
    );
    assert_eq!(life_ls(&folder, &["script", "missing.l"], "").0, 1);
}

#[test]
fn read_looks_in_the_library_before_the_built_ins() {
    let folder = folder(&[("library/glider.l", "7o"), ("library/row.l", "8o"), ("row.l", "9o")]);
    prints(
        &folder,
        &["script", "-e", r";read glider\n;type cells\n;zero\n;read row\n;type cells"],
        "7\n9\n",
    );
}

#[test]
fn a_program_loads_wherever_a_pattern_does() {
    let folder =
        folder(&[("row.l", "! a row\n3<2o >\n"), ("sly.l", "! sly\n2<o>;write other.l\n")]);
    let (status, rle, _) = life_ls(&folder, &["convert", "row.l", "--to", "rle"], "");
    assert!(status == 0 && rle.ends_with("2ob2ob2o!\n"), "{rle}");
    let (status, problems, _) = life_ls(&folder, &["check", "sly.l"], "");
    assert!(status == 1 && problems.starts_with("sly.l:2:5: error: "), "{problems}");
    assert!(!folder.path().join("other.l").exists());
    prints(&folder, &["script", "sly.l"], "");
    assert!(folder.path().join("other.l").exists());
}

#[test]
fn the_full_screen_commands_need_a_terminal() {
    for command in ["play", "workbench"] {
        let (status, output, error) = life_ls(&folder(&[]), &[command, "glider"], "");
        assert!(status == 1 && output.is_empty() && error.contains("not a terminal"), "{error}");
    }
}
