//! How slender a body is, and what follows from that for its elements and its steps.

use glam::{Mat3, Vec3};
use passflow_core::mesh::{Appendages, Moments, TetMesh};

use super::material::Matter;
use crate::Environment;

/// A block is up to the first of these times as long as it is thick, and a beam or a plate from the second.
const SLENDERNESS: [f64; 2] = [4.25, 6.5];
/// Its weight bends it as a beam if it overhangs its pins by about this many times its thickness.
const OVERHANG: [f64; 2] = [2.0, 3.0];
/// A plate is flat if its least side is under this many times the gap between its faces.
const FLAT: f64 = 1.2;
/// It is held from several sides if it is this many times as wide as it reaches past its pins.
const SURROUNDED: f64 = 1.25;
/// λ/μ at a Poisson's ratio of 0.48.
const INCOMPRESSIBLE: f64 = 24.0;

/// BDF2 keeps 95% of a swing over a period of this many steps.
const STEPS_PER_PERIOD: f64 = 20.0;
/// A swing that needs more in a frame is too quick for the frames to show.
const MOST_SUBSTEPS: f64 = 10.0;

/// About the least strain that 32-bit positions show.
const LEAST_STRAIN: f64 = 3e-6;

const REACH_SAMPLES: usize = 2000;

#[derive(Clone, Copy)]
pub(super) struct Proportions {
    /// In m.
    length: f64,
    thickness: f64,
    least_side: f64,
    width: f64,
    /// If it is a flat plate.
    normal: Option<Vec3>,
    /// From 0 for a block to 1 for a beam, a plate or a shell.
    thinness: f64,
    /// The cells that would fit across it, if each six tets made a cube.
    layers: f64,
    /// The mean of λ/μ.
    lame_ratio: f64,
    pub appendages: Option<Appendages>,
}

impl Proportions {
    pub fn new(mesh: &TetMesh, appendages: Option<Appendages>, matters: &[Matter]) -> Self {
        let (volume, area, count) = (mesh.volume(), mesh.area(), mesh.tets().len() as f64);
        let lame_ratio = |it: &Matter| f64::from(it.lame().1 / it.lame().0);
        let moments = Moments::of(mesh.vertices(), mesh.tets().iter().copied());
        let sides = moments.sides();
        let thickness = sides.min_element().min(4.0 * volume / area);
        let slenderness = ramp(sides.max_element() / sides.min_element(), SLENDERNESS);
        Self {
            length: sides.max_element(),
            thickness,
            least_side: sides.min_element(),
            width: sides.element_sum() - sides.min_element() - sides.max_element(),
            normal: (sides.min_element() < FLAT * 2.0 * volume / area)
                .then(|| moments.axis(sides.min_element()).as_vec3()),
            thinness: if moments.is_thin_walled(area) { 1.0 } else { slenderness },
            layers: thickness / (6.0 * volume / count).cbrt(),
            lame_ratio: matters.iter().map(lame_ratio).sum::<f64>() / count,
            appendages,
        }
    }

    /// The share that linear tets would add to its stiffness in bending, weighted by how readily it bends.
    /// It reaches an `overhang`, in m, past its pins across gravity.
    pub fn locking(self, overhang: f32) -> f64 {
        let readiness = self.thinness.max(ramp(f64::from(overhang) / self.least_side, OVERHANG));
        // Fitted to cantilevers with 1 to 12 layers.
        let share = |layers: f64| (3.0 + 0.6 * self.lame_ratio) / layers.powi(2);
        let readiness = if self.lame_ratio > INCOMPRESSIBLE { 1.0 } else { readiness };
        let of_parts = self.appendages.map_or(0.0, |it| share((it.thickness / it.cell).into()));
        of_parts.max(readiness * share(self.layers))
    }

