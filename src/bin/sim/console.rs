//! What we say beside the results. It all goes to standard error.

use std::fmt::Display;
use std::io::{self, IsTerminal, Write};
use std::time::{Duration, Instant};

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use indicatif::{ProgressBar, ProgressStyle};
use sim_engine::Observer;
use sim_io::format::{Format, Metadata, Notices, Target};
use sim_io::output::Output;
use sim_model::{Error, Result, refuse};

#[derive(Clone, Copy, Debug, Default, clap::Args)]
pub struct Console {
    /// Print no notes, only warnings and errors
    #[arg(short, long, conflicts_with = "verbose")]
    pub quiet: bool,
    /// Print more detail
    #[arg(short, long)]
    pub verbose: bool,
}

/// Whether `stream` is a terminal whose user wants colour.
pub fn wants_colour(stream: &impl IsTerminal) -> bool {
    stream.is_terminal() && std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty())
}

/// Writes results to standard output. Unlike `print!`, it doesn't panic when the reader has gone.
pub fn print(text: impl AsRef<[u8]>) -> Result<()> {
    let mut out = io::stdout().lock();
    out.write_all(text.as_ref())
        .and_then(|()| out.flush())
        .map_err(|error| Error::writing("standard output", error))
}

/// As [`print`], for a command that goes on when the reader has gone.
pub fn print_if_read(text: impl AsRef<[u8]>) -> Result<()> {
    match print(text) {
        Err(error) if error.is_broken_pipe() => Ok(()),
        printed => printed,
    }
}

/// Standard output may be a file on a network disk, which tells only now that it was full.
pub fn confirm_printing() -> Result<()> {
    sim_io::output::confirm_writes(io::stdout()).map_err(|error| Error::writing("standard output", error))
}

fn say(label: &str, colour: u8, message: impl Display) {
    let line = match label {
        "" => format!("{message}\n"),
        _ if wants_colour(&io::stderr()) => format!("\x1b[1;{colour}m{label}:\x1b[0m {message}\n"),
        _ => format!("{label}: {message}\n"),
    };
    to_stderr(&line);
}

/// With standard error gone there is nobody left to tell.
pub fn to_stderr(text: &str) {
    let _ = io::stderr().write_all(text.as_bytes());
}

/// The message, the faulty line with a mark under the place, and the help.
pub fn draw(error: &Error, in_colour: bool) -> String {
    let renderer = if in_colour { Renderer::styled() } else { Renderer::plain() };
    let snippet = error.location().map(|at| {
        Snippet::source(&at.excerpt)
            .line_start(at.line)
            .annotation(AnnotationKind::Primary.span(at.mark.clone()))
    });
    let fault = Level::ERROR.primary_title(error.to_string()).elements(snippet);
    let help = error.help().map(|help| Group::with_title(Level::HELP.secondary_title(help)));
    // One report would join the two with an empty gutter.
    [fault].into_iter().chain(help).map(|group| renderer.render(&[group]) + "\n").collect()
}

pub fn error(error: &Error) {
    to_stderr(&draw(error, wants_colour(&io::stderr())));
}

impl Console {
    pub fn note(self, message: impl Display) {
        if !self.quiet {
            say("note", 36, message);
        }
    }

    /// Even `-q` doesn't hide it.
    pub fn warn(self, message: impl Display) {
        say("warning", 33, message);
    }

    pub fn warn_all(self, messages: impl IntoIterator<Item = impl Display>) {
        for message in messages {
            self.warn(message);
        }
    }

    pub fn tell(self, notices: &Notices) {
        notices.notes.iter().for_each(|note| self.note(note));
        self.warn_all(&notices.warnings);
    }

    pub fn detail(self, message: impl Display) {
        if self.verbose {
            say("", 0, message);
        }
    }

    /// Whether a person is watching, who would like progress and a closing line.
    fn is_watched(self) -> bool {
        !self.quiet && io::stderr().is_terminal()
    }

    pub fn closing_line(self, message: impl Display) {
        if self.verbose || self.is_watched() {
            say("", 0, message);
        }
    }

    /// A bar that counts from `done` up to `total` of `unit`.
    pub fn progress(self, done: u64, total: u64, unit: &'static str) -> Progress {
        Progress { started: self.is_watched().then(Instant::now), first: done, total, unit, bar: None }
    }
}

/// A progress bar that appears once the work has lasted a second, and goes when it is dropped.
pub struct Progress {
    started: Option<Instant>,
    first: u64,
    total: u64,
    unit: &'static str,
    bar: Option<ProgressBar>,
}

impl Progress {
    pub fn set(&mut self, done: u64) {
        let Some(elapsed) = self.started.map(|started| started.elapsed()) else { return };
        if elapsed < Duration::from_secs(1) || done <= self.first {
            return;
        }
        let bar = self.bar.get_or_insert_with(|| {
            let style = ProgressStyle::with_template("[{wide_bar}] {pos}/{len} {msg}");
            ProgressBar::new(self.total)
                .with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()).progress_chars("=> "))
        });
        let left =
            elapsed.as_secs_f64() * self.total.saturating_sub(done) as f64 / (done - self.first) as f64;
        let left = indicatif::HumanDuration(Duration::from_secs(left.min(1e12).ceil() as u64));
        bar.set_position(done);
        bar.set_message(format!("{}, about {left} left", self.unit));
    }
}

impl Observer for Progress {
    fn progress(&mut self, generation: u64) {
        self.set(generation);
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        if let Some(bar) = &self.bar {
            bar.finish_and_clear();
        }
    }
}

/// Refuses to write a binary `target` to a terminal.
pub fn spare_terminal(output: &Output, target: Target, metadata: &Metadata) -> Result<()> {
    let is_binary = match target {
        Target::Grid(format, _) => format == Format::Npy || format.is_image() && !metadata.style.is_plain,
        Target::Png | Target::Gif => true,
    };
    if is_binary && output.is_terminal() {
        refuse!("a picture or an array would garble the terminal"; help: "give -o a file, or see `sim watch`");
    }
    Ok(())
}
