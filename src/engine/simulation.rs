//! A grid on its way through the generations, whether bounded or infinite.

use std::fmt;
use std::io::{self, Write};
use std::sync::{Arc, OnceLock};

use sim_io::format::{
    self, About, Cells, Format, Input, Metadata, Notices, ReadOptions, Separator, Source, Target,
};
use sim_io::output::Output;
use sim_io::picture::{self, PictureOptions};
use sim_io::rule::Rule;
use sim_model::grid::Grid;
use sim_model::{Cancel, Error, Result, refuse};
use sim_worker::protocol::CountSchedule;
use sim_worker::trace::Activity;

use crate::bands::bounded::Bounded;
use crate::bands::{Settings, Statistics};
use crate::stopwatch::{Phase, Stopwatch};
use crate::tiles::Plane;

/// A grid, its rule, and the workers that step it. Dropping it ends the workers.
pub struct Simulation {
    metadata: Metadata,
    pub(crate) settings: Settings,
    domain: Domain,
    generation: u64,
    pub(crate) notices: Notices,
    /// Of the input's text, if that came for free.
    pub(crate) fingerprint: Option<u128>,
    pub(crate) stopwatch: Stopwatch,
    /// One copy of the rule and the comments, for all the grids that a library's caller takes.
    pub(crate) shared: OnceLock<(Arc<Rule>, Arc<About>)>,
}

enum Domain {
    Bounded(Box<Bounded>),
    Infinite(Box<Plane>),
}

impl Simulation {
    /// How many generations it has been stepped.
    pub fn generation(&self) -> u64 {
        self.generation
    }

    /// How many cells are in each state, by state number. On the infinite plane, state 0 counts as none.
    pub fn populations(&mut self) -> Result<Vec<u64>> {
        match &mut self.domain {
            Domain::Bounded(bands) => bands.populations(),
            Domain::Infinite(plane) => plane.populations(),
        }
    }
}

impl Simulation {
    /// A copy of the whole grid, or on the infinite plane of the live cells' bounding box.
    pub fn cells(&mut self) -> Result<Grid> {
        match &mut self.domain {
            Domain::Bounded(bands) => bands.grid(),
            Domain::Infinite(plane) => plane.grid(),
        }
        .map_err(Error::midway)
    }

    /// Starts on cells that are in memory.
    pub fn start(metadata: Metadata, cells: Cells, settings: Settings) -> Result<Simulation> {
        let mut stopwatch = Stopwatch::start(settings.most_spans());
        let domain = Domain::start(&metadata, None, cells, &settings, &mut stopwatch)?;
        let domain = domain.ok_or_else(|| Error::failed("the cells are in a file that isn't open"))?;
        Ok(Simulation::of(metadata, settings, domain, stopwatch))
    }

    /// As `start`, for a bounded grid whose cells are only lent.
    pub(crate) fn start_bounded(
        metadata: Metadata,
        size: (usize, usize),
        cells: &[u8],
        settings: Settings,
    ) -> Result<Simulation> {
        let stopwatch = Stopwatch::start(settings.most_spans());
        let mut bands = Bounded::start(&metadata, size, &settings)?;
        bands.workers.put(0, cells)?;
        Ok(Simulation::of(metadata, settings, Domain::Bounded(bands.into()), stopwatch))
    }

    fn of(metadata: Metadata, settings: Settings, domain: Domain, stopwatch: Stopwatch) -> Simulation {
        let notices = Notices::default();
        let shared = OnceLock::new();
        Simulation {
            metadata,
            settings,
            domain,
            generation: 0,
            notices,
            fingerprint: None,
            stopwatch,
            shared,
        }
    }

    /// Another simulation at the same generation, which `cancel` ends.
    pub fn duplicate(&mut self, cancel: &Cancel) -> Result<Simulation> {
        let (metadata, generation) = (self.metadata.clone(), self.generation);
        let settings = Settings { cancel: cancel.clone(), ..self.settings.clone() };
        let Domain::Infinite(plane) = &mut self.domain else {
            return Ok(Simulation {
                generation,
                ..Simulation::start(metadata, Cells::Grid(self.cells()?), settings)?
            });
        };
        let plane = Plane::start(&metadata, Cells::Sparse(plane.pattern()?.clone()), generation, &settings)?;
        Ok(Simulation {
            generation,
            ..Simulation::of(metadata, settings, Domain::Infinite(plane.into()), Stopwatch::start(0))
        })
    }

    /// Fills `cells` with a bounded grid, which has that many.
    pub fn copy_into(&mut self, mut cells: &mut [u8]) -> Result<()> {
        let Domain::Bounded(bands) = &mut self.domain else { return Ok(()) };
        let copied = bands.workers.stream(|rows| cells.write_all(rows));
        copied.map_err(|error| Error::writing("the array", error))
    }

