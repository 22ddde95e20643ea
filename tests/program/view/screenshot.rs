//! What a screen shows: its text, read back by the shapes of the font, and its orange body.

use std::collections::HashMap;
use std::sync::LazyLock;

use embedded_graphics::image::GetPixel;
use embedded_graphics::mono_font::iso_8859_1::FONT_7X14;
use embedded_graphics::prelude::Point;
use image::{Rgb, RgbImage};
use passflow::glam::Vec2;

const CELL: [u32; 2] = [7, 14];

static CHARACTERS: LazyLock<HashMap<u128, char>> = LazyLock::new(|| {
    let across =
        embedded_graphics::prelude::OriginDimensions::size(&FONT_7X14.image).width / CELL[0];
    let shape_of = |character| {
        let index = FONT_7X14.glyph_mapping.index(character) as u32;
        shape([index % across, index / across], |x, y| {
            FONT_7X14.image.pixel(Point::new(x as i32, y as i32)).is_some_and(|it| it.is_on())
        })
    };
    (' '..='~').map(|character| (shape_of(character), character)).collect()
});

/// A bit for each pixel of a cell.
fn shape([column, row]: [u32; 2], is_ink: impl Fn(u32, u32) -> bool) -> u128 {
    let at = |k| is_ink(column * CELL[0] + k % CELL[0], row * CELL[1] + k / CELL[0]);
    (0..CELL[0] * CELL[1]).fold(0, |bits, k| bits << 1 | u128::from(at(k)))
}

pub struct Screenshot {
    pub image: RgbImage,
    /// All its words, with one space between them.
    pub text: String,
    /// The middle of the body, and the number of its pixels.
    pub centre: Vec2,
    pub area: usize,
}

impl Screenshot {
    pub fn new(image: RgbImage) -> Self {
        let is_ink = |x, y| image[(x, y)] == Rgb([255; 3]);
        let (columns, rows) = (image.width() / CELL[0], image.height() / CELL[1]);
        let cells = (0..rows).flat_map(|row| (0..columns).map(move |column| [column, row]));
        let text: String =
            cells.map(|cell| CHARACTERS.get(&shape(cell, is_ink)).unwrap_or(&'?')).collect();
        let is_orange = |&Rgb([red, green, blue]): &Rgb<u8>| {
            red.saturating_sub(green) > 35 && green.saturating_sub(blue) > 25
        };
        let body: Vec<_> = (image.enumerate_pixels().filter(|it| is_orange(it.2)))
            .map(|(x, y, _)| Vec2::new(x as f32, y as f32))
            .collect();
        Self {
            text: Vec::from_iter(text.split_whitespace()).join(" "),
            centre: body.iter().sum::<Vec2>() / body.len() as f32,
            area: body.len(),
            image,
        }
    }

    pub fn says(&self, words: &str) -> bool {
        self.text.contains(words)
    }

    pub fn frame(&self) -> usize {
        self.text.split(' ').nth(1).and_then(|word| word.parse().ok()).unwrap_or(0)
    }

    /// How many passes are listed with their times.
    pub fn passes(&self) -> usize {
        self.text.split_once(" MB").map_or(0, |(_, below)| below.matches(" ms ").count())
    }

    /// The figure for the device's memory.
    pub fn memory(&self) -> &str {
        self.text.split(" MB").next().and_then(|before| before.rsplit(' ').next()).unwrap()
    }

    pub fn has_body_of(&self, other: &Self) -> bool {
        self.centre.distance(other.centre) < 0.5
            && self.area.abs_diff(other.area) < other.area / 100
    }
}
