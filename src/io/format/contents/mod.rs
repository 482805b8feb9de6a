//! What a grid file holds, in a form that is the same for every format.
//!
//! A reader returns a [`Document`]. Together with the user's options, that becomes an [`Input`]: the
//! [`Cells`], and the [`Metadata`] that a run and its output need.

mod bit_packed;
mod cells;
mod comments;
mod document;
mod input;
mod metadata;
mod separator;
mod symbols;

pub use bit_packed::BitPackedRows;
pub use cells::{Cells, RegularRows};
pub use comments::{About, MOST_COMMENT_BYTES};
pub use document::{Document, RuleMention, StatedPosition};
pub use input::{Input, Notices};
pub use metadata::{Metadata, RowLayout, StatedSize, USUAL_GENERATIONS};
pub use separator::{Separator, is_separator};
pub use symbols::Symbols;
