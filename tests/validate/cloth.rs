//! Cloth at full size.

use passflow::cloth::ClothMethod::{Fem, Springs, Xpbd};
use passflow::cloth::{ClothSettings, Curve, Fabric, Integrator};
use passflow::glam::Vec3;
use passflow::mesh::{TriangleMesh, load_triangle_mesh};
use passflow::{Error, Result};
use petgraph::unionfind::UnionFind;

use crate::cloth_rig::*;
use crate::rig::GRAVITY;
use crate::{real_file, reference_rows};

#[test]
#[ignore = "long"]
fn a_strip_of_wool_follows_its_measured_curves() -> Result<()> {
    let rows = reference_rows("fabric_wool_strain_stress.csv");
    let points_of = |mode: &str, first: usize| -> Vec<[f32; 2]> {
        let own = rows.iter().filter(|row| &row[0] == mode);
        own.map(|row| [first, first + 1].map(|column| row[column].parse().unwrap())).collect()
    };
    let [weft, warp, shear] =
        [("weft", 3), ("warp", 3), ("shear", 1)].map(|(mode, first)| points_of(mode, first));
    let fabric = (Fabric::default().weft(Curve::from_points(&weft)?))
        .warp(Curve::from_points(&warp)?)
        .shear(Curve::from_points(&shear)?);
    for (name, points, axis) in [("weft", &weft[1..], Vec3::X), ("warp", &warp[1..], Vec3::Z)] {
        let forces: Vec<_> = points.iter().map(|[_, force]| *force).collect();
        let found = tensile_test(ClothSettings::default().fabric(fabric.clone()), axis, &forces)?;
        let errors = found
            .iter()
            .zip(points)
            .map(|(found, [given, _])| (found / f64::from(*given) - 1.0).abs());
        let worst = errors.fold(0.0, f64::max);
        println!(
            "wool's {name}: elongation at {} loads is off by {:.3}% at worst",
            points.len(),
            100.0 * worst
        );
        assert!(worst < 0.02);
    }
    Ok(())
}

/// The strip with its inner vertices moved at random, by up to a quarter of an edge.
fn uneven(strip: &TriangleMesh, edge: f32) -> Result<TriangleMesh> {
    let mut random = fastrand::Rng::with_seed(1);
    let moved = strip.vertices().iter().map(|at| {
        let [x, z] = [(); 2].map(|()| (random.f32() - 0.5) * edge / 2.0);
        at + Vec3::new(
            x * f32::from((1e-6..0.0999).contains(&at.x)),
            0.0,
            z * f32::from(at.z.abs() < 0.0099),
        )
    });
    TriangleMesh::new(moved.collect(), strip.triangles().to_vec())
}

#[test]
#[ignore = "long"]
fn a_cantilever_follows_the_master_curve() -> Result<()> {
    let rows = reference_rows("cantilever_master_curve.csv");
    let curve = rows.iter().map(|row| [0, 3].map(|column| row[column].parse::<f64>().unwrap()));
    let curve: Vec<_> = curve.filter(|[gamma, _]| (1.0..=100.0).contains(gamma)).collect();
    let (coarse, fine) = (cantilever_strip(20)?, cantilever_strip(40)?);
    let usual = ClothSettings::default;
    for (name, strip, settings, every) in [
        ("20 cells", &coarse, usual(), 1),
        ("40 cells", &fine, usual(), 1),
        ("40 uneven cells", &uneven(&fine, 0.0025)?, usual(), 3),
        ("20 cells, springs", &coarse, usual().method(Springs), 3),
        ("20 cells, xpbd", &coarse, usual().method(Xpbd), 3),
        ("40 uneven cells, xpbd", &uneven(&fine, 0.0025)?, usual().method(Xpbd), 6),
    ] {
        let error = |&[gamma, exact]: &[f64; 2]| {
            Ok(100.0 * (cantilever(strip, gamma as f32, settings.clone())? / exact - 1.0))
        };
        let errors = curve.iter().rev().step_by(every).map(error).collect::<Result<Vec<_>>>()?;
        println!("cantilever of {name}, from Γ = 100 down: errors of {errors:.1?}%");
        assert!(errors.iter().all(|error| error.abs() < 10.0));
    }
    Ok(())
}

#[test]
#[ignore = "long"]
fn a_narrow_strip_hangs_as_a_catenary() -> Result<()> {
    for method in [Fem, Springs, Xpbd] {
        let error = catenary_error(121, ClothSettings::default().method(method))?;
        println!("catenary, {method:?}: off by {:.2}% of the sag at worst", 100.0 * error);
        assert!(error < 0.02);
    }
    Ok(())
}

