//! One stretch in this thread: patches go out to atlases, are stepped there, and come back.

use std::ops::Range;

use sim_model::grid::tile::SIDE;
use sim_model::{Cancel, Error, Result, memory};

use super::atlas::{Atlas, Placement};
use super::live_cells::LiveCells;
use super::patches::{self, Patch};
use super::sheets::Sheets;
use super::surface::Surface;

/// Its memory serves one stretch after another.
#[derive(Default)]
pub struct PatchJob {
    patches: Vec<Patch>,
    groups: Vec<Group>,
    /// Of all the atlases.
    words: Vec<u64>,
}

/// Patches that share an atlas.
struct Group {
    patches: Range<usize>,
    words: Range<usize>,
    rows: usize,
    /// Whether they reach beyond a dead edge.
    is_walled: bool,
}

impl PatchJob {
    /// Finds the patches for a stretch of this `reach`, and returns their cost in cells.
    pub fn plan(&mut self, cells: &mut LiveCells, reach: usize) -> u64 {
        self.patches.clear();
        patches::cover(&mut cells.changed, reach, cells.surface, &mut self.patches)
    }

    /// Steps the planned patches. `inverts` tells whether the background is alive after so many generations.
    pub fn run(
        &mut self,
        cells: &mut LiveCells,
        sheets: &mut Sheets,
        generations: usize,
        inverts: impl Fn(u64) -> bool,
        cancel: &Cancel,
    ) -> Result<()> {
        let (depth, surface) = (cells.depth(), cells.surface);
        self.group(cells, sheets, generations)?;
        // Every patch is copied out before any comes back, as they overlap.
        for Group { patches, words, rows, is_walled } in &self.groups {
            cancel.check()?;
            self.words.resize(words.end, 0);
            let (mut atlas, patches) = (
                Atlas { words: &mut self.words[words.clone()], rows: *rows, depth },
                &self.patches[patches.clone()],
            );
            placed(patches).for_each(|(patch, placement)| cells.give(patch.source, &mut atlas, placement));
            // What is born beyond a dead edge must go before it has any effect.
            let inside = is_walled.then(|| inside(patches, surface, &atlas));
            let at_once = if *is_walled { 1 } else { generations };
            for done in (0..generations).step_by(at_once) {
                atlas.invert_if(inverts(done as u64));
                sheets.step(&mut atlas, at_once)?;
                atlas.invert_if(inverts((done + at_once) as u64));
                atlas
                    .words
                    .iter_mut()
                    .zip(inside.as_deref().unwrap_or_default())
                    .for_each(|(word, inside)| *word &= inside);
            }
        }
        cells.changed.clear();
        for Group { patches, words, rows, .. } in &self.groups {
            let atlas = Atlas { words: &mut self.words[words.clone()], rows: *rows, depth };
            for (patch, placement) in placed(&self.patches[patches.clone()]) {
                cells.take(patch.target, &atlas, placement)?;
            }
        }
        Ok(())
    }

    /// Stacks patches of one width into atlases, and makes room for those.
    fn group(&mut self, cells: &LiveCells, sheets: &Sheets, generations: usize) -> Result<()> {
        /// The bytes of a sheet that leave room in the second-level cache.
        const SHEET_BYTES: usize = 256 << 10;
        let most_words = SHEET_BYTES * sheets.kernel.packing().cells_a_byte() / SIDE;
        let kind = |patch: &Patch| (patch.width(), cells.surface.has_wall_in(patch.source));
        self.patches.sort_by_key(kind);
        self.groups.clear();
        let (mut next, mut len) = (0, 0);
        while let Some((width, is_walled)) = self.patches.get(next).map(kind) {
            let (first, mut rows) = (next, 0);
            while rows * width < most_words && self.patches.get(next).map(kind) == Some((width, is_walled)) {
                (next, rows) = (next + 1, rows + self.patches[next].source.rows);
            }
            let rows = sheets.padded(rows, if is_walled { 1 } else { generations });
            let words = len..len + width * rows * cells.depth();
            len = words.end;
            self.groups.push(Group { patches: first..next, words, rows, is_walled });
        }
        self.words.clear();
        if len > self.words.capacity() {
            self.words = Vec::new();
            let len = len + len / 4;
            let bytes = (len * size_of::<u64>()) as u128;
            memory::check("the pattern is too large: stepping it", bytes, bytes)?;
            self.words.try_reserve_exact(len).map_err(|_| Error::failed("out of memory for the pattern"))?;
        }
        Ok(())
    }
}

/// Each patch with its place in their atlas.
fn placed(patches: &[Patch]) -> impl Iterator<Item = (Patch, Placement)> {
    patches.iter().scan(0, |row, &patch| {
        *row += patch.source.rows;
        Some((patch, Placement { corner: patch.source.origin, row: *row - patch.source.rows }))
    })
}

/// Words like those of `atlas`, with the bits set that lie between the surface's edges.
fn inside(patches: &[Patch], surface: Surface, &Atlas { ref words, rows, depth }: &Atlas) -> Vec<u64> {
    let mut words = vec![0; words.len()];
    let mut mask = Atlas { words: &mut words, rows, depth };
    for (patch, placement) in placed(patches) {
        let cells = surface.clip(patch.source);
        placement.each_overlap(cells, cells.origin, |overlap| {
            (0..depth).for_each(|plane| mask.put(overlap, plane, &[u64::MAX; SIDE][..overlap.rows]));
        });
    }
    words
}
