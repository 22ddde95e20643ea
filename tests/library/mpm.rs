//! The material point method against closed forms and experiments.

use passflow::glam::{DVec3, Vec3};
use passflow::liquid::{Fill, Region};
use passflow::scene::{Checkpoint, Scene, World};
use passflow::{CompileOptions, Environment, Graph, Result};

use crate::assert_near;
use crate::devices;
use crate::endurance::{assert_resumes, bits};
use crate::pond::Pond;
use crate::sandpit::{DOMAIN, repose, ringing, run_out};

/// The solver's own folder, compiled here as a part of another crate.
#[path = "../../solvers/src/mpm/mod.rs"]
#[allow(dead_code, unused_imports)]
mod outside;

const FIXTURE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/version-1-mpm");
const FLOOR: &str = "[collider.floor]\nshape.plane = [0, 1, 0]\n";
const SOFT: &str = "young_modulus = 1e5";

/// A cube of 0.1 m, this far `above` the floor.
fn cube(above: f32, keys: &str) -> String {
    format!(
        "[mpm.it]\n{DOMAIN}particle_spacing = 0.0125\n{keys}\nfill = [{{ min = [-0.05, {above}, -0.05], max = [0.05, {}, 0.05] }}]\n",
        above + 0.1
    )
}

fn height(pond: &mut Pond) -> Result<f32> {
    Ok(pond.positions("it")?.iter().fold(0.0, |top, it| it.y.max(top)) + 0.00625)
}

#[test]
fn it_compiles_as_an_outside_crate_and_takes_six_barriers_a_substep() -> Result<()> {
    for file in std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/solvers/src/mpm")).unwrap()
    {
        let text = std::fs::read_to_string(file.unwrap().path()).unwrap_or_default();
        assert!(
            ["passflow_", "crate::", "#include \"", "../"].iter().all(|it| !text.contains(it)),
            "{text}"
        );
    }
    let mut gpu = devices::open()?;
    let environment = Environment::new(&mut gpu, 0.1, Environment::EARTH_GRAVITY, &[])?;
    let fills = vec![Fill::new(Region::new([0.0, 0.8, 0.0], [0.1, 0.9, 0.1]))];
    let settings =
        outside::MpmSettings::default().domain(Region::new([-1.0; 3], [1.0; 3])).fills(fills);
    let sand =
        outside::Mpm::new(&mut gpu, &settings.particle_spacing(0.025).substeps(200), &environment)?;
    let mut graph = Graph::new();
    sand.step(&mut graph);
    let (measures, mut program) = (sand.measure(&mut graph), gpu.compile(&graph)?);
    program.check_hazards()?;
    (0..2).try_for_each(|_| gpu.run(&mut program).map(drop))?;
    let measures = measures.read(&gpu.run(&mut program)?)?;
    assert_near(measures.potential_energy / (1.6 * 9.81), 0.85 - 9.81 * 0.3 * 0.3 / 2.0, 1e-4);
    assert!(
        measures.substeps == 200 && program.issued().barriers <= 6 * 200 + 20,
        "{:?}",
        program.issued()
    );
    Ok(())
}

#[test]
fn a_bar_rings_with_the_period_of_its_wave() -> Result<()> {
    ringing(0.025).map(|it| assert_near(it, 1.0, 0.01))
}

#[test]
fn a_heap_stands_under_its_friction_angle_and_slumps_to_it_from_above() -> Result<()> {
    for (slope, friction_angle, wanted) in
        [(26.0, 30.0, 25.0..26.1), (42.0, 45.0, 41.0..42.1), (42.0, 30.0, 28.0..32.0)]
    {
        let [angle, speed] = repose(
            slope,
            0.008,
            if slope > friction_angle { 120 } else { 30 },
            &format!("{SOFT}\nfriction_angle = {friction_angle}"),
        )?;
        assert!(
            wanted.contains(&angle) && speed < 0.03,
            "{slope}°, {friction_angle}°: {angle}° at {speed} m/s"
        );
    }
    Ok(())
}

#[test]
fn a_column_runs_out_about_as_far_as_a_real_one_however_stiff_its_grains() -> Result<()> {
    let ([soft, measured], [stiff, _]) =
        (run_out(0.05, 4.0, 0.0065, SOFT)?, run_out(0.05, 4.0, 0.0065, "")?);
    assert_near(stiff, measured, 0.25);
    assert_near(stiff, soft, 0.08);
    Ok(())
}

