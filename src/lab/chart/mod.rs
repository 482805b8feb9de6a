//! Charts as SVG: one file a chart, over a canvas and its axes.

pub mod axis;
pub mod canvas;
pub mod panel;
pub mod populations;
pub mod timeline;
