//! Lending a program's cells, each with a fresh working folder.

use std::ops::{Deref, DerefMut};
use std::path::{Path, PathBuf};
use std::{fs, io};

use super::program::{Program, Start};
use crate::error::{Context, Error, Result};
use crate::files::{self, Blob};
use crate::model::Limits;
use crate::sandbox::{Cell, Sandbox};

impl Program {
    /// A cell for a run under `limits`, with a fresh working folder that holds `placed`.
    pub fn lease(
        &self,
        sandbox: &Sandbox,
        limits: &Limits,
        placed: &[(PathBuf, Blob)],
    ) -> Result<Lease<'_>> {
        self.lease_without(sandbox, limits, placed, &[])
    }

    /// [`Self::lease`], with none of the `awaited` files taken from its built folder.
    pub(super) fn lease_without(
        &self,
        sandbox: &Sandbox,
        limits: &Limits,
        placed: &[(PathBuf, Blob)],
        awaited: &[&PathBuf],
    ) -> Result<Lease<'_>> {
        if self.is_builtin() {
            return Err(Error::internal(
                "a built-in program cannot take part in a dialogue",
            ));
        }
        if self.command.is_empty() {
            return Err(Error::usage(
                "nothing says how to start this program; add `run` under [submission]",
            ));
        }
        let idle = self.idle.lock().get_mut(&limits.memory).and_then(Vec::pop);
        let mut cell = match idle {
            Some(cell) => cell,
            None => sandbox.open(&self.view_within(limits))?,
        };
        if self.is_sandboxed() {
            self.copy_built_folder(cell.working_folder()?, awaited)
                .trying_to("copy a program's folder")?;
            fill_working_folder(&mut cell, placed)?;
        }
        Ok(Lease {
            cell: Some(cell),
            memory_limit: limits.memory,
            program: self,
        })
    }

    fn copy_built_folder(&self, working_folder: &Path, awaited: &[&PathBuf]) -> io::Result<()> {
        let (Start::InCopy { renamed }, Some(built)) = (&self.start, &self.view.program) else {
            return Ok(());
        };
        files::copy_tree(built, working_folder)?;
        for (name, content) in renamed {
            files::place(working_folder, name, content.reader())?;
        }
        for name in awaited {
            let path = working_folder.join(name);
            if path.is_file() {
                fs::remove_file(path)?;
            }
        }
        Ok(())
    }
}

pub(super) fn fill_working_folder<'a>(
    cell: &mut Cell,
    placed: impl IntoIterator<Item = &'a (PathBuf, Blob)>,
) -> Result<()> {
    for (name, content) in placed {
        files::place(cell.working_folder()?, name, content.reader())
            .trying_to("fill a program's working folder")?;
    }
    Ok(())
}

/// A cell on loan. It goes back to its program if the case left nothing in it.
pub struct Lease<'a> {
    cell: Option<Cell>,
    memory_limit: u64,
    program: &'a Program,
}

impl Deref for Lease<'_> {
    type Target = Cell;

    fn deref(&self) -> &Cell {
        self.cell
            .as_ref()
            .expect("the cell is there until the lease ends")
    }
}

impl DerefMut for Lease<'_> {
    fn deref_mut(&mut self) -> &mut Cell {
        self.cell
            .as_mut()
            .expect("the cell is there until the lease ends")
    }
}

impl Drop for Lease<'_> {
    fn drop(&mut self) {
        if let Some(cell) = self.cell.take()
            && cell.is_clean()
        {
            let mut idle = self.program.idle.lock();
            idle.entry(self.memory_limit).or_default().push(cell);
        }
    }
}
