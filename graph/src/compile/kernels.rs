//! The kernels that the compiler adds to a graph.

use std::sync::LazyLock;

use passflow_core::Kernel;

macro_rules! kernels {
    ($($constant:ident = $name:literal),*) => {$(
        pub(super) static $constant: LazyLock<Kernel> = LazyLock::new(|| {
            let text = include_str!(concat!("kernels/", $name, ".comp"));
            let test = include_str!("kernels/test.glsl");
            Kernel::glsl($name, text.replace("#include \"test.glsl\"", test))
        });
    )*};
}
kernels!(
    BRANCH = "branch",
    COUNT = "count",
    DECIDE = "decide",
    FILL = "fill",
    INSPECT = "inspect",
    SEAL = "seal",
    UNSWAP = "unswap"
);