#[test]
fn paste_stands_while_its_yield_stress_bears_its_weight() -> Result<()> {
    // A column yields under √3 times that stress, and the foot of this one bears 1,177 Pa.
    let mut pond = Pond::new(&format!(
        "{FLOOR}friction = 0\n{}",
        cube(0.0, "material = 'paste'\ndamping = 20\nyield_stress = 900")
    ))?;
    pond.run(30)?;
    assert_near(height(&mut pond)?, 0.1, 0.015);
    pond.world.set_parameter(&mut pond.gpu, "it", "yield_stress", &[300.0])?;
    pond.run(60)?;
    // The slump test's closed form, from Pashias and others (1996).
    let unyielded = 3_f32.sqrt() * 300.0 / (1200.0 * 9.81);
    assert_near(height(&mut pond)?, unyielded * (1.0 + (0.1 / unyielded).ln()), 0.1);
    Ok(())
}

#[test]
fn snow_packs_where_an_elastic_cube_springs_back_and_each_finds_its_step() -> Result<()> {
    for (material, volumes) in [("snow", 0.7..0.97), ("elastic", 0.99..1.01)] {
        let mut pond = Pond::new(&cube(
            0.01,
            &format!("material = '{material}'\nvelocity = [0, -4, 0]\ndamping = 8"),
        ))?;
        let (start, mut substeps) = (pond.world.energy(), Vec::new());
        for _ in 0..45 {
            pond.run(1)?;
            substeps.push(pond.get("it.substeps") as u32);
            assert!(pond.world.energy() < start);
        }
        assert!(
            volumes.contains(&(pond.get("it.volume") / 1e-3)),
            "{material}: {}",
            pond.get("it.volume")
        );
        assert!(substeps.iter().min() < substeps.iter().max());
    }
    Ok(())
}

#[test]
fn a_model_of_a_users_own_is_stable_though_it_is_stiffer_than_it_says() -> Result<()> {
    let file = tempfile::Builder::new().suffix(".glsl").tempfile().unwrap();
    let model = "#pragma default density 500\n#pragma parameter modulus 1e4
        float energy(mat3 f, Material m) { mat3 strain = (transpose(f) * f - mat3(1)) / 2; return m.modulus / 2 * double_dot(strain, strain); }";
    std::fs::write(&file, model).unwrap();
    let keys = format!(
        "material = {:?}\nyoung_modulus = 2e4\ndamping = 60\nparameters.modulus = 5e5",
        file.path()
    );
    let mut pond = Pond::new(&cube(0.0, &keys))?;
    pond.run(20)?;
    // A standing bar holds ρ² g² L² V / 6E.
    assert_near(
        pond.get("it.elastic_energy"),
        (500.0 * 9.81 * 0.1_f64).powi(2) * 1e-3 / (6.0 * 5e5),
        0.25,
    );
    assert!(pond.get("it.top_speed") < 1e-3);
    Ok(())
}

#[test]
fn a_block_sticks_to_a_slope_or_slides_by_coulombs_law() -> Result<()> {
    for degrees in [24.0_f64, 40.0] {
        let (along, down) = (9.81 * degrees.to_radians().sin(), 9.81 * degrees.to_radians().cos());
        let mut pond = Pond::new(&format!(
            "gravity = [{along}, -{down}, 0]\n{FLOOR}[mpm.it]\nmaterial = 'elastic'\n{DOMAIN}particle_spacing = 0.0125\n\
             fill = [{{ min = [-0.3, 0, -0.05], max = [-0.1, 0.05, 0.05] }}]"
        ))?;
        pond.run(24)?;
        let (slid, wanted) =
            (pond.middle("it")?.x + 0.2, (along - 0.5 * down).max(0.0) * 0.4 * 0.4 / 2.0);
        assert!((slid - wanted).abs() < 0.004, "{degrees}°: {slid} is not {wanted}");
    }
    Ok(())
}

#[test]
fn a_rigid_load_shortens_a_block_by_hookes_law_and_reaches_the_floor() -> Result<()> {
    let block = cube(0.0, "material = 'elastic'\npoisson_ratio = 0\ndamping = 60");
    let mut pond = Pond::new(&format!(
        "{FLOOR}{block}[rigid.lid]\nshape.box = [0.15, 0.04, 0.15]\nmass = 3\ndamping = 10\nposition = [0, 0.12, 0]"
    ))?;
    pond.run(45)?;
    assert_near(0.12 - pond.centre("lid")?.y, 0.1 * 3.5 * 9.81 / (0.01 * 1e5), 0.12);
    assert_near(-pond.get("floor.force_y"), 4.0 * 9.81, 0.03);
    Ok(())
}

