//! All the bodies' surfaces as one mesh, whose vertices are called nodes.

use bytemuck::{Pod, Zeroable};
use glam::{UVec2, UVec3, Vec2, Vec3, Vec4};
use passflow_core::mesh::{Sides, bounds, roots};
use passflow_core::{Buffer, Error, Param, Result, Store, element};
use passflow_graph::Graph;
use passflow_shaders::kernel;

use super::attachment::Attachment;
use super::collider_nodes::ColliderNodes;
use super::node::{CARRIED, Node, OF_CLOTH, OF_SOLIDS};
use super::tie_points::{Tied, triangles_at};
use super::wireframe::{Wireframe, vertex_normals};
use super::{Deformable, Hull};
use crate::environment::{ContactMaterial, Environment, Filter, SharedMaterial};
use crate::ops::{Bvh, FittedBvh};

/// As in `node.glsl`, in edge lengths. A wider one lists more pairs, and a narrower one lists them
/// more often.
const MARGIN: f32 = 0.12;
/// Where the mesh is finer than on average, the margin follows its edges, as this multiple of their
/// triangles' height.
const FINENESS_TO_EDGE: f32 = 1.7;
/// Contact needs some thickness to act in, in edge lengths.
const LEAST_THICKNESS: f32 = 0.01;

/// In thicknesses.
const INSET: f32 = 0.1;

/// As in `triangle.glsl`.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Triangle {
    corners: UVec3,
    owned_and_rank: u32,
}
element!(Triangle { corners, owned_and_rank });

/// Whether each body meets itself.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum SelfContact {
    AsSet,
    Always,
    Never,
}

pub(super) struct Surfaces {
    pub attachments: Vec<Attachment>,
    pub nodes: Buffer<Node>,
    pub triangles: Buffer<Triangle>,
    /// As in `shortening.glsl`.
    pub wings: Buffer<UVec2>,
    /// Solids are often set exactly on each other, and then no pair can tell its sides. So the first
    /// step starts from this far inside them.
    pub insets: Buffer<Vec4>,
    pub free_nodes: Vec<u32>,
    pub extremes: Extremes,
    /// Whether none is cloth.
    pub are_solid: bool,
    /// The nodes, and each body's tautness, as they were made.
    made_nodes: Vec<Node>,
    tautnesses: Vec<f32>,
    /// The greatest mass and elasticity of a free node, as in `firmness.glsl`.
    pub greatest: Buffer<Vec2>,
    /// Those of the bodies, the table of them, and each node's row in it.
    pub materials: Vec<SharedMaterial>,
    pub material_table: Param<ContactMaterial>,
    pub material_of: Vec<u32>,
    /// For each node, which of its object's rigid bodies it is on.
    pub body_of: Vec<u32>,
    pub filter: Filter,
    /// None unless a body could meet a collider's edge.
    pub colliders: Option<ColliderNodes>,
    tree: Bvh,
}

/// The greatest of each, over the bodies.
#[derive(Clone, Copy, Default)]
pub(super) struct Extremes {
    /// Mean edge length, in m.
    pub spacing: f32,
    /// In m.
    pub size: f32,
}

