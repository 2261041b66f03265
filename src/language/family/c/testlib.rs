//! `testlib.h`, on which most checkers, validators and generators are built. Left alone, a compiler
//! spends three quarters of its time on that header.

use super::everything::{header_command, starts_with};
use crate::language::{SharedHeader, SourceFile, Staged};

const NAME: &str = "testlib.h";
/// The header defines hundreds of functions, and a program calls a few. With this flag GCC drops
/// the others before it optimises them.
const DROP_UNUSED: &str = "-fwhole-program";
/// Signs that a name is used from outside the one source file, which the flag would hide it from.
const OUTSIDE_USES: [&str; 4] = ["operator new", "operator delete", "extern", "asm"];
/// It makes a second inclusion do nothing.
const GUARD: &str = "#ifndef _TESTLIB_H_";

/// The header, in a program of one source file that has one copy of it.
fn header(staged: &Staged) -> Option<&SourceFile> {
    let mut copies = staged.files.iter().filter(|it| it.base_name() == NAME);
    let header = copies.next()?;
    (copies.next().is_none() && staged.units().count() == 1).then_some(header)
}

/// For GCC alone.
pub fn drop_unused_functions(staged: &mut Staged) {
    let mut others = staged.files.iter().filter(|it| it.base_name() != NAME);
    let is_used_outside = |it: &SourceFile| OUTSIDE_USES.iter().any(|sign| it.text.contains(sign));
    if header(staged).is_some() && !others.any(is_used_outside) {
        staged.compile.insert(1, DROP_UNUSED.to_owned());
    }
}

/// The header, compiled with the flags of `staged`, if that starts with it. GCC would find the
/// program's own copy first, so ours is included before the source.
pub fn precompiled(staged: &Staged) -> Option<SharedHeader> {
    let header = header(staged)?;
    let is_gcc = staged.compile.iter().any(|word| word == DROP_UNUSED);
    if !is_gcc || !header.text.contains(GUARD) || !staged.units().all(|it| starts_with(it, NAME)) {
        return None;
    }
    Some(SharedHeader {
        staged: Staged {
            files: vec![SourceFile::unit(NAME, &header.text)],
            compile: header_command(staged, NAME)?,
            library: None,
        },
        flag: "-include{folder}/testlib.h",
        is_wanted_singly: true,
    })
}
