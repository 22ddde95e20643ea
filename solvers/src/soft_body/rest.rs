//! What set-up derives from a mesh at rest.

use std::collections::BTreeSet;

use bytemuck::{Pod, Zeroable};
use glam::{DMat3, DVec3, Mat3, UVec4, Vec3};
use passflow_core::mesh::{Appendages, CutCell, TET_EDGES, TetMesh};
use passflow_core::{Lists, element};
use smallvec::SmallVec;
use std::f32::consts::SQRT_2;

use super::TetElement;
use super::cut::Seam;
use super::material::Matter;
use super::proportions::{Proportions, reach};

/// The vertices of one element.
type Nodes = SmallVec<[u32; 10]>;

/// As in `tet.glsl`.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Tet {
    corners: UVec4,
    gradient1: Vec3,
    pub volume: f32,
    gradient2: Vec3,
    pub lame_mu: f32,
    gradient3: Vec3,
    pub lame_lambda: f32,
}
element!(Tet { corners, gradient1, volume, gradient2, lame_mu, gradient3, lame_lambda });

impl Tet {
    /// The places of the Lamé parameters among its words.
    pub const MODULI: [usize; 2] = [11, 15];

    pub fn new(mesh: &TetMesh, corners: [u32; 4], matter: Matter) -> Self {
        let [a, b, c, d] = corners.map(|corner| mesh.vertices()[corner as usize].as_dvec3());
        let edges = DMat3::from_cols(b - a, c - a, d - a);
        let (volume, inverse) = ((edges.determinant() / 6.0) as f32, edges.inverse());
        let [gradient1, gradient2, gradient3] = [0, 1, 2].map(|row| inverse.row(row).as_vec3());
        let (corners, (lame_mu, lame_lambda)) = (UVec4::from(corners), matter.lame());
        Self { corners, gradient1, volume, gradient2, lame_mu, gradient3, lame_lambda }
    }

    /// Of the shape functions of corners 1, 2 and 3, in 1/m.
    pub fn gradients(&self) -> [Vec3; 3] {
        [self.gradient1, self.gradient2, self.gradient3]
    }

    pub fn gradient(&self, corner: usize) -> Vec3 {
        let others = self.gradients();
        corner.checked_sub(1).map_or(-others.iter().sum::<Vec3>(), |other| others[other])
    }
}

/// What a vertex has from the tets around it.
#[derive(Clone, Copy, Default)]
pub(super) struct Share {
    mass: f64,
    /// How stiffly they hold it, in N/m.
    pub elasticity: f32,
    /// The greatest of their Young's moduli, in Pa.
    pub stiffness: f32,
}

pub(super) struct Rest {
    pub element: TetElement,
    /// A quadratic tet is here as the eight that its vertices make. They serve for masses, contact and output.
    pub mesh: TetMesh,
    /// None for linear tets, which need no allowance for them.
    pub proportions: Option<Proportions>,
    /// As [`Proportions::contraction`] gives it.
    pub contraction: Mat3,
    /// What each element holds of the solid, or nothing if all are full.
    cut_cells: Vec<CutCell>,
    pub tets: Vec<Tet>,
    pub matters: Vec<Matter>,
    pub shares: Vec<Share>,
    /// For each vertex, `nodes * element + node` of each node that it is; none if it is pinned.
    pub corners: Lists<u32>,
    /// The radius of gyration about the centre of mass, in m.
    pub radius: f32,
    /// The diagonal of the box around it, in m.
    pub size: f32,
    /// The mean length of an edge, in m.
    pub spacing: f32,
}

