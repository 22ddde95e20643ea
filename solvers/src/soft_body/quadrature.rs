//! The points at which a body's elastic energy is summed: one in a linear tet, and five in a quadratic one.

use std::mem::offset_of;

use bytemuck::{Pod, Zeroable};
use glam::{Vec3, Vec4};
use passflow_core::mesh::{TET_EDGES, TetMesh};
use passflow_core::{Buffer, Draft, Element, Kernel, Layout, Result, Store};
use passflow_graph::{Graph, PassBuilder};

use super::TetElement;
use super::rest::{Rest, Tet};
use crate::deformable::Moduli;

/// How far a Gauss point lies from the centre toward its corner, as a share of the way: 1/√5.
const GAUSS: f32 = 0.447_213_6;
/// The point after the four of Gauss.
const CENTRE: u32 = 4;

/// The Gauss points take λ up to this many times μ, and the centre takes the rest. Four constraints on each
/// tet's volume would lock it, and with only one it would bend too easily.
const MOST_LAME_RATIO: f32 = 2.0;

/// As `Tet` in `tet.glsl`, with `QUADRATIC`.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Point {
    /// The straight tet, with this point's share of its volume and moduli.
    pub tet: Tet,
    midpoints: [u32; 6],
    point: u32,
    padding: u32,
    pub barycentric: Vec4,
}

impl Element for Point {
    fn layout() -> Layout {
        let mut layout = Layout { size: size_of::<Self>(), ..Tet::layout() };
        layout.push_field("midpoints", offset_of!(Self, midpoints), &<[u32; 6]>::layout());
        layout.push_field("point", offset_of!(Self, point), &u32::layout());
        layout.push_field("barycentric", offset_of!(Self, barycentric), &Vec4::layout());
        layout
    }
}

impl Point {
    /// Those of the quadratic tet at `index`.
    pub fn all_of(rest: &Rest, index: usize) -> [Self; 5] {
        let nodes = TetMesh::ten_nodes(&rest.mesh.tets().as_chunks().0[index]);
        let corners: [u32; 4] = std::array::from_fn(|corner| nodes[corner]);
        let (mut whole, cut_cell) =
            (Tet::new(&rest.mesh, corners, rest.matters[8 * index]), rest.cut_cell(index));
        whole.volume *= cut_cell.share;
        let local = whole.lame_lambda.min(MOST_LAME_RATIO * whole.lame_mu);
        let midpoints = std::array::from_fn(|edge| nodes[4 + edge]);
        let sides = corners.map(|at| {
            rest.mesh.vertices()[at as usize] - rest.mesh.vertices()[corners[0] as usize]
        });
        let arms = sides.map(|side| side - sides.iter().sum::<Vec3>() / 4.0);
        [0, 1, 2, 3, CENTRE].map(|point| {
            let mut tet = whole;
            (tet.volume, tet.lame_mu, tet.lame_lambda) = match point {
                CENTRE => (whole.volume, 0.0, whole.lame_lambda - local),
                _ => (whole.volume / 4.0, whole.lame_mu, local),
            };
            let arm = arms.get(point as usize).map_or(Vec3::ZERO, |arm| arm * GAUSS);
            let offset = cut_cell.offset + rest.contraction * (cut_cell.spread * arm);
            let barycentric =
                0.25 + Vec4::from([0, 1, 2, 3].map(|it| whole.gradient(it).dot(offset)));
            Self { tet, midpoints, point, padding: 0, barycentric }
        })
    }

    /// That of a `node`'s shape function, in 1/m.
    pub fn gradient(&self, node: usize) -> Vec3 {
        let share = |corner: usize| self.barycentric[corner];
        match node.checked_sub(4).map(|edge| TET_EDGES[edge]) {
            None => (4.0 * share(node) - 1.0) * self.tet.gradient(node),
            Some([a, b]) => {
                4.0 * (share(a) * self.tet.gradient(b) + share(b) * self.tet.gradient(a))
            }
        }
    }
}

#[derive(Clone, Copy)]
pub(super) enum Quadrature {
    Linear(Buffer<Tet>),
    Quadratic(Buffer<Point>),
}

impl Quadrature {
    pub fn new(store: &mut Store, rest: &Rest) -> Self {
        match rest.element {
            TetElement::Linear => Self::Linear(store.upload("tets", &rest.tets)),
            TetElement::Quadratic => {
                let points = (0..rest.elements()).flat_map(|index| Point::all_of(rest, index));
                Self::Quadratic(store.upload("tets", &Vec::from_iter(points)))
            }
        }
    }

    /// Its next version, for a `rest` in which some tets have `changed` their vertices.
    pub fn parted(self, store: &mut Store, rest: &Rest, changed: &[usize]) -> Result<Self> {
        let Self::Linear(tets) = self else { return Ok(Self::new(store, rest)) };
        let mut tets = Draft::new(Some(tets));
        changed.iter().for_each(|&tet| tets.set(tet, rest.tets[tet]));
        tets.finish(store, "tets").map(Self::Linear)
    }

    pub fn points(self) -> usize {
        match self {
            Self::Linear(tets) => tets.len(),
            Self::Quadratic(points) => points.len(),
        }
    }

    /// For a `kernel` that includes `tet.glsl` or `element.glsl`.
    pub fn shape(self, kernel: Kernel) -> Kernel {
        match self {
            Self::Linear(_) => kernel,
            Self::Quadratic(_) => TetElement::Quadratic.shape(kernel),
        }
    }

    pub fn bind(self, pass: PassBuilder) -> PassBuilder {
        match self {
            Self::Linear(tets) => pass.read("tets", tets),
            Self::Quadratic(points) => pass.read("tets", points),
        }
    }

    /// Starts a pass of a `kernel` that includes `tet.glsl`.
    pub fn pass(self, g: &mut Graph, kernel: Kernel) -> PassBuilder<'_> {
        self.bind(g.pass(&self.shape(kernel)))
    }

    pub fn moduli(self, factor: f32) -> Moduli {
        match self {
            Self::Linear(tets) => Moduli::of(tets, &Tet::MODULI, factor),
            Self::Quadratic(points) => Moduli::of(points, &Tet::MODULI, factor),
        }
    }
}
