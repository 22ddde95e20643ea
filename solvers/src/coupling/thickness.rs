//! Which solids are so thin that a liquid must tell their two sides apart.

/// As in `thickness.glsl`.
pub(crate) const THICK: u32 = 1;
pub(crate) const THIN: u32 = 2;

/// That of a solid which is so far through, where the `least` counts as thick.
pub(crate) fn classify(thickness: f32, least: f32) -> u32 {
    if thickness < least { THIN } else { THICK }
}
