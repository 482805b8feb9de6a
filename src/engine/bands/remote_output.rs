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

use sim_model::{Error, Result};

use super::partition::Partition;
use super::row_file::RowFile;
use super::workers::Workers;

/// The largest page that a cluster's machines have.
const PAGE: u64 = 64 << 10;

/// The bytes of `file` that a worker on another machine writes itself, if it owns the rows of `band`.
pub fn pages_of_band(file: &RowFile, partition: &Partition, band: &Range<usize>) -> Range<u64> {
    let file_len = file.offset_of(partition.rows, partition.cols);
    whole_pages(file.bytes_of(band, partition.cols), file_len)
}

/// Writes the pages that no worker has written, with rows that it fetches from the workers.
pub fn write_shared_pages(workers: &mut Workers, file: &RowFile, header: &[u8]) -> Result<()> {
    let partition = workers.partition();
    let file_len = file.offset_of(partition.rows, partition.cols);
    let written: Vec<_> = partition.bands.iter().map(|band| pages_of_band(file, partition, band)).collect();
    for page in pages_left(&written, file_len) {
        let text = fetch_bytes(workers, file, header, page.start as usize..page.end as usize)?;
        file.write_at(&text, page.start)?;
    }
    Ok(())
}

/// What belongs at these `bytes` of the file, which has `header` and then the grid.
fn fetch_bytes(workers: &mut Workers, file: &RowFile, header: &[u8], bytes: Range<usize>) -> Result<Vec<u8>> {
    let line_len = file.line_format.line_len(workers.partition().cols);
    let first_row = bytes.start.saturating_sub(header.len()) / line_len;
    let end_row = bytes.end.saturating_sub(header.len()).div_ceil(line_len);

    // The text of the whole lines that touch those bytes, and where in the file it starts.
    let mut text = Vec::new();
    let mut text_start = 0;
    if first_row == 0 {
        text.extend_from_slice(header);
    } else {
        text_start = header.len() + first_row * line_len;
    }
    workers.get_text::<Error>(first_row..end_row, &file.line_format, &mut |lines| {
        text.extend_from_slice(lines);
        Ok(())
    })?;
    Ok(text[bytes.start - text_start..bytes.end - text_start].to_vec())
}

/// The whole pages within `bytes`, in a file of `file_len` bytes. The file's last page may be short.
fn whole_pages(bytes: Range<u64>, file_len: u64) -> Range<u64> {
    let start = bytes.start.next_multiple_of(PAGE).min(file_len);
    let end = if bytes.end == file_len { file_len } else { bytes.end / PAGE * PAGE };
    start..end.max(start)
}

/// Each page of a file of `file_len` bytes that lies in none of the `written` ranges, which are in order.
fn pages_left(written: &[Range<u64>], file_len: u64) -> Vec<Range<u64>> {
    let mut gaps = Vec::new();
    let mut gap_start = 0;
    for range in written {
        gaps.push(gap_start..range.start);
        gap_start = range.end;
    }
    gaps.push(gap_start..file_len);

    let mut pages = Vec::new();
    for gap in gaps {
        for start in gap.step_by(PAGE as usize) {
            pages.push(start..file_len.min(start + PAGE));
        }
    }
    pages
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_byte_has_one_writer_and_no_page_has_two() {
        let band_boundaries =
            [vec![0, 10, 20], vec![7, 70_000, 70_001, 300_000], vec![PAGE, 3 * PAGE, 4 * PAGE - 1, 4 * PAGE]];
        for boundaries in band_boundaries {
            let file_len = boundaries[boundaries.len() - 1];
            let by_workers: Vec<_> =
                boundaries.windows(2).map(|band| whole_pages(band[0]..band[1], file_len)).collect();
            let mut writes = [pages_left(&by_workers, file_len), by_workers].concat();
            writes.retain(|range| !range.is_empty());
            writes.sort_by_key(|range| range.start);
            assert!(writes.iter().all(|range| range.start % PAGE == 0), "{writes:?}");
            assert!(writes.into_iter().flatten().eq(0..file_len));
        }
    }
}
