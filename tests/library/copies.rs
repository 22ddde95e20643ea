//! Copies of a world: of rigid bodies alone, and with deformable ones.

use passflow::Result;
use passflow::glam::{Vec2, Vec3};
use passflow::rigid::Command;
use passflow::scene::Checkpoint;

use crate::assert_near;
use crate::linkage::{bar, hinge};
use crate::yard::{FLOOR, Yard};

const JELLY: &str =
    "[soft_body.jelly]\nshape.box = [0.1, 0.1, 0.1]\nresolution = 3\nposition = [0, 0.06, 1]\n";
const SHEET: &str =
    "[cloth.sheet]\nshape.sheet = [0.2, 0.2]\nresolution = 4\nposition = [0, 0.02, 2]\n";

/// An arm that turns, a block that slides, and some `more`.
fn yard(copies: usize, more: &str) -> Result<Yard> {
    let block = "[rigid.block]\nshape.box = [0.1, 0.1, 0.1]\nposition = [0, 0.05, 0]\nvelocity = [2, 0, 0]\n";
    let arm = bar("arm", Vec2::Y, Vec2::new(0.5, 1.0), 0.0)
        + &hinge("it", ["world", "arm"], Vec2::Y, "motor.velocity = 90");
    Yard::new(&format!("copies = {copies}\n{FLOOR}{block}{arm}{more}"))
}

/// The points of all the objects that move, in each copy.
fn states(yard: &mut Yard) -> Result<Vec<Vec<Vec3>>> {
    let mut all = vec![Vec::new(); yard.world.copy_count()];
    for name in yard.world.names().filter(|&it| it != "floor") {
        let points = yard.world.positions(&mut yard.gpu, name)?;
        let each = points.chunks_exact(points.len() / all.len());
        all.iter_mut().zip(each).for_each(|(all, own)| all.extend(own));
    }
    Ok(all)
}

fn farthest(first: &[Vec3], second: &[Vec3]) -> f32 {
    first.iter().zip(second).map(|(a, b)| a.distance(*b)).fold(0.0, f32::max)
}

fn each_has_its_own_commands_and_materials_and_resumes(more: &str) -> Result<()> {
    let mut yard = yard(3, more)?;
    let Yard { gpu, world, .. } = &mut yard;
    world.set_motors(gpu, &[1.0, 2.0, 3.0].map(Command::Velocity))?;
    world.set_motor(gpu, "it@1", Command::Velocity(-2.0))?;
    world.set_friction(gpu, "block@2", 0.0)?;
    world.set_density(gpu, "arm@2", 5.0)?;
    yard.run(10)?;
    let file = tempfile::NamedTempFile::new().unwrap();
    yard.world.checkpoint(&mut yard.gpu)?.save(&file)?;
    yard.run(5)?;
    let joints = yard.world.joints(&mut yard.gpu)?;
    for (joint, (speed, mass)) in joints.iter().zip([(1.0, 0.2), (-2.0, 0.2), (3.0, 1.0)]) {
        assert_near(joint.position, speed / 4.0, 1e-3);
        assert_near(joint.effort, mass * 9.81 * 0.25 * joint.position.cos(), 0.02);
    }
    let speeds = yard.world.body_velocities(&mut yard.gpu, "block")?;
    assert!(speeds[0] == speeds[1] && speeds[0][0].x < 1.0 && speeds[2][0].x > 1.99, "{speeds:?}");

    let mut resumed = self::yard(3, more)?;
    resumed.world = resumed.world.resume(&mut resumed.gpu, &Checkpoint::load(&file)?)?;
    resumed.run(5)?;
    assert!(states(&mut resumed)? == states(&mut yard)?);
    Ok(())
}

