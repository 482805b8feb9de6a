//! Opens a grid file, and settles its rule, its edges and its size.

use std::fs::File;
use std::io;
use std::os::fd::AsFd;
use std::path::{Path, PathBuf};

use sim_worker::table::Edges;

use super::{
    Format, RegularRows, Scene, Space, board, cells, counted, detect, encoding, life, matrix, regular, rle,
};
use crate::console::Console;
use crate::error::{Error, Result, refuse};
use crate::grid::{Grid, Point};
use crate::place::Text;
use crate::rule::{Bound, Rule, RuleChoice, builtin};
use crate::wording::{count, path_name};

#[derive(Clone, Debug, Default)]
pub struct ReadOptions {
    pub format: Option<Format>,
    pub rule: Option<RuleChoice>,
    pub edges: Option<Edges>,
    pub rows: Option<usize>,
    pub cols: Option<usize>,
    pub pad: bool,
    /// The only symbols that a matrix may have.
    pub symbols: Option<Vec<u8>>,
}

impl ReadOptions {
    /// For reading back what was written of `scene`, in `format` or else as detected.
    pub fn like(scene: &Scene, format: Option<Format>) -> ReadOptions {
        let rule = Some(RuleChoice { rule: scene.rule.clone(), bound: None });
        ReadOptions { format, rule, symbols: scene.symbols.clone(), ..ReadOptions::default() }
    }

    /// The scene of a grid that is made rather than read.
    pub fn new_scene(&self, usual_rule: fn() -> Rule) -> Scene {
        let rule = self.rule().cloned().unwrap_or_else(usual_rule);
        let edges = self.edges.or(self.bound().map(|bound| bound.edges)).unwrap_or(rule.edges);
        let usual_format = if rule.symbols.is_some() { Format::Matrix } else { Format::Rle };
        Scene { space: Space::Bounded(edges), ..Scene::new(self.format.unwrap_or(usual_format), rule) }
    }

    pub(super) fn rule(&self) -> Option<&Rule> {
        self.rule.as_ref().map(|choice| &choice.rule)
    }

    pub fn bound(&self) -> Option<Bound> {
        self.rule.as_ref().and_then(|choice| choice.bound)
    }
}

/// What the user should hear about how a file was read.
#[derive(Debug, Default)]
pub struct Remarks {
    pub notes: Vec<String>,
    pub warnings: Vec<String>,
}

impl Remarks {
    pub fn tell(&self, console: Console) {
        self.notes.iter().for_each(|note| console.note(note));
        self.warnings.iter().for_each(|warning| console.warn(warning));
    }
}

/// What a file says for itself.
#[derive(Default)]
pub(super) struct Document {
    /// Its origin counts only if it `is_placed`.
    pub grid: Grid,
    pub is_placed: bool,
    /// The rows and columns by which Golly centres it.
    pub claimed_size: Option<(usize, usize)>,
    pub rule: Option<Rule>,
    pub bound: Option<Bound>,
    pub generation: u64,
    pub symbols: Option<Vec<u8>>,
    pub display: Option<[char; 2]>,
    pub remarks: Remarks,
}

pub enum Cells {
    Grid(Grid),
    /// Still in the file, for the workers to read and to check.
    Regular(RegularRows),
}

impl Cells {
    pub fn size(&self) -> (usize, usize) {
        match self {
            Cells::Grid(grid) => (grid.rows, grid.cols),
            Cells::Regular(text) => (text.rows, text.cols),
        }
    }
}

pub struct Input<C> {
    pub scene: Scene,
    pub cells: C,
    pub remarks: Remarks,
    /// Whether the file gave a position.
    pub is_placed: bool,
    /// Of the text, to know it again.
    pub fingerprint: Option<u128>,
}

/// An open input file.
pub struct Source {
    pub name: String,
    pub path: PathBuf,
    pub file: File,
}

