//! A run on a bounded grid gives the rule's result, however the work is shared out.

mod circuits;
mod engines;
mod known_results;
mod large_bands;
mod moving_boundaries;
mod partition;
mod sharing_the_work;
mod worker_count;
