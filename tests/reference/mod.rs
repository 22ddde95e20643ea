//! Independent f64 references on the CPU, shared by the tests, the long checks and the benchmarks.

#![allow(dead_code)]

pub mod crossings;
pub mod elasticity;
pub mod hanging;
pub mod implicit_euler;
pub mod membrane;
pub mod planar;
pub mod shell;
pub mod surface;

use passflow::glam::{DVec3, Vec4};

pub fn widen(vectors: &[Vec4]) -> Vec<DVec3> {
    vectors.iter().map(|vector| vector.truncate().as_dvec3()).collect()
}

pub fn narrow(vectors: &[DVec3]) -> Vec<Vec4> {
    vectors.iter().map(|vector| vector.as_vec3().extend(0.0)).collect()
}

pub fn dot(a: &[DVec3], b: &[DVec3]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a.dot(*b)).sum()
}

pub fn minus(a: &[DVec3], b: &[DVec3]) -> Vec<DVec3> {
    a.iter().zip(b).map(|(a, b)| a - b).collect()
}

/// ‖x − exact‖ / ‖exact‖
pub fn relative_error(x: &[DVec3], exact: &[DVec3]) -> f64 {
    let error = minus(x, exact);
    (dot(&error, &error) / dot(exact, exact)).sqrt()
}
