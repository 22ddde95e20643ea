//! FLIP's phases, one at a time.

use std::f32::consts::{PI, TAU};

use passflow::glam::{DVec3, UVec3, Vec3, Vec4};
use passflow::liquid::{Fill, Flip, FlipMethod, FlipSettings, LiquidSettings, MacGrid, Region};
use passflow::{Environment, Gpu, Graph, Result};

use crate::{assert_near, devices, evaluate};

fn cell_of(grid: &MacGrid, slot: usize) -> UVec3 {
    let (size, slot) = (grid.cells() + 1, slot as u32);
    UVec3::new(slot, slot / size.x, slot / (size.x * size.y)) % size
}

fn weightless(gpu: &mut Gpu, liquid: LiquidSettings, method: FlipMethod) -> Result<Flip> {
    let environment = Environment::new(gpu, 0.01, Vec3::ZERO, &[])?;
    Flip::new(gpu, &liquid, &FlipSettings::default().method(method), &environment)
}

fn filled(domain: Region, fill: Region, spacing: f32) -> LiquidSettings {
    LiquidSettings::default().domain(domain).fills(vec![Fill::new(fill)]).particle_spacing(spacing)
}

fn set_velocities(
    gpu: &mut Gpu,
    flip: &Flip,
    mut field: impl FnMut(Vec3) -> Vec3,
) -> Result<Vec<Vec4>> {
    let all: Vec<_> = gpu
        .read(flip.liquid().positions())?
        .iter()
        .map(|at| field(at.truncate()).extend(0.0))
        .collect();
    gpu.write(flip.liquid().velocities(), &all).map(|()| all)
}

#[test]
fn p2g_keeps_mass_and_momentum_at_any_speed() -> Result<()> {
    let (mut gpu, mut random) = (devices::open()?, fastrand::Rng::with_seed(7));
    let domain = Region::new([-1.0, 2.0, 0.0], [-0.47, 2.3, 0.41]);
    let flip = weightless(&mut gpu, filled(domain, domain, 0.025), FlipMethod::Flip)?;
    let mut any = || Vec3::new(random.f32(), random.f32(), random.f32());
    let scatter =
        |at: &Vec4| (domain.min + any().powf(3.0) * (domain.max - domain.min)).extend(at.w);
    let positions: Vec<_> = gpu.read(flip.liquid().positions())?.iter().map(scatter).collect();
    gpu.write(flip.liquid().positions(), &positions)?;
    let mass = 1e3 * f64::from(positions[0].w);
    for speed in [1e-3, 300.0] {
        let velocities = set_velocities(&mut gpu, &flip, |_| (any() - 0.3) * speed)?;
        let wide = |vector: &Vec4| vector.truncate().as_dvec3();
        let masses = evaluate(&mut gpu, |g| flip.particles_to_grid(g).masses)?;
        let flow = evaluate(&mut gpu, |g| flip.particles_to_grid(g).velocities)?;
        let momentum: DVec3 =
            masses.iter().zip(&flow).map(|(mass, flow)| wide(mass) * wide(flow)).sum();
        for axis in 0..3 {
            assert_near(
                masses.iter().map(wide).sum::<DVec3>()[axis],
                mass * positions.len() as f64,
                1e-5,
            );
            assert_near(
                momentum[axis],
                mass * velocities.iter().map(wide).sum::<DVec3>()[axis],
                1e-5,
            );
        }
    }
    Ok(())
}

#[test]
fn fast_sweeping_is_within_a_cell_of_the_distance() -> Result<()> {
    let mut gpu = devices::open()?;
    let grid = MacGrid::new(&mut gpu, Region::new(Vec3::ZERO, [27.0, 22.0, 18.0]), 1.0)?;
    let exact = |slot| {
        let at = cell_of(&grid, slot).as_vec3() + 0.5;
        (at.distance(Vec3::splat(7.3)) - 5.0).min(at.distance(Vec3::new(20.0, 13.0, 9.1)) - 3.4)
    };
    for band in [3.0, 20.0] {
        let rough: Vec<_> = (0..grid.slots()).map(|slot| exact(slot).clamp(-1.0, 1.0)).collect();
        let distances = gpu.upload("distances", &rough);
        let swept = evaluate(&mut gpu, |g| {
            grid.redistance(g, distances, band);
            distances
        })?;
        let slots =
            (0..grid.slots()).filter(|&slot| cell_of(&grid, slot).cmplt(grid.cells()).all());
        let error = slots
            .map(|slot| (swept[slot] - exact(slot).clamp(-band, band)).abs())
            .fold(0.0, f32::max);
        println!("in a band of {band}, sweeping is off by {error:.2} cells");
        assert!(error < 1.0);
    }
    Ok(())
}

