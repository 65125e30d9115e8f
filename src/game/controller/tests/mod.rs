mod clients;
pub(crate) mod manuals;
mod playing;
mod vscode;
mod wire;