impl Source {
    /// `-` is standard input.
    pub fn open(path: &Path) -> Result<Source> {
        let (name, file) = if path == Path::new("-") {
            ("standard input".to_owned(), io::stdin().as_fd().try_clone_to_owned().map(File::from))
        } else {
            (path_name(path), File::open(path))
        };
        let file = file.map_err(|error| Error::Refused(format!("can't read {name}: {error}")))?;
        Ok(Source { name, path: path.to_owned(), file })
    }

    /// Reads the whole file. The result has a fingerprint.
    pub fn read(&self, options: &ReadOptions) -> Result<Input<Grid>> {
        let bytes = self.text()?;
        Input::parse(Text { name: &self.name, bytes: &bytes }, &super::extension(&self.path), options)
    }

    /// The whole file, unpacked and in UTF-8.
    pub fn text(&self) -> Result<Vec<u8>> {
        let len = self.file.metadata().map_or(0, |metadata| metadata.len() as usize);
        let text = encoding::read_all(&self.file, len).and_then(encoding::unpack).and_then(encoding::to_utf8);
        text.map_err(|error| error.about(&self.name))
    }

    /// Describes the file from its two ends, if it looks like rows of one length. If the workers
    /// find otherwise, [`Source::read`] has the last word.
    pub fn probe(&self, options: &ReadOptions) -> Option<Input<Cells>> {
        let (rows, mut document) = regular::probe(self, options)?;
        let scene = settle_scene(rows.format, &mut document, options).ok()?;
        let keeps_size = wanted_size(&document, options, Some((rows.rows, rows.cols))).ok()?
            == Some((rows.rows, rows.cols));
        keeps_size.then_some(Input {
            scene,
            cells: Cells::Regular(rows),
            remarks: document.remarks,
            is_placed: false,
            fingerprint: None,
        })
    }
}

impl Input<Grid> {
    /// `extension` is the file name's, in lower case.
    pub fn parse(text: Text, extension: &str, options: &ReadOptions) -> Result<Input<Grid>> {
        let detect::Detected { format, start, notes } = detect::detect(text, extension, options)?;
        let mut document = match format {
            Format::Matrix => matrix::read(text, start, options),
            Format::Counted => counted::read(text, start, options),
            Format::Board => board::read(text, start, options),
            Format::Rle => rle::read(text, start, options),
            Format::Cells => cells::read(text, start, options),
            Format::Life105 | Format::Life106 => life::read(text, start, format, options),
        }?;
        document.remarks.notes.splice(..0, notes);
        let mut settle = || {
            let mut scene = settle_scene(format, &mut document, options)?;
            let grid = place(&mut scene, &mut document, options)?;
            Result::Ok((scene, grid))
        };
        let (scene, cells) = settle().map_err(|error| error.about(text.name))?;
        Ok(Input {
            scene,
            cells,
            remarks: document.remarks,
            is_placed: document.is_placed,
            fingerprint: Some(xxhash_rust::xxh3::xxh3_128(text.bytes)),
        })
    }
}

impl From<Input<Grid>> for Input<Cells> {
    fn from(Input { scene, cells, remarks, is_placed, fingerprint }: Input<Grid>) -> Input<Cells> {
        Input { scene, cells: Cells::Grid(cells), remarks, is_placed, fingerprint }
    }
}

/// The options overrule the file, and the file overrules the rule.
fn settle_scene(format: Format, document: &mut Document, options: &ReadOptions) -> Result<Scene> {
    let rule = options.rule().cloned().or(document.rule.take()).unwrap_or_else(builtin::life);
    let states = rule.table.states();
    if matches!(format, Format::Counted | Format::Board) && states != 2 {
        refuse!(
            "the {} format is for two-state rules, and {} has {}",
            format.name(),
            rule.name,
            count(states, "state")
        );
    }
    if states < 2 && document.grid.cells.contains(&1) {
        refuse!("it has live cells, and the rule {} has only its background state", rule.name);
    }
    let edges =
        options.edges.or(options.bound().or(document.bound).map(|bound| bound.edges)).unwrap_or(rule.edges);
    let symbols = document.symbols.take().or(rule.symbols.clone());
    Ok(Scene {
        format,
        space: Space::Bounded(edges),
        generation: document.generation,
        symbols,
        display: document.display,
        corner: Point::default(),
        rule,
    })
}

