//! Compiling many Java programs in one JVM, which takes longer to start than most do to compile.
//!
//! In the request and the answer, each list and each text follows its length, which is a 32-bit
//! big-endian number.

use std::path::PathBuf;

use crate::language::{BatchCompiler, CLASSES, CompiledFiles, SourceFile, Staged};

const FILE_NAME: &str = "BatchCompiler.java";

/// What does the work of the command `compile` for many programs, if anything does.
pub fn compiler_for(compile: &[String]) -> Option<BatchCompiler> {
    if compile.first()? != "javac" {
        return None;
    }
    let jvm_flags = compile.iter().filter_map(|word| word.strip_prefix("-J"));
    Some(BatchCompiler {
        source: SourceFile::unit(FILE_NAME, include_str!("BatchCompiler.java")),
        arguments: jvm_flags.chain([FILE_NAME]).map(str::to_owned).collect(),
        write_request,
        read_answer,
    })
}

fn write_request(programs: &[&Staged]) -> Vec<u8> {
    let mut request = Vec::new();
    write_length(&mut request, programs.len());
    for program in programs {
        write_length(&mut request, program.units().count());
        for file in program.units() {
            for text in [file.base_name(), &file.text] {
                write_length(&mut request, text.len());
                request.extend(text.as_bytes());
            }
        }
    }
    request
}

fn write_length(request: &mut Vec<u8>, length: usize) {
    request.extend((length as u32).to_be_bytes());
}

fn read_answer(mut answer: &[u8]) -> Vec<CompiledFiles> {
    let mut programs = Vec::new();
    while let Some(classes) = read_classes(&mut answer) {
        programs.push(classes);
    }
    programs
}

fn read_classes(answer: &mut &[u8]) -> Option<CompiledFiles> {
    let mut classes = Vec::new();
    for _ in 0..read_length(answer)? {
        let name = str::from_utf8(read_bytes(answer)?).ok()?.replace('.', "/");
        let path = PathBuf::from(format!("{CLASSES}/{name}.class"));
        classes.push((path, read_bytes(answer)?.to_vec()));
    }
    Some(classes)
}

fn read_bytes<'a>(answer: &mut &'a [u8]) -> Option<&'a [u8]> {
    let length = read_length(answer)?;
    answer.split_off(..length)
}

fn read_length(answer: &mut &[u8]) -> Option<usize> {
    Some(u32::from_be_bytes(answer.split_off(..4)?.try_into().ok()?) as usize)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_answer_that_is_cut_short_gives_only_its_whole_programs() {
        let one = b"\0\0\0\x01\0\0\0\x03a.B\0\0\0\x02xy";
        let answer = [&b"\0\0\0\0"[..], one, &one[..one.len() - 1]].concat();
        let class = ("compiled-classes/a/B.class".into(), b"xy".to_vec());
        assert_eq!(read_answer(&answer), [vec![], vec![class]]);
    }
}
