//! Bodies that collide, at full size. Every frame is searched for crossings in f64.

use passflow::cloth::{Cloth, ClothMethod, ClothSettings};
use passflow::glam::Vec3;
use passflow::mesh::{Shape, TriangleMesh, load_triangle_mesh};
use passflow::{Collider, Environment, Graph, Result};

use crate::clash::{self, Clash, FLOOR, Part, WEIGHTLESS, sheet};
use crate::spikes::{COLLIDERS, PRESS, STEEL, assert_hangs, assert_pinched};
use crate::{devices, real_file};

const RESOLUTION: usize = 64;

/// Defines a check for `fem` and one for `xpbd`, of a function that takes the method's key and name.
macro_rules! for_both_methods {
    ($($check:ident),*) => {$(
        mod $check {
            #[test]
            #[ignore = "long"]
            fn fem() -> passflow::Result<()> {
                super::$check("", "fem")
            }

            #[test]
            #[ignore = "long"]
            fn xpbd() -> passflow::Result<()> {
                super::$check("method = 'xpbd'", "xpbd")
            }
        }
    )*};
}
for_both_methods!(heap, five_sheets, strike, friction, untangling);

fn heap(keys: &str, method: &str) -> Result<()> {
    let mut heap = clash::heap(1.0, RESOLUTION, keys)?;
    let mut still = 0;
    while still < 15 {
        heap.run(1)?;
        still = if heap.total("kinetic_energy") < 1e-3 * heap.peak_kinetic_energy {
            still + 1
        } else {
            0
        };
        assert!(heap.world.time() < 5.0, "the heap does not come to rest");
    }
    let height = heap.positions(0)?.iter().map(|at| at.y).fold(0.0, f64::max);
    println!("{method}: the heap rests from {:.1} s, {height:.3} m high", heap.world.time() - 0.25);
    heap.picture(&format!("heap-{method}"))?;
    assert!(height < 0.2);
    Ok(())
}

#[test]
#[ignore = "long"]
fn a_sheet_is_twisted_three_turns() -> Result<()> {
    let (mut twisted, turns) = clash::twist(1.0, RESOLUTION, 3.0, "")?;
    println!(
        "its edges wind {turns} times, and it is stretched by {:.2}",
        twisted.total("mean_stretch")
    );
    twisted.picture("twist")?;
    assert_eq!(turns, 3.0);
    Ok(())
}

fn five_sheets(keys: &str, method: &str) -> Result<()> {
    let layer = |at: u8| {
        let pose = format!(
            "position = [0, {}, 0]\nrotation = [0, {}, 0]",
            0.68 + 0.03 * f32::from(at),
            17 * at
        );
        sheet([1.0; 2], RESOLUTION, &format!("{pose}\n{keys}"))
    };
    let ball =
        format!("{FLOOR}[collider.ball]\nshape = {{ sphere = 0.25 }}\nposition = [0, 0.4, 0]\n");
    let mut pile = Clash::new(&ball, (0..5).map(layer))?;
    pile.run(45)?;
    let top = pile.positions(4)?;
    let [low, high] =
        [f64::min, f64::max].map(|pick| top.iter().map(|at| at.y).reduce(pick).unwrap());
    println!(
        "{method}: the top sheet hangs from {high:.3} m to {low:.3} m, with {} contacts",
        pile.total("contacts")
    );
    pile.picture(&format!("five-{method}"))?;
    assert!(high < 0.7 && low < 0.4);
    Ok(())
}

fn strike(keys: &str, method: &str) -> Result<()> {
    let (mut struck, [share, error]) = clash::strike(RESOLUTION, 10, keys)?;
    println!(
        "{method}: the struck sheet has {share:.3} of the momentum, and the total is off by {error:.1e}"
    );
    struck.picture(&format!("strike-{method}"))?;
    assert!(share > 0.4 && error < 1e-3);
    Ok(())
}

fn friction(keys: &str, method: &str) -> Result<()> {
    let [[under, _], [over, coulomb]] =
        [clash::slide(RESOLUTION, -2.0, keys)?, clash::slide(RESOLUTION, 2.0, keys)?];
    println!(
        "{method}: it slides {under:.1e} m at 2° under, and {over:.3} m at 2° over, for Coulomb's {coulomb:.3} m"
    );
    assert!(under < 1e-3 && over > 0.7 * coulomb && over < 1.3 * coulomb);
    Ok(())
}

fn untangling(keys: &str, method: &str) -> Result<()> {
    let folder = tempfile::tempdir().unwrap();
    let pairs = clash::crossed_sheets(1.0, RESOLUTION, keys)
        .into_iter()
        .map(|(name, parts)| (name, parts.into()));
    for (name, parts) in
        pairs.chain([("curled", vec![clash::curl(folder.path(), 2 * RESOLUTION, keys)?])])
    {
        println!(
            "{method}: {name}: free after {:.2} s",
            Clash::new(WEIGHTLESS, parts)?.untangle()?
        );
    }
    Ok(())
}

