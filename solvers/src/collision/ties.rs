//! Ties between bodies, by multipliers and springs in their one implicit step, and as constraints in the short
//! steps before it.

use bytemuck::{Pod, Zeroable};
use glam::{Mat3, UVec2, Vec2, Vec3, Vec4};
use passflow_core::mesh::Embedded;
use passflow_core::{Buffer, Result, Store, element};
use passflow_graph::Graph;
use passflow_shaders::kernel;

use super::attachment::Attachment;
use super::tie_points::{TiePoint, Tied};
use super::{Deformable, correction};
use crate::environment::Clock;
use crate::implicit::{Bonds, Vectors};
use crate::ops::{axpy, copied, sum_terms, zeros};
use crate::stepping::State;

/// A tie is this many times as stiff as the softer of its ends.
const FIRMNESS: f32 = 20.0;

/// In edge lengths. A shorter offset counts as none.
const LEAST_OFFSET: f32 = 0.01;

/// As in `link.glsl`.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
struct Link {
    offset: Vec3,
    stiffness: f32,
    held: u32,
    anchor: u32,
    mobilities: Vec2,
    are_short: UVec2,
    padding: [u32; 2],
}
element!(Link { offset, stiffness, held, anchor, mobilities, are_short });

pub(super) struct Ties {
    /// For each body, the ends that it has, if any.
    ends: Vec<Option<Attachment>>,
    /// Those as points of the body, and the length of its own step, in s.
    points: Vec<(Vec<Embedded>, f32)>,
    links: Buffer<Link>,
    /// The same, without what follows the materials.
    bare_links: Vec<Link>,
    /// As in `update_ties.comp`.
    pub multipliers: Buffer<Vec4>,
    /// The stiffness at each end.
    blocks: Buffer<f32>,
    /// Whether any end takes short steps.
    has_short: bool,
    /// Whether any keeps the steps at first order.
    pub needs_euler: bool,
}

impl Ties {
    /// `steps` are the lengths of the bodies' own steps, in s.
    pub fn new(store: &mut Store, bodies: &[Deformable], ties: &[Tied], steps: &[f32]) -> Self {
        let (mut carriers, mut places) = (vec![Vec::new(); bodies.len()], Vec::new());
        let tie_points =
            || ties.iter().flat_map(|tie| tie.tie_points.iter().map(|it| (tie.bodies, it)));
        for ([held, holder], tie_point) in tie_points() {
            places.push([carriers[held].len(), carriers[holder].len()]);
            carriers[held].push(tie_point.held);
            let foot = tie_point.anchor.foot;
            let side = |to: Vec4| Embedded { weights: to - Vec4::X, ..foot };
            carriers[holder].extend([foot, side(Vec4::Y), side(Vec4::Z)]);
        }
        let (mut ends, mut firsts, mut count) = (Vec::new(), Vec::new(), 0);
        for (body, carriers) in bodies.iter().zip(&carriers) {
            ends.push((!carriers.is_empty()).then(|| {
                Attachment::of_points(store, carriers, [].into_iter(), false, body.0.state(), count)
            }));
            firsts.push(count);
            count += carriers.len();
        }
        let link = |((ends, tie_point), places): (([usize; 2], &TiePoint), [usize; 2])| {
            let [held, anchor] = [0, 1].map(|end| (firsts[ends[end]] + places[end]) as u32);
            let are_short = UVec2::from(ends.map(|at| (!bodies[at].is_implicit()).into()));
            Link { offset: tie_point.anchor.offset, held, anchor, are_short, ..Link::zeroed() }
        };
        let bare_links = Vec::from_iter(tie_points().zip(places).map(link));
        Self {
            ends,
            points: carriers.into_iter().zip(steps.iter().copied()).collect(),
            links: store.zeroed("ties", bare_links.len()),
            multipliers: store.zeroed("tie multipliers", bare_links.len()),
            blocks: store.zeroed("tie blocks", 9 * count),
            has_short: bare_links.iter().any(|it| it.are_short != UVec2::ZERO),
            needs_euler: ties.iter().any(|tie| needs_euler(tie, bodies)),
            bare_links,
        }
    }

