//! Tests of the kernels and the bands that they step, and of the model that they are held to.

// These two are what the tests share.
mod harness;
mod rules;

mod bit_planes;
mod circuits;
mod exchange;
mod misuse;
mod model;
mod populations;
mod ranges;
mod schedules;
mod stepping;
