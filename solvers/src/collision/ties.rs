//! Ties between bodies, by multipliers and springs in their one implicit step, and as constraints in the short
//! steps before it.

use bytemuck::{Pod, Zeroable};
use glam::{Mat3, UVec2, Vec2, Vec3, Vec4};
use passflow_core::mesh::Embedded;
use passflow_core::{Buffer, Result, Store, element};
use passflow_graph::Graph;
use passflow_shaders::kernel;

use super::attachment::Attachment;
use super::proxies::Proxies;
use super::tie_points::{TiePoint, Tied};
use super::{Deformable, correction};
use crate::environment::Clock;
use crate::implicit::{Bonds, Vectors};
use crate::ops::{sum_terms, zeros};
use crate::stepping::State;

/// A tie is this many times as stiff as the softer of its ends.
const FIRMNESS: f32 = 20.0;

/// As in `link.glsl`.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
struct Link {
    offset: Vec3,
    stiffness: f32,
    mobilities: Vec4,
    held: u32,
    anchor: u32,
    are_short: UVec2,
}
element!(Link { offset, stiffness, mobilities, held, anchor, are_short });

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
    /// Whether any is on a body that takes Euler's steps.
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
            needs_euler: ties
                .iter()
                .any(|tie| tie.bodies.iter().any(|&at| bodies[at].needs_euler())),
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
            let [held, anchor] = [link.held, link.anchor].map(|it| it as usize);
            let stiffness = Some(FIRMNESS * holds[held].min(holds[anchor]));
            link.stiffness = stiffness.filter(|it| it.is_finite()).unwrap_or(0.0);
            link.mobilities =
                [held, anchor, anchor + 1, anchor + 2].map(|end| mobilities[end]).into();
            blocks[held] = Mat3::from_diagonal(Vec3::splat(link.stiffness)).to_cols_array();
            blocks[anchor] = blocks[held];
        }
        store.write(self.links, &links).and(store.write(self.blocks, blocks.as_flattened()))
    }

    /// Opens a step, from where the bodies are.
    pub fn open(&self, g: &mut Graph) -> Tension<'_> {
        let places = g.transient("tie places", self.blocks.len() / 9);
        self.ends.iter().flatten().for_each(|ends| ends.place(g, places));
        g.pass(&kernel("collision/open_ties"))
            .read("links", self.links)
            .update("multipliers", self.multipliers)
            .over(self.links.len());
        let levers = g.transient("tie levers", self.links.len());
        Tension { ties: self, places, levers, forces: zeros(g, "tie forces", places.len()) }
    }

    /// Opens a step's short `substeps`, if any end takes them. The bodies are `coasting` so far in all.
    pub fn slacken(&self, g: &mut Graph, coasting: &Vectors, substeps: usize) -> Option<Slack<'_>> {
        self.has_short.then(|| {
            let (tension, paths) = (self.open(g), self.gather(g, coasting));
            Slack { tension, proxies: Proxies::new(g, paths, substeps), substeps }
        })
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
    /// The `Lever` of `link.glsl` for each, where it was last linearised.
    levers: Buffer<[Vec4; 4]>,
    /// At each end.
    forces: Buffer<Vec4>,
}

/// The ties during the short steps of one step.
pub(super) struct Slack<'a> {
    tension: Tension<'a>,
    proxies: Proxies,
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
        let (Tension { ties, places, forces, .. }, Proxies { shifts, paths, .. }) =
            (&self.tension, self.proxies);
        let ends_of = |&(at, it): &(usize, Buffer<Vec4>)| Some((ties.ends[at].as_ref()?, it));
        let values = zeros(g, "tie values", places.len());
        moves[..solved]
            .iter()
            .filter_map(ends_of)
            .for_each(|(ends, it)| ends.trace(g, it, *places, values));
        (self.proxies.bind(g.pass(&kernel("collision/close_ties").define("MAT3_BLOCKS", "1"))))
            .read("substep", now.step())
            .read("links", ties.links)
            .read("places", *places)
            .read("values", values)
            .update("paths", paths)
            .update("forces", *forces)
            .constant("substeps", self.substeps as f32)
            .over(ties.links.len());
        moves.iter().filter_map(ends_of).for_each(|(ends, it)| ends.add_shifts(g, shifts, it));
    }

    /// As [`Proxies::restride`], for the ends of the body at `index`.
    pub fn restride(&self, g: &mut Graph, index: usize, moves: Buffer<Vec4>) {
        self.tension.ties.ends[index].iter().for_each(|ends| self.proxies.restride(g, ends, moves));
    }

    /// Adds the mean forces on the ends of the body at `index` to its vertices' `sums`.
    pub fn add_forces(&self, g: &mut Graph, index: usize, sums: Buffer<Vec4>) {
        let Tension { ties, forces, .. } = self.tension;
        ties.ends[index].iter().for_each(|ends| ends.add_forces(g, forces, sums));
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
        g.pass(&kernel("collision/pull_ties"))
            .read("links", self.ties.links)
            .read("places", self.places)
            .write("levers", self.levers)
            .read("multipliers", self.ties.multipliers)
            .read("values", values)
            .write("results", self.forces)
            .over(self.levers.len());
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
        g.pass(&kernel("collision/resist_ties"))
            .read("links", self.ties.links)
            .read("levers", self.levers)
            .read("values", values)
            .write("results", results)
            .over(self.levers.len());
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
        sum_terms(g, kernel("collision/trial_ties"), self.levers.len(), |pass| {
            pass.read("links", self.ties.links)
                .read("levers", self.levers)
                .read("values", values)
                .read("search", search)
        })
    }

    fn before_step(&self, g: &mut Graph, directions: &Vectors, search: Buffer<Vec2>) {
        let values = self.ties.gather(g, directions);
        g.pass(&kernel("collision/update_ties"))
            .read("links", self.ties.links)
            .read("values", values)
            .read("levers", self.levers)
            .read("forces", self.forces)
            .read("search", search)
            .update("multipliers", self.ties.multipliers)
            .over(self.levers.len());
    }
}
