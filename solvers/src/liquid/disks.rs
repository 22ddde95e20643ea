//! Poisson-disk samples: points at random, no two of which are too near.

use std::collections::HashMap;
use std::sync::LazyLock;

use glam::{IVec3, Vec3};

/// The side of a cube that [`TILE`] would fill with one point in each unit of volume.
pub(super) const TILE_SIDE: usize = 12;

/// Such points in the unit cube, which repeats along each axis.
pub(super) static TILE: LazyLock<Vec<Vec3>> = LazyLock::new(|| {
    /// The radius shrinks by a hundredth after this many misses in a row.
    const PATIENCE: usize = 100;
    let (side, mut random) = (TILE_SIDE as f32, fastrand::Rng::with_seed(1));
    let (mut disks, mut points, mut radius) = (Disks::new(1.0), Vec::new(), 1.0);
    while points.len() < TILE_SIDE.pow(3) {
        let mut darts = (0..PATIENCE).map(|_| side * random_point(&mut random));
        let Some(point) = darts.find(|&dart| disks.has_room(dart, radius)) else {
            radius *= 0.99;
            continue;
        };
        points.push(point / side);
        let copies = around(IVec3::ZERO).map(|shift| point + side * shift.as_vec3());
        copies
            .filter(|it| (*it - side / 2.0).abs().max_element() < side / 2.0 + 1.0)
            .for_each(|it| disks.add(it));
    }
    points
});

/// Points, by the cell that they are in.
pub(super) struct Disks {
    reach: f32,
    points: Vec<Vec3>,
    cells: HashMap<IVec3, Vec<usize>>,
}

impl Disks {
    /// No search will go further than `reach`.
    pub fn new(reach: f32) -> Self {
        Self { reach, points: Vec::new(), cells: HashMap::new() }
    }

    pub fn add(&mut self, point: Vec3) {
        self.cells.entry(self.cell(point)).or_default().push(self.points.len());
        self.points.push(point);
    }

    pub fn has_room(&self, point: Vec3, radius: f32) -> bool {
        self.near(point).all(|at| self.points[at].distance(point) >= radius)
    }

    /// The numbers of all within reach of `point`, and of some more.
    pub fn near(&self, point: Vec3) -> impl Iterator<Item = usize> {
        around(self.cell(point)).filter_map(|cell| self.cells.get(&cell)).flatten().copied()
    }

    fn cell(&self, point: Vec3) -> IVec3 {
        (point / self.reach).floor().as_ivec3()
    }
}

/// In the unit cube.
pub(super) fn random_point(random: &mut fastrand::Rng) -> Vec3 {
    Vec3::new(random.f32(), random.f32(), random.f32())
}

/// A cell, and then the 26 that touch it.
fn around(cell: IVec3) -> impl Iterator<Item = IVec3> {
    (0..27).map(move |at| cell + (IVec3::new(at, at / 3, at / 9) + 1) % 3 - 1)
}
