//! The sizes that a picture may have.

use passflow_core::{Result, require};

/// At these sizes the samples fit the binding that every device allows.
const MAX_SIDE: u32 = 4096;
const MAX_PIXELS: u32 = 3840 * 2160;

pub(super) fn check_size(size @ [width, height]: [u32; 2]) -> Result<()> {
    let fits =
        size.iter().all(|side| (1..=MAX_SIDE).contains(side)) && width * height <= MAX_PIXELS;
    require(fits, "size", "from 1 to 4096 a side, and at most 3840 × 2160 in all", size)
}

/// A size that is allowed, with the shape of `window`.
pub(crate) fn fitted(window: [u32; 2]) -> [u32; 2] {
    let [width, height] = window.map(|side| f64::from(side.max(1)));
    let by_area = (f64::from(MAX_PIXELS) / (width * height)).sqrt();
    let scale = by_area.min(f64::from(MAX_SIDE) / width.max(height)).min(1.0);
    [width, height].map(|side| ((side * scale) as u32).max(1))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_window_gets_a_picture() {
        assert_eq!(fitted([720, 480]), [720, 480]);
        assert_eq!(fitted([7680, 4320]), [3840, 2160]);
        for window in [[0, 0], [5120, 1440], [4000, 4000], [1, 100_000]] {
            assert!(check_size(fitted(window)).is_ok(), "{window:?}");
        }
    }
}
