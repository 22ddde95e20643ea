//! Host types that live in device memory, and the layouts that kernels are checked against.

use bytemuck::Pod;
use glam::{IVec2, IVec3, IVec4, Mat4, Quat, UVec2, UVec3, UVec4, Vec2, Vec3, Vec4};

/// The GLSL type of a 32-bit word.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ScalarKind {
    /// `float`
    Float,
    /// `int`
    Int,
    /// `uint`, which also stands for `bool`
    Uint,
}

impl ScalarKind {
    /// The name in GLSL.
    pub fn glsl(self) -> &'static str {
        match self {
            Self::Float => "float",
            Self::Int => "int",
            Self::Uint => "uint",
        }
    }
}

/// A fixed or specialization constant: an `f32`, `i32`, `u32` or `bool`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ScalarValue {
    #[doc(hidden)]
    pub kind: ScalarKind,
    #[doc(hidden)]
    pub bits: u32,
}

macro_rules! scalar_values {
    ($($type:ty => $kind:ident by $bits:expr),*) => {$(
        impl From<$type> for ScalarValue {
            fn from(value: $type) -> Self {
                Self { kind: ScalarKind::$kind, bits: $bits(value) }
            }
        }
    )*};
}
scalar_values!(
    f32 => Float by f32::to_bits,
    i32 => Int by i32::cast_unsigned,
    u32 => Uint by u32::from,
    bool => Uint by u32::from
);

/// One word of a [`Layout`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Scalar {
    /// Bytes from the start of the element.
    pub offset: usize,
    /// Its type.
    pub kind: ScalarKind,
    /// The outermost struct field that holds it, if the element is a struct.
    pub field: Option<String>,
}

/// An element flattened to words, as the host or a kernel sees it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Layout {
    /// Bytes from one element to the next.
    pub size: usize,
    /// The words, without the padding.
    pub scalars: Vec<Scalar>,
}

impl Layout {
    /// One word.
    pub fn scalar(kind: ScalarKind) -> Self {
        Self { size: 4, scalars: vec![Scalar { offset: 0, kind, field: None }] }
    }

    /// `count` copies, `stride` bytes apart.
    #[must_use]
    pub fn repeated(&self, count: usize, stride: usize) -> Self {
        let copy = |index| self.scalars.iter().map(move |word| word.moved(index * stride));
        Self { size: count * stride, scalars: (0..count).flat_map(copy).collect() }
    }

    /// Adds a struct field.
    pub fn push_field(&mut self, name: &str, offset: usize, field: &Self) {
        let named = |word: &Scalar| Scalar { field: Some(name.into()), ..word.moved(offset) };
        self.scalars.extend(field.scalars.iter().map(named));
        self.size = self.size.max(offset + field.size);
    }

    /// The layout of the field that `select` picks. It lets `element!` omit field types.
    pub fn of_field<S, F: Element>(_select: fn(&S) -> &F) -> Self {
        F::layout()
    }
}

impl Scalar {
    fn moved(&self, bytes: usize) -> Self {
        Self { offset: self.offset + bytes, ..self.clone() }
    }
}

/// A type that buffers and parameters can hold.
///
/// It is implemented for `f32`, `i32`, `u32`, glam's vectors, `Quat`, `Mat4` and arrays of
/// these. Use [`element!`](crate::element!) for your own structs.
pub trait Element: Pod + Send + Sync {
    #[doc(hidden)]
    fn layout() -> Layout;
}

macro_rules! words {
    ($kind:ident: $($type:ty),*) => {$(
        impl Element for $type {
            fn layout() -> Layout {
                Layout::scalar(ScalarKind::$kind).repeated(size_of::<Self>() / 4, 4)
            }
        }
    )*};
}
words!(Float: f32, Vec2, Vec3, Vec4, Quat, Mat4);
words!(Int: i32, IVec2, IVec3, IVec4);
words!(Uint: u32, UVec2, UVec3, UVec4);

impl<T: Element, const N: usize> Element for [T; N] {
    fn layout() -> Layout {
        T::layout().repeated(N, size_of::<T>())
    }
}

/// Makes a `#[repr(C)]`, `Pod` struct an [`Element`]: `element!(Spring { ends, length })`.
///
/// The listed fields are checked by name, type and offset against every kernel that binds the
/// struct. Leave out the fields that only pad it.
#[macro_export]
macro_rules! element {
    ($type:ty { $($field:ident),* $(,)? }) => {
        impl $crate::Element for $type {
            fn layout() -> $crate::Layout {
                let mut layout = $crate::Layout { size: size_of::<Self>(), scalars: Vec::new() };
                $(layout.push_field(
                    stringify!($field),
                    ::std::mem::offset_of!(Self, $field),
                    &$crate::Layout::of_field(|element: &Self| &element.$field),
                );)*
                layout
            }
        }
    };
}
