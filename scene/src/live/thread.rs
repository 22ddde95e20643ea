//! A world on a thread of its own.
//!
//! A frame cannot simply be submitted and left: its long loops, and contact lists that overflow,
//! need the host between submissions. So a thread sees it through, and owns the device meanwhile.

use std::fmt;
use std::sync::mpsc::{Receiver, Sender, TryRecvError, channel};
use std::thread::{self, JoinHandle};

use passflow_core::{Error, ErrorKind, Result};
use passflow_vk::Gpu;

use crate::World;

type Job = Box<dyn FnOnce(&mut Gpu, &mut World) + Send>;

/// A thread that owns a [`Gpu`] and a [`World`], so that a host never waits for a frame.
///
/// A job steers the world, steps it, and returns what the host wants of the result. The host goes
/// on with what the last job returned. Dropping this waits for the jobs that were started.
pub struct WorldThread {
    /// Declared first, since the thread ends only once this is dropped.
    jobs: Sender<Job>,
    worker: Worker,
}

impl WorldThread {
    /// Moves `world`, and the `gpu` that it was made on, to a new thread.
    ///
    /// # Errors
    /// If the system has no room for another thread.
    pub fn new(mut gpu: Gpu, mut world: World) -> Result<Self> {
        let (jobs, queue) = channel::<Job>();
        let work = move || {
            queue.into_iter().for_each(|job| job(&mut gpu, &mut world));
            (gpu, world)
        };
        let handle = thread::Builder::new().name("world".into()).spawn(work).map_err(|cause| {
            Error::new(ErrorKind::OutOfMemory, format!("a thread cannot be started: {cause}"))
        })?;
        Ok(Self { jobs, worker: Worker(Some(handle)) })
    }

    /// Runs `job` after those that were started before it, and returns at once.
    pub fn start<T: Send + 'static>(
        &self,
        job: impl FnOnce(&mut Gpu, &mut World) -> Result<T> + Send + 'static,
    ) -> Pending<T> {
        let (reply, inbox) = channel();
        // If the thread has gone, `reply` is dropped, and the `Pending` reports that.
        self.jobs.send(Box::new(move |gpu, world| drop(reply.send(job(gpu, world))))).ok();
        Pending { inbox, arrived: None }
    }

    /// Waits for the jobs that were started, and gives the device and the world back.
    ///
    /// # Errors
    /// If a job panicked.
    pub fn stop(self) -> Result<(Gpu, World)> {
        let Self { jobs, mut worker } = self;
        drop(jobs);
        worker.join().ok_or_else(panicked)
    }
}

impl fmt::Debug for WorldThread {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("WorldThread").finish_non_exhaustive()
    }
}

/// A driver may crash if the process ends while a thread is inside it, so this always joins.
struct Worker(Option<JoinHandle<(Gpu, World)>>);

impl Worker {
    fn join(&mut self) -> Option<(Gpu, World)> {
        self.0.take()?.join().ok()
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        self.join();
    }
}

/// What a job on a [`WorldThread`] will return. The job runs even if this is dropped.
#[derive(Debug)]
#[must_use = "it holds the job's error, if there is one"]
pub struct Pending<T> {
    inbox: Receiver<Result<T>>,
    arrived: Option<Result<T>>,
}

impl<T> Pending<T> {
    /// Whether the job has ended, so that [`wait`](Self::wait) would return at once.
    pub fn is_ready(&mut self) -> bool {
        match self.inbox.try_recv() {
            Ok(result) => self.arrived = Some(result),
            Err(TryRecvError::Empty) => return self.arrived.is_some(),
            Err(TryRecvError::Disconnected) => {}
        }
        true
    }

    /// Waits for the job, and returns what it did.
    ///
    /// # Errors
    /// The job's own, or if it or an earlier job panicked.
    pub fn wait(self) -> Result<T> {
        self.arrived.or_else(|| self.inbox.recv().ok()).unwrap_or_else(|| Err(panicked()))
    }
}

fn panicked() -> Error {
    Error::new(ErrorKind::Device, "a job panicked, and the world's thread ended with its device")
}
