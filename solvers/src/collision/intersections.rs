//! A count of the places where surfaces cross.

use glam::Vec4;
use passflow_core::{Buffer, Store};
use passflow_graph::{Graph, Readback};
use passflow_shaders::kernel;

use super::Deformable;
use super::surfaces::{SelfContact, Surfaces};
use crate::environment::{Clock, Environment, Filter};
use crate::ops::zeros;

/// How far a collider may reach in between a solid's vertices, in edge lengths.
const ALLOWANCE: f32 = 0.15;

/// Counts the edges that pass through triangles, however the bodies are stepped.
pub struct Intersections {
    surfaces: Surfaces,
    skins: Vec<Skin>,
}

/// A surface that the colliders of its `environment` could reach through.
struct Skin {
    body: u32,
    layer: u32,
    /// As in `count_piercings.comp`.
    allowance: f32,
    positions: Buffer<Vec4>,
    triangles: Buffer<[u32; 3]>,
    environment: Environment,
    frame_end: Clock,
}

impl Intersections {
    /// For each of the `bodies` against itself and the others.
    pub fn new(store: &mut Store, bodies: &[Deformable]) -> Self {
        let surfaces =
            Surfaces::new(store, bodies, &[], SelfContact::Always, Filter::default(), None);
        Self { surfaces, skins: Vec::new() }
    }

    /// The same, but for the pairs that the `environment` lets pass through each other. It also counts
    /// the triangles that a collider reaches through.
    pub fn within(store: &mut Store, bodies: &[Deformable], environment: &Environment) -> Self {
        let surfaces = Surfaces::new(
            store,
            bodies,
            &[],
            SelfContact::Always,
            environment.filter.clone(),
            None,
        );
        let skin = |(body, it): (u32, &Deformable)| {
            let (hull, state) = (it.0.boundary(), it.0.state());
            let vertices =
                |corners: &[u32; 3]| corners.map(|at| hull.carriers[at as usize].corners.x);
            Skin {
                body,
                allowance: if hull.is_solid { ALLOWANCE * hull.spacing() } else { 0.0 },
                layer: state.material.get().layer,
                positions: state.positions,
                triangles: store
                    .upload("triangles", &Vec::from_iter(hull.triangles.iter().map(vertices))),
                environment: environment.clone(),
                frame_end: Clock::stopped(store, environment),
            }
        };
        Self { surfaces, skins: (0..).zip(bodies).map(skin).collect() }
    }

    /// Appends the count, and sends back the crossings that each body has a part in.
    pub fn count(&self, g: &mut Graph) -> Readback<u32> {
        let counts = self.counts(g, false);
        g.readback(counts)
    }

    /// With `only_new`, it leaves out the crossings that a body has at rest.
    pub(crate) fn counts(&self, g: &mut Graph, only_new: bool) -> Buffer<u32> {
        let Self { surfaces, skins } = self;
        g.scope("intersections", |g| {
            let (places, counts) =
                (surfaces.places(g), zeros(g, "counts", surfaces.attachments.len()));
            let paths = zeros(g, "paths", places.len());
            surfaces.refit(g, places, paths).walk(
                g,
                &surfaces
                    .filter
                    .fit(kernel("collision/count_crossings").specialize("ONLY_NEW", only_new)),
                |pass| {
                    (surfaces.filter.bind(pass))
                        .param("materials", surfaces.material_table)
                        .read("nodes", surfaces.nodes)
                        .read("triangles", surfaces.triangles)
                        .read("places", places)
                        .accumulate("counts", counts)
                },
            );
            skins.iter().for_each(|it| it.count_piercings(g, counts));
            counts
        })
    }
}

impl Skin {
    fn count_piercings(&self, g: &mut Graph, counts: Buffer<u32>) {
        let Environment { colliders, filter, .. } = &self.environment;
        let kernel = filter.fit(colliders.fit(kernel("collision/count_piercings")));
        (filter.bind(colliders.bind(g.pass(&kernel))))
            .param("collider_materials", colliders.material_table)
            .read("clock", self.frame_end.state)
            .param("travels", colliders.travels.param)
            .read("triangles", self.triangles)
            .read("positions", self.positions)
            .accumulate("counts", counts)
            .constant("body", self.body)
            .constant("layer", self.layer)
            .constant("allowance", self.allowance)
            .over(self.triangles.len());
    }
}