/// The sheet must swing through in a second, with under 1% of stretch and no gain in energy.
fn swings(resolution: usize, settings: ClothSettings) -> Result<()> {
    let (mesh, settings) = hung_sheet(resolution, settings)?;
    let mut rig = ClothRig::new(&mesh, &settings, 60.0, GRAVITY, &[])?;
    let frames = (0..60).map(|_| rig.run(1)).collect::<Result<Vec<_>>>()?;
    let energy = frames.iter().map(|it| it.energy()).fold(f32::MIN, f32::max);
    let stretch = frames.iter().map(|it| it.mean_stretch).fold(0.0, f32::max);
    let bytes = rig.gpu.memory_bytes() / mesh.triangles().len() as u64;
    println!(
        "{resolution}², {:?}, {} substeps: energy at most {energy:.1e} J and at last {:.3} J, \
         stretch at most {:.2}% and at last {:.2}%, {bytes} bytes a triangle",
        settings.method,
        rig.cloth.substeps(),
        frames[59].energy(),
        100.0 * stretch,
        100.0 * frames[59].mean_stretch,
    );
    assert!(frames.iter().all(|it| it.energy() <= 0.0) && stretch < 0.01 && bytes < 1500);
    assert!(rig.centre()?.0.z < -0.75);
    Ok(())
}

#[test]
#[ignore = "long"]
fn a_sheet_of_128_swings_without_stretching() -> Result<()> {
    [Fem, Springs, Xpbd]
        .into_iter()
        .try_for_each(|it| swings(128, ClothSettings::default().method(it)))
}

#[test]
#[ignore = "long"]
fn a_sheet_of_256_swings_without_gaining_energy() -> Result<()> {
    [Fem, Springs, Xpbd]
        .into_iter()
        .try_for_each(|it| swings(256, ClothSettings::default().method(it)))
}

#[test]
#[ignore = "long"]
fn a_sheet_of_128_is_stable_in_explicit_steps() -> Result<()> {
    swings(128, ClothSettings::default().integrator(Integrator::Explicit))
}

#[test]
#[ignore = "long"]
fn xpbd_sag_converges() -> Result<()> {
    let sag = |settings: ClothSettings| {
        let (mesh, settings) = hung_sheet(16, settings.damping(6.0))?;
        let mut rig = ClothRig::new(&mesh, &settings, 60.0, Vec3::Z * 9.81, &[])?;
        rig.run(120)?;
        Ok::<_, Error>(1e3 * rig.centre()?.0.z)
    };
    let exact = sag(ClothSettings::default())?;
    println!("a sheet of 16² sags {exact:.3} mm by finite elements");
    for tethers in [false, true] {
        let runs = [(10, 1), (10, 10), (10, 40), (10, 160), (40, 1), (160, 1), (640, 1)];
        let xpbd = || ClothSettings::default().method(Xpbd).tethers(tethers);
        let sags = runs
            .map(|(substeps, iterations)| sag(xpbd().substeps(substeps).iterations(iterations)));
        let sags = sags.into_iter().collect::<Result<Vec<_>>>()?;
        println!("with tethers {tethers}, at (substeps, iterations) of {runs:?}: {sags:.3?} mm");
        assert!(
            (sags[3] / sags[6] - 1.0).abs() < 0.02
                && (tethers || (sags[6] / exact - 1.0).abs() < 0.02)
        );
    }
    Ok(())
}

/// Pins each separate piece by its top `band`, and lets it hang for a second.
fn garment_hangs(name: &str, place: fn(Vec3) -> Vec3, band: f32, pieces: usize) -> Result<()> {
    let loaded = load_triangle_mesh(real_file(name))?;
    let (mesh, count) = (loaded.mesh.mapped(place)?, loaded.mesh.vertices().len());
    let mut joined = UnionFind::new(count);
    for &[a, b, c] in mesh.triangles() {
        joined.union(a, b);
        joined.union(a, c);
    }
    let (labels, mut tops) = (joined.into_labeling(), vec![f32::MIN; count]);
    for (&label, at) in labels.iter().zip(mesh.vertices()) {
        tops[label as usize] = at.y.max(tops[label as usize]);
    }
    assert_eq!(tops.iter().filter(|&&top| top > f32::MIN).count(), pieces);
    let is_high = |&vertex: &u32| {
        mesh.vertices()[vertex as usize].y > tops[labels[vertex as usize] as usize] - band
    };
    let pins = vec![(0..count as u32).filter(is_high).collect()];
    for method in [Fem, Springs, Xpbd] {
        let settings = ClothSettings::default().method(method).damping(2.0).pins(pins.clone());
        let mut rig = ClothRig::new(&mesh, &settings, 60.0, GRAVITY, &[])?;
        let (first, last) = (rig.run(1)?, rig.run(59)?);
        println!(
            "{name}, {method:?}: {:.2}% of stretch; {:?}",
            100.0 * last.mean_stretch,
            loaded.repairs
        );
        assert!(last.energy() < first.energy() && last.mean_stretch < 0.01);
        assert!(rig.lowest()? > f64::from(mesh.bounds().0.y) - 0.2);
    }
    Ok(())
}

#[test]
#[ignore = "long"]
fn a_shirt_hangs_from_its_shoulders() -> Result<()> {
    garment_hangs("tshirt_uv.obj", |at| at * 0.06, 0.05, 1)
}

#[test]
#[ignore = "long"]
fn each_panel_of_a_dress_hangs_from_its_top() -> Result<()> {
    garment_hangs("dress_panels_stitched.obj", |at| Vec3::new(at.x, at.z, -at.y), 0.01, 14)
}
