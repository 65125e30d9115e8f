//! The named objects, and the commands that make, copy and destroy them.

use std::sync::Arc;

use super::fault::{Fault, Result};
use super::history::State;
use super::object::Object;
use crate::engine::{self, Changes, Universe};

pub(super) const MAIN: &str = "main";
/// What `d` deleted last.
pub(super) const DELETED: &str = "..delete";
/// What `f` or `r` picked up last.
pub(super) const TURNED: &str = "..temp";
/// The current object as `;undo` would leave it. It is filled in when it is asked for.
const BACKUP: &str = "..backup";
const RESERVED: [&str; 4] = [MAIN, DELETED, TURNED, BACKUP];

const MAX_OBJECTS: usize = 1000;

pub(super) struct Objects {
    /// The reserved ones come first and stay. An id outlives a change of name or index.
    all: Vec<(u64, Object)>,
    current: usize,
    previous: usize,
    next_id: u64,
}

impl Objects {
    pub(super) fn new(universe: Arc<Universe>) -> Self {
        let main = Object::new(MAIN, universe);
        let blank = Arc::new(main.blank());
        let others = RESERVED[1..].iter().map(|name| Object::new(name, Arc::clone(&blank)));
        let all: Vec<_> = (0..).zip(std::iter::once(main).chain(others)).collect();
        Self { next_id: all.len() as u64, all, current: 0, previous: 0 }
    }

    pub(super) fn current(&self) -> &Object {
        &self.all[self.current].1
    }

    pub(super) fn current_mut(&mut self) -> &mut Object {
        &mut self.all[self.current].1
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = &Object> {
        self.all.iter().map(|(_, object)| object)
    }

    pub(super) fn close_steps(&mut self) {
        self.all.iter_mut().for_each(|(_, object)| object.history.close_step());
    }

    fn position(&self, name: &str) -> Option<usize> {
        match name {
            "." => Some(self.current),
            ".." => Some(self.previous),
            _ => self.iter().position(|object| object.name == name),
        }
    }

    fn find(&mut self, name: &str) -> Result<usize> {
        let index = self.position(name).ok_or_else(|| Fault::UnknownObject(name.to_owned()))?;
        if name == BACKUP && index != self.current {
            let current = self.current();
            self.all[index].1.state = current.history.before(current.state.clone())?;
            self.all[index].1.history = Default::default();
            self.all[index].1.marks.clear();
        }
        Ok(index)
    }

    pub(super) fn get(&mut self, name: &str) -> Result<&Object> {
        self.find(name).map(|index| &self.all[index].1)
    }

    fn check_free(&self, name: &str) -> Result<()> {
        if name == "." || name.starts_with("..") {
            Err(Fault::Reserved(name.to_owned()))
        } else if name.contains(|letter: char| letter.is_whitespace() || letter.is_control()) {
            Err(Fault::Refused("an object's name is one word"))
        } else if self.position(name).is_some() {
            Err(Fault::Exists(name.to_owned()))
        } else {
            Ok(())
        }
    }

    fn add(&mut self, name: &str) -> Result<usize> {
        self.check_free(name)?;
        if self.all.len() == MAX_OBJECTS {
            return Err(Fault::Refused("there are too many objects; `;destroy` some"));
        }
        self.all.push((self.next_id, Object::new(name, Arc::new(self.current().blank()))));
        self.next_id += 1;
        Ok(self.all.len() - 1)
    }

    fn switch(&mut self, index: usize) {
        if index != self.current {
            self.current_mut().run = None;
            self.previous = std::mem::replace(&mut self.current, index);
        }
    }

    pub(super) fn create(&mut self, name: &str) -> Result<()> {
        self.current().check_still()?;
        self.check_memory()?;
        self.add(name).map(|index| self.switch(index))
    }

    pub(super) fn edit(&mut self, name: &str) -> Result<()> {
        self.current().check_still()?;
        self.find(name).map(|index| self.switch(index))
    }

    fn check_unreserved(&self, index: usize) -> Result<()> {
        RESERVED.get(index).map_or(Ok(()), |&name| Err(Fault::Reserved(name.to_owned())))
    }

    pub(super) fn destroy(&mut self, name: &str) -> Result<()> {
        let gone = self.find(name)?;
        self.check_unreserved(gone)?;
        self.all[gone].1.check_still()?;
        self.all.remove(gone);
        if self.current == gone {
            self.current = std::mem::take(&mut self.previous);
        }
        for index in [&mut self.current, &mut self.previous] {
            *index = if *index == gone { 0 } else { *index - usize::from(*index > gone) };
        }
        Ok(())
    }

    pub(super) fn rename(&mut self, name: &str) -> Result<()> {
        self.check_unreserved(self.current)?;
        self.check_free(name)?;
        self.current_mut().name = name.to_owned();
        Ok(())
    }

    /// Each universe keeps to the memory limit, and so do all of them together.
    fn check_memory(&self) -> Result<()> {
        let limit = self.current().universe().settings().max_memory;
        let used: usize = self.iter().map(|object| object.universe().memory()).sum();
        if used > limit { Err(engine::Error::Memory { limit }.into()) } else { Ok(()) }
    }

    /// Overwrites or makes the object `name`, with the current object's cursor, pointer and view.
    pub(super) fn store(&mut self, name: &str, universe: Arc<Universe>) -> Result<()> {
        let index = match self.position(name) {
            Some(index) => index,
            None => self.check_memory().and_then(|()| self.add(name))?,
        };
        let Object { state: State { cursor, .. }, pointer, view, .. } = *self.current();
        let target = &mut self.all[index].1;
        target.replace(universe)?;
        (target.state.cursor, target.state.changes) = (cursor, Changes::default());
        (target.pointer, target.view) = (pointer, view);
        Ok(())
    }

    pub(super) fn is_current(&self, name: &str) -> bool {
        self.position(name) == Some(self.current)
    }

    /// One line for each object.
    pub(super) fn list(&mut self, all: bool) -> Result<Vec<String>> {
        if all {
            self.find(BACKUP)?;
        }
        let shown = self.iter().enumerate().filter(|(_, it)| all || !it.name.starts_with('.'));
        let lines = shown.map(|(index, object)| {
            let (name, universe) = (&object.name, object.universe());
            let size = universe.bounds().unwrap_or_default();
            format!(
                "{} {name:<12} cells {}, {} x {}, generation {}{}",
                if index == self.current { '*' } else { ' ' },
                universe.population(),
                size.width,
                size.height,
                universe.generation(),
                if object.locked { ", locked" } else { "" },
            )
        });
        Ok(lines.collect())
    }

    /// What finds the current object again, whatever its name is by then.
    pub(super) fn id(&self) -> u64 {
        self.all[self.current].0
    }

    /// Makes an object the current one, unless it is gone.
    pub(super) fn return_to(&mut self, id: u64) -> Option<&mut Object> {
        self.switch(self.all.iter().position(|(other, _)| *other == id)?);
        Some(self.current_mut())
    }
}
