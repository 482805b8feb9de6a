//! `sim random`: write a seeded starting grid.

use std::path::PathBuf;

use sim_io::format::{self, Format, Metadata, ReadOptions, Separator, Target, Writer};
use sim_io::output::{Output, Outputs};
use sim_io::picture::{self, PictureOptions};
use sim_io::rule::builtin;
use sim_lab::cover::Cover;
use sim_model::grid::Grid;
use sim_model::grid::random::{self, Odds, Rng};
use sim_model::{Cancel, Result, Topology, refuse};

use super::arguments::{self, RuleArguments};
use crate::console::{self, Console};
use crate::no_effect;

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
    #[arg(long, value_name = "F", ignore_case = true, value_parser = arguments::target())]
    to: Option<Target>,
    /// What stands between a matrix's cells in the output [default: none, or as .csv and .tsv say]
    #[arg(long, value_name = "S", ignore_case = true, value_parser = arguments::separator())]
    separator: Option<Separator>,
    /// Write a grid whose first step meets every (state, sum) pair, or as many as fit in --rows and --cols
    #[arg(long, conflicts_with = "density")]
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
    pub fn run(&self, cancel: &Cancel) -> Result<()> {
        let target = Target::choose(&self.output, self.to, self.separator, Format::Matrix);
        let options = ReadOptions { rows: self.rows, cols: self.cols, ..self.rule.options(None)? };
        let is_soup = options.topology == Some(Topology::Plane) && !self.cover;
        let mut metadata = options.new_metadata(match target {
            Target::Grid(Format::Matrix | Format::Rle | Format::Npy, _) | Target::Png if !is_soup => {
                builtin::ox
            }
            Target::Grid(..) | Target::Png => builtin::life,
            Target::Gif => {
                refuse!("a GIF shows a run"; help: "write a grid, then run it with `sim -i GRID -o OUT.gif`")
            }
        })?;
        if let Target::Grid(format, separator) = target {
            metadata.format = format;
            metadata.style.separator = separator;
            self.console.warn_all(format::check_output(format, &metadata)?);
        }
        if let Some(warning) = target.misnamed(&self.output).filter(|_| self.to.is_none()) {
            self.console.warn(warning);
        }
        self.warn_of_unused_options(&options, &metadata, target);
        let mut outputs = Outputs::new(cancel);
        outputs.protect(&metadata.rule.file);
        let mut output = outputs.create(&self.output)?;
        console::spare_terminal(&output, target, &metadata)?;
        let [rows, cols] = options.sides();
        let size = rows.zip(cols);
        size.map_or(Ok(()), |(rows, cols)| {
            metadata.rule.check_grid(metadata.topology.as_bounded(), rows, cols)
        })?;
        if self.cover && (size.is_some() || self.rows.or(self.cols).is_none()) {
            return self.save_cover(output, target, &metadata, size);
        }
        let Some((rows, cols)) = size else { refuse!("give --rows and --cols, or --cover") };
        let is_pattern = target.format().is_some_and(Format::is_pattern);
        let has_both_sides = options.bound().is_some_and(|bound| bound.topology().is_bounded());
        if is_pattern && options.topology.is_none() && !has_both_sides {
            self.console.note(format_args!(
                "the grid is walled in, with {} edges; --edges unbounded puts it on the infinite plane",
                metadata.topology.name()
            ));
        } else if is_soup && !is_pattern && target != Target::Png {
            self.console
                .note("this format has a fixed size; write .rle, or run it with --edges unbounded too");
        }
        let seed = self.seed.unwrap_or_else(random::fresh_seed);
        if self.seed.is_none() {
            // Even -q doesn't hide it: without it the grid can't be made again.
            Console::default().note(format_args!("seed {seed}"));
        }
        let (mut rng, odds) = (Rng::new(seed), Odds::new(metadata.rule.transition.states(), self.density));
        let (Some(format), true) = (target.format(), metadata.topology.is_bounded()) else {
            return save(output, target, &metadata, &rng.grid(odds, rows, cols)?);
        };
        format::reserve(&mut output, format, &metadata, (rows, cols))?;
        let (mut row, mut progress) =
            (Grid::new(1, cols)?.into_cells(), self.console.progress(0, rows as u64, "rows"));
        output.save(|out| {
            let mut writer = Writer::bounded(out, format, &metadata, (rows, cols), 0)?;
            for done in 0..rows {
                rng.fill(odds, &mut row);
                writer.row(&row)?;
                progress.set(done as u64);
            }
            writer.finish()
        })
    }

    fn warn_of_unused_options(&self, options: &ReadOptions, metadata: &Metadata, target: Target) {
        let mut unused = no_effect::in_reading(options, metadata, None);
        unused.extend(no_effect::of_separator(self.separator, target));
        unused.extend(no_effect::of_edges(options.topology, target));
        if options.symbols.is_some() && target == Target::Png {
            unused.push(no_effect::warning("--symbols", "a picture has none"));
        }
        if self.seed.is_some() && self.cover {
            unused.push(no_effect::warning("--seed", "a covering grid is always the same"));
        }
        self.console.warn_all(unused);
    }

    fn save_cover(
        &self,
        output: Output,
        target: Target,
        metadata: &Metadata,
        size: Option<(usize, usize)>,
    ) -> Result<()> {
        let rule = &metadata.rule;
        let Cover { grid, met, entries } =
            size.map_or_else(|| Cover::complete(rule), |(rows, cols)| Cover::sized(rule, rows, cols))?;
        save(output, target, metadata, &grid)?;
        let share = if met == entries { "all".into() } else { format!("{met} of the") };
        let kind =
            if rule.transition.radius() == 1 { "(state, sum) pairs" } else { "(state, sum, outer) triples" };
        let (rows, cols, rule) = (grid.rows(), grid.cols(), &rule.name);
        self.console.note(format_args!(
            "the first step of this {rows} x {cols} grid meets {share} {entries} {kind} of {rule}"
        ));
        Ok(())
    }
}

fn save(output: Output, target: Target, metadata: &Metadata, grid: &Grid) -> Result<()> {
    match target {
        Target::Grid(format, _) => output.save(|out| format::write_grid(out, format, metadata, grid, 0)),
        Target::Png | Target::Gif => {
            output.save(|out| picture::write_png(out, &metadata.rule, grid, PictureOptions::default()))
        }
    }
}
