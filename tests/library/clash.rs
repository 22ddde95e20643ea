//! Scenes whose bodies collide, and the experiments that both the quick and the long checks run.

#![allow(dead_code)]

use std::fmt::Write;
use std::path::{Path, PathBuf};

use passflow::glam::{DVec3, Vec2, Vec3};
use passflow::mesh::{Shape, TetMesh, TriangleMesh};
use passflow::scene::{Scene, World};
use passflow::{Gpu, Result};

use crate::devices;
use crate::reference::crossings::crossings;

pub const FLOOR: &str = "[collider.floor]\nshape = { plane = [0, 1, 0] }\n";
pub const WEIGHTLESS: &str = "gravity = [0, 0, 0]\n";

/// A body's kind, its keys, and a mesh with its triangles.
pub struct Part(pub &'static str, pub String, pub TriangleMesh);

/// Cloth with these sides, `resolution` and further `keys`.
pub fn sheet([x, z]: [f32; 2], resolution: usize, keys: &str) -> Part {
    let mesh = TriangleMesh::from_shape(Shape::Sheet(Vec2::new(x, z)), resolution).unwrap();
    Part(
        "cloth",
        format!("shape = {{ sheet = [{x}, {z}] }}\nresolution = {resolution}\n{keys}"),
        mesh,
    )
}

/// A world whose bodies are named by their indices.
pub struct Clash {
    pub gpu: Gpu,
    pub world: World,
    scene: Scene,
    meshes: Vec<TriangleMesh>,
    /// Of all the bodies, in J.
    pub peak_kinetic_energy: f64,
}

impl Clash {
    /// The scene starts with the text of `top`.
    pub fn new(top: &str, parts: impl IntoIterator<Item = Part>) -> Result<Self> {
        let (mut text, mut meshes, mut gpu) = (top.to_owned(), Vec::new(), devices::open()?);
        for (index, Part(kind, keys, mesh)) in parts.into_iter().enumerate() {
            writeln!(text, "[{kind}.{index}]\n{keys}").unwrap();
            meshes.push(mesh);
        }
        let scene = Scene::parse(&text, &[])?;
        Ok(Self {
            world: World::new(&mut gpu, &scene)?,
            gpu,
            scene,
            meshes,
            peak_kinetic_energy: 0.0,
        })
    }

    pub fn positions(&mut self, body: usize) -> Result<Vec<DVec3>> {
        Ok(self
            .world
            .positions(&mut self.gpu, &body.to_string())?
            .iter()
            .map(|at| at.as_dvec3())
            .collect())
    }

    /// A sheet's centre of mass.
    pub fn centre(&mut self, body: usize) -> Result<DVec3> {
        let (positions, mesh) = (self.positions(body)?, &self.meshes[body]);
        let corners = mesh.triangles().as_flattened();
        Ok(corners.iter().map(|&at| positions[at as usize]).sum::<DVec3>() / corners.len() as f64)
    }

    /// The sum of a quantity over the bodies.
    pub fn total(&self, quantity: &str) -> f64 {
        let is_it = |name: &str| name.split_once('.').is_some_and(|(_, own)| own == quantity);
        let values = self.world.metrics().filter(|(name, _)| is_it(name)).map(|(_, value)| value);
        values.reduce(|sum, value| sum + value).expect(quantity)
    }

    pub fn crossings(&mut self) -> Result<usize> {
        let (mut points, mut triangles) = (Vec::new(), Vec::new());
        for body in 0..self.meshes.len() {
            let first = points.len() as u32;
            triangles
                .extend(self.meshes[body].triangles().iter().map(|it| it.map(|at| first + at)));
            points.extend(self.positions(body)?);
        }
        Ok(crossings(&points, &triangles))
    }

    /// Runs some frames, none of which may have a crossing.
    pub fn run(&mut self, frames: usize) -> Result<()> {
        for _ in 0..frames {
            self.world.step(&mut self.gpu)?;
            self.peak_kinetic_energy = self.peak_kinetic_energy.max(self.total("kinetic_energy"));
            if self.world.frame().is_multiple_of(20) {
                eprint!("{} ", self.world.frame());
            }
            assert_eq!(
                self.crossings()?,
                0,
                "frame {} of\n{}",
                self.world.frame(),
                self.scene.text()
            );
        }
        Ok(())
    }

    /// The time at which its crossings are gone. They must then stay away for a while.
    pub fn untangle(&mut self) -> Result<f64> {
        assert!(self.crossings()? > 0);
        let mut free_since = 0.0;
        while self.world.time() < free_since + 0.1 {
            self.world.step(&mut self.gpu)?;
            if self.crossings()? > 0 {
                free_since = self.world.time();
                assert!(free_since < 2.0, "still crossed:\n{}", self.scene.text());
            }
        }
        Ok(free_since)
    }

    /// Saves a picture of it in the folder that `PASSFLOW_PICTURES` names, if it names one.
    pub fn picture(&mut self, name: &str) -> Result<()> {
        crate::portrait::save(&mut self.gpu, &self.scene, &self.world, name)
    }
}

pub fn block(kind: &'static str, sides: [f32; 3], keys: &str) -> Result<Part> {
    let shape = Shape::Box(sides.into());
    let mesh = if kind == "soft_body" {
        // Only its triangles matter, and those must number the vertices as the tets do.
        let tets = TetMesh::from_shape(shape, 3)?;
        let inner = (0..tets.vertices().len() as u32)
            .filter(|it| !tets.boundary().as_flattened().contains(it));
        assert_eq!(inner.count(), 0);
        TriangleMesh::new(tets.vertices().to_vec(), tets.boundary())?
    } else {
        TriangleMesh::from_shape(shape, 3)?
    };
    Ok(Part(kind, format!("shape = {{ box = {sides:?} }}\nresolution = 3\n{keys}"), mesh))
}

/// A small block on a large one. Each is a kind and its keys.
pub fn assert_rests([lower, upper]: [(&'static str, &str); 2]) -> Result<()> {
    let parts = [
        block(lower.0, [0.3, 0.1, 0.3], &format!("position = [0, 0.05, 0]\n{}", lower.1))?,
        block(
            upper.0,
            [0.2, 0.08, 0.2],
            &format!("position = [0.01, 0.16, 0]\nrotation = [0, 20, 0]\n{}", upper.1),
        )?,
    ];
    let mut stack = Clash::new(FLOOR, parts)?;
    stack.run(90)?;
    let (calm, centre) =
        (stack.total("kinetic_energy") / stack.peak_kinetic_energy, stack.centre(1)?);
    assert!(
        calm < 1e-3 && centre.distance(DVec3::new(0.01, 0.14, 0.0)) < 0.01,
        "{calm} {centre} {lower:?} {upper:?}"
    );
    Ok(())
}

/// A square sheet with this `side`, a tenth of that over the floor and nearly edge first.
pub fn heap(side: f32, resolution: usize, keys: &str) -> Result<Clash> {
    let keys = format!("rotation = [88, 0, 3]\nposition = [0, {}, 0]\n{keys}", 0.6 * side);
    Clash::new(FLOOR, [sheet([side; 2], resolution, &keys)])
}

/// Turns one end of a sheet by so many `turns`, at one a second. Returns the turns that the sheet's
/// two edges then make about each other.
pub fn twist(width: f32, resolution: usize, turns: f32, keys: &str) -> Result<(Clash, f64)> {
    let keys = format!(
        "pins = [{{ min = [-1, -1, -1], max = [-0.499, 1, 1] }}, {{ min = [0.499, -1, -1], max = [1, 1, 1], \
         keyframes = [{{ time = 0 }}, {{ time = {turns}, rotation = [{}, 0, 0] }}] }}]\n{keys}",
        360.0 * turns
    );
    let mut clash = Clash::new("", [sheet([1.0, width], resolution, &keys)])?;
    clash.run((60.0 * turns) as usize + 2)?;
    let positions = clash.positions(0)?;
    let closed = |row: &[DVec3], side: f64| -> Vec<_> {
        let far = [
            DVec3::new(3.0, 0.0, 3.0 * side),
            DVec3::new(0.0, 0.0, 9.0 * side),
            DVec3::new(-3.0, 0.0, 3.0 * side),
        ];
        row.iter().copied().chain(far).collect()
    };
    let edges = [
        closed(&positions[..resolution], -1.0),
        closed(&positions[positions.len() - resolution..], 1.0),
    ];
    Ok((clash, linking_number(&edges).abs()))
}

/// How often one closed line goes round the other, from where they cross when seen from above.
fn linking_number([first, second]: &[Vec<DVec3>; 2]) -> f64 {
    let segments = |line: &Vec<DVec3>| -> Vec<_> {
        (0..line.len()).map(|at| (line[at], line[(at + 1) % line.len()] - line[at])).collect()
    };
    let (view, others) = (DVec3::new(0.013, 1.0, 0.017), segments(second));
    let sign = |(from, along): (DVec3, DVec3), &(other, across): &(DVec3, DVec3)| {
        let area = along.cross(across).dot(view);
        let shares = [across, along].map(|it| (other - from).cross(it).dot(view) / area);
        let meets = shares.iter().all(|share| (0.0..1.0).contains(share));
        if meets { along.cross(across).dot(from - other).signum() / 2.0 } else { 0.0 }
    };
    segments(first)
        .into_iter()
        .map(|own| others.iter().map(|other| sign(own, other)).sum::<f64>())
        .sum()
}

/// A sheet hits a resting one like it at 20 m/s. Returns the struck sheet's share of the momentum,
/// and how far the total is off, as a share.
pub fn strike(resolution: usize, frames: usize, keys: &str) -> Result<(Clash, [f64; 2])> {
    let flying = format!(
        "position = [0.05, 0.5, 0]\nrotation = [10, 25, 5]\nvelocity = [0, -20, 0]\n{keys}"
    );
    let mut clash =
        Clash::new(WEIGHTLESS, [keys, &flying].map(|keys| sheet([1.0; 2], resolution, keys)))?;
    clash.run(frames - 1)?;
    let before = [clash.centre(0)?, clash.centre(1)?];
    clash.run(1)?;
    let (struck, striking) =
        ((clash.centre(0)? - before[0]) * 3.0, (clash.centre(1)? - before[1]) * 3.0);
    Ok((clash, [-struck.y, (struck + striking).distance(DVec3::NEG_Y)]))
}

/// How far cloth slides in its second half second on pinned cloth, which is tilted `beyond` the angle
/// of friction by so many degrees. Also returns how far Coulomb's law says.
pub fn slide(resolution: usize, beyond: f32, keys: &str) -> Result<[f64; 2]> {
    let angle = 0.5_f32.atan() + beyond.to_radians();
    let (sin, cos) = angle.sin_cos();
    let tilt = format!("thickness = 0.004\n{keys}\nrotation = [0, 0, {}]", angle.to_degrees());
    let slope = format!("{tilt}\npins = [{{ min = [-1, -1, -1], max = [1, 1, 1] }}]");
    let rider = format!(
        "{tilt}\nposition = [{}, {}, 0.007]",
        0.25 * cos - 0.004 * sin,
        0.25 * sin + 0.004 * cos
    );
    let mut clash = Clash::new(
        "",
        [sheet([1.0, 0.5], resolution, &slope), sheet([0.3; 2], resolution * 2 / 5, &rider)],
    )?;
    clash.run(30)?;
    let start = clash.centre(1)?;
    clash.run(30)?;
    Ok([clash.centre(1)?.distance(start), f64::from(9.81 * (sin - 0.5 * cos).max(0.0)) * 0.375])
}

/// Two sheets that start through each other, in several ways.
pub fn crossed_sheets(side: f32, resolution: usize, keys: &str) -> Vec<(&'static str, [Part; 2])> {
    let pair = |width: f32, pose: &str| {
        [
            sheet([side; 2], resolution, keys),
            sheet([width * side, side], resolution, &format!("{pose}\n{keys}")),
        ]
    };
    vec![
        ("square", pair(1.0, "rotation = [90, 0, 0]")),
        ("shallow", pair(1.0, "rotation = [12, 20, 3]")),
        (
            "pierced",
            pair(0.5, &format!("rotation = [70, 10, 0]\nposition = [0, {}, 0]", 0.1 * side)),
        ),
    ]
}

/// A strip that curls through itself, as an OBJ file in `folder`.
pub fn curl(folder: &Path, resolution: usize, keys: &str) -> Result<Part> {
    let curled = |at: Vec3| {
        let t = 3.2 * at.x;
        [0.15 * t * (t * t - 1.0), 0.2 * (1.0 - t * t), at.z + 0.02 * t].into()
    };
    let mesh =
        TriangleMesh::from_shape(Shape::Sheet(Vec2::new(1.0, 0.4)), resolution)?.mapped(curled)?;
    Ok(Part(
        "cloth",
        format!("mesh = {:?}\n{keys}", save(folder, mesh.vertices(), mesh.triangles())),
        mesh,
    ))
}

/// Writes `mesh.obj` in `folder`.
pub fn save(folder: &Path, vertices: &[Vec3], triangles: &[[u32; 3]]) -> PathBuf {
    let vertices = vertices.iter().map(|at| format!("v {} {} {}\n", at.x, at.y, at.z));
    let faces = triangles.iter().map(|[a, b, c]| format!("f {} {} {}\n", a + 1, b + 1, c + 1));
    let path = folder.join("mesh.obj");
    std::fs::write(&path, vertices.chain(faces).collect::<String>()).unwrap();
    path
}

/// Pulls one of two linked rings 0.4 m away from the other. They touch after 0.11 m.
pub fn linked_rings(kinds: [&'static str; 2], resolution: usize, keys: [&str; 2]) -> Result<Clash> {
    let shape = Shape::Torus { radius: 0.25, tube: 0.07 };
    let pins = [
        "pins = [{ min = [-1, -1, -1], max = [-0.27, 1, 1] }]",
        "rotation = [90, 0, 0]\nposition = [0.25, 0, 0]\npins = [{ min = [0.52, -1, -1], max = [1, 1, 1], \
         keyframes = [{ time = 0 }, { time = 0.5, position = [0.4, 0, 0] }] }]",
    ];
    let ring = |at: usize| {
        let mesh = if kinds[at] == "soft_body" {
            shape.smooth_surface()
        } else {
            TriangleMesh::from_shape(shape, resolution)
        };
        let keys = format!(
            "shape = {{ torus = {{ radius = 0.25, tube = 0.07 }} }}\nresolution = {resolution}\n{}\n{}",
            pins[at], keys[at]
        );
        Part(kinds[at], keys, mesh.unwrap())
    };
    let mut clash = Clash::new(WEIGHTLESS, [ring(0), ring(1)])?;
    clash.run(45)?;
    Ok(clash)
}
