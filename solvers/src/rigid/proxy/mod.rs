//! The rigid bodies as one more member among the deformable ones that collide.
//!
//! Each is four point masses, its *corners*, with the body's mass and inertia. They carry its surface
//! as tets carry a soft body's. The bodies first take their own step, with the force that contact had
//! in the last one. The implicit step then takes that force back, and finds the new one and the rigid
//! motion that the difference causes.

mod step;

use std::ops::Range;

use glam::{Mat3, Mat4, UVec4, Vec3, Vec4};
use passflow_core::mesh::Embedded;
use passflow_core::{Buffer, Lists, Param, Result, Store};
use passflow_graph::Graph;
use passflow_shaders::kernel;

use super::outline::Matter;
use super::{Motion, RigidBodies};
use crate::collision::Anchor;
use crate::deformable::{Deformable, Exterior, Hull, Member, Stepping, Stiffening};
use crate::environment::Clock;
use crate::implicit::Equations;
use crate::linear::{BlockShape, LinearMethod, MultigridSettings};
use crate::ops::{copied, zero, zeros};
use crate::stepping::{Corrector, Pins, Start, State};

/// A tetrahedron whose corners' mean square along any axis is one.
const CORNERS: [Vec3; 4] = [
    Vec3::new(1.0, 1.0, 1.0),
    Vec3::new(1.0, -1.0, -1.0),
    Vec3::new(-1.0, 1.0, -1.0),
    Vec3::new(-1.0, -1.0, 1.0),
];

pub(crate) struct Proxy {
    state: State,
    equations: Equations,
    corrector: Corrector,
    /// Of each group: its corners about the centre of mass, and the mass of each in `w`.
    rest_arms: Buffer<Mat4>,
    /// The same, as they were made.
    made_arms: Vec<[Vec4; 4]>,
    /// Where the corners start.
    corners: Vec<Vec3>,
    hull: Hull,
    /// The force and the torque that contact and ties are expected to put on each body.
    pub carried: Buffer<Motion>,
    /// As in `yield.comp`.
    shifted: Buffer<Mat4>,
    /// The mass of all that may rest on a body, in kg.
    burden: Param<f32>,
}

impl Proxy {
    /// For `bodies` that meet the `others`.
    pub fn new(store: &mut Store, bodies: &RigidBodies, others: &[Deformable]) -> Result<Self> {
        let exterior = Exterior { thickness: Some(0.0), meets_itself: false };
        let mut hull = Hull::of_vertices(&[], Vec::new(), exterior);
        let (mut made_arms, mut corners, mut masses) = (Vec::new(), Vec::new(), Vec::new());
        let edge = others.iter().map(|it| it.0.hull().spacing()).fold(f32::MAX, f32::min);
        for shell in bodies.shells(store, 2.0 * edge)? {
            let (axes, mass) = (spread_of(shell.matter), shell.matter.mass);
            let arms = CORNERS.map(|corner| axes * corner);
            made_arms.push(arms.map(|it| it.extend(mass / 4.0)));
            for pose in &shell.poses {
                let (first, first_point) = (corners.len() as u32, hull.points.len() as u32);
                corners.extend(arms.map(|arm| pose.apply(arm)));
                masses.extend([mass / 4.0; 4]);
                hull.points.extend(shell.points.iter().map(|&point| pose.apply(point)));
                hull.carriers
                    .extend(shell.points.iter().map(|&it| embed(first, axes.inverse() * it)));
                hull.triangles
                    .extend(shell.triangles.iter().map(|it| it.map(|at| first_point + at)));
                let mobility = shell.points.len() as f32 / mass;
                hull.overrides.resize(hull.points.len(), (mobility, shell.material.clone()));
            }
        }
        let points: Vec<_> = hull.points.iter().map(|point| point.extend(0.0)).collect();
        hull.own_positions = Some(store.upload("rigid surfaces", &points));

        let clock = Clock::new(store, &bodies.environment, 1);
        let pins = Pins::new(store, &corners, &[])?;
        let (velocity, damping, has_tiny_steps) = (Vec3::ZERO, 0.0, false);
        let (positions, material) = (&corners[..], bodies.environment.material(0.0));
        let start =
            Start { positions, masses: &masses, velocity, damping, has_tiny_steps, material };
        let state = State::new(store, clock, pins, &start);
        // The bodies' own step has their weight.
        store.write(state.masses, &vec![0.0; masses.len()])?;
        let apart = Lists::group(corners.len(), std::iter::empty());
        let (method, unused) = (LinearMethod::JacobiCg, MultigridSettings::default());
        let proxy = Self {
            state,
            corrector: Corrector::new(
                store,
                corners.len(),
                others.iter().map(|it| it.0.state()),
                true,
            ),
            equations: Equations::new(
                store,
                &corners,
                &apart,
                1,
                BlockShape::Mat3,
                method,
                &unused,
            )?,
            rest_arms: store.zeroed("corner arms", made_arms.len()),
            made_arms,
            corners,
            hull,
            carried: store.zeroed("carried forces", bodies.count()),
            shifted: store.zeroed("short shifts", bodies.count()),
            burden: store.param("burden", 0.0),
        };
        proxy.rescale(store, bodies, others).map(|()| proxy)
    }

