//! Robots from URDF, against the closed forms of a two-link arm.

use std::path::Path;

use passflow::glam::{DMat2, DVec2, Vec3};
use passflow::scene::Scene;
use passflow::{Pose, Result};
use tempfile::TempDir;

use crate::assert_near;
use crate::yard::{FLOOR, G, Yard};

/// Two links of 0.5 m along x, on hinges about -y. A tool is fixed to the end, and a pointer mimics the elbow.
const ARM: &str = r#"<?xml version="1.0"?>
<robot name="arm">
  <link name="base"><collision><geometry><box size="0.1 0.1 0.1"/></geometry></collision></link>
  <link name="upper">
    <inertial><origin xyz="0.25 0 0"/><mass value="2"/>
      <inertia ixx="0.001" ixy="0" ixz="0" iyy="0.04" iyz="0" izz="0.04"/></inertial>
    <visual><geometry><mesh filename="package://parts/meshes/upper.dae"/></geometry></visual>
    <collision><geometry><mesh filename="package://parts/meshes/wedge.obj" scale="0.5 0.05 0.05"/></geometry></collision>
  </link>
  <link name="lower">
    <inertial><origin xyz="0.25 0 0" rpy="0 0 1.5707963"/><mass value="1"/>
      <inertia ixx="0.02" ixy="0" ixz="0" iyy="0.001" iyz="0" izz="0.02"/></inertial>
    <collision><origin xyz="0.25 0 0" rpy="0 1.5707963 0"/><geometry><cylinder radius="0.02" length="0.5"/></geometry></collision>
  </link>
  <link name="tool"><inertial><mass value="1"/><inertia ixx="0" ixy="0" ixz="0" iyy="0" iyz="0" izz="0"/></inertial></link>
  <link name="pointer"/>
  <joint name="shoulder" type="continuous"><parent link="base"/><child link="upper"/><axis xyz="0 -1 0"/></joint>
  <joint name="elbow" type="revolute"><parent link="upper"/><child link="lower"/><origin xyz="0.5 0 0"/>
    <axis xyz="0 -1 0"/><limit lower="-3" upper="3" effort="50" velocity="100"/></joint>
  <joint name="flange" type="fixed"><parent link="lower"/><child link="tool"/><origin xyz="0.5 0 0"/></joint>
  <joint name="dial" type="continuous"><parent link="base"/><child link="pointer"/><axis xyz="0 0 1"/>
    <mimic joint="elbow" multiplier="-2" offset="0.1"/></joint>
</robot>"#;

const WEDGE: &str = "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n";

/// The package `parts`, with this `urdf`.
fn package(urdf: &str) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (file, text) in [("parts/urdf/arm.urdf", urdf), ("parts/meshes/wedge.obj", WEDGE)] {
        let path = folder.path().join(file);
        std::fs::create_dir_all(path.parent().unwrap())
            .and_then(|()| std::fs::write(path, text))
            .unwrap();
    }
    folder
}

fn robot(folder: &Path, keys: &str) -> Result<Yard> {
    let path = folder.join("scene.toml");
    std::fs::write(&path, format!("[robot.arm]\nurdf = 'parts/urdf/arm.urdf'\n{keys}")).unwrap();
    Yard::of(Scene::load(path, &[])?)
}

/// The torques of gravity at these `angles`. The lower link and the tool have a first moment of 0.75 kg·m.
fn weights(angles: DVec2) -> DVec2 {
    let lower = 0.75 * G * angles.element_sum().cos();
    DVec2::new(1.5 * G * angles.x.cos() + lower, lower)
}

/// From Lagrange's equations.
fn accelerations(angles: DVec2, rates: DVec2) -> DVec2 {
    let (upper, lower, (sin, cos)) = (0.04 + 0.125 + 0.5, 0.02 + 0.0625 + 0.25, angles.y.sin_cos());
    let mixed = lower + 0.375 * cos;
    let masses = DMat2::from_cols_array(&[upper + 2.0 * mixed - lower, mixed, mixed, lower]);
    let turning = 0.375 * sin * DVec2::new(-rates.y * (2.0 * rates.x + rates.y), rates.x.powi(2));
    masses.inverse() * (-turning - weights(angles))
}

#[test]
fn a_limp_arm_falls_as_lagrange_says_and_its_mimic_follows() -> Result<()> {
    let mut yard =
        robot(package(ARM).path(), "hold = false\npose = { shoulder = 20, elbow = 40 }")?;
    assert!(yard.world.joint_names().eq(["arm.shoulder", "arm.elbow", "arm.dial"]));
    let (mut angles, mut rates) = (DVec2::new(20.0, 40.0).map(f64::to_radians), DVec2::ZERO);
    for _ in 0..30 {
        for _ in 0..1000 {
            rates += accelerations(angles, rates) / 6e4;
            angles += rates / 6e4;
        }
        yard.run(1)?;
        let found = Vec::from_iter(
            yard.world.joints(&mut yard.gpu)?.iter().map(|it| f64::from(it.position)),
        );
        assert!(DVec2::from_slice(&found).abs_diff_eq(angles, 0.005), "{found:?} {angles}");
        assert!((found[2] - 0.1 + 2.0 * found[1]).abs() < 1e-3, "{found:?}");
    }
    Ok(())
}

