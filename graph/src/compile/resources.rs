//! The resources of a program under expansion, and which of them each buffer stands for.

use std::collections::HashMap;

use passflow_core::{Id, RawBuffer, Result, Store};

use super::ir::{Home, Resource, ResourceId, Span};
use crate::Graph;
use crate::plan::{Mail, Memory, Range};

const TABLE: ResourceId = 0;
const INBOX: ResourceId = 1;

/// Enough for any element type to be read in place from mapped memory.
const MAIL_ALIGNMENT: u64 = 16;

pub(super) struct Resources<'a> {
    graph: &'a Graph,
    store: &'a Store,
    alignment: u64,
    pub list: Vec<Resource>,
    pub table: Vec<u8>,
    pub mail: Mail,
    /// The one that is being expanded.
    pub segment: usize,
    holders: HashMap<Id, ResourceId>,
    constants: HashMap<Vec<u8>, Span>,
}

impl<'a> Resources<'a> {
    pub fn new(graph: &'a Graph, store: &'a Store, alignment: u64) -> Result<Self> {
        let (list, table, mail, segment, holders, constants) = Default::default();
        let mut resources =
            Self { graph, store, alignment, list, table, mail, segment, holders, constants };
        resources.add("table", 0, Home::Fixed(Memory::Table, 0));
        resources.add("inbox", 0, Home::Fixed(Memory::Inbox, 0));
        // A swapped transient may hold another buffer's data at any point, so it keeps one resource.
        for &buffer in &graph.swapped {
            match buffer.id.index_in(graph.owner) {
                Some(index) => resources.make_transient(index, Home::Lasting),
                None => drop(resources.span(buffer)?),
            }
        }
        Ok(resources)
    }

    pub fn add(&mut self, name: &str, bytes: u64, home: Home) -> Span {
        let (name, segment) = (name.to_owned(), self.segment);
        self.list.push(Resource { name, bytes, home, layout: None, segment });
        self.whole(self.list.len() - 1)
    }

    pub fn whole(&self, id: ResourceId) -> Span {
        Span { memory: id, offset: 0, bytes: self.list[id].bytes }
    }

    /// Gives a transient fresh memory each time that its declaration is passed, so that one
    /// iteration of a loop need not wait for the last to be done with it.
    pub fn declare(&mut self, index: usize) {
        let id = Id { owner: self.graph.owner, index };
        if self.holders.get(&id).is_none_or(|&holder| self.list[holder].home == Home::Local) {
            self.make_transient(index, Home::Local);
        }
    }

    /// Where the contents of `buffer` are at this point.
    pub fn span(&mut self, buffer: RawBuffer) -> Result<Span> {
        if let Some(&holder) = self.holders.get(&buffer.id) {
            return Ok(self.whole(holder));
        }
        let info = self.store.info(buffer.id)?;
        let span = self.add(&info.name, info.bytes, Home::Persistent(buffer.id));
        self.list[span.memory].layout = Some(info.layout);
        self.holders.insert(buffer.id, span.memory);
        Ok(span)
    }

    pub fn swap(&mut self, a: RawBuffer, b: RawBuffer) {
        let (first, second) = (self.holders[&a.id], self.holders[&b.id]);
        self.holders.extend([(a.id, second), (b.id, first)]);
    }

    /// The resource that holds each of the graph's swapped buffers.
    pub fn naming(&self) -> Vec<ResourceId> {
        self.graph.swapped.iter().map(|buffer| self.holders[&buffer.id]).collect()
    }

    pub fn set_naming(&mut self, naming: &[ResourceId]) {
        let ids = self.graph.swapped.iter().map(|buffer| buffer.id);
        self.holders.extend(ids.zip(naming.iter().copied()));
    }

    /// A place in the table that holds `bytes`.
    pub fn constant(&mut self, bytes: &[u8]) -> Span {
        if let Some(&span) = self.constants.get(bytes) {
            return span;
        }
        let offset = (self.table.len() as u64).next_multiple_of(self.alignment);
        self.table.resize(offset as usize, 0);
        self.table.extend(bytes);
        let span = Span { memory: TABLE, offset, bytes: bytes.len() as u64 };
        self.constants.insert(bytes.to_vec(), span);
        span
    }

    /// A place in the inbox for the parameter `id`.
    pub fn incoming(&mut self, id: Id, bytes: u64) -> Span {
        let offset = reserve(&mut self.mail.inbox_bytes, bytes);
        self.mail.params.push((id, Range { memory: Memory::Inbox, offset, bytes }));
        Span { memory: INBOX, offset, bytes }
    }

    /// A place in the outbox for a copy of `source`, as a resource and as the host finds it.
    pub fn outgoing(&mut self, source: Span) -> (Span, Range<Memory>) {
        let bytes = source.bytes;
        let offset = reserve(&mut self.mail.outbox_bytes, bytes);
        let name = format!("{} (for the host)", self.list[source.memory].name);
        let span = self.add(&name, bytes, Home::Fixed(Memory::Outbox, offset));
        (span, Range { memory: Memory::Outbox, offset, bytes })
    }

    /// Memory that is in use from the start of a run.
    pub fn add_lasting(&mut self, name: &str, bytes: u64) -> Span {
        let span = self.add(name, bytes, Home::Lasting);
        self.list[span.memory].segment = 0;
        span
    }

    fn make_transient(&mut self, index: usize, home: Home) {
        let transient = &self.graph.transients[index];
        let span = self.add(&transient.name, transient.bytes, home);
        self.list[span.memory].layout = Some(transient.layout);
        self.holders.insert(Id { owner: self.graph.owner, index }, span.memory);
    }
}

fn reserve(size: &mut u64, bytes: u64) -> u64 {
    let offset = size.next_multiple_of(MAIL_ALIGNMENT);
    *size = offset + bytes;
    offset
}
