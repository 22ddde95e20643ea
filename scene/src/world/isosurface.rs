//! `NAME_surface`: a liquid's mesh, which is made only for the frames that are written.

use std::cell::RefCell;

use glam::Vec4;
use passflow_core::mesh::bounds;
use passflow_core::{Buffer, ErrorKind, Result, Store};
use passflow_graph::Graph;
use passflow_solvers::liquid::{Liquid, Region, Surfacer};
use passflow_vk::{Gpu, Program};

use super::snapshot::read_vectors;
use super::{Appearance, Cells, Object, Snapshot};

pub(crate) struct SurfaceObject {
    positions: Buffer<Vec4>,
    velocities: Buffer<Vec4>,
    count: Buffer<u32>,
    domain: Region,
    spacing: f32,
    mesher: RefCell<Mesher>,
}

struct Mesher {
    surfacer: Surfacer,
    bounds: Region,
    program: Option<Program>,
    /// The one that the mesh shows.
    frame: Option<usize>,
}

impl SurfaceObject {
    pub fn name_for(liquid: &str) -> String {
        format!("{liquid}_surface")
    }

    pub fn new(store: &mut Store, liquid: &Liquid) -> Result<Self> {
        let (domain, spacing) = (liquid.domain(), liquid.spacing());
        let bounds = Surfacer::bounds_around(domain, Region::new(domain.min, domain.min), spacing);
        let surfacer = Surfacer::new(store, bounds, spacing)?;
        Ok(Self {
            positions: liquid.positions(),
            velocities: liquid.velocities(),
            count: liquid.count(),
            domain,
            spacing,
            mesher: RefCell::new(Mesher { surfacer, bounds, program: None, frame: None }),
        })
    }

    /// Samples only the part of the domain that the particles are in.
    fn follow(&self, gpu: &mut Gpu, mesher: &mut Mesher) -> Result<()> {
        let count = gpu.read(self.count)?[0] as usize;
        if count == 0 {
            return Ok(());
        }
        let (min, max) = bounds(&read_vectors(gpu, self.positions, count)?);
        let bounds = Surfacer::bounds_around(self.domain, Region::new(min, max), self.spacing);
        if bounds != mesher.bounds {
            mesher.surfacer.set_bounds(gpu, bounds)?;
            (mesher.bounds, mesher.program) = (bounds, None);
        }
        Ok(())
    }
}

impl Object for SurfaceObject {
    fn refresh(&self, gpu: &mut Gpu, name: &str, frame: usize) -> Result<()> {
        let mesher = &mut *self.mesher.borrow_mut();
        if mesher.frame != Some(frame) {
            self.follow(gpu, mesher)
                .map_err(|error| error.help("raise `particle_spacing`").at(name))?;
        }
        while mesher.frame != Some(frame) {
            let mut program = mesher.program.take().map(Ok).unwrap_or_else(|| {
                let mut graph = Graph::new();
                mesher.surfacer.extract(&mut graph, self.positions, self.velocities, self.count);
                gpu.compile(&graph)
            })?;
            match gpu.run(&mut program).map(drop) {
                Ok(()) => (mesher.program, mesher.frame) = (Some(program), Some(frame)),
                Err(error) => match error.kind() {
                    ErrorKind::Overflow { needed, .. } => {
                        gpu.within(name, |store| mesher.surfacer.grow(store, needed))?
                    }
                    _ => return Err(error),
                },
            }
        }
        Ok(())
    }

    fn appearance(&self) -> Appearance<'_> {
        Appearance::Surface(self.mesher.borrow().surfacer.surface(), self.domain)
    }

    fn snapshot(&self, gpu: &mut Gpu, _from: f32, _to: f32) -> Result<Snapshot<'_>> {
        let surface = self.mesher.borrow().surfacer.surface();
        let (count, mut triangles) =
            (gpu.read(surface.vertex_count)?[0] as usize, gpu.read(surface.triangles)?);
        triangles.truncate(gpu.read(surface.triangle_count)?[0] as usize);
        let cells = Cells::Triangles(triangles.into());
        let snapshot = Snapshot::read(gpu, surface.positions, surface.velocities, count, cells)?;
        Ok(Snapshot { normals: Some(read_vectors(gpu, surface.normals, count)?), ..snapshot })
    }
}
