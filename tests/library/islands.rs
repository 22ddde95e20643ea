//! Objects that are far apart step apart, and together once they meet.

use passflow::scene::{Scene, World};
use passflow::{Gpu, Result};

use crate::devices;
use crate::endurance::bits;
use crate::stage::{FLOOR, cube};

const CRATE: &str = "[rigid.crate]\nshape.box = [0.2, 0.2, 0.2]\nposition = [0, 0.1, 0]\n";

fn jelly(name: &str, at: [f32; 3]) -> String {
    cube("soft_body", name, at, "")
}

fn world_of(gpu: &mut Gpu, parts: &[&str]) -> Result<World> {
    World::new(gpu, &Scene::parse(&parts.concat(), &[])?)
}

fn mean_x(gpu: &mut Gpu, world: &World, name: &str) -> Result<f32> {
    let points = world.positions(gpu, name)?;
    Ok(points.iter().map(|it| it.x).sum::<f32>() / points.len() as f32)
}

#[test]
fn objects_far_apart_move_and_cost_as_they_would_alone() -> Result<()> {
    let (mut gpu, jelly) = (devices::open()?, jelly("jelly", [3.0, 0.15, 0.0]));
    let [both, alone @ ..] = &mut [
        world_of(&mut gpu, &[FLOOR, CRATE, &jelly])?,
        world_of(&mut gpu, &[FLOOR, CRATE])?,
        world_of(&mut gpu, &[FLOOR, &jelly])?,
    ];
    assert_eq!(both.islands(), [["jelly"], ["crate"]]);
    let (mut barriers, mut most) = (0, 0);
    for _ in 0..12 {
        let mut step = |world: &mut World| world.step(&mut gpu).map(|()| world.program().issued());
        let (together, a, b) = (step(both)?, step(&mut alone[0])?, step(&mut alone[1])?);
        assert_eq!(together.dispatches, a.dispatches + b.dispatches);
        assert_eq!(together.waits, a.waits.max(b.waits));
        (barriers, most) = (barriers + together.barriers, most + a.barriers.max(b.barriers));
    }
    assert!(4 * barriers <= 5 * most, "{barriers} against {most}");
    for (world, name) in alone.iter().zip(["crate", "jelly"]) {
        assert_eq!(both.positions(&mut gpu, name)?, world.positions(&mut gpu, name)?);
    }
    Ok(())
}

#[test]
fn many_jellies_share_their_barriers_and_dispatches_and_each_moves_as_it_would_alone() -> Result<()>
{
    // They land at different times, so their loops take different courses. With the short steps of
    // an impact, a frame would be as long as that of whichever lands in it.
    let at = |it: u8| {
        let at = [0.4 * f32::from(it), 0.11 + 0.004 * f32::from(it), 0.0];
        cube("soft_body", &format!("j{it}"), at, "substeps = 1")
    };
    let mut gpu = devices::open()?;
    let mut many = world_of(&mut gpu, &[FLOOR, &String::from_iter((0..12).map(at))])?;
    let (mut one, mut counts) = (world_of(&mut gpu, &[FLOOR, &at(6)])?, [[0; 2]; 2]);
    for _ in 0..20 {
        for (world, [barriers, dispatches]) in [&mut one, &mut many].into_iter().zip(&mut counts) {
            world.step(&mut gpu)?;
            *barriers += world.program().issued().barriers;
            *dispatches += world.program().issued().dispatches;
        }
        let counts_of = |it: &World| {
            ["iterations", "linear_iterations", "capped_steps"].map(|name| {
                it.metrics().find(|it| it.0.strip_prefix("j6.") == Some(name)).unwrap().1
            })
        };
        assert_eq!(counts_of(&many), counts_of(&one));
    }
    let [[barriers, dispatches], of_many] = counts;
    println!("{counts:?}");
    assert!(of_many[0] <= 2 * barriers, "{counts:?}");
    assert!(of_many[1] <= if gpu.can_instance() { 2 } else { 14 } * dispatches, "{counts:?}");
    let [alone, among] = [&one, &many].map(|it| it.positions(&mut gpu, "j6").unwrap());
    assert!(alone.iter().zip(&among).all(|(a, b)| a.distance(*b) < 1e-5));
    Ok(())
}

#[test]
fn a_body_that_is_struck_across_a_gap_within_a_frame_still_hits_the_next() -> Result<()> {
    // The bat takes the crate from rest to 18 m/s in the third frame.
    let bat = "gravity = [0, 0, 0]\n[collider.bat]\nshape.box = [0.2, 1, 1]\n\
        position = [-0.201, 0, 0]\nkeyframes = [{ time = 0.0333 }, { time = 0.05, position = [0.3, 0, 0] }]\n";
    let mut gpu = devices::open()?;
    let mut world = world_of(&mut gpu, &[bat, CRATE, &jelly("jelly", [0.45, 0.1, 0.0])])?;
    (0..2).try_for_each(|_| world.step(&mut gpu))?;
    assert_eq!(world.islands().len(), 2);
    for _ in 0..3 {
        world.step(&mut gpu)?;
        let gap = mean_x(&mut gpu, &world, "jelly")? - mean_x(&mut gpu, &world, "crate")?;
        assert!(gap > 0.12 && world.islands().len() == 1, "{gap}");
    }
    assert!(mean_x(&mut gpu, &world, "jelly")? > 0.55);
    Ok(())
}

#[test]
fn islands_join_and_part_and_a_resumed_world_does_the_same() -> Result<()> {
    // The jelly passes close by the crate from 1.2 s to 1.6 s.
    let jelly = jelly("jelly", [-1.4, 0.1, 0.24]) + "velocity = [1, 0, 0]\n";
    let parts = ["fps = 10\ngravity = [0, 0, 0]\n[contact]\nsteps = 1\n", CRATE, &jelly];
    let mut gpu = devices::open()?;
    let (mut world, mut islands, mut saved) = (world_of(&mut gpu, &parts)?, Vec::new(), Vec::new());
    for frame in 1..=22 {
        world.step(&mut gpu)?;
        islands.push(world.islands().len());
        saved.extend([5, 15].contains(&frame).then(|| world.checkpoint(&mut gpu)).transpose()?);
    }
    islands.dedup();
    assert_eq!(islands, [2, 1, 2]);
    for checkpoint in saved {
        let mut resumed = world_of(&mut gpu, &parts)?.resume(&mut gpu, &checkpoint)?;
        (checkpoint.frame()..22).try_for_each(|_| resumed.step(&mut gpu))?;
        assert!(resumed.warnings().is_empty(), "{:?}", resumed.warnings());
        assert!(bits(&mut gpu, &resumed)? == bits(&mut gpu, &world)?);
    }
    Ok(())
}
