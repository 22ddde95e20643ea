//! PLY, as text or binary in either byte order.

use std::io::Read;

use glam::{Vec2, Vec3};
use passflow_core::{Error, Result};
use ply_rs_bw::parser::{ParseError, Parser};
use ply_rs_bw::ply::{Property, PropertyAccess, PropertyAccessResult};

use super::surface::{Corner, RawSurface};

/// What is kept of a vertex or a face.
#[derive(Default)]
struct Record {
    position: [Option<f64>; 3],
    uv: [Option<f64>; 2],
    corners: Vec<f64>,
    /// Two numbers for each corner.
    corner_uvs: Vec<f64>,
}

impl PropertyAccess for Record {
    fn new() -> Self {
        Self::default()
    }

    fn set_property(&mut self, name: &str, property: Property) -> PropertyAccessResult {
        let first = || numbers(&property).first().copied();
        match name {
            "x" => self.position[0] = first(),
            "y" => self.position[1] = first(),
            "z" => self.position[2] = first(),
            "u" | "s" | "texture_u" => self.uv[0] = first(),
            "v" | "t" | "texture_v" => self.uv[1] = first(),
            "vertex_indices" | "vertex_index" => self.corners = numbers(&property),
            "texcoord" => self.corner_uvs = numbers(&property),
            _ => return PropertyAccessResult::Ignored,
        }
        PropertyAccessResult::Set
    }
}

fn numbers(property: &Property) -> Vec<f64> {
    macro_rules! widen {
        ($($one:ident $list:ident),*) => {
            match property {$(
                Property::$one(number) => vec![f64::from(*number)],
                Property::$list(list) => list.iter().map(|&number| f64::from(number)).collect(),
            )*}
        };
    }
    widen!(Char ListChar, UChar ListUChar, Short ListShort, UShort ListUShort, Int ListInt, UInt ListUInt, Float ListFloat, Double ListDouble)
}

pub(super) fn parse(name: &str, bytes: &[u8]) -> Result<RawSurface> {
    let parser = Parser::<Record>::new();
    // The crate takes only ASCII in a header, and comments may be in any encoding.
    let (header, data) =
        bytes.split_at(bytes.windows(10).position(|it| it == b"end_header").unwrap_or(0));
    let header = Vec::from_iter(header.iter().map(|&it| if it.is_ascii() { it } else { b'?' }));
    let file = || header.as_slice().chain(data);
    let damaged = |cause: ParseError| {
        let error =
            Error::input(cause.to_string().split_whitespace().collect::<Vec<_>>().join(" "));
        error.at(cause.line().map_or(name.to_owned(), |line| format!("{name}:{line}")))
    };
    // An element with no properties takes no bytes, so the crate would count to any number.
    let mut promised = 0_usize;
    for (what, element) in &parser.read_ply_header(&mut file()).map_err(damaged)?.elements {
        promised =
            promised.saturating_add(element.count.saturating_mul(element.properties.len().max(1)));
        if promised > bytes.len() {
            let (count, held) = (element.count, bytes.len());
            return Err(Error::input(format!(
                "{count} `{what}` elements are promised, but the file has {held} bytes"
            ))
            .at(name));
        }
    }
    let ply = parser.read_ply(&mut file()).map_err(damaged)?;
    let records = |element: &str| ply.payload.get(element).map_or(&[][..], Vec::as_slice);
    let (vertices, mut surface) = (records("vertex"), RawSurface::default());
    for (index, vertex) in vertices.iter().enumerate() {
        let position = Vec3::from(vertex.position.map(|it| it.map_or(f32::NAN, |it| it as f32)));
        if !position.is_finite() {
            return Err(Error::input(format!("vertex {index} has no finite x, y and z")).at(name));
        }
        surface.vertices.push(position);
    }
    for (index, face) in records("face").iter().enumerate() {
        (corners(face, vertices).and_then(|corners| surface.add_polygon(&corners)))
            .map_err(|error| error.at(format_args!("{name}: face {index}")))?;
    }
    let others = ply
        .payload
        .iter()
        .filter(|(name, all)| !["vertex", "face"].contains(&name.as_str()) && !all.is_empty());
    surface
        .notes
        .extend(others.map(|(name, all)| format!("{} `{name}` elements were left out", all.len())));
    Ok(surface)
}

fn corners(face: &Record, vertices: &[Record]) -> Result<Vec<Corner>> {
    if face.corners.len() < 3 {
        return Err(Error::input(format!(
            "it needs three corners, and has {}",
            face.corners.len()
        )));
    }
    let corner = |(place, &number): (usize, &f64)| {
        let missing =
            || Error::input(format!("it uses vertex {number}, of only {}", vertices.len()));
        let vertex = vertices.get(number as usize).filter(|_| number >= 0.0).ok_or_else(missing)?;
        let own = face.corner_uvs.get(2 * place..2 * place + 2).map(|uv| (uv[0], uv[1]));
        let uv = own.or(vertex.uv[0].zip(vertex.uv[1])).map(|(u, v)| Vec2::new(u as f32, v as f32));
        Ok(Corner { vertex: number as u32, uv })
    };
    face.corners.iter().enumerate().map(corner).collect()
}
