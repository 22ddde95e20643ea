//! An object at one moment, on the host, for files and pictures.

use std::borrow::Cow;
use std::sync::Arc;

use glam::{Vec2, Vec3, Vec4};
use passflow_core::mesh::{Polygon, Polygons, TriangleMesh};
use passflow_core::{Buffer, Pose, Result};
use passflow_vk::Gpu;

/// An object's geometry at one moment, in world space.
#[derive(Default)]
pub(crate) struct Snapshot<'a> {
    pub points: Vec<Vec3>,
    pub velocities: Vec<Vec3>,
    pub cells: Cells<'a>,
    /// For the corners of each triangle.
    pub uvs: Option<Cow<'a, [[Vec2; 3]]>>,
    /// Those that the triangles were cut from.
    pub polygons: Option<Arc<Polygons>>,
    pub normals: Option<Vec<Vec3>>,
    /// For points that come and go.
    pub ids: Option<Vec<u32>>,
    /// Of each body, if it is rigid.
    pub poses: Vec<Pose>,
}

impl<'a> Snapshot<'a> {
    pub fn into_owned(self) -> Snapshot<'static> {
        let Self { points, velocities, cells, uvs, polygons, normals, ids, poses } = self;
        let cells = match cells {
            Cells::Points => Cells::Points,
            Cells::Triangles(triangles) => Cells::Triangles(triangles.into_owned().into()),
            Cells::Tets(tets) => Cells::Tets(tets.into_owned().into()),
        };
        let uvs = uvs.map(|it| it.into_owned().into());
        Snapshot { points, velocities, cells, uvs, polygons, normals, ids, poses }
    }

    /// Adds `more` of the same kind.
    pub(super) fn append(&mut self, more: Self) {
        let first = self.points.len() as u32;
        match (&mut self.cells, more.cells) {
            (Cells::Triangles(own), Cells::Triangles(more)) => {
                own.to_mut().extend(more.iter().map(|it| it.map(|at| first + at)))
            }
            (Cells::Tets(own), Cells::Tets(more)) => {
                own.to_mut().extend(more.iter().map(|it| it.map(|at| first + at)))
            }
            _ => {}
        }
        self.uvs.iter_mut().zip(more.uvs).for_each(|(own, more)| own.to_mut().extend(&*more));
        self.points.extend(more.points);
        self.velocities.extend(more.velocities);
        self.poses.extend(more.poses);
    }

    /// A `mesh` as it is, with no velocities.
    pub fn of_mesh(mesh: &'a TriangleMesh) -> Self {
        Self {
            points: mesh.vertices().to_vec(),
            cells: Cells::Triangles(mesh.triangles().into()),
            uvs: mesh.uvs().map(Into::into),
            polygons: mesh.polygons(),
            ..Self::default()
        }
    }

    /// Its triangles, joined as its file had them.
    pub fn faces(&self) -> Vec<Polygon<'_>> {
        Polygons::join(self.polygons.as_deref(), self.triangles())
    }

    /// None, if its cells are of another kind.
    pub fn triangles(&self) -> &[[u32; 3]] {
        if let Cells::Triangles(triangles) = &self.cells { triangles } else { &[] }
    }

    /// The first UV of each point. One on a seam has others too.
    pub fn point_uvs(&self) -> Option<Vec<Vec2>> {
        let corners = self.triangles().as_flattened().iter().zip(self.uvs.as_ref()?.as_flattened());
        let mut first = vec![Vec2::ZERO; self.points.len()];
        corners.rev().for_each(|(&at, &uv)| first[at as usize] = uv);
        Some(first)
    }

    /// Of the first `count` points.
    pub(super) fn read(
        gpu: &mut Gpu,
        positions: Buffer<Vec4>,
        velocities: Buffer<Vec4>,
        count: usize,
        cells: Cells<'a>,
    ) -> Result<Self> {
        let (points, velocities) =
            (read_vectors(gpu, positions, count)?, read_vectors(gpu, velocities, count)?);
        Ok(Self { points, velocities, cells, ..Self::default() })
    }
}

pub(super) fn read_vectors(gpu: &mut Gpu, buffer: Buffer<Vec4>, count: usize) -> Result<Vec<Vec3>> {
    Ok(gpu.read_range(buffer, 0..count)?.into_iter().map(Vec4::truncate).collect())
}

#[derive(Default)]
pub(crate) enum Cells<'a> {
    /// One for each point.
    #[default]
    Points,
    Triangles(Cow<'a, [[u32; 3]]>),
    Tets(Cow<'a, [[u32; 4]]>),
}

/// A named quantity on each of an object's points or cells, for its VTU files.
pub struct Field {
    pub(crate) name: &'static str,
    pub(crate) is_on_cells: bool,
    pub(crate) components: usize,
    pub(crate) values: Vec<f32>,
}

impl Field {
    /// With `N` components for each point.
    pub fn on_points<const N: usize>(
        name: &'static str,
        values: impl Iterator<Item = [f32; N]>,
    ) -> Self {
        Self { name, is_on_cells: false, components: N, values: values.flatten().collect() }
    }

    /// With `N` components for each triangle or tet.
    pub fn on_cells<const N: usize>(
        name: &'static str,
        values: impl Iterator<Item = [f32; N]>,
    ) -> Self {
        Self { is_on_cells: true, ..Self::on_points(name, values) }
    }

    /// The components at one point or cell. They are none if it is too short.
    pub(crate) fn at(&self, index: usize) -> &[f32] {
        self.values.get(index * self.components..(index + 1) * self.components).unwrap_or_default()
    }
}
