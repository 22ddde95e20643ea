//! Muscles, rest shapes, pressures, and other parameters that change as a world runs.

use passflow::glam::Vec3;
use passflow::mesh::{Shape, TetMesh, TriangleMesh};
use passflow::scene::{Scene, World};
use passflow::soft_body::{SoftBody, SoftBodySettings};
use passflow::{Gpu, Result, bytemuck};

use crate::assert_near;
use crate::devices;
use crate::endurance::bits;
use crate::pond::Pond;

const BAR: &str = "gravity = [0, 0, 0]\n[soft_body.bar]\nshape.box = [1, 0.2, 0.2]\nresolution = 6\nviscosity = 0.02\n";

fn sides(pond: &mut Pond, name: &str) -> Result<Vec3> {
    let points = pond.positions(name)?;
    Ok(points.iter().fold(Vec3::MIN, |it, &at| it.max(at))
        - points.iter().fold(Vec3::MAX, |it, &at| it.min(at)))
}

#[test]
fn a_muscle_shortens_by_its_contraction_keeps_its_volume_and_is_resumed() -> Result<()> {
    let text = format!(
        "{BAR}muscles = [{{ name = 'all', min = [-1, -1, -1], max = [1, 1, 1], direction = [2, 0, 0] }}]\n\
        controls.all.keyframes = [[0, 0], [0.1, 0.1]]"
    );
    let mut pond = Pond::on(Gpu::open()?, &text)?;
    pond.run(30)?;
    assert_near(sides(&mut pond, "bar")?.x, 0.9, 0.002);
    let kernels = pond.gpu.kernel_count();
    pond.world.set_parameter(&mut pond.gpu, "bar", "all", &[0.3])?;
    pond.run(2)?;

    let (gpu, scene) = (&mut pond.gpu, Scene::parse(&text, &[])?);
    let checkpoint = pond.world.checkpoint(gpu)?;
    let mut resumed = World::new(gpu, &scene)?.resume(gpu, &checkpoint)?;
    (0..30).try_for_each(|_| resumed.step(gpu).and(pond.world.step(gpu)))?;
    assert!(bits(gpu, &resumed)? == bits(gpu, &pond.world)? && gpu.kernel_count() == kernels);
    assert_near(sides(&mut pond, "bar")?.x, 0.7, 0.002);
    assert_near(pond.get("bar.volume"), 0.04, 0.002);
    Ok(())
}

#[test]
fn a_body_takes_the_rest_shape_that_it_is_given() -> Result<()> {
    let mut pond = Pond::new(&format!("{BAR}morphs = true"))?;
    let bend =
        |at: Vec3| (1.0 + at.y) * Vec3::new(at.x.sin(), at.x.cos(), 0.0) + 1.2 * at.z * Vec3::Z;
    let bent = Vec::from_iter(pond.positions("bar")?.into_iter().map(bend));
    pond.world.set_parameter(&mut pond.gpu, "bar", "rest_shape", bytemuck::cast_slice(&bent))?;
    pond.run(60)?;
    let now = pond.positions("bar")?;
    for (a, b) in (0..now.len()).zip((0..now.len()).rev()) {
        assert!((now[a].distance(now[b]) - bent[a].distance(bent[b])).abs() < 2e-3);
    }
    let flat = Vec::from_iter(bent.iter().map(|it| it.with_z(0.0)));
    let error =
        pond.world.set_parameter(&mut pond.gpu, "bar", "rest_shape", bytemuck::cast_slice(&flat));
    assert!(error.unwrap_err().to_string().contains("is flat"));
    Ok(())
}

#[test]
fn a_worm_crawls_against_its_wave() -> Result<()> {
    let mut pond = Pond::new(Scene::built_in("worm", &[])?.text())?;
    pond.run(120)?;
    let centre = pond.middle("worm")?;
    assert!(centre.x > 0.025 && centre.z.abs() < 0.005, "{centre}");
    Ok(())
}

#[test]
fn a_balloon_swells_to_the_radius_of_laplaces_law() -> Result<()> {
    for method in ["fem", "xpbd"] {
        let mut pond = Pond::new(&format!(
            "gravity = [0, 0, 0]\n[cloth.skin]\nmethod = '{method}'\nshape.sphere = 0.1\nresolution = 10\nweft = 200\nwarp = 200\nshear = 100\n\
             area_density = 2\ndamping = 20\nself_collision = false\npressure = 0\ncontrols.pressure.keyframes = [[0, 0], [0.2, 600]]"
        ))?;
        pond.run(30)?;
        // The tension k (λ − 1) is for each width at rest, and bears p r λ² / 2.
        let load = 600.0 * 0.1 / (2.0 * 200.0_f32);
        let stretch = (1.0 - (1.0 - 4.0 * load).sqrt()) / (2.0 * load);
        pond.positions("skin")?
            .iter()
            .for_each(|at| assert_near(at.length(), 0.1 * stretch, 0.025));
    }
    Ok(())
}

