//! Draws a picture, and a grid of text over it, in a window's pixels.

use std::convert::Infallible;

use embedded_graphics::mono_font::iso_8859_1::FONT_7X14;
use embedded_graphics::mono_font::{MonoFont, MonoTextStyle};
use embedded_graphics::pixelcolor::BinaryColor;
use embedded_graphics::prelude::{DrawTarget, Drawable, OriginDimensions, Pixel, Point, Size};
use embedded_graphics::text::{Baseline, Text};
use passflow_scene::live::viewer::Picture;

const FONT: MonoFont = FONT_7X14;
const CELL: [usize; 2] = [FONT.character_size.width as usize, FONT.character_size.height as usize];
const INK: u32 = 0xff_ff_ff;
/// Shown until there is a picture.
const BLANK: u32 = 0xee_f1_f6;

pub struct Canvas<'a> {
    /// As `0x00RRGGBB`, by rows from the top.
    pixels: &'a mut [u32],
    width: usize,
    /// The pixels along each side of a dot of the font.
    scale: usize,
}

impl<'a> Canvas<'a> {
    pub fn new(pixels: &'a mut [u32], width: usize, scale: usize) -> Self {
        Self { pixels, width, scale }
    }

    /// The columns and rows of text that fit.
    pub fn grid(&self) -> [usize; 2] {
        [self.width / self.scale / CELL[0], self.height() / self.scale / CELL[1]]
    }

    /// Stretches the picture over the window, whose size it lags behind.
    pub fn fill(&mut self, picture: Option<&Picture>) {
        let Some(Picture { size, bytes }) = picture else { return self.pixels.fill(BLANK) };
        let ([width, height], rows) = (size.map(|side| side as usize), self.height());
        let columns: Vec<_> = (0..self.width).map(|x| x * width / self.width).collect();
        for (y, row) in self.pixels.chunks_exact_mut(self.width).enumerate() {
            let source = &bytes.as_chunks::<4>().0[y * height / rows * width..];
            for (pixel, &x) in row.iter_mut().zip(&columns) {
                *pixel = u32::from_be_bytes(source[x]) >> 8;
            }
        }
    }

    /// Writes `lines` from `first_row` down, on a see-through panel of a dark `tint`.
    pub fn panel(&mut self, first_row: usize, lines: &[String], tint: u32) {
        let columns = lines.iter().map(|line| line.chars().count() + 2).max().unwrap_or(0);
        let top = first_row * CELL[1];
        let size = [columns * CELL[0], lines.len() * CELL[1]];
        self.change([0, top], size, |pixel| (pixel >> 2 & 0x3f_3f_3f) + tint);
        let (corner, style) =
            (Point::new(CELL[0] as i32, top as i32), MonoTextStyle::new(&FONT, BinaryColor::On));
        let Ok(_) = Text::with_baseline(&lines.join("\n"), corner, style, Baseline::Top).draw(self);
    }

    /// Changes what is in the window of a rectangle, which is given in dots.
    fn change(&mut self, corner: [usize; 2], size: [usize; 2], to: impl Fn(u32) -> u32) {
        let [[left, top], [width, height]] = [corner, size].map(|it| it.map(|n| n * self.scale));
        for row in self.pixels.chunks_exact_mut(self.width).skip(top).take(height) {
            row.iter_mut().skip(left).take(width).for_each(|pixel| *pixel = to(*pixel));
        }
    }

    fn height(&self) -> usize {
        self.pixels.len() / self.width
    }
}

impl OriginDimensions for Canvas<'_> {
    fn size(&self) -> Size {
        Size::new(self.width as u32, self.height() as u32) / self.scale as u32
    }
}

impl DrawTarget for Canvas<'_> {
    type Color = BinaryColor;
    type Error = Infallible;

    fn draw_iter<I: IntoIterator<Item = Pixel<BinaryColor>>>(
        &mut self,
        dots: I,
    ) -> Result<(), Infallible> {
        for Pixel(at, _) in dots {
            self.change([at.x as usize, at.y as usize], [1, 1], |_| INK);
        }
        Ok(())
    }
}
