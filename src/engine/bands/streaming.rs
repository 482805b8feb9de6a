//! Rows that travel between the coordinator and the workers, for all that the workers can't read or write
//! themselves: RLE, pipes, pictures, a library's arrays.
//!
//! They travel in small pieces, so the coordinator never holds the whole grid. The functions that fetch rows
//! call `visit` with each piece, and work with any type of error into which ours can be converted.

use std::ops::Range;

use sim_model::Error;
use sim_model::grid::rows_in_a_piece;
use sim_worker::band::LineFormat;
use sim_worker::protocol::{Reply, Request};

use super::partition::Partition;
use super::workers::Workers;

/// A piece of compressed rows has at most this many bytes.
const GZIP_PIECE_LEN: usize = 128 << 10;

/// Some rows of one band, which travel in one message.
struct BandPiece {
    worker: usize,
    /// The number of its first row within the band.
    first: usize,
    rows: usize,
}

/// Cuts the grid's `rows` into pieces.
fn band_pieces(partition: &Partition, rows: Range<usize>) -> Vec<BandPiece> {
    let most_rows = rows_in_a_piece(partition.cols);
    let mut pieces = Vec::new();
    let mut row = rows.start;
    while row < rows.end {
        let worker = partition.owner_of(row);
        let band = &partition.bands[worker];
        let end = (row + most_rows).min(band.end).min(rows.end);
        pieces.push(BandPiece { worker, first: row - band.start, rows: end - row });
        row = end;
    }
    pieces
}

impl Workers {
    /// Replaces whole rows of the grid by `cells`, from row `first` on.
    pub fn put_rows(&mut self, first: usize, cells: &[u8]) -> Result<(), Error> {
        let cols = self.partition().cols;
        let mut sent = 0;
        for piece in band_pieces(self.partition(), first..first + cells.len() / cols) {
            let len = piece.rows * cols;
            self.send(piece.worker, Request::Put { first: piece.first }, &cells[sent..sent + len])?;
            sent += len;
        }
        Ok(())
    }

    /// Fetches the states in `rows`, from top to bottom, some whole rows at a time.
    pub fn get_rows<E: From<Error>>(
        &mut self,
        rows: Range<usize>,
        visit: &mut dyn FnMut(&[u8]) -> Result<(), E>,
    ) -> Result<(), E> {
        self.fetch(self.row_requests(rows, None), visit)
    }

    /// Like `get_rows`, but the workers turn the rows into lines of text.
    pub fn get_text<E: From<Error>>(
        &mut self,
        rows: Range<usize>,
        line_format: &LineFormat,
        visit: &mut dyn FnMut(&[u8]) -> Result<(), E>,
    ) -> Result<(), E> {
        self.fetch(self.row_requests(rows, Some(line_format)), visit)
    }

    /// Has all workers compress the text of their bands at once, and fetches the results in order. Gzip
    /// files can simply be joined. If this `is_last`, the workers free their bands.
    pub fn get_gzip<E: From<Error>>(
        &mut self,
        line_format: &LineFormat,
        is_last: bool,
        visit: &mut dyn FnMut(&[u8]) -> Result<(), E>,
    ) -> Result<(), E> {
        let compress = |_| Request::Gzip { line_format: line_format.clone(), last: is_last };
        let mut requests = Vec::new();
        for (worker, reply) in self.ask_all("pack its rows", &compress)?.into_iter().enumerate() {
            if let Reply::Gzipped(len) = reply {
                for start in (0..len).step_by(GZIP_PIECE_LEN) {
                    requests.push((worker, Request::GetGzip(start..len.min(start + GZIP_PIECE_LEN))));
                }
            }
        }
        self.fetch(requests, visit)
    }

    /// The requests for `rows`, each with the worker that it goes to.
    fn row_requests(&self, rows: Range<usize>, line_format: Option<&LineFormat>) -> Vec<(usize, Request)> {
        let mut requests = Vec::new();
        for piece in band_pieces(self.partition(), rows) {
            let request =
                Request::Get { first: piece.first, count: piece.rows, line_format: line_format.cloned() };
            requests.push((piece.worker, request));
        }
        requests
    }

    /// Sends the `requests` one by one. While a worker prepares a piece, `visit` deals with the one before.
    fn fetch<E: From<Error>>(
        &mut self,
        requests: Vec<(usize, Request)>,
        visit: &mut dyn FnMut(&[u8]) -> Result<(), E>,
    ) -> Result<(), E> {
        let mut piece = Vec::new();
        for (worker, request) in requests {
            self.send(worker, request, &[])?;
            let visited = if piece.is_empty() { Ok(()) } else { visit(&piece) };
            // The reply is read even if `visit` has failed, or the next request would be answered by it.
            let received = self.receive(worker, "send its rows", &mut piece);
            visited?;
            received?;
        }
        visit(&piece)
    }
}
