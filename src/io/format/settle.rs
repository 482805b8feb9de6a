//! Settles a grid's rule, edges and size, and puts its cells in their place.
//!
//! The options overrule the file, and the file overrules the rule.

use sim_model::grid::{FARTHEST, Point, Rect};
use sim_model::wording::{bytes, count};
use sim_model::{Result, Topology, refuse};

use super::about::MOST_BYTES;
use super::document::{Document, Notices, Placement};
use super::kind::Format;
use super::metadata::Metadata;
use super::options::ReadOptions;
use super::store::Cells;
use super::stray_rules;
use super::symbols::Symbols;
use crate::rule::{Bound, builtin};

const BOUND_IT: &str = "give --rows and --cols, or a suffix such as :P100,100 or :T100,100 on the rule";

pub fn settle(
    name: &str,
    format: Format,
    document: Document,
    options: &ReadOptions,
) -> Result<(Metadata, Cells, Notices)> {
    let Document {
        cells,
        placement,
        rule,
        stray_rules,
        bound,
        generation,
        generations,
        symbols,
        display,
        about,
        style,
        mut notices,
    } = document;
    let rule = options.rule().cloned().or(rule).unwrap_or_else(builtin::life);
    let states = rule.transition.states();
    if options.rule.is_none() {
        stray_rules::check(stray_rules, &rule, bound)?;
    }
    let holds_any_states = format.is_pattern() || format == Format::Npy || symbols.is_some();
    if !holds_any_states && states != 2 {
        refuse!(
            "the {} format is for two-state rules, and {} has {}",
            format.name(),
            rule.name,
            count(states, "state")
        );
    } else if states < 2 && matches!(&cells, Cells::Framed(pattern, _) if !pattern.is_empty()) {
        refuse!("it has live cells, and the rule {} has only its background state", rule.name);
    }

    let own = (!format.is_pattern()).then(|| cells.size());
    let domain = settle_bound(options.bound().or(bound), own, rule.edges, options)?;
    rule.check_grid(domain.edges, domain.rows, domain.cols)?;
    if domain.topology() == Topology::Plane && rule.edges == Topology::Wrap && options.topology.is_none() {
        notices.notes.push(format!(
            "the pattern lies on the infinite plane; for the torus of {}, {BOUND_IT}",
            rule.name
        ));
    } else if domain.topology().is_bounded() && options.rule.is_none() && !rule.keeps_background() {
        notices.warnings.push(format!(
            "{name}: the rule {} brings empty space to life (B0). On a bounded grid it runs literally, and Golly \
             shows inverted cells instead",
            rule.name
        ));
    }
    if about.is_cut_short() {
        notices
            .warnings
            .push(format!("{name}: only the first {} of its comments are kept", bytes(MOST_BYTES as u128)));
    }

    let (rows, cols) = cells.size();
    let is_resized = options.rows.or(options.cols).is_some()
        && bound.map(|bound| (bound.rows, bound.cols)) != Some((domain.rows, domain.cols));
    let fits = |claim: usize, side: usize| claim > 0 && (claim <= side || side == 0);
    let corner = match (placement, domain.topology()) {
        (Placement::At(corner), Topology::Plane) => corner,
        (_, Topology::Plane) => Point::default(),
        _ if is_resized => Point::centring(rows, cols),
        (Placement::Free, _) => Point::centring(rows, cols),
        (Placement::At(corner), _) => corner,
        (Placement::Claimed(rows, cols), _) if fits(rows, domain.rows) && fits(cols, domain.cols) => {
            Point::centring(rows, cols)
        }
        (Placement::Claimed(..), _) => Point::centring(domain.rows, domain.cols),
    };
    let mut metadata = Metadata {
        topology: domain.topology(),
        is_topology_stated: format.is_pattern() || options.topology.is_some() || options.bound().is_some(),
        generation,
        generations,
        symbols: symbols.unwrap_or_else(|| Symbols::of(&rule)),
        display,
        corner: if own.is_none() && domain.topology() != Topology::Plane { corner } else { Point::default() },
        about,
        style,
        ..Metadata::new(format, rule)
    };
    options.impose_symbols(&mut metadata)?;
    let cells = if own == Some((domain.rows, domain.cols)) {
        cells
    } else {
        place(cells, corner, own.is_some(), domain)?
    };
    Ok((metadata, cells, notices))
}