/// The rows and columns of the grid, or `None` for the plane. `own` is the size of a grid format.
fn wanted_size(
    document: &Document,
    options: &ReadOptions,
    own: Option<(usize, usize)>,
) -> Result<Option<(usize, usize)>> {
    let given = options.bound().or(document.bound).map(|bound| (bound.rows, bound.cols)).or(own);
    match (options.rows.or(given.map(|size| size.0)), options.cols.or(given.map(|size| size.1))) {
        (Some(rows), Some(cols)) => Ok(Some((rows, cols))),
        (None, None) => Ok(None),
        _ => refuse!("a pattern needs both --rows and --cols to bound it"),
    }
}

/// Puts the document's cells on their grid, or on the plane.
fn place(scene: &mut Scene, document: &mut Document, options: &ReadOptions) -> Result<Grid> {
    const BOUND_IT: &str = "give --rows and --cols, or a suffix such as :P100,100 or :T100,100 on the rule";
    let mut grid = std::mem::take(&mut document.grid);
    let own = (!scene.format.is_pattern()).then_some((grid.rows, grid.cols));
    let Some((rows, cols)) = wanted_size(document, options, own)? else {
        if options.edges.is_some() {
            refuse!(
                "--edges needs a bounded grid, and this pattern lies on the infinite plane\nhelp: {BOUND_IT}"
            );
        } else if !scene.rule.keeps_background() {
            refuse!(
                "the rule {} brings empty space to life (B0), so it needs a bounded grid\nhelp: {BOUND_IT}",
                scene.rule.name
            );
        } else if scene.rule.edges == Edges::Wrap {
            document.remarks.notes.push(format!(
                "the pattern lies on the infinite plane; for the torus of {}, {BOUND_IT}",
                scene.rule.name
            ));
        }
        scene.space = Space::Plane;
        grid.origin = if document.is_placed { grid.origin } else { Point::default() };
        return grid.cropped();
    };
    let is_resized = options.rows.or(options.cols).is_some()
        && document.bound.map(|bound| (bound.rows, bound.cols)) != Some((rows, cols));
    if is_resized || !document.is_placed {
        let (own_rows, own_cols) =
            document.claimed_size.filter(|_| !is_resized).unwrap_or((grid.rows, grid.cols));
        grid.origin = Point::centring(own_rows, own_cols);
    }
    scene.corner = if own.is_some() { Point::default() } else { grid.origin };
    let origin = Point::centring(rows, cols);
    if (grid.rows, grid.cols, grid.origin) == (rows, cols, origin) {
        return Ok(grid);
    }
    // A grid format's dead cells are its own too; a pattern's are only space.
    let (kept_rows, kept_cols) = if own.is_some() { (0..grid.rows, 0..grid.cols) } else { grid.live_box() };
    let corner = grid.origin.moved(kept_cols.start as i64, kept_rows.start as i64);
    let fits = |start: i64, len: usize, edge: i64, side: usize| {
        start >= edge && start + len as i64 <= edge + side as i64
    };
    if !(kept_rows.is_empty()
        || fits(corner.y, kept_rows.len(), origin.y, rows) && fits(corner.x, kept_cols.len(), origin.x, cols))
    {
        refuse!(
            "the pattern doesn't fit: it has {} and {} from x = {}, y = {}, and the grid {} and {} from x = {}, y = {}\n\
             help: give a larger grid with --rows and --cols, which also centre the pattern",
            count(kept_rows.len(), "row"),
            count(kept_cols.len(), "column"),
            corner.x,
            corner.y,
            count(rows, "row"),
            count(cols, "column"),
            origin.x,
            origin.y
        );
    }
    grid.window(origin, rows, cols)
}
