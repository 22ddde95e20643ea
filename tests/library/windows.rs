//! A liquid in a domain that is far larger than it needs.

use passflow::Result;
use passflow::glam::Vec3;
use passflow::scene::{Scene, World};

use crate::checkpoint_file::CheckpointFile;
use crate::tank::Tank;

fn splash(side: f64) -> String {
    format!(
        "domain = {{ min = [0, 0, 0], max = [{side}, {side}, {side}] }}\nsurface = true\n\
         fill = [{{ min = [0, 0.05, 0], max = [0.1, 0.15, 0.1] }}]\n"
    )
}

#[test]
fn the_spacing_the_memory_and_the_motion_do_not_follow_the_domain() -> Result<()> {
    let counts = [0.5, 50.0].map(|side| Tank::new("", &splash(side)).map(|it| it.get("particles")));
    assert_eq!(counts.map(Result::ok), [Some(39304.0); 2]);
    let run = |side| -> Result<_> {
        let mut tank = Tank::new("", &(splash(side) + "particle_spacing = 0.0125"))?;
        tank.run(12)?;
        Ok((tank.positions()?, tank.gpu.memory_bytes()))
    };
    let ((snug, least), (vast, most)) = (run(0.6)?, run(60.0)?);
    assert!(most < 2 * least, "{least} {most}");
    assert!(
        snug.iter().zip(&vast).all(|(a, b)| a.distance(*b) < 0.005)
            && snug.iter().any(|at| at.x > 0.15)
    );
    Ok(())
}

#[test]
fn liquid_that_is_thrown_out_of_its_grid_meets_no_wall_and_resumes_to_the_bit() -> Result<()> {
    let (rest, keys) = (
        "gravity = [0, 0, 0]",
        splash(60.0).replace("min = [0, 0, 0]", "min = [-1, 0, -1]") + "particle_spacing = 0.025",
    );
    let mut tank = Tank::new(rest, &keys)?;
    let start = tank.positions()?;
    tank.world.set_velocity(&mut tank.gpu, "water", Vec3::Y * 60.0, Vec3::ZERO)?;
    tank.run(2)?;
    assert!(
        start.iter().zip(tank.positions()?).all(|(from, to)| (to.y - from.y - 2.0).abs() < 0.01)
    );

    let checkpoint = CheckpointFile::of(&tank.world.checkpoint(&mut tank.gpu)?)?.load()?;
    let scene = Scene::parse(&format!("{rest}\n[liquid.water]\n{keys}"), &[])?;
    let mut resumed = World::new(&mut tank.gpu, &scene)?.resume(&mut tank.gpu, &checkpoint)?;
    assert_eq!(resumed.warnings(), [""; 0]);
    tank.run(2)?;
    (0..2).try_for_each(|_| resumed.step(&mut tank.gpu))?;
    for name in ["water", "water_surface"] {
        assert!(
            tank.world.positions(&mut tank.gpu, name)? == resumed.positions(&mut tank.gpu, name)?
        );
    }
    Ok(())
}

#[test]
fn a_checkpoint_of_the_first_release_keeps_the_spacing_that_its_domain_gave() -> Result<()> {
    // Two million particles would fill this domain 0.05 m apart.
    let keys = "domain = { min = [0, 0, 0], max = [10, 5, 5] }\nmethod = 'pcisph'\nfill = [{ min = [0, 0, 0], max = [0.2, 0.2, 0.2] }]\n";
    let mut tank = Tank::new("", &format!("{keys}particle_spacing = 0.05"))?;
    tank.run(1)?;
    let mut file = CheckpointFile::of(&tank.world.checkpoint(&mut tank.gpu)?)?;
    let text = format!("[liquid.water]\n{keys}");
    file.header["scene"]["text"] = text.as_str().into();
    file.header
        .as_object_mut()
        .unwrap()
        .retain(|key, _| !["spacings", "windows", "budget"].contains(&key.as_str()));
    let resumed = World::new(&mut tank.gpu, &Scene::parse(&text, &[])?)?
        .resume(&mut tank.gpu, &file.load()?)?;
    assert_eq!(resumed.positions(&mut tank.gpu, "water")?, tank.positions()?);
    Ok(())
}
