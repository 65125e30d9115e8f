//! What is remembered about a document's patterns from one request to the next.

use std::sync::{Arc, Condvar, Mutex, OnceLock, PoisonError};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use ropey::Rope;
use rustc_hash::FxHashMap;
use tower_lsp::lsp_types::TextEdit;

use super::places::{self, Excerpt, Place};
use crate::analysis::{self, Limits, Report};
use crate::engine::{Control, Settings, Universe};
use crate::pattern::{Format, Parsed, Pattern};
use crate::server::document::Document;
use crate::server::lock;
use crate::workbench;

/// The patterns of the latest text that was asked about. One whose own text is the same in the next
/// version keeps what is known about it. Work on any other is cancelled.
#[derive(Default)]
pub(in crate::server) struct Memo(Mutex<Option<(Rope, Arc<[Site]>)>>);

impl Memo {
    pub(super) fn sites(&self, document: &Document, settings: Settings) -> Arc<[Site]> {
        let mut latest = lock(&self.0);
        let old: &[Site] = match &*latest {
            Some((text, sites)) if text.is_instance(&document.text) => return Arc::clone(sites),
            Some((_, sites)) => sites,
            None => &[],
        };
        let known: FxHashMap<_, _> = old.iter().map(|it| ((it.text(), it.format()), it)).collect();
        let site = |Excerpt { place, text, format }| {
            let same = known.get(&(text.as_str(), format)).map(|site| Arc::clone(&site.subject));
            let (parsed, study) = Default::default();
            let subject =
                same.unwrap_or_else(|| Subject { text, format, settings, parsed, study }.into());
            Site { place, subject }
        };
        let sites: Arc<[Site]> = places::find(document).into_iter().map(site).collect();
        *latest = Some((document.text.clone(), Arc::clone(&sites)));
        sites
    }
}

/// A pattern in its place.
pub(super) struct Site {
    pub place: Place,
    subject: Arc<Subject>,
}

struct Subject {
    text: String,
    format: Format,
    settings: Settings,
    parsed: OnceLock<Parsed>,
    study: OnceLock<Option<Study>>,
}

impl Site {
    pub(super) fn text(&self) -> &str {
        &self.subject.text
    }

    pub(super) fn format(&self) -> Format {
        self.subject.format
    }

    /// A file or a block that nothing has been typed into yet.
    pub(super) fn is_blank(&self) -> bool {
        self.text().trim_start().is_empty()
    }

    pub(super) fn parsed(&self) -> &Parsed {
        let Subject { text, format, settings, parsed, .. } = &*self.subject;
        parsed.get_or_init(|| workbench::parse(text, *format, *settings))
    }

    /// The pattern, if there is one and it has no errors.
    pub(super) fn pattern(&self) -> Option<&Pattern> {
        (!self.is_blank() && self.parsed().first_error().is_none()).then(|| &self.parsed().pattern)
    }

    /// The pattern, or its first error with its place in the document.
    pub(super) fn sound(&self, document: &Document) -> Result<&Pattern, String> {
        let Some(error) = self.parsed().first_error() else { return Ok(&self.parsed().pattern) };
        let offset = document.text.byte_to_char(self.place.span(error.span.clone()).start);
        let line = document.text.char_to_line(offset);
        let column = offset - document.text.line_to_char(line);
        Err(format!("line {}, column {}: {}", line + 1, column + 1, error.message))
    }

    /// The edit of whole lines that turns the pattern's text into `new`, if they differ.
    pub(super) fn replacement(&self, document: &Document, new: &str) -> Option<TextEdit> {
        let is_same = |(old, new): &(&str, &str)| {
            old == new
                || old.strip_suffix("\r\n").is_some_and(|it| Some(it) == new.strip_suffix('\n'))
        };
        let sum = |(old, new), pair: (&str, &str)| (old + pair.0.len(), new + pair.1.len());
        let old = self.text();
        let pairs = old.split_inclusive('\n').zip(new.split_inclusive('\n'));
        let head = pairs.take_while(is_same).fold((0, 0), sum);
        if head == (old.len(), new.len()) {
            return None;
        }
        let (old, new) = (&old[head.0..], &new[head.1..]);
        let pairs = old.split_inclusive('\n').rev().zip(new.split_inclusive('\n').rev());
        let tail = pairs.take_while(is_same).fold((0, 0), sum);
        let span = head.0..head.0 + old.len() - tail.0;
        Some(self.place.edit(document, span, &new[..new.len() - tail.1]))
    }

    /// Starts to work out the pattern's fate, if that has not begun.
    pub(super) fn study(&self) -> Option<&Study> {
        let universe = &self.pattern()?.universe;
        self.subject.study.get_or_init(|| Study::start(universe.clone())).as_ref()
    }
}

/// An analysis on a thread of its own, so that a hover can leave and a later one find it done.
pub(super) struct Study {
    control: Control,
    result: Arc<(Mutex<Option<Report>>, Condvar)>,
    thread: JoinHandle<()>,
}

impl Study {
    fn start(universe: Universe) -> Option<Self> {
        let (control, result) = (Control::default(), Arc::new((Mutex::new(None), Condvar::new())));
        let (own_control, own_result) = (control.clone(), Arc::clone(&result));
        let work = move || {
            let report = analysis::identify(&universe, Limits::default(), &own_control);
            *lock(&own_result.0) = Some(report);
            own_result.1.notify_all();
        };
        Some(Study { control, result, thread: thread::Builder::new().spawn(work).ok()? })
    }

    /// The report, if it is ready within `patience`.
    pub(super) fn wait(&self, patience: Duration) -> Option<Report> {
        let (report, done) = &*self.result;
        let waited = done.wait_timeout_while(lock(report), patience, |report| report.is_none());
        waited.unwrap_or_else(PoisonError::into_inner).0.clone()
    }

    /// The report, unless `control` is cancelled first.
    pub(super) fn finish(&self, control: &Control) -> Option<Report> {
        while !self.thread.is_finished() && self.wait(Duration::from_millis(10)).is_none() {
            control.check().ok()?;
        }
        self.wait(Duration::ZERO)
    }

    pub(super) fn generation(&self) -> u64 {
        self.control.generation()
    }
}

impl Drop for Study {
    fn drop(&mut self) {
        self.control.cancel();
    }
}
