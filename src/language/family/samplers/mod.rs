//! The samplers of the families that have one.

/// Code that runs inside a program and writes down its stack, a hundred times in a second of CPU
/// time. Then it ends the program.
#[derive(Clone, Copy)]
pub struct Sampler {
    /// The name that its source gets.
    pub file: &'static str,
    pub source: &'static str,
    pub attachment: Attachment,
}

/// How a sampler gets into a program.
#[derive(Clone, Copy)]
pub enum Attachment {
    /// It is compiled with the program, under these flags. Its frames are addresses, and the
    /// command `resolver` gives their lines when the program is named after it.
    Linked {
        flags: &'static [&'static str],
        resolver: &'static [&'static str],
    },
    /// It lies in the working folder, and is named after `options`, before the last word of the
    /// run command. That word must be `start`.
    Loaded {
        options: &'static [&'static str],
        start: &'static str,
    },
}

pub const NATIVE: Sampler = Sampler {
    file: "gradekit_sampler.c",
    source: include_str!("sampler.c"),
    attachment: Attachment::Linked {
        // Some releases of addr2line mix up the files of DWARF 5.
        flags: &["-gdwarf-4", "-no-pie"],
        resolver: &["addr2line", "--addresses", "--inlines", "--exe"],
    },
};

pub const JVM: Sampler = Sampler {
    file: "GradekitSampler.java",
    source: include_str!("GradekitSampler.java"),
    attachment: Attachment::Loaded {
        // The later tiers take the safepoints out of counted loops.
        options: &["-XX:TieredStopAtLevel=1"],
        start: "{main_class}",
    },
};

pub const PYTHON: Sampler = Sampler {
    file: "gradekit_sampler.py",
    source: include_str!("sampler.py"),
    attachment: Attachment::Loaded {
        options: &[],
        start: "{entry}",
    },
};

pub const NODE: Sampler = Sampler {
    file: "gradekit_sampler.cjs",
    source: include_str!("sampler.cjs"),
    attachment: Attachment::Loaded {
        options: &["--require"],
        start: "{entry}",
    },
};
