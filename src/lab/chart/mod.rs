//! Charts, as SVG files.
//!
//! A [`canvas`] takes shapes and text. A [`panel`] is a part of it with two [`axis`] scales, which turn values
//! into pixels. [`populations`] and [`timeline`] each draw one chart with those.

pub mod axis;
pub mod canvas;
mod font;
pub mod lane;
pub mod panel;
pub mod populations;
pub mod timeline;
