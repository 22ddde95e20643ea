//! No energy comes from nowhere, and none does so in silence.

use passflow::coupling::{Particles, Parties};
use passflow::glam::{Vec3, Vec4};
use passflow::liquid::Region;
use passflow::world::{Geometry, PointCloud, Probe, Solver, World};
use passflow::{Buffer, Environment, ErrorKind, Graph, Kernel, Result, Store};

use crate::assert_near;
use crate::clash::FLOOR;
use crate::devices;
use crate::lottery::{SOLIDS, greatest_gain, landing, plunge};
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
fn a_position_based_block_that_turns_on_its_ties_adds_no_energy() -> Result<()> {
    let gain = greatest_gain(&landing(SOLIDS[6], SOLIDS[3], true, 57), 30)?;
    assert!(gain < 0.002, "{gain}");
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
        let is_clear = |at: &Vec3| at.y > 0.1 || at.x.abs().max(at.z.abs()) > 0.19;
        assert!(pond.world.energy() < start && pond.positions("mat")?.iter().all(is_clear));
    }
    Ok(())
}

/// A mass of 1 kg on a spring. Its steps are forward Euler's, each of which multiplies its energy by 1 + (ωh)².
struct Spring {
    positions: Buffer<Vec4>,
    velocities: Buffer<Vec4>,
    environment: Environment,
    frequency: f32,
}

const FORWARD_EULER: &str = "#version 450
#include <passflow/each.glsl>
#include <passflow/environment.glsl>
buffer Positions { vec4 positions[]; };
buffer Velocities { vec4 velocities[]; };
layout(push_constant) uniform Constants { float frequency; };
void each(uint i) {
    vec4 stretch = positions[i];
    positions[i] += environment.frame_time * velocities[i];
    velocities[i] -= environment.frame_time * frequency * frequency * stretch;
}";

impl Solver for Spring {
    fn kind() -> &'static str {
        "spring"
    }

    fn geometry(&self) -> Geometry<'_> {
        Geometry::Points(PointCloud::new(
            self.positions,
            self.velocities,
            0.1,
            Region::new([-1.0; 3], [1.0; 3]),
        ))
    }

    fn join<'a>(&'a self, name: &str, parties: Parties<'a>) -> Parties<'a> {
        parties.particles(
            name,
            Particles::new(self.positions, self.velocities, 0.1, 1.0),
            |_, _| {},
        )
    }

    fn is_driven(&self, _store: &Store) -> bool {
        false
    }

    fn step(&self, g: &mut Graph) -> Probe {
        (self.environment.bind(g.pass(&Kernel::glsl("spring", FORWARD_EULER))))
            .update("positions", self.positions)
            .update("velocities", self.velocities)
            .constant("frequency", self.frequency)
            .over(1);
        Probe::default()
    }

    fn measure(&self, g: &mut Graph) -> Probe {
        let ([x, v], frequency) =
            ([self.positions, self.velocities].map(|it| g.readback(it)), self.frequency);
        Probe::new(&["energy"], move |frame| {
            Ok([((frequency * frame.get(x)?[0]).length_squared()
                + frame.get(v)?[0].length_squared())
                / 2.0])
        })
    }
}

/// The world's energy after each of 20 frames.
fn swing(frequency: f32) -> Result<Vec<f64>> {
    let mut gpu = devices::open()?;
    let mut builder = World::builder(&mut gpu);
    builder.add("bob", |store, environment| {
        let (positions, velocities) =
            (store.zeroed("positions", 1), store.upload("velocities", &[Vec4::X * 20.0]));
        Ok(Spring { positions, velocities, environment: environment.clone(), frequency })
    })?;
    let mut world = builder.build()?;
    (0..20).map(|_| world.step(&mut gpu).map(|()| world.energy())).collect()
}

#[test]
fn frames_that_gain_energy_are_run_again_in_smaller_steps() -> Result<()> {
    let energies = swing(18.0)?;
    assert_near(energies[1] / energies[0], 1.09, 1e-4);
    assert_near(energies[19] / energies[18], (1.0 + 0.09 / 256.0_f64).powi(16), 1e-4);
    Ok(())
}