    /// Follows the stiffness and the density of its `bodies`, and the `division` of their steps.
    pub fn rescale(&self, store: &mut Store, bodies: &[Deformable], division: f32) -> Result<()> {
        let (mut holds, mut mobilities) = (Vec::new(), Vec::new());
        for ((&body, ends), (points, step)) in bodies.iter().zip(&self.ends).zip(&self.points) {
            let Some(ends) = ends else { continue };
            holds.extend(holding(body, points, step / division));
            mobilities.extend(ends.rescale(store, body)?);
        }
        let (mut links, mut blocks) = (self.bare_links.clone(), vec![[0.0; 9]; holds.len()]);
        for link in &mut links {
            let ends @ [held, anchor] = [link.held, link.anchor].map(|it| it as usize);
            let stiffness = Some(FIRMNESS * holds[held].min(holds[anchor]));
            link.stiffness = stiffness.filter(|it| it.is_finite()).unwrap_or(0.0);
            link.mobilities = ends.map(|end| mobilities[end]).into();
            blocks[held] = Mat3::from_diagonal(Vec3::splat(link.stiffness)).to_cols_array();
            blocks[anchor] = blocks[held];
        }
        store.write(self.links, &links).and(store.write(self.blocks, blocks.as_flattened()))
    }

    /// Opens a step, from where the bodies are.
    pub fn open(&self, g: &mut Graph) -> Tension<'_> {
        let places = g.transient("tie places", self.blocks.len() / 9);
        self.ends.iter().flatten().for_each(|ends| ends.place(g, places));
        let gaps = g.transient("tie gaps", self.links.len());
        g.pass(&kernel("collision/open_ties"))
            .read("links", self.links)
            .read("values", places)
            .write("gaps", gaps)
            .update("multipliers", self.multipliers)
            .over(gaps.len());
        Tension { ties: self, places, gaps, forces: zeros(g, "tie forces", places.len()) }
    }

    /// Opens a step's short `substeps`, if any end takes them. The bodies are `coasting` so far in all.
    pub fn slacken(&self, g: &mut Graph, coasting: &Vectors, substeps: usize) -> Option<Slack<'_>> {
        self.has_short.then(|| {
            let (tension, coasted) = (self.open(g), self.gather(g, coasting));
            let [shifts, strides] =
                ["tie shifts", "tie strides"].map(|name| zeros(g, name, coasted.len()));
            axpy(g, (substeps as f32).recip(), coasted, strides);
            Slack { tension, proxies: [shifts, strides, copied(g, "tie paths", strides)], substeps }
        })
    }

    /// Adds the `forces` on the ends of the body at `index` to its vertices' `sums`.
    pub fn add_forces(
        &self,
        g: &mut Graph,
        index: usize,
        forces: Buffer<Vec4>,
        sums: Buffer<Vec4>,
    ) {
        self.ends[index].iter().for_each(|ends| ends.add_forces(g, forces, sums));
    }

    /// The ends' values, from the bodies' `vectors`.
    fn gather(&self, g: &mut Graph, vectors: &Vectors) -> Buffer<Vec4> {
        let values = g.transient("tie values", self.blocks.len() / 9);
        for (ends, &vector) in self.ends.iter().zip(vectors) {
            ends.iter().for_each(|ends| ends.gather(g, vector, values));
        }
        values
    }
}

/// It does if it joins a body with BDF2 to one without. It does too if it has an offset: that lever's torque is
/// not passed on to the holder, and only Euler's damping keeps the work of that from building up.
fn needs_euler(tie: &Tied, bodies: &[Deformable]) -> bool {
    let [held, holder] = tie.bodies.map(|at| bodies[at].0);
    let least = LEAST_OFFSET * holder.hull().spacing();
    held.state().bdf.is_some() != holder.state().bdf.is_some()
        || tie.tie_points.iter().any(|it| it.anchor.offset.length() > least)
}

/// How stiffly `body` holds each of some points, in N/m. Points share what their vertices have.
fn holding(body: Deformable, points: &[Embedded], step: f32) -> Vec<f32> {
    let (hull, State { host_masses: masses, scale, .. }) = (body.0.hull(), body.0.state());
    let corners = |it: &Embedded| it.corners.to_array().into_iter().zip(it.weights.to_array());
    let mut loads = vec![0.0; masses.len()];
    for (vertex, weight) in points.iter().flat_map(corners) {
        loads[vertex as usize] += weight.abs();
    }
    let softness = |(vertex, weight): (u32, f32)| {
        let mass = body.0.density_at(vertex) * masses[vertex as usize];
        let (vertex, inertia) = (vertex as usize, mass / (step * step));
        let elasticity = match body.is_implicit() {
            true => {
                scale.stiffness * hull.elasticity.get(vertex).unwrap_or(&hull.tautness) + inertia
            }
            // Its short steps have done most, and more than this would hide the net force from the solve.
            false => correction::STIFFNESS * inertia / FIRMNESS,
        };
        // A rigid body is as stiff as can be, however light.
        let yields = inertia > 0.0 && hull.overrides.is_empty();
        if yields { weight.abs() * loads[vertex] / elasticity } else { 0.0 }
    };
    points.iter().map(|point| corners(point).map(softness).sum::<f32>().recip()).collect()
}