    /// What takes the Gauss points of quadratic tets, about their centre, to where they are used.
    ///
    /// A plate that is held from several sides must curve two ways at once, and then the variation of the shear
    /// within its flat tets locks them. So the points are drawn in along the plate, which weakens that variation
    /// and keeps the bending. Its cells have this side, and it has this `reach` past its pins, in m.
    pub fn contraction(self, cell: f32, reach: f32) -> Mat3 {
        let is_surrounded = self.width > SURROUNDED * f64::from(reach);
        let Some(normal) = self.normal.filter(|_| is_surrounded) else { return Mat3::IDENTITY };
        // Fitted to clamped plates that are 60 to 150 times as wide as they are thick.
        let (thicknesses, incompressibility) = (4.3, 1.0 - 2.0 / self.lame_ratio.max(2.0));
        let kept =
            (thicknesses + 2.5 * incompressibility.powi(2)) * self.thickness / f64::from(cell);
        let across = Mat3::from_cols(normal * normal.x, normal * normal.y, normal * normal.z);
        across + (Mat3::IDENTITY - across) * kept.min(1.0) as f32
    }

    /// About how many times too stiff multigrid's coarse levels are, since their affine maps lock too.
    pub fn coarse_locking(self) -> f32 {
        let (length, thickness) = self.most_slender();
        ((length / thickness).powi(2) / 6.0 * (1.0 + self.lame_ratio / 4.0)) as f32
    }

    /// About how far, in m, the rounding of its strains bends it.
    pub fn rounding_error(self) -> f32 {
        let (length, thickness) = self.most_slender();
        0.1 * f32::EPSILON * (length.powi(2) / thickness) as f32
    }

    /// The speed of sound, in m/s, above which its weight would bend it too little to show.
    pub fn rigid_speed(self) -> f32 {
        let gravity = f64::from(Environment::EARTH_GRAVITY.length());
        let (length, thickness) = self.most_slender();
        let stress_per_density = gravity * length.powi(2) / thickness;
        ((1.0 + self.lame_ratio / 3.0) * stress_per_density / LEAST_STRAIN).sqrt() as f32
    }

    /// How far sound goes during an impact, in m, if it would go a block's `thickness`. A thin body bends instead.
    pub fn rebound_length(self, thickness: f32) -> f32 {
        thickness.max((self.thinness * self.length / 2.0) as f32)
    }

    /// The steps that a frame needs for its slowest swing, if it is held `reach` m from its furthest vertex.
    /// Sound runs along it at `speed`, in m/s.
    pub fn substeps(self, reach: f32, speed: f32, frame_time: f32) -> usize {
        let steps = |(thickness, reach): (f64, f32)| {
            // A cantilever's frequency has the factor 1.0, and that of a beam between two clamps 1.6.
            let rate = 1.2 * thickness * f64::from(speed / (reach * reach));
            STEPS_PER_PERIOD * f64::from(frame_time) * rate / std::f64::consts::TAU
        };
        let whole = (self.thinness > 0.0).then_some((self.thickness, reach));
        let parts = self.appendages.map(|it| (it.thickness.into(), it.reach.min(reach)));
        let needs = whole.into_iter().chain(parts).map(steps);
        needs.filter(|&it| it <= MOST_SUBSTEPS).fold(1.0, f64::max).round() as usize
    }

    /// The length and the thickness of the whole or of its appendages, in m.
    fn most_slender(self) -> (f64, f64) {
        let parts = self.appendages.map(|it| (f64::from(it.reach), f64::from(it.thickness)));
        parts
            .filter(|(length, thickness)| length / thickness > self.length / self.thickness)
            .unwrap_or((self.length, self.thickness))
    }
}

/// How far the furthest of some `points` is from the nearest of those `held`, in m. Infinite if none is.
pub(super) fn reach(points: &[Vec3], held: &[Vec3]) -> f32 {
    let distance = |at: &Vec3| held.iter().map(|it| it.distance(*at)).fold(f32::INFINITY, f32::min);
    points.iter().step_by(points.len() / REACH_SAMPLES + 1).map(distance).fold(0.0, f32::max)
}

/// From 0 at the first of two ends to 1 at the second.
fn ramp(value: f64, [low, high]: [f64; 2]) -> f64 {
    ((value - low) / (high - low)).clamp(0.0, 1.0)
}
