//! The parts of a family that are only data. Each field may be left empty.

pub type Texts = &'static [&'static str];

/// The texts by which a family's stack traces are read.
#[derive(Default)]
pub struct TraceSigns {
    pub stack_overflow: Texts,
    /// The start of a line that reports the death of a thread.
    pub dead_thread: Texts,
    /// In a frame of the standard library, whose file may be named like one of the program's.
    pub library_frame: Texts,
    /// In a frame that helps nobody, and is not shown.
    pub hidden_frame: Texts,
    /// The heading of a trace that lists the innermost call last, where others list it first.
    pub innermost_last: Texts,
    /// Stands before the exception that caused the one before it.
    pub cause: Texts,
    /// The start of a remark that the runtime puts under an exception's message.
    pub remark: Texts,
    /// The runtime's own common exceptions. A program can put its input into any other name.
    pub exceptions: Texts,
    /// In a line that complains of a file that is not there.
    pub missing_file: Texts,
    /// In such a complaint that does not say which file, though it has quotes.
    pub nameless_complaint: Texts,
    /// In a line of a compiler's output that reports an error.
    pub compile_error: Texts,
    /// In a frame of the compiler's own stack, which it prints after a syntax error.
    pub compiler_frame: Texts,
}

/// The names that a family's tools and habits give to the files of a project.
#[derive(Default)]
pub struct ProjectNames {
    /// Files and folders that tools download or generate. They are never the program.
    pub generated: Texts,
    /// Folders whose own folders are generated, though beginners save their work right in them.
    pub environments: Texts,
    /// Stems of files that test or set up the program.
    pub side_stems: Texts,
    /// How such stems start.
    pub side_prefixes: Texts,
    /// How such stems end.
    pub side_suffixes: Texts,
    /// Stems that mark the file that a program starts in.
    pub entry_stems: Texts,
    /// Stems of files that no program starts in.
    pub never_entry_stems: Texts,
    /// In code that runs only where its file is the program, and not where it is imported.
    pub start_guards: Texts,
}

/// How a family's toolchains are installed.
#[derive(Default)]
pub struct Tooling {
    pub locators: &'static [Locator],
    /// The starts of the variables by which its version managers choose a toolchain.
    pub selecting_variables: Texts,
    /// The files in the home folder by which they do.
    pub selecting_files: Texts,
    /// Programs that stand on `PATH` under a compiler's name, in front of the real one.
    pub wrappers: Texts,
    /// Runtimes that must come from the same installation as their compiler.
    pub paired_runtimes: Texts,
    /// Files that mark a folder as a virtual environment.
    pub environment_markers: Texts,
    /// Commands that a package's `build` and `run` scripts may count on.
    pub for_scripts: Texts,
}

/// How to ask a command, which may be a version manager's shim, where the real program is.
pub struct Locator {
    /// The command's name, without a version at its end.
    pub command: &'static str,
    /// With these it prints paths, one on a line. The first is the program or its installation,
    /// and any others are needed too.
    pub arguments: Texts,
    /// What stands in front of each path.
    pub label: &'static str,
    /// The question is slow, and only a script can be a shim for this command.
    pub only_for_scripts: bool,
}

impl Locator {
    /// One whose answer is bare paths.
    pub const fn new(command: &'static str, arguments: Texts) -> Self {
        Self {
            command,
            arguments,
            label: "",
            only_for_scripts: false,
        }
    }
}
