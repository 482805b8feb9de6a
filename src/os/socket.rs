//! A local socket that carries open descriptors along with its bytes.
#![allow(unsafe_code)]

use std::io::{self, IoSlice, IoSliceMut, Read, Write};
use std::os::fd::{AsFd, AsRawFd, BorrowedFd, FromRawFd, OwnedFd, RawFd};
use std::os::unix::net::UnixStream;
use std::time::Duration;

use nix::errno::Errno;
use nix::sys::socket::{ControlMessage, ControlMessageOwned, MsgFlags, recvmsg, sendmsg};

use crate::system::sharing::SEND_FLAGS;

/// A worker's shared memory and four pipe ends.
const MOST_DESCRIPTORS: usize = 5;

pub struct Socket {
    stream: UnixStream,
    attached: Vec<OwnedFd>,
    received: Vec<OwnedFd>,
}

impl Socket {
    pub fn new(stream: UnixStream) -> Socket {
        Socket { stream, attached: Vec::new(), received: Vec::new() }
    }

    /// Has `descriptors` travel with the next bytes that are written.
    pub fn attach(&mut self, descriptors: Vec<OwnedFd>) {
        self.attached = descriptors;
    }

    /// Closing it would not be enough while a fork of this process holds a copy.
    pub fn hang_up(self) {
        let _ = self.stream.shutdown(std::net::Shutdown::Both);
    }

    /// The descriptors that came with what has been read.
    pub fn take_descriptors(&mut self) -> Vec<OwnedFd> {
        std::mem::take(&mut self.received)
    }
}

impl Read for Socket {
    fn read(&mut self, bytes: &mut [u8]) -> io::Result<usize> {
        let (mut bytes, mut space) = ([IoSliceMut::new(bytes)], nix::cmsg_space!([RawFd; MOST_DESCRIPTORS]));
        let message =
            recvmsg::<()>(self.stream.as_raw_fd(), &mut bytes, Some(&mut space), MsgFlags::empty())?;
        // The kernel drops the descriptors for which this process has no number left.
        for control in message.cmsgs().map_err(|_| Errno::EMFILE)? {
            if let ControlMessageOwned::ScmRights(numbers) = control {
                for number in numbers {
                    // SAFETY: the kernel has just opened it for this call, so nothing else owns it.
                    let descriptor = unsafe { OwnedFd::from_raw_fd(number) };
                    nix::fcntl::fcntl(&descriptor, nix::fcntl::F_SETFD(nix::fcntl::FdFlag::FD_CLOEXEC))?;
                    self.received.push(descriptor);
                }
            }
        }
        Ok(message.bytes)
    }
}

impl Write for Socket {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let numbers: Vec<RawFd> = self.attached.iter().map(AsRawFd::as_raw_fd).collect();
        let rights = [ControlMessage::ScmRights(&numbers)];
        let rights = if numbers.is_empty() { &[][..] } else { &rights };
        match sendmsg::<()>(self.stream.as_raw_fd(), &[IoSlice::new(bytes)], rights, SEND_FLAGS, None) {
            // `ulimit -n` also limits the descriptors in flight, and other workers have yet to take theirs.
            Err(Errno::ETOOMANYREFS) => {
                std::thread::sleep(Duration::from_millis(1));
                Err(io::ErrorKind::WouldBlock.into())
            }
            written => Ok(written.inspect(|_| self.attached.clear())?),
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl AsFd for Socket {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.stream.as_fd()
    }
}
