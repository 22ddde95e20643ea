//! The buffers and parameters that outlive graphs.

use std::collections::{BTreeMap, VecDeque};
use std::ops::Range;

use crate::lease::{Holder, Loans};
use crate::{
    Buffer, Edit, Element, Error, Footprint, Id, Layout, Lease, Loan, Owner, Param, Resident,
    Result, Room,
};

/// So many of the last buffers to be freed keep their names, for errors.
const MOST_FREED: usize = 4096;

/// What a buffer must hold before the device next uses it.
#[derive(Debug)]
pub enum Contents {
    /// All zeros.
    Zeros,
    /// These bytes.
    Bytes(Vec<u8>),
    /// Those of a buffer that it replaces, with changes.
    Edited {
        /// That buffer's memory.
        base: Resident,
        /// Its size.
        bytes: u64,
        /// In order. They fill all that lies beyond it.
        edits: Vec<Edit>,
    },
}

/// The store's record of one buffer.
#[derive(Debug)]
pub struct BufferInfo {
    /// The name used in errors and reports.
    pub name: String,
    /// What it belongs to, as named by [`Store::within`].
    pub scope: String,
    /// The size.
    pub bytes: u64,
    /// Describes the elements that it was made for.
    pub layout: fn() -> Layout,
    /// Contents that have not reached the device yet.
    pub pending: Option<Contents>,
    holder: Holder,
}

impl BufferInfo {
    /// Whether `lease` holds it.
    pub fn is_under(&self, lease: &Lease) -> bool {
        self.holder.is(lease)
    }
}

#[derive(Debug)]
struct ParamInfo {
    name: String,
    scope: String,
    value: Vec<u8>,
    holder: Holder,
}

/// The persistent buffers and the parameters of one device.
///
/// A `Gpu` dereferences to its store, so `gpu.upload(..)` works and `&mut gpu` can be passed
/// wherever a `&mut Store` is asked for. Memory is allocated and filled when a program first
/// needs it, and that is where running out of it is reported.
#[derive(Debug, Default)]
pub struct Store {
    owner: Owner,
    buffers: BTreeMap<usize, BufferInfo>,
    params: BTreeMap<usize, ParamInfo>,
    /// No index is used twice, so a stale handle finds nothing.
    next_index: usize,
    freed: VecDeque<(usize, String)>,
    loans: Loans,
    revision: u64,
    misuse: Option<Error>,
    room: Option<Room>,
    scope: String,
}

impl Store {
    /// A buffer that starts as a copy of `data`.
    pub fn upload<T: Element>(&mut self, name: impl Into<String>, data: &[T]) -> Buffer<T> {
        self.create(name.into(), data.len(), Contents::Bytes(bytemuck::cast_slice(data).to_vec()))
    }

    /// A buffer of `len` elements that starts as zeros.
    pub fn zeroed<T: Element>(&mut self, name: impl Into<String>, len: usize) -> Buffer<T> {
        self.create(name.into(), len, Contents::Zeros)
    }

    /// Replaces all that `buffer` holds. Use a parameter for a value that changes every frame.
    ///
    /// # Errors
    /// If `data` has another length, or `buffer` is not a live buffer of this store.
    pub fn write<T: Element>(&mut self, buffer: Buffer<T>, data: &[T]) -> Result<()> {
        let info = self.info_mut(buffer.raw().id)?;
        if size_of_val(data) as u64 != info.bytes {
            let (name, len, given) = (&info.name, buffer.len(), data.len());
            return Err(Error::input(format!("`{name}` holds {len} elements, not {given}")));
        }
        info.pending = Some(Contents::Bytes(bytemuck::cast_slice(data).to_vec()));
        self.revision += 1;
        Ok(())
    }

    /// Gives a buffer's memory back, once the programs that use it are dropped. They no longer run.
    ///
    /// # Errors
    /// If `buffer` is not a live buffer of this store.
    pub fn free<T: Element>(&mut self, buffer: Buffer<T>) -> Result<()> {
        self.take_contents(buffer.raw().id).map(drop)
    }

    /// Gives the buffers and parameters that `make` creates to `lease`, which frees them when it is
    /// dropped. Others last until they are freed, or as long as the device.
    pub fn under<R>(&mut self, lease: &Lease, make: impl FnOnce(&mut Self) -> R) -> R {
        let _loan = self.lend(lease);
        make(self)
    }

    /// A parameter, which kernels see as a `uniform` block.
    pub fn param<T: Element>(&mut self, name: impl Into<String>, value: T) -> Param<T> {
        self.param_array(name, &[value])
    }

