//! Why a rule or its grid cannot be read.

/// Why some text is not a rule that can be run.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct RuleError(String);

impl RuleError {
    pub(super) fn new(message: impl Into<String>) -> Self {
        Self(message.into())
    }

    /// The user's text for a message: in quotes, escaped, and cut short if it is long.
    pub(super) fn quote(text: &str) -> String {
        match text.char_indices().nth(40) {
            Some((end, _)) => format!("{:?}", format!("{}...", &text[..end])),
            None => format!("{text:?}"),
        }
    }
}
