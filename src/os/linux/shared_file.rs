//! A file that several workers fill at once.
//!
//! A small band is simply written at its offset, by `pwrite`. But `pwrite` holds the file's lock while it copies,
//! so workers with large bands would take turns. They copy into a mapping of the file instead, which holds no
//! lock. We have Linux do that copy, as a plain store would get SIGBUS from a full disk or a shortened file.
//! Whatever Linux can't copy goes to `pwrite`, which succeeds or says why not.

use std::fs::File;
use std::io::{self, IoSlice};
use std::os::unix::fs::FileExt;

use memmap2::{Advice, MmapOptions, MmapRaw};
use nix::sys::statfs::{EXT4_SUPER_MAGIC, FsType, OVERLAYFS_SUPER_MAGIC, TMPFS_MAGIC, fstatfs};
use nix::sys::uio::{RemoteIoVec, process_vm_writev};
use nix::unistd::Pid;

use super::memory::HUGE_PAGE;

/// One worker's way of writing to a file that others write to as well.
pub struct SharedFile<'a> {
    file: &'a File,
    uses_mapping: bool,
    /// The page that was written last. Mapping more would count against this process's memory.
    mapped: Option<MappedPage>,
}

/// One huge page of a file, mapped into memory.
struct MappedPage {
    /// Where in the file it starts.
    start: u64,
    memory: MmapRaw,
}

impl SharedFile<'_> {
    /// The file `is_contended` if others will write at the same moment. If not, `pwrite` is the faster way.
    pub fn new(file: &File, is_contended: bool) -> SharedFile<'_> {
        SharedFile { file, uses_mapping: is_contended && is_on_local_disk(file), mapped: None }
    }

    /// Writes all of `bytes` at `offset` in the file.
    pub fn write_all_at(&mut self, mut bytes: &[u8], mut offset: u64) -> io::Result<()> {
        while self.uses_mapping && !bytes.is_empty() {
            match self.copy_into_page(bytes, offset) {
                Ok(0) | Err(_) => self.uses_mapping = false,
                Ok(copied) => {
                    bytes = &bytes[copied..];
                    offset += copied as u64;
                }
            }
        }
        self.file.write_all_at(bytes, offset)
    }

    /// Copies as many of `bytes` as fit in the page around `offset`, and returns their number.
    fn copy_into_page(&mut self, bytes: &[u8], offset: u64) -> io::Result<usize> {
        let offset_in_page = offset as usize % HUGE_PAGE;
        let page_start = offset - offset_in_page as u64;
        let len = bytes.len().min(HUGE_PAGE - offset_in_page);

        let page = self.page_at(page_start)?;
        let target = RemoteIoVec { base: page.memory.as_mut_ptr() as usize + offset_in_page, len };
        Ok(process_vm_writev(Pid::this(), &[IoSlice::new(&bytes[..len])], &[target])?)
    }

    /// Maps the page that begins at `start`, unless it is mapped already.
    fn page_at(&mut self, start: u64) -> io::Result<&MappedPage> {
        if let Some(page) = self.mapped.take()
            && page.start == start
        {
            return Ok(self.mapped.insert(page));
        }
        let memory = MmapOptions::new().offset(start).len(HUGE_PAGE).map_raw(self.file)?;
        // These hints ask for one page fault for the whole, and for no reading ahead into a neighbour's part.
        let _ = memory.advise(Advice::HugePage);
        let _ = memory.advise(Advice::Random);
        Ok(self.mapped.insert(MappedPage { start, memory }))
    }
}

/// Whether `file` is on a known local file system. A network one would fetch each mapped page first.
fn is_on_local_disk(file: &File) -> bool {
    const XFS_MAGIC: FsType = FsType(0x5846_5342);
    const LOCAL: [FsType; 4] = [EXT4_SUPER_MAGIC, XFS_MAGIC, TMPFS_MAGIC, OVERLAYFS_SUPER_MAGIC];
    fstatfs(file).is_ok_and(|file_system| LOCAL.contains(&file_system.filesystem_type()))
}
