//! Output files that appear whole or not at all.

mod access;
mod acl;
mod checksum;
mod close;
mod destination;
mod draft;
mod finished;
mod hidden;
mod outputs;
mod supervised;
mod writer;

pub use checksum::checksum;
pub use close::{close, confirm_writes, write_file};
pub use finished::{Finished, publish_all, publish_or_salvage};
pub use outputs::Outputs;
pub use supervised::{Check, Supervised};
pub use writer::{Output, is_gzip_name};
