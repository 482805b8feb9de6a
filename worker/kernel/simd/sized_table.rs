//! Look-ups in a table whose length is known only at run time.

use super::vector::{ByteTable, Bytewise, byte_table};

/// A table of up to 256 bytes.
pub struct SizedTable {
    entries: ByteTable,
    len: usize,
}

impl SizedTable {
    pub const MOST_ENTRIES: usize = 256;

    pub fn new(entries: &[u8]) -> SizedTable {
        assert!(entries.len() <= SizedTable::MOST_ENTRIES);
        SizedTable { entries: byte_table(entries.iter().copied()), len: entries.len() }
    }

    #[inline(always)]
    pub fn load<L: Bytewise>(&self, lanes: L) -> LoadedTable<L> {
        LoadedTable { table: lanes.table(&self.entries), len: self.len }
    }
}

/// A [`SizedTable`] in the form that an instruction set wants.
pub struct LoadedTable<L: Bytewise> {
    table: L::Table,
    len: usize,
}

impl<L: Bytewise> LoadedTable<L> {
    /// Looks up `index` in every lane, with no more instructions than the table's length calls for.
    #[inline(always)]
    pub fn look_up(&self, lanes: L, index: L::Vector) -> L::Vector {
        match self.len {
            ..=16 => lanes.look_up::<16>(&self.table, index),
            17..=64 => lanes.look_up::<64>(&self.table, index),
            65..=128 => lanes.look_up::<128>(&self.table, index),
            _ => lanes.look_up::<256>(&self.table, index),
        }
    }
}
