//! Someone's text: its encoding, its lines, and errors that point into it.

mod diagnostic;
pub mod encoding;
mod stream;

pub use diagnostic::{Line, Place, Text};
pub use stream::{Stream, Window};
