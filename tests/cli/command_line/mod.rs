//! What the command makes of its arguments and of the environment that it starts in.

mod bad_usage;
mod help;
mod launchers;
mod unused_options;
