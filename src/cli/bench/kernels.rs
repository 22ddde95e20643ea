//! Workloads that are built from the library. The scripts in `benches/peers` give other frameworks the same work.

use std::f32::consts::TAU;

use crate::cloth::{Cloth, ClothMethod, ClothSettings};
use crate::glam::{DVec3, UVec3, Vec2, Vec3, Vec3Swizzles, Vec4};
use crate::liquid::{Fill, Flip, FlipMethod, FlipSettings, LiquidSettings, Region};
use crate::mesh::{Shape, TriangleMesh};
use crate::{Environment, Graph, Kernel, ops};

use super::Size;
use super::workload::{Check, MainKernel, Workload, bare};

pub const COPY: &str = "copy";
pub const CHAIN: &str = "chain";
pub const WAIT: &str = "wait";

pub fn all(size: Size) -> [Workload; 6] {
    [
        copy(size.pick([1 << 16, 1 << 22, 7 << 20, 7 << 20])),
        chain(CHAIN, size.pick([100, 1000, 1000, 1000])),
        chain(WAIT, 1),
        stencil(size.pick([16, 64, 64, 256])),
        xpbd_cloth(size.pick([16, 128, 128, 500])),
        transfers(size.pick([(8, 4000), (32, 250_000), (32, 250_000), (108, 10_000_000)])),
    ]
}

fn copy(len: usize) -> Workload {
    Workload {
        name: COPY,
        about: format!("{} MB from one buffer to another", (16 * len) >> 20),
        frames: 8,
        kernels: &[MainKernel::Whole("copy")],
        build: Box::new(move |gpu, options| {
            let values: Vec<_> = (0..len).map(|at| Vec4::splat(at as f32)).collect();
            let (from, to, mut graph) =
                (gpu.upload("from", &values), gpu.zeroed("to", len), Graph::new());
            ops::copy(&mut graph, from, to);
            bare(gpu, (graph, options), to, move |to| {
                let same = to.iter().zip(&values).filter(|(to, from)| to == from).count();
                vec![Check::ratio("the share that has arrived", same as f64, len as f64, 0.0)]
            })
        }),
    }
}

fn chain(name: &'static str, passes: usize) -> Workload {
    const FRAMES: usize = 40;
    Workload {
        name,
        about: format!("dependent passes of 16 workgroups, {passes} in a run"),
        frames: FRAMES,
        kernels: &[],
        build: Box::new(move |gpu, options| {
            let count = Kernel::glsl("count", include_str!("count.comp"));
            let (counts, mut graph) = (gpu.zeroed::<u32>("counts", 16 * 64), Graph::new());
            (0..passes)
                .for_each(|_| graph.pass(&count).update("counts", counts).over(counts.len()));
            bare(gpu, (graph, options), counts, move |counts| {
                let least = counts.iter().copied().min().unwrap_or_default();
                vec![Check::ratio(
                    "the least count over the passes run",
                    least,
                    (FRAMES * passes) as f64,
                    0.0,
                )]
            })
        }),
    }
}

fn stencil(side: u32) -> Workload {
    const FRAMES: usize = 20;
    Workload {
        name: "stencil",
        about: format!("two 7-point Jacobi sweeps on {side}³ cells"),
        frames: FRAMES,
        kernels: &[MainKernel::Whole("stencil")],
        build: Box::new(move |gpu, options| {
            let sweep =
                Kernel::glsl("stencil", include_str!("stencil.comp")).specialize("SIDE", side);
            let angle = TAU / side as f32;
            let wave = |cell| (angle * cell_at(cell, side).element_sum() as f32).cos();
            let x = gpu.upload("x", &(0..side.pow(3)).map(wave).collect::<Vec<_>>());
            let (between, mut graph) = (gpu.zeroed::<f32>("between", x.len()), Graph::new());
            for (from, to) in [(x, between), (between, x)] {
                graph.pass(&sweep).read("x", from).write("next", to).over(x.len());
            }
            let decay = angle.cos().powi(2 * FRAMES as i32);
            bare(gpu, (graph, options), x, move |x| {
                vec![Check::ratio("a wave over its closed form", x[0], decay, 1e-4)]
            })
        }),
    }
}

