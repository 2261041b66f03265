//! Running a program with a sampler inside it. That never decides a verdict.

use super::names::Names;
use super::{Builder, Call, Program, with_debug_flags};
use crate::error::{Context, Result};
use crate::files::{self, Blob};
use crate::language::family::samplers::{Attachment, Sampler};
use crate::language::sampling::{SAMPLES_FILE, Sample, read_samples, sampled_addresses};
use crate::language::{Languages, SourceFile};
use crate::model::{Limits, MB};
use crate::submission::Sources;

/// Far more than a sampler or a resolver writes.
const MOST_READ: u64 = 4 * MB;

impl Builder {
    /// `program`, which was built from `sources`, with `sampler` inside it.
    pub fn with_sampler(
        &self,
        program: &Program,
        sources: &Sources,
        sampler: Sampler,
        languages: &Languages,
    ) -> Option<Program> {
        match sampler.attachment {
            Attachment::Linked { flags, .. } => {
                let mut sources = sources.clone();
                let own = SourceFile::unit(sampler.file, sampler.source);
                sources.files.push(own);
                let submission = with_debug_flags(&sources, program.language.as_ref()?, flags);
                self.build(&submission, languages).ok()
            }
            Attachment::Loaded { options, .. } => {
                program.started_by(sampler.file, sampler.source, options)
            }
        }
    }

    /// Runs a program that has `sampler` inside it. Its frames name files as they were staged.
    pub fn take_samples(
        &self,
        program: &Program,
        sampler: Sampler,
        limits: Limits,
        call: &Call<'_>,
    ) -> Result<Vec<Sample>> {
        let Some(mut cell) = program.run_once(self, limits, call)?.cell else {
            return Ok(Vec::new());
        };
        let Some(file) = files::open_left_behind(cell.working_folder()?, SAMPLES_FILE.as_ref())
        else {
            return Ok(Vec::new());
        };
        let written = text_of(&Blob::from_file(file).trying_to("read samples")?)?;
        drop(cell);

        let mut resolved = String::new();
        if let Attachment::Linked { resolver, .. } = sampler.attachment {
            let resolver = self.watched(program.variant(), resolver[0], &resolver[1..])?;
            let call = Call {
                stdin: sampled_addresses(&written).into_bytes().into(),
                ..Call::default()
            };
            resolved = text_of(&resolver.run(self, super::compile::LIMITS, call)?.stdout)?;
        }
        let without_our_folders = |text: &str| Names::default().restore(text);
        Ok(read_samples(
            &without_our_folders(&written),
            &without_our_folders(&resolved),
        ))
    }
}

fn text_of(content: &Blob) -> Result<String> {
    let bytes = content.head(MOST_READ).trying_to("read samples")?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}