impl Surfaces {
    /// Triangles at the `ties` do not meet each other. All but
    /// rigid bodies meet the wireframes of the `colliders`.
    pub fn new(
        store: &mut Store,
        bodies: &[Deformable],
        ties: &[Tied],
        self_contact: SelfContact,
        filter: Filter,
        colliders: Option<(&Environment, &[Wireframe])>,
    ) -> Self {
        let (mut materials, mut body_of, mut first_body) = (Vec::new(), Vec::new(), 0);
        let (mut attachments, mut nodes, mut corners) = (Vec::new(), Vec::new(), Vec::new());
        let (mut groups, mut extremes) = (Vec::new(), Extremes::default());
        let hulls: Vec<_> = bodies.iter().map(|body| body.0.hull().without_slivers()).collect();
        for (index, (body, hull)) in (0..).zip(bodies.iter().zip(&hulls)) {
            let first = nodes.len();
            let attachment = Attachment::new(store, hull, body.0.state(), first);
            let shape = Shape::of(hull);
            for (point, node) in shape.nodes(hull, &attachment, *body).enumerate() {
                let material =
                    hull.overrides.get(point).map_or(&body.0.state().material, |it| &it.1);
                // Four corners carry each rigid body.
                let rigid =
                    hull.overrides.get(point).map_or(0, |_| hull.carriers[point].corners.x / 4);
                if materials.last() != Some(material) {
                    materials.push(material.clone());
                    first_body = rigid;
                }
                body_of.push(rigid - first_body);
                nodes.push(Node { body: index, material: materials.len() as u32 - 1, ..node });
            }
            corners.extend(hull.triangles.iter().map(|it| it.map(|at| first as u32 + at)));
            (extremes.spacing, extremes.size) =
                (extremes.spacing.max(shape.spacing), extremes.size.max(shape.size));
            let meets_itself = match self_contact {
                SelfContact::AsSet => hull.exterior.meets_itself,
                other => other == SelfContact::Always,
            };
            groups.push((shape.centres, meets_itself));
            attachments.push(attachment);
        }
        let mut insets = insets(&nodes, &corners);
        let colliders = colliders.and_then(|(environment, wireframes)| {
            let solids = bodies.iter().zip(&hulls).filter(|it| wireframe_for(it.1) == OF_SOLIDS);
            let sharp_radius = solids.map(|it| it.0.sharp_radius()).fold(0.0, f32::max);
            let first = Node {
                body: bodies.len() as u32,
                material: materials.len() as u32,
                ..Node::zeroed()
            };
            let (added, centres) = ColliderNodes::add(
                environment,
                wireframes,
                sharp_radius,
                first,
                (&mut nodes, &mut corners),
            );
            materials.extend(environment.colliders.materials.iter().cloned());
            groups.extend((!centres.is_empty()).then_some((centres, false)));
            (nodes.len() > added.first).then_some(added)
        });
        body_of.resize(nodes.len(), 0);
        insets.resize(nodes.len(), Vec4::ZERO);
        let free = || (0..).zip(&nodes).filter(|(_, node)| node.mobility > 0.0);
        let tree =
            Bvh::of_groups(store, groups.iter().map(|(centres, meets)| (&centres[..], *meets)));
        let mut are_tied = triangles_at(ties, &hulls);
        are_tied.resize(corners.len(), false);
        let mut are_crossed = Vec::from_iter(hulls.iter().flat_map(|it| match self_contact {
            SelfContact::AsSet => it.crossed_at_rest(),
            _ => vec![false; it.triangles.len()],
        }));
        are_crossed.resize(corners.len(), false);
        let flags = |(is_tied, is_crossed)| u32::from(is_tied) << 31 | u32::from(is_crossed) << 30;
        let flags = Vec::from_iter(are_tied.into_iter().zip(are_crossed).map(flags));
        let (triangles, wings) = owners(nodes.len(), &corners, &tree.ranks, &flags);
        Self {
            colliders,
            attachments,
            material_table: SharedMaterial::table(store, &materials),
            material_of: nodes.iter().map(|node| node.material).collect(),
            materials,
            body_of,
            filter,
            insets: store.upload("insets", &insets),
            free_nodes: free().map(|(index, _)| index).collect(),
            nodes: store.upload("contact nodes", &nodes),
            triangles: store.upload("contact triangles", &triangles),
            wings: store.upload("wings", &wings),
            greatest: store.zeroed("extremes", 1),
            are_solid: hulls.iter().all(|it| it.is_solid),
            made_nodes: nodes,
            tautnesses: hulls.iter().map(|it| it.tautness).collect(),
            extremes,
            tree,
        }
    }

