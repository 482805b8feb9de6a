//! A POSIX access control list (ACL), as Linux keeps it in an extended attribute.
//!
//! After four bytes of version come the entries, in order. Each has a kind, permissions and a user or group.

use std::collections::BTreeMap;

const OWNER: u16 = 0x01;
const NAMED_USER: u16 = 0x02;
const OWNING_GROUP: u16 = 0x04;
const NAMED_GROUP: u16 = 0x08;
const EVERYBODY: u16 = 0x20;
/// In the entries that name nobody.
const NO_ID: u32 = u32::MAX;

/// The permissions for each kind and id.
pub struct Acl(BTreeMap<(u16, u32), u16>);

impl Acl {
    pub fn from_bytes(bytes: &[u8]) -> Acl {
        let mut entries = BTreeMap::new();
        for entry in bytes.get(4..).unwrap_or_default().chunks_exact(8) {
            let kind = u16::from_le_bytes([entry[0], entry[1]]);
            let permissions = u16::from_le_bytes([entry[2], entry[3]]);
            let id = u32::from_le_bytes([entry[4], entry[5], entry[6], entry[7]]);
            entries.insert((kind, id), permissions);
        }
        Acl(entries)
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = 2u32.to_le_bytes().to_vec();
        for (&(kind, id), permissions) in &self.0 {
            bytes.extend(kind.to_le_bytes());
            bytes.extend(permissions.to_le_bytes());
            bytes.extend(id.to_le_bytes());
        }
        bytes
    }

    fn permissions(&self, kind: u16) -> u16 {
        self.0.get(&(kind, NO_ID)).copied().unwrap_or(0)
    }

    /// For a file that passes to another owner. The former one keeps their rights, by name.
    pub fn keep_former_owner(&mut self, user: u32) {
        self.0.insert((NAMED_USER, user), self.permissions(OWNER));
    }

    /// For a file that passes to another group, which gets only what everybody has.
    pub fn keep_former_group(&mut self, group: u32) {
        *self.0.entry((NAMED_GROUP, group)).or_default() |= self.permissions(OWNING_GROUP);
        self.0.insert((OWNING_GROUP, NO_ID), self.permissions(EVERYBODY));
    }
}