fn one_is_reset_alone_even_after_it_has_blown_up(more: &str, victim: &str) -> Result<()> {
    let (mut calm, mut yard) = (yard(1, more)?, yard(3, more)?);
    let start = states(&mut calm)?.remove(0);
    calm.run(4)?;
    let early = states(&mut calm)?.remove(0);
    calm.run(4)?;

    let (victim, huge) = (format!("{victim}@0"), Vec3::splat(3e38));
    yard.run(2)?;
    yard.world.set_force(&mut yard.gpu, &victim, huge, Vec3::ZERO)?;
    yard.run(2)?;
    assert_eq!((yard.world.failed_copies(), yard.world.warnings().is_empty()), (vec![0], false));
    yard.world.set_force(&mut yard.gpu, &victim, Vec3::ZERO, Vec3::ZERO)?;
    yard.world.reset(&mut yard.gpu, &[0, 2])?;
    assert!(states(&mut yard)?[0] == start && yard.world.failed_copies().is_empty());
    yard.run(4)?;
    let all = states(&mut yard)?;
    assert!(all[1] == states(&mut calm)?[0]);
    let errors = [0, 2].map(|it| farthest(&all[it], &early));
    assert!(errors.iter().all(|&it| it < 1e-5), "{errors:?}");
    Ok(())
}

#[test]
fn rigid_copies_are_independent() -> Result<()> {
    each_has_its_own_commands_and_materials_and_resumes("")?;
    one_is_reset_alone_even_after_it_has_blown_up("", "block")
}

#[test]
fn deformable_copies_are_independent() -> Result<()> {
    each_has_its_own_commands_and_materials_and_resumes(SHEET)?;
    one_is_reset_alone_even_after_it_has_blown_up(JELLY, "jelly")
}

#[test]
fn more_copies_give_the_same_bits_and_take_few_more_barriers() -> Result<()> {
    // The plank has more contacts than there are colours.
    let stacks = "[rigid.plank]\nshape.box = [1, 0.1, 1]\nposition = [0, 0.05, 3]\n\
        [rigid.boxes]\nshape.box = [0.1, 0.1, 0.1]\ngrid = [5, 2, 4]\ngap = 0.002\nposition = [0, 0.1, 3]\n";
    for (more, count) in [("", 1024), (stacks, 32), (JELLY, 8)] {
        let [one, many] = [1, count].map(|count| -> Result<_> {
            // Lavapipe takes minutes to compile joints for lockstep, so `scripts/validate` has those.
            let mut yard = match more {
                JELLY => Yard::new(&format!("copies = {count}\n{FLOOR}{JELLY}"))?,
                _ => yard(count, more)?,
            };
            yard.run(3)?;
            Ok((yard.world.issued().barriers, states(&mut yard)?))
        });
        let (one, many) = (one?, many?);
        assert!(many.1.len() == count && many.1.iter().all(|it| *it == one.1[0]), "{more}");
        assert!(10 * many.0 <= 12 * one.0, "{} {}", many.0, one.0);
    }
    Ok(())
}

#[test]
fn what_copies_cannot_do_is_refused() -> Result<()> {
    let water = "[liquid.water]\ndomain = { min = [0, 0, 0], max = [1, 1, 1] }\n\
        fill = [{ min = [0, 0, 0], max = [1, 0.2, 1] }]\nparticle_spacing = 0.1";
    let mut two = yard(2, "")?;
    let Yard { gpu, world, .. } = &mut two;
    for (result, expected) in [
        (yard(0, "").map(drop), "copies"),
        (yard(999_999_999, "").map(drop), "copies"),
        (yard(2, water).map(drop), "liquid"),
        (world.set_motor(gpu, "it@2", Command::Off), "no copy 2"),
        (world.set_motors(gpu, &[Command::Off]), "2 copies of 1 joints"),
        (world.reset(gpu, &[5]), "no copy 5"),
        (world.remove(gpu, "arm"), "copies"),
    ] {
        let error = result.unwrap_err().to_string();
        assert!(error.contains(expected), "{error}");
    }
    two.run(1)
}