    /// Follows the density of its `bodies` and of the `others`.
    pub fn rescale(
        &self,
        store: &mut Store,
        bodies: &RigidBodies,
        others: &[Deformable],
    ) -> Result<()> {
        let (mut all_arms, mut masses) = (Vec::new(), Vec::new());
        for (group, made) in bodies.groups.iter().zip(&self.made_arms) {
            let arms = made.map(|it| it.with_w(it.w * group.density_scale));
            masses.resize(4 * group.bodies.end, arms[0].w);
            all_arms.push(arms);
        }
        store.set(self.burden, others.iter().map(|it| it.0.state().free_mass()).sum());
        store.write(self.rest_arms.cast(), &all_arms)?;
        store.write(self.state.free_masses, &masses).and(store.write(self.state.inertias, &masses))
    }

    /// The anchor of `point` on whichever of some bodies starts nearest to it.
    pub fn anchor(&self, among: Range<usize>, point: Vec3) -> Anchor {
        let Hull { points, carriers, .. } = &self.hull;
        let [from, to] = [among.start, among.end]
            .map(|body| carriers.partition_point(|it| (it.corners.x as usize) < 4 * body));
        let nearest = (from..to).map(|at| (points[at].distance(point), carriers[at].corners.x));
        let first = nearest.min_by(|a, b| a.0.total_cmp(&b.0)).unwrap_or_default().1;
        let corners = &self.corners[first as usize..][..4];
        let centre = corners.iter().sum::<Vec3>() / 4.0;
        let arms = corners.iter().zip(CORNERS).map(|(at, unit)| (at - centre, unit / 4.0));
        let axes: Mat3 =
            arms.map(|(arm, it)| Mat3::from_cols(arm * it.x, arm * it.y, arm * it.z)).sum();
        Anchor { foot: embed(first, axes.inverse() * (point - centre)), offset: Vec3::ZERO }
    }

    /// The member that stands for `bodies` as they are at this point of the graph.
    pub fn place<'a>(&'a self, g: &mut Graph, bodies: &'a RigidBodies) -> Placed<'a> {
        let arms = g.transient("corner arms", bodies.count());
        let starts = copied(g, "starts", self.state.positions);
        g.pass(&kernel("rigid/proxy/place"))
            .read("rest_arms", self.rest_arms)
            .read("geometry_of", bodies.geometries.geometry_of)
            .read("positions", bodies.positions)
            .read("rotations", bodies.rotations)
            .write("arms", arms)
            .write("corners", self.state.positions.cast::<Mat4>())
            .write("corner_velocities", self.state.velocities.cast::<Mat4>())
            .over(arms.len());
        Placed {
            proxy: self,
            bodies,
            arms,
            starts,
            excesses: zeros(g, "excess forces", arms.len()),
        }
    }

    /// The forces that one step leaves for the next.
    pub fn history(&self) -> Vec<Buffer<u32>> {
        vec![self.carried.cast(), self.shifted.cast(), self.corrector.slopes.cast()]
    }

