//! From a device's timestamps to times.

/// How a queue's timestamps count.
#[derive(Clone, Copy, Debug)]
pub struct TickRate {
    /// The length of a tick, in ns.
    pub period: f32,
    /// How many low bits of a timestamp are valid; zero if the queue has none.
    pub valid_bits: u32,
}

impl TickRate {
    /// The time between two timestamps, in ms. A missing one is given as zero, as some drivers
    /// give it too, and then there is no answer.
    pub fn elapsed_ms(self, start: u64, end: u64) -> Option<f64> {
        let mask = u64::MAX.checked_shr(64 - self.valid_bits.min(64))?;
        let ticks = end.wrapping_sub(start) & mask;
        // Over half of the counter's range, the clock has more likely stepped back than wrapped.
        let is_valid = start != 0 && end != 0 && ticks <= mask / 2;
        is_valid.then(|| ticks as f64 * f64::from(self.period) / 1e6)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn wraps_within_the_valid_bits_and_refuses_bad_samples() {
        let rate = |valid_bits| TickRate { period: 2e6, valid_bits };
        assert_eq!(rate(36).elapsed_ms((1 << 36) - 5, 5), Some(20.0));
        assert_eq!(rate(64).elapsed_ms(u64::MAX - 4, 5), Some(20.0));
        assert_eq!(rate(0).elapsed_ms(1, 5), None);
        assert_eq!(rate(64).elapsed_ms(7, 0), None);
        assert_eq!(rate(64).elapsed_ms(7, 6), None);
    }
}
