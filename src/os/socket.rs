//! A local socket that carries open descriptors along with its bytes.
//!
//! This is how the coordinator hands a worker the input file, the output file and its halo channels.
#![allow(unsafe_code)]

use std::io::{self, IoSlice, IoSliceMut, Read, Write};
use std::net::Shutdown;
use std::os::fd::{AsFd, AsRawFd, BorrowedFd, FromRawFd, OwnedFd, RawFd};
use std::os::unix::net::UnixStream;
use std::time::Duration;

use nix::errno::Errno;
use nix::fcntl::{FcntlArg, FdFlag, fcntl};
use nix::sys::socket::{ControlMessage, ControlMessageOwned, MsgFlags, recvmsg, sendmsg};

use crate::system::pipes::SEND_FLAGS;

/// The most descriptors that travel at once are a worker's shared memory, four pipe ends and the input file.
const MOST_DESCRIPTORS: usize = 6;

/// One end of a Unix socket.
pub struct Socket {
    stream: UnixStream,
    /// The descriptors that will leave with the next write.
    attached: Vec<OwnedFd>,
    /// The descriptors that have arrived, and that nobody has taken yet.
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

    /// Takes the descriptors that came with the bytes that have been read.
    pub fn take_descriptors(&mut self) -> Vec<OwnedFd> {
        std::mem::take(&mut self.received)
    }

    /// Ends the connection. Closing the socket would not do that while a fork of this process holds a copy.
    pub fn hang_up(self) {
        let _ = self.stream.shutdown(Shutdown::Both);
    }
}

impl Read for Socket {
    fn read(&mut self, bytes: &mut [u8]) -> io::Result<usize> {
        let mut buffers = [IoSliceMut::new(bytes)];
        let mut control_buffer = nix::cmsg_space!([RawFd; MOST_DESCRIPTORS]);
        let socket = self.stream.as_raw_fd();
        let message = recvmsg::<()>(socket, &mut buffers, Some(&mut control_buffer), MsgFlags::empty())?;

        // The kernel drops the descriptors for which this process has no number left.
        let controls = message.cmsgs().map_err(|_| Errno::EMFILE)?;
        for control in controls {
            let ControlMessageOwned::ScmRights(numbers) = control else { continue };
            for number in numbers {
                // SAFETY: the kernel has just opened it for this call, so nothing else owns it.
                let descriptor = unsafe { OwnedFd::from_raw_fd(number) };
                fcntl(&descriptor, FcntlArg::F_SETFD(FdFlag::FD_CLOEXEC))?;
                self.received.push(descriptor);
            }
        }
        Ok(message.bytes)
    }
}

impl Write for Socket {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let numbers: Vec<RawFd> = self.attached.iter().map(AsRawFd::as_raw_fd).collect();
        let mut controls = Vec::new();
        if !numbers.is_empty() {
            controls.push(ControlMessage::ScmRights(&numbers));
        }
        match sendmsg::<()>(self.stream.as_raw_fd(), &[IoSlice::new(bytes)], &controls, SEND_FLAGS, None) {
            Ok(written) => {
                self.attached.clear();
                Ok(written)
            }
            // `ulimit -n` also limits the descriptors in flight, and other workers have yet to take theirs.
            Err(Errno::ETOOMANYREFS) => {
                std::thread::sleep(Duration::from_millis(1));
                Err(io::ErrorKind::WouldBlock.into())
            }
            Err(error) => Err(error.into()),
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
