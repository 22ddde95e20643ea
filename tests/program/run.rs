//! `passflow run` and the files that it writes.

use std::collections::HashMap;

use vtkio::model::{Attribute, DataSet, Piece};

use crate::{Folder, expect};

/// The points, the velocities and the number of cells, by a reader that we did not write.
pub fn read_vtu(folder: &Folder, name: &str) -> (Vec<f32>, Vec<f32>, usize) {
    let DataSet::UnstructuredGrid { mut pieces, .. } =
        vtkio::Vtk::import(folder.path(name)).unwrap().data
    else {
        panic!("{name} is not a grid");
    };
    let Piece::Inline(mut piece) = pieces.remove(0) else { panic!("{name} has no piece") };
    let Attribute::DataArray(velocity) = piece.data.point.remove(0) else { panic!("no velocity") };
    assert_eq!(velocity.name, "velocity");
    (piece.points.into_vec().unwrap(), velocity.data.into_vec().unwrap(), piece.cells.types.len())
}

/// The cells of each row that are not empty.
pub fn metrics(folder: &Folder, name: &str) -> Vec<HashMap<String, f64>> {
    let filled = |row: csv::Result<HashMap<String, Option<f64>>>| {
        row.unwrap().into_iter().filter_map(|(name, value)| Some((name, value?))).collect()
    };
    csv::Reader::from_path(folder.path(name)).unwrap().deserialize().map(filled).collect()
}

#[test]
fn a_run_writes_frames_metrics_and_its_record() {
    let folder = Folder::new();
    let (printed, said) = folder.expect(0, "run scene.toml --every 2 --set fps=10 --frames 3");
    assert!(printed.is_empty() && said.contains("device: "), "{said}");
    assert_eq!(
        folder.list("out/scene"),
        ["cube", "cube.pvd", "floor", "floor.pvd", "metrics.csv", "run.json"]
    );
    assert_eq!(
        folder.list("out/scene/cube"),
        ["cube_00000.vtu", "cube_00002.vtu", "cube_00003.vtu"]
    );
    assert!(folder.read("out/scene/cube.pvd").ends_with(
        "timestep=\"0.3\" file=\"cube/cube_00003.vtu\"/>\n  </Collection>\n</VTKFile>\n"
    ));

    // A free body falls g t² / 2, and g h² / 2 more in its first step, which is implicit Euler's.
    let (points, velocities, cells) = read_vtu(&folder, "out/scene/cube/cube_00003.vtu");
    assert_eq!((points.len(), cells), (81, 48));
    assert!(
        (points[1] - (1.5 - 0.0981 * 5.0)).abs() < 1e-4 && (velocities[1] + 2.943).abs() < 1e-3
    );

    let rows = metrics(&folder, "out/scene/metrics.csv");
    assert!(
        folder
            .read("out/scene/metrics.csv")
            .starts_with("frame,time,step_ms,dispatches,barriers,waits,energy,cube.")
    );
    assert_eq!((rows.len(), rows[3]["time"], rows[0]["cube.iterations"]), (4, 0.3, 0.0));
    assert!(
        (rows[0]["cube.energy"] - 19_620.0).abs() < 1.0
            && (rows[3]["cube.volume"] - 1.0).abs() < 1e-4
    );
    assert!(rows[3]["dispatches"] > 0.0 && rows[3]["step_ms"] > 0.0);

    let record = folder.json("out/scene/run.json");
    assert!(
        record["status"] == "done" && record["frames_done"] == 3 && record["scene"]["fps"] == 10.0
    );
    assert_eq!(record["scene"]["soft_body"]["cube"]["method"], "newton");
    assert_eq!(said.contains("software device"), record["device_kind"] == "software");
}

