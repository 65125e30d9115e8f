//! Where commands come from: a stack of the keyboard, files, macros and loops.
//!
//! A loop or macro runs as it is defined. So a definition is a level with no text of its own: it
//! notes where its body starts in the level that it reads through, and `>` cuts the body out.

use std::ops::Range;
use std::sync::Arc;

use super::fault::{Fault, Result};
use super::keyboard::Keyboard;
use super::limits::MAX_INPUT_DEPTH;
use super::place::Place;
use super::syntax::{self, Command, Stop};

/// Commands as text.
pub(super) struct Source {
    /// For error messages. What was typed has no name.
    pub(super) name: Option<String>,
    pub(super) text: String,
    /// Whether its commands may read and write files.
    pub(super) trusted: bool,
}

/// A stretch of a source.
#[derive(Clone)]
pub(super) struct Body {
    pub(super) source: Arc<Source>,
    pub(super) range: Range<usize>,
}

impl Body {
    pub(super) fn text(&self) -> &str {
        &self.source.text[self.range.clone()]
    }
}

impl From<Source> for Body {
    fn from(source: Source) -> Self {
        Self { range: 0..source.text.len(), source: Arc::new(source) }
    }
}

/// A loop's counter, which moves towards `last` from either side.
#[derive(Clone, Copy)]
pub(super) struct Counter {
    pub(super) value: i64,
    pub(super) last: i64,
}

impl Counter {
    fn advance(&mut self) -> bool {
        let step = self.last.cmp(&self.value) as i64;
        self.value += step;
        step != 0
    }
}

#[derive(Clone)]
pub(super) enum Role {
    /// A script is a file that stands in for the keyboard, so it is no nesting.
    File {
        place: Place,
        script: bool,
    },
    /// The counter is of the calls.
    Macro(Counter),
    Loop(Counter),
}

#[derive(Clone, Copy)]
pub(super) enum Defined {
    Macro(char),
    Loop(Counter),
}

#[derive(Clone)]
enum Reader {
    /// The tape holds the commands of the open definitions.
    Keyboard {
        tape: String,
    },
    Text {
        body: Body,
        role: Role,
    },
}

#[derive(Clone)]
struct Level {
    reader: Reader,
    /// Where the latest command lies in the tape or the source.
    latest: Range<usize>,
    definitions: Vec<Definition>,
}

#[derive(Clone)]
struct Definition {
    what: Defined,
    /// Where its `<` command lies. The body starts at the end of that.
    opening: Range<usize>,
    /// The rest of the body is read but not run.
    skipping: bool,
}

impl Level {
    fn keyboard() -> Self {
        Self { reader: Reader::Keyboard { tape: String::new() }, latest: 0..0, definitions: vec![] }
    }

    fn role(&self) -> Option<&Role> {
        match &self.reader {
            Reader::Keyboard { .. } => None,
            Reader::Text { role, .. } => Some(role),
        }
    }

    fn is_script(&self) -> bool {
        matches!(self.role(), Some(Role::File { script: true, .. }))
    }
}

pub(super) enum Next {
    Command(Command),
    /// A file is over, and the user goes back to this place.
    Return(Place),
    /// Something was read, but there is nothing to do yet.
    Again,
    Idle,
}

#[derive(Clone)]
pub(super) struct Input {
    pub(super) keyboard: Keyboard,
    top: Level,
    /// The levels that wait for `top`, outermost first.
    below: Vec<Level>,
}

impl Input {
    pub(super) fn new() -> Self {
        Self { keyboard: Keyboard::default(), top: Level::keyboard(), below: Vec::new() }
    }

    pub(super) fn next(&mut self) -> Result<Next> {
        let Level { reader, latest, definitions } = &mut self.top;
        match reader {
            Reader::Keyboard { .. } if !self.keyboard.has_keys() => Ok(Next::Idle),
            Reader::Keyboard { tape } => {
                if definitions.is_empty() {
                    tape.clear();
                }
                let start = tape.len();
                let command = self.keyboard.read(tape)?;
                *latest = start..tape.len();
                Ok(command.map_or(Next::Again, Next::Command))
            }
            Reader::Text { body, .. } if latest.end < body.range.end => {
                let rest = &body.source.text[latest.end..body.range.end];
                let parsed = syntax::command(rest, true);
                let length = parsed.as_ref().map_or(0, |(_, length)| *length);
                *latest = latest.end..latest.end + length;
                match parsed {
                    Ok((command, _)) => Ok(Next::Command(command)),
                    Err(Stop::Bad(fault)) => Err(fault),
                    Err(_) => Err(Fault::Refused("the text ends in the middle of a command")),
                }
            }
            Reader::Text { body, role } => {
                if let Some(open) = definitions.last() {
                    *latest = open.opening.clone();
                    return Err(Fault::Refused("this `<` has no `>`"));
                }
                if let Role::Macro(counter) | Role::Loop(counter) = role
                    && counter.advance()
                {
                    *latest = body.range.start..body.range.start;
                    return Ok(Next::Again);
                }
                Ok(self.pop().map_or(Next::Again, Next::Return))
            }
        }
    }

    fn levels(&self) -> impl Iterator<Item = &Level> {
        std::iter::once(&self.top).chain(self.below.iter().rev())
    }

