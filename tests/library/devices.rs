//! Devices that tests use in turn. Making a small scene's pipelines takes longer than running it.

use std::sync::Mutex;

use passflow::{Gpu, Result};

/// An empty `Gpu`, on a device that no other is using. One that counts kernels or injects faults needs `Gpu::open`.
pub fn open() -> Result<Gpu> {
    static DEVICES: Mutex<Vec<Gpu>> = Mutex::new(Vec::new());
    let mut devices = DEVICES.lock().unwrap();
    loop {
        match devices.iter_mut().find_map(Gpu::reopen) {
            Some(gpu) => return Ok(gpu),
            None => devices.push(Gpu::open()?),
        }
    }
}
