mod endings;
pub(crate) mod manuals;
mod playing;
mod wire;