    pub(super) fn depth(&self) -> usize {
        let nested = |level: &Level| usize::from(!level.is_script()) + level.definitions.len();
        self.levels().map(nested).sum::<usize>() - 1
    }

    fn make_room(&self) -> Result<()> {
        if self.depth() < MAX_INPUT_DEPTH { Ok(()) } else { Err(Fault::InputDepth) }
    }

    fn push(&mut self, level: Level) -> Result<()> {
        self.make_room()?;
        self.below.push(std::mem::replace(&mut self.top, level));
        Ok(())
    }

    fn pop(&mut self) -> Option<Place> {
        match std::mem::replace(&mut self.top, self.below.pop()?).reader {
            Reader::Text { role: Role::File { place, .. }, .. } => Some(place),
            _ => None,
        }
    }

    pub(super) fn play(&mut self, body: Body, role: Role) -> Result<()> {
        let latest = body.range.start..body.range.start;
        self.push(Level { reader: Reader::Text { body, role }, latest, definitions: Vec::new() })
    }

    pub(super) fn ask_keyboard(&mut self) -> Result<()> {
        self.push(Level::keyboard())
    }

    pub(super) fn begin(&mut self, what: Defined, skipping: bool) -> Result<()> {
        self.make_room()?;
        self.top.definitions.push(Definition { what, opening: self.top.latest.clone(), skipping });
        Ok(())
    }

    /// Closes a definition. A loop goes on to its other rounds, and a macro is returned.
    pub(super) fn end(&mut self) -> Result<Option<(char, Body)>> {
        let Definition { what, opening, skipping } =
            self.top.definitions.pop().ok_or(Fault::Refused("this `>` has no `<`"))?;
        let range = opening.end..self.top.latest.start;
        let body = match &self.top.reader {
            Reader::Text { body, .. } => Body { source: Arc::clone(&body.source), range },
            Reader::Keyboard { tape } => {
                Source { name: None, text: tape[range].to_owned(), trusted: true }.into()
            }
        };
        match what {
            Defined::Macro(name) => return Ok((!self.skipping()).then_some((name, body))),
            Defined::Loop(mut counter) => {
                if !skipping && counter.advance() {
                    self.play(body, Role::Loop(counter))?;
                }
            }
        }
        Ok(None)
    }

    /// Ends the innermost level early.
    pub(super) fn leave(&mut self) -> Result<Option<Place>> {
        if let Some(definition) = self.top.definitions.last_mut() {
            definition.skipping = true;
            Ok(None)
        } else if self.below.is_empty() {
            Err(Fault::Refused("there is no loop, macro or file to leave"))
        } else {
            Ok(self.pop())
        }
    }

    /// Ends every nested level, and gives the places that their files return to, innermost first.
    pub(super) fn unwind(&mut self) -> Vec<Place> {
        let places = (0..self.below.len()).filter_map(|_| self.pop()).collect();
        self.top.definitions.clear();
        places
    }

    pub(super) fn latest_length(&self) -> usize {
        self.top.latest.len()
    }

    pub(super) fn skipping(&self) -> bool {
        self.top.definitions.last().is_some_and(|definition| definition.skipping)
    }

    /// Whether the user gave the latest command directly, so that it is one step to undo.
    pub(super) fn is_direct(&self) -> bool {
        self.top.definitions.is_empty() && (!self.is_playing() || self.top.is_script())
    }

    /// Whether commands come from a text and not from the keyboard.
    pub(super) fn is_playing(&self) -> bool {
        self.top.role().is_some()
    }

    pub(super) fn is_trusted(&self) -> bool {
        match &self.top.reader {
            Reader::Keyboard { .. } => true,
            Reader::Text { body, .. } => body.source.trusted,
        }
    }

    /// The counter of the loop at `depth`, where 1 is the innermost.
    pub(super) fn counter(&self, depth: i64) -> Option<i64> {
        let mut counters = self.levels().flat_map(|level| {
            let defined = level.definitions.iter().rev().filter_map(|open| match open.what {
                Defined::Loop(counter) => Some(counter.value),
                Defined::Macro(_) => None,
            });
            defined.chain(match level.role() {
                Some(Role::Loop(counter)) => Some(counter.value),
                _ => None,
            })
        });
        counters.nth(usize::try_from(depth).ok()?.checked_sub(1)?)
    }

    /// The latest command that came from a named source.
    pub(super) fn location(&self) -> Option<Body> {
        self.levels()
            .map_while(|level| match &level.reader {
                Reader::Keyboard { .. } => None,
                Reader::Text { body, .. } => {
                    Some(Body { source: Arc::clone(&body.source), range: level.latest.clone() })
                }
            })
            .find(|body| body.source.name.is_some())
    }

    /// The innermost nested level, for the status line.
    pub(super) fn describe(&self) -> Option<String> {
        Some(match (self.top.definitions.last().map(|open| open.what), self.top.role()) {
            (Some(Defined::Macro(name)), _) => format!("defining macro {name}"),
            (Some(Defined::Loop(_)), _) => "defining loop".to_owned(),
            (None, Some(Role::File { .. })) => "reading".to_owned(),
            (None, Some(Role::Macro(_))) => "macro".to_owned(),
            (None, Some(Role::Loop(_))) => "loop".to_owned(),
            (None, None) if self.below.is_empty() => return None,
            (None, None) => "tty-input".to_owned(),
        })
    }
}