    /// Starts on a file. The workers read it themselves if its rows seem to have one length, and if they
    /// find otherwise it is parsed here. `vet` can refuse it before any worker starts.
    pub fn read(
        source: &Source,
        options: &ReadOptions,
        settings: Settings,
        vet: &mut dyn FnMut(&Input<Cells>) -> Result<()>,
    ) -> Result<Simulation> {
        let mut stopwatch = Stopwatch::start(settings.most_spans());
        let mut guess = source.probe(options);
        loop {
            // A guess is never the reason for a refusal: the parser may have an earlier one.
            let input = match guess.take().filter(|guess| vet(guess).is_ok()) {
                Some(guess) => guess,
                None => source.read_cells(options).and_then(|input| vet(&input).map(|()| input))?,
            };
            stopwatch.charge(Phase::Read);
            let Input { metadata, cells, notices, fingerprint, .. } = input;
            if let Some(domain) = Domain::start(&metadata, Some(source), cells, &settings, &mut stopwatch)? {
                return Ok(Simulation {
                    notices,
                    fingerprint,
                    ..Simulation::of(metadata, settings, domain, stopwatch)
                });
            }
        }
    }

    /// Replaces the cells with those of a file that this run wrote at `generation`.
    pub(crate) fn restore(&mut self, source: &Source, format: Format, generation: u64) -> Result<()> {
        let options = ReadOptions::like(&self.metadata, Some(format));
        let mut guess = source.probe(&options);
        loop {
            let Input { metadata, cells, .. } =
                guess.take().map_or_else(|| source.read_cells(&options), Ok)?;
            let expected = self.metadata.generation.saturating_add(generation);
            if format == Format::Rle && metadata.generation != expected {
                refuse!("{} holds generation {}, not {expected}", source.name, metadata.generation);
            }
            self.generation = generation;
            let Domain::Bounded(bands) = &mut self.domain else {
                self.domain =
                    Domain::Infinite(Plane::start(&self.metadata, cells, generation, &self.settings)?.into());
                return Ok(());
            };
            if bands.load(Some(source), cells)? {
                return Ok(());
            }
        }
    }

    pub fn metadata(&self) -> &Metadata {
        &self.metadata
    }

    /// The rows and columns of a bounded grid.
    pub fn size(&self) -> Option<(usize, usize)> {
        if let Domain::Bounded(bands) = &self.domain { Some(bands.size()) } else { None }
    }

    /// The infinite grid, if it is one.
    pub fn plane(&mut self) -> Option<&mut Plane> {
        if let Domain::Infinite(plane) = &mut self.domain { Some(plane) } else { None }
    }

    /// What the user has yet to hear.
    pub fn take_notices(&mut self) -> Notices {
        self.notices.notes.extend(match &mut self.domain {
            Domain::Bounded(bands) => bands.take_notes(),
            Domain::Infinite(plane) => plane.take_notes(),
        });
        std::mem::take(&mut self.notices)
    }

    /// Adds the time since the last charge to `phase`.
    pub fn charge(&mut self, phase: Phase) {
        self.stopwatch.charge(phase);
    }

    /// Steps by `generations`, and tells `progress` now and then which generation it has reached.
    pub fn advance(&mut self, generations: u64, progress: &mut dyn FnMut(u64)) -> Result<()> {
        let start = self.generation;
        self.metadata.check_generations(start, generations)?;
        let progress = &mut |done| progress(start + done);
        match &mut self.domain {
            _ if generations == 0 => {}
            Domain::Bounded(bands) => bands.workers.step(generations, progress)?,
            Domain::Infinite(plane) => plane.step(generations, progress).map_err(Error::midway)?,
        }
        progress(generations);
        self.generation += generations;
        self.charge(Phase::Step);
        Ok(())
    }

    /// As `advance`, and tells `counted` the cells in each state at every multiple of `every` on the way.
    pub fn advance_counting(
        &mut self,
        generations: u64,
        every: u64,
        progress: &mut dyn FnMut(u64),
        counted: &mut dyn FnMut(u64, &[u64]) -> Result<()>,
    ) -> Result<()> {
        /// Counts in one reply.
        const MOST_COUNTS: u64 = 1 << 14;
        self.metadata.check_generations(self.generation, generations)?;
        let (last, states) = (self.generation + generations, self.metadata.rule.transition.states());
        while self.generation < last {
            let (start, first) = (self.generation, every - self.generation % every);
            let Domain::Bounded(bands) = &mut self.domain else {
                self.advance(first.min(last - start), progress)?;
                if self.generation.is_multiple_of(every) {
                    counted(self.generation, &self.populations()?)?;
                }
                continue;
            };
            let stretch = every.saturating_mul(MOST_COUNTS / states as u64).min(last - start);
            let census = Some(CountSchedule { first, every });
            let counts = bands.workers.step_counting(stretch, census, &mut |done| progress(start + done))?;
            for (counts, nth) in counts.chunks(states).zip(0..) {
                counted(start + first + nth * every, counts)?;
            }
            self.generation += stretch;
            progress(self.generation);
            self.charge(Phase::Step);
        }
        Ok(())
    }

