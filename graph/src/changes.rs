//! The persistent buffers that a graph changes.

use passflow_core::Buffer;

use crate::builder::{Graph, Node};
use crate::pass::Source;
use crate::plan::Access;

impl Graph {
    /// Each persistent buffer that a run may change, once, in the order of their first changes.
    #[doc(hidden)]
    pub fn changed_buffers(&self) -> Vec<Buffer<u32>> {
        let (mut changed, mut open) = (self.swapped.clone(), vec![self.nodes.iter()]);
        while let Some(nodes) = open.last_mut() {
            match nodes.next() {
                Some(Node::Pass(pass)) => {
                    for argument in &pass.arguments {
                        if let Source::Buffer(buffer, access) = argument.source
                            && access != Access::Read
                            && !changed.contains(&buffer)
                        {
                            changed.push(buffer);
                        }
                    }
                }
                Some(Node::Region(region)) => open.push(region.body.iter()),
                Some(_) => {}
                None => drop(open.pop()),
            }
        }
        let persistent = changed.into_iter().filter(|buffer| buffer.id.owner != self.owner);
        persistent.map(|buffer| Buffer::new(buffer.id, buffer.bytes as usize / 4)).collect()
    }
}
