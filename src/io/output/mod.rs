//! Output files that appear whole or not at all.
//!
//! Two files tell the life of an output. `writer.rs` has its steps, and `draft.rs` has what each step does on
//! the disk:
//!
//! | step | in `writer.rs` | in `draft.rs` |
//! | --- | --- | --- |
//! | 1 | [`Output::create`] | creates an unnamed temporary file, the *draft* |
//! | 2 | [`Output::share`] or [`Output::write`] | lets the workers, or this process, write into it |
//! | 3 | [`Output::finish`] | closes it, which is the last moment for a full disk to show |
//! | 4 | [`publish_all`] | links it into its folder, and renames it over any older file |
//!
//! The other files are side issues:
//!
//! | file | issue |
//! | --- | --- |
//! | `outputs.rs` | an output must not overwrite a file that the command is using |
//! | `destination.rs` | a path may be a symbolic link, or stand for an open descriptor |
//! | `stream.rs`, `supervised.rs` | a pipe or a device may keep us waiting |
//! | `gzip.rs` | a name that ends in `.gz` asks for compression |
//! | `access.rs`, `acl.rs` | a file that replaces another gets its owner and permissions |
//! | `rollback.rs` | if one of several outputs can't take its name, the others are taken back |
//! | `salvage.rs` | a long study keeps what it can after a failure |
//! | `checksum.rs`, `scratch.rs` | recognising a file later; writing one that needs none of this care |

mod access;
mod acl;
mod checksum;
mod destination;
mod draft;
mod gzip;
mod outputs;
mod rollback;
mod salvage;
mod scratch;
mod stream;
mod supervised;
mod writer;

pub use checksum::checksum;
pub use draft::{close, confirm_writes};
pub use gzip::is_gzip_name;
pub use outputs::Outputs;
pub use salvage::publish_or_salvage;
pub use scratch::write_file;
pub use supervised::{Check, Supervised};
pub use writer::{Finished, Output, publish_all};
