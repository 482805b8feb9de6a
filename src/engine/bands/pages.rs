//! Which bytes of an output each machine writes.
//!
//! An NFS client sends whole pages to its server. Two clients that each wrote a part of one page would
//! overwrite each other's part. So a worker on another machine writes only the pages that lie wholly within
//! its band, and the coordinator writes the pages in which bands meet.
//!
//! ```text
//! bands    |header|   band 0      |     band 1     |   band 2   |
//! pages    |        |        |        |        |        |       |
//! writer    coord.   worker 0 coord.   worker 1 coord.   worker 2
//! ```

use std::ops::Range;

/// The largest page that a cluster's machines have.
pub const PAGE: u64 = 64 << 10;

/// The whole pages within `band`, in a file of `file_len` bytes. The file's last page may be short.
pub fn whole_pages(band: Range<u64>, file_len: u64) -> Range<u64> {
    let start = band.start.next_multiple_of(PAGE).min(file_len);
    let end = if band.end == file_len { file_len } else { band.end / PAGE * PAGE };
    start..end.max(start)
}

/// Each page of a file of `file_len` bytes that lies in none of `taken`, which are in order.
pub fn pages_left(taken: &[Range<u64>], file_len: u64) -> Vec<Range<u64>> {
    let mut pages = Vec::new();
    let mut next = 0;
    for range in taken.iter().chain([&(file_len..file_len)]) {
        for start in (next..range.start).step_by(PAGE as usize) {
            pages.push(start..file_len.min(start + PAGE));
        }
        next = range.end;
    }
    pages
}

#[test]
fn every_byte_has_one_writer_and_no_page_has_two() {
    for cuts in
        [vec![0, 10, 20], vec![7, 70_000, 70_001, 300_000], vec![PAGE, 3 * PAGE, 4 * PAGE - 1, 4 * PAGE]]
    {
        let file_len = cuts[cuts.len() - 1];
        let taken = Vec::from_iter(cuts.windows(2).map(|band| whole_pages(band[0]..band[1], file_len)));
        let mut all = [pages_left(&taken, file_len), taken].concat();
        all.retain(|range| !range.is_empty());
        all.sort_by_key(|range| range.start);
        assert!(all.iter().all(|range| range.start % PAGE == 0), "{all:?}");
        assert!(all.into_iter().flatten().eq(0..file_len));
    }
}