    /// A parameter of several elements, which kernels see as a `readonly buffer` block.
    pub fn param_array<T: Element>(&mut self, name: impl Into<String>, values: &[T]) -> Param<T> {
        let value = bytemuck::cast_slice(values).to_vec();
        let (id, holder) = (self.next_id(), self.loans.holder());
        self.params.insert(
            id.index,
            ParamInfo { name: name.into(), scope: self.scope.clone(), value, holder },
        );
        Param::new(id)
    }

    /// Changes a parameter for the runs that follow. Nothing is recorded again.
    pub fn set<T: Element>(&mut self, param: Param<T>, value: T) {
        self.set_at(param, 0, value);
    }

    /// Changes one element of a parameter array. An index past its end fails the next run.
    pub fn set_at<T: Element>(&mut self, param: Param<T>, index: usize, value: T) {
        let info = param.id().index_in(self.owner).and_then(|index| self.params.get_mut(&index));
        let Some(ParamInfo { name, value: bytes, .. }) = info else {
            self.misuse = Some(foreign_param());
            return;
        };
        match bytes.chunks_exact_mut(size_of::<T>().max(1)).nth(index) {
            Some(element) => element.copy_from_slice(bytemuck::bytes_of(&value)),
            None => self.misuse = Some(Error::input(format!("`{name}` has no element {index}"))),
        }
    }

    /// Frees a buffer, and returns its name and what it held.
    pub(crate) fn take_contents(&mut self, id: Id) -> Result<(String, Contents)> {
        let resident = self.info(id)?.holder.with_residents(|residents| residents.remove(&id));
        let BufferInfo { name, bytes, pending, .. } =
            self.buffers.remove(&id.index).ok_or_else(|| self.stale(id))?;
        self.remember(id.index, name.clone());
        self.revision += 1;
        let held =
            resident.flatten().map(|base| Contents::Edited { base, bytes, edits: Vec::new() });
        Ok((name, pending.or(held).unwrap_or(Contents::Zeros)))
    }

    pub(crate) fn create<T: Element>(
        &mut self,
        name: String,
        len: usize,
        contents: Contents,
    ) -> Buffer<T> {
        let buffer = Buffer::new(self.next_id(), len);
        let (bytes, scope, holder) = (buffer.raw().bytes, self.scope.clone(), self.loans.holder());
        let info =
            BufferInfo { name, scope, bytes, layout: T::layout, pending: Some(contents), holder };
        self.buffers.insert(buffer.raw().id.index, info);
        buffer
    }

    fn remember(&mut self, index: usize, name: String) {
        self.freed.truncate(MOST_FREED - 1);
        self.freed.push_front((index, name));
    }

    fn stale(&self, id: Id) -> Error {
        let freed = || self.freed.iter().find(|it| it.0 == id.index).map(|it| &it.1);
        let name = self.buffers.get(&id.index).map(|it| &it.name).or_else(freed);
        let name = name.map(|it| format!(" `{it}`")).unwrap_or_default();
        Error::input(format!("the buffer{name} has been freed"))
            .help("after a solver has grown or been cut, build and compile its graph again")
    }

    fn next_id(&mut self) -> Id {
        self.next_index += 1;
        Id { owner: self.owner, index: self.next_index - 1 }
    }
}

/// What the compiler and the back end need.
#[doc(hidden)]
impl Store {
    pub fn with_room(room: Room) -> Self {
        Self { room: Some(room), ..Self::default() }
    }

    /// Refuses `what`, before anything is allocated, if its `largest` buffer or its `total` is more
    /// bytes than the device has.
    pub fn require_room(&self, what: &str, largest: f64, total: f64) -> Result<()> {
        self.require_footprint(what, Footprint { largest, device: total, host: 0.0 })
    }

    /// The same, with what it takes on the host too.
    pub fn require_footprint(&self, what: &str, footprint: Footprint) -> Result<()> {
        self.room.unwrap_or(Room::UNKNOWN).require(what, footprint)
    }

    /// Marks the buffers that `make` creates as belonging to `scope`.
    pub fn within<R>(&mut self, scope: &str, make: impl FnOnce(&mut Self) -> R) -> R {
        let outer = std::mem::replace(&mut self.scope, scope.to_owned());
        let made = make(self);
        self.scope = outer;
        made
    }

    /// As [`under`](Self::under), until the loan is dropped. It also forgets what has been freed.
    pub fn lend(&mut self, lease: &Lease) -> Loan {
        if self.loans.take_ended() {
            let ended = Vec::from_iter(self.buffers.extract_if(.., |_, it| !it.holder.is_alive()));
            ended.into_iter().for_each(|(index, it)| self.remember(index, it.name));
            self.params.retain(|_, info| info.holder.is_alive());
        }
        self.loans.open(lease)
    }

