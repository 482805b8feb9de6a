//! `--snapshots`, `--every`, `--keep` and `--resume`.

mod damage;
mod fingerprints;
mod other_runs;
mod resuming;
mod saving;
