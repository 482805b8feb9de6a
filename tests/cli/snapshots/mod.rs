//! `--snapshots`, `--every`, `--keep` and `--resume`.

mod damage;
mod other_runs;
mod resuming;
mod saving;