#[test]
fn a_held_arm_reports_its_weight_and_what_hangs_from_it() -> Result<()> {
    let folder = package(ARM);
    let mut yard = robot(folder.path(), "pose = { shoulder = 20, elbow = 40 }")?;
    yard.run(5)?;
    let expected = weights(DVec2::new(20.0, 40.0).map(f64::to_radians));
    assert_near(yard.joint("arm.shoulder")?.effort, expected.x, 1e-3);
    assert_near(yard.joint("arm.elbow")?.effort, expected.y, 1e-3);
    assert!(yard.world.notes().concat().contains("drawn as they collide"));

    let load = "[rigid.load]\nshape.sphere = 0.05\nmass = 3\nposition = [1, -0.3, 0]\n\
        [joint.hook]\nkind = 'ball'\nbodies = ['arm.tool', 'load']\nanchor = [1, 0, 0]";
    let mut yard = robot(folder.path(), load)?;
    yard.run(5)?;
    assert_near(yard.joint("arm.shoulder")?.effort, weights(DVec2::ZERO).x + 3.0 * G, 1e-3);
    Ok(())
}

#[test]
fn a_free_robot_lands_on_its_collision_shapes() -> Result<()> {
    let keys = format!("fixed_base = false\nposition = [0, 0.1, 0]\n{FLOOR}");
    let mut yard = robot(package(ARM).path(), &keys)?;
    yard.run(90)?;
    // Its base has no mass in the file, and so weighs 1 kg.
    assert_near(yard.get("floor.force_y"), -5.0 * G, 0.01);
    assert!(yard.poses("arm")?[0].position.abs_diff_eq(Vec3::Y * 0.05, 0.003));
    Ok(())
}

#[test]
fn a_free_robot_is_placed_and_thrown_as_a_whole() -> Result<()> {
    let folder = package(ARM);
    let mut yard = robot(folder.path(), "fixed_base = false\npose.elbow = 40")?;
    let pose = Pose::from_degrees(Vec3::new(3.0, 2.0, 1.0), Vec3::new(10.0, 70.0, 130.0));
    yard.world.set_pose(&mut yard.gpu, "arm", pose)?;
    yard.world.set_velocity(
        &mut yard.gpu,
        "arm",
        Vec3::new(2.0, G as f32 / 4.0, 0.0),
        Vec3::ZERO,
    )?;
    let end = yard.track("arm", 30)?[30];
    assert!(end.position.distance(pose.position + Vec3::X) < 1e-3, "{end:?}");
    assert_near(end.rotation.dot(pose.rotation), 1.0, 1e-6);
    assert_near(yard.joint("arm.elbow")?.position.to_degrees(), 40.0, 1e-4);

    let Yard { gpu, world, .. } = &mut robot(folder.path(), "")?;
    assert!(world.set_pose(gpu, "arm", pose).unwrap_err().to_string().contains("fixed base"));
    Ok(())
}

#[test]
fn links_pass_through_each_other_unless_asked() -> Result<()> {
    let folder = package(&ARM.replace("\"-3\" upper=\"3\"", "\"-9\" upper=\"9\""));
    let fold = |collides: bool| -> Result<f32> {
        let keys =
            format!("pose.elbow = 150\nself_collision = {collides}\nmotors.elbow.velocity = 90");
        Ok(robot(folder.path(), &keys)?.course("arm.elbow", 40)?[40].to_degrees())
    };
    assert_near(fold(false)?, 210.0, 0.01);
    assert_near(fold(true)?, 171.5, 0.01);
    Ok(())
}

#[test]
fn a_faulty_file_gets_a_message_that_names_the_cause() {
    for (from, to, expected) in [
        ("wedge.obj", "gone.obj", ["`upper`", "gone.obj"]),
        ("parts/meshes/wedge", "other/wedge", ["`upper`", "packages"]),
        ("iyy=\"0.001\"", "iyy=\"0.1\"", ["`lower`", "inertia is impossible"]),
        ("mass value=\"2\"", "mass value=\"-2\"", ["`upper`", "mass"]),
        (
            "<link name=\"pointer\"/>",
            "<xacro:include filename=\"a\"/>",
            ["xacro file", "> robot.urdf"],
        ),
        ("child link=\"tool\"", "child link=\"tol\"", ["`flange`", "did you mean `tool`"]),
        ("child link=\"tool\"", "child link=\"lower\"", ["`lower`", "two joints"]),
        ("mimic joint=\"elbow\"", "mimic joint=\"dial\"", ["`dial`", "mimics itself"]),
        ("</inertial></link>", "</link>", ["arm.urdf", "line 15"]),
    ] {
        let error = robot(package(&ARM.replace(from, to)).path(), "").err().unwrap().to_string();
        println!("{error}");
        assert!(expected.iter().all(|it| error.contains(it)), "{error}");
    }
}
