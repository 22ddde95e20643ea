//! Parting a body along the faces of its tets.
//!
//! Each vertex on the cut gains a twin, at the end of every buffer. Only the rows, links and clusters
//! at the cut are listed again; the rest is copied on the device.

use std::iter::repeat_n;

use glam::{Vec3, Vec4};
use passflow_core::mesh::TetMesh;
use passflow_core::{Error, Result, Store, require, require_finite};
use passflow_graph::Graph;

use super::{CutHull, Method, SoftBody, TetElement, dangling};
use crate::linear::Parting;
use crate::ops;

/// Repairs leave dead entries and small clusters behind. Once cuts have added this share of the
/// vertices that it was built for, a hierarchy is built afresh.
const MOST_GROWTH: f32 = 0.25;

/// Where two sets of tets meet.
pub(super) struct Seam {
    /// Those that both use, in order.
    pub vertices: Vec<u32>,
    /// The tets that use any of those, from each set.
    pub staying: Vec<usize>,
    pub leaving: Vec<usize>,
}

impl Seam {
    fn new(mesh: &TetMesh, leaves: &[bool]) -> Self {
        const BOTH: u8 = 3;
        let mut sides = vec![0_u8; mesh.vertices().len()];
        for (corners, &leaves) in mesh.tets().iter().zip(leaves) {
            corners.iter().for_each(|&at| sides[at as usize] |= 1 + u8::from(leaves));
        }
        let is_at_seam =
            |&tet: &usize| mesh.tets()[tet].iter().any(|&at| sides[at as usize] == BOTH);
        let (leaving, staying) = (0..leaves.len()).filter(is_at_seam).partition(|&tet| leaves[tet]);
        let vertices = (0..).zip(&sides).filter(|(_, sides)| **sides == BOTH).map(|(at, _)| at);
        Self { vertices: vertices.collect(), staying, leaving }
    }

    /// The vertices of its tets, in order.
    fn reach(&self, mesh: &TetMesh) -> Vec<u32> {
        let mut is_reached = vec![false; mesh.vertices().len()];
        let corners = self.staying.iter().chain(&self.leaving).flat_map(|&tet| mesh.tets()[tet]);
        corners.for_each(|vertex| is_reached[vertex as usize] = true);
        (0..).zip(is_reached).filter(|&(_, is_reached)| is_reached).map(|(at, _)| at).collect()
    }
}

impl SoftBody {
    /// Cuts it by the plane through `point`, along the faces nearest to that. Give its `positions`
    /// as they are now. It is [`split`](Self::split) by [`tets_beyond`](Self::tets_beyond).
    ///
    /// # Errors
    /// As for those two.
    pub fn cut(
        &mut self,
        store: &mut Store,
        positions: &[Vec4],
        point: Vec3,
        normal: Vec3,
    ) -> Result<usize> {
        self.split(store, &self.tets_beyond(positions, point, normal)?)
    }

    /// Whether the centre of each tet, at these `positions`, lies on the side of a plane that its
    /// `normal` points to. A tet that would dangle there by a vertex or an edge takes the other side.
    ///
    /// # Errors
    /// If there is not one position for each vertex, or the plane is not finite or has no direction.
    pub fn tets_beyond(&self, positions: &[Vec4], point: Vec3, normal: Vec3) -> Result<Vec<bool>> {
        let (count, unit) = (positions.len(), normal.try_normalize());
        require(count == self.positions().len(), "positions", "one for each vertex", count)?;
        require_finite("point", point)?;
        require(unit.is_some(), "normal", "finite and not zero", normal.to_array())?;
        let heights: Vec<f32> = positions
            .iter()
            .map(|at| (at.truncate() - point).dot(unit.unwrap_or_default()))
            .collect();
        let is_beyond =
            |tet: &[u32; 4]| tet.iter().map(|&at| heights[at as usize]).sum::<f32>() > 0.0;
        let corners = |element| {
            std::array::from_fn({
                let nodes = self.rest.nodes(element);
                move |corner| nodes[corner]
            })
        };
        let tets = Vec::from_iter((0..self.rest.elements()).map(corners));
        let mut leaves = Vec::from_iter(tets.iter().map(is_beyond));
        dangling::reassign(&tets, &Vec::from_iter(heights.iter().map(|&it| it > 0.0)), &mut leaves);
        Ok(leaves.into_iter().flat_map(|it| repeat_n(it, self.element().parts())).collect())
    }

