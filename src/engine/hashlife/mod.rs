//! HashLife: the engine that takes a regular pattern through billions of generations.
//!
//! The pattern is a [`Quadtree`](sim_model::grid::Quadtree), in which equal squares are one node. Each node remembers its
//! own future, so whatever has happened once, anywhere and at any time, is never computed again. Read `future.rs` first.
//!
//! | file | job |
//! | --- | --- |
//! | `future.rs` | the algorithm |
//! | `leaps.rs` | how many generations are taken at once, and when garbage is collected |
//! | `engine.rs` | HashLife as an [`Engine`](crate::Engine) |

mod engine;
mod future;
mod leaps;

pub use engine::HashLife;