#[test]
fn a_blow_up_ends_the_run_and_names_its_object_and_frame() {
    let error = swing(240.0).expect_err("a blow-up");
    let said = error.to_string();
    assert_eq!(error.kind(), ErrorKind::Simulation);
    assert!(said.contains("from nowhere in `bob`") && said.contains("frame 1"), "{said}");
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

#[test]
fn a_tablecloth_adds_nothing_to_a_bounce() -> Result<()> {
    for (drop, least) in [(0.045, 0.0), (0.05, 0.0), (0.3, 0.75)] {
        let mut pond = Pond::new(&format!(
            "{FLOOR}[cloth.mat]\nshape.sheet = [0.4, 0.4]\nresolution = 9\nposition = [0, 0.003, 0]\n\
             [rigid.ball]\nshape.sphere = 0.04\nmass = 1\nrestitution = 0.8\nposition = [0.013, {}, 0.007]",
            0.045 + drop
        ))?;
        let spare = |pond: &Pond| pond.get("ball.energy") - 9.81 * 0.0425;
        let start = spare(&pond);
        pond.run((60.0 * (2.0 * drop / 9.81_f64).sqrt()) as usize + 3)?;
        let kept = (spare(&pond) / start).max(0.0).sqrt();
        assert!((least..0.82).contains(&kept), "{drop}: {kept}");
    }
    Ok(())
}

#[test]
fn an_early_bounce_on_position_based_cloth_adds_no_energy() -> Result<()> {
    let scene = format!(
        "{FLOOR}[cloth.mat]\nshape.sheet = [0.4, 0.4]\nresolution = 12\nposition = [0, 0.004, 0]\nmethod = 'xpbd'\n\
         [rigid.ball]\nshape.sphere = 0.05\nrestitution = 0.8\nposition = [0.01, 0.134, 0.02]"
    );
    let gain = greatest_gain(&scene, 12)?;
    assert!(gain < 0.01, "{gain}");
    Ok(())
}

#[test]
fn cloth_that_sinks_and_folds_leaves_the_pool_still() -> Result<()> {
    let gain = greatest_gain(&plunge("apic", SOLIDS[6], 15), 120)?;
    assert!(gain < 0.005, "{gain}");
    Ok(())
}

#[test]
fn a_mat_that_is_thinner_than_a_cell_floats() -> Result<()> {
    let mut pond = Pond::new(
        "[liquid.pool]\nparticle_spacing = 0.025\ndomain = { min = [-0.2, 0, -0.2], max = [0.2, 1, 0.2] }\n\
         fill = [{ min = [-0.2, 0, -0.2], max = [0.2, 0.15, 0.2] }]\n\
         [soft_body.mat]\nshape.box = [0.24, 0.02, 0.24]\nresolution = 6\nelement = 'linear'\nyoung_modulus = 1e5\n\
         density = 500\nposition = [0, 0.165, 0]",
    )?;
    pond.run(45)?;
    let points = pond.positions("mat")?;
    let height = points.iter().map(|it| f64::from(it.y)).sum::<f64>() / points.len() as f64;
    // It is half under water, which it raises by its own weight's worth.
    assert!((height - 0.1536).abs() < 0.015, "{height}");
    Ok(())
}

#[test]
fn a_heavy_block_lies_still_on_position_based_cloth_and_the_floor_bears_it() -> Result<()> {
    let mut pond = Pond::new(&format!(
        "{FLOOR}[cloth.mat]\nshape.sheet = [0.3, 0.3]\nresolution = 7\nposition = [0, 0.004, 0]\nmethod = 'xpbd'\n\
         thickness = 0.004\narea_density = 0.2\n[soft_body.load]\nshape.box = [0.14, 0.1, 0.14]\nresolution = 3\n\
         mass = 2\ndamping = 10\nposition = [0.02, 0.058, -0.03]"
    ))?;
    pond.run(20)?;
    for _ in 0..4 {
        pond.run(1)?;
        assert_near(pond.get("floor.force_y"), -9.81 * (2.0 + 0.2 * 0.09), 0.02);
    }
    let lowest = pond.positions("mat")?.iter().map(|it| it.y).fold(1.0, f32::min);
    assert_near(lowest, 0.002, 0.02);
    Ok(())
}
