//! Groups of vertices that move as they are told.

use bytemuck::{Pod, Zeroable};
use glam::{DVec3, Vec3, Vec4};
use passflow_core::{Buffer, Error, Pose, Result, Store, element, with_twins};
use passflow_graph::Graph;
use passflow_shaders::kernel;

use crate::environment::{Clock, Travels};
use crate::loads::{LoadsReadback, Reactions, Wrenches};

/// As in `move_pins.comp`.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
struct Pinned {
    start: Vec3,
    vertex: u32,
    arm: Vec3,
    pin: u32,
}
element!(Pinned { start, vertex, arm, pin });

#[derive(Clone, Debug)]
pub(crate) struct Pins {
    /// Whether each vertex is pinned.
    pub holds: Vec<bool>,
    pub travels: Travels,
    pinned: Buffer<Pinned>,
    on_host: Vec<Pinned>,
}

impl Pins {
    /// A vertex that is in several pins follows the first.
    pub fn new(store: &mut Store, vertices: &[Vec3], pins: &[Vec<u32>]) -> Result<Self> {
        Self::through(store, vertices, pins, vertices, |vertex| [vertex])
    }

    /// Pins that name some of `points`, each of which holds its `carriers` among the `vertices`.
    pub fn through<C: IntoIterator<Item = u32>>(
        store: &mut Store,
        points: &[Vec3],
        pins: &[Vec<u32>],
        vertices: &[Vec3],
        carriers: impl Fn(u32) -> C,
    ) -> Result<Self> {
        let (mut holds, mut pinned) = (vec![false; vertices.len()], Vec::new());
        for (pin, members) in (0..).zip(pins) {
            if let Some(point) = members.iter().find(|&&point| point as usize >= points.len()) {
                let message =
                    format!("`pins` has vertex {point}, and the last is {}", points.len() - 1);
                return Err(Error::input(message).about("pins"));
            }
            let sum: DVec3 = members.iter().map(|&point| points[point as usize].as_dvec3()).sum();
            let centre = (sum / members.len() as f64).as_vec3();
            for vertex in members.iter().flat_map(|&point| carriers(point)) {
                if !std::mem::replace(&mut holds[vertex as usize], true) {
                    let start = vertices[vertex as usize];
                    pinned.push(Pinned { start, vertex, arm: start - centre, pin });
                }
            }
        }
        let travels = Travels::at_rest(store, "pin", pins.iter().map(|_| Pose::IDENTITY))?;
        Ok(Self {
            holds,
            travels,
            pinned: store.upload("pinned vertices", &pinned),
            on_host: pinned,
        })
    }

    /// Adds a vertex for each of the `origins`, which must ascend, in the same pin.
    pub fn add_twins(&mut self, store: &mut Store, origins: &[u32]) -> Result<()> {
        let twin = |pinned: &Pinned| {
            let vertex = self.holds.len() + origins.binary_search(&pinned.vertex).ok()?;
            Some(Pinned { vertex: vertex as u32, ..*pinned })
        };
        self.on_host.extend(self.on_host.iter().filter_map(twin).collect::<Vec<_>>());
        self.holds = with_twins(&self.holds, origins);
        store.free(self.pinned)?;
        self.pinned = store.upload("pinned vertices", &self.on_host);
        Ok(())
    }

    pub fn is_empty(&self) -> bool {
        self.pinned.is_empty()
    }

    /// Sums the `forces` on each pin, with the weight of the `masses` that it holds.
    pub fn loads(
        &self,
        g: &mut Graph,
        clock: &Clock,
        masses: Buffer<f32>,
        forces: Reactions,
    ) -> LoadsReadback {
        let loads = Wrenches::new(g, self.travels.count());
        (loads.bind(g.pass(&kernel("loads/of_pinned"))).param("travels", self.travels.param))
            .read("reactions", forces.sums)
            .read("clock", clock.state)
            .read("pinned", self.pinned)
            .read("masses", masses)
            .over(self.pinned.len());
        loads.send_back(g)
    }

    /// Sets the `displacement` of each pinned vertex for the current substep. Returns what that
    /// changed for each vertex.
    pub fn displace(
        &self,
        g: &mut Graph,
        clock: &Clock,
        positions: Buffer<Vec4>,
        displacement: Buffer<Vec4>,
    ) -> Buffer<Vec4> {
        let shift = crate::ops::zeros(g, "pin shift", displacement.len());
        g.pass(&kernel("stepping/move_pins"))
            .read("clock", clock.state)
            .param("travels", self.travels.param)
            .read("pinned", self.pinned)
            .read("positions", positions)
            .update("displacement", displacement)
            .write("shift", shift)
            .over(self.pinned.len());
        shift
    }
}