#[test]
fn velocity_is_extended_along_the_normals() -> Result<()> {
    let mut gpu = devices::open()?;
    let pool = filled(
        Region::new(Vec3::ZERO, [0.8, 0.8, 0.2]),
        Region::new(Vec3::ZERO, [0.8, 0.3, 0.2]),
        0.05,
    );
    let flip = weightless(&mut gpu, pool, FlipMethod::Flip)?;
    set_velocities(&mut gpu, &flip, |at| Vec3::Z * at.x * at.x)?;
    let extended = evaluate(&mut gpu, |g| {
        flip.begin(g);
        let (faces, level_set) = (flip.particles_to_grid(g), flip.level_set(g));
        flip.extend(g, faces.velocities, level_set, 2)
    })?;
    let at = |x: usize, y: usize| extended[x + 9 * (y + 9)].z;
    (0..8).for_each(|x| assert!(at(x, 2) > 0.0 && (at(x, 5) - at(x, 2)).abs() < 1e-3, "{x}"));
    Ok(())
}

#[test]
fn apic_keeps_a_spin_that_pic_would_lose() -> Result<()> {
    let mut gpu = devices::open()?;
    let cube = filled(
        Region::new(Vec3::splat(-0.5), Vec3::splat(0.5)),
        Region::new(Vec3::splat(-0.2), Vec3::splat(0.2)),
        0.05,
    );
    let flip = weightless(&mut gpu, cube, FlipMethod::Apic)?;
    let (positions, start) = (
        gpu.read(flip.liquid().positions())?,
        set_velocities(&mut gpu, &flip, |at| Vec3::Y.cross(at))?,
    );
    let mut graph = Graph::new();
    flip.begin(&mut graph);
    let (faces, level_set) = (flip.particles_to_grid(&mut graph), flip.level_set(&mut graph));
    flip.grid_to_particles(&mut graph, faces.velocities, faces.velocities, level_set);
    let mut program = gpu.compile(&graph)?;
    (0..20).try_for_each(|_| gpu.run(&mut program).map(drop))?;
    let spin = |all: &[Vec4]| -> f32 {
        positions.iter().zip(all).map(|(at, it)| at.truncate().cross(it.truncate()).y).sum()
    };
    // The rest is in the particles' own gradients.
    let share = spin(&gpu.read(flip.liquid().velocities())?) / spin(&start);
    assert!((0.85..1.0).contains(&share), "{share}");
    Ok(())
}

#[test]
fn shear_in_a_duct_decays_at_the_viscous_rate() -> Result<()> {
    let (mut gpu, duct) = (devices::open()?, Region::new(Vec3::ZERO, [0.6, 0.2, 0.1]));
    let flip = weightless(
        &mut gpu,
        filled(duct, duct, 0.00625).viscosity(1.0).wall_drag(0.0),
        FlipMethod::Apic,
    )?;
    let mode = |at: Vec3| (TAU * at.y / 0.2).sin() * (PI * at.z / 0.1).sin();
    set_velocities(&mut gpu, &flip, |at| Vec3::X * 0.01 * mode(at))?;
    let mut graph = Graph::new();
    flip.begin(&mut graph);
    let (faces, level_set) = (flip.particles_to_grid(&mut graph), flip.level_set(&mut graph));
    let pressure = flip.pressure(&mut graph, level_set);
    flip.project(&mut graph, &pressure, faces.velocities);
    let before = graph.readback(faces.velocities);
    flip.diffuse(&mut graph, faces.velocities, level_set);
    let after = graph.readback(faces.velocities);
    let mut program = gpu.compile(&graph)?;
    let (frame, middle) = (gpu.run(&mut program)?, 24 + 49 * (4 + 17 * 4));
    // The first substep's forces act for half of it.
    let rate = (frame.get(before)?[middle].x / frame.get(after)?[middle].x - 1.0) / 0.005;
    assert_near(rate, 1e-3 * 2.0 * (PI / 0.1).powi(2), 0.05);
    Ok(())
}
