//! Loads on a plank that tips or slides, against the exact first step.

use passflow::Result;
use passflow::glam::{DVec2, DVec3};

use crate::reference::planar::{self, Block};
use crate::yard::{G, Yard};

/// The ground, a plank, and what stands on that.
pub struct Pallet(Vec<Block>);

impl Pallet {
    /// A plank of 8 m, whose middle is at x = 0, at some `speed` on ground that ends at an `edge`.
    /// The `frictions` are the ground's and the plank's.
    pub fn new(mass: f64, speed: f64, edge: f64, frictions: [f64; 2]) -> Self {
        let (foot, sides) = (DVec2::new(edge - 10.0, -1.0), DVec2::new(20.0, 1.0));
        let ground = Block { foot, sides, mass: f64::INFINITY, friction: frictions[0], speed: 0.0 };
        let sides = DVec2::new(8.0, 0.2);
        Self(vec![ground, Block { foot: DVec2::ZERO, sides, mass, friction: frictions[1], speed }])
    }

    /// Adds a block that is 0.6 m wide and 0.5 m tall.
    fn put(&mut self, x: f64, row: u8, [mass, friction, speed]: [f64; 3]) {
        let (foot, sides) = (DVec2::new(x, 0.2 + 0.5 * f64::from(row)), DVec2::new(0.6, 0.5));
        self.0.push(Block { foot, sides, mass, friction, speed });
    }

    /// Of blocks that have this mass, friction and speed, each a `lean` further along x than the last.
    pub fn column(mut self, x: f64, rows: u8, lean: f64, block: [f64; 3]) -> Self {
        (0..rows).for_each(|row| self.put(x + lean * f64::from(row), row, block));
        self
    }

    /// A bonded one, of three and two blocks by turns.
    pub fn wall(mut self, x: f64, rows: u8, block: [f64; 3]) -> Self {
        for row in 0..rows {
            let places: &[f64] = if row % 2 == 0 { &[-0.62, 0.0, 0.62] } else { &[-0.31, 0.31] };
            places.iter().for_each(|it| self.put(x + it, row, block));
        }
        self
    }

    fn text(&self, number: usize) -> String {
        let object = |(index, it): (usize, &Block)| {
            let (centre, sides) = (it.centre().extend(2.0 * number as f64), it.sides.extend(1.0));
            let keys = format!(
                "{number}_{index}]\nshape.box = {sides}\nposition = {centre}\nfriction = {}\n",
                it.friction
            );
            let density = it.mass / sides.element_product();
            match index {
                0 => format!("[collider.{keys}"),
                _ => format!("[rigid.{keys}density = {density}\nvelocity = [{}, 0, 0]\n", it.speed),
            }
        };
        self.0.iter().enumerate().map(object).collect()
    }

    /// The error of its accelerations in the norm of kinetic energy, over their size or a fiftieth of gravity's.
    fn error(&self, number: usize, yard: &mut Yard) -> Result<f64> {
        let (mut error, mut size, mut least) = (0.0, 0.0, 0.0);
        for (index, (block, exact)) in
            self.0.iter().zip(planar::step(&self.0, G / 60.0)).enumerate().skip(1)
        {
            let pose = yard.poses(&format!("{number}_{index}"))?[0];
            let shift = pose.position.as_dvec3().truncate() - block.centre();
            let found = 60.0 * shift.extend(2.0 * f64::from(pose.rotation.z));
            let energy = |motion: DVec3| motion.dot(block.inertia() * motion);
            error += energy(found - exact);
            size += energy(exact - DVec3::X * block.speed);
            least += energy(DVec3::Y * G / 60.0 / 50.0);
        }
        Ok((error / f64::max(size, least)).sqrt())
    }
}

/// Those of the first step, in one world.
pub fn errors(pallets: &[Pallet]) -> Result<Vec<f64>> {
    let text = String::from_iter(pallets.iter().enumerate().map(|(number, it)| it.text(number)));
    let mut yard = Yard::new(&text)?;
    yard.run(1)?;
    pallets.iter().enumerate().map(|(number, it)| it.error(number, &mut yard)).collect()
}
