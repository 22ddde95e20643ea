//! The distinct kernels of one graph.

use std::collections::HashMap;
use std::sync::Arc;

use passflow_core::{BlockKind, Interface, Kernel, Result};

use super::Reflect;
use super::ir::{ResourceId, Span};
use crate::plan::{Access, Dispatch, Groups, Work};

/// A kernel with its blocks and constants given by name.
pub(super) struct Call<'a> {
    pub kernel: &'a Kernel,
    pub blocks: &'a [(&'a str, Span, Access)],
    pub constants: &'a [(&'a str, u32)],
}

pub(super) struct KernelSet<'a> {
    reflect: &'a mut dyn Reflect,
    found: HashMap<Kernel, (usize, Arc<Interface>)>,
    pub list: Vec<Kernel>,
}

impl<'a> KernelSet<'a> {
    pub fn new(reflect: &'a mut dyn Reflect) -> Self {
        Self { reflect, found: HashMap::new(), list: Vec::new() }
    }

    /// Says which are about to be asked for.
    pub fn prepare(&mut self, kernels: &[&Kernel]) {
        self.reflect.prepare(kernels);
    }

    /// The kernel's index in the list, and its interface.
    pub fn get(&mut self, kernel: &Kernel) -> Result<(usize, Arc<Interface>)> {
        if let Some(found) = self.found.get(kernel) {
            return Ok(found.clone());
        }
        let found = (self.list.len(), self.reflect.reflect(kernel)?);
        self.list.push(kernel.clone());
        self.found.insert(kernel.clone(), found.clone());
        Ok(found)
    }

    pub fn interface(&self, index: usize) -> Arc<Interface> {
        Arc::clone(&self.found[&self.list[index]].1)
    }

    /// Puts a call's blocks and constants in the order that its kernel declares them.
    pub fn bind(
        &mut self,
        call: &Call,
        record: Option<Span>,
        groups: Groups<ResourceId>,
        most: [u32; 3],
    ) -> Result<Work<ResourceId>> {
        let (kernel, interface) = self.get(call.kernel)?;
        let record = record.map(|record| (Interface::DISPATCH_SLOT, record, Access::Read));
        let bindings = interface.slots.iter().filter_map(|slot| {
            let &(_, span, access) =
                call.blocks.iter().chain(&record).find(|b| b.0 == slot.name)?;
            Some((span, if slot.kind == BlockKind::Uniform { Access::Uniform } else { access }))
        });
        let mut constants = smallvec::smallvec![0; interface.constant_bytes() / 4];
        for slot in &interface.constants {
            let given = call.constants.iter().find(|(name, _)| *name == slot.name);
            constants[slot.offset / 4] = given.map_or(0, |&(_, bits)| bits);
        }
        let dispatch = Dispatch {
            kernel,
            bindings: bindings.collect(),
            constants,
            groups,
            most_groups: most.iter().product(),
        };
        Ok(Work::Dispatch(dispatch))
    }
}
