//! Takes over the terminal, and gives it back on every way out.

use std::io::{self, Write};

use crossterm::{cursor, execute, style, terminal};
use nix::sys::signal::{Signal, raise};

use crate::system::interrupts::{Guard, Interrupts};

pub struct Screen {
    _on_signal: Guard,
}

fn take_over() -> io::Result<()> {
    terminal::enable_raw_mode()?;
    execute!(io::stdout(), terminal::EnterAlternateScreen, terminal::DisableLineWrap, cursor::Hide)
}

/// If this fails, the terminal has gone.
fn give_back(out: &mut impl Write) {
    let _ = terminal::disable_raw_mode();
    let _ = execute!(
        out,
        style::ResetColor,
        terminal::EnableLineWrap,
        cursor::Show,
        terminal::LeaveAlternateScreen
    );
}

impl Screen {
    pub fn open(interrupts: &Interrupts) -> io::Result<Screen> {
        let ((), _on_signal) = interrupts.guarded(|| {
            let restore = || {
                let mut out = io::stdout().lock();
                give_back(&mut out);
                // Keeping the lock stops the main thread from drawing again.
                std::mem::forget(out);
            };
            take_over().map(|()| ((), restore))
        })?;
        let report_panic = std::panic::take_hook();
        std::panic::set_hook(Box::new(move |panic| {
            give_back(&mut io::stdout());
            report_panic(panic);
        }));
        Ok(Screen { _on_signal })
    }

    /// In raw mode Ctrl-Z is only a key, so this does what the terminal would have.
    pub fn suspend(&self) -> io::Result<()> {
        give_back(&mut io::stdout());
        raise(Signal::SIGTSTP)?;
        take_over()
    }
}

impl Drop for Screen {
    fn drop(&mut self) {
        give_back(&mut io::stdout());
    }
}