#[test]
#[ignore = "long"]
fn linked_rings_hold() -> Result<()> {
    let mut rings = clash::linked_rings(["soft_body"; 2], 24, ["young_modulus = 2e5"; 2])?;
    let reach = rings.positions(0)?.iter().map(|at| at.x).fold(0.0, f64::max);
    println!(
        "the held ring is drawn out to {reach:.3} m from 0.32 m, with {} contacts",
        rings.total("contacts")
    );
    rings.picture("rings")?;
    assert!(reach > 0.42 && rings.total("inverted_tets") == 0.0);
    Ok(())
}

#[test]
#[ignore = "long"]
fn three_spots_fall_into_a_bowl() -> Result<()> {
    let (ball, folder) =
        (TriangleMesh::from_shape(Shape::Sphere(1.0), 13)?, tempfile::tempdir().unwrap());
    let points: Vec<_> = ball.vertices().iter().map(|at| at + Vec3::Y).collect();
    let is_low = |face: &[u32; 3]| face.iter().any(|&at| points[at as usize].y < 0.99);
    let bowl = clash::save(
        folder.path(),
        &points,
        &ball.triangles().iter().copied().filter(is_low).collect::<Vec<_>>(),
    );

    let spot = load_triangle_mesh(real_file("spot.obj"))?.mesh;
    let poses = [
        ("soft_body", [0, 0, 0], 0.4),
        ("shell_body", [0, 70, 30], 1.05),
        ("soft_body", [40, 160, 0], 1.7),
    ];
    let part = |(kind, turn, height): (_, [u8; 3], f32)| {
        let keys = format!(
            "mesh = {:?}\nfit = 0.7\nresolution = 10\nrotation = {turn:?}\nposition = [0, {height}, 0]",
            real_file("spot.obj")
        );
        Part(kind, keys, spot.clone())
    };
    let camera = "[camera]\nposition = [0, 3, 2.2]\ntarget = [0, 0.4, 0]";
    let mut spots =
        Clash::new(&format!("{camera}\n[collider.bowl]\nmesh = {bowl:?}\n"), poses.map(part))?;
    let volume = spots.total("volume");
    spots.run(80)?;
    let (kept, calm) =
        (spots.total("volume") / volume, spots.total("kinetic_energy") / spots.peak_kinetic_energy);
    println!(
        "they end with {kept:.3} of their volume, and {calm:.1e} of their peak kinetic energy"
    );
    spots.picture("spots")?;
    for body in 0..3 {
        assert!(spots.positions(body)?.iter().all(|at| at.with_y(at.y - 1.0).length() < 1.0));
    }
    assert!(kept > 0.95 && calm < 0.25);
    Ok(())
}

#[test]
#[ignore = "long"]
fn coarse_cloth_of_any_method_stays_outside_sharp_colliders_and_loads() -> Result<()> {
    let gpu = &mut devices::open()?;
    for keys in ["", "method = 'xpbd'"] {
        COLLIDERS.into_iter().try_for_each(|it| assert_hangs(gpu, it, keys))?;
    }
    [PRESS, STEEL].into_iter().try_for_each(|it| assert_pinched(gpu, it, 15))
}

#[test]
#[ignore = "long"]
fn a_stiff_block_rests_on_a_shell_body() -> Result<()> {
    clash::assert_rests([("shell_body", "shells = 2"), ("soft_body", "young_modulus = 1e7")])
}

#[test]
#[ignore = "long"]
fn a_cloths_own_step_has_room_for_its_contacts_with_a_scanned_mesh() -> Result<()> {
    let gpu = &mut devices::open()?;
    let bunny = load_triangle_mesh(real_file("bunny_closed_10k.obj"))?.mesh;
    let (low, high) = bunny.bounds();
    let bunny = bunny.mapped(|at| (at - low.midpoint(high)) * 0.6 / (high - low).max_element())?;
    let environment = Environment::new(
        gpu,
        1.0 / 60.0,
        Environment::EARTH_GRAVITY,
        &[Collider::from_mesh(bunny)],
    )?;
    for resolution in [16, 64] {
        let mesh = crate::cloth_rig::sheet(1.2, 1.2, resolution)?.mapped(|at| at.with_y(0.4))?;
        let settings = ClothSettings::default().method(ClothMethod::Xpbd);
        let (cloth, mut graph) = (Cloth::new(gpu, &mesh, &settings, &environment)?, Graph::new());
        cloth.step(&mut graph);
        let mut program = gpu.compile(&graph)?;
        (0..45).try_for_each(|_| gpu.run(&mut program).map(drop))?;
        let top = gpu.read(cloth.positions())?.iter().map(|it| it.y).fold(f32::MIN, f32::max);
        println!("a cloth of {resolution}² hangs from {top:.3} m");
        assert!(top > 0.25);
    }
    Ok(())
}
