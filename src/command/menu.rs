//! `sim menu`: generate, display, load, advance and save boards from a menu.

use std::ffi::OsString;
use std::io::{self, BufRead, Read};
use std::os::unix::ffi::OsStringExt;
use std::path::PathBuf;

use crate::console::print;
use crate::error::{Error, Result, refuse};
use crate::format::{self, Format, Output, ReadOptions, Scene, Source, Target, USUAL_DISPLAY};
use crate::game::Game;
use crate::random::{self, Dice, Odds};
use crate::rule::builtin;
use crate::system::interrupts::Interrupts;
use crate::wording::{path_name, quoted};

const OPTIONS: &str = "\nOptions:\n1 - Generate a random board\n2 - Display board\n3 - Load initial board from file\n4 - Quit\n";
const BOARD_OPTIONS: &str = "5 - Advance\n6 - Save current board\n";
const CHANCE_OF_LIFE: f64 = 0.3;

#[derive(clap::Args)]
pub struct Arguments {
    /// The same seed gives the same boards
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
}

struct Menu<'a> {
    game: Option<Game>,
    dice: Dice,
    interrupts: &'a Interrupts,
}

impl Arguments {
    pub fn run(&self, interrupts: &Interrupts) -> Result<()> {
        let mut menu =
            Menu { game: None, dice: Dice::new(self.seed.unwrap_or_else(random::fresh_seed)), interrupts };
        print("Welcome to the Game of Life!\n")?;
        loop {
            let more = if menu.game.is_some() { BOARD_OPTIONS } else { "" };
            let Some(choice) = ask(&format!("{OPTIONS}{more}Your choice: "))?.filter(|choice| choice != b"4")
            else {
                return print("Goodbye!\n");
            };
            match menu.act(&choice) {
                Err(error @ (Error::Refused(_) | Error::Failed(_))) => print(format!("{error}\n"))?,
                other => other?,
            }
        }
    }
}

/// The trimmed answer, or `None` at the end of input.
fn ask(prompt: &str) -> Result<Option<Vec<u8>>> {
    const LONGEST_ANSWER: u64 = 1 << 16;
    print(prompt)?;
    let mut line = Vec::new();
    let read = io::stdin().lock().take(LONGEST_ANSWER).read_until(b'\n', &mut line);
    if read.map_err(|error| Error::Failed(format!("can't read standard input: {error}")))? == 0 {
        return print("\n").map(|()| None);
    }
    Ok(Some(line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&line).trim_ascii().to_vec()))
}

fn ask_for_file() -> Result<Option<PathBuf>> {
    match ask("Filename? ")? {
        Some(name) if name.is_empty() || name == b"-" => refuse!("That is not a file name."),
        name => Ok(name.map(|name| OsString::from_vec(name).into())),
    }
}

impl Menu<'_> {
    fn act(&mut self, choice: &[u8]) -> Result<()> {
        match (choice, &mut self.game) {
            (b"1", _) => self.generate(),
            (b"3", _) => self.load(),
            (b"2" | b"5" | b"6", None) => refuse!("There is no board yet. Generate or load one first."),
            (b"2", Some(game)) => display(game),
            (b"5", Some(game)) => advance(game),
            (b"6", Some(game)) => save(game, self.interrupts),
            _ => refuse!("{} is not one of the options.", quoted(choice)),
        }
    }

    fn generate(&mut self) -> Result<()> {
        let (rows, cols) = (self.dice.between(5, 20), self.dice.between(10, 40));
        let grid = self.dice.grid(Odds::new(2, Some(CHANCE_OF_LIFE)), rows, cols)?;
        let scene = Scene { display: Some(USUAL_DISPLAY), ..Scene::new(Format::Board, builtin::life()) };
        self.game = Some(Game::new(scene, grid, None)?);
        print(format!("A {rows}x{cols} board was generated.\n"))
    }

    fn load(&mut self) -> Result<()> {
        let Some(path) = ask_for_file()? else { return Ok(()) };
        let input = Source::open(&path)?.read(&ReadOptions::default())?;
        input
            .remarks
            .notes
            .iter()
            .chain(&input.remarks.warnings)
            .try_for_each(|remark| print(format!("{remark}\n")))?;
        let mut game = Game::new(input.scene, input.cells, None)?;
        game.scene.display = game.scene.display.or(game.symbols().try_into().ok());
        display(self.game.insert(game))
    }
}

fn advance(game: &mut Game) -> Result<()> {
    if game.touches_its_box() {
        print("The pattern touches the edge of its box, beyond which cells stay dead.\n")?;
    }
    game.advance()?;
    display(game)
}

fn display(game: &Game) -> Result<()> {
    print(game.grid.spelled(&game.scene.display.map_or_else(|| game.symbols(), Vec::from)))
}

fn save(game: &Game, interrupts: &Interrupts) -> Result<()> {
    if game.scene.rule.table.states() > 2 {
        refuse!("A board file holds two states, and the rule {} has more.", game.scene.rule.name);
    }
    let Some(path) = ask_for_file()? else { return Ok(()) };
    let name = path_name(&path);
    if Target::of(&path).is_some() {
        refuse!("The extension of {name} names another format, and the menu saves boards.");
    } else if path.is_file() {
        let answer =
            ask(&format!("{name} exists. Replace it? (y/n) "))?.unwrap_or_default().to_ascii_lowercase();
        if answer != b"y" && answer != b"yes" {
            return print("The board was not saved.\n");
        }
    }
    Output::create(&path, interrupts)?
        .synced()
        .save(|out| format::write_grid(out, Format::Board, &game.scene, &game.grid, 0))?;
    print(format!("The board was saved to {name}.\n"))
}
