//! The one error type: where it happened, what is wrong, and what to do.

use std::fmt;

/// The result of any passflow operation that can fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// What sort of thing went wrong.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// A file, setting or argument is wrong.
    Input,
    /// A kernel does not compile, or uses something that passflow cannot bind.
    Kernel,
    /// A graph is wrong, or disagrees with one of its kernels.
    Graph,
    /// The work is beyond a limit of the device.
    Limit,
    /// A list filled on the device outgrew its capacity.
    Overflow {
        /// The capacity that would have been enough.
        needed: usize,
        /// The capacity that it had, which tells one list from another.
        capacity: usize,
    },
    /// The simulation produced a NaN or an infinity.
    Simulation,
    /// There is no usable device, or it was lost.
    Device,
    /// The device or the host ran out of memory.
    OutOfMemory,
    /// The Vulkan validation layer reported a fault.
    Validation,
    /// Results could not be written.
    Output,
}

/// A failure, printed as `place: message` with a line of help below it.
#[derive(Clone)]
pub struct Error(Box<Details>);

#[derive(Clone)]
struct Details {
    kind: ErrorKind,
    message: String,
    help: Option<String>,
    setting: Option<&'static str>,
}

impl Error {
    /// An error of the given kind.
    pub fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self(Box::new(Details { kind, message: message.into(), help: None, setting: None }))
    }

    /// An error in a file, setting or argument.
    pub fn input(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Input, message)
    }

    /// Puts a place (a pass, a file and line, an object) in front of the message.
    #[must_use]
    pub fn at(mut self, place: impl fmt::Display) -> Self {
        self.0.message = format!("{place}: {}", self.0.message);
        self
    }

    /// Says what to do about the error.
    #[must_use]
    pub fn help(mut self, help: impl Into<String>) -> Self {
        self.0.help = Some(help.into());
        self
    }

    /// What sort of thing went wrong.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }
}

/// Lets a scene file point at the line of a setting that a solver refused.
#[doc(hidden)]
impl Error {
    #[must_use]
    pub fn about(mut self, setting: &'static str) -> Self {
        self.0.setting = Some(setting);
        self
    }

    pub fn setting(&self) -> Option<&'static str> {
        self.0.setting
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.message)?;
        self.0.help.iter().try_for_each(|help| write!(f, "\nhelp: {help}"))
    }
}

// `main` and `unwrap` print `Debug`, and their readers want the message.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for Error {}

/// Help for a name that is not among `known`: the nearest one if any is near, otherwise them all.
pub fn suggest<'a>(name: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    let known: Vec<&str> = known.into_iter().collect();
    let likeness = |other: &str| strsim::jaro_winkler(&name.to_lowercase(), &other.to_lowercase());
    if let Some(longer) = known.iter().find(|other| other.ends_with(&format!("_{name}"))) {
        return format!("did you mean `{longer}`?");
    }
    match known.iter().max_by(|a, b| likeness(a).total_cmp(&likeness(b))) {
        None => "there are none to choose from".into(),
        Some(nearest) if likeness(nearest) > 0.8 => format!("did you mean `{nearest}`?"),
        Some(_) => format!("choose from `{}`", known.join("`, `")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn prints_place_message_and_help() {
        let error = Error::input("too thin").at("line 3").at("a.toml").help("thicken it");
        assert_eq!(error.to_string(), "a.toml: line 3: too thin\nhelp: thicken it");
    }

    #[test]
    fn suggests_a_near_name_or_lists_all() {
        assert_eq!(suggest("densty", ["damping", "density"]), "did you mean `density`?");
        assert_eq!(suggest("zzz", ["a", "b"]), "choose from `a`, `b`");
    }
}
