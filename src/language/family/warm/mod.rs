//! The servers that keep a runtime warm, for the families that have one.
//!
//! A server is named before the last word of the run command, and talks on its standard streams.
//! A message is a line with a number of bytes, and then those bytes.
//!
//! 1. The server sends an empty message once it is ready.
//! 2. It gets an input as a message, and runs the program on it from the start.
//! 3. It sends the output as a message, or the line `-` if the program did not end well.
//!
//! It exits where one run could affect the next, as when a file or a thread is left behind.

/// Code that runs a program on one input after another, in a runtime that starts only once.
#[derive(Debug, Clone, Copy)]
pub struct WarmServer {
    /// The name that its source gets in the working folder.
    pub file: &'static str,
    pub source: &'static str,
    /// For the runtime.
    pub options: &'static [&'static str],
    /// The last word of the run commands that it suits.
    pub start: &'static str,
    /// A search with fewer inputs is over before the server's own start has paid off.
    pub pays_after_inputs: usize,
}

pub const JVM: WarmServer = WarmServer {
    file: "GradekitWarm.java",
    source: include_str!("GradekitWarm.java"),
    // A class that is loaded for one small input is gone before the later tiers have compiled it.
    options: &["-XX:TieredStopAtLevel=1"],
    start: "{main_class}",
    pays_after_inputs: 32,
};

pub const PYTHON: WarmServer = WarmServer {
    file: "gradekit_warm.py",
    source: include_str!("warm.py"),
    options: &[],
    start: "{entry}",
    pays_after_inputs: 4,
};