impl Rest {
    /// From the `matters` of the tets.
    pub fn new(
        element: TetElement,
        (mesh, appendages): (TetMesh, Option<Appendages>),
        matters: Vec<Matter>,
        cut_cells: Vec<CutCell>,
        pinned: &[bool],
    ) -> Self {
        let points: Vec<DVec3> = mesh.vertices().iter().map(|vertex| vertex.as_dvec3()).collect();
        let mut shares = vec![Share::default(); points.len()];
        let tet = |(index, (&corners, matter)): (usize, (&[u32; 4], &Matter))| {
            let mut tet = Tet::new(&mesh, corners, *matter);
            tet.volume *= cut_cells.get(index / element.parts()).map_or(1.0, |it| it.share);
            (0..4).for_each(|own| shares[corners[own] as usize].add(&tet, matter, own));
            tet
        };
        let tets = mesh.tets().iter().zip(&matters).enumerate().map(tet).collect();

        let weighted = points.iter().zip(shares.iter().map(|share| share.mass));
        let total: f64 = weighted.clone().map(|(_, mass)| mass).sum();
        let centre = weighted.clone().map(|(point, mass)| point * mass).sum::<DVec3>() / total;
        let spread: f64 = weighted.map(|(point, mass)| mass * point.distance_squared(centre)).sum();
        let first_edge = |&[a, b, ..]: &[u32; 4]| points[a as usize].distance(points[b as usize]);
        let elements = 0..mesh.tets().len() / element.parts();
        let uses = elements.flat_map(|index| nodes_of(element, &mesh, index)).zip(0..);
        let (low, high) = mesh.bounds();
        let rest = Self {
            size: low.distance(high),
            element,
            contraction: Mat3::IDENTITY,
            proportions: (element == TetElement::Quadratic)
                .then(|| Proportions::new(&mesh, appendages, &matters)),
            cut_cells,
            tets,
            matters,
            shares,
            corners: Lists::group(
                points.len(),
                uses.filter(|&(vertex, _)| !pinned[vertex as usize]),
            ),
            radius: (spread / total).sqrt() as f32,
            spacing: (mesh.tets().iter().map(first_edge).sum::<f64>() / mesh.tets().len() as f64)
                as f32,
            mesh,
        };
        let contraction = rest.proportions.map(|it| it.contraction(rest.cell(), rest.reach()));
        Self { contraction: contraction.unwrap_or(Mat3::IDENTITY), ..rest }
    }

    /// The side of the square whose diagonal is an element's longest edge, on average, in m.
    fn cell(&self) -> f32 {
        let longest = |index: usize| {
            let corners = Vec::from_iter(
                self.nodes(index).iter().map(|&at| self.mesh.vertices()[at as usize]),
            );
            TET_EDGES.iter().map(|&[a, b]| corners[a].distance(corners[b])).fold(0.0, f32::max)
        };
        (0..self.elements()).map(longest).sum::<f32>() / self.elements() as f32 / SQRT_2
    }

    /// Gives the leaving tets twins of the `seam`'s vertices.
    pub fn part(&mut self, seam: &Seam, pinned: &[bool]) {
        self.mesh.part(&seam.vertices, seam.leaving.iter().copied());
        if self.element == TetElement::Quadratic {
            let (matters, cut_cells) = (self.matters.clone(), self.cut_cells.clone());
            let appendages = self.proportions.and_then(|it| it.appendages);
            *self = Self::new(
                self.element,
                (self.mesh.clone(), appendages),
                matters,
                cut_cells,
                pinned,
            );
            return;
        }
        seam.leaving.iter().for_each(|&tet| self.tets[tet].corners = self.mesh.tets()[tet].into());
        let twins = self.shares.len() as u32..self.mesh.vertices().len() as u32;
        let parted: Vec<u32> = seam.vertices.iter().copied().chain(twins).collect();
        self.shares.resize(self.mesh.vertices().len(), Share::default());
        parted.iter().for_each(|&vertex| self.shares[vertex as usize] = Share::default());

        let mut corners = vec![Vec::new(); parted.len()];
        for &tet in seam.staying.iter().chain(&seam.leaving) {
            for (own, vertex) in self.mesh.tets()[tet].into_iter().enumerate() {
                let Ok(at) = parted.binary_search(&vertex) else { continue };
                self.shares[vertex as usize].add(&self.tets[tet], &self.matters[tet], own);
                corners[at].extend((!pinned[vertex as usize]).then_some((4 * tet + own) as u32));
            }
        }
        self.corners = self.corners.replaced(parted.into_iter().zip(corners));
    }

