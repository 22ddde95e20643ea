//! A host's loop: it moves a paddle, and works with each frame while the next is being simulated.

use passflow::glam::Vec3;
use passflow::scene::{Scene, World, WorldThread};
use passflow::{Gpu, Pose, Result};

const SCENE: &str = "
    [collider.floor]
    shape = { plane = [0, 1, 0] }

    [collider.paddle]
    shape = { box = [0.1, 0.4, 1] }
    position = [-0.2, 0.2, 0]

    [rigid.crate]
    shape = { box = [0.2, 0.2, 0.2] }
    position = [0, 0.1, 0]";

const FRAMES: usize = 60;

/// What this host wants of a frame. It is a copy, so reading it never waits.
struct Shown {
    frame: usize,
    pose: Pose,
    kinetic_energy: f64,
}

impl Shown {
    fn read(gpu: &mut Gpu, world: &World) -> Result<Self> {
        let energy = world.metrics().find(|(name, _)| *name == "crate.kinetic_energy");
        let (pose, kinetic_energy) = (world.poses(gpu, "crate")?[0], energy.map_or(0.0, |it| it.1));
        Ok(Self { frame: world.frame(), pose, kinetic_energy })
    }
}

/// The paddle sweeps along x at 0.5 m/s.
fn paddle_at(frame: usize) -> Pose {
    Pose::at(Vec3::new(-0.2 + 0.5 * frame as f32 / 60.0, 0.2, 0.0))
}

fn main() -> Result<()> {
    let mut gpu = Gpu::open()?;
    let world = World::new(&mut gpu, &Scene::parse(SCENE, &[])?)?;
    let mut shown = Shown::read(&mut gpu, &world)?;
    let simulation = WorldThread::new(gpu, world)?;

    while shown.frame < FRAMES {
        let paddle = paddle_at(shown.frame + 1);
        let mut next = simulation.start(move |gpu, world| {
            world.move_collider("paddle", paddle)?;
            world.step(gpu)?;
            Shown::read(gpu, world)
        });
        // The host goes at its own pace, with the last frame that was finished.
        loop {
            render(&shown);
            if next.is_ready() {
                break;
            }
        }
        shown = next.wait()?;
    }

    let Shown { pose, kinetic_energy, .. } = shown;
    println!("the crate was pushed to {:.3}, and has {kinetic_energy:.2} J", pose.position);
    // It lies against the paddle's face, and its 8 kg have 1 J at the paddle's speed.
    let against_paddle = Vec3::new(paddle_at(FRAMES).position.x + 0.15, 0.1, 0.0);
    assert!(pose.position.abs_diff_eq(against_paddle, 5e-3));
    assert!((kinetic_energy - 1.0).abs() < 0.05);
    Ok(())
}

/// Stands for a host's own work, such as drawing and waiting for the display.
fn render(shown: &Shown) {
    std::hint::black_box(shown.pose);
    std::thread::sleep(std::time::Duration::from_millis(2));
}
