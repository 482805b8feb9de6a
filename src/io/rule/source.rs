//! Reads the text of a rule file.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use sim_model::wording::path_name;
use sim_model::{Error, Result, refuse};

use crate::text::encoding;

/// The file as UTF-8. One of more than `largest_mib` MiB is refused.
pub fn read(path: &Path, largest_mib: u64) -> Result<Vec<u8>> {
    let (name, largest) = (path_name(path), largest_mib << 20);
    let mut bytes = Vec::new();
    if let Err(error) = File::open(path).and_then(|file| file.take(largest + 1).read_to_end(&mut bytes)) {
        return Err(Error::reading(format_args!("the rule file {name}"), error));
    }
    if bytes.len() as u64 > largest {
        refuse!("{name}: a rule file may be at most {largest_mib} MiB");
    }
    encoding::to_utf8(bytes).map_err(|error| error.about(&name))
}
