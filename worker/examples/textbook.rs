//! The whole idea of `sim` in one file, with none of its speed and no other crate.
//!
//!     cargo run -p sim-worker --example textbook -- in.txt out.txt 5
//!
//! That runs 100 generations on 5 workers. `rustc --edition 2024 textbook.rs` builds it too, and much sooner.
//!
//! The coordinator cuts the grid into horizontal bands, and forks a worker process for each. A cell at the edge
//! of a band has neighbours in the next band, so in every generation the workers exchange those rows, the
//! *halos*, over pipes. At the end each worker sends its band to the coordinator, which writes the file.
#![allow(unsafe_code)]

use std::io::{self, PipeReader, PipeWriter, Read, Write};
use std::{env, error::Error, fs, process, ptr};

// These two come from the C library.
unsafe extern "C" {
    fn fork() -> i32;
    fn wait(status: *mut i32) -> i32;
}

const GENERATIONS: usize = 100;

/// One of the symbols `.oOxX` for each cell.
type Row = Vec<u8>;

/// A worker's ends of the two pipes that join it to one neighbour.
struct Neighbour {
    to: PipeWriter,
    from: PipeReader,
}

fn main() {
    if let Err(error) = run_coordinator() {
        eprintln!("error: {error}");
        process::exit(1);
    }
}

fn run_coordinator() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = env::args().collect();
    let [_, input, output, workers] = &arguments[..] else {
        return Err("usage: textbook INPUT OUTPUT WORKERS".into());
    };
    let grid = read_grid(input).map_err(|error| format!("{input}: {error}"))?;
    let workers = match workers.parse::<usize>() {
        Ok(workers) if workers > 0 => workers.min(grid.len()),
        _ => return Err(format!("{workers:?} can't be a number of workers").into()),
    };

    let mut results = Vec::new();
    let mut north = None;
    let first_row_of = |worker: usize| (worker * grid.len()).div_ceil(workers);
    for worker in 0..workers {
        let band = &grid[first_row_of(worker)..first_row_of(worker + 1)];
        let (south, north_of_next) = if worker + 1 < workers { connect()? } else { (None, None) };
        let (result_reader, result_writer) = io::pipe()?;
        // SAFETY: this program has one thread, so the child is a complete copy of it.
        match unsafe { fork() } {
            -1 => return Err(io::Error::last_os_error().into()),
            // The child becomes a worker, and never goes round the loop again.
            0 => {
                // A pipe reports its end only once every copy of the other side is closed.
                drop((north_of_next, result_reader, results));
                return Ok(run_worker(worker, band.to_vec(), north, south, result_writer)?);
            }
            // The parent closes its copies of that worker's pipe ends.
            _ => drop((north, south, result_writer)),
        }
        results.push(result_reader);
        north = north_of_next;
    }

    // Gather the bands from north to south.
    let mut text = Vec::new();
    for mut result in results {
        result.read_to_end(&mut text)?;
        // SAFETY: a null pointer says that we don't want the exit status.
        unsafe { wait(ptr::null_mut()) };
    }
    if text.len() != grid.len() * (grid[0].len() + 1) {
        return Err("a worker has failed".into());
    }
    Ok(fs::write(output, text).map_err(|error| format!("{output}: {error}"))?)
}

/// Makes the pipes between two workers, and returns the ends of each.
fn connect() -> io::Result<(Option<Neighbour>, Option<Neighbour>)> {
    let (from_upper, to_lower) = io::pipe()?;
    let (from_lower, to_upper) = io::pipe()?;
    let upper = Neighbour { to: to_lower, from: from_lower };
    let lower = Neighbour { to: to_upper, from: from_upper };
    Ok((Some(upper), Some(lower)))
}

fn run_worker(
    worker: usize,
    mut band: Vec<Row>,
    mut north: Option<Neighbour>,
    mut south: Option<Neighbour>,
    mut result: PipeWriter,
) -> io::Result<()> {
    let sends_first = worker.is_multiple_of(2);
    for _ in 0..GENERATIONS {
        let north_halo = exchange(&mut north, &band[0], sends_first)?;
        let south_halo = exchange(&mut south, &band[band.len() - 1], sends_first)?;
        band.insert(0, north_halo);
        band.push(south_halo);
        band = band.windows(3).map(next_row).collect();
    }
    for row in band {
        result.write_all(&row)?;
        result.write_all(b"\n")?;
    }
    Ok(())
}

/// Sends `edge_row` to a neighbour, and returns the neighbour's. Beyond the grid's edge, all cells are dead.
///
/// A write to a full pipe waits for the reader. If both neighbours sent first, a long row would make each wait
/// for the other for ever: a *deadlock*. So one of the two receives first.
fn exchange(neighbour: &mut Option<Neighbour>, edge_row: &Row, sends_first: bool) -> io::Result<Row> {
    let mut halo = vec![b'.'; edge_row.len()];
    if let Some(neighbour) = neighbour {
        if sends_first {
            neighbour.to.write_all(edge_row)?;
            neighbour.from.read_exact(&mut halo)?;
        } else {
            neighbour.from.read_exact(&mut halo)?;
            neighbour.to.write_all(edge_row)?;
        }
    }
    Ok(halo)
}

/// The next generation of the middle one of three `rows`.
fn next_row(rows: &[Row]) -> Row {
    let mut next = rows[1].clone();
    let last_col = next.len() - 1;
    for (col, cell) in next.iter_mut().enumerate() {
        // Add up the 3x3 square, as far as it lies on the grid, without the cell itself.
        let mut sum = -weight(*cell);
        for row in rows {
            for &symbol in &row[col.saturating_sub(1)..=last_col.min(col + 1)] {
                sum += weight(symbol);
            }
        }
        *cell = next_state(*cell, sum);
    }
    next
}

fn weight(cell: u8) -> i32 {
    match cell {
        b'O' => 2,
        b'o' => 1,
        b'x' => -1,
        b'X' => -2,
        _ => 0,
    }
}

/// The rule `ox`. `sum` is the weight of the cell's eight neighbours, so it lies between -16 and 16.
fn next_state(cell: u8, sum: i32) -> u8 {
    let is_prime = |number| matches!(number, 2 | 3 | 5 | 7 | 11 | 13);
    let is_power_of_two = |number| matches!(number, 1 | 2 | 4 | 8 | 16);
    match cell {
        b'.' if is_prime(sum) => b'o',
        b'.' if is_prime(-sum) => b'x',
        b'o' if sum <= 0 => b'.',
        b'o' if sum >= 8 => b'O',
        b'O' if is_power_of_two(sum) => b'.',
        b'O' if sum < 10 => b'o',
        b'x' if sum >= 1 => b'.',
        b'x' if sum <= -8 => b'X',
        b'X' if is_power_of_two(sum.abs()) => b'.',
        b'X' if sum > -10 => b'x',
        _ => cell,
    }
}

fn read_grid(path: &str) -> Result<Vec<Row>, Box<dyn Error>> {
    let mut grid: Vec<Row> = Vec::new();
    for (index, line) in fs::read_to_string(path)?.trim_end().lines().enumerate() {
        if let Some(symbol) = line.chars().find(|&symbol| !".oOxX".contains(symbol)) {
            return Err(format!("line {} has {symbol:?}, which is none of .oOxX", index + 1).into());
        }
        if index > 0 && line.len() != grid[0].len() {
            return Err(format!("line {} is not as long as line 1", index + 1).into());
        }
        grid.push(line.into());
    }
    if grid.is_empty() { Err("the file has no cells".into()) } else { Ok(grid) }
}
