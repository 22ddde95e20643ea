//! The memory that a device and its host have, and what something would take of it.

use crate::{Error, Result};

/// In bytes.
#[derive(Clone, Copy, Debug)]
pub struct Room {
    /// In one buffer that a kernel binds.
    pub binding: u64,
    /// On the device, in all.
    pub device: u64,
    /// What this process may take on the host.
    pub host: u64,
    /// Whether the device's memory is the host's.
    pub is_shared: bool,
}

/// An estimate, in bytes.
#[derive(Clone, Copy, Debug, Default)]
pub struct Footprint {
    /// Of the largest buffer.
    pub largest: f64,
    /// On the device, in all.
    pub device: f64,
    /// On the host, at the most.
    pub host: f64,
}

impl Footprint {
    /// That of so many elements, `each` of which adds to the three fields in their order.
    pub fn of(count: f64, each: [f64; 3]) -> Self {
        let [largest, device, host] = each.map(|it| count * it);
        Self { largest, device, host }
    }

    /// That of both.
    #[must_use]
    pub fn and(self, other: Self) -> Self {
        Self {
            largest: self.largest.max(other.largest),
            device: self.device + other.device,
            host: self.host + other.host,
        }
    }
}

impl Room {
    pub(crate) const UNKNOWN: Self =
        Self { binding: u32::MAX as u64, device: u64::MAX, host: u64::MAX, is_shared: false };

    pub(crate) fn require(
        self,
        what: &str,
        Footprint { largest, device, host }: Footprint,
    ) -> Result<()> {
        let limits = [
            (device, self.device, "in all, and the device has"),
            (
                host + if self.is_shared { device } else { 0.0 },
                self.host,
                "of the host's memory, and this process may have",
            ),
            (largest, self.binding, "in one buffer, and the device binds"),
        ];
        limits.into_iter().find(|it| it.0 > it.1 as f64).map_or(Ok(()), |(needed, had, place)| {
            let (needed, had) = (needed / 1e6, had as f64 / 1e6);
            Err(Error::input(format!("{what} would take {needed:.0} MB {place} {had:.0} MB")))
        })
    }
}
