//! A folder to run the binary in, and comparisons that allow additions.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde_json::Value;
use tempfile::TempDir;

pub const GLIDER: &str = "#N Glider\nx = 3, y = 3, rule = B3/S23\nbo$2bo$3o!\n";
/// Seeds on a torus stays small and never settles, so a long run lasts until it is stopped.
pub const RESTLESS: &str = "x = 7, y = 3, rule = B2/S:T211,197\nbo$3bo$2o2b3o!\n";

pub fn data(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/release/data").join(name)
}

pub fn read_json(path: &Path) -> Value {
    serde_json::from_slice(&fs::read(path).unwrap()).unwrap()
}

/// Whether `actual` equals `expected`, but for further fields in its objects.
pub fn holds(actual: &Value, expected: &Value) -> bool {
    match (actual, expected) {
        (Value::Object(actual), Value::Object(expected)) => {
            expected.iter().all(|(name, field)| actual.get(name).is_some_and(|it| holds(it, field)))
        }
        (Value::Array(actual), Value::Array(expected)) => {
            actual.len() == expected.len() && actual.iter().zip(expected).all(|(a, b)| holds(a, b))
        }
        (Value::Number(actual), Value::Number(expected)) => actual.as_f64() == expected.as_f64(),
        _ => actual == expected,
    }
}

#[track_caller]
pub fn assert_holds(actual: &Value, expected: Value) {
    assert!(holds(actual, &expected), "expected {expected}\nin {actual}");
}

/// The first item of `list` that holds `expected`.
#[track_caller]
pub fn find(list: &Value, expected: Value) -> &Value {
    let found = list.as_array().into_iter().flatten().find(|item| holds(item, &expected));
    found.unwrap_or_else(|| panic!("expected {expected}\namong {list}"))
}

/// The working folder of a process, which also has its state folder and its `$LIFELIB`.
pub struct Home {
    root: PathBuf,
    _folder: TempDir,
}

impl Home {
    pub fn new() -> Self {
        let folder = TempDir::new().unwrap();
        Self { root: folder.path().canonicalize().unwrap(), _folder: folder }
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.root.join(name)
    }

    pub fn uri(&self, name: &str) -> String {
        format!("file://{}", self.path(name).display())
    }

    pub fn write(&self, name: &str, text: &str) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), text).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// The binary, with arguments that are separated by spaces.
    pub fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_life-ls"));
        command.args(line.split(' ').filter(|word| !word.is_empty())).current_dir(&self.root);
        command.env("XDG_STATE_HOME", self.path("state")).env("LIFELIB", self.path("library"));
        command.stdin(Stdio::piped()).stdout(Stdio::piped());
        command
    }

    /// The exit status and the standard output.
    pub fn run(&self, line: &str, input: &str) -> (i32, String) {
        let mut child = self.command(line).stderr(Stdio::piped()).spawn().unwrap();
        child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
        let done = child.wait_with_output().unwrap();
        eprint!("$ life-ls {line}\n{}", String::from_utf8_lossy(&done.stderr));
        (done.status.code().unwrap(), String::from_utf8(done.stdout).unwrap())
    }

    /// The standard output of a call that succeeds.
    #[track_caller]
    pub fn output(&self, line: &str) -> String {
        let (status, output) = self.run(line, "");
        assert_eq!(status, 0, "life-ls {line}");
        output
    }

    #[track_caller]
    pub fn json(&self, line: &str) -> Value {
        let output = self.output(line);
        assert_eq!(output.lines().count(), 1, "life-ls {line}");
        serde_json::from_str(&output).unwrap()
    }
}

/// The width, the height and the colour of each pixel, as `0xrrggbb`.
pub fn decode_png(bytes: &[u8]) -> (u32, u32, Vec<u32>) {
    let mut decoder = png::Decoder::new(std::io::Cursor::new(bytes));
    decoder.set_transformations(png::Transformations::normalize_to_color8());
    let mut reader = decoder.read_info().unwrap();
    let mut samples = vec![0; reader.output_buffer_size().unwrap()];
    let frame = reader.next_frame(&mut samples).unwrap();
    let pixels = samples.chunks(frame.color_type.samples());
    let colors = pixels.map(|pixel| u32::from_be_bytes([0, pixel[0], pixel[1], pixel[2]]));
    (frame.width, frame.height, colors.collect())
}