/// A sheet of cotton starts level, held by two corners. The peers' script repeats its constants.
fn xpbd_cloth(side: usize) -> Workload {
    const FRAMES: usize = 15;
    const SUBSTEPS: usize = 10;
    Workload {
        name: "xpbd_cloth",
        about: format!("a sheet of {side}×{side} swings from two corners, in {SUBSTEPS} substeps"),
        frames: FRAMES,
        kernels: &[MainKernel::Coloured("quad"), MainKernel::Coloured("dihedral_pair")],
        build: Box::new(move |gpu, options| {
            let environment = Environment::new(gpu, 1.0 / 60.0, Environment::EARTH_GRAVITY, &[])?;
            let mesh = TriangleMesh::from_shape(Shape::Sheet(Vec2::ONE), side)?;
            let settings = ClothSettings::default()
                .method(ClothMethod::Xpbd)
                .substeps(SUBSTEPS)
                .pins(vec![vec![0, side as u32 - 1]]);
            let (cloth, mut graph) =
                (Cloth::new(gpu, &mesh, &settings, &environment)?, Graph::new());
            cloth.step(&mut graph);
            bare(gpu, (graph, options), cloth.positions(), move |x| {
                let free_fall = 9.81 * (FRAMES as f32 / 60.0).powi(2) / 2.0;
                let strain = |&[a, b, _]: &[u32; 3]| {
                    let [a, b] = [a as usize, b as usize];
                    let rest = mesh.vertices()[a].distance(mesh.vertices()[b]);
                    f64::from(x[a].distance(x[b]) / rest - 1.0).abs()
                };
                let value = mesh.triangles().iter().map(strain).sum::<f64>()
                    / mesh.triangles().len() as f64;
                vec![
                    Check::ratio(
                        "the far corner's drop over a free fall",
                        -x[x.len() - 1].y,
                        free_fall,
                        0.1,
                    ),
                    Check { name: "the mean strain", value, allowed: 0.0..=0.1 },
                ]
            })
        }),
    }
}

/// The particles fill a cube of `side` cells in the middle of the grid, sorted by cell.
fn transfers((side, count): (u32, usize)) -> Workload {
    /// Their multiples fill a cell evenly (Roberts 2018).
    const STRIDES: DVec3 = DVec3::new(0.819_172_513_4, 0.671_043_606_7, 0.549_700_477_9);
    let cell_size = 0.5 / side as f32;
    let position = move |at: usize| {
        let cell = cell_at((at as u64 * u64::from(side.pow(3)) / count as u64) as u32, side);
        (cell.as_vec3() + (STRIDES * at as f64).fract().as_vec3()) * cell_size + 0.25
    };
    let velocity = |at: Vec3| (1.0 + (2.0 * TAU * at.yzx()).map(f32::sin)).extend(0.0);
    Workload {
        name: "transfers",
        about: format!(
            "APIC's P2G and G2P of {count} particles, on a staggered grid of {}³",
            2 * side
        ),
        frames: 8,
        kernels: &[MainKernel::Whole("p2g/scatter"), MainKernel::Whole("g2p")],
        build: Box::new(move |gpu, options| {
            let environment = Environment::new(gpu, 1.0, Vec3::ZERO, &[])?;
            let liquid = LiquidSettings::default()
                .domain(Region::new(Vec3::ZERO, Vec3::ONE))
                .fills(vec![Fill::new(Region::new([0.25; 3], [0.75; 3]))])
                // With a drain, its passes go by the count of particles, and not by the room for them.
                .drains(vec![Region::new(Vec3::ZERO, Vec3::splat(0.1))])
                .particle_spacing(cell_size / 2.0);
            let flip = Flip::new(
                gpu,
                &liquid,
                &FlipSettings::default().method(FlipMethod::Apic),
                &environment,
            )?;
            let (liquid, mut graph) = (flip.liquid(), Graph::new());
            let points = (0..liquid.positions().len()).map(|at| position(at % count));
            let velocities = Vec::from_iter(points.clone().map(velocity));
            gpu.write(
                liquid.positions(),
                &Vec::from_iter(points.map(|at| at.extend(0.125 / count as f32))),
            )?;
            gpu.write(liquid.velocities(), &velocities)?;
            gpu.write(liquid.count(), &[count as u32])?;
            let faces = flip.particles_to_grid(&mut graph).velocities;
            flip.grid_to_particles(&mut graph, faces, faces, None);
            bare(gpu, (graph, options), liquid.velocities(), move |after| {
                let sum = |all: &[Vec4], of: fn(Vec4) -> f32| {
                    all[..count].iter().map(|&it| f64::from(of(it))).sum::<f64>()
                };
                let [momentum, energy] = [Vec4::element_sum, Vec4::length_squared]
                    .map(|of| sum(after, of) / sum(&velocities, of));
                vec![
                    Check::ratio("the momentum kept", momentum, 1.0, 1e-5),
                    Check { name: "the energy kept", value: energy, allowed: 0.7..=0.9999 },
                ]
            })
        }),
    }
}

fn cell_at(index: u32, side: u32) -> UVec3 {
    UVec3::new(index, index / side, index / side / side) % side
}