    /// Follows the stiffness and the density of its `bodies`.
    pub fn rescale(&self, store: &mut Store, bodies: &[Deformable]) -> Result<()> {
        let (mut nodes, mut greatest) = (self.made_nodes.clone(), Vec2::ZERO);
        let mut left = nodes.iter_mut();
        for ((attachment, &body), tautness) in
            self.attachments.iter().zip(bodies).zip(&self.tautnesses)
        {
            let stiffness = body.0.state().scale.stiffness;
            greatest.y = greatest.y.max(stiffness * tautness);
            for (mobility, node) in attachment.rescale(store, body)?.into_iter().zip(&mut left) {
                (node.mobility, node.elasticity) = (mobility, stiffness * node.elasticity);
                if mobility > 0.0 {
                    greatest = greatest.max(Vec2::new(mobility.recip(), node.elasticity));
                }
            }
        }
        store.write(self.nodes, &nodes).and(store.write(self.greatest, &[greatest]))
    }

    /// Whether these are the bodies that it was made from. If not, the graph is rejected.
    pub fn are_of(&self, g: &mut Graph, bodies: &[Deformable]) -> bool {
        let own = self.attachments.iter().map(|it| it.positions.raw());
        let are_same = own.eq(bodies.iter().map(|body| body.0.state().positions.raw()));
        if !are_same {
            g.reject(
                Error::input("these are not the bodies that the collisions were made for")
                    .help("give the same bodies, in the same order"),
            );
        }
        are_same
    }

    /// Where the bodies' nodes are, in a transient.
    pub fn places(&self, g: &mut Graph) -> Buffer<Vec4> {
        let places = g.transient("places", self.nodes.len());
        self.attachments.iter().for_each(|attachment| attachment.place(g, places));
        places
    }

    /// The tree around the triangles, as their nodes go from `places` along `paths`.
    pub fn refit(&self, g: &mut Graph, places: Buffer<Vec4>, paths: Buffer<Vec4>) -> FittedBvh {
        let boxes = g.transient("boxes", self.triangles.len());
        g.pass(&kernel("collision/boxes"))
            .read("nodes", self.nodes)
            .read("triangles", self.triangles)
            .read("places", places)
            .read("paths", paths)
            .write("boxes", boxes)
            .over(boxes.len());
        self.tree.refit(g, boxes)
    }
}

/// What a hull's triangles come to.
struct Shape {
    centres: Vec<Vec3>,
    /// For each point, as in `node.glsl`.
    fineness: Vec<f32>,
    spacing: f32,
    size: f32,
}

impl Shape {
    fn of(hull: &Hull) -> Self {
        let (mut centres, mut fineness) = (Vec::new(), vec![f32::MAX; hull.points.len()]);
        for corners in &hull.triangles {
            let [a, b, c] = corners.map(|at| hull.points[at as usize]);
            let sides = Vec3::new(a.distance(b), b.distance(c), c.distance(a));
            let height = (b - a).cross(c - a).length() / sides.max_element();
            corners
                .iter()
                .for_each(|&at| fineness[at as usize] = fineness[at as usize].min(height));
            centres.push((a + b + c) / 3.0);
        }
        let (low, high) = bounds(&hull.points);
        Self { centres, fineness, spacing: hull.spacing(), size: low.distance(high) }
    }

