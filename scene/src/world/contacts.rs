//! The contacts of a world's last step, for a host to read.

use glam::Vec3;
use passflow_core::Result;
use passflow_solvers::{Side, Touch};
use passflow_vk::Gpu;

use super::World;
use super::parties::parties;

/// A place where two objects pressed on each other, or one on itself.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Contact<'w> {
    /// Their names.
    pub objects: [&'w str; 2],
    /// For a rigid object, which of its bodies. It is 0 for any other.
    pub bodies: [usize; 2],
    /// In m.
    pub point: Vec3,
    /// Of unit length, towards the first object.
    pub normal: Vec3,
    /// On the first object, with friction, in N. The second feels its opposite.
    pub force: Vec3,
}

impl Contact<'_> {
    /// The force on the object `name`, which is zero unless it is just one of the two.
    pub fn force_on(&self, name: &str) -> Vec3 {
        let [first, second] = self.objects.map(|it| f32::from(it == name));
        self.force * (first - second)
    }
}

impl World {
    /// The contacts of the last substep, which it reads from the device. They are the first copy's.
    ///
    /// A liquid or other particles have one contact with each rigid body, at its centre, and with each
    /// patch of a deformable one. They have none with colliders. The walls of tanks are left out.
    ///
    /// # Errors
    /// If the device was lost.
    pub fn contacts(&self, gpu: &mut Gpu) -> Result<Vec<Contact<'_>>> {
        let mut touches = Vec::new();
        for island in &self.islands {
            let (objects, rigid) = self.assembly.select(&island.members);
            touches.extend(island.coupling.touches(gpu, &parties(&objects, rigid.as_deref()))?);
        }
        let (mut materials, bodies) = (Vec::new(), self.rigid_bodies());
        for (name, object) in self.names().zip(self.objects()) {
            materials.extend(object.material().map(|it| (name, it, 0)));
            for (object, bodies) in object.as_rigid().iter().zip(&bodies) {
                let of_group = |group| {
                    (
                        name,
                        bodies.material(group).clone(),
                        bodies.bodies_among(group..group + 1).start - object.bodies().start,
                    )
                };
                materials.extend(object.groups_of(0).map(of_group));
            }
        }
        let named = |side: &Side| match side {
            Side::Solid(material, body) => {
                materials.iter().find(|it| it.1 == *material).map(|it| (it.0, it.2 + body))
            }
            Side::Particles(name) => self.names().find(|it| it == name).map(|it| (it, 0)),
        };
        let contact = |Touch { sides, point, normal, force }| {
            let (first, second) = (named(&sides[0])?, named(&sides[1])?);
            Some(Contact {
                objects: [first.0, second.0],
                bodies: [first.1, second.1],
                point,
                normal,
                force,
            })
        };
        Ok(touches.into_iter().filter_map(contact).collect())
    }
}
