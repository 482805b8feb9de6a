//! `sim random`: write a seeded starting grid.

use std::path::PathBuf;

use super::arguments::{self, RuleArguments};
use crate::console::Console;
use crate::error::{Result, refuse};
use crate::format::{self, Format, Output, Scene, Target, Writer};
use crate::grid::Grid;
use crate::random::{self, Dice, Odds};
use crate::rule::builtin;
use crate::study::cover::covering_grid;
use crate::system::interrupts::Interrupts;
use crate::view::picture::{self, PictureOptions};

#[derive(clap::Args)]
pub struct Arguments {
    /// How many rows
    #[arg(long, value_name = "N", value_parser = arguments::side())]
    rows: Option<usize>,
    /// How many columns
    #[arg(long, value_name = "N", value_parser = arguments::side())]
    cols: Option<usize>,
    /// Where the grid goes, or - for standard output
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    #[command(flatten)]
    rule: RuleArguments,
    /// The same seed gives the same grid [default: a new one, which is printed]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// The share of cells that aren't dead, from 0 to 1 [default: all states alike]
    #[arg(long, value_name = "D", value_parser = share, allow_negative_numbers = true)]
    density: Option<f64>,
    /// The output's format [default: by its extension, else matrix]
    #[arg(long, value_name = "F", ignore_case = true)]
    to: Option<Target>,
    /// Write a small grid whose first step meets every (state, sum) pair
    #[arg(long, conflicts_with_all = ["rows", "cols", "density"])]
    cover: bool,
    #[command(flatten)]
    console: Console,
}

fn share(text: &str) -> std::result::Result<f64, &'static str> {
    text.parse()
        .ok()
        .filter(|share| (0.0..=1.0).contains(share))
        .ok_or("give a share from 0 to 1, such as 0.3")
}

impl Arguments {
    pub fn run(&self, interrupts: &Interrupts) -> Result<()> {
        let target = self.to.or(Target::of(&self.output)).unwrap_or(Target::Text(Format::Matrix));
        let options = self.rule.options()?;
        let scene = options.new_scene(match target {
            Target::Text(Format::Matrix | Format::Rle) | Target::Png => builtin::ox,
            Target::Text(_) => builtin::life,
            Target::Gif => {
                refuse!("a GIF shows a run\nhelp: write a grid, then run it with `sim -i GRID -o OUT.gif`")
            }
        });
        if let Target::Text(format) = target {
            format::check_output(format, &scene)?.iter().for_each(|warning| self.console.warn(warning));
        }
        let output = Output::create(&self.output, interrupts)?;
        output.spare(&Vec::from_iter(&self.rule.file()))?;
        if self.cover {
            let (grid, pairs) = covering_grid(&scene.rule)?;
            save(output, target, &scene, &grid)?;
            let (rows, cols, rule) = (grid.rows, grid.cols, &scene.rule.name);
            self.console.note(format_args!(
                "the first step of this {rows} x {cols} grid meets all {pairs} (state, sum) pairs of {rule}"
            ));
            return Ok(());
        }
        let bound = options.bound();
        let (Some(rows), Some(cols)) =
            (self.rows.or(bound.map(|bound| bound.rows)), self.cols.or(bound.map(|bound| bound.cols)))
        else {
            refuse!("give --rows and --cols, or --cover");
        };
        let seed = self.seed.unwrap_or_else(random::fresh_seed);
        if self.seed.is_none() {
            // Even -q doesn't hide it: without it the grid can't be made again.
            Console::default().note(format_args!("seed {seed}"));
        }
        let (mut dice, odds) = (Dice::new(seed), Odds::new(scene.rule.table.states(), self.density));
        let Target::Text(format) = target else {
            return save(output, target, &scene, &dice.grid(odds, rows, cols)?);
        };
        output.reserve_for(format, &scene, rows, cols)?;
        let (mut row, mut progress) =
            (Grid::new(1, cols)?.cells, self.console.progress(0, rows as u64, "rows"));
        output.save(|out| {
            let mut writer = Writer::bounded(out, format, &scene, (rows, cols), 0)?;
            for done in 0..rows {
                dice.fill(odds, &mut row);
                writer.row(&row)?;
                progress.set(done as u64);
            }
            writer.finish()
        })
    }
}

fn save(output: Output, target: Target, scene: &Scene, grid: &Grid) -> Result<()> {
    match target {
        Target::Text(format) => output.save(|out| format::write_grid(out, format, scene, grid, 0)),
        Target::Png | Target::Gif => {
            output.write(|out| {
                picture::write_png(out, &output.name, &scene.rule, grid, PictureOptions::default())
            })?;
            output.commit()
        }
    }
}