#[test]
fn mass_and_momentum_are_kept_in_a_blow_on_a_rigid_body_or_on_cloth() -> Result<()> {
    let sand = cube(0.44, &format!("{SOFT}\ndensity = 1000\nvelocity = [0.2, 1, 0]"));
    for (other, mass) in [
        ("[rigid.other]\nshape.box = [0.2, 0.1, 0.2]", 1.0),
        ("[cloth.other]\nshape.sheet = [0.3, 0.3]\nresolution = 8", 0.5),
    ] {
        let mut pond = Pond::new(&format!(
            "gravity = [0, 0, 0]\n{sand}{other}\nmass = {mass}\nposition = [0, 0.6, 0]"
        ))?;
        pond.run(12)?;
        let of_other = match pond.world.find::<passflow::cloth::Cloth>("other") {
            Some(cloth) => pond
                .gpu
                .read(cloth.velocities())?
                .iter()
                .zip(pond.gpu.read(cloth.masses())?)
                .map(|(v, m)| m * v.truncate())
                .sum(),
            None => pond.gpu.read(pond.world.rigid_bodies().unwrap().velocities())?[0].truncate(),
        };
        let own =
            DVec3::from(["x", "y", "z"].map(|it| pond.get(&format!("it.momentum_{it}")))).as_vec3();
        assert!(
            of_other.y > 0.15 && (own + of_other).abs_diff_eq(Vec3::new(0.2, 1.0, 0.0), 1e-3),
            "{own} + {of_other}"
        );
        assert_near(pond.get("it.mass"), 1.0, 1e-6);
    }
    Ok(())
}

#[test]
fn a_thin_blade_that_moves_sweeps_sand_before_it() -> Result<()> {
    let blade = "[collider.blade]\nshape.sheet = [0.5, 0.7]\nrotation = [0, 0, 90]\nposition = [-0.1, 0.1, 0]\nkeyframes = [{ time = 0.2, position = [0.2, 0.1, 0] }]";
    let mut pond = Pond::new(&format!("{}{blade}", cube(0.0, SOFT)))?;
    pond.run(14)?;
    assert!(pond.positions("it")?.iter().all(|it| it.x > 0.2));
    Ok(())
}

#[test]
fn two_runs_give_the_same_bits_and_a_checked_one_too() -> Result<()> {
    let (mut gpu, mut runs) = (devices::open()?, Vec::new());
    let scene = Scene::parse(
        &cube(0.0, "velocity = [1, -1, 0]\nsampling = 'poisson'\nyoung_modulus = 1e4"),
        &[],
    )?;
    for is_checked in [false, false, true] {
        let mut world =
            World::with_options(&mut gpu, &scene, CompileOptions::default().check(is_checked))?;
        (0..3).try_for_each(|_| world.step(&mut gpu))?;
        runs.push(bits(&mut gpu, &world)?);
    }
    assert!(runs[0] == runs[1] && runs[0] == runs[2]);
    Ok(())
}

#[test]
fn a_checkpoint_resumes_to_the_bit_and_the_stored_one_keeps_its_packed_snow() -> Result<()> {
    let (mut gpu, scene) = (devices::open()?, Scene::load(format!("{FIXTURE}.toml"), &[])?);
    assert_resumes(&mut gpu, &scene, [2, 2])?;
    let stored = Checkpoint::load(format!("{FIXTURE}.checkpoint"))?;
    let mut pond = Pond::new(scene.text())?;
    pond.world = pond.world.resume(&mut pond.gpu, &stored)?;
    let before = pond.get("snow.volume");
    pond.run(1)?;
    assert!(pond.world.frame() == 6 && before < 0.97 * 0.06_f64.powi(3), "{before}");
    assert_near(pond.get("snow.volume"), before, 0.02);
    Ok(())
}

#[test]
fn mistakes_are_refused_with_their_cause() -> Result<()> {
    for (text, cause) in [
        (cube(0.0, "material = 'mud'"), "no material `mud`"),
        (cube(0.0, "material = 'mud.glsl'"), "mud.glsl"),
        (cube(0.0, "parameters.cohesoin = 1"), "did you mean `cohesion`"),
        (cube(0.0, "young_modulus = 1e13"), "make it softer"),
        (cube(2.0, ""), "not within the domain"),
        (format!("[mpm.it]\n{DOMAIN}"), "give it a `fill`"),
        (format!("{}{}", cube(0.0, ""), cube(0.5, "").replace(".it", ".other")), "could meet"),
    ] {
        let error = Pond::new(&text).err().unwrap().to_string();
        assert!(error.contains(cause), "{error}");
    }
    assert!(
        Pond::new(&cube(0.0, "material = 'Snow'\nyield_stress = 1"))?.world.notes()[0]
            .contains("does nothing")
    );
    Ok(())
}
