//! Cloth that is blown up.

use passflow_core::mesh::TriangleMesh;
use passflow_core::{Error, Result, Store};

use super::Cloth;
use crate::deformable::Inflation;

/// The `pressure` pushes a closed `mesh` outward, and any other the way that it faces.
pub(super) fn inflation(
    store: &mut Store,
    mesh: &TriangleMesh,
    pinned: &[bool],
    pressure: f32,
) -> Result<Inflation> {
    let sides = mesh.sides();
    for edge in sides.edges.iter() {
        let ends @ [a, b] = sides.ends[edge[0] as usize];
        let is_sealed =
            2 * edge.iter().filter(|&&it| sides.ends[it as usize] == ends).count() == edge.len();
        if !(is_sealed || pinned[a as usize] && pinned[b as usize]) {
            let error = Error::input(format!(
                "it cannot hold a `pressure`: it is open between the vertices {a} and {b}"
            ));
            return Err(error.help("close the mesh, or pin its open edges").about("pressure"));
        }
    }
    let faces_inward = mesh.volume().is_some_and(|it| it < 0.0);
    let outward = |&[a, b, c]: &[u32; 3]| if faces_inward { [a, c, b] } else { [a, b, c] };
    Ok(Inflation::new(
        store,
        &Vec::from_iter(mesh.triangles().iter().map(outward)),
        pinned,
        pressure,
    ))
}

impl Cloth {
    /// Changes a parameter for the runs that follow, with no compiling. It has `pressure`, if its settings gave one.
    ///
    /// # Errors
    /// If it has no such parameter, or the `values` are not one finite number.
    pub fn set_parameter(&self, store: &mut Store, name: &str, values: &[f32]) -> Result<()> {
        let none = || {
            Error::input(format!("it has no parameter `{name}`"))
                .help("cloth has `pressure`, if it was made with one")
        };
        self.system
            .inflation
            .filter(|_| name == Inflation::PARAMETER)
            .ok_or_else(none)?
            .set(store, values)
    }
}