    /// What `make` returns, and the indices of all that it has created.
    pub fn noting<R>(
        &mut self,
        make: impl FnOnce(&mut Self) -> Result<R>,
    ) -> Result<(R, Range<usize>)> {
        let first = self.next_index;
        Ok((make(self)?, first..self.next_index))
    }

    /// Frees the buffers that `is_done` picks, by their indices and records.
    pub fn free_where(&mut self, is_done: impl Fn(usize, &BufferInfo) -> bool) {
        let done = self.buffers.iter().filter(|(index, info)| is_done(**index, info));
        for index in done.map(|(&index, _)| index).collect::<Vec<_>>() {
            // It fails only for one whose lease has freed it already.
            self.take_contents(Id { owner: self.owner, index }).ok();
        }
    }

    /// Frees the buffers and the parameters that were made in `scope` under `lease`.
    pub fn free_scope(&mut self, lease: &Lease, scope: &str) {
        self.free_where(|_, it| it.is_under(lease) && it.scope == scope);
        self.params.retain(|_, it| !(it.holder.is(lease) && it.scope == scope));
    }

    /// How many buffers and parameters it remembers, for tests of leaks.
    pub fn record_count(&self) -> usize {
        self.buffers.len() + self.params.len()
    }

    /// The buffers of `lease`, oldest first.
    pub fn held_by(&self, lease: &Lease) -> impl Iterator<Item = (Id, &BufferInfo)> {
        let held = self.buffers.iter().filter(|(_, info)| info.is_under(lease));
        held.map(|(&index, info)| (Id { owner: self.owner, index }, info))
    }

    /// The memory of a buffer, which `allocate` makes at first, and its lease then keeps.
    pub fn resident(
        &self,
        id: Id,
        allocate: impl FnOnce(&BufferInfo) -> Result<Resident>,
    ) -> Result<Resident> {
        let info = self.info(id)?;
        let found = info.holder.with_residents(|residents| match residents.get(&id) {
            Some(resident) => Ok(resident.clone()),
            None => allocate(info).inspect(|made| drop(residents.insert(id, made.clone()))),
        });
        found.ok_or_else(|| self.stale(id))?
    }

    pub fn owner(&self) -> Owner {
        self.owner
    }

    /// Changes whenever a buffer is rewritten or freed.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    pub fn info(&self, id: Id) -> Result<&BufferInfo> {
        self.buffers
            .get(&self.slot(id)?)
            .filter(|it| it.holder.is_alive())
            .ok_or_else(|| self.stale(id))
    }

    pub fn info_mut(&mut self, id: Id) -> Result<&mut BufferInfo> {
        self.info(id)?;
        Ok(self.buffers.get_mut(&id.index).expect("it has just been found"))
    }

    /// Whether all of a parameter's bytes are zero.
    pub fn is_zero<T: Element>(&self, param: Param<T>) -> bool {
        self.param_value(param.id()).is_ok_and(|(_, bytes)| bytes.iter().all(|&it| it == 0))
    }

    /// A parameter's name and current bytes.
    pub fn param_value(&self, id: Id) -> Result<(&str, &[u8])> {
        let info = id.index_in(self.owner).and_then(|index| self.params.get(&index));
        let info = info.filter(|it| it.holder.is_alive()).ok_or_else(foreign_param)?;
        Ok((&info.name, &info.value))
    }

    /// Reports, once, a bad call to `set` or `set_at`.
    pub fn take_misuse(&mut self) -> Result<()> {
        self.misuse.take().map_or(Ok(()), Err)
    }

    fn slot(&self, id: Id) -> Result<usize> {
        id.index_in(self.owner).ok_or_else(|| {
            Error::input("the buffer belongs to another `Gpu`, or is a transient of some graph")
                .help("a transient exists only inside the graph that declared it")
        })
    }
}

fn foreign_param() -> Error {
    Error::input("the parameter belongs to another `Gpu`, or has been freed")
}

/// Copies buffers to the host, for the packages that know no device.
pub trait Download {
    /// Some elements of a persistent buffer.
    ///
    /// # Errors
    /// If they are not there, or the device was lost.
    fn download_range<T: Element>(
        &mut self,
        from: Buffer<T>,
        range: Range<usize>,
    ) -> Result<Vec<T>>;

    /// All of them.
    ///
    /// # Errors
    /// The same.
    fn download<T: Element>(&mut self, from: Buffer<T>) -> Result<Vec<T>> {
        self.download_range(from, 0..from.len())
    }
}
