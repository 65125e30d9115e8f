mod clients;
mod emacs;
pub(crate) mod manuals;
mod playing;
mod vscode;
mod wire;
