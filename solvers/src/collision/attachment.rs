//! How values pass between a body's vertices and its nodes.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use glam::Vec4;
use passflow_core::mesh::Embedded;
use passflow_core::{Buffer, Lists, Result, Store, element};
use passflow_graph::{Graph, PassBuilder};
use passflow_shaders::kernel;

use super::{Deformable, Hull};
use crate::ops::{axpy, copy_range, zero};
use crate::stepping::State;

/// As in `carried.glsl`.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
struct Carried {
    node: u32,
    weight: f32,
}
element!(Carried { node, weight });

pub(crate) struct Attachment {
    /// The body's own.
    pub positions: Buffer<Vec4>,
    /// As in [`Hull`].
    pub own_positions: Option<Buffer<Vec4>>,
    is_stale: Option<Buffer<u32>>,
    /// The inverse mass of each of its nodes, as it was made. Each vertex splits its mass among those that it carries.
    pub mobilities: Vec<f32>,
    /// One of the vertices that carry each.
    first_carriers: Vec<u32>,
    mobilities_on_device: Buffer<f32>,
    first_node: usize,
    /// Whether each node is a vertex itself.
    are_vertices: bool,
    carriers: Buffer<Embedded>,
    carried_starts: Buffer<u32>,
    /// What a vertex takes of each node's force, and of its shift.
    force_shares: Buffer<Carried>,
    shift_shares: Buffer<Carried>,
}

impl Attachment {
    pub fn new(store: &mut Store, hull: &Hull, state: &State, first_node: usize) -> Self {
        let given = hull.overrides.iter().map(|(mobility, _)| *mobility);
        let own_positions = hull.own_positions.or(hull.kept.map(|it| it.positions));
        let are_vertices = own_positions.is_none();
        let points = Self::of_points(store, &hull.carriers, given, are_vertices, state, first_node);
        Self { own_positions, is_stale: hull.kept.map(|it| it.is_stale), ..points }
    }

    /// For any points of a body, which take the mobilities that are `given`.
    pub fn of_points(
        store: &mut Store,
        carriers: &[Embedded],
        given: impl Iterator<Item = f32>,
        are_vertices: bool,
        state: &State,
        first_node: usize,
    ) -> Self {
        let masses = &state.host_masses;
        let of_point = |(point, it): (u32, &Embedded)| {
            let shares = it.corners.to_array().into_iter().zip(it.weights.to_array());
            shares
                .filter(|(_, weight)| *weight != 0.0)
                .map(move |(vertex, weight)| (vertex, Carried { node: point, weight }))
        };
        let carried = Lists::group(masses.len(), (0..).zip(carriers).flat_map(of_point));
        let mut mobilities = vec![0.0; carriers.len()];
        for (points, &mass) in carried.iter().zip(masses).filter(|(_, mass)| **mass > 0.0) {
            let load: f32 = points.iter().map(|it| it.weight.abs()).sum();
            points
                .iter()
                .for_each(|it| mobilities[it.node as usize] += it.weight.abs() * load / mass);
        }
        mobilities.iter_mut().zip(given).for_each(|(mobility, given)| *mobility = given);
        let mut shares = |name, share: &dyn Fn(Carried, f32) -> f32| {
            let of_vertex = |(points, &mass): (&[Carried], &f32)| -> Vec<_> {
                points
                    .iter()
                    .map(|&it| Carried {
                        node: first_node as u32 + it.node,
                        weight: share(it, mass),
                    })
                    .collect()
            };
            store.upload(name, &carried.iter().zip(masses).flat_map(of_vertex).collect::<Vec<_>>())
        };
        let force_shares =
            shares("force shares", &|it, mass| if mass > 0.0 { it.weight } else { 0.0 });
        let shift_shares = shares("shift shares", &|it, mass| match are_vertices {
            true => 1.0,
            false if mass > 0.0 => it.weight / (mass * mobilities[it.node as usize]),
            false => 0.0,
        });
        Self {
            positions: state.positions,
            own_positions: None,
            is_stale: None,
            first_node,
            are_vertices,
            carriers: store.upload("carriers", carriers),
            carried_starts: store.upload("carried starts", &carried.starts),
            force_shares,
            shift_shares,
            mobilities_on_device: store.zeroed("mobilities", mobilities.len()),
            first_carriers: carriers.iter().map(|it| it.corners.x).collect(),
            mobilities,
        }
    }

    /// Follows the density of its `body`, and returns its nodes' mobilities.
    pub fn rescale(&self, store: &mut Store, body: Deformable) -> Result<Vec<f32>> {
        let made = self.mobilities.iter().zip(&self.first_carriers);
        let mobilities = Vec::from_iter(made.map(|(it, &vertex)| it / body.0.density_at(vertex)));
        store.write(self.mobilities_on_device, &mobilities).map(|()| mobilities)
    }

