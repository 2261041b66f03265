//! `gradekit --help`, with the commands grouped by who uses them.

use clap::Command;

/// In columns.
pub const WIDEST: usize = 100;

const GROUPS: [(&str, &[&str]); 3] = [
    ("For students", &["run", "try", "stress", "add", "listen"]),
    ("For TAs", &["class", "similar", "audit", "report"]),
    (
        "For problem setters",
        &["init", "list", "gen", "regen", "infer", "verify"],
    ),
];
const REST: &str = "Other commands";

/// clap has one heading for all commands, so each group is rendered as a list of its own.
pub fn with_groups(gradekit: Command) -> Command {
    let mut rest: Vec<Command> = gradekit.get_subcommands().cloned().collect();
    let mut lists = String::new();
    for (heading, names) in GROUPS {
        let members = rest.extract_if(.., |it| names.contains(&it.get_name()));
        lists += &list(heading, members.collect());
    }
    lists += &list(REST, rest);
    let style = *gradekit.get_styles().get_header();
    gradekit.help_template(format!(
        "{{about-with-newline}}\n{{usage-heading}} {{usage}}\n\n{lists}\
         {style}Options:{style:#}\n{{options}}{{after-help}}"
    ))
}

fn list(heading: &'static str, commands: Vec<Command>) -> String {
    let mut group = Command::new("gradekit")
        .subcommands(commands)
        .subcommand_help_heading(heading)
        .disable_help_subcommand(true)
        .disable_help_flag(true)
        .max_term_width(WIDEST)
        .help_template("{all-args}");
    format!("{}\n", group.render_help().ansi())
}