    fn nodes(
        &self,
        hull: &Hull,
        attachment: &Attachment,
        body: Deformable,
    ) -> impl Iterator<Item = Node> {
        let (masses, is_implicit) = (&body.0.state().host_masses, body.is_implicit());
        let thickness =
            hull.exterior.thickness(self.spacing, self.size).max(LEAST_THICKNESS * self.spacing);
        let pieces =
            body.0.is_cut().then(|| roots(hull.points.len(), hull.triangles.iter().copied()));
        (0..hull.points.len()).map(move |point| {
            let (mobility, carrier) = (attachment.mobilities[point], hull.carriers[point]);
            let squared_frequency = |&vertex: &u32| {
                let elasticity =
                    hull.elasticity.get(vertex as usize).filter(|_| masses[vertex as usize] > 0.0);
                elasticity.map_or(0.0, |it| it / masses[vertex as usize])
            };
            let squared_frequency =
                carrier.corners.to_array().iter().map(squared_frequency).sum::<f32>() / 4.0;
            Node {
                rest: hull.points[point],
                radius: thickness / 2.0,
                margin: MARGIN
                    * (FINENESS_TO_EDGE * self.fineness[point])
                        .clamp(self.spacing / 3.0, self.spacing),
                fineness: self.fineness[point],
                mobility,
                piece: match hull.own_positions.is_some() && hull.overrides.is_empty() {
                    true => CARRIED,
                    false => u32::from(hull.is_solid) + pieces.as_ref().map_or(0, |it| it[point]),
                },
                elasticity: if mobility > 0.0 { squared_frequency / mobility } else { 0.0 },
                is_implicit: is_implicit.into(),
                is_second_order: (!body.needs_euler()).into(),
                wireframe: wireframe_for(hull),
                ..Node::zeroed()
            }
        })
    }
}

/// Rigid bodies meet colliders in their own solver.
fn wireframe_for(hull: &Hull) -> u32 {
    match (hull.is_solid, hull.overrides.is_empty()) {
        (false, _) => OF_CLOTH,
        (true, true) => OF_SOLIDS,
        (true, false) => 0,
    }
}

/// The triangles with what they own and their `flags`, and the wings of their sides.
fn owners(
    node_count: usize,
    corners: &[[u32; 3]],
    ranks: &[u32],
    flags: &[u32],
) -> (Vec<Triangle>, Vec<UVec2>) {
    let triangle = |at: usize| Triangle {
        corners: corners[at].into(),
        owned_and_rank: ranks[at] << 6 | flags[at],
    };
    let mut triangles: Vec<_> = (0..corners.len()).map(triangle).collect();
    // What a flagged triangle owns can sink into a surface, and would drag the others through that.
    let mut order = Vec::from_iter(0..3 * corners.len());
    order.sort_by_key(|at| flags[at / 3] != 0);
    let mut is_owned = vec![false; node_count];
    for at in order {
        if !std::mem::replace(&mut is_owned[corners[at / 3][at % 3] as usize], true) {
            triangles[at / 3].owned_and_rank |= 1 << (at % 3);
        }
    }
    let mut wings = vec![UVec2::MAX; 3 * corners.len()];
    for sides in Sides::new(node_count, corners).edges.iter() {
        // `Sides` numbers a side by the corner opposite, and kernels by the corner it starts at.
        let owner = sides.iter().find(|&&it| flags[it as usize / 3] == 0).unwrap_or(&sides[0]);
        let (triangle, side) = (*owner as usize / 3, (*owner as usize + 1) % 3);
        let wing =
            |at: usize| sides.get(at).map_or(u32::MAX, |&it| corners.as_flattened()[it as usize]);
        // A collider's edge has a side of no length.
        let [from, to] = [side, (side + 1) % 3].map(|at| corners[triangle][at]);
        triangles[triangle].owned_and_rank |= u32::from(from != to) << (3 + side);
        wings[3 * triangle + side] = UVec2::new(wing(0), wing(1));
    }
    (triangles, wings)
}

fn insets(nodes: &[Node], corners: &[[u32; 3]]) -> Vec<Vec4> {
    let normals = vertex_normals(&Vec::from_iter(nodes.iter().map(|it| it.rest)), corners);
    let inset = |(node, normal): (&Node, Vec3)| {
        normal.extend(0.0) * -(2.0 * INSET * node.radius * f32::from(node.piece > 0))
    };
    nodes.iter().zip(normals).map(inset).collect()
}
