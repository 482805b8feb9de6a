//! Rules that differ from a given one by a single slip.

pub use sim_io::rule::NearMiss;
