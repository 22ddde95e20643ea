//! No energy comes from nowhere, and none does so in silence.

use passflow::glam::Vec3;
use passflow::{ErrorKind, Result};

use crate::clash::FLOOR;
use crate::lottery::{SOLIDS, greatest_gain, plunge};
use crate::pond::Pond;

#[test]
fn solids_that_are_thrown_into_a_pool_add_no_energy() -> Result<()> {
    for (seed, (liquid, solid)) in
        (0..).zip([("flip", 7), ("flip", 5), ("wcsph", 7), ("pcisph", 0)])
    {
        let gain = greatest_gain(&plunge(liquid, SOLIDS[solid], seed), 36)?;
        assert!(gain < 0.01, "{liquid}, {:?}: {gain}", SOLIDS[solid]);
    }
    Ok(())
}

#[test]
fn cloth_that_is_tied_just_over_a_slab_stays_out_of_it() -> Result<()> {
    let mut pond = Pond::new(&format!(
        "{FLOOR}[rigid.slab]\nshape.box = [0.4, 0.1, 0.4]\nposition = [0, 0.05, 0]\n\
         [cloth.mat]\nshape.sheet = [0.2, 0.2]\nresolution = 7\narea_density = 150\nfriction = 0\nposition = [0, 0.115, 0]\n\
         velocity = [-0.2, 0.8, -0.5]\nattach = [{{ to = 'slab', min = [-1, -1, -1], max = [-0.06, 1, 1] }}]"
    ))?;
    let start = pond.world.energy();
    for _ in 0..36 {
        pond.run(1)?;
        assert!(pond.world.energy() < start && pond.positions("mat")?.iter().all(|at| at.y > 0.1));
    }
    Ok(())
}

/// Explicit cloth that a host has made far too stiff for its fixed substeps, beside a crate.
fn unstable(factor: f32) -> Result<Pond> {
    let mut pond = Pond::new(&format!(
        "{FLOOR}[rigid.crate]\nshape.box = [0.1, 0.1, 0.1]\nposition = [2, 0.05, 0]\n\
         [cloth.flag]\nshape.sheet = [0.3, 0.3]\nresolution = 4\nposition = [0, 1, 0]\nself_collision = false\nmethod = 'springs'\n\
         integrator = 'explicit'\nsubsteps = 60\npins = [{{ vertices = [0, 3] }}]"
    ))?;
    pond.run(12)?;
    pond.world.set_stiffness(&mut pond.gpu, "flag", factor)?;
    Ok(pond)
}

#[test]
fn a_blow_up_ends_the_run_and_names_its_object_and_frame() -> Result<()> {
    let error = unstable(1e5)?.run(30).expect_err("a blow-up");
    assert_eq!(error.kind(), ErrorKind::Simulation);
    assert!(
        error.to_string().contains("`flag`") && error.to_string().contains("frame 1"),
        "{error}"
    );
    Ok(())
}

#[test]
fn what_a_host_gives_is_no_blow_up() -> Result<()> {
    let mut pond = Pond::new(
        "[rigid.shot]\nshape.sphere = 0.05\nposition = [0, 1, 0]\n[rigid.other]\nshape.sphere = 0.05\nposition = [0, 1, 1]\n\
         [soft_body.far]\nshape.box = [0.1, 0.1, 0.1]\nresolution = 2\nposition = [0, 1, -9]",
    )?;
    for speed in [20.0, 200.0] {
        pond.run(12)?;
        pond.world.set_velocity(&mut pond.gpu, "shot", Vec3::X * speed, Vec3::ZERO)?;
    }
    pond.run(3)?;
    let sum: f64 =
        ["shot", "other", "far"].map(|it| pond.get(&format!("{it}.energy"))).iter().sum();
    assert!(sum > 1e3 && (pond.world.energy() - sum).abs() < 1e-6);
    Ok(())
}
