//! Vulkan's result codes as passflow's errors.

use ash::vk;
use passflow_core::{Error, ErrorKind, Result};

pub(crate) trait Doing<T> {
    /// Converts a failure, saying what was being done: "submitting work".
    fn doing(self, what: &str) -> Result<T>;
}

impl<T> Doing<T> for Result<T, vk::Result> {
    fn doing(self, what: &str) -> Result<T> {
        self.map_err(|code| match code {
            vk::Result::ERROR_DEVICE_LOST => {
                Error::new(ErrorKind::Device, format!("the device was lost while {what}"))
                    .help("a driver fault, or a kernel that ran too long; open the device again")
            }
            vk::Result::ERROR_OUT_OF_DEVICE_MEMORY | vk::Result::ERROR_OUT_OF_HOST_MEMORY => {
                Error::new(ErrorKind::OutOfMemory, format!("memory ran out while {what}"))
            }
            _ => Error::new(ErrorKind::Device, format!("Vulkan gave {code:?} while {what}")),
        })
    }
}

pub(crate) fn no_device(cause: impl Into<String>) -> Error {
    Error::new(ErrorKind::Device, cause).help(
        "install your GPU's Vulkan driver; NVIDIA's also needs `libegl1`. With no GPU, install \
         `libvulkan1` and `mesa-vulkan-drivers` (Debian, Ubuntu); on macOS, MoltenVK",
    )
}
