//! A POSIX access control list (ACL), as Linux keeps it in an extended attribute.
//!
//! After four bytes of version come the entries, sorted by kind and id. Each has two bytes of kind, two of
//! permissions, and four for the id of a user or a group. All numbers are little-endian.

use std::collections::BTreeMap;

const VERSION: u32 = 2;
const HEADER_BYTES: usize = 4;
const ENTRY_BYTES: usize = 8;

// These are the kinds of entry.
const OWNER: u16 = 0x01;
const NAMED_USER: u16 = 0x02;
const OWNING_GROUP: u16 = 0x04;
const NAMED_GROUP: u16 = 0x08;
const EVERYBODY: u16 = 0x20;

/// Whom an entry is about.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Grantee {
    kind: u16,
    id: u32,
}

impl Grantee {
    /// The owner, the owning group and everybody are not named by an id.
    fn unnamed(kind: u16) -> Grantee {
        Grantee { kind, id: u32::MAX }
    }
}

/// The list of who may read, write and run a file.
pub struct Acl {
    permissions: BTreeMap<Grantee, u16>,
}

impl Acl {
    pub fn from_bytes(bytes: &[u8]) -> Acl {
        let entries = bytes.get(HEADER_BYTES..).unwrap_or_default();
        let mut permissions = BTreeMap::new();
        for entry in entries.chunks_exact(ENTRY_BYTES) {
            let kind = u16::from_le_bytes([entry[0], entry[1]]);
            let rights = u16::from_le_bytes([entry[2], entry[3]]);
            let id = u32::from_le_bytes([entry[4], entry[5], entry[6], entry[7]]);
            permissions.insert(Grantee { kind, id }, rights);
        }
        Acl { permissions }
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = VERSION.to_le_bytes().to_vec();
        for (grantee, rights) in &self.permissions {
            bytes.extend(grantee.kind.to_le_bytes());
            bytes.extend(rights.to_le_bytes());
            bytes.extend(grantee.id.to_le_bytes());
        }
        bytes
    }

    /// When a file passes to another owner, this lets the former one keep their rights, by name.
    pub fn keep_former_owner(&mut self, user: u32) {
        self.permissions.insert(Grantee { kind: NAMED_USER, id: user }, self.rights_of(OWNER));
    }

    /// Does the same for the former group. The new group gets only what everybody has.
    pub fn keep_former_group(&mut self, group: u32) {
        let former_rights = self.rights_of(OWNING_GROUP);
        let named_rights = self.permissions.entry(Grantee { kind: NAMED_GROUP, id: group }).or_default();
        *named_rights |= former_rights;
        self.permissions.insert(Grantee::unnamed(OWNING_GROUP), self.rights_of(EVERYBODY));
    }

    fn rights_of(&self, kind: u16) -> u16 {
        self.permissions.get(&Grantee::unnamed(kind)).copied().unwrap_or(0)
    }
}
