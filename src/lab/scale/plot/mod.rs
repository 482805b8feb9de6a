//! The results as an SVG figure: time, speed-up and efficiency, and where the time goes.

mod curves;
mod figure;
mod split;

pub use figure::svg;
