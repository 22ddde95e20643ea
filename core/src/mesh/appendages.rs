//! The thin parts that jut out of a bulky solid, such as fins, blades and legs.
//!
//! A chord from the surface straight through the solid measures its thickness there, as in the shape diameter
//! function of Shapira, Shamir and Cohen-Or (2008).

use glam::{DVec2, Vec3};

use super::Hierarchy;

const SAMPLES: usize = 2000;
/// A part counts where it is this many times its thickness from any that is twice as thick.
const SLENDER: f32 = 6.5;
/// Chords must find such places from this share of the surface.
const LEAST_SHARE: f32 = 0.0015;
/// Faces that are nearer than this share of the solid's size lie on each other by a flaw.
const THINNEST: f32 = 1e-3;
/// A chord runs across a part, and not along it, if its middle is this share of its length deep.
const DEEP: f32 = 0.4;

/// The thin parts of a solid, taken together.
#[derive(Clone, Copy, Debug)]
pub struct Appendages {
    /// Their median, in m.
    pub thickness: f32,
    /// How far they jut out, in m.
    pub reach: f32,
    /// The median side of the squares that their triangles are halves of, in m.
    pub cell: f32,
}

struct Chord {
    start: Vec3,
    inward: Vec3,
    length: f32,
    face_area: f32,
}

impl Chord {
    fn at(&self, depth: f32) -> Vec3 {
        self.start + self.inward * depth
    }

    fn middle(&self) -> Vec3 {
        self.at(self.length / 2.0)
    }

    /// Whether a ball of about this `diameter` fits under its start.
    fn holds_ball(&self, surface: &Hierarchy, diameter: f32) -> bool {
        diameter <= self.length && is_deep(surface, self.at(diameter / 2.0), diameter)
    }
}

fn is_deep(surface: &Hierarchy, centre: Vec3, diameter: f32) -> bool {
    surface.nearest(centre, DEEP * diameter).is_none()
}

impl Appendages {
    /// Those of the solid within a closed `surface` that faces out.
    pub fn of(surface: &Hierarchy) -> Option<Self> {
        let (chords, spacing) = chords(surface);
        let across = Vec::from_iter(chords.iter().filter(|it| it.holds_ball(surface, it.length)));
        let thickest = across.iter().map(|it| it.length).fold(0.0, f32::max);
        let reach_of = |own: &Chord| {
            let distance = |other: &Chord| other.start.distance(own.middle());
            let mut others =
                Vec::from_iter(chords.iter().filter(|it| it.length > 2.0 * own.length));
            others.sort_by_cached_key(|it| distance(it).to_bits());
            others.into_iter().find(|it| it.holds_ball(surface, 2.0 * own.length)).map(distance)
        };
        // A small piece that lies apart is no part of a large one, and need not be thin.
        let goes_on = |own: &Chord| {
            let span = 2.0 * own.length..(SLENDER * own.length).max(3.0 * spacing);
            across.iter().any(|it| span.contains(&it.middle().distance(own.middle())))
        };
        let thin = across.iter().filter(|it| 2.0 * it.length < thickest && goes_on(it));
        let reaches = thin.filter_map(|&it| Some((it, reach_of(it)?)));
        let slender = Vec::from_iter(reaches.filter(|(it, reach)| *reach > SLENDER * it.length));
        let median = |of: fn(&Chord) -> f32| {
            let mut all = Vec::from_iter(slender.iter().map(|it| of(it.0)));
            *all.select_nth_unstable_by(slender.len() / 2, f32::total_cmp).1
        };
        (slender.len() as f32 > LEAST_SHARE * SAMPLES as f32).then(|| Self {
            thickness: median(|it| it.length),
            reach: slender.iter().map(|it| it.1).fold(0.0, f32::max),
            cell: (2.0 * median(|it| it.face_area)).sqrt(),
        })
    }

    /// Whether the solid is at least twice as thick as they are under a `point` of one of its faces.
    pub(super) fn is_on_bulk(self, surface: &Hierarchy, face: usize, point: Vec3) -> bool {
        let centre = point - area_vector(surface.faces[face]).normalize_or_zero() * self.thickness;
        is_deep(surface, centre, 2.0 * self.thickness) && surface.winding_number(centre) > 0
    }
}

pub(super) fn area_vector([a, b, c]: [Vec3; 3]) -> Vec3 {
    (b - a).cross(c - a) / 2.0
}

/// From points that are spread evenly over the `surface`, and about how far apart those are, in m.
fn chords(surface: &Hierarchy) -> (Vec<Chord>, f32) {
    let sums = Vec::from_iter(surface.faces.iter().scan(0.0, |sum, &face| {
        *sum += f64::from(area_vector(face).length());
        Some(*sum)
    }));
    let (Some(area), Some(whole)) = (sums.last(), surface.nodes.first()) else {
        return (Vec::new(), 0.0);
    };
    let (each, size) = (area / SAMPLES as f64, whole.low.distance(whole.high));
    let chord = |index: usize| {
        let own = sums.partition_point(|&it| it < (index as f64 + 0.5) * each);
        let face @ [a, b, c] = *surface.faces.get(own)?;
        let shares = r2_point(index + 1).as_vec2();
        let shares = if shares.element_sum() > 1.0 { 1.0 - shares } else { shares };
        let start = a + shares.x * (b - a) + shares.y * (c - a);
        let inward = -area_vector(face).try_normalize()?;
        let exits = surface.crossings(start, start + inward * size).into_iter();
        let share = exits.filter(|it| it.is_outward).map(|it| it.share as f32).reduce(f32::min)?;
        let face_area = area_vector(face).length();
        (share > THINNEST).then_some(Chord { start, inward, length: share * size, face_area })
    };
    ((0..SAMPLES).filter_map(chord).collect(), each.sqrt() as f32)
}

/// Of Roberts's R2 sequence, which covers the unit square evenly.
pub(super) fn r2_point(index: usize) -> DVec2 {
    (index as f64 * DVec2::new(0.754_877_666, 0.569_840_291)).fract()
}
