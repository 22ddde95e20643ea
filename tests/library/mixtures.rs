//! Liquids that meet.

use passflow::Result;
use passflow::scene::{Scene, World};

use crate::assert_near;
use crate::checkpoint_file::CheckpointFile;
use crate::pond::Pond;

/// Oil 6 cm deep under water 8 cm deep, in which that starts as a block.
fn inverted(method: &str, spacing: f64) -> String {
    let tank = format!(
        "method = '{method}'\nparticle_spacing = {spacing}\ndomain = {{ min = [0, 0, 0], max = [0.2, 0.3, 0.06] }}"
    );
    format!(
        "[liquid.oil]\n{tank}\ndensity = 800\nfill = [{{ min = [0, 0, 0], max = [0.2, 0.06, 0.06] }}]\n\
         [liquid.water]\n{tank}\nfill = [{{ min = [0, 0.06, 0], max = [0.1, 0.22, 0.06] }}]\n"
    )
}

#[test]
fn oil_settles_on_water_and_each_keeps_its_volume() -> Result<()> {
    for (method, spacing, frames) in [("flip", 0.01, 200), ("pcisph", 0.02, 120)] {
        let mut pond = Pond::new(&inverted(method, spacing))?;
        pond.world.program().check_hazards()?;
        pond.run(frames)?;
        for (name, middle, depth) in [("water", 0.04, 0.08), ("oil", 0.11, 0.06)] {
            let all = pond.positions(name)?;
            let height = all.iter().map(|at| f64::from(at.y)).sum::<f64>() / all.len() as f64;
            assert!((height - middle).abs() < 0.004, "{method}, {name}: {height}");
            assert_near(pond.get(&format!("{name}.volume")), depth * 0.012, 0.03);
        }
    }
    Ok(())
}

#[test]
fn a_mixture_is_poured_into_carries_a_body_and_resumes_to_the_bit() -> Result<()> {
    let text = inverted("apic", 0.02)
        + "emitters = [{ position = [0.15, 0.25, 0.03], radius = 0.02, velocity = [0, -1, 0], stop = 0.1 }]\n\
           [rigid.cork]\nshape.box = [0.04, 0.04, 0.04]\ndensity = 200\nposition = [0.15, 0.08, 0.03]";
    let mut pond = Pond::new(&text)?;
    pond.run(4)?;
    let checkpoint = CheckpointFile::of(&pond.world.checkpoint(&mut pond.gpu)?)?.load()?;
    let mut resumed = World::new(&mut pond.gpu, &Scene::parse(&text, &[])?)?
        .resume(&mut pond.gpu, &checkpoint)?;
    pond.run(8)?;
    (0..8).try_for_each(|_| resumed.step(&mut pond.gpu))?;
    for name in ["oil", "water", "cork"] {
        assert!(pond.positions(name)? == resumed.positions(&mut pond.gpu, name)?, "{name}");
    }
    assert!(pond.get("water.emitted") > 0.0 && pond.get("oil.particles") == 90.0);
    assert!(pond.centre("cork")?.y > 0.08);
    Ok(())
}

#[test]
fn a_drop_takes_its_space_from_the_liquid_around_it() -> Result<()> {
    let domain = "domain = { min = [0, 0, 0], max = [0.2, 0.2, 0.2] }";
    let pond = Pond::new(&format!(
        "[liquid.water]\n{domain}\nfill = [{{ min = [0, 0, 0], max = [0.2, 0.2, 0.2] }}]\n\
         [liquid.oil]\n{domain}\nparticle_spacing = 0.02\nfill = [{{ min = [0, 0, 0], max = [0.1, 0.1, 0.1] }}]"
    ))?;
    assert_eq!([pond.get("water.particles"), pond.get("oil.particles")], [875.0, 125.0]);
    Ok(())
}
