//! Solids and cloth so stiff that they move as rigid or inextensible ones do.

use fastrand::Rng;
use passflow::Result;

use crate::clash::FLOOR;
use crate::pond::Pond;

/// The most by which the energy falls, and the most by which it rises again, in some `frames`, in J.
fn loss_and_gain(text: &str, frames: usize) -> Result<[f64; 2]> {
    let all = Pond::new(text)?.energies(frames)?;
    let (start, mut least, mut gain) = (all[0], all[0], 0.0_f64);
    for energy in all {
        (least, gain) = (least.min(energy), gain.max(energy - least));
    }
    Ok([start - least, gain])
}

#[test]
#[ignore = "long"]
fn a_steel_bar_and_stiff_sheets_keep_their_swing() -> Result<()> {
    let bar = "[soft_body.it]\nshape.box = [0.5, 0.15, 0.1]\nyoung_modulus = 2e11\ndensity = 7850\n\
               pins = [{ min = [-1, 0.0749, -1], max = [-0.2499, 1, 1] }]";
    let lost = loss_and_gain(bar, 90)?[0] / (58.9 * 9.81 * 0.186);
    println!("a steel bar loses {lost:.3} of its swing");
    assert!(lost < 0.05);
    for stiffness in [1e3, 1e5, 1e6] {
        let sheet = format!(
            "[cloth.it]\nshape.sheet = [0.5, 0.5]\nresolution = 24\narea_density = 0.2\nweft = {stiffness}\n\
             warp = {stiffness}\nshear = {}\npins = [{{ min = [-1, -1, -1], max = [-0.249, 1, 1] }}]",
            stiffness / 3.0
        );
        let [lost, regained] = loss_and_gain(&sheet, 90)?.map(|it| it / (0.05 * 9.81 * 0.25));
        println!(
            "a sheet of {stiffness:e} N/m loses {lost:.2} of its swing, and regains {regained:.2}"
        );
        // Its end whips, which takes three tenths from a soft one even in 16 substeps.
        assert!(lost < 0.5);
    }
    Ok(())
}

#[test]
#[ignore = "long"]
fn stiff_blocks_that_are_dropped_at_random_gain_no_energy() -> Result<()> {
    let mut worst = 0.0_f64;
    for seed in 0..24 {
        let mut random = Rng::with_seed(seed);
        let mut within = |low: f64, high: f64| low + (high - low) * random.f64();
        let (size, young) = (10_f64.powf(within(-1.2, -0.4)), 10_f64.powf(within(9.0, 10.0)));
        let (mut text, mut top, is_level) = (FLOOR.to_owned(), 0.0, seed % 2 == 0);
        for index in 0..=seed % 3 {
            let sides = [(); 3].map(|()| size * within(0.4, 1.0));
            let half = if is_level { sides[1] / 2.0 } else { 0.87 * size };
            let position = [within(-0.1, 0.1) * size, top + half + within(0.01, 0.2) * size, 0.0];
            let rotation =
                [0, 1, 2].map(|axis| f64::from(axis == 1 || !is_level) * within(0.0, 90.0));
            text += &format!(
                "\n[soft_body.b{index}]\nshape.box = {sides:?}\nresolution = 4\nyoung_modulus = {young}\n\
                 density = {}\nposition = {position:?}\nrotation = {rotation:?}",
                within(500.0, 2500.0)
            );
            top = position[1] + half;
        }
        worst = worst.max(loss_and_gain(&text, 40)?[1] / Pond::new(&text)?.world.energy());
    }
    println!("the energy rises by at most {worst:.4} of its start");
    assert!(worst < 0.01);
    Ok(())
}