#[test]
fn a_mesh_is_found_beside_its_scene_or_runs_alone() {
    let folder = Folder::new();
    folder.write("my files/tet.node", "5 3 0 0\n1 0 0 0\n2 2 0 0\n3 0 2 0\n4 0 0 2\n5 9 9 9\n");
    folder.write("my files/tet.ele", "1 4 0\n1 1 2 3 4\n");
    folder.write(
        "my files/a.toml",
        "\u{feff}frames = 1\r\n[soft_body.'a,&b']\r\nmesh = 'tet.node'\r\n",
    );
    let (_, said) = expect(0, folder.command("run --out a").arg("my files/a.toml"));
    assert!(said.contains("1 nodes that no tetrahedron uses"), "{said}");
    assert_eq!(read_vtu(&folder, "a/a,&b/a,&b_00000.vtu").0[3..6], [2.0, 0.0, 0.0]);
    assert!(folder.read("a/a,&b.pvd").contains("a,&amp;b/"));
    assert!(metrics(&folder, "a/metrics.csv")[1].contains_key("a,&b.energy"));

    expect(0, folder.command("run --frames 1 --format none").arg("my files/tet.ele"));
    assert_eq!(folder.list("out/tet"), ["metrics.csv", "run.json"]);
    let (_, said) = folder.expect(2, "run scene.toml --set soft_body.cube.mesh=absent.msh");
    assert!(said.contains("absent.msh: cannot be read"), "{said}");
}

#[test]
fn an_earlier_run_is_replaced_only_by_force_and_the_users_files_stay() {
    let folder = Folder::new();
    folder.expect(0, "run scene.toml --out a");
    folder.write("a/cube/notes.txt", "mine");
    assert!(folder.expect(2, "run scene.toml --out a").1.contains("--force"));
    folder.expect(2, "run scene.toml --out a --force --set soft_body.cube.resolution=0");
    assert_eq!(folder.list("a/cube").len(), 7);
    folder.expect(0, "run scene.toml --out a --force --frames 0");
    assert_eq!(folder.list("a/cube"), ["cube_00000.vtu", "notes.txt"]);
}

#[test]
fn a_non_finite_state_ends_the_run_and_keeps_its_frames() {
    let folder = Folder::new();
    let wild = "soft_body.cube.pins=[{vertices=[0],keyframes=[{time=0.04},{time=0.05,position=[1e30,0,0]}]}]";
    let (_, said) = folder.expect(3, &format!("run scene.toml --out a --set {wild}"));
    assert!(said.contains("`cube` is not finite in frame 3"), "{said}");
    assert_eq!((folder.list("a/cube").len(), metrics(&folder, "a/metrics.csv").len()), (3, 3));
    assert!(read_vtu(&folder, "a/cube/cube_00002.vtu").0.iter().all(|x| x.is_finite()));
    assert_eq!(folder.json("a/run.json")["status"], "failed");
}

#[test]
fn bad_usage_and_unwritable_output_have_their_statuses() {
    let folder = Folder::new();
    for arguments in
        ["run absent.toml", "run --every 0", "run --format stl", "run --set fps", "walk"]
    {
        folder.expect(2, arguments);
    }
    assert!(folder.expect(5, "run scene.toml --out scene.toml/a").1.contains("cannot be written"));
}

#[test]
fn rigid_bodies_write_their_poses_and_warn_of_a_bad_start() {
    let folder = Folder::new();
    let corners = "v 1 0 0\nv 2 0 0\nv 1 1 0\nv 1 0 1\n";
    folder.write("wedge.obj", &format!("{corners}f 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n"));
    let scene = "frames = 3\ncamera = { size = [64, 48], colour_by = 'stack_height' }\n\
        [collider.floor]\nshape = { plane = [0, 1, 0] }\n\
        [rigid.wedge]\nmesh = 'wedge.obj'\npositions = [[0, 0, 0], [3, -0.1, 0]]";
    folder.write("scene.toml", scene);
    let (_, messages) =
        folder.expect(0, "run scene.toml --out a --every 2 --format vtu,png --checkpoint-every 9");
    assert!(messages.contains("warning: wedge: 1 of its bodies started overlapping"), "{messages}");
    let poses = folder.read("a/wedge_poses.csv");
    let rows: Vec<_> = poses.lines().collect();
    assert_eq!(rows[..2], ["frame,body,x,y,z,qx,qy,qz,qw", "0,0,0,0,0,0,0,0,1"]);
    assert!(rows.len() == 7 && rows[6].starts_with("3,1,"));
    assert!(folder.read("a/wedge/wedge_00003.vtu").contains("stack_height"));
    let (_, resumed) = folder.expect(0, "run scene.toml --out a --resume");
    assert!(
        resumed.contains("after frame 3") && resumed.contains("started overlapping"),
        "{resumed}"
    );
    assert_eq!(folder.read("a/wedge_poses.csv"), poses);

    folder.write("scene.toml", super::SCENE);
    folder.expect(0, "run scene.toml --out a --frames 0 --force");
    assert!(!folder.path("a/wedge_poses.csv").exists());
}