    /// A member to make collisions from, and not to step.
    pub fn at_rest<'a>(&'a self, bodies: &'a RigidBodies) -> Placed<'a> {
        let (arms, starts) = (self.rest_arms, self.state.positions);
        Placed { proxy: self, bodies, arms, starts, excesses: self.carried.cast() }
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Placed<'a> {
    proxy: &'a Proxy,
    bodies: &'a RigidBodies,
    /// As in `corners.glsl`.
    arms: Buffer<Mat4>,
    /// Where the corners were before the bodies' own step.
    starts: Buffer<Vec4>,
    /// As in `carry.comp`.
    excesses: Buffer<[Motion; 2]>,
}

impl Placed<'_> {
    /// Moves the bodies as their corners have been moved in the step that `whole` shows. Returns the
    /// mean force and torque of contact and ties on each.
    pub fn follow(&self, g: &mut Graph, whole: &Clock) -> Buffer<Motion> {
        let Self { proxy: Proxy { state, corrector, carried, .. }, bodies, arms, .. } = *self;
        let means = g.transient("mean forces", arms.len());
        g.pass(&kernel("rigid/proxy/follow"))
            .read("whole", whole.state)
            .read("arms", arms)
            .read("starts", self.starts.cast::<Mat4>())
            .read("corner_shifts", corrector.shifts.cast::<Mat4>())
            .read("corner_velocities", state.velocities.cast::<Mat4>())
            .read("excesses", self.excesses)
            .update("carried", *carried)
            .write("means", means)
            .update("positions", bodies.positions)
            .update("rotations", bodies.rotations)
            .update("velocities", bodies.velocities)
            .update("spins", bodies.spins)
            .over(arms.len());
        means
    }
}

impl Member for Placed<'_> {
    fn state(&self) -> &State {
        &self.proxy.state
    }

    fn hull(&self) -> Hull {
        self.proxy.hull.clone()
    }

    fn edges(&self) -> (&[Vec3], Vec<[u32; 2]>) {
        (&self.proxy.corners, Vec::new())
    }

    fn density_at(&self, corner: u32) -> f32 {
        let groups = &self.bodies.groups;
        groups[groups.partition_point(|it| 4 * it.bodies.end <= corner as usize)].density_scale
    }

    fn is_implicit(&self) -> bool {
        true
    }

    fn may_divide(&self) -> bool {
        true
    }

    fn corrector(&self) -> Option<Corrector> {
        Some(self.proxy.corrector)
    }

    fn starts(&self, _: &mut Graph) -> Buffer<Vec4> {
        self.starts
    }

    fn history(&self) -> Vec<Buffer<u32>> {
        self.proxy.history()
    }

    fn stiffening(&self, g: &mut Graph, substeps: usize) -> Option<Stiffening> {
        let (arms, shifted) = (self.arms, self.proxy.shifted);
        let before = copied(g, "shifted before", shifted);
        zero(g, shifted);
        Some(Box::new(move |g, shifts| {
            g.pass(&kernel("rigid/proxy/yield"))
                .read("arms", arms)
                .read("before", before)
                .update("shifts", shifts.cast::<Mat4>())
                .update("shifted", shifted)
                .constant("substeps", substeps as f32)
                .over(arms.len());
        }))
    }

    fn open_step(&self, g: &mut Graph, forces: Buffer<Vec4>) -> Stepping<'_> {
        Stepping::Posed(Box::new(step::Step::new(g, *self, forces)))
    }
}

/// Takes the `CORNERS` to four equal masses with this matter's inertia: the Cholesky factor of its
/// second moments.
fn spread_of(Matter { inertia, mass, .. }: Matter) -> Mat3 {
    let half_trace = Mat3::from_diagonal(Vec3::splat(inertia.diagonal().element_sum() / 2.0));
    let moments = (half_trace - inertia) / mass;
    let least = f32::EPSILON * half_trace.x_axis.x / mass;
    let scaled = |column: Vec3, axis: usize| column / column[axis].max(least).sqrt();
    let x = scaled(moments.x_axis, 0);
    let y = scaled(moments.y_axis - x * x.y, 1).with_x(0.0);
    Mat3::from_cols(x, y, Vec3::Z * (moments.z_axis.z - x.z * x.z - y.z * y.z).max(least).sqrt())
}

/// A point, in the space of the `CORNERS`, as carried by the four from `first` on.
fn embed(first: u32, point: Vec3) -> Embedded {
    let weights = CORNERS.map(|corner| (1.0 + corner.dot(point)) / 4.0).into();
    Embedded { corners: first + UVec4::new(0, 1, 2, 3), weights }
}