    /// Parts the tets for which `leaves` is true from the rest. Each vertex that both use gains a twin,
    /// with its position, velocity and pin. Twins come after the other vertices, which keep their
    /// indices, as tets do. Returns how many there are. The eight parts of a quadratic tet follow the first.
    ///
    /// Unless that is none, the body has new buffers and the old ones are freed. So build and compile
    /// its graphs again, and make any [`Collisions`](crate::collision::Collisions) or
    /// [`Coupling`](crate::coupling::Coupling) anew. It no longer carries a [`surface`](Self::surface),
    /// and its smoothers are the built-in ones.
    ///
    /// # Errors
    /// If `leaves` does not have one value for each tet, constraints have been added to the body, or it is actuated.
    pub fn split(&mut self, store: &mut Store, leaves: &[bool]) -> Result<usize> {
        let count = leaves.len();
        require(count == self.mesh().tets().len(), "leaves", "one for each tet", count)?;
        if matches!(&self.method, Method::PositionBased(it, _) if it.constraints.len() > 1) {
            return Err(Error::input("a body with constraints of your own cannot be cut"));
        }
        self.require_passive()?;
        store.info(self.positions().raw().id)?;
        let parts = self.element().parts();
        let leaves = &Vec::from_iter((0..count).map(|tet| leaves[tet - tet % parts]));
        let seam = Seam::new(self.mesh(), leaves);
        if !seam.vertices.is_empty() {
            let ((), made) = store.noting(|store| {
                self.cut_hull = CutHull::after(
                    store,
                    self.cut_hull.take(),
                    &self.rest.mesh,
                    (&seam, leaves),
                    parts,
                );
                self.part(store, &seam)
            })?;
            let replaced = std::mem::replace(&mut self.made, vec![made]);
            store.free_where(|index, _| replaced.iter().any(|it| it.contains(&index)));
            self.fit_edges(store)?;
        }
        Ok(seam.vertices.len())
    }

    /// A graph, never to be run, with the kernels that it could newly need at the sizes which cuts give it.
    #[doc(hidden)]
    pub fn rehearse_cuts(&self, store: &mut Store) -> Graph {
        let mut graph = Graph::new();
        ops::rehearse(store, &mut graph);
        if let Method::Newton(system, _) | Method::Projective(system, _) = &self.method {
            system.equations.solver.rehearse(store, &mut graph);
        }
        graph
    }

    #[doc(hidden)]
    pub fn require_passive(&self) -> Result<()> {
        match self.actuation.is_some() || self.body.cavities.is_some() {
            true => {
                Err(Error::input("a body with `muscles`, `morphs` or a `pressure` cannot be cut"))
            }
            false => Ok(()),
        }
    }

    fn part(&mut self, store: &mut Store, seam: &Seam) -> Result<()> {
        let Self { body, rest, settings, environment, .. } = self;
        body.state.pins.add_twins(store, &seam.vertices)?;
        rest.part(seam, &body.state.pins.holds);
        body.part(store, rest, seam, settings, environment)?;
        (self.surface, self.is_cut) = (None, true);

        let is_worn = rest.shares.len() as f32 > (1.0 + MOST_GROWTH) * self.built_for as f32;
        let may_repair = !is_worn && rest.element == TetElement::Linear;
        if let (Method::Newton(system, newton), true) = (&mut self.method, may_repair) {
            let reach = seam.reach(&rest.mesh);
            let neighbours =
                reach.iter().copied().zip(rest.neighbours(reach.iter().copied())).collect();
            system.part(store, rest, &Parting { origins: seam.vertices.clone(), neighbours })?;
            return newton.relink(store, rest, system, &reach);
        }
        self.remake_method(store)
    }
}
