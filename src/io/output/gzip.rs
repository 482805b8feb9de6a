//! Outputs whose names end in `.gz`, which are gzip-compressed as they are written.

use std::io::{self, BufWriter, Write};
use std::path::Path;

use flate2::Compression;
use flate2::write::GzEncoder;

use super::stream::BUFFER_BYTES;

/// Whether `path` ends in `.gz`, in either case.
pub fn is_gzip_name(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("gz"))
}

/// Compresses what `fill` writes into one gzip *member*. A gzip file is any number of members in a row.
pub fn compress<T>(out: &mut dyn Write, fill: impl FnOnce(&mut dyn Write) -> io::Result<T>) -> io::Result<T> {
    let mut buffered = BufWriter::with_capacity(BUFFER_BYTES, GzEncoder::new(out, Compression::default()));
    let result = fill(&mut buffered)?;
    let encoder = buffered.into_inner()?;
    encoder.finish()?;
    Ok(result)
}