    /// Has the trace show what the workers write from now on as `activity`.
    pub(crate) fn label_output(&mut self, activity: Activity) -> Result<()> {
        if let Domain::Bounded(bands) = &mut self.domain {
            bands.workers.label_output(activity)
        } else {
            Ok(())
        }
    }

    /// Refuses a format that can't hold the rule's states, and notes what the format will lose.
    pub fn check_target(&mut self, target: Target) -> Result<()> {
        let Some(format) = target.format() else { return Ok(()) };
        let lost = format::check_output(format, &self.metadata)?;
        self.notices.warnings.extend(lost.filter(|lost| !self.notices.warnings.contains(lost)));
        Ok(())
    }

    /// Makes room in `output` for the grid, if its length is known.
    pub fn reserve(&self, output: &mut Output, target: Target) -> Result<()> {
        let (Target::Grid(format, separator), Some(size)) = (target, self.size()) else { return Ok(()) };
        format::reserve(output, format, &self.metadata.separated_by(separator), size)
    }

    /// Writes this generation as text, or as a still picture.
    pub fn write_as(&mut self, output: &mut Output, target: Target, options: PictureOptions) -> Result<()> {
        match target {
            Target::Grid(format, separator) => self.write(output, format, separator, false),
            Target::Png | Target::Gif => output.write(|out| self.write_png(out, options)),
        }
    }

    pub fn write_png(&mut self, out: &mut dyn Write, options: PictureOptions) -> io::Result<()> {
        match &mut self.domain {
            Domain::Bounded(bands) => {
                picture::write_png(out, &self.metadata.rule, &bands.grid().map_err(Error::midway)?, options)
            }
            Domain::Infinite(plane) => {
                picture::write_png(out, &self.metadata.rule, plane.pattern()?, options)
            }
        }
    }

    /// Writes this generation as text. After the `last` time, the cells may be gone.
    pub fn write(
        &mut self,
        output: &mut Output,
        format: Format,
        separator: Option<Separator>,
        last: bool,
    ) -> Result<()> {
        self.reserve(output, Target::Grid(format, separator))?;
        let metadata = self.metadata.separated_by(separator);
        match &mut self.domain {
            Domain::Bounded(bands) => bands.write(output, format, &metadata, self.generation, last),
            Domain::Infinite(plane) => {
                if metadata.has_flashed(self.generation) && !format.is_pattern() {
                    self.notices.warnings.push(format!(
                        "{} holds the dead cells, as the background is alive at odd generations; \
                         only a pattern format records that, so write RLE to carry on from it",
                        output.name
                    ));
                }
                output.write(|out| plane.write(out, format, &metadata, self.generation))
            }
        }
    }

    /// Has `output` give up waiting for its reader when a worker dies.
    pub fn supervise(&mut self, output: &mut Output) -> Result<()> {
        if let Domain::Bounded(bands) = &mut self.domain {
            output.supervise(bands.workers.check()?);
        }
        Ok(())
    }

    pub(crate) fn statistics(&mut self) -> Result<Statistics> {
        match &mut self.domain {
            Domain::Bounded(bands) => bands.workers.statistics(),
            Domain::Infinite(plane) => plane.statistics(),
        }
    }

    /// Ends the workers.
    pub(crate) fn into_stopwatch(self) -> Stopwatch {
        self.stopwatch
    }
}

impl Domain {
    /// `None` if the workers can't read a file that seemed regular.
    fn start(
        metadata: &Metadata,
        source: Option<&Source>,
        cells: Cells,
        settings: &Settings,
        stopwatch: &mut Stopwatch,
    ) -> Result<Option<Domain>> {
        if !metadata.topology.is_bounded() {
            let plane = Plane::start(metadata, cells, 0, settings)?;
            stopwatch.charge(Phase::Start);
            return Ok(Some(Domain::Infinite(plane.into())));
        }
        let mut bands = Bounded::start(metadata, cells.size(), settings)?;
        stopwatch.charge(Phase::Start);
        let is_loaded = bands.load(source, cells)?;
        stopwatch.charge(Phase::Read);
        Ok(is_loaded.then(|| Domain::Bounded(bands.into())))
    }
}

impl fmt::Debug for Simulation {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let (rule, edges) = (&self.metadata.rule.name, self.metadata.topology.name());
        let mut out = out.debug_struct("Simulation");
        out.field("rule", rule)
            .field("edges", &edges)
            .field("generation", &self.generation)
            .finish_non_exhaustive()
    }
}

/// `grid` after so many `generations`, stepped in this thread.
pub fn evolve(metadata: &Metadata, grid: Grid, generations: u64, cancel: &Cancel) -> Result<Grid> {
    let mut simulation =
        Simulation::start(metadata.clone(), Cells::Grid(grid), Settings::in_process(cancel))?;
    simulation.advance(generations, &mut |_| ())?;
    simulation.cells()
}
