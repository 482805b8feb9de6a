//! The kernels and the bands that they step, and the model that they are held to.

mod bit_planes;
mod harness;
mod misuse;
mod model;
mod populations;
mod rules;
mod stepping;
mod time_blocking;