#[test]
fn a_pressure_in_a_cavity_swells_the_solid_by_the_reciprocal_theorem() -> Result<()> {
    let whole = TetMesh::from_shape(Shape::Box(Vec3::splat(0.3)), 4)?;
    let is_wall = |tet: &&[u32; 4]| {
        tet.iter().any(|&at| whole.vertices()[at as usize].abs().max_element() > 0.1)
    };
    let hollow = TetMesh::new(
        whole.vertices().into(),
        whole.tets().iter().filter(is_wall).copied().collect(),
    )?;
    let settings = SoftBodySettings::default().poisson_ratio(0.0).viscosity(0.02).pressure(2e4);
    let mut gpu = devices::open()?;
    let mut builder = World::builder(&mut gpu).gravity(Vec3::ZERO);
    let refused = builder.add("solid", |store, it| SoftBody::new(store, &whole, &settings, it));
    assert!(refused.unwrap_err().to_string().contains("no closed cavity"));
    builder.add("hollow", |store, it| SoftBody::new(store, &hollow, &settings, it))?;
    let mut world = builder.build()?;
    (0..20).try_for_each(|_| world.step(&mut gpu))?;
    let volume = world.metrics().find(|it| it.0 == "hollow.volume").unwrap().1;
    // Whatever its shape, the solid gains the cavity's volume times the pressure over the bulk modulus.
    assert_near(volume - hollow.volume(), 1e-3 * 2e4 / (1e6 / 3.0), 0.05);
    Ok(())
}

#[test]
fn a_scenes_own_constraint_follows_a_control_and_then_a_host() -> Result<()> {
    let file = tempfile::Builder::new().suffix(".glsl").tempfile().unwrap();
    let code = "const float TOP = 2 * half_top;\nvec3 constrain(Particle it) { return vec3(it.position.x, min(height, TOP), it.position.z); }";
    std::fs::write(&file, code).unwrap();
    let mut pond = Pond::new(&format!(
        "[cloth.mat]\nshape.sheet = [1, 1]\nresolution = 3\nself_collision = false\n\
         constraints = [{{ file = {:?}, parameters = {{ height = 0, half_top = 0.5 }} }}]\n\
         controls.height = {{ keyframes = [[0, 0], [0.1, 0.06], [0.2, 0]], loop = true, delay = 0.05 }}",
        file.path()
    ))?;
    pond.run(18)?;
    assert_near(pond.middle("mat")?.y, 0.03, 1e-3);
    pond.world.set_parameter(&mut pond.gpu, "mat", "height", &[0.04])?;
    pond.run(2)?;
    assert_near(pond.middle("mat")?.y, 0.04, 1e-3);
    Ok(())
}

#[test]
fn what_cannot_be_actuated_is_refused_with_its_cause() {
    let muscle = "muscles = [{ name = 'a', min = [-1, -1, -1], max = [1, 1, 1] }]\n";
    for (text, cause) in [
        (format!("{BAR}controls.tail.keyframes = [[0, 1]]"), "no parameter `tail`"),
        (format!("{BAR}{muscle}controls.a.keyframes = [[0, 0], [9, 1]]"), "from -4 to 0.9"),
        (format!("{BAR}{muscle}controls.a.keyframes = [[1, 0], [0, 0.1]]"), "in order of time"),
        (
            format!(
                "{BAR}{muscle}cuts = [{{ time = 1, position = [0, 0, 0], normal = [1, 0, 0] }}]"
            ),
            "cannot be cut",
        ),
        (
            format!("[soft_body.a]\nshape.sphere = 1\nmethod = 'xpbd'\n{muscle}"),
            "needs the method `newton`",
        ),
        ("[cloth.a]\nshape.sheet = [1, 1]\npressure = 1".into(), "pin its open edges"),
    ] {
        let error = Pond::new(&text).err().unwrap().to_string();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn a_pressure_swells_a_thin_hollow_ball_as_lame_says() -> Result<()> {
    let [outer, inner] = [0.0515, 0.0485].map(|it| TriangleMesh::from_shape(Shape::Sphere(it), 12));
    let (outer, inner) = (outer?, inner?);
    let count = outer.vertices().len() as u32;
    let turned = inner.triangles().iter().map(|&[a, b, c]| [a, c, b].map(|it| it + count));
    let ball = TriangleMesh::new(
        [outer.vertices(), inner.vertices()].concat(),
        outer.triangles().iter().copied().chain(turned).collect(),
    )?;
    let settings = SoftBodySettings::default().poisson_ratio(0.3).viscosity(0.005).pressure(1e3);
    let gpu = &mut devices::open()?;
    let mut builder = World::builder(gpu).gravity(Vec3::ZERO);
    builder.add("it", |store, it| SoftBody::from_surface(store, &ball, Some(7), &settings, it))?;
    let mut world = builder.build()?;
    (0..3).try_for_each(|_| world.step(gpu))?;
    let radii = world.positions(gpu, "it")?.into_iter().take(count as usize).map(Vec3::length);
    let share = 0.0485_f32.powi(3) / (0.0515_f32.powi(3) - 0.0485_f32.powi(3));
    assert_near(
        radii.sum::<f32>() / count as f32 - 0.0515,
        1.5 * 0.7 * 1e-3 * share * 0.0515,
        0.08,
    );
    Ok(())
}