/// The ties during one step.
pub(super) struct Tension<'a> {
    ties: &'a Ties,
    places: Buffer<Vec4>,
    /// How far each is stretched if nothing moves.
    gaps: Buffer<Vec4>,
    /// At each end.
    forces: Buffer<Vec4>,
}

/// The ties during the short steps of one step.
pub(super) struct Slack<'a> {
    tension: Tension<'a>,
    /// The shifts, strides and paths of `close_ties.comp`.
    proxies: [Buffer<Vec4>; 3],
    substeps: usize,
}

impl Slack<'_> {
    /// Adds to the `moves` of some bodies, each with its index, what closes the ties in the substep `now`.
    /// The first of those have `solved` for them.
    pub fn close(
        &self,
        g: &mut Graph,
        now: &Clock,
        moves: &[(usize, Buffer<Vec4>)],
        solved: usize,
    ) {
        let (Tension { ties, places, gaps, forces }, [shifts, strides, paths]) =
            (&self.tension, self.proxies);
        let ends_of = |&(at, it): &(usize, Buffer<Vec4>)| Some((ties.ends[at].as_ref()?, it));
        let values = zeros(g, "tie values", places.len());
        moves[..solved]
            .iter()
            .filter_map(ends_of)
            .for_each(|(ends, it)| ends.trace(g, it, *places, values));
        g.pass(&kernel("collision/close_ties"))
            .read("substep", now.step())
            .read("links", ties.links)
            .read("gaps", *gaps)
            .read("values", values)
            .update("shifts", shifts)
            .update("strides", strides)
            .update("paths", paths)
            .update("forces", *forces)
            .constant("substeps", self.substeps as f32)
            .over(gaps.len());
        moves.iter().filter_map(ends_of).for_each(|(ends, it)| ends.add_shifts(g, shifts, it));
    }

    /// As [`Attachment::restride`], for the ends of the body at `index`.
    pub fn restride(&self, g: &mut Graph, index: usize, moves: Buffer<Vec4>) {
        self.tension.ties.ends[index].iter().for_each(|ends| ends.restride(g, moves, self.proxies));
    }

    /// The mean force on each end.
    pub fn forces(&self) -> Buffer<Vec4> {
        self.tension.forces
    }
}

impl Bonds for Tension<'_> {
    fn linearise(
        &self,
        g: &mut Graph,
        displacements: &Vectors,
        _: Option<Buffer<u32>>,
    ) -> Buffer<Vec4> {
        let values = self.ties.gather(g, displacements);
        g.pass(&kernel("collision/pull_ties").define("GAPS", "1"))
            .read("links", self.ties.links)
            .read("gaps", self.gaps)
            .read("multipliers", self.ties.multipliers)
            .read("values", values)
            .write("results", self.forces)
            .over(self.gaps.len());
        zeros(g, "overlap", 1)
    }

    fn add_forces(&self, g: &mut Graph, index: usize, forces: Buffer<Vec4>) -> Option<Buffer<f32>> {
        let ends = self.ties.ends[index].as_ref()?;
        ends.add_forces(g, self.forces, forces);
        Some(ends.lump(g, self.ties.blocks))
    }

    fn add_products(&self, g: &mut Graph, vectors: &Vectors, products: &Vectors) {
        let values = self.ties.gather(g, vectors);
        let results = zeros(g, "tie products", values.len());
        g.pass(&kernel("collision/pull_ties"))
            .read("links", self.ties.links)
            .read("values", values)
            .write("results", results)
            .over(self.gaps.len());
        for (ends, &product) in self.ties.ends.iter().zip(products) {
            ends.iter().for_each(|ends| ends.add_forces(g, results, product));
        }
    }

    fn remainders(
        &self,
        g: &mut Graph,
        directions: &Vectors,
        search: Buffer<Vec2>,
    ) -> Buffer<Vec4> {
        let values = self.ties.gather(g, directions);
        sum_terms(g, kernel("collision/trial_ties"), self.gaps.len(), |pass| {
            pass.read("links", self.ties.links).read("values", values).read("search", search)
        })
    }

    fn before_step(&self, g: &mut Graph, directions: &Vectors, search: Buffer<Vec2>) {
        let values = self.ties.gather(g, directions);
        g.pass(&kernel("collision/update_ties"))
            .read("links", self.ties.links)
            .read("values", values)
            .read("forces", self.forces)
            .read("search", search)
            .update("multipliers", self.ties.multipliers)
            .over(self.gaps.len());
    }
}
