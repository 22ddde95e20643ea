//! Steps cubes of 1 m and 1 kg on a floor, from the places that standard input lists.
//!
//! Its arguments are the frames, the solver's iterations and the contacts' frequency in Hz. It prints
//! the median time of a step in ms, and how far the last cube has sunk in mm.

use std::error::Error;
use std::time::Instant;

use rapier3d::prelude::*;

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<usize> =
        std::env::args().skip(1).map(|it| it.parse()).collect::<Result<_, _>>()?;
    let [frames, iterations, frequency] = arguments[..] else {
        return Err("give the frames, the iterations and the frequency".into());
    };
    let text = std::io::read_to_string(std::io::stdin())?;
    let numbers: Vec<f32> = text.split_whitespace().map(str::parse).collect::<Result<_, _>>()?;

    let mut world = PhysicsWorld::new();
    let parameters = &mut world.integration_parameters;
    parameters.num_solver_iterations = iterations;
    parameters.contact_softness.natural_frequency = frequency as f32;
    parameters.static_contact_softness.natural_frequency = frequency as f32;
    let floor = RigidBodyBuilder::fixed().translation(Vector::Y * -0.5);
    world.insert(floor, ColliderBuilder::cuboid(200.0, 0.5, 200.0));
    let cube = |&place: &[f32; 3]| {
        let body = RigidBodyBuilder::dynamic().translation(place.into()).can_sleep(false);
        (world.insert(body, ColliderBuilder::cuboid(0.5, 0.5, 0.5)).0, place[1])
    };
    let cubes = Vec::from_iter(numbers.as_chunks().0.iter().map(cube));
    let &(top, height) = cubes.last().ok_or("there is no cube")?;

    let mut times = Vec::from_iter((0..frames).map(|_| {
        let start = Instant::now();
        world.step();
        start.elapsed()
    }));
    times.sort_unstable();
    let sink = height - world.bodies[top].translation().y;
    println!("{} {}", 1e3 * times[frames / 2].as_secs_f64(), 1e3 * sink);
    Ok(())
}
