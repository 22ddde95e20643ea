//! The staggered grid.

use bytemuck::{Pod, Zeroable};
use glam::{IVec3, UVec3, Vec3};
use passflow_core::{Buffer, Element, Kernel, Param, Result, Store, element};
use passflow_graph::{Graph, PassBuilder};

use super::{Region, Window};
use crate::linear::over_box;
use crate::ops::expect_len;

/// What FLIP takes for a slot, in its largest buffer and in all.
pub(super) const SLOT_BYTES: [f64; 2] = [28.0, 200.0];

/// As in `mac_grid.glsl`.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
struct Layout {
    origin: Vec3,
    cell_size: f32,
    cells: IVec3,
    padding: u32,
    extent: Vec3,
    end_padding: u32,
}
element!(Layout { origin, cell_size, cells, extent });

/// A grid of cubic cells with velocities on their faces, for `<passflow/mac_grid.glsl>`.
///
/// A field has an element for each *slot*: a cell, with the three faces on its low sides and its low
/// corner. There is one more slot than cells along each axis, and x runs fastest.
#[derive(Clone, Copy, Debug)]
pub struct MacGrid {
    layout: Layout,
    param: Param<Layout>,
}

impl MacGrid {
    /// A grid from the lowest corner of `domain`, whose far walls may cut the last cells.
    ///
    /// # Errors
    /// If the domain is empty, `cell_size` is not positive, or the device has no room for a liquid
    /// on such a grid.
    pub fn new(store: &mut Store, domain: Region, cell_size: f32) -> Result<Self> {
        Self::over(store, domain, cell_size, Window::whole(domain, cell_size)?)
    }

    /// The part of that grid which lies in a `window`.
    pub(super) fn over(
        store: &mut Store,
        domain: Region,
        cell_size: f32,
        window: Window,
    ) -> Result<Self> {
        let origin = domain.min + cell_size * window.low.as_vec3();
        let extent = (domain.sides() / cell_size).min(window.high.as_vec3()) - window.low.as_vec3();
        Self::of_extent(store, origin, extent, cell_size, SLOT_BYTES).map_err(|error| {
            error
                .help("raise `cell_size` and `particle_spacing`, or shrink `domain`")
                .about("cell_size")
        })
    }

    /// With its far walls `extent` cells from the `origin`. The device must have room for the
    /// `slot_bytes` that its user takes, in the largest buffer and in all.
    pub(super) fn of_extent(
        store: &mut Store,
        origin: Vec3,
        extent: Vec3,
        cell_size: f32,
        slot_bytes: [f64; 2],
    ) -> Result<Self> {
        let cells = extent.ceil();
        let [largest, total] = slot_bytes.map(|it| it * (cells + 1.0).as_dvec3().element_product());
        let what =
            format!("a grid of {} × {} × {} cells of {cell_size} m", cells.x, cells.y, cells.z);
        store.require_room(&what, largest, total)?;
        let layout =
            Layout { origin, cell_size, cells: cells.as_ivec3(), extent, ..Layout::zeroed() };
        Ok(Self { layout, param: store.param("grid", layout) })
    }

    /// The cells along each axis.
    pub fn cells(&self) -> UVec3 {
        self.layout.cells.as_uvec3()
    }

    /// A cell's side, in m.
    pub fn cell_size(&self) -> f32 {
        self.layout.cell_size
    }

    /// The length of a field.
    pub fn slots(&self) -> usize {
        (self.cells() + 1).element_product() as usize
    }

    /// Starts a pass of a `kernel` that includes `<passflow/mac_grid.glsl>`.
    pub fn pass<'g>(&self, g: &'g mut Graph, kernel: &Kernel) -> PassBuilder<'g> {
        self.bind(g.pass(kernel))
    }

    /// Runs a `pass` whose kernel includes `<passflow/each_slot.glsl>`.
    pub fn over_slots(&self, pass: PassBuilder) {
        over_box(pass, self.cells() + 1);
    }

    pub(super) fn bind<'g>(&self, pass: PassBuilder<'g>) -> PassBuilder<'g> {
        pass.param("grid", self.param)
    }

    /// Runs the built-in kernel at `path` over the slots.
    pub(super) fn for_each_slot(
        &self,
        g: &mut Graph,
        path: &'static str,
        bind: impl FnOnce(PassBuilder) -> PassBuilder,
    ) {
        self.over_slots(bind(self.pass(g, &passflow_shaders::kernel(path))));
    }

    pub(super) fn field<T: Element>(&self, g: &mut Graph, name: &str) -> Buffer<T> {
        g.transient(name, self.slots())
    }

    /// Rejects the graph unless the argument `name` of `phase` is a field.
    pub(super) fn expect<T>(&self, g: &mut Graph, phase: &str, name: &str, field: Buffer<T>)
    where
        T: Element,
    {
        expect_len(g, phase, name, field.len(), self.slots());
    }
}
