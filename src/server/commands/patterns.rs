//! The commands behind a pattern's code actions: `life.open` and `life.advance`.

use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io;
use std::path::PathBuf;

use serde_json::json;
use tower_lsp::lsp_types::request::ShowDocument;
use tower_lsp::lsp_types::{MessageType, ShowDocumentParams, Url};

use super::arguments::Arguments;
use super::moves::Outcome;
use super::start;
use crate::engine::Control;
use crate::pattern::{self, Format};
use crate::server::fault::{Fault, blocking, cancellable};
use crate::server::journal::{COPY, Journal};
use crate::server::language;
use crate::server::tab::Tab;

pub(super) async fn open(tab: &Tab, arguments: &Arguments) -> Result<Outcome, Fault> {
    let document = tab.state().document.clone();
    let (version, is_managed) = (document.version, tab.editor.settings().managed);
    let (offset, _) = start::locate(&document, arguments.position.unwrap_or_default())?;
    let text = blocking(move || {
        let found = language::pattern_at(&document, offset..offset);
        let pattern = found
            .ok_or_else(|| Fault::failed("there is no pattern at this position"))?
            .map_err(Fault::Failed)?
            .pattern;
        // RLE keeps a pattern's place on a grid, and a tree keeps a huge one small.
        let is_huge =
            pattern.universe.population() > 1 << 22 && pattern.universe.rule().grid().is_none();
        let format = if is_huge { Format::Macrocell } else { Format::Rle };
        pattern::written(&pattern, format).map_err(Fault::failed)
    })
    .await?;
    if is_managed {
        tab.editor
            .send("life/open", json!({ "text": text, "canvas": arguments.canvas == Some(true) }));
    } else {
        let path = blocking(move || {
            copy(&text)
                .map_err(|error| Fault::Failed(format!("cannot make a copy to play on: {error}")))
        })
        .await?;
        let uri = Url::from_file_path(&path)
            .map_err(|()| Fault::failed("the state folder has no URI"))?;
        let shown = tab.editor.ask::<ShowDocument>(ShowDocumentParams {
            uri,
            external: None,
            take_focus: Some(true),
            selection: None,
        });
        let editor = std::sync::Arc::clone(&tab.editor);
        tokio::spawn(async move {
            if !shown.await.is_ok_and(|shown| shown.is_some_and(|shown| shown.success)) {
                editor.show(
                    MessageType::INFO,
                    format!("Open {} to play this pattern.", path.display()),
                );
            }
        });
    }
    Ok(Outcome { result: json!({}), edits: Vec::new(), version })
}

fn copies() -> io::Result<PathBuf> {
    Ok(Journal::open()?.folder.join("play"))
}

/// Whether a document is a copy that `life.open` made, on which a game starts by itself.
pub(in crate::server) fn is_copy(uri: &Url) -> bool {
    uri.to_file_path().is_ok_and(|path| copies().is_ok_and(|copies| path.parent() == Some(&copies)))
}

fn copy(text: &str) -> io::Result<PathBuf> {
    let folder = copies()?;
    Journal::prepare(&folder)?;
    let mut name = DefaultHasher::new();
    text.hash(&mut name);
    let path = folder.join(format!("{:08x}.{COPY}", name.finish() as u32));
    fs::write(&path, text)?;
    Ok(path)
}

pub(super) async fn advance(tab: &Tab, arguments: &Arguments) -> Result<Outcome, Fault> {
    let generations = u64::try_from(arguments.generations()?)
        .map_err(|_| Fault::argument("a pattern can only be advanced, not taken back"))?;
    let (document, position) =
        (tab.state().document.clone(), arguments.position.unwrap_or_default());
    let (version, settings) = (document.version, tab.editor.settings().engine);
    let advance = move |control: &Control| {
        language::advance(&document, position, generations, settings, control)
            .map_err(Fault::Failed)
    };
    Ok(Outcome {
        result: json!({}),
        edits: cancellable(Control::default(), advance).await?,
        version,
    })
}
