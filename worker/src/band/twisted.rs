//! Lockstep on a grid whose edges are joined with a shift or a turn.
//!
//! Before each generation, the frame of cells just outside the band is filled in, each from the cell that
//! shows there. The kernel then steps the band as it would any other.
//!
//! A grid whose top and bottom edges alone are twisted may have several bands. The first of them then
//! twists both the row that it sends north and the row that comes from there, and the others see a torus.

use std::io;

use sim_kernel::{Kernel, Layout, Place, RowBuffer};

use super::lockstep::Lockstep;
use super::shape::Shape;
use crate::halo::{HaloMessage, HaloMessages, Transport};

/// A cell of the frame, and the cell that it shows: each a row of the buffer and a place in it.
struct Seam {
    from: (usize, Place),
    to: (usize, Place),
}

pub struct Twisted {
    pub band: Lockstep,
    has_neighbours: bool,
    /// For the rows above and below the grid.
    ends: [Vec<Seam>; 2],
    /// For the columns beside the grid, corners included, if it is one band.
    sides: Vec<Seam>,
}

impl Twisted {
    /// The bytes that it needs besides its rows.
    pub fn memory(shape: Shape) -> u128 {
        2 * (shape.rows as u128 + shape.cols as u128 + 2) * size_of::<Seam>() as u128
    }

    /// For a rule of radius 1, and a halo depth of 1.
    pub fn new(shape: Shape, layout: &Layout) -> io::Result<Twisted> {
        let (rows, cols) = (shape.rows as isize, shape.cols as isize);
        let in_buffer = |row: isize, col| ((row + 1) as usize, layout.place(col));
        let seam = |row, col| {
            let (from_row, from_col) = shape.edges.locate(shape.rows, shape.cols, row, col)?;
            Some(Seam { from: in_buffer(from_row as isize, from_col as isize), to: in_buffer(row, col) })
        };
        let has_neighbours = shape.edges.makes_a_ring() && shape.neighbours == [true; 2];
        let beside = (-1..=rows).filter(|_| !has_neighbours).flat_map(|row| [seam(row, -1), seam(row, cols)]);
        Ok(Twisted {
            band: Lockstep::new(shape, layout.size(), 1)?,
            has_neighbours,
            ends: [-1, rows].map(|row| (0..cols).filter_map(|col| seam(row, col)).collect()),
            sides: beside.flatten().collect(),
        })
    }

    /// Steps the band by one generation.
    pub fn step(
        &mut self,
        kernel: &Kernel,
        layout: &Layout,
        transport: &mut dyn Transport,
    ) -> io::Result<()> {
        if self.has_neighbours {
            self.exchange(layout, transport)?;
        } else {
            self.fill_frame(layout);
        }
        self.band.step(kernel, layout, self.band.own.clone());
        Ok(())
    }

    fn fill_frame(&mut self, layout: &Layout) {
        let Lockstep { now, own, .. } = &mut self.band;
        for (seams, halo) in self.ends.iter().zip([own.start - 1, own.end]) {
            seams.iter().for_each(|seam| seam.copy(now));
            layout.mend_ghosts(now.row_mut(halo));
        }
        self.sides.iter().for_each(|seam| seam.copy(now));
    }

    fn exchange(&mut self, layout: &Layout, transport: &mut dyn Transport) -> io::Result<()> {
        let twist = |seams: &[Seam], row: &[u8]| {
            let mut twisted = vec![0; row.len()];
            seams.iter().for_each(|seam| seam.to.1.set(&mut twisted, seam.from.1.get(row)));
            layout.mend_ghosts(&mut twisted);
            twisted
        };
        let ([above, below], first) = (&self.ends, self.band.own.start);
        // The first row is what the last band has below it.
        let northward = &twist(below, self.band.now.row(first));
        self.band.exchange(&mut SendNorth { northward, transport }, 1)?;
        let halo = self.band.now.row_mut(first - 1);
        halo.copy_from_slice(&twist(above, halo));
        Ok(())
    }
}

impl Seam {
    fn copy(&self, rows: &mut RowBuffer) {
        let code = self.from.1.get(rows.row(self.from.0));
        self.to.1.set(rows.row_mut(self.to.0), code);
    }
}

/// A transport that sends other bytes north than it is given.
struct SendNorth<'a> {
    northward: &'a [u8],
    transport: &'a mut dyn Transport,
}

impl Transport for SendNorth<'_> {
    fn exchange(&mut self, [north, south]: &mut HaloMessages) -> io::Result<()> {
        let north = north.as_mut().map(|HaloMessage { incoming, moved, .. }| HaloMessage {
            outgoing: self.northward,
            incoming,
            moved,
        });
        let south = south.as_mut().map(|HaloMessage { outgoing, incoming, moved }| HaloMessage {
            outgoing,
            incoming,
            moved,
        });
        self.transport.exchange(&mut [north, south])
    }
}
