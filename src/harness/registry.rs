//! Workloads of any type and their solvers, in one list.

use std::any::{Any, type_name};
use std::sync::Arc;

use super::erased::{AnyEntry, Entry};
use crate::runtime::AnyScheduler;
use crate::runtime::scheduler::CustomScheduler;
use crate::{Error, Solver, Workload};

/// What stored results have in place of a scheduler, for an outside program.
pub(crate) const EXTERNAL: &str = "external";
/// The same for a solver that brings its own threads.
pub(crate) const OWN_THREADS: &str = "own";

/// The workloads, solvers and schedulers that the command line, criterion and the tests all draw on.
#[derive(Default)]
pub struct Registry {
    entries: Vec<Box<dyn AnyEntry>>,
    custom_schedulers: Vec<AnyScheduler>,
    /// What commands need of a solver besides its answers, such as a Network checker's move list.
    pub(crate) extras: Vec<Box<dyn Any + Send + Sync>>,
}

impl Registry {
    /// A registry with only the built-in schedulers. [`Registry::standard`] has the built-in solvers.
    pub fn new() -> Registry {
        Registry::default()
    }

    /// Adds a workload, so far without solvers.
    ///
    /// # Errors
    /// If its name or its type is already there.
    pub fn add_workload<W: Workload>(&mut self, workload: W) -> Result<&mut Self, Error> {
        if self.entry::<W>().is_ok()
            || self.entries.iter().any(|entry| entry.name() == workload.name())
        {
            return Err(Error::Input(format!(
                "workload '{}' is registered twice",
                workload.name()
            )));
        }
        self.entries.push(Box::new(Entry { workload, solvers: Vec::new() }));
        Ok(self)
    }

    /// Adds a solver to the workload of type `W`.
    ///
    /// # Errors
    /// If that workload is missing, or already has a solver of this name.
    pub fn add_solver<W: Workload>(&mut self, solver: impl Solver<W>) -> Result<&mut Self, Error> {
        let mut entries = self.entries.iter_mut();
        let entry =
            entries.find_map(|entry| (entry.as_mut() as &mut dyn Any).downcast_mut::<Entry<W>>());
        let entry = entry.ok_or_else(missing::<W>)?;
        if entry.solvers.iter().any(|other| other.name() == solver.name()) {
            let (workload, solver) = (entry.workload.name(), solver.name());
            return Err(Error::Input(format!(
                "workload '{workload}' already has a solver '{solver}'"
            )));
        }
        entry.solvers.push(Box::new(solver));
        Ok(self)
    }

    /// Adds a scheduler, on which every parallel solver can then run.
    ///
    /// # Errors
    /// If its name is taken, or has other characters than ASCII letters, digits, `-`, `_` and `.`.
    pub fn add_scheduler(&mut self, scheduler: impl CustomScheduler) -> Result<&mut Self, Error> {
        let name = scheduler.name();
        // The name goes into lists on the command line, and into the names of benchmarks.
        let is_plain = |c: char| c.is_ascii_alphanumeric() || "-_.".contains(c);
        if !name.starts_with(|c: char| c.is_ascii_alphanumeric()) || !name.chars().all(is_plain) {
            return Err(Error::Input(format!(
                "the scheduler name '{name}' must start with a letter or a digit, and may go on \
                 with those, '-', '_' and '.'"
            )));
        }
        if [EXTERNAL, OWN_THREADS].contains(&name)
            || self.schedulers().iter().any(|it| it.name() == name)
        {
            return Err(Error::Input(format!("the scheduler name '{name}' is taken")));
        }
        self.custom_schedulers.push(AnyScheduler::Custom(Arc::new(scheduler)));
        Ok(self)
    }

    /// The built-in schedulers, and then the user's.
    pub(crate) fn schedulers(&self) -> Vec<AnyScheduler> {
        AnyScheduler::built_in().chain(self.custom_schedulers.iter().cloned()).collect()
    }

    /// The solvers of workload `W`, in the order of their registration.
    pub fn solvers<W: Workload>(&self) -> impl Iterator<Item = &dyn Solver<W>> {
        self.entry::<W>().into_iter().flat_map(|entry| entry.solvers.iter().map(Box::as_ref))
    }

    /// The solver of workload `W` that has this name.
    ///
    /// # Errors
    /// If there is none; the message suggests the nearest name.
    pub fn solver<W: Workload>(&self, name: &str) -> Result<&dyn Solver<W>, Error> {
        self.entry::<W>()?;
        self.solvers::<W>().find(|solver| solver.name() == name).ok_or_else(|| {
            let names: Vec<_> = self.solvers::<W>().map(Solver::name).collect();
            Error::unknown_name("solver", name, &names)
        })
    }

    /// Every workload, in the order of registration.
    pub(crate) fn entries(&self) -> impl Iterator<Item = &dyn AnyEntry> {
        self.entries.iter().map(Box::as_ref)
    }

    pub(crate) fn entry_named(&self, name: &str) -> Result<&dyn AnyEntry, Error> {
        self.entries().find(|entry| entry.name() == name).ok_or_else(|| {
            let names: Vec<_> = self.entries().map(AnyEntry::name).collect();
            Error::unknown_name("workload", name, &names)
        })
    }

    /// The entry of the workload of type `W`, with its type restored.
    fn entry<W: Workload>(&self) -> Result<&Entry<W>, Error> {
        let mut entries = self.entries.iter();
        entries
            .find_map(|entry| (entry.as_ref() as &dyn Any).downcast_ref())
            .ok_or_else(missing::<W>)
    }
}

fn missing<W>() -> Error {
    Error::Input(format!("the registry has no workload of type {}", type_name::<W>()))
}