    /// Brings the mobilities of its `nodes` up to the inertias of its `state`.
    pub fn reweigh(&self, g: &mut Graph, state: &State, nodes: Buffer<[Vec4; 4]>) {
        self.for_each_point(
            g.pass(&kernel("collision/reweigh"))
                .read("mobilities", self.mobilities_on_device)
                .read("free_masses", state.free_masses)
                .read("inertias", state.inertias)
                .update_within("nodes", nodes, self.nodes()),
        );
    }

    /// Writes where its nodes are.
    pub fn place(&self, g: &mut Graph, places: Buffer<Vec4>) {
        if let Some(is_stale) = self.is_stale {
            g.when("seat", is_stale.is_nonzero(), |g| self.seat(g));
            zero(g, is_stale);
        }
        match self.own_positions {
            Some(own) => copy_range(g, (own, 0), (places, self.first_node), own.len()),
            None => self.gather(g, self.positions, places),
        }
    }

    /// Writes its nodes' values, from its vertices' `values`.
    pub fn gather(&self, g: &mut Graph, values: Buffer<Vec4>, gathered: Buffer<Vec4>) {
        self.gather_with(g.pass(&kernel("collision/gather")), values, gathered);
    }

    /// Writes the `paths` that take its nodes from their `places` to where a `displacement` would.
    pub fn trace(
        &self,
        g: &mut Graph,
        displacement: Buffer<Vec4>,
        places: Buffer<Vec4>,
        paths: Buffer<Vec4>,
    ) {
        let pass = g.pass(&kernel("collision/gather").define("PATHS", "1"));
        self.gather_with(
            pass.read("positions", self.positions).read("places", places),
            displacement,
            paths,
        );
    }

    /// Adds its nodes' `forces` to its free vertices' `sums`.
    pub fn add_forces(&self, g: &mut Graph, forces: Buffer<Vec4>, sums: Buffer<Vec4>) {
        self.scatter(g, self.force_shares, forces, sums);
    }

    /// Adds to `sums` the shifts of its vertices that have the momentum of its nodes' `shifts`.
    pub fn add_shifts(&self, g: &mut Graph, shifts: Buffer<Vec4>, sums: Buffer<Vec4>) {
        self.scatter(g, self.shift_shares, shifts, sums);
    }

    pub fn count(&self) -> usize {
        self.carriers.len()
    }

    /// Runs a kernel that has the `carriers` of its points, and the place of the `first` among all.
    pub fn for_each_point(&self, pass: PassBuilder) {
        self.bind_points(pass).over(self.carriers.len());
    }

    /// Binds just those two.
    pub fn bind_points<'g>(&self, pass: PassBuilder<'g>) -> PassBuilder<'g> {
        pass.read("carriers", self.carriers).constant("first", self.first_node as u32)
    }

    /// Binds the blocks of `carried.glsl`, with the weights that forces have.
    pub fn bind_force_shares<'g>(&self, pass: PassBuilder<'g>) -> PassBuilder<'g> {
        pass.read("carried_starts", self.carried_starts).read("carried", self.force_shares)
    }

    /// The stiffness of each vertex, from its nodes' `blocks`.
    pub fn lump(&self, g: &mut Graph, blocks: Buffer<f32>) -> Buffer<f32> {
        let sums = g.transient("coupled", 9 * self.positions.len());
        self.bind_force_shares(
            g.pass(&kernel("collision/scatter_blocks").define("MAT3_BLOCKS", "1")),
        )
        .read("blocks", blocks)
        .write("sums", sums)
        .over(self.positions.len());
        sums
    }

    /// Puts its own positions, if it has any, where its vertices now carry them.
    pub fn seat(&self, g: &mut Graph) {
        if let Some(own) = self.own_positions {
            let places = g.transient("places", self.first_node + own.len());
            self.gather(g, self.positions, places);
            copy_range(g, (places, self.first_node), (own, 0), own.len());
        }
    }

    /// Takes its own positions, if it has any, from the `places` along the `paths`.
    pub fn follow(&self, g: &mut Graph, places: Buffer<Vec4>, paths: Buffer<Vec4>) {
        if let Some(own) = self.own_positions {
            let own_paths = g.transient("own paths", own.len());
            copy_range(g, (paths, self.first_node), (own_paths, 0), own.len());
            copy_range(g, (places, self.first_node), (own, 0), own.len());
            axpy(g, 1.0, own_paths, own);
        }
    }

    /// Its own among all.
    fn nodes(&self) -> Range<usize> {
        self.first_node..self.first_node + self.carriers.len()
    }

    fn gather_with(&self, pass: PassBuilder, values: Buffer<Vec4>, gathered: Buffer<Vec4>) {
        self.for_each_point(
            pass.read("values", values)
                .write_within("gathered", gathered, self.nodes())
                .constant("are_vertices", self.are_vertices),
        );
    }

    fn scatter(
        &self,
        g: &mut Graph,
        shares: Buffer<Carried>,
        values: Buffer<Vec4>,
        sums: Buffer<Vec4>,
    ) {
        g.pass(&kernel("collision/scatter"))
            .read("carried_starts", self.carried_starts)
            .read("carried", shares)
            .read("values", values)
            .update("sums", sums)
            .over(sums.len());
    }
}
