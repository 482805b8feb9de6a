//! A grid of symbols, as a matrix file shows it.

use std::fmt;

/// The rows of a grid, with one ASCII symbol for each cell. It prints as the text of its file.
#[derive(Clone)]
pub struct Matrix(Vec<Vec<u8>>);

impl Matrix {
    pub fn parse(text: &str) -> Matrix {
        Matrix(text.lines().map(|line| line.as_bytes().to_vec()).collect())
    }

    pub fn rows(&self) -> usize {
        self.0.len()
    }

    pub fn cols(&self) -> usize {
        self.0[0].len()
    }

    pub fn get(&self, row: usize, col: usize) -> u8 {
        self.0[row][col]
    }

    pub fn set(&mut self, row: usize, col: usize, symbol: u8) {
        self.0[row][col] = symbol;
    }

    /// The grid with its rows and columns swapped.
    pub fn transposed(&self) -> Matrix {
        let column = |col: usize| self.0.iter().map(|row| row[col]).collect();
        Matrix((0..self.cols()).map(column).collect())
    }
}

impl fmt::Display for Matrix {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        for row in &self.0 {
            writeln!(formatter, "{}", String::from_utf8_lossy(row))?;
        }
        Ok(())
    }
}
