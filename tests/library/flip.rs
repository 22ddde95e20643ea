//! FLIP and APIC on small grids, against closed forms and experiments.

use passflow::Result;

use crate::assert_near;
use crate::tank::{self, G, Tank, corner};

#[test]
fn still_water_in_cut_cells_stays_still_under_hydrostatic_pressure() -> Result<()> {
    let floor = "[collider.floor]\nshape = { plane = [0, 1, 0] }";
    let probes = "cell_size = 0.037\npressure_probes = { floor = [0.1, 0, 0], air = [0.1, 0.26, 0.05] }\n\
        height_probes = { corner = [0, 0] }";
    let mut tank =
        Tank::new(floor, &format!("{}{probes}", corner([0.2, 0.3, 0.1], [0.2, 0.2, 0.1], 0.02)))?;
    tank.world.program().check_hazards()?;
    tank.run(20)?;
    assert!(tank.get("top_speed") < 1e-3, "{}", tank.get("top_speed"));
    assert_near(tank.get("pressure_floor"), 1e3 * G * 0.2, 0.005);
    assert_near(tank.get("height_corner"), 0.2, 0.005);
    assert_eq!(tank.get("pressure_air"), 0.0);
    Ok(())
}

#[test]
fn a_block_and_a_drop_fall_freely() -> Result<()> {
    let keys = "domain = { min = [0, 0, 0], max = [0.4, 0.6, 0.2] }\nparticle_spacing = 0.025\n\
        fill = [{ box = [0.1, 0.1, 0.1], position = [0.1, 0.5, 0.1] }, { box = [0.02, 0.02, 0.02], position = [0.33, 0.5, 0.1] }]";
    let mut tank = Tank::new("", keys)?;
    let start = tank.positions()?;
    tank.run(15)?;
    for (from, to) in start.iter().zip(tank.positions()?) {
        assert_near(from.y - to.y, G / 32.0, 0.002);
    }
    Ok(())
}

#[test]
fn a_dam_break_keeps_its_volume_only_with_the_correction() -> Result<()> {
    let depth = |keys| tank::settled_depth([0.4, 0.4, 0.06], [0.16, 0.3, 0.06], 0.02, 2, keys);
    for keys in ["cell_size = 0.03", "cell_size = 0.06\nmethod = 'apic'"] {
        assert_near(depth(keys)?, 1.0, 0.03);
    }
    assert!((depth("cell_size = 0.02\nconserve_volume = false")? - 1.0).abs() > 0.05);
    Ok(())
}

#[test]
fn water_sloshes_at_its_natural_period() -> Result<()> {
    assert_near(tank::sloshing_period(0.025, 2, "")?, 1.0, 0.03);
    Ok(())
}

#[test]
fn the_pressure_converges_in_few_iterations_or_says_that_it_did_not() -> Result<()> {
    assert!(tank::pressure_iterations(20, 2)? <= 8.0);
    let mut tank = Tank::new("", &format!("{}iterations = 1", corner([0.4; 3], [0.2; 3], 0.025)))?;
    tank.run(1)?;
    assert!(tank.get("capped_steps") == 1.0 && tank.get("residual") > 1e-4);
    Ok(())
}

#[test]
fn a_piston_lifts_the_water_that_it_displaces() -> Result<()> {
    let piston = "[collider.piston]\nshape = { box = [0.4, 1, 1] }\nposition = [-0.2, 0, 0]\n\
        keyframes = [{ time = 0.5, position = [-0.1, 0, 0] }]";
    let keys = format!("{}damping = 8", corner([0.3, 0.3, 0.04], [0.3, 0.1, 0.04], 0.01));
    let mut tank = Tank::new(piston, &keys)?;
    tank.run(60)?;
    assert!(tank.positions()?.iter().all(|at| at.x > 0.1));
    assert_near(2.0 * tank.centre()?.y, 0.15, 0.03);
    Ok(())
}

#[test]
fn a_turning_drum_spins_viscous_liquid_up_and_a_sealed_one_is_solved() -> Result<()> {
    let drum = "gravity = [0, 0, 0]\n[collider.drum]\nshape = { cup = { radius = 0.16, height = 1, wall = 0.08 } }\n\
        keyframes = [{ time = 1, rotation = [0, 90, 0] }]";
    let keys = "domain = { min = [-0.13, 0, -0.13], max = [0.13, 0.4, 0.13] }\nparticle_spacing = 0.0125\nviscosity = 100\n\
        fill = [{ min = [-0.1, 0.1, -0.1], max = [0.1, 0.3, 0.1] }]";
    let mut tank = Tank::new(drum, keys)?;
    tank.run(8)?;
    let inertia = 1e3 * tank.get("volume") * 0.08 * 0.08 / 2.0;
    assert_near(
        (2.0 * tank.get("kinetic_energy") / inertia).sqrt(),
        std::f64::consts::FRAC_PI_2,
        0.1,
    );

    let mut sealed = Tank::new(
        "",
        &format!(
            "{}pressure_probes = {{ low = [0, 0, 0], high = [0, 0.2, 0] }}",
            corner([0.2; 3], [0.2; 3], 0.025)
        ),
    )?;
    sealed.run(3)?;
    assert!(sealed.get("top_speed") < 1e-3 && sealed.get("capped_steps") == 0.0);
    assert_near(sealed.get("pressure_low") - sealed.get("pressure_high"), 1e3 * G * 0.2, 0.01);
    Ok(())
}

#[test]
fn two_runs_give_the_same_liquid() -> Result<()> {
    let keys = format!(
        "{}method = 'apic'\nsurface = true",
        corner([0.5, 0.4, 0.2], [0.2, 0.3, 0.2], 0.02)
    );
    let run = || -> Result<_> {
        let mut tank = Tank::new("fps = 20", &keys)?;
        tank.run(2)?;
        Ok([tank.positions()?, tank.world.positions(&mut tank.gpu, "water_surface")?])
    };
    assert!(run()? == run()?);
    Ok(())
}
