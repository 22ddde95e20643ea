//! Strain-stress curves, as monotone cubic splines.

use bytemuck::{Pod, Zeroable};
use glam::{DVec2, DVec4, Vec2, Vec4};
use passflow_core::{Error, Result, element, require, require_non_negative};

/// Steel plate a centimetre thick has 2e9 N/m.
const MAX_STIFFNESS: f32 = 1e12;

/// How a fabric resists one kind of strain, as force per width in N/m.
///
/// For weft and warp the strain is the elongation, so 0.01 is 1% longer. For shear it is U·V, which
/// is about the change of angle between the threads in radians.
#[derive(Clone, Debug, PartialEq)]
pub struct Curve(Form);

#[derive(Clone, Debug, PartialEq)]
enum Form {
    Linear(f32),
    /// With the origin among them, and at least one point after it.
    Points(Vec<Vec2>),
}

/// As in `fabric.glsl`.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Segment {
    coefficients: Vec4,
    start: f32,
    anchor: f32,
    integral: f32,
    padding: f32,
}
element!(Segment { coefficients, start, anchor, integral });

impl Curve {
    /// A straight line, with this stiffness in N/m.
    pub const fn linear(stiffness: f32) -> Self {
        Self(Form::Linear(stiffness))
    }

    /// A smooth curve through the origin and the `[strain, stress]` points, which never falls
    /// between them and goes on straight beyond them. If none has a negative strain, a thread is as
    /// stiff in compression as near rest, and shear is the same both ways.
    ///
    /// # Errors
    /// If the strains do not rise, the stress falls, or the curve could not pass through the origin.
    pub fn from_points(points: &[[f32; 2]]) -> Result<Self> {
        if let Some((index, fault)) = Self::first_fault(points) {
            return Err(Error::input(fault).at(format_args!("point {index}")));
        }
        let mut points: Vec<_> = points.iter().map(|&point| Vec2::from(point)).collect();
        if !points.last().is_some_and(|last| last.x > 0.0 && last.y > 0.0) {
            return Err(Error::input("a curve needs a point with a positive strain and stress"));
        }
        points.retain(|point| point.x != 0.0);
        points.insert(points.partition_point(|point| point.x < 0.0), Vec2::ZERO);
        Ok(Self(Form::Points(points)))
    }

    /// The first point that is wrong, and why.
    #[doc(hidden)]
    pub fn first_fault(points: &[[f32; 2]]) -> Option<(usize, String)> {
        points.iter().enumerate().find_map(|(index, &[x, y])| {
            let [last_x, last_y] = index.checked_sub(1).map_or([f32::MIN; 2], |last| points[last]);
            let fault = if !(x.is_finite() && y.is_finite()) {
                "the numbers must be finite".to_owned()
            } else if x <= last_x {
                format!("the points must be sorted by rising strain, but {x} follows {last_x}")
            } else if y < last_y {
                format!("the curve must not decrease, but its stress falls from {last_y} to {y}")
            } else if x * y < 0.0 || (x == 0.0 && y != 0.0) {
                format!(
                    "the curve must pass through [0, 0] and not decrease, but it has [{x}, {y}]"
                )
            } else {
                return None;
            };
            Some((index, fault))
        })
    }

    /// The stiffness near rest, in N/m: the slope to the first point that has a positive stress.
    pub fn stiffness(&self) -> f32 {
        match &self.0 {
            Form::Linear(stiffness) => *stiffness,
            Form::Points(points) => {
                points.iter().find(|it| it.y > 0.0).map_or(0.0, |it| it.y / it.x)
            }
        }
    }

    /// The points that it passes through, unless it is linear.
    pub fn points(&self) -> Option<impl Iterator<Item = [f32; 2]>> {
        match &self.0 {
            Form::Linear(_) => None,
            Form::Points(points) => Some(points.iter().map(Vec2::to_array)),
        }
    }

    pub(super) fn check(&self, name: &'static str) -> Result<()> {
        require_non_negative(name, self.stiffness())?;
        let steepest = self.steepest();
        require(steepest <= MAX_STIFFNESS, name, "at most 1e12 N/m in stiffness", steepest)
    }

    /// The greatest slope anywhere, in N/m.
    pub(super) fn steepest(&self) -> f32 {
        let of_segment = |segment: &Segment| {
            let [_, slope, square, cube] = segment.coefficients.to_array();
            // A cubic that bends down is steepest at its inflection. Its ends are others' anchors.
            if cube < 0.0 { slope - square * square / (3.0 * cube) } else { slope }
        };
        let secants =
            self.knots(false).windows(2).map(|it| secant(it[0], it[1])).fold(0.0, f64::max);
        // No monotone cubic is over three times as steep as its secant.
        self.segments(false).iter().map(of_segment).fold(0.0, f32::max).min(3.0 * secants as f32)
    }

