//! Golly's rule families and grids. `scripts/compare_with_golly.py` holds them to Golly itself.

mod families;
mod files;
mod grids;
mod model;
mod mutations;
