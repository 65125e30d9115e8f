//! From JSON to typed arguments, with errors that name the field.

use std::collections::BTreeSet;

use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use crate::server::fault::Fault;

/// One object, whose fields may belong to several structs. `null` counts as not given.
pub(super) struct Fields {
    object: Value,
    unread: BTreeSet<String>,
}

impl Fields {
    pub(super) fn new(mut object: Map<String, Value>) -> Self {
        object.retain(|_, value| !value.is_null());
        Self { unread: object.keys().cloned().collect(), object: object.into() }
    }

    pub(super) fn read<T: DeserializeOwned>(&mut self) -> Result<T, Fault> {
        let mut ignored = BTreeSet::new();
        let mut note = |path: serde_ignored::Path<'_>| _ = ignored.insert(path.to_string());
        let fields = serde_ignored::Deserializer::new(&self.object, &mut note);
        let part = serde_path_to_error::deserialize(fields).map_err(|error| {
            let cause = error.to_string();
            Fault::Argument(match cause.strip_prefix("missing field `") {
                Some(name) => format!("bad argument: {} is missing", name.trim_end_matches('`')),
                None => format!("bad argument: {cause}"),
            })
        })?;
        self.unread.retain(|name| ignored.contains(name));
        Ok(part)
    }

    /// Clients send fields that a command has no use for, so a misspelt one can only be logged.
    pub(super) fn log_unread(self, command: &str) {
        if !self.unread.is_empty() {
            tracing::warn!(command, fields = ?self.unread, "unknown fields are ignored");
        }
    }
}

/// Reads the parameters of a request.
pub(in crate::server) fn parse<T: DeserializeOwned>(params: Value) -> Result<T, Fault> {
    let Value::Object(object) = params else {
        return Err(Fault::argument("the parameters must be an object"));
    };
    let mut fields = Fields::new(object);
    let parsed = fields.read()?;
    fields.log_unread(std::any::type_name::<T>());
    Ok(parsed)
}