    /// The spline, from the lowest strain. An `odd` one mirrors points that are all on one side.
    pub(super) fn segments(&self, odd: bool) -> Vec<Segment> {
        let knots = self.knots(odd);
        let (slopes, last) = (slopes(&knots), knots.len() - 1);
        let origin = knots.partition_point(|knot| knot.x < 0.0);
        // Each is anchored at its end nearer the origin, so small stresses keep their digits.
        let side = |outward: &[usize]| {
            let (mut segments, mut integral) = (Vec::new(), 0.0);
            for (place, &near) in outward.iter().enumerate() {
                let far = outward.get(place + 1).copied();
                let (anchor, mut cubic) =
                    (knots[near].x, DVec4::new(knots[near].y, slopes[near], 0.0, 0.0));
                let width = far.map_or(0.0, |far| knots[far].x - anchor);
                if let Some(far) = far {
                    let secant = secant(knots[near], knots[far]);
                    cubic.z = (3.0 * secant - 2.0 * slopes[near] - slopes[far]) / width;
                    cubic.w = (slopes[near] + slopes[far] - 2.0 * secant) / (width * width);
                }
                segments.push(Segment {
                    coefficients: cubic.as_vec4(),
                    start: (anchor + width.min(0.0)) as f32,
                    anchor: anchor as f32,
                    integral: integral as f32,
                    padding: 0.0,
                });
                integral += width
                    * (cubic.x
                        + width
                            * (cubic.y / 2.0 + width * (cubic.z / 3.0 + width * cubic.w / 4.0)));
            }
            segments
        };
        let below = side(&(0..=origin).rev().collect::<Vec<_>>());
        below.into_iter().rev().chain(side(&(origin..=last).collect::<Vec<_>>())).collect()
    }

    fn knots(&self, odd: bool) -> Vec<DVec2> {
        let knots: Vec<_> = match &self.0 {
            Form::Linear(stiffness) => vec![DVec2::ZERO, DVec2::new(1.0, f64::from(*stiffness))],
            Form::Points(points) => points.iter().map(|point| point.as_dvec2()).collect(),
        };
        let mirrored = knots[1..].iter().rev().filter(|_| odd && knots[0].x == 0.0);
        mirrored.map(|knot| -knot).chain(knots.iter().copied()).collect()
    }
}

fn secant(from: DVec2, to: DVec2) -> f64 {
    (to.y - from.y) / (to.x - from.x)
}

/// The slope at each knot: a weighted harmonic mean of the secants beside it, which keeps the
/// cubics monotone (Fritsch and Butland 1984).
fn slopes(knots: &[DVec2]) -> Vec<f64> {
    let inner = knots.windows(3).map(|around| {
        let [before, after] = [0, 1].map(|at| secant(around[at], around[at + 1]));
        let share = (1.0 + (around[2].x - around[1].x) / (around[2].x - around[0].x)) / 3.0;
        if before * after > 0.0 { 1.0 / (share / before + (1.0 - share) / after) } else { 0.0 }
    });
    let [first, last] = [0, knots.len() - 2].map(|at| secant(knots[at], knots[at + 1]));
    [first].into_iter().chain(inner).chain([last]).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The integral and the value, as `fabric.glsl` finds them.
    fn follow(segments: &[Segment], x: f32) -> [f32; 2] {
        let it = segments[segments[1..].partition_point(|segment| segment.start <= x)];
        let t = x - it.anchor;
        let terms = it.coefficients * Vec4::new(1.0, t, t * t, t * t * t);
        [
            it.integral + t * (terms / Vec4::new(1.0, 2.0, 3.0, 4.0)).element_sum(),
            terms.element_sum(),
        ]
    }

    #[test]
    fn a_spline_meets_its_points_never_falls_and_has_its_own_integral() -> Result<()> {
        let points = [[0.01, 1.0], [0.02, 1.0], [0.021, 50.0], [0.1, 60.0], [0.11, 200.0]];
        let curve = Curve::from_points(&points)?;
        let segments = curve.segments(true);
        for [x, y] in points {
            assert!(
                (follow(&segments, x)[1] - y).abs() < 1e-3
                    && (follow(&segments, -x)[1] + y).abs() < 1e-3
            );
        }
        let (mut area, mut last) = (0.0, 0.0);
        for x in (1..2000).map(|step| step as f32 * 1e-4) {
            let [integral, stress] = follow(&segments, x);
            area += (stress + last) * 0.5e-4;
            assert!(stress >= last - 1e-4 && stress - last <= curve.steepest() * 1.01e-4, "{x}");
            assert!(
                (integral - area).abs() < 1e-3 && (follow(&segments, -x)[0] - area).abs() < 1e-3
            );
            last = stress;
        }
        assert!((follow(&curve.segments(false), -0.5)[1] + 50.0).abs() < 1e-3);
        Ok(())
    }
}
