//! Soft bodies from real surfaces, at full size.

use passflow::glam::Vec3;
use passflow::mesh::{TetMesh, load_triangle_mesh};
use passflow::scene::{Scene, World};
use passflow::shell_body::{ShellBody, ShellBodySettings};
use passflow::soft_body::{SoftBodyMethod, SoftBodySettings};
use passflow::{Environment, Gpu, Result, Store};

use crate::real_file;
use crate::reference::surface::{dihedral_range, winding_number};
use crate::rig::bar_sag;
use crate::shell_rig::squash;

const MESHES: [&str; 3] = ["spot.obj", "bunny_closed_10k.obj", "torus_solid_header.stl"];
const DAMPING: &str = "internal_damping = 20\nrolling_friction = 0.08";

/// Drops each mesh 1 m, until it has been still for half a second. Undamped, it would sway for a minute.
fn each_lands_and_rests(table: &str) -> Result<()> {
    for name in MESHES {
        let (path, mut gpu) = (real_file(name), Gpu::open()?);
        let height = 1.0 - load_triangle_mesh(&path)?.mesh.bounds().0.y;
        let text = format!(
            "[collider.floor]\nshape = {{ plane = [0, 1, 0] }}\n{table}\nself_collision = false\nmesh = {path:?}\nposition = [0, {height:?}, 0]"
        );
        let mut world = World::new(&mut gpu, &Scene::parse(&text, &[])?)?;
        let metric =
            |world: &World, name| world.metrics().find(|(known, _)| *known == name).unwrap().1;
        let (start, mut least) = (metric(&world, "a.volume"), 1.0_f64);
        let (mut peak, mut still, mut lowest) = (0.0_f64, 0, f32::MAX);
        while still < 30 {
            world.step(&mut gpu)?;
            let energy = metric(&world, "a.kinetic_energy");
            (peak, least) = (peak.max(energy), least.min(metric(&world, "a.volume") / start));
            still = if energy < 1e-3 * peak { still + 1 } else { 0 };
            lowest = world.positions(&mut gpu, "a")?.iter().map(|at| at.y).fold(lowest, f32::min);
            assert!(world.time() < 12.0, "{name} does not come to rest");
        }
        let (share, time) = (metric(&world, "a.volume") / start, world.time() - 0.5);
        println!(
            "{name}, {table:?}: rests from {time:.1} s with {share:.3} of its volume, {least:.3} at least; lowest {lowest:.1e} m"
        );
        assert!(share > 0.9 && lowest.abs() < 1e-3);
    }
    Ok(())
}

#[test]
#[ignore = "long"]
fn shells_land_and_rest() -> Result<()> {
    each_lands_and_rests(&format!("[shell_body.a]\n{DAMPING}"))
}

#[test]
#[ignore = "long"]
fn filled_bodies_land_and_rest() -> Result<()> {
    let creeping = &format!("{DAMPING}\ncreep = 0.8")[..];
    let tables = [("newton", "viscosity = 0.01"), ("xpbd", creeping), ("shape_matching", creeping)]
        .map(|(method, keys)| format!("[soft_body.a]\nmethod = '{method}'\n{keys}"));
    tables.iter().try_for_each(|table| each_lands_and_rests(table))
}

#[test]
#[ignore = "long"]
fn inner_layers_and_tets_fit_their_surfaces() -> Result<()> {
    for name in MESHES {
        let (surface, mut store) = (load_triangle_mesh(real_file(name))?.mesh, Store::default());
        let environment = Environment::new(&mut store, 0.01, Vec3::ZERO, &[])?;
        for settings in [
            ShellBodySettings::default(),
            ShellBodySettings::default().shells(4).shell_spacing(0.2),
        ] {
            let body = ShellBody::new(&mut store, &surface, &settings, &environment)?;
            let inner = &body.layers().points()[surface.vertices().len()..];
            let is_outside = |point: &&Vec3| {
                winding_number(surface.vertices(), surface.triangles(), **point) < 0.99
            };
            assert_eq!(inner.iter().filter(is_outside).count(), 0, "{name}");
        }
        let mesh = TetMesh::from_surface(&surface, None)?;
        let ((least, most), share) = (
            dihedral_range(mesh.vertices(), mesh.tets()),
            mesh.volume() / surface.volume().unwrap(),
        );
        println!(
            "{name}: {} tets with {share:.3} of its volume, and angles of {least:.0}° to {most:.0}°",
            mesh.tets().len()
        );
        assert!(least > 15.0 && most < 150.0 && (share - 1.0).abs() < 0.03);
    }
    Ok(())
}

#[test]
#[ignore = "long"]
fn each_control_of_a_shell_adds_rigidity() -> Result<()> {
    let usual = || ShellBodySettings::default().substeps(20).shell_spacing(0.06);
    let controls: [(&str, Vec<ShellBodySettings>); 4] = [
        ("shells of 1, 2, 3, 5", [1, 2, 3, 5].map(|it| usual().shells(it)).into()),
        (
            "spacings of 0.02, 0.06, 0.12",
            [0.02, 0.06, 0.12].map(|it| usual().shell_spacing(it)).into(),
        ),
        (
            "stiffnesses of 0.2, 0.4, 0.8, 1",
            [0.2, 0.4, 0.8, 1.0].map(|it| usual().stiffness(it)).into(),
        ),
        ("iterations of 1, 2, 4, 8", [1, 2, 4, 8].map(|it| usual().iterations(it)).into()),
    ];
    for (name, row) in controls {
        let squashes =
            row.into_iter().map(|it| Ok(1e3 * squash(16, it)?)).collect::<Result<Vec<_>>>()?;
        println!("{name}: a ball of 1 m sinks {squashes:.0?} mm");
        assert!(squashes.windows(2).all(|pair| pair[1] < 0.95 * pair[0]));
    }
    Ok(())
}

#[test]
#[ignore = "long"]
fn an_xpbd_bar_converges_to_finite_elements() -> Result<()> {
    let exact = bar_sag(13, SoftBodySettings::default())?;
    for method in [SoftBodyMethod::Xpbd, SoftBodyMethod::ShapeMatching] {
        let usual = SoftBodySettings::default().method(method);
        let runs = [
            usual.clone(),
            usual.clone().substeps(160),
            usual.clone().substeps(320),
            usual.iterations(4),
        ];
        let errors = runs
            .into_iter()
            .map(|it| Ok(100.0 * (bar_sag(13, it)? / exact - 1.0)))
            .collect::<Result<Vec<_>>>()?;
        println!(
            "{method:?} by default, with 160 and 320 substeps, and with 4 iterations: {errors:.1?}% over {:.2} mm",
            1e3 * exact
        );
        assert!(errors.iter().all(|it| it.abs() < 5.0));
    }
    Ok(())
}