    /// Of each vertex, in kg.
    pub fn masses(&self) -> Vec<f32> {
        self.shares.iter().map(|share| share.mass as f32).collect()
    }

    /// The mean over its volume of what `measure` gives for a tet's matter.
    pub fn mean(&self, measure: impl Fn(Matter) -> f32) -> f32 {
        let volumes = self.tets.iter().map(|tet| f64::from(tet.volume));
        let weighted =
            volumes.clone().zip(&self.matters).map(|(volume, &it)| volume * f64::from(measure(it)));
        (weighted.sum::<f64>() / volumes.sum::<f64>()) as f32
    }

    /// Along a bar of it, in m/s.
    pub fn sound_speed(&self) -> f32 {
        self.mean(|it| it.young_modulus / it.density).sqrt()
    }

    /// How fast a vertex rings between its neighbours, on average, in rad/s.
    pub fn vertex_frequency(&self) -> f32 {
        let sum = |of: fn(&Share) -> f64| self.shares.iter().map(of).sum::<f64>();
        (sum(|it| it.elasticity.into()) / sum(|it| it.mass)).sqrt() as f32
    }

    /// About how far its furthest free vertex is from the pinned ones, in m. Infinite with no pins.
    pub fn reach(&self) -> f32 {
        let points = self.mesh.vertices();
        let is_held = |vertex: &usize| self.corners[*vertex].is_empty();
        let at_rim = self
            .mesh
            .tets()
            .iter()
            .map(|it| it.map(|at| at as usize))
            .filter(|it| !it.iter().all(is_held));
        let rim = BTreeSet::from_iter(at_rim.flatten().filter(is_held));
        let free = (0..points.len()).filter(|it| !is_held(it)).map(|it| points[it]);
        reach(&Vec::from_iter(free), &Vec::from_iter(rim.iter().map(|&it| points[it])))
    }

    pub fn elements(&self) -> usize {
        self.tets.len() / self.element.parts()
    }

    pub fn cut_cell(&self, element: usize) -> CutCell {
        self.cut_cells.get(element).copied().unwrap_or(CutCell::WHOLE)
    }

    pub fn nodes(&self, element: usize) -> Nodes {
        nodes_of(self.element, &self.mesh, element)
    }

    /// Each element around `vertex`: its index, the node that the vertex is, and all its vertices.
    pub fn around(&self, vertex: usize) -> impl Iterator<Item = (usize, usize, Nodes)> {
        let (codes, nodes) =
            (self.corners[vertex].iter().map(|&code| code as usize), self.element.nodes());
        codes.map(move |code| (code / nodes, code % nodes, self.nodes(code / nodes)))
    }

    /// The vertices that share an element with each of some `vertices`, unless it is pinned.
    pub fn neighbours(
        &self,
        vertices: impl Iterator<Item = u32>,
    ) -> impl Iterator<Item = Vec<u32>> {
        let mut last_seen_by = vec![u32::MAX; self.shares.len()];
        vertices.map(move |vertex| {
            last_seen_by[vertex as usize] = vertex;
            let mut others = Vec::with_capacity(16);
            for other in self.around(vertex as usize).flat_map(|(.., corners)| corners) {
                if std::mem::replace(&mut last_seen_by[other as usize], vertex) != vertex {
                    others.push(other);
                }
            }
            others.sort_unstable();
            others
        })
    }
}

fn nodes_of(element: TetElement, mesh: &TetMesh, index: usize) -> Nodes {
    match element {
        TetElement::Linear => Nodes::from_slice(&mesh.tets()[index]),
        TetElement::Quadratic => TetMesh::ten_nodes(&mesh.tets().as_chunks().0[index]).into(),
    }
}

impl Share {
    /// Adds a `tet` of which the vertex is the corner `own`.
    fn add(&mut self, tet: &Tet, matter: &Matter, own: usize) {
        self.mass += f64::from(tet.volume) * f64::from(matter.density) / 4.0;
        self.elasticity += (2.0 * tet.lame_mu + tet.lame_lambda)
            * (tet.volume * tet.gradient(own).length_squared());
        self.stiffness = self.stiffness.max(matter.young_modulus);
    }
}
