//! `docs/commands.md`, written from the same definitions as `--help`.

use clap::{Arg, Command, CommandFactory};

use super::Arguments;
use crate::workspace::COMMON_OPTIONS;

const INTRODUCTION: &str = "\
<!-- Generated from the definitions of the flags by `npm run generate`. Do not edit. -->

# Commands

Run a command as `npx artk-autogen <command>`. Each but `lsp` is a [library function](api.md) too. The exit status is 0 if all is
well, 1 for findings, 2 for wrong use or set-up, and 3 if the app or the service cannot be reached; see
[error codes](errors.md). Progress goes to standard error. Colour follows the terminal, `NO_COLOR` and `FORCE_COLOR`.
A default such as `verify.workers` is a [setting](configuration.md).
";

#[test]
fn the_page_is_current() {
    let commands = commands(&Arguments::command(), "");
    let row = |(name, command): &(String, Command)| {
        format!("| [`{name}`](#{}) | {} |\n", name.replace(' ', "-"), about(command))
    };
    let overview: String = commands.iter().map(row).collect();
    let mut root = Arguments::command();
    root.build();
    let common = flags(root.find_subcommand("init").unwrap().get_arguments().filter(|arg| is_common(arg)));
    let shared = shared_flags(&commands);
    let sections: String = commands.iter().map(|(name, command)| section(name, command, &shared)).collect();
    let shared = flags(shared.iter());
    let page = format!(
        "{INTRODUCTION}\n| command | does |\n|---|---|\n{overview}\nEvery command takes these:\n\n{common}\n\
         ## Shared flags\n\n{shared}{sections}"
    );
    crate::testing::assert_file_is_current("docs/commands.md", &page);
}

#[test]
fn every_command_has_an_example_and_the_common_flags() {
    for (name, command) in commands(&Arguments::command(), "") {
        assert!(examples(&command).contains(&format!("artk-autogen {name}")), "`{name}` has no example");
        let common: Vec<_> = command.get_arguments().filter(|arg| is_common(arg)).filter_map(Arg::get_long).collect();
        assert_eq!(common, ["root", "config"], "of `{name}`");
    }
}

/// The commands that can be run, each with its whole name.
fn commands(parent: &Command, prefix: &str) -> Vec<(String, Command)> {
    let with_children = |command: &Command| {
        let name = format!("{prefix}{}", command.get_name());
        if command.has_subcommands() { commands(command, &format!("{name} ")) } else { vec![(name, command.clone())] }
    };
    parent.get_subcommands().flat_map(with_children).collect()
}

fn own_flags(command: &Command) -> Vec<Arg> {
    let mut built = command.clone().disable_help_flag(true);
    built.build();
    built.get_arguments().filter(|arg| !is_common(arg)).cloned().collect()
}

/// Those that mean the same in three commands or more.
fn shared_flags(commands: &[(String, Command)]) -> Vec<Arg> {
    let all: Vec<Arg> = commands.iter().flat_map(|(_, command)| own_flags(command)).collect();
    let is_third_use =
        |&(at, arg): &(usize, &Arg)| all[..at].iter().filter(|other| flag(other) == flag(arg)).count() == 2;
    let is_named = |arg: &&Arg| !arg.is_positional();
    all.iter().enumerate().filter(is_third_use).map(|(_, arg)| arg).filter(is_named).cloned().collect()
}

fn section(name: &str, command: &Command, shared: &[Arg]) -> String {
    let is_shared = |arg: &Arg| shared.iter().any(|other| flag(other) == flag(arg));
    let (shared, own): (Vec<_>, Vec<_>) = own_flags(command).into_iter().partition(is_shared);
    let names: Vec<_> = shared.iter().filter_map(Arg::get_long).map(|long| format!("`--{long}`")).collect();
    let also =
        if names.is_empty() { String::new() } else { format!("\n[Shared](#shared-flags): {}.\n", names.join(", ")) };
    format!("\n## `{name}`\n\n```sh\n{}```\n\n{}{also}", examples(command), flags(own.iter()))
}

fn about(command: &Command) -> String {
    command.get_about().map(ToString::to_string).unwrap_or_default()
}

fn examples(command: &Command) -> String {
    let text = command.get_after_help().map(ToString::to_string).unwrap_or_default();
    text.lines().filter_map(|line| line.strip_prefix("  ")).map(|line| format!("npx {line}\n")).collect()
}

fn is_common(arg: &Arg) -> bool {
    arg.get_help_heading() == Some(COMMON_OPTIONS)
}

fn flags<'a>(args: impl Iterator<Item = &'a Arg>) -> String {
    let rows: String = args.map(flag).collect();
    format!("| argument | meaning |\n|---|---|\n{rows}")
}

fn flag(arg: &Arg) -> String {
    let short = arg.get_short().map(|short| format!("`-{short}`, ")).unwrap_or_default();
    let aliases: String = arg.get_visible_aliases().iter().flatten().map(|alias| format!(", `--{alias}`")).collect();
    let help = arg.get_help().map(ToString::to_string).unwrap_or_default();
    let values: Vec<_> = arg.get_possible_values().iter().map(|value| format!("`{}`", value.get_name())).collect();
    let is_choice = arg.get_action().takes_values() && !values.is_empty() && !arg.is_hide_possible_values_set();
    let choices = if is_choice { format!(" (one of {})", values.join(", ")) } else { String::new() };
    format!("| {short}`{arg}`{aliases} | {help}{choices} |\n")
}