/// The grid, with 0 for a side that is infinite. `own` is the size of a grid format.
fn settle_bound(
    bound: Option<Bound>,
    own: Option<(usize, usize)>,
    usual: Topology,
    options: &ReadOptions,
) -> Result<Bound> {
    const PLANE: Bound = Bound { rows: 0, cols: 0, edges: Topology::Dead };
    let given = bound.map(|bound| (bound.rows, bound.cols)).or(own).filter(|&size| size != (0, 0));
    let edges =
        options.topology.map(Topology::as_bounded).or(bound.map(|bound| bound.edges)).unwrap_or(usual);
    match (options.rows.or(given.map(|size| size.0)), options.cols.or(given.map(|size| size.1))) {
        _ if options.topology == Some(Topology::Plane) => Ok(PLANE),
        (Some(rows), Some(cols)) => Ok(Bound { rows, cols, edges }),
        (None, None) if options.topology.is_none() => Ok(PLANE),
        (None, None) => {
            refuse!("--edges needs a bounded grid, and this pattern lies on the infinite plane"; help: "{BOUND_IT}")
        }
        _ => refuse!("a pattern needs both --rows and --cols to bound it"),
    }
}

/// Puts the top-left one of `cells` at `corner`. A grid format's dead cells are its own too, and must fit;
/// a pattern's are only space.
fn place(cells: Cells, corner: Point, has_dead_cells: bool, domain: Bound) -> Result<Cells> {
    if let Cells::Regular(_) = cells {
        refuse!("the workers read only a grid that keeps its size");
    }
    let (rows, cols) = cells.size();
    let kept = match &cells {
        Cells::Framed(pattern, frame) if !has_dead_cells => {
            let live = pattern.bounds();
            Rect {
                origin: corner.moved(live.origin.x - frame.origin.x, live.origin.y - frame.origin.y),
                ..live
            }
        }
        _ => Rect { origin: corner, rows, cols },
    };
    let side = |side| if side == 0 { 2 * FARTHEST as usize + 1 } else { side };
    let grid = Rect {
        origin: Point::centring(side(domain.rows), side(domain.cols)),
        rows: side(domain.rows),
        cols: side(domain.cols),
    };
    let is_within = |start: i64, len: usize, edge: i64, side: usize| {
        start >= edge && i128::from(start) + len as i128 <= i128::from(edge) + side as i128
    };
    let fits = is_within(kept.origin.y, kept.rows, grid.origin.y, grid.rows)
        && is_within(kept.origin.x, kept.cols, grid.origin.x, grid.cols);
    if !fits && !kept.is_empty() {
        let describe = |Rect { origin, rows, cols }| {
            format!(
                "{} and {} from x = {}, y = {}",
                count(rows, "row"),
                count(cols, "column"),
                origin.x,
                origin.y
            )
        };
        refuse!("the pattern doesn't fit: it has {}, and the grid {}", describe(kept), describe(grid);
            help: "give a larger grid with --rows and --cols, which also centre the pattern");
    }
    Ok(match (cells, domain.topology()) {
        // The frame moves, so that the cells needn't.
        (Cells::Framed(pattern, frame), topology) if topology.is_bounded() && !pattern.is_empty() => {
            let origin = frame.origin.moved(grid.origin.x - corner.x, grid.origin.y - corner.y);
            Cells::Framed(pattern, Rect { origin, ..grid })
        }
        (cells, topology) if topology.is_bounded() => Cells::Framed(cells.plotted_at(corner)?, grid),
        (cells, _) => Cells::Sparse(cells.plotted_at(corner)?),
    })
}
